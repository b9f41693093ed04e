//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/apis"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

// flinkWorld is a world whose operator serves Flink, with the deployment "count".
type flinkWorld struct {
	*world
	*flinkNode
	count *h.Flink
}

const op = "kubernetes.operator."

func servesFlink(o *operator) {
	o.options.Kinds = h.Must(apis.Select([]string{"flink"}))
	o.options.Settings.FlinkDefaults = map[string]string{
		op + "reconcile.interval": "500 ms", op + "observer.progress-check.interval": "200 ms", op + "flink.client.timeout": "1 min",
		op + "user.artifacts.allowed-schemes": "http", op + "user.artifacts.disallow-restricted-hosts": "false",
		"web.refresh-interval": "0", "rest.port": fmt.Sprint(standin.Port()),
	}
}

func withDefault(key, value string) func(*operator) {
	return func(o *operator) { o.options.Settings.FlinkDefaults[key] = value }
}

func newIdleFlinkWorld(t *testing.T) *flinkWorld {
	w := &flinkWorld{world: newIdleWorld(t), flinkNode: &flinkNode{storage: standin.NewStorage(), processes: map[types.UID]*jobManager{}}}
	w.always, w.count = servesFlink, w.resource("FlinkDeployment", "count")
	flinkNodes.Store(w.namespace, w.flinkNode)
	t.Cleanup(func() {
		flinkNodes.Delete(w.namespace)
		w.mutex.Lock()
		defer w.mutex.Unlock()
		for _, process := range w.processes {
			if process != nil {
				process.Close()
			}
		}
	})
	return w
}

func newFlinkWorld(t *testing.T, changes ...func(*operator)) *flinkWorld {
	t.Helper()
	t.Parallel()
	w := newIdleFlinkWorld(t)
	w.start(changes...)
	return w
}

func (w *world) resource(kind, name string) *h.Flink {
	return &h.Flink{Cluster: plane.Cluster, T: w.t, Kind: kind, Namespace: w.namespace, Name: name}
}

// The parts of specs, which are merged.
const (
	sessionCluster = `{image: flink, flinkVersion: v1_20, serviceAccount: default, jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  flinkConfiguration: {state.checkpoints.dir: "s3://checkpoints", state.savepoints.dir: "s3://savepoints"}}`
	application = `job: {jarURI: "local:///count.jar", args: [first], upgradeMode: savepoint}`
	checkpoints = "flinkConfiguration: {execution.checkpointing.interval: 1 s}"
	withHA      = `flinkConfiguration: {high-availability.type: kubernetes, high-availability.storageDir: "s3://ha"}`
	lastState   = "job: {upgradeMode: last-state}"
	stateless   = "{job: {upgradeMode: stateless}, flinkConfiguration: {execution.checkpointing.interval: null}}"
	second      = "job: {args: [second]}"
	suspend     = "job: {state: suspended}"
	resume      = "job: {state: running}"
)

func option(key, value string) string {
	return fmt.Sprintf("flinkConfiguration: {%s%s: %q}", op, key, value)
}

// runCount starts the application, and has it take a checkpoint.
func (w *flinkWorld) runCount(patches ...string) *h.FlinkStatus {
	w.t.Helper()
	w.count.Apply(append([]string{sessionCluster, application, checkpoints}, patches...)...).AwaitRunning(1)
	return w.checkpointed(w.count)
}

// checkpointed waits until Stoker knows of a checkpoint, if the job takes any.
func (w *flinkWorld) checkpointed(job *h.Flink) *h.FlinkStatus {
	w.t.Helper()
	w.manager().Checkpoint()
	takesNone := !strings.Contains(job.Read().Status.ReconciliationStatus.LastReconciledSpec, "checkpointing.interval")
	return job.Await("with a checkpoint", func(s *h.FlinkStatus) bool { return takesNone || s.Lifecycle.Seen.Checkpoint })
}

// sessionJob applies the session cluster, and a job with that jar.
func (w *flinkWorld) sessionJob(jar string, patches ...string) *h.Flink {
	if w.count.Read().UID == "" {
		w.count.Apply(sessionCluster).AwaitRunning(1)
	}
	jars := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(jar)) }))
	w.t.Cleanup(jars.Close)
	address := fmt.Sprintf("{deploymentName: count, job: {jarURI: %q}}", jars.URL)
	return w.resource("FlinkSessionJob", "guest").Apply(append([]string{application, address, checkpoints}, patches...)...)
}

// expectStarts expects the jobs with those words to have run, each from all that had been committed and none beside another.
func (w *flinkWorld) expectStarts(starts string, savepoints int) {
	w.t.Helper()
	history := w.storage.History()
	expect(w.t, "starts", strings.Join(history.Starts, ", "), starts)
	expect(w.t, "gaps and repeats", strings.Join(history.Faults, "; "), "")
	expect(w.t, "savepoints", history.Savepoints, savepoints)
}

func (w *flinkWorld) answerWith(intercept func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	w.intercept.Store(&intercept)
}

// awaitPolls returns once the operator has had a few more looks at the JobManagers.
func (w *flinkWorld) awaitPolls() {
	w.t.Helper()
	enough := w.polls.Load() + 3
	h.Eventually(w.t, func() error {
		if w.polls.Load() < enough {
			return fmt.Errorf("nobody asks the JobManager: %s", w.count.Describe())
		}
		return nil
	})
}

func (w *flinkWorld) deployment() *appsv1.Deployment {
	found := &appsv1.Deployment{}
	h.Check(w.t, client.IgnoreNotFound(plane.Get(w.t.Context(), w.key("count"), found)))
	return found
}

func (w *flinkWorld) managerPods() []corev1.Pod {
	var pods corev1.PodList
	h.Check(w.t, plane.List(w.t.Context(), &pods, client.InNamespace(w.namespace), client.MatchingLabels{"app": "count"}))
	return pods.Items
}

func (w *flinkWorld) configMap(name string) *corev1.ConfigMap {
	found := &corev1.ConfigMap{}
	h.Check(w.t, client.IgnoreNotFound(plane.Get(w.t.Context(), w.key(name), found)))
	return found
}

func (w *flinkWorld) snapshots() []v1beta1.FlinkStateSnapshot {
	var list v1beta1.FlinkStateSnapshotList
	h.Check(w.t, plane.List(w.t.Context(), &list, client.InNamespace(w.namespace)))
	return list.Items
}

func (w *flinkWorld) awaitThat(what string, holds func() bool) {
	w.t.Helper()
	h.Eventually(w.t, func() error {
		if holds() {
			return nil
		}
		return fmt.Errorf("waiting for %s: %s", what, w.count.Describe())
	})
}

func has(condition string) func(*h.FlinkStatus) bool {
	return func(s *h.FlinkStatus) bool { return meta.IsStatusConditionTrue(s.Conditions, condition) }
}

func isIn(state v1beta1.LifecycleState) func(*h.FlinkStatus) bool {
	return func(s *h.FlinkStatus) bool { return s.LifecycleState == state }
}
