package restapi

import (
	"encoding/json"
	"testing"
)

func TestRunJarRequestHasOnlyTheFieldsThatAreSet(t *testing.T) {
	tests := map[string]struct {
		request RunJarRequest
		want    string
	}{
		"only an ID": {RunJarRequest{JobID: "id"}, `{"jobId":"id"}`},
		"an explicit false": {
			RunJarRequest{JobID: "id", AllowNonRestoredState: new(false)},
			`{"jobId":"id","allowNonRestoredState":false}`,
		},
		"arguments and options": {
			RunJarRequest{JobID: "id", Args: []string{"-v"}, Options: map[string]string{"a": "1"}},
			`{"jobId":"id","programArgsList":["-v"],"flinkConfiguration":{"a":"1"}}`,
		},
	}
	for name, test := range tests {
		if got, err := json.Marshal(test.request); err != nil || string(got) != test.want {
			t.Errorf("%s: got %s and %v, want %s", name, got, err, test.want)
		}
	}
}
