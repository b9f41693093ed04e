package inspect

import (
	"context"
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"stoker.dev/stoker/internal/dialect"
)

// library implements dialect.Library as the user. It reads no Secret, so one counts as there.
type library struct {
	*Cluster
	ctx       context.Context
	namespace string
}

func (l *library) Get(kind dialect.Referent, name string) (*dialect.Object, error) {
	resource, err := l.resource(l.ctx, kind.GroupVersion(), kind.Plural)
	if err != nil {
		return nil, err
	} else if resource == nil {
		return nil, dialect.ErrAbsent
	}
	text, err := l.Core.Discovery().RESTClient().Get().AbsPath("/apis", kind.GroupVersion().String()).
		NamespaceIfScoped(l.namespace, resource.Namespaced).Resource(kind.Plural).Name(name).Do(l.ctx).Raw()
	if apierrors.IsNotFound(err) {
		return nil, dialect.ErrAbsent
	} else if err != nil {
		return nil, err
	}
	object := &dialect.Object{}
	return object, json.Unmarshal(text, object)
}

func (l *library) Serves(kind dialect.Referent) (bool, error) {
	resource, err := l.resource(l.ctx, kind.GroupVersion(), kind.Plural)
	return resource != nil, err
}

func (*library) Secret(_, value string) (string, error) { return value, nil }
