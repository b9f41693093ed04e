package descriptors

import (
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
)

// deploymentPermissions are the operator's permissions for a FlinkDeployment.
var deploymentPermissions = append(
	rbac.AllowReconciling("flinkdeployments.flink.apache.org", "Flink cluster"),
	rbac.Allow("flinkdeployments.flink.apache.org", "patch", "no cluster starts, since it first gets a finalizer"),

	rbac.Allow("deployments.apps", "list watch", rbac.CacheCannotSync),
	rbac.Allow("deployments.apps", "create patch", "no JobManager starts"),
	rbac.Allow("deployments.apps", "get", rbac.LaunchCannotResume),
	rbac.Allow("deployments.apps", "delete", "no cluster can be upgraded, suspended or deleted"),
	rbac.Allow("replicasets.apps", "list watch",
		"the operator cannot tell which pods belong to a cluster, and so queries no JobManager"),
	rbac.Allow("pods", "list watch", rbac.CacheCannotSync),
	rbac.Allow("pods", "create",
		"an upgrade is not checked before the job is stopped, and what a webhook adds to TaskManagers is refused"),
	rbac.Allow("pods", "delete", "the pods that have pulled the image for an upgrade are left behind"),

	rbac.Allow("configmaps", "list watch", rbac.CacheCannotSync),
	rbac.Allow("configmaps", "create", "no JobManager starts"),
	rbac.Allow("configmaps", "get patch",
		"a job has no state record, a job without HA can be replayed, and the autoscaler has no samples"),
	rbac.Allow("configmaps", "delete", "no cluster can be upgraded"),

	rbac.Allow("services", "list watch", rbac.CacheCannotSync),
	rbac.Allow("services", "create", "no JobManager starts"),
	rbac.Allow("services", "get", rbac.LaunchCannotResume),
	rbac.Allow("services", "patch",
		"a running Flink cluster cannot be protected from a foreground deletion before its next start"),
	rbac.Allow("services", "delete", "no cluster can be upgraded"),

	rbac.Allow("ingresses.networking.k8s.io", "list watch", rbac.CacheCannotSync),
	rbac.Allow("ingresses.networking.k8s.io", "create", "no cluster with an Ingress starts"),
	rbac.Allow("ingresses.networking.k8s.io", "get", rbac.LaunchCannotResume),
	rbac.Allow("ingresses.networking.k8s.io", "delete", "no cluster with an Ingress can be upgraded"),

	rbac.Allow("events.events.k8s.io", "create",
		"jobs have no events, and a deleted job's restore point stays recorded"),
	rbac.Allow("events", "list", "a status does not say which volume a JobManager cannot mount"),
	rbac.Allow("secrets", "get", "a JobManager that serves TLS cannot be queried").If(kinds.FeatureFlinkTLS),
)

// sessionJobPermissions are the operator's permissions for a FlinkSessionJob.
var sessionJobPermissions = []rbac.Permission{
	rbac.Allow("flinksessionjobs.flink.apache.org", "list watch", rbac.CacheCannotSync),
	rbac.Allow("flinksessionjobs.flink.apache.org", "get patch", "no session job starts"),
	rbac.Allow("flinksessionjobs.flink.apache.org/status", "update", "no session job starts"),
}

// snapshotPermissions are the operator's permissions for a FlinkStateSnapshot.
var snapshotPermissions = []rbac.Permission{
	rbac.Allow("flinkstatesnapshots.flink.apache.org", "list watch", rbac.CacheCannotSync),
	rbac.Allow("flinkstatesnapshots.flink.apache.org", "get patch", "no snapshot is taken"),
	rbac.Allow("flinkstatesnapshots.flink.apache.org", "create",
		"periodic snapshots and nonces have no effect, and an upgrade's savepoint is not listed"),
	rbac.Allow("flinkstatesnapshots.flink.apache.org", "delete", "old snapshots pile up"),
	rbac.Allow("flinkstatesnapshots.flink.apache.org/status", "update", "no snapshot is taken"),
}

// blueGreenPermissions are the operator's permissions for a FlinkBlueGreenDeployment.
var blueGreenPermissions = append(
	rbac.AllowReconciling("flinkbluegreendeployments.flink.apache.org", "blue/green deployment"),
	rbac.Allow("flinkdeployments.flink.apache.org", "create", "no blue/green deployment starts"),
	rbac.Allow("flinkdeployments.flink.apache.org", "delete", "the blue and the green deployment both keep running"),
	rbac.Allow("ingresses.networking.k8s.io", "update",
		"the Ingress of a blue/green deployment keeps pointing at the deployment that was replaced"),
)
