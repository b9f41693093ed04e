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
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

// simulation is a job, its driver pod and a clock. All that the operator remembers is the job's status as JSON.
type simulation struct {
	t       *rapid.T
	object  *dialect.Object
	patches []string
	policy  lifecycle.Policy
	now     time.Time
	// pod is the driver of the last attempt in launched, until it has gone.
	pod      *corev1.Pod
	launched []int32
	// truth holds what really ended each attempt's driver.
	truth    map[int32]string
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
	return h.Must(kind.Open(dialect.DefaultSettings(), s.object).Stored()).Record
}

func (s *simulation) attempt() int32 { return s.launched[len(s.launched)-1] }

// store reports whether it changed the status.
func (s *simulation) store(record lifecycle.Record) bool {
	resource := kind.Open(dialect.DefaultSettings(), s.object)
	before := h.Must(resource.Stored())
	report := dialect.Report{Record: record, ObservedGeneration: s.object.Generation}
	report.Conditions = lifecycle.Conditions(before.Conditions, s.policy, record, lifecycle.Notes{Generation: s.object.Generation}, s.now)
	if equality.Semantic.DeepEqual(before, report) {
		return false
	}
	s.checkStep(&before.Record, &record)
	s.object.Status = h.Must(resource.Status(report, dialect.Moment{}))
	s.versions = append(s.versions, consumers.Read(s.object))
	return true
}

func (s *simulation) checkStep(before, after *lifecycle.Record) {
	if after.CleanedAttempt > before.CleanedAttempt {
		keep := map[bool]*time.Duration{true: s.policy.Cleanup.AfterSucceeded, false: s.policy.Cleanup.AfterFailed}[after.Phase == commonv1.PhaseSucceeded]
		if !after.IsFinished() || s.now.Sub(after.FinishTime.Time) < *keep {
			s.t.Fatalf("%+v is cleaned up at %s, under %s", after.Lifecycle, s.now, keep)
		}
	}
	ended := after.Newest()
	if !before.IsLive(ended.Number) || ended.Outcome != commonv1.OutcomeSucceeded && ended.Outcome != commonv1.OutcomeFailed {
		return
	}
	truth, overdue := s.truth[ended.Number], ended.Reason == lifecycle.ReasonDeadlineExceeded || ended.Reason == lifecycle.ReasonStartDeadlineExceeded
	if truth != ended.Reason && (truth != "" || !overdue) {
		s.t.Fatalf("the attempt ended by %q, and the status says %+v", truth, ended)
	}
	if before.Fingerprint != after.Fingerprint {
		return
	}
	disrupted := slices.Contains([]string{lifecycle.ReasonEvicted, lifecycle.ReasonPreempted, lifecycle.ReasonNodeLost}, truth)
	free := disrupted && s.policy.Restarts && before.Disruptions < s.policy.MaxDisruptions
	if charged := after.Failures > before.Failures; ended.Outcome == commonv1.OutcomeFailed && !overdue && charged == free {
		s.t.Fatalf("%s took %+v to %+v", truth, before.Lifecycle, after.Lifecycle)
	}
	if !s.policy.Restarts && !after.IsFinished() {
		s.t.Fatalf("under Never, %+v is to run again", after.Lifecycle)
	}
}

func (s *simulation) facts() (facts lifecycle.Facts) {
	switch record := s.record(); {
	case s.pod == nil:
	case s.attempt() == record.Newest().Number:
		facts.Driver = lifecycle.ObserveDriver(s.pod, lifecycle.Sighting{Now: s.now, WasStopping: record.Newest().StoppingTime != nil})
	default:
		facts.Leftover = "old"
	}
	return facts
}

func (s *simulation) decide() bool {
	return s.store(lifecycle.Decide(s.policy, s.record(), s.facts(), s.now))
}

func (s *simulation) operate() {
	s.decide()
	record := s.record()
	if s.pod != nil && record.IsCleared(s.attempt()) && s.pod.DeletionTimestamp == nil {
		s.delete("")
	}
	if !lifecycle.ActionsFor(s.policy, record, s.facts().Driver, s.now).Launch {
		return
	}
	attempt := record.Newest().Number
	ending := rapid.SampledFrom([]string{"stored", "stored", "stored", "operator died", "refused", "unavailable"}).Draw(s.t, "launch")
	if err := map[string]error{"refused": apierrors.NewBadRequest("no"), "unavailable": errors.New("timeout")}[ending]; err != nil {
		s.store(lifecycle.NotLaunched(s.policy, record, err, s.now))
		return
	}
	if s.pod != nil || slices.Contains(s.launched, attempt) || s.policy.Suspend || s.policy.Invalid != "" {
		s.t.Fatalf("attempt %d is launched beside %v, after %v, under %+v", attempt, s.pod, s.launched, s.policy)
	}
	s.launched = append(s.launched, attempt)
	s.pod = &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node"}, Status: corev1.PodStatus{Phase: corev1.PodPending}, ObjectMeta: metav1.ObjectMeta{
		UID: types.UID(fmt.Sprint("pod-", attempt)), Annotations: map[string]string{commonv1.AnnotationSparkContainer: spark.DriverContainer},
	}}
	if ending == "stored" {
		s.store(lifecycle.Launched(s.policy, record, s.pod.UID, s.now))
	}
}

