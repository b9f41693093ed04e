package spark

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	defaultHeap        = GiB
	defaultMinOverhead = 384 * MiB
	// Spark refuses to start with less than one and a half times the 300 MiB that it reserves for itself.
	smallestHeap = 450 * MiB
	// A bare memory limit this large is a Kubernetes quantity in bytes: as MiB it would be 16 TiB.
	bareBytesFrom = 1 << 24
)

// memory is what one pod of a role needs, in MiB.
type memory struct {
	heap, overhead, offHeap, python int64
}

func (m memory) total() int64 { return m.heap + m.overhead + m.offHeap + m.python }

// memoryOf is the one calculator of a pod's memory. It follows Spark to the MiB.
func (b *builder) memoryOf(role RoleName) memory {
	heap := b.size(role.Key("memory"), defaultHeap, MiB)
	if heap < smallestHeap && (role == Driver || !b.makesNoPods()) && !b.conf.Has("spark.testing.reservedMemory") {
		b.refuseValue(role.Key("memory"), "enough for Spark to start", "give it at least 450m")
	}
	m := memory{heap: heap.MiB()}

	least := defaultMinOverhead
	if b.keyExistsFrom(role.Key("minMemoryOverhead"), 4, 0) {
		least = b.size(role.Key("minMemoryOverhead"), least, MiB)
	}
	factorKey := KeyOverheadFactor
	if b.keyExistsFrom(role.Key("memoryOverheadFactor"), 3, 3) {
		factorKey = role.Key("memoryOverheadFactor")
	}
	derived := max(int64(b.factor(factorKey)*float64(m.heap)), least.MiB())
	m.overhead = b.size(role.Key("memoryOverhead"), Size(min(derived, maxSize.MiB()))*MiB, MiB).MiB()

	if role == Executor && b.flag("spark.memory.offHeap.enabled") {
		m.offHeap = b.size("spark.memory.offHeap.size", 0, Byte).MiB()
		if m.offHeap == 0 {
			b.findings.Refuse(b.conf["spark.memory.offHeap.enabled"].Field, "off-heap memory is on but has less than 1 MiB",
				"set spark.memory.offHeap.size, with a unit, as in 512m")
		}
	}
	if role == Executor && b.language == Python {
		m.python = b.size("spark.executor.pyspark.memory", 0, MiB).MiB()
	}
	return m
}

func (b *builder) factor(key string) float64 {
	factor, err := strconv.ParseFloat(b.conf.Get(key), 64)
	if err != nil || !(factor >= 0 && factor <= 100) {
		b.refuseValue(key, "a factor from 0 to 100", "write it like 0.2")
		return 0
	}
	return factor
}

var jvmSize = regexp.MustCompile(`^\d+[kmgtKMGT]$`)

// respellSizes rewrites sizes in the one form that both Spark and the JVM's -Xmx read as we do.
func (b *builder) respellSizes() {
	respell := func(key string, bare Size) {
		if !b.conf.Has(key) || jvmSize.MatchString(b.conf[key].Value) {
			return
		}
		if size, err := ParseSize(b.conf[key].Value, bare); err == nil {
			b.conf.Set(key, fmt.Sprintf("%dm", size.MiB()), b.conf[key].Field)
		}
	}
	for _, role := range []RoleName{Driver, Executor} {
		for _, name := range []string{"memory", "memoryOverhead", "minMemoryOverhead"} {
			respell(role.Key(name), MiB)
		}
	}
	respell("spark.executor.pyspark.memory", MiB)
	respell("spark.memory.offHeap.size", Byte)
}

