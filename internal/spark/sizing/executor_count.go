package sizing

import (
	"fmt"
	"math"

	"stoker.dev/stoker/internal/spark/sparkconf"
)

const (
	keyMinExecutors     = "spark.dynamicAllocation.minExecutors"
	keyInitialExecutors = "spark.dynamicAllocation.initialExecutors"
	keyMaxExecutors     = "spark.dynamicAllocation.maxExecutors"

	// defaultExecutorInstances is Spark's default without dynamic allocation.
	defaultExecutorInstances = 2
)

// ExecutorDemand is the number of executors that a driver asks for, as far as its configuration shows.
type ExecutorDemand struct {
	// Initial is how many executors dynamic allocation starts with. It is 0 without dynamic allocation.
	Initial int32
	// Min is how many executors the driver wants at all times.
	Min int32
}

// IsMet reports whether the job has the executors that it asks for, given how many are live now and how many it has
// had in total.
func (d ExecutorDemand) IsMet(live, total int32) bool {
	return live >= d.Min && total >= d.Initial
}

// ExecutorDemand returns how many executors the driver asks for.
func (c *Calculator) ExecutorDemand() ExecutorDemand {
	if !c.UsesDynamicAllocation() {
		return ExecutorDemand{Min: c.InitialExecutors()}
	}
	return ExecutorDemand{
		// Even a job that starts with no executors needs one to make progress.
		Initial: max(c.InitialExecutors(), 1),
		Min:     c.read.Count(keyMinExecutors, 0),
	}
}

// UsesDynamicAllocation reports whether the driver varies the number of its executor pods.
func (c *Calculator) UsesDynamicAllocation() bool {
	return c.job.HasExecutorPods && c.read.Bool(sparkconf.KeyDynamicAllocation)
}

// InitialExecutors returns how many executor pods the driver creates when it starts.
func (c *Calculator) InitialExecutors() int32 {
	switch {
	case !c.job.HasExecutorPods:
		return 0
	case c.UsesDynamicAllocation():
		return max(
			c.read.Count(keyMinExecutors, 0),
			c.read.Count(keyInitialExecutors, 0),
			c.read.Count(sparkconf.KeyExecutorInstances, 0),
		)
	default:
		return c.read.Count(sparkconf.KeyExecutorInstances, defaultExecutorInstances)
	}
}

// ValidateExecutorCounts rejects the numbers of executors that would crash the driver.
func (c *Calculator) ValidateExecutorCounts() {
	instances := c.read.Count(sparkconf.KeyExecutorInstances, 0)
	if !c.read.Bool(sparkconf.KeyDynamicAllocation) {
		return
	}
	maxExecutors := c.read.Int32(keyMaxExecutors, math.MaxInt32, 1, math.MaxInt32)
	minExecutors := c.read.Count(keyMinExecutors, 0)
	initialExecutors := c.read.Count(keyInitialExecutors, 0)

	rejectAboveMax := func(key string, count int32) {
		if count > maxExecutors {
			c.findings.AddError(c.conf[key].Field,
				fmt.Sprintf("%d is above the maximum of %d executors", count, maxExecutors),
				"lower it or raise maxExecutors")
		}
	}
	rejectAboveMax(keyMinExecutors, minExecutors)
	rejectAboveMax(keyInitialExecutors, initialExecutors)
	rejectAboveMax(sparkconf.KeyExecutorInstances, instances)
}
