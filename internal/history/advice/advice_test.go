package advice_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
	"stoker.dev/stoker/test/plans"
)

const mib = 1 << 20

// adviseOn returns the advice for three runs, of which change edits the newest.
func adviseOn(change func(*history.Run)) advice.Advice {
	runs := []*history.Run{pastruns.Oversized("c", 2), pastruns.Oversized("b", 1), pastruns.Oversized("a", 0)}
	change(runs[0])
	return adviseOnAll(runs...)
}

func adviseOnAll(runs ...*history.Run) advice.Advice {
	job := advice.Job{Runs: int64(len(runs))}
	for _, run := range runs {
		run.Account(run.Ended)
		job.Facts = append(job.Facts, advice.FactsOf(run))
	}
	item := advice.Advise(job)
	item.AddPatch(runs[0])
	return item
}

func advised(item advice.Advice, name string) string {
	if i := slices.IndexFunc(item.Sizes, func(size advice.Size) bool { return size.Name == name }); i >= 0 {
		return item.Sizes[i].Advised
	}
	return item.WhyNone
}

func TestAnOversizedJob(t *testing.T) {
	item := adviseOn(func(*history.Run) {})
	h.Expect(t, "the patch", string(item.Patch), h.JSON(`spec: {driver: {memory: 1024m, memoryOverhead: 384m},
		executor: {memory: 1472m, memoryOverhead: 448m}, failurePolicy: {onOutOfMemory: {maxMemory: 5Gi}}}`))
	h.Expect(t, "the saving", item.DescribeSaving(history.Prices{GiBHour: 1, Currency: "EUR"}),
		"This saves 61% of the requested memory. In the last 30 days that was 40.88 GiB-hours, or 40.88 EUR.")
	h.Expect(t, "the findings", len(item.Findings), 0)
}

func TestTheExecutorHeap(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*history.AttemptUse)
		want   string
	}{
		"a full heap asks for no more": {func(u *history.AttemptUse) { u.Workers.HeapBytes = 4090 * mib }, "4Gi"},
		"Spark's own memory must fit":  {func(u *history.AttemptUse) { u.Workers.UnifiedBytes = 1000 * mib }, "2304Mi"},
		"a spill":                      {func(u *history.AttemptUse) { u.Totals.SpilledBytes = 1 }, "4Gi"},
		"slow collections":             {func(u *history.AttemptUse) { u.Spark.YoungPauseMillis = 120 }, "3456Mi"},
		"a full collection":            {func(u *history.AttemptUse) { u.Spark.FullCollections = 1 }, "3456Mi"},
		"much GC time":                 {func(u *history.AttemptUse) { u.Totals.GCSeconds = 5000 }, "3456Mi"},
		"no unified memory":            {func(u *history.AttemptUse) { u.Workers.UnifiedLimitBytes = 0 }, "4Gi"},
	} {
		item := adviseOn(func(run *history.Run) { c.change(&run.Measured.Newest) })
		h.Expect(t, name, advised(item, "executor heap"), c.want)
	}
}

func TestSlotsThatNoStageCanUse(t *testing.T) {
	for tasks, want := range map[int64]string{200: "4×2 1472Mi", 4: "2×2 2880Mi", 1: "2×1 2880Mi"} {
		var runs []*history.Run
		for day := range 3 {
			runs = append(runs, pastruns.Oversized("a", day))
			runs[day].Measured.Newest.Spark.MaxTasks = tasks
		}
		item := adviseOnAll(runs...)
		h.Expect(t, fmt.Sprint(tasks, " tasks"),
			advised(item, "executors")+"×"+advised(item, "executor cores")+" "+advised(item, "executor heap"), want)
	}
}

