//go:build integration

package integration

import (
	"fmt"
	"strings"
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

const (
	blue, green = v1beta1.Blue, v1beta1.Green
	broken      = "job: {args: [second, " + standin.Throws + "]}"
)

type switchStatus = v1beta1.BlueGreenStatus

func (w *flinkWorld) pair() *h.BlueGreen {
	return &h.BlueGreen{Flink: *w.resource("FlinkBlueGreenDeployment", "count")}
}

func pairSpec(template ...string) string {
	return `{ingress: {template: "{{name}}.example.com"}, template: {metadata: {labels: {team: data}}, spec: ` +
		string(h.Merge(append([]string{sessionCluster, application, checkpoints}, template...)...)) + "}}"
}

func switchKey(key, value string) string {
	return fmt.Sprintf("configuration: {%sbluegreen.%s: %q}", op, key, value)
}

func (w *flinkWorld) runBlue(template ...string) *h.BlueGreen {
	w.t.Helper()
	pair := w.pair()
	pair.Apply(pairSpec(template...))
	pair.AwaitServing(blue)
	return pair
}

func switchSays(reason string) func(*switchStatus) bool {
	return func(s *switchStatus) bool { return s.Lifecycle.Reason == reason }
}

// backend returns the Service that the pair's Ingress leads to, or nothing.
func (w *flinkWorld) backend() string {
	found := &networkingv1.Ingress{}
	if plane.Get(w.t.Context(), w.key("count"), found) != nil {
		return ""
	}
	return found.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Name
}

func (w *flinkWorld) awaitBackend(service string) {
	w.t.Helper()
	w.awaitThat("the Ingress to lead to "+service, func() bool { return w.backend() == service })
}

// expectColours is expectStarts for jobs that are meant to run beside each other, and so to repeat output.
func (w *flinkWorld) expectColours(starts string, savepoints int) {
	w.t.Helper()
	history := w.storage.History()
	expect(w.t, "starts", strings.Join(history.Starts, ", "), starts)
	expect(w.t, "savepoints", history.Savepoints, savepoints)
}

func TestColoursTakeTurns(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue()
	w.awaitBackend("count-blue-rest")
	expect(t, "labels", fmt.Sprint(pair.Colour(blue).Read().Labels), "map[flink/blue-green-deployment-type:BLUE team:data]")
	w.expectHealth(flink.BlueGreen, "count", "Healthy")

	pair.Edit(switchKey("deployment-deletion.delay", "1 h"))
	pair.EditTemplate(second)
	both := pair.AwaitStatus("overlapping", switchSays("Overlapping"))
	expect(t, "state", both.BlueGreenState+" "+string(both.JobStatus.State), "TRANSITIONING_TO_GREEN RECONCILING")
	expect(t, "timestamps", both.AbortTimestamp != "" && both.DeploymentReadyTimestamp != "", true)
	expect(t, "the Ingress", w.backend(), "count-blue-rest")
	expect(t, "green's path", pair.Colour(green).Read().Spec.Job.InitialSavepointPath, w.snapshots()[0].Status.Path)
	w.expectHealth(flink.BlueGreen, "count", "Progressing")

	pair.Edit(switchKey("deployment-deletion.delay", "0"))
	done := pair.AwaitServing(green)
	expect(t, "what is left of the switch", done.AbortTimestamp+done.DeploymentReadyTimestamp+done.SavepointTriggerID, "")
	w.awaitBackend("count-green-rest")
	expect(t, "blue", pair.Colour(blue).Read().UID, "")

	// At once, while the record of the last blue is still there.
	pair.EditTemplate("restartNonce: 1")
	pair.AwaitServing(blue)
	pair.Edit("ingress: null")
	w.awaitBackend("")
	w.expectColours("first empty, second, second", 2)

	pair.Remove()
	pair.Colour(blue).AwaitGone()
}

func TestEditsThatStartNoSwitch(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue()
	pair.EditTemplate("job: {savepointTriggerNonce: 1}")
	w.awaitThat("the savepoint", func() bool { return w.storage.History().Savepoints == 1 })

	pair.EditTemplate("{flinkVersion: v0, " + second + "}")
	refused := pair.AwaitStatus("refused", func(s *switchStatus) bool { return s.Error != "" })
	expectPhrases(t, refused.Error, "spec.template.spec.flinkVersion")
	expect(t, "ready", meta.IsStatusConditionTrue(refused.Conditions, "Ready"), true)

	pair.EditTemplate("{flinkVersion: v1_20, job: {state: suspended}}")
	expect(t, "state", pair.AwaitStatus("suspended", switchSays("Suspended")).JobStatus.State, "SUSPENDED")
	w.expectHealth(flink.BlueGreen, "count", "Suspended")
	pair.EditTemplate(resume)
	pair.AwaitServing(blue)
	w.expectStarts("first empty, second", 2)
}

func TestSwitchIsGivenUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit, waitsFor, says string
		savepoints           int
	}{
		"the job fails":         {broken, "", "this jar is broken", 1},
		"the job never runs":    {"job: {args: [second, " + standin.Pends + "]}", "count-green to run", "after 10m0s it was still waiting for count-green to run", 1},
		"no savepoint comes":    {"flinkConfiguration: {state.savepoints.dir: '" + standin.Unwritable + "'}", "a savepoint", "savepoint", 0},
		"the name is taken":     {second, "already exists", "already exists", 1},
		"a redeploy lacks path": {"job: {savepointRedeployNonce: 1}", "", "has no savepoint to redeploy from", 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlinkWorld(t)
			pair := w.runBlue()
			if name == "the name is taken" {
				pair.Colour(green).Apply(sessionCluster, application, suspend)
			}
			if pair.EditTemplate(c.edit); c.waitsFor != "" {
				pair.AwaitStatus("waiting", func(s *switchStatus) bool { return strings.Contains(s.Lifecycle.Message, c.waitsFor) })
				w.operator.ahead.Store(int64(11 * time.Minute))
			}
			aborted := pair.AwaitAborted()
			expect(t, "state", aborted.BlueGreenState+" "+string(aborted.JobStatus.State)+aborted.AbortTimestamp, "ACTIVE_BLUE FAILING")
			expectPhrases(t, aborted.Error, c.says)
			w.awaitEvent("count", "SwitchAborted", c.says)
			w.expectHealth(flink.BlueGreen, "count", "Degraded")
			if c.savepoints > 0 {
				pair.Colour(green).AwaitReason("Suspended")
			}
			expect(t, "the Ingress", w.backend(), "count-blue-rest")
			pair.Colour(blue).AwaitRunning(1)
			w.expectColours("first empty", c.savepoints)
		})
	}
}

