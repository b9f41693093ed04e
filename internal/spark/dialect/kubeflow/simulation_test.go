package kubeflow_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/sparkpod"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

// simulation is a job, its driver pod and a clock. All that the operator remembers is the job's status as JSON.
type simulation struct {
	t       *rapid.T
	object  *kinds.Object
	patches []string
	policy  lifecycle.Policy
	now     time.Time
	// pod is the driver of the last attempt in launched, until it has gone.
	pod      *corev1.Pod
	launched []int32
	// causes holds what really ended each attempt's driver.
	causes   map[int32]string
	versions []*v1beta2.SparkApplication
}

func (s *simulation) edit(patch string) {
	s.patches = append(s.patches, patch)
	s.object.Spec = h.Spec(s.patches...)
	s.object.Generation++
	s.policy = planOf(s.object).Policy
	s.versions = append(s.versions, consumers.Read(s.object))
}

func (s *simulation) record() lifecycle.Record {
	return h.Must(kind.Open(kinds.DefaultSettings(), s.object).ReadStatus()).Record
}

func (s *simulation) attempt() int32 { return s.launched[len(s.launched)-1] }

// store writes a record to the status, and reports whether the status has changed.
func (s *simulation) store(record lifecycle.Record) bool {
	resource := kind.Open(kinds.DefaultSettings(), s.object)
	before := h.Must(resource.ReadStatus())
	report := dialect.JobStatus{Record: record, ObservedGeneration: s.object.Generation}
	report.Conditions = lifecycle.Conditions(before.Conditions, s.policy, record,
		lifecycle.ConditionDetails{Generation: s.object.Generation}, s.now)
	if equality.Semantic.DeepEqual(before, report) {
		return false
	}
	s.checkStep(&before.Record, &record)
	s.object.Status = h.Must(resource.EncodeStatus(report, dialect.StatusContext{}))
	s.versions = append(s.versions, consumers.Read(s.object))
	return true
}

func (s *simulation) checkStep(before, after *lifecycle.Record) {
	if after.LogsDeletedThrough > before.LogsDeletedThrough {
		keep := s.policy.Cleanup.AfterFailed
		if after.Phase == commonv1.PhaseSucceeded {
			keep = s.policy.Cleanup.AfterSucceeded
		}
		if !after.IsFinished() || s.now.Sub(after.FinishTime.Time) < *keep {
			s.t.Fatalf("%+v is cleaned up at %s, under %s", after.Lifecycle, s.now, keep)
		}
	}
	ended := after.LatestAttempt()
	if !before.IsAttemptLive(ended.Number) ||
		ended.Outcome != commonv1.OutcomeSucceeded && ended.Outcome != commonv1.OutcomeFailed {
		return
	}
	cause, overdue := s.causes[ended.Number], ended.Reason == reasons.DeadlineExceeded ||
		ended.Reason == reasons.StartDeadlineExceeded
	// An exit with 0 close to the pod's deletion may be a success or a shutdown. It never counts as a success, and the
	// job runs again only if it would after a success.
	if ended.Reason == reasons.ExitUnknown {
		runsAgain := after.Phase != commonv1.PhaseFailed && after.Fingerprint == before.Fingerprint &&
			!s.policy.RestartAfterSuccess
		if *ended.ExitCode != 0 || s.pod.DeletionTimestamp == nil || runsAgain {
			s.t.Fatalf("the attempt ended by %q, and the record says %+v and %+v", cause, ended, after.Lifecycle)
		}
		return
	}
	if cause != ended.Reason && (cause != "" || !overdue) {
		s.t.Fatalf("the attempt ended by %q, and the status says %+v", cause, ended)
	}
	if before.Fingerprint != after.Fingerprint {
		return
	}
	disrupted := slices.Contains([]string{reasons.Evicted, reasons.Preempted, reasons.NodeLost}, cause)
	isExempt := disrupted && s.policy.RestartAfterDisruption && before.Disruptions < s.policy.MaxDisruptions
	if usedRetry := after.Failures > before.Failures; ended.Outcome == commonv1.OutcomeFailed && !overdue &&
		usedRetry == isExempt {
		s.t.Fatalf("%s took %+v to %+v", cause, before.Lifecycle, after.Lifecycle)
	}
	if !s.policy.RestartAfterDisruption && !after.IsFinished() {
		s.t.Fatalf("under Never, %+v is to run again", after.Lifecycle)
	}
}

