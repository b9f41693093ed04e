package history

import (
	"cmp"
	"time"

	"stoker.dev/stoker/internal/flink/autoscaler"
)

// AttemptUse is what one attempt has used. Advice rests on one attempt, because the next may have other sizes.
type AttemptUse struct {
	Attempt int32 `json:"attempt"`
	// Samples counts the reports, of which the first came at Since and the last at Until.
	Samples int       `json:"samples"`
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until"`
	// SamplesSinceStages counts the newest reports, up to the last one that included Spark's stages.
	SamplesSinceStages int `json:"samplesSinceStages,omitempty"`
	// FirstTask is when Spark began its first task, or zero.
	FirstTask time.Time `json:"firstTask,omitzero"`

	Main    Peaks `json:"main,omitzero"`
	Workers Peaks `json:"workers,omitzero"`
	// Totals has the larger estimate of the task time, as in the usage.
	Totals Counters  `json:"totals,omitzero"`
	Spark  SparkWork `json:"spark,omitzero"`
	// FlinkMean is the mean use of the fullest TaskManager, over FlinkSamples reports.
	FlinkMean    autoscaler.MemoryUse `json:"flinkMean,omitzero"`
	FlinkSamples int                  `json:"flinkSamples,omitempty"`
}

// SparkWork describes the stages of a Spark application, and the garbage collection in its executors.
type SparkWork struct {
	// MaxTasks is the most tasks that were ready to run at once.
	MaxTasks int64 `json:"maxTasks,omitempty"`
	// ResultBytes is the most that one stage has returned to the driver.
	ResultBytes int64 `json:"resultBytes,omitempty"`
	// YoungPauseMillis is the mean time of a collection of the young generation, in the slowest executor.
	YoungPauseMillis int64 `json:"youngPauseMillis,omitempty"`
	// FullCollections counts the collections of the whole heap, in the executor with the most.
	FullCollections int64 `json:"fullCollections,omitempty"`
	// Skew is the stage whose longest task has run furthest beyond the median.
	Skew Skew `json:"skew,omitzero"`
}

// Skew compares the tasks of one stage.
type Skew struct {
	Stage          int     `json:"stage"`
	MedianSeconds  float64 `json:"medianSeconds"`
	LongestSeconds float64 `json:"longestSeconds"`
}

// Max returns the worse of each figure.
func (w SparkWork) Max(other SparkWork) SparkWork {
	if other.Skew.LongestSeconds-other.Skew.MedianSeconds > w.Skew.LongestSeconds-w.Skew.MedianSeconds {
		w.Skew = other.Skew
	}
	w.MaxTasks = max(w.MaxTasks, other.MaxTasks)
	w.ResultBytes = max(w.ResultBytes, other.ResultBytes)
	w.YoungPauseMillis = max(w.YoungPauseMillis, other.YoungPauseMillis)
	w.FullCollections = max(w.FullCollections, other.FullCollections)
	return w
}

// add takes a report of an attempt, with the increase of the counters since the report before.
func (u *AttemptUse) add(attempt int32, sample *Sample, increase Counters, now time.Time) {
	if u.Attempt != attempt || u.Samples == 0 {
		*u = AttemptUse{Attempt: attempt, Since: now.UTC()}
	}
	u.Samples++
	u.SamplesSinceStages++
	if !sample.LacksStages {
		u.SamplesSinceStages = 0
	}
	u.Until, u.FirstTask = now.UTC(), cmp.Or(u.FirstTask, sample.FirstTask)
	u.Main, u.Workers = u.Main.Max(sample.Main), u.Workers.Max(sample.Workers)
	u.Totals, u.Spark = u.Totals.Plus(increase), u.Spark.Max(sample.Spark)

	if use, mean := sample.Flink, &u.FlinkMean; use.IsMeasured() {
		u.FlinkSamples++
		weight := 1 / float64(u.FlinkSamples)
		mean.Heap += (use.Heap - mean.Heap) * weight
		mean.Metaspace += (use.Metaspace - mean.Metaspace) * weight
		mean.Managed += (use.Managed - mean.Managed) * weight
	}
}
