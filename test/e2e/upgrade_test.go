//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

// startIdleJob starts a job that runs with one executor and does no work, until it gets the signal "finish".
func startIdleJob(t *testing.T, name string) (*h.History, *job) {
	t.Helper()
	history := startJob(t, name, h.SparkVersions[0],
		"{mainApplicationFile: '"+waitingScript+"', executor: {instances: 1}}")
	running := history.Await(name, "running with its executor", consumers.KueuePodsReady)
	signalJob(t, name, "rest")
	return history, running
}

// expectEndedJobCannotDelete waits for a job's end, and expects its ServiceAccount to have no roles left.
func expectEndedJobCannotDelete(t *testing.T, history *h.History, name, pod string) {
	t.Helper()
	awaitCompletedAndCleanedUp(t, history, name, "Pi is roughly")

	serviceAccount := "system:serviceaccount:" + namespace + ":stoker-job-kubeflow-" + name
	// The RoleBinding goes shortly after the job's end. A dry run is authorized like a real request.
	h.Eventually(t, func() error {
		_, err := cluster.Kubectl("", "--namespace", namespace, "--as", serviceAccount,
			"delete", "pod", pod, "--dry-run=server")
		if answer := fmt.Sprint(err); !strings.Contains(answer, `cannot delete resource "pods"`) {
			return fmt.Errorf("another job's ServiceAccount, deleting the driver, gets %s", answer)
		}
		return nil
	})
}

// TestUpgrade proves that an upgrade of the chart leaves a running job alone, and that the ServiceAccount of a
// job that has ended cannot delete that job's driver.
func TestUpgrade(t *testing.T) {
	ensureChart(t)
	neighbor := startJob(t, "neighbor", h.SparkVersions[1],
		"{mainApplicationFile: '"+piScript+"', executor: {instances: 1}}")
	history, running := startIdleJob(t, "steady")
	expectEndedJobCannotDelete(t, neighbor, "neighbor", "steady-driver")

	upgradeChart(t, "logLevel=debug", "uiService=false")
	// Only the new operator can have seen this edit, which is to a field that causes no rerun.
	kubectl(t, "wait", "--namespace=stoker", "deployment/stoker", "--for=jsonpath={.status.replicas}=1", "--timeout=2m")
	kubectl(t, "patch", jobs, "steady", "--type=merge", `--patch={"spec":{"timeToLiveSeconds":600}}`)
	after := history.Await("steady", "edited", func(j *job) bool { return j.Generation == 2 })
	history.ExpectStates("steady", "SUBMITTED", "RUNNING")
	if before, now := consumers.NewestAttempt(running), consumers.NewestAttempt(after); before.DriverUID != now.DriverUID {
		t.Errorf("the upgrade replaced the attempt %+v with %+v", before, now)
	}

	signalJob(t, "steady", "finish")
	awaitCompleted(t, history, "steady", "sum=10")
}

// TestNarrowAndUninstall proves that drivers lose their finalizer when their namespace leaves watchNamespaces
// and when the chart is uninstalled, and that a running job then still finishes.
func TestNarrowAndUninstall(t *testing.T) {
	ensureChart(t)
	startIdleJob(t, "survivor")

	expectFinalizer := func(when, namespace, name string, want bool) {
		t.Helper()
		driver := &corev1.Pod{}
		h.Check(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, driver))
		if hasFinalizer := len(driver.Finalizers) > 0; hasFinalizer != want {
			t.Errorf("%s, %s has the finalizers %v", when, name, driver.Finalizers)
		}
	}
	h.Check(t, cluster.Create(t.Context(), h.RawJob("default", "outside", "{nodeSelector: {pool: none}}")))
	kubectl(t, "wait", "--namespace=default", "--for=create", "pod/outside-driver")
	expectFinalizer("at first", "default", "outside-driver", true)

	// This upgrade takes roles away from the operator that still runs.
	pauseAudit()
	upgradeChart(t, "watchNamespaces={"+namespace+"}")
	expectFinalizer("after its namespace has left the list", "default", "outside-driver", false)
	expectFinalizer("after another namespace has left the list", namespace, "survivor-driver", true)
	if h.Full {
		expectRunToSayThatNobodyWatches(t)
	}

	uninstallChart(t)
	expectFinalizer("after the uninstall", namespace, "survivor-driver", false)

	// With Stoker gone, the job still finishes and cleans up.
	signalJob(t, "survivor", "finish")
	kubectl(t, "wait", "pod/survivor-driver", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=3m")
	kubectl(t, "wait", "pods", "--selector=stoker.dev/job=survivor,spark-role=executor", "--for=delete", "--timeout=3m")
}
