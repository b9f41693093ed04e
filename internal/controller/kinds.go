package controller

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// builtin is a kind that is not Stoker's, and of which only the metadata is read.
type builtin schema.GroupVersionKind

var (
	podKind        = builtin(corev1.SchemeGroupVersion.WithKind("Pod"))
	namespaceKind  = builtin(corev1.SchemeGroupVersion.WithKind("Namespace"))
	accountKind    = builtin(corev1.SchemeGroupVersion.WithKind("ServiceAccount"))
	quotaKind      = builtin(corev1.SchemeGroupVersion.WithKind("ResourceQuota"))
	budgetKind     = builtin(policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"))
	configMapKind  = builtin(corev1.SchemeGroupVersion.WithKind("ConfigMap"))
	serviceKind    = builtin(corev1.SchemeGroupVersion.WithKind("Service"))
	claimKind      = builtin(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"))
	ingressKind    = builtin(networkingv1.SchemeGroupVersion.WithKind("Ingress"))
	deploymentKind = builtin(appsv1.SchemeGroupVersion.WithKind("Deployment"))
	replicaSetKind = builtin(appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))
	setKind        = builtin(appsv1.SchemeGroupVersion.WithKind("StatefulSet"))
	secretKind     = builtin(corev1.SchemeGroupVersion.WithKind("Secret"))
	bindingKind    = builtin(rbacv1.SchemeGroupVersion.WithKind("RoleBinding"))
)

func builtins(kinds []schema.GroupVersionKind) (all []builtin) {
	for _, kind := range kinds {
		all = append(all, builtin(kind))
	}
	return all
}

// dependentKinds returns what an attempt can have besides pods. The operator may not even watch the others.
func (o *Options) dependentKinds() []builtin {
	kinds := o.withIdentity(configMapKind, serviceKind, claimKind)
	if o.Settings.DisruptionBudgets {
		kinds = append(kinds, budgetKind)
	}
	return append(kinds, o.optionalKinds...)
}

// clusterKinds returns what a Flink cluster can have besides Deployments.
func (o *Options) clusterKinds() []builtin {
	return o.withIdentity(configMapKind, serviceKind, ingressKind)
}

func (o *Options) withIdentity(kinds ...builtin) []builtin {
	if o.Settings.Accounts.Generate {
		return append(kinds, bindingKind, accountKind)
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
