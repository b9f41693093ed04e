package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/lifecycle"
)

// IsForeign reports whether the status is the Apache operator's, and yet to be taken over.
func (in *Input) IsForeign() bool {
	return in.Recorded != nil && (in.Status.Lifecycle == nil || in.Status.Lifecycle.Phase == v1beta1.PhaseNew)
}

// takeOver turns that status into a record of one attempt. It starts nothing, and stops nothing that is meant to run.
func (s *step) takeOver() {
	theirs, reconciled := s.Recorded, s.Status.ReconciliationStatus
	s.Nonces, s.Adopted, s.astir = theirs.Nonces(), true, true
	s.RolledBack = reconciled.State == v1beta1.StateRolledBack && s.Input.Stable != nil
	s.Lifecycle.Stable = s.Input.Stable != nil && !s.RolledBack && s.Input.Stable.Fingerprint == theirs.Fingerprint
	if running := s.Deployed(); running.Options.Scaling.Enabled {
		s.Status.Autoscaler = &v1beta1.Autoscaler{Overrides: running.Overrides(), ResetNonce: running.Job.AutoscalerResetNonce}
	}
	// It records a spec in its own words, and may have tuned it.
	if s.Status.ObservedGeneration == s.Generation || theirs.IsRecordOf(s.Written) {
		s.Recorded = s.Written
	}
	if s.Fingerprint = s.Recorded.Fingerprint; !s.isSessionJob() {
		s.HighAvailability, s.HAClusterID = s.Deployed().HA, s.Name
	}
	began := metav1.NewTime(time.UnixMilli(cmp.Or(reconciled.ReconciliationTimestamp, s.Now.UnixMilli())).Truncate(time.Second))
	s.Status.Attempts, s.ActiveSince = []commonv1.Attempt{{Number: max(s.ForeignAttempt, 1), StartTime: began}}, s.stamp()
	s.Phase, s.Cause, s.Restore = v1beta1.PhaseDeployed, v1beta1.CauseUpgrade, s.theirRestore(theirs.UpgradeMode())
	s.Seen = v1beta1.Seen{Start: true, Job: s.job.StartTime != ""}
	s.oweHistory()
	s.tell(eventAdopted, "taken over from the Apache operator as it stands")

	hasEnded := s.job.State.IsTerminal() || s.job.State == "SUSPENDED"
	hasManager := s.Cluster.Exists && !s.isSessionJob()
	switch {
	case theirs.Job == nil:
	// It creates a cluster before its status says so.
	case theirs.IsSuspended() && hasManager && reconciled.State != v1beta1.StateDeployed && s.Status.JobManagerDeploymentStatus == v1beta1.ManagerMissing:
		s.Seen.Job, s.job.State = false, v1beta1.FlinkReconciling
	case theirs.IsSuspended() && (hasEnded || !hasManager && !s.isSessionJob()):
		s.takeOverStopped(theirs.UpgradeMode(), reconciled.State == v1beta1.StateDeployed)
	// A JobManager that is still there is asked where the state is.
	case hasEnded && !hasManager:
		s.finish()
	case s.job.State == v1beta1.FlinkRunning, s.Lifecycle.Stable:
		s.attempt().RunningTime = &began
	}
}

// theirRestore returns what the job was started from, or once it has stopped, what it will be.
func (s *step) theirRestore(mode string) v1beta1.RestorePoint {
	path := s.job.UpgradeSavepointPath
	if last := s.job.SavepointInfo.LastSavepoint; path == "" && last != nil && s.job.State.IsTerminal() {
		path = last.Location
	}
	switch {
	case path == Sentinel:
		return v1beta1.RestorePoint{From: v1beta1.FromHA, FlinkVersion: s.Deployed().Version}
	case mode == v1beta1.UpgradeStateless:
		return v1beta1.RestorePoint{From: v1beta1.FromEmpty}
	case path != "":
		return v1beta1.RestorePoint{From: v1beta1.FromPath, Path: path}
	case s.job.State.IsTerminal():
		return v1beta1.RestorePoint{From: v1beta1.FromUnknown, Doubt: "the Apache operator has recorded no path for it"}
	}
	return v1beta1.RestorePoint{From: v1beta1.FromEmpty}
}

// takeOverStopped has what is left of a stopped job removed. The recorded mode says where its state is.
func (s *step) takeOverStopped(mode string, isSuspended bool) {
	s.Phase, s.Cause = v1beta1.PhaseClearing, map[bool]v1beta1.Cause{true: v1beta1.CauseSuspend, false: v1beta1.CauseUpgrade}[isSuspended]
	_, message := s.words(s.Cause)
	s.endAttempt(map[bool]commonv1.Outcome{true: commonv1.OutcomeSuspended, false: commonv1.OutcomeReplaced}[isSuspended], string(s.Cause), message)
	s.say(map[bool]string{true: lifecycle.ReasonSuspended, false: ReasonClearing}[isSuspended], message)
	s.Suspended = isSuspended
	// The path is then that of the start before, and only the HA data tells what has been done since.
	if mode == v1beta1.UpgradeLastState && !s.isSessionJob() {
		s.Stop = &v1beta1.Stop{Method: v1beta1.StopKeepHA, Time: *s.stamp()}
		s.doubt("the Apache operator has left its state to HA data, which Stoker does not find")
	}
}

// oweHistory makes a resource of each savepoint that only the status lists.
func (s *step) oweHistory() {
	for _, saved := range s.job.SavepointInfo.SavepointHistory {
		trigger := saved.TriggerType
		if trigger != v1beta1.TriggerPeriodic && trigger != v1beta1.TriggerUpgrade {
			trigger = v1beta1.TriggerManual
		}
		if saved.Location != "" && !slices.ContainsFunc(s.Snapshots, func(found snapshot.Summary) bool { return found.Path == saved.Location }) {
			name := fmt.Sprintf("%s-savepoint-%s-%d", s.Name, strings.ToLower(string(trigger)), saved.TimeStamp)
			s.OwedSnapshots = append(s.OwedSnapshots, v1beta1.OwedSnapshot{Name: name, Trigger: trigger, Path: saved.Location})
		}
	}
}
