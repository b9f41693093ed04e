package growth_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
	_ "stoker.dev/stoker/test/seed"
)

const (
	grows   = "failurePolicy: {onOutOfMemory: {maxMemory: 4g}}"
	retries = "restartPolicy: {type: OnFailure, onFailureRetries: 20}"
	sized   = "{driver: {memory: 1g}, executor: {memory: 1g, cores: 4, instances: 2}}"

	lostTask = "org.apache.spark.SparkException: Job aborted due to stage failure: " +
		"Lost task 0.3 in stage 0.0 (TID 3): "
	driverHeap   = "java.lang.OutOfMemoryError: Java heap space"
	executorHeap = lostTask + driverHeap
	executorKill = lostTask + "ExecutorLostFailure (executor 4 exited) Reason: exited with exit code 137 (OOMKilled)"
	pythonLimit  = lostTask +
		"org.apache.spark.api.python.PythonException: Traceback (most recent call last):\nMemoryError"

	// What kube-scheduler 1.34 says about a pod that is larger than the node, and about one that has to wait.
	tooLarge = "0/1 nodes are available: 1 Insufficient memory. no new claims to deallocate, " +
		"preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling."
	busy = "0/1 nodes are available: 1 Insufficient memory. no new claims to deallocate, " +
		"preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod."
)

func newJob(t *testing.T, patches ...string) *plans.Simulation {
	return plans.NewSimulation(t, kubeflow.SparkApplication, append([]string{grows, retries, sized}, patches...)...)
}

// crash ends the driver with an exception, and lets the job go on to its next attempt.
func crash(s *plans.Simulation, exception string) *plans.Simulation {
	s.Settle().SetDriver(plans.Ready)
	s.Facts.DriverLog = `Exception in thread "main" ` + exception + "\n\tat a.B.c(B.java:1)\n"
	return s.SetDriver(plans.Crashed).Wait(10 * time.Minute)
}

// built describes the pods that the newest attempt really gets.
func built(s *plans.Simulation) string {
	sizes := s.Plan.Job.Sizes(s.Plan.Objects)
	driver, executor := sizes.Driver, sizes.Executor
	return fmt.Sprintf("%d+%d %d+%d+%d ×%d",
		driver.Heap, driver.Overhead, executor.Heap, executor.Overhead, executor.Python, executor.Tasks)
}

func TestARetryGetsMoreOfExactlyWhatRanOut(t *testing.T) {
	const python = "{type: Python, mainClass: null, mainApplicationFile: 'local:///a.py'}"
	for name, c := range map[string]struct{ spec, exception, want string }{
		"the driver's heap":     {"{}", driverHeap, "1536+384 1024+384+0 ×4"},
		"an executor's heap":    {"{}", executorHeap, "1024+384 1536+384+0 ×4"},
		"an executor's pod":     {"{}", executorKill, "1024+384 1024+896+0 ×4"},
		"a large overhead":      {"executor: {memoryOverhead: 1g}", executorKill, "1024+384 1024+2048+0 ×4"},
		"a derived overhead":    {python, executorHeap, "1024+409 1536+614+0 ×4"},
		"an executor's limit":   {"executor: {memoryLimit: 2g}", executorHeap, "1024+384 1536+1024+0 ×4"},
		"Python, with no limit": {python, pythonLimit, "1024+409 1024+921+0 ×4"},
		"Python's limit": {
			strings.Replace(python, "}", ", sparkConf: {spark.executor.pyspark.memory: 600m}}", 1),
			pythonLimit, "1024+409 1024+409+1200 ×4",
		},
		"a broadcast": {
			"{}", "org.apache.spark.SparkException: Not enough memory to build and broadcast",
			"1536+384 1024+384+0 ×4",
		},
		"the metaspace": {"{}", "java.lang.OutOfMemoryError: Metaspace", "1024+384 1024+384+0 ×4"},
		"no memory":     {"{}", "java.lang.IllegalStateException: no", "1024+384 1024+384+0 ×4"},
		"no policy":     {"failurePolicy: null", driverHeap, "1024+384 1024+384+0 ×4"},
	} {
		s := crash(newJob(t, c.spec), c.exception)
		h.Expect(t, name, fmt.Sprint(len(s.Status.Record.Attempts), " ", built(s)), "2 "+c.want)
	}
}

