package advice

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/spark/sizing"
)

const (
	// minRuns is how many measured runs advice needs. One run may have had little input.
	minRuns = 3
	// maxSlowdown is the most by which fewer executors may lengthen a run.
	maxSlowdown = 0.05
)

// adviseSpark rests on the newest runs that have succeeded with the sizes of the newest manifest. Any run that ran out
// of memory counts, whatever its sizes were.
func (a *Advice) adviseSpark(runs []*Facts) {
	spec := runs[0].Spec.Spark
	measured, whyLeftOut := comparableRuns(runs)
	a.MeasuredRuns = len(measured)
	a.addOutOfMemoryFindings(runs)
	if len(measured) < minRuns {
		a.WhyNone = fmt.Sprintf("advice needs %d measured runs that have succeeded with the present sizes, and it has %d%s",
			minRuns, len(measured), whyLeftOut)
		return
	}

	advised := spec
	var parallelismEvidence string
	advised.Executor, parallelismEvidence = adviseParallelism(&spec, measured)
	if needed := executorsForData(&spec, advised.Executor.Count, measured); needed > advised.Executor.Count {
		advised.Executor.Count = needed
		parallelismEvidence += ", but the job's data would not fit the heaps of fewer executors"
	}
	concentration := concentrationOn(advised.Executor.Count, &spec)

	for _, name := range sizing.Names {
		if *spec.Value(name) == 0 || name == commonv1.SizeExecutorTasks {
			continue
		}
		needed := adviseMemory(name, &spec, measured, runs, concentration)
		*advised.Value(name) = needed.mebibytes
		a.Sizes = append(a.Sizes, Size{name.Title(), spec.Format(name), advised.Format(name), needed.evidence})
	}
	if spec.Executor.Heap > 0 {
		format := func(value int64) string { return strconv.FormatInt(value, 10) }
		a.Sizes = append(a.Sizes,
			Size{"executor cores", format(spec.Executor.Cores), format(advised.Executor.Cores), parallelismEvidence},
			Size{"executors", format(spec.Executor.Count), format(advised.Executor.Count), parallelismEvidence})
	}

	a.advised.Spark = advised
	a.setSaving(measured, sparkScale(measured[0], &advised))
	a.addSparkFindings(measured, &spec)
}

// comparableRuns also returns a clause that says why the newest run that it leaves out does not count.
func comparableRuns(runs []*Facts) (measured []*Facts, whyLeftOut string) {
	for _, run := range runs {
		why := run.whyNotComparable(&runs[0].Spec.Spark)
		switch {
		case why == "" && len(measured) < MaxRuns:
			measured = append(measured, run)
		case why != "" && whyLeftOut == "":
			whyLeftOut = "; " + run.Name + " does not count, because " + why
		}
	}
	return measured, whyLeftOut
}

func (f *Facts) whyNotComparable(spec *sizing.Sizes) string {
	use, given := &f.Use, &f.Given.Spark
	fullest := use.Workers
	if given.Executor.Heap == 0 {
		fullest = use.Main
	}
	switch {
	case f.Unusable != "":
		return f.Unusable
	case f.Spec.Spark != *spec:
		return "it had other sizes"
	case !f.HasSucceeded:
		return "it did not succeed"
	case use.Samples == 0:
		return "its driver never answered the Stoker server, as when the job is very short or its UI is off or unreachable"
	// A single miss at the end is usual, because the driver stops between two requests.
	case use.SamplesSinceStages > 1:
		return "its list of stages was too long or too slow to read, so a spill would have gone unseen"
	case fullest.HeapBytes == 0:
		return "it ended before Spark had reported its memory"
	case exceedsPodSize(use.Main, given.Driver), exceedsPodSize(use.Workers, given.Executor):
		return "it reported more memory than its pods had, as when the job's code sets other sizes"
	}
	return ""
}

