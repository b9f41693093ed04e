// Package growth decides the sizes of a Spark job's attempts under failurePolicy.onOutOfMemory. It does no I/O.
//
// After an attempt has run out of memory, the next attempt gets more of that memory, as far as the limits allow. After
// that, executors run fewer tasks at once. A recurring job remembers the sizes with which it has succeeded.
package growth

import (
	"fmt"
	"slices"
	"sort"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// minStepMiB is the least growth that is worth a retry.
const minStepMiB = 64

// Policy is what the spec and the administrator say about a job's growth.
type Policy struct {
	// MaxMiB caps the total memory of one pod.
	MaxMiB int64
	// IsDefault is true if the administrator has set the cap, and not the job.
	IsDefault bool
	// Spec holds the sizes that the spec gives.
	Spec sizing.Sizes
	// Fingerprint identifies the spec's images and sizes.
	Fingerprint string
	// RecurringJob identifies the runs that share their sizes. It is empty for a job that runs once.
	RecurringJob string
	// IsAdmittedAtSpec is true if Kueue reserves quota from the spec, so that a larger pod would exceed its admission.
	IsAdmittedAtSpec bool
	// IsAdmittedAsGang is true if the driver starts only once there is room for the executors too.
	IsAdmittedAsGang bool
}

// Step is the decision after an attempt has ended for its size.
type Step struct {
	// State is to be stored. Its message explains the step.
	State *commonv1.MemoryGrowth
	// GivesUp is true if another attempt would run out of memory again.
	GivesUp bool
}

// IsCurrent reports whether a stored state belongs to the spec's images and sizes.
func (p *Policy) IsCurrent(state *commonv1.MemoryGrowth) bool {
	return state != nil && state.Fingerprint == p.Fingerprint
}

// Start returns the state to store and all sizes of an attempt that starts now. remembered may be nil.
func (p *Policy) Start(
	state *commonv1.MemoryGrowth, remembered *Remembered, limits *Limits,
) (*commonv1.MemoryGrowth, []commonv1.Size) {
	if !p.IsCurrent(state) {
		state = &commonv1.MemoryGrowth{Fingerprint: p.Fingerprint}
		if remembered != nil && remembered.Fingerprint == p.Fingerprint {
			state.Sizes = remembered.asSizesFromEarlierRun()
		}
	}

	// A limit may have been lowered since the sizes were chosen.
	sizes := p.Spec.With(state.Sizes)
	for _, name := range sizing.Names {
		role := sizing.RoleOf(name)
		excess := sizes.Pod(role).Total() - p.ceiling(role, sizes, limits).mebibytes
		if value := sizes.Value(name); excess > 0 && name != commonv1.SizeExecutorTasks {
			*value = max(*value-excess, *p.Spec.Value(name))
		}
	}
	return state, p.describe(sizes, state.Sizes)
}

// describe lists all sizes. One that differs from the spec keeps the source that it has among the stored sizes.
func (p *Policy) describe(sizes sizing.Sizes, stored []commonv1.Size) (described []commonv1.Size) {
	for _, name := range sizing.Names {
		size := commonv1.Size{Name: name, Source: commonv1.SourceSpec}
		i := slices.IndexFunc(stored, func(s commonv1.Size) bool { return s.Name == name })
		if i >= 0 && *sizes.Value(name) != *p.Spec.Value(name) {
			size = stored[i]
		}
		if size.Value = sizes.Format(name); *sizes.Value(name) > 0 {
			described = append(described, size)
		}
	}
	return described
}

// Grown returns the sizes that do not come from the spec.
func Grown(sizes []commonv1.Size) (grown []commonv1.Size) {
	for _, size := range sizes {
		if size.Source != commonv1.SourceSpec {
			grown = append(grown, size)
		}
	}
	return grown
}

// AfterOutOfMemory decides the sizes that follow an attempt whose diagnosis names the memory that ran out. It returns
// nil if the user has edited the job's sizes or image since the attempt started.
func (p *Policy) AfterOutOfMemory(state *commonv1.MemoryGrowth, attempt *commonv1.Attempt, limits *Limits) *Step {
	if state != nil && !p.IsCurrent(state) {
		return nil
	}
	next := &commonv1.MemoryGrowth{
		Fingerprint: p.Fingerprint,
		Sizes:       Grown(attempt.Sizes),
		Exhausted:   p.Spec.Exhausted(attempt.Diagnosis.Exhausted),
		HasEnded:    state != nil && state.HasEnded,
	}
	next.PreviousSizes = slices.Clone(next.Sizes)

	role, sizes := sizing.RoleOf(next.Exhausted), p.Spec.With(next.Sizes)
	limit := p.ceiling(role, sizes, limits)
	if next.HasEnded {
		limit = ceiling{obstacle: fmt.Sprintf("a larger %s did not fit the cluster", role)}
	}
	larger := grow(sizes, next.Exhausted, limit.mebibytes)
	if larger.Pod(role).Total()-sizes.Pod(role).Total() < minStepMiB {
		return p.lowerTasks(next, attempt.Number, limit.obstacle)
	}

	p.setSizes(next, larger, attempt.Number)
	next.Message = fmt.Sprintf("the next attempt gets %s of %s in place of %s",
		larger.Format(next.Exhausted), next.Exhausted.Title(), sizes.Format(next.Exhausted))
	return &Step{State: next}
}

// grow returns the sizes with more of one memory, within a total for its pod.
func grow(sizes sizing.Sizes, name commonv1.SizeName, maxTotal int64) sizing.Sizes {
	role, wanted := sizing.RoleOf(name), sizing.StepAfterFailure(name, *sizes.Value(name))
	add := func(amount int) *sizing.Sizes {
		larger := sizes
		*larger.Value(name) += int64(amount)
		if pod := larger.Pod(role); sizing.IsHeap(name) {
			*pod = pod.WithHeap(pod.Heap)
		}
		return &larger
	}
	return *add(sort.Search(int(wanted), func(amount int) bool { return add(amount+1).Pod(role).Total() > maxTotal }))
}

// lowerTasks halves the tasks of an executor that cannot grow, or else gives up. Fewer tasks do not help against the
// limit on Python's memory, which Spark divides by the executor's cores.
func (p *Policy) lowerTasks(state *commonv1.MemoryGrowth, attempt int32, obstacle string) *Step {
	role, sizes := sizing.RoleOf(state.Exhausted), p.Spec.With(state.Sizes)
	state.Message = fmt.Sprintf("the %s cannot grow beyond %s, because %s",
		role, sizing.FormatMiB(sizes.Pod(role).Total()), obstacle)

	tasks := sizes.Executor.Tasks
	switch {
	case role == sparkconf.Driver, state.Exhausted == commonv1.SizeExecutorPython:
		return &Step{State: state, GivesUp: true}
	case tasks <= 1:
		state.Message += ", and it already runs one task at a time"
		return &Step{State: state, GivesUp: true}
	}
	sizes.Executor.Tasks /= 2
	p.setSizes(state, sizes, attempt)
	state.Message += fmt.Sprintf(", so the next attempt lowers its tasks from %d to %d", tasks, sizes.Executor.Tasks)
	return &Step{State: state}
}

// setSizes stores new sizes in the state, and names the attempt as the source of each size that has changed.
func (p *Policy) setSizes(state *commonv1.MemoryGrowth, sizes sizing.Sizes, attempt int32) {
	before := p.Spec.With(state.Sizes)
	var changed []commonv1.Size
	for _, name := range sizing.Names {
		if *sizes.Value(name) != *before.Value(name) {
			changed = append(changed,
				commonv1.Size{Name: name, Source: commonv1.SourceEarlierAttempt, From: fmt.Sprint("attempt ", attempt)})
		}
	}
	state.Sizes = Grown(p.describe(sizes, slices.Concat(changed, state.Sizes)))
}
