//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
)

// nodeAddress is the sandbox's own end of its pods' bridge.
const nodeAddress = "10.244.0.1"

// applySessionJob runs the counter in savepoint mode on the session cluster of the same name, from a jar that
// the test serves.
func (c *counterJob) applySessionJob() *h.Flink {
	jars := httptest.NewUnstartedServer(http.FileServer(http.Dir(c.folder)))
	jars.Listener = h.Must((&net.ListenConfig{}).Listen(c.t.Context(), "tcp", nodeAddress+":0"))
	jars.Start()
	c.t.Cleanup(jars.Close)
	job := &h.Flink{Cluster: cluster, T: c.t, Kind: "FlinkSessionJob", Namespace: namespace, Name: c.Name}
	return job.Apply(fmt.Sprintf(`{deploymentName: %s, flinkConfiguration: {execution.checkpointing.interval: 1 s},
  job: {jarURI: "%s/counter.jar", upgradeMode: savepoint, %s}}`, c.Name, jars.URL, argsWithWord("first")))
}

// testSession proves that a session job keeps its state through upgrades, that a snapshot is taken and
// disposed of, and that a session cluster is not deleted while it has a job.
func testSession(c *counterJob) {
	t := c.t
	// On the host's network, Flink picks its own port. An idle TaskManager is soon deleted.
	c.apply(
		withoutHA,
		`{job: null, flinkConfiguration: {kubernetes.hostnetwork.enabled: true, execution.checkpointing.interval: null,
  resourcemanager.taskmanager-timeout: 15000, taskmanager.numberOfTaskSlots: 2}}`,
	)
	job := c.applySessionJob()
	c.expectContinues(job, 1, v1beta1.FromEmpty, "first")
	job.Edit("job: {" + argsWithWord("second") + "}")
	c.expectContinues(job, 2, v1beta1.FromPath, "second")
	job.Edit("job: {upgradeMode: last-state, " + argsWithWord("third") + "}")
	path := c.expectContinues(job, 3, v1beta1.FromPath, "third").JobStatus.UpgradeSavepointPath
	if !strings.Contains(path, "/chk-") {
		t.Errorf("the last state is taken to be %s", path)
	}

	snapshot := &h.Flink{Cluster: cluster, T: t, Kind: "FlinkStateSnapshot", Namespace: namespace, Name: c.Name}
	taken := snapshot.Apply(
		"{savepoint: {}, jobReference: {kind: FlinkSessionJob, name: " + c.Name + "}}",
	).AwaitSnapshot(v1beta1.SnapshotCompleted)
	metadata := filepath.Join(c.folder, strings.TrimPrefix(taken.Status.Path, "file:/data"), "_metadata")
	h.Must(os.Stat(metadata))
	// A job never restores from a savepoint once it has a newer checkpoint.
	job.Edit("job: {state: suspended}")
	job.AwaitReason("Suspended")
	snapshot.Remove()
	snapshot.AwaitGone()
	if _, err := os.Stat(metadata); err == nil {
		t.Error("the savepoint has not been disposed of")
	}
	c.expectFinalOutput()

	expectWhyToExplainABrokenSessionJob(c, job)
	compareWithFakeJobManager(c)
	kubectl(t, "wait", "pods", "--selector=component=taskmanager,app="+c.Name, "--for=delete", "--timeout=3m")
	c.Remove()
	c.AwaitReason("SessionInUse")
	job.Remove()
	c.AwaitGone()
}

// expectWhyToExplainABrokenSessionJob expects the message of a main method's exception in `stoker why`, and not in the
// status. The broken jar is beside the jar of the given job.
func expectWhyToExplainABrokenSessionJob(c *counterJob, job *h.Flink) {
	broken := &h.Flink{Cluster: cluster, T: c.t, Kind: "FlinkSessionJob", Namespace: namespace, Name: c.Name + "-broken"}
	jar := strings.Replace(job.Read().Spec.Job.JarURI, "counter.jar", "broken.jar", 1)
	broken.Apply(fmt.Sprintf("{deploymentName: %s, job: {jarURI: %q}}", c.Name, jar))

	reported := broken.AwaitReason("SubmissionFailed").Error
	h.ExpectPhrases(c.t, reported, "IllegalStateException")
	h.Expect(c.t, "the status quotes the message", strings.Contains(reported, "this jar is broken"), false)
	newUser(c.t).AwaitCause(broken.Name, "SubmissionFailed", "IllegalStateException: this jar is broken")
	broken.Remove()
	broken.AwaitGone()
}

// expectFinalOutput checks the output of a job that has stopped.
func (c *counterJob) expectFinalOutput() {
	c.lines = 0
	c.awaitOutput("first")
}

// compareWithFakeJobManager expects the fake JobManager of the other test tiers to answer as the real JobManager
// does.
func compareWithFakeJobManager(c *counterJob) {
	fake := httptest.NewServer(fakejobmanager.NewJobManager(fakejobmanager.NewStorage()))
	defer fake.Close()
	address := netip.MustParseAddrPort(fake.Listener.Addr().String())
	fakeSuite := fakejobmanager.ConformanceSuite{
		Manager:   jobmanager.New(address.Addr().String(), int32(address.Port()), nil, h.WaitTimeout),
		Jar:       []byte("jar"),
		BrokenJar: []byte(fakejobmanager.Throws),
		Args:      []string{"/data/interview", "asked"},
		Folder:    "file:///data/savepoints",
	}
	realSuite := fakeSuite
	port := h.Must(
		strconv.Atoi(kubectl(c.t, "get", "service", c.Name+"-rest", "--output", "jsonpath={.spec.ports[0].targetPort}")))
	realSuite.Manager = jobmanager.New(nodeAddress, int32(port), nil, h.WaitTimeout)
	realSuite.Jar = h.Must(os.ReadFile(filepath.Join(c.folder, "counter.jar")))
	realSuite.BrokenJar = h.Must(os.ReadFile(filepath.Join(c.folder, "broken.jar")))
	if difference := cmp.Diff(realSuite.Run(c.t), fakeSuite.Run(c.t)); difference != "" {
		c.t.Errorf("the fake JobManager's answers (+) differ from Flink's (-):\n%s", difference)
	}
}
