package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// reconciler reconciles the Spark jobs of one kind.
type reconciler struct {
	*site
	// core reads logs, which live cannot.
	core   corev1client.CoreV1Interface
	trials memo[struct{}]
}

// pass is one look at one job.
type pass struct {
	*reconciler
	now      time.Time
	job      *dialect.Object
	resource dialect.Resource
	// stored is the status as the API server has it, and plan is for the newest attempt in it.
	stored dialect.Report
	plan   dialect.Plan
	seen   observation
	// confirmed is set once the API server has shown that job is not stale.
	confirmed bool
	// wake is the soonest time after which some step wants another pass, or zero.
	wake time.Duration
}

// errStale ends a pass that worked from an outdated job. The newer one is on its way to the cache.
var errStale = errors.New("the job has changed")

const staleRetry = 100 * time.Millisecond

// Reconcile implements reconcile.Reconciler.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	job := &dialect.Object{}
	if err := r.cache.Get(ctx, request.NamespacedName, job); apierrors.IsNotFound(err) {
		job = nil
	} else if err != nil {
		return reconcile.Result{}, fmt.Errorf("reading the job: %w", err)
	}
	job = r.written.newest(request.NamespacedName, job)
	if job == nil || job.DeletionTimestamp != nil {
		return reconcile.Result{}, r.releaseAll(ctx, request.NamespacedName, "")
	}
	if covered, err := r.options.Scope.covers(ctx, r.cache, job.Namespace); err != nil {
		return reconcile.Result{}, err
	} else if !covered {
		// Another install may be serving this namespace, and holding drivers of its own.
		return reconcile.Result{}, r.releaseAll(ctx, request.NamespacedName, r.options.Instance)
	}

	p := &pass{reconciler: r, now: r.options.Clock.Now(), job: job, resource: r.kind.Open(job)}
	var err error
	if p.stored, err = p.resource.Stored(); err != nil {
		// Without a record there is no telling whether the job has run, and it must not run twice.
		log.FromContext(ctx).Info("Leaving the job alone", "because", err.Error())
		return reconcile.Result{}, nil
	}
	switch err := p.run(ctx); {
	case errors.Is(err, errStale):
		return reconcile.Result{RequeueAfter: staleRetry}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: p.wake}, nil
}

// run observes, decides, stores and acts. Storing comes before acting: an attempt is recorded before its pod is
// created, and an outcome before its pod is let go.
func (p *pass) run(ctx context.Context) error {
	p.planFor(&p.stored.Record)
	if err := p.observe(ctx); err != nil {
		return err
	}
	before := p.stored.Record
	record := p.decide(ctx)
	if record.Newest().Number != before.Newest().Number {
		p.planFor(&record)
	}
	if err := p.store(ctx, record); err != nil {
		return err
	}

	// An old attempt's object that cannot be removed must not keep the new attempt from its own errors and timers.
	tidyErr := p.tidy(ctx)
	if p.actions().Launch {
		if err := p.launch(ctx); err != nil {
			return errors.Join(tidyErr, err)
		}
	}
	actions := p.actions()
	switch {
	case tidyErr != nil:
		return tidyErr
	case actions.Delete:
		return p.expire(ctx)
	case actions.Halt:
		if err := p.halt(ctx); err != nil {
			return err
		}
	case actions.Repair && p.plan.Objects != nil:
		if err := p.createDependents(ctx); err != nil {
			return err
		}
	}

	p.wakeIn(actions.Wake)
	if phase := p.stored.Record.Phase; phase != before.Phase && phase != commonv1.PhaseLaunching && !p.stored.Record.HasDriver() {
		// Decide moves one phase at a time, and the next may be due already.
		p.wakeIn(time.Millisecond)
	}
	return nil
}

func (p *pass) planFor(record *lifecycle.Record) {
	newest := record.Newest()
	p.plan = p.kind.Plan(&p.options.Settings, p.job, p.resource, spark.Attempt{JobUID: p.job.UID, Number: newest.Number, StartTime: newest.StartTime.Time})
}

func (p *pass) actions() lifecycle.Actions {
	return lifecycle.ActionsFor(p.plan.Policy, p.stored.Record, p.seen.facts.Driver, p.now)
}

func (p *pass) wakeIn(delay time.Duration) {
	if delay > 0 && (p.wake == 0 || delay < p.wake) {
		p.wake = delay
	}
}
