//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/advice"
	h "stoker.dev/stoker/test/harness"
)

// createManualSchedule creates a schedule whose runs only runSchedule starts.
func createManualSchedule(t *testing.T, name, version string, patches ...string) {
	patches = append([]string{smallJobSpec(version)}, patches...)
	h.Check(t, cluster.Create(t.Context(), h.RawSchedule(namespace, name, "{schedule: '0 0 29 2 *'}", patches...)))
	t.Cleanup(func() { kubectl(t, "delete", "scheduledsparkapp/"+name) })
	// An annotation that the operator finds on a new schedule starts no run.
	kubectl(t, "wait", "scheduledsparkapp/"+name, "--for=condition=Ready", "--timeout=3m")
}

// runSchedule starts a run of a schedule, and returns the run once it has completed.
func runSchedule(t *testing.T, name string, lines ...string) *job {
	t.Helper()
	lastRun := func() string {
		return kubectl(t, "get", "scheduledsparkapp/"+name, "--output=jsonpath={.status.lastRunName}")
	}
	before, recorded := lastRun(), cluster.RecordJobs(t, namespace)
	kubectl(t, "annotate", "--overwrite", "scheduledsparkapp/"+name, commonv1.AnnotationRunNow+"=after-"+before)
	h.Eventually(t, func() error {
		if lastRun() == before {
			return fmt.Errorf("%s has no new run", name)
		}
		return nil
	})
	run := lastRun()
	defer func() {
		if t.Failed() {
			log, _ := cluster.Kubectl("", "--namespace", namespace, "logs", run+"-driver")
			printDiagnostics(t, kubectl(t, "get", jobs+"/"+run, "--output=jsonpath={.status.attempts}"), log)
		}
	}()
	return awaitCompleted(t, recorded, run, lines...)
}

// TestOutOfMemory lets real jobs run out of each kind of memory, and expects them to recover unattended.
func TestOutOfMemory(t *testing.T) {
	if !h.Full {
		t.Skip("this runs under `make test-full`")
	}
	ensureChart(t)
	older, newer := h.SparkVersions[0], h.SparkVersions[1]
	for _, c := range []struct {
		name, argument, version, spec string
		grown                         commonv1.SizeName
		evidence                      string
	}{
		{"driver-heap", "driver-heap", older, "{}", commonv1.SizeDriverHeap, "The driver ran out of heap"},
		{"executor-heap", "executor-heap", newer, "{}", commonv1.SizeExecutorHeap, "An executor ran out of heap"},
		{"python-killed", "python", older, "{}", commonv1.SizeExecutorOverhead, "executor"},
		{
			"python-limit", "python", newer, "{sparkConf: {spark.executor.pyspark.memory: 500m}}",
			commonv1.SizeExecutorPython, "Python ran out of memory",
		},
		{"executor-killed", "native", newer, "{}", commonv1.SizeExecutorOverhead, "(OOMKilled)"},
		{
			"at-the-cap", "two-pythons", newer,
			"{executor: {cores: 2, memoryOverhead: 640m}, sparkConf: {spark.task.maxFailures: '1'}, " +
				"failurePolicy: {onOutOfMemory: {maxMemory: 1152m}}}",
			commonv1.SizeExecutorTasks, "executor",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			createManualSchedule(t, c.name, c.version, `{mainApplicationFile: 'local:///scripts/needy.py',
				arguments: [`+c.argument+`], failurePolicy: {onOutOfMemory: {maxMemory: 4g}},
				restartPolicy: {type: OnFailure, onFailureRetries: 3, onFailureRetryInterval: 1}}`, c.spec)

			first := runSchedule(t, c.name, "had enough")
			attempts := first.Status.Attempts
			for _, failed := range attempts[:len(attempts)-1] {
				h.ExpectPhrases(t, failed.Message, c.evidence)
			}
			worked := sizeOf(attempts[len(attempts)-1], c.grown)
			h.Expect(t, "the source", worked.Source, commonv1.SourceEarlierAttempt)
			h.Expect(t, "the generation", first.Generation, 1)
			t.Logf("%d attempts: %s from %s to %s", len(attempts), c.grown, sizeOf(attempts[0], c.grown).Value, worked.Value)
			newUser(t).Succeeds("status "+first.Name, c.grown.Title()+" "+worked.Value+" (after attempt")

			next := runSchedule(t, c.name, "had enough").Status.Attempts
			h.Expect(t, "the attempts of the next run", len(next), 1)
			h.Expect(t, "its size", sizeOf(next[0], c.grown),
				commonv1.Size{Name: c.grown, Value: worked.Value, Source: commonv1.SourceEarlierRun, From: first.Name})
		})
	}
}

