package access

import "slices"

var (
	apache    = operator(InJobNamespaces, Apache)
	stackable = operator(InJobNamespaces, Stackable)
	queues    = operator(InJobNamespaces, Apache, Kueue)
)

const byCategory = "the operator tells its own CRDs by a category in the API's discovery, which is less direct"

// serve returns what it takes to serve a kind.
func (t table) serve(crd, what string) []Permission {
	return []Permission{
		t.allow(crd, "list watch", "no "+what+" is served"),
		t.allow(crd, "get", "no "+what+" that had to wait can go on"),
		t.allow(crd+"/status", "update", "no "+what+" has a status"),
		t.allow(crd+"/finalizers", "update", "no "+what+" starts on a cluster that checks who may name an owner"),
	}
}

// keep returns what it takes to make the objects of a kind, and have them follow edits.
func (t table) keep(target, what string) []Permission {
	return []Permission{
		t.allow(target, "list watch", "no "+what+" is served, since the operator cannot fill its cache"),
		t.allow(target, "get create", "no "+what+" starts"),
		t.allow(target, "update delete", "a "+what+" does not follow edits"),
	}
}

var apachePermissions = slices.Concat(
	apache.serve("sparkapplications.spark.apache.org", "job"),
	apache.serve("sparkclusters.spark.apache.org", "cluster"),
	apache.keep("statefulsets.apps", "cluster"),
	apache.keep("horizontalpodautoscalers.autoscaling", "cluster"),
	apache.keep("poddisruptionbudgets.policy", "cluster"),
	apache.keep("networkpolicies.networking.k8s.io", "job or cluster"),
	[]Permission{
		apache.allow("sparkapplications.spark.apache.org", "delete", "ttlAfterStopMillis deletes nothing"),
		apache.allow("sparkapplications.spark.apache.org", "patch", "a job with the finalizer of Apache's operator cannot be deleted"),
		apache.allow("sparkclusters.spark.apache.org", "patch", "a cluster with the finalizer of Apache's operator cannot be deleted"),
		apache.allow("services", "update", "a cluster does not follow edits"),
		apache.allow("ingresses.networking.k8s.io", "create get", "no job with an Ingress starts"),
		apache.allow("ingresses.networking.k8s.io", "list watch delete", "no such job can run a second time"),
		apache.allow("httproutes.gateway.networking.k8s.io", "create get", "no job with an HTTPRoute starts"),
		apache.allow("httproutes.gateway.networking.k8s.io", "list watch delete", "no such job can run a second time"),
		apache.allow("grpcroutes.gateway.networking.k8s.io", "create get", "no job with a GRPCRoute starts"),
		apache.allow("grpcroutes.gateway.networking.k8s.io", "list watch delete", "no such job can run a second time"),
		operator(InCluster, Apache, ClusterWide).allow("customresourcedefinitions.apiextensions.k8s.io", "get", byCategory,
			"sparkapplications.spark.apache.org", "sparkclusters.spark.apache.org"),

		queues.allow("workloads.kueue.x-k8s.io", "create get", "no job in a queue starts"),
		queues.allow("workloads.kueue.x-k8s.io", "list watch delete", "a job is never preempted, and keeps its quota after its end"),
		queues.allow("workloads.kueue.x-k8s.io/status", "patch", "a Kueue that waits for pods to be ready evicts every job"),
		operator(InCluster, Apache, Kueue).allow("resourceflavors.kueue.x-k8s.io", "get", "no job in a queue starts, since its nodes are not known"),
		operator(InCluster, Apache, Kueue).allow("workloadpriorityclasses.kueue.x-k8s.io", "get", "no job with a priority in its queue starts"),
	},
)

var stackablePermissions = slices.Concat(
	stackable.serve("sparkapplications.spark.stackable.tech", "job"),
	stackable.serve("sparkconnectservers.spark.stackable.tech", "Connect server"),
	stackable.serve("sparkhistoryservers.spark.stackable.tech", "history server"),
	stackable.keep("statefulsets.apps", "history server"),
	stackable.keep("poddisruptionbudgets.policy", "history server"),
	[]Permission{
		stackable.allow("services", "update", "the Services of a server do not follow edits"),
		stackable.allow("configmaps", "update", "a history server does not follow edits"),
		stackable.allow("sparkapptemplates.spark.stackable.tech", "get", "no job with a template starts"),
		stackable.allow("s3connections.s3.stackable.tech", "get", "nothing that refers to a connection starts"),
		stackable.allow("s3buckets.s3.stackable.tech", "get", "nothing that refers to a bucket starts"),
		stackable.allow("jobs.batch", "get", "no job starts, since Stackable's operator may have submitted it already"),
		operator(InJobNamespaces, Stackable, SecretsByLabel).allow("secrets", "list", "nothing with a secretClass starts without Stackable's secret operator"),
		operator(InCluster, Stackable, ClusterWide).allow("customresourcedefinitions.apiextensions.k8s.io", "get", byCategory,
			"sparkapplications.spark.stackable.tech", "sparkconnectservers.spark.stackable.tech", "sparkhistoryservers.spark.stackable.tech"),
	},
)
