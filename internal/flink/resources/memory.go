package resources

import (
	"fmt"
	"maps"
	"math"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/manifest/finding"
)

// This file follows Flink's memory model. The process memory is the total Flink memory, the JVM's metaspace and the
// JVM's overhead. Results are in bytes, unless their names say otherwise.

// memoryOption reads the size of one part of a component's memory.
func (b *builder) memoryOption(c component, name string, defaultMebibytes int64) int64 {
	return b.read.FlinkSize(c.memoryKey(name), defaultMebibytes*flinkconfig.Mebibyte)
}

// memoryFraction reads the share of a total that one part takes. It is kept below 1, so that the total is finite.
func (b *builder) memoryFraction(c component, name string) float64 {
	return min(b.readFactor(c.memoryKey(name), 0.1, 0), 0.99)
}

// processMemory returns a component's configured process size, or else derives the size from its parts as Flink does.
func (b *builder) processMemory(c component) int64 {
	metaspace := b.memoryOption(c, "jvm-metaspace.size", 256)
	minOverhead := b.memoryOption(c, "jvm-overhead.min", 192)
	if key := c.processSizeKey(); b.config.Has(key) {
		process := b.read.Size(key, flinkconfig.MaxSize)
		if process <= metaspace+minOverhead {
			b.read.ReportInvalid(key, "enough for the JVM's own needs", "give it 1024m or more; a bare number is bytes")
		}
		return process
	}

	flinkMemory := b.totalFlinkMemory(c)
	if flinkMemory == 0 {
		// A native JobManager sizes its TaskManagers itself. Given a task heap, it may take the managed memory from an
		// option that Stoker does not read.
		isSizedByFlink := c == taskManager && !b.isStandalone() && b.memoryOption(c, "task.heap.size", 0) != 0
		if !isSizedByFlink {
			b.findings.AddError(c.field()+".resource.memory", "no memory is given", flinkconfig.SizeRemedy)
		}
	}

	fraction := b.memoryFraction(c, "jvm-overhead.fraction")
	overhead := int64(float64(flinkMemory+metaspace) * fraction / (1 - fraction))
	overhead = min(max(overhead, minOverhead), b.memoryOption(c, "jvm-overhead.max", 1024))
	return flinkMemory + metaspace + overhead
}

// totalFlinkMemory returns the configured total Flink memory, or else the sum of its parts, or else 0.
func (b *builder) totalFlinkMemory(c component) int64 {
	total := b.memoryOption(c, "flink.size", 0)
	heap := b.memoryOption(c, "heap.size", 0)
	switch {
	case total != 0:
		return total
	case c == taskManager:
		return b.taskManagerMemoryFromParts()
	case heap > 0:
		return heap + b.memoryOption(c, "off-heap.size", 128)
	}
	return 0
}

// taskManagerMemoryFromParts returns the total Flink memory, or 0 unless both task heap and managed memory are set.
func (b *builder) taskManagerMemoryFromParts() int64 {
	if !b.config.Has(taskManager.memoryKey("task.heap.size")) || !b.config.Has(taskManager.memoryKey("managed.size")) {
		return 0
	}
	size := func(name string, defaultMebibytes int64) int64 {
		return b.memoryOption(taskManager, name, defaultMebibytes)
	}
	withoutNetwork := size("task.heap.size", 0) + size("managed.size", 0) + size("task.off-heap.size", 0) +
		size("framework.heap.size", 128) + size("framework.off-heap.size", 128)

	fraction := b.memoryFraction(taskManager, "network.fraction")
	network := int64(math.Ceil(float64(withoutNetwork) * fraction / (1 - fraction)))
	network = min(max(network, size("network.min", 64)), size("network.max", b.defaultMaxNetworkMebibytes()))
	return withoutNetwork + network
}

