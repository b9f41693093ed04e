// Package lifecycle decides how a Flink job or cluster is started, stopped and restored. It does no I/O: a spec, a
// status and the observed facts go in, and the next status and the actions come out.
//
// An attempt moves through these phases, each of which has a file named phase_*.go:
//
//	New -> Stopped -> Launching -> Deployed -> Stopping -> Clearing -> Stopped
//
// Deployed leads straight to Clearing if Flink need not be asked to stop the job. stop_savepoint.go requests the
// savepoint of an upgrade, a suspension or a deletion; package snapshot requests manual and periodic savepoints.
// live.go says when a decision may rest on cached facts.
package lifecycle

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/poll"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/flink/staterecord"
)

// Input is all that a decision depends on, apart from LiveFacts.
type Input struct {
	Namespace  string
	Name       string
	UID        types.UID
	Generation int64
	Created    time.Time
	// Deleted is zero unless the resource is being deleted.
	Deleted time.Time

	// Desired is the resource's spec.
	Desired *flinkplan.Plan
	// LastReconciled and LastStable are the specs in the status, or nil.
	LastReconciled, LastStable *flinkplan.Plan
	// Status is the stored status. A session job has only the fields that both kinds share.
	Status v1beta1.FlinkDeploymentStatus

	// TakeoverAttempt is the attempt of a cluster that Stoker started before the previous operator wrote the status.
	// It is zero if there is no such cluster.
	TakeoverAttempt int32
	// InitialParallelism holds the overrides that a new job's autoscaler begins with.
	InitialParallelism map[string]int32
	// IsGitOpsManaged says that Argo CD or Flux manages the resource.
	IsGitOpsManaged bool
	HasFinalizer    bool

	Facts
	Now time.Time
}

// Facts is what every reconciliation observes, from the caches or live.
type Facts struct {
	Cluster clusterstate.Cluster
	// JobManager is nil if no JobManager has responded. RESTError then says why, if one was asked.
	JobManager *poll.Result
	RESTError  string
	// CrashLog is the end of the log of Cluster.LastCrash, if Input.NeedsCrashLog. It may hold secrets.
	CrashLog string
	// StateRecord is nil if the job has none.
	StateRecord *staterecord.Record
	// Snapshots are the job's FlinkStateSnapshots.
	Snapshots []snapshot.Summary
	// MissingPermissions is the message of the condition PermissionsMissing, or empty.
	MissingPermissions string

	// RunningConfiguration is the configuration of a cluster that is being taken over, or nil.
	// InheritedOptions holds those of its options that later starts keep.
	RunningConfiguration *flinkplan.LiveConfiguration
	InheritedOptions     map[string]string
}

// Effective returns the spec to follow: the desired spec, or after an invalid edit the spec before that edit.
func (in *Input) Effective() *flinkplan.Plan {
	if in.Desired.Invalid == "" || in.LastReconciled == nil {
		return in.Desired
	}
	return in.LastReconciled
}

// Deployed returns the spec of the newest attempt, or nil.
func (in *Input) Deployed() *flinkplan.Plan {
	if state := in.Status.Lifecycle; state != nil && state.RolledBack && in.LastStable != nil {
		return in.LastStable
	}
	return in.LastReconciled
}

// IsDeleted reports whether the resource is being deleted.
func (in *Input) IsDeleted() bool { return !in.Deleted.IsZero() }

// AttemptNumber returns the number of the newest attempt, or zero. It also counts an attempt yet to be taken over.
func (in *Input) AttemptNumber() int32 {
	switch attempts := in.Status.Attempts; {
	case len(attempts) > 0:
		return attempts[len(attempts)-1].Number
	case in.NeedsTakeover():
		return max(in.TakeoverAttempt, 1)
	}
	return 0
}

// attemptID returns 32 hexadecimal digits that identify one attempt, even if a lost status restarts the count.
func (in *Input) attemptID(attempt *commonv1.Attempt) string {
	return digest(string(in.UID), attempt.Number, attempt.StartTime.Unix())
}

// digest returns 32 hexadecimal digits, which is the form of Flink's job IDs and trigger IDs.
func digest(text string, number int32, timestamp int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d/%d", text, number, timestamp))
	return hex.EncodeToString(sum[:16])
}
