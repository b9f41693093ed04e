//go:build integration

package spark_test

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
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestJobRunsToCompletion(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{executor: {instances: 1}}")
	h.Expect(t, "driver pod", driver.Name, "pi-driver")
	h.Expect(t, "first container", driver.Spec.Containers[0].Name, "spark-kubernetes-driver")

	ui := &corev1.Service{}
	env.Get("pi-ui-svc", ui)
	status := env.AwaitState("pi", "RUNNING").Status
	h.Expect(t, "driver info", status.DriverInfo, v1beta2.DriverInfo{
		PodName: "pi-driver", WebUIServiceName: "pi-ui-svc", WebUIPort: 4040, WebUIAddress: ui.Spec.ClusterIP + ":4040",
	})
	h.Expect(t, "application id", status.SparkApplicationID, driver.Labels["spark-app-selector"])
	h.Expect(t, "submission id", status.SubmissionID, driver.Labels[v1beta2.LabelSubmissionID])

	executor := env.CreateExecutor(driver, 1)
	env.RunPod(executor)
	env.Await("pi", "healthy to Argo CD and ready to Kueue", func(j *v1beta2.SparkApplication) bool {
		health, _ := consumers.ArgoCD(j)
		return health == "Healthy" && consumers.KueuePodsReady(j)
	})

	env.Delete(executor)
	env.ExitPod(driver, 0)
	done := env.Await("pi", "complete", func(j *v1beta2.SparkApplication) bool {
		return j.Status.AppState.State == "COMPLETED" && j.Status.ExecutorState[executor.Name] == "COMPLETED"
	})
	env.ExpectStates("pi", "SUBMITTED", "RUNNING", "COMPLETED")
	h.Expect(t, "submissions", done.Status.SubmissionAttempts, 1)
	h.Expect(t, "executions", done.Status.ExecutionAttempts, 1)
	// Events arrive under the chart's roles.
	for _, reason := range []string{
		"SparkApplicationSubmitted", "SparkDriverRunning", "SparkExecutorRunning", "SparkApplicationCompleted",
	} {
		env.AwaitEvent("pi", reason)
	}
	h.Must(
		testenv.Cluster.Kubectl(
			"", "wait", "--namespace", env.Namespace, "--for=condition=Complete", testenv.SparkApplicationCRD+"/pi",
		),
	)

	// The UI's Service goes; the driver stays for its logs, and can now be deleted.
	env.AwaitGone(ui)
	env.Get("pi-driver", &corev1.Pod{})
	env.Delete(driver)
	env.AwaitGone(driver)
	env.AwaitState("pi", "COMPLETED")
}

func onDemandClaim(role string) string {
	return fmt.Sprintf(
		"{%[1]smount.path: /data, %[1]soptions.claimName: OnDemand, %[1]soptions.storageClass: fast, "+
			"%[1]soptions.sizeLimit: 1Gi}",
		"spark.kubernetes."+role+".volumes.persistentVolumeClaim.data.",
	)
}

func TestLaunchWritesTheAttemptThenWhatThePodMountsThenThePod(t *testing.T) {
	env := testenv.New(t, testenv.WithOneWorker)
	env.CreateJob("plain", "{}")
	env.AwaitDriver("plain", 1)
	env.CreateJob("named", "{driver: {serviceAccount: default}}")
	env.AwaitDriver("named", 1)
	want := []string{
		"PUT sparkapplications/plain/status",
		"POST serviceaccounts",
		"POST rolebindings",
		"POST rolebindings",
		"POST configmaps",
		"POST services",
		"POST pods",
		"PUT sparkapplications/plain/status",
		"PUT sparkapplications/named/status",
		"POST configmaps",
		"POST services",
		"POST pods",
		"PUT sparkapplications/named/status",
	}
	if diff := cmp.Diff(want, env.DrainQueue()); diff != "" {
		t.Errorf("the writes of a launch (-want +got):\n%s", diff)
	}

	env.CreateJob("claims", "{sparkConf: "+onDemandClaim("driver")+"}")
	env.AwaitDriver("claims", 1)
	h.Eventually(t, func() error {
		writes := strings.Join(env.Operator.Writes(), ", ")
		if !strings.Contains(writes, "POST persistentvolumeclaims, POST pods") {
			return fmt.Errorf("the claim is not created just before its pod: %s", writes)
		}
		return nil
	})
}

