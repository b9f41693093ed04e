package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
)

// timeline is a picture of a job's attempts, each with its workers below it.
type timeline struct {
	Lanes []*lane
	Ticks []tick
	// Omitted counts the workers that there is no room for.
	Omitted    int
	Begin, End time.Time
}

// lane is one attempt, or one worker. Its times are zero until they have come.
type lane struct {
	Label                 string
	IsWorker              bool
	began, started, ended time.Time
	Marks                 []mark
	// Waiting and Running are nil if it has not.
	Waiting, Running *bar
}

// Places and widths are in percent.
type bar struct {
	X, Width float64
	Title    string
}

type mark struct {
	// Shape is succeeded, failed, disrupted, stopped or savepoint.
	Shape, Title string
	X            float64
	at           time.Time
}

type tick struct {
	X     float64
	Label string
}

const workerLanes = 24

func timeOf(t *metav1.Time) time.Time { return cmp.Or(t, &metav1.Time{}).Time }

// timelineOf returns nil for a job that has had no attempt.
func timelineOf(d *view.Detail, now time.Time) *timeline {
	if len(d.Attempts) == 0 {
		return nil
	}
	t := &timeline{Begin: d.Attempts[0].StartTime.Time, End: now}
	if d.HasEnded() || d.State == view.Suspended {
		t.End = cmp.Or(timeOf(d.Newest().EndTime), now)
	}
	workers := workersOf(d)
	// Those to which something has happened keep their place.
	slices.SortStableFunc(workers, func(a, b *lane) int { return len(b.Marks) - len(a.Marks) })
	t.Omitted, workers = max(0, len(workers)-workerLanes), workers[:min(len(workers), workerLanes)]
	slices.SortStableFunc(workers, func(a, b *lane) int { return a.began.Compare(b.began) })
	for i := range d.Attempts {
		attempt := laneOf(d, &d.Attempts[i])
		t.Lanes = append(t.Lanes, attempt)
		for ; len(workers) > 0 && (i+1 == len(d.Attempts) || workers[0].began.Before(d.Attempts[i+1].StartTime.Time)); workers = workers[1:] {
			workers[0].ended = cmp.Or(workers[0].ended, attempt.ended)
			t.Lanes = append(t.Lanes, workers[0])
		}
	}
	if savepoints := savepointsOf(d, t.Begin); savepoints != nil {
		t.Lanes = append(t.Lanes, savepoints)
	}
	t.place()
	return t
}

func laneOf(d *view.Detail, attempt *commonv1.Attempt) *lane {
	l := &lane{Label: fmt.Sprint("Attempt ", attempt.Number), began: attempt.StartTime.Time, started: timeOf(attempt.RunningTime), ended: timeOf(attempt.EndTime)}
	if d.Flink != nil && d.Flink.Disruption != nil {
		if lost := d.Flink.Disruption; !lost.Time.Time.Before(l.began) && (l.ended.IsZero() || lost.Time.Time.Before(l.ended)) {
			l.Marks = append(l.Marks, mark{Shape: "disrupted", Title: lost.Reason + ": " + lost.Message, at: lost.Time.Time})
		}
	}
	shape := "failed"
	switch {
	case attempt.Outcome == "":
		return l
	case attempt.Outcome == commonv1.OutcomeSucceeded:
		shape = "succeeded"
	case view.IsDisruption(attempt.Reason), attempt.Reason == lifecycle.ReasonRequeued:
		shape = "disrupted"
	case attempt.Outcome == commonv1.OutcomeReplaced, attempt.Outcome == commonv1.OutcomeSuspended:
		shape = "stopped"
	}
	l.Marks = append(l.Marks, mark{Shape: shape, Title: attempt.Reason + ": " + attempt.Message, at: l.ended})
	return l
}

