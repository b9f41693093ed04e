//go:build integration

package integration

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
)

// slowToStop marks a pod that stays Terminating until the test calls stopPod.
const slowToStop = "test/slow-to-stop"

// startNode adds a node with room for everything, and stops each pod that is deleted as its kubelet would.
func startNode(ctx context.Context) {
	room := corev1.ResourceList{"cpu": resource.MustParse("10k"), "memory": resource.MustParse("100Ti"), "pods": resource.MustParse("10k")}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}, Status: corev1.NodeStatus{
		Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: serveLogs(ctx)}},
	}}
	if err := plane.Create(ctx, node); err != nil {
		panic(err)
	}
	h.Must(plane.Kubectl("", "taint", "node", "node", corev1.TaintNodeNotReady+"-"))

	factory := informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(plane.Config), 0)
	h.Must(factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, changed any) {
		pod := changed.(*corev1.Pod)
		runFlink(ctx, pod)
		if _, slow := pod.Annotations[slowToStop]; pod.DeletionTimestamp != nil && !slow && pod.Spec.NodeName == node.Name {
			_ = stopPod(ctx, pod)
		}
	}}))
	h.Must(factory.Core().V1().Pods().Informer().AddEventHandler(drivers.handler()))
	factory.Start(ctx.Done())
}

// logs holds what containers have written, by the path at which a kubelet serves it.
var logs sync.Map

func logPath(pod *corev1.Pod, container string) string {
	return path.Join("/containerLogs", pod.Namespace, pod.Name, container)
}

func serveLogs(ctx context.Context) (port int32) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if text, ok := logs.Load(request.URL.Path); ok {
			_, _ = io.WriteString(w, text.(string))
		}
	}))
	context.AfterFunc(ctx, server.Close)
	return int32(netip.MustParseAddrPort(server.Listener.Addr().String()).Port())
}

// crash has a driver write a log and exit with 1.
func (w *world) crash(driver *corev1.Pod, log string) {
	w.t.Helper()
	logs.Store(logPath(driver, driver.Spec.Containers[0].Name), log)
	w.exit(driver, 1)
}

func (w *world) evict(pod *corev1.Pod) error {
	return plane.SubResource("eviction").Create(w.t.Context(), pod.DeepCopy(), &policyv1.Eviction{})
}

func stopPod(ctx context.Context, pod *corev1.Pod) error {
	return errors.Join(
		updateStatus(ctx, pod, func(p *corev1.Pod) {
			if p.Status.Phase != corev1.PodSucceeded && p.Status.Phase != corev1.PodFailed {
				terminate(p, 143, "")
			}
		}),
		plane.Delete(ctx, pod.DeepCopy(), client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID}),
	)
}

func updateStatus(ctx context.Context, pod *corev1.Pod, change func(*corev1.Pod)) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		current := &corev1.Pod{}
		if err := plane.Get(ctx, client.ObjectKeyFromObject(pod), current); err != nil {
			return err
		}
		if current.UID != pod.UID {
			return fmt.Errorf("the pod %s has been replaced", pod.Name)
		}
		change(current)
		return plane.Status().Update(ctx, current)
	})
}

// setStatus waits for the scheduler, as a kubelet does, and then reports on the pod.
func (w *world) setStatus(pod *corev1.Pod, change func(*corev1.Pod)) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		current := &corev1.Pod{}
		if err := plane.Get(w.t.Context(), client.ObjectKeyFromObject(pod), current); err != nil || current.Spec.NodeName == "" {
			return errors.Join(err, errors.New(pod.Name+" has no node"))
		}
		return nil
	})
	h.Check(w.t, updateStatus(w.t.Context(), pod, change))
}

func setContainers(pod *corev1.Pod, phase corev1.PodPhase, state corev1.ContainerState) {
	pod.Status.Phase, pod.Status.ContainerStatuses = phase, nil
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{Name: container.Name, Image: container.Image, State: state})
	}
}

// terminate ends the containers whose name has that prefix, and the pod if none is left.
func terminate(pod *corev1.Pod, code int32, prefix string) {
	if len(pod.Status.ContainerStatuses) == 0 {
		setContainers(pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	}
	phase, reason := corev1.PodSucceeded, map[bool]string{true: "Completed", false: "Error"}[code == 0]
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		if strings.HasPrefix(status.Name, prefix) && status.State.Terminated == nil {
			status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, FinishedAt: metav1.Now()}}
		}
		if status.State.Terminated == nil {
			phase = corev1.PodRunning
		} else if status.State.Terminated.ExitCode != 0 && phase != corev1.PodRunning {
			phase = corev1.PodFailed
		}
	}
	pod.Status.Phase = phase
}

func (w *world) run(pod *corev1.Pod) {
	w.t.Helper()
	w.setStatus(pod, makeReady)
}

func makeReady(p *corev1.Pod) {
	setContainers(p, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	p.Status.Conditions = append(p.Status.Conditions,
		corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue}, corev1.PodCondition{Type: corev1.ContainersReady, Status: corev1.ConditionTrue})
}

// exit ends the pod's Spark container, and leaves its sidecars running.
func (w *world) exit(pod *corev1.Pod, code int32) {
	w.t.Helper()
	w.setStatus(pod, func(p *corev1.Pod) { terminate(p, code, "spark") })
}

func (w *world) addExecutor(driver *corev1.Pod, number int) *corev1.Pod {
	w.t.Helper()
	executor := w.executorOf(driver, number)
	w.create(executor)
	return executor
}

// executorOf returns an executor as the driver would make it: from the template, with the labels of the configuration.
func (w *world) executorOf(driver *corev1.Pod, number int) *corev1.Pod {
	w.t.Helper()
	files := w.confMap(driver).Data
	executor := &corev1.Pod{}
	h.Check(w.t, json.Unmarshal([]byte(files[spark.ExecutorTemplateFile]), executor))
	executor.Namespace, executor.Name = w.namespace, fmt.Sprintf("%s-exec-%d", driver.Labels["stoker.dev/job"], number)
	executor.Labels = map[string]string{spark.LabelRole: "executor", spark.LabelAppID: driver.Labels[spark.LabelAppID]}
	for line := range strings.Lines(files[spark.PropertiesFile]) {
		if label, ok := strings.CutPrefix(strings.TrimSpace(line), "spark.kubernetes.executor.label."); ok {
			key, value, _ := strings.Cut(label, "=")
			executor.Labels[key] = value
		}
	}
	executor.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: driver.Name, UID: driver.UID, Controller: new(true)}}
	executor.Spec.Containers[0].Image, executor.Spec.RestartPolicy = "spark", corev1.RestartPolicyNever
	return executor
}

func (w *world) confMap(driver *corev1.Pod) *corev1.ConfigMap {
	w.t.Helper()
	configMap := &corev1.ConfigMap{}
	for _, volume := range driver.Spec.Volumes {
		if volume.Name == "spark-conf-volume-driver" {
			h.Eventually(w.t, func() error { return plane.Get(w.t.Context(), w.key(volume.ConfigMap.Name), configMap) })
		}
	}
	return configMap
}
