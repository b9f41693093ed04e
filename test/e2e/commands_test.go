//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

func user(t *testing.T) *h.User {
	return &h.User{T: t, Binary: h.Cached("e2e", "stoker"), Kubeconfig: cluster.Kubeconfig, Namespace: namespace}
}

const local = "driver: {kubernetesMaster: 'local[1]'}"

// run starts `stoker run` on a job that fits the sandbox.
func run(u *h.User, name string, patches ...string) *h.Command {
	job := h.RawJob(u.Namespace, name, append([]string{sized(h.SparkVersions[0])}, patches...)...)
	return u.Start(string(h.Must(job.MarshalJSON())), "run -f -")
}

func testRun(t *testing.T) {
	u := user(t)
	failed := run(u, "report", local, "{mainApplicationFile: 'local:///scripts/broken.py', arguments: [--token, open-sesame]}").
		Ends(1, "the driver is running", "The job failed with ValueError: no table for [redacted]. (UserException)", `File "/scripts/broken.py", line 4`)
	if log := failed.Out.String(); strings.Count(log, "\nValueError: no table for open-sesame\n") != 1 {
		t.Errorf("its standard output is not the driver's log, once: %s", failed)
	}
	if log := kubectl(t, "logs", "report-driver"); u.Does("logs report") != log || failed.Out.String() != log {
		t.Errorf("the log differs from kubectl's, which is\n%s\n%s", log, failed)
	}
}

// None of these gets as far as a JVM.
func testWhyItWaits(t *testing.T) {
	u := user(t)
	for name, spec := range map[string]string{
		"typo":     "{image: 'sandbox.invalid/sprak:3.5.5'}",
		"keyless":  "driver: {secrets: [{name: warehouse-keys, path: /keys, secretType: Generic}]}",
		"unmapped": "driver: {env: [{name: A, valueFrom: {configMapKeyRef: {name: regions, key: a}}}]}",
	} {
		start(t, name, h.SparkVersions[0], string(h.Merge("{mainApplicationFile: '"+pi+"'}", spec)))
	}
	u.Why("typo", "ImagePullFailed", "the image sandbox.invalid/sprak:3.5.5 cannot be pulled")
	u.Why("keyless", "MissingSecret", "The driver needs the Secret warehouse-keys, which does not exist.")
	u.Why("unmapped", "MissingConfigMap", "the ConfigMap regions")
	u.Fails("logs keyless", "--follow waits for it")
}

func testWhyItFails(t *testing.T) {
	u := user(t)
	run(u, "classless", local, "{type: Java, mainClass: com.example.Taly, mainApplicationFile: 'local:///scripts/tally.jar'}").
		Ends(101, "The main class com.example.Taly is not in the job's jar. (MissingMainClass)")
	run(u, "fileless", local, "{mainApplicationFile: 'local:///scripts/absent.py'}").Ends(2, "/scripts/absent.py is not in the driver's pod. (MissingMainFile)")

	held := run(u, "drained", local, "{mainApplicationFile: '"+hold+"'}").Await("Finished task")
	evict(t, "drained-driver")
	held.Ends(143, "The driver was evicted from its node. (Evicted)")
}

func testWhyItLacksMemory(t *testing.T) {
	const hungry = "{mainApplicationFile: 'local:///scripts/hungry.py', arguments: [%s], sparkConf: {spark.task.maxFailures: '1'}}"
	u := user(t)
	run(u, "greedy-driver", fmt.Sprintf(hungry, "driver")).Await("(OutOfMemory)", "The driver ran out of memory.", "Raise spec.driver.memoryOverhead.")
	run(u, "greedy-task", fmt.Sprintf(hungry, "task")).Await("(ExecutorOutOfMemory)", "memoryOverhead")
	run(u, "greedy-query", fmt.Sprintf(hungry, "query")).Await("An executor ran out of memory. (ExecutorOutOfMemory)", "Raise spec.executor.memory,")
}