func (s *simulation) facts() (facts lifecycle.Facts) {
	switch record := s.record(); {
	case s.pod == nil:
	case s.attempt() == record.LatestAttempt().Number:
		facts.Driver = lifecycle.ObserveDriver(
			s.pod,
			diagnose.PodContext{Now: s.now, WasStopping: record.LatestAttempt().StoppingTime != nil},
		)
	default:
		facts.ObsoleteDriverPod = "old"
	}
	return facts
}

func (s *simulation) decide() bool {
	return s.store(lifecycle.Decide(s.policy, s.record(), s.facts(), s.now))
}

func (s *simulation) reconcile() {
	s.decide()
	record := s.record()
	if s.pod != nil && record.IsAttemptObsolete(s.attempt()) && s.pod.DeletionTimestamp == nil {
		s.deletePod("")
	}
	if !lifecycle.ActionsFor(s.policy, record, s.facts().Driver, s.now).Launch {
		return
	}
	attempt := record.LatestAttempt().Number
	ending := rapid.SampledFrom(
		[]string{"stored", "stored", "stored", "operator died", "refused", "unavailable"},
	).Draw(
		s.t,
		"launch",
	)
	launchErrors := map[string]error{"refused": apierrors.NewBadRequest("no"), "unavailable": errors.New("timeout")}
	if err := launchErrors[ending]; err != nil {
		s.store(lifecycle.RecordLaunchError(s.policy, record, err, s.now))
		return
	}
	if s.pod != nil || slices.Contains(s.launched, attempt) || s.policy.Suspend || s.policy.SpecError != "" {
		s.t.Fatalf("attempt %d is launched beside %v, after %v, under %+v", attempt, s.pod, s.launched, s.policy)
	}
	s.launched = append(s.launched, attempt)
	s.pod = &corev1.Pod{
		Spec:   corev1.PodSpec{NodeName: "node"},
		Status: corev1.PodStatus{Phase: corev1.PodPending},
		ObjectMeta: metav1.ObjectMeta{
			UID: types.UID(
				fmt.Sprint("pod-", attempt),
			),
			Annotations: map[string]string{commonv1.AnnotationSparkContainer: sparkpod.DriverContainer},
		},
	}
	if ending == "stored" {
		s.store(lifecycle.RecordLaunch(s.policy, record, s.pod.UID, s.now))
	}
}

func (s *simulation) hasPodEnded() bool {
	return s.pod.Status.Phase == corev1.PodSucceeded || s.pod.Status.Phase == corev1.PodFailed
}

func (s *simulation) setDisruptionTarget(reason string) {
	s.pod.Status.Conditions = []corev1.PodCondition{
		{
			Type:               corev1.DisruptionTarget,
			Status:             corev1.ConditionTrue,
			Reason:             reason,
			LastTransitionTime: metav1.NewTime(s.now),
		},
	}
}

// deletePod starts the deletion of the driver pod. disruption is the reason of a DisruptionTarget condition, or empty.
func (s *simulation) deletePod(disruption string) {
	s.pod.Status.Conditions = nil
	if disruption != "" {
		s.setDisruptionTarget(disruption)
	}
	grace := int64(30)
	if s.hasPodEnded() {
		grace = 0
	}
	s.pod.DeletionTimestamp, s.pod.DeletionGracePeriodSeconds = new(
		metav1.NewTime(s.now.Add(time.Duration(grace)*time.Second)),
	), &grace
}

func (s *simulation) exit(code int32, cause string) {
	s.pod.Status.Phase = corev1.PodFailed
	if code == 0 {
		s.pod.Status.Phase = corev1.PodSucceeded
	}
	s.pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: sparkpod.DriverContainer, State: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: metav1.NewTime(s.now)},
		}},
	}
	s.causes[s.attempt()] = cause
}

