//go:build integration

package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

func TestGeneratedAccountMayDoWhatItsJobNeedsAndNoMore(t *testing.T) {
	w := newWorld(t)
	const prefix = "spark.kubernetes."
	actions := []string{
		"create pods", "patch pods", "deletecollection services", "create configmaps", "create persistentvolumeclaims", "list persistentvolumeclaims",
		"create statefulsets", "update statefulsets --subresource=scale", "update deployments --subresource=scale",
	}
	for name, c := range map[string]struct{ conf, allowed string }{
		"plain":  {"{}", "0235"},
		"local":  {"{" + prefix + "driver.master: 'local[2]'}", ""},
		"claims": {onDemandClaim("executor"), "02345"},
		"keeps":  {"{" + prefix + "executor.deleteOnTermination: 'false', " + prefix + "driver.service.deleteOnTermination: 'false'}", "0135"},
		"set":    {"{" + prefix + "allocation.pods.allocator: statefulset}", "12367"},
		"deploy": {"{" + prefix + "allocation.pods.allocator: deployment}", "1238"},
	} {
		w.apply(name, "{sparkConf: "+c.conf+"}")
		account := w.driver(name, 1).Spec.ServiceAccountName
		for i, action := range actions {
			expect(t, name+" may "+action, may(w.namespace, account, "--namespace "+w.namespace+" "+action), strings.Contains(c.allowed, fmt.Sprint(i)))
		}
	}
}

func hasToken(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, "kube-api-access") })
}

func TestOnlyADriverThatNeedsOneGetsAToken(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{serviceAccountAnnotations: {eks.amazonaws.com/role-arn: reader}}")
	executor := w.addExecutor(driver, 1)
	expect(t, "tokens of driver and executor", fmt.Sprint(hasToken(driver), hasToken(executor)), "true false")
	account := &corev1.ServiceAccount{}
	h.Check(t, plane.Get(t.Context(), w.key(executor.Spec.ServiceAccountName), account))
	expect(t, "the executor's cloud role", account.Annotations["eks.amazonaws.com/role-arn"], "reader")

	expect(t, "a local driver's token", hasToken(w.running("local", "{driver: {kubernetesMaster: 'local[*]'}}")), false)
	asks := w.running("asks", "{executor: {template: {spec: {automountServiceAccountToken: true}}}}")
	expect(t, "the token that an executor asks for", hasToken(w.addExecutor(asks, 1)), true)
}

func TestSomeoneElsesAccountOfTheGeneratedNameIsNeverBound(t *testing.T) {
	w := newWorld(t)
	squatter := &corev1.ServiceAccount{ObjectMeta: w.meta(generatedAccount)}
	w.create(squatter)
	w.apply("pi", "{}")
	expectPhrases(t, w.awaitReason("pi", "NameTaken").Status.Lifecycle.Message, generatedAccount)
	var bindings rbacv1.RoleBindingList
	h.Check(t, plane.List(t.Context(), &bindings, client.InNamespace(w.namespace)))
	expect(t, "bindings", len(bindings.Items), 0)

	w.delete(squatter)
	w.driver("pi", 1)
}

func TestDriverKeepsItsPermissionsUntilItHasStopped(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{driver: {annotations: {"+slowToStop+": x}}}")
	w.edit("pi", "{suspend: true}")
	w.AwaitState("pi", "SUSPENDING")
	w.awaitObjects("pi", 4)
	expect(t, "may delete its executors", may(w.namespace, generatedAccount, "deletecollection pods --namespace "+w.namespace), true)
	h.Check(t, plane.StopPod(t.Context(), driver))
	w.awaitObjects("pi", 0)
}

func TestPreflightNamesWhatAnAccountLacksUntilItIsGranted(t *testing.T) {
	w := newWorld(t)
	const spec = "{driver: {serviceAccount: spark}}"
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("spark")})
	grant := func() {
		manifest := string(h.Must(h.RawJob(w.namespace, "pi", spec).MarshalJSON()))
		h.Must(plane.Kubectl(h.Must(h.Run(t.Context(), nil, manifest, binary(), "rbac", "-f", "-")), "apply", "--filename", "-"))
	}
	grant()
	w.changeRole("pi-driver", func(rule *rbacv1.PolicyRule) {
		if rule.Resources[0] == "services" {
			rule.Verbs = []string{"delete"}
		}
	})

	w.running("pi", spec)
	w.exit(w.running("ended", spec), 0)
	const want = "The account spark may not deletecollection services (the driver's Service is left behind)."
	expectPhrases(t, lacks(w.AwaitState("ended", "COMPLETED")), want)
	w.awaitEvent("pi", "SparkApplicationPermissionsMissing", want)

	grant()
	w.start(ahead(time.Minute))
	w.Await("pi", "rid of the condition", func(j *job) bool { return lacks(j) == "" })
}

func TestPreflightAsksOnceForABurst(t *testing.T) {
	frozen := time.Now()
	w := newWorld(t, func(o *operator) { o.options.Clock = clocktesting.NewFakePassiveClock(frozen) })
	const burst, permissions = 12, 11
	for i := range burst {
		w.apply(fmt.Sprint("job-", i), "{driver: {serviceAccount: default}}")
	}
	for i := range burst {
		w.driver(fmt.Sprint("job-", i), 1)
	}
	expect(t, "reviews", w.operator.count("POST localsubjectaccessreviews"), permissions)
}
