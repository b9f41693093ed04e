// Package v1alpha1 holds the kinds of sparkoperator.k8s.io/v1alpha1, the Kubeflow Spark Operator's API for
// Spark Connect.
//
// +kubebuilder:object:generate=true
// +groupName=sparkoperator.k8s.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "sparkoperator.k8s.io", Version: "v1alpha1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&SparkConnect{}, &SparkConnectList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// LabelConnectName names the SparkConnect that an object belongs to.
const LabelConnectName = "sparkoperator.k8s.io/connect-name"
