//go:build integration

package spark_test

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

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestInvalidSpecFailsByNameAndRecoversWhenFixed(t *testing.T) {
	env := testenv.New(t)
	for name, c := range map[string]struct {
		spec, fix string
		phrases   []string
	}{
		"size": {"{driver: {memory: 4x}}", "{driver: {memory: 4Gi}}", []string{"spec.driver.memory", `"4x"`, "512m"}},
		"disk": {
			"{sparkConf: {spark.kubernetes.driver.podTemplateFile: /etc/passwd}}", "{sparkConf: null}",
			[]string{"podTemplateFile", "reads no file"},
		},
		"namespace": {
			"{sparkConf: {spark.kubernetes.namespace: kube-system}}", "{sparkConf: null}",
			[]string{`"kube-system"`, "own namespace"},
		},
		"template": {
			"{executor: {template: {spec: {containers: [{name: c, resources: {limits: {cpu: lots}}}]}}}}", "{executor: null}",
			[]string{"spec.executor.template.spec.containers[0].resources.limits.cpu", `"lots"`},
		},
		// Only the API server finds this one, after the ConfigMap and the Service have been created.
		"toleration": {
			"{driver: {tolerations: [{key: a, operator: Perhaps}]}}", "{driver: null}",
			[]string{"tolerations[0].operator", `"Perhaps"`},
		},
	} {
		env.CreateJob(name, strings.Replace(c.spec, "{", "{restartPolicy: {type: Always}, ", 1))
		h.ExpectPhrases(t, env.AwaitState(name, "FAILED").Status.AppState.ErrorMessage, c.phrases...)
		env.AwaitEvent(name, "SparkApplicationFailed", c.phrases...)
		env.AwaitObjectCount(name, 0)

		env.EditJob(name, c.fix)
		env.Await(name, "launched", func(j *v1beta2.SparkApplication) bool { return j.Status.DriverInfo.PodName != "" })
	}
}

func TestWarningsShowAndConfigurationValuesDoNot(t *testing.T) {
	env := testenv.New(t)
	const secret = "wJalrXUtnFEMI"
	env.ExitPod(
		env.RunJob(
			"pi",
			"{mode: client, sparkConf: {fs.s3a.secret.key: "+secret+", spark.hadoop.fs.s3a.secret.key: "+secret+"}}",
		),
		1,
	)
	failed := env.AwaitState("pi", "FAILED")
	h.ExpectPhrases(
		t, meta.FindStatusCondition(failed.Status.Conditions, "SpecWarnings").Message, "spec.mode", "fs.s3a.secret.key",
	)
	env.AwaitEvent("pi", "SparkApplicationSpecWarning", "spec.mode")
	env.AwaitEvent("pi", "SparkApplicationFailed")

	var events eventsv1.EventList
	env.List(&events)
	if told := fmt.Sprint(failed.Status, events.Items, env.Operator.Log()); strings.Contains(told, secret) {
		t.Errorf("a configuration value got out: %s", told)
	}
}

func TestLaunchWaitsAsSubmittedForWhatIsMissing(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("account", "{driver: {serviceAccount: late}}")
	h.ExpectPhrases(t, env.AwaitReason("account", "MissingReference").Status.Lifecycle.Message, `"late"`)
	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta("late")})
	env.AwaitDriver("account", 1)

	env.CreateJob("priority", "{driver: {priorityClassName: "+env.Namespace+"}}")
	env.AwaitReason("priority", "MissingReference")
	env.Create(&schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: env.Namespace}})
	env.AwaitDriver("priority", 1)

	quota := &corev1.ResourceQuota{
		ObjectMeta: env.Meta("quota"),
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{"pods": resource.MustParse("2")}},
	}
	env.Create(quota)
	h.Must(
		testenv.Cluster.Kubectl(
			"", "wait", "--namespace", env.Namespace, "quota/quota", "--for=jsonpath={.status.used.pods}=2",
		),
	)
	env.CreateJob("quota", "{}")
	env.AwaitEvent("quota", "SparkDriverPending", "exceeded quota")
	env.ExitPod(env.AwaitDriver("account", 1), 0)
	env.AwaitDriver("quota", 1)

	for _, name := range []string{"priority", "quota"} {
		env.ExpectStates(name, "SUBMITTED")
	}
}

func TestPendingDriverSaysWhy(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("picky", "{nodeSelector: {pool: none}}")
	h.ExpectPhrases(t, env.AwaitReason("picky", "Unschedulable").Status.Lifecycle.Message, "didn't match")

	env.CreateJob("typo", "{image: sprak}")
	env.UpdatePodStatus(env.AwaitDriver("typo", 1), func(p *corev1.Pod) {
		h.SetContainers(
			p, corev1.PodPending,
			corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "manifest unknown"}},
		)
	})
	env.AwaitEvent("typo", "SparkDriverPending", "sprak", "cannot be pulled", "manifest unknown")
	env.ExpectStates("typo", "SUBMITTED")

	env.Delete(env.AwaitDriver("picky", 1))
	h.ExpectPhrases(t, env.AwaitState("picky", "FAILED").Status.AppState.ErrorMessage, "deleted")
}

