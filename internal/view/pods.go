package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// Pod is one of a job's pods.
type Pod struct {
	Name string `json:"name"`
	// Role is driver, executor, jobmanager, taskmanager, master, worker or server.
	Role    string                  `json:"role"`
	Attempt int32                   `json:"attempt,omitempty"`
	State   lifecycle.ExecutorState `json:"state"`
	// Reason says why it waits or how it ended, if that is a trouble.
	Reason   string       `json:"reason,omitempty"`
	Message  string       `json:"message,omitempty"`
	Node     string       `json:"node,omitempty"`
	Restarts int32        `json:"restarts,omitempty"`
	Created  metav1.Time  `json:"creationTime"`
	Started  *metav1.Time `json:"startTime,omitempty"`
	Ended    *metav1.Time `json:"endTime,omitempty"`

	// Container is the one whose log tells most.
	Container string      `json:"-"`
	Object    *corev1.Pod `json:"-"`
}

// Selectors returns the label selectors that find the job's pods. Those of a session job are its cluster's.
func (j *Job) Selectors() []string {
	switch {
	case j.Flink != nil:
		return []string{"component in (jobmanager,taskmanager),type,app=" + cmp.Or(j.Flink.Session, j.Name)}
	case !j.Type.IsSpark() && j.Type.OpenFleet == nil, len(j.Name) > 63:
		return nil
	}
	selectors := []string{commonv1.LabelKind + "=" + j.Type.Label() + "," + commonv1.LabelJob + "=" + j.Name}
	if former := j.Type.Predecessor; former.JobLabel != "" && (j.Newest().Adopted || j.State == Foreign) {
		selectors = append(selectors, strings.TrimSuffix(former.JobLabel+"="+j.Name+",!"+commonv1.LabelKind+","+former.Selector, ","))
	}
	return selectors
}

// PodsOf reads what those selectors have found, leading pods first. Events may say why one waits.
func (j *Job) PodsOf(found []corev1.Pod, events []corev1.Event, now time.Time) (pods []Pod) {
	seen := lifecycle.Sighting{Now: now, Warnings: warningsOf(events)}
	for i := range found {
		// One from before the job is that of an earlier job of its name.
		if pod := &found[i]; j.Flink != nil && j.Flink.Session != "" || !pod.CreationTimestamp.Before(&j.Created) {
			pods = append(pods, j.podOf(pod, seen))
		}
	}
	rank := func(p *Pod) int { return map[bool]int{true: 0, false: 1}[p.Leads()] }
	slices.SortFunc(pods, func(a, b Pod) int {
		return cmp.Or(rank(&a)-rank(&b), a.Created.Compare(b.Created.Time), len(a.Name)-len(b.Name), strings.Compare(a.Name, b.Name))
	})
	return pods
}

func (j *Job) podOf(pod *corev1.Pod, seen lifecycle.Sighting) Pod {
	role := cmp.Or(pod.Labels[spark.LabelRole], "server")
	attempt, _ := strconv.ParseInt(pod.Labels[commonv1.LabelAttempt], 10, 32)
	switch {
	case j.Flink != nil:
		role = pod.Labels["component"]
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, commonv1.AnnotationSparkContainer, flink.MainContainer)
	case j.Type.IsSpark() && role != string(spark.Executor):
		role = string(spark.Driver)
	case slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == role }):
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, commonv1.AnnotationSparkContainer, role)
	}
	spark.NoteContainer(pod)
	driver := lifecycle.ObserveDriver(pod, seen)
	p := Pod{
		Name: pod.Name, Role: role, Attempt: int32(attempt), State: lifecycle.ObserveExecutor(pod), Node: pod.Spec.NodeName, Created: pod.CreationTimestamp,
		Container: driver.Container, Object: pod,
	}
	status := p.Status()
	ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
	switch p.Restarts = status.RestartCount; {
	case status.State.Running != nil:
		p.Started = &status.State.Running.StartedAt
	case driver.Disrupted:
		p.Reason = driver.Reason
	case ended != nil && (p.State == lifecycle.ExecutorFailed || status.State.Waiting != nil):
		p.Reason, p.Message = lifecycle.ReasonApplicationFailed, "exited with "+strconv.Itoa(int(ended.ExitCode))
		if ended.Reason == "OOMKilled" {
			p.Reason, p.Message = lifecycle.ReasonOutOfMemory, "outgrew its memory limit (OOMKilled)"
		}
	case p.State == lifecycle.ExecutorPending:
		if reason, message := lifecycle.WhyPending(pod, seen); reason != "" {
			p.Reason, p.Message = reason, message
		}
	}
	if ended := status.State.Terminated; ended != nil && !ended.FinishedAt.IsZero() {
		p.Started, p.Ended = new(cmp.Or(ended.StartedAt, p.Created)), &ended.FinishedAt
	}
	return p
}

// Refresh takes a newer version of the pod. Its Container becomes an init container's once that has failed.
func (p *Pod) Refresh(pod *corev1.Pod) {
	const key = commonv1.AnnotationSparkContainer
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, p.Object.Annotations[key])
	p.Object, p.Container = pod, pod.Annotations[key]
	if driver := lifecycle.ObserveDriver(pod, lifecycle.Sighting{}); driver.ExitCode != nil {
		p.Container = driver.Container
	}
}

// Leads is true for a driver, a JobManager, a master and a server.
func (p *Pod) Leads() bool {
	return p.Role != string(spark.Executor) && p.Role != "taskmanager" && p.Role != "worker"
}

// Status returns that of its Container, which is zero until the kubelet has reported.
func (p *Pod) Status() corev1.ContainerStatus {
	all := slices.Concat(p.Object.Status.ContainerStatuses, p.Object.Status.InitContainerStatuses)
	if at := slices.IndexFunc(all, func(s corev1.ContainerStatus) bool { return s.Name == p.Container }); at >= 0 {
		return all[at]
	}
	return corev1.ContainerStatus{}
}

// UIPort returns the port of Spark's or Flink's own pages, or zero if the pod serves none now.
func (p *Pod) UIPort() int32 {
	if p.State != lifecycle.ExecutorRunning || !p.Leads() {
		return 0
	}
	for _, name := range []string{"spark-ui", "web", "http", "rest"} {
		for _, container := range p.Object.Spec.Containers {
			if at := slices.IndexFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.Name == name }); at >= 0 && container.Name == p.Container {
				return container.Ports[at].ContainerPort
			}
		}
	}
	return 0
}
