package sizing

import (
	"fmt"
	"math"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const keyTaskCPUs = "spark.task.cpus"

// PodSize is the size of one role's pods. All memory is in MiB. The zero value is for a role without pods.
type PodSize struct {
	Heap     int64 `json:"heapMiB,omitempty"`
	Overhead int64 `json:"overheadMiB,omitempty"`
	Python   int64 `json:"pythonMiB,omitempty"`
	OffHeap  int64 `json:"offHeapMiB,omitempty"`
	// AboveRequest is by how much the Spark container's limit exceeds its request.
	AboveRequest int64 `json:"aboveRequestMiB,omitempty"`
	// Sidecars is what the pod requests for its other containers.
	Sidecars int64 `json:"sidecarsMiB,omitempty"`
	// OverheadFactor is the share of the heap that Spark adds as overhead. It is zero if the job sets the overhead.
	OverheadFactor float64 `json:"overheadFactor,omitempty"`

	Cores int64 `json:"cores,omitempty"`
	// Tasks is how many tasks an executor runs at once.
	Tasks int64 `json:"tasks,omitempty"`
	// Count is how many pods the job starts with.
	Count int64 `json:"count,omitempty"`
}

// Request returns the memory that a pod requests.
func (p PodSize) Request() int64 { return p.Heap + p.Overhead + p.Python + p.OffHeap + p.Sidecars }

// Total returns the memory that a pod may use.
func (p PodSize) Total() int64 { return p.Request() + p.AboveRequest }

// WithHeap returns the size with a larger heap. An overhead that Spark derives from the heap grows too.
func (p PodSize) WithHeap(heap int64) PodSize {
	p.Heap, p.Overhead = heap, max(p.Overhead, int64(p.OverheadFactor*float64(heap)))
	return p
}

// Sizes holds the sizes of a job's pods.
type Sizes struct {
	Driver   PodSize `json:"driver"`
	Executor PodSize `json:"executor,omitzero"`
	// UsesDynamicAllocation is true if the driver varies the number of executors.
	UsesDynamicAllocation bool `json:"dynamicAllocation,omitempty"`
}

// Roles lists both roles, the driver first.
var Roles = []sparkconf.Role{sparkconf.Driver, sparkconf.Executor}

// Pod returns the size of a role's pods.
func (s *Sizes) Pod(role sparkconf.Role) *PodSize {
	if role == sparkconf.Driver {
		return &s.Driver
	}
	return &s.Executor
}

// Names lists the sizes that an attempt's status can show.
var Names = []commonv1.SizeName{
	commonv1.SizeDriverHeap, commonv1.SizeDriverOverhead, commonv1.SizeExecutorHeap, commonv1.SizeExecutorOverhead,
	commonv1.SizeExecutorPython, commonv1.SizeExecutorTasks,
}

// RoleOf returns the role that a size belongs to.
func RoleOf(name commonv1.SizeName) sparkconf.Role {
	if name == commonv1.SizeDriverHeap || name == commonv1.SizeDriverOverhead {
		return sparkconf.Driver
	}
	return sparkconf.Executor
}

// Value returns the field for a named size. For an unknown name it returns a zero that belongs to no size.
func (s *Sizes) Value(name commonv1.SizeName) *int64 {
	switch name {
	case commonv1.SizeDriverHeap, commonv1.SizeExecutorHeap:
		return &s.Pod(RoleOf(name)).Heap
	case commonv1.SizeDriverOverhead, commonv1.SizeExecutorOverhead:
		return &s.Pod(RoleOf(name)).Overhead
	case commonv1.SizeExecutorPython:
		return &s.Executor.Python
	case commonv1.SizeExecutorTasks:
		return &s.Executor.Tasks
	}
	return new(int64)
}

// Format returns a named size as a status shows it.
func (s *Sizes) Format(name commonv1.SizeName) string {
	if name == commonv1.SizeExecutorTasks {
		return strconv.FormatInt(s.Executor.Tasks, 10)
	}
	return FormatMiB(*s.Value(name))
}

// IsHeap reports whether a size is the heap of the driver or of the executors.
func IsHeap(name commonv1.SizeName) bool {
	return name == commonv1.SizeDriverHeap || name == commonv1.SizeExecutorHeap
}

// StepAfterFailure returns the MiB to add to a memory that has run out. A heap grows by half, and other memory doubles.
func StepAfterFailure(name commonv1.SizeName, failedMiB int64) int64 {
	// Twice a small overhead would not fit even Python.
	const minOverheadStepMiB = 512
	if IsHeap(name) {
		return failedMiB / 2
	}
	return max(failedMiB, minOverheadStepMiB)
}

// FormatMiB formats an amount of memory as Kubernetes does, such as 768Mi or 2Gi.
func FormatMiB(amount int64) string { return new(mebibytes(amount)).String() }

// With returns a spec's sizes with those of a status that do not come from the spec. A stored size can only add
// memory or take tasks away, and only where the job has that size at all.
func (s Sizes) With(stored []commonv1.Size) Sizes {
	for _, size := range stored {
		parsed, err := sparkconf.ParseSize(size.Value, sparkconf.MiB)
		switch value := s.Value(size.Name); {
		case err != nil, size.Source == commonv1.SourceSpec, *value == 0:
		case size.Name == commonv1.SizeExecutorTasks:
			// A count has no unit, so MiB returns the number as it was written.
			*value = max(min(*value, parsed.MiB()), 1)
		default:
			*value = max(*value, parsed.MiB())
		}
	}
	return s
}

// PodSize returns the size of a role's pods. The pod must have been built from the same job.
func (c *Calculator) PodSize(role sparkconf.Role, pod *corev1.Pod) PodSize {
	memory, container := c.computeMemory(role), pod.Spec.Containers[0].Resources
	request, limit := memoryMiB(container.Requests), memoryMiB(container.Limits)
	size := PodSize{
		Heap: memory.heap, Python: memory.python, OffHeap: memory.offHeap,
		// A memory limit in the manifest may have raised the overhead.
		Overhead:     memory.overhead + request - memory.total(),
		AboveRequest: max(limit-request, 0),
		Sidecars:     memoryMiB(resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})) - request,
		Cores:        int64(c.read.Int32(role.Key("cores"), 1, 1, math.MaxInt32)),
		Count:        1,
	}
	if !c.conf.Has(role.Key("memoryOverhead")) && size.Overhead == memory.overhead {
		size.OverheadFactor = c.overheadFactor(role)
	}
	if role == sparkconf.Executor {
		size.Count = int64(c.InitialExecutors())
		size.Tasks = max(size.Cores/int64(c.read.Int32(keyTaskCPUs, 1, 1, math.MaxInt32)), 1)
	}
	return size
}

