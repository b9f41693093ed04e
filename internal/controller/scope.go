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

// Scope says whose jobs are run: those of the listed and the selected namespaces, or with neither, of all.
type Scope struct {
	Namespaces []string
	Selector   labels.Selector
	// Jobs, if set, selects among them. The others are cached too: a job that leaves must not look like one that is gone.
	Jobs labels.Selector
}

// Watched returns the namespaces to watch one by one, or none to watch the whole cluster. Under a selector any
// namespace may come into scope.
func (s Scope) Watched() []string {
	if s.Selector != nil {
		return nil
	}
	return s.Namespaces
}

func (s Scope) covers(ctx context.Context, cached client.Reader, resource *dialect.Object) (bool, error) {
	if s.Jobs != nil && !s.Jobs.Matches(labels.Set(resource.Labels)) {
		return false, nil
	}
	return s.coversNamespace(ctx, cached, resource.Namespace)
}

// passedOn returns those of a resource's labels that keep what Stoker creates for it in the same hands.
func (s Scope) passedOn(resource *dialect.Object) map[string]string {
	passed := map[string]string{}
	if s.Jobs != nil {
		terms, _ := s.Jobs.Requirements()
		for _, term := range terms {
			if value, has := resource.Labels[term.Key()]; has {
				passed[term.Key()] = value
			}
		}
	}
	return passed
}

// coversNamespace relies on a cache that holds only the selected namespaces.
func (s Scope) coversNamespace(ctx context.Context, cached client.Reader, namespace string) (bool, error) {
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