func sizeOf(attempt commonv1.Attempt, name commonv1.SizeName) commonv1.Size {
	return attempt.Sizes[slices.IndexFunc(attempt.Sizes, func(size commonv1.Size) bool { return size.Name == name })]
}

// TestAdvice gives real workloads four times the heap that they need, and follows the advice. It logs the table of
// docs/guides/spark/memory.md. WORKLOADS names the workloads of workloads.py.
func TestAdvice(t *testing.T) {
	if !h.Full {
		t.Skip("this runs under `make test-full`")
	}
	ensureChart(t, "history.enabled=true")
	awaitHistory(t)
	printServerLogOnFailure(t)

	for workload := range strings.FieldsSeq(cmp.Or(os.Getenv("WORKLOADS"), "udf")) {
		t.Run(workload, func(t *testing.T) {
			user := newUser(t)
			createManualSchedule(t, workload, h.SparkVersions[1], `{mainApplicationFile: 'local:///scripts/workloads.py',
				arguments: [`+workload+`], driver: {memory: 2g}, executor: {memory: 4g, cores: 2}}`)
			user.Fails("advise "+workload, "no advice for "+workload)

			before := measureRuns(t, workload)
			// An executor first reports its memory after 10 to 20 seconds, which may be too late in a run this short.
			for range 3 {
				if strings.Contains(user.Succeeds("advise "+workload), "No advice") {
					recordRun(t, workload)
				}
			}
			t.Log(user.Succeeds("advise "+workload), user.Succeeds("advise -A", "schedule/"+workload))
			var report advice.Report
			h.Check(t, json.Unmarshal([]byte(user.Succeeds("advise -o json "+workload)), &report))
			kubectl(t, "patch", "scheduledsparkapp/"+workload, "--type=merge",
				"--patch", user.Succeeds("advise -o patch "+workload))

			after := measureRuns(t, workload)
			h.Expect(t, "the result", after.result, before.result)
			h.Expect(t, "the GiB-hours are halved", after.gibHours <= before.gibHours/2, true)
			schedule := &v1beta2.ScheduledSparkApplication{}
			h.Check(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: workload}, schedule))
			executor := schedule.Spec.Template.Executor
			t.Logf("| %s | %s + %s | %.4f | %.4f | %.0f%% (advised: %.0f%%) | %.0f s | %.0f s |", workload,
				executor.Memory, executor.MemoryOverhead, before.gibHours, after.gibHours,
				100*(1-after.gibHours/before.gibHours), 100*report.Items[0].Saving.MemoryShare, before.seconds, after.seconds)
		})
	}
}

type runFigures struct {
	gibHours, seconds float64
	result            string
}

// measureRuns runs a schedule three times, and returns the medians.
func measureRuns(t *testing.T, schedule string) (median runFigures) {
	var gibHours, seconds []float64
	for range 3 {
		run := recordRun(t, schedule)
		gibHours, seconds, median.result = append(gibHours, run.gibHours), append(seconds, run.seconds), run.result
	}
	t.Logf("%v GiB-hours, %v seconds", gibHours, seconds)
	median.gibHours, median.seconds = slices.Sorted(slices.Values(gibHours))[1], slices.Sorted(slices.Values(seconds))[1]
	return median
}

// recordRun runs a schedule, and waits until the history has the run's end.
func recordRun(t *testing.T, schedule string) runFigures {
	run := runSchedule(t, schedule, "result: ")
	awaitRemainingObjects(t, run, "Pod")
	_, result, _ := strings.Cut(kubectl(t, "logs", run.Name+"-driver"), "\nresult: ")
	result, _, _ = strings.Cut(result, "\n")

	var runs history.RunList
	h.Eventually(t, func() error {
		err := json.Unmarshal([]byte(newUser(t).Succeeds("history -o json "+run.Name)), &runs)
		if err == nil && (len(runs.Items) == 0 || runs.Items[0].Ended.IsZero()) {
			return fmt.Errorf("the history lacks the end of %s", run.Name)
		}
		return err
	})
	recorded := runs.Items[0]
	return runFigures{recorded.Usage.GiBHours, recorded.Duration(recorded.Ended).Seconds(), result}
}
