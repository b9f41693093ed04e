package access

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
)

// What a Spark driver does with the API. Running jobs are bound to roles of these names, so none is ever renamed.
const (
	RunExecutors         Feature = "run-executors"
	CreateExecutors      Feature = "create-executors"
	DeleteExecutors      Feature = "delete-executors"
	MarkPods             Feature = "mark-pods"
	CreateExecutorConfig Feature = "create-executor-config"
	DeleteExecutorConfig Feature = "delete-executor-config"
	DeleteService        Feature = "delete-service"
	CreateClaims         Feature = "create-claims"
	ReuseClaims          Feature = "reuse-claims"
	DeleteClaims         Feature = "delete-claims"
	DeleteSingly         Feature = "delete-singly"
	StatefulSets         Feature = "statefulsets"
	Deployments          Feature = "deployments"
)

// What a Flink cluster does with it.
const (
	RunTaskManagers Feature = "run-taskmanagers"
	KeepHAData      Feature = "keep-ha-data"
	PublishPorts    Feature = "publish-ports"
)

func driver(feature Feature) table { return table{Job, InJobNamespaces, []Feature{feature}} }

// A driver deletes by label, which takes deletecollection; delete does not grant it.
var driverPermissions = []Permission{
	driver(RunExecutors).allow("pods", "get", "the driver dies as it starts"),
	driver(RunExecutors).allow("pods", "list watch", "the driver cannot follow its executors"),
	// Even a static job that keeps its executors kills one whose heartbeat is lost.
	driver(RunExecutors).allow("pods", "deletecollection", "surplus and hung executors, and all at the job's end, are left behind"),
	driver(CreateExecutors).allow("pods", "create", "no executor starts"),
	driver(DeleteExecutors).allow("pods", "delete", "executors that have ended are left behind"),
	driver(MarkPods).allow("pods", "get patch", "the driver cannot put on its pods the labels and annotations that its settings ask for"),
	driver(CreateExecutorConfig).allow("configmaps", "create", "the driver dies as it starts"),
	driver(DeleteExecutorConfig).allow("configmaps", "deletecollection", "the executors' ConfigMap is left behind"),
	driver(DeleteService).allow("services", "deletecollection", "the driver's Service is left behind"),
	driver(CreateClaims).allow("persistentvolumeclaims", "create", "no executor starts"),
	driver(CreateClaims).allow("pods", "delete", "an executor whose claim is refused stays pending"),
	driver(ReuseClaims).allow("persistentvolumeclaims", "list", "no executor starts, even if none has a claim"),
	driver(DeleteClaims).allow("persistentvolumeclaims", "deletecollection", "the job's claims are left behind, and the driver logs an error even if it has none"),
	// The Kubernetes client of an older Spark deletes by label in two steps.
	driver(DeleteSingly).allow("pods", "delete", "Spark before 3.4 leaves its executors behind"),
	driver(DeleteSingly).allow("configmaps", "list delete", "Spark before 3.4 leaves the executors' ConfigMap behind"),
	driver(DeleteSingly).allow("services", "list delete", "Spark before 3.4 leaves the driver's Service behind"),
	driver(DeleteSingly).allow("persistentvolumeclaims", "list delete", "Spark before 3.4 leaves the job's claims behind"),
	driver(StatefulSets).allow("statefulsets.apps", "create", "no executor starts"),
	driver(StatefulSets).allow("statefulsets.apps", "get", "the number of executors cannot change"),
	driver(StatefulSets).allow("statefulsets.apps/scale", "get update", "the number of executors cannot change"),
	driver(StatefulSets).allow("statefulsets.apps", "delete", "the executors are left behind"),
	driver(Deployments).allow("deployments.apps", "create", "no executor starts"),
	driver(Deployments).allow("deployments.apps", "get", "the number of executors cannot change"),
	driver(Deployments).allow("deployments.apps/scale", "get update", "the number of executors cannot change"),
	driver(Deployments).allow("deployments.apps", "delete", "the executors are left behind"),
}

