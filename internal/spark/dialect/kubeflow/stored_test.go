package kubeflow_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Upgrading Stoker must restart no job. Each file is a running job as a release stored it. The files are never edited:
// a release that stores jobs in another way adds a file.
func TestStoredJobsRunOnUntouched(t *testing.T) {
	files := h.Must(filepath.Glob("testdata/stored/*.yaml"))
	if len(files) == 0 {
		t.Fatal("there are no stored jobs")
	}
	for _, file := range files {
		obj := &kinds.Object{}
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), obj))
		kind := map[string]*dialect.JobKind{kind.Kind: kind, kubeflow.SparkConnect.Kind: kubeflow.SparkConnect}[obj.Kind]
		resource := kind.Open(kinds.DefaultSettings(), obj)
		stored := h.Must(resource.ReadStatus())
		if diff := cmp.Diff(
			plans.ParseYAML(string(obj.Status)),
			plans.ParseYAML(string(h.Must(resource.EncodeStatus(stored, dialect.StatusContext{})))),
		); diff != "" {
			t.Errorf("%s: the status does not survive being read and written (-stored +written):\n%s", file, diff)
		}

		driver := &lifecycle.Driver{
			UID:     stored.Record.LatestAttempt().DriverUID,
			State:   lifecycle.DriverRunning,
			Reason:  stored.Record.Reason,
			Message: stored.Record.Message,
		}
		policy := kind.Preview(kinds.DefaultSettings(), obj).Policy
		h.Expect(t, file+": fingerprint", policy.Fingerprint, stored.Record.Fingerprint)
		next := lifecycle.Decide(policy, stored.Record, lifecycle.Facts{Driver: driver}, time.Now())
		// A record that was stored before this field existed gets the field once.
		stored.Record.EmptyObjectsFingerprint = policy.EmptyObjectsFingerprint
		if diff := cmp.Diff(stored.Record, next); diff != "" {
			t.Errorf("%s: the job would be disturbed (-stored +next):\n%s", file, diff)
		}
	}
}

// A CRD's default appears in every stored job the moment that the CRD is upgraded, and would look like an edit.
// Before adding one to this list, have the fingerprint leave it out.
func TestNoNewDefaultChangesStoredSpecs(t *testing.T) {
	var defaults []string
	for path, field := range crd.Fields(crd.Load(kind.CRDName())) {
		if field.Default != nil && string(field.Default.Raw) != `""` {
			defaults = append(defaults, path+"="+string(field.Default.Raw))
		}
	}
	slices.Sort(defaults)
	if diff := cmp.Diff(strings.Fields(string(h.Must(os.ReadFile("testdata/defaults.txt")))), defaults); diff != "" {
		t.Errorf("the CRD's defaults have changed (-known +found):\n%s", diff)
	}
}

func TestFingerprintChangesOnlyWithTheMeaningOfTheSpec(t *testing.T) {
	fingerprint := func(spec string) string {
		return kind.Open(kinds.DefaultSettings(), newObject(spec)).Policy().Fingerprint
	}
	const limits = "{driver: {template: {spec: {containers: [{name: c, resources: {limits: "
	for one, other := range map[string]string{
		"{}":                         "{suspend: true, timeToLiveSeconds: 5, mode: cluster}",
		limits + "{cpu: 0.5}}}]}}}}": limits + "{cpu: 500m}, requests: {}}}]}, metadata: {creationTimestamp: null}}}}",

		"{driver: {ports: [{name: p, containerPort: 1}]}}": "{driver: {ports: [{name: p, containerPort: 1, protocol: TCP}]}}",

		"{arguments: []}": `{driver: {}, deps: {jars: []}, proxyUser: "", ` +
			`sparkConf: {}, dynamicAllocation: {enabled: false}}`,

		"{cleanup: {afterFailed: 1d}}": "{failurePolicy: {maxDisruptions: 1}, " +
			"startDeadlineSeconds: 1, activeDeadlineSeconds: 1}",
	} {
		if fingerprint(one) != fingerprint(other) {
			t.Errorf("%s to %s counts as an edit", one, other)
		}
	}

	const selector = "{driver: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a"
	seen := map[string]string{}
	for _, spec := range []string{
		"{}", `{arguments: [""]}`, "{arguments: [a, b]}",
		"{arguments: [b, a]}", `{arguments: ["a,b"]}`, `{sparkConf: {spark.a: ""}}`,
		"{restartPolicy: {onFailureRetries: 0}}", "{driver: {securityContext: {runAsUser: 0}}}",
		"{driver: {hostNetwork: false}}",
		limits + "{memory: 1G}}}]}}}}", limits + "{memory: 1Gi}}}]}}}}", limits + "{memory: lots}}}]}}}}",
		selector + "}]}}}}", selector + ", labelSelector: {}}]}}}}", "{driver: {cores: one}}", "{driver: {cores: two}}",
	} {
		if other, taken := seen[fingerprint(spec)]; taken {
			t.Errorf("%s to %s does not count as an edit", other, spec)
		}
		seen[fingerprint(spec)] = spec
	}
}

func TestUndecodableSpecStillObeysItsLifecycleFields(t *testing.T) {
	policy := kind.Open(
		kinds.DefaultSettings(),
		newObject("{driver: {cores: one}, suspend: true, timeToLiveSeconds: 9223372036854775807}"),
	).Policy()
	if !policy.Suspend || *policy.TimeToLive < 50*365*24*time.Hour {
		t.Errorf("got %s", h.Must(json.Marshal(policy)))
	}
}
