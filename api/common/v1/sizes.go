package v1

// OutOfMemoryPolicy gives the attempt after an out-of-memory failure more of the memory that ran out.
//
// +kubebuilder:validation:XValidation:rule="has(self.maxMemory)",message="give maxMemory, as in {maxMemory: 16g}"
type OutOfMemoryPolicy struct {
	// The most memory that one pod may grow to, with its overhead and its sidecars, such as 16g or 16Gi. At this size,
	// executors run fewer tasks at once, and after that the job fails.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^ *([0-9]+[.]?[0-9]*|[.][0-9]+) ?[kmgtpKMGTP][iI]?[bB]? *$')",message="write a size with its unit, such as 16g or 16Gi"
	MaxMemory string `json:"maxMemory,omitempty"`
}

// Size is one of the sizes with which a Spark attempt runs.
type Size struct {
	// DriverHeap, DriverOverhead, ExecutorHeap, ExecutorOverhead, ExecutorPython or ExecutorTasks.
	Name SizeName `json:"name"`
	// An amount of memory such as 768Mi, or the number of tasks that an executor runs at once.
	Value string `json:"value"`
	// Spec, EarlierAttempt or EarlierRun.
	Source SizeSource `json:"source"`
	// The attempt that ran out of memory, or the name of the run that succeeded with this size.
	From string `json:"from,omitempty"`
}

// SizeName names one size of a Spark job.
type SizeName string

// The sizes.
const (
	SizeDriverHeap       SizeName = "DriverHeap"
	SizeDriverOverhead   SizeName = "DriverOverhead"
	SizeExecutorHeap     SizeName = "ExecutorHeap"
	SizeExecutorOverhead SizeName = "ExecutorOverhead"
	// SizeExecutorPython is spark.executor.pyspark.memory.
	SizeExecutorPython SizeName = "ExecutorPython"
	// SizeExecutorTasks is the number of tasks that an executor runs at once.
	SizeExecutorTasks SizeName = "ExecutorTasks"
)

// Title returns the name as it stands in a sentence.
func (n SizeName) Title() string {
	return map[SizeName]string{
		SizeDriverHeap:       "driver heap",
		SizeDriverOverhead:   "driver overhead",
		SizeExecutorHeap:     "executor heap",
		SizeExecutorOverhead: "executor overhead",
		SizeExecutorPython:   "executor Python memory",
		SizeExecutorTasks:    "tasks per executor",
	}[n]
}

// SizeSource says where a size comes from.
type SizeSource string

// The sources of a size.
const (
	// SourceSpec is the job's spec, or Spark's default.
	SourceSpec SizeSource = "Spec"
	// SourceEarlierAttempt is the growth after an attempt of the same job ran out of memory.
	SourceEarlierAttempt SizeSource = "EarlierAttempt"
	// SourceEarlierRun is an earlier run of the same recurring job, which succeeded with the size.
	SourceEarlierRun SizeSource = "EarlierRun"
)

// MemoryGrowth records how a job under failurePolicy.onOutOfMemory has grown.
type MemoryGrowth struct {
	// A hash of the spec's images and sizes. An edit of those discards this record.
	Fingerprint string `json:"fingerprint"`
	// The sizes of the next attempt that differ from the spec.
	// +listType=atomic
	Sizes []Size `json:"sizes,omitempty"`
	// The same before the last growth. The job returns to these sizes if the larger pod does not fit.
	// +listType=atomic
	PreviousSizes []Size `json:"previousSizes,omitempty"`
	// The memory that ran out last.
	Exhausted SizeName `json:"exhausted,omitempty"`
	// True once a larger pod has not fitted the cluster, so that no pod grows again.
	HasEnded bool `json:"ended,omitempty"`
	// A human-readable explanation of the last change.
	Message string `json:"message,omitempty"`
}
