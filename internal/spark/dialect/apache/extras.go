package apache

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// addExtras adds the objects that are created together with the driver: the executors' NetworkPolicy, and the
// ConfigMaps, Services, Ingresses and Gateway API routes that the spec lists.
func (b *jobBuilder) addExtras() {
	for i, spec := range b.spec.ConfigMapSpecs {
		field := fieldpath.Index("spec.configMapSpecs", i)
		objectmeta.CheckMetadata(&b.findings, field, spec.Labels, spec.Annotations)
		b.addExtra(field+".name", &corev1.ConfigMap{
			TypeMeta:   typeMeta(configMapKind),
			ObjectMeta: metav1.ObjectMeta{Name: spec.Name, Labels: spec.Labels, Annotations: spec.Annotations},
			Data:       maps.Clone(spec.Data),
		})
	}
	b.addExecutorNetworkPolicy()
	for i := range b.spec.DriverServiceIngressList {
		b.addIngress(fieldpath.Index("spec.driverServiceIngressList", i), &b.spec.DriverServiceIngressList[i])
	}
	for i := range b.spec.DriverHTTPRouteList {
		b.addHTTPRoute(fieldpath.Index("spec.driverHttpRouteList", i), &b.spec.DriverHTTPRouteList[i])
	}
	for i := range b.spec.DriverGRPCRouteList {
		b.addGRPCRoute(fieldpath.Index("spec.driverGrpcRouteList", i), &b.spec.DriverGRPCRouteList[i])
	}
}

// addExtra checks an object's name, labels the object, and adds it to the job. nameField is the spec field that holds
// the name. The object does not get Spark's label for the application ID, because the driver deletes what has it.
func (b *jobBuilder) addExtra(nameField string, object resources.Object) {
	b.checkExtraName(nameField, object.GetObjectKind().GroupVersionKind(), object.GetName())

	// A user must not set Stoker's labels, because they decide when an object is garbage-collected.
	labels := objectmeta.MergeMaps(object.GetLabels(), b.operatorLabels())
	maps.DeleteFunc(labels, func(key, _ string) bool { return strings.HasPrefix(key, "stoker.dev/") })
	object.SetLabels(labels)

	b.job.ExtraObjects = append(b.job.ExtraObjects, object)
}

func (b *jobBuilder) checkExtraName(field string, kind schema.GroupVersionKind, name string) {
	validateName := validation.IsDNS1123Subdomain
	if kind == serviceKind {
		validateName = validation.IsDNS1035Label
	}
	appID := b.job.Attempt.AppID()
	isReserved := name == appID+"-spark-drv-conf-map" || name == appID+"-driver-svc"
	isDuplicate := slices.ContainsFunc(b.job.ExtraObjects, func(other resources.Object) bool {
		return other.GetObjectKind().GroupVersionKind() == kind && other.GetName() == name
	})

	switch {
	case name == "":
		b.findings.AddError(field, "the "+kind.Kind+" has no name", "give it one")
	case len(validateName(name)) > 0:
		b.findings.AddError(field, fmt.Sprintf("%.80q is not a valid name for a %s", name, kind.Kind),
			"use lower-case letters, digits and '-'")
	case isReserved:
		b.findings.AddError(field, fmt.Sprintf("the driver's own objects have names such as %q", name),
			"choose another")
	case isDuplicate:
		b.findings.AddError(field, fmt.Sprintf("there would be two of the %s %q", kind.Kind, name), "rename one")
	}
}

// roleSelector returns the labels that select the attempt's pods of one role.
func (b *jobBuilder) roleSelector(role sparkconf.Role) map[string]string {
	return map[string]string{resources.LabelAppID: b.job.Attempt.AppID(), resources.LabelRole: string(role)}
}

// addExecutorNetworkPolicy lets only the attempt's own pods connect to its executors.
func (b *jobBuilder) addExecutorNetworkPolicy() {
	appID := b.job.Attempt.AppID()
	metadata := metav1.ObjectMeta{Name: appID + "-policy", Labels: b.operatorLabels()}
	attemptPods := map[string]string{resources.LabelAppID: appID}
	b.job.ExtraObjects = append(
		b.job.ExtraObjects,
		newNetworkPolicy(metadata, b.roleSelector(sparkconf.Executor), attemptPods),
	)
}

