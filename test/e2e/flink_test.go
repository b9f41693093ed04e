//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

func testFlink(t *testing.T) {
	parallel := func(name, version string, test func(*counter)) {
		t.Run(name+"-"+version, func(t *testing.T) { t.Parallel(); test(newCounter(t, name, version)) })
	}
	older, newer := h.FlinkVersions[0], h.FlinkVersions[1]
	parallel("upgrades", newer, testUpgrades)
	parallel("session", older, testSession)
	if h.Full {
		parallel("upgrades", older, testUpgrades)
		parallel("session", newer, testSession)
		parallel("standalone", older, testStandalone)
		parallel("standalone", newer, testStandalone)
		parallel("tls", newer, testTLS)
		parallel("no-ha", older, testWithoutHA)
		parallel("commands", newer, testFlinkCommands)
		parallel("blue-green", newer, testBlueGreen)
		parallel("takeover", older, testFlinkTakeover)
		parallel("s3", newer, testJarFromS3)
		parallel("by-restart", older, testScalingByRestart)
		parallel("ignored", newer, testIgnoredOverrides)
		for _, version := range h.FlinkVersions {
			parallel("in-place", version, testScalingInPlace)
			parallel("zookeeper", version, testZooKeeper)
		}
	}
}

// counter is the example's job, with a folder of its own at /data.
type counter struct {
	*h.Flink
	t               *testing.T
	version, folder string
	// lines is how many it had committed when it was last looked at.
	lines int
}

func newCounter(t *testing.T, name, version string) *counter {
	c := &counter{t: t, version: version, folder: h.Must(os.MkdirTemp(filepath.Dir(cluster.Kubeconfig), "flink"))} //nolint:usetesting // Pods outlive it.
	c.Flink = &h.Flink{Cluster: cluster, T: t, Kind: "FlinkDeployment", Namespace: namespace, Name: name + "-" + strings.ReplaceAll(version, ".", "")}
	h.Check(t, os.Chmod(c.folder, 0o777))
	c.buildJar(version, "counter.jar", h.Path("examples", "counter", "Counter.java"))
	c.buildJar(version, "broken.jar", "testdata/Broken.java")
	t.Cleanup(func() {
		if t.Failed() {
			described, _ := cluster.Kubectl("", "--namespace", namespace, "describe", "flinkdep/"+c.Name)
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", "--selector", "app="+c.Name, "--tail=150", "--prefix")
			dump(t, described, regexp.MustCompile(`(?m)^.*\tat .*\n`).ReplaceAllString(logs, ""))
		}
	})
	return c
}

func (c *counter) buildJar(version, name, source string) {
	classes, jars := c.t.TempDir(), h.Cached("flink-"+version, "pyflink", "lib")+"/*"
	h.Must(h.Run(c.t.Context(), nil, "", h.Cached("jdk", "bin", "javac"), "-proc:none", "-cp", jars, "-d", classes, source))
	h.Must(h.Run(c.t.Context(), nil, "", h.Cached("jdk", "bin", "jar"), "cfe", filepath.Join(c.folder, name),
		strings.TrimSuffix(filepath.Base(source), ".java"), "-C", classes, "."))
}

func imageOf(version string) string {
	return fmt.Sprintf("{image: 'sandbox.invalid/flink:%s', flinkVersion: %s}", version, h.FlinkVersion(version))
}

func (c *counter) apply(patches ...string) { c.Apply(string(c.spec(patches...))) }

// spec returns the example's, with merge patches applied.
func (c *counter) spec(patches ...string) []byte {
	var example struct{ Spec any }
	text := strings.ReplaceAll(string(h.Must(os.ReadFile(h.Path("examples", "counter", "counter.yaml")))), "/srv/counter", c.folder)
	h.Check(c.t, yaml.Unmarshal([]byte(text), &example))
	// A JVM that starts sooner, and a lease that a successor need not wait long for.
	const brisk = `flinkConfiguration: {env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC, heartbeat.interval: 2 s,
		high-availability.kubernetes.leader-election: {lease-duration: 10 s, renew-deadline: 9 s, retry-period: 2 s}}`
	return h.Merge(append([]string{string(h.Must(yaml.Marshal(example.Spec))), imageOf(c.version), strings.ReplaceAll(brisk, "\t", " ")}, patches...)...)
}

type line struct {
	number int
	word   string
}

// awaitLines waits until the job has committed more, some of it with that word, and returns all by its numbers.
func (c *counter) awaitLines(word string) (lines []line) {
	c.t.Helper()
	h.Eventually(c.t, func() error {
		lines = nil
		for _, file := range h.Must(filepath.Glob(filepath.Join(c.folder, "output", "part-*"))) {
			for text := range strings.Lines(string(h.Must(os.ReadFile(file)))) {
				var l line
				h.Must(fmt.Sscan(text, &l.number, &l.word))
				lines = append(lines, l)
			}
		}
		slices.SortFunc(lines, func(a, b line) int { return a.number - b.number })
		if len(lines) <= c.lines || !slices.ContainsFunc(lines, func(l line) bool { return l.word == word }) {
			return fmt.Errorf("there are %d lines, and no new one says %s: %s", len(lines), word, c.Describe())
		}
		return nil
	})
	c.lines = len(lines)
	return lines
}

