//go:build integration

package integration

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

func TestInvalidSpecFailsByNameAndRecoversWhenFixed(t *testing.T) {
	w := newWorld(t)
	for name, c := range map[string]struct {
		spec, fix string
		phrases   []string
	}{
		"size": {"{driver: {memory: 4x}}", "{driver: {memory: 4Gi}}", []string{"spec.driver.memory", `"4x"`, "512m"}},
		"disk": {
			"{sparkConf: {spark.kubernetes.driver.podTemplateFile: /etc/passwd}}", "{sparkConf: null}",
			[]string{"podTemplateFile", "operator's disk"},
		},
		"namespace": {"{sparkConf: {spark.kubernetes.namespace: kube-system}}", "{sparkConf: null}", []string{`"kube-system"`, "own namespace"}},
		"template": {
			"{executor: {template: {spec: {containers: [{name: c, resources: {limits: {cpu: lots}}}]}}}}", "{executor: null}",
			[]string{"spec.executor.template.spec.containers[0].resources.limits.cpu", `"lots"`},
		},
		// Only the API server finds this one, after the ConfigMap and the Service have been created.
		"toleration": {"{driver: {tolerations: [{key: a, operator: Perhaps}]}}", "{driver: null}", []string{"tolerations[0].operator", `"Perhaps"`}},
	} {
		w.apply(name, strings.Replace(c.spec, "{", "{restartPolicy: {type: Always}, ", 1))
		expectPhrases(t, w.AwaitState(name, "FAILED").Status.AppState.ErrorMessage, c.phrases...)
		w.awaitEvent(name, "SparkApplicationFailed", c.phrases...)
		w.awaitObjects(name, 0)

		w.edit(name, c.fix)
		w.Await(name, "launched", func(j *job) bool { return j.Status.DriverInfo.PodName != "" })
	}
}

func TestWarningsShowAndConfigurationValuesDoNot(t *testing.T) {
	w := newWorld(t)
	const secret = "wJalrXUtnFEMI"
	w.exit(w.running("pi", "{mode: client, sparkConf: {fs.s3a.secret.key: "+secret+", spark.hadoop.fs.s3a.secret.key: "+secret+"}}"), 1)
	failed := w.AwaitState("pi", "FAILED")
	expectPhrases(t, meta.FindStatusCondition(failed.Status.Conditions, "SpecWarnings").Message, "spec.mode", "fs.s3a.secret.key")
	w.awaitEvent("pi", "SparkApplicationSpecWarning", "spec.mode")
	w.awaitEvent("pi", "SparkApplicationFailed")

	var events eventsv1.EventList
	h.Check(t, plane.List(t.Context(), &events, client.InNamespace(w.namespace)))
	if told := fmt.Sprint(failed.Status, events.Items, w.operator.logged()); strings.Contains(told, secret) {
		t.Errorf("a configuration value got out: %s", told)
	}
}

func TestLaunchWaitsAsSubmittedForWhatIsMissing(t *testing.T) {
	w := newWorld(t)
	w.apply("account", "{driver: {serviceAccount: late}}")
	expectPhrases(t, w.awaitReason("account", "MissingReference").Status.Lifecycle.Message, `"late"`)
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("late")})
	w.driver("account", 1)

	w.apply("priority", "{driver: {priorityClassName: "+w.namespace+"}}")
	w.awaitReason("priority", "MissingReference")
	w.create(&schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}})
	w.driver("priority", 1)

	quota := &corev1.ResourceQuota{ObjectMeta: w.meta("quota"), Spec: corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{"pods": resource.MustParse("2")}}}
	w.create(quota)
	h.Must(plane.Kubectl("", "wait", "--namespace", w.namespace, "quota/quota", "--for=jsonpath={.status.used.pods}=2"))
	w.apply("quota", "{}")
	w.awaitEvent("quota", "SparkDriverPending", "exceeded quota")
	w.exit(w.driver("account", 1), 0)
	w.driver("quota", 1)

	for _, name := range []string{"priority", "quota"} {
		w.ExpectStates(name, "SUBMITTED")
	}
}

func TestPendingDriverSaysWhy(t *testing.T) {
	w := newWorld(t)
	w.apply("picky", "{nodeSelector: {pool: none}}")
	expectPhrases(t, w.awaitReason("picky", "Unschedulable").Status.Lifecycle.Message, "didn't match")

	w.apply("typo", "{image: sprak}")
	w.setStatus(w.driver("typo", 1), func(p *corev1.Pod) {
		h.SetContainers(p, corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "manifest unknown"}})
	})
	w.awaitEvent("typo", "SparkDriverPending", "sprak", "cannot be pulled", "manifest unknown")
	w.ExpectStates("typo", "SUBMITTED")

	w.delete(w.driver("picky", 1))
	expectPhrases(t, w.AwaitState("picky", "FAILED").Status.AppState.ErrorMessage, "deleted")
}

