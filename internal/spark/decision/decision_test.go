package decision_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkpod"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// job is a Kubeflow SparkApplication that a test takes through its life, in place of the reconciler.
type job struct{ *decision.Input }

func newJob(specPatches ...string) job {
	kind, settings := kubeflow.SparkApplication, kinds.DefaultSettings()
	object := plans.ReadManifest("metadata: {namespace: jobs, name: tally, uid: job, generation: 1}")
	object.Spec = h.Spec(specPatches...)
	in := &decision.Input{
		Options:  decision.Options{Instance: "stoker", DriverFinalizer: true, Preflight: true, UIService: true},
		Settings: settings, Kind: kind, Now: start, Job: object, Resource: kind.Open(settings, object),
	}
	in.Replan()
	return job{in}
}

func (j job) store(outcome *decision.Outcome) *decision.Outcome {
	j.Stored, _ = outcome.Status(j.Input, &decision.Prepared{})
	j.Plan = outcome.Plan
	return outcome
}

func (j job) reconcile() *decision.Outcome { return j.store(decision.Decide(j.Input)) }

// launch creates the first attempt's objects, and returns the driver.
func (j job) launch() *corev1.Pod {
	j.reconcile()
	for _, object := range j.Plan.Objects.Dependents() {
		if _, isServiceAccount := object.(*corev1.ServiceAccount); isServiceAccount {
			objectmeta.SetFingerprint(object, "v1:0")
		}
		j.addDependent(object)
	}
	driver := j.Plan.Objects.Pod.DeepCopy()
	driver.UID, driver.CreationTimestamp = "driver", metav1.NewTime(j.Now)
	sparkpod.AnnotateSparkContainer(driver)
	j.MarkNewDriver(&driver.ObjectMeta)
	j.store(decision.AfterLaunch(j.Input, driver.UID))
	j.Pods = append(j.Pods, driver)
	return driver
}

func (j job) addDependent(object resources.Object) {
	metadata := meta.AsPartialObjectMetadata(object)
	metadata.TypeMeta = gvk.TypeMeta(object.GetObjectKind().GroupVersionKind())
	j.Dependents = append(j.Dependents, metadata)
}

func setRunning(pod *corev1.Pod) {
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{
		{
			Name:  pod.Spec.Containers[0].Name,
			Ready: true,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
		},
	}}
}

func setExited(pod *corev1.Pod, phase corev1.PodPhase, code int32) {
	pod.Status = corev1.PodStatus{Phase: phase, ContainerStatuses: []corev1.ContainerStatus{
		{
			Name:  pod.Spec.Containers[0].Name,
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code}},
		},
	}}
}

// describe lists the garbage by verb and kind.
func describe(garbage decision.Garbage) string {
	var actions []string
	for range garbage.RemoveFinalizer {
		actions = append(actions, "unfinalize Pod")
	}
	for _, deletion := range garbage.Delete {
		actions = append(actions, "delete "+gvk.KindOf(deletion.Object))
	}
	for _, object := range garbage.Adopt {
		actions = append(actions, "adopt "+gvk.KindOf(object))
	}
	return strings.Join(slices.Compact(actions), ", ")
}

func TestGarbage(t *testing.T) {
	for name, c := range map[string]struct {
		spec   string
		change func(j job, driver *corev1.Pod)
		want   string
	}{
		"a running job has none": {change: func(job, *corev1.Pod) {}},
		"a finished driver loses its finalizer and its permissions, and stays": {
			change: func(_ job, driver *corev1.Pod) { setExited(driver, corev1.PodSucceeded, 0) },
			want:   "unfinalize Pod, delete RoleBinding",
		},
		"cleanup deletes all but the ServiceAccount, which the driver still uses": {
			spec:   "{cleanup: {afterSucceeded: 0}}",
			change: func(_ job, driver *corev1.Pod) { setExited(driver, corev1.PodSucceeded, 0) },
			want:   "unfinalize Pod, delete Pod, delete RoleBinding, delete ConfigMap, delete Service",
		},
		"an ownerless dependent is adopted": {
			change: func(j job, _ *corev1.Pod) { j.Dependent(j.Plan.Objects.ConfigMap).OwnerReferences = nil },
			want:   "adopt ConfigMap",
		},
		"a second driver, restored late, is deleted": {
			change: func(j job, driver *corev1.Pod) {
				restored := driver.DeepCopy()
				restored.Name, restored.UID = "restored", "restored"
				j.Pods = append(j.Pods, restored)
			},
			want: "unfinalize Pod, delete Pod",
		},
		"someone else's pod with the job's labels is left alone": {
			change: func(j job, driver *corev1.Pod) {
				other := driver.DeepCopy()
				other.Name, other.UID, other.Finalizers = "other", "other", nil
				other.OwnerReferences[0].UID = "another job"
				j.Pods = append(j.Pods, other)
			},
		},
		"a driver without its labels loses its finalizer": {
			change: func(j job, driver *corev1.Pod) { driver.Labels, j.IsDriverUncached = nil, true },
			want:   "unfinalize Pod",
		},
	} {
		j := newJob(cmp.Or(c.spec, "{}"))
		driver := j.launch()
		setRunning(driver)
		j.reconcile()
		c.change(j, driver)
		h.Expect(t, name, describe(j.reconcile().Actions.Garbage), c.want)
	}
}

