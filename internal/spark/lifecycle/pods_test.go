package lifecycle

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

type change = func(*corev1.Pod)

// at returns a moment that many seconds from noon, the time at which all these pods are observed.
func at(seconds int) metav1.Time {
	return metav1.NewTime(noon.Add(time.Duration(seconds) * time.Second))
}

func pod(phase corev1.PodPhase, spark corev1.ContainerState, changes ...change) *corev1.Pod {
	p := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{UID: "pod", Annotations: map[string]string{commonv1.AnnotationSparkContainer: "spark"}},
	}
	p.Spec.NodeName, p.Status.Phase = "n1", phase
	p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "spark", State: spark}}
	for _, change := range changes {
		change(p)
	}
	return p
}

var isRunning = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}

func exited(code int32, reason string, seconds int) corev1.ContainerState {
	return corev1.ContainerState{
		Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, FinishedAt: at(seconds)},
	}
}

func waiting(reason string) corev1.ContainerState {
	return corev1.ContainerState{
		Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: `secret "keys" not found`},
	}
}

func sidecar(state corev1.ContainerState) change {
	return func(p *corev1.Pod) {
		p.Status.ContainerStatuses = append(
			[]corev1.ContainerStatus{{Name: "proxy", State: state}},
			p.Status.ContainerStatuses...)
	}
}

func initContainer(state corev1.ContainerState) change {
	return func(p *corev1.Pod) {
		p.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: "fetch", State: state}}
	}
}

// deleted takes the time of the request. A grace of 0 is what the kubelet's last deletion, or one of an ended pod,
// leaves.
func deleted(seconds int, grace int64) change {
	return func(p *corev1.Pod) {
		p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(at(seconds+int(grace))), &grace
	}
}

func condition(kind corev1.PodConditionType, status corev1.ConditionStatus, reason string, seconds int) change {
	return func(p *corev1.Pod) {
		p.Status.Conditions = append(
			p.Status.Conditions,
			corev1.PodCondition{
				Type:               kind,
				Status:             status,
				Reason:             reason,
				Message:            "in its own words",
				LastTransitionTime: at(seconds),
			},
		)
	}
}

func disruptionTarget(reason string, seconds int) change {
	return condition("DisruptionTarget", "True", reason, seconds)
}

func podReason(reason string) change {
	return func(p *corev1.Pod) { p.Status.Reason, p.Status.Message = reason, "says the kubelet" }
}

func reportedBeforeDeletion(p *corev1.Pod) { p.Generation, p.Status.ObservedGeneration = 2, 1 }

var unreachable = condition("Ready", "False", "", -60)

func observed(p *corev1.Pod) *Driver { return ObserveDriver(p, diagnose.PodContext{Now: noon}) }

