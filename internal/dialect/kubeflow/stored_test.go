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

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Invariant 9. Each file is a running job as a release stored it. They are never edited: a release that stores
// jobs in another way adds a file.
func TestStoredJobsRunOnUntouched(t *testing.T) {
	files := h.Must(filepath.Glob("testdata/stored/*.yaml"))
	if len(files) == 0 {
		t.Fatal("there are no stored jobs")
	}
	for _, file := range files {
		o := &dialect.Object{}
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), o))
		kind := map[string]*dialect.Kind{kind.Kind: kind, kubeflow.SparkConnect.Kind: kubeflow.SparkConnect}[o.Kind]
		resource := kind.Open(dialect.DefaultSettings(), o)
		stored := h.Must(resource.Stored())
		if diff := cmp.Diff(plans.Parse(string(o.Status)), plans.Parse(string(h.Must(resource.Status(stored, dialect.Moment{}))))); diff != "" {
			t.Errorf("%s: the status does not survive being read and written (-stored +written):\n%s", file, diff)
		}

		driver := &lifecycle.Driver{
			UID: stored.Record.Newest().DriverUID, State: lifecycle.DriverRunning, Reason: stored.Record.Reason, Message: stored.Record.Message,
		}
		policy := kind.Preview(dialect.DefaultSettings(), o).Policy
		h.Expect(t, file+": fingerprint", policy.Fingerprint, stored.Record.Fingerprint)
		if diff := cmp.Diff(stored.Record, lifecycle.Decide(policy, stored.Record, lifecycle.Facts{Driver: driver}, time.Now())); diff != "" {
			t.Errorf("%s: the job would be disturbed (-stored +next):\n%s", file, diff)
		}
	}
}

// A CRD's default appears in every stored job the moment that the CRD is upgraded, and would look like an edit.
// Before adding one to this list, have the fingerprint leave it out.
func TestNoNewDefaultChangesStoredSpecs(t *testing.T) {
	var defaults []string
	for path, field := range crd.Fields(crd.Load(kind.CRD())) {
		if field.Default != nil && string(field.Default.Raw) != `""` {
			defaults = append(defaults, path+"="+string(field.Default.Raw))
		}
	}
	slices.Sort(defaults)
	if diff := cmp.Diff(strings.Fields(string(h.Must(os.ReadFile("testdata/defaults.txt")))), defaults); diff != "" {
		t.Errorf("the CRD's defaults have changed (-known +found):\n%s", diff)
	}
}

func TestFingerprintTellsEditsFromRespellings(t *testing.T) {
	fingerprint := func(spec string) string {
		return kind.Open(dialect.DefaultSettings(), object(spec)).Policy().Fingerprint
	}
	const limits = "{driver: {template: {spec: {containers: [{name: c, resources: {limits: "
	for one, other := range map[string]string{
		"{}":                           "{suspend: true, timeToLiveSeconds: 5, mode: cluster}",
		"{cleanup: {afterFailed: 1d}}": "{failurePolicy: {maxDisruptions: 1}, startDeadlineSeconds: 1, activeDeadlineSeconds: 1}",
		"{arguments: []}":              `{driver: {}, deps: {jars: []}, proxyUser: "", sparkConf: {}, dynamicAllocation: {enabled: false}}`,
		limits + "{cpu: 0.5}}}]}}}}":   limits + "{cpu: 500m}, requests: {}}}]}, metadata: {creationTimestamp: null}}}}",
		"{driver: {ports: [{name: p, containerPort: 1}]}}": "{driver: {ports: [{name: p, containerPort: 1, protocol: TCP}]}}",
	} {
		if fingerprint(one) != fingerprint(other) {
			t.Errorf("%s to %s counts as an edit", one, other)
		}
	}

	const selector = "{driver: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a"
	seen := map[string]string{}
	for _, spec := range []string{
		"{}", `{arguments: [""]}`, "{arguments: [a, b]}", "{arguments: [b, a]}", `{arguments: ["a,b"]}`, `{sparkConf: {spark.a: ""}}`,
		"{restartPolicy: {onFailureRetries: 0}}", "{driver: {securityContext: {runAsUser: 0}}}", "{driver: {hostNetwork: false}}",
		limits + "{memory: 1G}}}]}}}}", limits + "{memory: 1Gi}}}]}}}}", limits + "{memory: lots}}}]}}}}",
		selector + "}]}}}}", selector + ", labelSelector: {}}]}}}}", "{driver: {cores: one}}", "{driver: {cores: two}}",
	} {
		if other, taken := seen[fingerprint(spec)]; taken {
			t.Errorf("%s to %s does not count as an edit", other, spec)
		}
		seen[fingerprint(spec)] = spec
	}
}

func TestUnreadableSpecStillObeysItsControls(t *testing.T) {
	policy := kind.Open(dialect.DefaultSettings(), object("{driver: {cores: one}, suspend: true, timeToLiveSeconds: 9223372036854775807}")).Policy()
	if !policy.Suspend || *policy.TimeToLive < 50*365*24*time.Hour {
		t.Errorf("got %s", h.Must(json.Marshal(policy)))
	}
}
