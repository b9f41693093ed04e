package flinkconfig

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"stoker.dev/stoker/internal/manifest/finding"
)

// Reader reads typed values from a Config. Its methods return the fallback for an absent option. For an invalid value
// they add a finding, as Reject describes, and return the fallback too, so that the other checks can go on.
type Reader struct {
	Config   Config
	Findings *finding.List
}

// Reader returns a Reader that adds to the findings.
func (c Config) Reader(findings *finding.List) Reader { return Reader{Config: c, Findings: findings} }

// SilentReader returns a Reader that discards its findings.
func (c Config) SilentReader() Reader { return c.Reader(new(finding.List)) }

// Bool reads true or false. An invalid value counts as false, except for a safety flag, where it counts as true.
func (r Reader) Bool(key string, fallback bool) bool {
	switch strings.ToLower(r.Config.Get(key)) {
	case "":
		return fallback
	case "true":
		return true
	case "false":
		return false
	}
	r.Reject(key, Quote(r.Config.Get(key))+" is not a boolean", "write true or false", "it counts as false")
	return slices.Contains(safetyFlags, key)
}

// Enum reads one of the choices, without regard to case. The choices are in upper case, and the first is the default.
func (r Reader) Enum(key string, choices ...string) string {
	value := strings.ToUpper(r.Config.Get(key))
	if slices.Contains(choices, value) {
		return value
	}
	if value != "" {
		r.ReportInvalid(key, "one of its values", "write one of "+strings.Join(choices, ", "))
	}
	return choices[0]
}

// CheckEnum adds an error if a field of a manifest is set to anything but one of the choices.
func CheckEnum(findings *finding.List, field, value string, choices ...string) {
	if value != "" && !slices.Contains(choices, value) {
		findings.AddError(field, fmt.Sprintf("%q is not one of its values", value),
			"write one of "+strings.Join(choices, ", "))
	}
}

// PositiveInt reads a Java int of at least 1.
func (r Reader) PositiveInt(key string, fallback int32) int32 { return r.intAtLeast(key, fallback, 1) }

// NonNegativeInt reads a Java int of at least 0.
func (r Reader) NonNegativeInt(key string, fallback int32) int32 {
	return r.intAtLeast(key, fallback, 0)
}

func (r Reader) intAtLeast(key string, fallback, minValue int32) int32 {
	if !r.Config.Has(key) {
		return fallback
	}
	value, err := strconv.ParseInt(r.Config.Get(key), 10, 32)
	if err != nil || int32(value) < minValue {
		r.ReportInvalid(key, "a whole number in range", fmt.Sprintf("write one from %d to %d", minValue, math.MaxInt32))
		return fallback
	}
	return int32(value)
}

// Unbounded is the maxValue of a Float that has no upper bound.
const Unbounded = math.MaxFloat64

// Float reads a Java double, which may end in d or f, from minValue to maxValue.
func (r Reader) Float(key string, fallback, minValue, maxValue float64) float64 {
	text := r.Config.Get(key)
	if text == "" {
		return fallback
	}
	if strings.ContainsAny(text[len(text)-1:], "dDfF") {
		text = text[:len(text)-1]
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && value >= minValue && value <= maxValue {
		return value
	}

	remedy := fmt.Sprintf("write one from %g to %g", minValue, maxValue)
	if maxValue == Unbounded {
		remedy = fmt.Sprintf("write one of at least %g", minValue)
	}
	r.ReportInvalid(key, "a number in range", remedy)
	return fallback
}

// Duration reads a duration in any form that Flink accepts.
func (r Reader) Duration(key string, fallback time.Duration) time.Duration {
	const remedy = "write a whole number and a unit, such as 30 s, 5 min or 1 d"
	return readParsed(r, key, fallback, ParseDuration, "a duration", remedy)
}

// Size reads a number of bytes in any form that the Apache operator accepts for a pod's memory.
func (r Reader) Size(key string, fallback int64) int64 {
	return readParsed(r, key, fallback, ParseSize, "a size", SizeRemedy)
}

// FlinkSize reads a number of bytes from an option that reaches Flink unchanged, and so must be in Flink's own form.
func (r Reader) FlinkSize(key string, fallback int64) int64 {
	const remedy = "write a whole number and one of Flink's units, like 1536m or 2g"
	return readParsed(r, key, fallback, parseFlinkSize, "a size", remedy)
}

func readParsed[T any](r Reader, key string, fallback T, parse func(string) (T, bool), expected, remedy string) T {
	if !r.Config.Has(key) {
		return fallback
	}
	value, ok := parse(r.Config.Get(key))
	if !ok {
		r.ReportInvalid(key, expected, remedy)
		return fallback
	}
	return value
}

// List reads a list that is written as a YAML list, as inline YAML, or in Flink's own syntax.
func (r Reader) List(key string) []string {
	if value := r.Config.Lookup(key); value.Items != nil {
		return value.Items
	}
	if items, isInlineYAML := parseInlineList(r.Config.Get(key)); isInlineYAML {
		return items
	}
	return SplitEscaped(r.Config.Get(key), ';')
}

// Map reads a map, which Flink accepts as one option or as a separate option for each of the map's keys.
func (r Reader) Map(key string) map[string]string {
	if !r.Config.Has(key) {
		return r.Config.WithPrefix(key + ".")
	}
	return r.ParseMap(key, r.Config.Get(key))
}

// ParseMap reads a map from text that is all or part of the option's value.
func (r Reader) ParseMap(key, text string) map[string]string {
	if pairs, isInlineYAML := parseInlineMap(text); isInlineYAML {
		return pairs
	}

	pairs := map[string]string{}
	for _, pair := range SplitEscaped(text, ',') {
		parts := SplitEscaped(pair, ':')
		if len(parts) != 2 {
			// The finding does not quote the text, which may hold a secret.
			r.Findings.AddError(r.Config.Lookup(key).Field, "this is not a map as Flink writes one",
				"write it like a:1,b:2, with single quotes round a value that has a colon or a comma")
			continue
		}
		pairs[parts[0]] = parts[1]
	}
	return pairs
}

// MergeParallelismOverrides merges the autoscaler's parallelism for each vertex over the configured overrides.
func (r Reader) MergeParallelismOverrides(overrides map[string]int32) {
	if len(overrides) == 0 {
		return
	}
	merged := r.Map(KeyParallelismOverrides)
	for vertexID, parallelism := range overrides {
		merged[vertexID] = fmt.Sprint(parallelism)
	}

	var pairs []string
	for _, vertexID := range slices.Sorted(maps.Keys(merged)) {
		pairs = append(pairs, vertexID+":"+merged[vertexID])
	}
	r.Config.Set(KeyParallelismOverrides, strings.Join(pairs, ","), r.Config[KeyParallelismOverrides].Field)
}
