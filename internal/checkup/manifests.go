package checkup

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/schedule"
	"stoker.dev/stoker/internal/view"
)

// checkManifests looks at those that Stoker has not taken up. The others have its verdict in their status.
func (c *checkup) checkManifests(ctx context.Context) error {
	before, count := len(c.results), 0
	for _, kind := range c.kinds {
		objects, _, err := kind.Objects(ctx, client.InNamespace(c.Namespace))
		if err != nil {
			return err
		}
		for _, object := range objects {
			// A run comes from its schedule's template, which is looked at once.
			if job := view.Of(kind.Kind, object); (job.State == view.New || job.State == view.Foreign) && !kind.IsData && schedule.OwnerOf(object) == nil {
				count++
				c.checkManifest(ctx, job)
			}
		}
	}
	c.passUnless(before, fmt.Sprintf("of the %d resources that Stoker has not taken up, it would refuse none, and run none differently", count))
	return nil
}

func (c *checkup) checkManifest(ctx context.Context, job *view.Job) {
	settings := c.Settings
	runsIt := func(o view.Operator) bool {
		return slices.Contains(o.Kinds, job.Type) && o.Watches(job.Namespace, nil) && o.Selects(job.Object.Labels)
	}
	if at := slices.IndexFunc(c.operators, runsIt); at >= 0 {
		settings = c.operators[at].Settings
	}
	for _, f := range c.differences(ctx, settings, job) {
		level, verdict := Warning, "would run differently"
		if f.Severity == finding.Error {
			level, verdict = Error, "would be refused"
		}
		c.say(level, fmt.Sprintf("%s in %s %s: %s: %s", job.Ref(), job.Namespace, verdict, f.Field, f.Problem), f.Remedy)
	}
}

func (c *checkup) differences(ctx context.Context, settings *dialect.Settings, job *view.Job) finding.List {
	plan := c.cluster.Preview(ctx, settings, job.Type, job.Object)
	if plan.OwnAccount != "" && (job.API == kubeflow.API || job.API == flink.API) {
		plan.Findings.Warn("spec", "it names no account, so from its next attempt it gets "+plan.OwnAccount+" in place of its namespace's default one",
			"if it relies on that account's cloud role or pull secrets, name it, or set generateJobAccounts to false")
	}
	return plan.Findings
}
