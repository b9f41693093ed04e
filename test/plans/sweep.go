package plans

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/test/crd"
	h "stoker.dev/stoker/test/harness"
)

// Sweep sets each field of a CRD in turn.
type Sweep struct {
	// Values gives two, in YAML, for the fields whose path ends like that and that do not take any text.
	Values map[string][2]string
	// Companions are set beside a field of an object whose path ends like that, because it counts only with them.
	Companions map[string]string
}

// OfEveryJob holds those for the fields that all kinds of job have.
var OfEveryJob = Sweep{
	Values: map[string][2]string{
		".afterSucceeded": {"1m", "2m"}, ".afterFailed": {"1m", "2m"}, "rules[].action": {"Ignore", "Count"}, ".onExitCodes.operator": {"In", "NotIn"},
		".onPodConditions[].status": {`"True"`, `"False"`},
	},
	Companions: map[string]string{
		".failurePolicy.rules[]": "{action: Count, onExitCodes: {operator: In, values: [1]}}",
		".onExitCodes":           "{operator: In, values: [1]}",
		".onPodConditions[]":     "{type: aa}",
	},
}

// With returns a sweep that has the entries of both.
func (s Sweep) With(more Sweep) Sweep {
	both := Sweep{maps.Clone(s.Values), maps.Clone(s.Companions)}
	maps.Copy(both.Values, more.Values)
	maps.Copy(both.Companions, more.Companions)
	return both
}

// Check holds a kind to invariant 5: each field changes the plan, or gets a finding by name, or is in the published list.
// Context returns a patch that the field at a path needs in order to count.
func (s Sweep) Check(t *testing.T, kind *dialect.Kind, shelf dialect.Shelf, context func(path string) string) (tried int) {
	t.Helper()
	_, exceptions, _ := strings.Cut(string(h.Must(os.ReadFile(h.Path("docs", "migration.md")))), "These fields change nothing in those two APIs")
	exceptions, _, _ = strings.Cut(exceptions, "\n## ")
	fields := maps.Collect(crd.Fields(crd.Load(kind.CRD())))
	for path, field := range fields {
		if !IsLeafOfSpec(path, field) {
			continue
		}
		tried++
		var effects [2]string
		var findings finding.List
		for i := range effects {
			effect, found := outcome(kind, Object(kind, context(path), s.SpecWith(fields, path, i)), shelf)
			effects[i], findings = effect, append(findings, found...)
		}
		isNamed := slices.ContainsFunc(findings, Names(path))
		if refusal := findings.Summary(finding.Error) + findings.Summary(finding.Missing); refusal != "" && !isNamed {
			t.Errorf("%s: the test's value is refused: %s", path, refusal)
		}
		isListed := strings.Contains(exceptions, "`"+path+"`") || strings.Contains(exceptions, "`"+path[strings.LastIndex(path, ".")+1:]+"`")
		if effects[0] == effects[1] && !isNamed && !isListed || effects[0] != effects[1] && isListed {
			t.Errorf("%s: has an effect: %t; is a listed exception: %t", path, effects[0] != effects[1], isListed)
		}
	}
	return tried
}

func outcome(kind *dialect.Kind, object *dialect.Object, shelf dialect.Shelf) (string, finding.List) {
	settings := dialect.DefaultSettings()
	if kind.IsSpark() {
		plan := kind.PreviewAmong(settings, object, shelf)
		return Effect(plan), plan.Findings
	}
	plan := kind.PlanFleet(settings, object, kind.OpenFleet(settings, object), shelf)
	return strings.ReplaceAll(Text(plan.Objects), plan.Fingerprint, "") + Text(plan.Suspend), plan.Findings
}

// IsLeafOfSpec tells a field of the spec that has none of its own.
func IsLeafOfSpec(path string, field crd.Field) bool {
	return strings.HasPrefix(path, "spec.") && len(field.Properties) == 0 && field.Items == nil && field.AdditionalProperties == nil
}

