package flink

import (
	"maps"
	"strconv"

	"stoker.dev/stoker/internal/finding"
)

// IsRecordOf reports whether this, a spec as the Apache operator records one, is that other spec. It has the autoscaler's overrides in it.
func (p *Plan) IsRecordOf(written *Plan) bool {
	if p.essence == nil || written.essence == nil {
		return false
	}
	own := maps.Clone(p.own)
	if p.Options.Scaling.Enabled {
		delete(own, keyOverrides)
		own.set(keyOverrides, written.own[keyOverrides].text, "")
	}
	return fingerprintOf(p.essence, own) == written.Fingerprint
}

// Overrides returns the parallelism that the spec gives each vertex.
func (p *Plan) Overrides() map[string]int32 {
	var overrides map[string]int32
	for id, text := range (reader{p.own, new(finding.List)}).mapping(keyOverrides) {
		if parallelism, err := strconv.ParseInt(text, 10, 32); err == nil && parallelism > 0 {
			if overrides == nil {
				overrides = map[string]int32{}
			}
			overrides[id] = int32(parallelism)
		}
	}
	return overrides
}
