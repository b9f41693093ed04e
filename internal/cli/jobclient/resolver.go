package jobclient

import (
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"stoker.dev/stoker/internal/kinds"
)

// liveResolver implements kinds.Resolver with the user's permissions, for one namespace.
type liveResolver struct {
	client    *Client
	ctx       context.Context
	namespace string
}

// Get implements kinds.Resolver.
func (r *liveResolver) Get(kind kinds.ReferencedKind, name string) (*kinds.Object, error) {
	resource, err := r.client.discoverResource(r.ctx, kind.GroupVersion(), kind.Plural)
	if err != nil {
		return nil, err
	}
	if resource == nil {
		return nil, kinds.ErrNotFound
	}

	body, err := r.client.restClient().Get().
		AbsPath("/apis", kind.GroupVersion().String()).
		NamespaceIfScoped(r.namespace, resource.Namespaced).
		Resource(kind.Plural).
		Name(name).
		Do(r.ctx).Raw()
	if apierrors.IsNotFound(err) {
		return nil, kinds.ErrNotFound
	}
	if err != nil {
		return nil, err
	}

	object := &kinds.Object{}
	return object, json.Unmarshal(body, object)
}

// Serves implements kinds.Resolver.
func (r *liveResolver) Serves(kind kinds.ReferencedKind) (bool, error) {
	resource, err := r.client.discoverResource(r.ctx, kind.GroupVersion(), kind.Plural)
	return resource != nil, err
}

// Secret implements kinds.Resolver. It reads no Secret, and assumes that the Secret exists.
func (*liveResolver) Secret(_, value string) (string, error) { return value, nil }
