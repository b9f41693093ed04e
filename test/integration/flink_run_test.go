//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/upgrade"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

func TestStatusHasUpstreamsForm(t *testing.T) {
	w := newFlinkWorld(t)
	s := w.runCount("{job: {parallelism: 3}, flinkConfiguration: {taskmanager.numberOfTaskSlots: 2}}")
	running := meta.FindStatusCondition(s.Conditions, "Running")
	expect(t, "status", fmt.Sprintf("%s %s %s %s %s %s %v %v", s.LifecycleState, s.ReconciliationStatus.State, s.JobManagerDeploymentStatus,
		s.JobStatus.State, running.Status, running.Reason, *s.TaskManager, s.ClusterInfo),
		"STABLE DEPLOYED READY RUNNING True Running {component=taskmanager,app=count 2} "+
			"map[flink-revision:0000000 flink-version:2.1.0 total-cpu:3 total-memory:2147483648]")
	expect(t, "the stable spec", s.ReconciliationStatus.LastStableSpec, s.ReconciliationStatus.LastReconciledSpec)

	// The scale subresource is an edit like any other.
	h.Must(plane.Kubectl("", "scale", "--namespace", w.namespace, "flinkdep/count", "--replicas=4"))
	expect(t, "TaskManagers", w.count.AwaitRunning(2).TaskManager.Replicas, 4)
	w.expectStarts("first empty, first", 1)
}

func TestCheckpointIsRecordedOnceAMinute(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount()
	w.manager().Checkpoint()
	w.awaitPolls()
	expect(t, "checkpoint", w.count.Read().Status.Lifecycle.Checkpoint.ID, 1)
	w.operator.ahead.Store(int64(time.Minute))
	w.awaitThat("the record", func() bool { return strings.HasSuffix(w.configMap(trace).Annotations[restorePoint], "/chk-2") })
}

func TestHungJobManagersDelayNobodyElse(t *testing.T) {
	w := newFlinkWorld(t, oneWorker, withDefault(op+"flink.client.timeout", "1 h"))
	var hung atomic.Int32
	w.answerWith(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if next.(*jobManager).cluster == "count" {
			next.ServeHTTP(out, r)
			return
		}
		hung.Add(1)
		<-r.Context().Done()
	})
	for i := range 3 {
		w.resource("FlinkDeployment", fmt.Sprint("hung-", i)).Apply(sessionCluster)
	}
	w.awaitThat("three requests to hang", func() bool { return hung.Load() == 3 })
	w.runCount()
	w.count.Edit(second)
	w.count.AwaitRunning(2)
}

func TestUnhealthyJobIsRestartedWithItsState(t *testing.T) {
	t.Parallel()
	for name, sicken := range map[string]func(*flinkWorld){
		"too many restarts": func(w *flinkWorld) { w.manager().Restart(65) },
		"no checkpoints":    func(w *flinkWorld) { w.operator.ahead.Store(int64(21 * time.Minute)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			w.runCount(withHA, option("cluster.health-check.enabled", "true"))
			sicken(w)
			expect(t, "cause", w.count.AwaitRunning(2).Attempts[0].Reason, "Unhealthy")
			w.expectStarts("first empty, first", 0)
		})
	}
}

func TestEndedJobKeepsItsJobManagerUntilCleanup(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount("{serviceAccount: null, cleanup: {afterFailed: 1h}}")
	w.manager().End("FAILED", "java.lang.IllegalStateException: no")
	failed := w.count.Await("failed", has("Failed"))
	expectPhrases(t, failed.Error, `"type":"ApplicationFailed"`, "IllegalStateException: no")
	expect(t, "time until cleanup", failed.Lifecycle.CleanupTime.Sub(failed.Lifecycle.FinishTime.Time), time.Hour)
	w.user().Why("count", "UserException", "IllegalStateException: no")
	w.awaitPolls()
	expect(t, "pods", len(w.managerPods()), 1)
	w.operator.ahead.Store(int64(time.Hour))
	w.awaitObjects("count", 0)
	w.count.Await("cleaned up", func(s *h.FlinkStatus) bool { return s.Lifecycle.Phase == v1beta1.PhaseStopped })
	w.user().Does("status count", "done; its pods and their logs have gone")
	w.count.Await("still failed", func(s *h.FlinkStatus) bool { return has("Failed")(s) && s.JobManagerDeploymentStatus == "MISSING" })

	// Its state has outlived its JobManager.
	w.count.Edit(second)
	w.count.AwaitRunning(2)
	w.expectStarts("first empty, second", 0)
}

