package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Autoscaler is what the autoscaler has decided for a job. Its samples are in a ConfigMap, since they change all the time.
type Autoscaler struct {
	// What it does or waits for, as a stable CamelCase word.
	Reason string `json:"reason,omitempty"`
	// The reason in a sentence.
	Message string `json:"message,omitempty"`
	// The parallelism of each vertex, by its id. It wins over the spec's.
	Overrides map[string]int32 `json:"overrides,omitempty"`
	// The job has to be restarted to get that parallelism.
	AwaitsRestart bool `json:"awaitsRestart,omitempty"`
	// The newest decisions, oldest first.
	// +listType=atomic
	Decisions []ScalingDecision `json:"decisions,omitempty"`
	// The autoscalerResetNonce that has been acted on.
	ResetNonce *int64 `json:"resetNonce,omitempty"`
}

// ScalingDecision is a change of parallelism, and its grounds.
type ScalingDecision struct {
	// When it was made.
	Time metav1.Time `json:"time"`
	// InPlace, Restart, or Advice if it was not carried out.
	Method ScalingMethod `json:"method"`
	// The decision in a sentence.
	Message string `json:"message,omitempty"`
	// The vertices that it changes, as far as the twenty that change most.
	// +listType=atomic
	Changes []VertexChange `json:"changes,omitempty"`
	// How long it took until the job ran with the new parallelism.
	RestartSeconds int32 `json:"restartSeconds,omitempty"`
}

// ScalingMethod is how a decision is carried out.
type ScalingMethod string

// The methods.
const (
	ScaleInPlace ScalingMethod = "InPlace"
	ScaleRestart ScalingMethod = "Restart"
	ScaleAdvice  ScalingMethod = "Advice"
)

// VertexChange is the new parallelism of one vertex.
type VertexChange struct {
	// Its id in Flink.
	ID string `json:"id"`
	// The beginning of its name.
	Name string `json:"name,omitempty"`
	// Its parallelism before.
	From int32 `json:"from"`
	// And after.
	To int32 `json:"to"`
	// The records a second that it could take when never idle. Unset if it had no input.
	Capacity float64 `json:"capacity,omitempty"`
	// The capacity that it needs for its input, its share of the backlog and the target utilisation.
	Needed float64 `json:"needed,omitempty"`
}
