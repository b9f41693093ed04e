package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Startup says when an attempt passed each step of its start. The time until podCreated was spent in a queue.
type Startup struct {
	// When the pod of the driver or the JobManager was created.
	PodCreated *metav1.Time `json:"podCreated,omitempty"`
	// When that pod got a node.
	Scheduled *metav1.Time `json:"scheduled,omitempty"`
	// When its container started, after the image was pulled and the init containers had run.
	ImagePulled *metav1.Time `json:"imagePulled,omitempty"`
	// When the driver asked for its first executor, or the JobManager became ready.
	JVMStarted *metav1.Time `json:"jvmStarted,omitempty"`
	// When as many executors were running as a Spark job starts with.
	ExecutorsReady *metav1.Time `json:"executorsReady,omitempty"`
	// When all tasks of a Flink job were seen to run. For a Spark job, only the driver and the history know this.
	FirstTask *metav1.Time `json:"firstTask,omitempty"`
}
