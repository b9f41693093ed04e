//go:build integration

package install_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// runJobThroughRetryAndDeletion takes the job "pi" through a failure, a retry and its deletion, and returns its last
// driver.
func runJobThroughRetryAndDeletion(env *testenv.Env, spec string) *corev1.Pod {
	env.T.Helper()
	env.CrashPod(env.RunJob("pi", "{"+testenv.RetryOnce+", "+spec+"}"), "ValueError: no")
	driver := env.AwaitDriver("pi", 2)
	env.ExitPod(driver, 0)
	env.AwaitState("pi", "COMPLETED")
	env.EditJob("pi", "{timeToLiveSeconds: 0}")
	env.AwaitObjectCount("pi", 0)
	return driver
}

// featureCase is an install with some features switched. Its lists hold actions of the operator in the watched
// namespace, unless they name another.
type featureCase struct {
	values           string
	allowed, refused []string
	serviceAccount   string
	wantFinalizers   int
}

func (c featureCase) check(t *testing.T, name string) {
	env := testenv.NewIdle(t)
	h.Must(testenv.Cluster.Kubectl("", "label", "namespace", env.Namespace, "team="+name))
	release := testenv.Install(t, name, strings.NewReplacer("$NAMESPACE", env.Namespace, "$NAME", name).Replace(c.values))
	// The in-process operators fill their caches by a streaming watch. This covers API servers without one.
	release.ExtraEnv = []string{"KUBE_FEATURE_WatchListClient=false"}
	operator := release.StartOperator()
	driver := runJobThroughRetryAndDeletion(env, "driverPodDisruptionBudget: true")
	h.Expect(t, "account", driver.Spec.ServiceAccountName, c.serviceAccount)
	h.Expect(t, "finalizers", len(driver.Finalizers), c.wantFinalizers)
	h.Expect(
		t,
		"a preflight's finding",
		slices.ContainsFunc(
			env.Versions("pi"), func(j *v1beta2.SparkApplication) bool { return testenv.MissingPermissions(j) != "" },
		),
		c.serviceAccount == "default" && !strings.Contains(c.values, "preflight=false"),
	)
	operator.StopAfterLog(t, "has every permission")

	_, err := release.HelmTest()
	h.Check(t, err)
	never := []string{
		"list secrets", "get secrets", "delete secrets", "update " + testenv.SparkApplicationCRD, "deletecollection pods",
		"create roles", "escalate roles", "bind clusterroles/admin",
	}
	for _, action := range slices.Concat(c.allowed, c.refused, never) {
		h.Expect(
			t, "may "+action, testenv.CanI(name, name, "--namespace "+env.Namespace+" "+action),
			slices.Contains(c.allowed, action),
		)
	}
}

// These operators watch the whole cluster, so they cannot run beside the other tests.
func TestClusterWideInstallsUnderTheirOwnRoles(t *testing.T) {
	for name, c := range map[string]featureCase{
		"everywhere": {
			values: "logLevel=info", serviceAccount: testenv.GeneratedServiceAccount, wantFinalizers: 1,
			allowed: []string{"create pods --namespace default", "bind clusterroles/everywhere-job-driver"},
			refused: []string{"list namespaces"},
		},
		"selected": {
			values: "watchNamespaceSelector=team=$NAME", serviceAccount: testenv.GeneratedServiceAccount, wantFinalizers: 1,
			allowed: []string{"list namespaces"},
		},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, name) })
	}
}

