package harness

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// BlueGreen is one FlinkBlueGreenDeployment.
type BlueGreen struct{ Flink }

// Colour returns one of its deployments.
func (b *BlueGreen) Colour(colour v1beta1.Colour) *Flink {
	return &Flink{Cluster: b.Cluster, T: b.T, Kind: "FlinkDeployment", Namespace: b.Namespace, Name: colour.Of(b.Name)}
}

// EditTemplate patches its template's spec.
func (b *BlueGreen) EditTemplate(spec string) {
	b.T.Helper()
	b.Edit("template: {spec: " + JSON(spec) + "}")
}

// ReadStatus returns its status, and whether that is up to date with its spec.
func (b *BlueGreen) ReadStatus() (*v1beta1.BlueGreenStatus, bool) {
	b.T.Helper()
	found := &v1beta1.FlinkBlueGreenDeployment{}
	Check(b.T, b.Get(b.T.Context(), client.ObjectKeyFromObject(b.Object()), found))
	return &found.Status, found.Status.Lifecycle != nil && found.Status.ObservedGeneration == found.Generation
}

// AwaitStatus waits for one that is up to date and passes the check.
func (b *BlueGreen) AwaitStatus(what string, check func(*v1beta1.BlueGreenStatus) bool) (status *v1beta1.BlueGreenStatus) {
	b.T.Helper()
	Eventually(b.T, func() error {
		var isCurrent bool
		if status, isCurrent = b.ReadStatus(); isCurrent && check(status) {
			return nil
		}
		status.LastReconciledSpec, status.Conditions = "", nil
		return fmt.Errorf("%s is not %s: %s\nblue: %s\ngreen: %s", b.Name, what, Must(json.Marshal(status)),
			b.Colour(v1beta1.Blue).Describe(), b.Colour(v1beta1.Green).Describe())
	})
	return status
}

// Serves passes a status in which that colour is ready, and nothing is under way or given up.
func Serves(colour v1beta1.Colour) func(*v1beta1.BlueGreenStatus) bool {
	return func(s *v1beta1.BlueGreenStatus) bool {
		return s.BlueGreenState == "ACTIVE_"+strings.ToUpper(string(colour)) && meta.IsStatusConditionTrue(s.Conditions, "Ready") && s.Error == ""
	}
}

// IsAborted passes a status whose last switch has been given up.
func IsAborted(s *v1beta1.BlueGreenStatus) bool { return s.Lifecycle.GivenUp != "" }

// AwaitServing waits for a status that Serves passes.
func (b *BlueGreen) AwaitServing(colour v1beta1.Colour) *v1beta1.BlueGreenStatus {
	b.T.Helper()
	return b.AwaitStatus("served by "+string(colour), Serves(colour))
}

// AwaitAborted waits for one that IsAborted passes.
func (b *BlueGreen) AwaitAborted() *v1beta1.BlueGreenStatus {
	b.T.Helper()
	return b.AwaitStatus("back from a switch", IsAborted)
}
