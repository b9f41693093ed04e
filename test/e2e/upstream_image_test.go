//go:build e2e && full

package e2e

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"stoker.dev/stoker/charts"
	h "stoker.dev/stoker/test/harness"
)

// TestSwappingTheImage proves that Stoker runs jobs when its image replaces the Kubeflow operator's in that
// operator's Deployment, by the documented steps.
func TestSwappingTheImage(t *testing.T) {
	// The cluster needs the CRDs and the fixtures, which stay after an uninstall, and must have no operator.
	if !fixturesCreated {
		ensureChart(t)
	}
	uninstallChart(t)

	if kubectl(t, "get", "namespace", "spark-operator", "--ignore-not-found", "--output=name") == "" {
		kubectl(t, "create", "namespace", "spark-operator")
	}
	kubectl(t, "create", "serviceaccount", "spark-operator-controller", "--namespace=spark-operator")
	manifest := strings.Replace(string(h.Must(os.ReadFile("testdata/swapped.yaml"))), "IMAGE",
		"sandbox.invalid/not-yet", 1)
	h.Must(cluster.Kubectl(manifest, "apply", "--filename", "-"))
	t.Cleanup(func() { kubectl(t, "delete", "deployment/spark-operator-controller", "--namespace=spark-operator") })

	runMigrationCommands(t, "Swap only the image")
	image := kubectl(t, "get", "deployments", "--namespace=spark-operator", "--output=jsonpath={..image}")
	if !strings.HasSuffix(image, ":"+charts.Version()) {
		t.Fatalf("the steps set the image %s", image)
	}

	history := startJob(t, "swapped", h.SparkVersions[1],
		"{mainApplicationFile: '"+piScript+"', executor: {instances: 1}}")
	awaitCompletedAndCleanedUp(t, history, "swapped", "Pi is roughly 3.1")
	pod := kubectl(t, "get", "pods", "--namespace=spark-operator", "--selector=app=swapped",
		"--field-selector=status.phase=Running", "--output=jsonpath={.items[0].status.podIP} {..restartCount}")
	address, restarts, _ := strings.Cut(pod, " ")
	h.AwaitPage(t, address+":8080", "/metrics", `spark_application_submit_count{app_type="Unknown"} 1`,
		`controller="sparkapplication"`, "stoker_permissions_missing 0",
		fmt.Sprint("go_gc_gomemlimit_bytes ", math.Floor(0.9*(512<<20))))
	if restarts != "0" {
		t.Errorf("the operator was restarted %s times", restarts)
	}
}