func TestAfterAnAbortTheOldSpecServesUntilTheNextEdit(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue()
	pair.EditTemplate(broken)
	pair.AwaitAborted()
	pair.EditTemplate(suspend)
	pair.Colour(blue).AwaitReason("Suspended")
	pair.EditTemplate(resume)
	pair.Colour(blue).AwaitRunning(2)

	pair.EditTemplate("job: {args: [third]}")
	pair.AwaitServing(green)
	w.expectColours("first empty, first, third", 3)
}

func TestEditsDuringASwitch(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue()
	pending := func(word string) {
		pair.EditTemplate("job: {args: [" + word + ", " + standin.Pends + "]}")
		pair.AwaitStatus("starting", func(s *switchStatus) bool { return strings.Contains(s.Lifecycle.Message, "tasks to run") })
	}
	pending("second")
	pair.EditTemplate("job: {args: [first]}")
	pair.AwaitServing(blue)
	pair.Colour(green).AwaitReason("Suspended")

	// The incoming colour takes an edit, and a suspension waits for the end.
	pending("third")
	pair.EditTemplate("job: {args: [third], state: suspended}")
	expect(t, "state", pair.AwaitStatus("suspended", switchSays("Suspended")).BlueGreenState, "ACTIVE_GREEN")
	w.expectColours("first empty, third", 3)
}

