//go:build integration

package flink_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/descriptors"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func blueGreenOption(key, value string) string {
	return fmt.Sprintf("configuration: {%sbluegreen.%s: %q}", testenv.OperatorKeyPrefix, key, value)
}

func TestColorsTakeTurns(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen()
	env.AwaitIngressBackend("count-blue-rest")
	h.Expect(
		t, "labels", fmt.Sprint(blueGreen.Color(v1beta1.Blue).Read().Labels),
		"map[flink/blue-green-deployment-type:BLUE team:data]",
	)
	env.ExpectArgoCDHealth(descriptors.BlueGreen, "count", "Healthy")

	blueGreen.Edit(blueGreenOption("deployment-deletion.delay", "1 h"))
	blueGreen.EditTemplate(testenv.SpecSecondJob)
	both := blueGreen.AwaitStatus("overlapping", testenv.HasBlueGreenReason("Overlapping"))
	h.Expect(t, "state", both.BlueGreenState+" "+string(both.JobStatus.State), "TRANSITIONING_TO_GREEN RECONCILING")
	h.Expect(t, "timestamps", both.AbortTimestamp != "" && both.DeploymentReadyTimestamp != "", true)
	h.Expect(t, "the Ingress", env.IngressBackend(), "count-blue-rest")
	h.Expect(
		t, "green's path", blueGreen.Color(v1beta1.Green).Read().Spec.Job.InitialSavepointPath,
		env.Snapshots()[0].Status.Path,
	)
	env.ExpectArgoCDHealth(descriptors.BlueGreen, "count", "Progressing")

	blueGreen.Edit(blueGreenOption("deployment-deletion.delay", "0"))
	done := blueGreen.AwaitServing(v1beta1.Green)
	h.Expect(
		t, "what is left of the switch", done.AbortTimestamp+done.DeploymentReadyTimestamp+done.SavepointTriggerID, "",
	)
	env.AwaitIngressBackend("count-green-rest")
	h.Expect(t, "blue", blueGreen.Color(v1beta1.Blue).Read().UID, "")

	// At once, while the record of the last blue is still there.
	blueGreen.EditTemplate("restartNonce: 1")
	blueGreen.AwaitServing(v1beta1.Blue)
	blueGreen.Edit("ingress: null")
	env.AwaitIngressBackend("")
	env.ExpectOverlappingStarts("first empty, second, second", 2)

	blueGreen.Remove()
	blueGreen.Color(v1beta1.Blue).AwaitGone()
}

func TestEditsThatStartNoSwitch(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen()
	blueGreen.EditTemplate("job: {savepointTriggerNonce: 1}")
	env.AwaitThat("the savepoint", func() bool { return env.Storage.History().Savepoints == 1 })

	blueGreen.EditTemplate("{flinkVersion: v0, " + testenv.SpecSecondJob + "}")
	refused := blueGreen.AwaitStatus("refused", func(s *v1beta1.BlueGreenStatus) bool { return s.Error != "" })
	h.ExpectPhrases(t, refused.Error, "spec.template.spec.flinkVersion")
	h.Expect(t, "ready", meta.IsStatusConditionTrue(refused.Conditions, "Ready"), true)

	blueGreen.EditTemplate("{flinkVersion: v1_20, job: {state: suspended}}")
	h.Expect(
		t, "state", blueGreen.AwaitStatus("suspended", testenv.HasBlueGreenReason("Suspended")).JobStatus.State,
		"SUSPENDED",
	)
	env.ExpectArgoCDHealth(descriptors.BlueGreen, "count", "Suspended")
	blueGreen.EditTemplate(testenv.SpecRunning)
	blueGreen.AwaitServing(v1beta1.Blue)
	env.ExpectStarts("first empty, second", 2)
}

func TestSwitchIsGivenUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		edit, waitsFor, says string
		savepoints           int
	}{
		"the job fails": {testenv.SpecBrokenJob, "", "IllegalStateException", 1},
		"the job never runs": {
			"job: {args: [second, " + fakejobmanager.StaysPending + "]}", "count-green to run",
			"after 10m0s it was still waiting for count-green to run", 1,
		},
		"no savepoint comes": {
			"flinkConfiguration: {state.savepoints.dir: '" + fakejobmanager.Unwritable + "'}", "a savepoint", "savepoint", 0,
		},
		"the name is taken":     {testenv.SpecSecondJob, "already exists", "already exists", 1},
		"a redeploy lacks path": {"job: {savepointRedeployNonce: 1}", "", "has no savepoint to redeploy from", 0},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.NewFlink(t)
			blueGreen := env.RunBlueGreen()
			if name == "the name is taken" {
				blueGreen.Color(v1beta1.Green).Apply(testenv.SpecCluster, testenv.SpecApplication, testenv.SpecSuspended)
			}
			blueGreen.EditTemplate(c.edit)
			if c.waitsFor != "" {
				blueGreen.AwaitStatus(
					"waiting",
					func(s *v1beta1.BlueGreenStatus) bool { return strings.Contains(s.Lifecycle.Message, c.waitsFor) },
				)
				env.Operator.ClockOffset.Store(int64(11 * time.Minute))
			}
			aborted := blueGreen.AwaitAborted()
			h.Expect(
				t, "state", aborted.BlueGreenState+" "+string(aborted.JobStatus.State)+aborted.AbortTimestamp,
				"ACTIVE_BLUE FAILING",
			)
			h.ExpectPhrases(t, aborted.Error, c.says)
			env.AwaitEvent("count", "SwitchAborted", c.says)
			env.ExpectArgoCDHealth(descriptors.BlueGreen, "count", "Degraded")
			if c.savepoints > 0 {
				blueGreen.Color(v1beta1.Green).AwaitReason("Suspended")
			}
			h.Expect(t, "the Ingress", env.IngressBackend(), "count-blue-rest")
			blueGreen.Color(v1beta1.Blue).AwaitRunning(1)
			env.ExpectOverlappingStarts("first empty", c.savepoints)
		})
	}
}

func TestAfterAnAbortTheOldSpecServesUntilTheNextEdit(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen()
	blueGreen.EditTemplate(testenv.SpecBrokenJob)
	blueGreen.AwaitAborted()
	blueGreen.EditTemplate(testenv.SpecSuspended)
	blueGreen.Color(v1beta1.Blue).AwaitReason("Suspended")
	blueGreen.EditTemplate(testenv.SpecRunning)
	blueGreen.Color(v1beta1.Blue).AwaitRunning(2)

	blueGreen.EditTemplate("job: {args: [third]}")
	blueGreen.AwaitServing(v1beta1.Green)
	env.ExpectOverlappingStarts("first empty, first, third", 3)
}

func TestEditsDuringASwitch(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen()
	pending := func(word string) {
		blueGreen.EditTemplate("job: {args: [" + word + ", " + fakejobmanager.StaysPending + "]}")
		blueGreen.AwaitStatus(
			"starting",
			func(s *v1beta1.BlueGreenStatus) bool { return strings.Contains(s.Lifecycle.Message, "tasks to run") },
		)
	}
	pending("second")
	blueGreen.EditTemplate("job: {args: [first]}")
	blueGreen.AwaitServing(v1beta1.Blue)
	blueGreen.Color(v1beta1.Green).AwaitReason("Suspended")

	// The incoming color takes an edit, and a suspension waits for the end.
	pending("third")
	blueGreen.EditTemplate("job: {args: [third], state: suspended}")
	h.Expect(
		t, "state", blueGreen.AwaitStatus("suspended", testenv.HasBlueGreenReason("Suspended")).BlueGreenState,
		"ACTIVE_GREEN",
	)
	env.ExpectOverlappingStarts("first empty, third", 3)
}

func TestSwitchesThatTakeNoSavepoint(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen("job: {savepointTriggerNonce: 1}")
	blueGreen.EditTemplate("job: {savepointTriggerNonce: 2}")
	env.AwaitThat("a savepoint", func() bool { return len(env.Snapshots()) == 1 && env.Snapshots()[0].Status.Path != "" })
	blueGreen.EditTemplate(
		fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}", env.Snapshots()[0].Status.Path),
	)
	blueGreen.AwaitServing(v1beta1.Green)
	blueGreen.EditTemplate("job: {upgradeMode: stateless, args: [second]}")
	blueGreen.AwaitServing(v1beta1.Blue)
	env.ExpectOverlappingStarts("first empty, first, second empty", 1)
}

