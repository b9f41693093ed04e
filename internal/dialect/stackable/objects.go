package stackable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// selectorOf keeps the labels that no edit changes.
func selectorOf(labels map[string]string) map[string]string {
	selector := maps.Clone(labels)
	delete(selector, v1alpha1.LabelVersion)
	delete(selector, v1alpha1.LabelManagedBy)
	return selector
}

func portOf(name string, number int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Port: number, TargetPort: intstr.FromInt32(number), Protocol: corev1.ProtocolTCP}
}

func newService(name string, labels map[string]string, ports []corev1.ServicePort) *corev1.Service {
	return &corev1.Service{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(labels)},
		Spec: corev1.ServiceSpec{Selector: selectorOf(labels), Ports: slices.Clone(ports)},
	}
}

var serviceTypes = map[string]corev1.ServiceType{
	"": corev1.ServiceTypeClusterIP, "cluster-internal": corev1.ServiceTypeClusterIP,
	"external-unstable": corev1.ServiceTypeNodePort, "external-stable": corev1.ServiceTypeLoadBalancer,
}

func serviceType(listener v1alpha1.Listener, field string, findings *finding.List) corev1.ServiceType {
	kind, known := serviceTypes[listener.ListenerClass]
	if !known {
		findings.Warn(field+".listenerClass", fmt.Sprintf("only Stackable's listener operator knows %.80q, so the Service is a ClusterIP", listener.ListenerClass),
			"write external-unstable or external-stable, or shape the Service in objectOverrides")
	}
	return cmp.Or(kind, corev1.ServiceTypeClusterIP)
}

// spread prefers a node that has no other pod of the role, unless the role says otherwise.
func (p *pod) spread() {
	spec, peers := &p.template.Spec, selectorOf(p.template.Labels)
	delete(peers, v1alpha1.LabelRoleGroup)
	spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
	spec.Affinity.PodAntiAffinity = cmp.Or(spec.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
			Weight: 70, PodAffinityTerm: corev1.PodAffinityTerm{LabelSelector: &metav1.LabelSelector{MatchLabels: peers}, TopologyKey: corev1.LabelHostname},
		}},
	})
}

// override merges each part into the object of its kind and name. One that has none is most likely for a Listener.
func override[T spark.Object](objects []T, parts []runtime.RawExtension, findings *finding.List) {
	for i, part := range parts {
		field := dialect.Index("spec.objectOverrides", i)
		target, _ := dialect.Decode[metav1.PartialObjectMetadata](part.Raw, field, new(finding.List))
		at := slices.IndexFunc(objects, func(o T) bool {
			return o.GetObjectKind().GroupVersionKind().Kind == target.Kind && o.GetName() == target.Name
		})
		if at < 0 {
			findings.Warn(field, fmt.Sprintf("Stoker makes no %.40s %.80q, so this is ignored", target.Kind, target.Name), "see `stoker render` for what it makes")
			continue
		}
		kind := objects[at].GetObjectKind().GroupVersionKind()
		merged := reread(objects[at], patch(field, encode(objects[at]), part.Raw, objects[at], findings), field, findings)
		if merged.GetName() != target.Name {
			findings.Refuse(field, "an object cannot be taken away", "remove the directive")
			continue
		}
		if service, isService := spark.Object(merged).(*corev1.Service); isService {
			dialect.CheckService(&service.Spec, field+".spec", findings)
		}
		merged.GetObjectKind().SetGroupVersionKind(kind)
		objects[at] = merged
	}
}

// reread returns a new object of the same type, or the old one if the text does not fit that.
func reread[T spark.Object](old T, text json.RawMessage, field string, findings *finding.List) T {
	var object spark.Object
	var decoded bool
	switch spark.Object(old).(type) {
	case *corev1.Service:
		object, decoded = dialect.Decode[*corev1.Service](text, field, findings)
	case *corev1.ConfigMap:
		object, decoded = dialect.Decode[*corev1.ConfigMap](text, field, findings)
	case *appsv1.StatefulSet:
		object, decoded = dialect.Decode[*appsv1.StatefulSet](text, field, findings)
	case *policyv1.PodDisruptionBudget:
		object, decoded = dialect.Decode[*policyv1.PodDisruptionBudget](text, field, findings)
	}
	if same, isSame := object.(T); decoded && isSame {
		return same
	}
	return old
}
