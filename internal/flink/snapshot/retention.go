package snapshot

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
)

// Summary is what a job needs to know of one of its snapshots.
type Summary struct {
	Name         string
	UID          types.UID
	IsCheckpoint bool
	// Existed says that the resource only records it, and Deleted that the resource is on its way out.
	Existed, Deleted bool
	Trigger          v1beta1.TriggerType
	State            v1beta1.SnapshotState
	Path, Format     string
	// Ended is when the resource was created, until there is a result.
	Ended time.Time
}

// Summarise sums a snapshot up.
func Summarise(s *v1beta1.FlinkStateSnapshot) Summary {
	summary := Summary{
		Name: s.Name, UID: s.UID, IsCheckpoint: s.Spec.Savepoint == nil, Deleted: s.DeletionTimestamp != nil, Trigger: triggerOf(s),
		State: s.Status.State, Path: s.Status.Path, Format: "FULL", Ended: s.CreationTimestamp.Time,
	}
	if savepoint := s.Spec.Savepoint; savepoint != nil {
		summary.Existed, summary.Format = savepoint.AlreadyExists, cmp.Or(savepoint.FormatType, "CANONICAL")
	}
	if ended, err := time.Parse(time.RFC3339, s.Status.ResultTimestamp); err == nil {
		summary.Ended = ended
	}
	return summary
}

func triggerOf(s *v1beta1.FlinkStateSnapshot) v1beta1.TriggerType {
	return cmp.Or(v1beta1.TriggerType(s.Labels[v1beta1.LabelSnapshotTrigger]), v1beta1.TriggerManual)
}

// IsOver reports whether nothing more comes of it.
func (s Summary) IsOver() bool { return isOver(s.State) }

// IsSavepointUnderWay reports whether Flink may be writing it.
func (s Summary) IsSavepointUnderWay() bool {
	return !s.IsCheckpoint && s.State == v1beta1.SnapshotInProgress
}

// Needed returns the paths that a job restores from, or may yet be told to. Either argument may be nil.
func Needed(job *v1beta1.JobSpec, record *v1beta1.Lifecycle) (paths []string) {
	if record != nil {
		if paths = append(paths, record.Restore.Path); record.Checkpoint != nil {
			paths = append(paths, record.Checkpoint.Path)
		}
	}
	if job != nil && (record == nil || record.Phase == v1beta1.PhaseNew || record.Restore.Initial || record.Restore.From == v1beta1.FromUnknown ||
		flink.IsNew(job.SavepointRedeployNonce, record.Nonces.Redeploy)) {
		paths = append(paths, job.InitialSavepointPath)
	}
	return paths
}

// IsNeededBy reports whether a deployment or a session job needs a savepoint. What cannot be read of one needs nothing.
func IsNeededBy(savepoint string, job *dialect.Object) bool {
	var (
		spec   struct{ Job *v1beta1.JobSpec }
		status v1beta1.Status
	)
	_, _ = json.Unmarshal(job.Spec, &spec), json.Unmarshal(job.Status, &status)
	return IsAmong(savepoint, append(Needed(spec.Job, status.Lifecycle), status.JobStatus.UpgradeSavepointPath))
}

// IsAmong reports whether a savepoint is one of those paths, however they are spelt.
func IsAmong(savepoint string, paths []string) bool {
	return savepoint != "" && slices.ContainsFunc(paths, func(other string) bool { return other != "" && plain(other) == plain(savepoint) })
}

// plain leaves out the scheme, since s3 and s3a are one store, and file is the default.
func plain(location string) string {
	if address, err := url.Parse(location); err == nil {
		location = address.Host + "/" + address.Path
	}
	return strings.TrimSuffix(path.Clean("/"+location), "/_metadata")
}

// Expired returns the periodic snapshots and the upgrades' that are too many or too old. The newest that is complete
// stays, and so does one that is needed.
func Expired(all []Summary, options flink.SnapshotOptions, needed []string, now time.Time) (expired []Summary) {
	if !options.CleanUp {
		return nil
	}
	counts, hasComplete := map[bool]int32{}, map[bool]bool{}
	for _, s := range slices.SortedFunc(slices.Values(all), func(a, b Summary) int { return cmp.Or(b.Ended.Compare(a.Ended), strings.Compare(b.Name, a.Name)) }) {
		if s.Deleted || !s.IsOver() || s.Trigger != v1beta1.TriggerPeriodic && s.Trigger != v1beta1.TriggerUpgrade {
			continue
		}
		isNewestComplete := s.State == v1beta1.SnapshotCompleted && !hasComplete[s.IsCheckpoint]
		hasComplete[s.IsCheckpoint] = hasComplete[s.IsCheckpoint] || isNewestComplete
		counts[s.IsCheckpoint]++
		isSurplus := counts[false] > options.MaxSavepoints || now.Sub(s.Ended) > options.MaxAge
		if s.IsCheckpoint {
			isSurplus = counts[true] > options.MaxCheckpoints
		}
		if isSurplus && !isNewestComplete && !IsAmong(s.Path, needed) {
			expired = append(expired, s)
		}
	}
	return expired
}
