//go:build integration

package integration

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/upgrade"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

const theirJob = "0123456789abcdef0123456789abcdef"

// deployAsApache creates a resource's cluster from a spec, with the owners and the labels that it has under that operator.
func (w *flinkWorld) deployAsApache(job *h.Flink, spec ...string) {
	w.t.Helper()
	o := &operator{}
	o.options.Settings = *dialect.DefaultSettings()
	servesFlink(o)
	object := &dialect.Object{ObjectMeta: w.meta(job.Name), Spec: h.Merge(spec...)}
	plan := flink.ReadDeployment(&o.options.Settings, object, object.Spec)
	objects := plan.Build(&o.options.Settings, object, flink.Start{ID: "theirs", JobID: theirJob})
	unmark := func(labels map[string]string) {
		maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, "stoker.dev/") })
	}
	resource := metav1.OwnerReference{
		APIVersion: v1beta1.GroupVersion.String(), Kind: job.Kind, Name: job.Name, UID: job.Read().UID, BlockOwnerDeletion: new(true),
	}
	unmark(objects.JobManager.Spec.Template.Labels)
	objects.JobManager.Spec.Paused = true
	for _, object := range slices.Backward(objects.All()) {
		owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: "Deployment", Name: job.Name, UID: objects.JobManager.UID, BlockOwnerDeletion: new(true)}
		if kind := object.GetObjectKind().GroupVersionKind().Kind; kind == "Deployment" || kind == "Ingress" {
			owner = resource
		}
		unmark(object.GetLabels())
		object.SetOwnerReferences([]metav1.OwnerReference{owner})
		w.create(object)
	}
	h.Check(w.t, plane.Patch(w.t.Context(), objects.JobManager, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"paused":false}}`))))
	w.awaitThat("their JobManager", func() bool {
		found := &appsv1.Deployment{}
		return plane.Get(w.t.Context(), w.key(job.Name), found) == nil && found.Status.AvailableReplicas > 0
	})
}

// runUnderApache returns the spec of a job that runs, and has taken a checkpoint.
func (w *flinkWorld) runUnderApache(patches ...string) []string {
	spec := append([]string{sessionCluster, application, checkpoints}, patches...)
	w.deployAsApache(w.count.ApplyHidden(spec...), spec...)
	w.manager().Checkpoint()
	return slices.Clip(spec)
}

func (w *flinkWorld) removeTheirCluster() {
	deployment := w.deployment()
	w.delete(deployment, client.PropagationPolicy(metav1.DeletePropagationForeground))
	w.awaitGone(deployment)
}

// stopUnderApache returns the path of the savepoint.
func (w *flinkWorld) stopUnderApache() string { return w.manager().Stop("s3://savepoints") }

func TestRunningJobIsTakenOverAndUpgradedWithItsState(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spec       []string
		savepoints int
	}{
		"savepoint":  {[]string{"ingress: {template: count.example.com}"}, 1},
		"last state": {[]string{withHA, lastState}, 0},
		"standalone": {[]string{"mode: standalone"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			spec := w.runUnderApache(append(c.spec, "{restartNonce: 7, job: {savepointTriggerNonce: 7}}")...)
			pod, deployment := w.managerPods()[0], w.deployment()
			w.count.Reveal(h.ApacheStatus(h.ApacheRecord(spec...), theirJob))
			adopted := w.count.AwaitRunning(1)
			expect(t, "states", fmt.Sprint(adopted.LifecycleState, " ", adopted.JobManagerDeploymentStatus, " ", adopted.JobStatus.JobID), "STABLE READY "+theirJob)
			expect(t, "finalizers", fmt.Sprint(w.count.Read().Finalizers), "[stoker.dev/state]")
			w.start()
			w.awaitPolls()
			expect(t, "the Deployment", w.deployment().Generation, deployment.Generation)
			expect(t, "pods", slices.ContainsFunc(w.managerPods(), func(p corev1.Pod) bool { return p.UID == pod.UID && p.DeletionTimestamp == nil }), true)
			w.expectStarts("first empty", 0)

			w.count.Edit(second)
			expect(t, "it is still theirs", w.count.AwaitRunning(2).Lifecycle.Adopted, false)
			w.expectStarts("first empty, second", c.savepoints)
		})
	}
}

func TestTakeoverKeepsOverridesAndSavepointHistory(t *testing.T) {
	w := newFlinkWorld(t)
	w.storage.SetLoad(2)
	spec := []string{sessionCluster, application, checkpoints, autoscaled}
	scaled := append(slices.Clone(spec), "flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: '"+standin.Vertex+":3'}")
	w.deployAsApache(w.count.ApplyHidden(spec...), scaled...)
	// An older release has no observedGeneration.
	w.count.Reveal(h.ApacheStatus(h.ApacheRecord(scaled...), theirJob, `{observedGeneration: null, jobStatus: {savepointInfo: {savepointHistory: [
  {location: "s3://savepoints/a", timeStamp: 1, triggerType: PERIODIC}, {location: "s3://savepoints/b", timeStamp: 2, triggerType: UNKNOWN}]}}}`))
	w.awaitWidth(w.count, 1, 3)
	for name, path := range map[string]string{"count-savepoint-periodic-1": "s3://savepoints/a", "count-savepoint-manual-2": "s3://savepoints/b"} {
		expect(t, name, w.resource("FlinkStateSnapshot", name).AwaitSnapshot(v1beta1.SnapshotCompleted).Status.Path, path)
	}
	w.count.Edit(second)
	w.awaitWidth(w.count, 2, 3)
	w.expectStarts("first empty, second", 1)
}

func TestWhatThatOperatorLeftUndoneIsFinishedWithTheState(t *testing.T) {
	t.Parallel()
	stopped := func(path string) string {
		return fmt.Sprintf("jobStatus: {state: FINISHED, upgradeSavepointPath: %q}", path)
	}
	const upgrading, missing = "reconciliationStatus: {state: UPGRADING}", "jobManagerDeploymentStatus: MISSING"
	for name, c := range map[string]struct {
		spec []string
		// leave returns the status.
		leave      func(w *flinkWorld, spec []string) string
		starts     string
		savepoints int
	}{
		"an edit that it has not seen": {nil, func(w *flinkWorld, spec []string) string {
			w.count.Edit(second)
			return h.ApacheStatus(h.ApacheRecord(spec...), theirJob)
		}, "first empty, second", 1},
		"a job that it has stopped for an upgrade": {nil, func(w *flinkWorld, spec []string) string {
			w.count.Edit(second)
			return h.ApacheStatus(h.ApacheRecord(append(spec, second, suspend)...), theirJob, "observedGeneration: 2", upgrading, stopped(w.stopUnderApache()))
		}, "first empty, second", 1},
		"a JobManager that it has removed for an upgrade": {[]string{withHA, lastState}, func(w *flinkWorld, spec []string) string {
			w.removeTheirCluster()
			return h.ApacheStatus(h.ApacheRecord(append(spec, suspend)...), theirJob, upgrading, missing, stopped("s3://savepoints/older"))
		}, "first empty, first", 0},
		"a cluster that has been lost": {[]string{withHA, lastState}, func(w *flinkWorld, spec []string) string {
			w.removeTheirCluster()
			return h.ApacheStatus(h.ApacheRecord(spec...), theirJob, "jobStatus: {upgradeSavepointPath: "+upgrade.Sentinel+"}")
		}, "first empty, first", 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			w.count.Reveal(c.leave(w, w.runUnderApache(c.spec...)))
			w.count.AwaitRunning(2)
			w.expectStarts(c.starts, c.savepoints)
		})
	}
	t.Run("a cluster that it has created and not recorded", func(t *testing.T) {
		w := newFlinkWorld(t)
		w.count.Reveal(h.ApacheStatus(h.ApacheRecord(append(w.runUnderApache(), suspend)...), theirJob, upgrading, missing, stopped("s3://savepoints/older")))
		w.count.AwaitRunning(1)
		w.expectStarts("first empty", 0)
	})
	t.Run("a suspended job, whose JobManager it keeps", func(t *testing.T) {
		w := newFlinkWorld(t)
		spec := w.runUnderApache()
		w.count.Edit(suspend)
		w.count.Reveal(h.ApacheStatus(h.ApacheRecord(append(spec, suspend)...), theirJob, "observedGeneration: 2", stopped(w.stopUnderApache())))
		w.count.Await("suspended", isIn(v1beta1.StateSuspended))
		expect(t, "pods", len(w.managerPods()), 0)
		w.count.Edit(resume)
		w.count.AwaitRunning(2)
		w.expectStarts("first empty, first", 1)
	})
	t.Run("HA data that has gone", func(t *testing.T) {
		w := newFlinkWorld(t)
		spec := []string{sessionCluster, application, withHA, lastState}
		w.count.ApplyHidden(spec...).Reveal(h.ApacheStatus(h.ApacheRecord(append(spec, suspend)...), theirJob, upgrading, missing, stopped("s3://savepoints/older")))
		expectPhrases(t, w.count.AwaitReason("StateUnknown").Error, "s3://savepoints/older")
	})
}

func TestJobThatEndedUnderThatOperatorIsNotRunAgain(t *testing.T) {
	t.Parallel()
	for _, isCleanedUp := range []bool{false, true} {
		t.Run(fmt.Sprint("its cluster has gone: ", isCleanedUp), func(t *testing.T) {
			w := newFlinkWorld(t)
			spec := w.runUnderApache()
			path := w.stopUnderApache()
			if isCleanedUp {
				w.removeTheirCluster()
			}
			w.count.Reveal(h.ApacheStatus(h.ApacheRecord(spec...), theirJob, fmt.Sprintf("jobStatus: {state: FINISHED, upgradeSavepointPath: %q}", path)))
			expect(t, "its state", w.count.Await("complete", has("Complete")).Lifecycle.Restore.Path, path)
			w.count.Edit(second)
			w.count.AwaitRunning(2)
			w.expectStarts("first empty, second", 1)
		})
	}
}

func TestSessionClusterIsTakenOverWithItsJob(t *testing.T) {
	w := newFlinkWorld(t)
	w.deployAsApache(w.count.ApplyHidden(sessionCluster), sessionCluster)
	w.manager().Start(standin.Job{ID: theirJob, Args: []string{"first"}})
	spec := []string{application, "{deploymentName: count, job: {jarURI: null, entryClass: Count}}"}
	job := w.resource("FlinkSessionJob", "guest").ApplyHidden(spec...)
	w.count.Reveal(h.ApacheStatus(h.ApacheRecord(sessionCluster), "", "jobStatus: null"))
	job.Reveal(h.ApacheStatus(h.ApacheRecord(spec...), theirJob))
	job.AwaitRunning(1)
	job.Edit(second)
	job.AwaitRunning(2)
	w.count.AwaitRunning(1)
	w.expectStarts("first empty, second", 1)
}

func TestDeletionThatWaitsForThatOperatorEnds(t *testing.T) {
	w := newFlinkWorld(t)
	spec := w.runUnderApache(withHA, option("job.savepoint-on-deletion", "true"))
	w.operator.stop()
	w.count.Reveal(h.ApacheStatus(h.ApacheRecord(spec...), theirJob))
	saved := w.resource("FlinkStateSnapshot", "saved").ApplyHidden("savepoint: {alreadyExists: true, path: 's3://x', disposeOnDelete: false}")
	saved.Reveal("{state: COMPLETED, path: 's3://x'}")
	canary := w.resource("FlinkDeployment", "canary").ApplyHidden("{}")
	for _, resource := range []*h.Flink{w.count, saved, canary} {
		resource.Remove()
	}
	w.start()
	for _, resource := range []*h.Flink{w.count, saved, canary} {
		resource.AwaitGone()
	}
	w.expectStarts("first empty", 1)
	expect(t, "pods", len(w.managerPods()), 0)
}
