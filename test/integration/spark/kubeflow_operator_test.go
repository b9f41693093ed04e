//go:build integration && full

package spark_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// startKubeflow starts the real Kubeflow controller for some namespaces. It submits through Stoker's submitter.
func startKubeflow(t *testing.T, s *testenv.Submitter, namespaces ...string) *testenv.Process {
	folder, p := t.TempDir(), &testenv.Process{ProbeAddress: h.FreeAddress(t)}
	for name, data := range s.ClientSecret {
		h.Check(t, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	env := []string{
		"KUBECONFIG=" + testenv.Cluster.Kubeconfig,
		"KUBERNETES_SERVICE_HOST=127.0.0.1",
		"KUBERNETES_SERVICE_PORT=443",
	}
	p.Start(
		t, env, h.ToolPath("bin", "kubeflow-operator"), "controller", "start", "--namespaces",
		strings.Join(namespaces, ","), "--health-probe-bind-address", p.ProbeAddress,
		"--feature-gates=RestSubmitter=true", "--submitter-service-url", s.URL, "--submitter-tls-enabled",
		"--submitter-tls-cert-file", folder+"/tls.crt", "--submitter-tls-key-file", folder+"/tls.key",
		"--submitter-tls-ca-file", folder+"/ca.crt",
	)
	h.AwaitPage(t, p.ProbeAddress, "/healthz", "ok")
	return p
}

// awaitKubeflowState waits for a state that the Kubeflow operator has written.
func awaitKubeflowState(env *testenv.Env, name string, state v1beta2.State) *v1beta2.SparkApplication {
	env.T.Helper()
	return testenv.AwaitObject(env, name, string(state), func(j *v1beta2.SparkApplication) bool {
		return j.Status.Lifecycle == nil && j.Status.AppState.State == state
	})
}

// runUnderKubeflow applies a job with what that operator's webhook would add, and brings it to RUNNING.
func runUnderKubeflow(env *testenv.Env, name, spec string) *corev1.Pod {
	env.T.Helper()
	env.Create(h.RawJob(env.Namespace, name, "{driver: {memory: 1g}, executor: {instances: 1}}", spec))
	driver := testenv.AwaitObject(
		env, awaitKubeflowState(env, name, "SUBMITTED").Status.DriverInfo.PodName, "there", testenv.Exists[*corev1.Pod],
	)
	env.RunPod(driver)
	awaitKubeflowState(env, name, "RUNNING")
	return driver
}

func podUIDs(env *testenv.Env) (uids []types.UID) {
	var pods corev1.PodList
	env.List(&pods)
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			uids = append(uids, pod.UID)
		}
	}
	return uids
}

func addKubeflowExecutor(env *testenv.Env, driver *corev1.Pod, number int) *corev1.Pod {
	executor := env.BuildExecutor(driver, number)
	executor.Name = fmt.Sprint(driver.Name, "-exec-", number)
	executor.Labels["spark-exec-id"] = fmt.Sprint(number)
	env.Create(executor)
	env.RunPod(executor)
	return executor
}