func TestExecutorsStayForTheJobsData(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*history.AttemptUse)
		want   string
	}{
		"a small cache": {func(u *history.AttemptUse) { u.Workers.UnifiedBytes = 100 * mib }, "2"},
		"a large cache": {func(u *history.AttemptUse) { u.Workers.UnifiedBytes = 1200 * mib }, "3"},
		"a full cache":  {func(u *history.AttemptUse) { u.Workers.UnifiedBytes = 2200 * mib }, "4"},
		"a spill":       {func(u *history.AttemptUse) { u.Totals.SpilledBytes = 1 }, "4"},
	} {
		var runs []*history.Run
		for day := range 3 {
			runs = append(runs, pastruns.Oversized("a", day))
			runs[day].Measured.Newest.Spark.MaxTasks = 4
		}
		c.change(&runs[1].Measured.Newest)
		h.Expect(t, name, advised(adviseOnAll(runs...), "executors"), c.want)
	}
}

func TestNoSizeIsAdvisedThatHasFailed(t *testing.T) {
	failed := pastruns.Oversized("f", 0, "executor: {memory: 2g}")
	failed.State = kinds.StateFailed
	failed.Attempts[0].Diagnosis = &commonv1.Diagnosis{Exhausted: commonv1.SizeExecutorHeap}
	item := adviseOnAll(pastruns.Oversized("c", 3), pastruns.Oversized("b", 2), pastruns.Oversized("a", 1), failed)
	h.Expect(t, "after a failed run", advised(item, "executor heap"), "3Gi")
	h.ExpectPhrases(t, fmt.Sprint(item.Findings), "A run ran out of executor heap with 2Gi.")

	item = adviseOn(func(run *history.Run) {
		run.Resource.Status = []byte(h.JSON("executorCounts: {lastFailureDiagnosis: {exhausted: ExecutorOverhead}}"))
	})
	h.Expect(t, "after a lost executor", advised(item, "executor overhead"), "2Gi")
}

func TestNoAdviceWithoutEvidence(t *testing.T) {
	for why, change := range map[string]func(*history.Run){
		"never answered":               func(run *history.Run) { run.Measured.Newest.Attempt = 0 },
		"before Spark had reported":    func(run *history.Run) { run.Measured.Newest.Workers = history.Peaks{} },
		"more memory than its pods":    func(run *history.Run) { run.Measured.Newest.Workers.HeapBytes = 1 << 40 },
		"list of stages was too long":  func(run *history.Run) { run.Measured.Newest.SamplesSinceStages = 2 },
		"did not succeed":              func(run *history.Run) { run.State = kinds.StateDeleted },
		"had other sizes":              func(run *history.Run) { *run = *pastruns.Oversized("c", 2, "executor: {cores: 3}") },
		"requested 9Gi where":          func(run *history.Run) { run.Pods[4].Requests.MemoryBytes = 9 << 30 },
		"manifest is not valid on its": func(run *history.Run) { run.Resource.Spec = []byte(`{"driver":7}`) },
	} {
		item := adviseOn(change)
		h.ExpectPhrases(t, item.WhyNone, "advice needs 3 measured runs", why)
		h.Expect(t, why, len(item.Sizes)+len(item.Patch), 0)
	}
}

func TestFindings(t *testing.T) {
	var runs []*history.Run
	for day := range 3 {
		runs = append(runs, pastruns.Oversized("a", day))
		use := &runs[day].Measured.Newest
		use.Totals = history.Counters{TaskSeconds: 100, GCSeconds: 30, SpilledBytes: 3 << 30, CoreSeconds: 1000}
		use.Spark.Skew = history.Skew{Stage: 7, MedianSeconds: 20, LongestSeconds: 900}
	}
	h.ExpectPhrases(t, fmt.Sprint(adviseOnAll(runs...).Findings),
		"Spill A run spilled 3Gi", "GCTime Garbage collection took 30%", "Skew In stage 7", "IdleCores", "90% idle")
}

