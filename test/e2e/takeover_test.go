//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

// follow runs the commands under a heading of docs/migration.md, as they are written there.
func follow(t *testing.T, heading string) {
	t.Helper()
	_, section, _ := strings.Cut(string(h.Must(os.ReadFile(h.Path("docs", "migration.md")))), "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n### ")
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1)
	if len(blocks) == 0 {
		t.Fatalf("there are no commands under %q", heading)
	}
	script := []string{"cd " + h.Path()}
	for _, block := range blocks {
		script = append(script, strings.ReplaceAll(block[1], "registry.example.com/stoker", "sandbox.invalid/stoker"))
	}
	_, err := h.Run(t.Context(), []string{"PATH=" + h.Cached("e2e") + ":" + os.Getenv("PATH")}, "", "bash", "-euxo", "pipefail", "-c", strings.Join(script, "\n"))
	h.Check(t, err)
}

// installKubeflow installs the real operator from its own chart, as a release that owns its CRDs.
func installKubeflow(t *testing.T) {
	chart, peer := t.TempDir(), t.TempDir()
	h.Check(t, os.CopyFS(chart, os.DirFS(h.Cached("kubeflow", "charts", "spark-operator-chart"))))
	h.Check(t, os.Rename(filepath.Join(chart, "crds"), filepath.Join(chart, "templates", "crds")))
	h.Check(t, os.Chmod(peer, 0o755))
	h.Check(t, os.WriteFile(filepath.Join(peer, "operator"), h.Must(os.ReadFile(h.Cached("bin", "kubeflow-operator"))), 0o755))
	for _, command := range []string{"controller", "webhook"} {
		h.Check(t, os.WriteFile(filepath.Join(peer, command), []byte("#!/bin/sh\nexec /peer/operator "+command+` "$@"`), 0o755))
	}
	values := strings.NewReplacer("FOLDER", peer, "VERSION", h.SparkVersions[0]).Replace(string(h.Must(os.ReadFile("testdata/kubeflow-values.yaml"))))
	_, err := h.Run(t.Context(), nil, values, h.Cached("bin", "helm"),
		"install", "spark-operator", chart, "--namespace=spark-operator", "--create-namespace", "--wait", "--timeout=3m", "--values=-")
	h.Check(t, err)
	h.Check(t, h.AwaitOwners(cluster.As("spark-operator", "spark-operator-controller"), "default", v1beta2.GroupVersion.WithKind("SparkApplication")))
}

func testTakeover(t *testing.T) {
	inDefault := func(args ...string) string {
		t.Helper()
		return kubectl(t, append([]string{"--namespace=default"}, args...)...)
	}
	installKubeflow(t)
	t.Cleanup(func() {
		if t.Failed() {
			dump(t, inDefault("describe", "sparkapplications,pods"))
		}
	})
	inDefault("create", "configmap", "scripts", "--from-file=testdata/scripts")
	const spec = "{mode: cluster, mainApplicationFile: '%s', driver: {serviceAccount: spark-operator-spark}, executor: {instances: 1}}"
	for name, file := range map[string]string{"running": hold, "finished": "local:///scripts/nothing.py"} {
		// Until the webhook serves, it refuses everything.
		h.Eventually(t, func() error {
			return cluster.Create(t.Context(), h.RawJob("default", name, sized(h.SparkVersions[0]), fmt.Sprintf(spec, file)))
		})
	}
	leap := h.RawSchedule("default", "leap", "{schedule: '0 0 29 2 *'}", sized(h.SparkVersions[0]), fmt.Sprintf(spec, hold))
	h.Check(t, cluster.Create(t.Context(), leap))
	inDefault("wait", "--timeout=5m", "sparkapp/finished", "--for=jsonpath={.status.applicationState.state}=COMPLETED")
	inDefault("wait", "--timeout=5m", "sparkapp/running", "--for=jsonpath={.status.executorState.*}=RUNNING")
	everything := func() string {
		return inDefault("get", "sparkapplications,scheduledsparkapplications,pods", "--output",
			`jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.status.submissionID} {.status.sparkApplicationId} {.status.nextRun}{"\n"}{end}`)
	}
	before := everything()

	follow(t, "Switching charts")
	// A watch from before would have ended with the change of the CRD.
	history := cluster.Record(t, "default")
	history.AwaitState("finished", "COMPLETED")
	history.Await("running", "adopted with its executor", consumers.KueuePodsReady)
	inDefault("wait", "--timeout=2m", "scheduledsparkapp/leap", "--for=condition=Ready")
	if after := everything(); after != before {
		t.Errorf("there was\n%s\nand there is\n%s", before, after)
	}
	if left := inDefault("get", "mutatingwebhookconfigurations", "--output=name"); left != "" {
		t.Errorf("%s is left", left)
	}

	inDefault("exec", "running-driver", "--", "touch", "/tmp/rest", "/tmp/finish")
	history.AwaitState("running", "COMPLETED")
	history.ExpectStates("running", "RUNNING", "COMPLETED")
	expectSays(t, "the driver's log", inDefault("logs", "running-driver"), "\nsum=10")
	inDefault("wait", "--timeout=2m", "--for=delete", "pods,services", "--selector=sparkoperator.k8s.io/app-name=running,spark-role!=driver")
}

// testSwappedImage needs a cluster with no operator.
func testSwappedImage(t *testing.T) {
	kubectl(t, "create", "serviceaccount", "spark-operator-controller", "--namespace=spark-operator")
	manifest := strings.Replace(string(h.Must(os.ReadFile("testdata/swapped.yaml"))), "IMAGE", "sandbox.invalid/not-yet", 1)
	h.Must(cluster.Kubectl(manifest, "apply", "--filename", "-"))
	follow(t, "Swapping the image")
	if image := kubectl(t, "get", "deployments", "--namespace=spark-operator", "--output=jsonpath={..image}"); !strings.HasSuffix(image, ":"+charts.Version()) {
		t.Fatalf("the steps set the image %s", image)
	}

	history := start(t, "swapped", h.SparkVersions[1], "{mainApplicationFile: '"+pi+"', executor: {instances: 1}}")
	finish(t, history, "swapped", "Pi is roughly 3.1")
	pod := kubectl(t, "get", "pods", "--namespace=spark-operator", "--selector=app=swapped", "--field-selector=status.phase=Running",
		"--output=jsonpath={.items[0].status.podIP} {..restartCount}")
	address, restarts, _ := strings.Cut(pod, " ")
	h.AwaitPage(t, address+":8080", "/metrics", `spark_application_submit_count{app_type="Unknown"} 1`, `controller="sparkapplication"`,
		"stoker_permissions_missing 0", fmt.Sprint("go_gc_gomemlimit_bytes ", math.Floor(0.9*(512<<20))))
	if restarts != "0" {
		t.Errorf("the operator was restarted %s times", restarts)
	}
}
