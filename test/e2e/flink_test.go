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

// counterJob is a FlinkDeployment of examples/counter, which writes numbered lines to a folder of its own at
// /data.
type counterJob struct {
	*h.Flink
	t               testing.TB
	version, folder string
	// lines is how many it had committed when it was last looked at.
	lines int
}

func newCounterJob(t testing.TB, name, version string) *counterJob {
	c := &counterJob{
		t:       t,
		version: version,
		folder:  h.Must(os.MkdirTemp(filepath.Dir(cluster.Kubeconfig), "flink")), //nolint:usetesting // Pods outlive it.
	}
	c.Flink = &h.Flink{
		Cluster:   cluster,
		T:         t,
		Kind:      "FlinkDeployment",
		Namespace: namespace,
		Name:      name + "-" + strings.ReplaceAll(version, ".", ""),
	}
	h.Check(t, os.Chmod(c.folder, 0o777))
	c.buildJar(version, "counter.jar", h.Path("examples", "counter", "Counter.java"))
	c.buildJar(version, "broken.jar", "testdata/Broken.java")
	t.Cleanup(func() {
		if t.Failed() {
			described, _ := cluster.Kubectl("", "--namespace", namespace, "describe", "flinkdep/"+c.Name)
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", "--selector", "app="+c.Name, "--tail=150",
				"--prefix")
			printDiagnostics(t, described, regexp.MustCompile(`(?m)^.*\tat .*\n`).ReplaceAllString(logs, ""))
		}
	})
	return c
}

func (c *counterJob) buildJar(version, name, source string) {
	classes, jars := c.t.TempDir(), h.ToolPath("flink-"+version, "pyflink", "lib")+"/*"
	h.Must(
		h.Run(c.t.Context(), nil, "", h.ToolPath("jdk", "bin", "javac"), "-proc:none", "-cp", jars, "-d", classes, source))
	h.Must(h.Run(c.t.Context(), nil, "", h.ToolPath("jdk", "bin", "jar"), "cfe", filepath.Join(c.folder, name),
		strings.TrimSuffix(filepath.Base(source), ".java"), "-C", classes, "."))
}

func imageOf(version string) string {
	return fmt.Sprintf("{image: 'sandbox.invalid/flink:%s', flinkVersion: %s}", version, h.FlinkVersion(version))
}

func (c *counterJob) apply(patches ...string) { c.Apply(string(c.spec(patches...))) }

// spec returns the example's spec, with merge patches applied.
func (c *counterJob) spec(patches ...string) []byte {
	var example struct{ Spec any }
	text := strings.ReplaceAll(string(h.Must(os.ReadFile(h.Path("examples", "counter", "counter.yaml")))),
		"/srv/counter", c.folder)
	h.Check(c.t, yaml.Unmarshal([]byte(text), &example))
	// A JVM that starts sooner, and a lease that a successor need not wait long for.
	const fastStart = `flinkConfiguration: {env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC,
		heartbeat.interval: 2 s,
		high-availability.kubernetes.leader-election: {lease-duration: 10 s, renew-deadline: 9 s, retry-period: 2 s}}`
	return h.Merge(
		append(
			[]string{string(h.Must(yaml.Marshal(example.Spec))), imageOf(c.version), strings.ReplaceAll(fastStart, "\t", " ")},
			patches...)...)
}

type line struct {
	number int
	word   string
}

