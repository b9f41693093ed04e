//go:build integration

package integration

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

func TestJobRunsToCompletion(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{executor: {instances: 1}}")
	expect(t, "driver pod", driver.Name, "pi-driver")
	expect(t, "first container", driver.Spec.Containers[0].Name, "spark-kubernetes-driver")

	ui := &corev1.Service{}
	h.Check(t, plane.Get(t.Context(), w.key("pi-ui-svc"), ui))
	status := w.AwaitState("pi", "RUNNING").Status
	expect(t, "driver info", status.DriverInfo, v1beta2.DriverInfo{
		PodName: "pi-driver", WebUIServiceName: "pi-ui-svc", WebUIPort: 4040, WebUIAddress: ui.Spec.ClusterIP + ":4040",
	})
	expect(t, "application id", status.SparkApplicationID, driver.Labels["spark-app-selector"])
	expect(t, "submission id", status.SubmissionID, driver.Labels[v1beta2.LabelSubmissionID])

	executor := w.addExecutor(driver, 1)
	w.run(executor)
	w.Await("pi", "healthy to Argo CD and ready to Kueue", func(j *job) bool {
		health, _ := consumers.ArgoCD(j)
		return health == "Healthy" && consumers.KueuePodsReady(j)
	})

	w.delete(executor)
	w.exit(driver, 0)
	done := w.Await("pi", "complete", func(j *job) bool {
		return j.Status.AppState.State == "COMPLETED" && j.Status.ExecutorState[executor.Name] == "COMPLETED"
	})
	w.ExpectStates("pi", "SUBMITTED", "RUNNING", "COMPLETED")
	expect(t, "submissions", done.Status.SubmissionAttempts, 1)
	expect(t, "executions", done.Status.ExecutionAttempts, 1)
	// The closing list of faults: events arrive under the chart's roles.
	for _, reason := range []string{"SparkApplicationSubmitted", "SparkDriverRunning", "SparkExecutorRunning", "SparkApplicationCompleted"} {
		w.awaitEvent("pi", reason)
	}
	h.Must(plane.Kubectl("", "wait", "--namespace", w.namespace, "--for=condition=Complete", crdName+"/pi"))

	// The UI's Service goes; the driver stays for its logs, and can now be deleted.
	w.awaitGone(ui)
	h.Check(t, plane.Get(t.Context(), w.key("pi-driver"), &corev1.Pod{}))
	w.delete(driver)
	w.awaitGone(driver)
	w.AwaitState("pi", "COMPLETED")
}

func onDemandClaim(role string) string {
	return fmt.Sprintf("{%[1]smount.path: /data, %[1]soptions.claimName: OnDemand, %[1]soptions.storageClass: fast, %[1]soptions.sizeLimit: 1Gi}",
		"spark.kubernetes."+role+".volumes.persistentVolumeClaim.data.")
}

func TestLaunchWritesTheAttemptThenWhatThePodMountsThenThePod(t *testing.T) {
	w := newWorld(t, oneWorker)
	w.apply("plain", "{}")
	w.driver("plain", 1)
	w.apply("named", "{driver: {serviceAccount: default}}")
	w.driver("named", 1)
	want := []string{
		"PUT sparkapplications/plain/status", "POST serviceaccounts", "POST rolebindings", "POST rolebindings",
		"POST configmaps", "POST services", "POST pods", "PUT sparkapplications/plain/status",
		"PUT sparkapplications/named/status", "POST configmaps", "POST services", "POST pods", "PUT sparkapplications/named/status",
	}
	if diff := cmp.Diff(want, w.drain()); diff != "" {
		t.Errorf("the writes of a launch (-want +got):\n%s", diff)
	}

	w.apply("claims", "{sparkConf: "+onDemandClaim("driver")+"}")
	w.driver("claims", 1)
	h.Eventually(t, func() error {
		if writes := strings.Join(w.operator.written(), ", "); !strings.Contains(writes, "POST persistentvolumeclaims, POST pods") {
			return fmt.Errorf("the claim is not created just before its pod: %s", writes)
		}
		return nil
	})
}

func TestDriverIsJudgedByItsSparkContainer(t *testing.T) {
	w := newWorld(t)
	const sidecar = "{driver: {sidecars: [{name: proxy, image: proxy}]}}"
	w.exit(w.running("outlived", sidecar), 0)
	w.AwaitState("outlived", "COMPLETED")

	w.exit(w.running("failed", sidecar), 3)
	expect(t, "error", w.AwaitState("failed", "FAILED").Status.AppState.ErrorMessage, "driver container failed with ExitCode: 3, Reason: Error")

	driver := w.running("deserted", sidecar)
	w.setStatus(driver, func(p *corev1.Pod) { h.Terminate(p, 1, "proxy") })
	w.exit(driver, 0)
	w.AwaitState("deserted", "COMPLETED")
	w.ExpectStates("deserted", "SUBMITTED", "RUNNING", "COMPLETED")
}

