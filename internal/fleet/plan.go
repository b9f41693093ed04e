// Package fleet holds what the kinds that stand for StatefulSets share: a standalone cluster, and a history server.
//
// It is pure. Objects are rewritten only when the spec's fingerprint changes, so a newer Stoker restarts no pod.
package fleet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// Plan is what one such resource consists of.
type Plan struct {
	// Objects is nil if the spec cannot work, or not yet. What exists is then left as it is.
	Objects  []spark.Object
	Findings finding.List
	// Fingerprint identifies the spec, with all that it refers to.
	Fingerprint string
	// Refers says that that can change with no edit.
	Refers  bool
	Suspend bool
	// KeepsLegacy says that what the former operator made can run on as it is, until an edit.
	KeepsLegacy bool
	Identity    spark.Identity
	// Fields names, by StatefulSet, the field that its pods come from.
	Fields map[string]string
}

// mostSetName leaves room in a label for the hash that a StatefulSet's controller appends.
const mostSetName = 52

// Finish gives the pods their account, and every object its owner, its labels and its fingerprint.
func (p *Plan) Finish(owner *spark.Job) {
	if account := p.assignAccounts(owner.Namespace); account != nil {
		p.Objects = slices.Insert(p.Objects, 0, spark.Object(account))
	}
	for _, object := range p.Objects {
		owner.ClaimObject(object)
		fingerprint := p.Fingerprint
		switch o := object.(type) {
		case *corev1.ServiceAccount:
			fingerprint = Digest(o.Annotations)
		case *corev1.Service:
			p.checkName(o.Name, len(validation.IsDNS1035Label(o.Name)) == 0)
		case *appsv1.StatefulSet:
			p.checkName(o.Name, len(o.Name) <= mostSetName)
			o.Spec.Template.Labels = Merged(o.Spec.Template.Labels, owner.Labels)
			// A Service named spark-master would otherwise set SPARK_MASTER_PORT to a URL.
			o.Spec.Template.Spec.EnableServiceLinks = cmp.Or(o.Spec.Template.Spec.EnableServiceLinks, new(false))
		}
		Stamp(object, fingerprint)
	}
	if len(p.Findings.Errors()) > 0 || p.Findings.Summary(finding.Missing) != "" {
		p.Objects = nil
	}
}

func (p *Plan) checkName(name string, isValid bool) {
	if !isValid && !slices.ContainsFunc(p.Findings, func(f finding.Finding) bool { return f.Field == "metadata.name" }) {
		p.Findings.Refuse("metadata.name", fmt.Sprintf("%q would not be a valid name", name),
			fmt.Sprintf("start with a letter, use no dots, and keep that within %d characters", mostSetName))
	}
}

// assignAccounts returns the resource's own account, if any pod gets that. It has no role, and no pod gets its token.
func (p *Plan) assignAccounts(namespace string) (own *corev1.ServiceAccount) {
	identity := &p.Identity
	for _, set := range p.Sets() {
		pod := &set.Spec.Template.Spec
		if named := cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount); named != "" {
			identity.CheckName(&p.Findings, p.Fields[set.Name]+".spec.serviceAccountName", namespace, named)
		} else if identity.Generate {
			own = &corev1.ServiceAccount{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
				ObjectMeta: metav1.ObjectMeta{Name: identity.OwnAccount, Annotations: maps.Clone(identity.OwnAnnotations)},
			}
			pod.ServiceAccountName, pod.AutomountServiceAccountToken = own.Name, cmp.Or(pod.AutomountServiceAccountToken, new(false))
			// A cloud's webhook reads the account's annotations as it admits a pod.
			RollOn(&set.Spec.Template, identity.OwnAnnotations)
		}
	}
	if own != nil {
		spark.CheckMetadata(&p.Findings, identity.AnnotationsField, nil, identity.OwnAnnotations)
		identity.CheckAnnotations(&p.Findings, identity.AnnotationsField, namespace, identity.OwnAnnotations)
	} else if len(identity.OwnAnnotations) > 0 && len(p.Objects) > 0 {
		p.Findings.Warn(identity.AnnotationsField, "no pod gets an account of its own, so this has no effect", "annotate the account that they run under")
	}
	return own
}

// Sets returns the StatefulSets.
func (p *Plan) Sets() (sets []*appsv1.StatefulSet) {
	for _, object := range p.Objects {
		if set, isSet := object.(*appsv1.StatefulSet); isSet {
			sets = append(sets, set)
		}
	}
	return sets
}

// Autoscaler returns the one that sets the replicas of a StatefulSet, or nil.
func (p *Plan) Autoscaler(set string) *autoscalingv2.HorizontalPodAutoscaler {
	for _, object := range p.Objects {
		if scaler, scales := object.(*autoscalingv2.HorizontalPodAutoscaler); scales && scaler.Spec.ScaleTargetRef.Name == set {
			return scaler
		}
	}
	return nil
}

// RollOn has the pods replaced whenever those entries change.
func RollOn(template *corev1.PodTemplateSpec, entries map[string]string) {
	if len(entries) > 0 {
		const key = commonv1.AnnotationConfiguration
		metav1.SetMetaDataAnnotation(&template.ObjectMeta, key, strings.TrimSpace(template.Annotations[key]+" "+Digest(entries)))
	}
}

// Digest identifies a map.
func Digest(entries map[string]string) string {
	sum := sha256.Sum256([]byte(spark.PropertiesText(entries)))
	return fmt.Sprintf("%x", sum[:8])
}

// Merged returns a new map, in which a later layer wins.
func Merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// RunClass has a container run one of Spark's daemons in the foreground, wherever its image keeps Spark.
func RunClass(container *corev1.Container, class string, args ...string) {
	container.Command = []string{"bash", "-c", `exec "${SPARK_HOME:-/opt/spark}/bin/spark-class" "$@"`, "spark-class"}
	container.Args = append([]string{class}, args...)
}

// Listens returns a probe that passes while a port takes connections.
func Listens(port int32) *corev1.Probe {
	return &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}}, PeriodSeconds: 3}
}
