package apache

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/podsecurity"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/timers"
)

// API is the API of the Apache Spark Kubernetes Operator.
var API = &kinds.API{
	Name:              "apache",
	Engine:            rbac.Spark,
	ImageUserID:       podsecurity.SparkUserID,
	PreviousChartName: "spark-kubernetes-operator",
	Permissions:       rbac.AllowManaging("networkpolicies.networking.k8s.io", "job or cluster"),
}

// SparkApplication describes the kind of that name.
var SparkApplication = dialect.NewJobKind(&dialect.JobKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    apachev1.GroupVersion.WithKind("SparkApplication"),
			Plural:              "sparkapplications",
			ServiceAccountInfix: "apache",
			PreviousOperator: kinds.PreviousOperator{
				JobLabel:  apachev1.LabelAppName,
				Finalizer: "sparkapplications.spark.apache.org/finalizer",
			},
		},
		API:           API,
		OlderVersions: []string{apachev1.OlderVersion},
		GoType:        reflect.TypeFor[apachev1.SparkApplication](),
		Permissions:   slices.Concat(applicationPermissions, kueuePermissions),
		InvalidSpec:   `{"runtimeVersions": {"sparkVersion": "1.0"}}`,
	},
	Open:    openApplication,
	Cleanup: timers.Retention{AfterSucceeded: new(noRetention), AfterFailed: new(noRetention)},
	OptionalKinds: []schema.GroupVersionKind{
		networkPolicyKind,
		ingressKind,
		httpRouteKind,
		grpcRouteKind,
		kueue.WorkloadKind,
	},
	SupportsKueue: true,
	// This API sets all sizes in spec.sparkConf.
	SizeFields: func(sparkconf.Role) dialect.SizeFields { return dialect.SizeFields{} },
})

// SparkCluster describes the kind of that name.
var SparkCluster = dialect.NewStatefulKind(&dialect.StatefulKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    apachev1.GroupVersion.WithKind("SparkCluster"),
			Plural:              "sparkclusters",
			ServiceAccountInfix: "cluster",
			PreviousOperator:    kinds.PreviousOperator{Finalizer: "sparkclusters.spark.apache.org/finalizer"},
		},
		API:           API,
		OlderVersions: []string{apachev1.OlderVersion},
		GoType:        reflect.TypeFor[apachev1.SparkCluster](),
		Permissions:   clusterPermissions,
	},
	Open:       openCluster,
	OwnedKinds: []schema.GroupVersionKind{serviceKind, autoscalerKind, disruptionBudgetKind, networkPolicyKind},
})

// applicationPermissions are the operator's permissions for a SparkApplication.
var applicationPermissions = slices.Concat(
	rbac.AllowReconciling("sparkapplications.spark.apache.org", "job"),
	[]rbac.Permission{
		rbac.Allow("sparkapplications.spark.apache.org", "delete", "ttlAfterStopMillis deletes nothing"),
		rbac.Allow("sparkapplications.spark.apache.org", "patch",
			"a job with the finalizer of Apache's operator cannot be deleted"),
	},
	rbac.AllowPerAttempt("ingresses.networking.k8s.io", "no job with an Ingress starts"),
	rbac.AllowPerAttempt("httproutes.gateway.networking.k8s.io", "no job with an HTTPRoute starts"),
	rbac.AllowPerAttempt("grpcroutes.gateway.networking.k8s.io", "no job with a GRPCRoute starts"),
)

// kueuePermissions let the operator put a SparkApplication into one of Kueue's queues.
var kueuePermissions = rbac.ForFeature(kinds.FeatureKueue,
	rbac.Allow("workloads.kueue.x-k8s.io", "create get", "no job in a queue starts"),
	rbac.Allow("workloads.kueue.x-k8s.io", "list watch delete",
		"a job is never preempted, and keeps its quota after its end"),
	rbac.Allow("workloads.kueue.x-k8s.io", "patch",
		"a deleted job's quota is given to others while its pods still run; "+rbac.OrphanNotAdopted),
	rbac.Allow("workloads.kueue.x-k8s.io/status", "patch",
		"an evicted job is not queued again, and a Kueue that waits for pods to be ready evicts every job"),
	rbac.Allow("resourceflavors.kueue.x-k8s.io", "get", "no job in a queue starts, since its nodes are not known").
		In(rbac.Cluster),
	rbac.Allow("workloadpriorityclasses.kueue.x-k8s.io", "get", "no job with a priority in its queue starts").
		In(rbac.Cluster),
)

// clusterPermissions are the operator's permissions for a SparkCluster.
var clusterPermissions = slices.Concat(
	rbac.AllowReconciling("sparkclusters.spark.apache.org", "cluster"),
	[]rbac.Permission{
		rbac.Allow("sparkclusters.spark.apache.org", "patch",
			"a cluster with the finalizer of Apache's operator cannot be deleted"),
		rbac.Allow("services", "update", "a cluster does not follow edits"),
	},
	rbac.AllowManaging("statefulsets.apps", "cluster"),
	rbac.AllowManaging("horizontalpodautoscalers.autoscaling", "cluster"),
	rbac.AllowManaging("poddisruptionbudgets.policy", "cluster"),
)
