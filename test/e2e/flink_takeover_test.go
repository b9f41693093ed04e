//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	h "stoker.dev/stoker/test/harness"
)

// deployAsApache has Flink's own client create the cluster, as that operator does, and returns the job's id.
func (c *counter) deployAsApache() string {
	t, resource := c.t, c.Read()
	object := h.Must(dialect.Raw(resource.ObjectMeta, resource.Spec))
	object.Labels = nil
	folder := t.TempDir()
	write := func(name string, text []byte) string {
		h.Check(t, os.WriteFile(filepath.Join(folder, name), text, 0o600))
		return filepath.Join(folder, name)
	}
	const jobID = "0123456789abcdef0123456789abcdef"
	plan := flink.ReadDeployment(dialect.DefaultSettings(), object, object.Spec)
	for name, text := range plan.Build(dialect.DefaultSettings(), object, flink.Start{ID: "apache", JobID: jobID}).ConfigMaps[0].Data {
		write(name, []byte(text))
	}
	output, err := h.FlinkClient(t.Context(), cluster.Kubeconfig, c.version, folder, "org.apache.flink.client.cli.CliFrontend",
		map[bool]string{true: "run-application", false: "run"}[strings.HasPrefix(c.version, "1.")], "--target", "kubernetes-application",
		"-Dkubernetes.pod-template-file.default="+write("pod.yaml", h.Must(json.Marshal(resource.Spec.PodTemplate))),
		fmt.Sprintf("-Dkubernetes.jobmanager.owner.reference=apiVersion:%s,kind:FlinkDeployment,name:%s,uid:%s,controller:false,blockOwnerDeletion:true",
			v1beta1.GroupVersion, c.Name, resource.UID),
		resource.Spec.Job.JarURI, "/data/output", "first").CombinedOutput()
	if err != nil {
		t.Fatalf("flink: %v\n%s", err, output)
	}
	return jobID
}

func testFlinkTakeover(c *counter) {
	t := c.t
	spec := string(c.spec("{serviceAccount: stoker-flink, job: {upgradeMode: last-state}}"))
	c.ApplyHidden(spec)
	id := c.deployAsApache()
	c.awaitOutput("first")
	pods := func() string {
		return kubectl(t, "get", "pods", "--selector", "app="+c.Name, "--output", "jsonpath={.items[*].metadata.uid} {..restartCount}")
	}
	before := pods()

	c.Reveal(h.ApacheStatus(h.ApacheRecord(spec), id))
	adopted := c.Await("followed", func(s *h.FlinkStatus) bool { return h.Runs(1)(s) && s.Lifecycle.Checkpoint != nil })
	c.awaitOutput("first")
	h.Expect(t, "the pods", pods(), before)
	h.Expect(t, "the job", adopted.JobStatus.JobID, id)
	h.Expect(t, "the finalizers", fmt.Sprint(c.Read().Finalizers), "[stoker.dev/state]")

	// Its successor has no mark of Stoker's either.
	c.killJobManager()
	c.Await("told of the loss", func(s *h.FlinkStatus) bool { return s.Lifecycle.Disruption != nil && s.Lifecycle.Seen.JobManager != "" })
	c.goesOn(c.Flink, 1, v1beta1.FromEmpty, "first")

	c.Edit("job: {" + says("second") + "}")
	c.goesOn(c.Flink, 2, v1beta1.FromHA, "second")
	c.remove()
}