func TestADriversLimitStaysAboveItsRequest(t *testing.T) {
	s := newJob(t, "driver: {memoryLimit: 2g}").Settle().SetDriver(plans.Ready)
	s.SetDriver(lifecycle.Driver{State: lifecycle.DriverFailed, Reason: reasons.OutOfMemory}).Wait(time.Minute)
	memory := s.Plan.Objects.Pod.Spec.Containers[0].Resources
	h.Expect(t, "the memory", fmt.Sprint(memory.Requests.Memory(), " ", memory.Limits.Memory()), "1920Mi 2560Mi")
}

func TestEveryAPIGrows(t *testing.T) {
	for kind, spec := range map[*dialect.JobKind]string{
		apache.SparkApplication: "applicationTolerations: " +
			"{restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 3}}",
		stackable.SparkApplication: "job: {config: {retryOnFailureCount: 3}}",
	} {
		s := plans.NewSimulation(t, kind, grows, spec).Settle()
		before, warnings := s.Plan.Job.Sizes(s.Plan.Objects), s.Plan.Warnings()
		crash(crash(s, driverHeap), executorHeap)
		after := s.Plan.Job.Sizes(s.Plan.Objects)
		h.Expect(t, kind.API.Name, [2]int64{after.Driver.Heap, after.Executor.Heap},
			[2]int64{before.Driver.Heap * 3 / 2, before.Executor.Heap * 3 / 2})
		h.Expect(t, "the warnings", s.Plan.Warnings(), warnings)
	}
}

func TestAtTheCapExecutorsRunFewerTasksAndThenTheJobFails(t *testing.T) {
	s := newJob(t, "failurePolicy: {onOutOfMemory: {maxMemory: 2.5Gi}}")
	for _, want := range []string{"1536+384+0 ×4", "2176+384+0 ×4", "2176+384+0 ×2", "2176+384+0 ×1"} {
		h.Expect(t, "the sizes", built(crash(s, executorHeap)), "1024+384 "+want)
	}
	plans.DecodePlan(t, s.Plan).ExpectProperties("spark.task.cpus", "4", "spark.executor.cores", "4")
	h.Expect(t, "the sources", fmt.Sprint(s.Status.Record.LatestAttempt().Sizes),
		"[{DriverHeap 1Gi Spec } {DriverOverhead 384Mi Spec } {ExecutorHeap 2176Mi EarlierAttempt attempt 2} "+
			"{ExecutorOverhead 384Mi Spec } {ExecutorTasks 1 EarlierAttempt attempt 4}]")

	record := crash(s, executorHeap).Status.Record
	h.Expect(t, "the end", fmt.Sprint(record.Phase, " ", record.Reason), "Failed ExecutorOutOfMemory")
	h.ExpectPhrases(t, record.Message, "cannot grow beyond 2560Mi", "maxMemory is 2560Mi", "one task at a time")
	h.Expect(t, "the events", strings.Count(fmt.Sprint(s.Events), "SparkApplicationMemoryGrowth"), 5)
}

func TestWithoutARetryNothingGrows(t *testing.T) {
	s := crash(newJob(t, "restartPolicy: {type: Never}"), driverHeap)
	h.Expect(t, "the end", fmt.Sprint(s.Status.Record.Phase, len(s.Status.Record.Attempts)), "Failed1")
	h.ExpectPhrases(t, s.Plan.Warnings(), "never retried")
}

func TestAnEditOfTheImageOrTheSizesForgetsTheGrowth(t *testing.T) {
	for edit, want := range map[string]string{
		"arguments: [a]":           "1536",
		"image: other":             "1024",
		"executor: {instances: 3}": "1024",
		"driver: {memory: 1100m}":  "1100",
		"failurePolicy: {onOutOfMemory: {maxMemory: 1600m}}, arguments: [a]": "1216",
		"failurePolicy: null, arguments: [a]":                                "1024",
	} {
		s := crash(newJob(t), driverHeap).Edit("{" + edit + "}")
		h.Expect(t, edit, strings.Split(built(s), "+")[0], want)
	}
}

