package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
)

// What a Spark driver can do with the Kubernetes API. Each value ends the name of a role to which running jobs are
// bound, so no value may ever change.
const (
	RunExecutors         Feature = "run-executors"
	CreateExecutors      Feature = "create-executors"
	DeleteExecutors      Feature = "delete-executors"
	PatchPodMetadata     Feature = "mark-pods"
	CreateExecutorConfig Feature = "create-executor-config"
	DeleteExecutorConfig Feature = "delete-executor-config"
	DeleteService        Feature = "delete-service"
	CreatePVCs           Feature = "create-claims"
	ReusePVCs            Feature = "reuse-claims"
	DeletePVCs           Feature = "delete-claims"
	DeleteIndividually   Feature = "delete-singly"
	ResizePVCs           Feature = "resize-claims"
	ExecutorStatefulSets Feature = "statefulsets"
	ExecutorDeployments  Feature = "deployments"
)

// What a Flink cluster can do with the Kubernetes API. These values end the names of roles too.
const (
	RunTaskManagers  Feature = "run-taskmanagers"
	StoreHAData      Feature = "keep-ha-data"
	PublishHostPorts Feature = "publish-ports"
)

// A driver deletes objects by label. That needs the verb deletecollection, which delete does not include.
var sparkDriverPermissions = forIdentity(Job, slices.Concat(
	ForFeature(RunExecutors,
		Allow("pods", "get", "the driver dies as it starts"),
		Allow("pods", "list watch", "the driver cannot follow its executors"),
		// Even a job with a fixed number of executors, which it keeps, kills an executor whose heartbeat is lost.
		Allow("pods", "deletecollection", "surplus and hung executors, and all at the job's end, are left behind"),
	),
	ForFeature(CreateExecutors, Allow("pods", "create", "no executor starts")),
	ForFeature(DeleteExecutors, Allow("pods", "delete", "executors that have ended are left behind")),
	ForFeature(PatchPodMetadata,
		Allow("pods", "get patch",
			"the driver cannot put on its pods the labels and annotations that its settings ask for"),
	),
	ForFeature(CreateExecutorConfig, Allow("configmaps", "create", "the driver dies as it starts")),
	ForFeature(DeleteExecutorConfig,
		Allow("configmaps", "deletecollection", "the executors' ConfigMap is left behind"),
	),
	ForFeature(DeleteService, Allow("services", "deletecollection", "the driver's Service is left behind")),
	ForFeature(CreatePVCs,
		Allow("persistentvolumeclaims", "create", "no executor starts"),
		Allow("pods", "delete", "an executor whose PersistentVolumeClaim is refused stays pending"),
	),
	ForFeature(ReusePVCs,
		Allow("persistentvolumeclaims", "list", "no executor starts, even if none has a PersistentVolumeClaim"),
	),
	ForFeature(DeletePVCs,
		Allow("persistentvolumeclaims", "deletecollection",
			"the job's PersistentVolumeClaims are left behind, and the driver logs an error even if it has none"),
	),
	// The Kubernetes client of Spark before 3.4 lists objects by label, and deletes each. The driver may not list
	// ConfigMaps, which hold other jobs' configuration. The executors' ConfigMap is deleted with the driver pod.
	ForFeature(DeleteIndividually,
		Allow("pods", "delete", "Spark before 3.4 leaves its executors behind"),
		Allow("services", "list delete", "Spark before 3.4 leaves the driver's Service behind"),
		Allow("persistentvolumeclaims", "list delete",
			"Spark before 3.4 leaves the job's PersistentVolumeClaims behind"),
	),
	ForFeature(ResizePVCs,
		Allow("persistentvolumeclaims", "get patch", "ExecutorPVCResizePlugin cannot enlarge an executor's full disk"),
	),
	ForFeature(ExecutorStatefulSets, allowAllocatingExecutors("statefulsets.apps")...),
	ForFeature(ExecutorDeployments, allowAllocatingExecutors("deployments.apps")...),
)...)

// allowAllocatingExecutors returns the permissions of a driver that runs its executors through a workload object.
func allowAllocatingExecutors(workload string) []Permission {
	return []Permission{
		Allow(workload, "create", "no executor starts"),
		Allow(workload, "get", "the number of executors cannot change"),
		Allow(workload+"/scale", "get update", "the number of executors cannot change"),
		Allow(workload, "delete", "the executors are left behind"),
	}
}

