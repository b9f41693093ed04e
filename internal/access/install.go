package access

import (
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Install is all that the permissions of Stoker's own processes depend on.
type Install struct {
	Features []Feature
	// Namespaces are where the operator has Roles. With none, it has a ClusterRole.
	Namespaces []string
	Home       string
	// The names of the lease, of the webhook's Secret and of its configuration, and the start of the job roles' names.
	Lease, Secret, Configuration, JobRolePrefix string
}

// jobNamespaces holds the empty name for all of them.
func (i *Install) jobNamespaces() []string {
	if len(i.Namespaces) == 0 {
		return []string{metav1.NamespaceAll}
	}
	return i.Namespaces
}

// permissions returns an identity's permissions by namespace, with the install's names filled in.
func (i *Install) permissions(identity Identity) map[string][]Permission {
	names := map[string][]string{nameOfLease: {i.Lease}, nameOfSecret: {i.Secret}, nameOfConfiguration: {i.Configuration}}
	for _, role := range JobRoles(i.Features...) {
		names[namesOfJobRoles] = append(names[namesOfJobRoles], i.JobRolePrefix+role.Suffix)
	}
	places := map[Place][]string{InJobNamespaces: i.jobNamespaces(), AtHome: {i.Home}, InCluster: {metav1.NamespaceAll}}

	found := map[string][]Permission{}
	for _, p := range All() {
		if !p.isFor(identity, i.Features) {
			continue
		}
		if len(p.Names) > 0 && names[p.Names[0]] != nil {
			p.Names = names[p.Names[0]]
		}
		for _, namespace := range places[p.Place] {
			found[namespace] = append(found[namespace], p)
		}
	}
	return found
}

// Needs returns all that one of them must be allowed.
func (i *Install) Needs(identity Identity) (needs []Need) {
	permissions := i.permissions(identity)
	for _, namespace := range slices.Sorted(maps.Keys(permissions)) {
		needs = append(needs, Needs(namespace, permissions[namespace])...)
	}
	return needs
}

// Grants returns the roles of one of them, each with its binding to that account.
func (i *Install) Grants(identity Identity, account string) (objects []runtime.Object) {
	permissions := i.permissions(identity)
	for _, namespace := range slices.Sorted(maps.Keys(permissions)) {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: account}
		objects = append(objects, NewRole(meta, Rules(permissions[namespace])), NewBinding(meta, i.Home, account))
	}
	return objects
}

// JobRoles returns the roles that the install's generated accounts are bound to.
func (i *Install) JobRoles() (objects []runtime.Object) {
	if !slices.Contains(i.Features, Generated) || !slices.Contains(i.Features, Jobs) {
		return nil
	}
	namespaces := i.jobNamespaces()
	if slices.Contains(i.Features, ClusterRoles) {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		for _, role := range JobRoles(i.Features...) {
			objects = append(objects, NewRole(metav1.ObjectMeta{Namespace: namespace, Name: i.JobRolePrefix + role.Suffix}, role.Rules))
		}
	}
	return objects
}

// The kinds of role.
const (
	KindRole        = "Role"
	KindClusterRole = "ClusterRole"
)

func rbacType(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
}

// NewRole returns a Role, or with no namespace a ClusterRole.
func NewRole(meta metav1.ObjectMeta, rules []rbacv1.PolicyRule) runtime.Object {
	if meta.Namespace == metav1.NamespaceAll {
		return &rbacv1.ClusterRole{TypeMeta: rbacType(KindClusterRole), ObjectMeta: meta, Rules: rules}
	}
	return &rbacv1.Role{TypeMeta: rbacType(KindRole), ObjectMeta: meta, Rules: rules}
}

// NewBinding binds an account to the role that NewRole returns for the same metadata.
func NewBinding(meta metav1.ObjectMeta, namespace, account string) runtime.Object {
	if meta.Namespace == metav1.NamespaceAll {
		return &rbacv1.ClusterRoleBinding{
			TypeMeta: rbacType("ClusterRoleBinding"), ObjectMeta: meta, Subjects: subjects(namespace, account),
			RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: KindClusterRole, Name: meta.Name},
		}
	}
	return roleBinding(meta, KindRole, meta.Name, subjects(namespace, account))
}

func roleBinding(meta metav1.ObjectMeta, kind, role string, subjects []rbacv1.Subject) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		TypeMeta: rbacType("RoleBinding"), ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: role},
	}
}

func subjects(namespace string, accounts ...string) (all []rbacv1.Subject) {
	for _, account := range accounts {
		all = append(all, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account})
	}
	return all
}