func TestExecutorsAreCountedByOwnerAndFailOnlyOnEvidence(t *testing.T) {
	w := newWorld(t)
	driver := w.running("pi", "{executor: {instances: 3}}")
	crashed, dismissed, live := w.addExecutor(driver, 1), w.addExecutor(driver, 2), w.addExecutor(driver, 3)
	impostor := live.DeepCopy()
	impostor.ObjectMeta = metav1.ObjectMeta{Namespace: w.namespace, Name: "impostor", Labels: live.Labels}
	w.create(impostor)
	for _, executor := range []*corev1.Pod{impostor, crashed, dismissed, live} {
		w.run(executor)
	}
	w.Await("pi", "running three executors", consumers.KueuePodsReady)

	w.exit(crashed, 52)
	w.delete(dismissed)
	want := map[string]v1beta2.ExecutorState{crashed.Name: "FAILED", dismissed.Name: "COMPLETED", live.Name: "RUNNING"}
	w.Await("pi", fmt.Sprint("showing ", want), func(j *job) bool { return maps.Equal(j.Status.ExecutorState, want) })
	w.awaitEvent("pi", "SparkExecutorFailed", crashed.Name)
}

func TestExecutorThatFailsAndGoesBetweenTwoPassesIsCountedAsFailed(t *testing.T) {
	busy, free := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() {
		close(busy)
		select {
		case <-free:
		case <-t.Context().Done():
		}
	})
	w := newWorld(t, oneWorker, func(o *operator) {
		o.intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			if describe(request) == "PUT sparkapplications/other/status" {
				hold()
			}
			return nil, nil
		}
	})
	executor := w.addExecutor(w.running("pi", "{}"), 1)
	w.run(executor)
	w.Await("pi", "running its executor", func(j *job) bool { return j.Status.ExecutorState[executor.Name] == "RUNNING" })

	w.apply("other", "{suspend: true}")
	<-busy
	w.exit(executor, 52)
	w.delete(executor, client.GracePeriodSeconds(0))
	w.awaitGone(executor)
	close(free)
	counted := w.Await("pi", "without its executor", func(j *job) bool { return j.Status.ExecutorCounts.Running == 0 }).Status.ExecutorCounts
	expect(t, "failed executors", counted.Failed, 1)
	expectPhrases(t, counted.LastFailure, executor.Name, "heap")
}

func TestNamesOfEveryValidFormWork(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{strings.Repeat("n", 63), "7-starts-with-a-digit", "has.a.dot"} {
		driver := w.running(name, "{}")
		expect(t, "driver pod", driver.Name, name+"-driver")
		if w.AwaitState(name, "RUNNING").Status.DriverInfo.WebUIServiceName == "" {
			t.Errorf("%s has no UI Service", name)
		}
	}
	w.apply(strings.Repeat("n", 64), "{}")
	expectPhrases(t, w.AwaitState(strings.Repeat("n", 64), "FAILED").Status.AppState.ErrorMessage, "metadata.name", "shorten")
}

func TestDeletingAJobRemovesAllThatItHad(t *testing.T) {
	w := newWorld(t)
	for name, policy := range map[string]metav1.DeletionPropagation{"background": "Background", "foreground": "Foreground"} {
		w.run(w.addExecutor(w.running(name, "{}"), 1))
		w.awaitObjects(name, ofALaunch+2)
		w.delete(&job{ObjectMeta: w.meta(name)}, client.PropagationPolicy(policy))
		w.awaitObjects(name, 0)
		w.awaitGone(&job{ObjectMeta: w.meta(name)})
	}
}

func TestJobOfTheSameNameWaitsForItsPredecessorsDriver(t *testing.T) {
	w := newWorld(t)
	old := w.running("pi", "{driver: {annotations: {"+slowToStop+": x}}}")
	w.delete(&job{ObjectMeta: w.meta("pi")})
	w.apply("pi", "{}")
	// Until the garbage collector has come by, it waits for the account.
	w.Await("pi", "waiting for the driver", func(j *job) bool {
		return j.Status.Lifecycle.Reason == "NameTaken" && strings.Contains(j.Status.Lifecycle.Message, "pi-driver")
	})

	h.Check(t, plane.StopPod(t.Context(), old))
	w.run(w.driver("pi", 1))
	w.AwaitState("pi", "RUNNING")
	w.ExpectStates("pi", "SUBMITTED", "RUNNING")
}

func TestStatusWritesLeaveTheSpecToItsOwner(t *testing.T) {
	w := newWorld(t)
	apply := func(spec string) {
		h.Must(plane.Kubectl(string(h.Must(h.RawJob(w.namespace, "pi", spec).MarshalJSON())), "apply", "--server-side", "--filename", "-"))
	}
	apply("{timeToLiveSeconds: 600}")
	w.driver("pi", 1)
	// Server-side apply removes a field only if the applier still owns it.
	apply("{}")
	w.Await("pi", "without its time to live", func(j *job) bool { return j.Spec.TimeToLiveSeconds == nil })
}
