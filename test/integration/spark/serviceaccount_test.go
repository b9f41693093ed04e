//go:build integration

package spark_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestGeneratedServiceAccountMayDoWhatItsJobNeedsAndNoMore(t *testing.T) {
	env := testenv.New(t)
	const prefix = "spark.kubernetes."
	actions := []string{
		"create pods",
		"patch pods",
		"deletecollection services",
		"create configmaps",
		"create persistentvolumeclaims",
		"list persistentvolumeclaims",
		"create statefulsets",
		"update statefulsets --subresource=scale",
		"update deployments --subresource=scale",
	}
	// Each digit in allowed is an index into actions.
	for name, c := range map[string]struct{ conf, allowed string }{
		"plain":  {"{}", "0235"},
		"local":  {"{" + prefix + "driver.master: 'local[2]'}", ""},
		"claims": {onDemandClaim("executor"), "02345"},
		"keeps": {
			"{" + prefix + "executor.deleteOnTermination: 'false', " +
				"" + prefix + "driver.service.deleteOnTermination: 'false'}", "0135",
		},
		"set":    {"{" + prefix + "allocation.pods.allocator: statefulset}", "12367"},
		"deploy": {"{" + prefix + "allocation.pods.allocator: deployment}", "1238"},
	} {
		env.CreateJob(name, "{sparkConf: "+c.conf+"}")
		account := env.AwaitDriver(name, 1).Spec.ServiceAccountName
		for i, action := range actions {
			h.Expect(
				t, name+" may "+action, testenv.CanI(env.Namespace, account, "--namespace "+env.Namespace+" "+action),
				strings.Contains(c.allowed, fmt.Sprint(i)),
			)
		}
	}
}

func hasToken(pod *corev1.Pod) bool {
	return slices.ContainsFunc(
		pod.Spec.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, "kube-api-access") },
	)
}

func TestOnlyADriverThatNeedsOneGetsAToken(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{serviceAccountAnnotations: {eks.amazonaws.com/role-arn: reader}}")
	executor := env.CreateExecutor(driver, 1)
	h.Expect(t, "tokens of driver and executor", fmt.Sprint(hasToken(driver), hasToken(executor)), "true false")
	account := &corev1.ServiceAccount{}
	env.Get(executor.Spec.ServiceAccountName, account)
	h.Expect(t, "the executor's cloud role", account.Annotations["eks.amazonaws.com/role-arn"], "reader")

	h.Expect(t, "a local driver's token", hasToken(env.RunJob("local", "{driver: {kubernetesMaster: 'local[*]'}}")), false)
	asks := env.RunJob("asks", "{executor: {template: {spec: {automountServiceAccountToken: true}}}}")
	h.Expect(t, "the token that an executor asks for", hasToken(env.CreateExecutor(asks, 1)), true)
}

func TestSomeoneElsesServiceAccountOfTheGeneratedNameIsNeverBound(t *testing.T) {
	env := testenv.New(t)
	squatter := &corev1.ServiceAccount{ObjectMeta: env.Meta(testenv.GeneratedServiceAccount)}
	env.Create(squatter)
	env.CreateJob("pi", "{}")
	h.ExpectPhrases(t, env.AwaitReason("pi", "NameTaken").Status.Lifecycle.Message, testenv.GeneratedServiceAccount)
	var bindings rbacv1.RoleBindingList
	env.List(&bindings)
	h.Expect(t, "bindings", len(bindings.Items), 0)

	env.Delete(squatter)
	env.AwaitDriver("pi", 1)
}

func TestDriverKeepsItsPermissionsUntilItHasStopped(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{driver: {annotations: {"+testenv.SlowToStop+": x}}}")
	env.EditJob("pi", "{suspend: true}")
	env.AwaitState("pi", "SUSPENDING")
	env.AwaitObjectCount("pi", 4)
	h.Expect(
		t, "may delete its executors",
		testenv.CanI(env.Namespace, testenv.GeneratedServiceAccount, "deletecollection pods --namespace "+env.Namespace),
		true,
	)
	h.Check(t, testenv.Cluster.StopPod(t.Context(), driver))
	env.AwaitObjectCount("pi", testenv.ObjectsWhileSuspended)
}

func TestPreflightNamesWhatAnServiceAccountLacksUntilItIsGranted(t *testing.T) {
	env := testenv.New(t)
	const spec = "{driver: {serviceAccount: spark}}"
	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta("spark")})
	grant := func() {
		manifest := string(h.Must(h.RawJob(env.Namespace, "pi", spec).MarshalJSON()))
		h.Must(
			testenv.Cluster.Kubectl(
				h.Must(h.Run(t.Context(), nil, manifest, testenv.Binary(), "rbac", "-f", "-")), "apply", "--filename",
				"-",
			),
		)
	}
	grant()
	env.ChangeRoleRules("pi-driver", func(rule *rbacv1.PolicyRule) {
		if rule.Resources[0] == "services" {
			rule.Verbs = []string{"delete"}
		}
	})

	env.RunJob("pi", spec)
	env.ExitPod(env.RunJob("ended", spec), 0)
	const want = "The ServiceAccount spark may not deletecollection services (the driver's Service is left behind)."
	h.ExpectPhrases(t, testenv.MissingPermissions(env.AwaitState("ended", "COMPLETED")), want)
	env.AwaitEvent("pi", "SparkApplicationPermissionsMissing", want)

	grant()
	env.StartOperator(testenv.WithClockAhead(time.Minute))
	env.Await(
		"pi", "rid of the condition",
		func(j *v1beta2.SparkApplication) bool { return testenv.MissingPermissions(j) == "" },
	)
}

