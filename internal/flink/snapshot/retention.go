package snapshot

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/kinds"
)

// isSubjectToRetention reports whether the snapshot is deleted once it is too old or there are too many.
// A FlinkStateSnapshot that a user has created never is.
func (s Summary) isSubjectToRetention(options operatorconfig.SnapshotOptions) bool {
	return s.Trigger == v1beta1.TriggerPeriodic || s.Trigger == v1beta1.TriggerUpgrade ||
		options.HistoryInStatus && s.Nonce != nil
}

// Expired returns the snapshots under retention that are too many or too old, newest first. The newest complete
// savepoint, the newest complete checkpoint and the snapshots at the needed paths never expire.
func Expired(
	all []Summary,
	options operatorconfig.SnapshotOptions,
	neededPaths []string,
	now time.Time,
) (expired []Summary) {
	if !options.CleanUp {
		return nil
	}

	type tally struct {
		count       int32
		hasComplete bool
	}
	var savepoints, checkpoints tally
	newestFirst := func(a, b Summary) int { return cmp.Or(b.Ended.Compare(a.Ended), strings.Compare(b.Name, a.Name)) }
	for _, snapshot := range slices.SortedFunc(slices.Values(all), newestFirst) {
		if snapshot.IsDeleted || !snapshot.HasEnded() || !snapshot.isSubjectToRetention(options) {
			continue
		}
		seen, maxCount := &savepoints, options.MaxSavepoints
		if snapshot.IsCheckpoint {
			seen, maxCount = &checkpoints, options.MaxCheckpoints
		}

		seen.count++
		if snapshot.State == v1beta1.SnapshotCompleted && !seen.hasComplete {
			seen.hasComplete = true
			continue
		}
		isTooOld := !snapshot.IsCheckpoint && now.Sub(snapshot.Ended) > options.MaxAge
		if (seen.count > maxCount || isTooOld) && !containsPath(neededPaths, snapshot.Path) {
			expired = append(expired, snapshot)
		}
	}
	return expired
}

// NeededPaths returns the paths that a job restores from, or may yet be told to. Either argument may be nil.
func NeededPaths(job *v1beta1.JobSpec, state *v1beta1.Lifecycle) (paths []string) {
	if state != nil {
		paths = append(paths, state.Restore.Path)
		if state.Checkpoint != nil {
			paths = append(paths, state.Checkpoint.Path)
		}
		for _, point := range []*v1beta1.RestorePoint{state.EarlierState, state.StateBeforeRestore} {
			if point != nil {
				paths = append(paths, point.Path)
			}
		}
	}
	if job != nil && mayUseInitialPath(job, state) {
		paths = append(paths, job.InitialSavepointPath)
	}
	return paths
}

func mayUseInitialPath(job *v1beta1.JobSpec, state *v1beta1.Lifecycle) bool {
	if state == nil || state.Phase == v1beta1.PhaseNew {
		return true
	}
	return state.Restore.Initial || state.Restore.From == v1beta1.FromUnknown ||
		flinkplan.IsNewNonce(job.SavepointRedeployNonce, state.Nonces.Redeploy)
}

// IsNeededBy reports whether a FlinkDeployment or a FlinkSessionJob needs a savepoint.
// A part of the resource that cannot be decoded needs nothing.
func IsNeededBy(savepointPath string, job *kinds.Object) bool {
	var spec struct{ Job *v1beta1.JobSpec }
	_ = json.Unmarshal(job.Spec, &spec)
	var status v1beta1.Status
	_ = json.Unmarshal(job.Status, &status)

	needed := append(NeededPaths(spec.Job, status.Lifecycle), status.JobStatus.UpgradeSavepointPath)
	return containsPath(needed, savepointPath)
}

// containsPath reports whether one of the paths names the savepoint, however the path is spelled.
func containsPath(paths []string, savepointPath string) bool {
	return savepointPath != "" && slices.ContainsFunc(paths, func(other string) bool {
		return other != "" && normalizePath(other) == normalizePath(savepointPath)
	})
}

// normalizePath drops the name of the metadata file, and the scheme: s3 and s3a are one store, and file is the default.
func normalizePath(location string) string {
	if address, err := url.Parse(location); err == nil {
		location = address.Host + "/" + address.Path
	}
	return strings.TrimSuffix(path.Clean("/"+location), "/_metadata")
}
