//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// deployAsApache creates the cluster with Flink's own client, as Apache's operator does, and returns the job's
// id.
func (c *counterJob) deployAsApache() string {
	t := c.t
	resource := c.Read()
	object := h.Must(kinds.NewObject(resource.ObjectMeta, resource.Spec))
	object.Labels = nil
	folder := t.TempDir()
	write := func(name string, text []byte) string {
		h.Check(t, os.WriteFile(filepath.Join(folder, name), text, 0o600))
		return filepath.Join(folder, name)
	}
	const jobID = "0123456789abcdef0123456789abcdef"
	plan := flinkplan.ReadDeployment(kinds.DefaultSettings(), object, object.Spec)
	start := resources.Start{ID: "apache", JobID: jobID, DefaultHA: new(false)}
	for name, text := range plan.Build(kinds.DefaultSettings(), object, start).ConfigMaps[0].Data {
		write(name, []byte(text))
	}

	action := "run"
	if strings.HasPrefix(c.version, "1.") {
		action = "run-application"
	}
	output, err := h.FlinkClient(
		t.Context(),
		cluster.Kubeconfig,
		c.version,
		folder,
		"org.apache.flink.client.cli.CliFrontend",
		action,
		"--target",
		"kubernetes-application",
		"-Dkubernetes.pod-template-file.default="+write("pod.yaml", h.Must(json.Marshal(resource.Spec.PodTemplate))),
		fmt.Sprintf(
			"-Dkubernetes.jobmanager.owner.reference=apiVersion:%s,kind:FlinkDeployment,name:%s,uid:%s,"+
				"controller:false,blockOwnerDeletion:true",
			v1beta1.GroupVersion,
			c.Name,
			resource.UID,
		),
		resource.Spec.Job.JarURI,
		"/data/output",
		"first",
	).CombinedOutput()
	if err != nil {
		t.Fatalf("flink: %v\n%s", err, output)
	}
	return jobID
}

// testFlinkTakeover proves that Stoker takes over the previous operator's job without a restart, and can
// upgrade it.
func testFlinkTakeover(c *counterJob) {
	t := c.t
	spec := string(c.spec("{serviceAccount: stoker-flink, job: {upgradeMode: last-state}}",
		"flinkConfiguration: {high-availability.type: kubernetes, high-availability.storageDir: 'file:///data/ha'}"))
	c.ApplyHidden(spec)
	id := c.deployAsApache()
	c.awaitOutput("first")
	pods := func() string {
		return kubectl(t, "get", "pods", "--selector", "app="+c.Name, "--output",
			"jsonpath={.items[*].metadata.uid} {..restartCount}")
	}
	before := pods()

	c.HandOverToStoker(h.ApacheStatus(h.ApacheFirstRecord(spec), id))
	takenOver := c.Await("followed",
		func(s *h.FlinkStatus) bool { return h.RunsAttempt(1)(s) && s.Lifecycle.Checkpoint != nil })
	c.awaitOutput("first")
	h.Expect(t, "the pods", pods(), before)
	h.Expect(t, "the job", takenOver.JobStatus.JobID, id)
	h.Expect(t, "the finalizers", fmt.Sprint(c.Read().Finalizers), "[stoker.dev/state]")

	// The JobManager that replaces this one has none of Stoker's labels either.
	c.killJobManager()
	c.Await("told of the loss", func(s *h.FlinkStatus) bool {
		return s.Lifecycle.Disruption != nil && s.Lifecycle.Seen.JobManagerProcess != ""
	})
	c.expectContinues(c.Flink, 1, v1beta1.FromEmpty, "first")

	c.Edit("job: {" + argsWithWord("second") + "}")
	c.expectContinues(c.Flink, 2, v1beta1.FromHA, "second")
	c.remove()
}
