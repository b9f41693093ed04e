package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/spark"
)

// assumedVersion serves clients such as Flyte that send none. Its objects work on every later Spark too.
var assumedVersion = spark.Version{Major: 3, Minor: 5, Text: "3.5"}

// Version reads the field that says which Spark an image holds.
func Version(text, field string, findings *finding.List) spark.Version {
	if text == "" {
		findings.Warn(field, "no version is given, so 3.5 is assumed", "set it to the version of Spark in the image")
		return assumedVersion
	}
	version, err := spark.ParseVersion(text)
	switch {
	case err != nil:
		findings.Refuse(field, err.Error(), "write the version of Spark in the image, as in 3.5.5")
	case !version.AtLeast(3, 0):
		findings.Refuse(field, fmt.Sprintf("Spark %s cannot read an executor pod template", version.Text), "use Spark 3.0 or later")
	default:
		return version
	}
	return assumedVersion
}

// FreeVersion is Version for an API in which that field is any text.
func FreeVersion(text, field string, findings *finding.List) spark.Version {
	if _, err := spark.ParseVersion(text); err != nil && text != "" {
		findings.Warn(field, err.Error()+", so 3.5 is assumed", "start it with the version of Spark in the image")
		return assumedVersion
	}
	return Version(text, field, findings)
}

// AddMap sets a property for each entry of the map in a field.
func AddMap(conf spark.Conf, prefix, field string, values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		conf.Set(prefix+key, values[key], Member(field, key))
	}
}

// Number is empty for a field that is unset.
func Number[N int32 | int64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(int64(*n), 10)
}

// Inheritable returns the labels of a resource that its pods can have too.
func Inheritable(labels map[string]string) map[string]string {
	// Kueue would take a pod with its labels for a workload of its own, and Spark refuses the labels that it sets.
	inherited := maps.Clone(labels)
	maps.DeleteFunc(inherited, func(key, _ string) bool { return strings.HasPrefix(key, kueue.Prefix) || spark.IsReservedLabel(key) })
	return inherited
}

// InheritLabels gives them to a role's pods.
func InheritLabels(conf spark.Conf, role spark.RoleName, labels map[string]string) {
	AddMap(conf, role.KubernetesKey("label."), "metadata.labels", Inheritable(labels))
}

// CheckMode reports a spec.mode other than the one that Stoker has.
func CheckMode(mode string, findings *finding.List) {
	switch mode {
	case "", "cluster":
	case "client":
		findings.Warn("spec.mode", `"client" is run as "cluster", since a driver always gets a pod of its own`, "write cluster")
	default:
		findings.Refuse("spec.mode", fmt.Sprintf("%.40q is not a mode", mode), "write cluster")
	}
}