// taskManagerSpec splits a TaskManager's process memory into its parts.
func (b *builder) taskManagerSpec() autoscaler.TaskManagerSpec {
	// Flink validates these options itself, and may know values that Stoker does not.
	silent := *b
	silent.findings = new(finding.List)
	silent.read = maps.Clone(b.config).Reader(silent.findings)
	size := func(name string, defaultMebibytes int64) int64 {
		return silent.memoryOption(taskManager, name, defaultMebibytes) / flinkconfig.Mebibyte
	}
	share := func(name string, total, defaultMin, defaultMax int64) int64 {
		wanted := int64(silent.memoryFraction(taskManager, name+".fraction") * float64(total))
		return min(max(wanted, size(name+".min", defaultMin)), size(name+".max", defaultMax))
	}

	process := silent.processMemory(taskManager) / flinkconfig.Mebibyte
	memory := v1beta1.TaskManagerMemory{
		MetaspaceMiB:   size("jvm-metaspace.size", 256),
		OffHeapMiB:     size("framework.off-heap.size", 128) + size("task.off-heap.size", 0),
		JVMOverheadMiB: share("jvm-overhead", process, 192, 1024),
	}
	if configured := silent.totalFlinkMemory(taskManager) / flinkconfig.Mebibyte; configured > 0 {
		memory.JVMOverheadMiB = process - configured - memory.MetaspaceMiB
	}
	flinkMemory := process - memory.JVMOverheadMiB - memory.MetaspaceMiB
	managedFraction := silent.readFactor(taskManager.memoryKey("managed.fraction"), 0.4, 0)
	memory.ManagedMiB = size("managed.size", int64(managedFraction*float64(flinkMemory)))
	memory.NetworkMiB = share("network", flinkMemory, 64, b.defaultMaxNetworkMebibytes())
	memory.HeapMiB = flinkMemory - memory.ManagedMiB - memory.NetworkMiB - memory.OffHeapMiB

	const buffers = "taskmanager.network.memory."
	return autoscaler.TaskManagerSpec{
		Memory:            memory,
		Slots:             b.taskSlots(),
		BuffersPerChannel: int64(silent.read.NonNegativeInt(buffers+"buffers-per-channel", 2)),
		BuffersPerGate:    int64(silent.read.NonNegativeInt(buffers+"floating-buffers-per-gate", 8)),
		BufferBytes:       silent.read.FlinkSize(taskManager.memoryKey("segment-size"), 32<<10),
	}
}

// MemoryOptions returns the options that give a TaskManager exactly that memory, apart from its process size. An empty
// value stands for an option that must not be set. Flink gives the heap what the other parts leave.
func MemoryOptions(memory *v1beta1.TaskManagerMemory) map[string]string {
	options := map[string]string{taskManager.memoryKey("flink.size"): "", taskManager.memoryKey("task.heap.size"): ""}
	for name, mebibytes := range map[string]int64{
		"framework.heap.size": 0,
		"managed.size":        memory.ManagedMiB,
		"network.min":         memory.NetworkMiB,
		"network.max":         memory.NetworkMiB,
		"jvm-metaspace.size":  memory.MetaspaceMiB,
		"jvm-overhead.min":    memory.JVMOverheadMiB,
		"jvm-overhead.max":    memory.JVMOverheadMiB,
	} {
		options[taskManager.memoryKey(name)] = fmt.Sprintf("%dm", mebibytes)
	}
	return options
}

// applyTunedMemory replaces the TaskManagers' memory with the autoscaler's, if this start has any.
func (b *builder) applyTunedMemory() {
	memory := b.start.TaskManagerMemory
	if memory == nil {
		return
	}
	for key, text := range MemoryOptions(memory) {
		b.config.Remove(key)
		b.config.Set(key, text, "")
	}
	b.config.Set(taskManager.processSizeKey(), fmt.Sprintf("%dm", memory.TotalMiB()), "")
}

func (b *builder) defaultMaxNetworkMebibytes() int64 {
	if b.version < flinkconfig.V1_17 {
		return 1024
	}
	return flinkconfig.MaxSize / flinkconfig.Mebibyte
}
