package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
)

// suspendCommand returns suspend, or else resume.
func suspendCommand(suspend bool) *cobra.Command {
	command := &cobra.Command{Use: "resume JOB", Short: "Lift a suspension, and wait until the job runs", Args: oneJob}
	if suspend {
		command.Use, command.Short = "suspend JOB", "Stop a job, a server or a schedule until it is resumed"
		command.Long = command.Short + ".\nA Spark job then starts from its beginning, and a Flink job from the state that its upgradeMode keeps."
	}
	wait := command.Flags().Bool("wait", true, "wait until that has happened")
	newSession(command, func(ctx context.Context, s *session, args []string) error {
		job, err := s.Find(ctx, s.namespace, args[0])
		if err != nil {
			return err
		}
		patch, err := job.Suspension(suspend)
		if err != nil {
			return err
		}
		if suspend && job.Flink != nil && job.Flink.UpgradeMode == v1beta1.UpgradeStateless {
			s.notes.line(warned.Render("warning:"), "its upgradeMode is stateless, so it will resume with no state")
		}
		if job, err = s.Patch(ctx, job, patch); err == nil && *wait {
			job, err = s.awaitSuspension(ctx, job, suspend)
		}
		switch {
		case err != nil:
			return err
		case s.isJSON:
			return printJSON(command.OutOrStdout(), job)
		case *wait:
			s.out.title(job)
		}
		return nil
	}).withJSON().withJobs().withTimeout(30 * time.Minute)
	return command
}

func (s *session) awaitSuspension(ctx context.Context, job *view.Job, suspend bool) (*view.Job, error) {
	progress := s.newProgress()
	job, err := s.awaitSeen(ctx, job)
	if err != nil {
		return nil, err
	}
	hasArrived := func(now *view.Job) bool {
		if suspend {
			return now.State == view.Suspended
		}
		return now.State == view.Running || now.State == view.Scheduled || now.State == view.Succeeded
	}
	// In Apache's API a suspension leaves a driver alone.
	deferral := job.Holds(commonv1.ConditionEditPending)
	if suspend && deferral != nil && deferral.Reason == lifecycle.ReasonNextAttempt {
		return nil, fmt.Errorf("%s is not stopped: %s", job.Name, deferral.Message)
	}
	job, err = s.await(ctx, job, func(now *view.Job) bool {
		progress.show(now)
		// Flink's kinds heed no part of a spec that cannot work.
		stalled := now.Holds(commonv1.ConditionStalled)
		isIgnored := now.Flink != nil && stalled != nil && stalled.Reason == lifecycle.ReasonInvalidEdit
		return hasArrived(now) || now.HasEnded() || now.State == view.Stalled || isIgnored
	})
	switch {
	case err != nil || hasArrived(job):
		return job, err
	case job.State == view.Succeeded:
		return nil, fmt.Errorf("%s has succeeded before it could be stopped", job.Name)
	}
	return nil, s.fail(ctx, job)
}