func TestJobThatHasFailedIsUpgradedInPlaceWithItsState(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen()
	env.JobManagerOf("count-blue").Checkpoint()
	env.JobManagerOf("count-blue").End("FAILED", "")
	blueGreen.AwaitStatus(
		"failed", func(s *v1beta1.BlueGreenStatus) bool { return meta.IsStatusConditionTrue(s.Conditions, "Failed") },
	)
	blueGreen.EditTemplate(testenv.SpecSecondJob)
	blueGreen.AwaitServing(v1beta1.Blue)
	env.ExpectStarts("first empty, second", 0)
}

func TestBlueGreenWhoseColorHasGoneDoesNotStartEmpty(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.RunBlueGreen()
	env.JobManagerOf("count-blue").Checkpoint()
	blueGreen.Color(v1beta1.Blue).Remove()
	blueGreen.Color(v1beta1.Blue).AwaitGone()
	blueGreen.AwaitStatus("asking", testenv.HasBlueGreenReason("StateUnknown"))
	blueGreen.EditTemplate(fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}",
		env.ConfigMap("stoker-state-deployment-count-blue").Annotations["stoker.dev/restore-point"]))
	blueGreen.AwaitServing(v1beta1.Blue)
	env.ExpectStarts("first empty, first", 0)
}

func TestFirstStartThatIsLateSaysSoAndGoesOn(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen := env.BlueGreen()
	blueGreen.Apply(testenv.BlueGreenSpec("job: {args: [first, " + fakejobmanager.StaysPending + "]}"))
	blueGreen.AwaitStatus("starting", testenv.HasBlueGreenReason("Starting"))
	env.Operator.ClockOffset.Store(int64(11 * time.Minute))
	blueGreen.AwaitStatus("late", testenv.HasBlueGreenReason("StartDeadlineExceeded"))
	blueGreen.EditTemplate("job: {args: [first]}")
	blueGreen.AwaitServing(v1beta1.Blue)
}

func TestIncomingColorHasTheAutoscalersParallelism(t *testing.T) {
	env := testenv.NewFlink(t)
	env.Storage.SetLoad(3)
	blueGreen := env.RunBlueGreen(testenv.SpecAutoscaler)
	blueGreen.Color(v1beta1.Blue).Await(
		"scaled",
		func(s *h.FlinkStatus) bool {
			return h.RunsAttempt(2)(s) && s.Autoscaler.Overrides[fakejobmanager.Vertex] == 4
		},
	)
	blueGreen.EditTemplate(testenv.SpecSecondJob)
	blueGreen.AwaitServing(v1beta1.Green)
	h.Expect(t, "parallelism", env.JobManagerOf("count-green").Parallelism(), 4)
	blueGreen.Color(v1beta1.Green).AwaitRunning(1)
}

func TestBlueGreenOfThePreviousOperatorIsTakenOver(t *testing.T) {
	env := testenv.NewFlink(t)
	blueGreen, spec := env.BlueGreen(), []string{testenv.SpecCluster, testenv.SpecApplication, testenv.SpecCheckpoints}
	blueGreen.ApplyHidden(testenv.BlueGreenSpec())
	const previousOperatorsDefaults = "{jobManager: {replicas: 1}, " +
		"job: {parallelism: 0, initialSavepointPath: 's3://savepoints/long-gone'}}"
	child := blueGreen.Color(v1beta1.Green).ApplyHidden(append(spec, previousOperatorsDefaults)...)
	owned := h.JSON(
		fmt.Sprintf(
			`metadata: {labels: {%s: GREEN},
		ownerReferences: [{apiVersion: %s, kind: FlinkBlueGreenDeployment, name: count, uid: %s}]}`,
			v1beta1.LabelColor,
			v1beta1.GroupVersion,
			blueGreen.Read().UID,
		),
	)
	h.Check(t, testenv.Cluster.Patch(t.Context(), child.Object(), h.MergePatch(owned)))
	env.DeployAsPreviousOperator(child, spec...)
	child.HandOverToStoker(h.ApacheStatus(h.ApacheFirstRecord(spec...), testenv.PreviousOperatorJobID))
	blueGreen.HandOverToStoker(
		`{blueGreenState: ACTIVE_GREEN, jobStatus: {state: RUNNING}, abortTimestamp: "1970-01-01T00:00:00Z"}`,
	)
	blueGreen.AwaitServing(v1beta1.Green)
	child.AwaitRunning(1)
	env.ExpectOverlappingStarts("first empty", 0)

	blueGreen.EditTemplate(testenv.SpecSecondJob)
	blueGreen.AwaitServing(v1beta1.Blue)
	env.ExpectOverlappingStarts("first empty, second", 1)
}
