//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

func testSchedule(t *testing.T) {
	history := cluster.Record(t, namespace)
	// Forbid holds the next tick back until the test has suspended it.
	timetable := "{schedule: '@every 2s', concurrencyPolicy: Forbid}"
	h.Check(t, cluster.Create(t.Context(), h.RawSchedule(namespace, "often", timetable, sized(h.SparkVersions[0]), "{mainApplicationFile: '"+pi+"'}")))
	kubectl(t, "wait", "--timeout=5m", "scheduledsparkapp/often", "--for=jsonpath={.status.lastRunName}")
	kubectl(t, "patch", "scheduledsparkapp/often", "--type=merge", `--patch={"spec":{"suspend":true}}`)
	run := kubectl(t, "get", "scheduledsparkapp/often", "--output=jsonpath={.status.lastRunName}")
	finish(t, history, run, "Pi is roughly 3.1")
	kubectl(t, "wait", "--timeout=2m", "scheduledsparkapp/often", "--for=jsonpath={.status.pastSuccessfulRunNames[0]}="+run)
}

func testConnect(t *testing.T) {
	version := h.SparkVersions[1]
	server := h.RawServer(namespace, "sql", fmt.Sprintf(`{sparkVersion: %q, image: "sandbox.invalid/spark:%s",
		server: {coreRequest: 100m, memory: 512m}, executor: {instances: 1, coreRequest: 100m, memory: 512m}}`, version, version))
	h.Check(t, cluster.Create(t.Context(), server))
	defer func() {
		if t.Failed() {
			logs, _ := cluster.Kubectl("", "--namespace", namespace, "logs", "sql-server", "--tail=60")
			dump(t, kubectl(t, "describe", "sparkconnects/sql"), logs)
		}
	}()
	kubectl(t, "wait", "--timeout=5m", "sparkconnects/sql", "--for=jsonpath={.status.state}=Ready")

	expectSays(t, "the client's output", query(t, "sql-server"), "sum=10")
	kubectl(t, "wait", "--timeout=2m", "sparkconnects/sql", "--for=jsonpath={.status.executors.running}=1")

	// An edit replaces the pod. This one also leaves the node's room to the other tests.
	kubectl(t, "patch", "sparkconnects/sql", "--type=merge", `--patch={"spec":{"server":{"template":{"spec":{"nodeSelector":{"pool":"none"}}}}}}`)
	kubectl(t, "wait", "--timeout=3m", "sparkconnects/sql", "--for=jsonpath={.status.lifecycle.reason}=Unschedulable")
}

// query has a real client ask the Connect server behind a Service.
func query(t *testing.T, service string) string {
	// The client has classes of the same names as the server's two jars.
	jars := h.Cached("spark-"+newestSpark, "pyspark", "jars")
	classPath := slices.DeleteFunc(h.Must(filepath.Glob(jars+"/*.jar")), func(jar string) bool {
		return strings.Contains(jar, "/spark-connect_") || strings.Contains(jar, "/spark-sql_")
	})
	address := kubectl(t, "get", "service/"+service, "--output=jsonpath={.spec.clusterIP}")
	answer, err := h.Run(t.Context(), nil, "", h.Cached("jdk", "bin", "java"), "-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.nio=ALL-UNNAMED",
		"-cp", strings.Join(slices.Insert(classPath, 0, jars+"/connect-repl/*"), ":"), "testdata/Query.java", "sc://"+address)
	h.Check(t, err)
	return answer
}

// testPartialRestart is slow, since a kubelet takes up to a minute to bring a ConfigMap's files up to date.
func testPartialRestart(t *testing.T) {
	reinstall(t, "featureGates.PartialRestart=true")
	history := start(t, "moved", h.SparkVersions[0], "{mainApplicationFile: '"+hold+"', executor: {instances: 1}}")
	awaitExecutors(history, "moved", 1, 0)
	signal(t, "moved", "rest")
	kubectl(t, "patch", jobs+"/moved", "--type=merge", `--patch={"spec":{"executor":{"tolerations":[{"key":"later","operator":"Exists"}]}}}`)
	h.Eventually(t, func() error {
		_, err := cluster.Kubectl("", "--namespace", namespace, "exec", "moved-driver", "--", "grep", "-Rq", "later", "/opt/spark/pod-template")
		return err
	})
	const executors = "--selector=stoker.dev/job=moved,spark-role=executor"
	kubectl(t, "delete", "pods", executors)
	h.Eventually(t, func() error {
		if !strings.Contains(kubectl(t, "get", "pods", executors, "--output=jsonpath={..tolerations}"), "later") {
			return errors.New("no executor has the new toleration")
		}
		return nil
	})
	signal(t, "moved", "finish")
	complete(t, history, "moved", "sum=10")
	history.ExpectStates("moved", "SUBMITTED", "RUNNING", "COMPLETED")
}

// reinstall returns once only an operator with those values is left.
func reinstall(t *testing.T, values ...string) {
	t.Helper()
	h.Check(t, installChart("--set", strings.Join(values, ",")))
	h.Eventually(t, func() error {
		pods := strings.Fields(kubectl(t, "get", "pods", "--namespace=stoker", "--output=name", "--selector=app.kubernetes.io/component=controller"))
		if len(pods) != 1 {
			return fmt.Errorf("there are the operators %v", pods)
		}
		return nil
	})
}
