package controller

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// launch creates the objects of the stored attempt, and stores how that went.
func (p *pass) launch(ctx context.Context) error {
	if flight := p.flights.of(p.key(), p.attemptID()); flight != nil {
		return p.follow(ctx, flight)
	}
	if err := p.confirmJob(ctx); err != nil {
		return err
	}
	plan, err := p.fullPlan(ctx)
	if err == nil {
		err = p.removeLegacy(ctx, plan.Supersedes)
	}
	if err == nil {
		err = p.createDependents(ctx, plan.Objects)
	}
	if err != nil {
		return p.notLaunched(ctx, err)
	}
	if plan.Objects.Submission != nil {
		p.submit(plan)
		return nil
	}

	pod := plan.Objects.Pod.DeepCopy()
	pod.Name = p.stored.Record.Newest().DriverPod
	p.hold(&pod.ObjectMeta)
	if err := create(ctx, p.live, p.job, pod); err != nil {
		return p.notLaunched(ctx, err)
	}
	if ofFile := slices.DeleteFunc(slices.Clone(plan.Findings), func(f finding.Finding) bool { return slices.Contains(p.plan.Findings, f) }); len(ofFile) > 0 {
		defer p.announce(p.job, []dialect.Event{{Warning: true, Reason: "SparkDefaultsWarning", Message: ofFile.Summary(finding.Warning)}})
	}
	return p.store(ctx, lifecycle.Launched(p.plan.Policy, p.stored.Record, pod.UID, p.now))
}

func (p *pass) hold(driver *metav1.ObjectMeta) {
	if p.options.DriverFinalizer {
		driver.Finalizers = append(driver.Finalizers, commonv1.FinalizerOutcome)
		driver.Annotations[commonv1.AnnotationHolder] = p.options.Instance
	}
}

func (p *pass) notLaunched(ctx context.Context, err error) error {
	record := lifecycle.NotLaunched(p.plan.Policy, p.stored.Record, err, p.now)
	if record.Reason == lifecycle.ReasonAPIUnavailable || record.Reason == lifecycle.ReasonSubmitterUnavailable {
		log.FromContext(ctx).Error(err, "Cannot launch; trying again")
	}
	return p.store(ctx, record)
}

// confirmJob makes sure that the job is not stale. A stale one may show an attempt as still to be launched
// whose driver has long since run and gone.
func (p *pass) confirmJob(ctx context.Context) (err error) {
	if !p.confirmed {
		err = p.confirm(ctx, p.job)
		p.confirmed = err == nil
	}
	return err
}

// fullPlan is the plan over the job's own file of defaults, or as its queue has placed it. No cache has those, so they
// are read only to create something.
func (p *pass) fullPlan(ctx context.Context) (*dialect.Plan, error) {
	switch {
	case p.plan.Objects == nil:
		problem := strings.TrimSuffix(p.plan.Findings.Summary(finding.Missing), ".")
		return nil, &lifecycle.Refusal{Reason: lifecycle.ReasonMissingReference, Problem: problem, Remedy: "the job waits for that"}
	case p.plan.Objects.Workload != nil:
		return p.admittedPlan(ctx)
	case p.plan.DefaultsFrom == "":
		return &p.plan, nil
	}
	files := &corev1.ConfigMap{}
	if err := p.live.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: p.plan.DefaultsFrom}, files); err != nil {
		return nil, awaited(err)
	}
	attempt := dialect.AttemptOf(p.job, p.stored.Record.Newest())
	plan := p.kind.PlanOver(&p.options.Settings, p.job, p.resource, attempt, files.Data[spark.DefaultsFile])
	if plan.Objects == nil {
		return nil, &lifecycle.Refusal{Reason: lifecycle.ReasonInvalidSpec, Problem: plan.Policy.Invalid, Remedy: "it may conflict with " + spark.DefaultsFile}
	}
	return &plan, nil
}

// awaited has a launch wait for an object that it has failed to read, if that can help.
func awaited(err error) error {
	switch {
	case apierrors.IsNotFound(err):
		return &lifecycle.Refusal{Reason: lifecycle.ReasonMissingReference, Problem: err.Error(), Remedy: "waiting for it to be created"}
	case apierrors.IsForbidden(err):
		return &lifecycle.Refusal{Reason: lifecycle.ReasonOperatorDenied, Problem: err.Error(), Remedy: "waiting for the operator to be given that permission"}
	}
	return err
}

// createDependents creates what the driver pod needs, but for what is known to exist.
func (p *pass) createDependents(ctx context.Context, objects *spark.Objects) error {
	for _, object := range objects.Dependents() {
		if p.isCached(object) {
			continue
		}
		if _, err := p.create(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// create returns the object as it is stored. One of its name that the job's former operator made serves the attempt
// that was adopted, and makes way for a later one.
func (p *pass) create(ctx context.Context, object client.Object) (client.Object, error) {
	stored := copyOf(object)
	err := create(ctx, p.live, p.job, stored)
	switch {
	case !apierrors.IsAlreadyExists(err) || !isLegacy(stored, p.job):
		return stored, err
	case p.stored.Record.Newest().Adopted:
		return stored, nil
	}
	if err := remove(ctx, p.live, stored); err != nil {
		return nil, err
	}
	stored = copyOf(object)
	return stored, create(ctx, p.live, p.job, stored)
}

// cached returns what the cache shows of an object of the attempt, or nil.
func (p *pass) cached(object client.Object) *metav1.PartialObjectMetadata {
	for _, seen := range p.seen.dependents {
		if seen.GroupVersionKind() == object.GetObjectKind().GroupVersionKind() && seen.Name == object.GetName() && isOfAttempt(seen, p.job, attemptLabel(object)) {
			return seen
		}
	}
	return nil
}

func (p *pass) isCached(object client.Object) bool { return p.cached(object) != nil }
