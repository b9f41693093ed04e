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

// Flink is one resource of flink.apache.org.
type Flink struct {
	*Cluster
	T                     testing.TB
	Kind, Namespace, Name string
}

// FlinkStatus is a deployment's, of which a session job has a part.
type FlinkStatus = v1beta1.FlinkDeploymentStatus

// FlinkVersion returns a release as a spec names it.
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

// Object returns the resource with only its name.
func (f *Flink) Object() *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1beta1.GroupVersion.WithKind(f.Kind))
	object.SetNamespace(f.Namespace)
	object.SetName(f.Name)
	return object
}

// TryApply creates it, with a spec of merge patches in YAML.
func (f *Flink) TryApply(patches ...string) error {
	object := f.Object()
	object.Object["spec"] = json.RawMessage(Merge(patches...))
	return f.Create(f.T.Context(), object)
}

// Apply is TryApply for what must work.
func (f *Flink) Apply(patches ...string) *Flink {
	f.T.Helper()
	Check(f.T, f.TryApply(patches...))
	return f
}

// Edit patches its spec.
func (f *Flink) Edit(spec string) {
	f.T.Helper()
	Check(f.T, f.Patch(f.T.Context(), f.Object(), client.RawPatch(types.MergePatchType, []byte(`{"spec":`+JSON(spec)+`}`))))
}

// Remove deletes it.
func (f *Flink) Remove() {
	f.T.Helper()
	Check(f.T, f.Delete(f.T.Context(), f.Object()))
}

// Read returns it as a deployment, which has no UID if it is not there.
func (f *Flink) Read() *v1beta1.FlinkDeployment {
	f.T.Helper()
	object, typed := f.Object(), &v1beta1.FlinkDeployment{}
	Check(f.T, client.IgnoreNotFound(f.Get(f.T.Context(), client.ObjectKeyFromObject(object), object)))
	Check(f.T, json.Unmarshal(Must(object.MarshalJSON()), typed))
	return typed
}

// Is reports whether its status is up to date with its spec, and passes the check.
func (f *Flink) Is(check func(*FlinkStatus) bool) bool {
	found := f.Read()
	return found.Status.Lifecycle != nil && found.Status.ObservedGeneration == found.Generation && check(&found.Status)
}

// Await waits for that.
func (f *Flink) Await(what string, check func(*FlinkStatus) bool) (status *FlinkStatus) {
	f.T.Helper()
	Eventually(f.T, func() error {
		if f.Is(func(s *FlinkStatus) bool { status = s; return check(s) }) {
			return nil
		}
		return fmt.Errorf("%s is not %s: %s", f.Name, what, f.Describe())
	})
	return status
}

// Describe returns its status without the recorded specs.
func (f *Flink) Describe() string {
	status := f.Read().Status
	status.ReconciliationStatus.LastReconciledSpec, status.ReconciliationStatus.LastStableSpec, status.Conditions = "", "", nil
	return string(Must(json.Marshal(status)))
}

// Runs passes a status whose attempt of that number is up.
func Runs(attempt int32) func(*FlinkStatus) bool {
	return func(s *FlinkStatus) bool {
		return s.Lifecycle.Reason == "Running" && s.Attempts[len(s.Attempts)-1].Number == attempt
	}
}

// AwaitRunning waits for that.
func (f *Flink) AwaitRunning(attempt int32) *FlinkStatus {
	f.T.Helper()
	return f.Await(fmt.Sprint("running its attempt ", attempt), Runs(attempt))
}

// AwaitReason waits for the reason of its record.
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

// AwaitSnapshot waits until it is a snapshot in that state.
func (f *Flink) AwaitSnapshot(state v1beta1.SnapshotState) *v1beta1.FlinkStateSnapshot {
	f.T.Helper()
	found := &v1beta1.FlinkStateSnapshot{}
	Eventually(f.T, func() error {
		*found = v1beta1.FlinkStateSnapshot{}
		if err := f.Get(f.T.Context(), client.ObjectKeyFromObject(f.Object()), found); err != nil || found.Status.State == state {
			return err
		}
		return fmt.Errorf("%s is not %s: %+v", f.Name, state, found.Status)
	})
	return found
}
