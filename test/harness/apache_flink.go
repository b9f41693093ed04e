package harness

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// ApacheFirstRecord returns a spec as the Apache Flink operator records its first deployment, and keeps it until the
// first upgrade. Whatever the spec's upgradeMode, the record says stateless, or savepoint if there is an
// initialSavepointPath.
func ApacheFirstRecord(patches ...string) string {
	var spec struct{ Job *v1beta1.JobSpec }
	_ = json.Unmarshal(Merge(patches...), &spec)
	if spec.Job != nil {
		mode := v1beta1.UpgradeStateless
		if spec.Job.InitialSavepointPath != "" {
			mode = v1beta1.UpgradeSavepoint
		}
		patches = append(slices.Clip(patches), "job: {upgradeMode: "+mode+"}")
	}
	return apacheRecord(true, patches)
}

// ApacheUpgradeRecord returns a spec as the Apache Flink operator records it once it has stopped the job. The
// record's upgradeMode then says how the job is restored: last-state from HA data, savepoint from
// upgradeSavepointPath (also after a cancellation), or stateless.
func ApacheUpgradeRecord(restoreMode string, patches ...string) string {
	return apacheRecord(false, append(slices.Clip(patches), "job: {upgradeMode: "+restoreMode+"}"))
}

// apacheRecord adds the Apache Flink operator's defaults to a spec, and a null for every other field of its spec
// classes.
func apacheRecord(isFirstDeployment bool, patches []string) string {
	var spec map[string]any
	_ = json.Unmarshal(Merge(patches...), &spec)
	fill := func(into map[string]any, defaults map[string]any) {
		for key, value := range defaults {
			if _, isSet := into[key]; !isSet {
				into[key] = value
			}
		}
	}
	nulls := func(into map[string]any, keys string) {
		for key := range strings.FieldsSeq(keys) {
			fill(into, map[string]any{key: nil})
		}
	}
	fill(spec, map[string]any{"job": nil, "restartNonce": nil, "flinkConfiguration": map[string]any{}})
	if job, hasJob := spec["job"].(map[string]any); hasJob {
		fill(job, map[string]any{"parallelism": 0, "args": []string{}, "state": "running", "upgradeMode": "stateless"})
		nulls(job, "jarURI entryClass savepointTriggerNonce initialSavepointPath checkpointTriggerNonce "+
			"allowNonRestoredState savepointRedeployNonce autoscalerResetNonce")
	}
	for role, replicas := range map[string]any{"jobManager": 1, "taskManager": nil} {
		if pods, isCluster := spec[role].(map[string]any); isCluster {
			nulls(spec, "image imagePullPolicy serviceAccount ingress podTemplate logConfiguration mode")
			fill(pods, map[string]any{"replicas": replicas, "resources": nil, "podTemplate": nil})
			if size, isSized := pods["resource"].(map[string]any); isSized {
				nulls(size, "cpu memory ephemeralStorage")
			}
		}
	}
	return string(Must(json.Marshal(map[string]any{
		"spec": spec,
		"resource_metadata": map[string]any{
			"apiVersion":      v1beta1.GroupVersion.String(),
			"firstDeployment": isFirstDeployment,
		},
	})))
}

// ApacheStatus returns the status of a job that runs under the Apache Flink operator, with merge patches applied.
func ApacheStatus(record, jobID string, patches ...string) string {
	running := fmt.Sprintf(`{lifecycleState: STABLE, observedGeneration: 1, jobManagerDeploymentStatus: READY,
  reconciliationStatus: {state: DEPLOYED, reconciliationTimestamp: 1700000000000,
    lastReconciledSpec: %[1]q, lastStableSpec: %[1]q},
  jobStatus: {jobId: %[2]q, state: RUNNING, startTime: "1700000001000", updateTime: "1700000002000",
    savepointInfo: {lastPeriodicSavepointTimestamp: 0, savepointHistory: []},
    checkpointInfo: {lastPeriodicCheckpointTimestamp: 0}},
  conditions: [{type: Running, status: "True", reason: Running, message: "",
    lastTransitionTime: "2023-11-14T22:13:22Z"}]}`, record, jobID)
	return string(Merge(append([]string{running}, patches...)...))
}

// ParseFlinkStatus parses a status in JSON.
func ParseFlinkStatus(text string) (status FlinkStatus) {
	if err := json.Unmarshal([]byte(text), &status); err != nil {
		panic(err)
	}
	return status
}

// ApplyHidden creates the resource with the Apache Flink operator's finalizer. It labels the resource as a canary,
// so that Stoker ignores it until HandOverToStoker.
func (f *Flink) ApplyHidden(patches ...string) *Flink {
	f.T.Helper()
	object := f.Object()
	object.Object["spec"] = json.RawMessage(Merge(patches...))
	object.SetLabels(map[string]string{v1beta1.LabelCanary: "true"})
	object.SetFinalizers([]string{strings.ToLower(f.Kind) + "s.flink.apache.org/finalizer"})
	Check(f.T, f.Create(f.T.Context(), object))
	return f
}

// HandOverToStoker gives a hidden resource a status in YAML, and removes the label that has kept Stoker away.
func (f *Flink) HandOverToStoker(status string) {
	f.T.Helper()
	Check(f.T, f.Status().Patch(f.T.Context(), f.Object(), MergePatch(`{"status":`+JSON(status)+`}`)))
	Check(f.T, f.Patch(f.T.Context(), f.Object(), MergePatch(`{"metadata":{"labels":{"`+v1beta1.LabelCanary+`":null}}}`)))
}
