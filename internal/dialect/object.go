package dialect

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a job of any kind, with spec and status still in JSON.
//
// Jobs are listed and watched in this form. With a typed list, one job that a schema admits and Go cannot
// decode would fail the list, and stop every other job with it.
type Object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   json.RawMessage `json:"spec,omitempty"`
	Status json.RawMessage `json:"status,omitempty"`
}

// Raw returns an object with that spec.
func Raw[T any](meta metav1.ObjectMeta, spec T) (*Object, error) {
	text, err := json.Marshal(spec)
	return &Object{ObjectMeta: meta, Spec: text}, err
}

// ObjectList is a list of Objects.
type ObjectList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []Object `json:"items"`
}

// AddToScheme registers Object as this kind. A Go type stands for one kind, so each kind needs its own scheme.
func (k *Kind) AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypeWithName(k.GroupVersionKind, &Object{})
	scheme.AddKnownTypeWithName(k.GroupVersion().WithKind(k.Kind+"List"), &ObjectList{})
	metav1.AddToGroupVersion(scheme, k.GroupVersion())
}

// DeepCopy returns a copy that shares nothing with the object.
func (o *Object) DeepCopy() *Object {
	return &Object{TypeMeta: o.TypeMeta, ObjectMeta: *o.ObjectMeta.DeepCopy(), Spec: slices.Clone(o.Spec), Status: slices.Clone(o.Status)}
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
