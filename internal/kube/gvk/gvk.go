// Package gvk names the built-in kinds that Stoker reads, and makes the empty objects that a client needs to read
// only their metadata.
package gvk

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The built-in kinds.
var (
	ConfigMap             = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	Namespace             = corev1.SchemeGroupVersion.WithKind("Namespace")
	PersistentVolumeClaim = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
	Pod                   = corev1.SchemeGroupVersion.WithKind("Pod")
	ResourceQuota         = corev1.SchemeGroupVersion.WithKind("ResourceQuota")
	Secret                = corev1.SchemeGroupVersion.WithKind("Secret")
	Service               = corev1.SchemeGroupVersion.WithKind("Service")
	ServiceAccount        = corev1.SchemeGroupVersion.WithKind("ServiceAccount")
	Deployment            = appsv1.SchemeGroupVersion.WithKind("Deployment")
	ReplicaSet            = appsv1.SchemeGroupVersion.WithKind("ReplicaSet")
	StatefulSet           = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	Job                   = batchv1.SchemeGroupVersion.WithKind("Job")
	Ingress               = networkingv1.SchemeGroupVersion.WithKind("Ingress")
	PodDisruptionBudget   = policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget")
	RoleBinding           = rbacv1.SchemeGroupVersion.WithKind("RoleBinding")
)

// TypeMeta returns the apiVersion and kind of an object of that kind.
func TypeMeta(kind schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

// Metadata returns an empty object into which a client reads the metadata of an object of that kind.
func Metadata(kind schema.GroupVersionKind) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: TypeMeta(kind)}
}

// MetadataList returns an empty list into which a client reads the metadata of objects of that kind.
func MetadataList(kind schema.GroupVersionKind) *metav1.PartialObjectMetadataList {
	return &metav1.PartialObjectMetadataList{TypeMeta: TypeMeta(kind.GroupVersion().WithKind(kind.Kind + "List"))}
}

// KindOf returns the kind in an object's TypeMeta, such as "Service".
func KindOf(object runtime.Object) string { return object.GetObjectKind().GroupVersionKind().Kind }
