package kinds

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Type holds the names of a kind. It is the part of a Descriptor that code needs to label, own and request resources.
type Type struct {
	schema.GroupVersionKind
	// Plural is the kind's resource name, such as sparkapplications.
	Plural string
	// ServiceAccountInfix goes into the names of generated ServiceAccounts, so that jobs of different kinds can share
	// a name.
	ServiceAccountInfix string
	// PreviousOperator is what Stoker needs to take over the kind's running resources.
	PreviousOperator PreviousOperator
}

// PreviousOperator describes the labels and the finalizer that the previous operator leaves on a kind's objects.
type PreviousOperator struct {
	// JobLabel is the pod label that holds the job's name.
	JobLabel string
	// AttemptLabel is the pod label that identifies the attempt, if the operator sets one.
	AttemptLabel string
	// Selector further narrows the pods that have JobLabel.
	Selector string
	// IsDriverOf recognizes a job's driver pod. It is set if such a pod has no owner and no predictable name.
	IsDriverOf func(job *Object, pod *corev1.Pod) bool
	// UsesSubmitJob says that the operator creates the driver from a batch Job that has the resource's name.
	UsesSubmitJob bool
	// Finalizer is the operator's finalizer. Stoker removes it, because the operator is no longer there to do so.
	Finalizer string
}

// CRDName returns the name of the kind's CustomResourceDefinition.
func (t *Type) CRDName() string { return t.Plural + "." + t.Group }

// Label returns the kind's value for the label commonv1.LabelKind.
func (t *Type) Label() string { return strings.ToLower(t.Kind) + "." + t.Group }

// ChildMeta returns the namespace, labels and owner reference of an object that belongs to one attempt of a resource.
func (t *Type) ChildMeta(owner *Object, attempt int32) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Namespace: owner.Namespace,
		Labels: map[string]string{
			commonv1.LabelKind:    t.Label(),
			commonv1.LabelJob:     owner.Name,
			commonv1.LabelAttempt: strconv.Itoa(int(attempt)),
		},
	}
	// A manifest that has never been applied has no UID to point at.
	if owner.UID != "" {
		meta.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, t.GroupVersionKind)}
	}
	return meta
}

// AddToScheme registers Object as this kind. One Go type can stand for only one kind in a scheme, so each kind needs
// a scheme of its own.
func (t *Type) AddToScheme(scheme *runtime.Scheme) {
	scheme.AddKnownTypeWithName(t.GroupVersionKind, &Object{})
	scheme.AddKnownTypeWithName(t.GroupVersion().WithKind(t.Kind+"List"), &ObjectList{})
	metav1.AddToGroupVersion(scheme, t.GroupVersion())
}
