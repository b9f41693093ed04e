//go:build integration

package integration

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

const renamed = "renamed-"

// exercise takes a job through a failure and a retry to its deletion, and returns its last driver.
func (w *world) exercise(spec string) *corev1.Pod {
	w.t.Helper()
	w.crash(w.running("pi", "{"+retriedOnce+", "+spec+"}"), "ValueError: no")
	driver := w.driver("pi", 2)
	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	w.edit("pi", "{timeToLiveSeconds: 0}")
	w.awaitObjects("pi", 0)
	return driver
}

func lacks(j *job) string {
	if condition := meta.FindStatusCondition(j.Status.Conditions, "PermissionsMissing"); condition != nil {
		return condition.Message
	}
	return ""
}

// featureCase is an install with some features switched. Its lists hold actions of the operator in the watched
// namespace, unless they name another.
type featureCase struct {
	values           string
	allowed, refused []string
	account          string
	wantFinalizers   int
}

func (c featureCase) check(t *testing.T, name string) {
	w := newIdleWorld(t)
	h.Must(plane.Kubectl("", "label", "namespace", w.namespace, "team="+name))
	r := install(t, name, strings.NewReplacer("$NAMESPACE", w.namespace, "$NAME", name).Replace(c.values))
	// The in-process operators fill their caches by a streaming watch. This covers API servers without one.
	r.env = []string{"KUBE_FEATURE_WatchListClient=false"}
	operator := r.startOperator()
	driver := w.exercise("driverPodDisruptionBudget: true")
	expect(t, "account", driver.Spec.ServiceAccountName, c.account)
	expect(t, "finalizers", len(driver.Finalizers), c.wantFinalizers)
	expect(t, "a preflight's finding", slices.ContainsFunc(w.Versions("pi"), func(j *job) bool { return lacks(j) != "" }),
		c.account == "default" && !strings.Contains(c.values, "preflight=false"))
	operator.stopAfter(t, "has every permission")

	_, err := r.test()
	h.Check(t, err)
	never := []string{
		"list secrets", "get secrets", "delete secrets", "update " + crdName, "deletecollection pods",
		"create roles", "escalate roles", "bind clusterroles/admin",
	}
	for _, action := range slices.Concat(c.allowed, c.refused, never) {
		expect(t, "may "+action, may(name, name, "--namespace "+w.namespace+" "+action), slices.Contains(c.allowed, action))
	}
}

const generatedAccount = "stoker-job-kubeflow-pi"

// These operators watch the whole cluster, so they cannot run beside the other tests.
func TestClusterWideInstallsUnderTheirOwnRoles(t *testing.T) {
	for name, c := range map[string]featureCase{
		"everywhere": {
			values: "logLevel=info", account: generatedAccount, wantFinalizers: 1,
			allowed: []string{"create pods --namespace default", "bind clusterroles/everywhere-job-driver"}, refused: []string{"list namespaces"},
		},
		"selected": {
			values: "watchNamespaceSelector=team=$NAME", account: generatedAccount, wantFinalizers: 1, allowed: []string{"list namespaces"},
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
			values: listed, account: generatedAccount, wantFinalizers: 1,
			allowed: []string{"create secrets", "create serviceaccounts", "bind roles/listed-job-driver", "create localsubjectaccessreviews", "create pdb"},
			refused: []string{"create pods --namespace default", "list namespaces", "get crd/" + crdName, "bind clusterroles/listed-job-driver"},
		},
		"no-cluster-resources": {values: listed + ",clusterResources=false", account: generatedAccount, wantFinalizers: 1},
		"no-extras": {
			values: listed + ",driverFinalizer=false,logTails=false,driverDisruptionBudgets=false", account: generatedAccount,
			refused: []string{"create secrets", "get pods --subresource=log", "list poddisruptionbudgets"},
		},
		"no-accounts": {
			values: listed + ",generateJobAccounts=false", account: "default", wantFinalizers: 1,
			refused: []string{"create serviceaccounts", "list rolebindings", "bind roles/no-accounts-job-driver"},
		},
		"no-preflight": {
			values: listed + ",generateJobAccounts=false,preflight=false,webhook.enabled=false", account: "default", wantFinalizers: 1,
			refused: []string{"create localsubjectaccessreviews"},
		},
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); c.check(t, name) })
	}
}

func TestAPIThatIsOffTakesNoPermission(t *testing.T) {
	t.Parallel()
	r := install(t, "no-api", "apis.kubeflow=false,apis.flink=false")
	operator := r.startOperator()
	h.Must(plane.Kubectl("", "wait", "--namespace", r.name, "--for=create", "lease/no-api-lock"))
	operator.stop()
	expect(t, "pods of the test", h.Must(r.test()), 1)
	expect(t, "may list pods", may(r.name, r.name, "list pods"), false)
}