// awaitOutput expects no gap and no repeat in those lines.
func (c *counter) awaitOutput(word string) {
	c.t.Helper()
	for i, l := range c.awaitLines(word) {
		if l.number != i {
			c.t.Fatalf("line %d of the output is %v", i, l)
		}
	}
	c.t.Logf("%d lines with no gap and no repeat, up to %q", c.lines, word)
}

// says returns the arguments for a word.
func says(word string) string { return "args: [/data/output, " + word + "]" }

// goesOn waits for an attempt, and expects it to have gone on where the last left off.
func (c *counter) goesOn(job *h.Flink, attempt int32, from v1beta1.Source, word string) *h.FlinkStatus {
	c.t.Helper()
	status := job.AwaitRunning(attempt)
	if restore := status.Lifecycle.Restore; restore.From != from {
		c.t.Errorf("the attempt %d was restored from %+v, want %s", attempt, restore, from)
	}
	// What it commits as it restores does not show that it runs.
	c.awaitOutput(word)
	c.awaitOutput(word)
	return status
}

func (c *counter) killJobManager() {
	kubectl(c.t, "delete", "pods", "--selector", "component=jobmanager,app="+c.Name, "--grace-period=1")
}

func (c *counter) remove() {
	c.t.Helper()
	c.Remove()
	c.AwaitGone()
	if left := kubectl(c.t, "get", "pods,deployments,services,configmaps", "--selector", "app="+c.Name, "--output", "name"); left != "" {
		c.t.Errorf("the deletion has left %s", left)
	}
}

func testUpgrades(c *counter) {
	t := c.t
	c.apply("flinkConfiguration: {kubernetes.operator.deployment.rollback.enabled: true}")
	first := c.goesOn(c.Flink, 1, v1beta1.FromEmpty, "first")
	if first.ClusterInfo["flink-version"] != c.version || first.LifecycleState != v1beta1.StateStable || first.JobManagerDeploymentStatus != "READY" {
		t.Errorf("the status is %s", c.Describe())
	}

	// A savepoint upgrade, in the middle of which the operator dies.
	c.Edit("job: {" + says("second") + "}")
	c.Await("on its way", func(s *h.FlinkStatus) bool { return s.LifecycleState == v1beta1.StateUpgrading })
	kubectl(t, "delete", "pods", "--namespace=stoker", "--selector=app.kubernetes.io/component=controller", "--grace-period=1", "--wait=false")
	c.goesOn(c.Flink, 2, v1beta1.FromPath, "second")

	c.Edit("job: {upgradeMode: last-state, " + says("third") + "}")
	c.goesOn(c.Flink, 3, v1beta1.FromHA, "third")

	c.killJobManager()
	c.Await("told of the loss", func(s *h.FlinkStatus) bool { return s.Lifecycle.Disruption != nil && s.Lifecycle.Seen.JobManager != "" })
	c.goesOn(c.Flink, 3, v1beta1.FromHA, "third")

	// Flink removes the HA data of a job that fails, so the way back is by the checkpoint's path.
	c.Edit("job: {jarURI: 'local:///data/broken.jar'}")
	back := c.goesOn(c.Flink, 5, v1beta1.FromPath, "third")
	if back.LifecycleState != v1beta1.StateRolledBack || !strings.Contains(back.Error, "IllegalStateException: this jar is broken") {
		t.Errorf("after the rollback the status is %s", c.Describe())
	}

	c.Edit("job: {jarURI: 'local:///data/counter.jar', upgradeMode: savepoint, state: suspended, " + says("fourth") + "}")
	suspended := c.Await("suspended", func(s *h.FlinkStatus) bool { return s.LifecycleState == v1beta1.StateSuspended })
	if pods := kubectl(t, "get", "pods", "--selector", "app="+c.Name, "--output", "name"); pods != "" {
		t.Errorf("the suspended job still has %s", pods)
	}
	c.Edit("job: {state: running}")
	resumed := c.goesOn(c.Flink, 6, v1beta1.FromPath, "fourth")
	if path := resumed.JobStatus.UpgradeSavepointPath; path != suspended.JobStatus.UpgradeSavepointPath || !strings.Contains(path, "/savepoint-") {
		t.Errorf("it has resumed from %s", path)
	}

	// A job that ends cleans up after itself, under its own account.
	c.Edit("{job: {upgradeMode: stateless, args: [/data/other, last, brief]}, cleanup: {afterSucceeded: 0}}")
	c.Await("complete and cleaned up", func(s *h.FlinkStatus) bool {
		return meta.IsStatusConditionTrue(s.Conditions, "Complete") && s.Lifecycle.Phase == v1beta1.PhaseStopped
	})
	c.remove()
}

