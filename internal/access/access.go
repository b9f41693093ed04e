// Package access says who needs which permission, for which feature, and what goes wrong without it.
//
// It is the one source of every role: the chart's, the plain manifests', those that `stoker rbac` prints and the
// table in the docs. The preflight and `helm test` check a cluster against it.
package access

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Identity is who holds a permission.
type Identity string

// The identities.
const (
	Operator  Identity = "operator"
	Webhook   Identity = "webhook"
	Submitter Identity = "submitter"
	Job       Identity = "job"
)

// Feature is something that can be on or off, and that takes permissions while it is on.
type Feature string

// Place is where a permission applies.
type Place string

// The places.
const (
	// InJobNamespaces is each watched namespace, or the whole cluster unless those are a list.
	InJobNamespaces Place = "jobs"
	// AtHome is Stoker's own namespace.
	AtHome    Place = "home"
	InCluster Place = "cluster"
)

// Permission is some verbs on one resource, with the reason for them.
type Permission struct {
	Identity Identity
	// When lists the features that must all be on.
	When     []Feature
	Place    Place
	Group    string
	Resource string
	Verbs    []string
	// Names limits it to these objects. One that starts with $ depends on the install.
	Names []string
	// Without says what goes wrong if it is missing.
	Without string
}

// All returns every permission that anyone could need.
func All() []Permission {
	return slices.Concat(operatorPermissions, apachePermissions, stackablePermissions, webhookPermissions, submitterPermissions, jobPermissions)
}

func (p *Permission) isFor(identity Identity, on []Feature) bool {
	return p.Identity == identity && !slices.ContainsFunc(p.When, func(f Feature) bool { return !slices.Contains(on, f) })
}

// Rule returns the permission as a role would hold it.
func (p *Permission) Rule() rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{p.Group}, Resources: []string{p.Resource}, Verbs: slices.Clone(p.Verbs), ResourceNames: p.Names}
}

// Rules returns one rule for each resource of the permissions.
func Rules(permissions []Permission) []rbacv1.PolicyRule {
	rules := []rbacv1.PolicyRule{}
	for _, p := range permissions {
		at := slices.IndexFunc(rules, func(r rbacv1.PolicyRule) bool {
			return r.APIGroups[0] == p.Group && r.Resources[0] == p.Resource && slices.Equal(r.ResourceNames, p.Names)
		})
		if at < 0 {
			rules = append(rules, p.Rule())
			continue
		}
		for _, verb := range p.Verbs {
			if !slices.Contains(rules[at].Verbs, verb) {
				rules[at].Verbs = append(rules[at].Verbs, verb)
			}
		}
	}
	return rules
}

// Action is one thing that can be allowed or denied. An empty Namespace or Name means all.
type Action struct {
	Namespace, Verb, Group, Resource, Name string
}

// Target returns the resource as kubectl writes it, such as statefulsets.apps/scale.
func (a Action) Target() string {
	resource, subresource, _ := strings.Cut(a.Resource, "/")
	return strings.TrimSuffix(strings.TrimSuffix(resource+"."+a.Group, ".")+"/"+subresource, "/")
}

func (a Action) String() string {
	text := a.Verb + " " + a.Target()
	if a.Name != "" {
		text += " named " + a.Name
	}
	return text
}

// Need is an action that someone must be allowed.
type Need struct {
	Action
	Without string
}

// Needs spells permissions out, each action once.
func Needs(namespace string, permissions []Permission) []Need {
	var needs []Need
	for _, p := range permissions {
		for _, action := range actionsOf(namespace, p.Rule()) {
			if !slices.ContainsFunc(needs, func(n Need) bool { return n.Action == action }) {
				needs = append(needs, Need{action, p.Without})
			}
		}
	}
	return needs
}

func actionsOf(namespace string, rule rbacv1.PolicyRule) (actions []Action) {
	names := rule.ResourceNames
	if len(names) == 0 {
		names = []string{""}
	}
	for _, group := range rule.APIGroups {
		for _, resource := range rule.Resources {
			for _, verb := range rule.Verbs {
				for _, name := range names {
					actions = append(actions, Action{Namespace: namespace, Verb: verb, Group: group, Resource: resource, Name: name})
				}
			}
		}
	}
	return actions
}

// Covers reports whether some need allows that action.
func Covers(needs []Need, action Action) bool {
	return slices.ContainsFunc(needs, func(n Need) bool {
		return n.Verb == action.Verb && n.Group == action.Group && n.Resource == action.Resource &&
			(n.Namespace == "" || n.Namespace == action.Namespace) && (n.Name == "" || n.Name == action.Name)
	})
}

// everyones are the resources that Kubernetes' default roles open to every service account.
var everyones = []string{
	"selfsubjectaccessreviews.authorization.k8s.io", "selfsubjectrulesreviews.authorization.k8s.io",
	"selfsubjectreviews.authentication.k8s.io", "clustertrustbundles.certificates.k8s.io",
}

// Excess returns what the rules grant in a namespace beyond the needs. Tolerated holds patterns of further resources
// that the cluster opens to everyone.
func Excess(namespace string, granted []rbacv1.PolicyRule, needs []Need, tolerated []string) (excess []Action) {
	for _, rule := range granted {
		for _, action := range actionsOf(namespace, rule) {
			if !Covers(needs, action) && !matchesAny(slices.Concat(everyones, tolerated), action.Target()) && !slices.Contains(excess, action) {
				excess = append(excess, action)
			}
		}
	}
	return excess
}

// table builds the permissions of one identity.
type table struct {
	identity Identity
	place    Place
	when     []Feature
}

// allow takes the resource as Action.Target gives it, verbs with spaces between them, and what goes wrong without them.
func (t table) allow(target, verbs, without string, names ...string) Permission {
	qualified, subresource, _ := strings.Cut(target, "/")
	resource, group, _ := strings.Cut(qualified, ".")
	return Permission{
		Identity: t.identity, When: t.when, Place: t.place, Group: group, Resource: strings.TrimSuffix(resource+"/"+subresource, "/"),
		Verbs: strings.Fields(verbs), Names: names, Without: without,
	}
}
