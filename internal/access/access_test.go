package access

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"stoker.dev/stoker/internal/finding"
)

func TestNoPermissionIsWideOrUnexplained(t *testing.T) {
	for _, p := range All() {
		says := fmt.Sprint(p.Group, p.Resource, p.Verbs, p.Names)
		// These two are off unless an administrator asks for them.
		isKeyStore := slices.Contains(p.When, FlinkTLS) && slices.Equal(p.Verbs, []string{"get"})
		isByLabel := slices.Contains(p.When, SecretsByLabel) && slices.Equal(p.Verbs, []string{"list"})
		touchesSecrets := p.Resource == "secrets" && !slices.Equal(p.Verbs, []string{"create"}) && !isKeyStore && !isByLabel
		switch {
		case strings.Contains(says, "*"), slices.Contains(p.Verbs, "escalate"), slices.Contains(p.Verbs, "impersonate"):
			t.Errorf("%s is too wide", says)
		case (touchesSecrets || slices.Contains(p.Verbs, "bind")) && (len(p.Names) == 0 || slices.Contains(p.Verbs, "list")):
			t.Errorf("%s is not limited to named objects", says)
		case p.Without == "" || len(p.When) == 0:
			t.Errorf("%s has no reason, or no feature", says)
		}
	}
}

func TestListedNamespacesTakeNothingClusterWide(t *testing.T) {
	install := Install{Namespaces: []string{"a"}, Home: "home"}
	for _, p := range All() {
		install.Features = append(install.Features, p.When...)
	}
	install.Features = slices.DeleteFunc(install.Features, func(f Feature) bool { return f == ClusterWide || f == Selector || f == Kueue })
	namespaces := sets.New[string]()
	for _, need := range install.Needs(Operator) {
		namespaces.Insert(need.Namespace)
	}
	if got := fmt.Sprintf("%q", sets.List(namespaces)); got != `["a" "home"]` {
		t.Errorf("the operator needs permissions in %s", got)
	}
}

func TestRolesGrantExactlyTheFeaturesInEveryCombination(t *testing.T) {
	all, roles := JobFeatures(Spark), map[string][]rbacv1.PolicyRule{}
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
		for _, suffix := range rolesFor(features) {
			for _, rule := range roles[suffix] {
				granted.Insert(actionsOf("", rule)...)
			}
		}
		for _, need := range Needs("", OfJob(features)) {
			needed.Insert(need.Action)
		}
		if !granted.Equal(needed) {
			t.Fatalf("for %v, the roles differ by %v", features, granted.SymmetricDifference(needed))
		}
	}
}

// Bindings of running jobs name these.
func TestRolesKeepTheirNames(t *testing.T) {
	for name := range strings.FieldsSeq("driver declared run-executors create-executors delete-executors mark-pods create-executor-config " +
		"delete-executor-config delete-service create-claims reuse-claims delete-claims delete-singly statefulsets deployments") {
		if !slices.ContainsFunc(JobRoles(Spark, Flink), func(role JobRole) bool { return role.Suffix == name }) {
			t.Errorf("there is no role %s", name)
		}
	}
}

func TestExcessSeesWildcardsAndWiderNames(t *testing.T) {
	needs := []Need{{Action: Action{Namespace: "a", Verb: "get", Resource: "secrets", Name: "own"}}, {Action: Action{Verb: "get", Resource: "pods"}}}
	rule := func(verb, resource string, names ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{resource}, Verbs: []string{verb}, ResourceNames: names}
	}
	granted := []rbacv1.PolicyRule{rule("get", "secrets", "own"), rule("get", "pods"), rule("get", "secrets"), rule("*", "pods"), rule("get", "pods/log")}
	for namespace, want := range map[string]string{
		"a": "[get secrets * pods]",
		"b": "[get secrets named own get secrets * pods]",
	} {
		if diff := cmp.Diff(want, fmt.Sprint(Excess(namespace, granted, needs, []string{"*/log"}))); diff != "" {
			t.Errorf("in %s (-want +got):\n%s", namespace, diff)
		}
	}
}

func TestAdministratorsLimits(t *testing.T) {
	accounts := Accounts{
		Allowed: []string{"spark", "etl-*", "finance/ledger", "{namespace}-jobs", "stoker*"}, Reserved: []string{"home/stoker"},
		Annotations: []string{"iam.gke.io/*", "eks.amazonaws.com/role-arn=arn:*:role/*/{namespace}"},
	}
	for account, phrase := range map[string]string{
		"a/spark": "", "a/etl-7": "", "finance/ledger": "", "a/a-jobs": "", "a/stoker": "",
		"a/ledger": "may not name", "b/a-jobs": "may not name", "a/sparky": "may not name", "a/my-etl-7": "may not name",
		"home/stoker": "Stoker's own", "a/stoker-job-kubeflow-other": "generated account",
	} {
		var findings finding.List
		namespace, name, _ := strings.Cut(account, "/")
		accounts.CheckName(&findings, "field", namespace, name)
		expectRefusal(t, account, findings, phrase)
	}
	for annotation, phrase := range map[string]string{
		"iam.gke.io/gcp-service-account=x": "", "eks.amazonaws.com/role-arn=arn:aws:iam::1:role/spark/jobs/a": "",
		"eks.amazonaws.com/role-arn=arn:aws:iam::1:role/spark/b": "may not put", "eks.amazonaws.com/role-arn=arn:role/a": "may not put",
		"example.com/iam.gke.io=x": "may not put",
	} {
		var findings finding.List
		key, value, _ := strings.Cut(annotation, "=")
		accounts.CheckAnnotations(&findings, "field", "a", map[string]string{key: value})
		expectRefusal(t, annotation, findings, phrase)
	}
}

func expectRefusal(t *testing.T, what string, findings finding.List, phrase string) {
	t.Helper()
	if got := findings.Summary(finding.Error); (got == "") != (phrase == "") || !strings.Contains(got, phrase) {
		t.Errorf("%s: got %q, want %q", what, got, phrase)
	}
}
