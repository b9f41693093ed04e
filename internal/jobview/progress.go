package jobview

import (
	"fmt"
	"time"

	"stoker.dev/stoker/internal/flink/restapi"
)

// Progress is what a job's engine reports about the job. The status holds none of this, because it changes every
// second.
type Progress struct {
	Spark *SparkProgress `json:"spark,omitempty"`
	Flink *FlinkProgress `json:"flink,omitempty"`
	// Error says why the engine could not be asked.
	Error string `json:"error,omitempty"`
}

// Fields describes the progress. The receiver may be nil.
func (p *Progress) Fields(now time.Time) []Field {
	switch {
	case p == nil:
		return nil
	case p.Spark != nil:
		return p.Spark.fields(now)
	case p.Flink != nil:
		return p.Flink.fields(now)
	default:
		return []Field{{"Progress", "not known: " + p.Error}}
	}
}

// LastAdvance returns when the job last finished a piece of work: a task or a checkpoint. It returns the zero time if
// that is not known. The receiver may be nil.
func (p *Progress) LastAdvance() time.Time {
	switch {
	case p == nil:
		return time.Time{}
	case p.Spark != nil:
		return p.Spark.LastTaskEnd
	case p.Flink != nil:
		return p.Flink.LastCheckpointTime
	default:
		return time.Time{}
	}
}

func describeAge(then, now time.Time) string {
	return fmt.Sprint(max(now.Sub(then), 0).Round(time.Second), " ago")
}

// SparkProgress is the progress of a Spark job.
type SparkProgress struct {
	// Stages holds the first few of the stages that are running.
	Stages []Stage `json:"activeStages,omitempty"`
	// OtherStages counts the running stages that Stages leaves out.
	OtherStages int `json:"otherActiveStages,omitempty"`
	// FirstTask is zero if no task has begun, or if the driver has forgotten its first stage.
	FirstTask time.Time `json:"-"`
	// LastTaskEnd is zero if no task has ended yet.
	LastTaskEnd time.Time `json:"lastTaskEndTime,omitzero"`
}

// Stage is a running stage. The JSON names are those of Spark's REST API.
type Stage struct {
	ID             int       `json:"stageId"`
	Attempt        int       `json:"attemptId"`
	Tasks          int       `json:"numTasks"`
	CompletedTasks int       `json:"numCompleteTasks"`
	RunningTasks   int       `json:"numActiveTasks"`
	FailedTasks    int       `json:"numFailedTasks"`
	Started        SparkTime `json:"submissionTime"`
}

// DescribeTasks says how far the stage has got.
func (s *Stage) DescribeTasks() string {
	text := fmt.Sprintf("%d of %d tasks finished, %d running", s.CompletedTasks, s.Tasks, s.RunningTasks)
	if s.FailedTasks > 0 {
		text += fmt.Sprintf(", %d failed", s.FailedTasks)
	}
	return text
}

// SparkTime reads a time in the format of Spark's REST API, and writes it in RFC 3339.
type SparkTime struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *SparkTime) UnmarshalJSON(raw []byte) (err error) {
	t.Time, err = time.Parse(`"2006-01-02T15:04:05.000GMT"`, string(raw))
	return err
}

// IdleSince returns since when a running stage has ended no task. It returns the zero time if no stage is running, or
// if some are not known.
func (s *SparkProgress) IdleSince() time.Time {
	if len(s.Stages) == 0 || s.OtherStages > 0 {
		return time.Time{}
	}
	since := s.LastTaskEnd
	for _, stage := range s.Stages {
		if stage.Started.After(since) {
			since = stage.Started.Time
		}
	}
	return since
}

func (s *SparkProgress) fields(now time.Time) []Field {
	var fields []Field
	for _, stage := range s.Stages {
		text := fmt.Sprintf("%d began %s; %s", stage.ID, describeAge(stage.Started.Time, now), stage.DescribeTasks())
		fields = append(fields, Field{"Stage", text})
	}
	if s.OtherStages > 0 {
		fields = append(fields, Field{"Other stages", fmt.Sprint(s.OtherStages, " more are running")})
	}
	if len(fields) == 0 {
		fields = append(fields, Field{"Stage", "none is running"})
	}
	if s.LastTaskEnd.IsZero() {
		return append(fields, Field{"Last task", "none has ended yet"})
	}
	return append(fields, Field{"Last task", "ended " + describeAge(s.LastTaskEnd, now)})
}

// FlinkProgress is the progress of a Flink job.
type FlinkProgress struct {
	Restarts int64 `json:"restarts"`
	// TakesCheckpoints is false for a job without checkpointing.
	TakesCheckpoints   bool      `json:"checkpointing"`
	LastCheckpoint     int64     `json:"lastCheckpoint,omitempty"`
	LastCheckpointTime time.Time `json:"lastCheckpointTime,omitzero"`
	FailedCheckpoints  int64     `json:"failedCheckpoints"`
	restapi.SourceLoad

	// RecentCheckpoints and FailureTimes hold what the JobManager remembers, newest first. Each failure is an exception
	// after which Flink has restarted tasks, or has given up.
	RecentCheckpoints []restapi.CheckpointRecord `json:"-"`
	FailureTimes      []time.Time                `json:"-"`
	// LastException is the stack trace of the job's last exception, or empty. It is not redacted, and may hold secrets.
	LastException string `json:"-"`
	// HasEnded says that only FailureTimes and LastException are set.
	HasEnded bool `json:"-"`
}

func (f *FlinkProgress) fields(now time.Time) []Field {
	if f.HasEnded {
		return nil
	}

	checkpoint := fmt.Sprintf("%d, %s", f.LastCheckpoint, describeAge(f.LastCheckpointTime, now))
	switch {
	case !f.TakesCheckpoints:
		checkpoint = "the job takes none"
	case f.LastCheckpointTime.IsZero():
		checkpoint = "none has completed yet"
	}
	if f.FailedCheckpoints > 0 {
		// Flink also counts the checkpoints that were due while the job's tasks were starting.
		checkpoint += fmt.Sprintf("; %d have failed since the JobManager's start", f.FailedCheckpoints)
	}

	backpressure, lag := "not reported yet", "its sources do not report it"
	if f.Backpressure != nil {
		backpressure = fmt.Sprintf("a source waits up to %.0f%% of the time", *f.Backpressure*100)
	}
	if f.PendingRecords != nil {
		lag = fmt.Sprintf("%d records", *f.PendingRecords)
	}
	return []Field{
		{"Restarts", fmt.Sprint(f.Restarts)},
		{"Last checkpoint", checkpoint},
		{"Backpressure", backpressure},
		{"Lag", lag},
	}
}
