// Package v1beta2 holds the kinds of sparkoperator.k8s.io/v1beta2, the API of the Kubeflow Spark Operator.
//
// +kubebuilder:object:generate=true
// +groupName=sparkoperator.k8s.io
package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "sparkoperator.k8s.io", Version: "v1beta2"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&SparkApplication{}, &SparkApplicationList{},
		&ScheduledSparkApplication{}, &ScheduledSparkApplicationList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// The labels that tools written for this API look for.
const (
	LabelAppName      = "sparkoperator.k8s.io/app-name"
	LabelSubmissionID = "sparkoperator.k8s.io/submission-id"
	LabelLaunchedBy   = "sparkoperator.k8s.io/launched-by-spark-operator"
	LabelCreatedBy    = "sparkoperator.k8s.io/created-by-spark-operator"
	LabelSchedule     = "sparkoperator.k8s.io/scheduled-app-name"
)
