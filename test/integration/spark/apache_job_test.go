//go:build integration

package spark_test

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
	"sigs.k8s.io/controller-runtime/pkg/client"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/kueue"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// awaitStateHistory waits until the state history of one of Apache's resources is exactly that sequence.
func awaitStateHistory(r testenv.Resource, want string) {
	r.T.Helper()
	r.AwaitStatus(want, func(commonv1.JobStatus) bool {
		return h.StateSequence(testenv.StatusAs[apachev1.History](r.Unstructured).StateTransitionHistory) == want
	})
}

// awaitObjectLike waits for the object that has the kind and the name in the YAML.
func awaitObjectLike(env *testenv.Env, text string) *unstructured.Unstructured {
	env.T.Helper()
	object := testenv.ParseObject(text)
	h.Eventually(env.T, func() error { return testenv.Cluster.Get(env.T.Context(), env.Key(object.GetName()), object) })
	return object
}

const restartsAtOnce = "restartConfig: {restartPolicy: Always, restartBackoffMillis: 0}"

func TestApacheJobHasItsFurtherObjectsForEachAttempt(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(apache.API.Name))
	service := func(name string) string {
		return "serviceMetadata: {name: " + name + "}, serviceSpec: {ports: [{port: 80}]}"
	}
	route := func(kind string) string {
		return "{apiVersion: gateway.networking.k8s.io/v1, kind: " + kind + ", metadata: {name: ui}, spec: {}}"
	}
	others := []*unstructured.Unstructured{env.CreateFromYAML(route("HTTPRoute")), env.CreateFromYAML(route("GRPCRoute"))}
	shared := env.CreateFromYAML("{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {a: b}}")
	job := env.BuildResource(apache.SparkApplication.Descriptor, "pi", `{applicationTolerations: {ttlAfterStopMillis: 0},
 configMapSpecs: [{name: own, data: {a: b}}, {name: shared, data: {a: b}}],
		driverServiceIngressList: [{`+service("a")+`, ingressMetadata: {name: ui}}],
 driverHttpRouteList: [{`+service("b")+`, httpRouteMetadata: {name: ui}, httpRouteSpec: {parentRefs: [{name: gate}]}}],
 driverGrpcRouteList: [{`+service("c")+`, grpcRouteMetadata: {name: ui},
		grpcRouteSpec: {parentRefs: [{name: gate}]}}]}`,
		"{applicationTolerations: {restartConfig: {restartPolicy: OnFailure, restartBackoffMillis: 0}}}")
	job.SetAPIVersion("spark.apache.org/v1beta1")
	job.Submit()
	for _, other := range others {
		job.AwaitStatus("waiting for a name", func(s commonv1.JobStatus) bool {
			return s.Lifecycle.Reason == "NameTaken" && strings.Contains(s.Lifecycle.Message, strings.ToLower(other.GetKind()))
		})
		env.Delete(other)
	}
	first := job.AwaitLaunch(1)
	made := []client.Object{
		awaitObjectLike(env, route("HTTPRoute")),
		awaitObjectLike(env, route("GRPCRoute")),
		testenv.AwaitObject(env, "ui", "there", testenv.Exists[*networkingv1.Ingress]),
		testenv.AwaitObject(env, "own", "there", testenv.Exists[*corev1.ConfigMap]),
		testenv.AwaitObject(env, "pi-0-policy", "there", testenv.Exists[*networkingv1.NetworkPolicy]),
	}
	for _, object := range made {
		env.Patch(object, "{metadata: {ownerReferences: null}}")
	}
	awaitAdopted(env, "pi")
	env.ExitPod(first, 1)
	second := job.AwaitLaunch(2)
	h.Expect(t, "drivers", first.Name+" "+second.Name, "pi-0-driver pi-1-driver")
	for _, object := range made {
		env.AwaitGone(object)
	}
	awaitObjectLike(env, route("GRPCRoute"))
	env.ExitPod(second, 0)
	env.AwaitGone(job.Unstructured)
	env.AwaitObjectCount("pi", 0)
	env.Get("shared", shared)
}

func TestApacheJobOutlastsAStaleCacheAndNotADeadDriver(t *testing.T) {
	var pods testenv.WatchGate
	env := testenv.New(t, testenv.WithAPI(apache.API.Name), pods.On("pods"))
	awaitStateHistory(env.CreateResource(apache.SparkApplication.Descriptor, "first", "{suspend: true}"), "Submitted")
	pods.Lock()
	resume := sync.OnceFunc(pods.Unlock)
	defer resume()
	job := env.CreateResource(
		apache.SparkApplication.Descriptor, "pi",
		"{applicationTolerations: {applicationTimeoutConfig: {driverStartTimeoutMillis: 0}}}",
	)
	driver := job.AwaitLaunch(1)
	awaitStateHistory(job.EditSpec("{applicationTolerations: {ttlAfterStopMillis: 9999999}}"), "Submitted DriverRequested")
	resume()
	env.UpdatePodStatus(driver, func(p *corev1.Pod) { p.Status.Phase, p.Status.Reason = corev1.PodFailed, "Evicted" })
	awaitStateHistory(job, "Submitted DriverRequested DriverEvicted ResourceReleased")
	env.AwaitEvent("pi", "DriverEvicted")
	h.Expect(t, "drivers", env.Operator.PodsCreated(), 1)
}

