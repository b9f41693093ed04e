package stackable

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/spark"
)

const (
	envFile, securityFile, logFile, metricsFile = "spark-env.sh", "security.properties", "log4j2.properties", "metrics.properties"

	noVector    = "Stoker runs no Vector agent, and writes no log files for one"
	collectLogs = "collect the pod's own log, or add a sidecar in podOverrides"
)

// configure fills and mounts the role's ConfigMap, and returns the options of its JVM.
func (p *pod) configure(configMap string) string {
	files := &p.overrides.ConfigOverrides
	p.files[securityFile] = spark.PropertiesText(fleet.Merged(
		map[string]string{"networkaddress.cache.ttl": "30", "networkaddress.cache.negative.ttl": "0"}, files.Security))
	p.options = append(p.options, "-Djava.security.properties="+configDir+"/"+securityFile, "-Dlog4j.configurationFile="+configDir+"/"+logFile)
	p.addScript(files.SparkEnv)

	volume := spark.ConfigMapVolume(configVolume, configMap)
	if custom := p.addLogging(); custom != "" {
		volume.VolumeSource = corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
			{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: configMap}}},
			{ConfigMap: &corev1.ConfigMapProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: custom}, Items: []corev1.KeyToPath{{Key: logFile, Path: logFile}},
			}},
		}}}
	}
	p.mount(volume, configDir)
	return p.jvmOptions()
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// addScript has the pod's first shell read the file. Spark would only for a driver, and an executor starts no script of Spark's.
func (p *pod) addScript(exports map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		if !shellName.MatchString(name) {
			p.findings.Refuse(dialect.Member(dialect.Member(p.field+".configOverrides", envFile), name), "this is not the name of a variable",
				"use letters, digits and '_'")
		}
		p.script = append(p.script, "export "+name+`="`+exports[name]+`"`)
	}
	if len(p.script) > 0 {
		p.files[envFile] = "unset BASH_ENV\n" + strings.Join(p.script, "\n") + "\n"
		p.setEnv(corev1.EnvVar{Name: "BASH_ENV", Value: configDir + "/" + envFile})
	}
}

func (p *pod) jvmOptions() string {
	given, options := p.overrides.JVMArgumentOverrides, slices.Clone(p.options)
	options = slices.DeleteFunc(options, func(option string) bool { return slices.Contains(given.Remove, option) })
	for i, text := range given.RemoveRegex {
		if _, err := regexp.Compile(text); err != nil {
			p.findings.Refuse(dialect.Index(p.field+".jvmArgumentOverrides.removeRegex", i), "this is not a regular expression", "write it like -Dlog4j.*")
			continue
		}
		pattern, err := regexp.Compile("^(?:" + text + ")$")
		options = slices.DeleteFunc(options, func(option string) bool { return err == nil && pattern.MatchString(option) })
	}
	return strings.Join(append(options, given.Add...), " ")
}

// addLogging writes log4j's file, or returns the name of the user's ConfigMap that has it.
func (p *pod) addLogging() (custom string) {
	field, logging := p.field+".config.logging", p.config.Logging
	if logging.EnableVectorAgent {
		p.findings.Warn(field+".enableVectorAgent", noVector, collectLogs)
	}
	all, own := logging.Containers, &v1alpha1.ContainerLog{}
	byName := map[string]*v1alpha1.ContainerLog{
		sparkContainer: all.Spark, historyContainer: all.History, "spark-submit": all.Submit, "job": all.Job, "requirements": all.Requirements,
		"tls": all.TLS, "vector": all.Vector,
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if name == p.container.Name {
			own = cmp.Or(byName[name], own)
		} else if byName[name] != nil {
			p.findings.Warn(dialect.Member(field+".containers", name), "only the logging of the container "+p.container.Name+" can be set", "remove it")
		}
	}
	field = dialect.Member(field+".containers", p.container.Name)
	if own.File != nil {
		p.findings.Warn(field+".file", noVector, collectLogs)
	}
	if own.Custom != nil && own.Custom.ConfigMap != "" {
		if own.Console != nil || len(own.Loggers) > 0 {
			p.findings.Warn(field, "console and loggers are ignored beside custom", "set those levels in its "+logFile)
		}
		return own.Custom.ConfigMap
	}
	p.files[logFile] = log4j(own)
	return ""
}

func log4j(given *v1alpha1.ContainerLog) string {
	level := func(l v1alpha1.LogLevel) string {
		return strings.Replace(strings.ToUpper(cmp.Or(l.Level, "INFO")), "NONE", "OFF", 1)
	}
	entries := map[string]string{
		"appender.console.type": "Console", "appender.console.name": "console", "appender.console.target": "SYSTEM_ERR",
		"appender.console.layout.type": "PatternLayout", "appender.console.layout.pattern": "%d{ISO8601} %p [%t] %c - %m%n",
		"appender.console.filter.threshold.type":  "ThresholdFilter",
		"appender.console.filter.threshold.level": level(*cmp.Or(given.Console, &v1alpha1.LogLevel{})),
		"rootLogger.level":                        level(given.Loggers["ROOT"]), "rootLogger.appenderRef.console.ref": "console",
	}
	for i, name := range slices.Sorted(maps.Keys(given.Loggers)) {
		if name != "ROOT" {
			entries[fmt.Sprintf("logger.l%d.name", i)], entries[fmt.Sprintf("logger.l%d.level", i)] = name, level(given.Loggers[name])
		}
	}
	return spark.PropertiesText(entries)
}

// addDefaults sets the properties of the role's spark-defaults.conf, which may hold the other role's keys too.
func (p *pod) addDefaults(conf spark.Conf) {
	dialect.AddMap(conf, "", dialect.Member(p.field+".configOverrides", spark.DefaultsFile), p.overrides.ConfigOverrides.SparkDefaults)
}

// addMetrics goes through properties, which Spark reads as it would the file, and which reach both roles.
func (p *pod) addMetrics(conf spark.Conf) {
	dialect.AddMap(conf, "spark.metrics.conf.", dialect.Member(p.field+".configOverrides", metricsFile), p.overrides.ConfigOverrides.Metrics)
}