func TestEachFeatureOnAndOffUnderItsOwnRoles(t *testing.T) {
	t.Parallel()
	const listed = "watchNamespaces={$NAMESPACE}"
	for name, c := range map[string]featureCase{
		"listed": {
			values: listed, serviceAccount: testenv.GeneratedServiceAccount, wantFinalizers: 1,
			allowed: []string{
				"create secrets", "create serviceaccounts", "bind roles/listed-job-driver", "create localsubjectaccessreviews",
				"create pdb",
			},
			refused: []string{
				"create pods --namespace default", "list namespaces", "get crd/" + testenv.SparkApplicationCRD,
				"bind clusterroles/listed-job-driver",
			},
		},
		"no-cluster-resources": {
			values: listed + ",clusterResources=false", serviceAccount: testenv.GeneratedServiceAccount, wantFinalizers: 1,
		},
		"no-extras": {
			values:         listed + ",driverFinalizer=false,logTails=false,driverDisruptionBudgets=false",
			serviceAccount: testenv.GeneratedServiceAccount,
			refused:        []string{"get pods --subresource=log", "list poddisruptionbudgets"},
		},
		"no-accounts": {
			values: listed + ",generateJobAccounts=false", serviceAccount: "default", wantFinalizers: 1,
			refused: []string{"create serviceaccounts", "list rolebindings", "bind roles/no-accounts-job-driver"},
		},
		"no-preflight": {
			values: listed + ",generateJobAccounts=false,preflight=false,webhook.enabled=false", serviceAccount: "default",
			wantFinalizers: 1,
			refused:        []string{"create localsubjectaccessreviews"},
		},
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); c.check(t, name) })
	}
}

func TestAPIThatIsOffTakesNoPermission(t *testing.T) {
	t.Parallel()
	release := testenv.Install(t, "no-api", "apis.kubeflow=false,apis.flink=false")
	operator := release.StartOperator()
	h.Must(testenv.Cluster.Kubectl("", "wait", "--namespace", release.Name, "--for=create", "lease/no-api-lock"))
	operator.Stop()
	h.Expect(t, "pods of the test", h.Must(release.HelmTest()), 1)
	h.Expect(t, "may list pods", testenv.CanI(release.Name, release.Name, "list pods"), false)
}

func TestEverythingCanBeRenamedOrSwitchedOff(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	names := []string{
		"serviceAccount.name=" + testenv.RenamedPrefix + "operator",
		"webhook.serviceAccount.name=" + testenv.RenamedPrefix + "webhook",
		"rbac.generatedRoles.prefix=" + testenv.RenamedPrefix,
	}
	off := []string{
		"serviceAccount.create=false",
		"webhook.serviceAccount.create=false",
		"jobServiceAccount.create=false",
		"rbac.generatedRoles.create=false",
	}
	names = append(
		names, "flinkServiceAccount.name="+testenv.RenamedPrefix+"flink",
		"rbac.userRoles.prefix="+testenv.RenamedPrefix,
	)
	off = append(off, "flinkServiceAccount.create=false", "rbac.userRoles.create=false")
	for _, holder := range []string{"operator", "election", "webhook", "quota", "job", "flink"} {
		for _, kind := range []string{"Role", "RoleBinding"} {
			names = append(
				names,
				fmt.Sprintf("rbac.%s%s.name=%s%[1]s-%[4]s", holder, kind, testenv.RenamedPrefix, strings.ToLower(kind)),
			)
			off = append(off, "rbac."+holder+kind+".create=false")
		}
	}
	isAccess := func(kind string) bool { return kind == "ServiceAccount" || strings.Contains(kind, "Role") }

	release := testenv.Install(t, "other", append(names, "watchNamespaces={"+env.Namespace+"}",
		"jobServiceAccount.name=spark-operator-spark", "jobServiceAccount.extraNames={spark}")...)
	for _, document := range release.Documents("manifest") {
		if name := testenv.Decode[metav1.PartialObjectMetadata](document).Name; isAccess(document.Kind) &&
			!strings.HasPrefix(name, testenv.RenamedPrefix) {
			h.Expect(t, document.Kind+" "+name+" is a job account", strings.HasPrefix(name, "spark"), true)
		}
	}
	release.StartOperator()
	runJobThroughRetryAndDeletion(env, "")
	h.Expect(t, "pods of the test", h.Must(release.HelmTest()), 6)

	for _, document := range h.Must(renderChart(off...)) {
		if isAccess(document.Kind) && !strings.Contains(string(document.JSON), "helm.sh/hook") {
			t.Errorf("the chart still has %s", document.JSON)
		}
	}
}

