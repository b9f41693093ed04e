// Package staterecord defines the state record, which says where a Flink job's state is. The record is kept in the
// annotations of a ConfigMap with no owner, so that it outlives the job's status and the resource itself.
package staterecord

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/kinds"
)

// Record is the state record of one job.
type Record struct {
	// UID is the UID of the resource whose job the record describes.
	UID   types.UID
	State v1beta1.RestorePoint
	// InitialPaths holds a digest of each initialSavepointPath that the job has had, separated by spaces.
	InitialPaths string
	// SessionJob is the ID of the last session job that may have been submitted.
	SessionJob string
	// Reported says that Stoker has handled the resource's deletion, and has reported where the state is.
	Reported bool
	// Deleted is when the resource was then seen to be gone, or zero.
	Deleted time.Time
	// AskOnRecreate says that even after a reported deletion, a new resource must not start without the state.
	AskOnRecreate bool
}

// ConfigMapName returns the name of the ConfigMap that holds a job's record.
func ConfigMapName(kind *kinds.Type, jobName string) string {
	return "stoker-state-" + strings.TrimPrefix(strings.ToLower(kind.Kind), "flink") + "-" + jobName
}

// FromAnnotations reads a record from the annotations of its ConfigMap.
func FromAnnotations(annotations map[string]string) *Record {
	record := &Record{
		UID: types.UID(annotations[commonv1.AnnotationResourceUID]),
		State: v1beta1.RestorePoint{
			From:                v1beta1.RestoreSource(annotations[commonv1.AnnotationRestoreFrom]),
			Path:                annotations[commonv1.AnnotationRestorePoint],
			CheckpointDirectory: annotations[commonv1.AnnotationCheckpointDirectory],
			SavepointPrefix:     annotations[commonv1.AnnotationSavepointPrefix],
		},
		InitialPaths:  annotations[commonv1.AnnotationInitialPaths],
		SessionJob:    annotations[commonv1.AnnotationSessionJob],
		Reported:      annotations[commonv1.AnnotationDeletionReported] == "true",
		AskOnRecreate: annotations[commonv1.AnnotationAskOnRecreate] == "true",
	}
	record.Deleted, _ = time.Parse(time.RFC3339, annotations[commonv1.AnnotationDeletionTime])
	if record.State.From == "" {
		record.State = stateOfFormatVersion1(record.State.Path)
	}
	return record
}

// stateOfFormatVersion1 interprets the one path that a record of format version 1 holds.
// If the path is a checkpoint, Flink may have deleted that checkpoint, so only its directory is kept.
func stateOfFormatVersion1(path string) v1beta1.RestorePoint {
	if directory, _ := restorepoint.SplitCheckpointPath(path); directory != "" {
		return v1beta1.RestorePoint{From: v1beta1.FromUnknown, CheckpointDirectory: directory}
	}
	return v1beta1.RestorePoint{From: v1beta1.FromUnknown, Path: path}
}

// Annotations returns the record as it is stored. Every key is present, so that a merge patch replaces all values.
func (r *Record) Annotations() map[string]string {
	deleted := ""
	if !r.Deleted.IsZero() {
		deleted = r.Deleted.UTC().Format(time.RFC3339)
	}
	return map[string]string{
		commonv1.AnnotationResourceUID:         string(r.UID),
		commonv1.AnnotationRestoreFrom:         string(r.State.From),
		commonv1.AnnotationRestorePoint:        r.State.Path,
		commonv1.AnnotationCheckpointDirectory: r.State.CheckpointDirectory,
		commonv1.AnnotationSavepointPrefix:     r.State.SavepointPrefix,
		commonv1.AnnotationInitialPaths:        r.InitialPaths,
		commonv1.AnnotationSessionJob:          r.SessionJob,
		commonv1.AnnotationDeletionTime:        deleted,
		commonv1.AnnotationDeletionReported:    strconv.FormatBool(r.Reported),
		commonv1.AnnotationAskOnRecreate:       strconv.FormatBool(r.AskOnRecreate),
	}
}

// ReasonToAsk says why a new stateful resource must not start until a user chooses its state.
// It returns "" if the resource may start as its spec says.
func (r *Record) ReasonToAsk(plan *flinkplan.Plan, isGitOpsManaged bool) string {
	const prefix = "an earlier job of this name left state behind, and "
	onRecreate, initialPath := plan.Options.Safety.OnRecreate, plan.Job.InitialSavepointPath
	// An initialSavepointPath that is new, or that names the recorded state, is an explicit instruction.
	isExplicit := initialPath != "" && (!r.HasUsedInitialPath(initialPath) || initialPath == r.State.ExactPath())

	switch {
	case !restorepoint.HasState(r.State), onRecreate == operatorconfig.RecreateStart, isExplicit:
		return ""
	case onRecreate == operatorconfig.RecreateAsk:
		return prefix + flinkconfig.KeyOnRecreate + " is " + operatorconfig.RecreateAsk
	case !r.Reported:
		return prefix + "Stoker did not see that job deleted"
	case isGitOpsManaged:
		return prefix + "Argo CD or Flux may have pruned that job by mistake"
	case r.AskOnRecreate:
		return prefix + "Argo CD, Flux or " + flinkconfig.KeyOnRecreate + " protected that job"
	}
	return ""
}

// maxInitialPaths limits the size of a record.
const maxInitialPaths = 200

// HasUsedInitialPath reports whether the job has ever had that initialSavepointPath.
func (r *Record) HasUsedInitialPath(path string) bool {
	return slices.Contains(strings.Fields(r.InitialPaths), pathDigest(path))
}

// AddInitialPath notes that the job has had that initialSavepointPath. It ignores an empty path.
func (r *Record) AddInitialPath(path string) {
	if path == "" || r.HasUsedInitialPath(path) {
		return
	}
	digests := append(strings.Fields(r.InitialPaths), pathDigest(path))
	r.InitialPaths = strings.Join(digests[max(len(digests)-maxInitialPaths, 0):], " ")
}

// pathDigest returns the stored form of a path. Existing records depend on the suffix.
func pathDigest(path string) string {
	sum := sha256.Sum256([]byte(path + "/0/0"))
	return hex.EncodeToString(sum[:6])
}
