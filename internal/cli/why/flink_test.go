package why_test

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/flink/descriptors"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

func flinkFacts(status ...string) *why.Facts {
	return factsOf(descriptors.Deployment, []byte(`{"job": {"upgradeMode": "savepoint"}}`), string(h.Merge(status...)))
}

func TestOrdinaryWaitIsAProblemOnceItIsStalled(t *testing.T) {
	const waits = "Launching JobManagerPending JobPending SessionPending " +
		"Savepointing Cancelling Clearing StoppingSessionJobs UploadingJar"
	for reason := range strings.FieldsSeq(waits) {
		for _, kind := range []*kinds.Descriptor{descriptors.Deployment, descriptors.SessionJob, descriptors.BlueGreen} {
			h.Expect(
				t,
				reason+" at first",
				why.Explain(factsOf(kind, nil, statusWith("Reconciling", reason, "waiting"))).Cause,
				why.Healthy,
			)
			stalled := factsOf(kind, nil, statusWith("Stalled", reason, "waiting"))
			_, isListedAsProblem := stalled.Headline(stalled.Now)
			h.Expect(t, reason+" when stalled", why.Explain(stalled).IsProblem && isListedAsProblem, true)
		}
	}
	failed := flinkFacts(
		statusWith("Failed", "Clearing", "waiting"),
		"attempts: [{number: 1, outcome: Failed, reason: StartDeadlineExceeded, message: too slow}]",
	)
	h.Expect(t, "a failed job whose pods are being removed", why.Explain(failed).Cause, "StartDeadlineExceeded")
}

func TestFlinkDeletionIsNeverHealthy(t *testing.T) {
	for _, status := range []string{
		statusWith("Reconciling", "Clearing", "waiting for the JobManager to go"),
		statusWith("Complete", "Succeeded", "finished"),
	} {
		for age, want := range map[time.Duration]string{
			time.Second: why.JobDeleting,
			time.Hour:   jobview.ReasonDeletionBlocked,
		} {
			f := flinkFacts(status)
			f.DeletionTime = &metav1.Time{Time: f.Now.Add(-age)}
			h.Expect(t, "the cause", why.Explain(f).Cause, want)
		}
	}
}

func TestFlinkAdviceNamesNoStalePathAndNoDisruptionBudget(t *testing.T) {
	const record = `lifecycle: {checkpoint: {id: 1, path: /c/job/chk-1}, 
		disruption: {reason: Evicted, message: evicted, time: '2026-01-01T12:59:00Z'}}`
	const running = `{lifecycle: {phase: Deployed}, conditions: [{type: Ready, status: 'True', reason: Running},
		{type: HighAvailabilityOff, status: 'True', message: a drain stops the job}]}`
	const stopped = "lifecycle: {phase: Stopped, restore: {from: Unknown, checkpointDirectory: /c/job}}"
	for _, c := range []struct{ status, want []string }{
		{
			[]string{statusWith("Stalled", "StateUnknown", "not started"), stopped},
			[]string{"`stoker restore pi -n team --latest`", "highest chk-N", "/c/job/"},
		},
		{
			[]string{statusWith("Reconciling", "StopPending", "waiting for the job to run")},
			[]string{"StopPending: The upgrade is stuck"},
		},
		{[]string{running}, []string{"Healthy", "a drain stops the job", "With high availability"}},
	} {
		d := why.Explain(flinkFacts(append(c.status, record)...))
		output := diagnosisText(d) + diagnosisText(d.Also[0])
		h.ExpectPhrases(t, output, c.want...)
		h.Expect(t, "bad advice in "+output, strings.Contains(output, "chk-1") || strings.Contains(output, "budget"), false)
	}
}

func TestRestartingJobIsExplainedByItsLastException(t *testing.T) {
	f := flinkFacts(
		statusWith("Reconciling", "JobRestarting", "restarting"),
		`lifecycle: {lastException: {timestamp: 1, message: a.PoisonException,
			diagnosis: {cause: ApplicationFailed, exception: a.PoisonException}}}`,
	)
	f.Log = "a.CheckpointException: Checkpoint Coordinator is suspending.\n"
	f.Progress = &jobview.Progress{Flink: &jobview.FlinkProgress{LastException: "a.PoisonException: record 7"}}
	h.ExpectPhrases(
		t,
		diagnosisText(why.Explain(f)),
		"A task failed with a.PoisonException: record 7.",
		"last exception a.PoisonException",
	)
}

func TestFailedRestoreNamesItsPathButNoSecret(t *testing.T) {
	const directory = "/checkpoints/0b7e2d6c1a5f4e3d9c8b7a6f5e4d3c2b/chk-1"
	for written, logged := range map[string]string{
		directory:                "file:" + directory,
		"s3://state" + directory: "s3://me:hush-url@state" + directory,
	} {
		f := flinkFacts(
			statusWith("Reconciling", "JobManagerLost", "exited with 1"),
			"lifecycle: {phase: Deployed, restore: {from: Path, path: '"+written+"'}}",
		)
		f.Preview.Confidential = []string{"hush-option"}
		f.Log = "Exception in thread \"main\" java.io.FileNotFoundException: " +
			"Cannot find checkpoint or savepoint file/directory '" + logged + "' with hush-option\n"
		output := diagnosisText(why.Explain(f))
		h.ExpectPhrases(t, output, "finds no complete checkpoint or savepoint at ", directory+". Check",
			directory+"' with [redacted]", "stoker restore pi -n team --from PATH")
		h.Expect(t, "a secret in "+output, strings.Contains(output, "hush"), false)
	}
}

func TestDeletedJobIsExplainedByItsStateRecord(t *testing.T) {
	for want, state := range map[string]v1beta1.RestorePoint{
		"set spec.job.initialSavepointPath to /c/job/chk-9": {From: v1beta1.FromPath, Path: "/c/job/chk-9"},
		"`stoker restore pi -n team --earlier`": {
			From: v1beta1.FromUnknown, Path: "/start", CheckpointDirectory: "/c/job",
		},
	} {
		d := why.ExplainDeleted(
			&jobview.DeletedJob{
				Kind:        "FlinkDeployment",
				Namespace:   "team",
				Name:        "pi",
				StateRecord: "stoker-state-deployment-pi",
				State:       state,
				JobField:    "spec.job",
			},
		)
		h.ExpectPhrases(t, diagnosisText(d), "JobDeleted", "stoker-state-deployment-pi", "/c/job", want)
		h.Expect(t, "the advice names the older path", strings.Contains(d.Next, "/start"), false)
	}
}
