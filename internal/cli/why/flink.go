package why

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/cli/jobview"
	"stoker.dev/stoker/internal/flink/jobstatus"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// stopTimeout is how long a savepoint or a cancellation may take before it counts as stuck.
const stopTimeout = 5 * time.Minute

// ExplainDeleted says where a deleted Flink job left its state.
func ExplainDeleted(job *jobview.DeletedJob) Diagnosis {
	return Diagnosis{
		Cause:   JobDeleted,
		Summary: fmt.Sprintf("The %s %s has been deleted.", job.Kind, job.Name),
		Evidence: []Evidence{
			{"record", "the ConfigMap " + job.StateRecord},
			{"state", jobview.SanitizeLine(restorepoint.Describe(job.State))},
		},
		Next: jobview.SanitizeLine(job.RecreateInstructions()),
	}
}

// isSlowToStop reports whether Stoker has been stopping a Flink job for longer than stopTimeout, other than to delete
// it.
func (f *Facts) isSlowToStop() bool {
	if f.Flink == nil || f.Flink.StoppingSince == nil || f.IsFlinkDeletion() {
		return false
	}
	isStopping := f.Reason == reasons.Savepointing || f.Reason == reasons.Cancelling || f.Reason == reasons.Clearing
	return isStopping && f.since(f.Flink.StoppingSince.Time) > stopTimeout
}

// diagnoseUpgrade recognizes an upgrade of a Flink job that is stuck or was rolled back, and a job whose state is
// unknown.
func (f *Facts) diagnoseUpgrade(s symptom) *Diagnosis {
	const stateIsKept = "The job keeps its state meanwhile. "

	diagnosis := &Diagnosis{Cause: s.Reason}
	switch s.Reason {
	case reasons.SavepointFailed:
		diagnosis.Cause = UpgradeStuck
		diagnosis.Summary = "The upgrade is stuck, since the job's savepoint fails."
		diagnosis.Next = stateIsKept + "Fix the cause, such as the savepoint directory. Stoker then tries again. " +
			"With upgradeMode last-state it needs no savepoint."
	case reasons.StopPending, UpgradeStuck:
		diagnosis.Cause = UpgradeStuck
		diagnosis.Summary = "The upgrade is stuck, since the job is slow to stop."
		if wait := s.stopWait(); wait != "" {
			diagnosis.Summary = "The upgrade is stuck, waiting " + wait + "."
		}
		diagnosis.Next = stateIsKept + "`stoker logs {job}` may say what holds it up. Undoing the edit ends the wait."
	case string(v1beta1.CauseRollback):
		diagnosis.Summary = "The upgrade failed, and the job runs with its last stable spec."
		diagnosis.Next = "Correct the spec, and apply it again."
	case reasons.StateUnknown:
		diagnosis.Summary = "The job is not started, since Stoker cannot tell where its newest state is."
		diagnosis.Next = f.RestoreCommand("--latest") + " finds the newest state and starts the job from that state. " +
			"The command sets the job's initialSavepointPath and a new savepointRedeployNonce, " +
			"and also takes --from PATH or --empty."
	default:
		return nil
	}

	if f.Flink != nil && f.Flink.Checkpoint != nil && f.Flink.MayBeRunning() {
		age := f.since(f.Flink.Checkpoint.Time.Time)
		diagnosis.Evidence = []Evidence{{"state", "the last checkpoint was seen " + age.String() + " ago"}}
	}
	return diagnosis
}

// blueGreenNextStep points to the FlinkDeployment that runs the job of a FlinkBlueGreenDeployment. It returns "" if
// there is none.
func (f *Facts) blueGreenNextStep() string {
	if f.BlueGreen == nil {
		return ""
	}
	deployment := cmp.Or(f.BlueGreen.Incoming, f.BlueGreen.Serving)
	if deployment == "" {
		return ""
	}
	return f.whyCommand("flinkdeployment/"+deployment) + " explains its job."
}

