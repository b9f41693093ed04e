package testenv

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
)

// FlinkEnv is an Env whose operator serves the Flink kinds, and whose JobManager pods run fake JobManagers.
type FlinkEnv struct {
	*Env
	*flinkNode

	// Count is the FlinkDeployment "count", which most tests create. The name is that of its job, which counts.
	Count *h.Flink
}

// withFlink makes the operator serve the Flink kinds, with short intervals and the port of the fake JobManagers.
func withFlink(o *Operator) {
	o.Options.Kinds = h.Must(registry.Select([]string{"flink"}))
	o.Options.Settings.FlinkDefaults = map[string]string{
		OperatorKeyPrefix + "reconcile.interval":                       "500 ms",
		OperatorKeyPrefix + "observer.progress-check.interval":         "200 ms",
		OperatorKeyPrefix + "flink.client.timeout":                     "1 min",
		OperatorKeyPrefix + "user.artifacts.allowed-schemes":           "http",
		OperatorKeyPrefix + "user.artifacts.disallow-restricted-hosts": "false",
		"web.refresh-interval":                                         "0",
		"rest.port":                                                    fmt.Sprint(fakejobmanager.Port()),
	}
}

// WithFlinkDefault sets a key of the operator's default Flink configuration.
func WithFlinkDefault(key, value string) OperatorOption {
	return func(o *Operator) { o.Options.Settings.FlinkDefaults[key] = value }
}

// NewIdleFlink is NewIdle for a test of Flink.
func NewIdleFlink(t *testing.T) *FlinkEnv {
	env := &FlinkEnv{
		Env:       NewIdle(t),
		flinkNode: &flinkNode{Storage: fakejobmanager.NewStorage(), processes: map[types.UID]*JobManager{}},
	}
	env.DefaultOption = withFlink
	env.Count = env.FlinkResource("FlinkDeployment", "count")

	flinkNodes.Store(env.Namespace, env.flinkNode)
	t.Cleanup(func() {
		flinkNodes.Delete(env.Namespace)
		env.mutex.Lock()
		defer env.mutex.Unlock()
		for _, process := range env.processes {
			if process != nil {
				process.Close()
			}
		}
	})
	return env
}

// NewFlink is New for a test of Flink.
func NewFlink(t *testing.T, options ...OperatorOption) *FlinkEnv {
	t.Helper()
	t.Parallel()
	env := NewIdleFlink(t)
	env.StartOperator(options...)
	return env
}

// FlinkResource returns a handle for the named Flink resource, which need not exist.
func (env *Env) FlinkResource(kind, name string) *h.Flink {
	return &h.Flink{Cluster: Cluster.Cluster, T: env.T, Kind: kind, Namespace: env.Namespace, Name: name}
}

// RunApplication creates the FlinkDeployment "count" as an application with checkpoints and the patches, and waits
// until it runs and has taken a checkpoint.
func (env *FlinkEnv) RunApplication(patches ...string) *h.FlinkStatus {
	env.T.Helper()
	env.Count.Apply(append([]string{SpecCluster, SpecApplication, SpecCheckpoints}, patches...)...).AwaitRunning(1)
	return env.TakeCheckpoint(env.Count)
}

// TakeCheckpoint makes the job take a checkpoint, and waits until the status shows one. It does not wait for a job
// without periodic checkpoints.
func (env *FlinkEnv) TakeCheckpoint(job *h.Flink) *h.FlinkStatus {
	env.T.Helper()
	env.JobManager().Checkpoint()
	takesNone := !strings.Contains(job.Read().Status.ReconciliationStatus.LastReconciledSpec, "checkpointing.interval")
	return job.Await(
		"with a checkpoint",
		func(s *h.FlinkStatus) bool { return takesNone || s.Lifecycle.Seen.CheckpointReported },
	)
}

// CreateSessionJob creates the FlinkSessionJob "guest", whose jar has that content. It first creates the session
// cluster "count" if that does not exist.
func (env *FlinkEnv) CreateSessionJob(jar string, patches ...string) *h.Flink {
	if env.Count.Read().UID == "" {
		env.Count.Apply(SpecCluster).AwaitRunning(1)
	}
	jars := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(jar)) }),
	)
	env.T.Cleanup(jars.Close)
	address := fmt.Sprintf("{deploymentName: count, job: {jarURI: %q}}", jars.URL)
	spec := append([]string{SpecApplication, address, SpecCheckpoints}, patches...)
	return env.FlinkResource("FlinkSessionJob", "guest").Apply(spec...)
}

// CreateSnapshot creates a FlinkStateSnapshot of "count".
func (env *FlinkEnv) CreateSnapshot(name, spec string) *h.Flink {
	return env.FlinkResource("FlinkStateSnapshot", name).Apply("jobReference: {kind: FlinkDeployment, name: count}", spec)
}

