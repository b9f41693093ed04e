package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/cli/jobview"
	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/kinds"
)

// runOptions is one run of `stoker run`.
type runOptions struct {
	session
	reader       *manifestReader
	fromSchedule string
	rerun        bool
	untilRunning bool
	withLogs     bool
}

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run (-f FILE | --from SCHEDULE)",
		Short: "Apply a job, show its progress and its log, and exit with its result",
		Long: "Apply a job, show its progress and its log, and exit with its result: " +
			"0 if it succeeds, and else its driver's exit code or 1.\n" +
			"Everything else in the files is applied first. " +
			"A server, a cluster or a schedule is followed until it is ready.",
		Example: "  stoker run -f job.yaml\n  stoker run -f stream.yaml --until-running\n  stoker run --from nightly",
	}

	o := &runOptions{reader: &manifestReader{command: command}}
	o.reader.addFileFlag()
	flags := command.Flags()
	flags.StringVar(&o.fromSchedule, "from", "", "start a run of this schedule now, under its concurrency policy")
	flags.BoolVar(&o.rerun, "rerun", false, "first delete a Spark job of the same name, if that has ended")
	flags.BoolVar(&o.untilRunning, "until-running", false, "exit as soon as the job runs; use this for a streaming job")
	flags.BoolVar(&o.withLogs, "logs", true, "print the log of the driver or the JobManager")
	o.attach(command, o.run)
	o.addOutputFlag()
	o.addTimeoutFlag(0)
	_ = command.RegisterFlagCompletionFunc("from", o.completionFunc(o.jobNames))
	return command
}

func (o *runOptions) run(ctx context.Context, _ []string) error {
	hasFiles := len(o.reader.files) > 0
	hasSchedule := o.fromSchedule != ""
	if hasFiles == hasSchedule {
		return errors.New("pass either -f FILE or --from SCHEDULE")
	}

	var (
		job, beforeApply *jobview.Job
		err              error
	)
	if hasSchedule {
		job, err = o.startScheduledRun(ctx)
	} else {
		job, beforeApply, err = o.applyFiles(ctx)
	}
	if err != nil {
		return err
	}
	return o.waitForResult(ctx, job, beforeApply)
}

// waitForResult follows a job until it has a result, and returns an error unless that result is a success.
// beforeApply is the job as it was before the manifest was applied, or nil if it did not exist.
func (o *runOptions) waitForResult(ctx context.Context, job, beforeApply *jobview.Job) error {
	appliedGeneration := job.Object.Generation
	progress := o.stderr.NewProgress()
	job, err := o.waitUntilReconciled(ctx, job)
	if err != nil {
		return err
	}
	if err := checkAppliedSpecRuns(job, beforeApply); err != nil {
		return err
	}

	job, err = o.waitWithLogs(ctx, job, func(current *jobview.Job) bool {
		progress.Update(current)
		return o.hasResult(current, appliedGeneration)
	})
	switch {
	case err != nil:
		return err
	case job.TrueCondition(commonv1.ConditionStalled) != nil:
		// Stalled is also true for a job that has failed.
		return o.reportFailure(ctx, job)
	case isSuspendedByAppliedSpec(job, appliedGeneration) && job.CanFinish():
		return fmt.Errorf("%s is suspended by its spec, so it has no result; %s starts it", job.Name, job.Command("resume"))
	case o.jsonOutput:
		diagnosis := why.Explain(o.cluster.Facts(ctx, job))
		return printJSON(o.command.OutOrStdout(), diagnosisOutput{Job: job, Diagnosis: diagnosis})
	default:
		return nil
	}
}

// hasResult reports whether the command has nothing more to wait for.
func (o *runOptions) hasResult(job *jobview.Job, appliedGeneration int64) bool {
	switch {
	case job.ObservedGeneration < appliedGeneration:
		return false
	case job.HasEnded(), job.TrueCondition(commonv1.ConditionStalled) != nil:
		return true
	case job.IsUp():
		return o.untilRunning || !job.CanFinish()
	default:
		return isSuspendedByAppliedSpec(job, appliedGeneration)
	}
}

// isSuspendedByAppliedSpec reports whether the applied manifest itself keeps the job suspended. Other suspensions are
// worth waiting out: whoever suspends the job by a later edit may resume it, and Kueue resumes the jobs that it admits.
func isSuspendedByAppliedSpec(job *jobview.Job, appliedGeneration int64) bool {
	isQueued := job.Object.Labels[kinds.LabelQueue] != ""
	return job.State == kinds.StateSuspended && job.ObservedGeneration == appliedGeneration && !isQueued
}

// checkAppliedSpecRuns returns an error if the job's result would be that of an earlier spec, and not of the one that
// was just applied.
func checkAppliedSpecRuns(job, beforeApply *jobview.Job) error {
	if beforeApply != nil && isSameFinishedRun(job, beforeApply) {
		remedy := job.RerunStep()
		if job.CanRecreate {
			remedy = "pass --rerun to delete it and run it again"
		}
		return fmt.Errorf("%s had ended before (%s), and this has started nothing; %s", job.Name, job.State, remedy)
	}

	if pendingEdit := job.TrueCondition(commonv1.ConditionEditPending); pendingEdit != nil {
		return fmt.Errorf("%s does not run with this spec: %s", job.Name, pendingEdit.Message)
	}
	return nil
}

// isSameFinishedRun reports whether two versions of a job have both ended, with the same attempt at the same time.
func isSameFinishedRun(a, b *jobview.Job) bool {
	return a.HasEnded() && b.HasEnded() && a.FinishTime.Equal(b.FinishTime) && a.Newest().Number == b.Newest().Number
}

// waitWithLogs is like waitFor, and prints the job's log meanwhile if --logs is set and the log can be read.
func (o *runOptions) waitWithLogs(
	ctx context.Context, job *jobview.Job, isDone func(*jobview.Job) bool,
) (*jobview.Job, error) {
	if !o.withLogs {
		return o.waitFor(ctx, job, isDone)
	}

	logOutput := o.command.OutOrStdout()
	if o.jsonOutput {
		logOutput = o.command.ErrOrStderr()
	}
	printLine := func(_, line string) { _, _ = io.WriteString(logOutput, line+"\n") }

	var query jobclient.LogQuery
	if job.PodSet.IsShared {
		// The log of a session cluster began long before this job.
		query.Tail = new(int64(0))
	}

	job, err := o.followLogsUntil(ctx, job, query, printLine, isDone)
	if apierrors.IsForbidden(err) || errors.Is(err, jobclient.ErrLogIncomplete) {
		o.stderr.PrintWarning(err.Error() + "; continuing without the log")
		return o.waitFor(ctx, job, isDone)
	}
	return job, err
}
