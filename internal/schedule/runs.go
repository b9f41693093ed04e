package schedule

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
)

// Run is one SparkApplication of a schedule.
type Run struct {
	*dialect.Object
	State v1beta2.State
}

// runStatus is all that a schedule reads of a run's status.
type runStatus struct {
	AppState struct {
		State v1beta2.State `json:"state"`
	} `json:"applicationState"`
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}

// Trim leaves of a run only what RunOf reads.
func Trim(run *dialect.Object) {
	var status runStatus
	// One that cannot be read has no state, and so counts as active.
	_ = json.Unmarshal(run.Status, &status)
	run.Spec, run.Annotations, run.ManagedFields = nil, nil, nil
	run.Status, _ = json.Marshal(status) //nolint:errchkjson // It holds a string and a number.
}

// RunOf reads a run. One that has been edited since it ended is about to run again.
func RunOf(object *dialect.Object) Run {
	var status runStatus
	if json.Unmarshal(object.Status, &status) != nil || status.ObservedGeneration != 0 && status.ObservedGeneration != object.Generation {
		return Run{Object: object}
	}
	return Run{Object: object, State: status.AppState.State}
}

// isActive counts one that is being deleted too: its driver may still run.
func (r Run) isActive() bool {
	return r.State != v1beta2.StateCompleted && r.State != v1beta2.StateFailed
}

func newestFirst(a, b Run) int {
	return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name))
}

func (s *step) active() []Run {
	return slices.DeleteFunc(slices.Clone(s.runs), func(r Run) bool { return !r.isActive() })
}

func (s *step) run(name string) *Run {
	if at := slices.IndexFunc(s.runs, func(r Run) bool { return r.Name == name }); at >= 0 {
		return &s.runs[at]
	}
	return nil
}

// keepHistory lists the newest runs in a state, and has the others deleted.
func (s *step) keepHistory(state v1beta2.State, limit *int32) (kept []string) {
	for _, run := range s.runs {
		switch {
		case run.State != state, run.DeletionTimestamp != nil:
		case len(kept) < int(ptr.Deref(limit, 1)):
			kept = append(kept, run.Name)
		default:
			s.Prune = append(s.Prune, run)
		}
	}
	return kept
}

// newName falls back to finer times where the install's unit would give two runs one name.
func (s *step) newName(tick time.Time) string {
	name := s.plan.runName(tick, s.plan.settings.RunNameUnit)
	if name == s.Status.LastRunName || s.run(name) != nil {
		name = s.plan.runName(s.now, time.Nanosecond)
	}
	return name
}