func parse[T any](text string) (value T) {
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

func TestTheNamespaceLimitsTheGrowth(t *testing.T) {
	for name, c := range map[string]struct{ limits, spec, want, why string }{
		"a container": {
			"limitRanges: [{metadata: {name: l}, spec: {limits: [{type: Container, max: {memory: 1600Mi}}]}}]",
			"executor: {sidecars: [{name: s, image: s, resources: {requests: {memory: 100Mi}}}]}", "1216", "LimitRange l",
		},
		"a pod": {
			"limitRanges: [{metadata: {name: l}, spec: {limits: [{type: Pod, max: {memory: 1600Mi}}]}}]",
			"executor: {sidecars: [{name: s, image: s, resources: {requests: {memory: 100Mi}}}]}", "1116", "LimitRange l",
		},
		"a quota": {
			"quotas: [{metadata: {name: q}, spec: {hard: {requests.memory: 4608Mi}}}]", "{}", "1216",
			"ResourceQuota q",
		},
		"a quota for other pods": {"quotas: [{spec: {hard: {memory: 1Gi}, scopes: [BestEffort]}}]", "{}", "1536", ""},
		"Kueue's own Workload": {
			"{}",
			"{suspend: false, driver: {template: {spec: {containers: [{name: spark-kubernetes-driver}]}}}}",
			"1024", "Kueue admits",
		},
	} {
		s := newJob(t, c.spec)
		s.Facts.Limits = parse[growth.Limits](c.limits)
		h.Expect(t, name, built(crash(s, executorHeap))[9:13], c.want)
		h.ExpectPhrases(t, crash(s, executorHeap).Status.Record.MemoryGrowth.Message, c.why)
	}
}

func TestGangsAndWorkloadsHaveTheLargerSize(t *testing.T) {
	settings := kinds.DefaultSettings()
	settings.Batch.Enabled, settings.Kueue = true, true
	plan := func(kind *dialect.JobKind, labels map[string]string, spec string) *resources.Objects {
		object := plans.NewObject(kind.Descriptor, spec)
		object.Labels = labels
		larger := []commonv1.Size{{Name: commonv1.SizeExecutorHeap, Value: "2Gi", Source: commonv1.SourceEarlierAttempt}}
		return kind.Plan(settings, object, kind.Open(settings, object), resources.Attempt{Number: 2, Sizes: larger}).Objects
	}
	const volcano = "{batchScheduler: volcano, driver: {memory: 1g}, executor: {memory: 1g, instances: 2}%s}"
	h.ExpectPhrases(t, plans.ToJSON(plan(kubeflow.SparkApplication, nil, fmt.Sprintf(volcano, "")).PodGroup), `"6272Mi"`)
	h.ExpectPhrases(t, plans.ToJSON(plan(kubeflow.SparkApplication, nil,
		fmt.Sprintf(volcano, ", batchSchedulerOptions: {resources: {memory: 5Gi}}")).PodGroup), `"7Gi"`)
	h.ExpectPhrases(t,
		plans.ToJSON(plan(apache.SparkApplication, map[string]string{kinds.LabelQueue: "q"}, "{}").Workload), `"2432Mi"`)
}

func TestADriverThatFitsNoNodeEndsTheJob(t *testing.T) {
	for message, limit := range map[string]time.Duration{tooLarge: 5 * time.Minute, busy: time.Hour} {
		s := crash(newJob(t), driverHeap)
		s.SetDriver(lifecycle.Driver{Reason: reasons.Unschedulable, Message: message, Created: s.Now})
		h.Expect(t, "the wait", s.Wait(limit-time.Second).Status.Record.Reason, reasons.Unschedulable)
		record := s.Wait(time.Second).Status.Record
		h.Expect(t, "the end", fmt.Sprint(record.Phase, " ", record.Reason), "Failed NoRoomToGrow")
		h.ExpectPhrases(t, record.Message, "Insufficient memory", "the driver cannot grow beyond 1408Mi")
	}
}

func TestAPodOfTheSpecsSizeKeepsWaiting(t *testing.T) {
	s := crash(newJob(t), executorHeap)
	s.SetDriver(lifecycle.Driver{Reason: reasons.Unschedulable, Message: tooLarge, Created: s.Now})
	h.Expect(t, "the reason", s.Wait(24*time.Hour).Status.Record.Reason, reasons.Unschedulable)
}

func TestExecutorsThatFitNoNodeReturnToTheirLastSize(t *testing.T) {
	s := crash(crash(newJob(t), executorHeap), executorHeap).SetDriver(plans.Ready)
	s.Facts.ExecutorWait = growth.Wait{
		Role: sparkconf.Executor, Reason: reasons.Unschedulable, Message: tooLarge,
		Since: s.Now,
	}
	s.Wait(5 * time.Minute)
	s.Facts.ExecutorWait = growth.Wait{}
	h.Expect(t, "after the wait", built(s.Wait(time.Minute)), "1024+384 1536+384+0 ×2")
	h.Expect(t, "after another failure", built(crash(s, executorHeap)), "1024+384 1536+384+0 ×1")
}

func TestExecutorsThatFitNoNodeAreBlamedAlthoughTheDriverGrewLast(t *testing.T) {
	s := crash(crash(newJob(t), executorHeap), driverHeap).SetDriver(plans.Ready)
	s.Facts.ExecutorWait = growth.Wait{
		Role: sparkconf.Executor, Reason: reasons.Unschedulable, Message: tooLarge, Since: s.Now,
	}
	h.ExpectPhrases(t, s.Wait(5*time.Minute).Status.Record.MemoryGrowth.Message, "the executor cannot grow")
	s.Facts.ExecutorWait = growth.Wait{}
	h.Expect(t, "after the wait", built(s.Wait(time.Minute)), "1536+384 1024+384+0 ×2")
}

func TestARememberedSizeThatIsRefusedCostsNoRetry(t *testing.T) {
	s := newJob(t, "restartPolicy: {type: Never}")
	fingerprint := s.Kind.Preview(kinds.DefaultSettings(), s.Object).Policy.Growth.Fingerprint
	s.Facts.Remembered = &growth.Remembered{
		Fingerprint: fingerprint,
		Sizes:       map[commonv1.SizeName]string{"DriverHeap": "3Gi"},
	}
	s.Settle()
	h.Expect(t, "the first attempt", built(s), "3072+384 1024+384+0 ×4")

	record := s.Status.Record
	record.Phase = commonv1.PhaseLaunching
	refusal := apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "pi",
		fmt.Errorf("maximum %s usage per Container is 2Gi, but limit is 3456Mi", corev1.ResourceMemory))
	record = lifecycle.RecordLaunchError(s.Plan.Policy, record, refusal, s.Now)
	h.Expect(t, "the record", fmt.Sprint(record.Phase, record.Failures, record.MemoryGrowth.Sizes), "BackingOff0 []")
}

