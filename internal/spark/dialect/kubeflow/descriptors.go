package kubeflow

import (
	"reflect"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/podsecurity"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// API is the API of the Kubeflow Spark Operator.
var API = &kinds.API{
	Name:                    "kubeflow",
	Engine:                  rbac.Spark,
	IsDefault:               true,
	ImageUserID:             podsecurity.SparkUserID,
	PreviousChartName:       "spark-operator",
	PreviousWebhookSuffix:   ".sparkoperator.k8s.io",
	HasShortControllerNames: true,
}

// SparkApplication describes the kind of that name.
var SparkApplication = dialect.NewJobKind(&dialect.JobKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    v1beta2.GroupVersion.WithKind("SparkApplication"),
			Plural:              "sparkapplications",
			ServiceAccountInfix: "kubeflow",
			PreviousOperator: kinds.PreviousOperator{
				JobLabel:     v1beta2.LabelAppName,
				AttemptLabel: v1beta2.LabelSubmissionID,
			},
		},
		API:         API,
		GoType:      reflect.TypeFor[v1beta2.SparkApplication](),
		Permissions: applicationPermissions,
		InvalidSpec: `{"type": "Scala", "sparkVersion": "1.0", "mainApplicationFile": "none", ` +
			`"driver": {}, "executor": {}}`,
	},
	Open:          openApplication,
	OptionalKinds: []schema.GroupVersionKind{networkingv1.SchemeGroupVersion.WithKind("Ingress")},
	SupportsKueue: true,
	SupportsGangs: true,
	SizeFields:    sizeFields,
})

// applicationPermissions are the operator's permissions for a SparkApplication.
var applicationPermissions = slices.Concat(
	rbac.AllowReconciling("sparkapplications.sparkoperator.k8s.io", "job"),
	[]rbac.Permission{
		rbac.Allow("sparkapplications.sparkoperator.k8s.io", "delete",
			"timeToLiveSeconds deletes nothing, and no schedule can replace or prune its runs"),
		rbac.Allow("ingresses.networking.k8s.io", "create get", "no UI and no port of a driver gets an Ingress"),
		rbac.Allow("ingresses.networking.k8s.io", "list watch delete", rbac.ObsoleteNotDeleted),
		rbac.Allow("ingresses.networking.k8s.io", "patch", rbac.OrphanNotAdopted),
	},
	rbac.ForFeature(kinds.FeatureBatchScheduling, slices.Concat(
		rbac.AllowPerAttempt("podgroups.scheduling.volcano.sh", "no job for Volcano starts"),
		rbac.AllowPerAttempt("podgroups.scheduling.x-k8s.io", "no job for the coscheduling plugin starts"),
	)...),
)

// SparkConnect describes the kind of that name. Stoker runs a Connect server as a job that always restarts.
var SparkConnect = dialect.NewJobKind(&dialect.JobKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    v1alpha1.GroupVersion.WithKind("SparkConnect"),
			Plural:              "sparkconnects",
			ServiceAccountInfix: "connect",
			PreviousOperator:    kinds.PreviousOperator{JobLabel: v1alpha1.LabelConnectName},
		},
		API:           API,
		GoType:        reflect.TypeFor[v1alpha1.SparkConnect](),
		ReferencePage: "kubeflow-connect.md",
		Permissions: append(
			rbac.AllowReconciling("sparkconnects.sparkoperator.k8s.io", "Connect server"),
			rbac.Allow("services", "update", "the Service of a Connect server does not follow edits"),
		),
	},
	Open: openConnectServer,
})

func sizeFields(role sparkconf.Role) dialect.SizeFields {
	prefix := string(role) + "."
	return dialect.SizeFields{
		Heap: prefix + "memory", Overhead: prefix + "memoryOverhead", MemoryLimit: prefix + "memoryLimit",
		Cores: prefix + "cores", CPURequest: prefix + "coreRequest", Count: prefix + "instances",
	}
}
