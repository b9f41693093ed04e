package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/schedule"
	"stoker.dev/stoker/internal/view"
)

// runner is one use of `stoker run`.
type runner struct {
	*session
	input                         *jobReader
	from                          string
	rerun, untilRunning, withLogs bool
}

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run (-f FILE | --from SCHEDULE)",
		Short: "Apply a job, show its progress and its log, and exit with its result",
		Long: "Apply a job, show its progress and its log, and exit with its result: 0 if it succeeds, and else its driver's exit code or 1.\n" +
			"All else in the files is applied first. A server, a cluster or a schedule is followed until it is ready.",
		Example: "  stoker run -f job.yaml\n  stoker run -f stream.yaml --until-running\n  stoker run --from nightly",
		Args:    cobra.NoArgs,
	}
	r, flags := &runner{input: &jobReader{command: command}}, command.Flags()
	r.input.addFileFlag()
	flags.StringVar(&r.from, "from", "", "start a run of this schedule now, under its concurrency policy")
	flags.BoolVar(&r.rerun, "rerun", false, "first delete a Spark job of the same name, if that has ended")
	flags.BoolVar(&r.untilRunning, "until-running", false, "exit as soon as the job runs, as suits a stream")
	flags.BoolVar(&r.withLogs, "logs", true, "print the log of the driver or the JobManager")
	r.session = newSession(command, r.run).withJSON().withTimeout(0)
	_ = command.RegisterFlagCompletionFunc("from", r.completer(r.jobNames))
	return command
}

func (r *runner) run(ctx context.Context, _ *session, _ []string) (err error) {
	var job, before *view.Job
	switch {
	case (r.from == "") == (len(r.input.files) == 0):
		return errors.New("pass either -f FILE or --from SCHEDULE")
	case r.from != "":
		job, err = r.fire(ctx)
	default:
		job, before, err = r.apply(ctx)
	}
	if err != nil {
		return err
	}
	return r.accompany(ctx, job, before)
}

// choose returns the job to follow. Beside one that ends there may be servers, such as its session cluster.
func choose(inputs []preview.Input) (int, error) {
	var all, ending []int
	var names []string
	for i, in := range inputs {
		if in.Kind == nil || in.Kind.IsData || in.Kind == flink.Snapshot {
			continue
		}
		if all, names = append(all, i), append(names, in.Object.Name); view.Of(in.Kind, in.Object).CanEnd() {
			ending = append(ending, i)
		}
	}
	switch {
	case len(all) == 0:
		return 0, errors.New("the input holds no job of a kind that Stoker knows; `stoker lint` finds a misspelt kind")
	case len(all) == 1:
		return all[0], nil
	case len(ending) == 1:
		return ending[0], nil
	}
	return 0, fmt.Errorf("the input holds the jobs %s, and only one can be followed; run each from a file of its own", strings.Join(names, ", "))
}

// apply also returns the job as it was before, or nil.
func (r *runner) apply(ctx context.Context) (job, before *view.Job, err error) {
	r.input.namespace = r.namespace
	inputs, err := r.input.inputs()
	if err != nil {
		return nil, nil, err
	}
	at, err := choose(inputs)
	if err != nil {
		return nil, nil, err
	}
	main := inputs[at]
	if r.command.Flags().Changed("namespace") && main.Object.Namespace != r.namespace {
		return nil, nil, fmt.Errorf("%s is in the namespace %s, and --namespace says %s; leave one out", main.Object.Name, main.Object.Namespace, r.namespace)
	}
	if before, err = r.makeRoom(ctx, &main); err != nil {
		return nil, nil, err
	}
	for _, in := range append(slices.Delete(inputs, at, at+1), main) {
		stored, err := r.Apply(ctx, &in, false)
		if err != nil {
			return nil, nil, fmt.Errorf("%s:%d: %w", in.File, in.Document.Line(""), err)
		}
		r.notes.line(faint.Render(fmt.Sprintf("applied %s/%s", strings.ToLower(view.Line(in.Document.Kind)), view.Line(stored.Name))))
		job = view.Of(main.Kind, stored)
	}
	return job, before, nil
}

func (r *runner) makeRoom(ctx context.Context, in *preview.Input) (*view.Job, error) {
	if r.rerun && !in.Kind.IsSpark() {
		return nil, errors.New("--rerun is for a Spark job; to start a Flink job again with its state, give spec.restartNonce a new number")
	} else if in.IsGenerated || in.Object.Name == "" {
		return nil, nil
	}
	before, err := r.Get(ctx, in.Kind, in.Object.Namespace, in.Object.Name)
	if err != nil || !r.rerun || !before.HasEnded() {
		return before, client.IgnoreNotFound(err)
	}
	// Its logs go with it, so it goes only for a job that the cluster takes.
	if _, err := r.Apply(ctx, in, true); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", in.File, in.Document.Line(""), err)
	}
	r.notes.line(faint.Render("deleting the " + before.Name + " that has ended"))
	return nil, r.Remove(ctx, before)
}

// fire has the operator start the run, so that it counts as any other does.
func (r *runner) fire(ctx context.Context) (*view.Job, error) {
	name := r.from
	if !strings.Contains(name, "/") {
		name = schedule.Kind.Label() + "/" + name
	}
	parent, err := r.Find(ctx, r.namespace, name)
	if err != nil {
		return nil, err
	} else if parent.Schedule == nil {
		return nil, fmt.Errorf("--from: %s is a %s; name a ScheduledSparkApplication", parent.Name, parent.Kind)
	}
	// A request that is there when the operator first looks counts as an old one.
	if parent, err = r.awaitSeen(ctx, parent); err != nil {
		return nil, err
	} else if parent.State == view.Stalled {
		return nil, r.fail(ctx, parent)
	}
	token, run := uuid.NewString(), ""
	if parent, err = r.Patch(ctx, parent, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, commonv1.AnnotationRunNow, token)); err != nil {
		return nil, err
	}
	progress := r.newProgress()
	if _, err = r.await(ctx, parent, func(now *view.Job) bool {
		if now.Holds(commonv1.ConditionWaiting) != nil {
			progress.show(now)
		}
		run = now.Schedule.LastRun
		return schedule.HasServed(now.Object, token)
	}); err != nil {
		return nil, err
	}
	if run == parent.Schedule.LastRun {
		return nil, fmt.Errorf("the schedule has skipped the run; `kubectl describe scheduledsparkapplication %s` says why", parent.Name)
	}
	r.notes.line(faint.Render("started " + run))
	job, err := r.Get(ctx, kubeflow.SparkApplication, r.namespace, run)
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("the run %s has been deleted already; raise the schedule's history limits", run)
	}
	return job, err
}