// DeleteFlinkDeployment deletes "count" with a propagation policy.
func (env *FlinkEnv) DeleteFlinkDeployment(policy metav1.DeletionPropagation) {
	env.Delete(env.Count.Object(), client.PropagationPolicy(policy))
}

// ExpectStarts compares the job starts and the number of savepoints in the fake's history (see
// fakejobmanager.History). It also expects every job to have started from all that had been committed, and none to
// have run beside another.
func (env *FlinkEnv) ExpectStarts(starts string, savepoints int) {
	env.T.Helper()
	history := env.Storage.History()
	h.Expect(env.T, "starts", strings.Join(history.Starts, ", "), starts)
	h.Expect(env.T, "gaps and repeats", strings.Join(history.Violations, "; "), "")
	h.Expect(env.T, "savepoints", history.Savepoints, savepoints)
}

// InterceptJobManagers passes every request to a JobManager in the namespace through a handler. Nil removes
// the handler.
func (env *FlinkEnv) InterceptJobManagers(intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	if intercept == nil {
		env.interceptor.Store(nil)
		return
	}
	env.interceptor.Store(&intercept)
}

// AwaitPolls waits until the operator has polled the JobManagers three more times.
func (env *FlinkEnv) AwaitPolls() {
	env.T.Helper()
	enough := env.polls.Load() + 3
	h.Eventually(env.T, func() error {
		if env.polls.Load() < enough {
			return fmt.Errorf("the operator does not poll the JobManager: %s", env.Count.Describe())
		}
		return nil
	})
}

// AwaitThat waits until a condition holds. On failure it prints the status of "count".
func (env *FlinkEnv) AwaitThat(what string, holds func() bool) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		if holds() {
			return nil
		}
		return fmt.Errorf("waiting for %s: %s", what, env.Count.Describe())
	})
}

// AwaitParallelism waits until the autoscaler has settled the job's attempt at that parallelism.
func (env *FlinkEnv) AwaitParallelism(job *h.Flink, attempt int32, parallelism int) *h.FlinkStatus {
	env.T.Helper()
	status := job.Await("scaled", func(s *h.FlinkStatus) bool {
		return h.RunsAttempt(attempt)(s) && HasAutoscalerReason(autoscaler.ReasonSteady)(s) &&
			int(s.Autoscaler.Overrides[fakejobmanager.Vertex]) == parallelism
	})
	h.Expect(env.T, "the parallelism in Flink", env.JobManager().Parallelism(), parallelism)
	return status
}

// JobManagerDeployment returns the Deployment of "count". It has no UID if it does not exist.
func (env *FlinkEnv) JobManagerDeployment() *appsv1.Deployment {
	found := &appsv1.Deployment{}
	env.GetIfExists("count", found)
	return found
}

// JobManagerPods returns the pods of "count".
func (env *FlinkEnv) JobManagerPods() []corev1.Pod {
	var pods corev1.PodList
	env.List(&pods, client.MatchingLabels{"app": "count"})
	return pods.Items
}

// ConfigMap returns the named ConfigMap. It has no UID if it does not exist.
func (env *FlinkEnv) ConfigMap(name string) *corev1.ConfigMap {
	found := &corev1.ConfigMap{}
	env.GetIfExists(name, found)
	return found
}

// Snapshots returns the FlinkStateSnapshots in the namespace.
func (env *FlinkEnv) Snapshots() []v1beta1.FlinkStateSnapshot {
	var list v1beta1.FlinkStateSnapshotList
	env.List(&list)
	return list.Items
}

// HasDeletionGuard reports whether the deletion guard is a second owner of every object that "count" owns.
func (env *FlinkEnv) HasDeletionGuard() bool {
	owners := h.Must(
		Cluster.Kubectl(
			"", "get", "--namespace", env.Namespace, "deployments,configmaps,services,serviceaccounts,rolebindings",
			"--selector=stoker.dev/attempt",
			"--output=jsonpath={range .items[*]}({.metadata.ownerReferences[*].kind}){end}",
		),
	)
	return len(env.JobManagerDeployment().OwnerReferences) == 2 && !strings.Contains(owners, "(FlinkDeployment)")
}

// HasCondition returns a check that the condition is true.
func HasCondition(condition string) func(*h.FlinkStatus) bool {
	return func(s *h.FlinkStatus) bool { return meta.IsStatusConditionTrue(s.Conditions, condition) }
}

// InLifecycleState returns a check of the lifecycle state.
func InLifecycleState(state v1beta1.LifecycleState) func(*h.FlinkStatus) bool {
	return func(s *h.FlinkStatus) bool { return s.LifecycleState == state }
}

// HasAutoscalerReason returns a check of the reason in the autoscaler's status.
func HasAutoscalerReason(reason string) func(*h.FlinkStatus) bool {
	return func(s *h.FlinkStatus) bool { return s.Autoscaler != nil && s.Autoscaler.Reason == reason }
}
