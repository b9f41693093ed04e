package inspect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

const labelName = "app.kubernetes.io/name"

// formerAPIs holds the API of each operator that Stoker replaces, by the name that its chart labels it with.
var formerAPIs = map[string]string{
	"spark-operator": kubeflow.API, "spark-kubernetes-operator": apache.API, "spark-k8s-operator": stackable.API, "flink-kubernetes-operator": flink.API,
}

// Former is a Deployment of one of those.
type Former struct {
	*appsv1.Deployment
	API string
}

// Operators returns the installs of Stoker, and the other operators that run. A Deployment of Kubeflow's is Stoker's
// once the name of its image says so.
func (c *Cluster) Operators(ctx context.Context) (ours []view.Operator, others []Former, err error) {
	selector := fmt.Sprintf("%s in (stoker,%s)", labelName, strings.Join(slices.Sorted(maps.Keys(formerAPIs)), ","))
	list, err := c.Core.AppsV1().Deployments(metav1.NamespaceAll).List(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, nil, err
	}
	for i := range list.Items {
		deployment := &list.Items[i]
		containers, api := deployment.Spec.Template.Spec.Containers, formerAPIs[deployment.Labels[labelName]]
		at := slices.IndexFunc(containers, func(c corev1.Container) bool { return api == "" || strings.Contains(c.Image, "stoker") })
		switch {
		case at < 0 && deployment.Status.Replicas > 0:
			others = append(others, Former{deployment, api})
		case at >= 0 && len(containers[at].Args) >= 2 && containers[at].Args[0] == "controller":
			ours = append(ours, c.operatorOf(deployment, &containers[at]))
		}
	}
	return ours, others, nil
}

func (c *Cluster) operatorOf(deployment *appsv1.Deployment, container *corev1.Container) view.Operator {
	image, _, _ := strings.Cut(container.Image[strings.LastIndex(container.Image, "/")+1:], "@")
	_, tag, _ := strings.Cut(image, ":")
	operator := view.Operator{
		Namespace: deployment.Namespace, Name: deployment.Name, Version: tag, Ready: deployment.Status.ReadyReplicas,
		Account: cmp.Or(deployment.Spec.Template.Spec.ServiceAccountName, "default"), Deployment: deployment,
	}
	operator.Config, operator.Fault = c.readArgs(container.Args[2:])
	operator.Install.Home = cmp.Or(operator.Install.Home, deployment.Namespace)
	return operator
}

// NamespaceLabels reads them only if some operator goes by them.
func (c *Cluster) NamespaceLabels(ctx context.Context, operators []view.Operator, name string) (map[string]string, error) {
	if !slices.ContainsFunc(operators, func(o view.Operator) bool { return o.Selector != nil }) {
		return nil, nil
	}
	namespace, err := c.Core.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return namespace.Labels, nil
}

func (c *Cluster) installFor(ctx context.Context, job *view.Job) *why.Install {
	served, _ := c.Kind(ctx, job.Type)
	install := &why.Install{HasOwnCRD: served == nil || served.IsOurs}
	operators, _, err := c.Operators(ctx)
	if err == nil {
		install.NamespaceLabels, err = c.NamespaceLabels(ctx, operators, job.Namespace)
	}
	install.Operators, install.IsKnown = operators, err == nil
	return install
}
