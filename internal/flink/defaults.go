package flink

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

const (
	layerPrefix   = operatorPrefix + "default-configuration."
	defaultsField = "the operator's default "
)

var versionLayer = regexp.MustCompile(`^flink-version\.(v\d_\d\d?)(\+?)\.(.+)$`)

// defaultsOf returns an administrator's options for a cluster. A namespace's win over the general ones, those from a
// version on over them in the order of the versions, and those of the exact version over all.
func defaultsOf(settings *dialect.Settings, namespace string, v version) conf {
	defaults, strengths := conf{}, map[string]version{}
	for written, value := range settings.FlinkDefaults {
		key, strength := written, version(0)
		if layered, ok := strings.CutPrefix(written, layerPrefix); ok {
			match := versionLayer.FindStringSubmatch(layered)
			var from version
			if match != nil {
				from, _ = versionOf(match[1])
			}
			switch name, inNamespace := strings.CutPrefix(layered, "namespace."+namespace+"."); {
			case inNamespace:
				key, strength = name, 1
			case match != nil && match[2] == "" && from == v:
				key, strength = match[3], from+1
			case match != nil && match[2] == "+" && from <= v:
				key, strength = match[3], from
			default:
				continue
			}
		}
		if value != "" && strength >= strengths[key] {
			defaults[key], strengths[key] = setting{text: value, field: defaultsField + written}, strength
		}
	}
	return defaults
}

// over returns these options laid over others. One of them hides the other's under both its names.
func (c conf) over(base conf) conf {
	all := maps.Clone(base)
	for older, newer := range renamed {
		if c[older].text != "" || c[newer].text != "" {
			all.remove(older)
		}
	}
	maps.Copy(all, c)
	return all
}

func isFromSpec(field string) bool { return strings.HasPrefix(field, "spec.") }

// CheckDefaults says what is wrong with an administrator's options, so that each job need not.
func CheckDefaults(settings *dialect.Settings) (findings finding.List) {
	// As if a spec held them, which is what gets warnings.
	all := conf{}
	for key, value := range defaultsOf(settings, "", 0) {
		all[key] = setting{text: value.text, field: "spec." + key}
	}
	var found finding.List
	readOptions(reader{conf: all, findings: &found}, settings, workers{})
	for _, f := range found {
		if f.Field = strings.TrimPrefix(strings.TrimPrefix(f.Field, "spec."), defaultsField); !strings.HasPrefix(f.Problem, "only an administrator") {
			findings.Add(f)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(settings.FlinkDefaults)) {
		layered, isLayered := strings.CutPrefix(key, layerPrefix)
		switch refusal, refused := refusedKeys[key]; {
		case refused:
			findings.Refuse(key, refusal[0], refusal[1])
		case key == keyHeaders:
			findings.Warn(key, "this is ignored: it would be sent to any address that a job names", "put it on the jobs that need it")
		case isLayered && !strings.HasPrefix(layered, "namespace.") && !versionLayer.MatchString(layered):
			findings.Refuse(key, "this names neither a namespace nor a version",
				fmt.Sprintf("write it like %[1]snamespace.team-a.KEY or %[1]sflink-version.v1_19+.KEY", layerPrefix))
		}
	}
	return findings
}
