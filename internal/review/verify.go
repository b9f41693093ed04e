package review

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/access"
)

// Verdict is how the caller's permissions differ from its needs.
type Verdict struct {
	Missing []access.Need
	Excess  []access.Action
}

// alarming are asked about one by one, since an authorizer other than RBAC need not list what it allows.
var alarming = []access.Action{
	{Verb: "*", Group: "*", Resource: "*"},
	{Verb: "list", Resource: "secrets"},
	{Verb: "create", Resource: "pods"},
	{Verb: "create", Resource: "pods/exec"},
	{Verb: "create", Resource: "serviceaccounts/token"},
	{Verb: "escalate", Group: "rbac.authorization.k8s.io", Resource: "roles"},
}

// Verify checks that the caller is allowed all that it needs, and in those namespaces nothing else.
func Verify(ctx context.Context, api client.Writer, needs []access.Need, namespaces, tolerated []string) (verdict Verdict, err error) {
	ask := Self(api)
	if verdict.Missing, err = ask.Missing(ctx, needs); err != nil {
		return verdict, err
	}
	for _, namespace := range namespaces {
		rules, err := OwnRules(ctx, api, namespace)
		if err != nil {
			return verdict, err
		}
		verdict.Excess = append(verdict.Excess, access.Excess(namespace, rules, needs, tolerated)...)
		for _, action := range alarming {
			action.Namespace = namespace
			allowed, err := ask(ctx, action)
			if err != nil {
				return verdict, err
			}
			if allowed && !access.Covers(needs, action) && !slices.Contains(verdict.Excess, action) {
				verdict.Excess = append(verdict.Excess, action)
			}
		}
	}
	return verdict, nil
}