func TestFlinkDeadlinesFailTheJobAndKeepItsState(t *testing.T) {
	w := newFlinkWorld(t)
	w.runCount("{activeDeadlineSeconds: 3600, startDeadlineSeconds: 600}")
	w.operator.ahead.Store(int64(time.Hour))
	w.count.AwaitReason("DeadlineExceeded")
	w.count.Edit("job: {args: [second, " + standin.Pends + "]}")
	w.count.AwaitReason("JobPending")
	w.operator.ahead.Add(int64(10 * time.Minute))
	expect(t, "state", w.count.AwaitReason("StartDeadlineExceeded").LifecycleState, v1beta1.StateFailed)
	w.count.Edit(second)
	w.count.AwaitRunning(3)
	w.expectStarts("first empty, second", 1)
}

func TestStandaloneSessionIsResizedInPlace(t *testing.T) {
	w := newFlinkWorld(t)
	w.count.Apply(sessionCluster, "{mode: standalone}").AwaitRunning(1)
	w.count.Edit("taskManager: {replicas: 3}")
	workers := &appsv1.Deployment{}
	w.awaitThat("three TaskManagers", func() bool {
		return plane.Get(t.Context(), w.key("count-taskmanager"), workers) == nil && *workers.Spec.Replicas == 3
	})
	expect(t, "attempts", len(w.count.Read().Status.Attempts), 1)

	// What is deleted from under it comes back.
	w.delete(&corev1.Service{ObjectMeta: w.meta("count-rest")})
	w.awaitThat("the Service", func() bool { return plane.Get(t.Context(), w.key("count-rest"), &corev1.Service{}) == nil })
}

func TestLaunchWaitsForNamesThatAreTaken(t *testing.T) {
	w := newFlinkWorld(t)
	labels := map[string]string{"app": "other"}
	backend := &networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "other", Port: networkingv1.ServiceBackendPort{Number: 80}}}
	taken := []client.Object{
		&corev1.Service{ObjectMeta: w.meta("count-rest"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}},
		&networkingv1.Ingress{ObjectMeta: w.meta("count"), Spec: networkingv1.IngressSpec{DefaultBackend: backend}},
		&appsv1.Deployment{ObjectMeta: w.meta("count"), Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels}, Paused: true,
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c"}}},
			},
		}},
	}
	for _, object := range taken {
		w.create(object)
	}
	w.count.Apply(sessionCluster, "ingress: {template: count.example.com}")
	for i, resource := range []string{"services", "ingresses", "deployments"} {
		w.count.Await("waiting for "+resource, func(s *h.FlinkStatus) bool {
			return s.Lifecycle.Reason == "NameTaken" && strings.Contains(s.Error, resource)
		})
		w.delete(taken[i])
	}
	w.count.AwaitRunning(1)
	w.count.Edit("{ingress: null}")
	w.count.AwaitRunning(2)
	w.awaitGone(&networkingv1.Ingress{ObjectMeta: w.meta("count")})
}

func TestPreflightNamesWhatAJobManagersAccountLacks(t *testing.T) {
	w := newFlinkWorld(t)
	lacks := meta.FindStatusCondition(w.runCount(withHA).Conditions, "PermissionsMissing")
	expectPhrases(t, fmt.Sprint(lacks), "The account default may not", "create pods (no TaskManager starts)", "watch configmaps")
	manifest := h.Must(plane.Kubectl("", "get", "--namespace", w.namespace, "flinkdep/count", "--output=yaml"))
	h.Must(plane.Kubectl(h.Must(h.Run(t.Context(), nil, manifest, binary(), "rbac", "-f", "-")), "apply", "--filename", "-"))
	w.count.Await("content", func(s *h.FlinkStatus) bool { return !has("PermissionsMissing")(s) })
}

func TestSessionJobSaysWhyItWasNotSubmitted(t *testing.T) {
	t.Parallel()
	for phrase, c := range map[string]struct {
		jar    string
		change func(*operator)
	}{
		"this jar is broken": {standin.Throws, oneWorker},
		"no public address":  {"jar", withDefault(op+"user.artifacts.disallow-restricted-hosts", "true")},
		"more than the 2":    {"jar", withDefault(op+"user.artifacts.max-size", "2")},
	} {
		t.Run(phrase, func(t *testing.T) {
			w := newFlinkWorld(t, c.change)
			job := w.sessionJob(c.jar)
			expectPhrases(t, job.AwaitReason("SubmissionFailed").Error, phrase)
			expect(t, "its label", job.Read().Labels["target.session"], "count")
			// A job in the cluster's image needs no jar.
			job.Edit("job: {jarURI: null, entryClass: Count}")
			job.AwaitRunning(2)
			w.expectStarts("first empty", 0)
		})
	}
}