// memoryLimit returns the limit that the manifest asks for in MiB, or else the request.
func (b *builder) memoryLimit(limit Setting, request int64) int64 {
	if limit.Value == "" {
		return request
	}
	bare := MiB
	if number, err := strconv.ParseInt(limit.Value, 10, 64); err == nil && number >= bareBytesFrom {
		bare = Byte
	}
	size, err := ParseSize(limit.Value, bare)
	switch {
	case err != nil:
		b.findings.Refuse(limit.Field, err.Error(), sizeRemedy)
	case size.MiB() < request:
		b.findings.Refuse(limit.Field, fmt.Sprintf("%q is below the %dMi that heap and overhead request", limit.Value, request),
			"raise the limit or lower the memory")
	}
	return max(size.MiB(), request)
}

// cpuOf returns a role's CPU request, and its limit if the configuration sets one.
func (b *builder) cpuOf(pod *draft) (resource.Quantity, *resource.Quantity) {
	role := pod.role
	request := resource.NewQuantity(int64(b.integer(role.Key("cores"), 1, 1, math.MaxInt32)), resource.DecimalSI)
	if asked := b.quantity(role.KubernetesKey("request.cores"), "500m or 2"); asked != nil {
		request = asked
	}
	limitKey := role.KubernetesKey("limit.cores")
	limit := b.quantity(limitKey, "500m or 2")

	effective, field := limit, b.conf[limitKey].Field
	if inTemplate, ok := pod.container.Resources.Limits[corev1.ResourceCPU]; ok && limit == nil && !pod.KeepsResources {
		effective, field = &inTemplate, pod.templateField()
	}
	if effective != nil && effective.Cmp(*request) < 0 {
		b.findings.Refuse(field, fmt.Sprintf("the CPU limit %q is below the request of %s", effective, request),
			"raise the limit or lower the request, which is the number of cores unless it is set")
	}
	return *request, limit
}

// devicesOf returns the limits that spark.<role>.resource.<name>.amount and .vendor ask for.
func (b *builder) devicesOf(role RoleName) corev1.ResourceList {
	devices := corev1.ResourceList{}
	prefix := role.Key("resource.")
	for _, e := range b.conf.under(prefix) {
		name, ok := strings.CutSuffix(e.name, ".amount")
		if !ok {
			continue
		}
		vendor := b.conf.Get(prefix + name + ".vendor")
		if vendor == "" {
			b.findings.Refuse(e.Field, "the resource has no vendor", "set "+prefix+name+".vendor, as in nvidia.com")
			continue
		}
		if amount := b.integer(prefix+e.name, 0, 0, math.MaxInt32); amount > 0 {
			devices[corev1.ResourceName(vendor+"/"+name)] = *resource.NewQuantity(int64(amount), resource.DecimalSI)
		}
	}
	return devices
}

func mebibytes(n int64) resource.Quantity {
	return *resource.NewQuantity(n*int64(MiB), resource.BinarySI)
}

func (b *builder) addResources(d *draft, memoryLimit Setting) {
	resources := &d.container.Resources
	if d.KeepsResources {
		defer keepResources(resources, resources.DeepCopy())
	}
	request, limit := b.cpuOf(d)
	put(&resources.Requests, corev1.ResourceCPU, request)
	if limit != nil {
		put(&resources.Limits, corev1.ResourceCPU, *limit)
	}
	memory := b.memoryOf(d.role).total()
	put(&resources.Requests, corev1.ResourceMemory, mebibytes(memory))
	put(&resources.Limits, corev1.ResourceMemory, mebibytes(b.memoryLimit(memoryLimit, memory)))
	maps.Copy(resources.Limits, b.devicesOf(d.role))
}

// keepResources puts back request and limit together, for each resource that was given either.
func keepResources(resources, given *corev1.ResourceRequirements) {
	isGiven := func(name corev1.ResourceName, _ resource.Quantity) bool {
		_, requested := given.Requests[name]
		_, limited := given.Limits[name]
		return requested || limited
	}
	maps.DeleteFunc(resources.Requests, isGiven)
	maps.DeleteFunc(resources.Limits, isGiven)
	maps.Copy(resources.Requests, given.Requests)
	maps.Copy(resources.Limits, given.Limits)
}
