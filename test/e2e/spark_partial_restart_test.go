//go:build e2e && full

package e2e

import (
	"errors"
	"strings"
	"testing"

	h "stoker.dev/stoker/test/harness"
)

// TestPartialRestart proves that an edit to the executors reaches new executors without a restart of the
// driver. It is slow, since a kubelet takes up to a minute to bring a ConfigMap's files up to date.
func TestPartialRestart(t *testing.T) {
	ensureChart(t, "featureGates.PartialRestart=true")
	history := startJob(t, "moved", h.SparkVersions[0],
		"{mainApplicationFile: '"+waitingScript+"', executor: {instances: 1}}")
	awaitExecutors(history, "moved", 1, 0)
	signalJob(t, "moved", "rest")
	kubectl(t, "patch", jobs+"/moved", "--type=merge",
		`--patch={"spec":{"executor":{"tolerations":[{"key":"later","operator":"Exists"}]}}}`)
	h.Eventually(t, func() error {
		_, err := cluster.Kubectl("", "--namespace", namespace, "exec", "moved-driver", "--", "grep", "-Rq", "later",
			"/opt/spark/pod-template")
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
	signalJob(t, "moved", "finish")
	awaitCompleted(t, history, "moved", "sum=10")
	history.ExpectStates("moved", "SUBMITTED", "RUNNING", "COMPLETED")
}
