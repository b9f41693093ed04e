package accessreview

import (
	"context"
	"fmt"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/rbac"
)

// Mismatch says how the client's permissions differ from those that it needs.
type Mismatch struct {
	Missing []rbac.Need
	Excess  []rbac.Action
}

// dangerousActions each get an access review of their own, because an authorizer other than RBAC need not list the
// rules that it grants.
var dangerousActions = []rbac.Action{
	{Verb: "*", Group: "*", Resource: "*"},
	{Verb: "list", Resource: "secrets"},
	{Verb: "create", Resource: "pods"},
	{Verb: "create", Resource: "pods/exec"},
	{Verb: "create", Resource: "serviceaccounts/token"},
	{Verb: "escalate", Group: "rbac.authorization.k8s.io", Resource: "roles"},
}

// Verify checks that the client has every permission that it needs, and no other permission in the given namespaces.
// tolerated holds patterns for the resources on which further permissions do not count as excess.
func Verify(
	ctx context.Context, api client.Writer, needs []rbac.Need, namespaces, tolerated []string,
) (Mismatch, error) {
	isAllowed := ForSelf(api)
	missing, err := isAllowed.Missing(ctx, needs)
	if err != nil {
		return Mismatch{}, err
	}

	result := Mismatch{Missing: missing}
	for _, namespace := range namespaces {
		rules, err := listOwnRules(ctx, api, namespace)
		if err != nil {
			return result, err
		}
		result.Excess = append(result.Excess, rbac.Excess(namespace, rules, needs, tolerated)...)

		for _, action := range dangerousActions {
			action.Namespace = namespace
			allowed, err := isAllowed(ctx, action)
			if err != nil {
				return result, err
			}
			if allowed && !rbac.Covers(needs, action) && !slices.Contains(result.Excess, action) {
				result.Excess = append(result.Excess, action)
			}
		}
	}
	return result, nil
}

// listOwnRules returns the RBAC rules that apply to the client in a namespace, including those bound cluster-wide.
func listOwnRules(ctx context.Context, api client.Writer, namespace string) ([]rbacv1.PolicyRule, error) {
	review := &authorizationv1.SelfSubjectRulesReview{
		Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace},
	}
	if err := api.Create(ctx, review); err != nil {
		return nil, fmt.Errorf("creating a SelfSubjectRulesReview for the namespace %s: %w", namespace, err)
	}
	var rules []rbacv1.PolicyRule
	for _, rule := range review.Status.ResourceRules {
		rules = append(rules, rbacv1.PolicyRule{
			Verbs:         rule.Verbs,
			APIGroups:     rule.APIGroups,
			Resources:     rule.Resources,
			ResourceNames: rule.ResourceNames,
		})
	}
	return rules, nil
}
