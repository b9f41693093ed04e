package cron

import "slices"

// RunsToAdopt returns those of a schedule's runs that have lost their owner.
func RunsToAdopt(runs []Run) []Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return len(run.OwnerReferences) > 0 })
}
