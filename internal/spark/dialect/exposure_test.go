package dialect_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	h "stoker.dev/stoker/test/harness"
)

func TestServiceName(t *testing.T) {
	for name, tc := range map[string]struct{ job, want string }{
		"a valid name":    {"tally", "tally-ui-svc"},
		"63 characters":   {strings.Repeat("a", 56), strings.Repeat("a", 56) + "-ui-svc"},
		"too long":        {strings.Repeat("a", 63), strings.Repeat("a", 47) + "-90444f35-ui-svc"},
		"a dot":           {"a.b", "a-b-1be14eb8-ui-svc"},
		"a leading digit": {"1a", "x1a-fc44ad89-ui-svc"},
	} {
		t.Run(name, func(t *testing.T) {
			h.Expect(t, "name", dialect.ServiceName(tc.job, "ui-svc"), tc.want)
		})
	}
}

func TestCheckService(t *testing.T) {
	for name, tc := range map[string]struct {
		spec corev1.ServiceSpec
		want string
	}{
		"a LoadBalancer":  {corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer}, ""},
		"an ExternalName": {corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName}, "error spec.type"},
		"external IPs":    {corev1.ServiceSpec{ExternalIPs: []string{"192.0.2.1"}}, "error spec.externalIPs"},
	} {
		t.Run(name, func(t *testing.T) {
			var findings finding.List
			dialect.CheckService(&tc.spec, "spec", &findings)
			h.Expect(t, "findings", describeFindings(findings), tc.want)
		})
	}
}