// Effect returns all of a plan that any field of the spec does not change by being there.
func Effect(plan dialect.Plan) string {
	plan.Findings, plan.Policy.Fingerprint = nil, ""
	return Text(plan)
}

// Names matches a finding about that field, or about a whole block that holds it and is smaller than a role.
func Names(path string) func(finding.Finding) bool {
	spelt := func(field string) string {
		field = regexp.MustCompile(`\[\d+]`).ReplaceAllString(field, "[]")
		return regexp.MustCompile(`roleGroups\.\w+`).ReplaceAllString(regexp.MustCompile(`\["([^"]*)"]`).ReplaceAllString(field, ".$1"), "roleGroups.*")
	}
	return func(f finding.Finding) bool {
		field := spelt(f.Field)
		block := !slices.Contains([]string{"spec", "spec.driver", "spec.executor", "spec.server"}, field) && !strings.Contains(field, "olume")
		// What a history server's groups inherit is reported under each of them.
		return slices.ContainsFunc([]string{path, strings.Replace(path, "spec.nodes.", "spec.nodes.roleGroups.*.", 1)}, func(path string) bool {
			return field == path || block && (strings.HasPrefix(path, field+".") || strings.HasPrefix(path, field+"["))
		})
	}
}

// SpecWith returns the smallest valid spec in which the field at a path has one of two values.
func (s Sweep) SpecWith(fields map[string]crd.Field, path string, which int) string {
	return Text(s.valueWith(fields, "spec", path, which))
}

var keys = map[string]string{"spec.serviceAccountAnnotations": "iam.gke.io/gcp-service-account", "spec.nodes.roleGroups": "default"}

func (s Sweep) valueWith(fields map[string]crd.Field, path, target string, which int) any {
	switch field := fields[path]; {
	case field.Items != nil:
		return []any{s.valueWith(fields, path+"[]", target, which)}
	case field.AdditionalProperties != nil:
		key, isSpecial := keys[path]
		if !isSpecial {
			key = map[bool]string{true: "KEY", false: "spark.key"}[strings.HasSuffix(path, ".sh")]
		}
		return map[string]any{key: s.valueWith(fields, path+".*", target, which)}
	case len(field.Properties) > 0:
		return s.objectWith(fields, path, target, which)
	case path != target:
		which = 0
	}
	return s.leaf(fields[path], path, which)
}

func (s Sweep) objectWith(fields map[string]crd.Field, path, target string, which int) map[string]any {
	members := map[string]any{}
	for suffix, text := range s.Companions {
		if strings.HasSuffix(path, suffix) {
			members, _ = Parse(text).(map[string]any)
		}
	}
	for name := range fields[path].Properties {
		child := path + "." + name
		if target == child || strings.HasPrefix(target, child+".") || strings.HasPrefix(target, child+"[") || fields[child].IsRequired && members[name] == nil {
			members[name] = s.valueWith(fields, child, target, which)
		}
	}
	for one, other := range map[string]string{"onPodConditions": "onExitCodes", "reference": "inline", "secretClass": "webPki"} {
		if members[one] != nil {
			delete(members, other)
		}
	}
	return members
}

func (s Sweep) leaf(field crd.Field, path string, which int) any {
	// The longest ending counts.
	for at := range path {
		if values, has := s.Values[path[at:]]; has {
			return Parse(values[which])
		}
	}
	switch {
	case len(field.Enum) > 1:
		return Parse(string(field.Enum[which].Raw))
	case field.Type == "boolean":
		return which == 0
	case field.Type == "integer", field.XIntOrString:
		return 1 + which
	case field.Type == "object":
		return []any{map[string]any{}, nil}[which]
	}
	return []string{"aa", "bb"}[which]
}

// Parse reads YAML.
func Parse(text string) (value any) {
	if err := json.Unmarshal([]byte(h.JSON(text)), &value); err != nil {
		panic(err)
	}
	return value
}
