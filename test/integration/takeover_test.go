//go:build integration && full

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

// startKubeflow starts the real Kubeflow controller for some namespaces. It submits through Stoker's submitter.
func startKubeflow(t *testing.T, s *submitterProcess, namespaces ...string) *process {
	folder, p := t.TempDir(), &process{probes: h.FreeAddress(t)}
	for name, data := range s.client {
		h.Check(t, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	env := []string{"KUBECONFIG=" + plane.Kubeconfig, "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT=443"}
	p.start(t, env, h.Cached("bin", "kubeflow-operator"), "controller", "start", "--namespaces", strings.Join(namespaces, ","),
		"--health-probe-bind-address", p.probes, "--feature-gates=RestSubmitter=true", "--submitter-service-url", s.url, "--submitter-tls-enabled",
		"--submitter-tls-cert-file", folder+"/tls.crt", "--submitter-tls-key-file", folder+"/tls.key", "--submitter-tls-ca-file", folder+"/ca.crt")
	h.AwaitPage(t, p.probes, "/healthz", "ok")
	return p
}

// awaitTheirs waits for a state that another operator has written.
func (w *world) awaitTheirs(name string, state v1beta2.State) *job {
	w.t.Helper()
	return awaitObject(w, name, string(state), func(j *job) bool { return j.Status.Lifecycle == nil && j.Status.AppState.State == state })
}

// runsUnderKubeflow applies a job with what that operator's webhook would add, and brings it to RUNNING.
func (w *world) runsUnderKubeflow(name, spec string) *corev1.Pod {
	w.t.Helper()
	w.create(h.RawJob(w.namespace, name, "{driver: {memory: 1g}, executor: {instances: 1}}", spec))
	driver := awaitObject(w, w.awaitTheirs(name, "SUBMITTED").Status.DriverInfo.PodName, "there", exists[*corev1.Pod])
	w.run(driver)
	w.awaitTheirs(name, "RUNNING")
	return driver
}

func (w *world) podUIDs() (uids []types.UID) {
	var pods corev1.PodList
	h.Check(w.t, plane.List(w.t.Context(), &pods, client.InNamespace(w.namespace)))
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}

func (w *world) addTheirExecutor(driver *corev1.Pod, number int) *corev1.Pod {
	executor := w.executorOf(driver, number)
	executor.Name = fmt.Sprint(driver.Name, "-exec-", number)
	executor.Labels["spark-exec-id"] = fmt.Sprint(number)
	w.create(executor)
	w.run(executor)
	return executor
}

func TestTakeoverFromTheRealKubeflowControllerRestartsAndRerunsNothing(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	kubeflow := startKubeflow(t, w.installSubmitter("takeover"), w.namespace)
	running, unseen := w.runsUnderKubeflow("running", "{}"), w.runsUnderKubeflow("unseen", "{}")
	retried := w.runsUnderKubeflow("retried", "{"+retriedOnce+"}")
	w.addTheirExecutor(running, 1)
	w.exit(w.runsUnderKubeflow("completed", "{}"), 0)
	w.exit(w.runsUnderKubeflow("failed", "{}"), 1)
	w.apply("suspended", "{suspend: true}")
	nightly := h.RawSchedule(w.namespace, "nightly", "{schedule: '0 0 29 2 *', concurrencyPolicy: Allow}", "{driver: {}, executor: {}}")
	w.create(nightly)
	next := awaitObject(w, "nightly", "scheduled", func(s *schedule) bool { return s.Status.NextRun != nil }).Status.NextRun
	h.Check(t, plane.Status().Patch(t.Context(), nightly, client.RawPatch(types.MergePatchType, []byte(`{"status":{"nextRun":"2000-01-01T00:00:00Z"}}`))))
	run := w.nextRun("nightly", "")
	w.create(h.RawServer(w.namespace, "sql", "{}"))
	w.run(awaitObject(w, "sql-server", "there", exists[*corev1.Pod]))
	awaitObject(w, "sql", "ready", func(s *server) bool { return s.Status.State == "Ready" })
	address := awaitObject(w, "sql-server", "there", exists[*corev1.Service]).Spec.ClusterIP
	before := map[string]*job{}
	for name, state := range map[string]v1beta2.State{
		"running": "RUNNING", "completed": "COMPLETED", "failed": "FAILED", "suspended": "SUSPENDED", run: "SUBMITTED",
	} {
		before[name] = w.awaitTheirs(name, state)
	}
	kubeflow.stop()
	w.exit(unseen, 0)
	pods, names := w.podUIDs(), w.Names()

	w.start(withAllOfKubeflow)
	for name, was := range before {
		is := w.AwaitState(name, was.Status.AppState.State).Status
		summary := func(s v1beta2.SparkApplicationStatus) string {
			return fmt.Sprintln(s.AppState.ErrorMessage, s.SubmissionID, s.DriverInfo.PodName, s.SubmissionAttempts, s.ExecutionAttempts, s.TerminationTime)
		}
		expect(t, name, summary(is), summary(was.Status))
	}
	w.AwaitState("unseen", "COMPLETED")
	w.awaitServer("sql", "Ready", "")
	status := w.awaitSchedule("nightly", "Scheduled").Status
	expect(t, "the last run and the next", fmt.Sprint(status.LastRunName, status.NextRun), fmt.Sprint(run, next))
	expect(t, "pods, and jobs", fmt.Sprint(w.podUIDs(), w.Names()), fmt.Sprint(pods, names))

	later := w.addTheirExecutor(running, 2)
	w.Await("running", "with both executors", func(j *job) bool {
		return len(j.Status.ExecutorState) == 2 && j.Status.ExecutorState[later.Name] == "RUNNING"
	})
	w.exit(running, 0)
	w.AwaitState("running", "COMPLETED")
	w.awaitGone(&corev1.Service{ObjectMeta: w.meta("running-ui-svc")})

	// What follows an adopted attempt is Stoker's own.
	w.exit(retried, 1)
	w.run(w.driver("retried", 2))
	expect(t, "the UI's Service", w.AwaitState("retried", "RUNNING").Status.DriverInfo.WebUIServiceName, "retried-ui-svc")
	w.patch(h.RawServer(w.namespace, "sql", "{}"), "{spec: {image: 'registry.example.com/spark:2'}}")
	w.run(w.serverPod("sql", 2))
	w.awaitServer("sql", "Ready", "")
	expect(t, "the server's address", awaitObject(w, "sql-server", "there", exists[*corev1.Service]).Spec.ClusterIP, address)
}

func TestOneNamespaceMovesToStokerAndBackBesideAnotherThatStays(t *testing.T) {
	t.Parallel()
	moves, stays := newIdleWorld(t), newIdleWorld(t)
	both := []string{moves.namespace, stays.namespace}
	s := install(t, "beside-kubeflow", "watchNamespaces={"+moves.namespace+"}", "webhook.enabled=false,apis.flink=false",
		"submitter.enabled=true,submitter.tlsSecret=server,submitter.namespaces={"+strings.Join(both, ",")+"}").startSubmitter()
	kubeflow := startKubeflow(t, s, both...)
	adopted, untouched := moves.runsUnderKubeflow("adopted", "{}"), stays.runsUnderKubeflow("untouched", "{}")

	kubeflow.stop()
	kubeflow = startKubeflow(t, s, stays.namespace)
	moves.start()
	moves.AwaitState("adopted", "RUNNING")
	own := moves.running("own", "{}")
	moves.exit(moves.running("done", "{}"), 0)
	moves.AwaitState("done", "COMPLETED")
	stays.exit(untouched, 0)
	stays.awaitTheirs("untouched", "COMPLETED")

	pods := moves.podUIDs()
	moves.operator.stop()
	h.Must(h.Run(t.Context(), nil, "", binary(), "release", "--namespaces", moves.namespace, "--kubeconfig", plane.Kubeconfig))
	kubeflow.stop()
	kubeflow = startKubeflow(t, s, both...)
	moves.exit(adopted, 0)
	moves.awaitTheirs("adopted", "COMPLETED")
	pods = append(pods, moves.addTheirExecutor(own, 1).UID)
	moves.awaitTheirs("own", "RUNNING")

	// And once more to Stoker.
	kubeflow.stop()
	moves.start()
	moves.exit(own, 0)
	for _, name := range []string{"adopted", "own", "done"} {
		moves.AwaitState(name, "COMPLETED")
	}
	expect(t, "the pods are the same", slices.Equal(moves.podUIDs(), pods), true)
}