func TestInstallWithoutClusterResourcesHasNone(t *testing.T) {
	t.Parallel()
	for _, document := range h.Must(renderChart("clusterResources=false", "watchNamespaces={a,b}")) {
		if testenv.Decode[metav1.PartialObjectMetadata](document).Namespace == "" {
			t.Errorf("the chart still has a %s", document.Kind)
		}
	}
}

func TestRolesThatTheCommandPrintsAreExact(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(t, "by-hand", "watchNamespaces={"+env.Namespace+"}", "rbac.create=false")
	apply := func(args ...string) {
		h.Must(
			testenv.Cluster.Kubectl(
				h.Must(h.Run(t.Context(), nil, "", testenv.Binary(), append([]string{"rbac"}, args...)...)), "apply",
				"--filename", "-",
			),
		)
	}
	operator := []string{
		"--namespace",
		release.Name,
		"--account",
		release.Name,
		"--namespaces",
		env.Namespace,
		"--job-role-prefix=by-hand-job-",
	}
	apply(operator...)
	h.Expect(
		t, "may create a lease without an election",
		testenv.CanI(release.Name, release.Name, "create leases --namespace "+release.Name), false,
	)
	release.StartOperator("--leader-election=false")
	runJobThroughRetryAndDeletion(env, "")

	apply(append(operator, "--leader-election", "--leader-election-lock-name=by-hand-lock")...)
	apply("--identity=job", "--namespace", env.Namespace, "--account=by-hand-spark")
	apply("--identity=job", "--engines=flink", "--namespace", env.Namespace, "--account=by-hand-flink")
	apply("--identity=webhook", "--namespace", release.Name, "--account=by-hand-webhook", "--namespaces", env.Namespace,
		"--webhook-secret-name=by-hand-webhook", "--validating-webhook-name=by-hand.by-hand")
	h.Expect(t, "pods of the test", h.Must(release.HelmTest()), 5)
}

func TestPlainManifestsAreAccepted(t *testing.T) {
	t.Parallel()
	accepted := h.Must(testenv.Cluster.Kubectl("", "apply", "--dry-run=server", "--kustomize", h.Path("config")))
	h.ExpectPhrases(
		t, accepted, "deployment.apps/stoker ", "validatingadmissionpolicy",
		"clusterrole.rbac.authorization.k8s.io/stoker-job-driver",
	)
}

func TestHelmTestFailsOnAMissingAndOnAWrongPermission(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(
		t, testenv.DeniedReleasePrefix+"-helm-test", "watchNamespaces={"+env.Namespace+"}",
		"tests.tolerate={*.example.com}",
	)
	grant := func(namespace, account, resource string) {
		metadata := metav1.ObjectMeta{Namespace: namespace, Name: release.Name + "-" + resource}
		resource, group, _ := strings.Cut(resource, ".")
		env.Create(
			&rbacv1.Role{
				ObjectMeta: metadata,
				Rules: []rbacv1.PolicyRule{
					{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{"get"}},
				},
			},
		)
		env.Create(&rbacv1.RoleBinding{
			ObjectMeta: metadata, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: metadata.Name},
			Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: release.Name, Name: account}},
		})
	}
	grant(env.Namespace, release.Name, "widgets.example.com")
	h.Expect(t, "pods of the test", h.Must(release.HelmTest()), 5)

	grant("kube-system", release.Name, "pods")
	grant(release.Name, release.Name+"-webhook", "secrets")
	env.ChangeRoleRules(release.Name+"-spark", func(rule *rbacv1.PolicyRule) {
		rule.Verbs = slices.DeleteFunc(
			rule.Verbs, func(verb string) bool { return verb == "deletecollection" && rule.Resources[0] == "pods" },
		)
	})
	env.ChangeRoleRules(release.Name+"-job-delete-service", func(rule *rbacv1.PolicyRule) { rule.Verbs = []string{"*"} })
	_, err := release.HelmTest()
	h.ExpectPhrases(
		t, fmt.Sprint(err), "wrongly granted: get pods in kube-system", "wrongly granted: get secrets in "+release.Name,
		"missing: deletecollection pods in "+env.Namespace, "wrongly granted: * services",
	)
}