func TestPreflightAsksOnceForABurst(t *testing.T) {
	frozen := time.Now()
	env := testenv.New(t, func(o *testenv.Operator) { o.Options.Clock = clocktesting.NewFakePassiveClock(frozen) })
	const burst, permissions = 12, 11
	for i := range burst {
		env.CreateJob(fmt.Sprint("job-", i), "{driver: {serviceAccount: default}}")
	}
	for i := range burst {
		env.AwaitDriver(fmt.Sprint("job-", i), 1)
	}
	h.Expect(t, "reviews", env.Operator.CountWrites("POST localsubjectaccessreviews"), permissions)
}

func TestServiceAccountLastsAcrossAttemptsAndEndsWithoutPermissions(t *testing.T) {
	env := testenv.New(t, testenv.WithClockAhead(-time.Hour))
	// OpenShift gives each ServiceAccount a pull secret of its own.
	env.Patch(
		testenv.AwaitObject(env, "default", "there", testenv.Exists[*corev1.ServiceAccount]),
		"{imagePullSecrets: [{name: registry}, {name: default-dockercfg-a}]}",
	)
	env.CreateJob("pi", "{"+testenv.RetryOnce+", serviceAccountAnnotations: {iam.gke.io/gcp-service-account: first}}")
	env.AwaitReason("pi", "ServiceAccountPending")
	account := testenv.AwaitObject(env, "stoker-job-kubeflow-pi", "there", testenv.Exists[*corev1.ServiceAccount])
	env.Patch(
		account,
		"{metadata: {annotations: {example.com/added: x}}, "+
			"imagePullSecrets: [{name: registry}, {name: stoker-job-kubeflow-pi-dockercfg-b}]}",
	)
	const pullSecrets = "[{registry} {stoker-job-kubeflow-pi-dockercfg-b}]"
	h.Expect(t, "pull secrets", fmt.Sprint(env.AwaitDriver("pi", 1).Spec.ImagePullSecrets), pullSecrets)

	env.StartOperator()
	env.ExitPod(env.AwaitDriver("pi", 1), 1)
	h.Expect(t, "pull secrets of the retry", fmt.Sprint(env.AwaitDriver("pi", 2).Spec.ImagePullSecrets), pullSecrets)
	env.EditJob("pi", "{arguments: [again], serviceAccountAnnotations: null}")
	driver := env.AwaitDriver("pi", 3)
	lasting := testenv.AwaitObject(env, account.Name, "there", testenv.Exists[*corev1.ServiceAccount])
	h.Expect(t, "the same ServiceAccount", lasting.UID, account.UID)
	h.Expect(
		t, "annotations",
		lasting.Annotations["example.com/added"]+lasting.Annotations["iam.gke.io/gcp-service-account"], "x",
	)

	env.ExitPod(driver, 0)
	h.Eventually(t, func() error {
		if testenv.CanI(env.Namespace, account.Name, "list pods --namespace "+env.Namespace) {
			return errors.New("the finished job's ServiceAccount may list pods")
		}
		return nil
	})
}

func TestJobsShareAChosenServiceAccountAndLongNamesFitALabel(t *testing.T) {
	env := testenv.New(t)
	const shared = "{generatedServiceAccount: {name: etl}}"
	long := strings.Repeat("long.", 10) + "job"
	for name, spec := range map[string]string{"a": shared, "b": shared, long: "{}"} {
		actor := runJobAsDriver(env, name, spec)
		account := actor.Driver.Spec.ServiceAccountName
		h.Expect(t, account+" is shared", account == "stoker-job-shared-etl", spec == shared)
		h.Expect(t, account+" is a DNS label", len(account) <= 63 && !strings.Contains(account, "."), true)
		h.Eventually(t, func() error { return actor.DryRunCreate(actor.Executor("{}")) })
		testenv.ExpectAdmission(
			t, "an executor of another job",
			actor.DryRunCreate(actor.Executor("{metadata: {labels: {stoker.dev/job: other}}}")),
			"executors of its own job",
		)
	}
	env.Delete(&v1beta2.SparkApplication{ObjectMeta: env.Meta("a")})
	env.AwaitObjectCount("a", 0)
	testenv.AwaitObject(env, "stoker-job-shared-etl", "kept", testenv.Exists[*corev1.ServiceAccount])
}

func TestAuthenticationSecretIsInNoPod(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{sparkConf: {spark.authenticate: 'true'}}")
	at := slices.IndexFunc(driver.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == "spark-auth" })
	secret := testenv.AwaitObject(
		env, driver.Spec.Volumes[at].Secret.SecretName, "filled",
		func(s *corev1.Secret) bool { return len(s.Data["secret"]) >= 32 },
	)
	h.ExpectPhrases(t, fmt.Sprint(env.BuildExecutor(driver, 1).Spec.Containers[0].Env), "_SPARK_AUTH_SECRET", secret.Name)
	h.Expect(
		t, "the ConfigMap has the secret",
		strings.Contains(fmt.Sprint(env.DriverConfigMap(driver).Data), string(secret.Data["secret"])), false,
	)
	env.EditJob("pi", "{suspend: true}")
	env.AwaitGone(secret)
}
