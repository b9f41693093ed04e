package kubeflow_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/test/crd"
	"stoker.dev/stoker/test/documented"
	"stoker.dev/stoker/test/plans"
)

// validValues gives two values, in YAML, for each field that does not accept arbitrary text. A key ends a path.
var validValues = map[string][2]string{
	"spec.type":            {"Java", "Scala"},
	"spec.sparkVersion":    {"3.5.5", "4.1.2"},
	"spec.imagePullPolicy": {"Always", "Never"},
	".memory": {
		"2g",
		"3g",
	},
	".memoryOverhead":       {"1g", "2g"},
	".memoryLimit":          {"5g", "6g"},
	".memoryOverheadFactor": {`"0.5"`, `"0.6"`},
	".coreRequest": {
		"100m",
		"200m",
	},
	".coreLimit":   {`"2"`, `"3"`},
	".protocol":    {"TCP", "UDP"},
	".serviceType": {"ClusterIP", "NodePort"},
	".secretType":  {"Generic", "GCPServiceAccount"},
	".template":    {"{spec: {hostname: aa}}", "{spec: {hostname: bb}}"},
	".mainApplicationFile": {
		"s3a://aa",
		"s3a://bb",
	},
	".jars[]":     {"s3a://aa", "s3a://bb"},
	".files[]":    {"s3a://aa", "s3a://bb"},
	".pyFiles[]":  {"s3a://aa", "s3a://bb"},
	".archives[]": {"s3a://aa", "s3a://bb"},
	".prometheus.port": {
		"2000",
		"3000",
	},
	"service.spec.type": {"ClusterIP", "NodePort"},
	".gpu.name":         {"a.com/gpu", "b.com/gpu"},
	".resources.*":      {"1", "2"},
}

// companions gives the members that an object needs before its other fields have an effect. A key ends a path.
var companions = map[string]string{
	"spec.restartPolicy":          "{type: OnFailure, onFailureRetries: 1}",
	"spec.dynamicAllocation":      "{enabled: true}",
	"spec.monitoring":             "{prometheus: {jmxExporterJar: aa}}",
	"spec.driverIngressOptions[]": "{ingressURLFormat: aa}",
	".sidecars[]":                 "{image: aa}",
	".initContainers[]":           "{image: aa}",
}

var sweep = plans.CommonFieldSweep.With(plans.Sweep{Values: validValues, Companions: companions})

// Each field of the CRD, including those of sidecars, changes the plan, or is named by a warning, or is listed in
// documented.KubeflowIgnoredFields.
func TestEveryFieldIsHonouredOrWarnedAbout(t *testing.T) {
	ignored := documented.KubeflowIgnoredFields.Fields()

	fields, tried := maps.Collect(crd.Fields(crd.Load(kind.CRDName()))), 0
	for path, field := range fields {
		if !plans.IsLeafOfSpec(path, field) {
			continue
		}
		tried++
		var both [2]dialect.Plan
		for i := range both {
			// Something to mount, and something that mounts it.
			patch := "{volumes: [{name: aa}, {name: bb}], driver: {template: {spec: {containers: [{name: main, volumeMounts: " +
				"[{name: aa, mountPath: /1}, {name: bb, mountPath: /2}]}]}}}}"
			switch {
			case strings.HasPrefix(path, "spec.volumes"):
				patch = "{driver: {volumeMounts: [{name: aa, mountPath: /1}, {name: bb, mountPath: /2}]}}"
			case strings.HasPrefix(path, "spec.batchSchedulerOptions"):
				patch = "{batchScheduler: volcano}"
			case !strings.Contains(path, "volumeMounts"):
				patch = "{}"
			}
			both[i] = planOf(newObject(patch, sweep.SpecWith(fields, path, i)), withBatchScheduling, withIngress("example.com"))
			if refusal := both[i].Findings.Summary(finding.Error); refusal != "" {
				t.Errorf("%s: the test's value is refused: %s", path, refusal)
			}
		}
		hasEffect := plans.Effect(both[0]) != plans.Effect(both[1]) ||
			slices.ContainsFunc(slices.Concat(both[0].Findings, both[1].Findings), plans.IsAboutField(path))
		if path == "spec.managedBy" {
			_, err := kind.Open(kinds.DefaultSettings(), newObject("{managedBy: aa}")).ReadStatus()
			hasEffect = err != nil
		}
		isListed := slices.Contains(ignored, path)
		if hasEffect == isListed {
			t.Errorf("%s: has an effect: %t; is a listed exception: %t", path, hasEffect, isListed)
		}
	}
	if tried < 1000 {
		t.Errorf("only %d fields were tried", tried)
	}
}

// The same holds for SparkConnect. The fields of spec.server.service that Stoker does not replace reach the Service.
func TestEveryFieldOfAServerIsHonouredOrWarnedAbout(t *testing.T) {
	fields, tried := maps.Collect(crd.Fields(crd.Load(kubeflow.SparkConnect.CRDName()))), 0
	for path, field := range fields {
		if !plans.IsLeafOfSpec(path, field) || strings.HasPrefix(path, "spec.server.service.status") ||
			slices.Contains([]string{"apiVersion", "kind"}, filepath.Ext(path)[1:]) {
			continue
		}
		tried++
		var both [2]dialect.Plan
		for i := range both {
			both[i] = serverPlan(sweep.SpecWith(fields, path, i))
			if both[i].Objects == nil &&
				!strings.Contains(path, "externalIPs") {
				t.Errorf("%s: the test's value is refused: %s", path, both[i].Policy.SpecError)
			}
		}
		if plans.Effect(both[0]) == plans.Effect(both[1]) &&
			!slices.ContainsFunc(slices.Concat(both[0].Findings, both[1].Findings), plans.IsAboutField(path)) {
			t.Errorf("%s has no effect", path)
		}
	}
	if tried < 40 {
		t.Errorf("only %d fields were tried", tried)
	}
}
