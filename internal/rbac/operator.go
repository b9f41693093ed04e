package rbac

import "slices"

// The features of an installation that the permissions in this file depend on. Each API is a feature too, under its
// name in --apis. The features that only descriptors depend on are in package kinds, beside their settings.
const (
	// Spark is on while any API for Spark is on.
	Spark Feature = "spark"
	// Flink is on while any API for Flink is on.
	Flink Feature = "flink"
	// AnyAPI is on while any API is on.
	AnyAPI Feature = "jobs"
	// ClusterWide is on unless the administrator lists the watched namespaces.
	ClusterWide Feature = "cluster-wide"
	// NamespaceSelector is on while a label selector chooses the watched namespaces.
	NamespaceSelector Feature = "namespace-selector"
	// LogTails is on while the operator reads the logs of drivers and JobManagers.
	LogTails Feature = "log-tails"
	// DisruptionBudgets is on while a job may ask for a PodDisruptionBudget.
	DisruptionBudgets Feature = "disruption-budgets"
	// Placeholders is on while placeholder pods make nodes ready for Spark jobs.
	Placeholders Feature = "placeholders"
	// QuotaEnforcement is on while the webhook refuses jobs that do not fit a ResourceQuota.
	QuotaEnforcement Feature = "quota-enforcement"
	// Preflight is on while Stoker checks the permissions of the ServiceAccounts that jobs name.
	Preflight Feature = "preflight"
	// LeaderElection is on while the operator's replicas elect a leader.
	LeaderElection Feature = "leader-election"
	// GeneratedServiceAccounts is on while a job that names no ServiceAccount gets its own.
	GeneratedServiceAccounts Feature = "generated-accounts"
	// NamespacedJobRoles is on while generated ServiceAccounts are bound to Roles.
	NamespacedJobRoles Feature = "job-roles"
	// ClusterJobRoles is on while generated ServiceAccounts are bound to ClusterRoles.
	ClusterJobRoles Feature = "job-cluster-roles"
	// History is on while the Stoker server records the runs.
	History Feature = "history"
	// Console is on while the Stoker server serves the shared console.
	Console Feature = "console"
	// SelfSignedCertificate is on while the webhook issues its own certificate, in place of cert-manager.
	SelfSignedCertificate Feature = "own-certificate"
)

// Values for Permission.IfMissing that many permissions share.
const (
	CacheCannotSync    = "no job is served, since the operator cannot fill its cache"
	LaunchCannotResume = "an interrupted launch cannot resume"
	OrphanNotAdopted   = "an object that has lost its owner, as in a restore from a backup, is not adopted"
	ObsoleteNotDeleted = "the objects of an earlier attempt are left behind"
	NoSecondAttempt    = "a job that has such an object cannot run a second time"
)

// Placeholders for the names that depend on the installation. The chart's _rbac.tpl fills them in too.
const (
	leaseName                = "$lease"
	webhookSecretName        = "$secret"
	webhookConfigurationName = "$configuration"
	serverSecretName         = "$serverSecret"
	jobRoleNames             = "$jobRoles"
)

// SharedPermissions returns the permissions of all identities, except those that descriptors declare.
func SharedPermissions() []Permission {
	return slices.Concat(sparkEnginePermissions, serviceAccountPermissions, commonOperatorPermissions,
		historyOperatorPermissions, webhookPermissions, submitterPermissions, serverPermissions, consolePermissions,
		jobPermissions)
}

// sparkEnginePermissions let the operator run a Spark driver, for a job of any API.
var sparkEnginePermissions = ForFeature(
	Spark,
	Allow("pods", "list watch", CacheCannotSync),
	Allow("pods", "create", "no driver starts"),
	Allow("pods", "get", "a driver that the cache lacks cannot be told from one that is gone"),
	Allow("pods", "delete", "no job can be retried, edited or suspended"),
	Allow("pods", "patch",
		"drivers keep their finalizer, and one that outlives its job cannot be stopped with its logs kept"),
	Allow("configmaps", "list watch", CacheCannotSync),
	Allow("configmaps", "create", "no driver starts"),
	Allow("configmaps", "get", LaunchCannotResume+", and no job with a sparkConfigMap starts"),
	Allow("configmaps", "delete", ObsoleteNotDeleted),
	Allow("configmaps", "patch", OrphanNotAdopted+", PartialRestart changes no executor, and no size is remembered"),
	Allow("services", "list watch", CacheCannotSync),
	Allow("services", "create", "no driver starts"),
	Allow("services", "get", LaunchCannotResume),
	Allow("services", "delete", ObsoleteNotDeleted),
	Allow("services", "patch", OrphanNotAdopted),
	Allow("persistentvolumeclaims", "list watch", CacheCannotSync),
	Allow("persistentvolumeclaims", "create", "no driver with an on-demand PersistentVolumeClaim starts"),
	Allow("persistentvolumeclaims", "get", LaunchCannotResume),
	Allow("persistentvolumeclaims", "delete", ObsoleteNotDeleted),
	Allow("persistentvolumeclaims", "patch", OrphanNotAdopted),
	Allow("secrets", "create", "no job with spark.authenticate starts, and a retry loses the failed driver's log"),
	Allow("events.events.k8s.io", "create", "jobs have no events"),
	Allow("events", "list", "a status does not say which volume a pod cannot mount"),
	Allow("resourcequotas", "list watch", CacheCannotSync),
	Allow("limitranges", "list", "a retry with more memory may be refused, where a smaller step would have fitted"),
	Allow("pods/log", "get", "a status lacks the cause of a failure, and a retry loses the log").If(LogTails),
	Allow("jobs.batch", "list watch", CacheCannotSync).If(Placeholders),
	Allow("jobs.batch", "create", "no job gets placeholder pods").If(Placeholders),
	Allow("jobs.batch", "delete", "placeholder pods stay for ten minutes").If(Placeholders),
	Allow("poddisruptionbudgets.policy", "list watch", CacheCannotSync).If(DisruptionBudgets),
	Allow("poddisruptionbudgets.policy", "create", "no job that asks for a PodDisruptionBudget starts").
		If(DisruptionBudgets),
	Allow("poddisruptionbudgets.policy", "get", LaunchCannotResume).If(DisruptionBudgets),
	Allow("poddisruptionbudgets.policy", "patch", OrphanNotAdopted).If(DisruptionBudgets),
	Allow("poddisruptionbudgets.policy", "delete", NoSecondAttempt).If(DisruptionBudgets),
)

