package kubeflow

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

// IngressForms says what IngressURL takes.
const IngressForms = "write it like {{$appName}}.spark.example.com or https://spark.example.com/{{$appNamespace}}/{{$appName}}; {{$appId}} works too"

var placeholder = regexp.MustCompile(`\{\{\s*\$(\w+)\s*}}`)

// IngressURL fills in the format of an Ingress's URL.
func IngressURL(format string, job *spark.Job) (*url.URL, error) {
	if format == "" {
		return nil, errors.New("there is no format")
	}
	values := map[string]string{"appName": job.Name, "appNamespace": job.Namespace, "appId": job.Attempt.AppID()}
	text := placeholder.ReplaceAllStringFunc(format, func(match string) string {
		if value, known := values[placeholder.FindStringSubmatch(match)[1]]; known {
			return value
		}
		return match
	})
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	switch {
	case strings.Contains(text, "{{"):
		return nil, errors.New("it has a placeholder that is not known")
	case err != nil, address.User != nil:
		return nil, errors.New("it is not the URL of a host and a path")
	case address.Hostname() != "" && len(validation.IsDNS1123Subdomain(strings.TrimPrefix(address.Hostname(), "*."))) > 0:
		return nil, fmt.Errorf("%q is not the name of a host", address.Hostname())
	}
	return address, nil
}

func subPath(address *url.URL) string { return strings.TrimSuffix(address.Path, "/") }

// addProxyBase tells a UI that is served under a path where its links lead.
func (t *translation) addProxyBase(job *spark.Job) {
	address, err := IngressURL(t.settings.Ingress.URLFormat, job)
	if err != nil || subPath(address) == "" {
		return
	}
	// A submitter makes the id up, after the properties are fixed.
	if job.Delegation != nil && strings.Contains(address.Path, job.Attempt.AppID()) {
		return
	}
	for key, value := range map[string]string{"spark.ui.proxyBase": subPath(address), "spark.ui.proxyRedirectUri": "/"} {
		if !t.conf.Has(key) {
			t.conf.SetGiven(key, value, "")
		}
	}
}

// ingress leads to a Service's one port. A job's own annotations and certificates replace the install's.
func (a *application) ingress(job *spark.Job, suffix string, options *v1beta2.Exposure, address *url.URL, service *corev1.Service) *networkingv1.Ingress {
	settings := &a.settings.Ingress
	annotations, certificates, path := map[string]string{}, options.IngressTLS, address.Path
	if maps.Copy(annotations, options.IngressAnnotations); len(annotations) == 0 {
		maps.Copy(annotations, settings.Annotations)
	}
	if len(certificates) == 0 {
		certificates = settings.TLS
	}
	if subPath(address) != "" {
		// ingress-nginx takes the path off, and Spark puts it back in its links.
		path, annotations["nginx.ingress.kubernetes.io/rewrite-target"] = subPath(address)+"(/|$)(.*)", "/$2"
	}
	backend := &networkingv1.IngressServiceBackend{Name: service.Name, Port: networkingv1.ServiceBackendPort{Number: service.Spec.Ports[0].Port}}
	route := networkingv1.HTTPIngressPath{
		Path: path, PathType: new(networkingv1.PathTypeImplementationSpecific), Backend: networkingv1.IngressBackend{Service: backend},
	}
	rule := networkingv1.IngressRule{Host: address.Hostname()}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{route}}
	ingress := &networkingv1.Ingress{
		TypeMeta:   metav1.TypeMeta{APIVersion: networkingv1.SchemeGroupVersion.String(), Kind: "Ingress"},
		ObjectMeta: metav1.ObjectMeta{Name: dialect.ServiceName(job.Name, suffix), Labels: exposedLabels(job, nil), Annotations: annotations},
		Spec:       networkingv1.IngressSpec{TLS: certificates, Rules: []networkingv1.IngressRule{rule}},
	}
	if settings.ClassName != "" {
		ingress.Spec.IngressClassName = new(settings.ClassName)
	}
	return ingress
}