// advanceCluster does to the pod one thing that a kubelet, a controller or a person might.
func (s *simulation) advanceCluster() {
	s.now = s.now.Add(time.Second)
	switch record := s.record(); {
	case s.pod == nil:
	case s.pod.DeletionTimestamp != nil && s.hasPodEnded():
		// The finalizer keeps the pod until its attempt has an outcome.
		if !record.IsAttemptLive(s.attempt()) {
			s.pod = nil
		}
	case s.pod.DeletionTimestamp != nil:
		cause, codes := reasons.Deleted, []int32{143, 137}
		if marks := s.pod.Status.Conditions; len(marks) > 0 {
			cause = reasons.Evicted
			if marks[0].Reason == corev1.PodReasonPreemptionByScheduler {
				cause = reasons.Preempted
			}
			codes = append(codes, 0, 1)
		}
		s.exit(rapid.SampledFrom(codes).Draw(s.t, "code"), cause)
		s.pod.DeletionTimestamp, s.pod.DeletionGracePeriodSeconds = new(metav1.NewTime(s.now)), new(int64(0))
	case s.hasPodEnded():
		s.deletePod(rapid.SampledFrom([]string{"", "EvictionByEvictionAPI"}).Draw(s.t, "sweep"))
	default:
		s.changeLivePod()
	}
}

func (s *simulation) changeLivePod() {
	switch event := rapid.SampledFrom([]string{
		"run", "run", "succeed", "fail", "fail",
		"stale mark", "node lost", "", "EvictionByEvictionAPI", corev1.PodReasonPreemptionByScheduler,
	}).Draw(s.t, "event"); event {
	case "run":
		s.pod.Status.Phase = corev1.PodRunning
		running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
		s.pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: sparkpod.DriverContainer, State: running}}
	case "succeed":
		s.exit(0, reasons.Succeeded)
	case "fail":
		s.exit(1, reasons.ApplicationFailed)
	case "stale mark":
		s.setDisruptionTarget("EvictionByEvictionAPI")
	case "node lost":
		s.pod.Status.Phase, s.causes[s.attempt()] = corev1.PodFailed, reasons.NodeLost
		s.deletePod("DeletionByPodGC")
	default:
		s.deletePod(event)
	}
}

// For any order of edits, suspensions, failures, disruptions, deadlines and operator crashes: a job never has two
// drivers, each outcome is stored with its true cause, only real failures use up retries, every wait has a reason and a
// timer, and the status obeys the rules of the tools that read it.
func TestInvariantsHoldForAnySequenceOfEvents(t *testing.T) {
	edits := []string{
		"{suspend: true}",
		"{suspend: false}",
		"{driver: {memory: bad}}",
		"{driver: {memory: 1g}}",
		"{suspend: false, driver: {memory: 2g}}",
		"{cleanup: {afterSucceeded: 0, afterFailed: 30s}}",
		"{cleanup: null}",
		"{startDeadlineSeconds: 20}",
		"{activeDeadlineSeconds: 100}",
	}
	rapid.Check(t, func(t *rapid.T) {
		s := &simulation{
			t:      t,
			object: newObject(),
			now:    time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
			causes: map[int32]string{},
		}
		s.object.Generation = 0
		s.edit(
			"{failurePolicy: {maxDisruptions: 2}, restartPolicy: {onFailureRetries: 2, onSubmissionFailureRetries: 1, type: " +
				rapid.SampledFrom([]string{"OnFailure", "Always", "Never"}).Draw(t, "policy") + "}}",
		)
		for range 120 {
			switch rapid.IntRange(0, 11).Draw(t, "step") {
			case 0, 2, 4, 6, 8:
				s.reconcile()
			case 1, 3, 7:
				s.advanceCluster()
			case 5, 9:
				s.now = s.now.Add(time.Duration(rapid.IntRange(0, 20_000).Draw(t, "milliseconds")) * time.Millisecond)
			case 10:
				s.decide()
			default:
				s.edit(rapid.SampledFrom(edits).Draw(t, "edit"))
			}
		}

		// Left alone, the job comes to rest: it has ended or runs or is suspended, or else it has a timer and says why.
		for steps := 0; s.decide(); steps++ {
			if steps > 5 {
				t.Fatalf("the status does not settle: %s", s.object.Status)
			}
		}
		record := s.record()
		atRest := record.IsFinished() || record.Reason == reasons.DriverRunning || record.Phase == commonv1.PhaseSuspended
		if requeueAfter := lifecycle.ActionsFor(s.policy, record, s.facts().Driver,
			s.now).RequeueAfter; !atRest && requeueAfter == 0 ||
			record.Reason == "" {
			t.Fatalf("%+v has no timer", record.Lifecycle)
		}
		if err := consumers.CheckHistory(s.versions); err != nil {
			t.Fatal(err)
		}
	})
}
