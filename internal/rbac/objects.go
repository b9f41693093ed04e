package rbac

import (
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// The kinds of role.
const (
	KindRole        = "Role"
	KindClusterRole = "ClusterRole"
)

// NewRole returns a Role, or a ClusterRole if the metadata has no namespace.
func NewRole(meta metav1.ObjectMeta, rules []rbacv1.PolicyRule) runtime.Object {
	if meta.Namespace == metav1.NamespaceAll {
		return &rbacv1.ClusterRole{TypeMeta: typeMeta(KindClusterRole), ObjectMeta: meta, Rules: rules}
	}
	return &rbacv1.Role{TypeMeta: typeMeta(KindRole), ObjectMeta: meta, Rules: rules}
}

// NewBinding returns the binding of a ServiceAccount to the role that NewRole returns for the same metadata.
func NewBinding(meta metav1.ObjectMeta, serviceAccountNamespace, serviceAccount string) runtime.Object {
	subject := serviceAccountSubject(serviceAccountNamespace, serviceAccount)
	if meta.Namespace != metav1.NamespaceAll {
		return newRoleBinding(meta, KindRole, meta.Name, subject)
	}
	return newClusterRoleBinding(meta, subject)
}

func newClusterRoleBinding(meta metav1.ObjectMeta, subject rbacv1.Subject) *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		TypeMeta:   typeMeta("ClusterRoleBinding"),
		ObjectMeta: meta,
		Subjects:   []rbacv1.Subject{subject},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: KindClusterRole, Name: meta.Name},
	}
}

func newRoleBinding(meta metav1.ObjectMeta, roleKind, roleName string, subjects ...rbacv1.Subject) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		TypeMeta:   typeMeta("RoleBinding"),
		ObjectMeta: meta,
		Subjects:   subjects,
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: roleKind, Name: roleName},
	}
}

func serviceAccountSubject(namespace, name string) rbacv1.Subject {
	return rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}
}

func typeMeta(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
}
