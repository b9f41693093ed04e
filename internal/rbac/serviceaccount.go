package rbac

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/manifest/finding"
)

// ServiceAccounts holds the administrator's settings for the ServiceAccounts that jobs run under.
// In its patterns, * stands for anything and {namespace} for the job's namespace.
type ServiceAccounts struct {
	// Generate gives a job that names no ServiceAccount its own. Otherwise the job uses its namespace's default one.
	Generate bool
	// Default, if set, is the ServiceAccount of a Spark job that names none.
	Default string
	// RoleKind is the kind of the job roles: KindRole or KindClusterRole.
	RoleKind string
	// RolePrefix starts the name of each job role.
	RolePrefix string
	// Allowed holds patterns of the ServiceAccounts that a job may name, as NAME or NAMESPACE/NAME.
	Allowed []string
	// Reserved lists Stoker's own ServiceAccounts, as NAMESPACE/NAME. No job may name them.
	Reserved []string
	// AllowedAnnotations holds patterns of the annotations that a job may put on its generated ServiceAccount, as KEY or
	// KEY=VALUE.
	AllowedAnnotations []string
}

// DefaultServiceAccounts returns the settings that apply if the administrator changes none.
func DefaultServiceAccounts() ServiceAccounts {
	return ServiceAccounts{
		Generate:           true,
		RoleKind:           KindClusterRole,
		RolePrefix:         "stoker-job-",
		Allowed:            []string{"*"},
		AllowedAnnotations: slices.Clone(cloudIdentityAnnotations),
	}
}

// generatedPrefix starts the name of every generated ServiceAccount. The admission policy recognizes them by it.
const generatedPrefix = "stoker-job-"

// SharedServiceAccountPrefix starts the name of a generated ServiceAccount whose name the job has chosen.
const SharedServiceAccountPrefix = generatedPrefix + "shared-"

// FullServiceAccountName returns the name of a job's generated ServiceAccount before it is shortened. The names of the
// job's RoleBindings start with it. Cloud roles trust this form and the admission policy reads the job's name from it,
// so the kind's infix must have no dash.
func FullServiceAccountName(kindInfix, job string) string {
	return generatedPrefix + kindInfix + "-" + job
}

// ServiceAccountName returns the name of a job's generated ServiceAccount. The name is a DNS label, which service
// meshes demand: a full name that is too long or has a dot is shortened, and gets a hash.
func ServiceAccountName(kindInfix, job string) string {
	name := FullServiceAccountName(kindInfix, job)
	if len(validation.IsDNS1123Label(name)) == 0 {
		return name
	}

	hash := sha256.Sum256([]byte(name))
	suffix := "-" + hex.EncodeToString(hash[:4])
	prefix := truncate(strings.ReplaceAll(name, ".", "-"), validation.DNS1123LabelMaxLength-len(suffix))
	return prefix + suffix
}

func truncate(text string, maxLength int) string { return text[:min(len(text), maxLength)] }

// ScheduleServiceAccountName returns the name of the ServiceAccount that a schedule's runs share. The name matches a
// cloud role's pattern for the runs' own names, <schedule>-*.
func ScheduleServiceAccountName(kindInfix, schedule string) string {
	return ServiceAccountName(kindInfix, schedule+"-runs")
}

// ServiceAccountNamesJob reports whether the admission policy can read the job's name from the name of the
// ServiceAccount.
func ServiceAccountNamesJob(serviceAccount, job string) bool {
	_, afterKind, _ := strings.Cut(strings.TrimPrefix(serviceAccount, generatedPrefix), "-")
	return afterKind == job
}

// CheckName adds an error to the findings if a job in the namespace may not name the ServiceAccount.
func (a *ServiceAccounts) CheckName(findings *finding.List, field, namespace, name string) {
	allowed := expandNamespace(a.Allowed, namespace)
	qualifiedName := namespace + "/" + name

	switch {
	case slices.Contains(a.Reserved, qualifiedName):
		findings.AddError(field,
			fmt.Sprintf("%q is Stoker's own ServiceAccount, and no job runs with its permissions", name),
			"name another, or none")
	case strings.HasPrefix(name, generatedPrefix):
		findings.AddError(field,
			fmt.Sprintf("%q has the form of a generated ServiceAccount, which only its own job may use", name),
			"name another, or none")
	case !matchesAny(allowed, name) && !matchesAny(allowed, qualifiedName):
		findings.AddError(field,
			fmt.Sprintf("jobs may not name the ServiceAccount %q", name),
			"name none, or ask an administrator to add it to allowedJobAccounts, which holds "+
				describePatterns(allowed))
	}
}

// CheckAnnotations adds an error to the findings for each annotation that a job may not put on its generated
// ServiceAccount.
func (a *ServiceAccounts) CheckAnnotations(
	findings *finding.List, field, namespace string, annotations map[string]string,
) {
	allowed := expandNamespace(a.AllowedAnnotations, namespace)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if isAnnotationAllowed(allowed, key, annotations[key]) {
			continue
		}
		findings.AddError(fmt.Sprintf("%s[%q]", field, key),
			"jobs may not put that annotation, with that value, on their ServiceAccount",
			"remove it, or ask an administrator to add it to allowedAccountAnnotations, which holds "+
				describePatterns(allowed))
	}
}

func isAnnotationAllowed(patterns []string, key, value string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		keyPattern, valuePattern, limitsValue := strings.Cut(pattern, "=")
		return matches(keyPattern, key) && (!limitsValue || matches(valuePattern, value))
	})
}

// Grant describes the permissions that one job gives its generated ServiceAccount.
type Grant struct {
	Namespace string
	// ServiceAccount is the name of the generated ServiceAccount.
	ServiceAccount string
	// BindingPrefix starts the names of the job's RoleBindings. It is the job's own even if the ServiceAccount is
	// shared.
	BindingPrefix string
	// Features lists what the job does with the Kubernetes API.
	Features []Feature
	// Declarations lists the declarations that the admission policy is to admit. See pod_declarations.go.
	Declarations []string
}

// Bindings returns the RoleBindings that carry out a grant.
func (a *ServiceAccounts) Bindings(grant Grant) []*rbacv1.RoleBinding {
	if len(grant.Features) == 0 {
		return nil
	}
	bind := func(roleSuffix string, subjects ...rbacv1.Subject) *rbacv1.RoleBinding {
		// No job's name has a colon, so the names of two jobs' RoleBindings never collide.
		meta := metav1.ObjectMeta{Namespace: grant.Namespace, Name: grant.BindingPrefix + ":" + roleSuffix}
		return newRoleBinding(meta, a.RoleKind, a.RolePrefix+roleSuffix, subjects...)
	}

	var bindings []*rbacv1.RoleBinding
	for _, suffix := range roleSuffixes(grant.Features) {
		bindings = append(bindings, bind(suffix, serviceAccountSubject(grant.Namespace, grant.ServiceAccount)))
	}

	// The declarations are recorded even if no admission policy reads them, so that an administrator can turn the
	// policy on while jobs run.
	declarations := bind(declarationsRole)
	Declare(declarations, grant.ServiceAccount, grant.Declarations)
	return append(bindings, declarations)
}
