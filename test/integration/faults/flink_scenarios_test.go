//go:build integration

package faults_test

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// flinkScenario is a sequence of events in a Flink job's life that must end the same under every fault.
type flinkScenario struct {
	name string
	// steps is how many writes and requests to Flink the operator makes once play has armed the run.
	steps int
	// play acts as the user and as Flink.
	play func(*flinkRun)
	// starts and savepoints are what the fake JobManagers' history must show in the end.
	starts     string
	savepoints int
}

var flinkScenarios = []flinkScenario{
	{
		name:       "savepoint",
		steps:      30,
		starts:     "first empty, second",
		savepoints: 1,
		play:       upgradeOf(),
	},
	{
		name:   "last state from HA",
		steps:  21,
		starts: "first empty, second",
		play:   upgradeOf(testenv.SpecKubernetesHA, testenv.SpecLastState),
	},
	{
		name:   "last state by cancelling",
		steps:  27,
		starts: "first empty, second",
		play:   upgradeOf(testenv.SpecLastState),
	},
	{
		name:   "stateless",
		steps:  23,
		starts: "first empty, second empty",
		play:   upgradeOf(testenv.SpecKubernetesHA, testenv.SpecStateless),
	},
	{
		name:   "first start",
		steps:  16,
		starts: "first empty",
		play: func(run *flinkRun) {
			run.arm(run.Count)
			run.Count.Apply(
				testenv.SpecCluster, testenv.SpecApplication,
				"{serviceAccount: null, ingress: {template: count.example.com}}",
			)
			run.requireStatus(run.Count, "the first attempt", h.RunsAttempt(1))
		},
	},
	{
		name:   "suspend and resume",
		steps:  22,
		starts: "first empty, first",
		play: func(run *flinkRun) {
			run.RunApplication(testenv.SpecKubernetesHA, testenv.SpecLastState)
			run.arm(run.Count)
			run.Count.Edit(testenv.SpecSuspended)
			run.requireStatus(run.Count, "the suspension", testenv.InLifecycleState(v1beta1.StateSuspended))
			run.Count.Edit(testenv.SpecRunning)
			run.requireStatus(run.Count, "the second attempt", h.RunsAttempt(2))
		},
	},
	{
		name:   "rollback",
		steps:  26,
		starts: "first empty, first",
		play: func(run *flinkRun) {
			run.RunApplication(
				testenv.SpecKubernetesHA, testenv.SpecLastState,
				testenv.SpecOperatorOption("deployment.rollback.enabled", "true"),
			)
			run.firstAttempt = 2
			run.arm(run.Count)
			run.Count.Edit("job: {args: [second, " + fakejobmanager.Throws + "]}")
			run.requireStatus(run.Count, "the rollback", h.RunsAttempt(3))
		},
	},
	{
		name:   "redeploy",
		steps:  17,
		starts: "first empty, first",
		play: func(run *flinkRun) {
			// It takes no more checkpoints, so this one stays the newest.
			status := run.RunApplication(testenv.SpecKubernetesHA)
			run.JobManager().End("FAILED", "")
			run.Count.Await("failed", testenv.HasCondition("Failed"))
			run.arm(run.Count)
			run.Count.Edit(
				fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}", status.Lifecycle.Checkpoint.Path),
			)
			run.requireStatus(run.Count, "the second attempt", h.RunsAttempt(2))
		},
	},
	{
		name:   "restart of a failed job",
		steps:  22,
		starts: "first empty, first",
		play: func(run *flinkRun) {
			run.RunApplication(testenv.SpecOperatorOption("job.restart.failed", "true"), testenv.SpecSecretOption)
			run.JobManager().Checkpoint()
			run.arm(run.Count)
			run.JobManager().End("FAILED", "IllegalStateException: wrong login "+testenv.SecretValue)
			run.requireStatus(run.Count, "the second attempt", h.RunsAttempt(2))
		},
	},
	{
		name:   "recovery",
		steps:  15,
		starts: "first empty, first",
		play: func(run *flinkRun) {
			run.RunApplication(testenv.SpecKubernetesHA)
			run.Operator.Stop()
			run.Delete(run.JobManagerDeployment())
			run.AwaitThat("the pod to go", func() bool { return len(run.JobManagerPods()) == 0 })
			run.arm(run.Count)
			run.StartOperator(run.injectAtStep)
			run.requireStatus(run.Count, "the second attempt", h.RunsAttempt(2))
		},
	},
	{
		name:       "deletion with a savepoint",
		steps:      22,
		starts:     "first empty",
		savepoints: 1,
		play: func(run *flinkRun) {
			run.RunApplication(testenv.SpecKubernetesHA, testenv.SpecOperatorOption("job.savepoint-on-deletion", "true"))
			run.arm(run.Count)
			run.Count.Remove()
			run.require("the deletion", func() bool { return !run.inOutage() && run.Count.Read().UID == "" })
			run.AwaitEvent("count", "Cleanup", "s3://savepoints/savepoint-")
		},
	},
	{
		name:       "session job",
		steps:      19,
		starts:     "first empty, second",
		savepoints: 1,
		play: func(run *flinkRun) {
			job := run.CreateSessionJob("jar")
			job.AwaitRunning(1)
			run.TakeCheckpoint(job)
			run.arm(job)
			job.Edit(testenv.SpecSecondJob)
			run.requireStatus(job, "the second attempt", h.RunsAttempt(2))
		},
	},
	{
		name:       "session job under a cluster's upgrade",
		steps:      21,
		starts:     "first empty, first",
		savepoints: 1,
		play:       sessionUpgrade(false),
	},
	{
		name:       "session cluster's upgrade",
		steps:      14,
		starts:     "first empty, first",
		savepoints: 1,
		play:       sessionUpgrade(true),
	},
	{
		name:       "foreground deletion with a savepoint",
		steps:      35,
		starts:     "first empty",
		savepoints: 1,
		play: func(run *flinkRun) {
			run.RunApplication("{serviceAccount: null}")
			run.arm(run.Count)
			run.Count.Edit(testenv.SpecSavepointOnDeletion)
			run.require("the guard", func() bool { return !run.inOutage() && run.HasDeletionGuard() })
			run.DeleteFlinkDeployment(metav1.DeletePropagationForeground)
			run.require("the deletion", func() bool { return !run.inOutage() && run.Count.Read().UID == "" })
			run.AwaitEvent("count", "Cleanup", "s3://savepoints/savepoint-")
		},
	},
	{
		name:   "creation after a deletion",
		steps:  13,
		starts: "first empty, second empty",
		play: func(run *flinkRun) {
			// It takes no checkpoints, so the new job repeats nothing.
			run.RunApplication("flinkConfiguration: {execution.checkpointing.interval: null}")
			run.Count.Remove()
			run.Count.AwaitGone()
			run.AwaitThat(
				"the deletion to be noted",
				func() bool { return run.ConfigMap(testenv.StateRecordName).Annotations["stoker.dev/deleted"] != "" },
			)
			run.arm(run.Count)
			run.Count.Apply(testenv.SpecCluster, testenv.SpecApplication, testenv.SpecSecondJob)
			run.requireStatus(run.Count, "the first attempt", h.RunsAttempt(1))
		},
	},
	{
		name:   "edit of the parallelism overrides",
		steps:  6,
		starts: "first empty",
		play: func(run *flinkRun) {
			run.RunApplication(testenv.SpecAdaptiveScheduler)
			run.arm(run.Count)
			run.Count.Edit("flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: '" + fakejobmanager.Vertex + ":3'}")
			run.requireStatus(run.Count, "the accepted edit", func(s *h.FlinkStatus) bool {
				return h.RunsAttempt(1)(s) && strings.Contains(s.ReconciliationStatus.LastStableSpec, fakejobmanager.Vertex)
			})
			h.Expect(run.T, "the parallelism in Flink", run.JobManager().Parallelism(), 3)
		},
	},
	{
		name:   "takeover of a failed job",
		steps:  15,
		starts: "first empty, second",
		play: func(run *flinkRun) {
			spec := run.RunUnderPreviousOperator()
			run.JobManager().End("FAILED", "")
			run.DeleteJobManagerDeployment()
			run.arm(run.Count)
			run.Count.HandOverToStoker(h.ApacheStatus(h.ApacheFirstRecord(spec...), testenv.PreviousOperatorJobID,
				"jobStatus: {state: FAILED, upgradeSavepointPath: 's3://checkpoints/"+testenv.PreviousOperatorJobID+"/chk-1'}"))
			run.requireStatus(run.Count, "the failure", testenv.HasCondition("Failed"))
			run.Count.Edit(testenv.SpecSecondJob)
			run.requireStatus(run.Count, "the second attempt", h.RunsAttempt(2))
		},
	},
}

