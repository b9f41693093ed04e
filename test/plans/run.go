package plans

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	h "stoker.dev/stoker/test/harness"
)

// Run takes a job through its life as the controller does, with the test's facts in a cluster's place. All that it
// remembers goes through the job's status.
type Run struct {
	T      *testing.T
	Kind   *dialect.Kind
	Object *dialect.Object
	Shelf  dialect.Shelf
	Facts  lifecycle.Facts
	Now    time.Time
	// Refusal is what a launch meets, if it is not nil.
	Refusal error
	// Pod is the status of the driver's.
	Pod *corev1.PodStatus

	Plan   dialect.Plan
	Report dialect.Report
	Events []string
}

// Start returns a run that has made no pass yet.
func Start(t *testing.T, kind *dialect.Kind, patches ...string) *Run {
	return &Run{T: t, Kind: kind, Object: Object(kind, patches...), Now: created}
}

// Edit patches the spec.
func (r *Run) Edit(patch string) *Run {
	r.Object.Spec = h.Patched(string(r.Object.Spec), patch)
	r.Object.Generation++
	return r.Settle()
}

// Wait moves the clock.
func (r *Run) Wait(by time.Duration) *Run {
	r.Now = r.Now.Add(by)
	return r.Settle()
}

// Driver changes what the driver pod says.
func (r *Run) Driver(driver lifecycle.Driver) *Run {
	driver.UID, r.Facts.Driver = r.Facts.Driver.UID, &driver
	return r.Settle()
}

// The usual things for a driver pod to say.
var (
	Ready     = lifecycle.Driver{State: lifecycle.DriverRunning, Reason: lifecycle.ReasonDriverRunning, Message: "runs", Ready: true, SparkReady: true}
	Succeeded = lifecycle.Driver{State: lifecycle.DriverSucceeded, Reason: lifecycle.ReasonSucceeded, Message: "done"}
	Crashed   = lifecycle.Driver{State: lifecycle.DriverFailed, Reason: lifecycle.ReasonApplicationFailed, Message: "exit 1"}
	Evicted   = lifecycle.Driver{State: lifecycle.DriverFailed, Reason: lifecycle.ReasonEvicted, Message: "drained", Disrupted: true}
)

// Settle makes passes until one changes nothing.
func (r *Run) Settle() *Run {
	r.T.Helper()
	for range 20 {
		before := string(r.Object.Status)
		if r.pass(); string(r.Object.Status) == before {
			return r
		}
	}
	r.T.Fatalf("the job does not settle: %s", r.Object.Status)
	return r
}

func (r *Run) pass() {
	settings := dialect.DefaultSettings()
	resource := r.Kind.Open(settings, r.Object)
	r.Report = h.Must(resource.Stored())
	record := r.Report.Record
	if referrer, refers := resource.(dialect.Referrer); refers && !record.IsFinished() {
		referrer.Resolve(r.Shelf)
	}
	plan := func() {
		r.Plan = r.Kind.Plan(settings, r.Object, resource, dialect.AttemptOf(r.Object, record.Newest()))
	}
	plan()
	if legacy := r.Report.Legacy; legacy != nil && (legacy.Phase != "" || r.Facts.Driver != nil) {
		var driver *lifecycle.LegacyDriver
		if r.Facts.Driver != nil {
			driver = &lifecycle.LegacyDriver{UID: r.Facts.Driver.UID, Name: legacy.DriverPod, Created: r.Now}
		}
		record = lifecycle.Adopt(r.Plan.Policy, *legacy, driver, 1, r.Now)
		r.Report.Record = record
	}
	record = lifecycle.Decide(r.Plan.Policy, record, r.Facts, r.Now)
	plan()
	r.store(resource, record)
	if record.IsCleared(record.Newest().Number) {
		r.Facts.Driver = nil
	}
	switch {
	case !lifecycle.ActionsFor(r.Plan.Policy, record, r.Facts.Driver, r.Now).Launch, r.Plan.Objects == nil:
	case r.Refusal != nil:
		r.store(resource, lifecycle.NotLaunched(r.Plan.Policy, record, r.Refusal, r.Now))
	default:
		uid := types.UID(fmt.Sprint("pod-", record.Newest().Number))
		r.Facts.Driver = &lifecycle.Driver{UID: uid, Reason: lifecycle.ReasonDriverPending, Message: "waits"}
		r.store(resource, lifecycle.Launched(r.Plan.Policy, record, uid, r.Now))
	}
}

func (r *Run) store(resource dialect.Resource, record lifecycle.Record) {
	next := dialect.Report{Record: record, ObservedGeneration: r.Object.Generation}
	next.Conditions = lifecycle.Conditions(r.Report.Conditions, r.Plan.Policy, record, lifecycle.Notes{Generation: r.Object.Generation}, r.Now)
	r.Object.Status = h.Must(resource.Status(next, dialect.Moment{Now: r.Now, Stored: r.Object.Status, Driver: r.Pod}))
	for _, event := range resource.Events(r.Report, next) {
		r.Events = append(r.Events, event.Reason)
	}
	r.Report = next
	reread := h.Must(r.Kind.Open(dialect.DefaultSettings(), r.Object).Stored())
	if diff := cmp.Diff(Text(next.Record), Text(reread.Record)); diff != "" {
		r.T.Fatalf("the record does not survive its status (-written +read):\n%s", diff)
	}
}

// Condition returns the reason of one that is true, or nothing.
func (r *Run) Condition(kind string) string {
	for _, condition := range r.Report.Conditions {
		if condition.Type == kind && condition.Status == "True" {
			return condition.Reason
		}
	}
	return ""
}
