package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/dialect"
)

// discoverer asks the API server about kinds that may or may not be installed.
type discoverer struct{ manager manager.Manager }

// readAt decodes what is served under a group's path.
func readAt[T any](ctx context.Context, d discoverer, version schema.GroupVersion, parts ...string) (*T, error) {
	api, err := discovery.NewDiscoveryClientForConfigAndClient(d.manager.GetConfig(), d.manager.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	text, err := api.RESTClient().Get().AbsPath(slices.Concat([]string{"/apis", version.String()}, parts)...).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	value := new(T)
	return value, json.Unmarshal(text, value)
}

// find returns nil for a resource that the API server does not serve.
func (d discoverer) find(ctx context.Context, version schema.GroupVersion, plural string) (*metav1.APIResource, error) {
	served, err := readAt[metav1.APIResourceList](ctx, d, version)
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	if at := slices.IndexFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == plural }); at >= 0 {
		return &served.APIResources[at], nil
	}
	return nil, nil
}

// library implements dialect.Library for one pass. Nothing caches those kinds: few jobs refer to any, and Secrets must not be.
type library struct {
	*site
	ctx       context.Context
	namespace string
	// isFresh has each object read now. Otherwise it may have been a short while ago.
	isFresh bool
}

func (s *site) library(ctx context.Context, namespace string, isFresh bool) dialect.Library {
	return &library{s, ctx, namespace, isFresh}
}

func (l *library) resource(kind dialect.Referent) (*metav1.APIResource, error) {
	return l.resources.get(kind.String(), l.options.Clock, func() (*metav1.APIResource, error) {
		return l.discovery.find(l.ctx, kind.GroupVersion(), kind.Plural)
	})
}

func (l *library) Serves(kind dialect.Referent) (bool, error) {
	resource, err := l.resource(kind)
	return resource != nil, steady(err)
}

func (l *library) remember(key string, read func() (*dialect.Object, error)) (*dialect.Object, error) {
	if l.isFresh {
		return read()
	}
	return l.referents.get(l.namespace+"/"+key, l.options.Clock, read)
}

func (l *library) Get(kind dialect.Referent, name string) (*dialect.Object, error) {
	object, err := l.remember(kind.Plural+"/"+name, func() (*dialect.Object, error) {
		resource, err := l.resource(kind)
		if resource == nil {
			return nil, cmp.Or(err, errMissingCRD)
		}
		parts := []string{kind.Plural, name}
		if resource.Namespaced {
			parts = append([]string{"namespaces", l.namespace}, parts...)
		}
		return readAt[dialect.Object](l.ctx, l.discovery, kind.GroupVersion(), parts...)
	})
	return object, steady(err)
}

func (l *library) Secret(label, value string) (string, error) {
	secret, err := l.remember("secrets/"+value, func() (*dialect.Object, error) {
		for _, selector := range []client.ListOption{client.MatchingLabels{label: value}, client.MatchingFields{"metadata.name": value}} {
			list := secretKind.list()
			switch err := l.live.List(l.ctx, list, client.InNamespace(l.namespace), selector); {
			case err != nil:
				return nil, err
			case len(list.Items) > 1:
				return nil, errSeveral
			case len(list.Items) == 1:
				// Its annotations may hold its data.
				return &dialect.Object{ObjectMeta: metav1.ObjectMeta{Name: list.Items[0].Name}}, nil
			}
		}
		return nil, dialect.ErrAbsent
	})
	if err != nil {
		return "", steady(err)
	}
	return secret.Name, nil
}

var errSeveral = errors.New("several have that label")

// steady gives an error words that stay the same from try to try, since each change would be a write.
func steady(err error) error {
	switch {
	case err == nil, errors.Is(err, errMissingCRD), errors.Is(err, errSeveral), errors.Is(err, dialect.ErrAbsent):
		return err
	case apierrors.IsNotFound(err):
		return dialect.ErrAbsent
	case apierrors.IsForbidden(err):
		return errors.New("the operator may not read it")
	}
	return errors.New("the API server does not answer")
}
