package access

// The features of an install. Each API is one too, under its name in --apis.
const (
	Kubeflow  Feature = "kubeflow"
	Apache    Feature = "apache"
	Stackable Feature = "stackable"
	// Spark is on while any API for Spark is.
	Spark Feature = "spark"
	Flink Feature = "flink"
	// Jobs is on while any API is.
	Jobs Feature = "jobs"
	// FlinkTLS is on while JobManagers may serve their REST API over TLS.
	FlinkTLS Feature = "flink-rest-tls"
	// ClusterWide is on unless the watched namespaces are a list.
	ClusterWide Feature = "cluster-wide"
	Selector    Feature = "namespace-selector"
	LogTails    Feature = "log-tails"
	Budgets     Feature = "disruption-budgets"
	Gangs       Feature = "batch-scheduling"
	Kueue       Feature = "kueue"
	// SecretsByLabel is on while the Secret of a class is found by its label.
	SecretsByLabel Feature = "secrets-by-label"
	// PartialRestart is on while a running job can take an edit of where its executors are placed.
	PartialRestart Feature = "partial-restart"
	Quotas         Feature = "quota-enforcement"
	Preflight      Feature = "preflight"
	Election       Feature = "leader-election"
	// Generated is on while jobs get accounts of their own, whose roles are of one of the two kinds that follow.
	Generated    Feature = "generated-accounts"
	Roles        Feature = "job-roles"
	ClusterRoles Feature = "job-cluster-roles"
	// OwnCertificate is on while the webhook, and not cert-manager, makes its certificate.
	OwnCertificate Feature = "own-certificate"
)

// The names that depend on the install.
const (
	nameOfLease         = "$lease"
	nameOfSecret        = "$secret"
	nameOfConfiguration = "$configuration"
	namesOfJobRoles     = "$jobRoles"
)

func operator(place Place, when ...Feature) table { return table{Operator, place, when} }

var (
	kubeflow  = operator(InJobNamespaces, Kubeflow)
	spark     = operator(InJobNamespaces, Spark)
	flink     = operator(InJobNamespaces, Flink)
	generated = operator(InJobNamespaces, Jobs, Generated)
	logTails  = operator(InJobNamespaces, Spark, LogTails)
	budgets   = operator(InJobNamespaces, Spark, Budgets)
	gangs     = operator(InJobNamespaces, Kubeflow, Gangs)
	election  = operator(AtHome, Election)
)

const (
	unseen      = "no job is served, since the operator cannot fill its cache"
	unresumable = "a launch that was cut short cannot go on"
	leftBehind  = "those of an earlier attempt are left behind"
)

