package why

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/view"
)

var (
	memoryField     = regexp.MustCompile(`raise (spec\.[\w.]*\w|spark\.[\w.]*\w)`)
	executorsMemory = regexp.MustCompile(`\S+ (outgrew its memory limit \(OOMKilled\)|ran out of heap)`)
	absentClass     = regexp.MustCompile(`Failed to load (?:main )?class ([\w$.]*[\w$])|entry point class '([^']+)' was not found`)
	absentFile      = regexp.MustCompile(`can't open file '([^']+)'|Local jar (\S+) does not exist`)
	thrown          = regexp.MustCompile(`(in a task, )?((?:[\w$]+\.)*[\w$]+(?:Exception|Error)(?:: [^;]*|;|$))`)
)

func (f *Facts) memory(c clue) Diagnosis {
	field := "its memory"
	if match := memoryField.FindStringSubmatch(c.Message); match != nil {
		field = match[1]
	}
	isOut := c.Reason == lifecycle.ReasonOutOfMemory
	switch {
	case f.Flink != nil && c.isOfProgram() && strings.Contains(c.Message+lifecycle.RootCause(f.Log, nil), "OutOfMemoryError"):
		return Diagnosis{
			Cause: lifecycle.ReasonOutOfMemory, Summary: "The job ran out of heap.", Evidence: f.excerpt(),
			Next: "Raise spec.taskManager.resource.memory, or spec.jobManager.resource.memory if the error is the JobManager's own.",
		}
	case isOut && c.pod != nil && c.pod.Role == "taskmanager":
		return Diagnosis{Cause: ExecutorOutOfMemory, Summary: "A TaskManager outgrew its memory limit.", Next: "Raise spec.taskManager.resource.memory."}
	case isOut && strings.Contains(c.Message, "in a task, "), executorsMemory.MatchString(c.Message):
		return Diagnosis{
			Cause: ExecutorOutOfMemory, Summary: "An executor ran out of memory.", Next: "Raise " + field + ", or split the data into more partitions.",
		}
	// Under cgroup v1 the kernel kills the largest process alone, so the pod shows nothing.
	case c.isOfProgram() && strings.Contains(c.Message, "in a task, ") && strings.Contains(f.Log, "Python worker exited unexpectedly (crashed)"):
		return Diagnosis{
			Cause: ExecutorOutOfMemory, Summary: "A Python worker was killed in an executor, most likely for the memory that it took.", Evidence: f.excerpt(),
			Next: "Raise the executors' memoryOverhead. If that changes nothing, look for a crash in a native library.",
		}
	case isOut && strings.Contains(c.Message, "OutOfMemoryError"):
		return Diagnosis{
			Cause: c.Reason, Summary: "The " + f.lead() + " ran out of heap.", Evidence: f.excerpt(), Next: "Raise " + field + ", or bring less data to it.",
		}
	case isOut:
		return Diagnosis{Cause: c.Reason, Summary: "The " + f.lead() + " ran out of memory.", Next: "Raise " + field + "."}
	}
	return Diagnosis{}
}

func (f *Facts) disruption(c clue) Diagnosis {
	what, isOne := map[string]struct{ verb, guard string }{
		lifecycle.ReasonEvicted:   {"was evicted from its node", "A disruption budget keeps drains off it."},
		lifecycle.ReasonPreempted: {"was preempted by a pod of higher priority", "A higher priority class keeps its place."},
		lifecycle.ReasonNodeLost:  {"was lost with its node", "Keep it off nodes that can be taken away, such as spot ones."},
	}[c.Reason]
	if !isOne {
		return Diagnosis{}
	}
	d := Diagnosis{Cause: c.Reason, Summary: f.subject(c) + " " + what.verb + ".", Next: "The job's code is not at fault. " + what.guard}
	switch {
	case strings.Contains(c.Message, "exceeds the"), strings.Contains(c.Message, "exceeded its"):
		d.Next = "It went past a limit of its own. Raise that, or write less to its disk."
	case f.State == view.Failed && f.Flink == nil:
		d.Next += " If the job is safe to run twice, a restart policy or a failurePolicy has it run again by itself."
	}
	return d
}

// isOfProgram reports whether a clue says that the job's own process ended badly.
func (c clue) isOfProgram() bool {
	switch c.Reason {
	case lifecycle.ReasonApplicationFailed, lifecycle.ReasonSubmissionFailed, upgrade.ReasonJobManagerLost, view.ReasonJobRestarting:
		return c.pod == nil
	}
	return false
}

