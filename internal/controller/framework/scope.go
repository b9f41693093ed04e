package framework

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
)

// Scope says which resources an install reconciles: those in the listed and in the selected namespaces.
// With neither a list nor a selector, the scope is the whole cluster.
type Scope struct {
	Namespaces []string
	// NamespaceSelector selects namespaces by their labels.
	NamespaceSelector labels.Selector
	// JobSelector, if set, selects among the resources of those namespaces. The other resources are cached too, because a
	// resource that leaves the scope must not look like one that was deleted.
	JobSelector labels.Selector
}

// Watched returns the namespaces to watch one by one, or nil to watch the whole cluster.
// With a selector the whole cluster is watched, because any namespace may come into scope.
func (s Scope) Watched() []string {
	if s.NamespaceSelector != nil {
		return nil
	}
	return s.Namespaces
}

// SelectorLabels returns the labels of a resource that Jobs selects by. A resource that Stoker creates for that
// resource needs the same labels, to be reconciled by the same install.
func (s Scope) SelectorLabels(resource *kinds.Object) map[string]string {
	selected := map[string]string{}
	if s.JobSelector == nil {
		return selected
	}
	requirements, _ := s.JobSelector.Requirements()
	for _, requirement := range requirements {
		if value, ok := resource.Labels[requirement.Key()]; ok {
			selected[requirement.Key()] = value
		}
	}
	return selected
}

// IsInScope reports whether this install reconciles a resource. For a nil resource it checks only the namespace.
func (c *KindClient) IsInScope(ctx context.Context, namespace string, resource *kinds.Object) (bool, error) {
	scope := c.Config.Scope
	if resource != nil && scope.JobSelector != nil && !scope.JobSelector.Matches(labels.Set(resource.Labels)) {
		return false, nil
	}
	if scope.NamespaceSelector == nil || slices.Contains(scope.Namespaces, namespace) {
		return true, nil
	}
	// The cache holds only the selected namespaces.
	switch err := c.Cache.Get(ctx, client.ObjectKey{Name: namespace}, gvk.Metadata(gvk.Namespace)); {
	case apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("reading the namespace: %w", err)
	}
	return true, nil
}
