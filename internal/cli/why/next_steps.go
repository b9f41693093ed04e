package why

import (
	"strings"

	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/status/reasons"
)

// defaultNextStep is for a diagnosis that has no next step of its own.
const defaultNextStep = "`stoker logs {job}` and `stoker status {job}` show more."

// nextSteps holds the next step for each reason that needs no rule, because its message is the whole explanation.
var nextSteps = map[string]string{
	reasons.InvalidSpec: "Correct the manifest, and apply it again. `stoker lint -f FILE` gives the line.",
	reasons.InvalidEdit: "Correct the manifest, and apply it again. " +
		"Until then, the job keeps running with its previous spec.",
	reasons.AdmissionDenied: "Change the job so that the policy admits it, " +
		"or ask the cluster's administrator for an exception.",
	reasons.MissingReference: "Create it, or correct its name. The job then continues by itself.",
	reasons.NameTaken:        "Delete that object if nothing needs it, or rename the job.",

	reasons.OperatorDenied: "Ask an administrator to run `stoker check`, which lists what the operator lacks.",
	reasons.APIUnavailable: "Stoker tries again by itself. If this lasts, the operator's log has the error.",
	reasons.SubmitterUnavailable: "Stoker tries again by itself. " +
		"If this lasts, ask an administrator to look at the submitter.",

	reasons.Queued:      "Wait until the queue admits the job. `kubectl get workloads -n {namespace}` shows the queue.",
	reasons.Requeued:    "It runs again when Kueue admits it.",
	reasons.Deactivated: "Delete the job and apply it again to put it back in the queue.",

	reasons.SchedulingGated: "The controller that added the scheduling gate must remove it. " +
		"`kubectl get pods -n {namespace} -o yaml` names the gate.",
	reasons.ContainerNotCreated: "Fix what the kubelet reports. The kubelet tries again by itself.",
	reasons.NodeUnreachable: "Bring the node back. " +
		"If it is gone for good, delete it or taint it node.kubernetes.io/out-of-service.",

	reasons.ExecutorsFailing: "`stoker logs {job} --executors` shows the logs of the executors that still exist.",
	reasons.NoExecutors: "If the job has started its SparkSession, " +
		"`stoker logs {job}` shows why no executor starts.",
	reasons.Deleted:     "The cluster's audit log says who deleted the pod.",
	reasons.ExitUnknown: "Check the job's output. If it is incomplete, {rerun}.",
	reasons.RecordLost: "The job continues with a new attempt. " +
		"Check that the lost attempt has left no partial output.",
	reasons.DriverLost: "Turn driverFinalizer on, so that no driver pod is deleted before its outcome is stored.",

	reasons.DeadlineExceeded:      "Raise activeDeadlineSeconds, or give the job more executors.",
	reasons.StartDeadlineExceeded: "Fix what the job waited for, or raise startDeadlineSeconds.",

	reasons.NoRoomToGrow: "Add a node or quota that holds the larger pod, or make the job need less memory.",

	reasons.RunIsActive: "The next run starts once that run has ended. With concurrencyPolicy Allow, runs do not wait.",
	reasons.TooManyRuns: "The next run starts once an active run has ended. `stoker status -n {namespace}` lists them.",

	reasons.CheckpointsFailing: "Check that the pods can write to the checkpoint directory. If checkpoints expire, " +
		"remove the backpressure or raise execution.checkpointing.timeout. `stoker logs {job}` has each failure.",
	reasons.Canceled: "Stoker starts a canceled job again. To keep the job stopped, use `stoker suspend {job}`.",
	reasons.JarUnavailable: "Correct spec.job.jarURI, or make the jar available at that address. " +
		"Stoker tries again by itself.",
	reasons.SessionInUse: "Delete those jobs first.",
	jobview.ReasonDeletionBlocked: "Remove what the deletion waits for. " +
		"`stoker status {job}` lists the pods that are left.",
}

// expandPlaceholders fills in {job}, {namespace} and {rerun} in the text of a next step.
func (f *Facts) expandPlaceholders(nextStep string) string {
	return strings.NewReplacer(
		"{job}", strings.Join(append([]string{f.Name, "-n", f.Namespace}, f.RunFlag()...), " "),
		"{namespace}", f.Namespace,
		"{rerun}", f.RerunStep(),
	).Replace(nextStep)
}

// stepAfterFix returns the sentence that says what happens once the user has fixed the cause.
func (f *Facts) stepAfterFix() string {
	if f.HasEnded() || f.IsFromHistory() {
		return "Then run the job again."
	}
	return "The job then continues by itself."
}