func TestEverythingCanBeRenamedOrSwitchedOff(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	names := []string{"serviceAccount.name=" + renamed + "operator", "webhook.serviceAccount.name=" + renamed + "webhook", "rbac.generatedRoles.prefix=" + renamed}
	off := []string{"serviceAccount.create=false", "webhook.serviceAccount.create=false", "jobServiceAccount.create=false", "rbac.generatedRoles.create=false"}
	names, off = append(names, "flinkServiceAccount.name="+renamed+"flink"), append(off, "flinkServiceAccount.create=false")
	for _, holder := range []string{"operator", "election", "webhook", "job", "flink"} {
		for _, kind := range []string{"Role", "RoleBinding"} {
			names = append(names, fmt.Sprintf("rbac.%s%s.name=%s%[1]s-%[4]s", holder, kind, renamed, strings.ToLower(kind)))
			off = append(off, "rbac."+holder+kind+".create=false")
		}
	}
	isAccess := func(kind string) bool { return kind == "ServiceAccount" || strings.Contains(kind, "Role") }

	r := install(t, "other", append(names, "watchNamespaces={"+w.namespace+"}",
		"jobServiceAccount.name=spark-operator-spark", "jobServiceAccount.extraNames={spark}")...)
	for _, document := range r.documents("manifest") {
		if name := decode[metav1.PartialObjectMetadata](document).Name; isAccess(document.Kind) && !strings.HasPrefix(name, renamed) {
			expect(t, document.Kind+" "+name+" is a job account", strings.HasPrefix(name, "spark"), true)
		}
	}
	r.startOperator()
	w.exercise("")
	expect(t, "pods of the test", h.Must(r.test()), 6)

	for _, document := range h.Must(renderChart(off...)) {
		if isAccess(document.Kind) && !strings.Contains(string(document.JSON), "helm.sh/hook") {
			t.Errorf("the chart still has %s", document.JSON)
		}
	}
}

func TestInstallWithoutClusterResourcesHasNone(t *testing.T) {
	t.Parallel()
	for _, document := range h.Must(renderChart("clusterResources=false", "watchNamespaces={a,b}")) {
		if decode[metav1.PartialObjectMetadata](document).Namespace == "" {
			t.Errorf("the chart still has a %s", document.Kind)
		}
	}
}

func TestRolesThatTheCommandPrintsAreExact(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, "by-hand", "watchNamespaces={"+w.namespace+"}", "rbac.create=false")
	apply := func(args ...string) {
		h.Must(plane.Kubectl(h.Must(h.Run(t.Context(), nil, "", binary(), append([]string{"rbac"}, args...)...)), "apply", "--filename", "-"))
	}
	operator := []string{"--namespace", r.name, "--account", r.name, "--namespaces", w.namespace, "--job-role-prefix=by-hand-job-"}
	apply(operator...)
	expect(t, "may create a lease without an election", may(r.name, r.name, "create leases --namespace "+r.name), false)
	r.startOperator("--leader-election=false")
	w.exercise("")

	apply(append(operator, "--leader-election", "--leader-election-lock-name=by-hand-lock")...)
	apply("--identity=job", "--namespace", w.namespace, "--account=by-hand-spark")
	apply("--identity=job", "--engines=flink", "--namespace", w.namespace, "--account=by-hand-flink")
	apply("--identity=webhook", "--namespace", r.name, "--account=by-hand-webhook",
		"--webhook-secret-name=by-hand-webhook", "--validating-webhook-name=by-hand.by-hand")
	expect(t, "pods of the test", h.Must(r.test()), 5)
}

func TestPlainManifestsAreAccepted(t *testing.T) {
	t.Parallel()
	accepted := h.Must(plane.Kubectl("", "apply", "--dry-run=server", "--kustomize", h.Path("config")))
	expectPhrases(t, accepted, "deployment.apps/stoker ", "validatingadmissionpolicy", "clusterrole.rbac.authorization.k8s.io/stoker-job-driver")
}

