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

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
)

const mergeAnnotation = v1alpha1.TemplateAnnotations + "merge"

var templateKind = kinds.ReferencedKind{
	GroupVersionKind: v1alpha1.GroupVersion.WithKind("SparkApplicationTemplate"),
	Plural:           "sparkapptemplates",
}

// templateAnnotation is an annotation that names a SparkApplicationTemplate.
type templateAnnotation struct {
	name string
	// field is the annotation's path in the manifest.
	field string
	// index is the number in the annotation's key. A template with a higher index wins.
	index uint64
}

// parseTemplateAnnotations returns the templates that an application's annotations name, in the order in which they are
// merged. It returns none unless the annotations also turn merging on.
func parseTemplateAnnotations(annotations map[string]string, findings *finding.List) []templateAnnotation {
	var templates []templateAnnotation
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		option, isTemplateOption := strings.CutPrefix(key, v1alpha1.TemplateAnnotations)
		value := annotations[key]
		if !isTemplateOption || isSupportedStrategy(option, value) {
			continue
		}

		field := fieldpath.Child("metadata.annotations", key)
		indexText, namesTemplate := strings.CutSuffix(option, ".name")
		index, err := strconv.ParseUint(indexText, 10, 8)
		switch {
		case key == mergeAnnotation:
			if value != "true" && value != "false" {
				findings.AddError(field, fmt.Sprintf("%.40q is not a boolean", value), `write "true" or "false"`)
			}
		case !namesTemplate || err != nil:
			findings.AddWarning(field, "this is ignored",
				"use merge, <0 to 255>.name, updateStrategy: onCreate or applyStrategy: enforce")
		case len(validation.IsDNS1123Subdomain(value)) > 0:
			findings.AddError(field, fmt.Sprintf("%.80q is not a valid name for a template", value),
				"name one in the application's own namespace")
		default:
			templates = append(templates, templateAnnotation{name: value, field: field, index: index})
		}
	}

	merge, hasMergeAnnotation := annotations[mergeAnnotation]
	if !hasMergeAnnotation && len(templates) > 0 {
		findings.AddWarning(templates[0].field, "no template is merged", `add the annotation `+mergeAnnotation+`: "true"`)
	}
	if merge != "true" {
		return nil
	}
	slices.SortStableFunc(templates, func(a, b templateAnnotation) int { return cmp.Compare(a.index, b.index) })
	return templates
}

// isSupportedStrategy reports whether an annotation asks for the only way in which Stoker applies templates.
func isSupportedStrategy(option, value string) bool {
	switch option {
	case "applyStrategy":
		return strings.EqualFold(value, "enforce")
	case "updateStrategy", "upgradeStrategy":
		return strings.EqualFold(value, "onCreate")
	default:
		return false
	}
}

// resolvedApplication is an application merged with its templates, and with its S3 connections read.
type resolvedApplication struct {
	spec         v1alpha1.SparkApplicationSpec
	labels       map[string]string
	templateRefs []v1alpha1.TemplateReference
	// inherited holds the lifecycle fields that the templates set, or nil if they set none.
	inherited *v1alpha1.Inherited
	storage   *storageConfig
	findings  finding.List
}

// Resolve implements kinds.Referrer. The resolver may be nil only if the application has no templates.
func (a *application) Resolve(resolver kinds.Resolver) {
	a.resolved = nil
	a.missingTemplates = nil
	if !a.isDecoded {
		return
	}

	resolved := &resolvedApplication{spec: a.spec}
	var templateSpec json.RawMessage
	for _, annotation := range a.templates {
		template, _ := getReferenced[v1alpha1.SparkApplicationSpec](
			resolver, templateKind, annotation.name, annotation.field, &a.missingTemplates)
		if template == nil {
			continue
		}
		templateSpec = mergeJSON("spec", templateSpec, template.Spec, &resolved.findings)
		resolved.labels = objectmeta.MergeMaps(resolved.labels, template.Labels)
		reference := v1alpha1.TemplateReference{Name: template.Name, UID: template.UID}
		resolved.templateRefs = append(resolved.templateRefs, reference)
	}
	if len(a.missingTemplates) > 0 {
		return
	}

	if len(a.templates) > 0 {
		merged := mergeJSON("spec", templateSpec, a.object.Spec, &resolved.findings)
		resolved.spec, _ = decode.JSON[v1alpha1.SparkApplicationSpec](merged, "spec", &resolved.findings)
		resolved.inherited = extractLifecycleFields(templateSpec)
	}
	resolved.labels = objectmeta.MergeMaps(resolved.labels, a.object.Labels)
	resolved.storage = newStorageConfig(resolver, a.settings)
	resolved.storage.addConnection("spec.s3connection", resolved.spec.S3Connection, allBuckets)
	resolved.storage.addEventLogDir("spec.logFileDirectory", resolved.spec.LogFileDirectory)
	a.resolved = resolved
}

// extractLifecycleFields returns the fields of the merged templates that a job obeys after its start, or nil if the
// templates set none.
func extractLifecycleFields(templateSpec json.RawMessage) *v1alpha1.Inherited {
	spec, _ := decode.JSON[v1alpha1.SparkApplicationSpec](templateSpec, "spec", new(finding.List))
	inherited := v1alpha1.Inherited{JobSpec: spec.JobSpec, RetryOnFailureCount: spec.Job.Config.RetryOnFailureCount}
	if equality.Semantic.DeepEqual(inherited, v1alpha1.Inherited{}) {
		return nil
	}
	return &inherited
}

// phasesWithFixedTemplates lists the phases in which a driver has already been built from the job's templates.
var phasesWithFixedTemplates = []commonv1.Phase{
	commonv1.PhaseStarting,
	commonv1.PhaseRunning,
	commonv1.PhaseBackingOff,
	commonv1.PhaseSucceeded,
	commonv1.PhaseFailed,
}

// appliedTemplates returns the job's templates and the lifecycle fields that they set. Once a driver has been built,
// both come from the status, so that editing or deleting a template does not affect the job.
func (a *application) appliedTemplates() ([]v1alpha1.TemplateReference, *v1alpha1.Inherited) {
	isFixed := a.status.Lifecycle != nil && slices.Contains(phasesWithFixedTemplates, a.status.Lifecycle.Phase)
	if isFixed || a.resolved == nil {
		return a.status.ResolvedTemplateRef, a.status.Inherited
	}
	return a.resolved.templateRefs, a.resolved.inherited
}

// getReferenced returns the object that a field refers to, and its decoded spec. If the object is missing or invalid,
// getReferenced returns nil and adds a finding that makes the job wait. An invalid object does not fail the job,
// because the error is not in the job's own spec.
func getReferenced[Spec any](
	resolver kinds.Resolver, kind kinds.ReferencedKind, name, field string, findings *finding.List,
) (*kinds.Object, Spec) {
	var noSpec Spec
	object, err := resolver.Get(kind, name)
	if err != nil {
		findings.AddMissing(field, fmt.Sprintf("the %s %q cannot be read: %v", kind.Kind, name, err),
			"create it in this namespace")
		return nil, noSpec
	}

	var specFindings finding.List
	spec, isDecoded := decode.JSON[Spec](object.Spec, "spec", &specFindings)
	if !isDecoded {
		findings.AddMissing(field,
			fmt.Sprintf("the %s %q has a fault in %s", kind.Kind, name, specFindings.Errors()[0].Field), "correct it")
		return nil, noSpec
	}
	return object, spec
}