// titleOf shortens a pod's name to what tells it from its fellows.
func titleOf(role, name string) string {
	for _, before := range []string{"-exec-", "-taskmanager-", "-worker-"} {
		if at := strings.LastIndex(name, before); at >= 0 {
			return role + " " + name[at+len(before):]
		}
	}
	return role
}

// workersOf goes by events where it must, since Spark deletes the pods of executors that have ended.
func workersOf(d *view.Detail) []*lane {
	lanes := map[string]*lane{}
	for _, event := range d.Events {
		state, isOne := strings.CutPrefix(event.Reason, "SparkExecutor")
		if !isOne || event.Related == nil {
			continue
		}
		at, name := view.TimeOf(&event), event.Related.Name
		l := cmp.Or(lanes[name], &lane{Label: titleOf("executor", name), IsWorker: true, began: at})
		switch lanes[name] = l; lifecycle.ExecutorState(state) {
		case lifecycle.ExecutorRunning:
			l.started = at
		case lifecycle.ExecutorFailed:
			l.ended, l.Marks = at, []mark{{Shape: "failed", Title: event.Message, at: at}}
		case lifecycle.ExecutorCompleted:
			l.ended = at
		case lifecycle.ExecutorPending:
		}
	}
	for _, pod := range slices.DeleteFunc(slices.Clone(d.Pods), func(pod view.Pod) bool { return pod.Leads() }) {
		l := &lane{Label: titleOf(pod.Role, pod.Name), IsWorker: true, began: pod.Created.Time, started: timeOf(pod.Started), ended: timeOf(pod.Ended)}
		if lanes[pod.Name] = l; view.IsDisruption(pod.Reason) {
			l.Marks = []mark{{Shape: "disrupted", Title: pod.Reason, at: cmp.Or(l.ended, l.began)}}
		} else if pod.State == lifecycle.ExecutorFailed {
			l.Marks = []mark{{Shape: "failed", Title: pod.Name + " " + pod.Message, at: cmp.Or(l.ended, l.began)}}
		}
	}
	return slices.SortedFunc(maps.Values(lanes), func(a, b *lane) int {
		return cmp.Or(a.began.Compare(b.began), len(a.Label)-len(b.Label), strings.Compare(a.Label, b.Label))
	})
}

func savepointsOf(d *view.Detail, since time.Time) *lane {
	l := &lane{Label: "Savepoints"}
	for _, s := range d.Snapshots {
		if s.Type == "savepoint" && s.State == v1beta1.SnapshotCompleted && !s.Created.Time.Before(since) {
			l.Marks = append(l.Marks, mark{Shape: "savepoint", Title: s.Path, at: s.Created.Time})
		}
	}
	if len(l.Marks) == 0 {
		return nil
	}
	return l
}

// place turns times into places.
func (t *timeline) place() {
	whole := max(t.End.Sub(t.Begin), time.Second)
	x := func(at time.Time) float64 { return min(max(float64(at.Sub(t.Begin))/float64(whole), 0), 1) * 100 }
	between := func(from, to time.Time, verb string) *bar {
		if from.IsZero() || !to.After(from) {
			return nil
		}
		return &bar{x(from), x(to) - x(from), verb + " for " + view.Span(to.Sub(from))}
	}
	for _, l := range t.Lanes {
		end := cmp.Or(l.ended, t.End)
		l.Waiting, l.Running = between(l.began, cmp.Or(l.started, end), "waited"), between(l.started, end, "ran")
		for i := range l.Marks {
			l.Marks[i].X = x(l.Marks[i].at)
		}
	}
	step := time.Second
	for _, factor := range []time.Duration{2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400} {
		if whole/step > mostTicks {
			step = factor * time.Second
		}
	}
	for whole/step > mostTicks {
		step *= 2
	}
	for at := time.Duration(0); at <= whole; at += step {
		t.Ticks = append(t.Ticks, tick{x(t.Begin.Add(at)), cmp.Or(view.Span(at), "0")})
	}
}

const mostTicks = 7
