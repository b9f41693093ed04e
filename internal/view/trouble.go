package view

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
)

// usual holds the reasons of a job that is doing as it should.
var usual = []string{
	"", lifecycle.ReasonLaunching, lifecycle.ReasonDriverPending, lifecycle.ReasonDriverRunning, lifecycle.ReasonSucceeded, lifecycle.ReasonSpecChanged,
	lifecycle.ReasonRestarting, lifecycle.ReasonDriverTerminating, lifecycle.ReasonExecutorsTerminating, lifecycle.ReasonSuspended,
	lifecycle.ReasonResuming, lifecycle.ReasonServerNotReady, schedule.ReasonScheduled, fleet.ReasonReady, fleet.ReasonRollingOut, fleet.ReasonNotReady,
	upgrade.ReasonRunning, upgrade.ReasonJobManagerPending, upgrade.ReasonJobPending, upgrade.ReasonSessionPending, upgrade.ReasonSavepointing,
	upgrade.ReasonCancelling, upgrade.ReasonClearing, string(v1beta1.CauseRedeploy), "TriggerPending", "InProgress",
}

// IsUsual reports whether a reason is no cause for concern.
func IsUsual(reason string) bool { return slices.Contains(usual, reason) }

// ReasonJobRestarting is for a Flink job that Flink itself restarts.
const ReasonJobRestarting = "JobRestarting"

// Patience is how long an operator that watches a job may take to write its status.
const Patience = 15 * time.Second

// Troubles returns what the status says is wrong, the gravest first.
func (j *Job) Troubles() (troubles []lifecycle.Trouble) {
	if j.State != Succeeded && !IsUsual(j.Reason) {
		troubles = append(troubles, lifecycle.Trouble{Reason: j.Reason, Message: j.Message})
	}
	// Flink restarts a job that throws for as long as its strategy says, which by default is for ever.
	if f := j.Flink; f != nil && !j.HasEnded() && (f.JobState == "RESTARTING" || f.JobState == "FAILING") {
		troubles = append(troubles, lifecycle.Trouble{Reason: ReasonJobRestarting, Message: "Flink is restarting the job after a failure"})
	}
	for _, kind := range []string{
		commonv1.ConditionStalled, commonv1.ConditionExecutorsDegraded, commonv1.ConditionWaiting, commonv1.ConditionPermissionsMissing,
	} {
		// Stalled repeats the reason of a failure.
		if condition := j.Holds(kind); condition != nil && (kind != commonv1.ConditionStalled || condition.Reason != j.Reason) {
			troubles = append(troubles, lifecycle.Trouble{Reason: condition.Reason, Message: condition.Message})
		}
	}
	return troubles
}

// preamble would fill a narrow column before the error that follows it.
var preamble = regexp.MustCompile(`^driver container failed with ExitCode: \d+, Reason: Error: `)

// Headline returns the one thing to say of the job in a list, and whether that is a trouble.
func (j *Job) Headline(now time.Time) (lifecycle.Trouble, bool) {
	if troubles := j.Troubles(); len(troubles) > 0 && j.State != Succeeded {
		return lifecycle.Trouble{Reason: troubles[0].Reason, Message: preamble.ReplaceAllString(troubles[0].Message, "")}, true
	} else if j.State == New && now.Sub(j.Created.Time) > Patience {
		return lifecycle.Trouble{Reason: "NotSeen", Message: "no operator has looked at it"}, true
	}
	return lifecycle.Trouble{Reason: j.Reason, Message: j.Message}, false
}

// IsDisruption reports whether a reason says that the cluster ended a pod, through no fault of the job's.
func IsDisruption(reason string) bool {
	return slices.Contains([]string{lifecycle.ReasonEvicted, lifecycle.ReasonPreempted, lifecycle.ReasonNodeLost}, reason)
}

// Line makes one line of a job's text, with nothing in it that a terminal would act on.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, strings.ReplaceAll(text, "\t", "    "))
}
