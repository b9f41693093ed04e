package advice

import (
	"fmt"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/spark/sizing"
)

// The figures from which something is reported.
const (
	heavySpillMiB = 100
	highGCShare   = 0.1
	idleShare     = 0.5
	// A stage is skewed if its longest task takes several times the median, and that costs a share of the run.
	skewRatio, skewShareOfRun = 4, 0.1
)

func (a *Advice) addOutOfMemoryFindings(runs []*Facts) {
	for _, name := range sizing.Names {
		if failed := highest(runs, func(run *Facts) int64 { return run.Failed[name] }); failed > 0 {
			a.addFinding(FindingOutOfMemory,
				fmt.Sprintf("A run ran out of %s with %s.", name.Title(), sizing.FormatMiB(failed)))
		}
	}
}

func (a *Advice) addSparkFindings(runs []*Facts, spec *sizing.Sizes) {
	spilled := highest(runs, func(run *Facts) int64 { return int64(run.Use.Totals.SpilledBytes / bytesPerMiB) })
	if spilled >= heavySpillMiB {
		a.addFinding(FindingSpill, fmt.Sprintf("A run spilled %s to disk. Raise spark.sql.shuffle.partitions, "+
			"so that each task holds less, or raise the executor heap.", sizing.FormatMiB(spilled)))
	}
	a.addGCFinding(runs)

	var worst history.SparkWork
	for _, run := range runs {
		skew, seconds := run.Use.Spark.Skew, run.Use.Until.Sub(run.Use.Since).Seconds()
		lost := skew.LongestSeconds - skew.MedianSeconds
		if skew.LongestSeconds >= skewRatio*skew.MedianSeconds && lost >= max(skewShareOfRun*seconds, 1) {
			worst = worst.Max(history.SparkWork{Skew: skew})
		}
	}
	if skew := worst.Skew; skew != (history.Skew{}) {
		a.addFinding(FindingSkew, fmt.Sprintf("In stage %d, the longest task took %.1fs and the median %.1fs. "+
			"Look for a frequent key, or a large file that cannot be split. More executors do not help.",
			skew.Stage, skew.LongestSeconds, skew.MedianSeconds))
	}

	remedy := "Turn on dynamic allocation, or give the job more partitions."
	if spec.UsesDynamicAllocation {
		remedy = "Lower spark.dynamicAllocation.minExecutors or executorIdleTimeout."
	}
	a.addIdleFinding(runs, remedy)
}

func (a *Advice) addGCFinding(runs []*Facts) {
	if share := highest(runs, (*Facts).gcShare); share >= highGCShare {
		a.addFinding(FindingGCTime, fmt.Sprintf("Garbage collection took %s of the workers' busy time. "+
			"Raise their heap, or keep fewer objects in memory.", history.FormatShare(share)))
	}
}

func (a *Advice) addIdleFinding(runs []*Facts, remedy string) {
	if busy := highest(runs, (*Facts).busyShare); busy > 0 && 1-busy >= idleShare {
		a.addFinding(FindingIdleCores,
			fmt.Sprintf("The workers' cores were at least %s idle. %s", history.FormatShare(1-busy), remedy))
	}
}
