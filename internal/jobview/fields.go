package jobview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/jobstatus"
)

// Field is one named value in the description of a job.
type Field struct {
	Name  string
	Value string
}

// shownConditions lists the conditions whose message is a field of its own while the condition is true.
var shownConditions = []struct{ fieldName, conditionType string }{
	{"Stalled", commonv1.ConditionStalled},
	{"Degraded", commonv1.ConditionExecutorsDegraded},
	{"Degraded", commonv1.ConditionDegraded},
	{"Waiting", commonv1.ConditionWaiting},
	{"Permissions", commonv1.ConditionPermissionsMissing},
	{"HA is off", jobstatus.ConditionHighAvailabilityOff},
	{"Edit", commonv1.ConditionEditPending},
	{"Warnings", commonv1.ConditionSpecWarnings},
}

// Summary returns the fields that describe the job, apart from its attempts, pods and snapshots.
// Fields without a value are left out.
func (d *Detail) Summary(now time.Time) []Field {
	fields := []Field{
		{"Status", d.Message},
		{"Created", FormatRelativeTime(&d.Created, now)},
		{"Duration", FormatDuration(d.Duration(now))},
		{"Start", describeStartup(d.Newest(), d.FirstTask)},
		{"Ended", FormatRelativeTime(d.FinishTime, now)},
		{"Deleted", FormatRelativeTime(d.Deleted, now)},
		{"Next attempt", FormatRelativeTime(d.NextAttemptTime, now)},
		{"Cleanup", d.describeCleanup(now)},
		{"Application ID", d.ApplicationID},
		{"Connect", d.Addresses.Connect},
		{"Web UI", d.Addresses.UI},
		{"Open the UI", d.Addresses.PortForward},
		{"Executors", d.describeExecutors()},
		{"Sizes", describeSizes(d.Newest().Sizes)},
	}
	for _, request := range d.Requests {
		fields = append(fields, Field{"Requests", request.String()})
	}
	fields = append(fields, d.HistoryFields...)

	if d.Flink != nil {
		fields = append(fields, d.flinkFields(now, d.Progress != nil && d.Progress.Flink != nil)...)
	}
	fields = append(fields, d.Progress.Fields(now)...)
	if d.BlueGreen != nil {
		fields = append(fields,
			Field{"Serving", d.BlueGreen.Serving},
			Field{"Incoming", d.BlueGreen.Incoming},
			Field{"State", d.DescribeNewestState()})
	}
	if d.Schedule != nil {
		fields = append(fields,
			Field{"Schedule", d.Schedule.Expression},
			Field{"Time zone", describeTimeZone(d.Schedule.TimeZone)},
			Field{"Last run", d.Schedule.LastRun},
			Field{"Next run", d.describeNextRun(now)})
	}

	for _, shown := range shownConditions {
		if condition := d.TrueCondition(shown.conditionType); condition != nil && condition.Message != d.Message {
			fields = append(fields, Field{shown.fieldName, condition.Message})
		}
	}
	if !d.IsCurrent && d.ObservedGeneration > 0 && d.DeletionTime == nil && !d.IsFromHistory() {
		fields = append(fields, Field{"Edit", "Stoker has not seen the newest spec yet"})
	}
	for _, readError := range d.ReadErrors {
		fields = append(fields, Field{"Cannot read", readError})
	}

	return slices.DeleteFunc(fields, func(field Field) bool { return field.Value == "" })
}

// describeSizes lists an attempt's sizes, each with its source unless that is the spec.
func describeSizes(sizes []commonv1.Size) string {
	var parts []string
	for _, size := range sizes {
		source := map[commonv1.SizeSource]string{
			commonv1.SourceEarlierAttempt: " (after " + size.From + " ran out)",
			commonv1.SourceEarlierRun:     " (as in the run " + size.From + ")",
		}[size.Source]
		parts = append(parts, size.Name.Title()+" "+size.Value+source)
	}
	return strings.Join(parts, ", ")
}

func describeTimeZone(name string) string {
	if name == "Local" {
		return "that of the operator, which is UTC unless an administrator has changed it"
	}
	return name
}

// FormatScheduledTime formats a time of a schedule in the schedule's time zone. It returns "" for nil.
func (j *Job) FormatScheduledTime(scheduled *metav1.Time) string {
	if scheduled == nil {
		return ""
	}
	zone, err := time.LoadLocation(j.Schedule.TimeZone)
	if err != nil || zone == time.Local {
		zone = time.UTC
	}
	return scheduled.In(zone).Format(time.RFC3339)
}

func (j *Job) describeNextRun(now time.Time) string {
	next := j.Schedule.NextRunTime
	if next == nil {
		return ""
	}
	return j.FormatScheduledTime(next) + " (" + FormatRelativeTime(next, now) + ")"
}

// describeCleanup says when the pods of a finished job are deleted.
func (j *Job) describeCleanup(now time.Time) string {
	ownsPods := j.Executors != nil || (j.Flink != nil && !j.PodSet.IsShared)
	switch {
	case j.IsFromHistory():
		return ""
	case j.IsCleanedUp:
		return "done; its pods and their logs are deleted"
	case j.CleanupTime != nil:
		return FormatRelativeTime(j.CleanupTime, now) + "; its pods and their logs will then be deleted"
	case j.HasEnded() && ownsPods:
		return "never; its pods stay until it is deleted"
	default:
		return ""
	}
}

// describeExecutors counts the job's executors by state, and adds the last executor failure.
func (j *Job) describeExecutors() string {
	if j.Executors == nil {
		return ""
	}

	var counts []string
	addCount := func(count int32, state string) {
		if count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, state))
		}
	}
	addCount(j.Executors.Running, "running")
	addCount(j.Executors.Pending, "pending")
	addCount(j.Executors.Completed, "completed")
	addCount(j.Executors.Failed, "failed")

	description := strings.Join(counts, ", ")
	if j.Executors.LastFailure != "" {
		description += "; " + j.Executors.LastFailure
	}
	if diagnosis := j.Executors.LastFailureDiagnosis; diagnosis != nil {
		description += ". " + diagnose.Describe(diagnosis)
	}
	return description
}