// addService adds the Service behind an Ingress or a route. It returns the Service's name and first port.
func (b *jobBuilder) addService(field string, spec *apachev1.DriverService) (name string, port int32) {
	service := &corev1.Service{
		TypeMeta:   typeMeta(serviceKind),
		ObjectMeta: decode.Metadata(&spec.ServiceMetadata, field+".serviceMetadata", &b.findings),
		Spec:       decode.Optional[corev1.ServiceSpec](&spec.ServiceSpec, field+".serviceSpec", &b.findings),
	}
	dialect.CheckService(&service.Spec, field+".serviceSpec", &b.findings)
	if len(service.Spec.Selector) == 0 {
		service.Spec.Selector = b.roleSelector(sparkconf.Driver)
	}
	b.addExtra(field+".serviceMetadata.name", service)

	if len(service.Spec.Ports) == 0 {
		b.findings.AddError(field+".serviceSpec.ports", "the Service has no port",
			"give it one, as in {port: 80, targetPort: 4040}")
		return service.Name, 0
	}
	return service.Name, service.Spec.Ports[0].Port
}

// addIngress adds an Ingress and its Service. An Ingress without rules routes all paths to that Service.
func (b *jobBuilder) addIngress(field string, spec *apachev1.DriverIngress) {
	serviceName, port := b.addService(field, &spec.DriverService)
	ingress := &networkingv1.Ingress{
		TypeMeta:   typeMeta(ingressKind),
		ObjectMeta: decode.Metadata(&spec.IngressMetadata, field+".ingressMetadata", &b.findings),
		Spec:       decode.Optional[networkingv1.IngressSpec](spec.IngressSpec, field+".ingressSpec", &b.findings),
	}

	if len(ingress.Spec.Rules) == 0 {
		var rule networkingv1.IngressRule
		rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
			Path:     "/",
			PathType: new(networkingv1.PathTypeImplementationSpecific),
			Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
				Name: serviceName,
				Port: networkingv1.ServiceBackendPort{Number: port},
			}},
		}}}
		ingress.Spec.Rules = []networkingv1.IngressRule{rule}
	}
	b.addExtra(field+".ingressMetadata.name", ingress)
}

// addHTTPRoute adds an HTTPRoute and its Service. A route without rules sends all paths to that Service.
func (b *jobBuilder) addHTTPRoute(field string, spec *apachev1.DriverHTTPRoute) {
	route := &gatewayv1.HTTPRoute{TypeMeta: typeMeta(httpRouteKind)}
	route.Spec = decode.Optional[gatewayv1.HTTPRouteSpec](spec.HTTPRouteSpec, field+".httpRouteSpec", &b.findings)
	backend := b.addRouteBackend(field, &spec.DriverService)
	b.checkParentRefs(field+".httpRouteSpec", &route.Spec.CommonRouteSpec)
	route.ObjectMeta = decode.Metadata(&spec.HTTPRouteMetadata, field+".httpRouteMetadata", &b.findings)

	if len(route.Spec.Rules) == 0 {
		allPaths := &gatewayv1.HTTPPathMatch{Type: new(gatewayv1.PathMatchPathPrefix), Value: new("/")}
		route.Spec.Rules = []gatewayv1.HTTPRouteRule{{
			Matches:     []gatewayv1.HTTPRouteMatch{{Path: allPaths}},
			BackendRefs: []gatewayv1.HTTPBackendRef{{BackendRef: backend}},
		}}
	}
	b.addExtra(field+".httpRouteMetadata.name", route)
}

// addGRPCRoute adds a GRPCRoute and its Service. A route without rules sends all calls to that Service.
func (b *jobBuilder) addGRPCRoute(field string, spec *apachev1.DriverGRPCRoute) {
	route := &gatewayv1.GRPCRoute{TypeMeta: typeMeta(grpcRouteKind)}
	route.Spec = decode.Optional[gatewayv1.GRPCRouteSpec](spec.GRPCRouteSpec, field+".grpcRouteSpec", &b.findings)
	backend := b.addRouteBackend(field, &spec.DriverService)
	b.checkParentRefs(field+".grpcRouteSpec", &route.Spec.CommonRouteSpec)
	route.ObjectMeta = decode.Metadata(&spec.GRPCRouteMetadata, field+".grpcRouteMetadata", &b.findings)

	if len(route.Spec.Rules) == 0 {
		route.Spec.Rules = []gatewayv1.GRPCRouteRule{{BackendRefs: []gatewayv1.GRPCBackendRef{{BackendRef: backend}}}}
	}
	b.addExtra(field+".grpcRouteMetadata.name", route)
}

// addRouteBackend adds the Service behind a route, and returns a reference to the Service.
func (b *jobBuilder) addRouteBackend(field string, spec *apachev1.DriverService) gatewayv1.BackendRef {
	name, port := b.addService(field, spec)
	return gatewayv1.BackendRef{
		BackendObjectReference: gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(name), Port: &port},
	}
}

func (b *jobBuilder) checkParentRefs(field string, spec *gatewayv1.CommonRouteSpec) {
	if len(spec.ParentRefs) == 0 {
		b.findings.AddError(field+".parentRefs", "the route names no Gateway", "name one, as in [{name: public}]")
	}
}
