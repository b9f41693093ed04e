package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// FrontProxyConfigMap is the ConfigMap in kube-system that tells an aggregated API how to recognize the API server.
const FrontProxyConfigMap = "extension-apiserver-authentication"

const (
	historyAPIService = "v1.history.stoker.dev"
	noFlinkUI         = "the console opens no Flink UI"
	noHistoryAPI      = "no command can read the history"
)

// serverPermissions let the Stoker server read jobs' pods, and serve its API. It writes only its certificate and
// its APIService.
var serverPermissions = forIdentity(Server, ForFeature(History,
	Allow("pods", "list watch", "no run has logs or usage"),
	Allow("pods/log", "get", "no run has logs"),
	Allow("namespaces", "list watch", "no run is recorded").In(Cluster).If(NamespaceSelector),
	Allow("subjectaccessreviews.authorization.k8s.io", "create", noHistoryAPI).In(Cluster),
	Allow("configmaps", "get", noHistoryAPI).Named(FrontProxyConfigMap).In(Cluster),
	Allow("secrets", "get update", noHistoryAPI).Named(serverSecretName).In(OwnNamespace),
	Allow("apiservices.apiregistration.k8s.io", "get create patch", noHistoryAPI).Named(historyAPIService).In(Cluster),
)...)

// consolePermissions let the Stoker server read what the pages show, and ask what each viewer may read. The reviews are
// questions, and change nothing.
var consolePermissions = forIdentity(Server, ForFeature(Console,
	Allow("pods", "list", "the console shows no pods, logs or UIs"),
	Allow("pods/log", "get", "the console shows no logs"),
	Allow("events", "list", "the console cannot say why a pod is pending"),
	Allow("workloads.kueue.x-k8s.io", "list", "the console does not show a job's place in its queue").If(Spark),
	Allow("statefulsets.apps", "get", "the console opens no UI of a pod that a StatefulSet has created").If(Spark),
	Allow("replicasets.apps", "get", noFlinkUI).If(Flink),
	Allow("deployments.apps", "get", noFlinkUI).If(Flink),
	Allow("localsubjectaccessreviews.authorization.k8s.io", "create",
		"the console does not show which permissions a job has"),
	Allow("subjectaccessreviews.authorization.k8s.io", "create", "the console shows nothing").In(Cluster),
	Allow("tokenreviews.authentication.k8s.io", "create", "nobody can sign in with a token").In(Cluster),
)...)

// HistoryReaderRules returns the rules that let a user call the history's API. Every authenticated user gets those
// rules, because the server answers only about the kinds and namespaces that the caller may read.
func HistoryReaderRules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{{
		APIGroups: []string{"history.stoker.dev"},
		Resources: []string{"jobruns", "jobruns/log", "jobruns/proxy", "usage", "advice", "health"},
		Verbs:     []string{"get", "list"},
	}}
}

// HistoryReaderRoleAndBinding returns a ClusterRole with the HistoryReaderRules, and its binding to all users.
func HistoryReaderRoleAndBinding(name string) []runtime.Object {
	meta := metav1.ObjectMeta{Name: name}
	everyone := rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:authenticated"}
	return []runtime.Object{NewRole(meta, HistoryReaderRules()), newClusterRoleBinding(meta, everyone)}
}

// AllowShowing returns the Stoker server's permission for showing the resources of some CRD in the console.
func AllowShowing(crdName, verbs string) Permission {
	return forIdentity(Server, Allow(crdName, verbs, "the console does not show this kind").If(Console))[0]
}

// historyOperatorPermissions let the operator unregister a Stoker server that is down.
var historyOperatorPermissions = ForFeature(History,
	Allow("apiservices.apiregistration.k8s.io", "get delete",
		"while the Stoker server is down, Kubernetes does not finish deleting any namespace").
		Named(historyAPIService).In(Cluster),
)

// AllowRecording returns the Stoker server's permission for recording the resources of some CRD.
func AllowRecording(crdName string) Permission {
	return forIdentity(Server, Allow(crdName, "list watch", "no run of this kind is recorded").If(History))[0]
}

// AllowHoldingDeletion returns the operator's permission for the finalizer that keeps a Spark job until its log is
// copied. It does not depend on the feature, because the last finalizers are removed after the history is turned off.
func AllowHoldingDeletion(crdName string) Permission {
	return Allow(crdName, "patch",
		"with the history on, a job that is deleted as it ends may lose the end of its log")
}
