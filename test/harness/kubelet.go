package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/resources"
)

// NodeName is the name of the node that AddNode adds.
const NodeName = "node"

// AddNode adds a node with room for that many pods of one core each. The caller plays the node's kubelet, and serves
// logs at that loopback port.
func (c *Cluster) AddNode(ctx context.Context, pods int64, port int32) error {
	count := resource.NewQuantity(pods, resource.DecimalSI)
	memory := resource.NewQuantity(pods*10<<30, resource.BinarySI)
	room := corev1.ResourceList{"cpu": *count, "memory": *memory, "pods": *count}
	if err := c.Create(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: NodeName}, Status: corev1.NodeStatus{
		Capacity:        room,
		Allocatable:     room,
		Conditions:      []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: port}},
	}}); err != nil {
		return err
	}
	_, err := c.Kubectl("", "taint", "node", NodeName, corev1.TaintNodeNotReady+"-")
	return err
}

// StopPod does what a kubelet does for a pod that is deleted.
func (c *Cluster) StopPod(ctx context.Context, pod *corev1.Pod) error {
	return errors.Join(
		c.UpdatePod(ctx, pod, func(p *corev1.Pod) {
			if p.Status.Phase != corev1.PodSucceeded && p.Status.Phase != corev1.PodFailed {
				Terminate(p, 143, "")
			}
		}),
		c.Delete(ctx, pod.DeepCopy(), client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID}),
	)
}

// ErrReplaced means that a pod has been replaced by another of the same name.
var ErrReplaced = errors.New("the pod has been replaced")

// UpdatePod changes a pod's status. It returns ErrReplaced if the pod of that name has another UID.
func (c *Cluster) UpdatePod(ctx context.Context, pod *corev1.Pod, change func(*corev1.Pod)) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		current := &corev1.Pod{}
		if err := c.Get(ctx, client.ObjectKeyFromObject(pod), current); err != nil {
			return err
		}
		if current.UID != pod.UID {
			return fmt.Errorf("%s: %w", pod.Name, ErrReplaced)
		}
		change(current)
		return c.Status().Update(ctx, current)
	})
}

// SetContainers puts a pod in a phase, and all its containers in one state.
func SetContainers(pod *corev1.Pod, phase corev1.PodPhase, state corev1.ContainerState) {
	pod.Status.Phase, pod.Status.ContainerStatuses = phase, nil
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(
			pod.Status.ContainerStatuses,
			corev1.ContainerStatus{Name: container.Name, Image: container.Image, State: state},
		)
	}
}

// MakeReady makes all of a pod's containers run and pass their probes.
func MakeReady(pod *corev1.Pod) {
	SetContainers(pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	pod.Status.Conditions = append(
		pod.Status.Conditions,
		corev1.PodCondition{
			Type:   corev1.PodReady,
			Status: corev1.ConditionTrue,
		},
		corev1.PodCondition{Type: corev1.ContainersReady, Status: corev1.ConditionTrue},
	)
}

// Terminate ends the containers whose name has that prefix, and ends the pod if no container is left running.
func Terminate(pod *corev1.Pod, code int32, prefix string) {
	if len(pod.Status.ContainerStatuses) == 0 {
		SetContainers(pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}})
	}
	reason := "Error"
	if code == 0 {
		reason = "Completed"
	}

	phase := corev1.PodSucceeded
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		if strings.HasPrefix(status.Name, prefix) && status.State.Terminated == nil {
			status.State = corev1.ContainerState{
				Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, FinishedAt: metav1.Now()},
			}
		}
		if status.State.Terminated == nil {
			phase = corev1.PodRunning
		} else if status.State.Terminated.ExitCode != 0 && phase != corev1.PodRunning {
			phase = corev1.PodFailed
		}
	}
	pod.Status.Phase = phase
}

// DriverConfigMapKey returns the key of the ConfigMap that holds a driver's configuration.
func DriverConfigMapKey(driver *corev1.Pod) client.ObjectKey {
	for _, volume := range driver.Spec.Volumes {
		if volume.Name == "spark-conf-volume-driver" {
			return client.ObjectKey{Namespace: driver.Namespace, Name: volume.ConfigMap.Name}
		}
	}
	panic(driver.Name + " mounts no configuration")
}

// ExecutorOf returns an executor pod as the driver would build it: from the template, with the labels, annotations
// and scheduler in the configuration.
func ExecutorOf(driver *corev1.Pod, conf *corev1.ConfigMap, number int) *corev1.Pod {
	executor := &corev1.Pod{}
	if err := json.Unmarshal([]byte(conf.Data[resources.ExecutorTemplateFile]), executor); err != nil {
		panic(err)
	}
	executor.Namespace = driver.Namespace
	executor.Name = fmt.Sprintf("%s-exec-%d", driver.Labels[commonv1.LabelJob], number)
	executor.Labels = map[string]string{
		resources.LabelRole:  "executor",
		resources.LabelAppID: driver.Labels[resources.LabelAppID],
	}
	for line := range strings.Lines(conf.Data[resources.PropertiesFile]) {
		key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "spark.kubernetes.executor."), "=")
		kind, name, _ := strings.Cut(key, ".")
		switch kind {
		case "label":
			executor.Labels[name] = value
		case "annotation":
			metav1.SetMetaDataAnnotation(&executor.ObjectMeta, name, value)
		case "scheduler":
			executor.Spec.SchedulerName = value
		}
	}
	executor.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "v1", Kind: "Pod", Name: driver.Name, UID: driver.UID, Controller: new(true)},
	}
	executor.Spec.Containers[0].Image = "spark"
	executor.Spec.RestartPolicy = corev1.RestartPolicyNever
	return executor
}
