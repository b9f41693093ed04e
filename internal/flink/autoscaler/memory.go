package autoscaler

import (
	"fmt"
	"math"

	"stoker.dev/stoker/api/flink/v1beta1"
)

const (
	bytesPerMiB = 1 << 20
	// The least that tuning leaves of each part. A job that is idle while it is measured still has to restart and to
	// take checkpoints, and a restart within a TaskManager loads the job's classes a second time.
	minHeapMiB, minMetaspaceMiB, minNetworkMiB = 128, 128, 8
)

// MemoryOptions holds the options under job.autoscaler.memory.tuning., and what tuning needs to know about the spec.
type MemoryOptions struct {
	Enabled bool
	// Headroom is the share that is added to the measured use.
	Headroom float64
	// CompensatesScaleDown gives the heap of the TaskManagers that a rescale removes to those that remain.
	CompensatesScaleDown bool
	// MaximizesManaged gives all memory that tuning frees to the managed memory, if the job uses any.
	MaximizesManaged bool
	TaskManager      TaskManagerSpec
}

// TaskManagerSpec describes a TaskManager as the spec configures it. Tuning never exceeds its total memory.
type TaskManagerSpec struct {
	Memory v1beta1.TaskManagerMemory `json:"memory"`
	Slots  int32                     `json:"slots"`
	// BuffersPerChannel, BuffersPerGate and BufferBytes say how much network memory each connection between tasks takes.
	BuffersPerChannel int64 `json:"-"`
	BuffersPerGate    int64 `json:"-"`
	BufferBytes       int64 `json:"-"`
}

// MemoryUse is the use of the TaskManager that uses the most, in bytes.
type MemoryUse struct {
	Heap      float64 `json:"heap,omitempty"`
	Metaspace float64 `json:"metaspace,omitempty"`
	Managed   float64 `json:"managed,omitempty"`
}

// IsMeasured reports whether the use can be that of a running JVM.
func (u MemoryUse) IsMeasured() bool {
	const maxBytes = 1 << 50
	return u.Heap > 0 && u.Metaspace > 0 && u.Managed >= 0 && u.Heap+u.Metaspace+u.Managed < maxBytes
}

// Tune returns the memory of a TaskManager for a use, a need for network memory, and a factor by which the load on
// each TaskManager grows. The parts get their share of the spec's total in a fixed order: a JVM that lacks network
// memory or metaspace cannot run the job at all, and managed memory takes whatever it is given.
func (o *MemoryOptions) Tune(use MemoryUse, networkMiB int64, loadFactor float64) v1beta1.TaskManagerMemory {
	spec := o.TaskManager.Memory
	left := spec.HeapMiB + spec.ManagedMiB + spec.NetworkMiB + spec.MetaspaceMiB
	take := func(wanted int64) int64 {
		granted := min(wanted, left)
		left -= granted
		return granted
	}
	withHeadroom := func(bytes float64) int64 { return int64(math.Ceil(bytes * (1 + o.Headroom) / bytesPerMiB)) }

	tuned := v1beta1.TaskManagerMemory{OffHeapMiB: spec.OffHeapMiB, JVMOverheadMiB: spec.JVMOverheadMiB}
	tuned.NetworkMiB = take(max(networkMiB, minNetworkMiB))
	tuned.MetaspaceMiB = take(max(withHeadroom(use.Metaspace), minMetaspaceMiB))
	tuned.HeapMiB = take(max(withHeadroom(use.Heap), minHeapMiB))
	switch {
	case use.Managed == 0:
	case o.MaximizesManaged:
		tuned.ManagedMiB = take(left)
	default:
		// Flink reports all managed memory as used once RocksDB has reserved it.
		tuned.ManagedMiB = take(spec.ManagedMiB)
	}
	if o.CompensatesScaleDown {
		tuned.HeapMiB += take(int64(float64(tuned.HeapMiB) * max(loadFactor-1, 0)))
	}

	// Flink could not start the job with what is left, so the spec's own split is better.
	if tuned.HeapMiB < minHeapMiB || use.Managed > 0 && tuned.ManagedMiB == 0 {
		return spec
	}
	return tuned
}

// tuneMemory returns the TaskManagers' memory for a new parallelism, or nil if the window lacks their use.
func (w *metricsWindow) tuneMemory(parallelism map[string]int32) *v1beta1.TaskManagerMemory {
	options := &w.options.Memory
	for _, sample := range w.samples[1:] {
		if !options.Enabled || !sample.Memory.IsMeasured() {
			return nil
		}
	}
	use := MemoryUse{
		Heap:      w.mean(func(s *Sample) float64 { return s.Memory.Heap }),
		Metaspace: w.mean(func(s *Sample) float64 { return s.Memory.Metaspace }),
		Managed:   w.mean(func(s *Sample) float64 { return s.Memory.Managed }),
	}

	// The network memory also covers the present parallelism, because some versions of Flink ignore the new one.
	present, spec := w.graph.Parallelism(), &options.TaskManager
	network := max(spec.networkMiB(w.graph, parallelism), spec.networkMiB(w.graph, present))
	loadFactor := spec.taskManagers(w.graph, present) / spec.taskManagers(w.graph, parallelism)
	return new(options.Tune(use, network, loadFactor))
}

// networkMiB returns the network memory that a TaskManager needs if each slot holds a subtask of every vertex.
func (t *TaskManagerSpec) networkMiB(graph *Graph, parallelism map[string]int32) int64 {
	var buffers int64
	for _, vertex := range graph.Vertices {
		for i, upstreamID := range vertex.Inputs {
			upstream, downstream := max(int64(parallelism[upstreamID]), 1), max(int64(parallelism[vertex.ID]), 1)
			channels := upstream + downstream
			if i < len(vertex.IsPointwise) && vertex.IsPointwise[i] {
				channels = (upstream-1)/downstream + 1 + (downstream-1)/upstream + 1
			}
			buffers += channels*t.BuffersPerChannel + 2*t.BuffersPerGate
		}
	}
	return int64(math.Ceil(float64(buffers) * float64(t.Slots) * float64(t.BufferBytes) / bytesPerMiB))
}

// taskManagers returns how many TaskManagers a parallelism takes.
func (t *TaskManagerSpec) taskManagers(graph *Graph, parallelism map[string]int32) float64 {
	slotsByGroup := map[string]int32{}
	for _, vertex := range graph.Vertices {
		slotsByGroup[vertex.SlotSharingGroup] = max(slotsByGroup[vertex.SlotSharingGroup], parallelism[vertex.ID])
	}
	var slots float64
	for _, count := range slotsByGroup {
		slots += float64(count)
	}
	return max(math.Ceil(slots/float64(t.Slots)), 1)
}

// DescribeMemory returns a TaskManager's memory as it stands in a sentence.
func DescribeMemory(m *v1beta1.TaskManagerMemory) string {
	return fmt.Sprintf("%dMi (heap %dMi, managed %dMi, network %dMi, metaspace %dMi)",
		m.TotalMiB(), m.HeapMiB, m.ManagedMiB, m.NetworkMiB, m.MetaspaceMiB)
}