// awaitLines waits until the job has committed more lines, and some line has the word. It returns all lines,
// sorted by number.
func (c *counterJob) awaitLines(word string) (lines []line) {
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

// awaitOutput is awaitLines, and also expects no gap and no repeat in the numbers.
func (c *counterJob) awaitOutput(word string) {
	c.t.Helper()
	for i, l := range c.awaitLines(word) {
		if l.number != i {
			c.t.Fatalf("line %d of the output is %v", i, l)
		}
	}
	c.t.Logf("%d lines with no gap and no repeat, up to %q", c.lines, word)
}

// argsWithWord returns the job arguments that make the counter write the word on each line.
func argsWithWord(word string) string { return "args: [/data/output, " + word + "]" }

// expectContinues waits for an attempt to run, and expects it to continue the output from the given source of state.
func (c *counterJob) expectContinues(
	job *h.Flink,
	attempt int32,
	from v1beta1.RestoreSource,
	word string,
) *h.FlinkStatus {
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

func (c *counterJob) killJobManager() {
	kubectl(c.t, "delete", "pods", "--selector", "component=jobmanager,app="+c.Name, "--grace-period=1")
}

func (c *counterJob) remove() {
	c.t.Helper()
	c.Remove()
	c.AwaitGone()
	left := kubectl(c.t, "get", "pods,deployments,services,configmaps", "--selector", "app="+c.Name, "--output", "name")
	if left != "" {
		c.t.Errorf("the deletion has left %s", left)
	}
}

// testUpgrades proves that a job keeps its state through savepoint and last-state upgrades, the loss of the
// operator and of the JobManager, a rollback and a suspension.
func testUpgrades(c *counterJob) {
	t := c.t
	c.apply("flinkConfiguration: {kubernetes.operator.deployment.rollback.enabled: true}")
	first := c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	if first.ClusterInfo["flink-version"] != c.version || first.LifecycleState != v1beta1.StateStable ||
		first.JobManagerDeploymentStatus != "READY" {
		t.Errorf("the status is %s", c.Describe())
	}

	// A savepoint upgrade, in the middle of which the operator dies.
	c.Edit("job: {" + argsWithWord("second") + "}")
	c.Await("on its way", func(s *h.FlinkStatus) bool { return s.LifecycleState == v1beta1.StateUpgrading })
	kubectl(t, "delete", "pods", "--namespace=stoker", "--selector=app.kubernetes.io/component=controller",
		"--grace-period=1", "--wait=false")
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")

	c.Edit("job: {upgradeMode: last-state, " + argsWithWord("third") + "}")
	c.expectContinues(c.Flink, 3, v1beta1.FromHA, "third")

	c.killJobManager()
	c.Await("told of the loss", func(s *h.FlinkStatus) bool {
		return s.Lifecycle.Disruption != nil && s.Lifecycle.Seen.JobManagerProcess != ""
	})
	c.expectContinues(c.Flink, 3, v1beta1.FromHA, "third")

	// Flink removes the HA data of a job that fails, so the way back is by the checkpoint's path.
	c.Edit("job: {jarURI: 'local:///data/broken.jar'}")
	back := c.expectContinues(c.Flink, 5, v1beta1.FromPath, "third")
	if back.LifecycleState != v1beta1.StateRolledBack ||
		!strings.Contains(back.Error, "IllegalStateException") {
		t.Errorf("after the rollback the status is %s", c.Describe())
	}

	c.Edit(
		"job: {jarURI: 'local:///data/counter.jar', upgradeMode: savepoint, state: suspended, " + argsWithWord(
			"fourth",
		) + "}",
	)
	suspended := c.Await("suspended", func(s *h.FlinkStatus) bool { return s.LifecycleState == v1beta1.StateSuspended })
	if pods := kubectl(t, "get", "pods", "--selector", "app="+c.Name, "--output", "name"); pods != "" {
		t.Errorf("the suspended job still has %s", pods)
	}
	c.Edit("job: {state: running}")
	resumed := c.expectContinues(c.Flink, 6, v1beta1.FromPath, "fourth")
	if path := resumed.JobStatus.UpgradeSavepointPath; path != suspended.JobStatus.UpgradeSavepointPath ||
		!strings.Contains(path, "/savepoint-") {
		t.Errorf("it has resumed from %s", path)
	}

	// A job that ends cleans up after itself, under its own account.
	c.Edit("{job: {upgradeMode: stateless, args: [/data/other, last, brief]}, cleanup: {afterSucceeded: 0}}")
	c.Await("complete and cleaned up", func(s *h.FlinkStatus) bool {
		return meta.IsStatusConditionTrue(s.Conditions, "Complete") && s.Lifecycle.Phase == v1beta1.PhaseStopped
	})
	c.remove()
}

// testStandalone proves that a job in standalone mode keeps its state through upgrades, and scales reactively.
func testStandalone(c *counterJob) {
	c.apply("{mode: standalone, flinkConfiguration: {scheduler-mode: reactive}, taskManager: {replicas: 1}}")
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + argsWithWord("second") + "}")
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")
	c.Edit("job: {upgradeMode: last-state, " + argsWithWord("third") + "}")
	c.expectContinues(c.Flink, 3, v1beta1.FromHA, "third")

	kubectl(c.t, "scale", "flinkdep/"+c.Name, "--replicas=2")
	c.Await("on two TaskManagers", func(s *h.FlinkStatus) bool {
		return s.ClusterInfo["total-memory"] == fmt.Sprint(3<<30) && h.RunsAttempt(3)(s)
	})
	c.remove()
}

const withoutHA = "flinkConfiguration: {high-availability.type: none}"

// testWithoutHA proves that a job without HA keeps its state through upgrades, also to a newer Flink, and
// through the loss of its JobManager.
func testWithoutHA(c *counterJob) {
	c.apply(withoutHA, "{serviceAccount: stoker-flink, job: {upgradeMode: last-state}}")
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + argsWithWord("second") + "}")
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")

	// Another version of Flink takes over from a savepoint. The sink of 2.1.0 fails on the state of 1.20.0's, which has
	// committed everything, so it gets another uid and leaves that state behind.
	source := filepath.Join(c.t.TempDir(), "Counter.java")
	text := string(h.Must(os.ReadFile(h.Path("examples", "counter", "Counter.java"))))
	h.Check(c.t, os.WriteFile(source, []byte(strings.Replace(text, `uid("files")`, `uid("newer")`, 1)), 0o600))
	c.buildJar(h.FlinkVersions[1], "newer.jar", source)
	c.Edit(
		string(
			h.Merge(imageOf(h.FlinkVersions[1]),
				"job: {jarURI: 'local:///data/newer.jar', allowNonRestoredState: true, "+argsWithWord("third")+"}"),
		),
	)
	c.expectContinues(c.Flink, 3, v1beta1.FromPath, "third")
	c.restoreAfterLossWhileStokerIsDown(4, "third")
	c.remove()
}