func TestOnlyANamedServiceAccountIsReviewedAtLaunch(t *testing.T) {
	for spec, want := range map[string]bool{"{}": false, "{driver: {serviceAccount: spark}}": true} {
		outcome := newJob(spec).reconcile()
		h.Expect(t, spec+": launch", outcome.Actions.Launch, true)
		h.Expect(t, spec+": review", outcome.Preparation.ReviewPermissions, want)
	}
}

func TestDriverIsExposedOnce(t *testing.T) {
	j := newJob()
	setRunning(j.launch())
	outcome := j.reconcile()
	h.Expect(t, "without a Service", outcome.Preparation.ExposeDriver, true)

	j.Stored, _ = outcome.Status(j.Input, &decision.Prepared{UI: &dialect.UI{Service: j.Plan.UIService.Name}})
	j.addDependent(j.Plan.UIService)
	h.Expect(t, "with a Service", j.reconcile().Preparation.ExposeDriver, false)
	h.Expect(t, "the status", j.Stored.UI.Service, j.Plan.UIService.Name)
}

func TestMissingExecutorsAreDryRun(t *testing.T) {
	for name, c := range map[string]struct {
		hasQuota bool
		later    time.Duration
		want     bool
	}{
		"not while the driver may still create them": {later: time.Second},
		"after that time":       {later: 20 * time.Second, want: true},
		"at once under a quota": {hasQuota: true, want: true},
	} {
		j := newJob("{executor: {instances: 2}}")
		setRunning(j.launch())
		j.reconcile()
		j.Now, j.HasResourceQuota = j.Now.Add(c.later), c.hasQuota
		h.Expect(t, name, j.reconcile().Preparation.DryRunExecutor != nil, c.want)
	}
}

func TestLogIsReadAndSavedOnlyForAFailure(t *testing.T) {
	j := newJob()
	driver := j.launch()
	setRunning(driver)
	h.Expect(t, "while the driver runs", j.NeededDriverLog(), decision.LogNotNeeded)

	setExited(driver, corev1.PodFailed, 1)
	h.Expect(t, "once it has failed", j.NeededDriverLog(), decision.LogForOutcome)
	j.DriverLog = "Exception in thread \"main\" java.lang.IllegalStateException: no input\n"
	outcome := decision.Decide(j.Input)
	h.Expect(t, "saved", outcome.Preparation.SaveDriverLog, true)
	j.Stored, _ = outcome.Status(j.Input, &decision.Prepared{LogSecret: "log"})
	h.Expect(t, "named", j.Record().LatestAttempt().LogSecret, "log")
	h.Expect(t, "quoted", strings.Contains(j.Record().Message, "IllegalStateException"), true)
	h.Expect(t, "afterwards", j.NeededDriverLog(), decision.LogNotNeeded)
}

func TestJobThatLostItsStatusKeepsItsDriver(t *testing.T) {
	j := newJob()
	driver := j.launch()
	setRunning(driver)
	j.Stored = dialect.JobStatus{}
	j.Replan()

	h.Expect(t, "needs recovery", j.MayNeedRecovery(), true)
	j.Recover([]*corev1.Pod{driver})
	outcome := j.reconcile()
	h.Expect(t, "launch", outcome.Actions.Launch, false)
	h.Expect(t, "driver", j.Record().LatestAttempt().DriverUID, driver.UID)
	h.Expect(t, "garbage", describe(outcome.Actions.Garbage), "")
}

func TestSubmissionVerdict(t *testing.T) {
	const grace = 10 * time.Second
	rejected := &diagnose.ClassifiedError{Reason: reasons.AdmissionDenied}
	for name, c := range map[string]struct {
		err           *diagnose.ClassifiedError
		observedAfter time.Duration
		wantWait      time.Duration
		wantReason    string
	}{
		"a success waits for the pod":            {observedAfter: time.Second, wantWait: grace - time.Second},
		"a success without a pod fails":          {observedAfter: grace + time.Second, wantReason: reasons.SubmissionFailed},
		"an error waits for a later observation": {err: rejected, wantWait: time.Millisecond},
		"an error without a pod fails": {
			err: rejected, observedAfter: time.Second, wantReason: reasons.AdmissionDenied,
		},
	} {
		submission := decision.Submission{Err: c.err, EndTime: start}
		timeLeft, err := submission.Verdict(grace, start.Add(c.observedAfter))
		reason := ""
		if err != nil {
			reason, _ = diagnose.ClassifyAPIError(err)
		}
		h.Expect(t, name+": wait", timeLeft, c.wantWait)
		h.Expect(t, name+": reason", reason, c.wantReason)
	}
}

func TestSooner(t *testing.T) {
	for _, c := range [][3]time.Duration{{0, 0, 0}, {0, 2, 2}, {2, 0, 2}, {2, 1, 1}, {1, 2, 1}, {2, -1, 2}, {0, -1, 0}} {
		h.Expect(t, fmt.Sprint(c[:2]), decision.Sooner(c[0], c[1]), c[2])
	}
}
