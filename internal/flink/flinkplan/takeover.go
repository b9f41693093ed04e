package flinkplan

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
)

// A cluster that Stoker takes over may have options that neither its spec nor Stoker's defaults set, because they came
// from the previous operator's defaults. The options that say where the cluster's state is are inherited: they are
// stored in the status, and apply to later starts too. The others are lost at the next start, and the user is told.

// LiveConfiguration is the configuration that a running cluster was started with.
type LiveConfiguration struct{ config flinkconfig.Config }

// ReadLiveConfiguration parses the data of a cluster's ConfigMap.
func ReadLiveConfiguration(files map[string]string) (*LiveConfiguration, error) {
	config, err := flinkconfig.FromFiles(files)
	if err != nil {
		return nil, err
	}
	return &LiveConfiguration{config: config}, nil
}

// HighAvailability returns where the cluster keeps its HA data.
func (l *LiveConfiguration) HighAvailability() v1beta1.HighAvailability {
	return l.config.HighAvailability()
}

var (
	inheritableKeys = regexp.MustCompile(
		`^(high-availability($|\.)|state\.|execution\.checkpointing\.|rest\.(bind-)?port$)`,
	)
	// The operator sets the cluster ID and the port for each start. The other keys may hold secrets, which do not belong
	// in a status.
	neverInheritedKeys = regexp.MustCompile(
		`(?i)^high-availability\.(cluster-id|jobmanager\.port)$|password|secret|token|key|credential`)
)

// InheritedOptions returns the cluster's options for state and HA that none of the plans has from its spec or from
// Stoker's defaults. Nil plans are skipped. The result is nil if there are no such options.
func (l *LiveConfiguration) InheritedOptions(plans ...*Plan) map[string]string {
	var inherited map[string]string
	for key, live := range l.config {
		if !inheritableKeys.MatchString(key) || neverInheritedKeys.MatchString(key) {
			continue
		}
		if slices.ContainsFunc(plans, func(plan *Plan) bool { return plan != nil && plan.providesOption(key, live.Text) }) {
			continue
		}
		if inherited == nil {
			inherited = map[string]string{}
		}
		inherited[key] = live.Text
	}
	return inherited
}

// providesOption reports whether the spec or the administrator sets an option, or Stoker gives it the live value.
func (p *Plan) providesOption(key, liveText string) bool {
	key = flinkconfig.OriginalName(key)
	planned := p.config.Lookup(key)
	if isExplicit := planned.Field != ""; isExplicit {
		return true
	}
	// Stoker's default HA depends on permissions, so it does not count. A cluster that has HA must keep it in any case.
	return planned.Text == liveText && key != flinkconfig.KeyHAType
}

// storedInheritedOptions returns the inherited options from a resource's status.
func storedInheritedOptions(object *kinds.Object) map[string]string {
	// Few statuses have the field, and parsing every status would take longer than the rest of the plan.
	if !bytes.Contains(object.Status, []byte(`"inheritedConfiguration"`)) {
		return nil
	}
	var status struct {
		Lifecycle struct{ InheritedConfiguration map[string]string }
	}
	_ = json.Unmarshal(object.Status, &status)
	return status.Lifecycle.InheritedConfiguration
}
