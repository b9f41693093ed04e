package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/preview"
)

// jobReader reads the files that a command is given.
type jobReader struct {
	command   *cobra.Command
	settings  *settingsFlags
	files     []string
	namespace string
}

// newOfflineReader is for a command that has no install to go by, so a job gets the gang and the queue that it asks for.
func newOfflineReader(command *cobra.Command) *jobReader {
	flags := command.Flags()
	r := &jobReader{command: command, settings: addSettingsFlags(flags)}
	r.addFileFlag()
	r.settings.Kueue, flags.Lookup("enable-kueue").DefValue = true, "true"
	r.settings.Batch.Enabled, flags.Lookup("enable-batch-scheduler").DefValue = true, "true"
	flags.StringVarP(&r.namespace, "namespace", "n", metav1.NamespaceDefault, "the namespace of a job that names none")
	return r
}

func (r *jobReader) addFileFlag() {
	r.command.Flags().StringArrayVarP(&r.files, "filename", "f", nil, "a file of YAML or JSON, or - for standard input; may be repeated")
	_ = r.command.MarkFlagFilename("filename", "yaml", "yml", "json")
}

// read plans the jobs, and reports their faults on standard error. It fails unless every job can run, so that half of
// an output is never piped on.
func (r *jobReader) read() ([]preview.Job, error) {
	if err := r.settings.resolve(); err != nil {
		return nil, err
	}
	inputs, err := r.inputs()
	if err != nil {
		return nil, err
	}
	jobs, refused := preview.All(r.settings.Settings, inputs), 0
	for _, job := range jobs {
		for _, f := range job.Findings {
			r.command.PrintErrf("%s: %s: %s %s: %s\n", f.Severity, job.File, job.Kind.Kind, job.Object.Name, f)
		}
		if len(job.Findings.Errors()) > 0 || job.Findings.Summary(finding.Missing) != "" {
			refused++
		}
	}
	if refused > 0 {
		return nil, fmt.Errorf("%d of %d jobs cannot run", refused, len(jobs))
	}
	if len(jobs) == 0 {
		r.command.PrintErrln(noJobs)
	}
	return jobs, nil
}

const noJobs = "warning: the input holds no job of a kind that Stoker knows"

func (r *jobReader) inputs() (all []preview.Input, err error) {
	for _, file := range r.files {
		inputs, err := r.inputsOf(file)
		if err != nil {
			return nil, err
		}
		all = append(all, inputs...)
	}
	return all, nil
}

func nameOf(file string) string {
	if file == "-" {
		return "standard input"
	}
	return file
}

func (r *jobReader) inputsOf(file string) (inputs []preview.Input, err error) {
	stream := r.command.InOrStdin()
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		stream = opened
	}
	documents, err := manifest.Read(stream)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOf(file), err)
	}
	for _, document := range documents {
		inputs = append(inputs, preview.Decode(nameOf(file), document, r.namespace))
	}
	return inputs, nil
}
