// Package stateful plans the objects and computes the status of the stateful kinds: those that run as StatefulSets,
// such as a standalone Spark cluster or a history server. It does no I/O.
//
// An object is updated only when the spec's fingerprint changes, so upgrading Stoker restarts no pod.
package stateful

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/resources"
)

// Plan is the desired state of one resource of a stateful kind.
type Plan struct {
	// Objects is nil if the spec is invalid or refers to a missing object. Existing objects are then left unchanged.
	Objects  []resources.Object
	Findings finding.List
	// Fingerprint identifies the spec, together with the objects that it refers to.
	Fingerprint string
	// HasReferences is true if the spec refers to other objects, so that Fingerprint can change without an edit.
	HasReferences bool
	Suspend       bool
	// KeepsPreviousOperatorObjects is true if the objects that the previous operator created may stay unchanged until the
	// next edit.
	KeepsPreviousOperatorObjects bool
	Identity                     resources.Identity
	// TemplateFields maps each StatefulSet's name to the manifest field that its pod template comes from.
	TemplateFields map[string]string
}

// maxStatefulSetNameLength leaves room in a label value for the hash that the StatefulSet controller appends.
const maxStatefulSetNameLength = 52

// Complete gives the pods their ServiceAccount, gives every object the owner's namespace, labels and owner reference
// and a fingerprint, and validates the names. It drops the objects if the findings contain an error or a missing
// reference.
func (p *Plan) Complete(owner *resources.Job) {
	if serviceAccount := p.assignServiceAccounts(owner.Namespace); serviceAccount != nil {
		p.Objects = slices.Insert(p.Objects, 0, resources.Object(serviceAccount))
	}

	for _, object := range p.Objects {
		owner.SetObjectOwnership(object)
		fingerprint := p.Fingerprint
		switch typed := object.(type) {
		case *corev1.ServiceAccount:
			fingerprint = Digest(typed.Annotations)
		case *corev1.Service:
			if len(validation.IsDNS1035Label(typed.Name)) > 0 {
				p.rejectName(typed.Name)
			}
		case *appsv1.StatefulSet:
			if len(typed.Name) > maxStatefulSetNameLength {
				p.rejectName(typed.Name)
			}
			completePodTemplate(&typed.Spec.Template, owner.Labels)
		}
		objectmeta.SetFingerprint(object, fingerprint)
	}

	if len(p.Findings.Errors()) > 0 || p.Findings.Summary(finding.Missing) != "" {
		p.Objects = nil
	}
}

func completePodTemplate(template *corev1.PodTemplateSpec, labels map[string]string) {
	template.Labels = objectmeta.MergeMaps(template.Labels, labels)
	// With service links, a Service named spark-master would set SPARK_MASTER_PORT to a URL.
	if template.Spec.EnableServiceLinks == nil {
		template.Spec.EnableServiceLinks = new(false)
	}
}

// rejectName adds an error for an invalid object name, unless metadata.name has a finding already.
func (p *Plan) rejectName(name string) {
	const field = "metadata.name"
	if slices.ContainsFunc(p.Findings, func(f finding.Finding) bool { return f.Field == field }) {
		return
	}
	p.Findings.AddError(field, fmt.Sprintf("%q would not be a valid name", name),
		fmt.Sprintf("start with a letter, use no dots, and keep that within %d characters", maxStatefulSetNameLength))
}

// assignServiceAccounts gives a generated ServiceAccount to the pods that name none, and returns it. It returns nil if
// no pod gets it. That ServiceAccount has no permissions, and by default its token is not mounted.
func (p *Plan) assignServiceAccounts(namespace string) *corev1.ServiceAccount {
	identity := &p.Identity
	isGenerated := false
	for _, set := range p.StatefulSets() {
		pod := &set.Spec.Template.Spec
		if name := cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount); name != "" {
			identity.CheckName(&p.Findings, p.TemplateFields[set.Name]+".spec.serviceAccountName", namespace, name)
			continue
		}
		if !identity.Generate {
			continue
		}

		isGenerated = true
		pod.ServiceAccountName = identity.ServiceAccountName
		if pod.AutomountServiceAccountToken == nil {
			pod.AutomountServiceAccountToken = new(false)
		}
		// A cloud provider's webhook reads the ServiceAccount's annotations only when it admits a pod.
		RestartPodsOnChange(&set.Spec.Template, identity.ServiceAccountAnnotations)
	}

	if !isGenerated {
		if len(identity.ServiceAccountAnnotations) > 0 && len(p.Objects) > 0 {
			p.Findings.AddWarning(identity.AnnotationsField,
				"no pod gets a generated ServiceAccount, so this has no effect",
				"annotate the ServiceAccount that the pods run under")
		}
		return nil
	}

	objectmeta.CheckMetadata(&p.Findings, identity.AnnotationsField, nil, identity.ServiceAccountAnnotations)
	identity.CheckAnnotations(&p.Findings, identity.AnnotationsField, namespace, identity.ServiceAccountAnnotations)
	return &corev1.ServiceAccount{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        identity.ServiceAccountName,
			Annotations: maps.Clone(identity.ServiceAccountAnnotations),
		},
	}
}

// StatefulSets returns the StatefulSets among the plan's objects.
func (p *Plan) StatefulSets() []*appsv1.StatefulSet {
	var statefulSets []*appsv1.StatefulSet
	for _, object := range p.Objects {
		if set, ok := object.(*appsv1.StatefulSet); ok {
			statefulSets = append(statefulSets, set)
		}
	}
	return statefulSets
}

// Autoscaler returns the plan's HorizontalPodAutoscaler for a StatefulSet, or nil.
func (p *Plan) Autoscaler(statefulSetName string) *autoscalingv2.HorizontalPodAutoscaler {
	for _, object := range p.Objects {
		autoscaler, ok := object.(*autoscalingv2.HorizontalPodAutoscaler)
		if ok && autoscaler.Spec.ScaleTargetRef.Name == statefulSetName {
			return autoscaler
		}
	}
	return nil
}
