package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
)

// Detail is a job with what the cluster holds of it.
type Detail struct {
	*Job
	Pods      []Pod      `json:"pods,omitempty"`
	Snapshots []Snapshot `json:"snapshots,omitempty"`
	// Gaps says what could not be read.
	Gaps []string `json:"gaps,omitempty"`
	// Events are those of the job and of its troubled pods, oldest first.
	Events []corev1.Event `json:"-"`
}

// Lead returns the newest pod that leads, or nil.
func (d *Detail) Lead() *Pod {
	for i, pod := range slices.Backward(d.Pods) {
		if pod.Leads() {
			return &d.Pods[i]
		}
	}
	return nil
}

// Snapshot is one savepoint or checkpoint.
type Snapshot struct {
	Name    string                `json:"name"`
	Type    string                `json:"type"`
	Trigger string                `json:"trigger,omitempty"`
	State   v1beta1.SnapshotState `json:"state"`
	Path    string                `json:"path,omitempty"`
	Error   string                `json:"error,omitempty"`
	Created metav1.Time           `json:"creationTime"`
}

// SnapshotOf reads a FlinkStateSnapshot.
func SnapshotOf(object *dialect.Object) Snapshot {
	status := decode[v1beta1.FlinkStateSnapshotStatus](object.Status)
	s := Snapshot{
		Name: object.Name, Type: "savepoint", Trigger: strings.ToLower(object.Labels[v1beta1.LabelSnapshotTrigger]),
		State: cmp.Or(status.State, v1beta1.SnapshotPending), Path: status.Path, Error: status.Error, Created: object.CreationTimestamp,
	}
	if decode[v1beta1.FlinkStateSnapshotSpec](object.Spec).Savepoint == nil {
		s.Type = "checkpoint"
	}
	return s
}

// TimeOf returns when an event last happened. Each of its APIs has a field of its own for that.
func TimeOf(event *corev1.Event) time.Time {
	if event.Series != nil {
		return event.Series.LastObservedTime.Time
	}
	return cmp.Or(event.LastTimestamp.Time, event.EventTime.Time, event.CreationTimestamp.Time)
}

// warningsOf returns the kubelet's last warning about each pod. The scheduler's is in the pod, for as long as it holds.
func warningsOf(events []corev1.Event) map[types.UID]string {
	warnings := map[types.UID]string{}
	for _, event := range events {
		if event.Type == corev1.EventTypeWarning && event.Reason != "FailedScheduling" {
			warnings[event.InvolvedObject.UID] = event.Message
		}
	}
	return warnings
}
