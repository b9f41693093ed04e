// Package charts embeds the chart's CRDs and version, so that the binary and the chart cannot disagree about them.
package charts

import (
	"embed"
	"regexp"
)

var (
	//go:embed stoker/files/crds/*.yaml
	crds embed.FS
	//go:embed stoker/Chart.yaml
	chart string
)

// CRD returns the YAML of the CustomResourceDefinition with that name.
func CRD(name string) ([]byte, error) { return crds.ReadFile("stoker/files/crds/" + name + ".yaml") }

// Version returns Stoker's version, which is the chart's appVersion.
func Version() string {
	return regexp.MustCompile(`(?m)^appVersion: (\S+)$`).FindStringSubmatch(chart)[1]
}
