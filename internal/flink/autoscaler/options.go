// Package autoscaler computes the parallelism that each vertex of a Flink job needs.
//
// The package does no I/O. Advise takes the options, the recorded samples and the earlier decisions, and returns advice
// with an explanation.
package autoscaler

import "time"

// Options holds the options under job.autoscaler., which docs/reference/autoscaler-options.md explains.
type Options struct {
	Enabled bool
	// ScalingEnabled is false if the autoscaler only advises, and makes no rescale.
	ScalingEnabled bool
	// AllowStateLoss allows a rescale that restarts the job without its state.
	AllowStateLoss bool

	// Stabilization is how long metrics are ignored after the job starts or is rescaled.
	Stabilization time.Duration
	// Window is the span of time that the samples behind one decision cover.
	Window time.Duration
	// SampleInterval is the time between two samples.
	SampleInterval time.Duration
	// BusyTimeAggregator says which subtask's busy time stands for that of its vertex.
	BusyTimeAggregator Aggregator

	// TargetUtilization is the utilization that a rescale aims for.
	TargetUtilization float64
	// MinUtilization is the utilization below which a vertex is scaled down.
	MinUtilization float64
	// MaxUtilization is the utilization above which a vertex is scaled up.
	MaxUtilization float64
	// CatchUpDuration is the time in which a job should clear its backlog. Zero leaves the backlog out of the sizing.
	CatchUpDuration time.Duration
	// BacklogLimit is the backlog, as a duration of input, above which the job counts as catching up.
	BacklogLimit time.Duration
	// RestartTime is how long a restart is assumed to take, unless restarts have been timed.
	RestartTime time.Duration
	// MaxRestartTime caps the measured duration of a restart. It is zero unless restarts are timed.
	MaxRestartTime time.Duration

	// ScaleDownDelay is how long a vertex must be too large, without a break, before it is scaled down.
	ScaleDownDelay time.Duration
	// MaxDownFactor and MaxUpFactor limit one change, as a share of the current parallelism.
	MaxDownFactor, MaxUpFactor float64
	// MinParallelism is the parallelism below which no vertex is scaled down.
	MinParallelism int32
	// MaxParallelism is the parallelism above which no vertex is scaled up.
	MaxParallelism int32
	// ExcludedVertices holds the IDs of the vertices that are never rescaled.
	ExcludedVertices []string
	Alignment        Alignment
	// AlignsDown lets the search for an even parallelism end below the computed parallelism.
	AlignsDown bool

	Observed      ObservedOptions
	Scalability   ScalabilityOptions
	Effectiveness EffectivenessOptions
	Memory        MemoryOptions

	// EventInterval is the minimum time between two events with the same advice.
	EventInterval time.Duration
	// HistoryAge and HistoryCount limit the earlier decisions that are taken into account.
	HistoryAge   time.Duration
	HistoryCount int32

	// GCLimit and HeapLimit are the values of Sample.GC and Sample.Heap above which no rescale is made.
	GCLimit, HeapLimit float64
	// SlotQuota is the maximum number of slots that the job may use. It only applies if SlotQuotaSource is set.
	SlotQuota int64
	// SlotQuotaSource names the option or field that limits the slots. It is empty if there is no limit.
	SlotQuotaSource string
	// ExcludedPeriods holds a function for each period without rescales, which reports whether a time is in the period.
	ExcludedPeriods []func(time.Time) bool
}

// ObservedOptions says when a source's capacity is taken from the rate at which it reads while it lags, and not from
// its busy time.
type ObservedOptions struct {
	// LagThreshold is the backlog, as a duration of input, from which a source counts as lagging.
	LagThreshold time.Duration
	// MinSamples is the minimum number of samples in which the source must have lagged.
	MinSamples int32
	// SwitchThreshold is the share by which the estimate from busy time must exceed the observed rate.
	SwitchThreshold float64
}

// ScalabilityOptions allows for a vertex whose capacity grows less than linearly with its parallelism.
type ScalabilityOptions struct {
	Enabled bool
	// MinSamples is the minimum number of known capacities for a fit.
	MinSamples int32
	// MinCoefficient is the lower bound of the fitted coefficient.
	MinCoefficient float64
}

// EffectivenessOptions says when a scale-up counts as ineffective, and what follows from that.
type EffectivenessOptions struct {
	// BlocksScaleUp is true if an ineffective scale-up prevents the next one. Otherwise it is only reported.
	BlocksScaleUp bool
	// Threshold is the share of the expected gain that a scale-up has to bring.
	Threshold float64
}

// Aggregator says how the busy times of a vertex's subtasks are combined.
type Aggregator string

// The values of Aggregator.
const (
	AggregateMax     Aggregator = "MAX"
	AggregateMin     Aggregator = "MIN"
	AggregateAverage Aggregator = "AVG"
)

// Alignment says how a parallelism is fitted to the number of key groups or partitions.
type Alignment string

const (
	// Balanced picks the next parallelism that divides the number, or that lowers the busiest subtask's share.
	Balanced Alignment = "BALANCED"
	// EvenlySpread picks the next parallelism that divides the number.
	EvenlySpread Alignment = "EVENLY_SPREAD"
	// Unaligned keeps the computed parallelism.
	Unaligned Alignment = "OFF"
)
