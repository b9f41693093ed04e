package jobview

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Detail is a job together with the related objects that were read from the cluster.
type Detail struct {
	*Job
	Pods      []Pod      `json:"pods,omitempty"`
	Snapshots []Snapshot `json:"snapshots,omitempty"`
	// Requests and Addresses are empty unless a command has asked for them.
	Requests  []Request `json:"requests,omitempty"`
	Addresses Addresses `json:"addresses,omitzero"`
	// Progress is nil unless the job's engine has been asked.
	Progress *Progress `json:"progress,omitempty"`
	// FirstTask is when the newest attempt of a Spark job began its first task, if its driver or the history has said so.
	FirstTask time.Time `json:"firstTaskTime,omitzero"`
	// HistoryFields describes what the Stoker server knows about the run, if a command has asked.
	HistoryFields []Field `json:"-"`
	// ReadErrors has one line for each group of related objects that could not be read.
	ReadErrors []string `json:"gaps,omitempty"`
	// PodListError is set if Pods is empty because the pods could not be listed.
	PodListError error `json:"-"`
	// Events are the events of the job and of its pending pods, oldest first.
	Events []corev1.Event `json:"-"`
}

// MainPod returns the newest main pod, or nil if the job has none.
func (d *Detail) MainPod() *Pod {
	for i, pod := range slices.Backward(d.Pods) {
		if pod.IsMain() {
			return &d.Pods[i]
		}
	}
	return nil
}

// AddReadError records that the described objects could not be read. It does nothing if err is nil.
func (d *Detail) AddReadError(objects string, err error) {
	if err != nil {
		d.ReadErrors = append(d.ReadErrors, SanitizeLine(fmt.Sprintf("%s: %v", objects, err)))
	}
}

// EventTime returns when an event last occurred. The core API and events.k8s.io store that time in different fields.
func EventTime(event *corev1.Event) time.Time {
	if event.Series != nil {
		return event.Series.LastObservedTime.Time
	}
	return cmp.Or(event.LastTimestamp.Time, event.EventTime.Time, event.CreationTimestamp.Time)
}
