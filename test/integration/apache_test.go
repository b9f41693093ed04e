//go:build integration

package integration

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/kueue"
	h "stoker.dev/stoker/test/harness"
)

func (r item) awaitHistory(want string) {
	r.t.Helper()
	r.until(want, func(commonv1.JobStatus) bool {
		return h.Sequence(statusAs[apachev1.History](r.Unstructured).StateTransitionHistory) == want
	})
}

func (w *world) awaitAny(text string) *unstructured.Unstructured {
	w.t.Helper()
	object := yamlObject(text)
	h.Eventually(w.t, func() error { return plane.Get(w.t.Context(), w.key(object.GetName()), object) })
	return object
}

const restartsAtOnce = "restartConfig: {restartPolicy: Always, restartBackoffMillis: 0}"

func TestApacheJobHasItsFurtherObjectsForEachAttempt(t *testing.T) {
	w := newWorld(t, serving(apache.API))
	service := func(name string) string {
		return "serviceMetadata: {name: " + name + "}, serviceSpec: {ports: [{port: 80}]}"
	}
	route := func(kind string) string {
		return "{apiVersion: gateway.networking.k8s.io/v1, kind: " + kind + ", metadata: {name: ui}, spec: {}}"
	}
	others := []*unstructured.Unstructured{w.add(route("HTTPRoute")), w.add(route("GRPCRoute"))}
	shared := w.add("{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {a: b}}")
	job := w.draft(apache.SparkApplication, "pi", `{applicationTolerations: {ttlAfterStopMillis: 0},
 configMapSpecs: [{name: own, data: {a: b}}, {name: shared, data: {a: b}}], driverServiceIngressList: [{`+service("a")+`, ingressMetadata: {name: ui}}],
 driverHttpRouteList: [{`+service("b")+`, httpRouteMetadata: {name: ui}, httpRouteSpec: {parentRefs: [{name: gate}]}}],
 driverGrpcRouteList: [{`+service("c")+`, grpcRouteMetadata: {name: ui}, grpcRouteSpec: {parentRefs: [{name: gate}]}}]}`,
		"{applicationTolerations: {restartConfig: {restartPolicy: OnFailure, restartBackoffMillis: 0}}}")
	job.SetAPIVersion("spark.apache.org/v1beta1")
	job.store()
	for _, other := range others {
		job.until("waiting for a name", func(s commonv1.JobStatus) bool {
			return s.Lifecycle.Reason == "NameTaken" && strings.Contains(s.Lifecycle.Message, strings.ToLower(other.GetKind()))
		})
		w.delete(other)
	}
	first := job.launched(1)
	made := []client.Object{
		w.awaitAny(route("HTTPRoute")), w.awaitAny(route("GRPCRoute")), awaitObject(w, "ui", "there", exists[*networkingv1.Ingress]),
		awaitObject(w, "own", "there", exists[*corev1.ConfigMap]), awaitObject(w, "pi-0-policy", "there", exists[*networkingv1.NetworkPolicy]),
	}
	w.exit(first, 1)
	second := job.launched(2)
	expect(t, "drivers", first.Name+" "+second.Name, "pi-0-driver pi-1-driver")
	for _, object := range made {
		w.awaitGone(object)
	}
	w.awaitAny(route("GRPCRoute"))
	w.exit(second, 0)
	w.awaitGone(job.Unstructured)
	w.awaitObjects("pi", 0)
	h.Check(t, plane.Get(t.Context(), w.key("shared"), shared))
}

// Faults 1 and 3.
func TestApacheJobOutlastsAStaleCacheAndNotADeadDriver(t *testing.T) {
	var pods gate
	w := newWorld(t, serving(apache.API), pods.on("pods"))
	w.put(apache.SparkApplication, "first", "{suspend: true}").awaitHistory("Submitted")
	pods.Lock()
	resume := sync.OnceFunc(pods.Unlock)
	defer resume()
	job := w.put(apache.SparkApplication, "pi", "{applicationTolerations: {applicationTimeoutConfig: {driverStartTimeoutMillis: 0}}}")
	driver := job.launched(1)
	job.change("{applicationTolerations: {ttlAfterStopMillis: 9999999}}").awaitHistory("Submitted DriverRequested")
	resume()
	w.setStatus(driver, func(p *corev1.Pod) { p.Status.Phase, p.Status.Reason = corev1.PodFailed, "Evicted" })
	job.awaitHistory("Submitted DriverRequested DriverEvicted ResourceReleased")
	w.awaitEvent("pi", "DriverEvicted")
	expect(t, "drivers", w.operator.podsCreated(), 1)
}