// testTLS proves that Stoker can upgrade a job whose REST API demands mutual TLS with the user's own
// keystores.
func testTLS(c *counterJob) {
	keytool := func(args ...string) {
		h.Must(
			h.Run(
				c.t.Context(),
				nil,
				"",
				h.ToolPath("jdk", "bin", "keytool"),
				append(args, "-alias", "flink", "-storepass", "changeit", "-noprompt")...),
		)
	}
	keys := filepath.Join(c.folder, "keys.jks")
	trust := filepath.Join(c.folder, "trust.p12")
	certificate := filepath.Join(c.folder, "flink.cer")
	keytool("-genkeypair", "-keystore", keys, "-storetype", "JKS", "-keyalg", "RSA", "-keypass", "changeit", "-dname",
		"CN=flink")
	keytool("-exportcert", "-keystore", keys, "-file", certificate)
	keytool("-importcert", "-keystore", trust, "-storetype", "PKCS12", "-file", certificate)
	kubectl(c.t, "create", "secret", "generic", c.Name, "--from-file="+keys, "--from-file="+trust)

	// A recent Java has dropped Flink's default cipher.
	const cipher = "flinkConfiguration: {security.ssl.algorithms: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}"
	c.apply(
		withoutHA,
		cipher,
		`flinkConfiguration: {kubernetes.secrets: "`+c.Name+`:/tls",
  security.ssl.rest: {enabled: true, authentication-enabled: true,
  keystore: /tls/keys.jks, keystore-password: changeit, key-password: changeit,
  truststore: /tls/trust.p12, truststore-password: changeit}}`,
	)
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	c.Edit("job: {" + argsWithWord("second") + "}")
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")
	c.remove()
}
