package controller

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/review"
)

// optionalKinds returns the kinds that only some jobs have, as far as they are installed and the operator may watch
// them. A cache that waited for any other would never start. Those in known have been found allowed before.
func (s *supervisor) optionalKinds(ctx context.Context, scope Scope, known []builtin) (found []builtin, err error) {
	for _, kind := range s.optional {
		guessed, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind(kind))
		plural := guessed.Resource
		if kind.Group != ingressKind.Group {
			if resource, err := (discoverer{s.manager}).find(ctx, guessed.GroupVersion(), plural); err != nil {
				return known, err
			} else if resource == nil {
				continue
			}
		}
		namespaces := scope.Watched()
		if len(namespaces) == 0 {
			namespaces = []string{metav1.NamespaceAll}
		}
		var needs []access.Need
		for _, namespace := range namespaces {
			if !slices.Contains(known, kind) {
				needs = append(needs, access.Need{Action: access.Action{Namespace: namespace, Verb: "watch", Group: kind.Group, Resource: plural}})
			}
		}
		if missing, err := review.Self(s.manager.GetClient()).Missing(ctx, needs); err != nil {
			return known, err
		} else if len(missing) == 0 {
			found = append(found, kind)
		}
	}
	return found, nil
}
