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
	refused := 0
	for _, file := range r.files {
		name, documents, err := r.documents(file)
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			job, known := r.plan(document)
			if !known {
				continue
			}
			for _, f := range job.findings {
				r.command.PrintErrf("%s: %s: %s %s: %s\n", f.Severity, name, document.Kind, job.Name, f)
			}
			if jobs = append(jobs, job); len(job.findings.Errors()) > 0 {
				refused++
			}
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
	input, name := r.command.InOrStdin(), "standard input"
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return "", nil, err
		}
		defer opened.Close()
		input, name = opened, file
	}
	documents, err := manifest.Read(input)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", name, err)
	}
	return name, documents, nil
}

// plan reports false for a document of another kind.
func (r *jobReader) plan(document manifest.Document) (job plannedJob, known bool) {
	at := slices.IndexFunc(apis.All(), func(kind *dialect.Kind) bool { return kind.GroupKind() == document.GroupVersionKind().GroupKind() })
	if at < 0 {
		return job, false
	}
	want := apis.All()[at]
	object, decoded := dialect.Decode[dialect.Object](document.JSON, "", &job.findings)
	if version := want.GroupVersion().String(); document.APIVersion != version {
		job.findings.Refuse("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion), "write "+version)
	}
	object.Namespace = cmp.Or(object.Namespace, r.namespace)
	if object.Name == "" && object.GenerateName != "" {
		object.Name = object.GenerateName[:min(len(object.GenerateName), 58)] + "xxxxx"
	}
	switch job.Object = &object; {
	case !decoded:
	case want.IsSpark():
		fillSpark(&job, want.Preview(r.settings.Settings, &object))
	case want == schedule.Kind:
		plan := schedule.Read(r.settings.Settings, &object)
		plan.Preview.Findings = plan.Findings
		fillSpark(&job, plan.Preview)
	case want == flink.Deployment:
		fillFlink(&job, flink.ReadDeployment(r.settings.Settings, &object, object.Spec))
	default:
		job.findings.Add(want.Findings(r.settings.Settings, &object, nil)...)
	}
	return job, true
}

func fillSpark(job *plannedJob, plan dialect.Plan) {
	job.findings.Add(plan.Findings...)
	driver := plan.Objects
	if driver == nil {
		return
	}
	for _, object := range driver.Dependents() {
		job.objects = append(job.objects, object)
	}
	job.objects = append(job.objects, driver.Pod)
	for _, object := range plan.WhileRunning() {
		job.objects = append(job.objects, object)
	}
	if plan.Standing != nil {
		job.objects = append(job.objects, plan.Standing)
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
