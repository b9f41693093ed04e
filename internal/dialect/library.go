package dialect

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Referrer is a Resource or a Fleet whose spec may name other objects. Until Resolve is called, nothing that depends
// on those is judged.
type Referrer interface {
	Resolve(Library)
}

// Library holds the objects that one job can refer to, which are those of its namespace.
type Library interface {
	// Get fails with ErrAbsent if there is no such object, or no such kind.
	Get(kind Referent, name string) (*Object, error)
	// Serves reports whether the cluster has that kind.
	Serves(kind Referent) (bool, error)
	// Secret returns the name of the Secret that has a label with that value, or else the value for its name.
	Secret(label, value string) (string, error)
}

// Referent is a kind that jobs refer to.
type Referent struct {
	schema.GroupVersionKind
	Plural string
}

// ErrAbsent is the error for an object that a Library does not have.
var ErrAbsent = errors.New("it does not exist")

// Shelf is a Library of the manifests of one namespace, for use without a cluster.
type Shelf []*Object

// Get implements Library.
func (s Shelf) Get(kind Referent, name string) (*Object, error) {
	if at := slices.IndexFunc(s, func(o *Object) bool { return o.GroupVersionKind().GroupKind() == kind.GroupKind() && o.Name == name }); at >= 0 {
		return s[at], nil
	}
	return nil, ErrAbsent
}

// Serves implements Library. It goes by whether there is a manifest of that kind.
func (s Shelf) Serves(kind Referent) (bool, error) {
	return slices.ContainsFunc(s, func(o *Object) bool { return o.GroupVersionKind().GroupKind() == kind.GroupKind() }), nil
}

// Secret implements Library. Secrets are seldom among manifests, so one that is not counts as there.
func (s Shelf) Secret(label, value string) (string, error) {
	if at := slices.IndexFunc(s, func(o *Object) bool { return o.Kind == "Secret" && o.Labels[label] == value }); at >= 0 {
		return s[at].Name, nil
	}
	return value, nil
}
