package upgrade

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// Trace is the record of a job's state that is kept outside its resource, and so outlives its status.
type Trace struct {
	// Path is the newest that is known, and Initials has a digest of each initialSavepointPath that there has been.
	Path, Initials string
	// SessionJob is the id of the last that may have been submitted.
	SessionJob string
	// Reported says that the resource is being deleted and its path has been told. Deleted is when it was seen gone, or zero.
	Reported bool
	Deleted  time.Time
}

// mostInitials bounds the size of a trace.
const mostInitials = 200

func digestOfPath(path string) string { return digest(path, 0, 0)[:12] }

func (t *Trace) hasSeen(initial string) bool {
	return slices.Contains(strings.Fields(t.Initials), digestOfPath(initial))
}

func (t *Trace) remember(initial string) {
	if initial != "" && !t.hasSeen(initial) {
		all := append(strings.Fields(t.Initials), digestOfPath(initial))
		t.Initials = strings.Join(all[max(len(all)-mostInitials, 0):], " ")
	}
}

// TraceGrace is how long a trace outlives a resource that was deleted. A forced replace is a deletion too, and can
// be told from one on purpose only by the resource that follows it at once.
const TraceGrace = 30 * time.Second

// trace returns what is to be recorded outside the resource, or nil if that is there already.
func (s *step) trace() *Trace {
	plan, hasAttempts := s.Wanted(), len(s.Status.Attempts) > 0
	isWanted := (plan.IsStateful() || s.isSessionJob()) && hasAttempts && !s.isDeleted()
	if s.Phase == v1beta1.PhaseNew || plan.Job == nil || s.Trace == nil && !isWanted {
		return nil
	}
	// Before the first attempt it is still an earlier resource's, and now stays for as long as this one does.
	trace := *cmp.Or(s.Trace, &Trace{})
	if !s.isDeleted() {
		trace.Reported, trace.Deleted = false, time.Time{}
	}
	if hasAttempts {
		trace.Path = s.newestPath()
		if trace.remember(plan.Job.InitialSavepointPath); s.isSessionJob() {
			trace.SessionJob = cmp.Or(s.Predecessor, s.job.JobID)
		}
	}
	if s.Trace != nil && trace == *s.Trace {
		return nil
	}
	return &trace
}

func (s *step) newestPath() string {
	isLive := s.Phase == v1beta1.PhaseDeployed || s.Phase == v1beta1.PhaseStopping
	if s.Checkpoint != nil && (isLive || s.Stop != nil || s.Restore.From == v1beta1.FromUnknown || s.Restore.Path == "") {
		return cmp.Or(s.Checkpoint.Path, s.Restore.Path)
	}
	return s.Restore.Path
}
