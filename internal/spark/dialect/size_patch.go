package dialect

import (
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/limits"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// SizeFields holds the paths, below the spec, of the fields that set a role's size. A size without a field is set in
// spec.sparkConf.
type SizeFields struct {
	Heap, Overhead, Cores, CPURequest, Count string
	// MemoryLimit is an optional limit above the request, and PodMemory is the total from which the API derives the heap.
	MemoryLimit, PodMemory string
}

// SizePatch returns the patch of a spec that changes the sizes of its plan to others. The kind must have SizeFields.
func (k *JobKind) SizePatch(plan *Plan, to sizing.Sizes) (patch manifest.MergePatch) {
	from, conf := plan.Job.Sizes(plan.Objects), plan.Job.Conf
	// A property that the manifest has in sparkConf stays there.
	pathOf := func(key, field string) (path []string, isProperty bool) {
		if field == "" || strings.HasPrefix(conf[key].Field, "spec.sparkConf") {
			return []string{"sparkConf", key}, true
		}
		return strings.Split(field, "."), false
	}
	setText := func(key, field, value string) {
		path, _ := pathOf(key, field)
		manifest.SetField(&patch, value, path...)
	}
	setNumber := func(key, field string, value int64) {
		if path, isProperty := pathOf(key, field); isProperty {
			setText(key, field, strconv.FormatInt(value, 10))
		} else {
			manifest.SetField(&patch, value, path...)
		}
	}

	for _, role := range sizing.Roles {
		before, after, fields := from.Pod(role), to.Pod(role), k.SizeFields(role)
		if before.Heap != after.Heap || before.Overhead != after.Overhead || before.Python != after.Python {
			setText(role.Key("memory"), fields.Heap, sizing.FormatForSpark(after.Heap))
			setText(role.Key("memoryOverhead"), fields.Overhead, sizing.FormatForSpark(after.Overhead))
			setPodMemory(&patch, plan, role, fields, after)
		}
		if before.Python != after.Python {
			setText(sizing.KeyPySparkMemory, "", sizing.FormatForSpark(after.Python))
		}
		if before.Count != after.Count {
			setNumber(sparkconf.KeyExecutorInstances, fields.Count, after.Count)
		}
		if before.Cores != after.Cores {
			setNumber(role.Key("cores"), fields.Cores, after.Cores)
			key := role.KubernetesKey("request.cores")
			if request, err := limits.ParseQuantity(conf.Get(key)); err == nil && request.CmpInt64(after.Cores) > 0 {
				setText(key, fields.CPURequest, strconv.FormatInt(after.Cores, 10))
			}
		}
	}
	return patch
}

// setPodMemory keeps the fields for a pod's whole memory in line with its new parts.
func setPodMemory(
	patch *manifest.MergePatch, plan *Plan, role sparkconf.Role, fields SizeFields, size *sizing.PodSize,
) {
	spec, total := &plan.Job.Driver, sizing.FormatMiB(size.Total()-size.Sidecars)
	if role == sparkconf.Executor {
		spec = &plan.Job.Executor
	}
	if fields.PodMemory != "" {
		manifest.SetField(patch, total, strings.Split(fields.PodMemory, ".")...)
	}
	if fields.MemoryLimit != "" && spec.MemoryLimit.Value != "" {
		manifest.SetField(patch, total, strings.Split(fields.MemoryLimit, ".")...)
	}
}