func TestApacheJobIsGradedByItsExecutorsAndWaitsForThemToGo(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(apache.API.Name))
	job := env.CreateResource(apache.SparkApplication.Descriptor, "pi", "{applicationTolerations: {"+restartsAtOnce+
		", instanceConfig: {initExecutors: 1, minExecutors: 1, maxExecutors: 2},"+
		"applicationTimeoutConfig: {forceTerminationGracePeriodMillis: 7000}}, "+
		"driverSpec: {podTemplateSpec: {metadata: {annotations: {"+testenv.SlowToStop+": x}}}}}")
	driver := job.AwaitLaunch(1)
	env.RunPod(driver)
	const ready = "Submitted DriverRequested DriverStarted DriverReady"
	awaitStateHistory(job, ready)
	executor := env.BuildExecutor(driver, 1)
	executor.Annotations[testenv.SlowToStop] = "x"
	env.Create(executor)
	env.RunPod(executor)
	awaitStateHistory(job, ready+" RunningWithPartialCapacity")

	env.Patch(job.Unstructured, "{metadata: {annotations: {stoker.dev/apply-edits: now}}, spec: {driverArgs: [again]}}")
	stopping := testenv.AwaitObject(
		env, driver.Name, "being deleted", func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil },
	)
	h.Expect(t, "grace period", *stopping.DeletionGracePeriodSeconds, 7)
	h.Check(t, testenv.Cluster.StopPod(t.Context(), driver))
	job.AwaitCondition("Reconciling", "ExecutorsTerminating")
	h.Check(t, testenv.Cluster.StopPod(t.Context(), executor))
	job.AwaitLaunch(2)
}

func TestApacheDriverCleansUpAfterItselfAndNoOther(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(apache.API.Name))
	driver := env.CreateResource(
		apache.SparkApplication.Descriptor, "pi",
		"{sparkConf: {spark.kubernetes.allocation.pods.allocator: statefulset}}",
	).AwaitLaunch(1)
	env.CreateResource(apache.SparkApplication.Descriptor, "other").AwaitLaunch(1)
	own := h.Must(client.New(testenv.Cluster.ConfigFor(env.Namespace, driver.Spec.ServiceAccountName), client.Options{}))
	deleteOf := func(id string) error {
		return own.DeleteAllOf(
			t.Context(), &corev1.Service{}, client.InNamespace(env.Namespace),
			client.MatchingLabels{"spark-app-selector": id},
		)
	}
	h.Eventually(t, func() error { return deleteOf("pi-0") })
	env.AwaitGone(&corev1.Service{ObjectMeta: env.Meta("pi-0-driver-svc")})
	h.ExpectPhrases(t, fmt.Sprint(deleteOf("other-0")), "does not belong to the running attempt")

	executor := env.BuildExecutor(driver, 1)
	executor.Spec.RestartPolicy = ""
	for id, isAllowed := range map[string]bool{"pi-0": true, "other-0": false} {
		set := &appsv1.StatefulSet{ObjectMeta: env.Meta("spark-s-" + id + "-0"), Spec: appsv1.StatefulSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: executor.Labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: executor.Labels}, Spec: executor.Spec},
		}}
		err := own.Create(t.Context(), set, client.DryRunAll)
		h.Expect(t, fmt.Sprint(set.Name, " is allowed, with ", err), err == nil, isAllowed)
	}
}

