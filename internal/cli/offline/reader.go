// Package offline defines the commands that work on manifests without a cluster: lint, render and rbac.
package offline

import (
	"fmt"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/cli/lint"
	"stoker.dev/stoker/internal/cli/manifestfiles"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/cli/settings"
	"stoker.dev/stoker/internal/manifest/finding"
)

const noJobsWarning = "warning: the input holds no job of a kind that Stoker knows"

// manifestReader reads manifests, and renders them under the operator's settings.
type manifestReader struct {
	manifestfiles.Reader
	settings *settings.Flags
}

// newReader returns the reader for a command, and defines -f and -R.
func newReader(command *cobra.Command, jobSettings *settings.Flags) *manifestReader {
	reader := &manifestReader{
		Reader:   manifestfiles.Reader{Command: command, InfersNamespace: true},
		settings: jobSettings,
	}
	reader.AddFlags()
	return reader
}

// newReaderWithSettings is newReader for a command that also needs --namespace and the flags of the settings.
// Such a command cannot see which features are installed, so Kueue and batch schedulers are enabled by default.
func newReaderWithSettings(command *cobra.Command) *manifestReader {
	flags := command.Flags()
	reader := newReader(command, settings.AddFlags(flags))
	flags.StringVarP(&reader.Namespace, "namespace", "n", metav1.NamespaceDefault,
		"the namespace of a job that names none")

	reader.settings.Kueue = true
	flags.Lookup("enable-kueue").DefValue = "true"
	reader.settings.Batch.Enabled = true
	flags.Lookup("enable-batch-scheduler").DefValue = "true"
	return reader
}

// renderJobs renders the jobs in the files, and prints their findings on standard error. It fails unless every job can
// run, so that a partial result is never piped to another command. keep is that of lint.Validate.
func (r *manifestReader) renderJobs(keep func([]runtime.Object) []runtime.Object) ([]preview.Job, error) {
	if err := r.settings.Resolve(); err != nil {
		return nil, err
	}
	inputs, err := r.ReadAll()
	if err != nil {
		return nil, err
	}

	jobs := lint.Validate(r.settings.Settings, inputs, keep)
	refused := 0
	for _, job := range jobs {
		for _, f := range job.Findings {
			r.Command.PrintErrf("%s: %s: %s %s: %s\n", f.Severity, job.File, job.Document.Kind, job.Object.Name, f)
		}
		if len(job.Findings.Errors()) > 0 || job.Findings.Summary(finding.Missing) != "" {
			refused++
		}
	}

	if refused > 0 {
		return nil, fmt.Errorf("%d of %d jobs cannot run", refused, len(jobs))
	}
	if len(jobs) == 0 {
		r.Command.PrintErrln(noJobsWarning)
	}
	return jobs, nil
}
