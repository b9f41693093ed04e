package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/schedule"
)

// jobReader plans the jobs in the files that a command is given, and reports their faults on standard error.
type jobReader struct {
	command   *cobra.Command
	settings  *settingsFlags
	files     []string
	namespace string
}

// plannedJob is a job with the objects of its first start.
type plannedJob struct {
	*dialect.Object
	objects  []runtime.Object
	findings finding.List
	// calls is what the job does with the API, in the role of that name, and account is the one that it names, if any.
	calls         []access.Feature
	role, account string
}

func (r *jobReader) addFileFlag() {
	r.command.Flags().StringArrayVarP(&r.files, "filename", "f", nil, "a file of YAML or JSON, or - for standard input; may be repeated")
}

// read fails unless every job can run, so that half of an output is never piped on.
func (r *jobReader) read() (jobs []plannedJob, err error) {
	if err := r.settings.resolve(); err != nil {
		return nil, err
	}
	inputs, shelves, err := r.inputs()
	if err != nil {
		return nil, err
	}
	refused := 0
	for _, input := range inputs {
		job := r.plan(input, shelves[input.object.Namespace])
		for _, f := range job.findings {
			r.command.PrintErrf("%s: %s: %s %s: %s\n", f.Severity, input.file, input.kind.Kind, job.Name, f)
		}
		if jobs = append(jobs, job); len(job.findings.Errors()) > 0 || job.findings.Summary(finding.Missing) != "" {
			refused++
		}
	}
	if refused > 0 {
		return nil, fmt.Errorf("%d of %d jobs cannot run", refused, len(jobs))
	}
	if len(jobs) == 0 {
		r.command.PrintErrln("warning: the input holds no job of a kind that Stoker knows")
	}
	return jobs, nil
}

func (r *jobReader) documents(file string) (string, []manifest.Document, error) {
	stream, name := r.command.InOrStdin(), "standard input"
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return "", nil, err
		}
		defer opened.Close()
		stream, name = opened, file
	}
	documents, err := manifest.Read(stream)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", name, err)
	}
	return name, documents, nil
}

// input is a document of a kind that Stoker knows.
type input struct {
	file     string
	kind     *dialect.Kind
	object   *dialect.Object
	findings finding.List
	decoded  bool
}

// inputs also returns all documents by namespace, for those that refer to others.
func (r *jobReader) inputs() (inputs []input, shelves map[string]dialect.Shelf, err error) {
	shelves = map[string]dialect.Shelf{}
	for _, file := range r.files {
		name, documents, err := r.documents(file)
		if err != nil {
			return nil, nil, err
		}
		for _, document := range documents {
			in := r.decode(name, document)
			if shelves[in.object.Namespace] = append(shelves[in.object.Namespace], in.object); in.kind != nil {
				inputs = append(inputs, in)
			}
		}
	}
	return inputs, shelves, nil
}

// decode leaves the kind nil for a document of another.
func (r *jobReader) decode(file string, document manifest.Document) input {
	in, given := input{file: file}, document.GroupVersionKind()
	object, decoded := dialect.Decode[dialect.Object](document.JSON, "", &in.findings)
	object.Namespace = cmp.Or(object.Namespace, r.namespace)
	if object.Name == "" && object.GenerateName != "" {
		object.Name = object.GenerateName[:min(len(object.GenerateName), 58)] + "xxxxx"
	}
	in.object, in.decoded = &object, decoded
	if at := slices.IndexFunc(apis.All(), func(kind *dialect.Kind) bool { return kind.GroupKind() == given.GroupKind() }); at >= 0 {
		if in.kind = apis.All()[at]; given.Version != in.kind.Version && !slices.Contains(in.kind.OlderVersions, given.Version) {
			in.findings.Refuse("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion), "write "+in.kind.GroupVersion().String())
		}
	}
	return in
}

func (r *jobReader) plan(in input, shelf dialect.Shelf) plannedJob {
	job, kind, settings := plannedJob{Object: in.object, findings: in.findings}, in.kind, r.settings.Settings
	switch {
	case !in.decoded:
	case kind.IsSpark():
		fillSpark(&job, kind.PreviewAmong(settings, in.object, shelf))
	case kind.OpenFleet != nil:
		plan := kind.PlanFleet(settings, in.object, kind.OpenFleet(settings, in.object), shelf)
		job.findings.Add(plan.Findings...)
		for _, object := range plan.Objects {
			job.objects = append(job.objects, object)
		}
	case kind == schedule.Kind:
		plan := schedule.Read(settings, in.object)
		plan.Preview.Findings = plan.Findings
		fillSpark(&job, plan.Preview)
	case kind == flink.Deployment:
		fillFlink(&job, flink.ReadDeployment(settings, in.object, in.object.Spec))
	default:
		job.findings.Add(kind.Findings(settings, in.object, nil)...)
	}
	return job
}

func fillSpark(job *plannedJob, plan dialect.Plan) {
	job.findings.Add(plan.Findings...)
	driver := plan.Objects
	if driver == nil {
		return
	}
	if driver.Workload != nil {
		job.objects = append(job.objects, driver.Workload)
	}
	for _, object := range driver.Dependents() {
		job.objects = append(job.objects, object)
	}
	job.objects = append(job.objects, driver.Pod)
	for _, object := range plan.WhileRunning() {
		job.objects = append(job.objects, object)
	}
	for _, service := range plan.Standing {
		job.objects = append(job.objects, service)
	}
	if job.calls, job.role = driver.Calls, job.Name+"-driver"; driver.Account == nil {
		job.account = driver.Pod.Spec.ServiceAccountName
	}
}

func fillFlink(job *plannedJob, plan *flink.Plan) {
	job.findings.Add(plan.Findings...)
	cluster := plan.Preview
	if cluster == nil {
		return
	}
	for _, object := range cluster.All() {
		job.objects = append(job.objects, object)
	}
	if job.calls, job.role = cluster.Calls, job.Name+"-jobmanager"; cluster.Account == nil {
		job.account = cluster.JobManager.Spec.Template.Spec.ServiceAccountName
	}
}
