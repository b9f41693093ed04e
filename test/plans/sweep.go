package plans

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/test/crd"
	"stoker.dev/stoker/test/documented"
)

// Sweep sets each field of a CRD to two different values in turn, to find the fields that have no effect.
type Sweep struct {
	// Values gives the two values, in YAML, for fields that do not accept arbitrary text. A key is the end of a field's
	// path, and the longest matching key wins.
	Values map[string][2]string
	// Companions gives the other members that an object needs before any of its fields has an effect, in YAML. A key is
	// the end of the object's path.
	Companions map[string]string
}

// CommonFieldSweep holds the values and companions for the fields that all kinds of job have.
var CommonFieldSweep = Sweep{
	Values: map[string][2]string{
		".afterSucceeded":           {"1m", "2m"},
		".afterFailed":              {"1m", "2m"},
		".maxMemory":                {"64g", "128g"},
		"rules[].action":            {"Ignore", "Count"},
		".onExitCodes.operator":     {"In", "NotIn"},
		".onPodConditions[].status": {`"True"`, `"False"`},
		".executorAccess[]":         {"secret/aa", "secret/bb"},
	},
	Companions: map[string]string{
		".failurePolicy.rules[]": "{action: Count, onExitCodes: {operator: In, values: [1]}}",
		".onExitCodes":           "{operator: In, values: [1]}",
		".onPodConditions[]":     "{type: aa}",
	},
}

// With returns a sweep that has the entries of both sweeps.
func (s Sweep) With(other Sweep) Sweep {
	merged := Sweep{Values: maps.Clone(s.Values), Companions: maps.Clone(s.Companions)}
	maps.Copy(merged.Values, other.Values)
	maps.Copy(merged.Companions, other.Companions)
	return merged
}

// Check tests that each field of a kind changes the plan, or is named by a finding, or is listed in
// documented.ApacheAndStackableIgnoredFields. patchFor returns a patch with the other fields that the field at a path
// needs. Check returns the number of fields that it has tried.
func (s Sweep) Check(
	t *testing.T, kind *kinds.Descriptor, resolver kinds.StaticResolver, patchFor func(path string) string,
) (tried int) {
	t.Helper()
	ignored := documented.ApacheAndStackableIgnoredFields.Fields()

	fields := maps.Collect(crd.Fields(crd.Load(kind.CRDName())))
	for path, field := range fields {
		if !IsLeafOfSpec(path, field) {
			continue
		}
		tried++

		first, firstFindings := planEffect(kind, NewObject(kind, patchFor(path), s.SpecWith(fields, path, 0)), resolver)
		second, secondFindings := planEffect(kind, NewObject(kind, patchFor(path), s.SpecWith(fields, path, 1)), resolver)
		findings := slices.Concat(firstFindings, secondFindings)
		hasEffect := first != second
		hasFinding := slices.ContainsFunc(findings, IsAboutField(path))
		fieldName := path[strings.LastIndex(path, ".")+1:]
		isListed := slices.Contains(ignored, path) || slices.Contains(ignored, fieldName)

		refusal := findings.Summary(finding.Error) + findings.Summary(finding.Missing)
		if refusal != "" && !hasFinding {
			t.Errorf("%s: the test's value is refused: %s", path, refusal)
		}
		if hasEffect && isListed {
			t.Errorf("%s has an effect, but is listed as having none", path)
		}
		if !hasEffect && !hasFinding && !isListed {
			t.Errorf("%s has no effect, gets no finding, and is not listed", path)
		}
	}
	return tried
}

// planEffect plans a resource of a job kind or a stateful kind. It returns the plan in comparable form, and the
// findings.
func planEffect(kind *kinds.Descriptor, object *kinds.Object, resolver kinds.StaticResolver) (string, finding.List) {
	settings := kinds.DefaultSettings()
	if jobKind := dialect.JobKindOf(kind); jobKind != nil {
		plan := jobKind.PreviewWithResolver(settings, object, resolver)
		return Effect(plan), plan.Findings
	}

	statefulKind := dialect.StatefulKindOf(kind)
	plan := statefulKind.Plan(settings, object, statefulKind.Open(settings, object), resolver)
	objects := strings.ReplaceAll(ToJSON(plan.Objects), plan.Fingerprint, "")
	return objects + ToJSON(plan.Suspend), plan.Findings
}

// Effect returns a plan as JSON, without its findings and without the fingerprints that any edit changes.
func Effect(plan dialect.Plan) string {
	plan.Findings = nil
	plan.Policy.Fingerprint = ""
	plan.Policy.EmptyObjectsFingerprint = ""
	return ToJSON(plan)
}

// IsLeafOfSpec reports whether a field is in the spec, and has no fields or items of its own.
func IsLeafOfSpec(path string, field crd.Field) bool {
	isLeaf := len(field.Properties) == 0 && field.Items == nil && field.AdditionalProperties == nil
	return isLeaf && strings.HasPrefix(path, "spec.")
}

