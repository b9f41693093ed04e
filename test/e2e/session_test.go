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
	"stoker.dev/stoker/internal/jobmanager"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

// nodeAddress is the sandbox's own end of its pods' bridge.
const nodeAddress = "10.244.0.1"

func testSession(c *counter) {
	t := c.t
	jars := httptest.NewUnstartedServer(http.FileServer(http.Dir(c.folder)))
	jars.Listener = h.Must((&net.ListenConfig{}).Listen(t.Context(), "tcp", nodeAddress+":0"))
	jars.Start()
	defer jars.Close()

	// On the host's network, Flink picks its own port. An idle TaskManager is soon deleted.
	c.apply(withoutHA, `{job: null, flinkConfiguration: {kubernetes.hostnetwork.enabled: true, execution.checkpointing.interval: null,
  resourcemanager.taskmanager-timeout: 15000, taskmanager.numberOfTaskSlots: 2}}`)
	job := &h.Flink{Cluster: cluster, T: t, Kind: "FlinkSessionJob", Namespace: namespace, Name: c.Name}
	job.Apply(fmt.Sprintf(`{deploymentName: %s, flinkConfiguration: {execution.checkpointing.interval: 1 s},
  job: {jarURI: "%s/counter.jar", upgradeMode: savepoint, %s}}`, c.Name, jars.URL, says("first")))
	c.goesOn(job, 1, v1beta1.FromEmpty, "first")
	job.Edit("job: {" + says("second") + "}")
	c.goesOn(job, 2, v1beta1.FromPath, "second")
	job.Edit("job: {upgradeMode: last-state, " + says("third") + "}")
	if path := c.goesOn(job, 3, v1beta1.FromPath, "third").JobStatus.UpgradeSavepointPath; !strings.Contains(path, "/chk-") {
		t.Errorf("the last state is taken to be %s", path)
	}

	snapshot := &h.Flink{Cluster: cluster, T: t, Kind: "FlinkStateSnapshot", Namespace: namespace, Name: c.Name}
	taken := snapshot.Apply("{savepoint: {}, jobReference: {kind: FlinkSessionJob, name: " + c.Name + "}}").AwaitSnapshot(v1beta1.SnapshotCompleted)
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
	c.awaitOutputStands()

	compareWithStandIn(c)
	kubectl(t, "wait", "pods", "--selector=component=taskmanager,app="+c.Name, "--for=delete", "--timeout=3m")
	c.Remove()
	c.AwaitReason("SessionInUse")
	job.Remove()
	c.AwaitGone()
}

// awaitOutputStands checks the output of a job that has stopped.
func (c *counter) awaitOutputStands() {
	c.lines = 0
	c.awaitOutput("first")
}

func compareWithStandIn(c *counter) {
	fake := httptest.NewServer(standin.NewJobManager(standin.NewStorage()))
	defer fake.Close()
	address := netip.MustParseAddrPort(fake.Listener.Addr().String())
	interview := standin.Interview{
		Manager: jobmanager.New(address.Addr().String(), int32(address.Port()), nil, h.Patience),
		Jar:     []byte("jar"), BrokenJar: []byte(standin.Throws), Args: []string{"/data/interview", "asked"}, Folder: "file:///data/savepoints",
	}
	actual := interview
	port := h.Must(strconv.Atoi(kubectl(c.t, "get", "service", c.Name+"-rest", "--output", "jsonpath={.spec.ports[0].targetPort}")))
	actual.Manager = jobmanager.New(nodeAddress, int32(port), nil, h.Patience)
	actual.Jar, actual.BrokenJar = h.Must(os.ReadFile(filepath.Join(c.folder, "counter.jar"))), h.Must(os.ReadFile(filepath.Join(c.folder, "broken.jar")))
	if difference := cmp.Diff(actual.Hold(c.t), interview.Hold(c.t)); difference != "" {
		c.t.Errorf("the stand-in's answers (+) differ from Flink's (-):\n%s", difference)
	}
}
