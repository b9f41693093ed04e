package snapshot

import (
	"cmp"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// AnnotationTriggerNonce holds the savepointTriggerNonce or checkpointTriggerNonce that asked for a snapshot.
const AnnotationTriggerNonce = "stoker.dev/trigger-nonce"

// Summary is what a job needs to know about one of its snapshots.
type Summary struct {
	Name         string
	UID          types.UID
	IsCheckpoint bool
	// AlreadyExisted says that the resource only records a savepoint that was taken before.
	AlreadyExisted bool
	IsDeleted      bool
	Trigger        v1beta1.TriggerType
	State          v1beta1.SnapshotState
	Path, Format   string
	Created        time.Time
	// Ended is the time of the result. Until there is a result, it equals Created.
	Ended time.Time
	// Nonce is nil unless one of the job's nonces asked for the snapshot.
	Nonce *int64
	// TriggerID and Triggered describe the newest request to Flink.
	TriggerID string
	Triggered time.Time
}

// Summarize returns the summary of a snapshot.
func Summarize(snapshot *v1beta1.FlinkStateSnapshot) Summary {
	created := snapshot.CreationTimestamp.Time
	summary := Summary{
		Name:         snapshot.Name,
		UID:          snapshot.UID,
		IsCheckpoint: snapshot.Spec.Savepoint == nil,
		IsDeleted:    snapshot.DeletionTimestamp != nil,
		Trigger:      triggerOf(snapshot),
		State:        snapshot.Status.State,
		Path:         snapshot.Status.Path,
		Format:       "FULL",
		Created:      created,
		Ended:        parseTimeOr(snapshot.Status.ResultTimestamp, created),
		TriggerID:    snapshot.Status.TriggerID,
		Triggered:    parseTimeOr(snapshot.Status.TriggerTimestamp, created),
	}
	if nonce, err := strconv.ParseInt(snapshot.Annotations[AnnotationTriggerNonce], 10, 64); err == nil {
		summary.Nonce = &nonce
	}
	if savepoint := snapshot.Spec.Savepoint; savepoint != nil {
		summary.AlreadyExisted = savepoint.AlreadyExists
		summary.Format = cmp.Or(savepoint.FormatType, "CANONICAL")
		if savepoint.AlreadyExists && summary.Path == "" {
			summary.Path = savepoint.Path
		}
	}
	return summary
}

func parseTimeOr(text string, fallback time.Time) time.Time {
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return fallback
	}
	return parsed
}

func triggerOf(snapshot *v1beta1.FlinkStateSnapshot) v1beta1.TriggerType {
	return cmp.Or(v1beta1.TriggerType(snapshot.Labels[v1beta1.LabelSnapshotTrigger]), v1beta1.TriggerManual)
}

// HasEnded reports whether the snapshot has completed, has failed or was abandoned.
func (s Summary) HasEnded() bool { return hasEnded(s.State) }

// IsSavepointInProgress reports whether Flink may be writing the snapshot as a savepoint.
func (s Summary) IsSavepointInProgress() bool {
	return !s.IsCheckpoint && s.State == v1beta1.SnapshotInProgress
}