func TestSwitchesThatTakeNoSavepoint(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue("job: {savepointTriggerNonce: 1}")
	pair.EditTemplate("job: {savepointTriggerNonce: 2}")
	w.awaitThat("a savepoint", func() bool { return len(w.snapshots()) == 1 && w.snapshots()[0].Status.Path != "" })
	pair.EditTemplate(fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}", w.snapshots()[0].Status.Path))
	pair.AwaitServing(green)
	pair.EditTemplate("job: {upgradeMode: stateless, args: [second]}")
	pair.AwaitServing(blue)
	w.expectColours("first empty, first, second empty", 1)
}

func TestJobThatHasFailedIsUpgradedInPlaceWithItsState(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue()
	w.managerOf("count-blue").Checkpoint()
	w.managerOf("count-blue").End("FAILED", "")
	pair.AwaitStatus("failed", func(s *switchStatus) bool { return meta.IsStatusConditionTrue(s.Conditions, "Failed") })
	pair.EditTemplate(second)
	pair.AwaitServing(blue)
	w.expectStarts("first empty, second", 0)
}

func TestPairWhoseColourHasGoneDoesNotStartEmpty(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.runBlue()
	w.managerOf("count-blue").Checkpoint()
	pair.Colour(blue).Remove()
	pair.Colour(blue).AwaitGone()
	pair.AwaitStatus("asking", switchSays("StateUnknown"))
	pair.EditTemplate(fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}",
		w.configMap("stoker-state-deployment-count-blue").Annotations["stoker.dev/restore-point"]))
	pair.AwaitServing(blue)
	w.expectStarts("first empty, first", 0)
}

func TestFirstStartThatIsLateSaysSoAndGoesOn(t *testing.T) {
	w := newFlinkWorld(t)
	pair := w.pair()
	pair.Apply(pairSpec("job: {args: [first, " + standin.Pends + "]}"))
	pair.AwaitStatus("starting", switchSays("Starting"))
	w.operator.ahead.Store(int64(11 * time.Minute))
	pair.AwaitStatus("late", switchSays("StartDeadlineExceeded"))
	pair.EditTemplate("job: {args: [first]}")
	pair.AwaitServing(blue)
}

func TestIncomingColourHasTheAutoscalersParallelism(t *testing.T) {
	w := newFlinkWorld(t)
	w.storage.SetLoad(3)
	pair := w.runBlue(autoscaled)
	pair.Colour(blue).Await("scaled", func(s *h.FlinkStatus) bool { return h.Runs(2)(s) && s.Autoscaler.Overrides[standin.Vertex] == 4 })
	pair.EditTemplate(second)
	pair.AwaitServing(green)
	expect(t, "parallelism", w.managerOf("count-green").Parallelism(), 4)
	pair.Colour(green).AwaitRunning(1)
}

func TestPairOfTheApacheOperatorIsTakenOver(t *testing.T) {
	w := newFlinkWorld(t)
	pair, spec := w.pair(), []string{sessionCluster, application, checkpoints}
	pair.ApplyHidden(pairSpec())
	const inItsWords = "{jobManager: {replicas: 1}, job: {parallelism: 0, initialSavepointPath: 's3://savepoints/long-gone'}}"
	child := pair.Colour(green).ApplyHidden(append(spec, inItsWords)...)
	owned := h.JSON(fmt.Sprintf(`metadata: {labels: {%s: GREEN}, ownerReferences: [{apiVersion: %s, kind: FlinkBlueGreenDeployment, name: count, uid: %s}]}`,
		v1beta1.LabelColour, v1beta1.GroupVersion, pair.Read().UID))
	h.Check(t, plane.Patch(t.Context(), child.Object(), client.RawPatch(types.MergePatchType, []byte(owned))))
	w.deployAsApache(child, spec...)
	child.Reveal(h.ApacheStatus(h.ApacheRecord(spec...), theirJob))
	pair.Reveal(`{blueGreenState: ACTIVE_GREEN, jobStatus: {state: RUNNING}, abortTimestamp: "1970-01-01T00:00:00Z"}`)
	pair.AwaitServing(green)
	child.AwaitRunning(1)
	w.expectColours("first empty", 0)

	pair.EditTemplate(second)
	pair.AwaitServing(blue)
	w.expectColours("first empty, second", 1)
}
