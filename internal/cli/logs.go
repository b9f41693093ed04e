package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/view"
)

func logsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "logs JOB",
		Short: "Print the log of a job's driver or JobManager, or those of its workers",
		Long: "Print the log of a job's driver or JobManager, or those of its workers.\n" +
			"For a schedule it is that of its last run, for a session job that of its cluster, and for blue/green that of the colour which serves.",
		Example: "  stoker logs pi -f\n  stoker logs pi --previous\n  stoker logs pi --executors --tail 20",
		Args:    oneJob,
	}
	var query inspect.LogQuery
	flags := command.Flags()
	follow := flags.BoolP("follow", "f", false, "go on until the job ends, through restarts and new pods")
	tail := flags.Int64("tail", -1, "start with only that many of the last lines")
	flags.BoolVar(&query.Workers, "executors", false, "take all executors, each line with its pod's name")
	flags.BoolVar(&query.Workers, "taskmanagers", false, "the same, for Flink")
	flags.StringVar(&query.Pod, "pod", "", "take one pod by its name, or an executor by its number")
	flags.Int32Var(&query.Attempt, "attempt", 0, "take the attempt of that number; of an earlier one, the end of a failed driver's log is kept")
	flags.BoolVarP(&query.Previous, "previous", "p", false, "take the attempt before the newest, or for Flink the process before a restart")
	flags.StringVarP(&query.Container, "container", "c", "", "take another container than Spark's or Flink's")
	newSession(command, func(ctx context.Context, s *session, args []string) error {
		if *tail >= 0 {
			query.Tail = tail
		}
		if *follow && (query.Attempt != 0 || query.Previous) {
			return errors.New("--follow goes with the newest attempt; leave it out, or --attempt and --previous")
		}
		job, err := s.findServing(ctx, args[0])
		if err == nil && job.Schedule != nil {
			job, err = s.lastRun(ctx, job)
		}
		if err != nil {
			return err
		}
		emit := s.logPrinter(command.OutOrStdout(), query.Workers)
		if *follow && !job.HasEnded() {
			_, err = s.follow(ctx, job, query, emit, (*view.Job).HasEnded)
			return err
		}
		note, err := s.Logs(ctx, job, query, emit)
		if note != "" && err == nil {
			s.notes.line(faint.Render("note: " + note))
		}
		return err
	}).withJSON().withJobs()
	return command
}

// findServing takes the name of a FlinkBlueGreenDeployment for that of the colour which serves, or is about to.
func (s *session) findServing(ctx context.Context, argument string) (*view.Job, error) {
	job, err := s.Find(ctx, s.namespace, argument)
	if err != nil || job.BlueGreen == nil {
		return job, err
	}
	colour := cmp.Or(job.BlueGreen.Serving, job.BlueGreen.Incoming)
	if colour == "" {
		return nil, fmt.Errorf("%s has no deployment of either colour; `stoker why %[1]s` tells why", job.Name)
	}
	return s.Get(ctx, flink.Deployment, job.Namespace, colour)
}

func (s *session) lastRun(ctx context.Context, schedule *view.Job) (*view.Job, error) {
	if schedule.Schedule.LastRun == "" {
		return nil, fmt.Errorf("the schedule %s has had no run; `stoker run --from %[1]s` starts one", schedule.Name)
	}
	return s.Get(ctx, kubeflow.SparkApplication, schedule.Namespace, schedule.Schedule.LastRun)
}

// logPrinter passes a log on as it is, as kubectl does. In JSON each line is an object.
func (s *session) logPrinter(out io.Writer, withPod bool) inspect.Emit {
	type entry struct {
		Pod  string `json:"pod"`
		Line string `json:"line"`
	}
	return func(pod, line string) {
		if s.isJSON && out == s.command.OutOrStdout() {
			text, _ := json.Marshal(entry{pod, line})
			line = string(text)
		} else if withPod {
			line = "[" + pod + "] " + line
		}
		_, _ = io.WriteString(out, line+"\n")
	}
}

// follow streams a job's logs until a version of it passes. It returns that version even if the logs have failed.
func (s *session) follow(ctx context.Context, job *view.Job, query inspect.LogQuery, emit inspect.Emit, isDone func(*view.Job) bool) (*view.Job, error) {
	ended := make(chan struct{})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.FollowLogs(ctx, job, query, ended, emit) })
	last, err := s.await(ctx, job, isDone)
	close(ended)
	if ofLogs := group.Wait(); ofLogs != nil {
		return last, ofLogs
	}
	return last, err
}