var operatorPermissions = []Permission{
	kubeflow.allow("sparkapplications.sparkoperator.k8s.io", "list watch", unseen),
	kubeflow.allow("sparkapplications.sparkoperator.k8s.io", "get", "a launch that had to wait cannot go on"),
	kubeflow.allow("sparkapplications.sparkoperator.k8s.io", "delete", "timeToLiveSeconds deletes nothing, and no schedule can replace or prune its runs"),
	kubeflow.allow("sparkapplications.sparkoperator.k8s.io/status", "update", "no job starts, since an attempt is stored first"),
	kubeflow.allow("sparkapplications.sparkoperator.k8s.io/finalizers", "update", "no job starts on a cluster that checks who may name an owner"),
	kubeflow.allow("sparkapplications.sparkoperator.k8s.io", "create", "no schedule starts a run"),
	kubeflow.allow("scheduledsparkapplications.sparkoperator.k8s.io", "get list watch", "no schedule is served"),
	kubeflow.allow("scheduledsparkapplications.sparkoperator.k8s.io/status", "update", "no schedule starts a run, since that is stored first"),
	kubeflow.allow("scheduledsparkapplications.sparkoperator.k8s.io/finalizers", "update", "no run starts on a cluster that checks who may name an owner"),
	kubeflow.allow("sparkconnects.sparkoperator.k8s.io", "get list watch", "no Connect server is served"),
	kubeflow.allow("sparkconnects.sparkoperator.k8s.io/status", "update", "no Connect server starts, since an attempt is stored first"),
	kubeflow.allow("sparkconnects.sparkoperator.k8s.io/finalizers", "update", "no Connect server starts on a cluster that checks who may name an owner"),
	kubeflow.allow("services", "update", "the Service of a Connect server does not follow edits"),
	kubeflow.allow("ingresses.networking.k8s.io", "create get", "no UI and no port of a driver gets an Ingress"),
	kubeflow.allow("ingresses.networking.k8s.io", "list watch delete", leftBehind),
	operator(InCluster, Kubeflow, ClusterWide).allow("customresourcedefinitions.apiextensions.k8s.io", "get",
		byCategory,
		"sparkapplications.sparkoperator.k8s.io", "scheduledsparkapplications.sparkoperator.k8s.io", "sparkconnects.sparkoperator.k8s.io"),

	gangs.allow("podgroups.scheduling.volcano.sh", "create get", "no job for Volcano starts"),
	gangs.allow("podgroups.scheduling.volcano.sh", "list watch delete", "no such job can run a second time"),
	gangs.allow("podgroups.scheduling.x-k8s.io", "create get", "no job for the coscheduling plugin starts"),
	gangs.allow("podgroups.scheduling.x-k8s.io", "list watch delete", "no such job can run a second time"),
	operator(InJobNamespaces, Kubeflow, PartialRestart).allow("configmaps", "patch", "later executors are placed as before the edit"),

	spark.allow("pods", "list watch", unseen),
	spark.allow("pods", "create", "no driver starts"),
	spark.allow("pods", "get", "a driver that the cache lacks cannot be told from one that is gone"),
	spark.allow("pods", "delete", "no job can be retried, edited or suspended"),
	spark.allow("pods", "patch", "drivers keep their finalizer, and one that outlives its job cannot be stopped with its logs kept"),
	spark.allow("configmaps", "list watch", unseen),
	spark.allow("configmaps", "create", "no driver starts"),
	spark.allow("configmaps", "get", unresumable+", and no job with a sparkConfigMap starts"),
	spark.allow("configmaps", "delete", leftBehind),
	spark.allow("services", "list watch", unseen),
	spark.allow("services", "create", "no driver starts"),
	spark.allow("services", "get", unresumable),
	spark.allow("services", "delete", leftBehind),
	spark.allow("persistentvolumeclaims", "list watch", unseen),
	spark.allow("persistentvolumeclaims", "create", "no driver with an on-demand claim starts"),
	spark.allow("persistentvolumeclaims", "get", unresumable),
	spark.allow("persistentvolumeclaims", "delete", leftBehind),
	spark.allow("events.events.k8s.io", "create", "jobs have no events"),
	spark.allow("events", "list", "a status does not say which volume a pod cannot mount"),
	spark.allow("resourcequotas", "list watch", unseen),

	flink.allow("flinkdeployments.flink.apache.org", "list watch", unseen),
	flink.allow("flinkdeployments.flink.apache.org", "get", "nothing starts or stops, since that is never done on a cache's word"),
	flink.allow("flinkdeployments.flink.apache.org", "patch", "no cluster starts, since it first gets a finalizer"),
	flink.allow("flinkdeployments.flink.apache.org/status", "update", "no cluster starts, since an attempt is stored first"),
	flink.allow("flinkdeployments.flink.apache.org/finalizers", "update", "no cluster starts where the API server checks who may name an owner"),
	flink.allow("flinksessionjobs.flink.apache.org", "list watch", unseen),
	flink.allow("flinksessionjobs.flink.apache.org", "get patch", "no session job starts"),
	flink.allow("flinksessionjobs.flink.apache.org/status", "update", "no session job starts"),
	flink.allow("flinkstatesnapshots.flink.apache.org", "list watch", unseen),
	flink.allow("flinkstatesnapshots.flink.apache.org", "get patch", "no snapshot is taken"),
	flink.allow("flinkstatesnapshots.flink.apache.org", "create", "periodic snapshots and nonces have no effect, and an upgrade's savepoint is not listed"),
	flink.allow("flinkstatesnapshots.flink.apache.org", "delete", "old snapshots pile up"),
	flink.allow("flinkstatesnapshots.flink.apache.org/status", "update", "no snapshot is taken"),
	flink.allow("flinkbluegreendeployments.flink.apache.org", "list watch", unseen),
	flink.allow("flinkbluegreendeployments.flink.apache.org", "get", "no colour starts or goes, since that is never done on a cache's word"),
	flink.allow("flinkbluegreendeployments.flink.apache.org/status", "update", "no colour starts, since a switch is stored first"),
	flink.allow("flinkbluegreendeployments.flink.apache.org/finalizers", "update", "no colour starts where the API server checks who may name an owner"),
	flink.allow("flinkdeployments.flink.apache.org", "create", "no colour of a blue/green deployment starts"),
	flink.allow("flinkdeployments.flink.apache.org", "delete", "both colours go on running"),
	operator(InCluster, Flink, ClusterWide).allow("customresourcedefinitions.apiextensions.k8s.io", "get",
		byCategory,
		"flinkdeployments.flink.apache.org", "flinksessionjobs.flink.apache.org", "flinkstatesnapshots.flink.apache.org",
		"flinkbluegreendeployments.flink.apache.org"),
	flink.allow("deployments.apps", "list watch", unseen),
	flink.allow("deployments.apps", "create patch", "no JobManager starts"),
	flink.allow("deployments.apps", "get", unresumable),
	flink.allow("deployments.apps", "delete", "no cluster can be upgraded, suspended or deleted"),
	flink.allow("replicasets.apps", "list watch", "the operator cannot tell which pods are a cluster's own, and talks to none"),
	flink.allow("pods", "list watch", unseen),
	flink.allow("configmaps", "list watch", unseen),
	flink.allow("configmaps", "create", "no JobManager starts"),
	flink.allow("configmaps", "get patch", "a job's restore point is not recorded outside its status, and the autoscaler has no samples"),
	flink.allow("configmaps", "delete", "no cluster can be upgraded"),
	flink.allow("services", "list watch", unseen),
	flink.allow("services", "create", "no JobManager starts"),
	flink.allow("services", "get", unresumable),
	flink.allow("services", "delete", "no cluster can be upgraded"),
	flink.allow("ingresses.networking.k8s.io", "list watch", unseen),
	flink.allow("ingresses.networking.k8s.io", "create", "no cluster with an Ingress starts"),
	flink.allow("ingresses.networking.k8s.io", "get", unresumable),
	flink.allow("ingresses.networking.k8s.io", "update", "the Ingress of a blue/green deployment stays with the colour that has gone"),
	flink.allow("ingresses.networking.k8s.io", "delete", "no such cluster can be upgraded"),
	flink.allow("events.events.k8s.io", "create", "jobs have no events, and a deleted job's restore point stays recorded"),
	flink.allow("events", "list", "a status does not say which volume a JobManager cannot mount"),
	operator(InJobNamespaces, Flink, FlinkTLS).allow("secrets", "get", "a JobManager that serves TLS cannot be asked anything"),

	logTails.allow("pods/log", "get", "a status lacks the driver's error, and a retry takes the log with it"),
	logTails.allow("secrets", "create", "a retry takes the failed driver's log with it"),
	budgets.allow("poddisruptionbudgets.policy", "list watch", unseen),
	budgets.allow("poddisruptionbudgets.policy", "create", "no job that asks for a budget starts"),
	budgets.allow("poddisruptionbudgets.policy", "get", unresumable),
	budgets.allow("poddisruptionbudgets.policy", "delete", "no such job can run a second time"),

	generated.allow("serviceaccounts", "list watch", unseen),
	generated.allow("serviceaccounts", "create", "no job without an account starts"),
	generated.allow("serviceaccounts", "get", unresumable),
	generated.allow("serviceaccounts", "delete", "no such job can run a second time"),
	generated.allow("rolebindings.rbac.authorization.k8s.io", "list watch", unseen),
	generated.allow("rolebindings.rbac.authorization.k8s.io", "create", "no job without an account starts"),
	generated.allow("rolebindings.rbac.authorization.k8s.io", "get", unresumable),
	generated.allow("rolebindings.rbac.authorization.k8s.io", "delete", "no such job can run a second time"),
	operator(InJobNamespaces, Jobs, Generated, Roles).allow("roles.rbac.authorization.k8s.io", "bind",
		"no job without an account starts", namesOfJobRoles),
	operator(InJobNamespaces, Jobs, Generated, ClusterRoles).allow("clusterroles.rbac.authorization.k8s.io", "bind",
		"no job without an account starts", namesOfJobRoles),

	operator(InJobNamespaces, Jobs, Preflight).allow("localsubjectaccessreviews.authorization.k8s.io", "create",
		"nobody is told what a named account lacks"),
	operator(InCluster, Jobs, Selector).allow("namespaces", "list watch", unseen),
	// RBAC cannot limit a create by name.
	election.allow("leases.coordination.k8s.io", "create", "no replica becomes the leader"),
	election.allow("leases.coordination.k8s.io", "get update", "no replica becomes the leader", nameOfLease),
}

