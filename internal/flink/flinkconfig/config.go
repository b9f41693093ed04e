// Package flinkconfig models a Flink configuration: its keys, its layers of defaults, the syntax of its values, and
// its two file formats.
//
// A configuration holds options for Flink itself, and options for the operator, which package operatorconfig reads.
// "The Apache operator" is the Apache Flink Kubernetes Operator, whose manifests Stoker accepts.
package flinkconfig

import (
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// Value is the value of one option.
type Value struct {
	Text string
	// Items is not nil for a list. Each file format has its own way to write a list.
	Items []string
	// Field names where the value came from, usually a field of the manifest, so that a finding can point to it.
	Field string
	// Rejected is true if a Reader has warned that the value is invalid, and has not used the value.
	Rejected bool
}

// IsFromSpec reports whether the value is written in the resource's own spec.
func (v Value) IsFromSpec() bool { return strings.HasPrefix(v.Field, "spec.") }

// Config holds options by key. Its methods find an option under any of the option's names; indexing the map does not.
type Config map[string]Value

// nameInUse returns the name under which an option is set, or the key itself if the option is absent.
func (c Config) nameInUse(key string) string {
	for _, name := range AllNames(key) {
		if _, isSet := c[name]; isSet {
			return name
		}
	}
	return key
}

// Lookup returns an option's value, which is zero if the option is absent.
func (c Config) Lookup(key string) Value { return c[c.nameInUse(key)] }

// Get returns an option's text without surrounding white space.
func (c Config) Get(key string) string { return strings.TrimSpace(c.Lookup(key).Text) }

// Has reports whether an option has a value that is not blank.
func (c Config) Has(key string) bool { return c.Get(key) != "" }

// Keys returns the keys in sorted order.
func (c Config) Keys() []string { return slices.Sorted(maps.Keys(c)) }

// Remove deletes an option under all of its names.
func (c Config) Remove(key string) {
	for _, name := range AllNames(key) {
		delete(c, name)
	}
}

// Set replaces an option. It does nothing if text is empty.
func (c Config) Set(key, text, field string) {
	if text != "" {
		c.Remove(key)
		c[key] = Value{Text: text, Field: field}
	}
}

// SetList sets an option to a list. It does nothing if the list is empty.
func (c Config) SetList(key string, items []string, field string) {
	if len(items) > 0 {
		c[key] = Value{Text: joinEscaped(items, ';'), Items: items, Field: field}
	}
}

// SetDefault sets an option unless the option has a value already.
func (c Config) SetDefault(key, text string) {
	if !c.Has(key) {
		c.Set(key, text, "")
	}
}

// WithPrefix returns the texts of the options whose keys start with the prefix, by the rest of their keys.
func (c Config) WithPrefix(prefix string) map[string]string {
	found := map[string]string{}
	for key, value := range c {
		if name, hasPrefix := strings.CutPrefix(key, prefix); hasPrefix {
			found[name] = value.Text
		}
	}
	return found
}

// HasHA reports whether any type of high availability (HA) is on.
func (c Config) HasHA() bool {
	return c.Has(KeyHAType) && !strings.EqualFold(c.Get(KeyHAType), "none")
}

// HasKubernetesHA reports whether Flink keeps its HA data in ConfigMaps.
func (c Config) HasKubernetesHA() bool {
	const factoryClass = "org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory"
	haType := c.Get(KeyHAType)
	return strings.EqualFold(haType, "kubernetes") || strings.EqualFold(haType, factoryClass)
}

// HighAvailability returns where Flink keeps its HA data.
func (c Config) HighAvailability() v1beta1.HighAvailability {
	switch {
	case c.HasKubernetesHA():
		return v1beta1.HAKubernetes
	case c.HasHA():
		return v1beta1.HAOther
	}
	return v1beta1.HANone
}

// IsReactive reports whether the scheduler is in reactive mode, in which a job uses all the slots that there are.
func (c Config) IsReactive() bool { return strings.EqualFold(c.Get(KeySchedulerMode), "reactive") }
