package flinkconfig

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/kinds"
)

const (
	// LayerPrefix starts the key of an administrator's default that applies only to one namespace or to some versions.
	LayerPrefix = OperatorPrefix + "default-configuration."
	// DefaultFieldPrefix starts the Field of a value that is an administrator's default.
	DefaultFieldPrefix = "the operator's default "
)

// versionLayer matches what follows LayerPrefix for one version (v1_19), or for a version and all later ones (v1_19+).
var versionLayer = regexp.MustCompile(`^flink-version\.(v\d_\d\d?)(\+?)\.(.+)$`)

// Defaults returns the administrator's options for a cluster in a namespace. From lowest to highest precedence, the
// layers are: the general options, those for the namespace, those from a version on (in the order of the versions),
// and those for the exact version.
func Defaults(settings *kinds.Settings, namespace string, version Version) Config {
	defaults := Config{}
	precedences := map[string]int{}
	for layeredKey, text := range settings.FlinkDefaults {
		key, precedence, applies := resolveLayer(layeredKey, namespace, version)
		if applies && precedence >= precedences[key] {
			defaults[key] = Value{Text: text, Field: DefaultFieldPrefix + layeredKey}
			precedences[key] = precedence
		}
	}
	// An empty value serves only to clear the value of a lower layer.
	maps.DeleteFunc(defaults, func(_ string, value Value) bool { return value.Text == "" })
	return defaults
}

// GeneralDefaults returns the administrator's options that depend on neither a namespace nor a version.
func GeneralDefaults(settings *kinds.Settings) Config { return Defaults(settings, "", UnknownVersion) }

// resolveLayer strips the layer from the key of a default, and reports whether the layer applies to a cluster.
func resolveLayer(layeredKey, namespace string, version Version) (key string, precedence int, applies bool) {
	layer, isLayered := strings.CutPrefix(layeredKey, LayerPrefix)
	if !isLayered {
		return layeredKey, 0, true
	}
	if key, isForNamespace := strings.CutPrefix(layer, "namespace."+namespace+"."); isForNamespace {
		return key, 1, true
	}

	match := versionLayer.FindStringSubmatch(layer)
	if match == nil {
		return "", 0, false
	}
	layerVersion, _ := ParseVersion(match[1])
	if includesLaterVersions := match[2] == "+"; includesLaterVersions {
		return match[3], int(layerVersion), layerVersion <= version
	}
	return match[3], int(layerVersion) + 1, layerVersion == version
}

// HasInvalidLayer reports whether a key starts with LayerPrefix but names neither a namespace nor a version.
func HasInvalidLayer(key string) bool {
	layer, isLayered := strings.CutPrefix(key, LayerPrefix)
	return isLayered && !strings.HasPrefix(layer, "namespace.") && !versionLayer.MatchString(layer)
}

// MergedOver returns a new Config in which the options of c override those of base. An option of c hides the option
// of base under all of its names, and so does an empty value.
func (c Config) MergedOver(base Config) Config {
	merged := maps.Clone(base)
	clearedKeys := sets.New(c[keyClearedKeys].Items...)
	merged.clearInherited(c[keyClearedKeys].Items)

	keysWithAliases := slices.Concat(slices.Collect(maps.Keys(newerNames)), slices.Collect(maps.Keys(deprecatedNames)))
	for _, key := range keysWithAliases {
		names := AllNames(key)
		if c.Lookup(key).Text != "" {
			merged.Remove(key)
		} else if clearedKeys.HasAny(names...) {
			merged.clearInherited(names)
		}
	}
	maps.Copy(merged, c)
	delete(merged, keyClearedKeys)

	// The merged options are validated afresh: a bound that contradicted another in the base may be valid here.
	for key, value := range merged {
		value.Rejected = false
		merged[key] = value
	}
	return merged
}

// clearInherited deletes those of the named options that a spec may clear: the operator's options, and the
// administrator's defaults. A session job cannot clear a Flink option that its cluster was started with.
func (c Config) clearInherited(names []string) {
	for _, name := range names {
		if !IsFlinkOption(name) || strings.HasPrefix(c[name].Field, DefaultFieldPrefix) {
			delete(c, name)
		}
	}
}
