//go:build integration

package integration

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	h "stoker.dev/stoker/test/harness"
)

type server = v1alpha1.SparkConnect

// awaitServer takes an empty reason for any.
func (w *world) awaitServer(name string, state v1alpha1.State, reason string) *server {
	w.t.Helper()
	return awaitObject(w, name, fmt.Sprint(state, " ", reason), func(s *server) bool {
		return s.Status.Lifecycle != nil && s.Status.ObservedGeneration == s.Generation && s.Status.State == state &&
			(reason == "" || s.Status.Lifecycle.Reason == reason)
	})
}

func (w *world) serverPod(name string, attempt int) *corev1.Pod {
	w.t.Helper()
	return awaitObject(w, name+"-server", fmt.Sprint("of attempt ", attempt), func(pod *corev1.Pod) bool {
		return pod.Labels["stoker.dev/attempt"] == fmt.Sprint(attempt)
	})
}

// Fault 28.
func TestServerRollsOnEditsAndComesBackAtOneAddress(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow)
	sql := h.RawServer(w.namespace, "sql", "{executor: {instances: 1}}")
	w.create(sql)
	pod := w.serverPod("sql", 1)
	w.awaitServer("sql", "Provisioning", "")
	w.setStatus(pod, func(p *corev1.Pod) {
		h.SetContainers(p, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
		p.Status.PodIP = "10.1.2.3"
	})
	w.awaitServer("sql", "NotReady", "")
	w.run(pod)
	status := w.awaitServer("sql", "Ready", "").Status
	expect(t, "server", status.Server, v1alpha1.ServerStatus{PodName: "sql-server", PodIP: "10.1.2.3", ServiceName: "sql-server"})
	expect(t, "upstream's condition", meta.IsStatusConditionTrue(status.Conditions, "ServerPodReady"), true)
	w.run(w.addExecutor(pod, 1))
	awaitObject(w, "sql", "counting its executor", func(s *server) bool { return s.Status.Executors["running"] == 1 })
	address := awaitObject(w, "sql-server", "there", exists[*corev1.Service]).Spec.ClusterIP

	w.patch(sql, "{spec: {server: {service: {spec: {type: NodePort}}}}}")
	awaitObject(w, "sql-server", "a NodePort", func(s *corev1.Service) bool { return s.Spec.Type == corev1.ServiceTypeNodePort })
	expect(t, "attempts after an edit of the Service", len(w.awaitServer("sql", "Ready", "").Status.Attempts), 1)

	w.patch(sql, "{spec: {image: 'registry.example.com/spark:2'}}")
	pod = w.serverPod("sql", 2)
	expect(t, "image", pod.Spec.Containers[0].Image, "registry.example.com/spark:2")
	w.run(pod)
	w.awaitServer("sql", "Ready", "")

	w.delete(pod)
	w.run(w.serverPod("sql", 3))
	w.awaitServer("sql", "Ready", "")
	expect(t, "address", awaitObject(w, "sql-server", "there", exists[*corev1.Service]).Spec.ClusterIP, address)

	w.patch(sql, "{spec: {server: {service: {metadata: {name: renamed}}}}}")
	w.awaitGone(&corev1.Service{ObjectMeta: w.meta("sql-server")})
	expect(t, "Service", w.awaitServer("sql", "Ready", "").Status.Server.ServiceName, "renamed")

	w.delete(sql, client.PropagationPolicy("Background"))
	w.awaitObjects("sql", 0)
}

// Fault 28.
func TestServerReportsItsErrors(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow)
	quota := w.limit(corev1.ResourceList{"pods": resource.MustParse("0")})
	sql := h.RawServer(w.namespace, "sql", "{server: {memory: plenty}}")
	w.create(sql)
	expectPhrases(t, w.awaitServer("sql", "Failed", "InvalidSpec").Status.Lifecycle.Message, "spec.server.memory")

	w.patch(sql, "{spec: {server: {memory: 1g}}}")
	expectPhrases(t, w.awaitServer("sql", "Provisioning", "QuotaExceeded").Status.Lifecycle.Message, "exceeded quota")
	w.delete(quota)
	w.crash(w.serverPod("sql", 1), "java.lang.ClassNotFoundException: SparkConnectServer")
	expectPhrases(t, fmt.Sprint(w.awaitServer("sql", "NotReady", "ApplicationFailed").Status.Conditions), "ClassNotFoundException")
	w.serverPod("sql", 2)
}

func TestServerAndJobOfOneNameStayApart(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow)
	w.create(h.RawServer(w.namespace, "twin", "{}"))
	w.run(w.serverPod("twin", 1))
	w.exit(w.running("twin", "{timeToLiveSeconds: 0}"), 0)
	w.awaitGone(&corev1.Pod{ObjectMeta: w.meta("twin-driver")})
	expect(t, "attempts", len(w.awaitServer("twin", "Ready", "").Status.Attempts), 1)
	w.awaitObjects("twin", ofALaunch+1)
}
