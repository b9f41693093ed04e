// Package checkup says whether an install is sound, and what a migration to it would change.
package checkup

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"stoker.dev/stoker/charts"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/view"
)

// Level is how a check has come out.
type Level string

// The levels. A check that the user may not make is a warning.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Error   Level = "error"
)

// Result is one line of the verdict. Its JSON is what `stoker check -o json` prints.
type Result struct {
	// Check is kubernetes, operator, crds, permissions, webhook, leftovers or manifests.
	Check   string `json:"check"`
	Level   Level  `json:"level"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

// Options says what to check.
type Options struct {
	// IsBeforeInstall leaves out all that takes a Stoker.
	IsBeforeInstall bool
	// Namespace holds the manifests to look at, and is empty for all.
	Namespace string
	// Settings apply to the manifests that no installed Stoker watches.
	Settings *dialect.Settings
}

type checkup struct {
	Options
	cluster   *inspect.Cluster
	kinds     []*inspect.Served
	operators []view.Operator
	check     string
	results   []Result
}

// Run fails only if the cluster does not answer.
func Run(ctx context.Context, cluster *inspect.Cluster, options Options) (_ []Result, err error) {
	c := &checkup{Options: options, cluster: cluster}
	if c.kinds, err = cluster.Kinds(ctx); err != nil {
		return nil, err
	}
	c.run("kubernetes", c.checkKubernetes)
	operators, others, err := cluster.Operators(ctx)
	if c.operators = operators; !c.IsBeforeInstall {
		c.run("operator", func() error { return c.checkOperators(err) })
		for i := range operators {
			if operators[i].Fault != nil {
				continue
			}
			c.run("crds", func() error { return c.checkCRDs(ctx, &operators[i]) })
			c.run("permissions", func() error { return c.checkPermissions(ctx, &operators[i]) })
			c.run("webhook", func() error { return c.checkWebhook(ctx, &operators[i]) })
		}
		if err == nil {
			c.run("leftovers", func() error { return c.checkLeftovers(ctx, others) })
		}
	}
	c.run("manifests", func() error { return c.checkManifests(ctx) })
	return c.results, nil
}

func (c *checkup) run(name string, check func() error) {
	c.check = name
	if err := check(); err != nil {
		c.say(Warning, "this could not be checked: "+c.cluster.Explain(err).Error(), "")
	}
}

func (c *checkup) say(level Level, message, remedy string) {
	c.results = append(c.results, Result{c.check, level, view.Line(message), view.Line(remedy)})
}

// passUnless says that all is well if nothing has been said since there were that many results.
func (c *checkup) passUnless(before int, message string) {
	if len(c.results) == before {
		c.say(OK, message, "")
	}
}

func (c *checkup) checkKubernetes() error {
	info, err := c.cluster.Core.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	running, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
		return err
	}
	if running.LessThan(version.MajorMinor(1, 30)) {
		c.say(Error, "Kubernetes is "+info.GitVersion, "Stoker needs 1.30 or later")
	} else {
		c.say(OK, "Kubernetes is "+info.GitVersion, "")
	}
	return nil
}

func (c *checkup) checkOperators(unread error) error {
	if unread == nil && len(c.operators) == 0 {
		c.say(Error, "no Stoker is installed", "install the chart, or pass --pre to check only what comes before that")
	}
	for i, operator := range c.operators {
		switch {
		case operator.Fault != nil:
			c.say(Error, fmt.Sprintf("the arguments of %s cannot work: %v", &operator, operator.Fault), "correct them in its Deployment")
		case operator.Ready == 0:
			c.say(Error, fmt.Sprintf("%s has no pod that is ready", &operator),
				fmt.Sprintf("`kubectl describe deployment %s -n %s` says why", operator.Name, operator.Namespace))
		case operator.Version != charts.Version():
			c.say(Warning, fmt.Sprintf("%s runs the tag %q, and this command is %s", &operator, operator.Version, charts.Version()),
				"use the command of the same release, since the other checks go by what this one needs")
		default:
			c.say(OK, fmt.Sprintf("%s runs %s, and watches %s", &operator, operator.Version, operator.Scope()), "")
		}
		for _, other := range c.operators[:i] {
			if overlap(&operator, &other) {
				c.say(Error, fmt.Sprintf("%s and %s would both run the same jobs", &other, &operator), "give each its own namespaces, jobSelector or APIs")
			}
		}
	}
	return unread
}

// overlap leaves selectors out, since what they select changes.
func overlap(a, b *view.Operator) bool {
	if a.Jobs != nil && b.Jobs != nil && a.Jobs.String() != b.Jobs.String() {
		return false
	}
	coversSome := func(a, b *view.Operator) bool {
		return len(a.Namespaces) == 0 && a.Selector == nil || slices.ContainsFunc(a.Namespaces, func(name string) bool { return slices.Contains(b.Namespaces, name) })
	}
	return slices.ContainsFunc(a.Kinds, func(kind *dialect.Kind) bool { return slices.Contains(b.Kinds, kind) }) && (coversSome(a, b) || coversSome(b, a))
}
