package harness

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// Flink is a test's handle for one resource of the group flink.apache.org. The resource need not exist.
type Flink struct {
	*Cluster
	T                     testing.TB
	Kind, Namespace, Name string
}

// FlinkStatus is the status of a FlinkDeployment. The status of a FlinkSessionJob has some of the same fields.
type FlinkStatus = v1beta1.FlinkDeploymentStatus

// FlinkVersion converts a release such as 1.20.0 to the value of spec.flinkVersion, such as v1_20.
func FlinkVersion(release string) string {
	return "v" + strings.ReplaceAll(strings.TrimSuffix(release, ".0"), ".", "_")
}

// Merge applies merge patches in YAML, each to the result of those before.
func Merge(patches ...string) []byte {
	merged := []byte("{}")
	for _, patch := range patches {
		merged = Must(jsonpatch.MergePatch(merged, []byte(JSON(patch))))
	}
	return merged
}

// MergePatch returns a merge patch for a client, from its text in JSON.
func MergePatch(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }

// Object returns an object with only the resource's kind, namespace and name.
func (f *Flink) Object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1beta1.GroupVersion.WithKind(f.Kind))
	object.SetNamespace(f.Namespace)
	object.SetName(f.Name)
	return object
}

// TryApply creates the resource, with a spec that is merged from patches in YAML.
func (f *Flink) TryApply(patches ...string) error {
	object := f.Object()
	object.Object["spec"] = json.RawMessage(Merge(patches...))
	return f.Create(f.T.Context(), object)
}

// Apply creates the resource as TryApply does, and fails the test on an error.
func (f *Flink) Apply(patches ...string) *Flink {
	f.T.Helper()
	Check(f.T, f.TryApply(patches...))
	return f
}

// Edit applies a merge patch in YAML to the resource's spec.
func (f *Flink) Edit(spec string) {
	f.T.Helper()
	Check(f.T, f.Patch(f.T.Context(), f.Object(), MergePatch(`{"spec":`+JSON(spec)+`}`)))
}

// Remove deletes the resource.
func (f *Flink) Remove() {
	f.T.Helper()
	Check(f.T, f.Delete(f.T.Context(), f.Object()))
}

// Read returns the resource, decoded as a FlinkDeployment. The result has no UID if the resource does not exist.
func (f *Flink) Read() *v1beta1.FlinkDeployment {
	f.T.Helper()
	object, typed := f.Object(), &v1beta1.FlinkDeployment{}
	Check(f.T, client.IgnoreNotFound(f.Get(f.T.Context(), client.ObjectKeyFromObject(object), object)))
	Check(f.T, json.Unmarshal(Must(object.MarshalJSON()), typed))
	return typed
}

// StatusMatches reports whether the resource's status is up to date with its spec, and passes the check.
func (f *Flink) StatusMatches(check func(*FlinkStatus) bool) bool {
	found := f.Read()
	return isUpToDate(found) && check(&found.Status)
}

func isUpToDate(resource *v1beta1.FlinkDeployment) bool {
	return resource.Status.Lifecycle != nil && resource.Status.ObservedGeneration == resource.Generation
}

// Await waits for a status that is up to date and passes the check.
func (f *Flink) Await(what string, check func(*FlinkStatus) bool) (status *FlinkStatus) {
	f.T.Helper()
	Eventually(f.T, func() error {
		found := f.Read()
		status = &found.Status
		if isUpToDate(found) && check(status) {
			return nil
		}
		return fmt.Errorf("%s is not %s: %s", f.Name, what, f.Describe())
	})
	return status
}

// Describe returns the resource's status for a failure message, without the recorded specs and the conditions.
func (f *Flink) Describe() string {
	status := f.Read().Status
	status.ReconciliationStatus.LastReconciledSpec = ""
	status.ReconciliationStatus.LastStableSpec = ""
	status.Conditions = nil
	return string(Must(json.Marshal(status)))
}

// RunsAttempt returns a check that the attempt with that number is running.
func RunsAttempt(attempt int32) func(*FlinkStatus) bool {
	return func(s *FlinkStatus) bool {
		return s.Lifecycle.Reason == "Running" && s.Attempts[len(s.Attempts)-1].Number == attempt
	}
}

// AwaitRunning waits until the attempt with that number is running.
func (f *Flink) AwaitRunning(attempt int32) *FlinkStatus {
	f.T.Helper()
	return f.Await(fmt.Sprint("running its attempt ", attempt), RunsAttempt(attempt))
}

// AwaitReason waits until status.lifecycle has the reason.
func (f *Flink) AwaitReason(reason string) *FlinkStatus {
	f.T.Helper()
	return f.Await(reason, func(s *FlinkStatus) bool { return s.Lifecycle.Reason == reason })
}

// AwaitGone waits until there is no such resource.
func (f *Flink) AwaitGone() {
	f.T.Helper()
	Eventually(f.T, func() error {
		if f.Read().UID != "" {
			return fmt.Errorf("%s is still there: %s", f.Name, f.Describe())
		}
		return nil
	})
}

// AwaitSnapshot waits until the resource, which is a FlinkStateSnapshot, is in that state.
func (f *Flink) AwaitSnapshot(state v1beta1.SnapshotState) *v1beta1.FlinkStateSnapshot {
	f.T.Helper()
	found := &v1beta1.FlinkStateSnapshot{}
	Eventually(f.T, func() error {
		*found = v1beta1.FlinkStateSnapshot{}
		err := f.Get(f.T.Context(), client.ObjectKeyFromObject(f.Object()), found)
		if err != nil || found.Status.State == state {
			return err
		}
		return fmt.Errorf("%s is not %s: %+v", f.Name, state, found.Status)
	})
	return found
}
