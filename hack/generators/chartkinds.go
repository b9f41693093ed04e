package generators

import (
	"strings"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
)

// chartKind is what the chart's templates know about one kind.
type chartKind struct {
	API         string       `json:"api"`
	Engine      rbac.Feature `json:"engine"`
	CRD         string       `json:"crd"`
	Group       string       `json:"group"`
	Version     string       `json:"version"`
	Plural      string       `json:"plural"`
	WebhookPath string       `json:"webhookPath"`
	HasScale    bool         `json:"hasScale,omitempty"`
}

// ChartKinds returns the chart's files/kinds.yaml. The CRDs that the chart installs, the webhook's rules and the
// users' roles follow from it.
func ChartKinds(descriptors []*kinds.Descriptor) (Files, error) {
	var list []chartKind
	for _, kind := range descriptors {
		dashedGroup := strings.ReplaceAll(kind.Group, ".", "-")
		list = append(list, chartKind{
			API:         kind.API.Name,
			Engine:      kind.API.Engine,
			CRD:         kind.CRDName(),
			Group:       kind.Group,
			Version:     kind.Version,
			Plural:      kind.Plural,
			WebhookPath: "/validate-" + dashedGroup + "-" + kind.Version + "-" + strings.ToLower(kind.Kind),
			HasScale:    kind.HasScaleSubresource,
		})
	}
	text, err := yaml.Marshal(map[string][]chartKind{"kinds": list})
	if err != nil {
		return nil, err
	}
	return Files{chartDir + "files/kinds.yaml": "# " + generatedFrom("internal/registry") + "\n" + string(text)}, nil
}