func TestJobManagerIsHeldToItsOwnCluster(t *testing.T) {
	w := newFlinkWorld(t)
	ctx := t.Context()
	id := w.runCount(withHA, "{serviceAccount: null, flinkConfiguration: {kubernetes.secrets: 'db:/db'}}").JobStatus.JobID
	own := h.Must(client.New(plane.As(w.namespace, "stoker-job-flink-count"), client.Options{Mapper: plane.RESTMapper()}))
	worker := func(change func(*corev1.Pod)) error {
		pod := &corev1.Pod{ObjectMeta: w.meta("count-taskmanager-1-1"), Spec: w.deployment().Spec.Template.Spec}
		pod.Labels = map[string]string{"app": "count", "component": "taskmanager"}
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(w.deployment(), appsv1.SchemeGroupVersion.WithKind("Deployment"))}
		change(pod)
		return own.Create(ctx, pod, client.DryRunAll)
	}
	const foreign = "neither a TaskManager nor the HA data"
	expectVerdict(t, "a TaskManager", worker(func(*corev1.Pod) {}), "")
	expectVerdict(t, "another's TaskManager", worker(func(p *corev1.Pod) { p.Name = "other-taskmanager-1-1" }), foreign)
	expectVerdict(t, "another account", worker(func(p *corev1.Pod) { p.Spec.ServiceAccountName = "default" }), "under that account")
	expectVerdict(t, "the host's processes", worker(func(p *corev1.Pod) { p.Spec.HostPID = true }), "has not declared host/pid")
	expectVerdict(t, "Stoker's label", worker(func(p *corev1.Pod) { p.Labels["stoker.dev/kind"] = "x" }), "Stoker's labels")
	expectVerdict(t, "deleting a JobManager", own.Delete(ctx, &w.managerPods()[0]), foreign)

	theirs := &corev1.ConfigMap{ObjectMeta: w.meta("other-" + id + "-config-map")}
	theirs.Labels = upgrade.HALabels("other")
	w.create(theirs)
	expectVerdict(t, "changing its HA data", own.Update(ctx, w.configMap("count-"+id+"-config-map"), client.DryRunAll), "")
	for _, configMap := range []*corev1.ConfigMap{theirs, w.configMap(trace), w.configMap("flink-config-count")} {
		expectVerdict(t, "deleting "+configMap.Name, own.Delete(ctx, configMap), foreign)
	}
}

func TestFlinkUnderItsOwnRoles(t *testing.T) {
	t.Parallel()
	w := newIdleFlinkWorld(t)
	r := install(t, "only-flink", "watchNamespaces={"+w.namespace+"}", "apis.kubeflow=false", "flink.restTLS=true", "flinkServiceAccount.name=flink",
		fmt.Sprint(`flink.defaultConfiguration.rest\.port=`, standin.Port()), `flink.defaultConfiguration.kubernetes\.operator\.reconcile\.interval=1 s`)
	r.env = []string{"KUBE_FEATURE_WatchListClient=false"}
	operator := r.startOperator()
	webhook := r.startWebhook()
	h.Eventually(t, func() error {
		refused := w.resource("FlinkSessionJob", "refused")
		if err := refused.TryApply("{deploymentName: count, job: {jarURI: 'file:///etc/passwd'}}"); !strings.Contains(fmt.Sprint(err), "operator's disk") {
			_ = plane.Delete(t.Context(), refused.Object())
			return fmt.Errorf("a jar on the operator's disk gets %w", err)
		}
		return nil
	})
	status := w.runCount(withHA, "{serviceAccount: flink}")
	expect(t, "something is missing", has("PermissionsMissing")(status), false)
	expectPhrases(t, fmt.Sprint(plane.Kubectl("", "patch", "-n", w.namespace, "flinkdep/count", "--type=merge", `--patch={"spec":{"mode":"standalone"}}`)),
		"cannot change from native mode")

	secure := w.resource("FlinkDeployment", "secure").Apply(sessionCluster, `flinkConfiguration: {kubernetes.secrets: "keys:/tls",
  security.ssl.rest: {enabled: true, truststore: /tls/trust.jks}}`)
	expectPhrases(t, secure.AwaitReason("JobManagerSilent").Lifecycle.Message, `secrets "keys" not found`)
	h.AwaitPage(t, operator.metrics, "/metrics", `stoker_launches_total{kind="flinkdeployment.flink.apache.org"} 2`, "stoker_permissions_missing 0")
	expect(t, "pods of the test", h.Must(r.test()), 4)
	expect(t, "may create pods", may(r.name, r.name, "create pods --namespace "+w.namespace), false)

	// The hook before an uninstall runs beside the operator, which must not undo it.
	expectPhrases(t, h.Must(r.runHook("pre-delete")), "Flink resources released: 2")
	w.awaitPolls()
	expect(t, "finalizers", len(w.count.Read().Finalizers), 0)
	webhook.stop()
	operator.stop()
	r.startOperator()
	w.awaitThat("the finalizer", func() bool { return slices.Contains(w.count.Read().Finalizers, "stoker.dev/state") })
}
