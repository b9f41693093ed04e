package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/spark"
)

// jobReader plans the jobs in the files that a command is given, and reports their faults on standard error.
type jobReader struct {
	command   *cobra.Command
	settings  *dialect.Settings
	files     []string
	namespace string
}

// plannedJob is a job with the objects of its first start.
type plannedJob struct {
	*dialect.Object
	objects  []runtime.Object
	findings finding.List
	// driver is nil for a job that is not Spark's.
	driver *spark.Objects
}

func (r *jobReader) addFileFlag() {
	r.command.Flags().StringArrayVarP(&r.files, "filename", "f", nil, "a file of YAML or JSON, or - for standard input; may be repeated")
}

// read fails unless every job can run, so that half of an output is never piped on.
func (r *jobReader) read() (jobs []plannedJob, err error) {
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
	sent := document.GroupVersionKind().GroupKind()
	want, fill := flink.DeploymentKind, fillFlink
	for _, kind := range apis.All() {
		if kind.GroupKind() == sent {
			want, fill = kind.GroupVersionKind, func(job *plannedJob) { fillSpark(job, kind.Preview(r.settings, job.Object)) }
		}
	}
	if want.GroupKind() != sent {
		return job, false
	}

	object, decoded := dialect.Decode[dialect.Object](document.JSON, "", &job.findings)
	if version := want.GroupVersion().String(); document.APIVersion != version {
		job.findings.Refuse("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion), "write "+version)
	}
	object.Namespace = cmp.Or(object.Namespace, r.namespace)
	if object.Name == "" && object.GenerateName != "" {
		object.Name = object.GenerateName[:min(len(object.GenerateName), 58)] + "xxxxx"
	}
	if job.Object = &object; decoded {
		fill(&job)
	}
	return job, true
}

func fillSpark(job *plannedJob, plan dialect.Plan) {
	job.findings.Add(plan.Findings...)
	if job.driver = plan.Objects; job.driver == nil {
		return
	}
	for _, object := range job.driver.Dependents() {
		job.objects = append(job.objects, object)
	}
	if job.objects = append(job.objects, job.driver.Pod); plan.UIService != nil {
		job.objects = append(job.objects, plan.UIService)
	}
}

func fillFlink(job *plannedJob) {
	objects, findings := flink.Preview(job.Object)
	if job.findings.Add(findings...); objects != nil {
		job.objects = objects.All()
	}
}
