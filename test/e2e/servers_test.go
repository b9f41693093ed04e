//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

// startServer runs a program on the sandbox's node until the test ends, and returns once it listens at that port.
func startServer(t testing.TB, port int, program string, args ...string) *os.Process {
	var output bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdout, command.Stderr = t.TempDir(), &output, &output
	h.Check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Wait()
		if t.Failed() {
			printDiagnostics(t, output.String()[max(output.Len()-4000, 0):])
		}
	})
	h.Eventually(t, func() error {
		connection, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", fmt.Sprint(nodeAddress, ":", port))
		if err == nil {
			err = connection.Close()
		}
		return err
	})
	return command.Process
}

type discardLogger struct{}

func (discardLogger) Printf(string, ...any) {}

// testZooKeeper proves that last-state upgrades work with ZooKeeper HA, wait while ZooKeeper does not answer,
// and that a deletion removes the HA data.
func testZooKeeper(c *counterJob) {
	t := c.t
	port := 2180 + int(c.version[0]-'0')
	config, quorum := filepath.Join(t.TempDir(), "zoo.cfg"), fmt.Sprint(nodeAddress, ":", port)
	h.Check(
		t,
		os.WriteFile(
			config,
			fmt.Appendf(nil,
				"dataDir=%s\nclientPortAddress=%s\nclientPort=%d\nadmin.enableServer=false\nmaxSessionTimeout=120000\n",
				t.TempDir(), nodeAddress, port),
			0o600,
		),
	)
	server := startServer(t, port, h.ToolPath("jdk", "bin", "java"), "-Xmx128m", "-cp", "/usr/share/java/zookeeper.jar",
		"org.apache.zookeeper.server.ZooKeeperServerMain", config)
	clusters := func() []string {
		connection, _, err := zk.Connect([]string{quorum}, time.Minute, zk.WithLogger(discardLogger{}))
		h.Check(t, err)
		defer connection.Close()
		names, _, err := connection.Children("/flink")
		h.Check(t, err)
		return names
	}

	c.apply("job: {upgradeMode: last-state}",
		"flinkConfiguration: {high-availability.type: zookeeper, high-availability.storageDir: 'file:///data/ha'}",
		fmt.Sprintf("flinkConfiguration: {high-availability.zookeeper.quorum: %q}", quorum))
	first, ids := c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first"), clusters()
	c.Edit("job: {" + argsWithWord("second") + "}")
	h.Expect(t, "the job", c.expectContinues(c.Flink, 2, v1beta1.FromHA, "second").JobStatus.JobID, first.JobStatus.JobID)

	// While the server says nothing, the job is not taken to have no state.
	c.Edit("job: {state: suspended}")
	c.AwaitReason("Suspended")
	h.Check(t, server.Signal(syscall.SIGSTOP))
	c.Edit("job: {state: running, " + argsWithWord("third") + "}")
	c.AwaitReason("ZooKeeperSilent")
	h.Check(t, server.Signal(syscall.SIGCONT))
	c.expectContinues(c.Flink, 3, v1beta1.FromHA, "third")
	h.Expect(t, "the clusters in ZooKeeper", fmt.Sprint(clusters()), fmt.Sprint(ids))

	c.remove()
	h.Expect(t, "the clusters in ZooKeeper", fmt.Sprint(clusters()), "[]")
}

// testJarFromS3 proves that a session job's jar is fetched from S3, and that a wrong key is reported.
func testJarFromS3(c *counterJob) {
	t := c.t
	const port, filerPort, key = 8333, 8888, "jars/a job+1.jar"
	identities := filepath.Join(t.TempDir(), "identities.json")
	const team = "identities: [{name: team, credentials: [{accessKey: team, secretKey: open-sesame}], actions: [Read]}]"
	h.Check(t, os.WriteFile(identities, []byte(h.JSON(team)), 0o600))
	startServer(t, port, h.ToolPath("bin", "weed"), "server", "-ip="+nodeAddress, "-dir=.",
		"-master.volumeSizeLimitMB=16", "-s3", "-s3.config="+identities)
	h.Eventually(t, func() error {
		address := fmt.Sprintf("http://%s:%d/buckets/jobs/%s", nodeAddress, filerPort,
			strings.NewReplacer(" ", "%20", "+", "%2B").Replace(key))
		jar := h.Must(os.ReadFile(filepath.Join(c.folder, "counter.jar")))
		response, err := http.DefaultClient.Do(
			h.Must(http.NewRequestWithContext(t.Context(), http.MethodPut, address, bytes.NewReader(jar))))
		if err == nil && response.Body.Close() == nil && response.StatusCode != http.StatusCreated {
			err = errors.New("the upload is answered with " + response.Status)
		}
		return err
	})

	c.apply(
		withoutHA,
		"job: null",
		fmt.Sprintf(`flinkConfiguration: {s3.endpoint: "http://%s:%d", s3.path.style.access: true, s3.access-key: team}`,
			nodeAddress, port),
	)
	job := &h.Flink{Cluster: cluster, T: t, Kind: "FlinkSessionJob", Namespace: namespace, Name: c.Name}
	job.Apply(
		fmt.Sprintf(
			`{deploymentName: %s, flinkConfiguration: {s3.secret-key: open-barley}, job: {jarURI: "s3://jobs/%s", %s}}`,
			c.Name, key, argsWithWord("first")),
	)
	h.ExpectPhrases(t, job.AwaitReason("SubmissionFailed").Error, "403 Forbidden")
	job.Edit("flinkConfiguration: {s3.secret-key: open-sesame}")
	c.expectContinues(job, 2, v1beta1.FromEmpty, "first")
	job.Remove()
	c.remove()
}
