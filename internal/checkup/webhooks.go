package checkup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/view"
)

// probes holds specs that a CRD admits and the webhook refuses.
var probes = map[*dialect.Kind]string{
	kubeflow.SparkApplication:  `{"type": "Scala", "sparkVersion": "1.0", "mainApplicationFile": "none", "driver": {}, "executor": {}}`,
	apache.SparkApplication:    `{"runtimeVersions": {"sparkVersion": "1.0"}}`,
	stackable.SparkApplication: `{"mode": "cluster", "mainApplicationFile": "none", "sparkImage": {"productVersion": "1.0"}}`,
	flink.Deployment:           `{"flinkVersion": "v1_20"}`,
}

const ourHooks = ".stoker.dev"

// checkWebhook tries it with a dry run. It fails open, so nothing else would show that the API server cannot reach it.
func (c *checkup) checkWebhook(ctx context.Context, operator *view.Operator) error {
	all, err := c.cluster.Core.AdmissionregistrationV1().ValidatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(operator.Kinds, func(kind *dialect.Kind) bool { return probes[kind] != "" })
	if at < 0 || !slices.ContainsFunc(all.Items, func(found admissionv1.ValidatingWebhookConfiguration) bool { return found.Name == operator.Instance }) {
		c.say(OK, fmt.Sprintf("%s has none, so a bad job fails in its status", operator), "")
		return nil
	}
	namespace, err := c.watchedNamespace(ctx, operator)
	if err != nil || namespace == "" {
		return err
	}
	kind := operator.Kinds[at]
	probe := &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "stoker-check-"}, Spec: []byte(probes[kind])}
	switch _, err := c.cluster.Create(ctx, kind, probe, client.DryRunAll); {
	case err == nil:
		c.say(Error, fmt.Sprintf("the webhook of %s lets a bad job through, so the API server does not reach it", operator),
			"see that its pod is ready, and that the control plane may connect to its port")
	case strings.Contains(err.Error(), ourHooks+`" denied`):
		c.say(OK, fmt.Sprintf("the webhook of %s refuses a bad job", operator), "")
	default:
		return err
	}
	return nil
}

// watchedNamespace returns none only if its selector selects none.
func (c *checkup) watchedNamespace(ctx context.Context, operator *view.Operator) (string, error) {
	switch {
	case len(operator.Namespaces) > 0:
		return operator.Namespaces[0], nil
	case operator.Selector == nil:
		return operator.Namespace, nil
	}
	list, err := c.cluster.Core.CoreV1().Namespaces().List(ctx, metav1.ListOptions{LabelSelector: operator.Selector.String()})
	if err != nil {
		return "", err
	} else if len(list.Items) == 0 {
		c.say(Warning, fmt.Sprintf("%s watches %s, and there are none", operator, operator.Scope()), "label a namespace")
		return "", nil
	}
	return list.Items[0].Name, nil
}

// formerHooks holds the API of each former operator's webhooks, by the end of their names.
var formerHooks = map[string]string{".sparkoperator.k8s.io": kubeflow.API, ".flink.apache.org": flink.API}

func (c *checkup) serves(api string) bool {
	return slices.ContainsFunc(c.operators, func(o view.Operator) bool {
		return slices.ContainsFunc(o.Kinds, func(kind *dialect.Kind) bool { return kind.API == api })
	})
}

func (c *checkup) checkLeftovers(ctx context.Context, others []inspect.Former) error {
	before, admission := len(c.results), c.cluster.Core.AdmissionregistrationV1()
	for _, other := range others {
		if c.serves(other.API) {
			c.say(Warning, fmt.Sprintf("%s/%s, of the former operator for the API %s, still runs", other.Namespace, other.Name, other.API),
				"remove it, or see that no namespace is watched by both")
		}
	}
	mutating, err := admission.MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, found := range mutating.Items {
		if len(found.Webhooks) > 0 {
			c.checkFormerHook(ctx, "mutatingwebhookconfiguration", found.Name, found.Webhooks[0].Name, found.Webhooks[0].ClientConfig.Service)
		}
	}
	validating, err := admission.ValidatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, found := range validating.Items {
		if len(found.Webhooks) > 0 {
			c.checkFormerHook(ctx, "validatingwebhookconfiguration", found.Name, found.Webhooks[0].Name, found.Webhooks[0].ClientConfig.Service)
		}
	}
	c.passUnless(before, "nothing of a replaced operator is left")
	return nil
}

func (c *checkup) checkFormerHook(ctx context.Context, kind, name, hook string, service *admissionv1.ServiceReference) {
	for suffix, api := range formerHooks {
		if !strings.HasSuffix(hook, suffix) || !c.serves(api) {
			continue
		}
		level, effect := Warning, "is still there, and acts on the jobs of the namespaces that it selects"
		if service != nil {
			if _, err := c.cluster.Core.CoreV1().Services(service.Namespace).Get(ctx, service.Name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
				level, effect = Error, "leads to a Service that has gone, and so blocks what it selects"
			}
		}
		c.say(level, fmt.Sprintf("the former operator's %s %s %s", kind, name, effect),
			fmt.Sprintf("`kubectl delete %s %s` once that operator has no jobs", kind, name))
	}
}
