package descriptors

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
)

func TestRenderNamesARoleOnlyForKindsWithAJobManager(t *testing.T) {
	const cluster = `{"flinkVersion": "v1_20", "image": "flink:1.20", "job": {"jarURI": "local:///job.jar"},
		"jobManager": {"resource": {"cpu": 1, "memory": "2g"}},
		"taskManager": {"resource": {"cpu": 1, "memory": "2g"}}}`

	for name, test := range map[string]struct {
		kind     *kinds.Descriptor
		spec     string
		wantRole string
	}{
		"deployment":  {Deployment, cluster, "clicks-jobmanager"},
		"session job": {SessionJob, `{"deploymentName": "session", "job": {"jarURI": "https://example.com/a.jar"}}`, ""},
		"snapshot":    {Snapshot, `{"jobReference": {"kind": "FlinkDeployment", "name": "a"}, "savepoint": {}}`, ""},
	} {
		meta := metav1.ObjectMeta{Namespace: "jobs", Name: "clicks"}
		object := &kinds.Object{ObjectMeta: meta, Spec: []byte(test.spec)}
		rendering := test.kind.Render(kinds.DefaultSettings(), object, nil)

		if errs := rendering.Findings.Errors(); len(errs) > 0 {
			t.Errorf("%s: got the errors %v", name, errs)
		}
		hasObjects := len(rendering.Objects) > 0
		if rendering.RoleName != test.wantRole || hasObjects != (test.wantRole != "") {
			t.Errorf("%s: got the role %q and %d objects", name, rendering.RoleName, len(rendering.Objects))
		}
	}
}
