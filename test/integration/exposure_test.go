//go:build integration

package integration

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
)

func withIngresses(o *operator) {
	o.options.Settings.Ingress = dialect.IngressSettings{URLFormat: "spark.example.com/{{$appName}}", ClassName: "nginx"}
}

const furtherPort = "driverIngressOptions: [{servicePort: 9000, servicePortName: api, ingressURLFormat: '{{$appName}}.api.example.com'}]"

// Fault 24.
func TestServicesAndIngressesExistOnlyWhileAJobRuns(t *testing.T) {
	w := newWorld(t, withIngresses)
	driver := w.running("pi", "{"+furtherPort+"}")
	expect(t, "variables for Services", *driver.Spec.EnableServiceLinks || *w.executorOf(driver, 1).Spec.EnableServiceLinks, false)
	info := w.AwaitState("pi", "RUNNING").Status.DriverInfo
	expect(t, "the UI's Ingress", info.WebUIIngressName+" "+info.WebUIIngressAddress, "pi-ui-ingress http://spark.example.com/pi")

	exposed := []client.Object{
		awaitObject(w, "pi-ui-svc", "there", exists[*corev1.Service]), awaitObject(w, "pi-driver-9000", "there", exists[*corev1.Service]),
		awaitObject(w, "pi-ui-ingress", "there", exists[*networkingv1.Ingress]), awaitObject(w, "pi-ing-9000", "there", exists[*networkingv1.Ingress]),
	}
	w.delete(exposed[3])
	w.awaitGone(exposed[3])
	exposed[3] = awaitObject(w, "pi-ing-9000", "back", exists[*networkingv1.Ingress])

	w.exit(driver, 0)
	for _, object := range exposed {
		w.awaitGone(object)
	}
}

func TestIngressThatIsSomeoneElsesHoldsNothingUp(t *testing.T) {
	w := newWorld(t, withIngresses)
	backend := &networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "other", Port: networkingv1.ServiceBackendPort{Number: 80}}}
	theirs := &networkingv1.Ingress{ObjectMeta: w.meta("pi-ui-ingress"), Spec: networkingv1.IngressSpec{DefaultBackend: backend}}
	w.create(theirs)
	driver := w.running("pi", "{}")
	status := w.AwaitState("pi", "RUNNING").Status
	expect(t, "the UI's Ingress", status.DriverInfo.WebUIIngressName, "")
	expectPhrases(t, meta.FindStatusCondition(status.Conditions, "SpecWarnings").Message, "Ingress pi-ui-ingress", "already exists")

	w.exit(driver, 0)
	w.awaitGone(&corev1.Service{ObjectMeta: w.meta("pi-ui-svc")})
	h.Check(t, plane.Get(t.Context(), w.key(theirs.Name), theirs))
}

// Fault 25.
func TestAPIServerTakesEveryObjectOfALongName(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow, withIngresses)
	name := strings.Repeat("n", 63)
	const monitoring = "monitoring: {exposeDriverMetrics: true, exposeExecutorMetrics: true, prometheus: {jmxExporterJar: /exporter.jar}}"
	w.create(h.RawSchedule(w.namespace, name, "{schedule: '@every 1s', concurrencyPolicy: Forbid}", "{"+monitoring+", "+furtherPort+"}"))
	run := w.nextRun(name, "")
	driver := w.driver(run, 1)
	w.run(driver)
	w.addExecutor(driver, 1)
	expect(t, "warnings", meta.FindStatusCondition(w.AwaitState(run, "RUNNING").Status.Conditions, "SpecWarnings"), nil)

	w.create(h.RawServer(w.namespace, name, "{}"))
	w.run(w.serverPod(name, 1))
	expect(t, "warnings", meta.FindStatusCondition(w.awaitServer(name, "Ready", "").Status.Conditions, "SpecWarnings"), nil)
}
