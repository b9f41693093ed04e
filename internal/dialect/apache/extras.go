package apache

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/spark"
)

var (
	gatewayVersion = schema.GroupVersion(gatewayv1.GroupVersion)
	httpRouteKind  = gatewayVersion.WithKind("HTTPRoute")
	grpcRouteKind  = gatewayVersion.WithKind("GRPCRoute")
	serviceKind    = corev1.SchemeGroupVersion.WithKind("Service")
)

func typeOf(kind schema.GroupVersionKind) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
}

func (t *translation) addExtras() {
	for i, spec := range t.spec.ConfigMapSpecs {
		field := dialect.Index("spec.configMapSpecs", i)
		spark.CheckMetadata(&t.findings, field, spec.Labels, spec.Annotations)
		t.addExtra(field+".name", &corev1.ConfigMap{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Labels: spec.Labels, Annotations: spec.Annotations}, Data: maps.Clone(spec.Data),
		})
	}
	t.addPolicy()
	for i := range t.spec.DriverServiceIngressList {
		t.addIngress(dialect.Index("spec.driverServiceIngressList", i), &t.spec.DriverServiceIngressList[i])
	}
	for i := range t.spec.DriverHTTPRouteList {
		t.addHTTPRoute(dialect.Index("spec.driverHttpRouteList", i), &t.spec.DriverHTTPRouteList[i])
	}
	for i := range t.spec.DriverGRPCRouteList {
		t.addGRPCRoute(dialect.Index("spec.driverGrpcRouteList", i), &t.spec.DriverGRPCRouteList[i])
	}
}

// addExtra takes the field that the object's name comes from. None gets Spark's label for the application, since the
// driver deletes what has that.
func (t *translation) addExtra(field string, object spark.Object) {
	kind, name := object.GetObjectKind().GroupVersionKind(), object.GetName()
	problems := validation.IsDNS1123Subdomain(name)
	if kind == serviceKind {
		problems = validation.IsDNS1035Label(name)
	}
	switch {
	case name == "":
		t.findings.Refuse(field, "the "+kind.Kind+" has no name", "give it one")
	case len(problems) > 0:
		t.findings.Refuse(field, fmt.Sprintf("%.80q is not a valid name for a %s", name, kind.Kind), "use lower-case letters, digits and '-'")
	case name == t.job.Attempt.AppID()+"-spark-drv-conf-map", name == t.job.Attempt.AppID()+"-driver-svc":
		t.findings.Refuse(field, fmt.Sprintf("the driver's own objects have names such as %q", name), "choose another")
	case slices.ContainsFunc(t.job.Extras, func(o spark.Object) bool { return o.GetObjectKind().GroupVersionKind() == kind && o.GetName() == name }):
		t.findings.Refuse(field, fmt.Sprintf("there would be two of the %s %q", kind.Kind, name), "rename one")
	}
	// Stoker's labels say when an object goes.
	labels := fleet.Merged(object.GetLabels(), t.ownLabels())
	maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, "stoker.dev/") })
	object.SetLabels(labels)
	t.job.Extras = append(t.job.Extras, object)
}

func (t *translation) selecting(role spark.RoleName) map[string]string {
	return map[string]string{spark.LabelAppID: t.job.Attempt.AppID(), spark.LabelRole: string(role)}
}

// addPolicy shuts the executors to all but the attempt's own pods.
func (t *translation) addPolicy() {
	own := &metav1.LabelSelector{MatchLabels: map[string]string{spark.LabelAppID: t.job.Attempt.AppID()}}
	t.job.Extras = append(t.job.Extras, &networkingv1.NetworkPolicy{
		TypeMeta: typeOf(policyKind), ObjectMeta: metav1.ObjectMeta{Name: t.job.Attempt.AppID() + "-policy", Labels: t.ownLabels()},
		Spec: admitting(t.selecting(spark.Executor), own),
	})
}

func admitting(pods map[string]string, peers ...*metav1.LabelSelector) networkingv1.NetworkPolicySpec {
	var rule networkingv1.NetworkPolicyIngressRule
	for _, peer := range peers {
		rule.From = append(rule.From, networkingv1.NetworkPolicyPeer{PodSelector: peer})
	}
	return networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: pods}, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress: []networkingv1.NetworkPolicyIngressRule{rule},
	}
}

