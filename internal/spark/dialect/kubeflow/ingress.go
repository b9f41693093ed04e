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
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
)

// IngressURLRemedy is the remedy to show with an error from IngressURL.
const IngressURLRemedy = "write it like {{$appName}}.spark.example.com or " +
	"https://spark.example.com/{{$appNamespace}}/{{$appName}}; {{$appId}} works too"

// placeholderPattern matches a placeholder such as {{$appName}}, and captures its name.
var placeholderPattern = regexp.MustCompile(`\{\{\s*\$(\w+)\s*}}`)

// IngressURL fills the job's name, namespace and application ID into a URL format, and parses the result. The scheme
// defaults to http. An empty format is an error.
func IngressURL(format string, job *resources.Job) (*url.URL, error) {
	if format == "" {
		return nil, errors.New("there is no format")
	}

	values := map[string]string{"appName": job.Name, "appNamespace": job.Namespace, "appId": job.Attempt.AppID()}
	text := placeholderPattern.ReplaceAllStringFunc(format, func(placeholder string) string {
		name := placeholderPattern.FindStringSubmatch(placeholder)[1]
		if value, isKnown := values[name]; isKnown {
			return value
		}
		return placeholder
	})
	if strings.Contains(text, "{{") {
		return nil, errors.New("it has a placeholder that is not known")
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}

	address, err := url.Parse(text)
	if err != nil || address.User != nil {
		return nil, errors.New("it is not the URL of a host and a path")
	}
	host := address.Hostname()
	if host != "" && len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) > 0 {
		return nil, fmt.Errorf("%q is not the name of a host", host)
	}
	return address, nil
}

// basePath returns a URL's path without a final slash. It is empty for the root of a host.
func basePath(address *url.URL) string {
	return strings.TrimSuffix(address.Path, "/")
}

// addUIProxyBase sets the properties that make the Spark UI's links work when an Ingress serves the UI under a path.
func (b *jobBuilder) addUIProxyBase(job *resources.Job) {
	address, err := IngressURL(b.settings.Ingress.URLFormat, job)
	if err != nil || basePath(address) == "" {
		return
	}
	// A remote submitter generates the application ID after the properties are fixed, so such a path is not known yet.
	if job.RemoteSubmit != nil && strings.Contains(address.Path, job.Attempt.AppID()) {
		return
	}

	b.conf.SetDefault("spark.ui.proxyBase", basePath(address))
	b.conf.SetDefault("spark.ui.proxyRedirectUri", "/")
}

// newIngress returns an Ingress that routes an address to the only port of a Service. The job's own annotations and TLS
// settings replace those in the operator's settings.
func (a *application) newIngress(
	job *resources.Job, nameSuffix string, options *v1beta2.Exposure, address *url.URL, service *corev1.Service,
) *networkingv1.Ingress {
	defaults := &a.settings.Ingress
	annotations := map[string]string{}
	if len(options.IngressAnnotations) > 0 {
		maps.Copy(annotations, options.IngressAnnotations)
	} else {
		maps.Copy(annotations, defaults.Annotations)
	}
	tls := options.IngressTLS
	if len(tls) == 0 {
		tls = defaults.TLS
	}

	path := address.Path
	if base := basePath(address); base != "" {
		// ingress-nginx strips the base path from each request, and Spark adds it to the links in each page.
		path = base + "(/|$)(.*)"
		annotations["nginx.ingress.kubernetes.io/rewrite-target"] = "/$2"
	}
	rule := networkingv1.IngressRule{Host: address.Hostname()}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
		Path:     path,
		PathType: new(networkingv1.PathTypeImplementationSpecific),
		Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
			Name: service.Name,
			Port: networkingv1.ServiceBackendPort{Number: service.Spec.Ports[0].Port},
		}},
	}}}

	ingress := &networkingv1.Ingress{
		TypeMeta: metav1.TypeMeta{APIVersion: networkingv1.SchemeGroupVersion.String(), Kind: "Ingress"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        dialect.ServiceName(job.Name, nameSuffix),
			Labels:      exposureLabels(job, nil),
			Annotations: annotations,
		},
		Spec: networkingv1.IngressSpec{TLS: tls, Rules: []networkingv1.IngressRule{rule}},
	}
	if defaults.ClassName != "" {
		ingress.Spec.IngressClassName = new(defaults.ClassName)
	}
	return ingress
}
