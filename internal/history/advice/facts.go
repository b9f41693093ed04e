package advice

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
)

// Facts is all that advice needs to know about one run. It is stored as JSON, so its JSON fields are never renamed.
type Facts struct {
	ID        types.UID `json:"id"`
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	// Job is what the run has in common with the other runs of its job.
	Job string `json:"job"`
	// Time is when the run ended, or when a Flink job that still runs was last recorded.
	Time         time.Time `json:"time"`
	HasSucceeded bool      `json:"succeeded,omitempty"`

	// Spec is what the manifest gives, and Given is what the last attempt had after any growth.
	Spec  Given `json:"spec"`
	Given Given `json:"given"`
	// Failed holds, in MiB, the largest value of each size with which a pod ran out of memory.
	Failed map[commonv1.SizeName]int64 `json:"failed,omitempty"`
	// Unusable says why the run's measurements cannot be compared with its sizes.
	Unusable string             `json:"unusable,omitempty"`
	Use      history.AttemptUse `json:"use,omitzero"`

	// Main and Workers are what the run's pods have requested, in at most the period.
	Main    history.Usage `json:"main,omitzero"`
	Workers history.Usage `json:"workers,omitzero"`
	// WorkerMillicores is the CPU request of one worker.
	WorkerMillicores int64 `json:"workerMillicores,omitempty"`
}

// Given holds the sizes of a Spark job, or the memory of a Flink job's TaskManagers.
type Given struct {
	Spark sizing.Sizes               `json:"spark,omitzero"`
	Flink *v1beta1.TaskManagerMemory `json:"flink,omitempty"`
}

// FactsOf returns nil for a Spark job that has not ended, and for a kind that gets no advice. The run's usage must
// have been accounted for.
func FactsOf(run *history.Run) *Facts {
	kind := registry.Find(run.Kind)
	if kind == nil || run.Resource == nil || run.AttemptCount == 0 {
		return nil
	}
	facts := &Facts{
		ID: run.ID, Kind: run.Kind, Namespace: run.Namespace, Name: run.Name,
		Job:          cmp.Or(dialect.RecurringJob(run.Labels), run.Name),
		Time:         cmp.Or(run.Ended, run.Observed),
		HasSucceeded: run.State == kinds.StateSucceeded,
	}
	if run.Measured.Newest.Attempt == run.AttemptCount {
		facts.Use = run.Measured.Newest
	}
	facts.addUsage(run)

	switch spark := dialect.JobKindOf(kind); {
	case spark != nil && spark.SizeFields != nil && !run.Ended.IsZero():
		facts.addSpark(spark, run)
	case run.Kind != flinkkinds.Deployment.Label() || !facts.addFlink(run):
		return nil
	}
	return facts
}

func (f *Facts) addUsage(run *history.Run) {
	for _, pod := range run.Pods {
		if pod.IsWorker {
			f.WorkerMillicores = pod.Requests.Millicores
		} else {
			f.Main = f.Main.Plus(pod.Usage(run.Observed))
		}
	}
	// The record lists only the newest workers.
	f.Workers = history.Usage{CoreHours: run.Usage.CoreHours, GiBHours: run.Usage.GiBHours}.Minus(f.Main)

	share := min(Period.Hours()/f.Time.Sub(run.Created).Abs().Hours(), 1)
	for _, usage := range []*history.Usage{&f.Main, &f.Workers} {
		usage.CoreHours, usage.GiBHours = usage.CoreHours*share, usage.GiBHours*share
	}
}

func (f *Facts) addSpark(kind *dialect.JobKind, run *history.Run) {
	plan := kind.Preview(kinds.DefaultSettings(), run.Resource)
	if plan.Objects == nil {
		f.Unusable = "its recorded manifest is not valid on its own"
		return
	}
	f.Job = cmp.Or(dialect.RecurringJob(run.Labels, plan.Objects.Pod.Labels), run.Name)
	spec := plan.Job.Sizes(plan.Objects)
	f.Spec.Spark, f.Given.Spark = spec, spec

	// Attempts from before an edit had sizes that the record no longer shows, unless they list their sizes.
	sinceEdit := kinds.DecodeLeniently[commonv1.JobStatus](run.Resource.Status)
	for _, attempt := range run.Attempts {
		isOfSpec := sinceEdit.Lifecycle == nil || attempt.Number > run.AttemptCount-sinceEdit.Lifecycle.AttemptsSinceEdit
		f.Given.Spark = spec.With(attempt.Sizes)
		if isOfSpec {
			f.addFailure(attempt.Diagnosis)
		} else if len(attempt.Sizes) > 0 {
			f.addFailureAmong(attempt.Sizes, attempt.Diagnosis)
		}
	}
	// Spark replaces an executor that runs out of memory, so even a run that succeeds can have had one.
	f.addFailure(sinceEdit.ExecutorCounts.LastFailureDiagnosis)

	f.checkRequest(run, false, f.Given.Spark.Driver.Request())
	f.checkRequest(run, true, f.Given.Spark.Executor.Request())
}

