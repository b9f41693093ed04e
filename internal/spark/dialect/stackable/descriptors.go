package stackable

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/timers"
)

// API is the API of the Stackable Operator for Apache Spark.
var API = &kinds.API{
	Name:              "stackable",
	Engine:            rbac.Spark,
	PreviousChartName: "spark-k8s-operator",
	Permissions: []rbac.Permission{
		rbac.Allow("services", "update", "the Services of a server do not follow edits"),
		rbac.Allow("s3connections.s3.stackable.tech", "get", "nothing that refers to an S3Connection starts"),
		rbac.Allow("s3buckets.s3.stackable.tech", "get", "nothing that refers to an S3Bucket starts"),
		rbac.Allow("secrets", "list", "nothing with a secretClass starts without Stackable's secret operator").
			If(kinds.FeatureSecretsByLabel),
	},
}

// SparkApplication describes the kind of that name.
var SparkApplication = dialect.NewJobKind(&dialect.JobKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    v1alpha1.GroupVersion.WithKind("SparkApplication"),
			Plural:              "sparkapplications",
			ServiceAccountInfix: "stackable",
			PreviousOperator: kinds.PreviousOperator{
				JobLabel:      v1alpha1.LabelInstance,
				Selector:      v1alpha1.LabelManagedBy + "=" + managedByPrefix + "sparkapplication," + resources.LabelRole,
				IsDriverOf:    isPreviousDriver,
				UsesSubmitJob: true,
			},
		},
		API:    API,
		GoType: reflect.TypeFor[v1alpha1.SparkApplication](),
		Permissions: append(
			rbac.AllowReconciling("sparkapplications.spark.stackable.tech", "job"),
			rbac.Allow("jobs.batch", "get", "no job starts, since Stackable's operator may have submitted it already"),
		),
		InvalidSpec: `{"mode": "cluster", "mainApplicationFile": "none", "sparkImage": {"productVersion": "1.0"}}`,
	},
	Open:       openApplication,
	Cleanup:    timers.Retention{AfterSucceeded: new(10 * time.Minute), AfterFailed: new(24 * time.Hour)},
	SizeFields: sizeFields,
})

// SparkConnectServer describes the kind of that name. Stoker runs a Connect server as a job that always restarts.
var SparkConnectServer = dialect.NewJobKind(&dialect.JobKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    v1alpha1.GroupVersion.WithKind("SparkConnectServer"),
			Plural:              "sparkconnectservers",
			ServiceAccountInfix: "connectserver",
			PreviousOperator: kinds.PreviousOperator{
				JobLabel: v1alpha1.LabelInstance,
				Selector: v1alpha1.LabelManagedBy + "=" + managedByPrefix + "connect",
			},
		},
		API:         API,
		GoType:      reflect.TypeFor[v1alpha1.SparkConnectServer](),
		Permissions: rbac.AllowReconciling("sparkconnectservers.spark.stackable.tech", "Connect server"),
	},
	Open: openConnectServer,
})

// SparkHistoryServer describes the kind of that name.
var SparkHistoryServer = dialect.NewStatefulKind(&dialect.StatefulKind{
	Descriptor: &kinds.Descriptor{
		Type: &kinds.Type{
			GroupVersionKind:    v1alpha1.GroupVersion.WithKind("SparkHistoryServer"),
			Plural:              "sparkhistoryservers",
			ServiceAccountInfix: "history",
		},
		API:    API,
		GoType: reflect.TypeFor[v1alpha1.SparkHistoryServer](),
		Permissions: slices.Concat(
			rbac.AllowReconciling("sparkhistoryservers.spark.stackable.tech", "history server"),
			rbac.AllowManaging("statefulsets.apps", "history server"),
			rbac.AllowManaging("poddisruptionbudgets.policy", "history server"),
			[]rbac.Permission{rbac.Allow("configmaps", "update", "a history server does not follow edits")},
		),
	},
	Open: openHistoryServer,
	OwnedKinds: []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("Service"),
		corev1.SchemeGroupVersion.WithKind("ConfigMap"),
		policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
	},
})

// Template describes the kind SparkApplicationTemplate.
var Template = &kinds.Descriptor{
	Type:            &kinds.Type{GroupVersionKind: templateKind.GroupVersionKind, Plural: templateKind.Plural},
	Behavior:        templateBehavior{},
	API:             API,
	IsReferenceOnly: true,
	GoType:          reflect.TypeFor[v1alpha1.SparkApplicationTemplate](),
	Permissions: []rbac.Permission{
		rbac.Allow("sparkapptemplates.spark.stackable.tech", "get", "no job with a template starts"),
	},
}

// templateBehavior is the Behavior of a SparkApplicationTemplate, which creates nothing by itself.
type templateBehavior struct{}

// Validate implements kinds.Behavior.
func (templateBehavior) Validate(_ *kinds.Settings, object, _ *kinds.Object) (findings finding.List) {
	decode.JSON[v1alpha1.SparkApplicationSpec](object.Spec, "spec", &findings)
	return findings
}

// Render implements kinds.Behavior.
func (b templateBehavior) Render(settings *kinds.Settings, object *kinds.Object, _ kinds.Resolver) kinds.Rendering {
	return kinds.Rendering{Findings: b.Validate(settings, object, nil)}
}

func sizeFields(role sparkconf.Role) dialect.SizeFields {
	prefix := string(role) + ".config.resources."
	return dialect.SizeFields{
		PodMemory: prefix + "memory.limit", Cores: prefix + "cpu.max", CPURequest: prefix + "cpu.min",
		Count: string(role) + ".replicas",
	}
}