func TestDriverIsJudgedByItsSparkContainer(t *testing.T) {
	env := testenv.New(t)
	const sidecar = "{driver: {sidecars: [{name: proxy, image: proxy}]}}"
	env.ExitPod(env.RunJob("outlived", sidecar), 0)
	env.AwaitState("outlived", "COMPLETED")

	env.ExitPod(env.RunJob("failed", sidecar), 3)
	h.Expect(
		t, "error", env.AwaitState("failed", "FAILED").Status.AppState.ErrorMessage,
		"driver container failed with ExitCode: 3, Reason: Error",
	)

	driver := env.RunJob("deserted", sidecar)
	env.UpdatePodStatus(driver, func(p *corev1.Pod) { h.Terminate(p, 1, "proxy") })
	env.ExitPod(driver, 0)
	env.AwaitState("deserted", "COMPLETED")
	env.ExpectStates("deserted", "SUBMITTED", "RUNNING", "COMPLETED")
}

func TestExecutorsAreCountedByOwnerAndFailOnlyOnEvidence(t *testing.T) {
	env := testenv.New(t)
	driver := env.RunJob("pi", "{executor: {instances: 3}}")
	crashed, dismissed, live := env.CreateExecutor(driver, 1), env.CreateExecutor(driver, 2), env.CreateExecutor(driver, 3)
	impostor := live.DeepCopy()
	impostor.ObjectMeta = metav1.ObjectMeta{Namespace: env.Namespace, Name: "impostor", Labels: live.Labels}
	env.Create(impostor)
	for _, executor := range []*corev1.Pod{impostor, crashed, dismissed, live} {
		env.RunPod(executor)
	}
	env.Await("pi", "running three executors", consumers.KueuePodsReady)

	env.ExitPod(crashed, 52)
	env.Delete(dismissed)
	want := map[string]v1beta2.ExecutorState{crashed.Name: "FAILED", dismissed.Name: "COMPLETED", live.Name: "RUNNING"}
	env.Await(
		"pi", fmt.Sprint("showing ", want),
		func(j *v1beta2.SparkApplication) bool { return maps.Equal(j.Status.ExecutorState, want) },
	)
	env.AwaitEvent("pi", "SparkExecutorFailed", crashed.Name)
}

func TestExecutorThatFailsAndGoesBetweenTwoReconciliationsIsCountedAsFailed(t *testing.T) {
	busy, free := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() {
		close(busy)
		select {
		case <-free:
		case <-t.Context().Done():
		}
	})
	env := testenv.New(t, testenv.WithOneWorker, func(o *testenv.Operator) {
		o.Intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			if testenv.DescribeRequest(request) == "PUT sparkapplications/other/status" {
				hold()
			}
			return nil, nil
		}
	})
	executor := env.CreateExecutor(env.RunJob("pi", "{}"), 1)
	env.RunPod(executor)
	env.Await(
		"pi", "running its executor",
		func(j *v1beta2.SparkApplication) bool { return j.Status.ExecutorState[executor.Name] == "RUNNING" },
	)

	env.CreateJob("other", "{suspend: true}")
	<-busy
	env.ExitPod(executor, 52)
	env.Delete(executor, client.GracePeriodSeconds(0))
	env.AwaitGone(executor)
	close(free)
	counted := env.Await(
		"pi", "without its executor",
		func(j *v1beta2.SparkApplication) bool { return j.Status.ExecutorCounts.Running == 0 },
	).Status.ExecutorCounts
	h.Expect(t, "failed executors", counted.Failed, 1)
	h.ExpectPhrases(t, counted.LastFailure+counted.LastFailureDiagnosis.Summary, executor.Name, "heap")
}