// addFailure notes the given size that a diagnosis blames, if it blames any.
func (f *Facts) addFailure(diagnosis *commonv1.Diagnosis) {
	if diagnosis != nil && diagnosis.Exhausted != "" {
		name := f.Given.Spark.Exhausted(diagnosis.Exhausted)
		f.setFailed(name, *f.Given.Spark.Value(name))
	}
}

func (f *Facts) addFailureAmong(sizes []commonv1.Size, diagnosis *commonv1.Diagnosis) {
	for _, size := range sizes {
		value, err := sparkconf.ParseSize(size.Value, sparkconf.MiB)
		if err == nil && diagnosis != nil && size.Name == f.Given.Spark.Exhausted(diagnosis.Exhausted) {
			f.setFailed(size.Name, value.MiB())
		}
	}
}

func (f *Facts) setFailed(name commonv1.SizeName, mebibytes int64) {
	if f.Failed == nil {
		f.Failed = map[commonv1.SizeName]int64{}
	}
	f.Failed[name] = max(f.Failed[name], mebibytes)
}

// checkRequest compares the newest pod of a role with what the manifest gives. Defaults and templates can set sizes
// that the manifest does not show. A webhook may have added a small sidecar.
func (f *Facts) checkRequest(run *history.Run, isWorker bool, expectedMiB int64) {
	const maxInjectedMiB = 256
	requestedMiB := expectedMiB
	for _, pod := range run.Pods {
		if pod.IsWorker == isWorker {
			requestedMiB = pod.Requests.MemoryBytes / bytesPerMiB
		}
	}
	if extra := requestedMiB - expectedMiB; extra < 0 || extra > maxInjectedMiB {
		f.Unusable = fmt.Sprintf("a pod has requested %s where the manifest gives %s; write the sizes in the manifest",
			sizing.FormatMiB(requestedMiB), sizing.FormatMiB(expectedMiB))
	}
}

// addFlink reports whether the deployment runs a job of its own.
func (f *Facts) addFlink(run *history.Run) bool {
	options := flinkOptions(run.Resource)
	if options.TaskManager.Memory.HeapMiB <= 0 {
		return false
	}
	f.Spec.Flink, f.Given.Flink = &options.TaskManager.Memory, &options.TaskManager.Memory

	status := kinds.DecodeLeniently[v1beta1.FlinkDeploymentStatus](run.Resource.Status)
	hasRunOut := func(diagnosis *commonv1.Diagnosis) bool {
		return diagnosis != nil && diagnosis.Cause == reasons.ExecutorOutOfMemory
	}
	ranOut := status.Autoscaler != nil && status.Autoscaler.MemoryFailedFor != "" ||
		status.Lifecycle != nil && status.Lifecycle.LastException != nil &&
			hasRunOut(status.Lifecycle.LastException.Diagnosis)
	for _, attempt := range run.Attempts {
		ranOut = ranOut || hasRunOut(attempt.Diagnosis)
	}

	switch {
	case ranOut:
		f.Unusable = "a TaskManager has run out of memory, so less is not safe; `stoker why` has the remedy"
	case options.Enabled:
		f.Unusable = "the autoscaler tunes its memory at each rescale"
	}
	return true
}

func flinkOptions(deployment *kinds.Object) autoscaler.MemoryOptions {
	options := flinkplan.ReadDeployment(kinds.DefaultSettings(), deployment, deployment.Spec).Options.Autoscaler
	options.Memory.Enabled = options.Memory.Enabled && options.Enabled && options.ScalingEnabled
	return options.Memory
}
