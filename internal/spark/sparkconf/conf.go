// Package sparkconf reads and writes Spark configuration: properties, the properties file, memory sizes and versions.
//
// Each property remembers the manifest field that it came from, so that a validation finding can name that field.
package sparkconf

import (
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/manifest/finding"
)

// Setting is a value together with the manifest field that it came from.
type Setting struct {
	Value string
	Field string
}

// Conf is a set of Spark properties, by key.
type Conf map[string]Setting

// Set sets a property and records the manifest field that it came from.
func (c Conf) Set(key, value, field string) {
	c[key] = Setting{Value: value, Field: field}
}

// SetValue sets a property and keeps the manifest field of the value that it replaces, for later findings.
func (c Conf) SetValue(key, value string) {
	c.Set(key, value, c[key].Field)
}

// SetIfNotEmpty sets a property unless the value is empty.
func (c Conf) SetIfNotEmpty(key, value, field string) {
	if value != "" {
		c.Set(key, value, field)
	}
}

// SetDefault sets a property unless it is already set.
func (c Conf) SetDefault(key, value string) {
	if !c.Has(key) {
		c.Set(key, value, "")
	}
}

// Has reports whether a property is set, even to an empty value.
func (c Conf) Has(key string) bool {
	_, ok := c[key]
	return ok
}

// Get returns a property's value as the driver will read it, without leading or trailing white space.
func (c Conf) Get(key string) string {
	return strings.TrimSpace(c[key].Value)
}

// GetOr returns a property's value, or the fallback if the property is unset or empty.
func (c Conf) GetOr(key, fallback string) string {
	if value := c.Get(key); value != "" {
		return value
	}
	return fallback
}

// IsTrue reports whether a property is set to true.
func (c Conf) IsTrue(key string) bool {
	return strings.EqualFold(c.Get(key), "true")
}

// List returns the items of a comma-separated property.
func (c Conf) List(key string) []string {
	return SplitList(c[key].Value)
}

// SplitList splits a comma-separated value, trims each item and drops the empty ones.
func SplitList(value string) []string {
	var items []string
	for item := range strings.SplitSeq(value, ",") {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	return items
}

// Port returns a property that holds a fixed port. For any other value it adds an error and returns the fallback.
func (c Conf) Port(key string, fallback int32, findings *finding.List) int32 {
	return NewReader(c, findings).Int32(key, fallback, 1, MaxPort)
}

// FirstSetKey returns the first of the keys that is set, or the last key if none is.
func (c Conf) FirstSetKey(keys ...string) string {
	for _, key := range keys {
		if c.Has(key) {
			return key
		}
	}
	return keys[len(keys)-1]
}

// Entry is a property whose key starts with a given prefix.
type Entry struct {
	// Name is the rest of the key, after the prefix.
	Name string
	Setting
}

// WithPrefix returns the properties whose keys start with the prefix. They are sorted by key, so that the same job
// always gives the same objects.
func (c Conf) WithPrefix(prefix string) []Entry {
	var entries []Entry
	for key, setting := range c {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			entries = append(entries, Entry{Name: name, Setting: setting})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// SortedKeys returns all keys in alphabetical order.
func (c Conf) SortedKeys() []string {
	return slices.Sorted(maps.Keys(c))
}