// flinkEvidence returns the evidence that every diagnosis of a Flink job shows.
func (f *Facts) flinkEvidence() []Evidence {
	var evidence []Evidence
	add := func(source, text string) {
		if text != "" {
			evidence = append(evidence, Evidence{source, jobview.SanitizeLine(text)})
		}
	}

	lastException := f.DescribeLastException(f.Now)
	if f.currentException() != "" {
		lastException = f.unredactRestorePath(lastException)
	}
	add("last exception", lastException)

	if condition := f.TrueCondition(jobstatus.ConditionHighAvailabilityOff); condition != nil {
		add(condition.Type, condition.Message)
	}
	if state := f.DescribeNewestState(); !strings.Contains(f.Message, state) {
		add("state", state)
	}
	add("before the restore", f.DescribeStateBeforeRestore())
	add("earlier state", f.DescribeEarlierState())
	return evidence
}

// currentException returns the newest exception of a Flink job, unless the exception belongs to an earlier attempt.
func (f *Facts) currentException() string {
	if f.Flink == nil || f.Flink.LastException == nil {
		return ""
	}
	if f.Flink.LastException.Timestamp < f.Newest().StartTime.UnixMilli() {
		return ""
	}
	return f.Flink.LastException.Message
}

// flinkEvictionAdvice says how a Flink job survives the eviction of a pod. It does not suggest a PodDisruptionBudget,
// which would only block the drain.
func (f *Facts) flinkEvictionAdvice(s symptom) string {
	switch {
	case s.podRole == roleTaskManager:
		return "Flink replaces the TaskManager and restarts the job from its last checkpoint."
	case f.Flink != nil && f.Flink.Lifecycle.HighAvailability != "":
		return "The cluster has high availability, so a new JobManager recovers the job."
	default:
		return "With high availability, a new JobManager recovers the job by itself."
	}
}

var (
	// missingRestorePathPattern matches Flink's errors for a restore path that does not exist or has no _metadata file.
	missingRestorePathPattern = regexp.MustCompile(
		`Cannot find checkpoint or savepoint file/directory|Cannot find meta data file '_metadata'`)
	// redactedRestorePathPattern matches the path in one of those errors after the operator has redacted part of it.
	redactedRestorePathPattern = regexp.MustCompile(
		`(savepoint file/directory |'_metadata' in directory )'[^']*\[redacted\][^']*'`)
	schemeAndHostPattern = regexp.MustCompile(`^[A-Za-z][\w+.-]*:(//[^/]*)?`)
)

// isRestorePathMissing reports whether the job has a restore path, and the text says that Flink cannot find it.
func (f *Facts) isRestorePathMissing(text string) bool {
	return f.Flink != nil && f.Flink.Restore.Path != "" && missingRestorePathPattern.MatchString(text)
}

// unredactRestorePath puts the restore path back into an error from the status. The operator redacts the path there,
// because the job ID in the path looks like a secret key.
func (f *Facts) unredactRestorePath(text string) string {
	if !f.isRestorePathMissing(text) {
		return text
	}
	escapedPath := strings.ReplaceAll(f.Flink.Restore.Path, "$", "$$")
	return redactedRestorePathPattern.ReplaceAllString(text, "${1}'"+escapedPath+"'")
}

// redactLogLine removes secrets from a line of the job's log, but keeps the job's restore path. The status shows that
// path anyway, and the job ID in the path would be mistaken for a secret key.
func (f *Facts) redactLogLine(line string) string {
	path := f.restorePathWithoutHost()
	if path == "" {
		return messages.Redact(line, f.Preview.Confidential)
	}

	const placeholder = "\x00"
	maskPath := strings.NewReplacer(placeholder, " ", path, placeholder).Replace

	var confidential []string
	for _, value := range f.Preview.Confidential {
		// A value that ends with the path is the path, as in the option execution.savepoint.path.
		if masked := maskPath(value); !strings.HasSuffix(strings.TrimRight(masked, "/"), placeholder) {
			confidential = append(confidential, masked)
		}
	}
	return strings.ReplaceAll(messages.Redact(maskPath(line), confidential), placeholder, path)
}

// restorePathWithoutHost returns the restore path without the parts that can hold credentials: the host and the query.
func (f *Facts) restorePathWithoutHost() string {
	if f.Flink == nil {
		return ""
	}
	path, _, _ := strings.Cut(schemeAndHostPattern.ReplaceAllString(f.Flink.Restore.Path, ""), "?")
	return strings.TrimRight(path, "/")
}