// These permissions show in no audit log, so this proves that they are needed.
func TestOperatorSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	for resource, phrase := range map[string]string{
		"roles": "bind roles", "sparkapplications/finalizers": "update sparkapplications",
		"flinkdeployments/finalizers":           "update flinkdeployments",
		"sparkconnects/finalizers":              "update sparkconnects",
		"scheduledsparkapplications/finalizers": "update scheduledsparkapplications",
		"flinkbluegreendeployments/finalizers":  "update flinkbluegreendeployments",
	} {
		env := testenv.NewIdle(t)
		name := testenv.DeniedReleasePrefix + "-" + env.Namespace
		release := testenv.Install(t, name, "watchNamespaces={"+env.Namespace+"}")
		env.ChangeRoleRules(name+"."+name, func(rule *rbacv1.PolicyRule) {
			if at := slices.Index(rule.Resources, resource); at >= 0 {
				rule.Resources[at] = "none"
			}
		})
		operator := release.StartOperator()
		switch path.Dir(resource) {
		case "flinkdeployments":
			env.FlinkResource("FlinkDeployment", "count").Apply(testenv.SpecCluster).AwaitReason("OperatorDenied")
		case "flinkbluegreendeployments":
			blueGreen := &h.BlueGreen{Flink: *env.FlinkResource("FlinkBlueGreenDeployment", "count")}
			blueGreen.Apply(testenv.BlueGreenSpec())
			blueGreen.AwaitStatus("the denial", testenv.HasBlueGreenReason("OperatorDenied"))
		case "sparkconnects":
			env.Create(h.RawConnectServer(env.Namespace, "sql", "{}"))
			env.AwaitConnectServer("sql", "Provisioning", "OperatorDenied")
		case "scheduledsparkapplications":
			env.Create(h.RawSchedule(env.Namespace, "often", "{schedule: '@every 2s'}"))
			env.AwaitEvent("often", "RunRefused", "finalizers")
		default:
			env.CreateJob("pi", "{}")
			env.AwaitReason("pi", "OperatorDenied")
		}
		h.AwaitPage(t, operator.MetricsAddress, "/metrics", "stoker_permissions_missing 1")
		operator.StopAfterLog(t, "The operator lacks a permission", phrase, " starts")
	}
}

func TestJobServiceAccountsOutliveAnUninstall(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(t, "gone", "watchNamespaces={"+env.Namespace+"}")
	operator := release.StartOperator()
	env.RunJob("pi", "{}")
	operator.Stop()
	h.Must(testenv.Cluster.Helm("uninstall", release.Name, "--namespace", release.Name, "--no-hooks", "--wait"))

	env.Get("gone-spark", &corev1.ServiceAccount{})
	for _, account := range []string{"gone-spark", testenv.GeneratedServiceAccount} {
		for _, resource := range []string{"pods", "services", "configmaps", "persistentvolumeclaims"} {
			h.Expect(
				t, account+" may delete "+resource,
				testenv.CanI(env.Namespace, account, "deletecollection --namespace "+env.Namespace+" "+resource), true,
			)
		}
		for _, action := range []string{
			"get secrets --namespace " + env.Namespace,
			"get " + testenv.SparkApplicationCRD + " --namespace " + env.Namespace, "create pods",
		} {
			h.Expect(t, account+" may "+action, testenv.CanI(env.Namespace, account, action), false)
		}
	}
}

