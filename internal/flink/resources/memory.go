package resources

import (
	"math"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// This file follows Flink's memory model. The process memory is the total Flink memory, the JVM's metaspace and the
// JVM's overhead. All results are in bytes.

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

	defaultMaxNetwork := int64(flinkconfig.MaxSize / flinkconfig.Mebibyte)
	if b.version < flinkconfig.V1_17 {
		defaultMaxNetwork = 1024
	}
	fraction := b.memoryFraction(taskManager, "network.fraction")
	network := int64(math.Ceil(float64(withoutNetwork) * fraction / (1 - fraction)))
	network = min(max(network, size("network.min", 64)), size("network.max", defaultMaxNetwork))
	return withoutNetwork + network
}
