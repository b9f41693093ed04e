package harness

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// BlueGreen is a test's handle for one FlinkBlueGreenDeployment.
type BlueGreen struct{ Flink }

// Color returns a handle for the FlinkDeployment of one color.
func (b *BlueGreen) Color(color v1beta1.Color) *Flink {
	return &Flink{
		Cluster:   b.Cluster,
		T:         b.T,
		Kind:      "FlinkDeployment",
		Namespace: b.Namespace,
		Name:      color.DeploymentName(b.Name),
	}
}

// EditTemplate applies a merge patch in YAML to the spec in the template.
func (b *BlueGreen) EditTemplate(spec string) {
	b.T.Helper()
	b.Edit("template: {spec: " + JSON(spec) + "}")
}

// ReadStatus returns the status, and whether the status is up to date with the spec.
func (b *BlueGreen) ReadStatus() (*v1beta1.BlueGreenStatus, bool) {
	b.T.Helper()
	found := &v1beta1.FlinkBlueGreenDeployment{}
	Check(b.T, b.Get(b.T.Context(), client.ObjectKeyFromObject(b.Object()), found))
	return &found.Status, found.Status.Lifecycle != nil && found.Status.ObservedGeneration == found.Generation
}

// AwaitStatus waits for a status that is up to date and passes the check.
func (b *BlueGreen) AwaitStatus(
	what string,
	check func(*v1beta1.BlueGreenStatus) bool,
) (status *v1beta1.BlueGreenStatus) {
	b.T.Helper()
	Eventually(b.T, func() error {
		var isCurrent bool
		status, isCurrent = b.ReadStatus()
		if isCurrent && check(status) {
			return nil
		}
		status.LastReconciledSpec, status.Conditions = "", nil
		return fmt.Errorf("%s is not %s: %s\nblue: %s\ngreen: %s", b.Name, what, Must(json.Marshal(status)),
			b.Color(v1beta1.Blue).Describe(), b.Color(v1beta1.Green).Describe())
	})
	return status
}

// IsServedBy returns a check that the color is active and ready, with no switch under way or aborted.
func IsServedBy(color v1beta1.Color) func(*v1beta1.BlueGreenStatus) bool {
	return func(s *v1beta1.BlueGreenStatus) bool {
		return s.BlueGreenState == "ACTIVE_"+strings.ToUpper(string(color)) &&
			meta.IsStatusConditionTrue(s.Conditions, "Ready") &&
			s.Error == ""
	}
}

// IsAborted reports whether the last switch has been aborted.
func IsAborted(s *v1beta1.BlueGreenStatus) bool { return s.Lifecycle.AbortMessage != "" }

// AwaitServing waits for a status that IsServedBy passes.
func (b *BlueGreen) AwaitServing(color v1beta1.Color) *v1beta1.BlueGreenStatus {
	b.T.Helper()
	return b.AwaitStatus("served by "+string(color), IsServedBy(color))
}

// AwaitAborted waits until a switch has been aborted.
func (b *BlueGreen) AwaitAborted() *v1beta1.BlueGreenStatus {
	b.T.Helper()
	return b.AwaitStatus("back from a switch", IsAborted)
}
