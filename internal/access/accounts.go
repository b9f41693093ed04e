package access

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
)

// Accounts is what an administrator has settled about the accounts that jobs run under.
// In its patterns * stands for anything, and {namespace} for the job's namespace.
type Accounts struct {
	// Generate gives a job that names no account its own. Otherwise it gets its namespace's default one.
	Generate bool
	// Default stands for the account of a Spark job that names none, if it is set.
	Default string
	// RoleKind and RolePrefix say where the roles of JobRoles are.
	RoleKind, RolePrefix string
	// Allowed holds patterns of the accounts that a job may name, as NAME or NAMESPACE/NAME.
	Allowed []string
	// Reserved lists Stoker's own accounts, as NAMESPACE/NAME.
	Reserved []string
	// Annotations holds patterns of what a job may put on its generated account, as KEY or KEY=VALUE.
	Annotations []string
}

// DefaultAccounts returns the settings of an install that changes none.
func DefaultAccounts() Accounts {
	return Accounts{
		Generate: true, RoleKind: KindClusterRole, RolePrefix: "stoker-job-", Allowed: []string{"*"},
		Annotations: []string{"eks.amazonaws.com/*", "iam.gke.io/*", "azure.workload.identity/*"},
	}
}

// generatedPrefix is how the admission policy knows a generated account.
const generatedPrefix = "stoker-job-"

// AccountName returns the name of a job's generated account. Cloud roles trust that name and the admission policy
// reads the job's from it, so its form never changes, and the word for the kind has no dash.
func AccountName(kind, job string) string { return generatedPrefix + kind + "-" + job }

// CheckName refuses an account that a job may not name.
func (a *Accounts) CheckName(findings *finding.List, field, namespace, account string) {
	allowed, qualified := fill(a.Allowed, namespace), namespace+"/"+account
	switch {
	case slices.Contains(a.Reserved, qualified):
		findings.Refuse(field, fmt.Sprintf("%q is Stoker's own account, and no job runs with its permissions", account), "name another, or none")
	case strings.HasPrefix(account, generatedPrefix):
		findings.Refuse(field, fmt.Sprintf("%q has the form of a generated account, which serves only the job that it was made for", account),
			"name another, or none")
	case !matchesAny(allowed, account) && !matchesAny(allowed, qualified):
		findings.Refuse(field, fmt.Sprintf("jobs may not name the account %q", account),
			"name none, or ask an administrator to add it to allowedJobAccounts, which holds "+listed(allowed))
	}
}

// CheckAnnotations refuses what a job may not put on its generated account.
func (a *Accounts) CheckAnnotations(findings *finding.List, field, namespace string, annotations map[string]string) {
	allowed := fill(a.Annotations, namespace)
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if !slices.ContainsFunc(allowed, func(pattern string) bool {
			keys, values, hasValue := strings.Cut(pattern, "=")
			return matches(keys, key) && (!hasValue || matches(values, annotations[key]))
		}) {
			findings.Refuse(fmt.Sprintf("%s[%q]", field, key), "jobs may not put that annotation, with that value, on their account",
				"remove it, or ask an administrator to add it to allowedAccountAnnotations, which holds "+listed(allowed))
		}
	}
}

// Bindings returns what gives a generated account these features, and confines it to what its job has declared.
func (a *Accounts) Bindings(namespace, account string, features []Feature, declared []string) (bindings []*rbacv1.RoleBinding) {
	bind := func(suffix string, subjects []rbacv1.Subject) *rbacv1.RoleBinding {
		// No job's name has a colon, so no two jobs' bindings can meet.
		binding := roleBinding(metav1.ObjectMeta{Namespace: namespace, Name: account + ":" + suffix}, a.RoleKind, a.RolePrefix+suffix, subjects)
		bindings = append(bindings, binding)
		return binding
	}
	for _, suffix := range rolesFor(features) {
		bind(suffix, subjects(namespace, account))
	}
	// Written even where no policy reads it, so that one can be switched on under running jobs.
	if len(features) > 0 {
		bind(declaredRole, subjects(namespace, standIns(account, declared)...)).Annotations = map[string]string{
			commonv1.AnnotationDeclared: strings.Join(declared, " "),
		}
	}
	return bindings
}

func listed(patterns []string) string {
	if len(patterns) == 0 {
		return "nothing"
	}
	return strings.Join(patterns, ", ")
}

func fill(patterns []string, namespace string) (filled []string) {
	for _, pattern := range patterns {
		filled = append(filled, strings.ReplaceAll(pattern, "{namespace}", namespace))
	}
	return filled
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, text) })
}

// matches lets * cross slashes, as path.Match would not: the name of a cloud role may have several.
func matches(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
