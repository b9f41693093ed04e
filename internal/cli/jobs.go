package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/manifest"
)

// jobReader plans the jobs in the files that a command is given, and reports their faults on standard error.
type jobReader struct {
	command   *cobra.Command
	settings  *dialect.Settings
	files     []string
	namespace string
}

// plannedJob is a job that can run.
type plannedJob struct {
	*dialect.Object
	dialect.Plan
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
			at := slices.IndexFunc(apis.All(), func(k *dialect.Kind) bool { return k.GroupKind() == document.GroupVersionKind().GroupKind() })
			if at < 0 {
				continue
			}
			job := r.plan(apis.All()[at], document)
			for _, f := range job.Findings {
				r.command.PrintErrf("%s: %s: %s %s: %s\n", f.Severity, name, document.Kind, job.Name, f)
			}
			if jobs = append(jobs, job); len(job.Findings.Errors()) > 0 {
				refused++
			}
		}
	}
	if refused > 0 {
		return nil, fmt.Errorf("%d of %d jobs cannot run", refused, len(jobs))
	}
	if len(jobs) == 0 {
		r.command.PrintErrln("warning: the input holds no job of a kind that Stoker serves")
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

func (r *jobReader) plan(kind *dialect.Kind, document manifest.Document) plannedJob {
	var findings finding.List
	object, decoded := dialect.Decode[dialect.Object](document.JSON, "", &findings)
	if want := kind.GroupVersion().String(); document.APIVersion != want {
		findings.Refuse("apiVersion", fmt.Sprintf("%q is not served", document.APIVersion), "write "+want)
	}
	object.Namespace = cmp.Or(object.Namespace, r.namespace)
	if object.Name == "" && object.GenerateName != "" {
		object.Name = object.GenerateName[:min(len(object.GenerateName), 58)] + "xxxxx"
	}
	job := plannedJob{Object: &object}
	if decoded {
		job.Plan = kind.Preview(r.settings, &object)
	}
	findings.Add(job.Findings...)
	job.Findings = findings
	return job
}
