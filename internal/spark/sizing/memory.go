package sizing

import (
	"fmt"
	"math"
	"regexp"
	"strconv"

	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const (
	defaultHeap        = sparkconf.GiB
	defaultMinOverhead = 384 * sparkconf.MiB
	// minHeap is the least that Spark starts with: one and a half times the 300 MiB that it reserves for itself.
	minHeap = 450 * sparkconf.MiB
	// minLimitInBytes is the number from which a memory limit without a unit is read as bytes, as Kubernetes does,
	// instead of MiB. In MiB it would be 16 TiB.
	minLimitInBytes = 1 << 24

	keyOffHeapEnabled = "spark.memory.offHeap.enabled"
	keyOffHeapSize    = "spark.memory.offHeap.size"

	// KeyPySparkMemory limits the memory of an executor's Python workers.
	KeyPySparkMemory = "spark.executor.pyspark.memory"
)

// podMemory is the memory that one pod of a role needs, in MiB.
type podMemory struct {
	heap, overhead, offHeap, python int64
}

func (m podMemory) total() int64 {
	return m.heap + m.overhead + m.offHeap + m.python
}

// computeMemory returns the memory of a role's pod, exactly as Spark computes it. Nothing else computes it.
func (c *Calculator) computeMemory(role sparkconf.Role) podMemory {
	heap := c.read.Size(role.Key("memory"), defaultHeap, sparkconf.MiB)
	hasPods := role == sparkconf.Driver || c.job.HasExecutorPods
	if heap < minHeap && hasPods && !c.conf.Has("spark.testing.reservedMemory") {
		c.read.RejectValue(role.Key("memory"), "enough for Spark to start", "give it at least 450m")
	}

	memory := podMemory{heap: heap.MiB(), overhead: c.overheadMiB(role, heap.MiB())}
	if role == sparkconf.Driver {
		return memory
	}

	if c.read.Bool(keyOffHeapEnabled) {
		memory.offHeap = c.read.Size(keyOffHeapSize, 0, sparkconf.Byte).MiB()
		if memory.offHeap == 0 {
			c.findings.AddError(c.conf[keyOffHeapEnabled].Field, "off-heap memory is on but has less than 1 MiB",
				"set spark.memory.offHeap.size, with a unit, as in 512m")
		}
	}
	if c.job.IsPython {
		memory.python = c.read.Size(KeyPySparkMemory, 0, sparkconf.MiB).MiB()
	}
	return memory
}

// OverheadMiB returns the memory overhead that a pod of that role gets.
func (c *Calculator) OverheadMiB(role sparkconf.Role) int64 { return c.computeMemory(role).overhead }

// overheadMiB returns a role's memoryOverhead. The default is a fraction of the heap, but no less than a minimum.
func (c *Calculator) overheadMiB(role sparkconf.Role, heapMiB int64) int64 {
	minOverhead := defaultMinOverhead
	if key := role.Key("minMemoryOverhead"); c.read.IsSetAndSupported(key, c.job.Version, 4, 0) {
		minOverhead = c.read.Size(key, minOverhead, sparkconf.MiB)
	}
	defaultMiB := max(int64(c.overheadFactor(role)*float64(heapMiB)), minOverhead.MiB())
	defaultOverhead := sparkconf.Size(min(defaultMiB, sparkconf.MaxSize.MiB())) * sparkconf.MiB
	return c.read.Size(role.Key("memoryOverhead"), defaultOverhead, sparkconf.MiB).MiB()
}

func (c *Calculator) overheadFactor(role sparkconf.Role) float64 {
	key := role.Key("memoryOverheadFactor")
	if !c.read.IsSetAndSupported(key, c.job.Version, 3, 3) {
		key = sparkconf.KeyOverheadFactor
	}
	factor, err := strconv.ParseFloat(c.conf.Get(key), 64)
	if err != nil || math.IsNaN(factor) || factor < 0 || factor > 100 {
		c.read.RejectValue(key, "a factor from 0 to 100", "write it like 0.2")
		return 0
	}
	return factor
}

// memoryLimitMiB validates and returns the memory limit that the manifest asks for. The default is the request.
func (c *Calculator) memoryLimitMiB(limit sparkconf.Setting, requestMiB int64) int64 {
	if limit.Value == "" {
		return requestMiB
	}
	defaultUnit := sparkconf.MiB
	if number, err := strconv.ParseInt(limit.Value, 10, 64); err == nil && number >= minLimitInBytes {
		defaultUnit = sparkconf.Byte
	}

	size, err := sparkconf.ParseSize(limit.Value, defaultUnit)
	switch {
	case err != nil:
		c.findings.AddError(limit.Field, err.Error(), sparkconf.SizeRemedy)
	case size.MiB() < requestMiB:
		c.findings.AddError(limit.Field,
			fmt.Sprintf("%q is below the %dMi that heap and overhead request", limit.Value, requestMiB),
			"raise the limit or lower the memory")
	}
	return max(size.MiB(), requestMiB)
}

// RaiseOverheadToMemoryLimit applies RoleSpec.MemoryLimit to a pod that Spark creates. Spark sets the limit equal to
// the request, so the only way to a higher limit is more overhead.
func (c *Calculator) RaiseOverheadToMemoryLimit(pod *sparkpod.Builder) {
	memory := c.computeMemory(pod.Role)
	limit := c.memoryLimitMiB(pod.MemoryLimit, memory.total())
	if extra := limit - memory.total(); extra > 0 {
		c.conf.SetValue(pod.Role.Key("memoryOverhead"), FormatForSpark(memory.overhead+extra))
		c.findings.AddWarning(pod.MemoryLimit.Field,
			fmt.Sprintf("Spark keeps the %s's request and limit equal, so the request rises to %dMi too",
				pod.Role, limit),
			"set the overhead in its place to say so")
	}
}

var jvmSizePattern = regexp.MustCompile(`^\d+[kmgtKMGT]$`)

// NormalizeMemoryProperties rewrites sizes such as 1.5Gi in the only form that Spark and the JVM's -Xmx both read as
// sparkconf.ParseSize does.
func (c *Calculator) NormalizeMemoryProperties() {
	normalize := func(key string, defaultUnit sparkconf.Size) {
		if !c.conf.Has(key) || jvmSizePattern.MatchString(c.conf[key].Value) {
			return
		}
		if size, err := sparkconf.ParseSize(c.conf[key].Value, defaultUnit); err == nil {
			c.conf.SetValue(key, FormatForSpark(size.MiB()))
		}
	}

	for _, role := range Roles {
		for _, name := range []string{"memory", "memoryOverhead", "minMemoryOverhead"} {
			normalize(role.Key(name), sparkconf.MiB)
		}
	}
	normalize(KeyPySparkMemory, sparkconf.MiB)
	normalize(keyOffHeapSize, sparkconf.Byte)
}
