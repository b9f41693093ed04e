package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
)

// checkLeftovers looks for the Deployments and webhook configurations of previous operators whose API Stoker serves.
func (c *checker) checkLeftovers(ctx context.Context, previousOperators []jobclient.PreviousOperator) error {
	for _, previous := range previousOperators {
		if c.isAPIServed(previous.API) {
			c.report(Warning,
				fmt.Sprintf("%s/%s, the previous operator for the API %s, still runs",
					previous.Namespace, previous.Name, previous.API),
				"remove it, or make sure that no namespace is watched by both")
		}
	}

	admission := c.cluster.Core.AdmissionregistrationV1()
	mutating, err := admission.MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, item := range mutating.Items {
		if len(item.Webhooks) > 0 && c.isPreviousWebhook(item.Webhooks[0].Name) {
			c.reportPreviousWebhook(ctx, "mutatingwebhookconfiguration", item.Name, item.Webhooks[0].ClientConfig.Service)
		}
	}

	validating, err := admission.ValidatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, item := range validating.Items {
		if len(item.Webhooks) > 0 && c.isPreviousWebhook(item.Webhooks[0].Name) {
			c.reportPreviousWebhook(ctx, "validatingwebhookconfiguration", item.Name, item.Webhooks[0].ClientConfig.Service)
		}
	}

	c.reportOKIfNoResults("nothing of a previous operator is left")
	return nil
}

// isAPIServed reports whether an installation of Stoker serves the named API.
func (c *checker) isAPIServed(api string) bool {
	for i := range c.operators {
		for _, kind := range c.operators[i].Kinds {
			if kind.API.Name == api {
				return true
			}
		}
	}
	return false
}

// isPreviousWebhook reports whether the named webhook belongs to a previous operator whose API Stoker serves.
func (c *checker) isPreviousWebhook(webhookName string) bool {
	return slices.ContainsFunc(registry.APIs(), func(api *kinds.API) bool {
		suffix := api.PreviousWebhookSuffix
		return suffix != "" && strings.HasSuffix(webhookName, suffix) && c.isAPIServed(api.Name)
	})
}

// reportPreviousWebhook reports a previous operator's webhook configuration. It is an error if its Service is gone.
func (c *checker) reportPreviousWebhook(ctx context.Context, kind, name string, service *admissionv1.ServiceReference) {
	level := Warning
	effect := "still exists, and acts on the jobs of the namespaces that it selects"
	if service != nil {
		_, err := c.cluster.Core.CoreV1().Services(service.Namespace).Get(ctx, service.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			level = Error
			effect = "calls a Service that no longer exists, and so blocks the requests that it selects"
		}
	}

	c.report(level, fmt.Sprintf("the previous operator's %s %s %s", kind, name, effect),
		fmt.Sprintf("`kubectl delete %s %s` once that operator has no jobs", kind, name))
}