func memoryMiB(resources corev1.ResourceList) int64 {
	return sparkconf.Size(resources.Memory().Value()).MiB()
}

// SetMemory sets the properties that give a role's pods this memory.
func (p PodSize) SetMemory(conf sparkconf.Conf, role sparkconf.Role) {
	conf.SetValue(role.Key("memory"), FormatForSpark(p.Heap))
	conf.SetValue(role.Key("memoryOverhead"), FormatForSpark(p.Overhead))
	if p.Python > 0 {
		conf.SetValue(KeyPySparkMemory, FormatForSpark(p.Python))
	}
}

// SetTasks sets how many tasks an executor runs at once. It raises the CPUs of a task and does not lower the cores of
// an executor, because Spark derives the default number of partitions from the cores.
func (p PodSize) SetTasks(conf sparkconf.Conf) {
	conf.SetValue(keyTaskCPUs, strconv.FormatInt(p.Cores/p.Tasks, 10))
}

// FormatForSpark formats an amount in MiB as the value of a Spark property.
func FormatForSpark(amount int64) string { return strconv.FormatInt(amount, 10) + "m" }

// Exhausted returns the size that has to grow for a diagnosis. Without a limit of its own, Python uses the overhead.
func (s *Sizes) Exhausted(diagnosed commonv1.SizeName) commonv1.SizeName {
	if diagnosed == commonv1.SizeExecutorPython && s.Executor.Python == 0 {
		return commonv1.SizeExecutorOverhead
	}
	return diagnosed
}

// ParseMaxMemory parses a cap on a pod's memory, and returns it in MiB. It requires a unit, because Spark would read a
// bare number as MiB and Kubernetes as bytes.
func ParseMaxMemory(text string) (int64, error) {
	size, err := sparkconf.ParseSize(text, 0)
	if err == nil && size < minHeap {
		err = fmt.Errorf("%q has no unit, or is less than any Spark pod needs", text)
	}
	if err != nil {
		return 0, err
	}
	return size.MiB(), nil
}
