package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
)

// Span writes a duration as kubectl does, and nothing for none.
func Span(d time.Duration) string {
	if d <= 0 {
		return ""
	}
	return duration.HumanDuration(d)
}

// Age is never empty, whatever the clocks say.
func Age(created metav1.Time, now time.Time) string { return Span(max(now.Sub(created.Time), 1)) }

// When says how long ago a time was, or how soon it is.
func When(at *metav1.Time, now time.Time) string {
	switch {
	case at.IsZero():
		return ""
	case at.After(now):
		return "in " + Span(at.Sub(now))
	}
	return Age(*at, now) + " ago"
}

// Spans returns how long an attempt has waited to start, and how long it has run.
func Spans(attempt *commonv1.Attempt, now time.Time) (waited, ran time.Duration) {
	end := cmp.Or(attempt.EndTime, &metav1.Time{Time: now})
	start := cmp.Or(attempt.RunningTime, end)
	return start.Sub(attempt.StartTime.Time), end.Sub(start.Time)
}

// Workers counts the executors or the TaskManagers of a job that runs, as 2, or as 2/3 while some wait.
func (j *Job) Workers() string {
	switch counts := j.Executors; {
	case j.State != Running:
	case counts != nil && counts.Pending > 0:
		return fmt.Sprintf("%d/%d", counts.Running, counts.Running+counts.Pending)
	case counts != nil:
		return fmt.Sprint(counts.Running)
	case j.Flink != nil && j.Flink.TaskManagers > 0:
		return fmt.Sprint(j.Flink.TaskManagers)
	}
	return ""
}

// Decisions returns those of the job's autoscaler, oldest first.
func (j *Job) Decisions() []v1beta1.ScalingDecision {
	if j.Flink == nil || j.Flink.Autoscaler == nil {
		return nil
	}
	return j.Flink.Autoscaler.Decisions
}

// Fact is one line about a job.
type Fact struct{ Name, Value string }

// Summary returns what there is to say besides the job's attempts, pods and snapshots.
func (d *Detail) Summary(now time.Time) []Fact {
	facts := []Fact{
		{"Status", d.Message},
		{"Created", When(&d.Created, now)},
		{"Duration", Span(d.Duration(now))},
		{"Ended", When(d.Finished, now)},
		{"Next try", When(d.NextAttempt, now)},
		{"Cleanup", d.cleanup(now)},
		{"Executors", d.executors()},
	}
	if flink := d.Flink; flink != nil {
		facts = append(facts, Fact{"Cluster", flink.Session}, Fact{"Flink job", strings.TrimSpace(flink.JobID + " " + string(flink.JobState))},
			Fact{"Upgrade mode", flink.UpgradeMode}, Fact{"State from", flink.source()})
		if last := flink.Checkpoint; last != nil {
			facts = append(facts, Fact{"Checkpoint", strings.TrimSpace(fmt.Sprintf("%d, seen %s %s", last.ID, When(&last.Time, now), last.Path))})
		}
		if scaler := flink.Autoscaler; scaler != nil {
			facts = append(facts, Fact{"Autoscaler", scaler.Message})
		}
	}
	if pair := d.BlueGreen; pair != nil {
		facts = append(facts, Fact{"Serving", pair.Serving}, Fact{"Incoming", pair.Incoming})
	}
	if schedule := d.Schedule; schedule != nil {
		facts = append(facts, Fact{"Last run", schedule.LastRun}, Fact{"Next run", When(schedule.NextRun, now)})
	}
	for _, condition := range []Fact{
		{"Stalled", commonv1.ConditionStalled},
		{"Degraded", commonv1.ConditionExecutorsDegraded},
		{"Waiting", commonv1.ConditionWaiting},
		{"Permissions", commonv1.ConditionPermissionsMissing},
		{"Edit", commonv1.ConditionEditPending},
		{"Warnings", commonv1.ConditionSpecWarnings},
	} {
		if found := d.Holds(condition.Value); found != nil && found.Message != d.Message {
			facts = append(facts, Fact{condition.Name, found.Message})
		}
	}
	if !d.IsCurrent && d.Observed > 0 && d.Object.DeletionTimestamp == nil {
		facts = append(facts, Fact{"Edit", "Stoker has not seen the newest spec yet"})
	}
	for _, gap := range d.Gaps {
		facts = append(facts, Fact{"Not seen", gap})
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

func (j *Job) cleanup(now time.Time) string {
	switch {
	case j.IsCleanedUp:
		return "done; its pods and their logs have gone"
	case j.Cleanup != nil:
		return When(j.Cleanup, now) + "; its pods and their logs go then"
	case j.HasEnded() && (j.Executors != nil || j.Flink != nil && j.Flink.Session == ""):
		return "never; its pods stay until it is deleted"
	}
	return ""
}

func (j *Job) executors() string {
	counts := cmp.Or(j.Executors, &commonv1.ExecutorCounts{})
	var parts []string
	for i, count := range []int32{counts.Running, counts.Pending, counts.Completed, counts.Failed} {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", []string{"running", "pending", "completed", "failed"}[i]))
		}
	}
	return strings.TrimSuffix(strings.Join(parts, ", ")+"; "+counts.LastFailure, "; ")
}

func (f *Flink) source() string {
	return map[v1beta1.Source]string{
		v1beta1.FromEmpty: "nothing", v1beta1.FromPath: f.Restore.Path, v1beta1.FromHA: "its HA data", v1beta1.FromUnknown: "not known: " + f.Restore.Doubt,
	}[f.Restore.From]
}