func TestTakeoverFromTheRealKubeflowControllerRestartsAndRerunsNothing(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	kubeflow := startKubeflow(t, env.InstallSubmitter("takeover"), env.Namespace)
	running, unseen := runUnderKubeflow(env, "running", "{}"), runUnderKubeflow(env, "unseen", "{}")
	retried := runUnderKubeflow(env, "retried", "{"+testenv.RetryOnce+"}")
	addKubeflowExecutor(env, running, 1)
	env.ExitPod(runUnderKubeflow(env, "completed", "{}"), 0)
	env.ExitPod(runUnderKubeflow(env, "failed", "{}"), 1)
	env.CreateJob("suspended", "{suspend: true}")
	nightly := h.RawSchedule(
		env.Namespace, "nightly", "{schedule: '0 0 29 2 *', concurrencyPolicy: Allow}", "{driver: {}, executor: {}}",
	)
	env.Create(nightly)
	next := testenv.AwaitObject(
		env, "nightly", "scheduled", func(s *v1beta2.ScheduledSparkApplication) bool { return s.Status.NextRun != nil },
	).Status.NextRun
	h.Check(
		t,
		testenv.Cluster.Status().Patch(t.Context(), nightly, h.MergePatch(`{"status":{"nextRun":"2000-01-01T00:00:00Z"}}`)),
	)
	scheduledRun := env.AwaitNextRun("nightly", "")
	env.Create(h.RawConnectServer(env.Namespace, "sql", "{}"))
	env.RunPod(testenv.AwaitObject(env, "sql-server", "there", testenv.Exists[*corev1.Pod]))
	testenv.AwaitObject(env, "sql", "ready", func(s *v1alpha1.SparkConnect) bool { return s.Status.State == "Ready" })
	address := testenv.AwaitObject(env, "sql-server", "there", testenv.Exists[*corev1.Service]).Spec.ClusterIP
	before := map[string]*v1beta2.SparkApplication{}
	for name, state := range map[string]v1beta2.State{
		"running": "RUNNING", "completed": "COMPLETED", "failed": "FAILED", "suspended": "SUSPENDED",
		scheduledRun: "SUBMITTED",
	} {
		before[name] = awaitKubeflowState(env, name, state)
	}
	kubeflow.Stop()
	env.ExitPod(unseen, 0)
	pods, names := podUIDs(env), env.Names()

	env.StartOperator(testenv.WithAllKubeflowKinds)
	for name, was := range before {
		is := env.AwaitState(name, was.Status.AppState.State).Status
		summary := func(s v1beta2.SparkApplicationStatus) string {
			return fmt.Sprintln(
				s.AppState.ErrorMessage, s.SubmissionID, s.DriverInfo.PodName, s.SubmissionAttempts,
				s.ExecutionAttempts, s.TerminationTime,
			)
		}
		h.Expect(t, name, summary(is), summary(was.Status))
	}
	env.AwaitState("unseen", "COMPLETED")
	env.AwaitConnectServer("sql", "Ready", "")
	status := env.AwaitSchedule("nightly", "Scheduled").Status
	h.Expect(
		t, "the last run and the next", fmt.Sprint(status.LastRunName, status.NextRun), fmt.Sprint(scheduledRun, next),
	)
	h.Expect(t, "pods, and jobs", fmt.Sprint(podUIDs(env), env.Names()), fmt.Sprint(pods, names))

	later := addKubeflowExecutor(env, running, 2)
	env.Await("running", "with both executors", func(j *v1beta2.SparkApplication) bool {
		return len(j.Status.ExecutorState) == 2 && j.Status.ExecutorState[later.Name] == "RUNNING"
	})
	env.ExitPod(running, 0)
	env.AwaitState("running", "COMPLETED")
	env.AwaitGone(&corev1.Service{ObjectMeta: env.Meta("running-ui-svc")})

	// What follows an adopted attempt is Stoker's own.
	env.ExitPod(retried, 1)
	env.RunPod(env.AwaitDriver("retried", 2))
	h.Expect(
		t, "the UI's Service", env.AwaitState("retried", "RUNNING").Status.DriverInfo.WebUIServiceName,
		"retried-ui-svc",
	)
	env.Patch(h.RawConnectServer(env.Namespace, "sql", "{}"), "{spec: {image: 'registry.example.com/spark:2'}}")
	env.RunPod(awaitServerPod(env, "sql", 2))
	env.AwaitConnectServer("sql", "Ready", "")
	h.Expect(
		t, "the server's address",
		testenv.AwaitObject(env, "sql-server", "there", testenv.Exists[*corev1.Service]).Spec.ClusterIP, address,
	)
}

func TestOneNamespaceMovesToStokerAndBackBesideAnotherThatStays(t *testing.T) {
	t.Parallel()
	moves, stays := testenv.NewIdle(t), testenv.NewIdle(t)
	both := []string{moves.Namespace, stays.Namespace}
	s := testenv.Install(
		t, "beside-kubeflow", "watchNamespaces={"+moves.Namespace+"}", "webhook.enabled=false,apis.flink=false",
		"submitter.enabled=true,submitter.tlsSecret=server,submitter.namespaces={"+strings.Join(both, ",")+"}",
	).StartSubmitter()
	kubeflow := startKubeflow(t, s, both...)
	adopted, untouched := runUnderKubeflow(moves, "adopted", "{}"), runUnderKubeflow(stays, "untouched", "{}")

	kubeflow.Stop()
	kubeflow = startKubeflow(t, s, stays.Namespace)
	moves.StartOperator()
	moves.AwaitState("adopted", "RUNNING")
	own := moves.RunJob("own", "{}")
	moves.ExitPod(moves.RunJob("done", "{}"), 0)
	moves.AwaitState("done", "COMPLETED")
	stays.ExitPod(untouched, 0)
	awaitKubeflowState(stays, "untouched", "COMPLETED")

	pods := podUIDs(moves)
	moves.Operator.Stop()
	h.Must(
		h.Run(
			t.Context(), nil, "", testenv.Binary(), "release", "--namespaces", moves.Namespace, "--kubeconfig",
			testenv.Cluster.Kubeconfig,
		),
	)
	kubeflow.Stop()
	kubeflow = startKubeflow(t, s, both...)
	moves.ExitPod(adopted, 0)
	awaitKubeflowState(moves, "adopted", "COMPLETED")
	pods = append(pods, addKubeflowExecutor(moves, own, 1).UID)
	awaitKubeflowState(moves, "own", "RUNNING")

	// And once more to Stoker.
	kubeflow.Stop()
	moves.StartOperator()
	moves.ExitPod(own, 0)
	for _, name := range []string{"adopted", "own", "done"} {
		moves.AwaitState(name, "COMPLETED")
	}
	h.Expect(t, "the pods are the same", slices.Equal(podUIDs(moves), pods), true)
}
