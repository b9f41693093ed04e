package spark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// refusedKeys are the properties that spark-submit would act on with the submitter's files or credentials.
var refusedKeys = []struct {
	pattern         *regexp.Regexp
	problem, remedy string
}{
	{
		regexp.MustCompile(`^spark\.kubernetes\.(driver|executor)\.podTemplateFile$`),
		"the file would be read from the operator's disk", "put the template in the manifest",
	},
	{
		regexp.MustCompile(`^spark\.kubernetes\.kerberos\.krb5\.path$`),
		"the file would be read from the operator's disk",
		"put it in a ConfigMap as krb5.conf, and name that in spark.kubernetes.kerberos.krb5.configMapName",
	},
	{
		regexp.MustCompile(`^spark\.kubernetes\.authenticate\.driver\.(caCertFile|clientKeyFile|clientCertFile|oauthTokenFile)$`),
		"the file would be read from the operator's disk",
		"mount it from a Secret and use the key of the same name under spark.kubernetes.authenticate.driver.mounted",
	},
	{
		regexp.MustCompile(`^spark\.kubernetes\.authenticate\.(driver\.|executor\.)?oauthToken$`),
		"the token would be stored in a ConfigMap",
		"mount it from a Secret and set spark.kubernetes.authenticate.driver.mounted.oauthTokenFile",
	},
	{
		regexp.MustCompile(`^spark\.kubernetes\.(authenticate\.submission\..*|context)$`),
		"a job cannot choose the credentials or the cluster that it is submitted with", "remove it",
	},
	{
		regexp.MustCompile(`^spark\.driver\.bindAddress$`),
		"the driver always binds to its pod's address", "remove it",
	},
}

var featureSteps = regexp.MustCompile(`^spark\.kubernetes\.driver\.pod\.(featureSteps|excludedFeatureSteps)$`)

const (
	keyExcludedSteps = "spark.kubernetes.driver.pod.excludedFeatureSteps"
	hadoopStep       = "org.apache.spark.deploy.k8s.features.HadoopConfDriverFeatureStep"
	kerberosStep     = "org.apache.spark.deploy.k8s.features.KerberosConfDriverFeatureStep"
)

// excludesOnlyOptionalSteps tells the two steps that the builder can leave out.
func (b *builder) excludesOnlyOptionalSteps(key string) bool {
	return key == keyExcludedSteps && !slices.ContainsFunc(b.conf.List(key), func(step string) bool { return step != hadoopStep && step != kerberosStep })
}

func (b *builder) excludes(step string) bool {
	return slices.Contains(b.conf.List(keyExcludedSteps), step)
}

// overriddenKeys are the properties whose value follows from running on Kubernetes.
var overriddenKeys = map[string]string{
	KeyMaster:           "the driver always runs on this cluster",
	"spark.driver.host": "executors always reach the driver through its Service",
	KeyAppID:            "each attempt gets an id of its own",
}

// guardKeys refuses or drops the properties that must not reach the driver.
func (b *builder) guardKeys() {
	for _, key := range b.conf.sortedKeys() {
		field := b.conf[key].Field
		if !strings.HasPrefix(key, "spark.") {
			b.findings.Warn(field, "Spark ignores a key that does not start with spark.", "write spark.hadoop. before a Hadoop key")
			delete(b.conf, key)
			continue
		}
		if reason, ok := overriddenKeys[key]; ok {
			b.findings.Warn(field, "this is ignored: "+reason, "remove it")
		}
		if strings.Contains(key, "=") && b.job.Delegation != nil {
			b.findings.Refuse(field, "the submitter would read this as another key, which ends at the =", "write the key without it")
		}
		if featureSteps.MatchString(key) && b.job.Delegation == nil && !b.excludesOnlyOptionalSteps(key) {
			b.findings.Refuse(field, "the driver's feature steps are classes for a JVM, and the operator has none",
				"shape the driver with a pod template, or have an administrator submit through a service that runs spark-submit")
		}
		for _, refused := range refusedKeys {
			if refused.pattern.MatchString(key) {
				b.findings.Refuse(field, refused.problem, refused.remedy)
			}
		}
	}
	if namespace := b.conf.Get(keyNamespace); namespace != "" && namespace != b.job.Namespace {
		b.findings.Refuse(b.conf[keyNamespace].Field, fmt.Sprintf("%q is not the job's own namespace, %q", namespace, b.job.Namespace),
			"remove it, or create the job in that namespace")
	}
}

func (b *builder) checkNames() {
	switch name := b.job.Name; {
	case len(name) > validation.LabelValueMaxLength:
		b.findings.Refuse("metadata.name", fmt.Sprintf("%q has %d characters, and a label holds 63", name, len(name)), "shorten it")
	default:
		b.checkReference("metadata.name", name, "job")
	}
	b.reference(KeyDriverPodName, "pod")

	prefixKey := Executor.KubernetesKey("podNamePrefix")
	// Spark adds -exec- and up to ten digits.
	if prefix := b.conf.Get(prefixKey); prefix != "" && len(validation.IsDNS1123Subdomain(prefix+"-exec-1234567890")) > 0 {
		b.refuseValue(prefixKey, "a valid start for a pod's name", "use at most 237 lower-case letters, digits and '-'")
	}
}
