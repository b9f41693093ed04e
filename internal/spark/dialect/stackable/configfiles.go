package stackable

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const (
	sparkEnvFile = "spark-env.sh"
	securityFile = "security.properties"
	log4jFile    = "log4j2.properties"
	metricsFile  = "metrics.properties"
)

var shellVariableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// addConfigFiles generates the files of the role's ConfigMap, mounts that ConfigMap, and completes the JVM's options.
func (p *podBuilder) addConfigFiles(configMapName string) {
	overrides := &p.overrides.ConfigOverrides
	dnsCacheDefaults := map[string]string{"networkaddress.cache.ttl": "30", "networkaddress.cache.negative.ttl": "0"}
	p.configFiles[securityFile] = sparkconf.FormatProperties(objectmeta.MergeMaps(dnsCacheDefaults, overrides.Security))
	p.addSparkEnv(overrides.SparkEnv)

	volume := volumes.ConfigMapVolume(configVolume, configMapName)
	if customConfigMap := p.addLogging(); customConfigMap != "" {
		// The user's log4j file must be in the same directory as the generated files.
		volume.VolumeSource = corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{
				projectConfigMap(configMapName),
				projectConfigMap(customConfigMap, corev1.KeyToPath{Key: log4jFile, Path: log4jFile}),
			},
		}}
	}
	p.mount(volume, configDir)

	p.jvmOptions = append(p.jvmOptions,
		"-Djava.security.properties="+configDir+"/"+securityFile,
		"-Dlog4j.configurationFile="+configDir+"/"+log4jFile)
	p.removeJVMOptions()
}

// projectConfigMap returns a source for a projected volume. Without items, it projects all keys.
func projectConfigMap(name string, items ...corev1.KeyToPath) corev1.VolumeProjection {
	return corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
		LocalObjectReference: corev1.LocalObjectReference{Name: name},
		Items:                items,
	}}
}

// addSparkEnv generates spark-env.sh, and sets BASH_ENV so that the container's first shell reads the file. Spark would
// read the file only in a driver, because an executor starts through none of Spark's scripts.
func (p *podBuilder) addSparkEnv(variables map[string]string) {
	fileField := fieldpath.Child(p.field+".configOverrides", sparkEnvFile)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !shellVariableName.MatchString(name) {
			p.findings.AddError(fieldpath.Child(fileField, name), "this is not the name of a variable",
				"use letters, digits and '_'")
		}
		p.envScript = append(p.envScript, "export "+name+`="`+variables[name]+`"`)
	}

	if len(p.envScript) > 0 {
		p.configFiles[sparkEnvFile] = "unset BASH_ENV\n" + strings.Join(p.envScript, "\n") + "\n"
		p.setEnv(corev1.EnvVar{Name: "BASH_ENV", Value: configDir + "/" + sparkEnvFile})
	}
}

// removeJVMOptions removes the generated options that match remove or removeRegex in jvmArgumentOverrides.
func (p *podBuilder) removeJVMOptions() {
	overrides := p.overrides.JVMArgumentOverrides
	p.jvmOptions = slices.DeleteFunc(p.jvmOptions, func(option string) bool {
		return slices.Contains(overrides.Remove, option)
	})

	for i, expression := range overrides.RemoveRegex {
		// The expression is checked alone, because one such as "a)(b" would be valid inside the group below.
		if _, err := regexp.Compile(expression); err != nil {
			p.findings.AddError(fieldpath.Index(p.field+".jvmArgumentOverrides.removeRegex", i),
				"this is not a regular expression", "write it like -Dlog4j.*")
			continue
		}
		if wholeOption, err := regexp.Compile("^(?:" + expression + ")$"); err == nil {
			p.jvmOptions = slices.DeleteFunc(p.jvmOptions, wholeOption.MatchString)
		}
	}
}

// addSparkDefaults sets the properties in the role's spark-defaults.conf, which may have keys for the other role too.
func (p *podBuilder) addSparkDefaults(conf sparkconf.Conf) {
	field := fieldpath.Child(p.field+".configOverrides", sparkconf.DefaultsFile)
	dialect.SetProperties(conf, "", field, p.overrides.ConfigOverrides.SparkDefaults)
}

// addMetricsProperties converts the role's metrics.properties to Spark properties. Spark reads those as it would read
// the file, and they reach both roles.
func (p *podBuilder) addMetricsProperties(conf sparkconf.Conf) {
	field := fieldpath.Child(p.field+".configOverrides", metricsFile)
	dialect.SetProperties(conf, "spark.metrics.conf.", field, p.overrides.ConfigOverrides.Metrics)
}
