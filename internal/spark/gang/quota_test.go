package gang

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/manifest/finding"
)

func parse[T any](t *testing.T, text string) (value T) {
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestCheckQuotas(t *testing.T) {
	pod := parse[corev1.PodSpec](
		t,
		"{containers: [{resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 2Gi, example.com/gpu: 1}}}]}",
	)
	three, two := []Member{{Count: 1, Pod: &pod}, {Count: 2, Pod: &pod}}, []Member{{Count: 2, Pod: &pod}}
	for _, c := range []struct {
		quota    string
		previous []Member
		want     string
	}{
		{"{spec: {hard: {cpu: 1500m, requests.memory: 3Gi, limits.memory: 6Gi, pods: 3, services: 0}}}", nil, ""},
		{
			"{spec: {hard: {requests.cpu: 2}}, status: {used: {requests.cpu: 1}}}", nil,
			"need 1500m more of requests.cpu, and the quota  has 1 of 2 left",
		},
		{"{spec: {hard: {limits.memory: 5Gi}}}", nil, "6Gi more of limits.memory"},
		{"{spec: {hard: {requests.example.com/gpu: 2}}}", nil, "3 more of requests.example.com/gpu"},
		{"{spec: {hard: {pods: 2}}}", nil, "3 more of pods"},
		{"{spec: {hard: {pods: 3}}, status: {used: {pods: 2}}}", two, ""},
		{"{spec: {hard: {pods: 1}}, status: {used: {pods: 3}}}", three, ""},
		{"{spec: {hard: {pods: 0}, scopes: [BestEffort]}}", nil, ""},
	} {
		findings := CheckQuotas([]corev1.ResourceQuota{parse[corev1.ResourceQuota](t, c.quota)}, three, c.previous)
		if got := findings.Summary(finding.Error); (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.quota, got, c.want)
		}
	}
}
