package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// assumedVersion applies to a job that gives no Spark version, as those from Flyte do. The objects that are built for
// this version work with every later Spark too.
var assumedVersion = sparkconf.Version{Major: 3, Minor: 5, Text: "3.5"}

// ReadVersion parses the field that says which version of Spark an image holds. The previous operators accept any text
// there, so a text that is no version gets only a warning. After any finding the result is assumedVersion.
func ReadVersion(text, field string, findings *finding.List) sparkconf.Version {
	version, err := sparkconf.ParseVersion(text)
	switch {
	case text == "":
		findings.AddWarning(field, "no version is given, so 3.5 is assumed",
			"set it to the version of Spark in the image")
	case err != nil:
		findings.AddWarning(field, err.Error()+", so 3.5 is assumed", "start it with the version of Spark in the image")
	case !version.AtLeast(3, 0):
		findings.AddError(field, fmt.Sprintf("Spark %s cannot read an executor pod template", version.Text),
			"use Spark 3.0 or later")
	default:
		return version
	}
	return assumedVersion
}

// SetProperties sets the property <prefix><key> for each entry of a map. field is the map's path in the manifest.
func SetProperties(conf sparkconf.Conf, prefix, field string, values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		conf.Set(prefix+key, values[key], fieldpath.Child(field, key))
	}
}

// PrependToList puts items at the start of a comma-separated property, and removes their duplicates from the rest.
func PrependToList(conf sparkconf.Conf, key, field string, items []string) {
	if len(items) == 0 {
		return
	}
	others := slices.DeleteFunc(conf.List(key), func(item string) bool { return slices.Contains(items, item) })
	conf.Set(key, strings.Join(slices.Concat(items, others), ","), field)
}

// SplitList splits a comma-separated text in the same way as the value of a Spark property.
func SplitList(text string) []string {
	const key = "list"
	return sparkconf.Conf{key: {Value: text}}.List(key)
}

// FormatInt returns an optional number in decimal, or an empty string for nil.
func FormatInt[N int32 | int64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(int64(*n), 10)
}

// InheritableLabels returns the labels of a resource that its pods can have too. Kueue's labels are left out, because
// Kueue would treat such a pod as a workload of its own. So are the labels that Spark sets, because Spark refuses them.
func InheritableLabels(labels map[string]string) map[string]string {
	inheritable := maps.Clone(labels)
	maps.DeleteFunc(inheritable, func(key, _ string) bool {
		return strings.HasPrefix(key, kueue.Prefix) || resources.IsReservedLabel(key)
	})
	return inheritable
}

// InheritLabels sets the properties that give a role's pods the InheritableLabels of their resource.
func InheritLabels(conf sparkconf.Conf, role sparkconf.Role, labels map[string]string) {
	SetProperties(conf, role.KubernetesKey("label."), "metadata.labels", InheritableLabels(labels))
}

// CheckMode adds a finding unless spec.mode is empty or "cluster", the only deploy mode that Stoker runs.
func CheckMode(mode string, findings *finding.List) {
	switch mode {
	case "", "cluster":
	case "client":
		findings.AddWarning("spec.mode", `"client" is run as "cluster", since a driver always gets a pod of its own`,
			"write cluster")
	default:
		findings.AddError("spec.mode", fmt.Sprintf("%.40q is not a mode", mode), "write cluster")
	}
}
