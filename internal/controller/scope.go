package controller

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"stoker.dev/stoker/internal/dialect"
)

// Scope is the namespaces whose jobs are run: those listed and those selected, or with neither, all.
type Scope struct {
	Namespaces []string
	Selector   labels.Selector
}

// Watched returns the namespaces to watch one by one, or none to watch the whole cluster. Under a selector any
// namespace may come into scope.
func (s Scope) Watched() []string {
	if s.Selector != nil {
		return nil
	}
	return s.Namespaces
}

// covers relies on a cache that holds only the selected namespaces.
func (s Scope) covers(ctx context.Context, cached client.Reader, namespace string) (bool, error) {
	if s.Selector == nil || slices.Contains(s.Namespaces, namespace) {
		return true, nil
	}
	switch err := cached.Get(ctx, client.ObjectKey{Name: namespace}, namespaceKind.metadata()); {
	case apierrors.IsNotFound(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("reading the namespace: %w", err)
	}
	return true, nil
}

// jobsIn returns a request for each job of a namespace.
func jobsIn(ctx context.Context, cached client.Reader, namespace string) (jobs []reconcile.Request) {
	var list dialect.ObjectList
	if err := cached.List(ctx, &list, client.InNamespace(namespace)); err != nil {
		log.FromContext(ctx).Error(err, "Cannot list the jobs", "namespace", namespace)
	}
	for i := range list.Items {
		jobs = append(jobs, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
	}
	return jobs
}
