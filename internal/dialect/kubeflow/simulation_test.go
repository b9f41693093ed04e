package kubeflow_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	_ "stoker.dev/stoker/test/seed"
)

// simulation is a job, its driver pods and a clock. All that the operator remembers is the job's status as JSON.
type simulation struct {
	object   *dialect.Object
	patches  []string
	now      time.Time
	pods     map[int32]*lifecycle.Driver
	launched []int32
	versions []*v1beta2.SparkApplication
}

func (s *simulation) edit(patch string) {
	s.patches = append(s.patches, patch)
	s.object.Spec = h.Spec(s.patches...)
	s.object.Generation++
	s.versions = append(s.versions, consumers.Read(s.object))
}

func (s *simulation) record() lifecycle.Record { return h.Must(kind.Open(s.object).Stored()).Record }

// store reports whether it changed the status.
func (s *simulation) store(policy lifecycle.Policy, record lifecycle.Record) bool {
	resource := kind.Open(s.object)
	before := h.Must(resource.Stored())
	report := dialect.Report{Record: record, ObservedGeneration: s.object.Generation}
	report.Conditions = lifecycle.Conditions(before.Conditions, policy, record, lifecycle.Spec{Generation: s.object.Generation}, s.now)
	if equality.Semantic.DeepEqual(before, report) {
		return false
	}
	s.object.Status = h.Must(resource.Status(report))
	s.versions = append(s.versions, consumers.Read(s.object))
	return true
}

func (s *simulation) decide() bool {
	policy, record, facts := planOf(s.object).Policy, s.record(), lifecycle.Facts{}
	for attempt, pod := range s.pods {
		if attempt == record.Newest().Number {
			facts.Driver = pod
		} else {
			facts.Leftover = "old"
		}
	}
	return s.store(policy, lifecycle.Decide(policy, record, facts, s.now))
}

func (s *simulation) launch(t *rapid.T) {
	s.decide()
	policy, record := planOf(s.object).Policy, s.record()
	if !lifecycle.ActionsFor(policy, record, s.now).Launch {
		return
	}
	attempt := record.Newest().Number
	ending := rapid.SampledFrom([]string{"stored", "stored", "operator died", "refused", "unavailable"}).Draw(t, "launch")
	if err := map[string]error{"refused": apierrors.NewBadRequest("no"), "unavailable": errors.New("timeout")}[ending]; err != nil {
		s.store(policy, lifecycle.NotLaunched(policy, record, err, s.now))
		return
	}
	if len(s.pods) > 0 || slices.Contains(s.launched, attempt) || policy.Suspend || policy.Invalid != "" {
		t.Fatalf("attempt %d is launched beside the pods %v, after %v, under %+v", attempt, s.pods, s.launched, policy)
	}
	s.launched = append(s.launched, attempt)
	s.pods[attempt] = &lifecycle.Driver{UID: types.UID(fmt.Sprint("pod-", attempt)), Reason: lifecycle.ReasonDriverPending}
	if ending == "stored" {
		s.store(policy, lifecycle.Launched(record, s.pods[attempt].UID))
	}
}

func (s *simulation) kubelet(t *rapid.T) {
	record := s.record()
	for attempt, pod := range s.pods {
		if record.IsCleared(attempt) {
			if record.IsLive(attempt) {
				t.Fatalf("the pod of attempt %d is removed before its outcome is stored", attempt)
			}
			delete(s.pods, attempt)
		} else if pod.State <= lifecycle.DriverRunning {
			pod.State = rapid.SampledFrom([]lifecycle.DriverState{lifecycle.DriverRunning, lifecycle.DriverSucceeded, lifecycle.DriverFailed}).Draw(t, "state")
			pod.Reason, pod.Message = "Simulated", "simulated"
		}
	}
}

// Invariants 1, 2 and 4, and the consumers' rules, over any order of edits, suspensions, failures and crashes.
func TestAnyHistoryIsSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &simulation{object: object(), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), pods: map[int32]*lifecycle.Driver{}}
		s.object.Generation = 0
		s.edit("{restartPolicy: {onFailureRetries: 2, onSubmissionFailureRetries: 1, type: " +
			rapid.SampledFrom([]string{"Never", "OnFailure", "Always"}).Draw(t, "policy") + "}}")
		edits := []string{"{suspend: true}", "{suspend: false}", "{driver: {memory: bad}}", "{driver: {memory: 1g}}", "{suspend: false, driver: {memory: 2g}}"}

		for range 60 {
			switch rapid.IntRange(0, 9).Draw(t, "step") {
			case 0, 1, 2, 3:
				s.launch(t)
			case 4, 5:
				s.kubelet(t)
			case 6:
				s.decide()
			case 7, 8:
				s.now = s.now.Add(time.Duration(rapid.IntRange(0, 20_000).Draw(t, "milliseconds")) * time.Millisecond)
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
		atRest := record.IsFinished() || record.Phase == commonv1.PhaseRunning || record.Phase == commonv1.PhaseSuspended
		if wake := lifecycle.ActionsFor(planOf(s.object).Policy, record, s.now).Wake; atRest == (wake > 0) || record.Reason == "" {
			t.Fatalf("%+v wakes in %s", record.Lifecycle, wake)
		}
		if err := consumers.Judge(s.versions); err != nil {
			t.Fatal(err)
		}
	})
}
