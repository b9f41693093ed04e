package decode

import (
	"encoding/json"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/internal/manifest/finding"
)

func TestJSON(t *testing.T) {
	for name, c := range map[string]struct {
		json     string
		wantOK   bool
		want     string
		wantCode finding.Code
	}{
		"absent": {json: ``, wantOK: true},
		"valid":  {json: `{"name": "1e99999"}`, wantOK: true},
		"misspelled field": {
			json: `{"imgae": "a"}`, wantOK: true, wantCode: finding.MisspelledField,
			want: "main.imgae: there is no such field, so it is ignored; write image, if that is meant",
		},
		"unknown field": {
			json: `{"replicas": 1}`, wantOK: true, wantCode: finding.UnknownField,
			want: "main.replicas: there is no such field, so it is ignored; check its spelling and its place",
		},
		"wrong type in a list": {
			json: `{"ports": [{"containerPort": 1}, {"containerPort": "web"}]}`,
			want: `main.ports[1].containerPort: "web" is not what this field takes; write a whole number that fits an int32`,
		},
		"huge quantity": {
			json: `{"resources": {"limits": {"cpu": "1e-999999999"}}}`,
			want: `main.resources.limits.cpu: "1e-999999999" is not what this field takes; ` +
				"write a quantity, such as 500m or 2Gi",
		},
		"a possible secret is not quoted": {
			json: `{"args": [1234]}`,
			want: "main.args[0]: the value is not what this field takes; " +
				"write text, in quotes if it looks like a number or a boolean",
		},
		"a map in place of a list": {
			json: `{"ports": {"a": 1}}`,
			want: "main.ports: a map is not what this field takes; write a list",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var findings finding.List
			_, ok := JSON[corev1.Container](json.RawMessage(c.json), "main", &findings)
			if ok != c.wantOK || (len(findings) > 0) != (c.want != "") {
				t.Fatalf("got %t and %v; want %t and %q", ok, findings, c.wantOK, c.want)
			}
			for _, f := range findings {
				if f.String() != c.want || f.Code != c.wantCode {
					t.Errorf("got %q with the code %q; want %q with %q", f, f.Code, c.want, c.wantCode)
				}
			}
		})
	}
}

func TestMetadataKeepsOnlyNameLabelsAndAnnotations(t *testing.T) {
	var findings finding.List
	raw := &runtime.RawExtension{Raw: []byte(`{"name": "a", "namespace": "b", "labels": {"team": "data"}}`)}
	got := Metadata(raw, "metadata", &findings)
	if got.Name != "a" || got.Namespace != "" || got.Labels["team"] != "data" || len(findings.Warnings()) != 1 {
		t.Errorf("got %+v with the findings %v", got, findings)
	}
}
