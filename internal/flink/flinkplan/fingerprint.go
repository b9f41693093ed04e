package flinkplan

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/manifest/fingerprint"
)

// A running job is upgraded when the fingerprint of its spec changes. So any change to what this file hashes restarts
// users' jobs when Stoker is upgraded.

// hashedDeploymentSpec returns the spec without its options, and without the fields that may change under a running
// job. Values that equal their defaults are left out too.
func hashedDeploymentSpec(spec v1beta1.FlinkDeploymentSpec, isResizable bool) json.RawMessage {
	spec.RestartNonce = nil
	spec.CommonSpec = v1beta1.CommonSpec{}
	spec.FlinkConfiguration = nil
	spec.Job = hashedJobSpec(spec.Job)

	if spec.Mode == v1beta1.ModeNative {
		spec.Mode = ""
	}
	if replicas := spec.JobManager.Replicas; replicas != nil && *replicas == 1 {
		spec.JobManager.Replicas = nil
	}
	if isResizable {
		spec.TaskManager.Replicas = nil
		if spec.Job != nil {
			spec.Job.Parallelism = 0
		}
	}

	spec.PodTemplate = withoutTypeMeta(spec.PodTemplate)
	spec.JobManager.PodTemplate = withoutTypeMeta(spec.JobManager.PodTemplate)
	spec.TaskManager.PodTemplate = withoutTypeMeta(spec.TaskManager.PodTemplate)
	hashed, _ := json.Marshal(spec) //nolint:errchkjson // The spec was decoded from JSON.
	return hashed
}

// hashedJobSpec keeps the fields that say what a job runs, and drops those that control its lifecycle.
func hashedJobSpec(job *v1beta1.JobSpec) *v1beta1.JobSpec {
	if job == nil {
		return nil
	}
	return &v1beta1.JobSpec{JarURI: job.JarURI, EntryClass: job.EntryClass, Args: job.Args, Parallelism: job.Parallelism}
}

// withoutTypeMeta returns a pod template without its apiVersion and kind, which have no effect.
func withoutTypeMeta(template *runtime.RawExtension) *runtime.RawExtension {
	var members map[string]json.RawMessage
	if json.Unmarshal(resources.RawJSON(template), &members) != nil {
		return template
	}
	delete(members, "apiVersion")
	delete(members, "kind")
	raw, _ := json.Marshal(members) //nolint:errchkjson // The members were decoded from JSON.
	return &runtime.RawExtension{Raw: raw}
}

// computeFingerprint hashes a spec together with those of its options that are for Flink, except parallelism.default.
func computeFingerprint(hashedSpec json.RawMessage, specConfig flinkconfig.Config) string {
	var members []string
	for _, key := range specConfig.Keys() {
		if !flinkconfig.IsFlinkOption(key) || key == flinkconfig.KeyParallelism {
			continue
		}
		text := specConfig[key].Text
		if key == flinkconfig.KeyParallelismOverrides {
			// The order of the overrides has no effect.
			overrides := flinkconfig.SplitEscaped(text, ',')
			slices.Sort(overrides)
			text = strings.Join(overrides, ",")
		}
		members = append(members, flinkconfig.Quote(key)+":"+flinkconfig.Quote(text))
	}
	document := `{"spec":` + string(hashedSpec) + `,"options":{` + strings.Join(members, ",") + `}}`
	return fingerprint.OfJSON(json.RawMessage(document))
}
