package kubeflow_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// validValues gives two values, in YAML, for the fields whose path ends like that and that do not take any text.
var validValues = map[string][2]string{
	"spec.type": {"Java", "Scala"}, "spec.sparkVersion": {"3.5.5", "4.1.2"}, "spec.imagePullPolicy": {"Always", "Never"},
	".memory": {"2g", "3g"}, ".memoryOverhead": {"1g", "2g"}, ".memoryLimit": {"5g", "6g"}, ".memoryOverheadFactor": {`"0.5"`, `"0.6"`},
	".coreRequest": {"100m", "200m"}, ".coreLimit": {`"2"`, `"3"`}, ".protocol": {"TCP", "UDP"}, ".serviceType": {"ClusterIP", "NodePort"},
	".secretType": {"Generic", "GCPServiceAccount"}, ".template": {"{spec: {hostname: aa}}", "{spec: {hostname: bb}}"},
	".mainApplicationFile": {"s3a://aa", "s3a://bb"}, ".jars[]": {"s3a://aa", "s3a://bb"}, ".files[]": {"s3a://aa", "s3a://bb"},
	".pyFiles[]": {"s3a://aa", "s3a://bb"}, ".archives[]": {"s3a://aa", "s3a://bb"},
	".prometheus.port": {"2000", "3000"}, "service.spec.type": {"ClusterIP", "NodePort"}, ".gpu.name": {"a.com/gpu", "b.com/gpu"}, ".resources.*": {"1", "2"},
}

// companions are set beside a field of an object whose path ends like that, because it counts only with them.
var companions = map[string]string{
	"spec.restartPolicy":          "{type: OnFailure, onFailureRetries: 1}",
	"spec.dynamicAllocation":      "{enabled: true}",
	"spec.monitoring":             "{prometheus: {jmxExporterJar: aa}}",
	"spec.driverIngressOptions[]": "{ingressURLFormat: aa}",
	".sidecars[]":                 "{image: aa}",
	".initContainers[]":           "{image: aa}",
}

var sweep = plans.OfEveryJob.With(plans.Sweep{Values: validValues, Companions: companions})

// Invariant 5: each field of the CRD, down to the last of a sidecar's, changes what is launched or how it is
// run, or gets a warning by name, or has a row in the published list of exceptions.
func TestEveryFieldIsHonouredOrWarnedAbout(t *testing.T) {
	_, section, _ := strings.Cut(string(h.Must(os.ReadFile(h.Path("docs", "migration.md")))), "## Fields that change nothing")
	section, _, _ = strings.Cut(section, "\n## ")
	exceptions := map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(spec[^`]+)` \\|").FindAllStringSubmatch(section, -1) {
		exceptions[row[1]] = true
	}

	fields, tried := maps.Collect(crd.Fields(crd.Load(kind.CRD()))), 0
	for path, field := range fields {
		if !plans.IsLeafOfSpec(path, field) {
			continue
		}
		tried++
		var both [2]dialect.Plan
		for i := range both {
			// Something to mount, and something that mounts it.
			context := "{volumes: [{name: aa}, {name: bb}], driver: {template: {spec: {containers: [{name: main, volumeMounts: " +
				"[{name: aa, mountPath: /1}, {name: bb, mountPath: /2}]}]}}}}"
			switch {
			case strings.HasPrefix(path, "spec.volumes"):
				context = "{driver: {volumeMounts: [{name: aa, mountPath: /1}, {name: bb, mountPath: /2}]}}"
			case strings.HasPrefix(path, "spec.batchSchedulerOptions"):
				context = "{batchScheduler: volcano}"
			case !strings.Contains(path, "volumeMounts"):
				context = "{}"
			}
			both[i] = planOf(object(context, sweep.SpecWith(fields, path, i)), withGangs, withIngress("example.com"))
			if refusal := both[i].Findings.Summary(finding.Error); refusal != "" {
				t.Errorf("%s: the test's value is refused: %s", path, refusal)
			}
		}
		hasEffect := plans.Effect(both[0]) != plans.Effect(both[1]) || slices.ContainsFunc(slices.Concat(both[0].Findings, both[1].Findings), plans.Names(path))
		if path == "spec.managedBy" {
			_, err := kind.Open(dialect.DefaultSettings(), object("{managedBy: aa}")).Stored()
			hasEffect = err != nil
		}
		if hasEffect == exceptions[path] {
			t.Errorf("%s: has an effect: %t; is a listed exception: %t", path, hasEffect, exceptions[path])
		}
	}
	if tried < 1000 {
		t.Errorf("only %d fields were tried", tried)
	}
}

// The same for SparkConnect. Of the Service that it starts from, what is not replaced is handed to the API server.
func TestEveryFieldOfAServerIsHonouredOrWarnedAbout(t *testing.T) {
	fields, tried := maps.Collect(crd.Fields(crd.Load(kubeflow.SparkConnect.CRD()))), 0
	for path, field := range fields {
		if !plans.IsLeafOfSpec(path, field) || strings.HasPrefix(path, "spec.server.service.status") ||
			slices.Contains([]string{"apiVersion", "kind"}, filepath.Ext(path)[1:]) {
			continue
		}
		tried++
		var both [2]dialect.Plan
		for i := range both {
			if both[i] = serverPlan(sweep.SpecWith(fields, path, i)); both[i].Objects == nil && !strings.Contains(path, "externalIPs") {
				t.Errorf("%s: the test's value is refused: %s", path, both[i].Policy.Invalid)
			}
		}
		if plans.Effect(both[0]) == plans.Effect(both[1]) && !slices.ContainsFunc(slices.Concat(both[0].Findings, both[1].Findings), plans.Names(path)) {
			t.Errorf("%s has no effect", path)
		}
	}
	if tried < 40 {
		t.Errorf("only %d fields were tried", tried)
	}
}
