//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	h "stoker.dev/stoker/test/harness"
)

// Flink's gauge of busy time covers a minute, which is too long for these windows, so AVG goes by its counter.
const fastAutoscaler = `{job: {jarURI: "local:///data/backlog.jar"}, flinkConfiguration: {
  execution.checkpointing.interval: 2 s, taskmanager.numberOfTaskSlots: 4, metrics.fetcher.update-interval: 1000,
  pipeline.max-parallelism: 120,
  job.autoscaler: {enabled: true, stabilization.interval: 10 s, metrics.window: 20 s,
    metrics.busy-time.aggregator: AVG, restart.time: 10 s,
    catch-up.duration: 2 min, scale-down.interval: 10 s, scale-down.max-factor: 0.9, vertex.max-parallelism: 4}}}`

// setLoad sets how many records arrive each second from now on.
func (c *counterJob) setLoad(rate int) {
	file := filepath.Join(c.folder, "load")
	before, _ := os.ReadFile(file)
	h.Check(c.t, os.WriteFile(file+".new", fmt.Appendf(before, "%d %d\n", time.Now().UnixMilli(), rate), 0o644))
	h.Check(c.t, os.Rename(file+".new", file))
}

// awaitScaled waits until a decision that passes the check has been carried out, and the job has committed more.
func (c *counterJob) awaitScaled(
	what string,
	check func(v1beta1.VertexChange) bool,
) (status *h.FlinkStatus, made v1beta1.ScalingDecision) {
	c.t.Helper()
	status = c.Await(what, func(s *h.FlinkStatus) bool {
		if s.Autoscaler == nil || len(s.Autoscaler.Decisions) == 0 {
			return false
		}
		made = s.Autoscaler.Decisions[len(s.Autoscaler.Decisions)-1]
		return made.RestartSeconds > 0 && slices.ContainsFunc(made.Changes, check)
	})
	c.t.Logf("after %d s: %s", made.RestartSeconds, made.Message)
	return status, made
}

// startOverloaded starts a job with the autoscaler, and sends it more records than one subtask can process.
func (c *counterJob) startOverloaded(patches ...string) {
	c.buildJar(c.version, "backlog.jar", "testdata/Backlog.java")
	c.setLoad(0)
	c.apply(append([]string{fastAutoscaler}, patches...)...)
	c.AwaitRunning(1)
	c.setLoad(18)
}

func (c *counterJob) awaitScaledUp() (*h.FlinkStatus, v1beta1.ScalingDecision) {
	return c.awaitScaled("scaled up", func(change v1beta1.VertexChange) bool {
		return strings.HasPrefix(change.Name, "work") && change.To >= 3
	})
}

// expectCompleteOutput suspends the job, since subtasks commit one by one, expects no gap and no repeat in all its
// output, and deletes the job.
func (c *counterJob) expectCompleteOutput() {
	c.Edit("job: {state: suspended}")
	c.AwaitReason("Suspended")
	c.expectFinalOutput()
	c.remove()
}

// testScalingInPlace proves that the autoscaler scales a job up and down without a new attempt.
func testScalingInPlace(c *counterJob) {
	t := c.t
	c.startOverloaded(
		`flinkConfiguration: {jobmanager.scheduler: adaptive, jobmanager.adaptive-scheduler.scaling-interval.min: 1 s}`)
	managers := func() string {
		return kubectl(t, "get", "pods", "--selector", "component=jobmanager,app="+c.Name, "--output",
			"jsonpath={.items[*].metadata.uid}")
	}
	manager := managers()
	status, up := c.awaitScaledUp()
	h.Expect(t, "the method", up.Method, v1beta1.ScaleInPlace)
	h.Expect(t, "attempts", len(status.Attempts), 1)
	// What is timed is a sleep, so the figure depends little on the machine.
	if capacity := up.Changes[0].Capacity; capacity < 5 || capacity > 12 {
		t.Errorf("a subtask that sleeps for 100 ms is said to take %v records a second", capacity)
	}

	c.setLoad(2)
	status, down := c.awaitScaled("scaled down",
		func(change v1beta1.VertexChange) bool { return change.To < change.From && change.To <= 2 })
	h.Expect(t, "the method", down.Method, v1beta1.ScaleInPlace)
	h.Expect(t, "attempts", len(status.Attempts), 1)
	h.Expect(t, "the JobManager", managers(), manager)
	h.ExpectPhrases(t, kubectl(t, "events", "--for", "flinkdeployment/"+c.Name), "ScalingReport", up.Message, down.Message)
	h.ExpectPhrases(t,
		h.Must(h.Run(t.Context(), nil, "", h.ToolPath("e2e", "stoker"), "status", c.Name, "--namespace", namespace)),
		"Scaling", "scaling in place")
	c.expectCompleteOutput()
}

// testScalingByRestart proves that the autoscaler scales a job through a savepoint if it lacks the adaptive
// scheduler.
func testScalingByRestart(c *counterJob) {
	c.startOverloaded()
	status, up := c.awaitScaledUp()
	h.Expect(c.t, "the method", up.Method, v1beta1.ScaleRestart)
	h.Expect(c.t, "the first attempt's end", status.Attempts[0].Reason, string(v1beta1.CauseRescale))
	h.ExpectPhrases(c.t, status.JobStatus.UpgradeSavepointPath, "/savepoint-")
	c.expectCompleteOutput()
}

// testIgnoredOverrides proves that the autoscaler reports parallelism overrides that have no effect. Flink
// 2.1.0 drops the overrides of the job that it is started with: FLINK-38770.
func testIgnoredOverrides(c *counterJob) {
	c.startOverloaded()
	status := c.Await("told so", func(s *h.FlinkStatus) bool { return s.Autoscaler.Reason == autoscaler.ReasonIgnored })
	h.Expect(c.t, "attempts", len(status.Attempts), 2)
	c.expectCompleteOutput()
}

// testMemoryTuning proves that a rescale shrinks the TaskManagers, and that the job loses and repeats nothing.
func testMemoryTuning(c *counterJob) {
	t := c.t
	c.startOverloaded(`{flinkConfiguration: {jobmanager.scheduler: adaptive,
		jobmanager.adaptive-scheduler.scaling-interval.min: 1 s, job.autoscaler.memory.tuning.enabled: true}}`)
	status, up := c.awaitScaledUp()
	h.Expect(t, "the method", up.Method, v1beta1.ScaleRestart)
	tuned := &status.Autoscaler.Memory.TaskManagerMemory
	t.Log("1024Mi became", autoscaler.DescribeMemory(tuned))
	h.Expect(t, "the TaskManagers have shrunk by a quarter", tuned.TotalMiB() < 768, true)

	const taskManagers = "component=taskmanager,app="
	h.Expect(t, "their requests", kubectl(t, "get", "pods", "--selector", taskManagers+c.Name, "--output",
		"jsonpath={.items[*].spec.containers[0].resources.requests.memory}"), fmt.Sprintf("%dMi", tuned.TotalMiB()))
	h.ExpectPhrases(t, kubectl(t, "logs", "--tail=-1", "--selector", taskManagers+c.Name),
		fmt.Sprintf("-Xmx%d", tuned.HeapMiB<<20), fmt.Sprintf("-XX:MaxMetaspaceSize=%d", tuned.MetaspaceMiB<<20))
	h.ExpectPhrases(t, kubectl(t, "events", "--for", "flinkdeployment/"+c.Name), "MemoryTuning", "in place of 1024Mi")
	c.expectCompleteOutput()
}
