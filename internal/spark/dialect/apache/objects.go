package apache

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// The kinds of the objects that this dialect builds.
var (
	serviceKind          = corev1.SchemeGroupVersion.WithKind("Service")
	configMapKind        = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	statefulSetKind      = appsv1.SchemeGroupVersion.WithKind("StatefulSet")
	networkPolicyKind    = networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy")
	ingressKind          = networkingv1.SchemeGroupVersion.WithKind("Ingress")
	autoscalerKind       = autoscalingv2.SchemeGroupVersion.WithKind("HorizontalPodAutoscaler")
	disruptionBudgetKind = policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget")
	httpRouteKind        = schema.GroupVersion(gatewayv1.GroupVersion).WithKind("HTTPRoute")
	grpcRouteKind        = schema.GroupVersion(gatewayv1.GroupVersion).WithKind("GRPCRoute")
)

func typeMeta(kind schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

// newNetworkPolicy returns a NetworkPolicy under which the pods with podLabels accept traffic only from pods that have
// one of the sets of peerLabels.
func newNetworkPolicy(
	metadata metav1.ObjectMeta, podLabels map[string]string, peerLabels ...map[string]string,
) *networkingv1.NetworkPolicy {
	var rule networkingv1.NetworkPolicyIngressRule
	for _, peer := range peerLabels {
		selector := &metav1.LabelSelector{MatchLabels: peer}
		rule.From = append(rule.From, networkingv1.NetworkPolicyPeer{PodSelector: selector})
	}

	return &networkingv1.NetworkPolicy{
		TypeMeta:   typeMeta(networkPolicyKind),
		ObjectMeta: metadata,
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: podLabels},
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress:     []networkingv1.NetworkPolicyIngressRule{rule},
		},
	}
}