func TestTheAdministratorsDefault(t *testing.T) {
	settings := kinds.DefaultSettings()
	settings.MaxMemoryMiB = 1408
	preview := func(patch string) dialect.Plan {
		return kubeflow.SparkApplication.Preview(settings,
			plans.NewObject(kubeflow.SparkApplication.Descriptor, sized, patch))
	}
	h.Expect(t, "a job's own cap", preview(grows).Policy.Growth.MaxMiB, 4096)
	large := preview("driver: {memory: 8g}")
	h.Expect(t, "a larger job is left alone", large.Policy.Growth == nil && len(large.Findings) == 0, true)

	for restart, want := range map[string]commonv1.Phase{
		retries: commonv1.PhaseFailed, "restartPolicy: {type: Always}": commonv1.PhaseBackingOff,
	} {
		policy, now := preview(restart).Policy, time.Now()
		record := lifecycle.RecordLaunch(policy, lifecycle.Decide(policy, lifecycle.Record{}, lifecycle.Facts{}, now), "pod",
			now)
		killed := &lifecycle.Driver{State: lifecycle.DriverFailed, Reason: reasons.OutOfMemory}
		record = lifecycle.Decide(policy, record, lifecycle.Facts{Driver: killed}, now)
		h.Expect(t, restart, record.Phase, want)
		h.ExpectPhrases(t, record.Message, "the administrator's default")
	}
}

