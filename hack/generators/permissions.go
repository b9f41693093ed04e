package generators

import (
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
)

// chartPermissions is the content of files/permissions.yaml, from which the chart's templates make their roles.
type chartPermissions struct {
	Grants []grant `json:"grants"`
	// SharedJobRoles holds, by engine, the rules of the ServiceAccount that any job of that engine can name.
	SharedJobRoles        map[rbac.Feature][]rbacv1.PolicyRule `json:"sharedJobRoles"`
	JobRoles              []rbac.JobRole                       `json:"jobRoles"`
	HistoryReaderRules    []rbacv1.PolicyRule                  `json:"historyReaderRules"`
	DeclarationsPerPolicy int                                  `json:"declarationsPerPolicy"`
	MaxDeclarations       int                                  `json:"maxDeclarations"`
	MaxReferences         int                                  `json:"maxReferences"`
}

// grant holds the rules that an identity has in one scope while some features are on.
type grant struct {
	Identity rbac.Identity       `json:"identity"`
	Scope    rbac.Scope          `json:"scope"`
	When     []rbac.Feature      `json:"when"`
	Rules    []rbacv1.PolicyRule `json:"rules"`
}

// Permissions returns the chart's files/permissions.yaml, and docs/reference/permissions.md.
func Permissions(descriptors []*kinds.Descriptor) (Files, error) {
	permissions := slices.Concat(kinds.Permissions(descriptors), rbac.SharedPermissions())
	data := chartPermissions{
		Grants:                groupIntoGrants(permissions),
		SharedJobRoles:        map[rbac.Feature][]rbacv1.PolicyRule{},
		JobRoles:              rbac.JobRoles(rbac.Engines()...),
		DeclarationsPerPolicy: rbac.DeclarationsPerPolicy,
		HistoryReaderRules:    rbac.HistoryReaderRules(),
		MaxDeclarations:       rbac.MaxDeclarations,
		MaxReferences:         rbac.MaxReferences,
	}
	for _, engine := range rbac.Engines() {
		data.SharedJobRoles[engine] = rbac.Rules(rbac.JobPermissions(rbac.JobFeatures(engine)))
	}
	text, err := yaml.Marshal(data)
	if err != nil {
		return nil, err
	}

	notice := generatedFrom("internal/rbac and the descriptors")
	return Files{
		chartDir + "files/permissions.yaml": "# " + notice + "\n" + string(text),
		referenceDir + "permissions.md":     "<!-- " + notice + " -->\n" + permissionsPage(permissions),
	}, nil
}

// groupIntoGrants groups the permissions of Stoker's own processes by identity, scope and features.
func groupIntoGrants(permissions []rbac.Permission) []grant {
	var keys []string
	groups := map[string][]rbac.Permission{}
	for _, permission := range permissions {
		if permission.Identity == rbac.Job {
			continue
		}
		key := fmt.Sprintf("%s %s %s", permission.Identity, permission.Scope, permission.When)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], permission)
	}

	var grants []grant
	for _, key := range keys {
		first := groups[key][0]
		rules := rbac.Rules(groups[key])
		grants = append(grants, grant{Identity: first.Identity, Scope: first.Scope, When: first.When, Rules: rules})
	}
	return grants
}

var scopeNames = map[rbac.Scope]string{
	rbac.JobNamespaces: "jobs'",
	rbac.OwnNamespace:  "Stoker's",
	rbac.Cluster:       "cluster",
}

func permissionsPage(permissions []rbac.Permission) string {
	var page strings.Builder
	page.WriteString("# Permissions\n\nA permission is granted only while all its features are on. " +
		"[ServiceAccounts and permissions](../operations/service-accounts.md#features) says what turns each on.\n")
	for _, identity := range rbac.Identities() {
		fmt.Fprintf(&page, "\n## The %s\n\n", identity)
		page.WriteString("| Features | Namespace | Resource | Verbs | Without it |\n|---|---|---|---|---|\n")
		for _, permission := range permissions {
			if permission.Identity == identity {
				page.WriteString(permissionRow(permission))
			}
		}
	}
	return page.String()
}

func permissionRow(permission rbac.Permission) string {
	var features []string
	for _, feature := range permission.When {
		features = append(features, string(feature))
	}
	resource := "`" + permission.Target() + "`"
	if len(permission.Names) > 0 {
		resource += ", by name"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", strings.Join(features, ", "), scopeNames[permission.Scope],
		resource, strings.Join(permission.Verbs, ", "), permission.IfMissing)
}
