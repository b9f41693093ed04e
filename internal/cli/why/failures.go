package why

import (
	"cmp"
	"regexp"
	"strings"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

// These patterns match the errors of Spark, Flink, the JVM and Python.
var (
	missingClassPattern = regexp.MustCompile(
		`Failed to load (?:main )?class ([\w$.]*[\w$])|entry point class '([^']+)' was not found`)
	missingFilePattern = regexp.MustCompile(`can't open file '([^']+)'|Local jar (\S+) does not exist`)
	exceptionPattern   = regexp.MustCompile(
		`(` + regexp.QuoteMeta(diagnose.InTaskPrefix) + `)?((?:[\w$]+\.)*[\w$]+(?:Exception|Error)(?:: [^;]*|;|$))`)
)

// diagnoseOutOfMemory recognizes a pod or a JVM that ran out of memory.
func (f *Facts) diagnoseOutOfMemory(s symptom) *Diagnosis {
	field := cmp.Or(s.memoryField(), "its memory")
	isOutOfMemory := s.Reason == reasons.OutOfMemory

	switch {
	case f.isFlinkOutOfHeap(s):
		return &Diagnosis{
			Cause:    reasons.OutOfMemory,
			Summary:  "The job ran out of heap.",
			Evidence: f.logEvidence(),
			Next: "Raise spec.taskManager.resource.memory, " +
				"or spec.jobManager.resource.memory if the error is the JobManager's own.",
		}
	case isOutOfMemory && s.podRole == roleTaskManager:
		return &Diagnosis{
			Cause:   ExecutorOutOfMemory,
			Summary: "A TaskManager outgrew its memory limit.",
			Next:    "Raise spec.taskManager.resource.memory.",
		}
	case isOutOfMemory && s.isTaskFailure(), s.isExecutorOutOfMemory():
		return &Diagnosis{
			Cause:   ExecutorOutOfMemory,
			Summary: "An executor ran out of memory.",
			Next:    "Raise " + field + ", or split the data into more partitions.",
		}
	case f.isPythonWorkerKilled(s):
		return &Diagnosis{
			Cause:    ExecutorOutOfMemory,
			Summary:  "A Python worker was killed in an executor, most likely for the memory that it took.",
			Evidence: f.logEvidence(),
			Next:     "Raise the executors' memoryOverhead. If that changes nothing, look for a crash in a native library.",
		}
	case isOutOfMemory && strings.Contains(s.Message, "OutOfMemoryError"):
		return &Diagnosis{
			Cause:    s.Reason,
			Summary:  "The " + f.mainPodTitle() + " ran out of heap.",
			Evidence: f.logEvidence(),
			Next:     "Raise " + field + ", or bring less data to it.",
		}
	case isOutOfMemory:
		return &Diagnosis{
			Cause:   s.Reason,
			Summary: "The " + f.mainPodTitle() + " ran out of memory.",
			Next:    "Raise " + field + ".",
		}
	default:
		return nil
	}
}

// isFlinkOutOfHeap reports whether a Flink job failed with an OutOfMemoryError.
func (f *Facts) isFlinkOutOfHeap(s symptom) bool {
	if f.Flink == nil || !s.isApplicationFailure() {
		return false
	}
	return strings.Contains(s.Message+f.currentException()+diagnose.RootCause(f.Log, nil), "OutOfMemoryError")
}

// isPythonWorkerKilled reports whether a task failed because its Python process died. Under cgroup v1 the kernel kills
// only the largest process of a container, so the executor pod does not show OOMKilled.
func (f *Facts) isPythonWorkerKilled(s symptom) bool {
	return s.isApplicationFailure() && s.isTaskFailure() &&
		strings.Contains(f.Log, "Python worker exited unexpectedly (crashed)")
}

// disruptions says, for each reason, what happened to the pod and how to prevent it.
var disruptions = map[string]struct{ happened, prevention string }{
	reasons.Evicted:   {"was evicted from its node", "A disruption budget keeps drains off it."},
	reasons.Preempted: {"was preempted by a pod of higher priority", "A higher priority class keeps its place."},
	reasons.NodeLost:  {"was lost with its node", "Keep it off nodes that can be taken away, such as spot ones."},
}

// diagnoseDisruption recognizes a pod that was evicted, preempted or lost with its node.
func (f *Facts) diagnoseDisruption(s symptom) *Diagnosis {
	disruption, ok := disruptions[s.Reason]
	if !ok {
		return nil
	}
	diagnosis := &Diagnosis{Cause: s.Reason, Summary: f.subject(s) + " " + disruption.happened + "."}

	// The kubelet uses these words when it evicts a pod for exceeding the pod's own storage limit.
	if strings.Contains(s.Message, "exceeds the") || strings.Contains(s.Message, "exceeded its") {
		diagnosis.Next = "It went past a limit of its own. Raise that, or write less to its disk."
		return diagnosis
	}

	if f.IsFlink() && s.Reason == reasons.Evicted {
		disruption.prevention = f.flinkEvictionAdvice(s)
	}
	diagnosis.Next = "The job's code is not at fault. " + disruption.prevention
	if f.State == kinds.StateFailed && f.Flink == nil {
		diagnosis.Next += " If the job is safe to run twice, a restart policy or a failurePolicy has it run again by itself."
	}
	return diagnosis
}

// diagnoseApplicationFailure recognizes a failure of the job's own code or of its start.
func (f *Facts) diagnoseApplicationFailure(s symptom) *Diagnosis {
	if s.Reason != reasons.CouldNotStart && !s.isApplicationFailure() {
		return nil
	}
	diagnosis := &Diagnosis{Cause: s.Reason, Summary: toSentence(s.Message), Evidence: f.logEvidence()}
	if s.Reason == reasons.CouldNotStart {
		return diagnosis
	}

	diagnosis.Next = "`stoker logs {job}` has the rest."
	if f.Flink == nil && f.earlierFailedAttempt() != nil {
		diagnosis.Next = "`stoker logs {job} --previous` has the rest."
	}

	output := s.Message + "\n" + f.Log
	class, file := findMissingEntryPoint(output)
	thrown := f.findCausingException(s)
	switch {
	case f.isRestorePathMissing(output):
		diagnosis.Cause = UserException
		diagnosis.Summary = "The job cannot start, because Flink finds no complete checkpoint or savepoint at " +
			f.Flink.Restore.Path + "."
		diagnosis.Next = "Check that the JobManager can read that path. To start from another path, run " +
			f.RestoreCommand("--from PATH") + "."
	case file != "":
		diagnosis.Cause = MissingMainFile
		diagnosis.Summary = "The file " + file + " is not in the " + f.mainPodTitle() + "'s pod."
		diagnosis.Next = "Correct the path of the job's main file, or put that file into the image or on a volume."
	case class != "":
		diagnosis.Cause = MissingMainClass
		diagnosis.Summary = "The main class " + class + " is not in the job's jar."
		diagnosis.Next = "Correct the name of the class, with its package. `jar tf` lists what a jar holds."
	case thrown != nil && !s.blamesExecutor():
		diagnosis.Cause = UserException
		diagnosis.Summary = thrown.summary()
		diagnosis.Next = "Fix the job's code or its input. " + diagnosis.Next
	}
	return diagnosis
}

// findMissingEntryPoint returns the main class and the main file that the output reports as missing. Either may be "".
func findMissingEntryPoint(output string) (class, file string) {
	// Each pattern has two alternative groups, of which one is empty.
	if match := missingClassPattern.FindStringSubmatch(output); match != nil {
		class = match[1] + match[2]
	}
	if match := missingFilePattern.FindStringSubmatch(output); match != nil {
		script, jar := match[1], match[2]
		file = script
		// Spark only warns about a missing jar. That jar is the cause only if the main class is missing too.
		if jar != "" && class != "" {
			file = jar
		}
	}
	return class, file
}

// exception is a Java or Python exception that was found in a message or a log.
type exception struct {
	// text is the exception's class, followed by its message if that is known.
	text   string
	inTask bool
}

// findException returns the first exception in a text, or nil.
func findException(text string) *exception {
	match := exceptionPattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return &exception{text: match[2], inTask: match[1] != ""}
}

func (e *exception) class() string {
	class, _, _ := strings.Cut(strings.TrimSuffix(e.text, ";"), ":")
	return class
}

func (e *exception) summary() string {
	subject := "The job"
	if e.inTask {
		subject = "A task"
	}
	return subject + " failed with " + strings.TrimRight(e.text, ".;") + "."
}

// findCausingException returns the exception that caused a failure, or nil.
func (f *Facts) findCausingException(s symptom) *exception {
	reported := findException(s.Message)
	if reported == nil && s.Reason == reasons.JobRestarting {
		// The log of a restarting job often ends with an exception that only follows from the first.
		reported = findException(f.currentException())
	}
	logged := findException(diagnose.RootCause(f.Log, f.Preview.Confidential))

	switch {
	case f.Flink != nil && reported == nil:
		// For a JobManager that has crashed, the status has only the exit code.
		return logged
	case f.Flink == nil && reported != nil && logged != nil && strings.HasPrefix(logged.text, reported.class()):
		// The status of a Spark job has only the exception's class. The log also has its message.
		return logged
	default:
		return reported
	}
}
