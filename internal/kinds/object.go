package kinds

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a resource of any kind, with its spec and status still in JSON.
//
// Resources are listed and watched in this form. With a typed list, one resource that the CRD's schema admits and Go
// cannot decode would fail the whole list, and so stop every other resource.
type Object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   json.RawMessage `json:"spec,omitempty"`
	Status json.RawMessage `json:"status,omitempty"`
}

// NewObject returns an object with that metadata, and with the spec encoded as JSON.
func NewObject[T any](meta metav1.ObjectMeta, spec T) (*Object, error) {
	text, err := json.Marshal(spec)
	return &Object{ObjectMeta: meta, Spec: text}, err
}

// ObjectList is a list of Objects.
type ObjectList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []Object `json:"items"`
}

// DeepCopy returns a copy that shares nothing with the object.
func (o *Object) DeepCopy() *Object {
	return &Object{
		TypeMeta:   o.TypeMeta,
		ObjectMeta: *o.ObjectMeta.DeepCopy(),
		Spec:       slices.Clone(o.Spec),
		Status:     slices.Clone(o.Status),
	}
}

// DeepCopyObject implements runtime.Object.
func (o *Object) DeepCopyObject() runtime.Object { return o.DeepCopy() }

// DeepCopyObject implements runtime.Object.
func (l *ObjectList) DeepCopyObject() runtime.Object {
	list := &ObjectList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		list.Items = append(list.Items, *l.Items[i].DeepCopy())
	}
	return list
}
