//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

// newUser returns a runner of the stoker command, with the administrator's rights.
func newUser(t testing.TB) *h.User {
	return &h.User{T: t, Binary: h.ToolPath("e2e", "stoker"), Kubeconfig: cluster.Kubeconfig, Namespace: namespace}
}

const localMaster = "driver: {kubernetesMaster: 'local[1]'}"

// startStokerRun starts `stoker run` on a job that fits the sandbox.
func startStokerRun(u *h.User, name string, patches ...string) *h.Command {
	job := h.RawJob(u.Namespace, name, append([]string{smallJobSpec(h.SparkVersions[0])}, patches...)...)
	return u.Start(string(h.Must(job.MarshalJSON())), "run -f -")
}

// testRun proves that `stoker run` prints the driver's log once, explains a failure and exits with the
// driver's code.
func testRun(t *testing.T) {
	u := newUser(t)
	failed := startStokerRun(u, "report", localMaster,
		"{mainApplicationFile: 'local:///scripts/broken.py', arguments: [--token, open-sesame]}").
		ExpectExit(1, "the driver is running", "The job failed with ValueError: no table for [redacted]. (ApplicationFailed)",
			`File "/scripts/broken.py", line 4`)
	if log := failed.Out.String(); strings.Count(log, "\nValueError: no table for open-sesame\n") != 1 {
		t.Errorf("its standard output is not the driver's log, once: %s", failed)
	}
	if log := kubectl(t, "logs", "report-driver"); u.Succeeds("logs report") != log || failed.Out.String() != log {
		t.Errorf("the log differs from kubectl's, which is\n%s\n%s", log, failed)
	}
}

// Each of these patches keeps a job's driver from starting.
const (
	withMistypedImage    = "{image: 'sandbox.invalid/sprak:3.5.5'}"
	withMissingSecret    = "driver: {secrets: [{name: warehouse-keys, path: /keys, secretType: Generic}]}"
	withMissingConfigMap = "driver: {env: [{name: A, valueFrom: {configMapKeyRef: {name: regions, key: a}}}]}"
)

// startStuckJob creates a job with one of those patches, and deletes the job when the test ends.
func startStuckJob(t *testing.T, name, patch string) {
	t.Helper()
	deleteJobAfterTest(t, name)
	startJob(t, name, h.SparkVersions[0], string(h.Merge("{mainApplicationFile: '"+piScript+"'}", patch)))
}

// testWhyItWaits proves that `stoker why` names a missing image, Secret or ConfigMap. None of the jobs starts
// a JVM.
func testWhyItWaits(t *testing.T) {
	u := newUser(t)
	startStuckJob(t, "typo", withMistypedImage)
	startStuckJob(t, "keyless", withMissingSecret)
	startStuckJob(t, "unmapped", withMissingConfigMap)

	u.AwaitCause("typo", "ImagePullFailed", "the image sandbox.invalid/sprak:3.5.5 cannot be pulled")
	u.AwaitCause("keyless", "ContainerNotCreated", "The driver needs the Secret warehouse-keys, which does not exist.")
	u.AwaitCause("unmapped", "ContainerNotCreated", "the ConfigMap regions")
	u.Fails("logs keyless", "no driver of keyless has started; --follow waits for one")
}

// testWhyItFails proves that `stoker run` explains a missing main class, a missing main file and an eviction.
func testWhyItFails(t *testing.T) {
	u := newUser(t)
	startStokerRun(u, "classless", localMaster,
		"{type: Java, mainClass: com.example.Taly, mainApplicationFile: 'local:///scripts/tally.jar'}").
		ExpectExit(101, "The main class com.example.Taly is not in the job's jar. (MissingMainClass)")
	startStokerRun(
		u,
		"fileless",
		localMaster,
		"{mainApplicationFile: 'local:///scripts/absent.py'}",
	).ExpectExit(2, "/scripts/absent.py is not in the driver's pod. (MissingMainFile)")

	evicted := startStokerRun(u, "drained", localMaster, "{mainApplicationFile: '"+waitingScript+"'}").Await(
		"Finished task",
	)
	evict(t, "drained-driver")
	evicted.ExpectExit(143, "The driver was evicted from its node. (Evicted)")
}

