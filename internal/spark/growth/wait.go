package growth

import (
	"slices"
	"strings"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	// tooLargeTimeout is how long a larger pod waits although nothing in the cluster could hold the pod. A node
	// autoscaler may add a larger node meanwhile.
	tooLargeTimeout = 5 * time.Minute
	// busyTimeout is how long a larger pod waits for room that other pods may give back.
	busyTimeout = time.Hour
)

// Wait says why a role has no running pod. The zero value means that the role does not wait.
type Wait struct {
	Role            sparkconf.Role
	Reason, Message string
	Since           time.Time
}

// UntilNoRoom returns how much longer an attempt with those sizes may wait. It returns timers.Forever unless a larger
// pod can be the cause of the wait.
func (p *Policy) UntilNoRoom(sizes []commonv1.Size, wait Wait, now time.Time) time.Duration {
	isLarger := slices.ContainsFunc(Grown(sizes), func(size commonv1.Size) bool {
		return size.Name != commonv1.SizeExecutorTasks && (sizing.RoleOf(size.Name) == wait.Role || p.IsAdmittedAsGang)
	})
	if timeout := wait.timeout(); isLarger && timeout != timers.Forever {
		return wait.Since.Add(timeout).Sub(now)
	}
	return timers.Forever
}

func (w Wait) timeout() time.Duration {
	has := func(phrase string) bool { return strings.Contains(w.Message, phrase) }
	isAboutMemory := strings.Contains(strings.ToLower(w.Message), "memory")
	switch w.Reason {
	case reasons.AdmissionDenied:
		if isAboutMemory {
			return 0
		}
	case reasons.QuotaExceeded:
		if isAboutMemory {
			return busyTimeout
		}
	case reasons.Unschedulable, reasons.Queued, reasons.SchedulingGated:
		// Since Kubernetes 1.34, kube-scheduler looks for victims only on the nodes that could hold the pod if they were
		// empty. An older kube-scheduler looks on every node, so a pod that is too large gets the longer wait.
		fitsNoNode := has("nodes are available") && has("Insufficient memory") && !has("No preemption victims")
		fitsNoKueueQuota := isAboutMemory && has("> maximum capacity")
		if fitsNoNode || fitsNoKueueQuota {
			return tooLargeTimeout
		}
		return busyTimeout
	}
	return timers.Forever
}

// AfterNoRoom ends the growth after an attempt whose larger pod of that role has not fitted. The job returns to the
// sizes from before its last growth, with fewer tasks, or to its spec if the sizes came from an earlier run.
func (p *Policy) AfterNoRoom(state *commonv1.MemoryGrowth, role sparkconf.Role, attempt int32) *Step {
	next := &commonv1.MemoryGrowth{Fingerprint: p.Fingerprint, HasEnded: true}
	if !p.IsCurrent(state) || state.Exhausted == "" {
		next.Message = "the next attempt has the sizes of the spec"
		return &Step{State: next}
	}
	next.Exhausted = state.Exhausted
	isMemoryOfRole := func(size commonv1.Size) bool {
		return size.Name != commonv1.SizeExecutorTasks && sizing.RoleOf(size.Name) == role
	}
	switch grown := slices.IndexFunc(state.Sizes, isMemoryOfRole); {
	case grown >= 0 && sizing.RoleOf(state.Exhausted) != role && !p.IsAdmittedAsGang:
		// The other role grew last, and keeps its sizes. The role that has no room returns to its spec.
		next.Exhausted = state.Sizes[grown].Name
		next.Sizes = slices.DeleteFunc(slices.Clone(state.Sizes), isMemoryOfRole)
	case state.HasEnded:
		// Not even the previous sizes fit, so the job returns to its spec.
	default:
		next.Sizes = slices.Clone(state.PreviousSizes)
	}
	return p.lowerTasks(next, attempt, "a larger pod did not fit the cluster")
}
