package upgrade

import "stoker.dev/stoker/api/flink/v1beta1"

// Situation is all that the way to stop a job depends on.
type Situation struct {
	// Mode is that of the new spec. Recovering says that the same spec is to run again, through no wish of the user's.
	Mode       string
	Recovering bool
	// NewVersion says that what is to take over cannot use this one's HA data, as another version of Flink cannot.
	NewVersion bool

	// State is the job's in the JobManager's list, or empty. Answers says that there is a list.
	State   v1beta1.JobState
	Answers bool
	// Hiccup says that a JobManager which has listed the job has only just ceased to answer.
	Hiccup bool
	// Ended says that the job is over, and that its last checkpoint has been stored.
	Ended bool
	// MayHaveRun is false only if this attempt provably has not. Gone says that nobody is left to ask.
	MayHaveRun, Gone bool
	// KeepsHA says that the cluster keeps HA data where Stoker can read it, and HasHAData that this job has some.
	KeepsHA, HasHAData bool

	// Checkpointing says that the job takes checkpoints, and Retained that the newest outlives a cancellation.
	Checkpointing, Retained bool
	// TooOld says that the newest is older than an upgrade may restore, and Renewing that a young one is under way.
	TooOld, Renewing bool

	CanSavepoint, SavepointPending bool
	// Fallback lets savepoint mode stop a job that is not running as last-state mode would.
	Fallback, PreferCancel bool
}

// Choice is how to stop, or why to wait.
type Choice struct {
	Method v1beta1.StopMethod
	// Restore is empty if the method finds it, or if what is stored stands. Otherwise it is FromEmpty or FromUnknown.
	Restore v1beta1.Source
	// Wait says what for, if there is no method.
	Wait string
}

// Choose never has a stateful job start empty. Where its state cannot be found, it says so.
func Choose(s Situation) Choice {
	switch {
	case s.Mode == v1beta1.UpgradeStateless && s.Recovering && s.HasHAData && !s.Ended:
		return Choice{Method: v1beta1.StopKeepHA}
	case s.Mode == v1beta1.UpgradeStateless:
		return Choice{Method: v1beta1.StopAtOnce, Restore: v1beta1.FromEmpty}
	// HA data that outlives its job is being removed, and must not be trusted over the path.
	case s.Ended:
		return Choice{Method: v1beta1.StopAtOnce}
	case s.State.IsTerminal(), s.State == v1beta1.FlinkCancelling:
		return Choice{Wait: "the job to end and report its last checkpoint"}
	// It may start before it is stopped, and then its HA data tells.
	case !s.MayHaveRun && s.KeepsHA, s.Gone && s.HasHAData:
		return Choice{Method: v1beta1.StopKeepHA}
	case !s.MayHaveRun:
		return Choice{Method: v1beta1.StopAtOnce}
	case s.Gone, s.Answers && s.State == "" && !s.HasHAData:
		return Choice{Method: v1beta1.StopAtOnce, Restore: v1beta1.FromUnknown}
	case s.State == v1beta1.FlinkRunning:
		return chooseForRunning(s)
	case s.Mode == v1beta1.UpgradeSavepoint && s.Hiccup:
		return Choice{Wait: "the JobManager to answer again, since only then can it take a savepoint"}
	case s.Mode == v1beta1.UpgradeSavepoint && !s.Fallback && !s.NewVersion:
		return Choice{Wait: "the job to run, since only then can it take a savepoint"}
	}
	return chooseLastState(s)
}

func chooseForRunning(s Situation) Choice {
	lastState := chooseLastState(s)
	switch {
	case s.SavepointPending:
		return Choice{Wait: "a savepoint that is under way"}
	case !s.CanSavepoint && !s.Checkpointing:
		return Choice{Wait: "a folder for a savepoint, since the job takes no checkpoints"}
	case !s.CanSavepoint:
		return lastState
	case s.Mode == v1beta1.UpgradeSavepoint, s.NewVersion, !s.Checkpointing, s.TooOld && !s.Renewing, lastState.Wait != "":
		return Choice{Method: v1beta1.StopSavepoint}
	case s.TooOld:
		return Choice{Wait: "a checkpoint that is young enough"}
	}
	return lastState
}

func chooseLastState(s Situation) Choice {
	usable, listed := s.HasHAData && !s.NewVersion, s.State != ""
	switch {
	case listed && (s.PreferCancel || !usable) && (s.Retained || !s.Checkpointing):
		return Choice{Method: v1beta1.StopCancel}
	case usable:
		return Choice{Method: v1beta1.StopKeepHA}
	case listed:
		return Choice{Wait: "a chance to take a savepoint, since a cancellation would delete the job's checkpoints"}
	}
	return Choice{Wait: "the JobManager, which alone knows the job's newest checkpoint"}
}
