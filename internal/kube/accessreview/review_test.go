package accessreview

import (
	"context"
	"slices"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/rbac"
)

// fakeAuthorizer allows a client the actions in allowed, each written as "verb resource subresource", and lists rules.
type fakeAuthorizer struct {
	client.Writer
	allowed []string
	rules   []authorizationv1.ResourceRule
}

func (a *fakeAuthorizer) allows(action *authorizationv1.ResourceAttributes) bool {
	return slices.Contains(a.allowed, strings.TrimSpace(action.Verb+" "+action.Resource+" "+action.Subresource))
}

func (a *fakeAuthorizer) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	const user = "system:serviceaccount:jobs:spark"
	switch review := object.(type) {
	case *authorizationv1.SelfSubjectAccessReview:
		review.Status.Allowed = a.allows(review.Spec.ResourceAttributes)
	case *authorizationv1.LocalSubjectAccessReview:
		review.Status.Allowed = review.Namespace == "jobs" && review.Spec.User == user &&
			a.allows(review.Spec.ResourceAttributes)
	case *authorizationv1.SubjectAccessReview:
		review.Status.Allowed = review.Spec.User == user && a.allows(review.Spec.ResourceAttributes)
	case *authorizationv1.SelfSubjectRulesReview:
		review.Status.ResourceRules = a.rules
	}
	return nil
}

func need(verb, resource string) rbac.Need {
	return rbac.Need{Action: rbac.Action{Namespace: "jobs", Verb: verb, Resource: resource}}
}

func TestMissingKeepsTheOrderOfTheNeeds(t *testing.T) {
	api := &fakeAuthorizer{allowed: []string{"get pods log"}}
	needs := []rbac.Need{need("list", "pods"), need("get", "pods/log"), need("get", "pods")}
	for name, reviewer := range map[string]Reviewer{
		"the client":                     ForSelf(api),
		"a ServiceAccount":               ForServiceAccount(api, "jobs", "spark"),
		"a ServiceAccount, cluster-wide": ForServiceAccountClusterWide(api, "jobs", "spark"),
	} {
		got, err := reviewer.Missing(t.Context(), needs)
		if want := []rbac.Need{needs[0], needs[2]}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
		}
	}
}

func TestVerifyFindsExcessThatNoRuleLists(t *testing.T) {
	api := &fakeAuthorizer{
		allowed: []string{"create pods", "list secrets"},
		rules: []authorizationv1.ResourceRule{
			{Verbs: []string{"delete"}, APIGroups: []string{""}, Resources: []string{"pods"}},
		},
	}
	needs := []rbac.Need{need("create", "pods"), need("get", "pods")}
	got, err := Verify(t.Context(), api, needs, []string{"jobs"}, nil)
	wantExcess := []rbac.Action{need("delete", "pods").Action, need("list", "secrets").Action}
	if err != nil || !slices.Equal(got.Missing, needs[1:]) || !slices.Equal(got.Excess, wantExcess) {
		t.Errorf("got %+v, %v", got, err)
	}
}
