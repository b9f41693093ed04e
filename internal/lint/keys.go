package lint

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/spelling"
)

// These list the keys in the releases that the tests run. The differential tier keeps them true to the jars.
var (
	//go:embed spark-keys.txt
	sparkKeys string
	//go:embed flink-keys.txt
	flinkKeys string
)

// checkKeys warns of a key that is nearly a known one. Any other may belong to a library, or to another release.
func checkKeys(kind *dialect.Kind, spec json.RawMessage) (findings finding.List) {
	engine, known := "Spark", strings.Fields(sparkKeys)
	if kind.API == flink.API {
		engine, known = "Flink", strings.Fields(flinkKeys)
	}
	var walk func(field, key string, value json.RawMessage, isConf bool)
	walk = func(field, key string, value json.RawMessage, isConf bool) {
		var members map[string]json.RawMessage
		if json.Unmarshal(value, &members) != nil && isConf {
			if remedy := spelling.Or(key, known, ""); remedy != "" {
				findings.Warn(field, engine+" has no such key, and would ignore it", remedy)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if isConf {
				walk(dialect.Member(field, name), strings.TrimPrefix(key+"."+name, "."), members[name], true)
			} else {
				walk(dialect.Member(field, name), "", members[name], name == "sparkConf" || name == "flinkConfiguration" || name == "spark-defaults.conf")
			}
		}
	}
	walk("spec", "", spec, false)
	return findings
}
