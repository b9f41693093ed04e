// Package sparkcron reconciles ScheduledSparkApplications. It observes and acts; package spark/cron decides.
//
// The name of a run is stored before the run is created, and its creation is stored afterwards. So each scheduled time
// creates exactly one run, even if the operator restarts.
package sparkcron

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/cron"
	"stoker.dev/stoker/internal/status/reasons"
)

// reconciler implements framework.Reconciler.
type reconciler struct {
	client *framework.KindClient
	// runs reads SparkApplications from the API server, and runCache has those with a schedule's label.
	runs     *framework.LiveClient
	runCache cache.Cache
}

// reconciliation implements framework.Reconciliation for one schedule.
type reconciliation struct {
	*reconciler
	schedule  *kinds.Object
	stored    cron.Status
	ownedRuns []cron.Run
	now       time.Time

	decision    cron.Decision
	runsToAdopt []cron.Run
}

// Observe implements framework.Reconciler.
func (r *reconciler) Observe(ctx context.Context, resource *framework.Resource) (framework.Reconciliation, error) {
	stored, err := cron.ReadStatus(resource.Object)
	if err != nil {
		return nil, framework.Ignore(ctx, err)
	}
	run := &reconciliation{reconciler: r, schedule: resource.Object, stored: stored}
	if err := run.observeRuns(ctx); err != nil {
		return nil, err
	}
	run.now = r.client.Config.Clock.Now()
	return run, nil
}

// observeRuns lists the schedule's runs in the cache. It reads the last and the pending run from the API server if the
// cache does not show them yet.
func (r *reconciliation) observeRuns(ctx context.Context) error {
	var cached kinds.ObjectList
	err := r.runCache.List(ctx, &cached,
		client.InNamespace(r.schedule.Namespace), client.MatchingFields{framework.JobIndex: r.schedule.Name})
	if err != nil {
		return fmt.Errorf("listing the runs: %w", err)
	}
	for i := range cached.Items {
		if r.owns(&cached.Items[i]) {
			r.ownedRuns = append(r.ownedRuns, cron.RunOf(&cached.Items[i]))
		}
	}

	recentNames := []string{r.stored.LastRunName}
	if ticks := r.stored.Record; ticks != nil && ticks.Pending != nil {
		recentNames = append(recentNames, ticks.Pending.Name)
	}
	for _, name := range recentNames {
		if name == "" || slices.ContainsFunc(r.ownedRuns, func(run cron.Run) bool { return run.Name == name }) {
			continue
		}
		run, err := r.getLiveRun(ctx, name)
		if err != nil {
			return err
		}
		if run != nil {
			r.ownedRuns = append(r.ownedRuns, cron.RunOf(run))
		}
	}
	return nil
}

func (r *reconciliation) owns(run *kinds.Object) bool {
	owner := cron.OwnerOf(run)
	return owner != nil && owner.UID == r.schedule.UID || cron.IsOrphanOf(run, r.schedule)
}

// getLiveRun returns nil unless the schedule has a run of that name.
func (r *reconciliation) getLiveRun(ctx context.Context, name string) (*kinds.Object, error) {
	run, err := r.runs.GetLive(ctx, client.ObjectKey{Namespace: r.schedule.Namespace, Name: name})
	if run == nil || !r.owns(run) {
		return nil, err
	}
	return run, nil
}

// Decide implements framework.Reconciliation.
func (r *reconciliation) Decide() {
	r.decision = cron.Decide(cron.NewPlan(r.client.Config.Settings, r.schedule), &r.stored, r.ownedRuns, r.now)
	r.runsToAdopt = cron.RunsToAdopt(r.ownedRuns)
}

// Status implements framework.Reconciliation.
func (r *reconciliation) Status() (*framework.StatusUpdate, error) {
	update, err := framework.NewStatusUpdate(&r.stored, &r.decision.Status)
	if update == nil {
		return nil, err
	}
	update.Events = cron.Events(&r.stored, &r.decision.Status)
	update.OnStored = func(context.Context) {
		r.stored = r.decision.Status
		countTicks(update.Events)
	}
	return update, nil
}

// Act implements framework.Reconciliation.
func (r *reconciliation) Act(ctx context.Context, writer *framework.Writer) (framework.Result, error) {
	writer = writer.ForKind(r.runs)
	var errs []error
	for _, run := range r.runsToAdopt {
		errs = append(errs, writer.Adopt(ctx, run.Object, cron.OwnerReference(r.schedule)))
	}
	for _, run := range r.decision.Stop {
		// In a foreground deletion a run stays until its driver has gone, so its replacement never runs beside it.
		errs = append(errs, writer.Delete(ctx, run.Object, client.PropagationPolicy(metav1.DeletePropagationForeground)))
	}
	for _, run := range r.decision.Prune {
		// A finished run that has been edited since is about to run again, and is kept.
		unchanged := client.Preconditions{UID: &run.UID, ResourceVersion: &run.ResourceVersion}
		errs = append(errs,
			writer.Delete(ctx, run.Object, client.PropagationPolicy(metav1.DeletePropagationBackground), unchanged))
	}
	for _, job := range r.decision.Placeholders {
		// The run starts without placeholder pods too, so an error must not delay the requeue for its tick.
		if err := writer.Create(ctx, job); client.IgnoreAlreadyExists(err) != nil && !errors.Is(err, framework.ErrStale) {
			log.FromContext(ctx).Error(err, "Cannot create the placeholder pods for the next run")
		}
	}
	if r.decision.Create == nil {
		return framework.Result{RequeueAfter: r.decision.RequeueAfter}, errors.Join(errs...)
	}
	result, err := r.createRun(ctx, writer)
	return result, errors.Join(append(errs, err)...)
}

// createRun creates the pending run. If the API server rejects the run for good, the next status says why.
func (r *reconciliation) createRun(ctx context.Context, writer *framework.Writer) (framework.Result, error) {
	result := framework.Result{RequeueAfter: r.decision.RequeueAfter}
	if err := writer.Confirm(ctx); err != nil {
		return result, err
	}
	createErr := writer.Create(ctx, r.decision.Create)
	if createErr == nil {
		// The next decision stores that the run has been created.
		return framework.Result{RequeueAfter: time.Millisecond}, nil
	}
	if reason, _ := diagnose.ClassifyAPIError(createErr); reason == reasons.APIUnavailable {
		return result, fmt.Errorf("creating the run: %w", createErr)
	}
	if apierrors.IsAlreadyExists(createErr) {
		if run, err := r.getLiveRun(ctx, r.stored.Record.Pending.Name); err != nil || run != nil {
			return result, err
		}
	}
	r.decision.Status = *cron.WithRefusal(&r.stored, createErr.Error())
	result.StoreAgain = true
	return result, nil
}
