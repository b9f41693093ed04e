package stackable

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const rootLogger = "ROOT"

// warnOfVector adds the warning for a field that configures Stackable's log aggregation with Vector.
func warnOfVector(field string, findings *finding.List) {
	findings.AddWarning(field, "Stoker runs no Vector agent, and writes no log files for one",
		"collect the pod's own log, or add a sidecar in podOverrides")
}

// warnOfVectorAggregator adds that warning if spec.vectorAggregatorConfigMapName is set.
func warnOfVectorAggregator(configMapName string, findings *finding.List) {
	if configMapName != "" {
		warnOfVector("spec.vectorAggregatorConfigMapName", findings)
	}
}

// addLogging generates the role's log4j file. If the user provides that file in a ConfigMap, addLogging returns the
// name of that ConfigMap instead.
func (p *podBuilder) addLogging() (customConfigMap string) {
	loggingField := p.field + ".config.logging"
	if p.config.Logging.EnableVectorAgent {
		warnOfVector(loggingField+".enableVectorAgent", p.findings)
	}

	config := p.sparkContainerLogging(loggingField + ".containers")
	field := fieldpath.Child(loggingField+".containers", p.container.Name)
	if config.File != nil {
		warnOfVector(field+".file", p.findings)
	}
	if config.Custom == nil || config.Custom.ConfigMap == "" {
		p.configFiles[log4jFile] = log4jProperties(&config)
		return ""
	}

	if config.Console != nil || len(config.Loggers) > 0 {
		p.findings.AddWarning(field, "console and loggers are ignored beside custom",
			"set those levels in its "+log4jFile)
	}
	return config.Custom.ConfigMap
}

// sparkContainerLogging returns the logging configuration of the container that runs Spark, and warns about the
// configuration of any other container.
func (p *podBuilder) sparkContainerLogging(field string) v1alpha1.ContainerLog {
	containers := p.config.Logging.Containers
	byName := map[string]*v1alpha1.ContainerLog{
		sparkContainer:   containers.Spark,
		historyContainer: containers.History,
		"spark-submit":   containers.Submit,
		"job":            containers.Job,
		"requirements":   containers.Requirements,
		"tls":            containers.TLS,
		"vector":         containers.Vector,
	}

	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if name != p.container.Name && byName[name] != nil {
			p.findings.AddWarning(fieldpath.Child(field, name),
				"only the logging of the container "+p.container.Name+" can be set", "remove it")
		}
	}
	return ptr.Deref(byName[p.container.Name], v1alpha1.ContainerLog{})
}

// log4jProperties returns the text of a log4j2.properties that logs to the console at the configured levels.
func log4jProperties(config *v1alpha1.ContainerLog) string {
	entries := map[string]string{
		"appender.console.type":                   "Console",
		"appender.console.name":                   "console",
		"appender.console.target":                 "SYSTEM_ERR",
		"appender.console.layout.type":            "PatternLayout",
		"appender.console.layout.pattern":         "%d{ISO8601} %p [%t] %c - %m%n",
		"appender.console.filter.threshold.type":  "ThresholdFilter",
		"appender.console.filter.threshold.level": log4jLevel(ptr.Deref(config.Console, v1alpha1.LogLevel{})),
		"rootLogger.level":                        log4jLevel(config.Loggers[rootLogger]),
		"rootLogger.appenderRef.console.ref":      "console",
	}

	for i, name := range slices.Sorted(maps.Keys(config.Loggers)) {
		if name != rootLogger {
			prefix := fmt.Sprintf("logger.l%d.", i)
			entries[prefix+"name"] = name
			entries[prefix+"level"] = log4jLevel(config.Loggers[name])
		}
	}
	return sparkconf.FormatProperties(entries)
}

// log4jLevel converts one of Stackable's log levels. The default is INFO, and log4j's name for NONE is OFF.
func log4jLevel(level v1alpha1.LogLevel) string {
	name := strings.ToUpper(cmp.Or(level.Level, "INFO"))
	return strings.Replace(name, "NONE", "OFF", 1)
}
