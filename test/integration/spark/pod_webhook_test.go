//go:build integration

package spark_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestPolicyAdmitsWhatWebhooksAddAndNothingOfTheDriversOwn(t *testing.T) {
	env := testenv.New(t)
	testenv.Cluster.AddPodWebhook(t, env.Namespace, testenv.InjectLikeWebhooks)
	a := runJobAsDriver(env, "pi", "{generatedServiceAccount: {executorAccess: [secret/from-code]}}")
	const netAdmin = "securityContext: {capabilities: {add: [NET_ADMIN]}}"
	for patch, phrase := range map[string]string{
		"{}": "",
		"{spec: {volumes: [{name: v, secret: {secretName: from-code}}]}}": "",
		"{spec: {volumes: [{name: v, secret: {secretName: db}}]}}":        "secret/db",
		"{spec: {volumes: [{name: v, hostPath: {path: /}}]}}":             "hostpath:/",
		"{metadata: {finalizers: [example.com/other]}}":                   "finalizer/example.com/other",
		"{spec: {containers: [{name: own, image: c, " + netAdmin + "}]}}": "capability/NET_ADMIN",
	} {
		testenv.ExpectAdmission(t, patch, a.DryRunCreate(a.Executor(patch)), phrase)
	}
}

func TestWebhookThatComesLaterIsAdmittedOrReported(t *testing.T) {
	env := testenv.New(t)
	a := runJobAsDriver(env, "pi", "{}")
	var code atomic.Int32
	testenv.Cluster.AddPodWebhook(
		t, env.Namespace, func(pod *corev1.Pod) int32 { return testenv.InjectLikeWebhooks(pod) + code.Load() },
	)
	testenv.ExpectAdmission(
		t, "an executor that is not declared yet", a.DryRunCreate(a.Executor("{}")), "has not declared",
	)
	env.StartOperator(testenv.WithClockAhead(time.Minute))
	h.Eventually(t, func() error { return a.DryRunCreate(a.Executor("{}")) })

	code.Store(http.StatusForbidden)
	env.StartOperator(testenv.WithClockAhead(time.Minute))
	env.Await("pi", "degraded", func(j *v1beta2.SparkApplication) bool {
		condition := meta.FindStatusCondition(j.Status.Conditions, "ExecutorsDegraded")
		return condition != nil && condition.Reason == "AdmissionDenied" &&
			strings.Contains(condition.Message, "the test's webhook says no")
	})
}

func TestBusyWebhookFailsNoJob(t *testing.T) {
	env := testenv.New(t)
	var code atomic.Int32
	testenv.Cluster.AddPodWebhook(t, env.Namespace, func(*corev1.Pod) int32 { return code.Load() })
	for _, busy := range []int32{
		http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusServiceUnavailable,
	} {
		name := fmt.Sprint("job-", busy)
		code.Store(busy)
		env.CreateJob(name, "{}")
		h.ExpectPhrases(t, env.AwaitReason(name, "APIUnavailable").Status.Lifecycle.Message, "injector.example.com")
		code.Store(0)
		env.AwaitDriver(name, 1)
		env.ExpectStates(name, "SUBMITTED")
	}
}

func TestNoFinalizerOutlivesTheLabels(t *testing.T) {
	env := testenv.New(t)
	testenv.Cluster.AddPodWebhook(t, env.Namespace, func(pod *corev1.Pod) int32 {
		if pod.Name == "replaced-driver" {
			pod.Labels = map[string]string{"team": "a"}
		}
		return 0
	})
	env.CreateJob("replaced", "{}")
	driver := env.AwaitDriver("replaced", 1)
	env.AwaitNoFinalizers(driver)
	env.ExitPod(driver, 0)
	env.EditJob("replaced", "{timeToLiveSeconds: 3600}")
	env.AwaitState("replaced", "COMPLETED")

	for name, labels := range map[string]string{
		"jobless": "stoker.dev/job: null", "kindless": "stoker.dev/kind: null", "renamed": "stoker.dev/job: other",
	} {
		driver := env.RunJob(name, "{}")
		env.Patch(driver, "{metadata: {labels: {"+labels+"}}}")
		env.AwaitNoFinalizers(driver)
		env.ExitPod(driver, 0)
		env.AwaitState(name, "COMPLETED")
	}

	unseen := []*corev1.Pod{env.RunJob("by-command", "{}"), env.RunJob("by-operator", "{}")}
	env.Operator.Stop()
	for i, release := range []func(){
		func() {
			out := h.Must(h.Run(t.Context(), nil, "", testenv.Binary(), "release", "--kubeconfig",
				testenv.Cluster.Kubeconfig, "--instance", env.Namespace, "--namespaces", env.Namespace))
			h.ExpectPhrases(t, out, "Driver pods released: 2")
			env.StartOperator()
			unseen[1] = env.RunJob("later", "{}")
			env.Operator.Stop()
		},
		func() { env.StartOperator() },
	} {
		env.Patch(unseen[i], "{metadata: {labels: null}}")
		env.Delete(&v1beta2.SparkApplication{ObjectMeta: env.Meta(strings.TrimSuffix(unseen[i].Name, "-driver"))})
		release()
		env.AwaitGone(unseen[i])
	}
}

func TestDriverWaitsForItsCloudIdentity(t *testing.T) {
	// By this clock the ServiceAccount is from the future, so the wait does not run out.
	env := testenv.New(t, testenv.WithClockAhead(-time.Hour))
	const role = "arn:aws:iam::1:role/etl"
	var hasSeenAccount atomic.Bool
	testenv.Cluster.AddPodWebhook(t, env.Namespace, func(pod *corev1.Pod) int32 {
		if hasSeenAccount.Load() {
			pod.Spec.Containers[0].Env = append(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: "AWS_ROLE_ARN", Value: role})
		}
		return 0
	})
	env.CreateJob("pi", "{serviceAccountAnnotations: {eks.amazonaws.com/role-arn: '"+role+"'}}")
	env.AwaitReason("pi", "ServiceAccountPending")
	hasSeenAccount.Store(true)
	h.ExpectPhrases(t, fmt.Sprint(env.AwaitDriver("pi", 1).Spec.Containers[0].Env), role)
}