func TestRefusedPodIsRetriedUnderTheSubmissionBudget(t *testing.T) {
	w := newWorld(t)
	h.Must(plane.Kubectl("", "label", "namespace", w.namespace, "pod-security.kubernetes.io/enforce=baseline"))
	probe := &corev1.Pod{ObjectMeta: w.meta("probe"), Spec: corev1.PodSpec{HostNetwork: true, Containers: []corev1.Container{{Name: "c", Image: "c"}}}}
	h.Eventually(t, func() error {
		if err := plane.Create(t.Context(), probe.DeepCopy(), client.DryRunAll); err == nil {
			return fmt.Errorf("the policy of %s is not in force", w.namespace)
		}
		return nil
	})

	w.apply("pi", "{driver: {hostNetwork: true}, restartPolicy: {type: OnFailure, onSubmissionFailureRetries: 1, onSubmissionFailureRetryInterval: 1}}")
	failed := w.AwaitState("pi", "FAILED")
	w.ExpectStates("pi", "SUBMITTED", "SUBMISSION_FAILED", "PENDING_RERUN", "SUBMITTED", "FAILED")
	expectPhrases(t, failed.Status.AppState.ErrorMessage, "failed to submit spark application: ", "hostNetwork")
	expect(t, "submissions", failed.Status.SubmissionAttempts, 2)
	expect(t, "executions", failed.Status.ExecutionAttempts, 0)
	w.awaitObjects("pi", 0)
}

func TestWhatIsNotTheJobsIsLeftAlone(t *testing.T) {
	w := newWorld(t)
	// Each looks like the job's own in name and labels, and has no owner.
	lookalike := func(name string) metav1.ObjectMeta {
		meta := w.meta(name)
		meta.Labels = map[string]string{"stoker.dev/kind": "sparkapplication.sparkoperator.k8s.io", "stoker.dev/job": "pi", "stoker.dev/attempt": "1"}
		return meta
	}
	service := &corev1.Service{ObjectMeta: lookalike("pi-ui-svc"), Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}}
	pod := &corev1.Pod{ObjectMeta: lookalike("pi-driver"), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c"}}}}
	w.create(service)
	w.create(pod)
	w.apply("pi", "{}")
	w.awaitReason("pi", "NameTaken")

	w.edit("pi", "{driver: {podName: other}}")
	w.run(w.driver("pi", 2))
	running := w.AwaitState("pi", "RUNNING")
	expectPhrases(t, meta.FindStatusCondition(running.Status.Conditions, "SpecWarnings").Message, "There is no Service pi-ui-svc", "pi-ui-svc")
	w.edit("pi", "{suspend: true}")
	w.AwaitState("pi", "SUSPENDED")
	w.awaitObjects("pi", 2)
	for _, object := range []client.Object{service, pod} {
		h.Check(t, plane.Get(t.Context(), client.ObjectKeyFromObject(object), object))
	}
}

func TestPendingDriverGetsItsDeletedConfigMapBack(t *testing.T) {
	w := newWorld(t)
	w.apply("pi", "{}")
	driver := w.driver("pi", 1)
	lost := w.confMap(driver)
	w.operator.ahead.Store(int64(time.Minute))
	w.delete(lost)
	w.awaitGone(lost)
	expect(t, "properties", w.confMap(driver).Data["spark.properties"], lost.Data["spark.properties"])
}

// Invariant 8.
func TestUndecodableJobFailsAloneAcrossRestarts(t *testing.T) {
	w := newWorld(t)
	// The schema's pattern admits this quantity, and Go's parser does not.
	w.apply("odd", `{driver: {sidecars: [{name: s, image: s, resources: {limits: {cpu: "1e1.5"}}}]}}`)
	expectPhrases(t, w.AwaitState("odd", "FAILED").Status.AppState.ErrorMessage, "spec.driver.sidecars[0].resources.limits.cpu", `"1e1.5"`)
	w.running("before", "{}")
	w.start()
	w.running("after", "{}")
}

func TestJobInAStateThatIsNotKnownIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	w.apply("theirs", "{}")
	status := []byte(`{"status":{"applicationState":{"state":"HIBERNATING"},"driverInfo":{}}}`)
	h.Check(t, plane.Status().Patch(t.Context(), &job{ObjectMeta: w.meta("theirs")}, client.RawPatch(types.MergePatchType, status)))
	w.start()
	w.awaitLog("Leaving the job alone", "another operator")
	expect(t, "writes", len(w.operator.written()), 0)
}

// Fault 16.
func TestCachesHoldNothingUnrelated(t *testing.T) {
	var mutex sync.Mutex
	unfiltered := sets.New[string]()
	w := newWorld(t, withAllOfKubeflow, func(o *operator) {
		o.intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			mutex.Lock()
			defer mutex.Unlock()
			if query := request.URL.Query(); query.Get("watch") == "true" && query.Get("labelSelector") == "" {
				unfiltered.Insert(path.Base(request.URL.Path))
			}
			return nil, nil
		}
	})
	w.running("pi", "{}")
	w.create(h.RawServer(w.namespace, "sql", "{}"))
	w.create(h.RawSchedule(w.namespace, "nightly", "{schedule: '@yearly'}"))
	w.serverPod("sql", 1)
	w.awaitSchedule("nightly", "Scheduled")
	w.operator.stop()
	expect(t, "what is watched whole", fmt.Sprint(sets.List(unfiltered)), "[resourcequotas scheduledsparkapplications sparkapplications sparkconnects]")
}