// exceedsPodSize reports whether the peaks are more than the pod could hold. It allows for the pages that Python's
// workers share, which count once for each worker.
func exceedsPodSize(peaks history.Peaks, given sizing.PodSize) bool {
	const maxProcessShare = 4
	return max(peaks.HeapBytes, peaks.UnifiedBytes, peaks.UnifiedLimitBytes) > given.Heap*bytesPerMiB ||
		peaks.ProcessBytes > maxProcessShare*given.Total()*bytesPerMiB
}

// adviseParallelism returns the executors without the task slots that cannot shorten a run by much.
//
// No stage can use more slots than it has tasks. And with s slots in place of n, a run whose slots were busy for the
// share b of their time takes at most b × (n/s − 1) longer.
func adviseParallelism(spec *sizing.Sizes, runs []*Facts) (advised sizing.PodSize, evidence string) {
	advised = spec.Executor
	widest := highest(runs, func(run *Facts) int64 { return run.Use.Spark.MaxTasks })
	busy := highest(runs, (*Facts).busyShare)
	isChanged := func(run *Facts) bool { return run.Given.Spark.Executor.Tasks != advised.Tasks }
	switch {
	case spec.UsesDynamicAllocation:
		return advised, "dynamic allocation varies the executors"
	case widest == 0 || busy == 0 || advised.Count == 0 || slices.ContainsFunc(runs, isChanged):
		return advised, "the use of the task slots was not measured"
	}

	slots := advised.Count * advised.Tasks
	needed := min(widest, int64(math.Ceil(float64(slots)*busy/(busy+maxSlowdown))))
	if needed < advised.Tasks {
		advised.Cores, advised.Tasks = advised.Cores/advised.Tasks*needed, needed
	}
	advised.Count = (needed-1)/advised.Tasks + 1
	return advised, fmt.Sprintf("%d task slots were at most %s busy, and at most %d tasks could run at once",
		slots, history.FormatShare(busy), widest)
}

// concentrationOn returns how many times as much of the job's data each executor holds if there are that many.
func concentrationOn(executors int64, spec *sizing.Sizes) float64 {
	return float64(max(spec.Executor.Count, 1)) / float64(max(executors, 1))
}

// executorsForData returns the fewest executors whose present heaps would have held the data of each run. The result is
// between atLeast and the number in the spec.
func executorsForData(spec *sizing.Sizes, atLeast int64, runs []*Facts) int64 {
	return atLeast + int64(sort.Search(int(spec.Executor.Count-atLeast), func(more int) bool {
		concentration := concentrationOn(atLeast+int64(more), spec)
		return !slices.ContainsFunc(runs, func(run *Facts) bool {
			return run.executorHeapNeed(concentration).mebibytes > run.Given.Spark.Executor.Heap
		})
	}))
}

// busyShare returns the share of their time in which the workers' cores ran tasks, or 0 if that was not measured.
func (f *Facts) busyShare() float64 {
	if totals := f.Use.Totals; totals.CoreSeconds > 0 {
		return min(totals.TaskSeconds/totals.CoreSeconds, 1)
	}
	return 0
}

// gcShare returns the time in garbage collection as a share of the time in tasks.
func (f *Facts) gcShare() float64 {
	if totals := f.Use.Totals; totals.TaskSeconds > 0 {
		return min(totals.GCSeconds/totals.TaskSeconds, 1)
	}
	return 0
}

// sparkScale compares the advised sizes with those that a run had.
func sparkScale(run *Facts, advised *sizing.Sizes) scale {
	given := &run.Given.Spark
	by := scale{
		mainMemory: float64(advised.Driver.Request()) / float64(given.Driver.Request()), workerMemory: 1,
		workerCPU: 1,
	}
	if given.Executor.Heap == 0 {
		return by
	}
	by.workerCPU = float64(max(advised.Executor.Count, 1)) / float64(max(given.Executor.Count, 1))
	by.workerMemory = by.workerCPU * float64(advised.Executor.Request()) / float64(given.Executor.Request())
	if advised.Executor.Cores < given.Executor.Cores && run.WorkerMillicores > 0 {
		by.workerCPU *= min(float64(advised.Executor.Cores*1000)/float64(run.WorkerMillicores), 1)
	}
	return by
}
