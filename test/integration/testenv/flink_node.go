package testenv

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
)

// flinkNode is the part of the fake kubelet that runs the JobManager pods of one namespace. Each pod runs a fake
// JobManager at a loopback address of its own.
type flinkNode struct {
	// Storage holds the checkpoints, savepoints and history of all the namespace's jobs.
	Storage *fakejobmanager.Storage

	// interceptor, if set, gets each request before the JobManager does.
	interceptor atomic.Pointer[func(w http.ResponseWriter, r *http.Request, next http.Handler)]
	// polls counts the requests for the list of jobs.
	polls atomic.Int64

	mutex sync.Mutex
	// processes is by the pod's UID. The entry of a pod that was stopped, or could not start, is nil.
	processes map[types.UID]*JobManager
}

// JobManager is the fake JobManager in one pod.
type JobManager struct {
	*fakejobmanager.Process
	ClusterName string
}

// flinkNodes holds the *flinkNode of each namespace that has a FlinkEnv.
var flinkNodes sync.Map

// AbsentImage is an image whose pods never start.
const AbsentImage = "absent"

// syncJobManagerPod starts the fake JobManager of a scheduled pod, or kills that of a deleted pod.
func syncJobManagerPod(ctx context.Context, pod *corev1.Pod) {
	found, _ := flinkNodes.Load(pod.Namespace)
	node, _ := found.(*flinkNode)
	if node == nil || pod.Labels["component"] != "jobmanager" || pod.Spec.NodeName == "" {
		return
	}
	node.mutex.Lock()
	defer node.mutex.Unlock()

	process, known := node.processes[pod.UID]
	switch {
	case pod.DeletionTimestamp != nil:
		node.processes[pod.UID] = nil
		if process != nil {
			process.Kill()
		}
	case !known && pod.Spec.Containers[0].Image != AbsentImage:
		node.processes[pod.UID] = node.startJobManager(ctx, pod)
	}
}

// UnpullableImage is an image that cannot be pulled.
const UnpullableImage = "mistyped"

// syncPullPod pulls the image of a scheduled pod that prepares an upgrade, and ends the pod.
func syncPullPod(ctx context.Context, pod *corev1.Pod) {
	if pod.Labels[commonv1.LabelPullsFor] == "" || pod.Spec.NodeName == "" || len(pod.Status.ContainerStatuses) > 0 {
		return
	}
	_ = Cluster.UpdatePod(ctx, pod, func(p *corev1.Pod) {
		if p.Spec.Containers[0].Image == UnpullableImage {
			waiting := &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "not found"}
			h.SetContainers(p, corev1.PodPending, corev1.ContainerState{Waiting: waiting})
			return
		}
		h.Terminate(p, 0, "")
		for i := range p.Status.ContainerStatuses {
			p.Status.ContainerStatuses[i].ImageID = "sha256:1"
		}
	})
}

// startJobManager starts a fake JobManager with the pod's configuration, and marks the pod ready. It returns nil if
// the configuration cannot be read.
func (n *flinkNode) startJobManager(ctx context.Context, pod *corev1.Pod) *JobManager {
	cluster := pod.Labels["app"]
	files := &corev1.ConfigMap{}
	if Cluster.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: "flink-config-" + cluster}, files) != nil {
		return nil
	}
	process := &JobManager{ClusterName: cluster}
	front := func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if r.URL.Path == "/jobs/overview" {
			n.polls.Add(1)
		}
		if intercept := n.interceptor.Load(); intercept != nil {
			(*intercept)(w, r, process)
		} else {
			process.ServeHTTP(w, r)
		}
	}
	ha := HAConfigMaps{Namespace: pod.Namespace, ClusterName: cluster}
	process.Process = fakejobmanager.Boot(n.Storage, files.Data, ha, front, pod.Spec.Containers[0].Args...)

	go func() {
		_ = Cluster.UpdatePod(ctx, pod, func(p *corev1.Pod) {
			h.SetContainers(p, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
			p.Status.PodIP = process.Address.String()
			p.Status.ContainerStatuses[0].Started = new(true)
			p.Status.Conditions = append(
				p.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue},
			)
		})
	}()
	return process
}

// JobManager returns the running JobManager of the cluster "count".
func (n *flinkNode) JobManager() *JobManager { return n.JobManagerOf("count") }

// JobManagerOf returns the running JobManager of the named cluster.
func (n *flinkNode) JobManagerOf(cluster string) *JobManager {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, process := range n.processes {
		if process != nil && process.ClusterName == cluster {
			return process
		}
	}
	panic(cluster + " has no JobManager")
}

// ReplayableRequest returns a copy of a server's request that can be served after the sender has gone.
func ReplayableRequest(r *http.Request) *http.Request {
	kept := r.Clone(context.WithoutCancel(r.Context()))
	kept.Body = io.NopCloser(bytes.NewReader(h.Must(io.ReadAll(r.Body))))
	return kept
}
