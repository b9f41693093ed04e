//go:build e2e && full

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/spark/submitter"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

// runSubmitted runs a job under an account of its own, with a volume and a toleration that only the templates carry.
// It returns the driver as it was while it ran.
func runSubmitted(t *testing.T, name, version, conf string) *corev1.Pod {
	t.Helper()
	history := startJob(
		t,
		name,
		version,
		"{mainApplicationFile: '"+waitingScript+"', sparkConf: {"+conf+"}, driver: {tolerations: [{key: spot, "+
			"operator: Exists}]}}",
	)
	history.Await(name, "running with its executor", consumers.KueuePodsReady)
	driver := &corev1.Pod{}
	h.Check(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name + "-driver"}, driver))
	got := fmt.Sprintln(driver.Spec.Tolerations[0].Key, driver.Finalizers, driver.Spec.ServiceAccountName)
	if want := "spot [stoker.dev/outcome] stoker-job-kubeflow-" + name + "\n"; got != want {
		t.Errorf("the driver's toleration, finalizers and account are %q, want %q", got, want)
	}
	signalJob(t, name, "rest")
	signalJob(t, name, "finish")
	awaitCompleted(t, history, name, "sum=10")
	history.ExpectStates(name, "SUBMITTED", "RUNNING", "COMPLETED")
	return driver
}

// TestOwnSubmitter proves that the chart's submitter launches a job for the operator, over mutual TLS.
func TestOwnSubmitter(t *testing.T) {
	ofServer, ofClient := h.MutualTLS("stoker-submitter.stoker.svc")
	for name, data := range map[string]map[string][]byte{"server": ofServer, "client": ofClient} {
		h.Check(
			t,
			cluster.Create(t.Context(),
				&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "stoker", Name: name}, Data: data}),
		)
	}
	ensureChart(t, "featureGates.RestSubmitter=true,restSubmitter.tlsSecret=client",
		"submitter.enabled=true,submitter.tlsSecret=server,submitter.namespaces={"+namespace+"}")
	runSubmitted(t, "delegated", h.SparkVersions[1], "")
	expectContains(t, "the submitter's log", kubectl(t, "logs", "--namespace=stoker", "deployment/stoker-submitter"),
		`"demandsClientCertificates":true`, `"driver":"delegated-driver"`)
}

// sparkSubmitService speaks the submitter's protocol, and runs the real spark-submit with a jar on its class path.
func sparkSubmitService(t *testing.T, jar string) http.HandlerFunc {
	folder := t.TempDir()
	kubeconfig := filepath.Join(folder, "kubeconfig")
	kubectl(t, "create", "serviceaccount", "spark-submit", "--namespace=default")
	kubectl(t, "create", "clusterrolebinding", "spark-submit", "--clusterrole=cluster-admin",
		"--serviceaccount=default:spark-submit")
	h.Check(t, h.WriteKubeconfig(cluster.ConfigFor("default", "spark-submit"), kubeconfig))
	return func(response http.ResponseWriter, post *http.Request) {
		var request submitter.Request
		if json.NewDecoder(post.Body).Decode(&request) != nil {
			response.WriteHeader(http.StatusBadRequest)
			return
		}
		var args []string
		byRole := map[string]corev1.PodTemplateSpec{
			"driver":   request.Driver,
			"executor": request.Executor,
		}
		for role, template := range byRole {
			pod := corev1.Pod{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
				ObjectMeta: template.ObjectMeta,
				Spec:       template.Spec,
			}
			if err := os.WriteFile(filepath.Join(folder, role), h.Must(json.Marshal(pod)), 0o600); err != nil {
				t.Error(err)
			}
			args = append(args, "--conf", "spark.kubernetes."+role+".podTemplateFile="+filepath.Join(folder, role))
		}
		command := h.SparkSubmit(t.Context(), h.SparkVersions[0], kubeconfig, append(args, request.Args...)...)
		command.Env = append(command.Env, "SPARK_DIST_CLASSPATH="+jar)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("spark-submit: %v\n%s", err, output)
			response.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = response.Write([]byte("{}"))
	}
}

// TestSparkSubmitService proves that a service which runs the real spark-submit can launch a job, and that a
// custom feature step then takes effect.
func TestSparkSubmitService(t *testing.T) {
	service := httptest.NewUnstartedServer(sparkSubmitService(t, buildJar(t)))
	h.Check(t, service.Listener.Close())
	// The sandbox's own bridge, which its pods reach.
	service.Listener = h.Must((&net.ListenConfig{}).Listen(t.Context(), "tcp", "10.244.0.1:0"))
	service.Start()
	defer service.Close()

	ensureChart(t, "featureGates.RestSubmitter=true,restSubmitter.url="+service.URL+submitter.Route)
	driver := runSubmitted(t, "stamped", h.SparkVersions[0], "spark.kubernetes.driver.pod.featureSteps: Stamp")
	if driver.Labels["stamped"] != "by-a-jvm" {
		t.Errorf("the feature step has not run: the driver has the labels %v", driver.Labels)
	}
}