func TestServiceAccountThatIsTakenOverKeepsItsCloudRoleAndPullSecrets(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	// Helm owns these fields, as it does in the release of the previous operator.
	h.Must(
		testenv.Cluster.Kubectl(
			`{apiVersion: v1, kind: ServiceAccount, metadata: {name: spark, annotations: {eks.amazonaws.com/role-arn: etl},
		labels: {azure.workload.identity/use: "true"}}, imagePullSecrets: [{name: registry}]}`+"\n---",
			"apply",
			"--server-side",
			"--field-manager=helm",
			"--namespace",
			env.Namespace,
			"--filename=-",
		),
	)
	values := "crds.install=false,confinement.enabled=false," +
		"watchNamespaces={" + env.Namespace + "},jobServiceAccount.name=spark"
	t.Cleanup(func() {
		_, _ = testenv.Cluster.Helm("uninstall", "successor", "--namespace", "successor", "--no-hooks")
	})
	for range 2 {
		h.Check(
			t,
			testenv.Cluster.InstallChart("successor", "--take-ownership", "--force-conflicts", "--no-hooks", "--set", values),
		)
		account := testenv.AwaitObject(env, "spark", "there", testenv.Exists[*corev1.ServiceAccount])
		h.Expect(t, "its release", account.Annotations["meta.helm.sh/release-name"], "successor")
		h.Expect(
			t,
			"what it keeps",
			fmt.Sprint(
				account.Annotations["eks.amazonaws.com/role-arn"], account.Labels["azure.workload.identity/use"],
				account.ImagePullSecrets,
			),
			"etltrue[{registry}]",
		)
	}
}

// deletesPodsFirst reports whether the cluster deletes a namespace's pods before its Roles.
func deletesPodsFirst() bool { return testenv.IsKubernetesAtLeast(1, 33) }

func TestDeletedNamespaceUnderNamespacedRoles(t *testing.T) {
	t.Parallel()
	// The second namespace loses the operator's Role before its pods, as any namespace can before Kubernetes 1.33.
	ordered, unordered, other := testenv.NewIdle(t), testenv.NewIdle(t), testenv.NewIdle(t)
	release := testenv.Install(
		t, testenv.DeniedReleasePrefix+"-namespace",
		"watchNamespaces={"+ordered.Namespace+","+unordered.Namespace+","+other.Namespace+"}",
	)
	operator := release.StartOperator()
	namespaceOf := func(env *testenv.Env) *corev1.Namespace {
		env.RunJob("pi", "{}")
		namespace := &corev1.Namespace{}
		h.Check(t, testenv.Cluster.Get(t.Context(), client.ObjectKey{Name: env.Namespace}, namespace))
		return namespace
	}
	first, second := namespaceOf(ordered), namespaceOf(unordered)
	if deletesPodsFirst() {
		ordered.Delete(first)
		ordered.AwaitGone(first)
	} else {
		ordered.ExitPod(ordered.AwaitDriver("pi", 1), 0)
		ordered.AwaitNoFinalizers(ordered.AwaitDriver("pi", 1))
	}

	binding := h.Must(
		testenv.Cluster.Kubectl(
			"", "get", "rolebinding", release.Name+"."+release.Name, "--namespace", other.Namespace, "--output=json",
		),
	)
	for _, env := range []*testenv.Env{unordered, other} {
		h.Must(
			testenv.Cluster.Kubectl("", "delete", "rolebinding", release.Name+"."+release.Name, "--namespace", env.Namespace),
		)
	}
	operator.Stop()
	unordered.Delete(second)
	h.Must(
		testenv.Cluster.Kubectl(
			"", "wait", "--namespace", second.Name, "pod/pi-driver", "--for=jsonpath={.status.phase}=Failed",
			"--timeout=2m",
		),
	)
	h.Expect(t, "the finalizer keeps the driver", slices.Contains(unordered.JobObjects("pi"), "Pod/pi-driver"), true)
	h.ExpectPhrases(
		t,
		h.Must(
			h.Run(
				t.Context(), nil, "", testenv.Binary(), "release", "--namespaces", second.Name, "--kubeconfig",
				testenv.Cluster.Kubeconfig,
			),
		),
		"released: 1",
	)
	unordered.AwaitGone(second)

	// Namespaces that it cannot watch keep neither the operator nor its hook from the others.
	release.StartOperator()
	h.Must(testenv.Cluster.Kubectl(binding, "create", "--filename", "-"))
	driver := other.RunJob("pi", "{}")
	h.ExpectPhrases(t, h.Must(release.RunHook("pre-delete")), "released: 1")
	other.AwaitNoFinalizers(driver)
}