const noGeneratedServiceAccount = "no job starts unless it names a ServiceAccount"

// serviceAccountPermissions let the operator generate a ServiceAccount for a job, and bind it to the job roles.
var serviceAccountPermissions = ForFeature(AnyAPI, ForFeature(GeneratedServiceAccounts,
	Allow("serviceaccounts", "list watch", CacheCannotSync),
	Allow("serviceaccounts", "create get", noGeneratedServiceAccount),
	Allow("serviceaccounts", "delete", NoSecondAttempt),
	Allow("serviceaccounts", "patch", "a generated ServiceAccount does not follow edits; "+OrphanNotAdopted),
	Allow("rolebindings.rbac.authorization.k8s.io", "list watch", CacheCannotSync),
	Allow("rolebindings.rbac.authorization.k8s.io", "create", noGeneratedServiceAccount),
	Allow("rolebindings.rbac.authorization.k8s.io", "get", LaunchCannotResume),
	Allow("rolebindings.rbac.authorization.k8s.io", "delete", NoSecondAttempt),
	Allow("rolebindings.rbac.authorization.k8s.io", "patch",
		"what a webhook adds to the executors of a running job is refused; "+OrphanNotAdopted),
	Allow("roles.rbac.authorization.k8s.io", "bind", noGeneratedServiceAccount).Named(jobRoleNames).If(NamespacedJobRoles),
	Allow("clusterroles.rbac.authorization.k8s.io", "bind", noGeneratedServiceAccount).
		Named(jobRoleNames).If(ClusterJobRoles),
)...)

// commonOperatorPermissions are the operator's permissions that concern no particular engine.
var commonOperatorPermissions = []Permission{
	Allow("localsubjectaccessreviews.authorization.k8s.io", "create",
		"nobody is told what a named ServiceAccount lacks, and no Flink cluster under one gets HA by default").
		If(AnyAPI, Preflight),
	Allow("namespaces", "get", "under the Pod Security level restricted, a job must set its own security context").
		If(AnyAPI),
	Allow("namespaces", "list watch", CacheCannotSync).In(Cluster).If(AnyAPI, NamespaceSelector),
	// RBAC cannot limit the verb create by name.
	Allow("leases.coordination.k8s.io", "create", "no replica becomes the leader").In(OwnNamespace).If(LeaderElection),
	Allow("leases.coordination.k8s.io", "get update", "no replica becomes the leader").
		Named(leaseName).In(OwnNamespace).If(LeaderElection),
}

var webhookPermissions = forIdentity(Webhook,
	Allow("resourcequotas", "list", "a job that does not fit its quota is admitted, and waits").
		If(Spark, QuotaEnforcement),
	Allow("localsubjectaccessreviews.authorization.k8s.io", "create",
		"nobody is warned at apply time that a named ServiceAccount keeps a Flink cluster from getting HA").
		If(Flink, Preflight),
	Allow("secrets", "get update", "the webhook has no certificate").
		Named(webhookSecretName).In(OwnNamespace).If(SelfSignedCertificate),
	Allow("validatingwebhookconfigurations.admissionregistration.k8s.io", "get update",
		"the API server does not trust the webhook, and so validates nothing").
		Named(webhookConfigurationName).In(Cluster).If(SelfSignedCertificate),
)

// submitterAPI is the only API whose jobs go through the submitter.
const submitterAPI Feature = "kubeflow"

const driverObjectsLeak = "a driver's objects are left behind when the driver is deleted or refused"

var submitterPermissions = forIdentity(Submitter, ForFeature(submitterAPI,
	Allow("pods", "create", "no driver starts"),
	Allow("pods", "get", "a repeated submission cannot be told from a new one"),
	Allow("configmaps", "create", "no driver starts"),
	Allow("configmaps", "patch delete", driverObjectsLeak),
	Allow("services", "create", "no driver starts"),
	Allow("services", "patch delete", driverObjectsLeak),
	Allow("persistentvolumeclaims", "create", "no driver with an on-demand PersistentVolumeClaim starts"),
	Allow("persistentvolumeclaims", "patch delete", driverObjectsLeak),
	Allow("sparkapplications.sparkoperator.k8s.io/finalizers", "update", OwnerReferenceDenied("driver")),
)...)
