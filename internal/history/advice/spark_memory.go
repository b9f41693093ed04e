package advice

import (
	"fmt"
	"math"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/spark/sizing"
)

const (
	// headroom is the factor on what a run has used.
	headroom = 1.2
	// The least that is advised, and the step to which advice is rounded up.
	minHeapMiB, minOverheadMiB, stepMiB = 512, 384, 64
	// reservedHeapMiB is the part of the heap that Spark keeps out of its unified memory.
	reservedHeapMiB = 300

	// Below these limits, garbage collection shows that few objects live for long.
	lowGCShare, shortPauseMillis = 0.05, 100
	// fullHeapShare is the peak above which garbage cannot be told from data.
	fullHeapShare = 0.85
)

// need is an amount of memory with the reason for it.
type need struct {
	mebibytes int64
	evidence  string
}

// adviseMemory returns the most that any measured run needs of one memory. That is never more than the run had, unless
// a run has failed with as much.
func adviseMemory(name commonv1.SizeName, spec *sizing.Sizes, measured, all []*Facts, concentration float64) need {
	var most need
	for _, run := range measured {
		needed := run.needOf(name, concentration)
		rounded := (needed.mebibytes + stepMiB - 1) / stepMiB * stepMiB
		if needed.mebibytes = min(rounded, *run.Given.Spark.Value(name)); needed.mebibytes > most.mebibytes {
			most = needed
		}
	}
	if present := *spec.Value(name); most.mebibytes < present &&
		float64(most.mebibytes) > (1-minSavingShare)*float64(present) {
		most.mebibytes = present
	}

	failed := highest(all, func(run *Facts) int64 { return run.Failed[name] })
	if failed == 0 {
		return most
	}
	safe := failed + sizing.StepAfterFailure(name, failed)
	for _, run := range measured {
		if given := *run.Given.Spark.Value(name); given > failed {
			safe = min(safe, given)
		}
	}
	if safe > most.mebibytes {
		return need{safe, "a run ran out with " + sizing.FormatMiB(failed)}
	}
	return most
}

func (f *Facts) needOf(name commonv1.SizeName, concentration float64) need {
	given := &f.Given.Spark
	switch name {
	case commonv1.SizeDriverHeap:
		return f.driverHeapNeed()
	case commonv1.SizeDriverOverhead:
		needed := overheadNeed(f.Use.Main, given.Driver)
		needed.mebibytes = max(needed.mebibytes, given.Driver.Overhead/2)
		return needed
	case commonv1.SizeExecutorHeap:
		return f.executorHeapNeed(concentration)
	case commonv1.SizeExecutorOverhead:
		return overheadNeed(f.Use.Workers, given.Executor)
	default:
		return need{*given.Value(name), "it limits Python's address space, which is not measured"}
	}
}

// driverHeapNeed at most halves the heap. A driver is asked for its memory only every few seconds, and often
// collects its results after its last answer.
func (f *Facts) driverHeapNeed() need {
	const peakFactor, resultFactor = 2, 4
	heap, peak := f.Given.Spark.Driver.Heap, ceilMiB(f.Use.Main.HeapBytes)
	if peak == 0 {
		return need{heap, "the driver did not report its heap"}
	}
	results := ceilMiB(f.Use.Spark.ResultBytes)
	return need{
		max(peakFactor*peak, resultFactor*results+reservedHeapMiB, heap/2, minHeapMiB),
		fmt.Sprintf("it peaked at %s, and a stage returned at most %s; a driver is at most halved at a time",
			sizing.FormatMiB(peak), sizing.FormatMiB(results)),
	}
}

// executorHeapNeed returns the heap that an executor needs for that many times its data, which can be below its peak.
// An executor starts with its whole heap, and the JVM lets garbage fill up to 60% of that before it collects. So where
// collections are quick, half of the peak is enough as long as Spark's own memory still fits.
func (f *Facts) executorHeapNeed(concentration float64) need {
	const estimateShare, maxCut = 0.5, 3
	use, heap := &f.Use, f.Given.Spark.Executor.Heap
	peak, unified := ceilMiB(use.Workers.HeapBytes), ceilMiB(use.Workers.UnifiedBytes)
	limit := ceilMiB(use.Workers.UnifiedLimitBytes)
	wholeHeap := int64(math.Ceil(concentration * float64(heap)))
	switch {
	case use.Totals.SpilledBytes > 0:
		return need{wholeHeap, "tasks have spilled to disk, and would spill more with less"}
	case limit == 0:
		return need{wholeHeap, "the executors did not report Spark's unified memory"}
	}

	unifiedShare := float64(limit) / float64(max(heap-reservedHeapMiB, 1))
	forSpark := reservedHeapMiB + headroom*concentration*float64(unified)/unifiedShare
	forPeak := headroom * concentration * float64(peak)
	evidence := fmt.Sprintf("Spark used at most %s for execution and storage; the heap peaked at %s with its garbage",
		sizing.FormatMiB(unified), sizing.FormatMiB(peak))
	switch {
	case f.gcShare() >= lowGCShare || use.Spark.YoungPauseMillis >= shortPauseMillis || use.Spark.FullCollections > 0:
		evidence += ", and slow collections show that much of it lives long"
	case float64(peak) > fullHeapShare*float64(heap):
		evidence += ", which shows neither need nor waste"
	default:
		forPeak = min(forPeak, max(estimateShare*concentration*float64(peak), float64(heap)/maxCut))
		evidence += ", and collections were quick"
	}
	return need{max(int64(math.Ceil(max(forSpark, forPeak))), minHeapMiB), evidence}
}

func overheadNeed(peaks history.Peaks, given sizing.PodSize) need {
	if peaks.ProcessBytes <= peaks.HeapBytes {
		return need{given.Overhead, "the memory of the pod's processes was not reported"}
	}
	// A page of the heap stays resident once it has been used, so the heap's peak is part of the processes' peak. The
	// rest includes what Spark's off-heap memory and Python have used of their own shares.
	used := ceilMiB(peaks.ProcessBytes - peaks.HeapBytes)
	return need{
		max(int64(headroom*float64(used)), minOverheadMiB),
		"the pod's processes held at most " + sizing.FormatMiB(used) + " besides the heap",
	}
}

func ceilMiB(bytes int64) int64 { return (bytes + bytesPerMiB - 1) / bytesPerMiB }
