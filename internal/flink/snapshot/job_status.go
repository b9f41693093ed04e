package snapshot

import (
	"cmp"
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// SyncStatus drops the pending snapshots whose resource exists, and derives jobStatus.savepointInfo and
// jobStatus.checkpointInfo from the resources. Those fields predate FlinkStateSnapshots, and scripts still read them.
func (s *Scheduler) SyncStatus() {
	s.Lifecycle.PendingSnapshots = slices.DeleteFunc(
		s.Lifecycle.PendingSnapshots,
		func(pending v1beta1.PendingSnapshot) bool {
			return slices.ContainsFunc(s.Existing, func(found Summary) bool { return found.Name == pending.Name })
		},
	)
	if len(s.Lifecycle.PendingSnapshots) == 0 {
		s.Lifecycle.PendingSnapshots = nil
	}

	s.setLastCompleted()
	savepoints, checkpoints := &s.JobStatus.SavepointInfo, &s.JobStatus.CheckpointInfo
	// The savepoint of a stop has no resource while it is in progress. Package lifecycle reports that savepoint.
	if savepoints.TriggerType != v1beta1.TriggerUpgrade {
		savepoints.Trigger = s.triggerInProgress(false)
	}
	checkpoints.Trigger = s.triggerInProgress(true)
	// Until a job is taken over, the previous operator's entries have no resources.
	if s.Lifecycle.Phase != v1beta1.PhaseNew {
		savepoints.SavepointHistory = s.savepointHistory()
	}
}

func (s *Scheduler) setLastCompleted() {
	savepoints, checkpoints := &s.JobStatus.SavepointInfo, &s.JobStatus.CheckpointInfo
	for _, found := range s.Existing {
		if found.State != v1beta1.SnapshotCompleted || found.AlreadyExisted {
			continue
		}
		entry := found.statusEntry()
		if found.IsCheckpoint {
			if last := checkpoints.LastCheckpoint; last == nil || last.TimeStamp < entry.TimeStamp {
				checkpoints.LastCheckpoint = &entry.SnapshotRecord
			}
		} else if last := savepoints.LastSavepoint; last == nil || last.TimeStamp < entry.TimeStamp {
			savepoints.LastSavepoint = &entry
		}
	}
}

// statusEntry returns a completed snapshot in the form that a job's status lists.
func (s Summary) statusEntry() v1beta1.Savepoint {
	return v1beta1.Savepoint{Location: s.Path, SnapshotRecord: v1beta1.SnapshotRecord{
		TimeStamp: s.Ended.UnixMilli(), TriggerType: s.Trigger, FormatType: s.Format, TriggerNonce: s.Nonce,
	}}
}

// triggerInProgress returns the newest request for a savepoint or a checkpoint that has no result yet, or zero.
func (s *Scheduler) triggerInProgress(isCheckpoint bool) (newest v1beta1.Trigger) {
	for _, found := range s.Existing {
		isInProgress := found.State == v1beta1.SnapshotInProgress
		if found.IsCheckpoint != isCheckpoint || !isInProgress || found.Trigger == v1beta1.TriggerUpgrade {
			continue
		}
		timestamp := found.Triggered.UnixMilli()
		winsTie := timestamp == newest.TriggerTimestamp && found.TriggerID > newest.TriggerID
		if timestamp > newest.TriggerTimestamp || winsTie {
			newest = v1beta1.Trigger{
				TriggerID: found.TriggerID, TriggerTimestamp: timestamp, TriggerType: found.Trigger, FormatType: found.Format,
			}
		}
	}
	return newest
}

// savepointHistory returns the next savepointInfo.savepointHistory, without the entries whose resource is gone.
// It adds entries only under snapshot.resource.enabled: false, because the previous operator deletes the files of the
// savepoints in this list if the job is ever handed back to that operator.
func (s *Scheduler) savepointHistory() []v1beta1.Savepoint {
	history := slices.Clone(s.JobStatus.SavepointInfo.SavepointHistory)
	if s.Options.HistoryInStatus {
		for _, savepoint := range s.retainedSavepoints() {
			isSame := func(entry v1beta1.Savepoint) bool { return entry.Location == savepoint.Location }
			if !slices.ContainsFunc(history, isSame) {
				history = append(history, savepoint)
			}
		}
	}
	history = slices.DeleteFunc(history, func(entry v1beta1.Savepoint) bool { return !s.hasSnapshotAt(entry.Location) })
	if len(history) == 0 {
		return nil
	}

	slices.SortFunc(history, func(a, b v1beta1.Savepoint) int {
		return cmp.Or(cmp.Compare(a.TimeStamp, b.TimeStamp), cmp.Compare(a.Location, b.Location))
	})
	// If cleanup is off, nothing else limits the list. But an entry is needed until its resource is created.
	if len(s.Lifecycle.PendingSnapshots) == 0 {
		history = history[max(len(history)-int(s.Options.MaxSavepoints), 0):]
	}
	return history
}

// retainedSavepoints returns the savepoint of the last upgrade, and the completed savepoints under retention.
func (s *Scheduler) retainedSavepoints() (savepoints []v1beta1.Savepoint) {
	if last := s.JobStatus.SavepointInfo.LastSavepoint; last != nil && last.TriggerType == v1beta1.TriggerUpgrade {
		savepoints = append(savepoints, *last)
	}
	for _, found := range s.Existing {
		wasTaken := found.State == v1beta1.SnapshotCompleted && !found.AlreadyExisted
		if wasTaken && !found.IsCheckpoint && found.isSubjectToRetention(s.Options) {
			savepoints = append(savepoints, found.statusEntry())
		}
	}
	return savepoints
}

func (s *Scheduler) hasSnapshotAt(path string) bool {
	isPending := slices.ContainsFunc(s.Lifecycle.PendingSnapshots, func(pending v1beta1.PendingSnapshot) bool {
		return pending.Path == path
	})
	return isPending || slices.ContainsFunc(s.Existing, func(found Summary) bool {
		return found.Path == path && !found.IsDeleted
	})
}
