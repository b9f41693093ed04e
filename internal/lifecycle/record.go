// Package lifecycle decides what happens to a job next, from its policy, its stored record, the facts and the time.
//
// It is pure. Decide gives the next record; the caller stores it, and only then does what ActionsFor and the
// record's methods ask. So every action follows from something durable, and may be repeated after a crash.
package lifecycle

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Policy is what a job's spec asks of its lifecycle.
type Policy struct {
	// Fingerprint changes when the spec is edited.
	Fingerprint string
	// CoreFingerprint is set where an edit that leaves it the same reruns nothing.
	CoreFingerprint string
	// Invalid says why the spec cannot work, and is empty if it can.
	Invalid string
	// DriverPod and AppID name an attempt that begins now. AppID is empty unless the dialect chooses it, and both are
	// while the spec waits for something that it refers to.
	DriverPod, AppID string
	Suspend          bool
	// Defers has an edit or a suspension leave a driver alone, and an edit rerun no job that has run.
	Defers bool
	// Serves says that the job is ready only while its driver takes connections.
	Serves bool
	// TimeToLive is nil for a job that is kept for ever.
	TimeToLive *time.Duration
	Cleanup    Cleanup
	// A deadline of zero is none.
	StartDeadline, ActiveDeadline time.Duration

	// Restarts says that the job is safe to run again, and so is after a disruption.
	Restarts            bool
	RerunAfterSuccess   bool
	OnFailure           Retry
	OnSubmissionFailure Retry
	Rules               []commonv1.FailureRule
	MaxDisruptions      int32
	// Budget, unless it is nil, stands in place of RerunAfterSuccess and the two kinds of Retry.
	Budget *Budget
	// SparesAdopted says that another operator's attempt is never followed by another.
	SparesAdopted bool
	// AwaitsExecutors has an attempt wait for the last one's executors to go, and not only for its driver.
	AwaitsExecutors bool
	// MostGrace caps the time that a driver gets to stop in, unless it is zero.
	MostGrace time.Duration
	// Health is nil unless attempts go through stages.
	Health *Health

	DriverMemory, ExecutorMemory MemoryFields
	// KeptExecutors lowers the number of ended executors that are listed, unless it is zero.
	KeptExecutors int
}

// Retry says how often and how soon something is tried again.
type Retry struct {
	Limit     int32
	Unlimited bool
	Interval  time.Duration
}

// Record is all that is remembered of a job.
type Record struct {
	commonv1.Lifecycle
	Attempts []commonv1.Attempt
}

const (
	keptAttempts = 10
	// maxMessage keeps the status small whatever a webhook or the scheduler has to say.
	maxMessage = 4096
)

// Newest returns the newest attempt, or one with number 0 if there has been none.
func (r *Record) Newest() *commonv1.Attempt {
	if len(r.Attempts) == 0 {
		return &commonv1.Attempt{}
	}
	return &r.Attempts[len(r.Attempts)-1]
}

// IsLive reports whether that attempt has no outcome yet. Until it has, its driver pod is evidence and must stay.
func (r *Record) IsLive(attempt int32) bool {
	return attempt > 0 && attempt == r.Newest().Number && r.Newest().Outcome == ""
}

// IsCleared reports whether the objects of that attempt are to be removed.
func (r *Record) IsCleared(attempt int32) bool { return attempt <= r.ClearedAttempt }

// KeepsLogOf reports whether the saved log of that attempt is still wanted.
func (r *Record) KeepsLogOf(attempt int32) bool {
	return attempt > r.CleanedAttempt && attempt > r.Newest().Number-keptAttempts
}

// HasResult reports whether the newest attempt's driver and executors are still what the status should tell of.
// Those of a finished job are, even after cleanup.
func (r *Record) HasResult() bool {
	newest := r.Newest()
	ran := newest.Outcome == commonv1.OutcomeSucceeded || newest.Outcome == commonv1.OutcomeFailed
	hadDriver := newest.DriverUID != "" || newest.Adopted && newest.DriverPod != ""
	return hadDriver && (!r.IsCleared(newest.Number) || ran && r.IsFinished())
}

// HasRun reports whether any attempt is known to have had a driver, or may have had one under another operator.
func (r *Record) HasRun() bool {
	return r.Executions > 0 || slices.ContainsFunc(r.Attempts, func(a commonv1.Attempt) bool { return a.DriverUID != "" || a.Adopted })
}

// IsFinished reports whether the job has ended for good, unless it is edited.
func (r *Record) IsFinished() bool {
	return r.Phase == commonv1.PhaseSucceeded || r.Phase == commonv1.PhaseFailed
}

// HasDriver reports whether the newest attempt is live and its driver pod has been created.
func (r *Record) HasDriver() bool {
	return r.Phase == commonv1.PhaseStarting || r.Phase == commonv1.PhaseRunning
}

func (r *Record) clone() Record {
	next := Record{Lifecycle: *r.DeepCopy()}
	for i := range r.Attempts {
		next.Attempts = append(next.Attempts, *r.Attempts[i].DeepCopy())
	}
	return next
}

func (r *Record) enter(phase commonv1.Phase, reason, message string) {
	r.Phase, r.Reason, r.Message = phase, reason, Shorten(message, maxMessage)
	r.NextAttemptTime, r.FinishTime, r.CleanupTime = nil, nil, nil
}

// Shorten cuts a message to at most that many bytes.
func Shorten(message string, limit int) string {
	const ellipsis = "..."
	if len(message) <= limit {
		return message
	}
	return strings.ToValidUTF8(message[:limit-len(ellipsis)], "") + ellipsis
}

// stamp drops what the API server would, so that a record equals itself after it has been stored.
func stamp(t time.Time) *metav1.Time { return new(metav1.NewTime(t.Truncate(time.Second))) }
