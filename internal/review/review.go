// Package review asks the API server who may do what, and compares the answers with what package access says.
package review

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/access"
)

// Asker answers whether someone is allowed an action.
type Asker func(context.Context, access.Action) (bool, error)

func attributes(action access.Action) *authorizationv1.ResourceAttributes {
	resource, subresource, _ := strings.Cut(action.Resource, "/")
	return &authorizationv1.ResourceAttributes{
		Namespace: action.Namespace, Verb: action.Verb, Group: action.Group, Resource: resource, Subresource: subresource, Name: action.Name,
	}
}

// Self asks about the caller, which every account may.
func Self(api client.Writer) Asker {
	return func(ctx context.Context, action access.Action) (bool, error) {
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: attributes(action)}}
		err := api.Create(ctx, review)
		return review.Status.Allowed, err
	}
}

// Account asks about a service account in its own namespace, which takes no permission outside that namespace.
func Account(api client.Writer, namespace, name string) Asker {
	return func(ctx context.Context, action access.Action) (bool, error) {
		review := &authorizationv1.LocalSubjectAccessReview{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}, Spec: question(namespace, name, action)}
		err := api.Create(ctx, review)
		return review.Status.Allowed, err
	}
}

// Anywhere asks about a service account in any namespace, which takes a permission for the whole cluster.
func Anywhere(api client.Writer, namespace, name string) Asker {
	return func(ctx context.Context, action access.Action) (bool, error) {
		review := &authorizationv1.SubjectAccessReview{Spec: question(namespace, name, action)}
		err := api.Create(ctx, review)
		return review.Status.Allowed, err
	}
}

func question(namespace, account string, action access.Action) authorizationv1.SubjectAccessReviewSpec {
	return authorizationv1.SubjectAccessReviewSpec{
		ResourceAttributes: attributes(action),
		User:               "system:serviceaccount:" + namespace + ":" + account,
		Groups:             []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated"},
	}
}

const questionsAtOnce = 16

// Missing returns the needs that are not met, in their order.
func (ask Asker) Missing(ctx context.Context, needs []access.Need) (missing []access.Need, err error) {
	allowed := make([]bool, len(needs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(questionsAtOnce)
	for i, need := range needs {
		group.Go(func() (err error) {
			allowed[i], err = ask(ctx, need.Action)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("asking for a review of permissions: %w", err)
	}
	for i, need := range needs {
		if !allowed[i] {
			missing = append(missing, need)
		}
	}
	return missing, nil
}

// OwnRules returns all that roles grant the caller in a namespace, those that are bound cluster-wide included.
func OwnRules(ctx context.Context, api client.Writer, namespace string) (rules []rbacv1.PolicyRule, err error) {
	review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}
	if err := api.Create(ctx, review); err != nil {
		return nil, fmt.Errorf("asking for the rules in %s: %w", namespace, err)
	}
	for _, rule := range review.Status.ResourceRules {
		rules = append(rules, rbacv1.PolicyRule{Verbs: rule.Verbs, APIGroups: rule.APIGroups, Resources: rule.Resources, ResourceNames: rule.ResourceNames})
	}
	return rules, nil
}
