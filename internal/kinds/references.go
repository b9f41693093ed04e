package kinds

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Referrer is a decoded resource whose spec may refer to other objects. The fields that depend on those objects are
// not validated until Resolve is called.
type Referrer interface {
	Resolve(Resolver)
}

// Resolver looks up the objects that one resource can refer to, which are the objects in its namespace.
type Resolver interface {
	// Get returns an object. The error is ErrNotFound if the object or its kind does not exist.
	Get(kind ReferencedKind, name string) (*Object, error)
	// Serves reports whether the cluster has that kind.
	Serves(kind ReferencedKind) (bool, error)
	// Secret returns the name of the Secret that has the label with that value. If no Secret has the label, the value
	// itself is taken as the Secret's name.
	Secret(label, value string) (string, error)
}

// ReferencedKind is a kind of object that resources refer to.
type ReferencedKind struct {
	schema.GroupVersionKind
	Plural string
}

// ErrNotFound is a Resolver's error for an object that does not exist.
var ErrNotFound = errors.New("it does not exist")

// StaticResolver is a Resolver for use without a cluster. It holds the manifests of one namespace.
type StaticResolver []*Object

// Get implements Resolver.
func (s StaticResolver) Get(kind ReferencedKind, name string) (*Object, error) {
	for _, object := range s {
		if object.GroupVersionKind().GroupKind() == kind.GroupKind() && object.Name == name {
			return object, nil
		}
	}
	return nil, ErrNotFound
}

// Serves implements Resolver. It reports whether one of the manifests is of that kind.
func (s StaticResolver) Serves(kind ReferencedKind) (bool, error) {
	for _, object := range s {
		if object.GroupVersionKind().GroupKind() == kind.GroupKind() {
			return true, nil
		}
	}
	return false, nil
}

// Secret implements Resolver. Secrets are seldom kept with manifests, so a missing Secret is assumed to exist.
func (s StaticResolver) Secret(label, value string) (string, error) {
	for _, object := range s {
		if object.Kind == "Secret" && object.Labels[label] == value {
			return object.Name, nil
		}
	}
	return value, nil
}
