package flinkplan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
)

// checkAutoscaler switches off an autoscaler that has no job, and limits it to advice where Flink cannot rescale.
func (p *Plan) checkAutoscaler() {
	scaling := &p.Options.Autoscaler
	if p.Job == nil {
		scaling.Enabled = false
	}
	if !scaling.Enabled || !scaling.ScalingEnabled {
		return
	}

	if version, isKnown := flinkconfig.ParseVersion(p.Version); isKnown && version < flinkconfig.V1_17 {
		scaling.ScalingEnabled = false
		p.Findings.AddWarning("spec.flinkConfiguration",
			"Flink before 1.17 takes no parallelism for a vertex, so the autoscaler only advises", "use a later Flink")
		return
	}
	isClusterUnknown := p.SessionCluster != "" && p.Version == ""
	if !p.IsStateful() && !scaling.AllowStateLoss && !isClusterUnknown {
		p.warnOfStatelessScaling()
	}
}

// warnOfStatelessScaling tells the user at apply time if a rescale would drop the job's state, and so will not be made.
func (p *Plan) warnOfStatelessScaling() {
	const (
		field       = "spec.job.upgradeMode"
		alternative = "; if the job has no state to lose, set " + operatorconfig.KeyAllowStateLoss + " to true"
	)
	switch {
	case !p.CanRescaleInPlace || !p.Options.ScalesInPlace:
		p.Findings.AddWarning(field,
			"a rescale would restart this stateless job without its state, so the autoscaler only advises",
			"set it to last-state or savepoint"+alternative)
	case !p.config.Has(flinkconfig.KeyCheckpointInterval):
		p.Findings.AddWarning(field, "the autoscaler only advises for a stateless job, unless the job takes checkpoints",
			"set "+flinkconfig.KeyCheckpointInterval+alternative)
	}
}

// TaskManagersFor returns how many TaskManagers the job needs under the autoscaler's parallelism overrides.
func (p *Plan) TaskManagersFor(overrides map[string]int32) int32 {
	capacity := p.taskManagerCapacity
	if len(overrides) == 0 || capacity.Slots == 0 {
		return p.Cluster.TaskManagers
	}

	maxParallelism := slices.Max(slices.Collect(maps.Values(overrides)))
	needed := (maxParallelism-1)/capacity.Slots + 1
	switch {
	case p.Mode != v1beta1.ModeStandalone:
		return needed
	case capacity.FixedReplicas != 0:
		return capacity.FixedReplicas
	}
	return max(needed, p.Cluster.TaskManagers)
}

// ParallelismOverrides returns the valid parallelisms that the spec itself gives to vertices, or nil if there are none.
func (p *Plan) ParallelismOverrides() map[string]int32 {
	overrides, _ := parseOverrides(overrideTexts(p.specConfig))
	return overrides
}

// InPlaceParallelism returns the parallelism of each vertex that the spec overrides, if a job that runs under the
// earlier plan can reach this plan by a request to the adaptive scheduler. It returns nil if an upgrade is needed.
func (p *Plan) InPlaceParallelism(earlier *Plan) map[string]int32 {
	if p.Invalid != "" || p.Job == nil || earlier == nil || !earlier.CanRescaleInPlace || !p.Options.ScalesInPlace {
		return nil
	}
	wanted, allValid := parseOverrides(overrideTexts(p.config))
	if len(wanted) == 0 || !allValid || p.fingerprintWithoutOverrides() != earlier.fingerprintWithoutOverrides() {
		return nil
	}
	// Only the job's main method knows the parallelism of a vertex whose override is removed.
	for vertexID := range overrideTexts(earlier.config) {
		if _, isKept := wanted[vertexID]; !isKept {
			return nil
		}
	}
	return wanted
}

func overrideTexts(config flinkconfig.Config) map[string]string {
	return config.SilentReader().Map(flinkconfig.KeyParallelismOverrides)
}

// parseOverrides returns the texts that are valid parallelisms, or nil if none is.
func parseOverrides(texts map[string]string) (overrides map[string]int32, allValid bool) {
	for vertexID, text := range texts {
		parallelism, err := strconv.ParseInt(text, 10, 32)
		if err != nil || parallelism < 1 {
			continue
		}
		if overrides == nil {
			overrides = map[string]int32{}
		}
		overrides[vertexID] = int32(parallelism)
	}
	return overrides, len(overrides) == len(texts)
}

func (p *Plan) fingerprintWithoutOverrides() string {
	config := maps.Clone(p.specConfig)
	maps.DeleteFunc(config, func(key string, _ flinkconfig.Value) bool {
		return isKeyOrSubkey(key, flinkconfig.KeyParallelismOverrides)
	})
	return computeFingerprint(p.hashedSpec, config)
}

// isKeyOrSubkey reports whether a key sets the map option mapKey, or one entry of that map.
func isKeyOrSubkey(key, mapKey string) bool {
	return key == mapKey || strings.HasPrefix(key, mapKey+".")
}
