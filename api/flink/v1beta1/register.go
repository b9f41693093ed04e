// Package v1beta1 holds the kinds of flink.apache.org/v1beta1, the API of the Apache Flink Kubernetes Operator.
//
// +kubebuilder:object:generate=true
// +groupName=flink.apache.org
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the kinds in this package.
var GroupVersion = schema.GroupVersion{Group: "flink.apache.org", Version: "v1beta1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&FlinkDeployment{}, &FlinkDeploymentList{},
		&FlinkSessionJob{}, &FlinkSessionJobList{},
		&FlinkStateSnapshot{}, &FlinkStateSnapshotList{},
		&FlinkBlueGreenDeployment{}, &FlinkBlueGreenDeploymentList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// The labels that tools written for this API look for.
const (
	// LabelCanary marks a resource with an empty spec that exists only to check that the operator is alive.
	LabelCanary = "flink.apache.org/canary"
	// LabelSession names a session job's cluster.
	LabelSession = "target.session"
	// LabelColor is BLUE or GREEN on the deployments of a FlinkBlueGreenDeployment.
	LabelColor = "flink/blue-green-deployment-type"

	LabelSnapshotType    = "snapshot.type"
	LabelSnapshotTrigger = "snapshot.trigger-type"
	LabelSnapshotState   = "snapshot.state"
	LabelJobKind         = "job-reference.kind"
	LabelJobName         = "job-reference.name"
)
