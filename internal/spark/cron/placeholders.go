package cron

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
)

const (
	// placeholderLead is how long before a tick its placeholder pods are created. Most clouds add a node in that time.
	placeholderLead = 2 * time.Minute
	// placeholderMargin is how long before the tick those pods end, so that they leave the namespace's quota to the run.
	placeholderMargin = 5 * time.Second
)

// planPlaceholders asks for placeholder pods for the driver and the executors of the next run, shortly before its tick.
// A run that follows an active one finds that run's nodes, unless both may run at once.
func (d *decider) planPlaceholders() {
	preview, settings := &d.plan.Preview, d.plan.settings
	roles := preview.PlaceholderRoles(settings)
	if len(roles) == 0 || !d.isTicking() {
		return
	}
	untilTick := d.Status.NextRun.Sub(d.now)
	if untilTick > placeholderLead {
		d.requeueWithin(untilTick - placeholderLead)
		return
	}
	runsAlone := d.plan.ConcurrencyPolicy == v1beta2.ConcurrencyForbid ||
		d.plan.ConcurrencyPolicy == v1beta2.ConcurrencyReplace
	hasActiveRun := len(d.activeRuns()) > 0 || d.Status.Record.Pending != nil
	if untilTick <= 2*placeholderMargin || runsAlone && hasActiveRun {
		return
	}

	schedule := d.plan.object
	meta := metav1.ObjectMeta{
		Namespace:       schedule.Namespace,
		Name:            fmt.Sprint(schedule.Name, "-", d.Status.NextRun.Unix()),
		OwnerReferences: []metav1.OwnerReference{OwnerReference(schedule)},
	}
	for _, role := range roles {
		if role.Count > 0 {
			d.Placeholders = append(d.Placeholders, preview.NewPlaceholders(settings, meta, role, untilTick-placeholderMargin))
		}
	}
}
