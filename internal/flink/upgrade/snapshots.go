package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/snapshot"
)

// owe stores a snapshot's name before it is created, so that it is created once.
func (s *step) owe(owed v1beta1.OwedSnapshot) {
	kind := map[bool]string{true: "checkpoint", false: "savepoint"}[owed.Checkpoint]
	owed.Name = fmt.Sprintf("%s-%s-%s-%d", s.Name, kind, strings.ToLower(string(owed.Trigger)), s.Now.UnixMilli())
	s.OwedSnapshots = append(s.OwedSnapshots, owed)
}

func (s *step) tendSnapshots() {
	s.OwedSnapshots = slices.DeleteFunc(s.OwedSnapshots, func(owed v1beta1.OwedSnapshot) bool {
		return slices.ContainsFunc(s.Snapshots, func(found snapshot.Summary) bool { return found.Name == owed.Name })
	})
	if len(s.OwedSnapshots) == 0 {
		s.OwedSnapshots = nil
	}
	s.noteSnapshots()
	if s.Phase != v1beta1.PhaseDeployed || s.job.State != v1beta1.FlinkRunning || s.isDeleted() {
		return
	}
	nonces, options := s.Wanted().Nonces(), s.Wanted().Options.Snapshots
	s.trigger(false, nonces.Savepoint, &s.Nonces.Savepoint, options.Savepoints, &s.job.SavepointInfo.LastPeriodicSavepointTimestamp)
	s.trigger(true, nonces.Checkpoint, &s.Nonces.Checkpoint, options.Checkpoints, &s.job.CheckpointInfo.LastPeriodicCheckpointTimestamp)
}

func (s *step) trigger(isCheckpoint bool, nonce *int64, served **int64, schedule flink.Schedule, lastPeriodic *int64) {
	if flink.IsNew(nonce, *served) {
		s.owe(v1beta1.OwedSnapshot{Trigger: v1beta1.TriggerManual, Checkpoint: isCheckpoint})
	}
	*served = nonce

	// None is begun while a stop waits, or savepoints that follow each other closely could keep it waiting for ever.
	isBusy := s.pending != "" || len(s.OwedSnapshots) > 0 || slices.ContainsFunc(s.Snapshots, func(found snapshot.Summary) bool {
		return found.IsCheckpoint == isCheckpoint && found.Trigger == v1beta1.TriggerPeriodic && !found.IsOver()
	})
	if schedule != nil && !isBusy && s.isDue(schedule(time.UnixMilli(cmp.Or(*lastPeriodic, s.Created.UnixMilli())))) {
		s.owe(v1beta1.OwedSnapshot{Trigger: v1beta1.TriggerPeriodic, Checkpoint: isCheckpoint})
		*lastPeriodic = s.Now.UnixMilli()
	}
}

// noteSnapshots keeps the older fields of the status current, for those who read them.
func (s *step) noteSnapshots() {
	savepoints, checkpoints := &s.job.SavepointInfo, &s.job.CheckpointInfo
	for _, found := range s.Snapshots {
		taken := v1beta1.Taken{TimeStamp: found.Ended.UnixMilli(), TriggerType: found.Trigger, FormatType: found.Format}
		switch {
		case found.State != v1beta1.SnapshotCompleted, found.Existed:
		case found.IsCheckpoint && (checkpoints.LastCheckpoint == nil || checkpoints.LastCheckpoint.TimeStamp < taken.TimeStamp):
			checkpoints.LastCheckpoint = &taken
		case !found.IsCheckpoint && (savepoints.LastSavepoint == nil || savepoints.LastSavepoint.TimeStamp < taken.TimeStamp):
			savepoints.LastSavepoint = &v1beta1.Savepoint{Location: found.Path, Taken: taken}
		}
	}
}

func (s *step) owedSnapshots() (all []*v1beta1.FlinkStateSnapshot) {
	options := s.Wanted().Options.Snapshots
	job := &v1beta1.JobReference{Kind: map[bool]string{true: flink.SessionJob.Kind, false: flink.Deployment.Kind}[s.isSessionJob()], Name: s.Name}
	for _, owed := range s.OwedSnapshots {
		spec := v1beta1.FlinkStateSnapshotSpec{JobReference: job}
		if owed.Checkpoint {
			spec.Checkpoint = &v1beta1.CheckpointSpec{}
		} else {
			spec.Savepoint = &v1beta1.SavepointSpec{Path: owed.Path, AlreadyExists: owed.Path != "", FormatType: options.Format, DisposeOnDelete: &options.Dispose}
		}
		labels := map[string]string{v1beta1.LabelSnapshotTrigger: string(owed.Trigger)}
		all = append(all, &v1beta1.FlinkStateSnapshot{ObjectMeta: metav1.ObjectMeta{Name: owed.Name, Labels: labels}, Spec: spec})
	}
	return all
}

// expiredSnapshots waits for a job that runs, since it takes a JobManager to dispose of a savepoint.
func (s *step) expiredSnapshots() []snapshot.Summary {
	if s.Phase != v1beta1.PhaseDeployed || !s.isUp() || s.isDeleted() {
		return nil
	}
	return snapshot.Expired(s.Snapshots, s.Wanted().Options.Snapshots, snapshot.Needed(s.Wanted().Job, s.Lifecycle), s.Now)
}
