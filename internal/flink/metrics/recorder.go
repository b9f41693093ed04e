// Package metrics exports Prometheus metrics about the resources of Flink's kinds: Stoker's own series, and series that
// are compatible with those of the Apache Flink Kubernetes Operator.
package metrics

import (
	"encoding/json"
	"errors"
	"maps"
	"os" //nolint:depguard // Only for the host name, which is a label of the Apache operator's series.
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/jobmetrics"
)

// Recorder remembers the last state of each Flink resource, from which every scrape computes its series.
// A nil Recorder records nothing.
type Recorder struct {
	clock clock.PassiveClock
	// jobKinds holds the kind labels of FlinkDeployment and FlinkSessionJob, if those kinds are served.
	jobKinds []string
	failures *prometheus.CounterVec
	host     string

	// mutex guards the fields below.
	mutex             sync.Mutex
	operatorNamespace string
	resources         map[resourceKey]*trackedResource
	timings           map[timingKey]*timing
	// blueGreenFailures counts by namespace.
	blueGreenFailures map[string]float64
}

type resourceKey struct {
	kind *kinds.Type
	types.NamespacedName
}

// trackedResource is a resource as it was last observed.
type trackedResource struct {
	uid             types.UID
	resourceVersion string
	// state is the lifecycleState of a job, the blueGreenState of a blue/green deployment, or the state of a snapshot.
	state   string
	history stateHistory

	// job is set for a FlinkDeployment and a FlinkSessionJob.
	job *trackedJob
	// blueGreenJobState is set for a FlinkBlueGreenDeployment.
	blueGreenJobState v1beta1.JobState
	// snapshotType is Savepoint or Checkpoint for a FlinkStateSnapshot.
	snapshotType string
}

// Poll is what one poll of a JobManager has reported about a job that has not ended.
type Poll struct {
	Restarts    int64
	Checkpoints restapi.CheckpointStatistics
	// CheckpointInterval is nil if it is not known, and zero for a job without periodic checkpoints.
	CheckpointInterval *time.Duration
	// Evaluation is nil unless the autoscaler has taken a sample.
	Evaluation       *autoscaler.Evaluation
	AutoscalerFailed bool
}

// NewRecorder registers the series of those served kinds that are Flink's. The counters of failures start at zero.
func NewRecorder(
	registry prometheus.Registerer, shared *jobmetrics.Collector, now clock.PassiveClock, served []*kinds.Descriptor,
) (*Recorder, error) {
	r := &Recorder{
		clock:             now,
		failures:          shared.Failures,
		resources:         map[resourceKey]*trackedResource{},
		timings:           map[timingKey]*timing{},
		blueGreenFailures: map[string]float64{},
	}
	r.host, _ = os.Hostname()

	for _, kind := range served {
		if kind.Type != flinkkinds.Deployment && kind.Type != flinkkinds.SessionJob {
			continue
		}
		r.jobKinds = append(r.jobKinds, kind.Label())
		for _, reason := range commonFailureReasons {
			r.failures.WithLabelValues(kind.Label(), reason)
		}
	}
	shared.AddSource(r.countJobs)
	return r, errors.Join(registry.Register(r), registry.Register(apacheCollector{recorder: r}))
}

// SetOperatorNamespace sets the "namespace" label of the series that are compatible with the Apache operator.
func (r *Recorder) SetOperatorNamespace(namespace string) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.operatorNamespace = namespace
}

// Observe records a resource as it is stored. It counts what has changed since the last call for that resource, so the
// first call counts nothing.
func (r *Recorder) Observe(kind *kinds.Type, object *kinds.Object) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()

	key := resourceKey{kind, types.NamespacedName{Namespace: object.Namespace, Name: object.Name}}
	tracked := r.resources[key]
	if tracked == nil || tracked.uid != object.UID {
		tracked = &trackedResource{uid: object.UID}
		r.resources[key] = tracked
	} else if tracked.resourceVersion == object.ResourceVersion {
		return
	}
	tracked.resourceVersion = object.ResourceVersion

	switch kind {
	case flinkkinds.Snapshot:
		observeSnapshot(tracked, object)
	case flinkkinds.BlueGreen:
		r.observeBlueGreen(key, tracked, object)
	default:
		r.observeJob(key, tracked, object)
	}
}

// decodeOrZero returns the zero value for invalid JSON. The resource is then counted as one without a status.
func decodeOrZero[T any](raw json.RawMessage) T {
	var value T
	_ = json.Unmarshal(raw, &value)
	return value
}

func observeSnapshot(tracked *trackedResource, object *kinds.Object) {
	tracked.state = string(decodeOrZero[v1beta1.FlinkStateSnapshotStatus](object.Status).State)
	tracked.snapshotType = "Checkpoint"
	if decodeOrZero[v1beta1.FlinkStateSnapshotSpec](object.Spec).Savepoint != nil {
		tracked.snapshotType = "Savepoint"
	}
}

func (r *Recorder) observeBlueGreen(key resourceKey, tracked *trackedResource, object *kinds.Object) {
	const failing = "FAILING"
	status := decodeOrZero[v1beta1.BlueGreenStatus](object.Status)
	wasObserved := tracked.state != ""
	if wasObserved && tracked.blueGreenJobState != failing && status.JobStatus.State == failing {
		r.blueGreenFailures[key.Namespace]++
	}
	tracked.blueGreenJobState = status.JobStatus.State
	r.recordState(key, tracked, object, status.BlueGreenState, &blueGreenLifecycle)
}

func (r *Recorder) observeJob(key resourceKey, tracked *trackedResource, object *kinds.Object) {
	status := decodeOrZero[v1beta1.FlinkDeploymentStatus](object.Status)
	before := tracked.job
	tracked.job = newTrackedJob(object, &status, before)

	// The failures in a status that the previous operator wrote did not happen under this process.
	if before != nil && !before.hasPreviousOperatorStatus {
		for _, reason := range newFailureReasons(before, tracked.job, &status) {
			r.failures.WithLabelValues(key.kind.Label(), reason).Inc()
		}
	}
	r.recordState(key, tracked, object, string(status.LifecycleState), &jobLifecycle)
}

// RecordPoll records the result of a poll. It does nothing for a job that has not been passed to Observe.
func (r *Recorder) RecordPoll(kind *kinds.Type, name types.NamespacedName, poll *Poll) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if tracked := r.resources[resourceKey{kind, name}]; tracked != nil && tracked.job != nil {
		tracked.job.recordPoll(poll, r.clock.Now())
	}
}

// Forget removes the series of one resource.
func (r *Recorder) Forget(kind *kinds.Type, name types.NamespacedName) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.resources, resourceKey{kind, name})
}

// ForgetKind removes the series of all resources of a kind that is no longer served.
func (r *Recorder) ForgetKind(kind *kinds.Type) {
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	maps.DeleteFunc(r.resources, func(key resourceKey, _ *trackedResource) bool { return key.kind == kind })
}