// Fault 8.
func TestApacheJobIsGradedByItsExecutorsAndWaitsForThemToGo(t *testing.T) {
	w := newWorld(t, serving(apache.API))
	job := w.put(apache.SparkApplication, "pi", "{applicationTolerations: {"+restartsAtOnce+
		", instanceConfig: {initExecutors: 1, minExecutors: 1, maxExecutors: 2},"+
		"applicationTimeoutConfig: {forceTerminationGracePeriodMillis: 7000}}, driverSpec: {podTemplateSpec: {metadata: {annotations: {"+slowToStop+": x}}}}}")
	driver := job.launched(1)
	w.run(driver)
	const ready = "Submitted DriverRequested DriverStarted DriverReady"
	job.awaitHistory(ready)
	executor := w.executorOf(driver, 1)
	executor.Annotations[slowToStop] = "x"
	w.create(executor)
	w.run(executor)
	job.awaitHistory(ready + " RunningWithPartialCapacity")

	w.patch(job.Unstructured, "{metadata: {annotations: {stoker.dev/apply-edits: now}}, spec: {driverArgs: [again]}}")
	stopping := awaitObject(w, driver.Name, "being deleted", func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil })
	expect(t, "grace period", *stopping.DeletionGracePeriodSeconds, 7)
	h.Check(t, plane.StopPod(t.Context(), driver))
	job.holds("Reconciling", "ExecutorsTerminating")
	h.Check(t, plane.StopPod(t.Context(), executor))
	job.launched(2)
}

// Fault 4.
func TestApacheDriverCleansUpAfterItselfAndNoOther(t *testing.T) {
	w := newWorld(t, serving(apache.API))
	driver := w.put(apache.SparkApplication, "pi", "{sparkConf: {spark.kubernetes.allocation.pods.allocator: statefulset}}").launched(1)
	w.put(apache.SparkApplication, "other").launched(1)
	own := h.Must(client.New(plane.As(w.namespace, driver.Spec.ServiceAccountName), client.Options{}))
	deleteOf := func(id string) error {
		return own.DeleteAllOf(t.Context(), &corev1.Service{}, client.InNamespace(w.namespace), client.MatchingLabels{"spark-app-selector": id})
	}
	h.Eventually(t, func() error { return deleteOf("pi-0") })
	w.awaitGone(&corev1.Service{ObjectMeta: w.meta("pi-0-driver-svc")})
	expectPhrases(t, fmt.Sprint(deleteOf("other-0")), "does not belong to the running attempt")

	executor := w.executorOf(driver, 1)
	executor.Spec.RestartPolicy = ""
	for id, isAllowed := range map[string]bool{"pi-0": true, "other-0": false} {
		set := &appsv1.StatefulSet{ObjectMeta: w.meta("spark-s-" + id + "-0"), Spec: appsv1.StatefulSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: executor.Labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: executor.Labels}, Spec: executor.Spec},
		}}
		err := own.Create(t.Context(), set, client.DryRunAll)
		expect(t, fmt.Sprint(set.Name, " is allowed, with ", err), err == nil, isAllowed)
	}
}