// upgradeOf returns the play of an upgrade of an application whose spec has those patches.
func upgradeOf(patches ...string) func(*flinkRun) {
	return func(run *flinkRun) {
		run.RunApplication(append(patches, testenv.SpecSecretOption)...)
		run.arm(run.Count)
		run.Count.Edit(testenv.SpecSecondJob)
		run.requireStatus(run.Count, "the second attempt", h.RunsAttempt(2))
	}
}

// sessionUpgrade returns the play of an upgrade of a session cluster that runs a stateful job. The faults are injected
// at the steps of either the cluster or the job.
func sessionUpgrade(atClusterSteps bool) func(*flinkRun) {
	return func(run *flinkRun) {
		job := run.CreateSessionJob("jar")
		job.AwaitRunning(1)
		run.TakeCheckpoint(job)
		if atClusterSteps {
			run.arm(run.Count)
		} else {
			run.arm(job)
		}
		run.Count.Edit("{image: newer}")
		run.requireStatus(run.Count, "the cluster's second attempt", h.RunsAttempt(2))
		run.requireStatus(job, "the job's second attempt", h.RunsAttempt(2))
	}
}

func flinkScenarioNamed(name string) flinkScenario {
	return flinkScenarios[slices.IndexFunc(flinkScenarios, func(p flinkScenario) bool { return p.name == name })]
}
