// Package v1 holds the kinds of spark.apache.org/v1, the Apache Spark Kubernetes Operator's API.
// The CRDs serve the same fields as v1beta1.
//
// +kubebuilder:object:generate=true
// +groupName=spark.apache.org
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "spark.apache.org", Version: "v1"}

// OlderVersion is also served. Its resources are stored as GroupVersion.
const OlderVersion = "v1beta1"

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&SparkApplication{}, &SparkApplicationList{},
		&SparkCluster{}, &SparkClusterList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// The labels of this API.
const (
	// LabelOperator has the value OperatorName on every object that is created for these kinds.
	LabelOperator = "spark.operator/name"
	OperatorName  = "spark-kubernetes-operator"
	// LabelAppName names the SparkApplication that an object belongs to.
	LabelAppName = "spark.operator/spark-app-name"
	// LabelClusterName names the SparkCluster that an object belongs to.
	LabelClusterName = "spark.operator/spark-cluster-name"
	// LabelSentinel is "true" on a resource that exists only for a health check, and never runs.
	LabelSentinel = "spark.operator/sentinel"
)