func TestABadCapIsRefusedByName(t *testing.T) {
	for text, problem := range map[string]string{
		"1g": "1Gi is below the 1408Mi that the driver's pod already has", "16": "has no unit", "lots": "is not a size",
		"": "is not a size", "99999999p": "too large",
	} {
		object := plans.NewObject(kubeflow.SparkApplication.Descriptor, sized,
			fmt.Sprintf("failurePolicy: {onOutOfMemory: {maxMemory: %q}}", text))
		findings := kubeflow.SparkApplication.Validate(kinds.DefaultSettings(), object, nil)
		h.ExpectPhrases(t, findings.Summary(finding.Error), "spec.failurePolicy.onOutOfMemory.maxMemory", problem)
	}
}

func TestRunsOfOneRecurringJob(t *testing.T) {
	for labels, want := range map[string]string{
		"[{sparkoperator.k8s.io/scheduled-app-name: a}]":                                  "schedule/a",
		"[{}, {dag_id: d, task_id: t, run_id: r}]":                                        "airflow/d/t",
		"[{sparkoperator.k8s.io/scheduled-app-name: a}, {stoker.dev/recurring-job: etl}]": "label/etl",
		"[{dag_id: d}]": "",
	} {
		h.Expect(t, labels, dialect.RecurringJob(parse[[]map[string]string](labels)...), want)
	}
}

func TestTheConfigMapKeepsTheNewestJobs(t *testing.T) {
	data, sizes := map[string]string{"junk": "{"}, []commonv1.Size{{Name: commonv1.SizeDriverHeap, Value: "2Gi"}}
	for i := range 502 {
		policy := growth.Policy{RecurringJob: fmt.Sprint("job/", i)}
		data = h.Must(policy.Remember("run", sizes, time.Unix(int64(i), 0)).StoreIn(data))
	}
	isKept := func(job string) bool { return growth.FindRemembered(data, job) != nil }
	h.Expect(t, "the entries", fmt.Sprint(len(data), isKept("job/1"), isKept("job/2"), isKept("job/501")),
		"500 false true true")
	data = h.Must((&growth.Policy{RecurringJob: "job/2"}).Forget().StoreIn(data))
	h.Expect(t, "a forgotten job is kept", isKept("job/2"), false)
}

// Whatever is remembered and whatever fails, no pod is above the cap or below its spec, and the growth comes to an end.
func TestGrowthIsBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := func(label string) int64 { return rapid.Int64Range(450, 9000).Draw(t, label) }
		pod := func() sizing.PodSize {
			return sizing.PodSize{Heap: size("heap"), Overhead: size("overhead"), OverheadFactor: 0.4, Cores: 8, Tasks: 8}
		}
		policy := growth.Policy{Spec: sizing.Sizes{Driver: pod(), Executor: pod()}}
		policy.MaxMiB = max(policy.Spec.Driver.Total(), policy.Spec.Executor.Total()) + size("room")
		names := rapid.SampledFrom(sizing.Names)
		remembered := &growth.Remembered{Sizes: rapid.MapOf(names,
			rapid.SampledFrom([]string{"0", "3", "9g", "1p", "x"})).Draw(t, "stored")}

		var state *commonv1.MemoryGrowth
		for number := int32(1); ; number++ {
			attempt := commonv1.Attempt{Number: number}
			state, attempt.Sizes = policy.Start(state, remembered, &growth.Limits{})
			sizes := policy.Spec.With(attempt.Sizes)
			if max(sizes.Driver.Total(), sizes.Executor.Total()) > policy.MaxMiB || sizes.Executor.Tasks < 1 || number > 40 {
				t.Fatalf("attempt %d has %+v under a cap of %d", number, sizes, policy.MaxMiB)
			}
			attempt.Diagnosis = &commonv1.Diagnosis{Exhausted: rapid.SampledFrom(sizing.Names[:5]).Draw(t, "exhausted")}
			step := policy.AfterOutOfMemory(state, &attempt, &growth.Limits{})
			if state = step.State; step.GivesUp {
				return
			}
		}
	})
}