func TestObserveDriver(t *testing.T) {
	const api, byKubelet = "EvictionByEvictionAPI", "TerminationByKubelet"
	ok, crashed, killed := exited(0, "Completed", -100), exited(1, "Error", -100), exited(143, "Error", -100)
	for name, c := range map[string]struct {
		pod *corev1.Pod
		// want is the reason, with "!" appended for a disruption. says is a part of the message.
		want, says string
	}{
		"success":                        {pod("Succeeded", ok), "Succeeded", ""},
		"success beside a live sidecar":  {pod("Running", exited(0, "Completed", 0), sidecar(isRunning)), "Succeeded", ""},
		"success beside a dead sidecar":  {pod("Failed", ok, sidecar(crashed)), "Succeeded", ""},
		"success, then deleted":          {pod("Succeeded", ok, deleted(-80, 0)), "Succeeded", ""},
		"success or a deletion":          {pod("Succeeded", ok, deleted(-99, 0)), "ExitUnknown", "check the job's output"},
		"success, as the kubelet saw it": {pod("Succeeded", ok, deleted(-99, 0), reportedBeforeDeletion), "Succeeded", ""},
		"preempted by Kueue": {
			pod("Failed", killed, condition("TerminationTarget", "True", "WorkloadEvictedDueToPreempted", -101),
				deleted(-101, 30)),
			"Preempted!", "",
		},
		"success, then drained": {
			pod("Succeeded", ok, disruptionTarget(api, -99), deleted(-99, 0)), "Succeeded", "",
		},
		"success, then sidecar evicted": {
			pod("Failed", ok, sidecar(killed), disruptionTarget(byKubelet, -10), podReason("Evicted")), "Succeeded", "",
		},
		"success, then node lost": {
			pod("Failed", ok, sidecar(isRunning), disruptionTarget("DeletionByPodGC", -10), deleted(-10, 0)), "Succeeded", "",
		},
		"success under a stale condition": {pod("Succeeded", ok, disruptionTarget(api, -110)), "Succeeded", ""},
		"failure":                         {pod("Failed", crashed), "ApplicationFailed", "ExitCode: 1, Reason: Error"},
		"failure under a stale condition": {pod("Failed", crashed, disruptionTarget(api, -110)), "ApplicationFailed", ""},
		"the same, and deleted later": {
			pod("Failed", crashed, disruptionTarget(api, -110), deleted(-90, 0)), "ApplicationFailed", "",
		},
		"failure, then deleted":          {pod("Failed", crashed, deleted(-100, 0)), "ApplicationFailed", ""},
		"killed, and deleted long after": {pod("Failed", killed, deleted(-1, 0)), "ApplicationFailed", "143"},
		"out of memory": {
			pod("Failed", exited(137, "OOMKilled", -100), disruptionTarget(api, -101), deleted(-101, 30)), "OutOfMemory",
			"OOMKilled",
		},
		"evicted": {
			pod("Failed", killed, disruptionTarget(api, -101), deleted(-101, 30)), "Evicted!",
			"in its own words (ExitCode: 143)",
		},
		"evicted, and exits with 0": {
			pod("Succeeded", ok, disruptionTarget(api, -103), deleted(-103, 30)), "Evicted!", "ExitCode: 0",
		},
		"the same, within one second": {
			pod("Succeeded", ok, disruptionTarget(api, -100), deleted(-100, 30)), "ExitUnknown", "",
		},
		"the same, once the pod is gone": {
			pod("Succeeded", ok, disruptionTarget(api, -105), deleted(-95, 0)), "ExitUnknown", "",
		},
		"evicted, and exits with 1": {
			pod("Failed", crashed, disruptionTarget(api, -105), deleted(-99, 0)), "Evicted!", "",
		},
		"the same, with a slow sidecar": {
			pod("Failed", crashed, sidecar(exited(137, "", -75)), disruptionTarget(api, -105), deleted(-74, 0)), "Evicted!", "",
		},
		"evicted for an unknown reason": {
			pod("Failed", killed, disruptionTarget("New", -101), deleted(-101, 30)), "Evicted!", "",
		},
		"evicted by the kubelet": {
			pod("Failed", ok, disruptionTarget(byKubelet, -99), podReason("Evicted")), "Evicted!", "kubelet",
		},
		"evicted for its own storage": {pod("Failed", killed, podReason("Evicted")), "Evicted", "says the kubelet"},
		"preempted": {
			pod("Failed", killed, disruptionTarget("PreemptionByScheduler", -101), deleted(-99, 0)), "Preempted!", "",
		},
		"node deleted": {
			pod("Failed", isRunning, disruptionTarget("DeletionByPodGC", -5)), "NodeLost!", "n1",
		},
		"node out of service": {
			pod("Failed", isRunning, disruptionTarget("DeletionByTaintManager", -90), deleted(-5, 0)), "NodeLost!", "",
		},
		"node restarted":            {pod("Failed", exited(255, "Unknown", -100)), "NodeLost!", "restarts"},
		"deleted":                   {pod("Failed", killed, deleted(-98, 0)), "Deleted", "ExitCode: 143"},
		"deleted, and exits with 0": {pod("Succeeded", ok, deleted(-105, 30)), "Deleted", ""},
		"deleted after a reset condition": {
			pod("Failed", killed, condition("DisruptionTarget", "False", "", -200), deleted(-101, 30)), "Deleted", "",
		},
		"deleted with no node": {
			pod("Pending", corev1.ContainerState{}, deleted(-1, 0), func(p *corev1.Pod) { p.Spec.NodeName = "" }), "Deleted", "",
		},
		"the pod's own deadline": {pod("Failed", ok, podReason("DeadlineExceeded")), "DeadlineExceeded", ""},
		"init container failed": {
			pod("Failed", waiting("PodInitializing"), initContainer(exited(2, "Error", -9))), "CouldNotStart",
			"fetch exited with 2",
		},
		"no such command": {pod("Failed", exited(128, "StartError", -100)), "CouldNotStart", "StartError"},
		"rejected by its node": {
			pod("Failed", corev1.ContainerState{}, podReason("OutOfcpu")), "CouldNotStart", "OutOfcpu",
		},

		"to be disrupted, and running": {pod("Running", isRunning, disruptionTarget(api, -10)), "DriverRunning", ""},
		"killed, report incomplete":    {pod("Running", exited(143, "Error", -1), sidecar(isRunning)), "DriverRunning", ""},
		"ended, report incomplete":     {pod("Running", exited(0, "Completed", -1)), "DriverRunning", ""},
		"ended, report overdue":        {pod("Running", exited(0, "Completed", -10)), "Succeeded", ""},
		"being deleted": {
			pod("Running", isRunning, disruptionTarget(api, -1), deleted(-1, 30)), "DriverTerminating", "",
		},
		"deleted by force":        {pod("Running", isRunning, deleted(-1, 0)), "DriverTerminating", ""},
		"its deletion is overdue": {pod("Running", isRunning, deleted(-91, 30)), "NodeUnreachable", "n1"},
		"its node is unreachable": {pod("Running", isRunning, unreachable), "NodeUnreachable", "out-of-service"},
		"a sidecar is not ready": {
			pod("Running", isRunning, condition("Ready", "False", "ContainersNotReady", -9)), "DriverRunning", "",
		},
		"only the sidecar runs": {
			pod("Running", waiting("ContainerCreating"), sidecar(isRunning)), "DriverPending", "waits",
		},
		"an init container runs": {
			pod("Pending", waiting("PodInitializing"), initContainer(isRunning)), "DriverPending", "fetch",
		},
		"a Secret is missing": {
			pod("Pending", waiting("CreateContainerConfigError")), "ContainerNotCreated", `"keys"`,
		},
		"no node has room": {
			pod("Pending", corev1.ContainerState{}, condition("PodScheduled", "False", "Unschedulable", 0)), "Unschedulable",
			"own words",
		},
	} {
		driver := observed(c.pod)
		got := driver.Reason
		if driver.Disrupted {
			got += "!"
		}
		if got != c.want || !strings.Contains(driver.Message, c.says) ||
			(driver.State == DriverSucceeded) != (c.want == "Succeeded") {
			t.Errorf("%s: got %s in state %d (%s), want %s saying %q", name, got, driver.State, driver.Message, c.want, c.says)
		}
	}
}

