package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
)

// reconciler reconciles the Spark jobs of one kind.
type reconciler struct {
	*site
	// core reads logs, which live cannot.
	core corev1client.CoreV1Interface
	// legacyPods are another operator's drivers, and the executors that those have made.
	pods, legacyPods roster
	schedules        client.Reader
	trials           memo[struct{}]
	workloads        memo[*kueue.Workload]
	flights          flights
	witness          witness
	throttle         *throttle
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
	// isUnresolved says that what the job refers to has not been read, since it has ended.
	isUnresolved bool
	// isAdopting says that this pass found a status that another operator wrote.
	isAdopting bool
	// wake is the soonest time after which some step wants another pass, or zero.
	wake time.Duration
}

// errStale ends a pass that worked from an outdated job. The newer one is on its way to the cache.
var errStale = errors.New("the job has changed")

const staleRetry = 100 * time.Millisecond

// Reconcile implements reconcile.Reconciler.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	job, err := r.newest(ctx, key)
	if err != nil {
		return reconcile.Result{}, err
	}
	if covered, err := r.covers(ctx, key, job); err != nil {
		return reconcile.Result{}, err
	} else if !covered {
		return reconcile.Result{}, r.leave(ctx, key, r.options.Instance)
	}
	if job == nil || job.DeletionTimestamp != nil {
		return reconcile.Result{}, errors.Join(r.leave(ctx, key, ""), r.letGo(ctx, job))
	}

	p := &pass{reconciler: r, now: r.options.Clock.Now(), job: job, resource: r.kind.Open(&r.options.Settings, job)}
	if p.stored, err = p.resource.Stored(); err != nil {
		// Without a record there is no telling whether the job has run, and it must not run twice.
		log.FromContext(ctx).Info("Leaving the job alone", "because", err.Error())
		r.witness.dismiss(key, r.witness.of(key))
		return reconcile.Result{}, nil
	}
	err = p.run(ctx)
	r.options.Jobs.See(p.forMetrics())
	return resultOf(p.wake, err)
}

// covers takes a nil job for one that the cache lacks. That is gone, or so new that only its own install has seen it.
func (r *reconciler) covers(ctx context.Context, key client.ObjectKey, job *dialect.Object) (bool, error) {
	scope := r.options.Scope
	if job != nil {
		return scope.covers(ctx, r.cache, job)
	}
	covered, err := scope.coversNamespace(ctx, r.cache, key.Namespace)
	if !covered || scope.Jobs == nil {
		return covered, err
	}
	// Whose it is matters only for a driver that is held. One that turns up after this look may be another's.
	if !slices.ContainsFunc(r.labelledPods(key), func(pod *corev1.Pod) bool { return isHeld(pod) }) {
		return false, nil
	}
	err = r.live.Get(ctx, key, &dialect.Object{})
	return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
}

// leave has no more to do with a job, and lets go of the drivers that a holder has, or any.
func (r *reconciler) leave(ctx context.Context, job client.ObjectKey, holder string) error {
	r.flights.replace(job, nil)
	r.witness.dismiss(job, r.witness.of(job))
	r.options.Jobs.Forget(r.kind, &job)
	return r.releaseAll(ctx, job, holder)
}

func (p *pass) key() client.ObjectKey { return client.ObjectKeyFromObject(p.job) }

// run observes, decides, stores and acts. Storing comes before acting: an attempt is recorded before its pod is
// created, and an outcome before its pod is let go.
func (p *pass) run(ctx context.Context) error {
	p.resolve(ctx)
	p.planFor(&p.stored.Record)
	if err := p.observe(ctx); errors.Is(err, errSubmitting) {
		p.wakeIn(uncachedRecheck)
		return nil
	} else if err != nil {
		return err
	}
	before := p.stored.Record
	record := p.decide(ctx)
	if was, is := before.Newest(), record.Newest(); is.Number != was.Number || is.ApplicationID != was.ApplicationID {
		p.planFor(&record)
	}
	if err := p.store(ctx, record); err != nil {
		return err
	}
	p.witness.dismiss(p.key(), p.seen.failed)

	// An old attempt's object that cannot be removed must not keep the new attempt from its own errors and timers.
	tidyErr := p.tidy(ctx)
	if p.actions().Launch {
		if err := p.launch(ctx); err != nil {
			return errors.Join(tidyErr, err)
		}
	} else {
		p.flights.replace(p.key(), nil)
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
	default:
		if err := p.maintain(ctx, actions); err != nil {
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

// resolve reads what the job refers to. An attempt is made from what is there now, and one that runs can do with less.
func (p *pass) resolve(ctx context.Context) {
	referrer, refers := p.resource.(dialect.Referrer)
	if p.isUnresolved = refers && p.stored.Record.IsFinished(); refers && !p.isUnresolved {
		referrer.Resolve(p.library(ctx, p.job.Namespace, !p.stored.Record.HasDriver()))
	}
}

func (p *pass) planFor(record *lifecycle.Record) {
	p.plan = p.kind.Plan(&p.options.Settings, p.job, p.resource, dialect.AttemptOf(p.job, record.Newest()))
}

func (p *pass) actions() lifecycle.Actions {
	return lifecycle.ActionsFor(p.plan.Policy, p.stored.Record, p.seen.facts.Driver, p.now)
}

func (p *pass) wakeIn(delay time.Duration) {
	if delay > 0 && (p.wake == 0 || delay < p.wake) {
		p.wake = delay
	}
}
