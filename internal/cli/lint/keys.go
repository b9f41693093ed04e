package lint

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/suggest"
	"stoker.dev/stoker/internal/rbac"
)

// These files list the configuration keys of the releases that the tests run. The differential tests compare the lists
// with the releases' jars.
var (
	//go:embed spark-keys.txt
	sparkKeys string
	//go:embed flink-keys.txt
	flinkKeys string
)

// engines holds the name and the known configuration keys of each engine.
var engines = map[rbac.Feature]struct{ name, keys string }{
	rbac.Spark: {"Spark", sparkKeys},
	rbac.Flink: {"Flink", flinkKeys},
}

// configurationFields are the names of the fields that hold an engine's configuration, at any depth of a spec.
var configurationFields = []string{"sparkConf", "flinkConfiguration", "spark-defaults.conf"}

// checkConfigurationKeys warns of each configuration key that looks like a misspelling of a known key. Other unknown
// keys are accepted, because they may belong to a library or to another release.
func checkConfigurationKeys(kind *kinds.Descriptor, spec json.RawMessage) finding.List {
	engine := engines[kind.API.Engine]
	checker := keyChecker{engineName: engine.name, knownKeys: strings.Fields(engine.keys)}
	checker.checkSpec("spec", spec)
	return checker.findings
}

type keyChecker struct {
	engineName string
	knownKeys  []string
	findings   finding.List
}

// checkSpec searches a part of the spec for configurationFields.
func (c *keyChecker) checkSpec(field string, value json.RawMessage) {
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if slices.Contains(configurationFields, name) {
			c.checkConfiguration(fieldpath.Child(field, name), "", members[name])
		} else {
			c.checkSpec(fieldpath.Child(field, name), members[name])
		}
	}
}

// checkConfiguration checks the key of a value. If the value is a map, it checks the nested keys, joined with dots.
func (c *keyChecker) checkConfiguration(field, key string, value json.RawMessage) {
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			c.checkConfiguration(fieldpath.Child(field, name), strings.TrimPrefix(key+"."+name, "."), members[name])
		}
		return
	}
	nearest := suggest.Nearest(key, c.knownKeys)
	if nearest != "" && !namesAnotherComponent(key, nearest) {
		remedy := suggest.Remedy(key, []string{nearest}, "")
		c.findings.AddWarning(field, c.engineName+" has no such key, and would ignore it", remedy)
	}
}

// namesAnotherComponent reports whether a key differs from a known key by a whole short word rather than by a typo.
// For example, a connector's spark.es.port is not a misspelling of spark.ui.port.
func namesAnotherComponent(key, knownKey string) bool {
	const maxAbbreviationLength = 3
	words := strings.Split(strings.ToLower(key), ".")
	knownWords := strings.Split(strings.ToLower(knownKey), ".")
	if len(words) != len(knownWords) {
		return false
	}
	for i, word := range words {
		knownWord := knownWords[i]
		if word == knownWord {
			continue
		}
		isOtherAbbreviation := len(word) <= maxAbbreviationLength && len(word) == len(knownWord) &&
			!suggest.IsAnagram(word, knownWord)
		if isOtherAbbreviation || suggest.Nearest(word, []string{knownWord}) == "" {
			return true
		}
	}
	return false
}
