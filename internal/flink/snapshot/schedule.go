package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/status/timers"
)

// Scheduler decides which FlinkStateSnapshots a job gets, and reports them in the job's status. A snapshot is first
// stored in that status as pending, with its name, so that its resource is created exactly once.
type Scheduler struct {
	Job        v1beta1.JobReference
	JobCreated time.Time
	Options    operatorconfig.SnapshotOptions
	// Existing holds the job's FlinkStateSnapshots.
	Existing []Summary
	// Lifecycle and JobStatus are the parts of the job's next status that the scheduler edits.
	Lifecycle *v1beta1.Lifecycle
	JobStatus *v1beta1.JobStatus
	Now       time.Time
	// IsDue reports whether a time has come, and otherwise has the job requeued for that time.
	IsDue func(time.Time) bool
}

// AddPending names a snapshot, and adds it to those whose resource is yet to be created.
func (s *Scheduler) AddPending(pending v1beta1.PendingSnapshot) {
	s.addPendingAt(pending, s.Now.UnixMilli())
}

func (s *Scheduler) addPendingAt(pending v1beta1.PendingSnapshot, unixMilli int64) {
	snapshotType := "savepoint"
	if pending.Checkpoint {
		snapshotType = "checkpoint"
	}
	trigger := strings.ToLower(string(pending.Trigger))
	pending.Name = fmt.Sprintf("%s-%s-%s-%d", s.Job.Name, snapshotType, trigger, unixMilli)
	s.Lifecycle.PendingSnapshots = append(s.Lifecycle.PendingSnapshots, pending)
}

// ImportHistory adds a pending snapshot for each savepoint that only the previous operator's status lists.
func (s *Scheduler) ImportHistory() {
	for _, savepoint := range s.JobStatus.SavepointInfo.SavepointHistory {
		hasResource := slices.ContainsFunc(s.Existing, func(found Summary) bool { return found.Path == savepoint.Location })
		if savepoint.Location == "" || hasResource {
			continue
		}
		trigger := savepoint.TriggerType
		if trigger != v1beta1.TriggerPeriodic && trigger != v1beta1.TriggerUpgrade {
			trigger = v1beta1.TriggerManual
		}
		s.addPendingAt(v1beta1.PendingSnapshot{Trigger: trigger, Path: savepoint.Location}, savepoint.TimeStamp)
	}
}

// series is the savepoints or the checkpoints of a job.
type series struct {
	isCheckpoint bool
	// nonce is the trigger nonce in the spec.
	nonce    *int64
	schedule operatorconfig.Schedule
	// handledNonce and lastPeriodic point into the status.
	handledNonce **int64
	lastPeriodic *int64
}

// Schedule adds the pending snapshots that a running job's nonces and schedules ask for. No periodic snapshot begins
// while a stop is pending, because savepoints in close succession could keep that stop waiting for ever.
func (s *Scheduler) Schedule(nonces v1beta1.Nonces, isStopPending bool) {
	savepoints := series{
		nonce:        nonces.Savepoint,
		schedule:     s.Options.Savepoints,
		handledNonce: &s.Lifecycle.Nonces.Savepoint,
		lastPeriodic: &s.JobStatus.SavepointInfo.LastPeriodicSavepointTimestamp,
	}
	checkpoints := series{
		isCheckpoint: true,
		nonce:        nonces.Checkpoint,
		schedule:     s.Options.Checkpoints,
		handledNonce: &s.Lifecycle.Nonces.Checkpoint,
		lastPeriodic: &s.JobStatus.CheckpointInfo.LastPeriodicCheckpointTimestamp,
	}
	for _, each := range []series{savepoints, checkpoints} {
		s.scheduleManual(each)
		if !isStopPending {
			s.schedulePeriodic(each)
		}
	}
}