func TestRefusedPodIsRetriedUpToTheSubmissionLimit(t *testing.T) {
	env := testenv.New(t)
	h.Must(testenv.Cluster.Kubectl("", "label", "namespace", env.Namespace, "pod-security.kubernetes.io/enforce=baseline"))
	probe := &corev1.Pod{
		ObjectMeta: env.Meta("probe"),
		Spec:       corev1.PodSpec{HostNetwork: true, Containers: []corev1.Container{{Name: "c", Image: "c"}}},
	}
	h.Eventually(t, func() error {
		if err := testenv.Cluster.Create(t.Context(), probe.DeepCopy(), client.DryRunAll); err == nil {
			return fmt.Errorf("the policy of %s is not in force", env.Namespace)
		}
		return nil
	})

	env.CreateJob(
		"pi",
		"{driver: {hostNetwork: true}, restartPolicy: {type: OnFailure, onSubmissionFailureRetries: 1, "+
			"onSubmissionFailureRetryInterval: 1}}",
	)
	failed := env.AwaitState("pi", "FAILED")
	env.ExpectStates("pi", "SUBMITTED", "SUBMISSION_FAILED", "PENDING_RERUN", "SUBMITTED", "FAILED")
	h.ExpectPhrases(t, failed.Status.AppState.ErrorMessage, "failed to submit spark application: ", "hostNetwork")
	h.Expect(t, "submissions", failed.Status.SubmissionAttempts, 2)
	h.Expect(t, "executions", failed.Status.ExecutionAttempts, 0)
	env.AwaitObjectCount("pi", 0)
}

func TestWhatIsNotTheJobsIsLeftAlone(t *testing.T) {
	env := testenv.New(t)
	// Each looks like the job's own in name and labels, and has another owner.
	lookalike := func(name string) metav1.ObjectMeta {
		meta := env.Meta(name)
		meta.OwnerReferences = env.UnrelatedOwner()
		meta.Labels = map[string]string{
			"stoker.dev/kind":    "sparkapplication.sparkoperator.k8s.io",
			"stoker.dev/job":     "pi",
			"stoker.dev/attempt": "1",
		}
		return meta
	}
	service := &corev1.Service{
		ObjectMeta: lookalike("pi-ui-svc"),
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}},
	}
	pod := &corev1.Pod{
		ObjectMeta: lookalike("pi-driver"),
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c"}}},
	}
	env.Create(service)
	env.Create(pod)
	env.CreateJob("pi", "{}")
	env.AwaitReason("pi", "NameTaken")

	env.EditJob("pi", "{driver: {podName: other}}")
	env.RunPod(env.AwaitDriver("pi", 2))
	running := env.AwaitState("pi", "RUNNING")
	h.ExpectPhrases(
		t, meta.FindStatusCondition(running.Status.Conditions, "SpecWarnings").Message, "There is no Service pi-ui-svc",
		"pi-ui-svc",
	)
	env.EditJob("pi", "{suspend: true}")
	env.AwaitState("pi", "SUSPENDED")
	env.AwaitObjectCount("pi", 2+testenv.ObjectsWhileSuspended)
	for _, object := range []client.Object{service, pod} {
		h.Check(t, testenv.Cluster.Get(t.Context(), client.ObjectKeyFromObject(object), object))
	}
}

func TestPendingDriverGetsItsDeletedConfigMapBack(t *testing.T) {
	env := testenv.New(t)
	env.CreateJob("pi", "{}")
	driver := env.AwaitDriver("pi", 1)
	lost := env.DriverConfigMap(driver)
	env.Operator.ClockOffset.Store(int64(time.Minute))
	env.Delete(lost)
	env.AwaitGone(lost)
	h.Expect(t, "properties", env.DriverConfigMap(driver).Data["spark.properties"], lost.Data["spark.properties"])
}

func TestUndecodableJobFailsAloneAcrossRestarts(t *testing.T) {
	env := testenv.New(t)
	// The schema's pattern admits this quantity, and Go's parser does not.
	env.CreateJob("odd", `{driver: {sidecars: [{name: s, image: s, resources: {limits: {cpu: "1e1.5"}}}]}}`)
	h.ExpectPhrases(
		t, env.AwaitState("odd", "FAILED").Status.AppState.ErrorMessage, "spec.driver.sidecars[0].resources.limits.cpu",
		`"1e1.5"`,
	)
	env.RunJob("before", "{}")
	env.StartOperator()
	env.RunJob("after", "{}")
}

func TestJobInAStateThatIsNotKnownIsLeftAlone(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	env.CreateJob("theirs", "{}")
	status := []byte(`{"status":{"applicationState":{"state":"HIBERNATING"},"driverInfo":{}}}`)
	h.Check(
		t,
		testenv.Cluster.Status().Patch(
			t.Context(), &v1beta2.SparkApplication{ObjectMeta: env.Meta("theirs")},
			client.RawPatch(types.MergePatchType, status),
		),
	)
	env.StartOperator()
	env.AwaitLog("Ignoring the resource", "another operator")
	h.Expect(t, "writes", len(env.Operator.Writes()), 0)
}

func TestCachesHoldNothingUnrelated(t *testing.T) {
	var mutex sync.Mutex
	unfiltered := sets.New[string]()
	env := testenv.New(t, testenv.WithAllKubeflowKinds, func(o *testenv.Operator) {
		o.Intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) {
			mutex.Lock()
			defer mutex.Unlock()
			if query := request.URL.Query(); query.Get("watch") == "true" && query.Get("labelSelector") == "" {
				unfiltered.Insert(path.Base(request.URL.Path))
			}
			return nil, nil
		}
	})
	env.RunJob("pi", "{}")
	env.Create(h.RawConnectServer(env.Namespace, "sql", "{}"))
	env.Create(h.RawSchedule(env.Namespace, "nightly", "{schedule: '@yearly'}"))
	awaitServerPod(env, "sql", 1)
	env.AwaitSchedule("nightly", "Scheduled")
	env.Operator.Stop()
	h.Expect(
		t, "what is watched whole", fmt.Sprint(sets.List(unfiltered)),
		"[resourcequotas scheduledsparkapplications sparkapplications sparkconnects]",
	)
}