func TestThePatchGivesEachAPITheAdvisedSizes(t *testing.T) {
	const sizes = "sparkConf: {spark.executor.memory: 4g, spark.executor.memoryOverhead: 1g, spark.executor.cores: '2', " +
		"spark.executor.instances: '4'}"
	for _, c := range []struct {
		kind *dialect.JobKind
		spec string
	}{
		{kubeflow.SparkApplication, "executor: {memory: 4g, memoryLimit: 6g, cores: 2, coreRequest: '2', instances: 4}"},
		{kubeflow.SparkApplication, "{executor: {memory: null, cores: null, instances: null}, " + sizes + "}"},
		{apache.SparkApplication, sizes},
		{
			stackable.SparkApplication,
			"executor: {replicas: 4, config: {resources: {cpu: {min: 2, max: 2}, memory: {limit: 5Gi}}}}",
		},
	} {
		object := plans.NewObject(c.kind.Descriptor, c.spec)
		before := c.kind.Preview(kinds.DefaultSettings(), object)
		want := before.Job.Sizes(before.Objects)
		want.Executor.Heap, want.Executor.Overhead = 1472, 448
		want.Executor.Cores, want.Executor.Tasks, want.Executor.Count = 1, 1, 2

		object.Spec = h.Must(jsonpatch.MergePatch(object.Spec, c.kind.SizePatch(&before, want).JSON))
		after := c.kind.Preview(kinds.DefaultSettings(), object)
		h.Expect(t, c.spec, after.Job.Sizes(after.Objects), want)
		h.Expect(t, "the CPU", after.Objects.Executor.Spec.Containers[0].Resources.Requests.Cpu().String(), "1")
		h.Expect(t, "new warnings", len(after.Findings) > len(before.Findings), false)
	}
}

func TestAScheduleIsPatchedInItsTemplate(t *testing.T) {
	item := adviseOn(func(run *history.Run) { run.Schedule = "nightly" })
	h.ExpectPhrases(t, item.PatchYAML(), "spec:\n  template:\n    driver:\n")
}

func flinkRun(minutes int, patches ...string) *history.Run {
	const spec = `{image: flink, flinkVersion: v2_1, jobManager: {resource: {memory: 1g}},
		taskManager: {resource: {memory: 8g}}, job: {jarURI: "local:///a.jar", upgradeMode: stateless}}`
	run := pastruns.Oversized("f", 0)
	run.Kind, run.Resource.Spec = flinkkinds.Deployment.Label(), h.Patched(spec, patches...)
	run.Measured.Newest = history.AttemptUse{
		Attempt: 1, Samples: 20, FlinkSamples: 20, Since: run.Created, Until: run.Created.Add(
			time.Duration(minutes) * time.Minute),
		Workers: history.Peaks{HeapBytes: 2000 * mib}, FlinkMean: autoscaler.MemoryUse{Heap: 1000 * mib, Metaspace: 70 * mib},
	}
	return run
}

func TestFlink(t *testing.T) {
	run := flinkRun(60)
	item := adviseOnAll(run)
	h.Expect(t, "the advice", advised(item, "TaskManager heap")+" "+advised(item, "TaskManager managed memory"),
		"1200Mi 0")

	var patch struct{ Spec json.RawMessage }
	h.Check(t, json.Unmarshal(item.Patch, &patch))
	plan := flinkplan.ReadDeployment(kinds.DefaultSettings(), run.Resource,
		h.Must(jsonpatch.MergePatch(run.Resource.Spec, patch.Spec)))
	h.Expect(t, "the patched memory", autoscaler.DescribeMemory(&plan.Options.Autoscaler.Memory.TaskManager.Memory),
		"2986Mi (heap 1200Mi, managed 0Mi, network 711Mi, metaspace 128Mi)")

	h.ExpectPhrases(t, adviseOnAll(flinkRun(5)).WhyNone, "needs 15 minutes", "has 5")
	seldomMeasured := flinkRun(40)
	seldomMeasured.Measured.Newest.FlinkSamples = 9
	h.ExpectPhrases(t, adviseOnAll(seldomMeasured).WhyNone, "needs 10 measurements", "has 9")
	tuned := flinkRun(60, "flinkConfiguration: {job.autoscaler: {enabled: true, memory.tuning.enabled: true}}")
	h.ExpectPhrases(t, adviseOnAll(tuned).WhyNone, "the autoscaler tunes")
	run.Attempts[0].Diagnosis = &commonv1.Diagnosis{Cause: "ExecutorOutOfMemory"}
	h.ExpectPhrases(t, adviseOnAll(run).WhyNone, "has run out of memory")
	h.Expect(t, "a session cluster has facts", advice.FactsOf(flinkRun(60, "job: null")) != nil, false)
}
