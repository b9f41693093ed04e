package spark

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/finding"
)

var reservedLabels = []string{
	LabelAppID, LabelRole, labelAppName, labelVersion, "spark-exec-id", "spark-exec-resourceprofile-id", "spark-exec-inactive",
}

// IsReservedLabel reports whether Spark sets that label itself, and so refuses it from the user.
func IsReservedLabel(key string) bool { return slices.Contains(reservedLabels, key) }

// roleLabels returns the labels that the configuration gives a role's pods.
func (b *builder) roleLabels(role RoleName) map[string]string {
	labels := map[string]string{}
	for _, e := range b.conf.under(role.KubernetesKey("label.")) {
		if IsReservedLabel(e.name) {
			b.findings.Refuse(e.Field, fmt.Sprintf("Spark sets the label %q itself", e.name), "remove it or choose another key")
		}
		if b.job.Version.AtLeast(4, 0) {
			e.Value = b.fillPlaceholders(role, e.Value)
		}
		checkLabel(b.findings, e.Field, e.name, e.Value)
		labels[e.name] = e.Value
	}
	return labels
}

// labels returns the labels or node selector that the properties under a prefix spell out.
func (b *builder) labels(prefix string) map[string]string {
	labels := map[string]string{}
	for _, e := range b.conf.under(prefix) {
		checkLabel(b.findings, e.Field, e.name, e.Value)
		labels[e.name] = e.Value
	}
	return labels
}

func (b *builder) annotations(prefix string) map[string]string {
	annotations := map[string]string{}
	for _, e := range b.conf.under(prefix) {
		checkKey(b.findings, e.Field, strings.ToLower(e.name))
		annotations[e.name] = b.fillPlaceholders(Driver, e.Value)
	}
	return annotations
}

// fillPlaceholders fills in what Spark would. An executor's value is only checked, so any id will do for it.
func (b *builder) fillPlaceholders(role RoleName, value string) string {
	executorID := ""
	if role == Executor {
		executorID = "1"
	}
	return strings.ReplaceAll(strings.ReplaceAll(value, "{{APP_ID}}", b.names.appID), "{{EXECUTOR_ID}}", executorID)
}

// CheckMetadata refuses labels and annotations that the API server would.
func CheckMetadata(findings *finding.List, field string, labels, annotations map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		checkLabel(findings, field, key, labels[key])
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		checkKey(findings, field, strings.ToLower(key))
	}
}

func checkLabel(findings *finding.List, field, key, value string) {
	checkKey(findings, field, key)
	if len(validation.IsValidLabelValue(value)) > 0 {
		findings.Refuse(field, fmt.Sprintf("%q is not a valid value for the label %s", value, key),
			"use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end")
	}
}

func checkKey(findings *finding.List, field, key string) {
	if len(validation.IsQualifiedName(key)) > 0 {
		findings.Refuse(field, fmt.Sprintf("%q is not a valid key for a label or annotation", key), "write it like team or example.com/team")
	}
}
