//go:build integration

package integration

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"sync"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

// slowToStop marks a pod that stays Terminating until the test calls StopPod.
const slowToStop = "test/slow-to-stop"

// startNode adds a node with room for everything, and stops each pod that is deleted as its kubelet would.
func startNode(ctx context.Context) {
	if err := plane.AddNode(ctx, 10_000, serveLogs(ctx)); err != nil {
		panic(err)
	}
	factory := informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(plane.Config), 0)
	h.Must(factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, changed any) {
		pod := changed.(*corev1.Pod)
		runFlink(ctx, pod)
		if _, slow := pod.Annotations[slowToStop]; pod.DeletionTimestamp != nil && !slow && pod.Spec.NodeName == h.Node {
			_ = plane.StopPod(ctx, pod)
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
	h.Check(w.t, plane.UpdatePod(w.t.Context(), pod, change))
}

func (w *world) run(pod *corev1.Pod) {
	w.t.Helper()
	w.setStatus(pod, h.MakeReady)
}

// exit ends the pod's Spark container, and leaves its sidecars running.
func (w *world) exit(pod *corev1.Pod, code int32) {
	w.t.Helper()
	w.setStatus(pod, func(p *corev1.Pod) { h.Terminate(p, code, "spark") })
}

func (w *world) addExecutor(driver *corev1.Pod, number int) *corev1.Pod {
	w.t.Helper()
	executor := w.executorOf(driver, number)
	w.create(executor)
	return executor
}

func (w *world) executorOf(driver *corev1.Pod, number int) *corev1.Pod {
	w.t.Helper()
	return h.ExecutorOf(driver, w.confMap(driver), number)
}

func (w *world) confMap(driver *corev1.Pod) *corev1.ConfigMap {
	w.t.Helper()
	configMap := &corev1.ConfigMap{}
	h.Eventually(w.t, func() error { return plane.Get(w.t.Context(), h.ConfMapOf(driver), configMap) })
	return configMap
}
