package controller

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// builtin is one of Kubernetes' own kinds, of which only the metadata is read.
type builtin schema.GroupVersionKind

var (
	podKind       = builtin(corev1.SchemeGroupVersion.WithKind("Pod"))
	namespaceKind = builtin(corev1.SchemeGroupVersion.WithKind("Namespace"))
	accountKind   = builtin(corev1.SchemeGroupVersion.WithKind("ServiceAccount"))
	quotaKind     = builtin(corev1.SchemeGroupVersion.WithKind("ResourceQuota"))
	budgetKind    = builtin(policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"))
	bindingKind   = builtin(rbacv1.SchemeGroupVersion.WithKind("RoleBinding"))
)

// dependentKinds returns what an attempt can have besides pods. The operator may not even watch the others.
func (o *Options) dependentKinds() (kinds []builtin) {
	for _, kind := range []string{"ConfigMap", "Service", "PersistentVolumeClaim"} {
		kinds = append(kinds, builtin(corev1.SchemeGroupVersion.WithKind(kind)))
	}
	if o.Settings.Accounts.Generate {
		kinds = append(kinds, bindingKind, accountKind)
	}
	if o.Settings.DisruptionBudgets {
		kinds = append(kinds, budgetKind)
	}
	return kinds
}

func (b builtin) typeMeta(suffix string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: schema.GroupVersionKind(b).GroupVersion().String(), Kind: b.Kind + suffix}
}

func (b builtin) metadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: b.typeMeta("")}
}

func (b builtin) list() *metav1.PartialObjectMetadataList {
	return &metav1.PartialObjectMetadataList{TypeMeta: b.typeMeta("List")}
}
