package history

import (
	"math"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/flink/autoscaler"
)

// Measured is the use of a run, as its drivers or JobManagers have reported it.
type Measured struct {
	// Main holds the peaks of the driver or JobManager, and Workers those of the worker that used the most.
	Main    Peaks `json:"main,omitzero"`
	Workers Peaks `json:"workers,omitzero"`
	// Totals is the sum over all attempts.
	Totals Counters `json:"totals,omitzero"`
	// SampledTaskSeconds estimates the task time from the number of running tasks in each sample.
	SampledTaskSeconds float64 `json:"sampledTaskSeconds,omitempty"`

	// Newest is the use of the newest attempt that has reported.
	Newest AttemptUse `json:"newest,omitzero"`

	// LastPod is the pod that reported last, LastTime says when, and LastCounters is what it reported.
	LastPod      types.UID `json:"lastPod,omitempty"`
	LastTime     time.Time `json:"lastTime,omitzero"`
	LastCounters Counters  `json:"lastCounters,omitzero"`
}

// Peaks is the most memory that a process has used.
type Peaks struct {
	HeapBytes int64 `json:"heapBytes,omitempty"`
	// ProcessBytes includes Python's processes for Spark. For Flink it is all the memory that the JVM accounts for.
	ProcessBytes int64 `json:"processBytes,omitempty"`
	// UnifiedBytes is the part of the heap that Spark has used for execution and storage, and UnifiedLimitBytes is the
	// part that Spark could have used.
	UnifiedBytes      int64 `json:"unifiedBytes,omitempty"`
	UnifiedLimitBytes int64 `json:"unifiedLimitBytes,omitempty"`
}

// Max returns the higher of each peak.
func (p Peaks) Max(other Peaks) Peaks {
	return Peaks{
		HeapBytes:         max(p.HeapBytes, other.HeapBytes),
		ProcessBytes:      max(p.ProcessBytes, other.ProcessBytes),
		UnifiedBytes:      max(p.UnifiedBytes, other.UnifiedBytes),
		UnifiedLimitBytes: max(p.UnifiedLimitBytes, other.UnifiedLimitBytes),
	}
}

// Counters are sums over all workers, which grow while a job runs.
type Counters struct {
	// TaskSeconds is the time for which Spark's tasks have run, or the CPU time of Flink's TaskManagers.
	TaskSeconds float64 `json:"taskSeconds,omitempty"`
	GCSeconds   float64 `json:"gcSeconds,omitempty"`
	// SpilledBytes is what Spark's tasks have written to disk for lack of memory.
	SpilledBytes float64 `json:"spilledBytes,omitempty"`
	// CoreSeconds is the time for which the workers could have run tasks.
	CoreSeconds float64 `json:"coreSeconds,omitempty"`
}

// Plus returns the sum of each counter.
func (c Counters) Plus(other Counters) Counters {
	return Counters{
		TaskSeconds:  c.TaskSeconds + other.TaskSeconds,
		GCSeconds:    c.GCSeconds + other.GCSeconds,
		SpilledBytes: c.SpilledBytes + other.SpilledBytes,
		CoreSeconds:  c.CoreSeconds + other.CoreSeconds,
	}
}

// Sample is one report of a driver or a JobManager.
type Sample struct {
	Main, Workers Peaks
	// Counters holds NaN for what the engine has not reported. The pods' requests stand in for CoreSeconds.
	Counters Counters
	// RunningTasks is the number of Spark's tasks that run now. TaskSeconds counts a task only once the task has ended.
	RunningTasks int32
	// LacksStages is true if Spark's list of stages could not be read.
	LacksStages bool
	// FirstTask is when Spark began its first task, or zero.
	FirstTask time.Time
	// Spark and Flink hold what only that engine reports.
	Spark SparkWork
	Flink autoscaler.MemoryUse
}

const (
	// maxOvercommit is how many tasks at once a job may plausibly run on each core that it requests.
	maxOvercommit = 100
	// maxCounter is far above any real counter, and far below where a sum would stop being a finite number.
	maxCounter = 1e18
)

// ObserveSample adds a report of one of the run's main pods.
func (r *Run) ObserveSample(pod types.UID, sample Sample, now time.Time) {
	measured := &r.Measured
	measured.Main = measured.Main.Max(sample.Main)
	measured.Workers = measured.Workers.Max(sample.Workers)
	// A new driver counts from zero. A new JobManager reports the counters of the TaskManagers that it has taken over.
	if measured.LastPod != pod && !math.IsNaN(sample.Counters.CoreSeconds) {
		measured.LastCounters = Counters{}
	}
	measured.LastPod = pod
	reservedSeconds, busyBefore := r.workerCoreSeconds(measured.LastTime, now), measured.busySeconds()

	last := &measured.LastCounters
	increase := Counters{
		TaskSeconds:  advance(&last.TaskSeconds, sample.Counters.TaskSeconds),
		GCSeconds:    advance(&last.GCSeconds, sample.Counters.GCSeconds),
		SpilledBytes: advance(&last.SpilledBytes, sample.Counters.SpilledBytes),
	}
	measured.Totals = measured.Totals.Plus(increase)
	coreSeconds := advance(&last.CoreSeconds, sample.Counters.CoreSeconds)
	switch {
	case math.IsNaN(sample.Counters.TaskSeconds):
		return
	case math.IsNaN(sample.Counters.CoreSeconds):
		coreSeconds = reservedSeconds
	case !measured.LastTime.IsZero():
		sampled := float64(max(sample.RunningTasks, 0)) * now.Sub(measured.LastTime).Seconds()
		measured.SampledTaskSeconds += min(sampled, coreSeconds)
	}
	measured.Totals.CoreSeconds += coreSeconds
	measured.LastTime = now.UTC()
	increase.CoreSeconds, increase.TaskSeconds = coreSeconds, measured.busySeconds()-busyBefore
	measured.Newest.add(r.AttemptCount, &sample, increase, now)

	// The job's own code can change the report, so no more counts towards the totals of a team than the pods can explain.
	secondsPerHour := time.Hour.Seconds()
	r.OtherUsage.add(now, Usage{
		MeasuredCoreHours: min(coreSeconds, maxOvercommit*reservedSeconds) / secondsPerHour,
		BusyCoreHours:     min(increase.TaskSeconds, maxOvercommit*reservedSeconds) / secondsPerHour,
	})
}

// busySeconds takes the larger of two figures that each can miss work: the first misses the tasks that still run, and
// the second those that ran between two samples.
func (m *Measured) busySeconds() float64 { return max(m.Totals.TaskSeconds, m.SampledTaskSeconds) }

// advance stores a counter's new value, and returns its increase. A counter falls when a TaskManager goes away, and
// when a restarted server no longer knows the executors that the driver has forgotten.
func advance(last *float64, reported float64) (increase float64) {
	if math.IsNaN(reported) || reported < 0 || reported > maxCounter {
		return 0
	}
	increase, *last = max(reported-*last, 0), reported
	return increase
}

// workerCoreSeconds returns the CPU time that the workers which still run have reserved between two times.
func (r *Run) workerCoreSeconds(from, until time.Time) (seconds float64) {
	for _, pod := range r.Pods {
		if !pod.IsWorker || pod.Reserved.IsZero() || !pod.Released.IsZero() {
			continue
		}
		span := until.Sub(pod.Reserved)
		if from.After(pod.Reserved) {
			span = until.Sub(from)
		}
		seconds += max(span.Seconds(), 0) * float64(pod.Requests.Millicores) / millicoresPerCore
	}
	return seconds
}
