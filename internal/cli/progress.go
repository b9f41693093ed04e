package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

// progress prints a line each time that there is something new to say of a job.
type progress struct {
	*screen
	began time.Time
	last  string
}

func (s *session) newProgress() *progress { return &progress{screen: s.notes, began: time.Now()} }

func (p *progress) show(job *view.Job) {
	headline, _ := job.Headline(p.began)
	text := styleOf(job.State).Render(fmt.Sprintf("%-10s", job.State)) + " " + view.Line(headline.Message)
	if number := job.Newest().Number; number > 1 {
		text += faint.Render(fmt.Sprintf(" (attempt %d)", number))
	}
	if text != p.last && job.IsCurrent {
		p.last = text
		p.line(faint.Render(fmt.Sprintf("%6s", view.Span(time.Since(p.began)))), text)
	}
}

// awaitSeen waits until the operator has written of the spec. If that takes long it says why, and gives up if nobody will.
func (s *session) awaitSeen(ctx context.Context, job *view.Job) (*view.Job, error) {
	generation := job.Object.Generation
	isSeen := func(now *view.Job) bool { return now.Observed >= generation }
	briefly, cancel := context.WithTimeout(ctx, view.Patience+2*time.Second)
	defer cancel()
	job, err := s.await(briefly, job, isSeen)
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return job, err
	}
	facts := s.Facts(ctx, job)
	d := why.Explain(facts)
	s.notes.diagnosis(&d)
	isCertain := slices.Contains([]string{why.ForeignCRD, why.LeftAlone, why.APINotServed, why.JobNotSelected}, d.Cause)
	if isCertain || d.Cause == why.NamespaceNotWatched && facts.Install.IsKnown {
		return nil, fmt.Errorf("%s is stored, and nothing will act on it (%s)", job.Name, d.Cause)
	}
	longer, cancel := context.WithTimeout(ctx, operatorPatience)
	defer cancel()
	if job, err = s.await(longer, job, isSeen); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%s is stored, and no operator has acted on it within %s (%s)", job.Name, operatorPatience, d.Cause)
	}
	return job, err
}

// operatorPatience outlasts an operator's upgrade.
const operatorPatience = 5 * time.Minute

// fail prints why, and returns the error to exit with.
func (s *session) fail(ctx context.Context, job *view.Job) error {
	d := why.Explain(s.Facts(ctx, job))
	if s.isJSON {
		if err := printJSON(s.command.OutOrStdout(), answer{job, d}); err != nil {
			return err
		}
	} else {
		s.notes.diagnosis(&d)
		s.notes.line()
	}
	if job.State != view.Failed {
		return fmt.Errorf("%s cannot go on as its spec says (%s)", job.Name, d.Cause)
	}
	return &exitError{fmt.Errorf("%s has failed (%s)", job.Name, d.Cause), int(max(ptr.Deref(job.Newest().ExitCode, 0)&0xff, 1))}
}

// accompany follows a job to its result. Before is the job as it was until it was applied, or nil.
func (r *runner) accompany(ctx context.Context, job, before *view.Job) error {
	generation, progress := job.Object.Generation, r.newProgress()
	job, err := r.awaitSeen(ctx, job)
	if err != nil {
		return err
	}
	if err := whyNotThisSpec(job, before); err != nil {
		return err
	}
	// Someone else may lift a suspension that is not this spec's, and Kueue lifts its own.
	isHeld := func(now *view.Job) bool {
		return now.State == view.Suspended && now.Observed == generation && kueue.RequestIn(now.Object.Labels) == nil
	}
	job, err = r.watch(ctx, job, func(now *view.Job) bool {
		progress.show(now)
		isUp := (now.State == view.Running || now.State == view.Scheduled) && (r.untilRunning || !now.CanEnd())
		return now.Observed >= generation && (now.HasEnded() || isUp || isHeld(now) || now.Holds(commonv1.ConditionStalled) != nil)
	})
	switch {
	case err != nil:
		return err
	case job.Holds(commonv1.ConditionStalled) != nil:
		return r.fail(ctx, job)
	case isHeld(job) && job.CanEnd():
		return fmt.Errorf("%s is suspended by its spec, so it has no result; `stoker resume %[1]s` starts it", job.Name)
	case r.isJSON:
		return printJSON(r.command.OutOrStdout(), answer{job, why.Explain(r.Facts(ctx, job))})
	}
	return nil
}

// whyNotThisSpec keeps the result of another spec from passing for that of the one that was applied.
func whyNotThisSpec(job, before *view.Job) error {
	if before != nil && before.HasEnded() && job.HasEnded() && job.Finished.Equal(before.Finished) && job.Newest().Number == before.Newest().Number {
		remedy := map[bool]string{true: "pass --rerun to delete it and run it again", false: "give spec.restartNonce a new number"}[job.Type.IsSpark()]
		return fmt.Errorf("%s had ended before (%s), and this has started nothing; %s", job.Name, job.State, remedy)
	}
	if deferral := job.Holds(commonv1.ConditionEditPending); deferral != nil {
		return fmt.Errorf("%s does not run by this spec: %s", job.Name, deferral.Message)
	}
	return nil
}

func (r *runner) watch(ctx context.Context, job *view.Job, isDone func(*view.Job) bool) (*view.Job, error) {
	if !r.withLogs {
		return r.await(ctx, job, isDone)
	}
	out, query := r.command.OutOrStdout(), inspect.LogQuery{}
	if r.isJSON {
		out = r.command.ErrOrStderr()
	}
	// A session cluster's log began long before this job.
	if job.Flink != nil && job.Flink.Session != "" {
		query.Tail = new(int64(0))
	}
	job, err := r.follow(ctx, job, query, r.logPrinter(out, false), isDone)
	if !apierrors.IsForbidden(err) && !errors.Is(err, inspect.ErrCut) {
		return job, err
	}
	r.notes.line(warned.Render("warning:"), view.Line(err.Error())+"; going on without the log")
	return r.await(ctx, job, isDone)
}
