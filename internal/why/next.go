package why

import (
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
)

const usualNextStep = "`stoker logs JOB` and `stoker status JOB` show more."

// nextSteps is for the reasons whose message is the whole explanation.
var nextSteps = map[string]string{
	lifecycle.ReasonInvalidSpec:           "Correct the manifest, and apply it again. `stoker lint -f FILE` gives the line.",
	lifecycle.ReasonInvalidEdit:           "Correct the manifest, and apply it again. The job runs on meanwhile.",
	lifecycle.ReasonAdmissionDenied:       "Change the job so that the policy admits it, or ask the cluster's administrator for an exception.",
	lifecycle.ReasonMissingReference:      "Create it, or correct its name. The job then goes on by itself.",
	lifecycle.ReasonNameTaken:             "Delete that object if nothing needs it, or rename the job.",
	lifecycle.ReasonOperatorDenied:        "Ask an administrator to run `stoker check`, which lists what the operator lacks.",
	lifecycle.ReasonAPIUnavailable:        "Stoker tries again by itself. If this lasts, the operator's log has the error.",
	lifecycle.ReasonSubmitterUnavailable:  "Stoker tries again by itself. If this lasts, ask an administrator to look at the submitter.",
	lifecycle.ReasonQueued:                "Wait for its turn. `kubectl get workloads` shows the queue.",
	lifecycle.ReasonRequeued:              "It runs again when Kueue admits it.",
	lifecycle.ReasonDeactivated:           "Delete the job and apply it again to queue it anew.",
	lifecycle.ReasonSchedulingGated:       "Whoever put the gate on the pod removes it. `kubectl get pod -o yaml` names the gate.",
	lifecycle.ReasonContainerFailed:       "Mend what the kubelet names. It tries again by itself.",
	lifecycle.ReasonNodeUnreachable:       "Bring the node back. If it is gone for good, delete it or taint it node.kubernetes.io/out-of-service.",
	lifecycle.ReasonExecutorsFailing:      "`stoker logs JOB --executors` shows the logs of those that are left.",
	lifecycle.ReasonDeleted:               "The cluster's audit log says who deleted the pod.",
	lifecycle.ReasonDriverLost:            "Turn driverFinalizer on, so that no driver can go before its outcome is stored.",
	lifecycle.ReasonDeadlineExceeded:      "Raise activeDeadlineSeconds, or give the job more to work with.",
	lifecycle.ReasonStartDeadlineExceeded: "Mend what it waited for, or give it longer.",
	schedule.ReasonRunIsActive:            "The tick runs once that run has ended. Under concurrencyPolicy Allow it would not wait.",
	schedule.ReasonTooManyRuns:            "The tick runs once a run has ended. `stoker status` lists them.",
	upgrade.ReasonCanceled:                "Change spec.restartNonce to start it again.",
	upgrade.ReasonSessionInUse:            "Delete those jobs first.",
}