func TestDriverThatWasSeenStoppingHasNotSucceeded(t *testing.T) {
	gone := pod("Succeeded", exited(0, "Completed", -100), deleted(-99, 0))
	if got := ObserveDriver(gone, diagnose.PodContext{Now: noon, WasStopping: true}); got.Reason != reasons.Deleted {
		t.Errorf("got %+v", got)
	}
}

func TestStuckPodReportsTheKubeletWarning(t *testing.T) {
	stuck := pod("Pending", waiting("ContainerCreating"), func(p *corev1.Pod) { p.CreationTimestamp = at(-4) })
	if diagnose.IsStuckWithoutReason(stuck, noon) || observed(stuck).RequeueAfter != 6*time.Second ||
		!diagnose.IsStuckWithoutReason(stuck, noon.Add(6*time.Second)) {
		t.Error("the pod does not count as stuck ten seconds after its creation")
	}
	if got := ObserveDriver(
		stuck,
		diagnose.PodContext{Warnings: map[types.UID]string{"pod": "MountVolume failed"}},
	); !strings.Contains(
		got.Message,
		"MountVolume",
	) {
		t.Errorf("got %+v", got)
	}
}

func TestExecutorsFailOnlyOnEvidence(t *testing.T) {
	for want, pods := range map[ExecutorState][]*corev1.Pod{
		ExecutorPending: {pod("Running", waiting("ContainerCreating"), sidecar(isRunning))},
		ExecutorRunning: {pod("Running", isRunning, deleted(0, 30))},
		ExecutorCompleted: {
			pod("Failed", exited(0, "", 0), sidecar(exited(1, "", 0))), pod("Failed", exited(143, "Error", 0), deleted(0, 30)),
			pod("Failed", exited(1, "Error", 1), deleted(0, 30)),
		},
		ExecutorFailed: {
			pod("Failed", exited(137, "OOMKilled", 1), deleted(0, 30)), pod("Failed", exited(143, "", 0), podReason("Evicted")),
			pod("Failed", isRunning),
			pod("Failed", exited(1, "Error", 0), deleted(0, 30)), pod("Failed", exited(1, "Error", 0), deleted(1, 0)),
		},
	} {
		for i, p := range pods {
			if got := ObserveExecutor(p); got != want {
				t.Errorf("pod %d of those that are %s is %s", i, want, got)
			}
		}
	}
}