func TestNamesOfEveryValidFormWork(t *testing.T) {
	env := testenv.New(t)
	for _, name := range []string{strings.Repeat("n", 63), "7-starts-with-a-digit", "has.a.dot"} {
		driver := env.RunJob(name, "{}")
		h.Expect(t, "driver pod", driver.Name, name+"-driver")
		if env.AwaitState(name, "RUNNING").Status.DriverInfo.WebUIServiceName == "" {
			t.Errorf("%s has no UI Service", name)
		}
	}
	env.CreateJob(strings.Repeat("n", 64), "{}")
	h.ExpectPhrases(
		t, env.AwaitState(strings.Repeat("n", 64), "FAILED").Status.AppState.ErrorMessage, "metadata.name", "shorten",
	)
}

func TestDeletingAJobRemovesAllThatItHad(t *testing.T) {
	env := testenv.New(t)
	for name, policy := range map[string]metav1.DeletionPropagation{
		"background": "Background", "foreground": "Foreground",
	} {
		env.RunPod(env.CreateExecutor(env.RunJob(name, "{}"), 1))
		env.AwaitObjectCount(name, testenv.ObjectsAtLaunch+2)
		env.Delete(&v1beta2.SparkApplication{ObjectMeta: env.Meta(name)}, client.PropagationPolicy(policy))
		env.AwaitObjectCount(name, 0)
		env.AwaitGone(&v1beta2.SparkApplication{ObjectMeta: env.Meta(name)})
	}
}

func TestJobOfTheSameNameWaitsForTheDeletedJobsDriver(t *testing.T) {
	env := testenv.New(t)
	old := env.RunJob("pi", "{driver: {annotations: {"+testenv.SlowToStop+": x}}}")
	env.Delete(&v1beta2.SparkApplication{ObjectMeta: env.Meta("pi")})
	env.CreateJob("pi", "{}")
	// Until the garbage collector has come by, the new job waits for the ServiceAccount.
	env.Await("pi", "waiting for the driver", func(j *v1beta2.SparkApplication) bool {
		return j.Status.Lifecycle.Reason == "NameTaken" && strings.Contains(j.Status.Lifecycle.Message, "pi-driver")
	})

	h.Check(t, testenv.Cluster.StopPod(t.Context(), old))
	env.RunPod(env.AwaitDriver("pi", 1))
	env.AwaitState("pi", "RUNNING")
	env.ExpectStates("pi", "SUBMITTED", "RUNNING")
}

func TestStatusWritesLeaveTheSpecToItsOwner(t *testing.T) {
	env := testenv.New(t)
	apply := func(spec string) {
		h.Must(
			testenv.Cluster.Kubectl(
				string(h.Must(h.RawJob(env.Namespace, "pi", spec).MarshalJSON())), "apply", "--server-side",
				"--filename", "-",
			),
		)
	}
	apply("{timeToLiveSeconds: 600}")
	env.AwaitDriver("pi", 1)
	// Server-side apply removes a field only if the applier still owns it.
	apply("{}")
	env.Await(
		"pi", "without its time to live",
		func(j *v1beta2.SparkApplication) bool { return j.Spec.TimeToLiveSeconds == nil },
	)
}

func TestDefaultsInAJobsConfigMapAreRead(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("pi", "{sparkConfigMap: files, sparkConf: {spark.from: manifest}}")
	env.AwaitReason("pi", "MissingReference")
	env.Create(
		&corev1.ConfigMap{
			ObjectMeta: env.Meta("files"),
			Data:       map[string]string{"spark-defaults.conf": "spark.ui.port=4041\nspark.from file"},
		},
	)
	driver := env.AwaitDriver("pi", 1)
	h.ExpectPhrases(
		t,
		env.DriverConfigMap(driver).Data[resources.PropertiesFile],
		"spark.ui.port=4041",
		"spark.from=manifest",
	)
	env.RunPod(driver)
	h.Expect(t, "the UI's port", env.AwaitState("pi", "RUNNING").Status.DriverInfo.WebUIPort, 4041)
}
