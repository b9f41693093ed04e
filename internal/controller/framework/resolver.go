package framework

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
)

var (
	// ErrCRDMissing says that the API server does not serve a kind.
	ErrCRDMissing     = errors.New("its CRD is not installed")
	errSeveralSecrets = errors.New("several have that label")
)

// resolver implements kinds.Resolver for one reconciliation. No informer caches the referenced kinds: few jobs refer to
// any, and Secrets must not be cached.
type resolver struct {
	client    *KindClient
	ctx       context.Context
	namespace string
	// isLive has each object read now. Otherwise an object may have been read up to PollInterval ago.
	isLive bool
}

// LiveResolver returns a resolver that reads each object from the API server. Use it to create something from a spec.
func (c *KindClient) LiveResolver(ctx context.Context, namespace string) kinds.Resolver {
	return &resolver{client: c, ctx: ctx, namespace: namespace, isLive: true}
}

// CachingResolver returns a resolver whose objects may have been read up to PollInterval ago.
func (c *KindClient) CachingResolver(ctx context.Context, namespace string) kinds.Resolver {
	return &resolver{client: c, ctx: ctx, namespace: namespace}
}

// Serves implements kinds.Resolver.
func (r *resolver) Serves(kind kinds.ReferencedKind) (bool, error) {
	resource, err := r.apiResource(kind)
	return resource != nil, withStableText(err)
}

// Get implements kinds.Resolver.
func (r *resolver) Get(kind kinds.ReferencedKind, name string) (*kinds.Object, error) {
	object, err := r.read(kind.Plural+"/"+name, func() (*kinds.Object, error) {
		resource, err := r.apiResource(kind)
		if err != nil {
			return nil, err
		}
		if resource == nil {
			return nil, ErrCRDMissing
		}
		path := []string{kind.Plural, name}
		if resource.Namespaced {
			path = append([]string{"namespaces", r.namespace}, path...)
		}
		return getJSON[kinds.Object](r.ctx, r.client.discovery.api, kind.GroupVersion(), path...)
	})
	return object, withStableText(err)
}

// Secret implements kinds.Resolver.
func (r *resolver) Secret(label, value string) (string, error) {
	secret, err := r.read("secrets/"+value, func() (*kinds.Object, error) {
		byLabel, byName := client.MatchingLabels{label: value}, client.MatchingFields{"metadata.name": value}
		for _, selector := range []client.ListOption{byLabel, byName} {
			list := gvk.MetadataList(gvk.Secret)
			switch err := r.client.Live.List(r.ctx, list, client.InNamespace(r.namespace), selector); {
			case err != nil:
				return nil, err
			case len(list.Items) > 1:
				return nil, errSeveralSecrets
			case len(list.Items) == 1:
				// Only the name is kept, because a Secret's annotations may hold its data.
				return &kinds.Object{ObjectMeta: metav1.ObjectMeta{Name: list.Items[0].Name}}, nil
			}
		}
		return nil, kinds.ErrNotFound
	})
	if err != nil {
		return "", withStableText(err)
	}
	return secret.Name, nil
}

func (r *resolver) apiResource(kind kinds.ReferencedKind) (*metav1.APIResource, error) {
	return r.client.apiResources.Get(kind.String(), func() (*metav1.APIResource, error) {
		return r.client.discovery.FindResource(r.ctx, kind.GroupVersion(), kind.Plural)
	})
}

func (r *resolver) read(key string, load func() (*kinds.Object, error)) (*kinds.Object, error) {
	if r.isLive {
		return load()
	}
	return r.client.referencedObjects.Get(r.namespace+"/"+key, load)
}

// withStableText replaces an error by one whose text is the same on every try. The text goes into the status, where
// each change would cost a write.
func withStableText(err error) error {
	switch {
	case err == nil, errors.Is(err, ErrCRDMissing), errors.Is(err, errSeveralSecrets), errors.Is(err, kinds.ErrNotFound):
		return err
	case apierrors.IsNotFound(err):
		return kinds.ErrNotFound
	case apierrors.IsForbidden(err):
		return errors.New("the operator may not read it")
	}
	return errors.New("the API server does not answer")
}
