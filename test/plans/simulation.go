package plans

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

// maxReconciliations is the number of reconciliations after which a job counts as never settling.
const maxReconciliations = 20

// Common observations of a driver pod, for Simulation.SetDriver.
var (
	// Ready is a driver that is running and ready.
	Ready = lifecycle.Driver{
		State:      lifecycle.DriverRunning,
		Reason:     reasons.DriverRunning,
		Message:    "runs",
		Ready:      true,
		SparkReady: true,
	}
	// Succeeded is a driver that has exited with 0.
	Succeeded = lifecycle.Driver{State: lifecycle.DriverSucceeded, Reason: reasons.Succeeded, Message: "done"}
	// Crashed is a driver whose application has failed.
	Crashed = lifecycle.Driver{State: lifecycle.DriverFailed, Reason: reasons.ApplicationFailed, Message: "exit 1"}
	// Evicted is a driver that was evicted from its node.
	Evicted = lifecycle.Driver{
		State:     lifecycle.DriverFailed,
		Reason:    reasons.Evicted,
		Message:   "drained",
		Disrupted: true,
	}
)

// Simulation reconciles one job as the controller does, but with facts that the test sets instead of a cluster. Between
// reconciliations it remembers only what the dialect stores in the job's status.
type Simulation struct {
	T      *testing.T
	Kind   *dialect.JobKind
	Object *kinds.Object
	// Resolver holds the objects that the job can refer to.
	Resolver kinds.StaticResolver
	Facts    lifecycle.Facts
	Now      time.Time
	// LaunchError makes the creation of every driver pod fail, unless it is nil.
	LaunchError error
	// DriverPodStatus is the status of the driver pod, for the dialects that copy it to the job's status.
	DriverPodStatus *corev1.PodStatus

	// Plan is the plan of the last reconciliation.
	Plan dialect.Plan
	// Status is the status that was stored last.
	Status dialect.JobStatus
	// Events holds the reasons of all events so far.
	Events []string
}

// NewSimulation returns the simulation of a new job that has not been reconciled yet.
func NewSimulation(t *testing.T, kind *dialect.JobKind, patches ...string) *Simulation {
	return &Simulation{T: t, Kind: kind, Object: NewObject(kind.Descriptor, patches...), Now: creationTime}
}

// Edit applies a merge patch to the spec, and lets the job settle.
func (s *Simulation) Edit(patch string) *Simulation {
	s.Object.Spec = h.Patched(string(s.Object.Spec), patch)
	s.Object.Generation++
	return s.Settle()
}

// Wait advances the clock, and lets the job settle.
func (s *Simulation) Wait(duration time.Duration) *Simulation {
	s.Now = s.Now.Add(duration)
	return s.Settle()
}

// SetDriver changes the state of the existing driver pod, and lets the job settle.
func (s *Simulation) SetDriver(driver lifecycle.Driver) *Simulation {
	driver.UID = s.Facts.Driver.UID
	s.Facts.Driver = &driver
	return s.Settle()
}

// Settle reconciles the job until its status stops changing.
func (s *Simulation) Settle() *Simulation {
	s.T.Helper()
	for range maxReconciliations {
		before := string(s.Object.Status)
		s.reconcile()
		if string(s.Object.Status) == before {
			return s
		}
	}
	s.T.Fatalf("the job does not settle: %s", s.Object.Status)
	return s
}

// ConditionReason returns the reason of a condition that is true, or an empty string if the condition is not true.
func (s *Simulation) ConditionReason(conditionType string) string {
	condition := meta.FindStatusCondition(s.Status.Conditions, conditionType)
	if condition == nil || condition.Status != metav1.ConditionTrue {
		return ""
	}
	return condition.Reason
}

func (s *Simulation) reconcile() {
	resource := s.Kind.Open(kinds.DefaultSettings(), s.Object)
	s.Status = h.Must(resource.ReadStatus())
	if referrer, ok := resource.(kinds.Referrer); ok && !s.Status.Record.IsFinished() {
		referrer.Resolve(s.Resolver)
	}
	s.updatePlan(resource, &s.Status.Record)
	s.takeOverIfNeeded()

	record := lifecycle.Decide(s.Plan.Policy, s.Status.Record, s.Facts, s.Now)
	s.updatePlan(resource, &record)
	s.storeStatus(resource, record)

	if record.IsAttemptObsolete(record.LatestAttempt().Number) {
		s.Facts.Driver = nil
	}
	if lifecycle.ActionsFor(s.Plan.Policy, record, s.Facts.Driver, s.Now).Launch && s.Plan.Objects != nil {
		s.launchDriver(resource, record)
	}
}

// updatePlan plans the newest attempt of a record.
func (s *Simulation) updatePlan(resource dialect.Resource, record *lifecycle.Record) {
	attempt := dialect.AttemptOf(s.Object, record.LatestAttempt())
	s.Plan = s.Kind.Plan(kinds.DefaultSettings(), s.Object, resource, attempt)
}

// takeOverIfNeeded builds the record of a job that the previous operator has started.
func (s *Simulation) takeOverIfNeeded() {
	previous := s.Status.PreviousState
	if previous == nil || previous.Phase == "" && s.Facts.Driver == nil {
		return
	}

	var driver *lifecycle.PreviousDriver
	if s.Facts.Driver != nil {
		driver = &lifecycle.PreviousDriver{UID: s.Facts.Driver.UID, Name: previous.DriverPod, Created: s.Now}
	}
	s.Status.Record = lifecycle.TakeOver(s.Plan.Policy, *previous, driver, 1, s.Now)
}

func (s *Simulation) launchDriver(resource dialect.Resource, record lifecycle.Record) {
	if s.LaunchError != nil {
		s.storeStatus(resource, lifecycle.RecordLaunchError(s.Plan.Policy, record, s.LaunchError, s.Now))
		return
	}

	uid := types.UID(fmt.Sprint("pod-", record.LatestAttempt().Number))
	s.Facts.Driver = &lifecycle.Driver{UID: uid, Reason: reasons.DriverPending, Message: "waits"}
	s.storeStatus(resource, lifecycle.RecordLaunch(s.Plan.Policy, record, uid, s.Now))
}

// storeStatus writes a record to the job's status and collects the events. It fails the test if the dialect does not
// read the same record back.
func (s *Simulation) storeStatus(resource dialect.Resource, record lifecycle.Record) {
	notes := lifecycle.ConditionDetails{Generation: s.Object.Generation}
	next := dialect.JobStatus{
		Record:             record,
		ObservedGeneration: s.Object.Generation,
		Conditions:         lifecycle.Conditions(s.Status.Conditions, s.Plan.Policy, record, notes, s.Now),
	}
	inputs := dialect.StatusContext{Now: s.Now, Stored: s.Object.Status, Driver: s.DriverPodStatus}
	s.Object.Status = h.Must(resource.EncodeStatus(next, inputs))
	for _, event := range resource.Events(s.Status, next) {
		s.Events = append(s.Events, event.Reason)
	}
	s.Status = next

	readBack := h.Must(s.Kind.Open(kinds.DefaultSettings(), s.Object).ReadStatus())
	if diff := cmp.Diff(ToJSON(next.Record), ToJSON(readBack.Record)); diff != "" {
		s.T.Fatalf("the record changes when it is written and read (-written +read):\n%s", diff)
	}
}