var flinkPermissions = []Permission{
	driver(RunTaskManagers).allow("pods", "list watch", "the JobManager dies as it starts"),
	driver(RunTaskManagers).allow("deployments.apps", "get", "no TaskManager starts, since that is to own them"),
	driver(RunTaskManagers).allow("deployments.apps/finalizers", "update", "no TaskManager starts where the API server checks who may name an owner"),
	driver(RunTaskManagers).allow("pods", "create", "no TaskManager starts"),
	driver(RunTaskManagers).allow("pods", "delete", "idle and failed TaskManagers are left behind"),
	driver(KeepHAData).allow("configmaps", "list watch", "nobody finds the leading JobManager"),
	driver(KeepHAData).allow("configmaps", "get create update patch", "no JobManager becomes the leader"),
	driver(KeepHAData).allow("configmaps", "delete", "a job that has ended is never cleaned up"),
	driver(PublishPorts).allow("services", "get update", "on the host's network, nobody finds the JobManager's ports"),
}

var jobPermissions = slices.Concat(driverPermissions, flinkPermissions)

// JobFeatures returns all that the jobs of some engines, Spark and Flink, can do. That is what their shared accounts may.
func JobFeatures(engines ...Feature) (features []Feature) {
	var permissions []Permission
	if slices.Contains(engines, Spark) {
		permissions = driverPermissions
	}
	if slices.Contains(engines, Flink) {
		permissions = slices.Concat(permissions, flinkPermissions)
	}
	for _, p := range permissions {
		features = append(features, p.When...)
	}
	return slices.Compact(features)
}

// OfJob returns the permissions of a job with these features.
func OfJob(features []Feature) []Permission {
	return slices.DeleteFunc(slices.Clone(jobPermissions), func(p Permission) bool { return !p.isFor(Job, features) })
}

// usualFeatures are those of a job with Spark's default settings. They have one role together, beside one each,
// because every binding is a write in every launch.
var usualFeatures = []Feature{
	RunExecutors, CreateExecutors, DeleteExecutors, CreateExecutorConfig, DeleteExecutorConfig, DeleteService, ReuseClaims, DeleteClaims,
}

const (
	usualRole    = "driver"
	declaredRole = "declared"
)

// JobRole is one of the fixed roles that generated accounts are bound to.
type JobRole struct {
	// Suffix follows the install's prefix in the role's name.
	Suffix string `json:"suffix"`
	// Engine is the one whose jobs need it, or empty if all do.
	Engine Feature             `json:"engine,omitempty"`
	Rules  []rbacv1.PolicyRule `json:"rules"`
}

// JobRoles returns those of some engines.
func JobRoles(engines ...Feature) []JobRole {
	roles := []JobRole{{usualRole, Spark, Rules(OfJob(usualFeatures))}, {declaredRole, "", []rbacv1.PolicyRule{declaredRule}}}
	for _, engine := range []Feature{Spark, Flink} {
		for _, feature := range JobFeatures(engine) {
			roles = append(roles, JobRole{string(feature), engine, Rules(OfJob([]Feature{feature}))})
		}
	}
	return slices.DeleteFunc(roles, func(r JobRole) bool { return r.Engine != "" && !slices.Contains(engines, r.Engine) })
}

// rolesFor returns the suffixes of the fewest roles that grant exactly these features.
func rolesFor(features []Feature) (suffixes []string) {
	isUsual := !slices.ContainsFunc(usualFeatures, func(f Feature) bool { return !slices.Contains(features, f) })
	if isUsual {
		suffixes = append(suffixes, usualRole)
	}
	for _, feature := range features {
		if !isUsual || !slices.Contains(usualFeatures, feature) {
			suffixes = append(suffixes, string(feature))
		}
	}
	return suffixes
}