var (
	listIndex     = regexp.MustCompile(`\[\d+]`)
	quotedKey     = regexp.MustCompile(`\["([^"]*)"]`)
	roleGroupName = regexp.MustCompile(`roleGroups\.\w+`)
)

// toSchemaPath converts the field of a finding to the form that crd.Fields uses, which has no indexes or quoted keys.
func toSchemaPath(field string) string {
	field = listIndex.ReplaceAllString(field, "[]")
	field = quotedKey.ReplaceAllString(field, ".$1")
	return roleGroupName.ReplaceAllString(field, "roleGroups.*")
}

// IsAboutField returns a predicate for the findings that are about the field at a path. A finding about an
// enclosing object counts too, unless that object is the spec, a whole role, a volume or a mount.
func IsAboutField(path string) func(finding.Finding) bool {
	// A field that a history server's role groups inherit is reported under each group.
	paths := []string{path, strings.Replace(path, "spec.nodes.", "spec.nodes.roleGroups.*.", 1)}

	return func(f finding.Finding) bool {
		field := toSchemaPath(f.Field)
		isTooBroad := slices.Contains([]string{"spec", "spec.driver", "spec.executor", "spec.server"}, field) ||
			strings.Contains(strings.ToLower(field), "volume")
		return slices.ContainsFunc(paths, func(path string) bool {
			return field == path || !isTooBroad && encloses(field, path)
		})
	}
}

// encloses reports whether the field at the path inner lies inside the field at the path outer.
func encloses(outer, inner string) bool {
	return strings.HasPrefix(inner, outer+".") || strings.HasPrefix(inner, outer+"[")
}

// SpecWith returns the smallest valid spec, as JSON, that sets the field at a path. variant is 0 or 1, and chooses one
// of the field's two values.
func (s Sweep) SpecWith(fields map[string]crd.Field, path string, variant int) string {
	builder := specBuilder{Sweep: s, fields: fields, target: path, variant: variant}
	return ToJSON(builder.value("spec"))
}

// specBuilder generates a spec from a CRD's schema, as the generic values of encoding/json.
type specBuilder struct {
	Sweep
	fields map[string]crd.Field
	// target is the path of the field under test.
	target  string
	variant int
}

// exclusiveMembers maps a member of an object to another member that must not be set together with it.
var exclusiveMembers = map[string]string{
	"onPodConditions": "onExitCodes",
	"reference":       "inline",
	"secretClass":     "webPki",
}

func (b specBuilder) value(path string) any {
	field := b.fields[path]
	switch {
	case field.Items != nil:
		return []any{b.value(path + "[]")}
	case field.AdditionalProperties != nil:
		return map[string]any{validMapKey(path): b.value(path + ".*")}
	case len(field.Properties) > 0:
		return b.object(path)
	case path == b.target:
		return b.leaf(path, b.variant)
	default:
		return b.leaf(path, 0)
	}
}

// validMapKey returns a key that the map at a path accepts.
func validMapKey(path string) string {
	switch {
	case path == "spec.serviceAccountAnnotations":
		return "iam.gke.io/gcp-service-account"
	case path == "spec.nodes.roleGroups":
		return "default"
	case strings.HasSuffix(path, ".sh"):
		return "KEY"
	default:
		return "spark.key"
	}
}

// object returns an object that has its companions, its required members, and the member that leads to the target.
func (b specBuilder) object(path string) map[string]any {
	members := map[string]any{}
	for suffix, text := range b.Companions {
		if strings.HasSuffix(path, suffix) {
			members, _ = ParseYAML(text).(map[string]any)
		}
	}

	for name := range b.fields[path].Properties {
		child := path + "." + name
		leadsToTarget := child == b.target || encloses(child, b.target)
		isMissing := b.fields[child].IsRequired && members[name] == nil
		if leadsToTarget || isMissing {
			members[name] = b.value(child)
		}
	}

	for name, excluded := range exclusiveMembers {
		if members[name] != nil {
			delete(members, excluded)
		}
	}
	return members
}

// leaf returns one of the two values of a field that has no fields of its own.
func (b specBuilder) leaf(path string, variant int) any {
	for start := range path {
		if values, ok := b.Values[path[start:]]; ok {
			return ParseYAML(values[variant])
		}
	}

	field := b.fields[path]
	switch {
	case len(field.Enum) > 1:
		return ParseYAML(string(field.Enum[variant].Raw))
	case field.Type == "boolean":
		return variant == 0
	case field.Type == "integer", field.XIntOrString:
		return 1 + variant
	case field.Type == "object":
		return []any{map[string]any{}, nil}[variant]
	default:
		return []string{"aa", "bb"}[variant]
	}
}
