package bluegreen

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

const (
	baseSpec = `template: {spec: {image: flink, flinkVersion: v2_1,
  jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  job: {jarURI: "local:///a.jar", upgradeMode: savepoint},
  flinkConfiguration: {state.checkpoints.dir: "s3://c", state.savepoints.dir: "s3://s"}}}`
	edited = "args: [second]"
)

// testResource is a FlinkBlueGreenDeployment whose children are as a test says.
type testResource struct {
	Input
	spec []string
}

func newTestResource() *testResource {
	return &testResource{spec: []string{baseSpec}, Input: Input{
		Object:   &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "count", UID: "uid"}},
		Children: map[v1beta1.Color]*Child{},
		Now:      time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
	}}
}

// editJob sets fields of the template's job, given in YAML.
func (r *testResource) editJob(fields string) {
	r.spec = append(r.spec, "template: {spec: {job: {"+fields+"}}}")
}

// decide stores the next status, and creates the child that the decision asks for.
func (r *testResource) decide() Outcome {
	settings := kinds.DefaultSettings()
	r.Desired = flinkplan.ReadBlueGreen(settings, r.Object, h.Merge(r.spec...))
	outcome := Decide(r.Input)
	r.Status = outcome.Status
	if child := outcome.Actions.CreateChild; child != nil {
		color := v1beta1.Color(strings.TrimPrefix(child.Name, "count-"))
		r.Children[color] = DecodeChild(settings, color, child)
	}
	return outcome
}

func (r *testResource) runs(color v1beta1.Color) {
	status := &r.Children[color].status
	status.Lifecycle = &v1beta1.Lifecycle{}
	status.JobStatus.State = v1beta1.FlinkRunning
	status.Conditions = []metav1.Condition{{Type: commonv1.ConditionReady, Status: metav1.ConditionTrue}}
}

func (r *testResource) fails(color v1beta1.Color) {
	status := &r.Children[color].status
	*status = v1beta1.FlinkDeploymentStatus{}
	status.Lifecycle = &v1beta1.Lifecycle{}
	status.LifecycleState = v1beta1.StateFailed
}

func withBlueActive() *testResource {
	r := newTestResource()
	r.decide()
	r.runs(v1beta1.Blue)
	r.decide()
	return r
}

func withSavepointRequested() *testResource {
	r := withBlueActive()
	r.editJob(edited)
	r.decide()
	return r
}

func withGreenCreated() *testResource {
	r := withSavepointRequested()
	r.Snapshot = &v1beta1.FlinkStateSnapshotStatus{State: v1beta1.SnapshotCompleted, Path: "s3://s/1"}
	r.decide()
	return r
}

// describe returns the actions other than those for the Ingress.
func describe(actions Actions) string {
	var parts []string
	if child := actions.DeleteChild; child != nil {
		parts = append(parts, "delete "+child.Name)
	}
	if actions.DeleteStateRecordOf != "" {
		parts = append(parts, "delete the record of "+actions.DeleteStateRecordOf)
	}
	if savepoint := actions.CreateSnapshot; savepoint != nil {
		parts = append(parts, "savepoint "+savepoint.Spec.JobReference.Name)
	}
	if child := actions.CreateChild; child != nil {
		path := DecodeChild(kinds.DefaultSettings(), "", child).job().InitialSavepointPath
		parts = append(parts, strings.TrimSpace("create "+child.Name+" "+path))
	}
	for _, edit := range actions.EditChildren {
		parts = append(parts, "edit "+edit.After.Name)
	}
	return strings.Join(parts, ", ")
}

