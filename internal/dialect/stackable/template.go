package stackable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/fleet"
)

// Template is the kind SparkApplicationTemplate.
var Template = &dialect.Kind{
	GroupVersionKind: templateKind.GroupVersionKind,
	API:              API,
	Plural:           templateKind.Plural,
	IsData:           true,
	Check: func(_ *dialect.Settings, object, _ *dialect.Object) (findings finding.List) {
		dialect.Decode[v1alpha1.SparkApplicationSpec](object.Spec, "spec", &findings)
		return findings
	},
}

var templateKind = dialect.Referent{GroupVersionKind: v1alpha1.GroupVersion.WithKind("SparkApplicationTemplate"), Plural: "sparkapptemplates"}

type templateName struct {
	name, field string
	index       uint64
}

// templatesOf returns the templates that an application's annotations name, in the order in which they are merged.
func templatesOf(annotations map[string]string, findings *finding.List) (names []templateName) {
	merges := false
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		rest, isOurs := strings.CutPrefix(key, v1alpha1.TemplateAnnotations)
		field, value := dialect.Member("metadata.annotations", key), annotations[key]
		index, err := strconv.ParseUint(strings.TrimSuffix(rest, ".name"), 10, 8)
		switch {
		case !isOurs, rest == "applyStrategy" && strings.EqualFold(value, "enforce"):
		case (rest == "updateStrategy" || rest == "upgradeStrategy") && strings.EqualFold(value, "onCreate"):
		case rest == "merge":
			if merges = value == "true"; !merges && value != "false" {
				findings.Refuse(field, fmt.Sprintf("%.40q is not a boolean", value), `write "true" or "false"`)
			}
		case err != nil || !strings.HasSuffix(rest, ".name"):
			findings.Warn(field, "this is ignored", "use merge, <0 to 255>.name, updateStrategy: onCreate or applyStrategy: enforce")
		case len(validation.IsDNS1123Subdomain(value)) > 0:
			findings.Refuse(field, fmt.Sprintf("%.80q is not a valid name for a template", value), "name one in the application's own namespace")
		default:
			names = append(names, templateName{value, field, index})
		}
	}
	if !merges {
		if _, isOff := annotations[v1alpha1.TemplateAnnotations+"merge"]; len(names) > 0 && !isOff {
			findings.Warn(names[0].field, "no template is merged", `add the annotation `+v1alpha1.TemplateAnnotations+`merge: "true"`)
		}
		return nil
	}
	slices.SortStableFunc(names, func(a, b templateName) int { return cmp.Compare(a.index, b.index) })
	return names
}

// resolution is an application with all that it refers to.
type resolution struct {
	spec       v1alpha1.SparkApplicationSpec
	labels     map[string]string
	references []v1alpha1.TemplateReference
	inherited  *v1alpha1.Inherited
	storage    *storage
	findings   finding.List
}

// Resolve implements dialect.Referrer. The library is nil only for an application that has no templates.
func (a *application) Resolve(library dialect.Library) {
	if a.resolved, a.awaited = nil, nil; !a.decoded {
		return
	}
	r := &resolution{spec: a.own}
	var under json.RawMessage
	for _, name := range a.templates {
		template, _ := fetch[v1alpha1.SparkApplicationSpec](library, templateKind, name.name, name.field, &a.awaited)
		if template != nil {
			under, r.labels = merge("spec", under, template.Spec, &r.findings), fleet.Merged(r.labels, template.Labels)
			r.references = append(r.references, v1alpha1.TemplateReference{Name: template.Name, UID: template.UID})
		}
	}
	if len(a.awaited) > 0 {
		return
	}
	if len(a.templates) > 0 {
		r.spec, _ = dialect.Decode[v1alpha1.SparkApplicationSpec](merge("spec", under, a.object.Spec, &r.findings), "spec", &r.findings)
		spec, _ := dialect.Decode[v1alpha1.SparkApplicationSpec](under, "spec", new(finding.List))
		inherited := v1alpha1.Inherited{JobSpec: spec.JobSpec, RetryOnFailureCount: spec.Job.Config.RetryOnFailureCount}
		if !equality.Semantic.DeepEqual(inherited, v1alpha1.Inherited{}) {
			r.inherited = &inherited
		}
	}
	r.labels, r.storage = fleet.Merged(r.labels, a.object.Labels), newStorage(library, a.settings)
	r.storage.addConnection("spec.s3connection", r.spec.S3Connection, "")
	r.storage.addLogDirectory("spec.logFileDirectory", r.spec.LogFileDirectory)
	a.resolved = r
}

// fetch returns an object with its spec, or nil for one that must be waited for. A fault in it is not the job's, so it
// is waited for too.
func fetch[Spec any](library dialect.Library, kind dialect.Referent, name, field string, findings *finding.List) (*dialect.Object, Spec) {
	var (
		spec   Spec
		faults finding.List
	)
	object, err := library.Get(kind, name)
	if err != nil {
		findings.Await(field, fmt.Sprintf("the %s %q cannot be read: %v", kind.Kind, name, err), "create it in this namespace")
		return nil, spec
	}
	spec, decoded := dialect.Decode[Spec](object.Spec, "spec", &faults)
	if !decoded {
		findings.Await(field, fmt.Sprintf("the %s %q has a fault in %s", kind.Kind, name, faults.Errors()[0].Field), "correct it")
		return nil, spec
	}
	return object, spec
}
