//go:build integration

package integration

import (
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

const crdName = "sparkapplications.sparkoperator.k8s.io"

// The tests that change the CRD are not parallel, so they are over before any other begins.

func TestKindIsServedOnlyWhileItsCRDIsOurs(t *testing.T) {
	w := newIdleWorld(t)
	w.start()
	driver := w.running("before", "{}")

	// An operator with Roles alone goes by the CRD's category.
	other := newIdleWorld(t)
	confined := install(t, "confined", "watchNamespaces={"+other.namespace+"}").startOperator()
	const served = `stoker_kind_served{kind="sparkapplication.sparkoperator.k8s.io"} `
	h.AwaitPage(t, confined.metrics, "/metrics", served+"1")

	h.Must(plane.Kubectl("", "annotate", "crd", crdName, "stoker.dev/api-"))
	h.Must(plane.Kubectl("", "patch", "crd", crdName, "--type=json", `--patch=[{"op":"remove","path":"/spec/names/categories"}]`))
	h.AwaitPage(t, confined.metrics, "/metrics", served+"0")
	w.awaitLog("belongs to another operator", "stoker crds")
	w.awaitReleased(driver)
	w.apply("during", "{}")

	// A client-side apply stores the whole CRD in an annotation, which is what large CRDs fail on.
	h.Must(plane.Kubectl(h.Must(h.Run(t.Context(), nil, "", binary(), "crds")), "apply", "--filename", "-"))
	// A change to a CRD's spec ends every watch of its kind.
	h.Must(plane.Kubectl("", "wait", "--namespace", w.namespace, "--for=create", "pod/during-driver", "--timeout=2m"))
	h.AwaitPage(t, confined.metrics, "/metrics", served+"1")
	expect(t, "times served", strings.Count(w.operator.logged(), `"msg"="Serving"`), 2)
}

func TestChartUpgradesItsCRDAndLeavesItBehind(t *testing.T) {
	crd := func() *apiextensionsv1.CustomResourceDefinition {
		found := &apiextensionsv1.CustomResourceDefinition{}
		h.Check(t, plane.Get(t.Context(), client.ObjectKey{Name: crdName}, found))
		return found
	}
	columns := len(crd().Spec.Versions[0].AdditionalPrinterColumns)
	h.Must(plane.Kubectl("", "patch", "crd", crdName, "--type=json", "--field-manager=helm",
		`--patch=[{"op":"remove","path":"/spec/versions/0/additionalPrinterColumns/0"}]`))
	h.Check(t, plane.InstallChart("stoker", "--force-conflicts"))
	expect(t, "columns after the upgrade", len(crd().Spec.Versions[0].AdditionalPrinterColumns), columns)

	// A second release can be installed only if it leaves the CRD alone.
	if err := plane.InstallChart("beside"); err == nil {
		t.Error("two releases own one CRD")
	}
	h.Check(t, plane.InstallChart("beside", "--set", "apis.flink=false,crds.skip={"+crdName+"}"))
	h.Must(plane.Helm("uninstall", "beside", "--namespace", "beside", "--no-hooks"))

	uid := crd().UID
	h.Must(plane.Helm("uninstall", "stoker", "--namespace", "stoker", "--no-hooks"))
	expect(t, "CRD after the uninstall", crd().UID, uid)
	expect(t, "its deletion", crd().DeletionTimestamp, nil)

	// The command of docs/migration.md takes over a CRD that another operator left behind.
	h.Must(plane.Kubectl("", "annotate", "crd", crdName, "stoker.dev/api-", "meta.helm.sh/release-name-", "meta.helm.sh/release-namespace-"))
	h.Must(plane.Kubectl("", "patch", "crd", crdName, "--type=json", `--patch=[{"op":"remove","path":"/spec/versions/0/additionalPrinterColumns/0"}]`))
	h.Check(t, plane.InstallChart("stoker", "--take-ownership", "--force-conflicts"))
	expect(t, "CRD's mark after the takeover", crd().Annotations["stoker.dev/api"], "kubeflow")
	h.Check(t, plane.AwaitCRD("stoker"))
}

func TestBinaryUnderANamespacedInstall(t *testing.T) {
	t.Parallel()
	w, unwatched := newIdleWorld(t), newIdleWorld(t)
	scoped := install(t, "scoped", "watchNamespaces={"+w.namespace+"}")
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io"}`

	leader := scoped.startOperator()
	h.AwaitPage(t, leader.metrics, "/metrics", "stoker_kind_served"+kind+" 1", "stoker_launches_total"+kind+" 0")
	standby := scoped.startOperator()
	h.AwaitPage(t, standby.probes, "/healthz", "ok")
	h.AwaitPage(t, standby.probes, "/readyz", "ok")
	h.Check(t, plane.Get(t.Context(), client.ObjectKey{Namespace: "scoped", Name: "scoped-lock"}, &coordinationv1.Lease{}))

	unwatched.apply("elsewhere", "{}")
	driver := w.running("pi", "{driver: {serviceAccount: scoped-spark}}")
	h.AwaitPage(t, leader.metrics, "/metrics", "stoker_launches_total"+kind+" 1")
	h.AwaitPage(t, standby.metrics, "/metrics", "stoker_kind_served"+kind+" 0")

	leader.stopAfter(t, `"msg":"Job moved on"`, `"name":"pi"`, `"phase":"Running"`)
	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	h.AwaitPage(t, standby.metrics, "/metrics", "stoker_launches_total"+kind+" 0", `outcome="Succeeded"} 1`)
	unwatched.ExpectStates("elsewhere")

	held := w.running("held", "{}")
	expectPhrases(t, h.Must(scoped.runHook("pre-delete")), "released: ")
	w.awaitReleased(held)
}
