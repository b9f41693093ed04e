//go:build e2e

package e2e

import (
	"fmt"
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
)

// testBlueGreen proves that a blue/green deployment switches with its state and its Ingress, and aborts a
// switch to a broken job.
func testBlueGreen(c *counterJob) {
	t := c.t
	pair := &h.BlueGreen{
		Flink: h.Flink{Cluster: cluster, T: t, Kind: "FlinkBlueGreenDeployment", Namespace: namespace, Name: c.Name},
	}
	pair.Apply(`{ingress: {template: "{{name}}.example.com"}, template: {spec: ` + string(c.spec()) + `}}`)
	leadsTo := func(color v1beta1.Color) {
		h.Eventually(t, func() error {
			got, err := cluster.Kubectl("", "--namespace", namespace, "get", "ingress", c.Name, "--output",
				"jsonpath={..service.name}")
			if err != nil || got != color.DeploymentName(c.Name)+"-rest" {
				return fmt.Errorf("the Ingress leads to %q: %w", got, err)
			}
			return nil
		})
	}
	pair.AwaitServing(v1beta1.Blue)
	c.awaitOutput("first")
	leadsTo(v1beta1.Blue)

	pair.EditTemplate("job: {" + argsWithWord("second") + "}")
	pair.AwaitServing(v1beta1.Green)
	pair.Color(v1beta1.Blue).AwaitGone()
	leadsTo(v1beta1.Green)
	lines := c.awaitLines("second")
	first := slices.IndexFunc(lines, func(l line) bool { return l.word == "second" })
	if lines[first].number == 0 {
		t.Error("green has started with no state")
	}

	pair.EditTemplate("job: {jarURI: 'local:///data/broken.jar'}")
	aborted := pair.AwaitAborted()
	h.Expect(t, "the state", aborted.BlueGreenState, "ACTIVE_GREEN")
	h.ExpectPhrases(t, aborted.Error, "IllegalStateException")
	pair.Color(v1beta1.Blue).AwaitReason("Suspended")
	h.Expect(t, "green's attempts", len(pair.Color(v1beta1.Green).AwaitRunning(1).Attempts), 1)
	leadsTo(v1beta1.Green)

	// Both colors have written what came between the savepoint and the end of the first, and nothing is missing.
	lines = c.awaitLines("second")
	numbers := slices.CompactFunc(slices.Clone(lines), func(a, b line) bool { return a.number == b.number })
	h.Expect(t, "the last number", numbers[len(numbers)-1].number, len(numbers)-1)
	t.Logf("%d numbers with no gap, of which %d were written twice", len(numbers), len(lines)-len(numbers))

	stoker := func(command string) string {
		return h.Must(h.Run(t.Context(), nil, "", h.ToolPath("e2e", "stoker"), command, c.Name, "--namespace", namespace))
	}
	h.ExpectPhrases(t, stoker("savepoint"), "/savepoints/savepoint-")
	h.ExpectPhrases(t, stoker("logs"), v1beta1.Green.DeploymentName(c.Name)+"-taskmanager")

	pair.Remove()
	pair.Color(v1beta1.Blue).AwaitGone()
	pair.Color(v1beta1.Green).AwaitGone()
}
