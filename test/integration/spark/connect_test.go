//go:build integration

package spark_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func awaitServerPod(env *testenv.Env, name string, attempt int) *corev1.Pod {
	env.T.Helper()
	return testenv.AwaitObject(env, name+"-server", fmt.Sprint("of attempt ", attempt), func(pod *corev1.Pod) bool {
		return pod.Labels["stoker.dev/attempt"] == fmt.Sprint(attempt)
	})
}

func TestServerRollsOnEditsAndComesBackAtOneAddress(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	sql := h.RawConnectServer(env.Namespace, "sql", "{executor: {instances: 1}}")
	env.Create(sql)
	pod := awaitServerPod(env, "sql", 1)
	env.AwaitConnectServer("sql", "Provisioning", "")
	env.UpdatePodStatus(pod, func(p *corev1.Pod) {
		h.SetContainers(p, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
		p.Status.PodIP = "10.1.2.3"
	})
	env.AwaitConnectServer("sql", "NotReady", "")
	env.RunPod(pod)
	status := env.AwaitConnectServer("sql", "Ready", "").Status
	h.Expect(
		t, "server", status.Server,
		v1alpha1.ServerStatus{PodName: "sql-server", PodIP: "10.1.2.3", ServiceName: "sql-server"},
	)
	h.Expect(t, "upstream's condition", meta.IsStatusConditionTrue(status.Conditions, "ServerPodReady"), true)
	env.RunPod(env.CreateExecutor(pod, 1))
	testenv.AwaitObject(
		env, "sql", "counting its executor",
		func(s *v1alpha1.SparkConnect) bool { return s.Status.Executors["running"] == 1 },
	)
	address := testenv.AwaitObject(env, "sql-server", "there", testenv.Exists[*corev1.Service]).Spec.ClusterIP

	env.Patch(sql, "{spec: {server: {service: {spec: {type: NodePort}}}}}")
	testenv.AwaitObject(
		env, "sql-server", "a NodePort",
		func(s *corev1.Service) bool { return s.Spec.Type == corev1.ServiceTypeNodePort },
	)
	h.Expect(
		t, "attempts after an edit of the Service", len(env.AwaitConnectServer("sql", "Ready", "").Status.Attempts), 1,
	)

	env.Patch(sql, "{spec: {image: 'registry.example.com/spark:2'}}")
	pod = awaitServerPod(env, "sql", 2)
	h.Expect(t, "image", pod.Spec.Containers[0].Image, "registry.example.com/spark:2")
	env.RunPod(pod)
	env.AwaitConnectServer("sql", "Ready", "")

	env.Delete(pod)
	env.RunPod(awaitServerPod(env, "sql", 3))
	env.AwaitConnectServer("sql", "Ready", "")
	h.Expect(
		t, "address", testenv.AwaitObject(env, "sql-server", "there", testenv.Exists[*corev1.Service]).Spec.ClusterIP,
		address,
	)

	env.Patch(sql, "{spec: {server: {service: {metadata: {name: renamed}}}}}")
	env.AwaitGone(&corev1.Service{ObjectMeta: env.Meta("sql-server")})
	h.Expect(t, "Service", env.AwaitConnectServer("sql", "Ready", "").Status.Server.ServiceName, "renamed")

	env.Delete(sql, client.PropagationPolicy("Background"))
	env.AwaitObjectCount("sql", 0)
}

func TestServerReportsItsErrors(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	quota := env.CreateQuota(corev1.ResourceList{"pods": resource.MustParse("0")})
	sql := h.RawConnectServer(env.Namespace, "sql", "{server: {memory: plenty}}")
	env.Create(sql)
	h.ExpectPhrases(
		t, env.AwaitConnectServer("sql", "Failed", "InvalidSpec").Status.Lifecycle.Message, "spec.server.memory",
	)

	env.Patch(sql, "{spec: {server: {memory: 1g}}}")
	h.ExpectPhrases(
		t, env.AwaitConnectServer("sql", "Provisioning", "QuotaExceeded").Status.Lifecycle.Message, "exceeded quota",
	)
	env.Delete(quota)
	env.CrashPod(awaitServerPod(env, "sql", 1), "java.lang.ClassNotFoundException: SparkConnectServer")
	h.ExpectPhrases(
		t, fmt.Sprint(env.AwaitConnectServer("sql", "NotReady", "MissingDependency").Status.Conditions),
		"ClassNotFoundException",
	)
	awaitServerPod(env, "sql", 2)
}

func TestServerAndJobOfOneNameStayApart(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	env.Create(h.RawConnectServer(env.Namespace, "twin", "{}"))
	env.RunPod(awaitServerPod(env, "twin", 1))
	env.ExitPod(env.RunJob("twin", "{timeToLiveSeconds: 0}"), 0)
	env.AwaitGone(&corev1.Pod{ObjectMeta: env.Meta("twin-driver")})
	h.Expect(t, "attempts", len(env.AwaitConnectServer("twin", "Ready", "").Status.Attempts), 1)
	env.AwaitObjectCount("twin", testenv.ObjectsAtLaunch+1)
}
