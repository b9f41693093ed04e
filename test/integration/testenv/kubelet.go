package testenv

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

// SlowToStop is an annotation for a pod that is to stay Terminating until the test calls StopPod.
const SlowToStop = "test/slow-to-stop"

// startNode adds a node with room for every test's pods, and plays its kubelet: it runs fake JobManagers, stops
// deleted pods and serves logs.
func startNode(ctx context.Context) {
	if err := Cluster.AddNode(ctx, 10_000, serveLogs(ctx)); err != nil {
		panic(err)
	}
	factory := informers.NewSharedInformerFactory(kubernetes.NewForConfigOrDie(Cluster.Config), 0)
	syncPod := func(_, changed any) {
		pod := changed.(*corev1.Pod)
		syncJobManagerPod(ctx, pod)
		syncPullPod(ctx, pod)
		_, slow := pod.Annotations[SlowToStop]
		if pod.DeletionTimestamp != nil && !slow && pod.Spec.NodeName == h.NodeName {
			_ = Cluster.StopPod(ctx, pod)
		}
	}
	pods := factory.Core().V1().Pods().Informer()
	h.Must(pods.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: syncPod}))
	h.Must(pods.AddEventHandler(driverInvariants.handler()))
	factory.Start(ctx.Done())
}

// containerLogs holds each container's log, by the path at which a kubelet serves the log.
var containerLogs sync.Map

type containerLog struct {
	text    string
	written time.Time
}

// SetLog sets the log of a pod's first container.
func SetLog(pod *corev1.Pod, log string) {
	containerLogs.Store(path.Join("/containerLogs", pod.Namespace, pod.Name, pod.Spec.Containers[0].Name),
		containerLog{text: log, written: pod.CreationTimestamp.Time})
}

// serveLogs serves containerLogs as a kubelet does, and returns the port.
func serveLogs(ctx context.Context) (port int32) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		stored, _ := containerLogs.Load(request.URL.Path)
		log, _ := stored.(containerLog)
		for line := range strings.Lines(log.text) {
			if request.FormValue("timestamps") == "true" {
				line = log.written.Format(time.RFC3339Nano) + " " + line
			}
			_, _ = io.WriteString(w, line) //nolint:gosec // The text is a test's own, and no browser reads it.
		}
	}))
	context.AfterFunc(ctx, server.Close)
	return int32(netip.MustParseAddrPort(server.Listener.Addr().String()).Port())
}

// UpdatePodStatus waits until a pod has been scheduled, as a kubelet does, and then changes the pod's status.
func (env *Env) UpdatePodStatus(pod *corev1.Pod, change func(*corev1.Pod)) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		current := &corev1.Pod{}
		err := Cluster.Get(env.T.Context(), client.ObjectKeyFromObject(pod), current)
		if err != nil || current.Spec.NodeName == "" {
			return errors.Join(err, errors.New(pod.Name+" has no node"))
		}
		return nil
	})
	h.Check(env.T, Cluster.UpdatePod(env.T.Context(), pod, change))
}

// RunPod makes a pod running and ready.
func (env *Env) RunPod(pod *corev1.Pod) {
	env.T.Helper()
	env.UpdatePodStatus(pod, h.MakeReady)
}

// ExitPod ends a pod's Spark container with an exit code, and leaves the sidecars running.
func (env *Env) ExitPod(pod *corev1.Pod, code int32) {
	env.T.Helper()
	env.UpdatePodStatus(pod, func(p *corev1.Pod) { h.Terminate(p, code, "spark") })
}

// CrashPod makes a driver write a log and exit with code 1.
func (env *Env) CrashPod(driver *corev1.Pod, log string) {
	env.T.Helper()
	SetLog(driver, log)
	env.ExitPod(driver, 1)
}

// EvictPod asks the eviction API to evict a pod.
func (env *Env) EvictPod(pod *corev1.Pod) error {
	return Cluster.SubResource("eviction").Create(env.T.Context(), pod.DeepCopy(), &policyv1.Eviction{})
}

// SingleContainerPodSpec returns a pod spec with one container of that name, whose image is "old".
func SingleContainerPodSpec(container string) corev1.PodSpec {
	return corev1.PodSpec{Containers: []corev1.Container{{Name: container, Image: "old"}}}
}

// InjectLikeWebhooks is a mutation for AddPodWebhook. It adds to a pod one thing of each sort that the webhooks of
// Istio, Linkerd, Datadog, Vault and Kueue add.
func InjectLikeWebhooks(pod *corev1.Pod) int32 {
	pod.Finalizers = append(pod.Finalizers, "example.com/counted")
	pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{
		Name:            "mesh-init",
		Image:           "mesh",
		SecurityContext: &corev1.SecurityContext{Capabilities: &corev1.Capabilities{Add: []corev1.Capability{"NET_ADMIN"}}},
	})
	pod.Spec.Volumes = append(
		pod.Spec.Volumes,
		corev1.Volume{
			Name:         "agent",
			VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/var/run/agent"}},
		},
		corev1.Volume{
			Name:         "identity",
			VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "identity-of-" + pod.Name}},
		},
	)
	return 0
}
