// Package view shows the resources of every kind in one form, for the commands and the console. It is pure.
//
// The JSON of its types is what `-o json` prints, so fields are added and never renamed.
package view

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
)

// State is where a job stands, in the same words for every kind.
type State string

// The states.
const (
	// New has no status, and Foreign one that another operator wrote.
	New        State = "New"
	Foreign    State = "Foreign"
	Pending    State = "Pending"
	Running    State = "Running"
	Scheduled  State = "Scheduled"
	Restarting State = "Restarting"
	Upgrading  State = "Upgrading"
	Suspended  State = "Suspended"
	// Stalled has not ended, and takes a person to go on.
	Stalled   State = "Stalled"
	Succeeded State = "Succeeded"
	Failed    State = "Failed"
	Deleting  State = "Deleting"
)

// Job is one resource.
type Job struct {
	API       string      `json:"api"`
	Kind      string      `json:"kind"`
	Namespace string      `json:"namespace"`
	Name      string      `json:"name"`
	Created   metav1.Time `json:"creationTime"`

	State   State  `json:"state"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// IsCurrent says that all this describes the spec as it is now.
	IsCurrent  bool               `json:"upToDate"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	Attempts   []commonv1.Attempt `json:"attempts,omitempty"`

	NextAttempt *metav1.Time `json:"nextAttemptTime,omitempty"`
	Finished    *metav1.Time `json:"finishTime,omitempty"`
	// Cleanup is nil if the job's objects stay, and once they have gone.
	Cleanup     *metav1.Time `json:"cleanupTime,omitempty"`
	IsCleanedUp bool         `json:"cleanedUp,omitempty"`

	Executors *commonv1.ExecutorCounts `json:"executors,omitempty"`
	Flink     *Flink                   `json:"flink,omitempty"`
	Schedule  *Schedule                `json:"schedule,omitempty"`
	BlueGreen *BlueGreen               `json:"blueGreen,omitempty"`

	// Observed is the generation that Stoker has last seen, or zero.
	Observed int64           `json:"-"`
	Type     *dialect.Kind   `json:"-"`
	Object   *dialect.Object `json:"-"`
}

// Flink is what only a FlinkDeployment and a FlinkSessionJob have.
type Flink struct {
	// HasJob is false for a session cluster. Session names the one that a session job runs on.
	HasJob       bool                 `json:"hasJob"`
	Session      string               `json:"session,omitempty"`
	UpgradeMode  string               `json:"upgradeMode,omitempty"`
	JobID        string               `json:"jobId,omitempty"`
	JobState     v1beta1.JobState     `json:"jobState,omitempty"`
	TaskManagers int32                `json:"taskManagers,omitempty"`
	Restore      v1beta1.RestorePoint `json:"restore,omitzero"`
	Checkpoint   *v1beta1.Checkpoint  `json:"checkpoint,omitempty"`
	Disruption   *v1beta1.Disruption  `json:"disruption,omitempty"`
	Autoscaler   *v1beta1.Autoscaler  `json:"autoscaler,omitempty"`
	// Stopping says since when the newest attempt is being stopped or cleared away.
	Stopping *metav1.Time `json:"-"`
}

// Schedule is what only a ScheduledSparkApplication has.
type Schedule struct {
	LastRun string       `json:"lastRun,omitempty"`
	NextRun *metav1.Time `json:"nextRunTime,omitempty"`
}

// BlueGreen is what only a FlinkBlueGreenDeployment has.
type BlueGreen struct {
	// Serving names a FlinkDeployment, and Incoming the one that is to take its place. Either may be empty.
	Serving  string `json:"serving,omitempty"`
	Incoming string `json:"incoming,omitempty"`
}

