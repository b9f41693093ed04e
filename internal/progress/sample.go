package progress

import (
	"context"
	"math"
	"net/http"
	"time"

	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/jobview"
)

const millisPerSecond = 1000

// sparkExecutor is what the driver's REST API says about an executor, or about the driver itself.
type sparkExecutor struct {
	ID                    string
	MaxTasks, ActiveTasks int32
	TaskMillis            float64 `json:"totalDuration"`
	GCMillis              float64 `json:"totalGCTime"`
	AddTime, RemoveTime   jobview.SparkTime
	MemoryMetrics         struct{ TotalOnHeapStorageMemory float64 }
	PeakMemoryMetrics     struct {
		OnHeapUnifiedMemory, MinorGCCount, MinorGCTime, MajorGCCount                   float64
		JVMHeapMemory                                                                  float64
		ProcessTreeJVMRSSMemory, ProcessTreePythonRSSMemory, ProcessTreeOtherRSSMemory float64
	}
}

func (e *sparkExecutor) peaks() history.Peaks {
	peak := &e.PeakMemoryMetrics
	// The three peaks may be from different moments, so their sum is an upper bound.
	process := peak.ProcessTreeJVMRSSMemory + peak.ProcessTreePythonRSSMemory + peak.ProcessTreeOtherRSSMemory
	return history.Peaks{
		HeapBytes:         toAmount(peak.JVMHeapMemory),
		ProcessBytes:      toAmount(process),
		UnifiedBytes:      toAmount(peak.OnHeapUnifiedMemory),
		UnifiedLimitBytes: toAmount(e.MemoryMetrics.TotalOnHeapStorageMemory),
	}
}

func (e *sparkExecutor) collections() history.SparkWork {
	peak := &e.PeakMemoryMetrics
	return history.SparkWork{
		YoungPauseMillis: toAmount(peak.MinorGCTime / max(peak.MinorGCCount, 1)),
		FullCollections:  toAmount(peak.MajorGCCount),
	}
}

// SparkSampler asks one driver what its application has used. A driver forgets dead executors and old stages, by
// default beyond 100 and 1,000, so the sampler keeps their share of the counters.
type SparkSampler struct {
	executors counterTotal[string]
	stages    counterTotal[sparkStageID]
	// completed says which stages had completed at the last sample.
	completed map[sparkStageID]bool
}

// counterTotal sums the counters of a list that loses items over time.
type counterTotal[ID comparable] struct {
	listed    map[ID]history.Counters
	forgotten history.Counters
}

// update takes the items that the list has now, and returns the sum over all items that the list has ever had.
func (t *counterTotal[ID]) update(listed map[ID]history.Counters) history.Counters {
	for id, counters := range t.listed {
		if _, isListed := listed[id]; !isListed {
			t.forgotten = t.forgotten.Plus(counters)
		}
	}
	t.listed = listed

	total := t.forgotten
	for _, counters := range listed {
		total = total.Plus(counters)
	}
	return total
}

// Sample asks the web UI of the driver at a base URL.
func (s *SparkSampler) Sample(
	ctx context.Context, client *http.Client, baseURL string, now time.Time,
) (history.Sample, error) {
	applicationURL, err := findApplication(ctx, client, baseURL)
	if err != nil {
		return history.Sample{}, err
	}
	executors, err := get[[]sparkExecutor](ctx, client, applicationURL+"/allexecutors")
	if err != nil {
		return history.Sample{}, err
	}

	var sample history.Sample
	byExecutor := map[string]history.Counters{}
	for _, executor := range executors {
		if executor.ID == "driver" {
			sample.Main = executor.peaks()
			continue
		}
		end := now
		if !executor.RemoveTime.IsZero() {
			end = executor.RemoveTime.Time
		}
		sample.Workers = sample.Workers.Max(executor.peaks())
		sample.Spark = sample.Spark.Max(executor.collections())
		sample.RunningTasks += executor.ActiveTasks
		byExecutor[executor.ID] = history.Counters{
			TaskSeconds: executor.TaskMillis / millisPerSecond,
			GCSeconds:   executor.GCMillis / millisPerSecond,
			CoreSeconds: float64(executor.MaxTasks) * max(end.Sub(executor.AddTime.Time).Seconds(), 0),
		}
	}
	sample.Counters = s.executors.update(byExecutor)
	s.addStages(ctx, client, applicationURL, now, &sample)
	return sample, nil
}

// SampleFlink asks a JobManager what its cluster has used.
func SampleFlink(ctx context.Context, jobManager *jobmanager.Client) (history.Sample, error) {
	use, err := jobManager.TaskManagerUse(ctx)
	if err != nil {
		return history.Sample{}, err
	}
	heapBytes, err := jobManager.JobManagerHeapBytes(ctx)
	return history.Sample{
		Main:     history.Peaks{HeapBytes: toAmount(heapBytes)},
		Workers:  history.Peaks{HeapBytes: toAmount(use.Memory.Heap), ProcessBytes: toAmount(use.ProcessBytes)},
		Flink:    use.Memory,
		Counters: history.Counters{TaskSeconds: use.CPUSeconds, GCSeconds: use.GCSeconds, CoreSeconds: math.NaN()},
	}, err
}

// toAmount returns zero for a size or a count that is missing or absurd.
func toAmount(amount float64) int64 {
	const maxAmount = 1 << 50
	if amount > 0 && amount < maxAmount {
		return int64(amount)
	}
	return 0
}