func (s *simulation) isOver() bool {
	return s.pod.Status.Phase == corev1.PodSucceeded || s.pod.Status.Phase == corev1.PodFailed
}

func (s *simulation) mark(reason string) {
	s.pod.Status.Conditions = []corev1.PodCondition{
		{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: metav1.NewTime(s.now)},
	}
}

// delete takes the reason of a disruption, or none for a plain deletion.
func (s *simulation) delete(disruption string) {
	if s.pod.Status.Conditions = nil; disruption != "" {
		s.mark(disruption)
	}
	grace := map[bool]int64{false: 30}[s.isOver()]
	s.pod.DeletionTimestamp, s.pod.DeletionGracePeriodSeconds = new(metav1.NewTime(s.now.Add(time.Duration(grace)*time.Second))), &grace
}

func (s *simulation) exit(code int32, truth string) {
	s.pod.Status.Phase = map[bool]corev1.PodPhase{true: corev1.PodSucceeded, false: corev1.PodFailed}[code == 0]
	s.pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: spark.DriverContainer, State: corev1.ContainerState{
		Terminated: &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: metav1.NewTime(s.now)},
	}}}
	s.truth[s.attempt()] = truth
}

// cluster does to the pod one thing that a kubelet, a controller or a person might.
func (s *simulation) cluster() {
	s.now = s.now.Add(time.Second)
	switch record := s.record(); {
	case s.pod == nil:
	case s.pod.DeletionTimestamp != nil && s.isOver():
		// The finalizer holds it while its attempt is live.
		if !record.IsLive(s.attempt()) {
			s.pod = nil
		}
	case s.pod.DeletionTimestamp != nil:
		truth, codes := lifecycle.ReasonDeleted, []int32{143, 137}
		if marks := s.pod.Status.Conditions; len(marks) > 0 {
			truth = map[bool]string{true: lifecycle.ReasonPreempted, false: lifecycle.ReasonEvicted}[marks[0].Reason == corev1.PodReasonPreemptionByScheduler]
			codes = append(codes, 0, 1)
		}
		s.exit(rapid.SampledFrom(codes).Draw(s.t, "code"), truth)
		s.pod.DeletionTimestamp, s.pod.DeletionGracePeriodSeconds = new(metav1.NewTime(s.now)), new(int64(0))
	case s.isOver():
		s.delete(rapid.SampledFrom([]string{"", "EvictionByEvictionAPI"}).Draw(s.t, "sweep"))
	default:
		s.strike()
	}
}

func (s *simulation) strike() {
	switch event := rapid.SampledFrom([]string{
		"run", "run", "succeed", "fail", "fail", "stale mark", "node lost", "", "EvictionByEvictionAPI", corev1.PodReasonPreemptionByScheduler,
	}).Draw(s.t, "event"); event {
	case "run":
		s.pod.Status.Phase = corev1.PodRunning
		running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
		s.pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: spark.DriverContainer, State: running}}
	case "succeed":
		s.exit(0, lifecycle.ReasonSucceeded)
	case "fail":
		s.exit(1, lifecycle.ReasonApplicationFailed)
	case "stale mark":
		s.mark("EvictionByEvictionAPI")
	case "node lost":
		s.pod.Status.Phase, s.truth[s.attempt()] = corev1.PodFailed, lifecycle.ReasonNodeLost
		s.delete("DeletionByPodGC")
	default:
		s.delete(event)
	}
}

// Invariants 1, 2 and 4, true verdicts, what each failure costs, and the consumers' rules, over any order of edits,
// suspensions, failures, disruptions, deadlines and crashes.
func TestAnyHistoryIsSound(t *testing.T) {
	edits := []string{
		"{suspend: true}", "{suspend: false}", "{driver: {memory: bad}}", "{driver: {memory: 1g}}", "{suspend: false, driver: {memory: 2g}}",
		"{cleanup: {afterSucceeded: 0, afterFailed: 30s}}", "{cleanup: null}", "{startDeadlineSeconds: 20}", "{activeDeadlineSeconds: 100}",
	}
	rapid.Check(t, func(t *rapid.T) {
		s := &simulation{t: t, object: object(), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), truth: map[int32]string{}}
		s.object.Generation = 0
		s.edit("{failurePolicy: {maxDisruptions: 2}, restartPolicy: {onFailureRetries: 2, onSubmissionFailureRetries: 1, type: " +
			rapid.SampledFrom([]string{"OnFailure", "Always", "Never"}).Draw(t, "policy") + "}}")
		for range 120 {
			switch rapid.IntRange(0, 11).Draw(t, "step") {
			case 0, 2, 4, 6, 8:
				s.operate()
			case 1, 3, 7:
				s.cluster()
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
		atRest := record.IsFinished() || record.Reason == lifecycle.ReasonDriverRunning || record.Phase == commonv1.PhaseSuspended
		if wake := lifecycle.ActionsFor(s.policy, record, s.facts().Driver, s.now).Wake; !atRest && wake == 0 || record.Reason == "" {
			t.Fatalf("%+v has no timer", record.Lifecycle)
		}
		if err := consumers.Judge(s.versions); err != nil {
			t.Fatal(err)
		}
	})
}