func TestDecide(t *testing.T) {
	editJob := func(fields string) func(*testResource) { return func(r *testResource) { r.editJob(fields) } }
	savepointIs := func(state v1beta1.SnapshotState) func(*testResource) {
		return func(r *testResource) { r.Snapshot = &v1beta1.FlinkStateSnapshotStatus{State: state, Path: "s3://s/1"} }
	}
	leaveRecord := func(r *testResource) {
		r.StateRecords = map[v1beta1.Color]*staterecord.Record{v1beta1.Green: {State: restorepoint.FromPath("s3://s/0")}}
	}
	waitAnHour := func(r *testResource) { r.Now = r.Now.Add(time.Hour) }

	for name, c := range map[string]struct {
		given                     func() *testResource
		when                      func(*testResource)
		state, actions, stalledBy string
	}{
		"a new resource": {
			given: newTestResource, state: "TRANSITIONING_TO_BLUE", actions: "create count-blue",
		},
		"a new resource that is suspended": {
			given: newTestResource, when: editJob("state: suspended"), state: "INITIALIZING_BLUE",
		},
		"a new resource after an unreported deletion": {
			given: newTestResource, when: leaveRecord, state: "INITIALIZING_BLUE", stalledBy: reasons.StateUnknown,
		},
		"no change": {
			given: withBlueActive, state: "ACTIVE_BLUE",
		},
		"a lost status": {
			given: withBlueActive, when: func(r *testResource) { r.Status = v1beta1.BlueGreenStatus{} },
			state: "ACTIVE_BLUE",
		},
		"the active child is deleted": {
			given: withBlueActive, when: func(r *testResource) { clear(r.Children) },
			state: "INITIALIZING_BLUE", stalledBy: reasons.StateUnknown,
		},
		"an edit": {
			given: withBlueActive, when: editJob(edited), state: "SAVEPOINTING_BLUE", actions: "savepoint count-blue",
		},
		"a stateless edit": {
			given: withBlueActive, when: editJob(edited + ", upgradeMode: stateless"),
			state: "TRANSITIONING_TO_GREEN", actions: "create count-green",
		},
		"an edit of a failed job": {
			given: withBlueActive, when: func(r *testResource) { r.fails(v1beta1.Blue); r.editJob(edited) },
			state: "ACTIVE_BLUE", actions: "edit count-blue",
		},
		"a suspension": {
			given: withBlueActive, when: editJob("state: suspended"), state: "ACTIVE_BLUE", actions: "edit count-blue",
		},
		"a redeploy": {
			given: withBlueActive, when: editJob("savepointRedeployNonce: 1, initialSavepointPath: 's3://s/0'"),
			state: "TRANSITIONING_TO_GREEN", actions: "create count-green s3://s/0",
		},
		"a redeploy without a path": {
			given: withBlueActive, when: editJob("savepointRedeployNonce: 1"),
			state: "ACTIVE_BLUE", stalledBy: reasons.SwitchAborted,
		},
		"an old state record of green": {
			given: withSavepointRequested, when: leaveRecord,
			state: "SAVEPOINTING_BLUE", actions: "delete the record of count-green",
		},
		"the savepoint completes": {
			given: withSavepointRequested, when: savepointIs(v1beta1.SnapshotCompleted),
			state: "TRANSITIONING_TO_GREEN", actions: "create count-green s3://s/1",
		},
		"the savepoint fails": {
			given: withSavepointRequested, when: savepointIs(v1beta1.SnapshotFailed),
			state: "ACTIVE_BLUE", stalledBy: reasons.SwitchAborted,
		},
		"the edit is reverted": {
			given: withSavepointRequested, when: editJob("args: null"), state: "ACTIVE_BLUE",
		},
		"green runs": {
			given: withGreenCreated, when: func(r *testResource) { r.runs(v1beta1.Green) },
			state: "TRANSITIONING_TO_GREEN", actions: "delete count-blue",
		},
		"blue is gone": {
			given: withGreenCreated, when: func(r *testResource) { r.runs(v1beta1.Green); delete(r.Children, v1beta1.Blue) },
			state: "ACTIVE_GREEN",
		},
		"green fails": {
			given: withGreenCreated, when: func(r *testResource) { r.fails(v1beta1.Green) },
			state: "ACTIVE_BLUE", actions: "edit count-green", stalledBy: reasons.SwitchAborted,
		},
		"green does not run in time": {
			given: withGreenCreated, when: waitAnHour,
			state: "ACTIVE_BLUE", actions: "edit count-green", stalledBy: reasons.SwitchAborted,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.given()
			if c.when != nil {
				c.when(r)
			}
			outcome := r.decide()

			var stalledBy string
			if stalled := meta.FindStatusCondition(outcome.Status.Conditions, commonv1.ConditionStalled); stalled != nil {
				stalledBy = stalled.Reason
			}
			h.Expect(t, "the state", outcome.Status.BlueGreenState, c.state)
			h.Expect(t, "the actions", describe(outcome.Actions), c.actions)
			h.Expect(t, "the reason of Stalled", stalledBy, c.stalledBy)
		})
	}
}
