// Package v1alpha1 holds the kinds of spark.stackable.tech/v1alpha1, the API of Stackable's operator for Spark.
//
// An application's fields have no defaults in the CRD, because those would hide a template's values.
//
// +kubebuilder:object:generate=true
// +groupName=spark.stackable.tech
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "spark.stackable.tech", Version: "v1alpha1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&SparkApplication{}, &SparkApplicationList{},
		&SparkApplicationTemplate{}, &SparkApplicationTemplateList{},
		&SparkHistoryServer{}, &SparkHistoryServerList{},
		&SparkConnectServer{}, &SparkConnectServerList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// The labels and annotations of this API.
const (
	LabelName      = "app.kubernetes.io/name"
	LabelInstance  = "app.kubernetes.io/instance"
	LabelVersion   = "app.kubernetes.io/version"
	LabelComponent = "app.kubernetes.io/component"
	LabelRoleGroup = "app.kubernetes.io/role-group"
	LabelManagedBy = "app.kubernetes.io/managed-by"
	// LabelSecretClass assigns a Secret to a secret class.
	LabelSecretClass = "secrets.stackable.tech/class"
	// TemplateAnnotations is the prefix of the annotations in which an application names its templates.
	TemplateAnnotations = "spark-application.template."
)
