package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose/joblog"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// Failure is the classification of a process or a job that has failed.
type Failure struct {
	// Diagnosis holds none of the job's data, and may go into a status.
	commonv1.Diagnosis
	// Ending is what the log shows. It may hold secrets and rows, and is only for those who may read the log.
	Ending joblog.Ending
	// Role is the role of the pod in which the error arose.
	Role Role
	// Rule is the rule that has decided, or nil.
	Rule *Rule
}

// isEndedBySignal reports whether an exit code is 128 plus the number of a standard signal. Flink has exit codes of its
// own above those.
func isEndedBySignal(exitCode int32) bool { return exitCode > 128 && exitCode < 160 }

var (
	// sparkTaskPattern matches an exception that Spark has passed from a task to the driver.
	sparkTaskPattern = regexp.MustCompile(`Lost task |ExecutorLostFailure|FetchFailed|thrown from the Python worker`)
	// localTaskPattern matches such an exception if the task ran in the driver's own JVM.
	localTaskPattern = regexp.MustCompile(`executor driver\)`)
	// flinkTaskPattern matches the stack trace of an exception that was thrown in a TaskManager.
	flinkTaskPattern = regexp.MustCompile(
		`Recovery is suppressed by|flink\.runtime\.taskmanager\.Task\.|\.runtime\.tasks\.|\.reader\.fetcher\.`)
	// flinkMainPattern matches the stack trace of an exception that a job's main method or the JobManager has thrown.
	flinkMainPattern = regexp.MustCompile(`Could not execute application|JobInitializationException|ClusterEntrypoint|` +
		`Exception in thread "main"|FatalExitExceptionHandler|ProgramInvocationException`)
	// errorClassPattern matches the error class that Spark puts before a message, such as [CAST_INVALID_INPUT].
	errorClassPattern = regexp.MustCompile(`(?i:spark)[\w.$]*: (\[[A-Z][A-Z0-9]*(?:[_.][A-Z0-9]+)+])`)
	// libraryPattern matches the methods of the engines, and of the libraries through which they reach other systems.
	libraryPattern = regexp.MustCompile(`^(?:org\.apache|org\.sparkproject|org\.postgresql|org\.rocksdb|io\.netty|` +
		`io\.fabric8|io\.delta|io\.grpc|com\.amazonaws|software\.amazon|com\.google|com\.azure|com\.microsoft|` +
		`com\.mysql|oracle|okhttp3|py4j)\.`)
)

// ClassifyLog says why a driver or a JobManager has failed, from the end of its log and from its exit code, which is
// zero if it is not known.
func (c *Classifier) ClassifyLog(log string, exitCode int32) Failure {
	log = log[max(0, len(log)-joblog.MaxBytes):]
	observed := &observation{log: log, exitCode: exitCode}
	findEnding := joblog.SparkEnding
	if c.Engine == Flink {
		findEnding = joblog.FlinkEnding
	}

	ending := findEnding(log)
	// A signal ends a process wherever it is, so what the process has last printed says nothing.
	if isEndedBySignal(exitCode) {
		ending.Error, ending.LastWords = nil, ""
	}
	return c.classify(ending, observed)
}

// ClassifyStackTrace says why a job has failed, from an exception that is known to have ended it.
func (c *Classifier) ClassifyStackTrace(stackTrace string) Failure {
	return c.classify(joblog.Ending{Error: joblog.ParseStackTrace(stackTrace)}, &observation{})
}

func (c *Classifier) classify(ending joblog.Ending, observed *observation) Failure {
	observed.errorText = ending.LastWords
	failure := Failure{Ending: ending}
	if trace := ending.Error; trace != nil {
		observed.errorText, observed.stackTrace = trace.Messages, strings.Join(trace.Lines, "\n")
		observed.role = c.roleOfError(observed)
		failure.Exception = describeSafely(trace)
	}
	failure.Role = observed.role

	rule, groups := slices.Concat(c.ExtraRules, builtInRules().Failures).match(c.Engine, observed)
	if rule == nil {
		c.explainWithoutRule(&failure, observed.exitCode)
		return failure
	}

	failure.Rule, failure.Cause = rule, rule.Cause
	role := Main
	if observed.role == Worker && rule.WorkerCause != "" {
		failure.Cause, role = rule.WorkerCause, Worker
	}
	failure.Exhausted = c.exhausted(rule, role)
	failure.Summary = c.expand(rule.Summary, role, groups)
	failure.Remedy = c.expand(rule.Remedy, role, groups)
	c.blameDroppedMount(&failure.Diagnosis, groups["path"])
	if ending.Error != nil && ending.Error.IsCut {
		failure.Uncertain = true
		failure.Summary = "The log has only the end of the error, so this is a guess. " + failure.Summary
	}
	return failure
}

// roleOfError returns the role of the pod that has thrown the observed exception.
func (c *Classifier) roleOfError(observed *observation) Role {
	isInWorker := sparkTaskPattern.MatchString(observed.errorText) && !localTaskPattern.MatchString(observed.errorText)
	if c.Engine == Flink {
		isInWorker = flinkTaskPattern.MatchString(observed.stackTrace) || !flinkMainPattern.MatchString(observed.stackTrace)
	}
	if isInWorker {
		return Worker
	}
	return Main
}

