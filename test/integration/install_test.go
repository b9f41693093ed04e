//go:build integration

package integration

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

const crdName = "sparkapplications.sparkoperator.k8s.io"

func buildStoker(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "stoker")
	h.Must(h.Run(t.Context(), nil, "", "go", "build", "-o", binary, h.Path("cmd", "stoker")))
	return binary
}

// The tests that change the CRD are not parallel, so they are over before any other begins.

func TestKindIsServedOnlyWhileItsCRDIsOurs(t *testing.T) {
	w := newIdleWorld(t)
	w.start()
	driver := w.running("before", "{}")

	h.Must(plane.Kubectl("", "annotate", "crd", crdName, "stoker.dev/api-"))
	w.awaitLog("belongs to another operator", "stoker crds")
	h.Eventually(t, func() error {
		h.Check(t, plane.Get(t.Context(), w.key(driver.Name), driver))
		if len(driver.Finalizers) > 0 {
			return errors.New("the driver is still held")
		}
		return nil
	})
	w.apply("during", "{}")

	// A client-side apply stores the whole CRD in an annotation, which is what large CRDs fail on.
	h.Must(plane.Kubectl(h.Must(h.Run(t.Context(), nil, "", buildStoker(t), "crds")), "apply", "--filename", "-"))
	w.driver("during", 1)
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
	h.Check(t, plane.InstallChart("beside", "--set", "crds.skip={"+crdName+"}"))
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

// process is the real binary, as the chart would start it.
type process struct {
	*exec.Cmd
	metrics, probes string
	log             bytes.Buffer
}

func startProcess(t *testing.T, binary string, args ...string) *process {
	p := &process{metrics: h.FreeAddress(t), probes: h.FreeAddress(t)}
	p.Cmd = exec.CommandContext(t.Context(), binary,
		append([]string{"controller", "start", "--metrics-bind-address", p.metrics, "--health-probe-bind-address", p.probes}, args...)...)
	p.Stderr = &p.log
	h.Check(t, p.Start())
	t.Cleanup(func() { _ = p.Wait() })
	return p
}

func TestBinaryUnderANamespacedInstall(t *testing.T) {
	t.Parallel()
	w, unwatched := newIdleWorld(t), newIdleWorld(t)
	h.Check(t, plane.InstallChart("scoped", "--set", "crds.install=false,watchNamespaces={"+w.namespace+"}"))
	binary, kubeconfig := buildStoker(t), filepath.Join(t.TempDir(), "kubeconfig")
	h.Check(t, h.WriteKubeconfig(plane.As("scoped", "scoped"), kubeconfig))
	scope := []string{"--kubeconfig", kubeconfig, "--namespaces", w.namespace}
	args := append([]string{"--leader-election", "--leader-election-lock-name=scoped-lock", "--leader-election-lock-namespace=scoped"}, scope...)
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io"}`

	leader := startProcess(t, binary, args...)
	h.AwaitPage(t, leader.metrics, "/metrics", "stoker_kind_served"+kind+" 1", "stoker_launches_total"+kind+" 0")
	standby := startProcess(t, binary, args...)
	h.AwaitPage(t, standby.probes, "/healthz", "ok")
	h.AwaitPage(t, standby.probes, "/readyz", "ok")
	h.Check(t, plane.Get(t.Context(), client.ObjectKey{Namespace: "scoped", Name: "scoped-lock"}, &coordinationv1.Lease{}))

	unwatched.apply("elsewhere", "{}")
	driver := w.running("pi", "{driver: {serviceAccount: scoped-spark}}")
	h.AwaitPage(t, leader.metrics, "/metrics", "stoker_launches_total"+kind+" 1")
	h.AwaitPage(t, standby.metrics, "/metrics", "stoker_kind_served"+kind+" 0")

	h.Check(t, leader.Process.Signal(syscall.SIGTERM))
	h.Check(t, leader.Wait())
	expectPhrases(t, leader.log.String(), `"msg":"Job moved on"`, `"name":"pi"`, `"phase":"Running"`)
	if strings.Contains(leader.log.String(), "forbidden") {
		t.Errorf("the namespaced roles lack a permission:\n%s", &leader.log)
	}
	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	h.AwaitPage(t, standby.metrics, "/metrics", "stoker_launches_total"+kind+" 0", `outcome="Succeeded"} 1`)
	unwatched.ExpectStates("elsewhere")

	held := w.running("held", "{}")
	expectPhrases(t, h.Must(h.Run(t.Context(), nil, "", binary, append([]string{"release"}, scope...)...)), "released: ")
	released := &corev1.Pod{}
	h.Check(t, plane.Get(t.Context(), w.key(held.Name), released))
	expect(t, "finalizers", len(released.Finalizers), 0)
}
