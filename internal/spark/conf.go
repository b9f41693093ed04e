package spark

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/bounds"
	"stoker.dev/stoker/internal/finding"
)

// Setting is a value, with the field of the manifest that it came from so that a finding can name it.
type Setting struct {
	Value string
	Field string
}

// Conf is a set of Spark properties.
type Conf map[string]Setting

// The properties that more than one file, or a dialect, refers to.
const (
	KeyMaster            = "spark.master"
	KeyAppID             = "spark.app.id"
	KeyImage             = "spark.kubernetes.container.image"
	KeyImagePullPolicy   = "spark.kubernetes.container.image.pullPolicy"
	KeyImagePullSecrets  = "spark.kubernetes.container.image.pullSecrets"
	KeyDriverPodName     = "spark.kubernetes.driver.pod.name"
	KeyDriverMaster      = "spark.kubernetes.driver.master"
	KeyOverheadFactor    = "spark.kubernetes.memoryOverheadFactor"
	KeyExecutorInstances = "spark.executor.instances"
	KeyDynamicAllocation = "spark.dynamicAllocation.enabled"
	KeyJars              = "spark.jars"
	KeyFiles             = "spark.files"
	KeyPyFiles           = "spark.submit.pyFiles"
	KeyArchives          = "spark.archives"
	KeyPackages          = "spark.jars.packages"
	KeyScheduler         = "spark.kubernetes.scheduler.name"
	PrefixNodeSelector   = "spark.kubernetes.node.selector."
	keyNamespace         = "spark.kubernetes.namespace"
	keyAppName           = "spark.app.name"
)

// Set sets a property.
func (c Conf) Set(key, value, field string) { c[key] = Setting{Value: value, Field: field} }

// SetGiven sets a property from a field, unless that field is empty.
func (c Conf) SetGiven(key, value, field string) {
	if value != "" {
		c.Set(key, value, field)
	}
}

// SetDefault sets a property that is not set yet.
func (c Conf) SetDefault(key, value string) {
	if !c.Has(key) {
		c.Set(key, value, "")
	}
}

// Has reports whether a property is set.
func (c Conf) Has(key string) bool {
	_, ok := c[key]
	return ok
}

// Get returns a property's value as the driver will read it, without space at either end.
func (c Conf) Get(key string) string { return strings.TrimSpace(c[key].Value) }

// IsTrue reports whether a property is set to true.
func (c Conf) IsTrue(key string) bool { return strings.EqualFold(c.Get(key), "true") }

// List returns the items of a comma-separated property.
func (c Conf) List(key string) []string {
	var items []string
	for item := range strings.SplitSeq(c[key].Value, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Port returns a property that holds a fixed port, and refuses any other value.
func (c Conf) Port(key string, fallback int32, findings *finding.List) int32 {
	return reader{c, findings}.integer(key, fallback, 1, 65535)
}

// firstSet returns the first of the keys that is set, or else the last.
func (c Conf) firstSet(keys ...string) string {
	for _, key := range keys {
		if c.Has(key) {
			return key
		}
	}
	return keys[len(keys)-1]
}

// entry is a property under some prefix; name is the rest of its key.
type entry struct {
	name string
	Setting
}

// under returns the properties that start with prefix, sorted so that the same job gives the same objects.
func (c Conf) under(prefix string) []entry {
	var entries []entry
	for key, setting := range c {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			entries = append(entries, entry{name, setting})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries
}

func (c Conf) sortedKeys() []string { return slices.Sorted(maps.Keys(c)) }

// reader reads typed values out of a Conf. A bad one is refused, and the fallback lets the other checks go on.
type reader struct {
	conf     Conf
	findings *finding.List
}

func (r reader) refuseValue(key, expected, remedy string) {
	r.findings.Refuse(r.conf[key].Field, fmt.Sprintf("%q is not %s", r.conf[key].Value, expected), remedy)
}

func (r reader) text(key, fallback string) string {
	if value := r.conf.Get(key); value != "" {
		return value
	}
	return fallback
}

func (r reader) flag(key string) bool {
	if r.conf.Has(key) && !r.conf.IsTrue(key) && !strings.EqualFold(r.conf.Get(key), "false") {
		r.refuseValue(key, "a boolean", "write true or false")
	}
	return r.conf.IsTrue(key)
}

func (r reader) integer(key string, fallback, lowest, highest int32) int32 {
	if !r.conf.Has(key) {
		return fallback
	}
	value, err := strconv.ParseInt(r.conf.Get(key), 10, 32)
	if err != nil || int32(value) < lowest || int32(value) > highest {
		r.refuseValue(key, "a whole number in range", fmt.Sprintf("write one from %d to %d", lowest, highest))
		return fallback
	}
	return int32(value)
}

func (r reader) size(key string, fallback, bare Size) Size {
	if !r.conf.Has(key) {
		return fallback
	}
	size, err := ParseSize(r.conf[key].Value, bare)
	if err != nil {
		r.findings.Refuse(r.conf[key].Field, err.Error(), sizeRemedy)
		return fallback
	}
	return size
}

const sizeRemedy = "write it like 512m, 4g, 4Gi or 1.5g"

// quantity returns nil for a property that is unset.
func (r reader) quantity(key, example string) *resource.Quantity {
	if !r.conf.Has(key) {
		return nil
	}
	quantity, err := bounds.Quantity(r.conf.Get(key))
	if err != nil || quantity.Sign() < 0 {
		r.refuseValue(key, "a Kubernetes quantity", "write it like "+example)
		return nil
	}
	return &quantity
}
