package harness

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// ApacheRecord returns a spec as the Apache Flink operator records it: with its defaults, and its nulls.
func ApacheRecord(patches ...string) string {
	var spec map[string]any
	_ = json.Unmarshal(Merge(patches...), &spec)
	fill := func(into map[string]any, defaults map[string]any) {
		for key, value := range defaults {
			if _, isSet := into[key]; !isSet {
				into[key] = value
			}
		}
	}
	fill(spec, map[string]any{"job": nil, "restartNonce": nil})
	if job, hasJob := spec["job"].(map[string]any); hasJob {
		fill(job, map[string]any{
			"parallelism": 0, "entryClass": nil, "args": []string{}, "state": "running", "initialSavepointPath": nil, "upgradeMode": "stateless",
		})
	}
	if manager, isCluster := spec["jobManager"].(map[string]any); isCluster {
		fill(spec, map[string]any{"imagePullPolicy": nil, "ingress": nil, "podTemplate": nil, "logConfiguration": nil, "mode": nil})
		fill(manager, map[string]any{"replicas": 1, "podTemplate": nil})
	}
	return string(Must(json.Marshal(map[string]any{
		"spec": spec, "resource_metadata": map[string]any{"apiVersion": v1beta1.GroupVersion.String(), "firstDeployment": true},
	})))
}

// ApacheStatus returns the status of a job that runs under that operator, with merge patches applied.
func ApacheStatus(record, jobID string, patches ...string) string {
	return string(Merge(append([]string{fmt.Sprintf(`{lifecycleState: STABLE, observedGeneration: 1, jobManagerDeploymentStatus: READY,
  reconciliationStatus: {state: DEPLOYED, reconciliationTimestamp: 1700000000000, lastReconciledSpec: %[1]q, lastStableSpec: %[1]q},
  jobStatus: {jobId: %[2]q, state: RUNNING, startTime: "1700000001000", updateTime: "1700000002000"},
  conditions: [{type: Running, status: "True", reason: Running, message: "", lastTransitionTime: "2023-11-14T22:13:22Z"}]}`, record, jobID)}, patches...)...))
}

// ApplyHidden creates the resource with that operator's finalizer, and as a canary, which Stoker leaves alone.
func (f *Flink) ApplyHidden(patches ...string) *Flink {
	f.T.Helper()
	object := f.Object()
	object.Object["spec"] = json.RawMessage(Merge(patches...))
	object.SetLabels(map[string]string{v1beta1.LabelCanary: "true"})
	object.SetFinalizers([]string{strings.ToLower(f.Kind) + "s.flink.apache.org/finalizer"})
	Check(f.T, f.Create(f.T.Context(), object))
	return f
}

// Reveal gives it a status in YAML, and lets Stoker have it.
func (f *Flink) Reveal(status string) {
	f.T.Helper()
	Check(f.T, f.Status().Patch(f.T.Context(), f.Object(), client.RawPatch(types.MergePatchType, []byte(`{"status":`+JSON(status)+`}`))))
	Check(f.T, f.Patch(f.T.Context(), f.Object(), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"`+v1beta1.LabelCanary+`":null}}}`))))
}