var flinkClusterPermissions = forIdentity(Job, slices.Concat(
	ForFeature(RunTaskManagers,
		Allow("pods", "list watch", "the JobManager dies as it starts"),
		Allow("deployments.apps", "get", "no TaskManager starts, since the JobManager's Deployment must own each"),
		Allow("deployments.apps/finalizers", "update", OwnerReferenceDenied("TaskManager")),
		Allow("pods", "create", "no TaskManager starts"),
		Allow("pods", "delete", "idle and failed TaskManagers are left behind"),
	),
	ForFeature(StoreHAData,
		Allow("configmaps", "list watch", "nobody finds the leading JobManager"),
		Allow("configmaps", "get create update patch", "no JobManager becomes the leader"),
		Allow("configmaps", "delete", "a job that has ended is never cleaned up"),
	),
	ForFeature(PublishHostPorts,
		Allow("services", "get update", "on the host's network, nobody finds the JobManager's ports"),
	),
)...)

var jobPermissions = slices.Concat(sparkDriverPermissions, flinkClusterPermissions)

// Engines returns the engines whose jobs call the Kubernetes API.
func Engines() []Feature { return []Feature{Spark, Flink} }

// JobFeatures returns everything that a job of these engines can do with the Kubernetes API. The ServiceAccount that
// the chart creates for all jobs of an engine has the permissions of all these features.
func JobFeatures(engines ...Feature) []Feature {
	var permissions []Permission
	if slices.Contains(engines, Spark) {
		permissions = append(permissions, sparkDriverPermissions...)
	}
	if slices.Contains(engines, Flink) {
		permissions = append(permissions, flinkClusterPermissions...)
	}

	var features []Feature
	for _, permission := range permissions {
		features = append(features, permission.When...)
	}
	return slices.Compact(features)
}

// JobPermissions returns the permissions that a job with these features needs.
func JobPermissions(features []Feature) []Permission {
	return slices.DeleteFunc(slices.Clone(jobPermissions), func(permission Permission) bool {
		return !permission.isGranted(Job, features)
	})
}

// defaultDriverFeatures are the features of a job with Spark's default settings. Each feature has a role of its own,
// and these also have a combined role, because every RoleBinding costs one write in every launch.
var defaultDriverFeatures = []Feature{
	RunExecutors,
	CreateExecutors,
	DeleteExecutors,
	CreateExecutorConfig,
	DeleteExecutorConfig,
	DeleteService,
	ReusePVCs,
	DeletePVCs,
}

// The suffixes of the two job roles that are not named after a feature.
const (
	defaultDriverRole = "driver"
	declarationsRole  = "declared"
)

// JobRole is one of the fixed roles to which generated ServiceAccounts are bound.
type JobRole struct {
	// Suffix follows the installation's prefix in the role's name.
	Suffix string `json:"suffix"`
	// Engine is the engine whose jobs need the role, or empty if all jobs do.
	Engine Feature             `json:"engine,omitempty"`
	Rules  []rbacv1.PolicyRule `json:"rules"`
}

// JobRoles returns the roles that the jobs of these engines need. It ignores a feature that is no engine.
func JobRoles(engines ...Feature) []JobRole {
	roles := []JobRole{
		{Suffix: defaultDriverRole, Engine: Spark, Rules: Rules(JobPermissions(defaultDriverFeatures))},
		{Suffix: declarationsRole, Rules: []rbacv1.PolicyRule{declarationsRule}},
	}
	for _, engine := range Engines() {
		for _, feature := range JobFeatures(engine) {
			rules := Rules(JobPermissions([]Feature{feature}))
			roles = append(roles, JobRole{Suffix: string(feature), Engine: engine, Rules: rules})
		}
	}
	return slices.DeleteFunc(roles, func(role JobRole) bool {
		return role.Engine != "" && !slices.Contains(engines, role.Engine)
	})
}

// roleSuffixes returns the suffixes of the fewest job roles that together grant exactly these features.
func roleSuffixes(features []Feature) []string {
	var suffixes []string
	usesCombinedRole := containsAll(features, defaultDriverFeatures)
	if usesCombinedRole {
		suffixes = append(suffixes, defaultDriverRole)
	}
	for _, feature := range features {
		isCovered := usesCombinedRole && slices.Contains(defaultDriverFeatures, feature)
		if !isCovered {
			suffixes = append(suffixes, string(feature))
		}
	}
	return suffixes
}
