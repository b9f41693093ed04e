package rbac

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

func TestAllowParsesTheTargetAsKubectlWritesIt(t *testing.T) {
	for target, want := range map[string]struct{ group, resource string }{
		"pods":                        {"", "pods"},
		"pods/log":                    {"", "pods/log"},
		"statefulsets.apps/scale":     {"apps", "statefulsets/scale"},
		"ingresses.networking.k8s.io": {"networking.k8s.io", "ingresses"},
	} {
		permission := Allow(target, "get", "nothing works")
		if permission.Group != want.group || permission.Resource != want.resource || permission.Target() != target {
			t.Errorf("%s: got %+v", target, permission)
		}
	}
}

func TestInstallationGrantsAPermissionOnlyWhileAllItsFeaturesAreOn(t *testing.T) {
	permissions := ForFeature("api",
		Allow("widgets", "get", "no widget is read"),
		Allow("nodes", "list", "no node is listed").In(Cluster).If("extra"),
	)
	for name, test := range map[string]struct {
		features []Feature
		want     []string
	}{
		"no feature":         {nil, nil},
		"only the extra one": {[]Feature{"extra"}, nil},
		"only the API":       {[]Feature{"api"}, []string{"a: get widgets"}},
		"both":               {[]Feature{"api", "extra"}, []string{": list nodes", "a: get widgets"}},
	} {
		install := Installation{Features: test.features, KindPermissions: permissions, Namespaces: []string{"a"}}
		var got []string
		for _, need := range install.Needs(Operator) {
			got = append(got, need.Namespace+": "+need.String())
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestRolesGrantExactlyTheFeaturesInEveryCombination(t *testing.T) {
	all := JobFeatures(Spark)
	roles := map[string][]rbacv1.PolicyRule{}
	for _, role := range JobRoles(Spark, Flink) {
		roles[role.Suffix] = role.Rules
	}
	for combination := range 1 << len(all) {
		var features []Feature
		for i, feature := range all {
			if combination&(1<<i) != 0 {
				features = append(features, feature)
			}
		}
		granted, needed := sets.New[Action](), sets.New[Action]()
		for _, suffix := range roleSuffixes(features) {
			for _, rule := range roles[suffix] {
				granted.Insert(expandRule("", rule)...)
			}
		}
		for _, need := range Needs("", JobPermissions(features)) {
			needed.Insert(need.Action)
		}
		if !granted.Equal(needed) {
			t.Fatalf("for %v, the roles differ by %v", features, granted.SymmetricDifference(needed))
		}
	}
}

// The RoleBindings of running jobs refer to these roles.
func TestRolesKeepTheirNames(t *testing.T) {
	for _, name := range []string{
		"driver", "declared", "run-executors", "create-executors", "delete-executors", "mark-pods",
		"create-executor-config", "delete-executor-config", "delete-service", "create-claims", "reuse-claims",
		"delete-claims", "delete-singly", "statefulsets", "deployments",
	} {
		if !slices.ContainsFunc(JobRoles(Spark, Flink), func(role JobRole) bool { return role.Suffix == name }) {
			t.Errorf("there is no role %s", name)
		}
	}
}

func TestExcessSeesWildcardsAndWiderNames(t *testing.T) {
	needs := []Need{
		{Action: Action{Namespace: "a", Verb: "get", Resource: "secrets", Name: "own"}},
		{Action: Action{Verb: "get", Resource: "pods"}},
	}
	rule := func(verb, resource string, names ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{
			APIGroups:     []string{""},
			Resources:     []string{resource},
			Verbs:         []string{verb},
			ResourceNames: names,
		}
	}
	granted := []rbacv1.PolicyRule{
		rule("get", "secrets", "own"),
		rule("get", "pods"),
		rule("get", "secrets"),
		rule("*", "pods"),
		rule("get", "pods/log"),
	}
	for namespace, want := range map[string]string{
		"a": "[get secrets * pods]",
		"b": "[get secrets named own get secrets * pods]",
	} {
		if diff := cmp.Diff(want, fmt.Sprint(Excess(namespace, granted, needs, []string{"*/log"}))); diff != "" {
			t.Errorf("in %s (-want +got):\n%s", namespace, diff)
		}
	}
}
