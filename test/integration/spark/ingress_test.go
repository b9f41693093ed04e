//go:build integration

package spark_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func withIngresses(o *testenv.Operator) {
	o.Options.Settings.Ingress = kinds.IngressSettings{URLFormat: "spark.example.com/{{$appName}}", ClassName: "nginx"}
}

const furtherPort = "driverIngressOptions: [{servicePort: 9000, servicePortName: api, " +
	"ingressURLFormat: '{{$appName}}.api.example.com'}]"

func TestServicesAndIngressesExistOnlyWhileAJobRuns(t *testing.T) {
	env := testenv.New(t, withIngresses)
	driver := env.RunJob("pi", "{"+furtherPort+"}")
	h.Expect(
		t, "variables for Services",
		*driver.Spec.EnableServiceLinks || *env.BuildExecutor(driver, 1).Spec.EnableServiceLinks, false,
	)
	info := env.AwaitState("pi", "RUNNING").Status.DriverInfo
	h.Expect(
		t, "the UI's Ingress", info.WebUIIngressName+" "+info.WebUIIngressAddress,
		"pi-ui-ingress http://spark.example.com/pi",
	)

	exposed := []client.Object{
		testenv.AwaitObject(env, "pi-ui-svc", "there", testenv.Exists[*corev1.Service]),
		testenv.AwaitObject(env, "pi-driver-9000", "there", testenv.Exists[*corev1.Service]),
		testenv.AwaitObject(env, "pi-ui-ingress", "there", testenv.Exists[*networkingv1.Ingress]),
		testenv.AwaitObject(env, "pi-ing-9000", "there", testenv.Exists[*networkingv1.Ingress]),
	}
	env.Delete(exposed[3])
	env.AwaitGone(exposed[3])
	exposed[3] = testenv.AwaitObject(env, "pi-ing-9000", "back", testenv.Exists[*networkingv1.Ingress])

	env.ExitPod(driver, 0)
	for _, object := range exposed {
		env.AwaitGone(object)
	}
}

func TestIngressThatIsSomeoneElsesHoldsNothingUp(t *testing.T) {
	env := testenv.New(t, withIngresses)
	backend := &networkingv1.IngressBackend{
		Service: &networkingv1.IngressServiceBackend{Name: "other", Port: networkingv1.ServiceBackendPort{Number: 80}},
	}
	theirs := &networkingv1.Ingress{
		ObjectMeta: env.Meta("pi-ui-ingress"),
		Spec:       networkingv1.IngressSpec{DefaultBackend: backend},
	}
	env.Create(theirs)
	driver := env.RunJob("pi", "{}")
	status := env.AwaitState("pi", "RUNNING").Status
	h.Expect(t, "the UI's Ingress", status.DriverInfo.WebUIIngressName, "")
	h.ExpectPhrases(
		t, meta.FindStatusCondition(status.Conditions, "SpecWarnings").Message, "Ingress pi-ui-ingress",
		"already exists",
	)

	env.ExitPod(driver, 0)
	env.AwaitGone(&corev1.Service{ObjectMeta: env.Meta("pi-ui-svc")})
	env.Get(theirs.Name, theirs)
}

func TestAPIServerTakesEveryObjectOfALongName(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds, withIngresses)
	name := strings.Repeat("n", 63)
	const monitoring = "monitoring: {exposeDriverMetrics: true, exposeExecutorMetrics: true, " +
		"prometheus: {jmxExporterJar: /exporter.jar}}"
	env.Create(
		h.RawSchedule(
			env.Namespace, name, "{schedule: '@every 1s', concurrencyPolicy: Forbid}",
			"{"+monitoring+", "+furtherPort+"}",
		),
	)
	run := env.AwaitNextRun(name, "")
	driver := env.AwaitDriver(run, 1)
	env.RunPod(driver)
	env.CreateExecutor(driver, 1)
	h.Expect(
		t, "warnings", meta.FindStatusCondition(env.AwaitState(run, "RUNNING").Status.Conditions, "SpecWarnings"), nil,
	)

	env.Create(h.RawConnectServer(env.Namespace, name, "{}"))
	env.RunPod(awaitServerPod(env, name, 1))
	h.Expect(
		t, "warnings",
		meta.FindStatusCondition(env.AwaitConnectServer(name, "Ready", "").Status.Conditions, "SpecWarnings"), nil,
	)
}
