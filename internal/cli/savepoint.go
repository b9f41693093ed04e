package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/view"
)

func savepointCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "savepoint JOB",
		Short:   "Take a savepoint of a Flink job, which runs on, and print its path",
		Long:    "Take a savepoint of a Flink job, which runs on, and print its path.\nA FlinkStateSnapshot records it. Its files stay when that is deleted.",
		Example: "  stoker savepoint orders\n  stoker savepoint orders --dir s3://backups/orders --format native",
		Args:    oneJob,
	}
	wanted := v1beta1.SavepointSpec{DisposeOnDelete: new(false)}
	command.Flags().StringVar(&wanted.Path, "dir", "", "the folder to write it in; by default the job's")
	command.Flags().StringVar(&wanted.FormatType, "format", "canonical", "canonical, or native for the state backend's own")
	newSession(command, func(ctx context.Context, s *session, args []string) error {
		if wanted.FormatType = strings.ToUpper(wanted.FormatType); wanted.FormatType != "CANONICAL" && wanted.FormatType != "NATIVE" {
			return fmt.Errorf("--format: %q is not a format; write canonical or native", strings.ToLower(wanted.FormatType))
		}
		job, err := s.findServing(ctx, args[0])
		if err != nil {
			return err
		}
		taken, err := s.savepoint(ctx, job, &wanted)
		if err != nil {
			return err
		} else if s.isJSON {
			return printJSON(command.OutOrStdout(), taken)
		}
		s.out.line(view.Line(taken.Path))
		return nil
	}).withJSON().withJobs().withTimeout(30 * time.Minute)
	return command
}

func (s *session) savepoint(ctx context.Context, job *view.Job, wanted *v1beta1.SavepointSpec) (*view.Snapshot, error) {
	switch {
	case job.Flink == nil || !job.Flink.HasJob:
		return nil, fmt.Errorf("%s is no Flink job, and only those have savepoints; name a FlinkSessionJob, or a FlinkDeployment that has a job", job.Name)
	case job.Flink.JobState != v1beta1.FlinkRunning:
		return nil, fmt.Errorf("%s is %s, and only a job that runs takes a savepoint; `stoker status %[1]s` lists those that it has", job.Name, job.State)
	}
	// Whoever waits for it wants to hear of a failure, so it is tried once.
	request, err := dialect.Raw(metav1.ObjectMeta{Namespace: job.Namespace, GenerateName: job.Name + "-savepoint-"}, v1beta1.FlinkStateSnapshotSpec{
		JobReference: &v1beta1.JobReference{Kind: job.Kind, Name: job.Name}, BackoffLimit: new(int32(0)), Savepoint: wanted,
	})
	if err != nil {
		return nil, err
	}
	record, err := s.Create(ctx, flink.Snapshot, request)
	if err != nil {
		return nil, err
	}
	s.notes.line(faint.Render("created flinkstatesnapshot/" + record.Name))
	if record, err = s.awaitSeen(ctx, record); err != nil {
		return nil, err
	}
	if record, err = s.await(ctx, record, func(now *view.Job) bool { return now.State != view.Pending }); err != nil {
		return nil, err
	}
	taken := view.SnapshotOf(record.Object)
	if taken.State != v1beta1.SnapshotCompleted {
		return nil, fmt.Errorf("the savepoint was not taken: %s", cmp.Or(taken.Error, record.Message))
	}
	return &taken, nil
}