func executor(number int, phase corev1.PodPhase, state corev1.ContainerState) *corev1.Pod {
	return pod(phase, state, func(p *corev1.Pod) { p.Name = fmt.Sprint("pi-exec-", number) })
}

func TestLiveExecutorsAreAllListedAndEndedOnesAreBoundedAndCounted(t *testing.T) {
	var all, later []*corev1.Pod
	for i := 1; i <= 3000; i++ {
		all = append(all, executor(i, "Running", isRunning))
		switch {
		case i == 1 || i > 1500:
			later = append(later, all[i-1])
		case i%2 == 0:
			later = append(later, executor(i, "Failed", exited(1, "Error", 0)))
		}
	}
	got := TrackExecutors(Policy{}, Executors{}, all, noon)
	// The failed pods stay, and must be counted once.
	for range 3 {
		got = TrackExecutors(Policy{}, got, later, noon)
	}
	if states := got.States; len(states) != 1501+maxEndedExecutors || states["pi-exec-1"] != ExecutorRunning ||
		states["pi-exec-1499"] != ExecutorCompleted {
		t.Errorf("got %d executors, want all live ones and the newest %d that ended", len(states), maxEndedExecutors)
	}
	if counts := fmt.Sprint(got.Pending, got.Running, got.Completed, got.Failed); counts != "0 1501 749 750" {
		t.Errorf("got the counts %s", counts)
	}
}

func TestExecutorsThatKeepFailingAreReportedUntilTheyStop(t *testing.T) {
	policy, known := Policy{}, Executors{}
	policy.Classifier.Setting = func(diagnose.Role, string) diagnose.Setting {
		return diagnose.Setting{Field: "the overhead"}
	}
	reconcile := func(now time.Time, pods ...*corev1.Pod) (diagnose.Problem, time.Duration) {
		known = TrackExecutors(policy, known, pods, now)
		return ExecutorProblem(diagnose.Problem{}, known, pods, diagnose.PodContext{Now: now})
	}
	if problem, _ := reconcile(noon, executor(1, "Failed", exited(1, "Error", 0))); problem.Reason != "" {
		t.Errorf("one failure gives %+v", problem)
	}
	problem, requeueAfter := reconcile(noon, executor(2, "Failed", exited(137, "OOMKilled", 0)))
	if problem.Reason != reasons.ExecutorsFailing ||
		!strings.Contains(problem.Message, "pi-exec-2 failed with exit code 137") ||
		!strings.Contains(problem.Message, "outgrew its memory limit (OOMKilled). Raise the overhead") {
		t.Errorf("two failures give %+v", problem)
	}
	if problem, requeueAfter = reconcile(
		noon.Add(requeueAfter),
		executor(3, "Running", isRunning),
	); problem.Reason != "" || requeueAfter != 0 ||
		known.RecentFailures != 2 {
		t.Errorf("after a quiet time there is %+v, a timer of %s and %+v", problem, requeueAfter, known.ExecutorCounts)
	}
}