func (s *Scheduler) scheduleManual(of series) {
	if flinkplan.IsNewNonce(of.nonce, *of.handledNonce) {
		s.AddPending(v1beta1.PendingSnapshot{Trigger: v1beta1.TriggerManual, Checkpoint: of.isCheckpoint})
	}
	// A nonce that is removed from the spec stays in the status, so that putting it back takes no snapshot.
	if of.nonce != nil {
		*of.handledNonce = of.nonce
	}
}

func (s *Scheduler) schedulePeriodic(of series) {
	isBusy := len(s.Lifecycle.PendingSnapshots) > 0 || slices.ContainsFunc(s.Existing, func(found Summary) bool {
		return found.IsCheckpoint == of.isCheckpoint && found.Trigger == v1beta1.TriggerPeriodic && !found.HasEnded()
	})
	if of.schedule != nil && !isBusy && s.IsDue(of.schedule(s.periodStart(of))) {
		s.AddPending(v1beta1.PendingSnapshot{Trigger: v1beta1.TriggerPeriodic, Checkpoint: of.isCheckpoint})
		*of.lastPeriodic = s.Now.UnixMilli()
	}
}

// periodStart returns the time from which the next periodic snapshot is counted.
func (s *Scheduler) periodStart(of series) time.Time {
	last := *of.lastPeriodic
	if !s.Lifecycle.TakenOver {
		return time.UnixMilli(cmp.Or(last, s.JobCreated.UnixMilli()))
	}

	// The previous operator keeps that time in the status only if it creates no FlinkStateSnapshots.
	for _, found := range s.Existing {
		if found.IsCheckpoint == of.isCheckpoint && found.Trigger == v1beta1.TriggerPeriodic && !found.AlreadyExisted {
			last = max(last, found.Created.UnixMilli())
		}
	}
	// Counted from their creation, all the jobs that are taken over would take a snapshot at the same moment.
	if last == 0 {
		return cmp.Or(s.Lifecycle.ActiveSince, timers.Timestamp(s.Now)).Time
	}
	return time.UnixMilli(last)
}

// PendingResources returns the FlinkStateSnapshots to create, without a namespace.
func (s *Scheduler) PendingResources() (resources []*v1beta1.FlinkStateSnapshot) {
	for _, pending := range s.Lifecycle.PendingSnapshots {
		resource := &v1beta1.FlinkStateSnapshot{
			ObjectMeta: metav1.ObjectMeta{
				Name:   pending.Name,
				Labels: map[string]string{v1beta1.LabelSnapshotTrigger: string(pending.Trigger)},
			},
			Spec: v1beta1.FlinkStateSnapshotSpec{JobReference: new(s.Job)},
		}
		if nonce := s.nonceOf(pending); nonce != nil {
			metav1.SetMetaDataAnnotation(&resource.ObjectMeta, AnnotationTriggerNonce, strconv.FormatInt(*nonce, 10))
		}
		if pending.Checkpoint {
			resource.Spec.Checkpoint = &v1beta1.CheckpointSpec{}
		} else {
			resource.Spec.Savepoint = &v1beta1.SavepointSpec{
				Path:            pending.Path,
				AlreadyExists:   pending.Path != "",
				FormatType:      s.Options.Format,
				DisposeOnDelete: new(s.Options.Dispose),
			}
		}
		resources = append(resources, resource)
	}
	return resources
}

// nonceOf returns the nonce that asked for a pending snapshot, or nil.
func (s *Scheduler) nonceOf(pending v1beta1.PendingSnapshot) *int64 {
	switch {
	case pending.Trigger != v1beta1.TriggerManual:
		return nil
	case pending.Checkpoint:
		return s.Lifecycle.Nonces.Checkpoint
	case pending.Path == "":
		return s.Lifecycle.Nonces.Savepoint
	}
	for _, imported := range s.JobStatus.SavepointInfo.SavepointHistory {
		if imported.Location == pending.Path {
			return imported.TriggerNonce
		}
	}
	return nil
}