// addService returns the Service's name and its first port.
func (t *translation) addService(field string, given *apachev1.DriverService) (name string, port int32) {
	service := &corev1.Service{
		TypeMeta:   typeOf(serviceKind),
		ObjectMeta: dialect.DecodeMetadata(&given.ServiceMetadata, field+".serviceMetadata", &t.findings),
		Spec:       dialect.DecodeField[corev1.ServiceSpec](&given.ServiceSpec, field+".serviceSpec", &t.findings),
	}
	dialect.CheckService(&service.Spec, field+".serviceSpec", &t.findings)
	if len(service.Spec.Selector) == 0 {
		service.Spec.Selector = t.selecting(spark.Driver)
	}
	t.addExtra(field+".serviceMetadata.name", service)
	if len(service.Spec.Ports) == 0 {
		t.findings.Refuse(field+".serviceSpec.ports", "the Service has no port", "give it one, as in {port: 80, targetPort: 4040}")
		return service.Name, 0
	}
	return service.Name, service.Spec.Ports[0].Port
}

func (t *translation) addIngress(field string, given *apachev1.DriverIngress) {
	service, port := t.addService(field, &given.DriverService)
	ingress := &networkingv1.Ingress{
		TypeMeta:   typeOf(ingressKind),
		ObjectMeta: dialect.DecodeMetadata(&given.IngressMetadata, field+".ingressMetadata", &t.findings),
		Spec:       dialect.DecodeField[networkingv1.IngressSpec](given.IngressSpec, field+".ingressSpec", &t.findings),
	}
	if len(ingress.Spec.Rules) == 0 {
		backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: service, Port: networkingv1.ServiceBackendPort{Number: port}}}
		ingress.Spec.Rules = []networkingv1.IngressRule{{IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
			Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypeImplementationSpecific), Backend: backend}},
		}}}}
	}
	t.addExtra(field+".ingressMetadata.name", ingress)
}

func (t *translation) addHTTPRoute(field string, given *apachev1.DriverHTTPRoute) {
	route := &gatewayv1.HTTPRoute{TypeMeta: typeOf(httpRouteKind)}
	route.Spec = dialect.DecodeField[gatewayv1.HTTPRouteSpec](given.HTTPRouteSpec, field+".httpRouteSpec", &t.findings)
	meta, backend := t.startRoute(field, ".httpRoute", &given.DriverService, &given.HTTPRouteMetadata, &route.Spec.CommonRouteSpec)
	if route.ObjectMeta = meta; len(route.Spec.Rules) == 0 {
		route.Spec.Rules = []gatewayv1.HTTPRouteRule{{
			Matches:     []gatewayv1.HTTPRouteMatch{{Path: &gatewayv1.HTTPPathMatch{Type: new(gatewayv1.PathMatchPathPrefix), Value: new("/")}}},
			BackendRefs: []gatewayv1.HTTPBackendRef{{BackendRef: backend}},
		}}
	}
	t.addExtra(field+".httpRouteMetadata.name", route)
}

func (t *translation) addGRPCRoute(field string, given *apachev1.DriverGRPCRoute) {
	route := &gatewayv1.GRPCRoute{TypeMeta: typeOf(grpcRouteKind)}
	route.Spec = dialect.DecodeField[gatewayv1.GRPCRouteSpec](given.GRPCRouteSpec, field+".grpcRouteSpec", &t.findings)
	meta, backend := t.startRoute(field, ".grpcRoute", &given.DriverService, &given.GRPCRouteMetadata, &route.Spec.CommonRouteSpec)
	if route.ObjectMeta = meta; len(route.Spec.Rules) == 0 {
		route.Spec.Rules = []gatewayv1.GRPCRouteRule{{BackendRefs: []gatewayv1.GRPCBackendRef{{BackendRef: backend}}}}
	}
	t.addExtra(field+".grpcRouteMetadata.name", route)
}

// startRoute does what both kinds of route need, and returns the route's metadata and its Service as a backend.
func (t *translation) startRoute(field, stem string, given *apachev1.DriverService, meta *runtime.RawExtension, spec *gatewayv1.CommonRouteSpec,
) (metav1.ObjectMeta, gatewayv1.BackendRef) {
	service, port := t.addService(field, given)
	if len(spec.ParentRefs) == 0 {
		t.findings.Refuse(field+stem+"Spec.parentRefs", "the route names no Gateway", "name one, as in [{name: public}]")
	}
	return dialect.DecodeMetadata(meta, field+stem+"Metadata", &t.findings),
		gatewayv1.BackendRef{BackendObjectReference: gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(service), Port: &port}}
}
