package resources

import (
	"regexp"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
)

var (
	namePlaceholder      = regexp.MustCompile(`(?i)\{\{name}}`)
	namespacePlaceholder = regexp.MustCompile(`(?i)\{\{namespace}}`)
	schemePrefix         = regexp.MustCompile(`^https?://`)
	portSuffix           = regexp.MustCompile(`:\d*$`)
)

// IngressBackend is the cluster to whose REST Service an Ingress leads.
type IngressBackend struct {
	Cluster string
	Port    int32
}

// BuildIngress returns an Ingress that is named after its owner. It returns nil if the spec is nil, or if this install
// creates no Ingresses.
func BuildIngress(
	settings *kinds.Settings, findings *finding.List, spec *v1beta1.IngressSpec, owner *kinds.Object, to IngressBackend,
) *networkingv1.Ingress {
	if spec == nil {
		return nil
	}
	serviceName := RESTServiceName(to.Cluster)
	if !flinkconfig.GeneralDefaults(settings).Reader(findings).Bool(flinkconfig.KeyManageIngress, true) {
		findings.AddWarning("spec.ingress", "this install creates no Ingresses", "create one for the Service "+serviceName)
		return nil
	}

	host, urlPath, isValid := expandIngressTemplate(spec.Template, owner)
	if !isValid {
		findings.AddError("spec.ingress.template", flinkconfig.Quote(spec.Template)+" gives no valid host or path",
			"write it like {{name}}.example.com or /{{namespace}}/{{name}}")
	}
	objectmeta.CheckMetadata(findings, "spec.ingress", spec.Labels, spec.Annotations)

	rule := networkingv1.IngressRule{Host: host}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
		Path:     urlPath,
		PathType: new(networkingv1.PathTypeImplementationSpecific),
		Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
			Name: serviceName,
			Port: networkingv1.ServiceBackendPort{Number: to.Port},
		}},
	}}}
	ingress := &networkingv1.Ingress{
		TypeMeta: metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "Ingress"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   owner.Namespace,
			Name:        owner.Name,
			Labels:      mergeMaps(spec.Labels, map[string]string{"component": "ingress"}),
			Annotations: spec.Annotations,
		},
		Spec: networkingv1.IngressSpec{TLS: spec.TLS, Rules: []networkingv1.IngressRule{rule}},
	}
	if spec.ClassName != "" {
		ingress.Spec.IngressClassName = &spec.ClassName
	}
	return ingress
}

// expandIngressTemplate fills in the placeholders of spec.ingress.template. The template's scheme and port are dropped,
// because an Ingress rule has neither.
func expandIngressTemplate(template string, owner *kinds.Object) (host, urlPath string, isValid bool) {
	address := namePlaceholder.ReplaceAllLiteralString(template, owner.Name)
	address = namespacePlaceholder.ReplaceAllLiteralString(address, owner.Namespace)
	address = schemePrefix.ReplaceAllString(address, "")

	host, urlPath, hasPath := strings.Cut(address, "/")
	host = portSuffix.ReplaceAllString(host, "")
	if hasPath {
		urlPath = "/" + urlPath
	}
	if host == "" {
		return host, urlPath, hasPath
	}
	return host, urlPath, len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) == 0
}

// PrefixIngressTemplate returns an Ingress template whose host or path starts with the prefix. It reports false for a
// path that holds the resource's name, which needs no prefix to be unique.
func PrefixIngressTemplate(template, prefix string) (string, bool) {
	if !strings.HasPrefix(template, "/") {
		return prefix + "-" + schemePrefix.ReplaceAllString(template, ""), true
	}
	if namePlaceholder.MatchString(template) {
		return template, false
	}
	return "/" + prefix + template, true
}