func TestHelmTestFailsOnAMissingAndOnAWrongPermission(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, denialPrefix+"-helm-test", "watchNamespaces={"+w.namespace+"}", "tests.tolerate={*.example.com}")
	grant := func(namespace, account, resource string) {
		metadata := metav1.ObjectMeta{Namespace: namespace, Name: r.name + "-" + resource}
		resource, group, _ := strings.Cut(resource, ".")
		w.create(&rbacv1.Role{ObjectMeta: metadata, Rules: []rbacv1.PolicyRule{{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{"get"}}}})
		w.create(&rbacv1.RoleBinding{
			ObjectMeta: metadata, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: metadata.Name},
			Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: r.name, Name: account}},
		})
	}
	grant(w.namespace, r.name, "widgets.example.com")
	expect(t, "pods of the test", h.Must(r.test()), 5)

	grant("kube-system", r.name, "pods")
	grant(r.name, r.name+"-webhook", "secrets")
	w.changeRole(r.name+"-spark", func(rule *rbacv1.PolicyRule) {
		rule.Verbs = slices.DeleteFunc(rule.Verbs, func(verb string) bool { return verb == "deletecollection" && rule.Resources[0] == "pods" })
	})
	w.changeRole(r.name+"-job-delete-service", func(rule *rbacv1.PolicyRule) { rule.Verbs = []string{"*"} })
	_, err := r.test()
	expectPhrases(t, fmt.Sprint(err), "wrongly granted: get pods in kube-system", "wrongly granted: get secrets in "+r.name,
		"missing: deletecollection pods in "+w.namespace, "wrongly granted: * services")
}

func (w *world) changeRole(name string, change func(*rbacv1.PolicyRule)) {
	w.t.Helper()
	role := &rbacv1.Role{}
	h.Check(w.t, plane.Get(w.t.Context(), w.key(name), role))
	for i := range role.Rules {
		change(&role.Rules[i])
	}
	h.Check(w.t, plane.Update(w.t.Context(), role))
}

// These permissions show in no audit log, so this proves that they are needed.
func TestOperatorSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	for resource, phrase := range map[string]string{
		"roles": "bind roles", "sparkapplications/finalizers": "update sparkapplications", "flinkdeployments/finalizers": "update flinkdeployments",
		"sparkconnects/finalizers": "update sparkconnects", "scheduledsparkapplications/finalizers": "update scheduledsparkapplications",
		"flinkbluegreendeployments/finalizers": "update flinkbluegreendeployments",
	} {
		w := newIdleWorld(t)
		name := denialPrefix + "-" + w.namespace
		r := install(t, name, "watchNamespaces={"+w.namespace+"}")
		w.changeRole(name+"."+name, func(rule *rbacv1.PolicyRule) {
			if at := slices.Index(rule.Resources, resource); at >= 0 {
				rule.Resources[at] = "none"
			}
		})
		operator := r.startOperator()
		switch path.Dir(resource) {
		case "flinkdeployments":
			w.resource("FlinkDeployment", "count").Apply(sessionCluster).AwaitReason("OperatorDenied")
		case "flinkbluegreendeployments":
			pair := &h.BlueGreen{Flink: *w.resource("FlinkBlueGreenDeployment", "count")}
			pair.Apply(pairSpec())
			pair.AwaitStatus("the denial", switchSays("OperatorDenied"))
		case "sparkconnects":
			w.create(h.RawServer(w.namespace, "sql", "{}"))
			w.awaitServer("sql", "Provisioning", "OperatorDenied")
		case "scheduledsparkapplications":
			w.create(h.RawSchedule(w.namespace, "often", "{schedule: '@every 2s'}"))
			w.awaitEvent("often", "RunRefused", "finalizers")
		default:
			w.apply("pi", "{}")
			w.awaitReason("pi", "OperatorDenied")
		}
		h.AwaitPage(t, operator.metrics, "/metrics", "stoker_permissions_missing 1")
		operator.stopAfter(t, "The operator lacks a permission", phrase, " starts")
	}
}

func TestJobAccountsOutliveAnUninstall(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, "gone", "watchNamespaces={"+w.namespace+"}")
	operator := r.startOperator()
	w.running("pi", "{}")
	operator.stop()
	h.Must(plane.Helm("uninstall", r.name, "--namespace", r.name, "--no-hooks", "--wait"))

	h.Check(t, plane.Get(t.Context(), w.key("gone-spark"), &corev1.ServiceAccount{}))
	for _, account := range []string{"gone-spark", generatedAccount} {
		for _, resource := range []string{"pods", "services", "configmaps", "persistentvolumeclaims"} {
			expect(t, account+" may delete "+resource, may(w.namespace, account, "deletecollection --namespace "+w.namespace+" "+resource), true)
		}
		for _, action := range []string{"get secrets --namespace " + w.namespace, "get " + crdName + " --namespace " + w.namespace, "create pods"} {
			expect(t, account+" may "+action, may(w.namespace, account, action), false)
		}
	}
}

func (w *world) awaitReleased(driver *corev1.Pod) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		current := &corev1.Pod{}
		if err := plane.Get(w.t.Context(), client.ObjectKeyFromObject(driver), current); err != nil || len(current.Finalizers) == 0 {
			return err
		}
		return errors.New("the driver is still held")
	})
}
