package flinkplan

import (
	"encoding/json"
	"maps"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/jsonmerge"
)

// recordedSpec is the format of lastReconciledSpec and lastStableSpec in a status. The Apache operator defines it.
type recordedSpec struct {
	Spec     json.RawMessage `json:"spec"`
	Metadata struct {
		APIVersion      string `json:"apiVersion"`
		FirstDeployment bool   `json:"firstDeployment"`
	} `json:"resource_metadata"`
}

// DecodeRecordedSpec returns the spec within a status's lastReconciledSpec or lastStableSpec, or nil if there is none.
func DecodeRecordedSpec(text string) json.RawMessage {
	var recorded recordedSpec
	if json.Unmarshal([]byte(text), &recorded) == nil && recorded.Spec == nil {
		// Early versions of the Apache operator recorded the bare spec.
		return json.RawMessage(text)
	}
	return recorded.Spec
}

// EncodeRecordedSpec returns the spec in the format of lastReconciledSpec. The job's state and upgrade
// mode are filled in.
func (p *Plan) EncodeRecordedSpec(isSuspended, isFirstDeployment bool) string {
	recorded := recordedSpec{Spec: p.Spec}
	recorded.Metadata.APIVersion = v1beta1.GroupVersion.String()
	recorded.Metadata.FirstDeployment = isFirstDeployment

	if p.Job != nil {
		state := v1beta1.JobRunning
		if isSuspended {
			state = v1beta1.JobSuspended
		}
		patch := `{"job":{"state":` + flinkconfig.Quote(state) + `,"upgradeMode":` + flinkconfig.Quote(p.UpgradeMode()) + `}}`
		recorded.Spec = jsonmerge.Merge(p.Spec, json.RawMessage(patch), jsonmerge.ByPosition)
	}
	text, _ := json.Marshal(recorded) //nolint:errchkjson // The spec was decoded from JSON.
	return string(text)
}

// IsRecordOf reports whether this plan, read from a spec that the previous operator recorded, stands for the desired
// spec. That operator writes its autoscaler's overrides into the recorded spec, so those are left out of the
// comparison.
func (p *Plan) IsRecordOf(desired *Plan) bool {
	if p.hashedSpec == nil || desired.hashedSpec == nil {
		return false
	}
	config := maps.Clone(p.specConfig)
	if p.Options.Autoscaler.Enabled {
		const key = flinkconfig.KeyParallelismOverrides
		delete(config, key)
		config.Set(key, desired.specConfig[key].Text, "")
	}
	return computeFingerprint(p.hashedSpec, config) == desired.Fingerprint
}
