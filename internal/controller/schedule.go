package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
)

// scheduler reconciles ScheduledSparkApplications.
type scheduler struct {
	*site
	// jobs talks to the API server of SparkApplications, and runs caches those that have a schedule's label.
	jobs client.Client
	runs cache.Cache
}

// schedulePass is one look at one schedule.
type schedulePass struct {
	*scheduler
	object    *dialect.Object
	stored    schedule.Status
	confirmed bool
}

// Reconcile implements reconcile.Reconciler.
func (s *scheduler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	object, err := s.newest(ctx, request.NamespacedName)
	if object == nil || object.DeletionTimestamp != nil {
		return reconcile.Result{}, err
	}
	if covered, err := s.options.Scope.covers(ctx, s.cache, object); !covered {
		return reconcile.Result{}, err
	}
	p := &schedulePass{scheduler: s, object: object}
	if p.stored, err = schedule.Stored(object); err != nil {
		log.FromContext(ctx).Info("Leaving the schedule alone", "because", err.Error())
		return reconcile.Result{}, nil
	}
	return resultOf(p.run(ctx))
}

// run stores a run's name before it creates the run, and takes note of it afterwards.
func (p *schedulePass) run(ctx context.Context) (time.Duration, error) {
	runs, err := p.observe(ctx)
	if err != nil {
		return 0, err
	}
	decision := schedule.Decide(schedule.Read(&p.options.Settings, p.object), &p.stored, runs, p.options.Clock.Now())
	if err := p.store(ctx, &decision.Status); err != nil {
		return 0, err
	}
	if decision.Create == nil && len(decision.Prune)+len(decision.Stop) == 0 {
		return decision.Wake, nil
	}
	// A stale schedule may show a run as pending that has long since come and gone.
	if !p.confirmed {
		if err := p.confirm(ctx, p.object); err != nil {
			return 0, err
		}
	}
	var errs []error
	// In the foreground, a run stays until its driver has gone, so its replacement never runs beside it.
	for policy, doomed := range map[metav1.DeletionPropagation][]schedule.Run{
		metav1.DeletePropagationForeground: decision.Stop, metav1.DeletePropagationBackground: decision.Prune,
	} {
		for _, run := range doomed {
			unchanged := client.Preconditions{UID: &run.UID}
			if policy == metav1.DeletePropagationBackground {
				unchanged.ResourceVersion = &run.ResourceVersion
			}
			errs = append(errs, remove(ctx, p.jobs, run.Object, client.PropagationPolicy(policy), unchanged))
		}
	}
	if decision.Create == nil {
		return decision.Wake, errors.Join(errs...)
	}
	err = p.jobs.Create(ctx, decision.Create)
	if err == nil {
		return time.Millisecond, errors.Join(errs...)
	}
	return decision.Wake, errors.Join(append(errs, p.refused(ctx, err))...)
}

// refused stores why the pending run was not taken, unless another try may do.
func (p *schedulePass) refused(ctx context.Context, cause error) error {
	if reason, _ := lifecycle.Classify(cause); reason == lifecycle.ReasonAPIUnavailable {
		return fmt.Errorf("creating the run: %w", cause)
	}
	if apierrors.IsAlreadyExists(cause) {
		if run, err := p.readRun(ctx, p.stored.Ticks.Pending.Name); err != nil || run != nil {
			return err
		}
	}
	return p.store(ctx, schedule.Refused(&p.stored, cause.Error()))
}

// observe returns the runs that the schedule owns. The two that the cache may not show yet are asked for.
func (p *schedulePass) observe(ctx context.Context) (runs []schedule.Run, err error) {
	var list dialect.ObjectList
	if err := p.runs.List(ctx, &list, client.InNamespace(p.object.Namespace), client.MatchingFields{jobIndex: p.object.Name}); err != nil {
		return nil, fmt.Errorf("listing the runs: %w", err)
	}
	for i := range list.Items {
		if p.owns(&list.Items[i]) {
			runs = append(runs, schedule.RunOf(&list.Items[i]))
		}
	}
	recent := []string{p.stored.LastRunName}
	if ticks := p.stored.Ticks; ticks != nil && ticks.Pending != nil {
		recent = append(recent, ticks.Pending.Name)
	}
	for _, name := range recent {
		if name == "" || slices.ContainsFunc(runs, func(run schedule.Run) bool { return run.Name == name }) {
			continue
		}
		if run, err := p.readRun(ctx, name); err != nil {
			return nil, err
		} else if run != nil {
			runs = append(runs, schedule.RunOf(run))
		}
	}
	return runs, nil
}

func (p *schedulePass) owns(run *dialect.Object) bool {
	owner := schedule.OwnerOf(run)
	return owner != nil && owner.UID == p.object.UID
}

// readRun returns nil unless the schedule has a run of that name.
func (p *schedulePass) readRun(ctx context.Context, name string) (*dialect.Object, error) {
	run := &dialect.Object{}
	if err := p.jobs.Get(ctx, client.ObjectKey{Namespace: p.object.Namespace, Name: name}, run); err != nil || !p.owns(run) {
		return nil, client.IgnoreNotFound(err)
	}
	return run, nil
}

func (p *schedulePass) store(ctx context.Context, status *schedule.Status) error {
	if equality.Semantic.DeepEqual(status, &p.stored) {
		return nil
	}
	text, err := json.Marshal(status)
	if err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	if p.object, err = p.writeStatus(ctx, p.object, text); err != nil {
		return err
	}
	events := schedule.Events(&p.stored, status)
	p.stored, p.confirmed = *status, true
	countTicks(events)
	p.announce(p.object, events)
	return nil
}

// isAwaited reports whether the job is a run that its schedule has not yet taken note of. Deleted now, it would be created again.
func (p *pass) isAwaited(ctx context.Context) (bool, error) {
	owner := schedule.OwnerOf(p.job)
	if owner == nil {
		return false, nil
	}
	parent := &dialect.Object{}
	if err := p.schedules.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: owner.Name}, parent); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	status, err := schedule.Stored(parent)
	return err == nil && status.Ticks != nil && status.Ticks.Pending != nil && status.Ticks.Pending.Name == p.job.Name, nil
}
