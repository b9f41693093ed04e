// Package autoscale advises the parallelism of each vertex of a job. It is pure: options, recorded samples and earlier
// decisions go in, and the advice with its grounds comes out.
package autoscale

import "time"

// Options holds the keys under job.autoscaler., which docs/autoscaler.md explains.
type Options struct {
	// Acts is false for advice alone. MayDropState allows a rescale that starts the job empty.
	Enabled, Acts, MayDropState bool
	// Period is between two samples.
	Stabilization, Window, Period time.Duration
	Busy                          Aggregator

	// A vertex is sized for the utilisation Target, once it is outside Low and High.
	Target, Low, High              float64
	CatchUp, BacklogLimit, Restart time.Duration
	// LongestRestart is zero unless restarts are timed.
	LongestRestart time.Duration

	DownDelay                  time.Duration
	MaxDownFactor, MaxUpFactor float64
	Min, Max                   int32
	Excluded                   []string
	Alignment                  Alignment
	// AlignsDown lets a search for an even parallelism end below the advice.
	AlignsDown bool

	Observed      ObservedOptions
	Scalability   ScalabilityOptions
	Effectiveness EffectivenessOptions

	EventInterval, HistoryAge time.Duration
	HistoryCount              int32

	GCLimit, HeapLimit float64
	// Slots is the most that the job may take, and SlotsKey the option that says so, or empty for no limit.
	Slots    int64
	SlotsKey string
	// ExcludedPeriods tell whether a time is in them.
	ExcludedPeriods []func(time.Time) bool
}

// ObservedOptions say when a source's capacity is taken from what it reads while it lags.
type ObservedOptions struct {
	Lag     time.Duration
	Samples int32
	Switch  float64
}

// ScalabilityOptions allow for a vertex that gains less than its share from each further subtask.
type ScalabilityOptions struct {
	Enabled bool
	Samples int32
	Lowest  float64
}

// EffectivenessOptions say which share of the expected gain a rescale has to bring, and whether less Stops further growth.
type EffectivenessOptions struct {
	Stops     bool
	Threshold float64
}

// Aggregator says whose busy time stands for a vertex's.
type Aggregator string

// The aggregators.
const (
	BusiestSubtask Aggregator = "MAX"
	IdlestSubtask  Aggregator = "MIN"
	AllSubtasks    Aggregator = "AVG"
)

// Alignment says how a parallelism is fitted to key groups and partitions.
type Alignment string

// The alignments.
const (
	Balanced     Alignment = "BALANCED"
	EvenlySpread Alignment = "EVENLY_SPREAD"
	Unaligned    Alignment = "OFF"
)
