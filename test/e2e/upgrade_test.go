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

// testUpgrade leaves the job "steady" running.
func testUpgrade(t *testing.T) {
	history := start(t, "steady", h.SparkVersions[0], "{mainApplicationFile: '"+hold+"', executor: {instances: 1}}")
	running := history.Await("steady", "running with its executor", consumers.KueuePodsReady)
	signal(t, "steady", "rest")

	// The account of a job that has ended still has its roles.
	const neighbour = "system:serviceaccount:" + namespace + ":stoker-job-kubeflow-elastic"
	_, err := cluster.Kubectl("", "--namespace", namespace, "--as", neighbour, "delete", "pod", "steady-driver")
	if !strings.Contains(fmt.Sprint(err), "does not belong") {
		t.Errorf("another job's account, deleting the driver, gets %v", err)
	}

	h.Check(t, installChart("--set", "logLevel=debug,uiService=false"))
	// Only the new operator can have seen this edit, which is to a field that causes no rerun.
	kubectl(t, "wait", "--namespace=stoker", "deployment/stoker", "--for=jsonpath={.status.replicas}=1", "--timeout=2m")
	kubectl(t, "patch", jobs, "steady", "--type=merge", `--patch={"spec":{"timeToLiveSeconds":600}}`)
	after := history.Await("steady", "edited", func(j *job) bool { return j.Generation == 2 })
	history.ExpectStates("steady", "SUBMITTED", "RUNNING")
	if before, now := consumers.NewestAttempt(running), consumers.NewestAttempt(after); before.DriverUID != now.DriverUID {
		t.Errorf("the upgrade replaced the attempt %+v with %+v", before, now)
	}
}

func testNarrowAndUninstall(t *testing.T) {
	expectHeld := func(when, namespace, name string, want bool) {
		t.Helper()
		driver := &corev1.Pod{}
		h.Check(t, cluster.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, driver))
		if held := len(driver.Finalizers) > 0; held != want {
			t.Errorf("%s, %s has the finalizers %v", when, name, driver.Finalizers)
		}
	}
	h.Check(t, cluster.Create(t.Context(), h.RawJob("default", "outside", "{nodeSelector: {pool: none}}")))
	kubectl(t, "wait", "--namespace=default", "--for=create", "pod/outside-driver")
	expectHeld("at first", "default", "outside-driver", true)

	h.Check(t, installChart("--set", "watchNamespaces={"+namespace+"}"))
	expectHeld("after its namespace has left the list", "default", "outside-driver", false)
	expectHeld("after another namespace has left the list", namespace, "steady-driver", true)
	if h.Full {
		expectRunToSayThatNobodyWatches(t)
	}

	h.Must(cluster.Helm("uninstall", "stoker", "--namespace", "stoker", "--wait"))
	expectHeld("after the uninstall", namespace, "steady-driver", false)

	// With Stoker gone, the job still finishes and cleans up.
	signal(t, "steady", "finish")
	kubectl(t, "wait", "pod/steady-driver", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=3m")
	kubectl(t, "wait", "pods", "--selector=stoker.dev/job=steady,spark-role=executor", "--for=delete", "--timeout=3m")
}
