//go:build integration

package integration

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/flink/upgrade"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

// flinkNode is what the kubelet of these tests runs in a namespace: a stand-in in each JobManager's pod, at a loopback address of its own.
type flinkNode struct {
	storage *standin.Storage
	// intercept may answer a request in the JobManager's place.
	intercept atomic.Pointer[func(w http.ResponseWriter, r *http.Request, next http.Handler)]
	polls     atomic.Int64

	mutex     sync.Mutex
	processes map[types.UID]*jobManager
}

type jobManager struct {
	*standin.Process
	cluster string
}

var flinkNodes sync.Map

// absentImage is one whose pods never start.
const absentImage = "absent"

// runFlink starts or stops the process in a pod, as the pod now is.
func runFlink(ctx context.Context, pod *corev1.Pod) {
	found, _ := flinkNodes.Load(pod.Namespace)
	node, _ := found.(*flinkNode)
	if node == nil || pod.Labels["component"] != "jobmanager" || pod.Spec.NodeName == "" {
		return
	}
	node.mutex.Lock()
	defer node.mutex.Unlock()
	switch process, known := node.processes[pod.UID]; {
	case pod.DeletionTimestamp != nil:
		if node.processes[pod.UID] = nil; process != nil {
			process.Kill()
		}
	case !known && pod.Spec.Containers[0].Image != absentImage:
		node.processes[pod.UID] = node.boot(ctx, pod)
	}
}

func (n *flinkNode) boot(ctx context.Context, pod *corev1.Pod) *jobManager {
	files, cluster := &corev1.ConfigMap{}, pod.Labels["app"]
	if plane.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: "flink-config-" + cluster}, files) != nil {
		return nil
	}
	process := &jobManager{cluster: cluster}
	process.Process = standin.Boot(n.storage, files.Data, haMaps{pod.Namespace, cluster}, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if r.URL.Path == "/jobs/overview" {
			n.polls.Add(1)
		}
		if intercept := n.intercept.Load(); intercept != nil {
			(*intercept)(w, r, process)
		} else {
			process.ServeHTTP(w, r)
		}
	})
	go func() {
		_ = plane.UpdatePod(ctx, pod, func(p *corev1.Pod) {
			h.SetContainers(p, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
			p.Status.PodIP, p.Status.ContainerStatuses[0].Started = process.Address.String(), new(true)
			p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue})
		})
	}()
	return process
}

// manager returns the running JobManager of the cluster count.
func (n *flinkNode) manager() *jobManager { return n.managerOf("count") }

func (n *flinkNode) managerOf(cluster string) *jobManager {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, process := range n.processes {
		if process != nil && process.cluster == cluster {
			return process
		}
	}
	panic(cluster + " has no JobManager")
}

// haMaps keeps HA data in ConfigMaps under Flink's names.
type haMaps struct{ namespace, cluster string }

func (m haMaps) read(owner string) *corev1.ConfigMap {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: m.namespace, Name: m.cluster + "-" + owner + "-config-map", Labels: upgrade.HALabels(m.cluster),
	}}
	_ = plane.Get(context.Background(), client.ObjectKeyFromObject(configMap), configMap)
	return configMap
}

func (m haMaps) write(owner string, data map[string]string) {
	configMap := m.read(owner)
	if configMap.Data = data; configMap.UID == "" {
		_ = plane.Create(context.Background(), configMap)
	} else {
		_ = plane.Update(context.Background(), configMap)
	}
}

func (m haMaps) Recover(job string) (args []string, checkpoint int64, path string) {
	if graph := m.read("cluster").Data["jobGraph-"+job]; graph != "" {
		args = strings.Fields(graph)
	}
	for key, value := range m.read(job).Data {
		checkpoint, path = h.Must(strconv.ParseInt(strings.TrimPrefix(key, "checkpointID-"), 10, 64)), value
	}
	return args, checkpoint, path
}

func (m haMaps) Submit(job string, args []string) {
	m.write("cluster", map[string]string{"jobGraph-" + job: strings.Join(args, " ")})
	m.write(job, m.read(job).Data)
}

func (m haMaps) Record(job string, checkpoint int64, path string) {
	m.write(job, map[string]string{fmt.Sprintf("checkpointID-%019d", checkpoint): path})
}

func (m haMaps) Forget(job string) {
	m.write("cluster", nil)
	_ = plane.Delete(context.Background(), m.read(job))
}
