package descriptors

import (
	"context"
	"errors"
	"net/netip"
	"testing"

	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
)

// summaryTestResolver resolves the hosts that it holds, and no others.
type summaryTestResolver map[string]string

func (r summaryTestResolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	address, ok := r[host]
	if !ok {
		return nil, errors.New("no such host")
	}
	return []netip.Addr{netip.MustParseAddr(address)}, nil
}

func TestTakeoverChecksTheAddressOfTheJarHost(t *testing.T) {
	resolver := summaryTestResolver{"public.example.com": "93.184.215.14", "private.example.com": "10.1.2.3"}
	for host, want := range map[string]struct{ hasError, hasWarning bool }{
		"public":  {},
		"private": {hasError: true},
		"unknown": {hasWarning: true},
	} {
		t.Run(host, func(t *testing.T) {
			spec := `{"deploymentName": "session", "job": {"jarURI": "https://` + host + `.example.com/job.jar"}}`
			plan := flinkplan.ReadSessionJob(kinds.DefaultSettings(), &kinds.Object{}, []byte(spec), nil)

			findings := sessionJobBehavior{}.checkJarHost(t.Context(), plan, "team", resolver)
			hasError := findings.Summary(finding.Error) != ""
			hasWarning := findings.Summary(finding.Warning) != ""
			if hasError != want.hasError || hasWarning != want.hasWarning {
				t.Errorf("got the findings %v, want %+v", findings, want)
			}
		})
	}
}
