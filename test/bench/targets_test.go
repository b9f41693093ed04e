//go:build bench

package bench

import h "stoker.dev/stoker/test/harness"

var (
	namedRate = h.NewTarget("Rate of a burst of 1,000 with a named account, against the floor's", h.AtLeast, 55,
		"%.0f%%")
	generatedRate = h.NewTarget("The same with generated accounts", h.AtLeast, 35, "%.0f%%")
	oneLaunch     = h.NewTarget("One job from create to driver pod, against the floor", h.AtMost, 3, "%.2f times")
	launchCPU     = h.NewTarget("CPU of `spark-submit` per launch, against the operator's", h.AtLeast, 1000,
		"%.0f times")
	endingLatency = h.NewTarget("A job's end reaches its status during a burst of 5,000, p99", h.Under, 2,
		"%.2f s")
	otherNamespaceLatency = h.NewTarget("Another namespace's job gets its driver pod during that burst, "+
		"p99", h.Under, 2, "%.2f s")
	smallMemory = h.NewTarget("Peak memory with 1,000 live jobs of 5 executors", h.Under, 150, "%.0f MiB")
	largeMemory = h.NewTarget("The same with 10,000", h.Under, 600, "%.0f MiB")
	scaling     = h.NewTarget("Time per job at 10,000 against 1,000, relative to the floor", h.AtMost, 1.3,
		"%.2f times")
	unrelatedCost = h.NewTarget("More memory beside 10,000 unrelated pods and 500 MiB of ConfigMaps", h.Under, 10,
		"%.1f%%")
	settledWrites  = h.NewTarget("Writes by 10,000 settled jobs, but for the lease", h.AtMost, 0, "%.0f")
	restartWrites  = h.NewTarget("The same after a restart", h.AtMost, 0, "%.0f")
	executorWrites = h.NewTarget("Status writes of a job whose 2,000 executors come and go", h.AtMost, 1, "%.2f a second")
	coldCluster    = h.NewTarget("50 executors on a cold cluster, with placeholders against without", h.AtMost, 60,
		"%.0f%%")
	flinkGap = h.NewTarget("Time between looks at 950 JobManagers while 50 hang, p99", h.AtMost, 2, "%.2f intervals")
)
