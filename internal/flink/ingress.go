package flink

import (
	"regexp"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

var (
	namePlaceholder      = regexp.MustCompile(`(?i)\{\{name}}`)
	namespacePlaceholder = regexp.MustCompile(`(?i)\{\{namespace}}`)
	scheme               = regexp.MustCompile(`^https?://`)
)

// buildIngress returns one with a resource's name that leads to a cluster's REST API, or nil.
func buildIngress(settings *dialect.Settings, findings *finding.List, spec *v1beta1.IngressSpec, owner *dialect.Object, cluster string, port int32,
) *networkingv1.Ingress {
	if spec == nil {
		return nil
	}
	if !(reader{defaultsOf(settings, "", 0), findings}).flag(keyManageIngress, true) {
		findings.Warn("spec.ingress", "this install creates no Ingresses", "create one for the Service "+RESTService(cluster))
		return nil
	}
	address := namespacePlaceholder.ReplaceAllLiteralString(namePlaceholder.ReplaceAllLiteralString(spec.Template, owner.Name), owner.Namespace)
	host, path, hasPath := strings.Cut(scheme.ReplaceAllString(address, ""), "/")
	if hasPath {
		path = "/" + path
	}
	if host == "" && !hasPath || host != "" && len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) > 0 {
		findings.Refuse("spec.ingress.template", quoted(spec.Template)+" gives no valid host or path",
			"write it like {{name}}.example.com or /{{namespace}}/{{name}}")
	}
	spark.CheckMetadata(findings, "spec.ingress", spec.Labels, spec.Annotations)

	backend := networkingv1.IngressBackend{
		Service: &networkingv1.IngressServiceBackend{Name: RESTService(cluster), Port: networkingv1.ServiceBackendPort{Number: port}},
	}
	paths := []networkingv1.HTTPIngressPath{{Path: path, PathType: new(networkingv1.PathTypeImplementationSpecific), Backend: backend}}
	ingress := &networkingv1.Ingress{
		TypeMeta: metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "Ingress"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: owner.Namespace, Name: owner.Name, Labels: merged(spec.Labels, map[string]string{"component": "ingress"}), Annotations: spec.Annotations,
		},
		Spec: networkingv1.IngressSpec{TLS: spec.TLS, Rules: []networkingv1.IngressRule{
			{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{Paths: paths}}},
		}},
	}
	if spec.ClassName != "" {
		ingress.Spec.IngressClassName = &spec.ClassName
	}
	return ingress
}
