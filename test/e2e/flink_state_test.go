//go:build e2e

package e2e

import (
	"errors"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

// noHASettings takes out the short lease that the other tests have.
const noHASettings = "flinkConfiguration: {high-availability.kubernetes.leader-election: null}"

// evictJobManager does what a node drain does, and waits until a replacement answers.
func (c *counterJob) evictJobManager() {
	c.t.Helper()
	name := kubectl(c.t, "get", "pods", "--selector=component=jobmanager,app="+c.Name,
		"--output=jsonpath={.items[0].metadata.name}")
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	h.Check(c.t, cluster.SubResource("eviction").Create(c.t.Context(), pod, &policyv1.Eviction{}))
	c.Await("under a new JobManager", func(s *h.FlinkStatus) bool {
		return s.Lifecycle.Disruption != nil && s.Lifecycle.Seen.JobManagerProcess != ""
	})
}

// testEvictionAndRecreation proves that a job with default settings survives an eviction, and that its state
// can be restored after its resource was deleted and created again.
func testEvictionAndRecreation(c *counterJob) {
	t := c.t
	u := newUser(t)
	c.apply(noHASettings)
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.evictJobManager()
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")

	// A deletion just after a savepoint must name the checkpoint that followed it.
	u.Succeeds("savepoint " + c.Name)
	c.awaitOutput("first")
	c.remove()
	c.apply(noHASettings, "job: {args: [/data/other, empty]}")
	again := c.AwaitRunning(1).Lifecycle
	if again.Restore.From != v1beta1.FromEmpty || again.EarlierState == nil ||
		!strings.Contains(again.EarlierState.Path, "/chk-") {
		t.Fatalf("after a deliberate deletion the status is %s", c.Describe())
	}
	warning := kubectl(t, "get", "events",
		"--field-selector=type=Warning,reason=EarlierStateNotRestored,involvedObject.name="+c.Name)
	h.Expect(t, "the event names the state: "+warning, strings.Contains(warning, again.EarlierState.Path), true)
	// Its output goes elsewhere until it has the earlier state.
	c.Edit("job: {state: suspended, " + argsWithWord("second") + "}")
	c.AwaitReason("Suspended")
	u.Succeeds("restore --earlier --yes " + c.Name)
	c.Edit("job: {state: running}")
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")

	// Argo CD prunes in the foreground.
	kubectl(t, "annotate", "flinkdep/"+c.Name,
		"argocd.argoproj.io/tracking-id=app:flink.apache.org/FlinkDeployment:"+namespace+"/"+c.Name)
	c.Edit("flinkConfiguration: {kubernetes.operator.job.savepoint-on-deletion: true}")
	// The deletion guard becomes an owner of one object after another.
	kubectl(t, "wait", "deployments,services,configmaps,serviceaccounts,rolebindings",
		"--selector=stoker.dev/attempt,stoker.dev/job="+c.Name,
		"--for=jsonpath={.metadata.ownerReferences[?(@.kind=='ConfigMap')].kind}=ConfigMap", "--timeout=3m")
	h.Check(t, cluster.Delete(t.Context(), c.Object(), client.PropagationPolicy(metav1.DeletePropagationForeground)))
	c.AwaitGone()
	c.apply(noHASettings, "job: {"+argsWithWord("third")+"}")
	h.Expect(t, "it names the savepoint",
		strings.Contains(c.AwaitReason("StateUnknown").Error, "newest state is at file:/data/savepoints/savepoint-"),
		true)
	u.Succeeds("restore --latest " + c.Name)
	c.expectContinues(c.Flink, 1, v1beta1.FromPath, "third")
	c.remove()
}

// testSessionClusterUpgrade proves that a session job keeps its state when its cluster is upgraded or evicted.
func testSessionClusterUpgrade(c *counterJob) {
	c.apply(noHASettings, "{job: null}")
	job := c.applySessionJob()
	c.expectContinues(job, 1, v1beta1.FromEmpty, "first")

	c.Edit("flinkConfiguration: {taskmanager.numberOfTaskSlots: 2}")
	c.AwaitRunning(2)
	resumed := c.expectContinues(job, 2, v1beta1.FromPath, "first")
	h.Expect(c.t, "why it stopped", resumed.Attempts[0].Reason, string(v1beta1.CauseSessionUpgrade))
	h.Expect(c.t, "it resumed from a savepoint", strings.Contains(resumed.Lifecycle.Restore.Path, "/savepoint-"), true)

	c.evictJobManager()
	c.expectContinues(job, 2, v1beta1.FromPath, "first")
	job.Remove()
	c.remove()
}

// operatorDowntime lets one test at a time stop the operator.
var operatorDowntime sync.Mutex

// restoreAfterLossWhileStokerIsDown kills a JobManager without HA while the operator is stopped. It expects
// the replacement not to run the job again, and then restores the job as the given attempt.
func (c *counterJob) restoreAfterLossWhileStokerIsDown(attempt int32, word string) {
	t := c.t
	running := c.Await("protected", func(s *h.FlinkStatus) bool { return s.Lifecycle.Seen.ReplayBlocked })
	func() {
		operatorDowntime.Lock()
		defer operatorDowntime.Unlock()
		replicas := kubectl(t, "get", "--namespace=stoker", "deployment/stoker", "--output=jsonpath={.spec.replicas}")
		kubectl(t, "scale", "--namespace=stoker", "deployment/stoker", "--replicas=0")
		defer kubectl(t, "scale", "--namespace=stoker", "deployment/stoker", "--replicas="+replicas)
		kubectl(t, "wait", "--namespace=stoker", "pods", "--selector=app.kubernetes.io/component=controller",
			"--for=delete", "--timeout=3m")
		c.killJobManager()
		h.Eventually(t, func() error {
			log, err := cluster.Kubectl("", "--namespace", namespace, "logs", "--selector=component=jobmanager,app="+c.Name,
				"--tail=-1")
			// A standalone JobManager logs nothing when it cannot parse its job id. It stays up with no job, and its
			// TaskManager registers.
			_, sinceStart, hasStarted := strings.Cut(log, "Starting program")
			if hasStarted && strings.Contains(log, "job-id, STOKER_DOES_NOT") &&
				strings.Contains(sinceStart, "Registering TaskManager") {
				h.Expect(t, "the replacement has submitted the job", strings.Contains(sinceStart, "Submitting Job"), false)
				return nil
			}
			for line := range strings.Lines(log) {
				if strings.Contains(line, "Exception") && strings.Contains(line, "STOKER_DOES_NOT_RESTART_A_JOB_WITHOUT_HA") {
					t.Log(line)
					return nil
				}
			}
			return errors.Join(err, errors.New("the replacement has not refused to start the job"))
		})
	}()
	stopped := c.AwaitReason("StateUnknown")
	h.Expect(t, "it names the directory: "+stopped.Error,
		strings.Contains(stopped.Error, "/checkpoints/"+running.JobStatus.JobID+"/."), true)
	newUser(t).Succeeds("restore --latest " + c.Name)
	c.expectContinues(c.Flink, attempt, v1beta1.FromPath, word)
}

// testStandaloneWithoutHA proves that no output is repeated after the loss of a JobManager that has its
// restore path on its command line.
func testStandaloneWithoutHA(c *counterJob) {
	c.apply(withoutHA, "{mode: standalone}")
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + argsWithWord("second") + "}")
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")
	c.restoreAfterLossWhileStokerIsDown(3, "second")
	c.remove()
}
