//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// testSchedule proves that a ScheduledSparkApplication starts a run and records its success.
func testSchedule(t *testing.T) {
	history := cluster.RecordJobs(t, namespace)
	// Forbid holds the next tick back until the test has suspended it.
	timetable := "{schedule: '@every 2s', concurrencyPolicy: Forbid}"
	h.Check(
		t,
		cluster.Create(
			t.Context(),
			h.RawSchedule(namespace, "often", timetable, smallJobSpec(h.SparkVersions[0]),
				"{mainApplicationFile: '"+piScript+"'}"),
		),
	)
	kubectl(t, "wait", "--timeout=5m", "scheduledsparkapp/often", "--for=jsonpath={.status.lastRunName}")
	kubectl(t, "patch", "scheduledsparkapp/often", "--type=merge", `--patch={"spec":{"suspend":true}}`)
	run := kubectl(t, "get", "scheduledsparkapp/often", "--output=jsonpath={.status.lastRunName}")
	awaitCompletedAndCleanedUp(t, history, run, "Pi is roughly 3.1")
	kubectl(t, "wait", "--timeout=2m", "scheduledsparkapp/often",
		"--for=jsonpath={.status.pastSuccessfulRunNames[0]}="+run)
}

// testConnect proves that a SparkConnect server answers a real client, and that an edit replaces its pod.
func testConnect(t *testing.T) {
	version := h.SparkVersions[1]
	server := h.RawConnectServer(namespace, "sql", fmt.Sprintf(`{sparkVersion: %q, image: "sandbox.invalid/spark:%s",
		server: {coreRequest: 100m, memory: 512m}, executor: {instances: 1, coreRequest: 100m, memory: 512m}}`,
		version, version))
	h.Check(t, cluster.Create(t.Context(), server))
	defer func() {
		if t.Failed() {
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", "sql-server", "--tail=60")
			printDiagnostics(t, kubectl(t, "describe", "sparkconnects/sql"), logs)
		}
	}()
	kubectl(t, "wait", "--timeout=5m", "sparkconnects/sql", "--for=jsonpath={.status.state}=Ready")

	expectContains(t, "the client's output", queryConnectServer(t, "sql-server"), "sum=10")
	kubectl(t, "wait", "--timeout=2m", "sparkconnects/sql", "--for=jsonpath={.status.executors.running}=1")

	// An edit replaces the pod. This one also leaves the node's room to the other tests.
	kubectl(t, "patch", "sparkconnects/sql", "--type=merge",
		`--patch={"spec":{"server":{"template":{"spec":{"nodeSelector":{"pool":"none"}}}}}}`)
	kubectl(t, "wait", "--timeout=3m", "sparkconnects/sql", "--for=jsonpath={.status.lifecycle.reason}=Unschedulable")
}

// queryConnectServer runs a query with a real client on the Connect server behind a Service, and returns the output.
func queryConnectServer(t *testing.T, service string) string {
	// The client has classes of the same names as the server's two jars.
	jars := h.ToolPath("spark-"+newestSpark, "pyspark", "jars")
	classPath := slices.DeleteFunc(h.Must(filepath.Glob(jars+"/*.jar")), func(jar string) bool {
		return strings.Contains(jar, "/spark-connect_") || strings.Contains(jar, "/spark-sql_")
	})
	address := kubectl(t, "get", "service/"+service, "--output=jsonpath={.spec.clusterIP}")
	answer, err := h.Run(t.Context(), nil, "", h.ToolPath("jdk", "bin", "java"), "-XX:TieredStopAtLevel=1",
		"--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp",
		strings.Join(slices.Insert(classPath, 0, jars+"/connect-repl/*"), ":"), "testdata/Query.java", "sc://"+address)
	h.Check(t, err)
	return answer
}
