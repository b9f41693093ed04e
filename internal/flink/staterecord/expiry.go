package staterecord

import (
	"time"

	"stoker.dev/stoker/internal/flink/restorepoint"
)

// Retention is how long a record outlives a resource that was deleted deliberately.
const Retention = 7 * 24 * time.Hour

// Expires reports whether the record is deleted once Retention has passed. A record that would keep a new resource
// from starting stays, however late that resource comes.
func (r *Record) Expires() bool {
	return r.Reported && (!r.AskOnRecreate || !restorepoint.HasState(r.State))
}

// Cleanup is what to do with the record of a resource that is gone. The zero value keeps the record for ever.
type Cleanup struct {
	// Update is the record to write, or nil.
	Update *Record
	// Delete says that the record has expired.
	Delete       bool
	RequeueAfter time.Duration
}

// DecideCleanup returns what to do with the record of a resource that is gone. The record may be nil.
// Before a write, the caller must make sure with a live read that no new resource has the name.
func DecideCleanup(record *Record, now time.Time) Cleanup {
	if record == nil || !record.Reported {
		return Cleanup{}
	}
	// The retention counts from now, because another finalizer may have kept the resource long after Stoker's.
	if record.Deleted.IsZero() {
		updated := *record
		updated.Deleted = now
		return Cleanup{Update: &updated, RequeueAfter: Retention}
	}
	if !record.Expires() {
		return Cleanup{}
	}
	if remaining := record.Deleted.Add(Retention).Sub(now); remaining > 0 {
		return Cleanup{RequeueAfter: remaining}
	}
	return Cleanup{Delete: true}
}
