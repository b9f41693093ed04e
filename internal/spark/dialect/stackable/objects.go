package stackable

import (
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
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
)

func tcpPort(name string, number int32) corev1.ServicePort {
	return corev1.ServicePort{
		Name:       name,
		Port:       number,
		TargetPort: intstr.FromInt32(number),
		Protocol:   corev1.ProtocolTCP,
	}
}

// newService returns a Service that has the given labels, and selects the pods with the same labels.
func newService(name string, labels map[string]string, ports []corev1.ServicePort) *corev1.Service {
	return &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(labels)},
		Spec:       corev1.ServiceSpec{Selector: selectorLabels(labels), Ports: slices.Clone(ports)},
	}
}

// serviceTypeOfListener returns the type of Service that is equivalent to one of Stackable's built-in ListenerClasses.
func serviceTypeOfListener(listener v1alpha1.Listener, field string, findings *finding.List) corev1.ServiceType {
	switch class := listener.ListenerClass; class {
	case "", "cluster-internal":
		return corev1.ServiceTypeClusterIP
	case "external-unstable":
		return corev1.ServiceTypeNodePort
	case "external-stable":
		return corev1.ServiceTypeLoadBalancer
	default:
		findings.AddWarning(field+".listenerClass",
			fmt.Sprintf("only Stackable's listener operator knows %.80q, so the Service is a ClusterIP", class),
			"write external-unstable or external-stable, or shape the Service in objectOverrides")
		return corev1.ServiceTypeClusterIP
	}
}

// applyObjectOverrides merges each item of spec.objectOverrides into the object of the same kind and name. An item that
// matches no object gets only a warning, because it is most likely meant for a Listener, which Stoker does not create.
func applyObjectOverrides[T resources.Object](objects []T, overrides []runtime.RawExtension, findings *finding.List) {
	for i, override := range overrides {
		field := fieldpath.Index("spec.objectOverrides", i)
		target, _ := decode.JSON[metav1.PartialObjectMetadata](override.Raw, field, new(finding.List))
		index := slices.IndexFunc(objects, func(object T) bool {
			return object.GetObjectKind().GroupVersionKind().Kind == target.Kind && object.GetName() == target.Name
		})
		if index < 0 {
			findings.AddWarning(field,
				fmt.Sprintf("Stoker makes no %.40s %.80q, so this is ignored", target.Kind, target.Name),
				"see `stoker render` for what it makes")
			continue
		}

		original := objects[index]
		mergedJSON := strategicMerge(field, encode(original), override.Raw, original, findings)
		merged := decodeLike(original, mergedJSON, field, findings)
		if merged.GetName() != target.Name {
			findings.AddError(field, "an override cannot delete an object", "remove the $patch directive")
			continue
		}
		if service, isService := resources.Object(merged).(*corev1.Service); isService {
			dialect.CheckService(&service.Spec, field+".spec", findings)
		}
		merged.GetObjectKind().SetGroupVersionKind(original.GetObjectKind().GroupVersionKind())
		objects[index] = merged
	}
}

// decodeLike decodes JSON into a new object of the same type as original. It returns original if decoding fails.
func decodeLike[T resources.Object](original T, raw json.RawMessage, field string, findings *finding.List) T {
	var (
		object    resources.Object
		isDecoded bool
	)
	switch resources.Object(original).(type) {
	case *corev1.Service:
		object, isDecoded = decode.JSON[*corev1.Service](raw, field, findings)
	case *corev1.ConfigMap:
		object, isDecoded = decode.JSON[*corev1.ConfigMap](raw, field, findings)
	case *appsv1.StatefulSet:
		object, isDecoded = decode.JSON[*appsv1.StatefulSet](raw, field, findings)
	case *policyv1.PodDisruptionBudget:
		object, isDecoded = decode.JSON[*policyv1.PodDisruptionBudget](raw, field, findings)
	}

	if typed, ok := object.(T); ok && isDecoded {
		return typed
	}
	return original
}
