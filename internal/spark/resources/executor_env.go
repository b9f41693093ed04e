package resources

import (
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// Spark lists an executor's environment variables in four groups. A later variable overrides an earlier one, and can
// refer to it:
//
//  1. the variables of the pod template;
//  2. Spark's own variables that earlySparkVariables matches;
//  3. the variables of spark.executorEnv.*;
//  4. Spark's own variables that lateSparkVariables matches, and those of spark.kubernetes.executor.secretKeyRef.*.
var (
	// earlySparkVariables matches the name of a variable in group 2, or a value that refers to one.
	earlySparkVariables = regexp.MustCompile(`(^|\$\()` +
		`SPARK_(USER|DRIVER_URL|EXECUTOR_(CORES|MEMORY|ID)|APPLICATION_ID|CONF_DIR|RESOURCE_PROFILE_ID)(\)|$)`)
	lateSparkVariables = regexp.MustCompile(`^SPARK_(EXECUTOR_POD_(IP|NAME)|JAVA_OPT_\d+)$`)

	// podFieldByVariable lists the variables of group 4 that come from the downward API.
	podFieldByVariable = map[string]string{
		"SPARK_EXECUTOR_POD_IP":   "status.podIP",
		"SPARK_EXECUTOR_POD_NAME": "metadata.name",
	}

	// variableReference matches $(NAME), and the $$ that escapes such a reference.
	variableReference = regexp.MustCompile(`\$\$|\$\([-.\w]+\)`)
)

// ReferencedVariables returns the names of the $(NAME) references that the kubelet would expand in a value.
func ReferencedVariables(value string) []string {
	var names []string
	for _, reference := range variableReference.FindAllString(value, -1) {
		if reference != "$$" {
			names = append(names, strings.Trim(reference, "$()"))
		}
	}
	return names
}

// addExecutorEnv adds RoleSpec.Env to the executor pod template, so that the variables behave as if they came after
// all four groups: they override Spark's variables and can refer to them.
func (b *builder) addExecutorEnv(template *sparkpod.Builder) {
	// lateValues holds the variables that have their final value only from group 3 on. A variable of the template
	// cannot refer to one of them, so such a reference is replaced by the value.
	lateValues := map[string]string{}
	for _, entry := range b.conf.WithPrefix(sparkconf.Executor.EnvPrefix()) {
		lateValues[entry.Name] = entry.Value
	}

	// Inlining stops after this many bytes. The job is then rejected for the size of its ConfigMap anyway.
	remainingBytes := corev1.MaxSecretSize
	inlineLateValue := func(reference string) string {
		value, isLate := lateValues[strings.Trim(reference, "$()")]
		if !isLate || remainingBytes <= 0 {
			return reference
		}
		remainingBytes -= len(value)
		return value
	}

	defined := sets.New[string]()
	for _, variable := range template.Env {
		variable.Value = variableReference.ReplaceAllStringFunc(variable.Value, inlineLateValue)
		for _, name := range ReferencedVariables(variable.Value) {
			if !defined.Has(name) {
				b.predefineLateVariable(template, name)
				defined.Insert(name)
			}
		}
		template.AddEnvVars(variable)
		defined.Insert(variable.Name)

		delete(lateValues, variable.Name)
		if earlySparkVariables.MatchString(variable.Value) {
			lateValues[variable.Name] = variable.Value
		}
		b.preventOverride(template, variable)
	}
}

// predefineLateVariable copies a variable of group 4 into the template, so that the template's variables can refer
// to it. It does nothing for any other name.
func (b *builder) predefineLateVariable(template *sparkpod.Builder, name string) {
	secretKey := sparkconf.Executor.KubernetesKey("secretKeyRef." + name)
	switch {
	case podFieldByVariable[name] != "":
		template.AddEnvVars(sparkpod.EnvFromPodField(name, podFieldByVariable[name]))
	case b.conf.Has(secretKey):
		template.AddEnvVars(sparkpod.EnvFromSecret(name, b.conf[secretKey].Value))
	case name == envLocalDirs:
		dirs := b.declaredLocalDirs(template)
		if len(dirs) == 0 {
			dirs = b.localDirsInheritedFromDriver()
		}
		template.AddEnv(name, strings.Join(dirs, ","))
	}
}

// preventOverride removes or replaces the properties that would override a variable of the template. If no property
// can keep Spark from overriding the variable, it adds a warning.
func (b *builder) preventOverride(template *sparkpod.Builder, variable corev1.EnvVar) {
	delete(b.conf, sparkconf.Executor.KubernetesKey("secretKeyRef."+variable.Name))

	key := sparkconf.Executor.EnvPrefix() + variable.Name
	isSetBySpark := earlySparkVariables.MatchString(variable.Name)
	// A property can hold only a literal value.
	hasValueFrom := variable.ValueFrom != nil
	sparkSetsHadoopConfDir := b.conf.Has(keyExecutorHadoopConfigMap) && b.job.Version.AtLeast(3, 4)
	isAlwaysOverridden := lateSparkVariables.MatchString(variable.Name) ||
		(hasValueFrom && (isSetBySpark || variable.Name == envLocalDirs)) ||
		(variable.Name == "HADOOP_CONF_DIR" && sparkSetsHadoopConfDir)

	switch {
	case isAlwaysOverridden:
		b.findings.AddWarning(template.Field+".env",
			fmt.Sprintf("Spark overwrites the variable %s of an executor", variable.Name),
			"remove it, or use another name")
	case hasValueFrom:
		delete(b.conf, key)
	case b.conf.Has(key), isSetBySpark, earlySparkVariables.MatchString(variable.Value):
		b.conf.SetValue(key, variable.Value)
	}
}
