package flink

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
)

// recorded is the form of a spec in a status.
type recorded struct {
	Spec     json.RawMessage `json:"spec"`
	Metadata struct {
		APIVersion      string `json:"apiVersion"`
		FirstDeployment bool   `json:"firstDeployment"`
	} `json:"resource_metadata"`
}

// RecordedSpec returns the spec within one of a status's recorded specs, or nil if there is none.
func RecordedSpec(text string) json.RawMessage {
	var found recorded
	// The Apache operator once recorded the bare spec.
	if json.Unmarshal([]byte(text), &found) == nil && found.Spec == nil {
		return json.RawMessage(text)
	}
	return found.Spec
}

// Record returns the spec as a status records it.
func (p *Plan) Record(suspended, first bool) string {
	record := recorded{Spec: p.Spec}
	record.Metadata.APIVersion, record.Metadata.FirstDeployment = v1beta1.GroupVersion.String(), first
	if p.Job != nil {
		state := map[bool]string{false: v1beta1.JobRunning, true: v1beta1.JobSuspended}[suspended]
		record.Spec = merge(p.Spec, json.RawMessage(`{"job":{"state":`+quoted(state)+`,"upgradeMode":`+quoted(p.UpgradeMode())+`}}`), false)
	}
	text, _ := json.Marshal(record) //nolint:errchkjson // The spec has been parsed.
	return string(text)
}

const (
	keyOverrides     = "pipeline.jobvertex-parallelism-overrides"
	keySchedulerMode = "scheduler-mode"
)

// resizes reports whether TaskManagers can come and go under whatever runs.
func (b *builder) resizes() bool {
	return b.isStandalone() && (b.Spec.Job == nil || strings.EqualFold(b.own.get(keySchedulerMode), "reactive"))
}

// essence returns the user's spec, but for its options and what may change under a running job.
func (b *builder) essence() json.RawMessage {
	spec := *b.Spec
	spec.RestartNonce, spec.Controls, spec.FlinkConfiguration, spec.Job = nil, v1beta1.Controls{}, nil, essenceOf(spec.Job)
	if spec.Mode == v1beta1.ModeNative {
		spec.Mode = ""
	}
	if replicas := spec.JobManager.Replicas; replicas != nil && *replicas == 1 {
		spec.JobManager.Replicas = nil
	}
	if b.resizes() {
		if spec.TaskManager.Replicas = nil; spec.Job != nil {
			spec.Job.Parallelism = 0
		}
	}
	spec.PodTemplate = untyped(spec.PodTemplate)
	spec.JobManager.PodTemplate, spec.TaskManager.PodTemplate = untyped(spec.JobManager.PodTemplate), untyped(spec.TaskManager.PodTemplate)
	text, _ := json.Marshal(spec) //nolint:errchkjson // It has just been parsed.
	return text
}

// essenceOf leaves out what steers a job, and keeps what it is.
func essenceOf(job *v1beta1.JobSpec) *v1beta1.JobSpec {
	if job == nil {
		return nil
	}
	return &v1beta1.JobSpec{JarURI: job.JarURI, EntryClass: job.EntryClass, Args: job.Args, Parallelism: job.Parallelism}
}

func fingerprintOf(spec json.RawMessage, own conf) string {
	options := map[string]string{}
	for key, value := range own {
		if isFlinks(key) && key != keyParallelism {
			options[key] = value.text
		}
	}
	// Their order means nothing.
	if overrides, set := options[keyOverrides]; set {
		options[keyOverrides] = strings.Join(slices.Sorted(slices.Values(splitEscaped(overrides, ','))), ",")
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(options)) {
		pairs = append(pairs, quoted(key)+":"+quoted(options[key]))
	}
	return dialect.Fingerprint(json.RawMessage(`{"spec":` + string(spec) + `,"options":{` + strings.Join(pairs, ",") + `}}`))
}
