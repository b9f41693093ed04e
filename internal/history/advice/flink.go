package advice

import (
	"fmt"
	"time"

	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/spark/sizing"
)

const (
	// minFlinkTime is the default of the autoscaler's metrics window.
	minFlinkTime    = 15 * time.Minute
	minFlinkSamples = 10
)

// adviseFlink applies the autoscaler's memory tuning to what the newest attempt has used. The network memory stays,
// because a record does not hold the job's graph.
func (a *Advice) adviseFlink(run *Facts) {
	// One resource is one job, and an earlier resource of the same name is already in that job's past.
	a.Runs = 1
	use, spec := &run.Use, run.Spec.Flink
	peak := float64(use.Workers.HeapBytes)
	switch measuredFor := use.Until.Sub(use.Since); {
	case run.Unusable != "":
		a.WhyNone = run.Unusable
	case use.FlinkSamples == 0:
		a.WhyNone = "its JobManager has not reported the TaskManagers' memory to the Stoker server"
	case measuredFor < minFlinkTime:
		a.WhyNone = fmt.Sprintf("advice needs %d minutes of measurements since the job last started, and it has %d",
			int(minFlinkTime.Minutes()), int(measuredFor.Minutes()))
	case use.FlinkSamples < minFlinkSamples:
		a.WhyNone = fmt.Sprintf("advice needs %d measurements since the job last started, and it has %d",
			minFlinkSamples, use.FlinkSamples)
	case peak > float64(spec.HeapMiB+stepMiB)*bytesPerMiB ||
		use.FlinkMean.Metaspace > float64(spec.TotalMiB())*bytesPerMiB:
		a.WhyNone = "it has reported more memory than its manifest gives, as when an administrator's defaults set the sizes"
	}
	if a.WhyNone != "" {
		return
	}

	// Nothing corrects advice at the next rescale, so the heap also covers the peak, less the garbage that a third of
	// the heap can hold. A job that already collects for long keeps its heap.
	need := use.FlinkMean
	need.Heap = max(need.Heap, peak-float64(spec.HeapMiB)*bytesPerMiB/3)
	options := autoscaler.MemoryOptions{Headroom: headroom - 1, TaskManager: autoscaler.TaskManagerSpec{Memory: *spec}}
	advised := options.Tune(need, spec.NetworkMiB, 1)
	if advised.HeapMiB = min(advised.HeapMiB, spec.HeapMiB); run.gcShare() >= highGCShare {
		advised.HeapMiB = spec.HeapMiB
	}
	advised.MetaspaceMiB = min(advised.MetaspaceMiB, spec.MetaspaceMiB)
	if float64(advised.TotalMiB()) > (1-minSavingShare)*float64(spec.TotalMiB()) {
		advised = *spec
	}

	mebibytes := func(bytes float64) string { return sizing.FormatMiB(ceilMiB(int64(bytes))) }
	size := func(name string, now, advised int64, evidence string) Size {
		return Size{"TaskManager " + name, sizing.FormatMiB(now), sizing.FormatMiB(advised), evidence}
	}
	a.Sizes = []Size{
		size("memory", spec.TotalMiB(), advised.TotalMiB(), "the parts below, and the network memory and the overheads"),
		size("heap", spec.HeapMiB, advised.HeapMiB,
			fmt.Sprintf("it held %s on average and %s at most, with its garbage", mebibytes(use.FlinkMean.Heap),
				mebibytes(peak))),
		size("managed memory", spec.ManagedMiB, advised.ManagedMiB, "the job reserved "+mebibytes(use.FlinkMean.Managed)),
		size("metaspace", spec.MetaspaceMiB, advised.MetaspaceMiB, "it held "+mebibytes(use.FlinkMean.Metaspace)),
	}

	runs := []*Facts{run}
	a.MeasuredRuns, a.advised.Flink = 1, &advised
	a.setSaving(runs, scale{
		mainMemory: 1, workerMemory: float64(advised.TotalMiB()) / float64(spec.TotalMiB()),
		workerCPU: 1,
	})
	a.addGCFinding(runs)
	a.addIdleFinding(runs, "Lower the TaskManagers' CPU, or let job.autoscaler.enabled fit the parallelism to the load.")
}
