package flinkconfig

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"
)

// This file compares configurations that different programs have written, and that may spell one meaning differently.

// commonRenames holds the newer names of options that Stoker does not read, but that are often among an operator's
// defaults.
var commonRenames = map[string]string{
	"state.backend":                "state.backend.type",
	"state.backend.incremental":    "execution.checkpointing.incremental",
	"state.backend.local-recovery": "execution.state-recovery.from-local",
	"state.checkpoint-storage":     "execution.checkpointing.storage",
	"restart-strategy":             "restart-strategy.type",
	"env.java.opts":                "env.java.opts.all",
}

// CanonicalName returns the newest known name of an option. Unlike NewerName, it also knows common options that Stoker
// does not read.
func CanonicalName(key string) string {
	if newer, isRenamed := commonRenames[key]; isRenamed {
		return newer
	}
	if name, isAkka := strings.CutPrefix(key, "akka."); isAkka {
		return "pekko." + name
	}
	return NewerName(key)
}

// WithCanonicalNames returns a copy in which each option is under its CanonicalName. Where both names of an option are
// set, the newer name wins, as in Flink.
func (c Config) WithCanonicalNames() Config {
	canonical := Config{}
	for key, value := range c {
		name := CanonicalName(key)
		_, isNewerNameSet := c[name]
		if name == key || !isNewerNameSet {
			canonical[name] = value
		}
	}
	return canonical
}

// MapInAnySyntax reads a map that is written as a:1,b:2, as {a: 1, b: 2}, or as one option for each key.
func (c Config) MapInAnySyntax(key string) map[string]string {
	text := c.Get(key)
	var members map[string]json.RawMessage
	if strings.HasPrefix(text, "{") && yaml.Unmarshal([]byte(text), &members) == nil {
		return scalarTexts(members)
	}
	return c.SilentReader().Map(key)
}

// IsEquivalentTo reports whether two values mean the same to Flink.
func (v Value) IsEquivalentTo(other Value) bool {
	return slices.EqualFunc(v.itemsInAnySyntax(), other.itemsInAnySyntax(), areEquivalentScalars)
}

// itemsInAnySyntax reads a list that is written as a;b or as [a, b]. Any other value is a list of one item.
func (v Value) itemsInAnySyntax() []string {
	if v.Items != nil {
		return v.Items
	}
	text := strings.TrimSpace(v.Text)
	var items []json.RawMessage
	if strings.HasPrefix(text, "[") && yaml.Unmarshal([]byte(text), &items) == nil {
		return itemTexts(items)
	}
	return SplitEscaped(text, ';')
}

// enumPattern matches booleans and the names of enum constants, which Flink reads without regard to case.
var enumPattern = regexp.MustCompile(`^[A-Za-z_-]+$`)

// areEquivalentScalars reports whether two texts spell the same enum constant, directory, number, duration or size.
func areEquivalentScalars(a, b string) bool {
	isSameEnum := enumPattern.MatchString(a) && strings.EqualFold(a, b)
	isSameDirectory := strings.Contains(a, ":/") && strings.TrimRight(a, "/") == strings.TrimRight(b, "/")
	if a == b || isSameEnum || isSameDirectory {
		return true
	}
	return parseEqual(parseNumber, a, b) || parseEqual(ParseDuration, a, b) || parseEqual(ParseSize, a, b)
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// parseEqual reports whether two texts are both valid and parse to the same value.
func parseEqual[T comparable](parse func(string) (T, bool), a, b string) bool {
	first, isFirstValid := parse(a)
	second, isSecondValid := parse(b)
	return isFirstValid && isSecondValid && first == second
}