// testWhyItLacksMemory proves that `stoker run` tells which process ran out of memory, and which field to
// raise.
func testWhyItLacksMemory(t *testing.T) {
	const hungry = "{mainApplicationFile: 'local:///scripts/hungry.py', arguments: [%s], " +
		"sparkConf: {spark.task.maxFailures: '1'}}"
	u := newUser(t)
	startStokerRun(
		u,
		"greedy-driver",
		fmt.Sprintf(
			hungry,
			"driver",
		),
	).Await("(OutOfMemory)", "The driver outgrew its memory limit", "Raise spec.driver.memoryOverhead,")
	startStokerRun(u, "greedy-task", fmt.Sprintf(hungry, "task")).Await("(ExecutorOutOfMemory)", "memoryOverhead")
	startStokerRun(
		u,
		"greedy-query",
		fmt.Sprintf(
			hungry,
			"query",
		),
	).Await("An executor ran out of heap. (ExecutorOutOfMemory)", "Raise spec.executor.memory;")
}

// testWhyItIsDenied proves that `stoker why --manifest` prints the RBAC objects that a denied job needs. It
// has a namespace of its own, since checkAuditLog allows no denial in the namespace of the other jobs.
func testWhyItIsDenied(t *testing.T) {
	u := newUser(t)
	u.Namespace = cluster.NewNamespace(t, "bare")
	const bare = "{mainApplicationFile: '" + piScript + "', driver: {serviceAccount: bare, configMaps: null}, " +
		"executor: {configMaps: null}}"
	startStokerRun(u, "denied",
		bare).ExpectExit(1, "The ServiceAccount bare may not get pods, which the driver needs. (AccountLacksPermissions)",
		"kind: RoleBinding")
	h.Must(cluster.Kubectl(u.Succeeds("why denied --manifest"), "apply", "--filename", "-"))
	u.Start(string(h.Must(h.RawJob(u.Namespace, "denied", smallJobSpec(h.SparkVersions[0]), bare).MarshalJSON())),
		"run --rerun -f -").ExpectExit(0, "Pi is roughly")
}

// testFlinkCommands proves that the commands and the console work on a Flink job, and explain a savepoint that
// fails.
func testFlinkCommands(c *counterJob) {
	u := newUser(c.t)
	c.apply(withoutHA)
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")
	path := strings.TrimSpace(u.Succeeds("savepoint " + c.Name))
	h.Must(os.Stat(filepath.Join(c.folder, path[strings.Index(path, "/data/")+len("/data/"):], "_metadata")))
	u.Succeeds("status "+c.Name, path, "taskmanager", "Running")
	u.Succeeds("logs "+c.Name, "Completed checkpoint")
	u.Succeeds("logs --taskmanagers "+c.Name, "["+c.Name+"-taskmanager-1-1] ")
	b := openConsole(c.t)
	b.open("jobs/flinkdeployment.flink.apache.org/"+namespace+"/"+c.Name).awaitText("#snapshots", path).screenshot("flink")
	b.enterUI().awaitText("body", "Available Task Slots")

	// A file in the place of the folder makes every savepoint fail.
	folder := filepath.Join(c.folder, "savepoints")
	h.Check(c.t, os.Rename(folder, folder+"-aside"))
	h.Check(c.t, os.WriteFile(folder, nil, 0o600))
	u.Start("", "savepoint "+c.Name).ExpectExit(1, "the savepoint was not taken")
	c.Edit("job: {" + argsWithWord("second") + "}")
	u.AwaitCause(c.Name, "SavepointFailed", "since the job's savepoint fails")
	h.Check(c.t, os.Remove(folder))
	c.expectContinues(c.Flink, 2, v1beta1.FromPath, "second")

	u.Succeeds("suspend "+c.Name, "Suspended")
	u.Succeeds("resume "+c.Name, "Running")
	c.expectContinues(c.Flink, 3, v1beta1.FromPath, "second")
	c.remove()
}

// expectRunToSayThatNobodyWatches expects `stoker run` to fail in a namespace that no operator watches.
func expectRunToSayThatNobodyWatches(t *testing.T) {
	outsider := newUser(t)
	outsider.Namespace = "default"
	// The operator from before the upgrade watches all namespaces.
	awaitSingleOperator(t)
	outsider.Start(string(h.Must(h.RawJob("default", "ignored").MarshalJSON())), "run -f -").
		ExpectExit(1, "No operator watches the namespace default.", "watches "+namespace)
	// The next operator would launch it, and count it.
	kubectl(t, "delete", jobs, "ignored", "--namespace=default")
}
