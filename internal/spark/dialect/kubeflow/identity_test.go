package kubeflow_test

import (
	"fmt"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	h "stoker.dev/stoker/test/harness"
)

func TestDriverAPICallsFollowItsConfiguration(t *testing.T) {
	const usual = "run-executors create-executors delete-executors create-executor-config " +
		"delete-executor-config delete-service reuse-claims delete-claims"
	const pvcPrefix = "K.executor.volumes.persistentVolumeClaim.v."
	for spec, change := range map[string]string{
		"{sparkVersion: 3.0.3}": "-reuse-claims +delete-singly",

		"{}":                                   "",
		"{sparkVersion: 3.3.4}":                "-reuse-claims +delete-singly",
		"{dynamicAllocation: {enabled: true}}": "",
		"{executor: {deleteOnTermination: false}}":                "-delete-executors -delete-executor-config +mark-pods",
		"{sparkConf: {K.executor.disableConfigMap: 'TRUE'}}":      "-create-executor-config -delete-executor-config",
		"{sparkConf: {K.executor.decommissionLabel: going}}":      "+mark-pods",
		"{sparkConf: {K.driver.annotateExitException: 'true'}}":   "",
		"{sparkConf: {K.allocation.pods.allocator: deployment}}":  "-create-executors -reuse-claims +deployments +mark-pods",
		"{sparkConf: {K.allocation.pods.allocator: statefulset}}": "-create-executors -reuse-claims +statefulsets +mark-pods",

		"{sparkConf: {K.driver.ownPersistentVolumeClaim: 'false'}}":                  "-reuse-claims -delete-claims",
		"{sparkConf: {K.driver.reusePersistentVolumeClaim: 'false'}}":                "-reuse-claims",
		"{sparkConf: {K.driver.service.deleteOnTermination: 'false'}}":               "-delete-service",
		"{sparkVersion: 4.1.2, sparkConf: {K.driver.annotateExitException: 'true'}}": "+mark-pods",

		"{sparkConf: {" + pvcPrefix + "mount.path: /v, " + pvcPrefix + "options.claimName: existing}}": "",
		"{sparkConf: {" + pvcPrefix + "mount.path: /v, " + pvcPrefix + "options.claimName: OnDemand, " +
			pvcPrefix + "options.storageClass: c, " + pvcPrefix + "options.sizeLimit: 1Gi}}": "+create-claims",
	} {
		want, got := map[string]bool{}, map[string]bool{}
		for word := range strings.FieldsSeq(usual + " " + change) {
			if removed, isRemoved := strings.CutPrefix(word, "-"); isRemoved {
				delete(want, removed)
			} else {
				want[strings.TrimPrefix(word, "+")] = true
			}
		}
		object := newObject(strings.ReplaceAll(spec, "K.", "spark.kubernetes."))
		for _, feature := range mustPlan(t, object).Objects.DriverFeatures {
			got[string(feature)] = true
		}
		h.Expect(t, spec, fmt.Sprint(got), fmt.Sprint(want))
	}

	local := mustPlan(t, newObject("{driver: {kubernetesMaster: 'local[4]'}}")).Objects
	h.Expect(
		t,
		"a local job's calls, bindings and token",
		fmt.Sprint(local.DriverFeatures, local.RoleBindings, *local.Pod.Spec.AutomountServiceAccountToken),
		"[] [] false",
	)
}

func TestServiceAccountsOfDriverAndExecutors(t *testing.T) {
	const own = "stoker-job-kubeflow-tally"
	for spec, want := range map[string]string{
		"{}":                              own + " " + own + " without a token",
		"{driver: {serviceAccount: d}}":   "d d",
		"{executor: {serviceAccount: e}}": own + " e",
		"{driver: {serviceAccount: d}, executor: {template: {spec: {serviceAccountName: e}}}}": "d e",
		"{driver: {template: {spec: {serviceAccount: d}}}}":                                    "d d",
		"{sparkConf: {spark.kubernetes.authenticate.driver.serviceAccountName: d}}":            "d d",
	} {
		job := mustPlan(t, newObject(spec))
		got := job.Driver.Spec.ServiceAccountName + " " + job.Executor.Spec.DeprecatedServiceAccount
		if token := job.Executor.Spec.AutomountServiceAccountToken; token != nil && !*token {
			got += " without a token"
		}
		h.Expect(t, spec, got, want)
		h.Expect(t, spec+" gets a ServiceAccount", job.Objects.ServiceAccount != nil, strings.HasPrefix(want, own))
	}
}

func TestSettingsApplyWhereverAServiceAccountIsNamed(t *testing.T) {
	settings := kinds.DefaultSettings()
	settings.ServiceAccounts.Allowed = nil
	for spec, field := range map[string]string{
		"{driver: {serviceAccount: admin}}":                         "spec.driver.serviceAccount:",
		"{executor: {serviceAccount: admin}}":                       "spec.executor.serviceAccount:",
		"{serviceAccountAnnotations: {example.com/role: admin}}":    `spec.serviceAccountAnnotations["example.com/role"]`,
		"{executor: {template: {spec: {serviceAccount: admin}}}}":   "spec.executor.template.spec.serviceAccountName:",
		"{driver: {template: {spec: {serviceAccountName: admin}}}}": "spec.driver.template.spec.serviceAccountName:",

		"{sparkConf: {spark.kubernetes.authenticate.executor.serviceAccountName: admin}}": "" +
			"authenticate.executor.serviceAccountName",
	} {
		h.ExpectPhrases(t, kind.Preview(settings, newObject(spec)).Policy.SpecError, field, "ask an administrator")
	}

	settings.ServiceAccounts.Generate = false
	plan := kind.Preview(settings, newObject("{serviceAccountAnnotations: {iam.gke.io/x: z}}"))
	h.Expect(
		t,
		"objects and ServiceAccount under the fallback",
		fmt.Sprint(len(plan.Objects.Dependents()), plan.Objects.Pod.Spec.ServiceAccountName),
		"2",
	)
	h.ExpectPhrases(t, plan.Findings.Summary(finding.Warning), "spec.serviceAccountAnnotations", "no effect")
}

func TestDeclaredAccessIncludesWhatSparkAddsToAnExecutor(t *testing.T) {
	job := mustPlan(t, newObject(strings.ReplaceAll(`{
		driver: {secrets: [{name: drivers-only, path: /d, secretType: Generic}]},
		executor: {secrets: [{name: mounted, path: /m, secretType: Generic}],
			envSecretKeyRefs: {A: {name: variable, key: k}}},
		sparkConf: {
			K.hadoop.configMapName: hadoop,
			K.executor.volumes.hostPath.h.mount.path: /h, K.executor.volumes.hostPath.h.options.path: /mnt,
			K.executor.volumes.persistentVolumeClaim.p.mount.path: /p,
			K.executor.volumes.persistentVolumeClaim.p.options.claimName: data-SPARK_EXECUTOR_ID}}`, "K.", "spark.kubernetes.")))
	_, declared, _ := strings.Cut(job.Objects.RoleBindings[1].Annotations["stoker.dev/declared"], " ")
	h.Expect(
		t,
		"declared",
		declared,
		"owner/tally-driver claim/data-SPARK_EXECUTOR_ID claims/like/data- configmap/hadoop "+
			"hostpath:/mnt secret/mounted secret/variable",
	)
}
