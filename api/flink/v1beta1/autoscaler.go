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
	// True if the job has to restart to apply the overrides.
	AwaitsRestart bool `json:"awaitsRestart,omitempty"`
	// The newest decisions, oldest first.
	// +listType=atomic
	Decisions []ScalingDecision `json:"decisions,omitempty"`
	// The last handled value of autoscalerResetNonce.
	ResetNonce *int64 `json:"resetNonce,omitempty"`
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