func (f *Facts) program(c clue) Diagnosis {
	if c.Reason == lifecycle.ReasonCouldNotStart {
		return Diagnosis{Cause: c.Reason, Summary: sentence(c.Message), Evidence: f.excerpt()}
	} else if !c.isOfProgram() {
		return Diagnosis{}
	}
	said, logs := c.Message+"\n"+f.Log, "`stoker logs JOB` has the rest."
	if failed := LastFailure(f.Job); failed != nil && failed.Number != f.Newest().Number && f.Flink == nil {
		logs = "`stoker logs JOB --previous` has the rest."
	}
	d := Diagnosis{Cause: c.Reason, Summary: sentence(c.Message), Evidence: f.excerpt(), Next: logs}
	class, file, exception := absentClass.FindStringSubmatch(said), absentFile.FindStringSubmatch(said), thrown.FindStringSubmatch(c.Message)
	if exception == nil && f.Flink != nil {
		// Of a JobManager that has crashed, the status has only the exit code.
		exception = thrown.FindStringSubmatch(lifecycle.RootCause(f.Log, f.Preview.Confidential))
	}
	switch {
	case file != nil && (class != nil || file[1] != ""):
		d.Cause, d.Summary = MissingMainFile, "The file "+file[1]+file[2]+" is not in the "+f.lead()+"'s pod."
		d.Next = "Correct the path of the job's main file, or put that file into the image or on a volume."
	case class != nil:
		d.Cause, d.Summary = MissingMainClass, "The main class "+class[1]+class[2]+" is not in the job's jar."
		d.Next = "Correct the name of the class, with its package. `jar tf` lists what a jar holds."
	case exception != nil && !strings.Contains(c.Message, "of its executors, "):
		d.Cause, d.Summary = UserException, "The job failed with "+strings.TrimRight(exception[2], ".;")+"."
		if d.Next = "Mend the job's code or its input. " + logs; exception[1] != "" {
			d.Summary = "A task failed with " + strings.TrimPrefix(d.Summary, "The job failed with ")
		}
	}
	return d
}

// stopPatience is how long a savepoint or a cancellation may take before it counts as stuck.
const stopPatience = 5 * time.Minute

func (f *Facts) isSlowToStop() bool {
	isStopping := f.Reason == upgrade.ReasonSavepointing || f.Reason == upgrade.ReasonCancelling || f.Reason == upgrade.ReasonClearing
	return isStopping && f.Flink != nil && f.Flink.Stopping != nil && f.since(f.Flink.Stopping.Time) > stopPatience
}

var awaited = regexp.MustCompile(`waiting (for .*?|to see .*?)(\. |\.?$)`)

func (f *Facts) upgrade(c clue) Diagnosis {
	const kept = "The job keeps its state meanwhile. "
	d := Diagnosis{Cause: UpgradeStuck}
	switch c.Reason {
	case upgrade.ReasonSavepointFailed:
		d.Summary = "The upgrade is stuck, since the job's savepoint fails."
		d.Next = kept + "Mend the cause, such as the folder for savepoints, and it is tried again. With upgradeMode last-state it needs no savepoint."
	case upgrade.ReasonStopPending, UpgradeStuck:
		d.Summary = "The upgrade is stuck, since the job is slow to stop."
		if match := awaited.FindStringSubmatch(c.Message); match != nil {
			d.Summary = "The upgrade is stuck, waiting " + match[1] + "."
		}
		d.Next = kept + "`stoker logs JOB` may say what holds it up. Undoing the edit ends the wait."
	case string(v1beta1.CauseRollback):
		d.Cause, d.Summary = c.Reason, "The upgrade failed, and the job runs by its last stable spec."
		d.Next = "Correct the spec, and apply it again."
	case upgrade.ReasonStateUnknown:
		d.Cause, d.Summary = c.Reason, "The job is not started, since Stoker cannot tell where its newest state is."
		d.Next = "Set spec.job.initialSavepointPath to the checkpoint or savepoint to go on from, and spec.job.savepointRedeployNonce to a new number."
	default:
		return Diagnosis{}
	}
	if f.Flink != nil && f.Flink.Checkpoint != nil {
		last := f.Flink.Checkpoint
		d.Evidence = []Evidence{{"state", "the last checkpoint, " + f.since(last.Time.Time).String() + " ago, is at " + view.Line(cmp.Or(last.Path, "no path"))}}
	}
	return d
}