// decode reads what it can: a command must show a resource that is broken, above all.
func decode[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// Of reads a resource.
func Of(kind *dialect.Kind, object *dialect.Object) *Job {
	status := decode[commonv1.JobStatus](object.Status)
	j := &Job{
		API: kind.API, Kind: kind.Kind, Namespace: object.Namespace, Name: object.Name, Created: object.CreationTimestamp, Type: kind, Object: object,
		Conditions: status.Conditions, Attempts: status.Attempts,
	}
	if j.readConditions() {
		j.Observed, j.IsCurrent = status.ObservedGeneration, status.ObservedGeneration == object.Generation
	}
	switch {
	case kind.IsSpark() && status.Lifecycle != nil:
		j.readSpark(&status)
	case kind == flink.Deployment, kind == flink.SessionJob:
		j.readFlink()
	case kind == flink.BlueGreen:
		j.readBlueGreen()
	case kind == schedule.Kind:
		j.readSchedule()
	}
	if object.DeletionTimestamp != nil && !j.HasEnded() {
		j.State = Deleting
	}
	return j
}

// readConditions reports whether they are Stoker's. No operator that it replaces sets Ready.
func (j *Job) readConditions() bool {
	ready := meta.FindStatusCondition(j.Conditions, commonv1.ConditionReady)
	if ready == nil {
		if j.State = New; len(decode[map[string]json.RawMessage](j.Object.Status)) > 0 {
			j.State = Foreign
		}
		return false
	}
	telling := cmp.Or(j.Holds(commonv1.ConditionReconciling), ready)
	switch stalled := j.Holds(commonv1.ConditionStalled); {
	case j.Holds(commonv1.ConditionFailed) != nil:
		j.State = Failed
	case j.Holds(commonv1.ConditionComplete) != nil:
		j.State = Succeeded
	case ready.Reason == lifecycle.ReasonSuspended && telling == ready:
		j.State = Suspended
	case ready.Status == metav1.ConditionTrue:
		j.State = Running
	case stalled != nil && stalled.Reason != lifecycle.ReasonInvalidEdit:
		j.State, telling = Stalled, stalled
	default:
		j.State = Pending
	}
	if j.Reason, j.Message = telling.Reason, telling.Message; j.Type == flink.Snapshot && j.State == Running {
		j.State = Succeeded
	}
	return true
}

func (j *Job) readSpark(status *commonv1.JobStatus) {
	record := status.Lifecycle
	j.Executors, j.NextAttempt, j.Finished = &status.ExecutorCounts, record.NextAttemptTime, record.FinishTime
	if j.IsCleanedUp = j.HasEnded() && record.CleanedAttempt >= max(j.Newest().Number, 1); !j.IsCleanedUp {
		j.Cleanup = record.CleanupTime
	}
	if slices.Contains([]commonv1.Phase{commonv1.PhaseBackingOff, commonv1.PhaseReplacing, commonv1.PhaseRestarting}, record.Phase) {
		j.State = Restarting
	}
}

func (j *Job) readFlink() {
	status, spec := decode[v1beta1.FlinkDeploymentStatus](j.Object.Status), decode[v1beta1.FlinkSessionJobSpec](j.Object.Spec)
	record := cmp.Or(status.Lifecycle, &v1beta1.Lifecycle{})
	j.Flink = &Flink{
		HasJob: spec.Job != nil, Session: spec.DeploymentName, JobID: status.JobStatus.JobID, JobState: status.JobStatus.State,
		TaskManagers: cmp.Or(status.TaskManager, &v1beta1.TaskManagerInfo{}).Replicas,
		Restore:      record.Restore, Checkpoint: record.Checkpoint, Disruption: record.Disruption, Autoscaler: status.Autoscaler,
	}
	if j.Flink.Stopping = j.Newest().EndTime; record.Stop != nil {
		j.Flink.Stopping = &record.Stop.Time
	}
	if spec.Job != nil {
		j.Flink.UpgradeMode = cmp.Or(spec.Job.UpgradeMode, v1beta1.UpgradeStateless)
	}
	j.NextAttempt, j.Finished, j.Cleanup = record.NextTryTime, record.FinishTime, record.CleanupTime
	j.IsCleanedUp = j.HasEnded() && record.Phase == v1beta1.PhaseStopped && spec.DeploymentName == ""
	isChanging := status.LifecycleState == v1beta1.StateUpgrading || status.LifecycleState == v1beta1.StateRollingBack
	switch isFirstStart := j.Newest().Number <= 1 && j.Newest().RunningTime == nil && j.Newest().Outcome == ""; {
	case j.State != Pending, !isChanging, isFirstStart:
	case slices.Contains([]v1beta1.Cause{v1beta1.CauseLoss, v1beta1.CauseRestart, v1beta1.CauseUnhealthy}, record.Cause) && record.Phase != v1beta1.PhaseDeployed:
		j.State = Restarting
	default:
		j.State = Upgrading
	}
}

func (j *Job) readBlueGreen() {
	record := cmp.Or(decode[v1beta1.BlueGreenStatus](j.Object.Status).Lifecycle, &v1beta1.Switchover{})
	if j.BlueGreen = (&BlueGreen{}); record.Active != "" {
		j.BlueGreen.Serving = record.Active.Of(j.Name)
	}
	if record.Phase == v1beta1.SwitchPreparing || record.Phase == v1beta1.SwitchStarting {
		j.BlueGreen.Incoming = record.Active.Other().Of(j.Name)
	}
	if j.State == Pending && record.Active != "" && record.Phase != v1beta1.SwitchActive {
		j.State = Upgrading
	}
}

func (j *Job) readSchedule() {
	status := decode[schedule.Status](j.Object.Status)
	if j.Schedule = (&Schedule{LastRun: status.LastRunName, NextRun: status.NextRun}); j.State == Running {
		j.State = Scheduled
	}
}

// Holds returns a condition if it is true.
func (j *Job) Holds(condition string) *metav1.Condition {
	if found := meta.FindStatusCondition(j.Conditions, condition); found != nil && found.Status == metav1.ConditionTrue {
		return found
	}
	return nil
}

// Newest returns the newest attempt, or one with number 0.
func (j *Job) Newest() *commonv1.Attempt { return (&lifecycle.Record{Attempts: j.Attempts}).Newest() }

// HasEnded reports whether only an edit would run it again.
func (j *Job) HasEnded() bool { return j.State == Succeeded || j.State == Failed }

// CanEnd is false for a server, a cluster and a schedule.
func (j *Job) CanEnd() bool {
	return j.Kind == "SparkApplication" || j.Flink != nil && j.Flink.HasJob
}

// Ref returns a name for it that is never ambiguous, such as sparkapplication.spark.apache.org/pi.
func (j *Job) Ref() string { return j.Type.Label() + "/" + j.Name }

// KindName tells the three kinds of one name apart.
func (j *Job) KindName() string {
	if j.Kind == "SparkApplication" {
		return j.Kind + " (" + j.API + ")"
	}
	return j.Kind
}

// Duration returns how long the job has taken, or zero if it has not begun or has no end to measure to.
func (j *Job) Duration(now time.Time) time.Duration {
	if len(j.Attempts) == 0 || j.State == Suspended {
		return 0
	} else if j.Finished != nil {
		now = j.Finished.Time
	}
	return max(now.Sub(j.Attempts[0].StartTime.Time), time.Second)
}

// Compare orders jobs by namespace, name and kind.
func Compare(a, b *Job) int {
	return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name), strings.Compare(a.Type.Group+a.Kind, b.Type.Group+b.Kind))
}