// explainWithoutRule blames the job's own code if the evidence points there, and otherwise says that it cannot tell.
func (c *Classifier) explainWithoutRule(failure *Failure, exitCode int32) {
	failure.Cause = reasons.ApplicationFailed
	ending := &failure.Ending
	hasOwnExitCode := exitCode > 0 && !isEndedBySignal(exitCode)

	switch {
	case ending.Error != nil:
		failure.Summary = DescribeThrow(failure.Role, failure.Exception)
		failure.Remedy = "Fix the job's code or its input."
		if ending.Error.IsCut || !isThrownByJob(ending.Error.Root) {
			failure.Uncertain = true
			failure.Remedy = "Stoker does not know this error, and cannot tell whether the job or its environment is at fault."
		}
	case c.Engine != Flink && hasOwnExitCode && ending.LastWords != "" && (exitCode != 1 || !ending.IsAmbiguous):
		failure.Summary = fmt.Sprintf("The job has exited by itself with the code %d.", exitCode)
		failure.Remedy = "No exception ended the job, so look at what it printed last."
	default:
		failure.Uncertain = true
		failure.Summary = "Stoker cannot tell why the " + c.podTitle(Main) + " has failed."
		failure.Remedy = "Read the end of its log."
	}
}

// DescribeThrow returns the sentence which says that an exception has ended the job or one of its tasks.
func DescribeThrow(role Role, exception string) string {
	subject := "The job"
	if role == Worker {
		subject = "A task"
	}
	return subject + " failed with " + strings.TrimRight(exception, ".;") + "."
}

// isThrownByJob reports whether an exception comes from the job's own code. The classes of Python's libraries have the
// name of their module.
func isThrownByJob(exception joblog.Exception) bool {
	if exception.IsPython {
		isOwnClass := !strings.Contains(exception.Class, ".") || strings.HasPrefix(exception.Class, "__main__.")
		return isOwnClass && !strings.HasPrefix(exception.Message, "[Errno ")
	}
	isInputOutput := strings.HasPrefix(exception.Class, "java.net.") || strings.HasPrefix(exception.Class, "java.io.")
	return exception.Thrower != "" && !libraryPattern.MatchString(exception.Thrower) && !isInputOutput
}

// describeSafely returns the class of a stack trace's root cause, and Spark's error class. An exception's message can
// quote passwords and rows of data, so the message is left out.
func describeSafely(trace *joblog.StackTrace) string {
	description := trace.Root.Class
	if match := errorClassPattern.FindStringSubmatch(trace.Messages); match != nil {
		description += ": " + match[1]
	}
	return messages.Quote(description, nil)
}

// blameDroppedMount replaces the diagnosis of a missing file if the file would have been on a volume that is not
// mounted.
func (c *Classifier) blameDroppedMount(diagnosis *commonv1.Diagnosis, path string) {
	for _, mount := range c.DroppedMounts {
		if mount.Path == "" || !strings.HasPrefix(path+"/", strings.TrimSuffix(mount.Path, "/")+"/") {
			continue
		}
		diagnosis.Summary += fmt.Sprintf(" Stoker has left out the mount at %s, because spec.volumes has no %q.",
			mount.Path, mount.Volume)
		diagnosis.Remedy = "Correct the name in " + mount.Field + ", or add that volume to spec.volumes."
		return
	}
}

// flinkControlPattern matches the parts of Flink that manage jobs and their state. Their errors never quote records.
var flinkControlPattern = regexp.MustCompile(`^org\.apache\.flink\.(?:client|configuration|core\.fs|fs|runtime\.(?:` +
	`checkpoint|client|concurrent|dispatcher|jobmanager|jobmaster|messages|resourcemanager|rest|rpc|scheduler|` +
	`state\.filesystem|webmonitor))\.`)

// RootCause returns one line about a request to Flink that has failed, for a status. The line has the message of the
// root cause only if Flink's own management of jobs has thrown it. A text without an exception gives its first line.
func RootCause(failure string, confidential []string) string {
	trace := joblog.ParseStackTrace(failure)
	if trace == nil {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(failure), "\n")
		return messages.Quote(firstLine, confidential)
	}
	if flinkControlPattern.MatchString(cmp.Or(trace.Root.Thrower, trace.Root.Class)) {
		return messages.Quote(trace.Root.String(), confidential)
	}

	classifier := Classifier{Engine: Flink, Confidential: func() []string { return confidential }}
	classified := classifier.classify(joblog.Ending{Error: trace}, &observation{})
	if classified.Rule == nil {
		return classified.Exception
	}
	return classified.Exception + ". " + strings.TrimSuffix(classified.Summary, ".")
}

// Describe returns a diagnosis as the end of a status message. For the cause ApplicationFailed that is only the
// exception, which says more than the summary does.
func Describe(diagnosis *commonv1.Diagnosis) string {
	if diagnosis.Cause == reasons.ApplicationFailed && diagnosis.Exception != "" {
		return diagnosis.Exception
	}
	advice := diagnosis.Summary + " " + strings.TrimSuffix(diagnosis.Remedy, ".")
	if diagnosis.Exception == "" {
		return advice
	}
	return diagnosis.Exception + ". " + advice
}
