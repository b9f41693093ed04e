package kubeflow_test

import (
	"encoding/json"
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
)

// validValues gives two values, in YAML, for the fields whose path ends like that and that do not take any text.
var validValues = map[string][2]string{
	"spec.type": {"Java", "Scala"}, "spec.sparkVersion": {"3.5.5", "4.1.2"}, "spec.imagePullPolicy": {"Always", "Never"},
	".memory": {"2g", "3g"}, ".memoryOverhead": {"1g", "2g"}, ".memoryLimit": {"5g", "6g"}, ".memoryOverheadFactor": {`"0.5"`, `"0.6"`},
	".coreRequest": {"100m", "200m"}, ".coreLimit": {`"2"`, `"3"`}, ".protocol": {"TCP", "UDP"}, ".serviceType": {"ClusterIP", "NodePort"},
	".secretType": {"Generic", "GCPServiceAccount"}, ".template": {"{spec: {hostname: aa}}", "{spec: {hostname: bb}}"},
	".mainApplicationFile": {"s3a://aa", "s3a://bb"}, ".jars[]": {"s3a://aa", "s3a://bb"}, ".files[]": {"s3a://aa", "s3a://bb"},
	".pyFiles[]": {"s3a://aa", "s3a://bb"}, ".archives[]": {"s3a://aa", "s3a://bb"},
	".afterSucceeded": {"1m", "2m"}, ".afterFailed": {"1m", "2m"}, "rules[].action": {"Ignore", "Count"}, ".onExitCodes.operator": {"In", "NotIn"},
	".prometheus.port": {"2000", "3000"}, "service.spec.type": {"ClusterIP", "NodePort"}, ".gpu.name": {"a.com/gpu", "b.com/gpu"}, ".resources.*": {"1", "2"},
	".onPodConditions[].status": {`"True"`, `"False"`},
}

// companions are set beside a field of an object whose path ends like that, because it counts only with them.
var companions = map[string]string{
	"spec.restartPolicy":          "{type: OnFailure, onFailureRetries: 1}",
	"spec.dynamicAllocation":      "{enabled: true}",
	".failurePolicy.rules[]":      "{action: Count, onExitCodes: {operator: In, values: [1]}}",
	".onExitCodes":                "{operator: In, values: [1]}",
	".onPodConditions[]":          "{type: aa}",
	"spec.monitoring":             "{prometheus: {jmxExporterJar: aa}}",
	"spec.driverIngressOptions[]": "{ingressURLFormat: aa}",
	".sidecars[]":                 "{image: aa}",
	".initContainers[]":           "{image: aa}",
}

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
		if !isLeafOfSpec(path, field) {
			continue
		}
		tried++
		var plans [2]dialect.Plan
		for i := range plans {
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
			plans[i] = planOf(object(context, string(h.Must(json.Marshal(valueWith(fields, "spec", path, i))))), withGangs, withIngress("example.com"))
			if refusal := plans[i].Findings.Summary(finding.Error); refusal != "" {
				t.Errorf("%s: the test's value is refused: %s", path, refusal)
			}
		}
		hasEffect := effect(plans[0]) != effect(plans[1]) || slices.ContainsFunc(slices.Concat(plans[0].Findings, plans[1].Findings), names(path))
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
		if !isLeafOfSpec(path, field) || strings.HasPrefix(path, "spec.server.service.status") ||
			slices.Contains([]string{"apiVersion", "kind"}, filepath.Ext(path)[1:]) {
			continue
		}
		tried++
		var plans [2]dialect.Plan
		for i := range plans {
			if plans[i] = serverPlan(string(h.Must(json.Marshal(valueWith(fields, "spec", path, i))))); plans[i].Objects == nil {
				t.Errorf("%s: the test's value is refused: %s", path, plans[i].Policy.Invalid)
			}
		}
		if effect(plans[0]) == effect(plans[1]) && !slices.ContainsFunc(slices.Concat(plans[0].Findings, plans[1].Findings), names(path)) {
			t.Errorf("%s has no effect", path)
		}
	}
	if tried < 40 {
		t.Errorf("only %d fields were tried", tried)
	}
}

func isLeafOfSpec(path string, field crd.Field) bool {
	return strings.HasPrefix(path, "spec.") && len(field.Properties) == 0 && field.Items == nil && field.AdditionalProperties == nil
}

func effect(plan dialect.Plan) string {
	plan.Findings, plan.Policy.Fingerprint = nil, ""
	return string(h.Must(json.Marshal(plan)))
}

// names matches a finding about that field, or about a whole block that holds it and is smaller than a role.
func names(path string) func(finding.Finding) bool {
	return func(f finding.Finding) bool {
		field := regexp.MustCompile(`\[\d+]`).ReplaceAllString(f.Field, "[]")
		block := !slices.Contains([]string{"spec", "spec.driver", "spec.executor"}, field) && !strings.Contains(field, "olume")
		return field == path || block && (strings.HasPrefix(path, field+".") || strings.HasPrefix(path, field+"["))
	}
}

// valueWith returns the smallest valid value for the field at a path, with the target within it set to one of two values.
func valueWith(fields map[string]crd.Field, path, target string, which int) any {
	field := fields[path]
	within := func(child string) bool {
		return target == child || strings.HasPrefix(target, child+".") || strings.HasPrefix(target, child+"[")
	}
	switch {
	case field.Items != nil:
		return []any{valueWith(fields, path+"[]", target, which)}
	case field.AdditionalProperties != nil:
		key := "spark.key"
		if path == "spec.serviceAccountAnnotations" {
			key = "iam.gke.io/gcp-service-account"
		}
		return map[string]any{key: valueWith(fields, path+".*", target, which)}
	case len(field.Properties) > 0:
		members := map[string]any{}
		for suffix, text := range companions {
			if strings.HasSuffix(path, suffix) {
				members = parse(text).(map[string]any)
			}
		}
		for name := range field.Properties {
			if child := path + "." + name; within(child) || fields[child].IsRequired {
				members[name] = valueWith(fields, child, target, which)
			}
		}
		if members["onPodConditions"] != nil {
			delete(members, "onExitCodes")
		}
		return members
	case path != target:
		which = 0
	}
	// The longest ending counts.
	for at := range path {
		if values, has := validValues[path[at:]]; has {
			return parse(values[which])
		}
	}
	switch {
	case len(field.Enum) > 1:
		return parse(string(field.Enum[which].Raw))
	case field.Type == "boolean":
		return which == 0
	case field.Type == "integer", field.XIntOrString:
		return 1 + which
	case field.Type == "object":
		return []any{map[string]any{}, nil}[which]
	}
	return []string{"aa", "bb"}[which]
}

func parse(text string) (value any) {
	if err := json.Unmarshal([]byte(h.JSON(text)), &value); err != nil {
		panic(err)
	}
	return value
}