func testStandalone(c *counter) {
	c.apply("{mode: standalone, flinkConfiguration: {scheduler-mode: reactive}, job: {entryClass: Counter}, taskManager: {replicas: 1}}")
	c.goesOn(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + says("second") + "}")
	c.goesOn(c.Flink, 2, v1beta1.FromPath, "second")
	c.Edit("job: {upgradeMode: last-state, " + says("third") + "}")
	c.goesOn(c.Flink, 3, v1beta1.FromHA, "third")

	kubectl(c.t, "scale", "flinkdep/"+c.Name, "--replicas=2")
	c.Await("on two TaskManagers", func(s *h.FlinkStatus) bool { return s.ClusterInfo["total-memory"] == fmt.Sprint(3<<30) && h.Runs(3)(s) })
	c.remove()
}

const withoutHA = "flinkConfiguration: {high-availability.type: null, high-availability.storageDir: null}"

func testWithoutHA(c *counter) {
	c.apply(withoutHA, "{serviceAccount: stoker-flink, job: {upgradeMode: last-state}}")
	c.goesOn(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + says("second") + "}")
	c.goesOn(c.Flink, 2, v1beta1.FromPath, "second")

	// Another version of Flink takes over from a savepoint. The sink of 2.1.0 fails on the state of 1.20.0's, which has
	// committed everything, so it gets another uid and leaves that state behind.
	source, text := filepath.Join(c.t.TempDir(), "Counter.java"), string(h.Must(os.ReadFile(h.Path("examples", "counter", "Counter.java"))))
	h.Check(c.t, os.WriteFile(source, []byte(strings.Replace(text, `uid("files")`, `uid("newer")`, 1)), 0o600))
	c.buildJar(h.FlinkVersions[1], "newer.jar", source)
	c.Edit(string(h.Merge(imageOf(h.FlinkVersions[1]), "job: {jarURI: 'local:///data/newer.jar', allowNonRestoredState: true, "+says("third")+"}")))
	running := c.goesOn(c.Flink, 3, v1beta1.FromPath, "third")

	// Its successor would start from that savepoint again, so it is not let.
	c.killJobManager()
	stopped := c.AwaitReason("StateUnknown")
	if !strings.Contains(stopped.Error, running.JobStatus.UpgradeSavepointPath) {
		c.t.Errorf("the status does not name the savepoint: %s", stopped.Error)
	}
	var newest, number int
	folder := "checkpoints/" + running.JobStatus.JobID + "/chk-"
	for _, file := range h.Must(filepath.Glob(filepath.Join(c.folder, folder+"*", "_metadata"))) {
		h.Must(fmt.Sscanf(filepath.Base(filepath.Dir(file)), "chk-%d", &number))
		newest = max(newest, number)
	}
	c.Edit(fmt.Sprintf("job: {initialSavepointPath: 'file:///data/%s%d', savepointRedeployNonce: 1, %s}", folder, newest, says("fourth")))
	c.goesOn(c.Flink, 4, v1beta1.FromPath, "fourth")
	c.remove()
}

func testTLS(c *counter) {
	keytool := func(args ...string) {
		h.Must(h.Run(c.t.Context(), nil, "", h.Cached("jdk", "bin", "keytool"), append(args, "-alias", "flink", "-storepass", "changeit", "-noprompt")...))
	}
	keys, trust, certificate := filepath.Join(c.folder, "keys.jks"), filepath.Join(c.folder, "trust.p12"), filepath.Join(c.folder, "flink.cer")
	keytool("-genkeypair", "-keystore", keys, "-storetype", "JKS", "-keyalg", "RSA", "-keypass", "changeit", "-dname", "CN=flink")
	keytool("-exportcert", "-keystore", keys, "-file", certificate)
	keytool("-importcert", "-keystore", trust, "-storetype", "PKCS12", "-file", certificate)
	kubectl(c.t, "create", "secret", "generic", c.Name, "--from-file="+keys, "--from-file="+trust)

	// A recent Java has dropped Flink's default cipher.
	const cipher = "flinkConfiguration: {security.ssl.algorithms: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}"
	c.apply(withoutHA, cipher, `flinkConfiguration: {kubernetes.secrets: "`+c.Name+`:/tls", security.ssl.rest: {enabled: true, authentication-enabled: true,
  keystore: /tls/keys.jks, keystore-password: changeit, key-password: changeit, truststore: /tls/trust.p12, truststore-password: changeit}}`)
	c.goesOn(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + says("second") + "}")
	c.goesOn(c.Flink, 2, v1beta1.FromPath, "second")
	c.remove()
}
