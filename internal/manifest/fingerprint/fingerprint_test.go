package fingerprint

import "testing"

func TestOfJSONIgnoresOnlyNotation(t *testing.T) {
	for name, c := range map[string]struct {
		a, b     string
		wantSame bool
	}{
		"key order":              {`{"a": 1, "b": 2}`, `{"b":2,"a":1}`, true},
		"empty values":           {`{"a": 1, "b": null, "c": {"d": {}}, "e": []}`, `{"a": 1}`, true},
		"string escapes":         {`{"a": "\u0078"}`, `{"a": "x"}`, true},
		"a quantity's notation":  {`{"limits": {"cpu": "1000m"}}`, `{"limits": {"cpu": 1}}`, true},
		"not a quantity's field": {`{"a": "1000m"}`, `{"a": "1"}`, false},
		"list order":             {`{"a": [1, 2]}`, `{"a": [2, 1]}`, false},
		"an empty selector":      {`{"a": 1, "labelSelector": {}}`, `{"a": 1}`, false},
	} {
		if isSame := OfJSON([]byte(c.a)) == OfJSON([]byte(c.b)); isSame != c.wantSame {
			t.Errorf("%s: the fingerprints are the same: %t, want %t", name, isSame, c.wantSame)
		}
	}
}

// A change to one of these values would restart running jobs.
func TestFingerprintsAreStable(t *testing.T) {
	type tlsSpec struct {
		WebPKI *struct{} `json:"webPki,omitempty"`
	}
	type item struct {
		TLS *tlsSpec `json:"tls,omitempty"`
	}
	type spec struct {
		item  `json:",inline"`
		Items []item `json:"items,omitempty"`
	}
	withEmptyObjects := &spec{item: item{TLS: &tlsSpec{WebPKI: &struct{}{}}}, Items: []item{{}, {TLS: &tlsSpec{}}}}
	for name, c := range map[string]struct{ got, want string }{
		"JSON":             {OfJSON([]byte(`{"a": 1}`)), "v1:015abd7f5cc57a2dd94b7590f04ad808"},
		"a Go value":       {OfValue(map[string]int{"a": 1}), "v1:015abd7f5cc57a2dd94b7590f04ad808"},
		"no empty objects": {OfEmptyObjects(&spec{}), "none"},
		"empty objects":    {OfEmptyObjects(withEmptyObjects), "e5950c406303dd07"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", name, c.got, c.want)
		}
	}
}