// The test plays Kueue, under its CRDs.
func TestApacheJobWaitsForKueueAndGivesItsRoomBack(t *testing.T) {
	w := newWorld(t, serving(apache.API))
	job := w.draft(apache.SparkApplication, "pi", "{applicationTolerations: {resourceRetainPolicy: Always, restartConfig: {restartBackoffMillis: 0}}}")
	job.SetLabels(map[string]string{kueue.LabelQueue: "batch", kueue.LabelPriorityClass: w.namespace})
	expectPhrases(t, job.store().holds("Reconciling", "MissingReference"), "workloadpriorityclasses", w.namespace)
	const head = "{apiVersion: kueue.x-k8s.io/v1beta2, metadata: {name: %s}, kind: %s}"
	w.create(yamlObject(fmt.Sprintf(head, w.namespace, "WorkloadPriorityClass, value: 70")))
	w.create(yamlObject(fmt.Sprintf(head, w.namespace, "ResourceFlavor, spec: {tolerations: [{key: spot, operator: Exists}]}")))

	condition := func(kind string) string {
		return "{type: " + kind + ", status: 'True', reason: Test, message: for a test, lastTransitionTime: '2026-01-01T00:00:00Z'}"
	}
	report := func(workload *unstructured.Unstructured, status string) {
		h.Check(t, plane.Status().Patch(t.Context(), workload, client.RawPatch(types.MergePatchType, []byte(h.JSON("{status: "+status+"}")))))
	}
	admit := func(attempt int32) (*unstructured.Unstructured, *corev1.Pod) {
		var name string
		job.until("queued", func(s commonv1.JobStatus) bool {
			name = regexp.MustCompile(fmt.Sprintf(`pi-%d-\w+`, attempt)).FindString(s.Lifecycle.Message)
			return s.Lifecycle.Reason == "Queued" && name != ""
		})
		expect(t, "objects of a job that waits", slices.ContainsFunc(w.objects("pi"), func(o string) bool { return strings.HasPrefix(o, "Pod/") }), false)
		workload := w.awaitAny(fmt.Sprintf(head, name, "Workload"))
		expectPhrases(t, fmt.Sprint(workload.Object["spec"]), "priority:70", "queueName:batch", "count:2 name:spark-executor")
		assigned := "flavors: {cpu: " + w.namespace + "}}"
		report(workload, "{conditions: ["+condition("QuotaReserved")+", "+condition("Admitted")+"], admission: {clusterQueue: all, "+
			"podSetAssignments: [{name: spark-driver, "+assigned+", {name: spark-executor, "+assigned+"]}}")
		return workload, job.launched(attempt)
	}

	workload, driver := admit(1)
	expectPhrases(t, fmt.Sprint(driver.Spec.Tolerations), "spot")
	expectPhrases(t, fmt.Sprint(w.executorOf(driver, 1).Spec.Tolerations), "spot")
	w.run(driver)
	h.Eventually(t, func() error {
		conditions := fmt.Sprint(w.awaitAny(fmt.Sprintf(head, workload.GetName(), "Workload")).Object["status"])
		if missing(conditions, []string{"PodsReady", "Admitted"}) != "" {
			return errors.New(conditions)
		}
		return nil
	})
	report(workload, "{conditions: ["+condition("Evicted")+"]}")
	w.awaitGone(driver)
	w.awaitGone(workload)

	workload, driver = admit(2)
	w.exit(driver, 0)
	job.holds("Complete", "Succeeded")
	w.awaitGone(workload)
	h.Check(t, plane.Get(t.Context(), w.key(driver.Name), driver))
}

func apachesStatus(id int, states string) string {
	var entries []string
	var last string
	for i, state := range strings.Fields(states) {
		last = fmt.Sprintf("{currentStateSummary: %s, lastTransitionTime: %q}", state, time.Now().UTC().Format(time.RFC3339Nano))
		entries = append(entries, fmt.Sprintf(`"%d": %s`, i, last))
	}
	return fmt.Sprintf("{currentState: %s, stateTransitionHistory: {%s}, currentAttemptSummary: {attemptInfo: {id: %d}}}", last, strings.Join(entries, ", "), id)
}

func TestApachesJobsAreAdoptedAndNoneRunsAgain(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	done := w.put(apache.SparkApplication, "done", "{applicationTolerations: {"+restartsAtOnce+"}}").
		leave(apachesStatus(0, h.Healthy+" Succeeded ResourceReleased"))
	w.patch(done.Unstructured, "{metadata: {finalizers: [sparkapplications.spark.apache.org/finalizer]}}")
	running := w.put(apache.SparkApplication, "running").leave(apachesStatus(2, h.Healthy))
	driver := &corev1.Pod{ObjectMeta: w.meta("named-before-an-edit"), Spec: podOfOne("spark-kubernetes-driver")}
	driver.Labels, driver.OwnerReferences = map[string]string{apachev1.LabelAppName: "running", "spark-role": "driver"}, running.ownerOfLegacy()
	w.create(driver)
	w.run(driver)

	w.start(serving(apache.API))
	expect(t, "driver", running.launched(3).UID, driver.UID)
	awaitObject(w, driver.Name, "held", func(p *corev1.Pod) bool { return len(p.Finalizers) == 1 && metav1.IsControlledBy(p, running) })
	w.exit(driver, 0)
	running.awaitHistory(h.Healthy + " Succeeded ResourceReleased")
	w.awaitGone(driver)
	done.holds("Complete", "Succeeded")
	done.awaitHistory(h.Healthy + " Succeeded ResourceReleased")
	w.delete(done.Unstructured)
	w.awaitGone(done.Unstructured)
	expect(t, "drivers", w.operator.podsCreated(), 0)
}
