package resources

import (
	"fmt"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Labels that Spark sets on its pods.
const (
	LabelAppID   = "spark-app-selector"
	LabelRole    = "spark-role"
	labelAppName = "spark-app-name"
	labelVersion = "spark-version"
)

var reservedLabels = []string{
	LabelAppID, LabelRole, labelAppName, labelVersion,
	"spark-exec-id", "spark-exec-resourceprofile-id", "spark-exec-inactive",
}

// IsReservedLabel reports whether Spark sets a label itself, and so does not accept it from the user.
func IsReservedLabel(key string) bool {
	return slices.Contains(reservedLabels, key)
}

// roleLabels validates and returns the labels that the properties give a role's pods.
func (b *builder) roleLabels(role sparkconf.Role) map[string]string {
	labels := map[string]string{}
	for _, entry := range b.conf.WithPrefix(role.KubernetesKey("label.")) {
		if IsReservedLabel(entry.Name) {
			b.findings.AddError(entry.Field, fmt.Sprintf("Spark sets the label %q itself", entry.Name),
				"remove it or choose another key")
		}
		value := entry.Value
		if b.job.Version.AtLeast(4, 0) {
			value = b.expandPlaceholders(role, value)
		}
		objectmeta.CheckLabel(b.findings, entry.Field, entry.Name, value)
		labels[entry.Name] = value
	}
	return labels
}

// roleAnnotations validates and returns the annotations that the properties give a role's pods.
func (b *builder) roleAnnotations(role sparkconf.Role) map[string]string {
	return b.annotationsWithPrefix(role.KubernetesKey("annotation."))
}

// labelsWithPrefix validates and returns the labels, or node selector, that the properties under a prefix define.
func (b *builder) labelsWithPrefix(prefix string) map[string]string {
	labels := map[string]string{}
	for _, entry := range b.conf.WithPrefix(prefix) {
		objectmeta.CheckLabel(b.findings, entry.Field, entry.Name, entry.Value)
		labels[entry.Name] = entry.Value
	}
	return labels
}

// annotationsWithPrefix validates and returns the annotations that the properties under a prefix define.
func (b *builder) annotationsWithPrefix(prefix string) map[string]string {
	annotations := map[string]string{}
	for _, entry := range b.conf.WithPrefix(prefix) {
		objectmeta.CheckKey(b.findings, entry.Field, strings.ToLower(entry.Name))
		annotations[entry.Name] = b.expandPlaceholders(sparkconf.Driver, entry.Value)
	}
	return annotations
}

// expandPlaceholders replaces {{APP_ID}} and {{EXECUTOR_ID}} as Spark does. The result for an executor is only
// validated, so any executor ID will do.
func (b *builder) expandPlaceholders(role sparkconf.Role, value string) string {
	executorID := ""
	if role == sparkconf.Executor {
		executorID = "1"
	}
	value = strings.ReplaceAll(value, "{{APP_ID}}", b.names.appID)
	return strings.ReplaceAll(value, "{{EXECUTOR_ID}}", executorID)
}
