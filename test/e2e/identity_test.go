//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/access"
	h "stoker.dev/stoker/test/harness"
)

const hold = "local:///scripts/hold.py"

// signal creates a file that hold.py waits for.
func signal(t *testing.T, name, file string) {
	t.Helper()
	kubectl(t, "exec", name+"-driver", "--", "touch", "/tmp/"+file)
}

func awaitExecutors(history *h.History, name string, running, pending int) *job {
	return history.Await(name, fmt.Sprintf("with %d running and %d pending executors", running, pending), func(j *job) bool {
		counts := map[v1beta2.ExecutorState]int{}
		for _, state := range j.Status.ExecutorState {
			counts[state]++
		}
		return counts[v1beta2.ExecutorRunning] == running && counts[v1beta2.ExecutorPending] == pending
	})
}

// There is one volume, so the second executor stays pending until the driver gives it up.
func testSurplusExecutorsAndClaims(t *testing.T) {
	h.Must(cluster.Kubectl(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: only}, spec: {storageClassName: scarce,
		capacity: {storage: 1Mi}, accessModes: [ReadWriteOnce], hostPath: {path: `+t.TempDir()+`}}}`+"\n---", "apply", "--filename", "-"))
	history := start(t, "surplus", h.SparkVersions[0], strings.ReplaceAll(`
mainApplicationFile: `+hold+`
dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
sparkConf:
  spark.dynamicAllocation.executorIdleTimeout: 5s
  VOLUME.mount.path: /data
  VOLUME.options.claimName: OnDemand
  VOLUME.options.storageClass: scarce
  VOLUME.options.sizeLimit: 1Mi`, "VOLUME", "spark.kubernetes.executor.volumes.persistentVolumeClaim.data"))
	awaitExecutors(history, "surplus", 1, 1)
	signal(t, "surplus", "rest")
	resting := awaitExecutors(history, "surplus", 1, 0)
	awaitLeft(t, resting, "Pod", "Pod", "Service", "ConfigMap", "PersistentVolumeClaim", "PersistentVolumeClaim", "service/surplus-ui-svc")
	signal(t, "surplus", "finish")
	finish(t, history, "surplus", "sum=10")
}

func testKeptObjects(t *testing.T) {
	history := start(t, "keeps", h.SparkVersions[1], `
mainApplicationFile: `+pi+`
executor: {instances: 1, deleteOnTermination: false}
sparkConf: {spark.kubernetes.driver.service.deleteOnTermination: "false"}`)
	awaitLeft(t, complete(t, history, "keeps", "Pi is roughly"), "Pod", "Pod", "Service", "ConfigMap")
}

func testStatefulSet(t *testing.T) {
	history := start(t, "set", h.SparkVersions[0], `
mainApplicationFile: `+hold+`
dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
sparkConf: {spark.kubernetes.allocation.pods.allocator: statefulset}`)
	awaitExecutors(history, "set", 2, 0)
	signal(t, "set", "rest")
	signal(t, "set", "finish")
	awaitLeft(t, complete(t, history, "set", "sum=10"), "Pod")
}

func testLocal(t *testing.T) {
	history := start(t, "local", h.SparkVersions[1], "{mainApplicationFile: '"+pi+"', driver: {kubernetesMaster: 'local[1]'}}")
	complete(t, history, "local", "Pi is roughly")
	if slices.ContainsFunc(requests(), func(r h.Request) bool { return r.Account == "stoker-job-kubeflow-local" }) {
		t.Error("the local driver used the API")
	}
}

func testWebhook(t *testing.T) {
	err := cluster.Create(t.Context(), h.RawJob("stoker", "strong", "{driver: {serviceAccount: stoker}}"))
	if err == nil || !strings.Contains(err.Error(), "Stoker's own account") {
		t.Errorf("a job under the operator's account gets %v", err)
	}
}

func testHelmTestAndPreflight(t *testing.T) {
	helmTest := func() error {
		_, err := cluster.Helm("test", "stoker", "--namespace", "stoker")
		return err
	}
	h.Check(t, helmTest())
	if warnings := kubectl(t, "get", "validatingadmissionpolicy", "stoker.stoker", "--output", "jsonpath={.status.typeChecking}"); warnings != "{}" {
		t.Errorf("the check of the policy's types says %q", warnings)
	}

	// The pods' rule is the first, and deletecollection its fourth verb.
	kubectl(t, "patch", "role", "stoker-spark", "--type=json",
		`--patch=[{"op":"test","path":"/rules/0/verbs/3","value":"deletecollection"},{"op":"remove","path":"/rules/0/verbs/3"}]`)
	history := start(t, "short", h.SparkVersions[0], "{mainApplicationFile: '"+pi+"', driver: {serviceAccount: stoker-spark}, nodeSelector: {pool: none}}")
	history.Await("short", "told what its account lacks", func(j *job) bool {
		condition := meta.FindStatusCondition(j.Status.Conditions, "PermissionsMissing")
		return condition != nil && strings.Contains(condition.Message, "may not deletecollection pods")
	})
	if helmTest() == nil {
		t.Error("helm test passes with a permission missing")
	}
	if log := kubectl(t, "logs", "stoker-test-stoker-spark."+namespace); !strings.Contains(log, "missing: deletecollection pods") {
		t.Errorf("the test's pod says %q", log)
	}
	kubectl(t, "delete", jobs+"/short", "role/stoker-spark")
}

func requests() []h.Request {
	return h.ReadAudit(filepath.Join(filepath.Dir(cluster.Kubeconfig), "log", "audit.jsonl"))
}

func testAuditLog(t *testing.T) {
	gate := h.Gate{IdentityOf: func(request h.Request) access.Identity {
		if request.AccountNamespace == namespace {
			return access.Job
		}
		return map[string]access.Identity{"stoker": access.Operator, "stoker-webhook": access.Webhook, "stoker-submitter": access.Submitter}[request.Account]
	}}
	if !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
		gate.Minimal = []access.Identity{access.Job}
	}
	h.Check(t, gate.Judge(requests()))
}
