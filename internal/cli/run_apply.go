package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/cli/jobview"
	"stoker.dev/stoker/internal/cli/preview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
)

// applyFiles applies all documents, and the job to follow last. It returns that job, and the job as it was before,
// which is nil if the job was created.
func (o *runOptions) applyFiles(ctx context.Context) (job, beforeApply *jobview.Job, err error) {
	o.reader.namespace = o.namespace
	inputs, err := o.reader.readAllFiles()
	if err != nil {
		return nil, nil, err
	}
	jobInput, err := chooseJobToFollow(inputs)
	if err != nil {
		return nil, nil, err
	}
	if err := o.checkFlagsAgainst(jobInput); err != nil {
		return nil, nil, err
	}
	beforeApply, err = o.getExistingJob(ctx, jobInput)
	if err != nil {
		return nil, nil, err
	}

	for i := range inputs {
		if input := &inputs[i]; input != jobInput {
			if _, err := o.applyDocument(ctx, input); err != nil {
				return nil, nil, err
			}
		}
	}

	var stored *kinds.Object
	if o.rerun && (beforeApply == nil || beforeApply.HasEnded()) {
		stored, err = o.recreate(ctx, jobInput, beforeApply)
		beforeApply = nil
	} else {
		stored, err = o.applyDocument(ctx, jobInput)
	}
	if err != nil {
		return nil, nil, err
	}
	return jobview.NewJob(jobInput.Kind, stored), beforeApply, nil
}

// chooseJobToFollow returns the only job in the input, or else the only job that can finish. The others are then
// servers, such as that job's session cluster.
func chooseJobToFollow(inputs []preview.Input) (*preview.Input, error) {
	var (
		jobs, finishing []*preview.Input
		names           []string
	)
	for i := range inputs {
		input := &inputs[i]
		if input.Kind == nil || !input.Kind.IsJob() {
			continue
		}
		jobs = append(jobs, input)
		names = append(names, input.Object.Name)
		if jobview.NewJob(input.Kind, input.Object).CanFinish() {
			finishing = append(finishing, input)
		}
	}

	switch {
	case len(jobs) == 0:
		return nil, errors.New("the input holds no job of a kind that Stoker knows; `stoker lint` finds a misspelt kind")
	case len(jobs) == 1:
		return jobs[0], nil
	case len(finishing) == 1:
		return finishing[0], nil
	default:
		return nil, fmt.Errorf("the input holds the jobs %s, and only one can be followed; "+
			"run each from a file of its own", strings.Join(names, ", "))
	}
}

// checkFlagsAgainst returns an error if --namespace or --rerun does not fit the job.
func (o *runOptions) checkFlagsAgainst(input *preview.Input) error {
	if o.command.Flags().Changed("namespace") && input.Object.Namespace != o.namespace {
		return fmt.Errorf("%s is in the namespace %s, and --namespace says %s; leave one out",
			input.Object.Name, input.Object.Namespace, o.namespace)
	}
	if o.rerun && !input.Kind.Summarize(input.Object).CanRecreate {
		return errors.New("--rerun is for a Spark job; " +
			"to start a Flink job again with its state, give spec.restartNonce a new number")
	}
	return nil
}

// getExistingJob returns the job in the cluster that has the input's name, or nil if there is none.
func (o *runOptions) getExistingJob(ctx context.Context, input *preview.Input) (*jobview.Job, error) {
	if input.HasGeneratedName || input.Object.Name == "" {
		return nil, nil
	}
	job, err := o.cluster.Get(ctx, input.Kind, input.Object.Namespace, input.Object.Name)
	return job, client.IgnoreNotFound(err)
}

// applyDocument applies one document of any kind, and returns the stored object.
func (o *runOptions) applyDocument(ctx context.Context, input *preview.Input) (*kinds.Object, error) {
	stored, err := o.cluster.Apply(ctx, input)
	if err != nil {
		return nil, withFileAndLine(input, err)
	}

	if fields := input.Document.TemplateFields(); len(fields) > 0 && input.Kind != nil {
		o.stderr.PrintWarning(
			fields[0] + " looks like an unrendered Jinja or Helm template, and reaches the job as it stands",
		)
	}
	o.stderr.PrintNote("applied " + strings.ToLower(input.Document.Kind) + "/" + stored.Name)
	return stored, nil
}

// withFileAndLine adds a document's position to the error with which the cluster refused it. If the error is about an
// unrendered template expression, a clearer message replaces it.
func withFileAndLine(input *preview.Input, err error) error {
	if fields := input.Document.TemplateFields(); len(fields) > 0 && strings.Contains(err.Error(), "{{") {
		return fmt.Errorf("%s:%d: %s; %s",
			input.File, input.Document.Line(fields[0]), manifest.UnrenderedProblem, manifest.UnrenderedRemedy)
	}
	return fmt.Errorf("%s:%d: %w", input.File, input.Document.Line(""), err)
}

// recreate creates the input's job in place of a job that has ended, which may be nil. Deleting a job deletes its logs,
// so recreate does so only after a dry run has shown that the cluster accepts the replacement.
func (o *runOptions) recreate(ctx context.Context, input *preview.Input, ended *jobview.Job) (*kinds.Object, error) {
	var err error
	input.Document.JSON, err = manifest.WithoutServerFields(input.Document.JSON)
	if err != nil {
		return nil, withFileAndLine(input, err)
	}
	if ended == nil {
		return o.applyDocument(ctx, input)
	}
	if err := o.cluster.DryRunCreate(ctx, input); err != nil {
		return nil, withFileAndLine(input, err)
	}

	// The input may have been piped from the job that is about to be deleted, and then has no other copy.
	backupFile, err := writeBackup(input.Document.JSON)
	if err != nil {
		return nil, err
	}

	o.stderr.PrintNote("deleting the " + ended.Name + " that has ended")
	var stored *kinds.Object
	if err = o.cluster.DeleteAndWait(ctx, ended); err == nil {
		stored, err = o.applyDocument(ctx, input)
	}
	if err != nil {
		o.stderr.Println("The manifest is kept. To create the job: stoker run --rerun -f " + backupFile)
		return nil, err
	}
	return stored, os.Remove(backupFile)
}

// writeBackup writes a manifest to a temporary file, and returns the file's name.
func writeBackup(document []byte) (string, error) {
	file, err := os.CreateTemp("", "stoker-rerun-*.json")
	if err != nil {
		return "", fmt.Errorf("keeping a copy of the manifest: %w", err)
	}

	_, writeErr := file.Write(document)
	if errors.Join(writeErr, file.Close()) != nil {
		return "", fmt.Errorf("keeping a copy of the manifest in %s has failed, so nothing was deleted; "+
			"set TMPDIR to a directory with room", file.Name())
	}
	return file.Name(), nil
}
