package kubeflow_test

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	h "stoker.dev/stoker/test/harness"
)

func TestDriversCallsFollowItsConfiguration(t *testing.T) {
	const usual = "run-executors create-executors delete-executors create-executor-config delete-executor-config delete-service reuse-claims delete-claims"
	const claim = "K.executor.volumes.persistentVolumeClaim.v."
	for spec, change := range map[string]string{
		"{sparkVersion: 3.0.3}": "-reuse-claims -create-executor-config -delete-executor-config +delete-singly",

		"{}":                                   "",
		"{dynamicAllocation: {enabled: true}}": "",
		"{executor: {deleteOnTermination: false}}":                                             "-delete-executors -delete-executor-config +mark-pods",
		"{sparkConf: {K.driver.service.deleteOnTermination: 'false'}}":                         "-delete-service",
		"{sparkConf: {K.executor.disableConfigMap: 'TRUE'}}":                                   "-create-executor-config -delete-executor-config",
		"{sparkConf: {K.driver.reusePersistentVolumeClaim: 'false'}}":                          "-reuse-claims",
		"{sparkConf: {K.driver.ownPersistentVolumeClaim: 'false'}}":                            "-reuse-claims -delete-claims",
		"{sparkConf: {K.executor.decommissionLabel: going}}":                                   "+mark-pods",
		"{sparkConf: {K.allocation.pods.allocator: statefulset}}":                              "-create-executors -reuse-claims +statefulsets +mark-pods",
		"{sparkConf: {K.allocation.pods.allocator: deployment}}":                               "-create-executors -reuse-claims +deployments +mark-pods",
		"{sparkConf: {K.driver.annotateExitException: 'true'}}":                                "",
		"{sparkVersion: 4.1.2, sparkConf: {K.driver.annotateExitException: 'true'}}":           "+mark-pods",
		"{sparkVersion: 3.3.4}":                                                                "-reuse-claims +delete-singly",
		"{sparkConf: {" + claim + "mount.path: /v, " + claim + "options.claimName: existing}}": "",
		"{sparkConf: {" + claim + "mount.path: /v, " + claim + "options.claimName: OnDemand, " +
			claim + "options.storageClass: c, " + claim + "options.sizeLimit: 1Gi}}": "+create-claims",
	} {
		want, got := map[string]bool{}, map[string]bool{}
		for word := range strings.FieldsSeq(usual + " " + change) {
			if want[strings.TrimLeft(word, "+-")] = true; word[0] == '-' {
				delete(want, word[1:])
			}
		}
		for _, feature := range launchOf(t, object(strings.ReplaceAll(spec, "K.", "spark.kubernetes."))).Objects.Calls {
			got[string(feature)] = true
		}
		h.Expect(t, spec, fmt.Sprint(got), fmt.Sprint(want))
	}

	local := launchOf(t, object("{driver: {kubernetesMaster: 'local[4]'}}")).Objects
	h.Expect(t, "a local job's calls, bindings and token", fmt.Sprint(local.Calls, local.Bindings, *local.Pod.Spec.AutomountServiceAccountToken), "[] [] false")
}

func TestAccountsOfDriverAndExecutors(t *testing.T) {
	const own = "stoker-job-kubeflow-tally"
	for spec, want := range map[string]string{
		"{}":                              own + " " + own + " without a token",
		"{driver: {serviceAccount: d}}":   "d d",
		"{executor: {serviceAccount: e}}": own + " e",
		"{driver: {serviceAccount: d}, executor: {template: {spec: {serviceAccountName: e}}}}": "d e",
		"{driver: {template: {spec: {serviceAccount: d}}}}":                                    "d d",
		"{sparkConf: {spark.kubernetes.authenticate.driver.serviceAccountName: d}}":            "d d",
	} {
		l := launchOf(t, object(spec))
		got := l.Driver.Spec.ServiceAccountName + " " + l.Executor.Spec.DeprecatedServiceAccount
		if token := l.Executor.Spec.AutomountServiceAccountToken; token != nil && !*token {
			got += " without a token"
		}
		h.Expect(t, spec, got, want)
		h.Expect(t, spec+" gets an account", l.Objects.Account != nil, strings.HasPrefix(want, own))
	}
}

func TestAdministratorsSettingsApplyWhereverAnAccountIsNamed(t *testing.T) {
	settings := dialect.DefaultSettings()
	settings.Accounts.Allowed = nil
	for spec, field := range map[string]string{
		"{driver: {serviceAccount: admin}}":                                               "spec.driver.serviceAccount:",
		"{executor: {serviceAccount: admin}}":                                             "spec.executor.serviceAccount:",
		"{driver: {template: {spec: {serviceAccountName: admin}}}}":                       "spec.driver.template.spec.serviceAccountName:",
		"{executor: {template: {spec: {serviceAccount: admin}}}}":                         "spec.executor.template.spec.serviceAccountName:",
		"{sparkConf: {spark.kubernetes.authenticate.executor.serviceAccountName: admin}}": "authenticate.executor.serviceAccountName",
		"{serviceAccountAnnotations: {example.com/role: admin}}":                          `spec.serviceAccountAnnotations["example.com/role"]`,
	} {
		h.ExpectPhrases(t, kind.Preview(settings, object(spec)).Policy.Invalid, field, "ask an administrator")
	}

	settings.Accounts.Generate = false
	plan := kind.Preview(settings, object("{serviceAccountAnnotations: {iam.gke.io/x: z}}"))
	h.Expect(t, "objects and account under the fallback", fmt.Sprint(len(plan.Objects.Dependents()), plan.Objects.Pod.Spec.ServiceAccountName), "2")
	h.ExpectPhrases(t, plan.Findings.Summary(finding.Warning), "spec.serviceAccountAnnotations", "no effect")
}

func TestDeclarationsHoldWhatSparkAddsToAnExecutor(t *testing.T) {
	l := launchOf(t, object(strings.ReplaceAll(`{
		driver: {secrets: [{name: drivers-only, path: /d, secretType: Generic}]},
		executor: {secrets: [{name: mounted, path: /m, secretType: Generic}], envSecretKeyRefs: {A: {name: variable, key: k}}},
		sparkConf: {
			K.hadoop.configMapName: hadoop,
			K.executor.volumes.hostPath.h.mount.path: /h, K.executor.volumes.hostPath.h.options.path: /mnt,
			K.executor.volumes.persistentVolumeClaim.p.mount.path: /p,
			K.executor.volumes.persistentVolumeClaim.p.options.claimName: data-SPARK_EXECUTOR_ID}}`, "K.", "spark.kubernetes.")))
	_, declared, _ := strings.Cut(l.Objects.Bindings[1].Annotations["stoker.dev/declared"], " ")
	h.Expect(t, "declared", declared, "owner/tally-driver claim/data-SPARK_EXECUTOR_ID claims/any configmap/hadoop hostpath:/mnt secret/mounted secret/variable")
}