// The namespace is another, since the audit gate allows no denial in that of the jobs.
func testWhyItIsDenied(t *testing.T) {
	u := user(t)
	u.Namespace = cluster.NewNamespace(t, "bare")
	const bare = "{mainApplicationFile: '" + pi + "', driver: {serviceAccount: bare, configMaps: null}, executor: {configMaps: null}}"
	run(u, "denied", bare).Ends(1, "The account bare may not get pods, which the driver needs. (MissingPermission)", "kind: RoleBinding")
	h.Must(cluster.Kubectl(u.Does("why denied --manifest"), "apply", "--filename", "-"))
	u.Start(string(h.Must(h.RawJob(u.Namespace, "denied", sized(h.SparkVersions[0]), bare).MarshalJSON())), "run --rerun -f -").Ends(0, "Pi is roughly")
}

func testFlinkCommands(c *counter) {
	u := user(c.t)
	c.apply(withoutHA)
	c.goesOn(c.Flink, 1, v1beta1.FromEmpty, "first")
	path := strings.TrimSpace(u.Does("savepoint " + c.Name))
	h.Must(os.Stat(filepath.Join(c.folder, path[strings.Index(path, "/data/")+len("/data/"):], "_metadata")))
	u.Does("status "+c.Name, path, "taskmanager", "Running")
	u.Does("logs "+c.Name, "Completed checkpoint")
	u.Does("logs --taskmanagers "+c.Name, "["+c.Name+"-taskmanager-1-1] ")
	b := openConsole(c.t)
	b.open("jobs/flinkdeployment.flink.apache.org/"+namespace+"/"+c.Name).awaitText("#snapshots", path).shoot("flink")
	b.enterUI().awaitText("body", "Available Task Slots")

	// A file in the place of the folder makes every savepoint fail.
	folder := filepath.Join(c.folder, "savepoints")
	h.Check(c.t, os.Rename(folder, folder+"-aside"))
	h.Check(c.t, os.WriteFile(folder, nil, 0o600))
	u.Start("", "savepoint "+c.Name).Ends(1, "the savepoint was not taken")
	c.Edit("job: {" + says("second") + "}")
	u.Why(c.Name, "UpgradeStuck", "since the job's savepoint fails")
	h.Check(c.t, os.Remove(folder))
	c.goesOn(c.Flink, 2, v1beta1.FromPath, "second")

	u.Does("suspend "+c.Name, "Suspended")
	u.Does("resume "+c.Name, "Running")
	c.goesOn(c.Flink, 3, v1beta1.FromPath, "second")
	c.remove()
}

func testCheckAndReport(t *testing.T) {
	// They hold room on the node.
	defer kubectl(t, "delete", jobs, "typo", "keyless", "unmapped", "--cascade=foreground")
	u := user(t)
	if said := u.Does("check", "refuses a bad job", "permissions that it needs", "CRDs that stoker/stoker serves are current"); strings.Contains(said, "warning") {
		t.Errorf("a sound install gets a warning:\n%s", said)
	}
	file := filepath.Join(t.TempDir(), "report.tar.gz")
	u.Does("report --logs --file " + file)
	all := h.Must(h.Run(t.Context(), nil, "", "tar", "--extract", "--to-stdout", "--file", file))
	h.ExpectPhrases(t, all, "cause: UserException", "cause: MissingSecret", "Job moved on", "ValueError: no table for [redacted]")
	if strings.Contains(all, "open-sesame") {
		t.Error("the report holds a job's token")
	}
}

func expectRunToSayThatNobodyWatches(t *testing.T) {
	outsider := user(t)
	outsider.Namespace = "default"
	h.Eventually(t, func() error {
		if pods := kubectl(t, "get", "pods", "--namespace=stoker", "--selector=app.kubernetes.io/component=controller", "-oname"); strings.Count(pods, "\n") != 1 {
			return errors.New("the operator that watched all namespaces still runs")
		}
		return nil
	})
	outsider.Start(string(h.Must(h.RawJob("default", "ignored").MarshalJSON())), "run -f -").
		Ends(1, "No Stoker watches the namespace default.", "watches "+namespace)
	// The next operator would launch it, and count it.
	kubectl(t, "delete", jobs, "ignored", "--namespace=default")
}
