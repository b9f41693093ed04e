package resources

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	h "stoker.dev/stoker/test/harness"
)

// The tests of package flinkplan cover most of this package, since they check whole manifests with their findings.

// inputWith returns a small application named "meter", with a merge patch in YAML applied to its spec.
func inputWith(patch string) Input {
	const spec = `{flinkVersion: v1_20, image: meter, serviceAccount: flink, job: {jarURI: "local:///meter.jar"},
		jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 2g}}}`
	return Input{
		Settings: kinds.DefaultSettings(),
		Object:   &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "meter"}},
		Spec:     h.Merge(spec, patch),
	}
}

func TestBuildReturnsObjectsInCreationOrder(t *testing.T) {
	tests := map[string]struct{ patch, want string }{
		"native": {"{}", "ConfigMap/flink-config-meter Service/meter Service/meter-rest Deployment/meter"},
		"native with HA": {
			"{flinkConfiguration: {high-availability: kubernetes, high-availability.storageDir: 's3://ha'}}",
			"ConfigMap/flink-config-meter Service/meter-rest Deployment/meter",
		},
		"native with a pod template": {
			"{podTemplate: {spec: {hostname: a}}}",
			"ConfigMap/flink-config-meter ConfigMap/pod-template-meter Service/meter Service/meter-rest Deployment/meter",
		},
		"standalone with an Ingress": {
			"{mode: standalone, ingress: {template: /a}}",
			"ConfigMap/flink-config-meter Service/meter Service/meter-rest Ingress/meter " +
				"Deployment/meter-taskmanager Deployment/meter",
		},
	}
	for name, test := range tests {
		var got []string
		for _, object := range Build(inputWith(test.patch), Start{Attempt: 1}).All() {
			got = append(got, object.GetObjectKind().GroupVersionKind().Kind+"/"+object.GetName())
		}
		h.Expect(t, name, strings.Join(got, " "), test.want)
	}
}

func TestAnalyzeCountsTaskManagers(t *testing.T) {
	tests := map[string]struct {
		patch string
		want  int32
	}{
		"a session cluster": {"{job: null}", 1},
		"fixed replicas":    {"{taskManager: {replicas: 4}}", 4},
		"rounded up":        {"{job: {parallelism: 5}, flinkConfiguration: {taskmanager.numberOfTaskSlots: 2}}", 3},
		"a vertex override": {"{flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: 'a:6,b:2'}}", 6},
	}
	for name, test := range tests {
		h.Expect(t, name, Analyze(inputWith(test.patch), new(finding.List)).Cluster.TaskManagers, test.want)
	}
}

func TestHAServiceAccountsThatLackAllPermissions(t *testing.T) {
	lacksAll := func(_ string, needs []rbac.Need) ([]rbac.Need, error) { return needs, nil }

	reason := h.Must(HAServiceAccounts{}.MissingPermissionsMessage("jobs", lacksAll))
	h.Expect(t, "generated ServiceAccounts", reason, "")

	existing := HAServiceAccounts{JobManager: "leader", TaskManager: "workers"}
	reason = h.Must(existing.MissingPermissionsMessage("jobs", lacksAll))
	h.ExpectPhrases(t, reason, "ServiceAccount leader may not", "create")

	reason = h.Must(HAServiceAccounts{TaskManager: "workers"}.MissingPermissionsMessage("jobs", lacksAll))
	h.ExpectPhrases(t, reason, "ServiceAccount workers may not", "watch")
	h.Expect(t, "TaskManagers are asked to create", strings.Contains(reason, "create"), false)
}