// The test plays Kueue, under its CRDs.
func TestApacheJobWaitsForKueueAndGivesItsRoomBack(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(apache.API.Name))
	job := env.BuildResource(
		apache.SparkApplication.Descriptor, "pi",
		"{applicationTolerations: {resourceRetainPolicy: Always, restartConfig: {restartBackoffMillis: 0}}}",
	)
	job.SetLabels(map[string]string{kueue.LabelQueue: "batch", kueue.LabelPriorityClass: env.Namespace})
	h.ExpectPhrases(
		t, job.Submit().AwaitCondition("Reconciling", "MissingReference"), "workloadpriorityclasses", env.Namespace,
	)
	const head = "{apiVersion: kueue.x-k8s.io/v1beta2, metadata: {name: %s}, kind: %s}"
	env.Create(testenv.ParseObject(fmt.Sprintf(head, env.Namespace, "WorkloadPriorityClass, value: 70")))
	env.Create(
		testenv.ParseObject(
			fmt.Sprintf(head, env.Namespace, "ResourceFlavor, spec: {tolerations: [{key: spot, operator: Exists}]}"),
		),
	)

	condition := func(kind string) string {
		return "{type: " + kind + ", status: 'True', reason: Test, message: for a test, " +
			"lastTransitionTime: '2026-01-01T00:00:00Z'}"
	}
	report := func(workload *unstructured.Unstructured, status string) {
		h.Check(t, testenv.Cluster.Status().Patch(t.Context(), workload, h.MergePatch(h.JSON("{status: "+status+"}"))))
	}
	admit := func(attempt int32) (*unstructured.Unstructured, *corev1.Pod) {
		var name string
		job.AwaitStatus("queued", func(s commonv1.JobStatus) bool {
			name = regexp.MustCompile(`pi-1-\w+`).FindString(s.Lifecycle.Message)
			return s.Lifecycle.Reason == "Queued" && name != "" && len(s.Attempts) == int(attempt)
		})
		h.Expect(
			t, "objects of a job that waits",
			slices.ContainsFunc(env.JobObjects("pi"), func(o string) bool { return strings.HasPrefix(o, "Pod/") }),
			false,
		)
		workload := awaitObjectLike(env, fmt.Sprintf(head, name, "Workload"))
		h.ExpectPhrases(
			t, fmt.Sprint(workload.Object["spec"]), "priority:70", "queueName:batch", "count:2 name:spark-executor",
		)
		assigned := "flavors: {cpu: " + env.Namespace + "}}"
		report(
			workload,
			"{conditions: ["+condition("QuotaReserved")+", "+condition("Admitted")+"], admission: {clusterQueue: all, "+
				"podSetAssignments: [{name: spark-driver, "+assigned+", {name: spark-executor, "+assigned+"]}}",
		)
		return workload, job.AwaitLaunch(attempt)
	}

	workload, driver := admit(1)
	h.ExpectPhrases(t, fmt.Sprint(driver.Spec.Tolerations), "spot")
	h.ExpectPhrases(t, fmt.Sprint(env.BuildExecutor(driver, 1).Spec.Tolerations), "spot")
	awaitStatus := func(phrases ...string) {
		h.Eventually(t, func() error {
			status := fmt.Sprint(awaitObjectLike(env, fmt.Sprintf(head, workload.GetName(), "Workload")).Object["status"])
			if testenv.MissingPhrase(status, phrases) != "" {
				return errors.New(status)
			}
			return nil
		})
	}
	for _, pod := range []*corev1.Pod{driver, env.CreateExecutor(driver, 1), env.CreateExecutor(driver, 2)} {
		env.RunPod(pod)
	}
	awaitStatus("PodsReady", "Admitted")
	report(workload, "{conditions: ["+condition("QuotaReserved")+", "+condition("Evicted")+"]}")
	env.AwaitGone(driver)
	awaitStatus("status:False type:QuotaReserved")

	workload, driver = admit(2)
	env.ExitPod(driver, 0)
	job.AwaitCondition("Complete", "Succeeded")
	env.AwaitGone(workload)
	env.Get(driver.Name, driver)
}

// apacheStatus returns a status as Apache's operator writes it, for an attempt that went through the states.
func apacheStatus(id int, states string) string {
	var entries []string
	var last string
	for i, state := range strings.Fields(states) {
		last = fmt.Sprintf(
			"{currentStateSummary: %s, lastTransitionTime: %q}", state, time.Now().UTC().Format(time.RFC3339Nano),
		)
		entries = append(entries, fmt.Sprintf(`"%d": %s`, i, last))
	}
	return fmt.Sprintf(
		"{currentState: %s, stateTransitionHistory: {%s}, currentAttemptSummary: {attemptInfo: {id: %d}}}", last,
		strings.Join(entries, ", "), id,
	)
}

func TestApachesJobsAreTakenOverAndNoneRunsAgain(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	done := env.CreateResource(
		apache.SparkApplication.Descriptor, "done", "{applicationTolerations: {"+restartsAtOnce+"}}",
	).
		SetStatus(apacheStatus(0, h.HealthyStates+" Succeeded ResourceReleased"))
	env.Patch(done.Unstructured, "{metadata: {finalizers: [sparkapplications.spark.apache.org/finalizer]}}")
	running := env.CreateResource(
		apache.SparkApplication.Descriptor,
		"running",
	).SetStatus(
		apacheStatus(2, h.HealthyStates),
	)
	driver := &corev1.Pod{
		ObjectMeta: env.Meta("named-before-an-edit"),
		Spec:       testenv.SingleContainerPodSpec("spark-kubernetes-driver"),
	}
	driver.Labels, driver.OwnerReferences = map[string]string{
		apachev1.LabelAppName: "running",
		"spark-role":          "driver",
	}, running.NonControllerOwner()
	env.Create(driver)
	env.RunPod(driver)

	env.StartOperator(testenv.WithAPI(apache.API.Name))
	h.Expect(t, "driver", running.AwaitLaunch(3).UID, driver.UID)
	testenv.AwaitObject(
		env, driver.Name, "given the finalizer",
		func(p *corev1.Pod) bool { return len(p.Finalizers) == 1 && metav1.IsControlledBy(p, running) },
	)
	env.ExitPod(driver, 0)
	awaitStateHistory(running, h.HealthyStates+" Succeeded ResourceReleased")
	env.AwaitGone(driver)
	done.AwaitCondition("Complete", "Succeeded")
	awaitStateHistory(done, h.HealthyStates+" Succeeded ResourceReleased")
	env.Delete(done.Unstructured)
	env.AwaitGone(done.Unstructured)
	h.Expect(t, "drivers", env.Operator.PodsCreated(), 0)
}