var webhookPermissions = []Permission{
	table{Webhook, InJobNamespaces, []Feature{Spark, Quotas}}.allow("resourcequotas", "list", "a job that does not fit its quota is let through, and waits"),
	table{Webhook, AtHome, []Feature{OwnCertificate}}.allow("secrets", "get update", "the webhook has no certificate", nameOfSecret),
	table{Webhook, InCluster, []Feature{OwnCertificate}}.allow("validatingwebhookconfigurations.admissionregistration.k8s.io", "get update",
		"the API server does not trust the webhook, and so validates nothing", nameOfConfiguration),
}

var submitter = table{Submitter, InJobNamespaces, []Feature{Kubeflow}}

const unowned = "what a driver mounts outlives it, and so does that of one that was refused"

var submitterPermissions = []Permission{
	submitter.allow("pods", "create", "no driver starts"),
	submitter.allow("pods", "get", "a repeated submission cannot be told from a new one"),
	submitter.allow("configmaps", "create", "no driver starts"),
	submitter.allow("configmaps", "patch delete", unowned),
	submitter.allow("services", "create", "no driver starts"),
	submitter.allow("services", "patch delete", unowned),
	submitter.allow("persistentvolumeclaims", "create", "no driver with an on-demand claim starts"),
	submitter.allow("persistentvolumeclaims", "patch delete", unowned),
	submitter.allow("sparkapplications.sparkoperator.k8s.io/finalizers", "update", "no driver starts on a cluster that checks who may name an owner"),
}
