package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Autoscaler holds the autoscaler's decisions for a job. The metric samples change too often for a status, and are kept
// in a ConfigMap.
type Autoscaler struct {
	// What the autoscaler does or waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// A human-readable explanation of the reason.
	Message string `json:"message,omitempty"`
	// The parallelism of each vertex, by vertex ID. It overrides the parallelism in the spec.
	Overrides map[string]int32 `json:"overrides,omitempty"`
	// The memory of each TaskManager under job.autoscaler.memory.tuning.enabled. It overrides the memory in the spec.
	Memory *TunedMemory `json:"memory,omitempty"`
	// The hash of a spec under which tuned TaskManagers ran out of memory. That spec is not tuned again.
	MemoryFailedFor string `json:"memoryFailedFor,omitempty"`
	// True if the job has to restart to apply the overrides or the memory.
	AwaitsRestart bool `json:"awaitsRestart,omitempty"`
	// The newest decisions, oldest first.
	// +listType=atomic
	Decisions []ScalingDecision `json:"decisions,omitempty"`
	// The last handled value of autoscalerResetNonce.
	ResetNonce *int64 `json:"resetNonce,omitempty"`
}

// TunedMemory is the memory that the autoscaler has given each TaskManager.
type TunedMemory struct {
	TaskManagerMemory `json:",inline"`

	// The hash of the spec that was tuned. An attempt with another spec has the memory of that spec.
	Fingerprint string `json:"fingerprint"`
}

// TaskManagerMemory holds the parts of a TaskManager's process memory.
type TaskManagerMemory struct {
	// The JVM's heap, for both the framework and the tasks.
	HeapMiB int64 `json:"heapMiB"`
	// Flink's managed memory.
	ManagedMiB int64 `json:"managedMiB"`
	// The network buffers.
	NetworkMiB int64 `json:"networkMiB"`
	// The JVM's metaspace.
	MetaspaceMiB int64 `json:"metaspaceMiB"`
	// The off-heap memory of the framework and the tasks, which is never tuned.
	OffHeapMiB int64 `json:"offHeapMiB"`
	// The JVM's overhead, which is never tuned.
	JVMOverheadMiB int64 `json:"jvmOverheadMiB"`
}

// TotalMiB returns the process memory.
func (m *TaskManagerMemory) TotalMiB() int64 {
	return m.HeapMiB + m.ManagedMiB + m.NetworkMiB + m.MetaspaceMiB + m.OffHeapMiB + m.JVMOverheadMiB
}

// ScalingDecision is one change of parallelism, with the figures behind it.
type ScalingDecision struct {
	// When the decision was made.
	Time metav1.Time `json:"time"`
	// InPlace, Restart, or Advice if the decision was not applied.
	Method ScalingMethod `json:"method"`
	// A human-readable explanation of the decision.
	Message string `json:"message,omitempty"`
	// The changed vertices, limited to the twenty that change most.
	// +listType=atomic
	Changes []VertexChange `json:"changes,omitempty"`
	// How long it took until the job ran with the new parallelism.
	RestartSeconds int32 `json:"restartSeconds,omitempty"`
}

// ScalingMethod says how a decision is applied.
type ScalingMethod string

// The methods.
const (
	ScaleInPlace ScalingMethod = "InPlace"
	ScaleRestart ScalingMethod = "Restart"
	ScaleAdvice  ScalingMethod = "Advice"
)

// VertexChange is the new parallelism of one vertex.
type VertexChange struct {
	// The vertex's ID in Flink.
	ID string `json:"id"`
	// The beginning of the vertex's name.
	Name string `json:"name,omitempty"`
	// The parallelism before the change.
	From int32 `json:"from"`
	// The parallelism after the change.
	To int32 `json:"to"`
	// The records per second that the vertex could process if it were never idle. Unset if it had no input.
	Capacity float64 `json:"capacity,omitempty"`
	// The capacity that the vertex needs for its input and its share of the backlog, at the target utilization.
	RequiredCapacity float64 `json:"needed,omitempty"`
}
