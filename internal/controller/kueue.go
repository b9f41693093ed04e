package controller

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
)

// observeQueue reads the live attempt's Workload whenever the cache, which has only its metadata, shows a change.
func (p *pass) observeQueue(ctx context.Context) (err error) {
	for _, seen := range p.seen.dependents {
		if seen.Kind != kueue.WorkloadKind.Kind || !p.stored.Record.IsLive(attemptLabel(seen)) {
			continue
		}
		p.seen.workload, err = p.workloads.get(string(seen.UID)+seen.ResourceVersion, p.options.Clock, func() (*kueue.Workload, error) {
			workload := &kueue.Workload{}
			return workload, p.live.Get(ctx, client.ObjectKeyFromObject(seen), workload)
		})
		if err != nil {
			if p.seen.workload = nil; !apierrors.IsNotFound(err) {
				return fmt.Errorf("reading the Workload: %w", err)
			}
			return nil
		}
		p.seen.facts.Revocation = p.seen.workload.Revocation()
	}
	return nil
}

// admittedPlan fails with a Refusal for as long as the attempt waits in its queue.
func (p *pass) admittedPlan(ctx context.Context) (*dialect.Plan, error) {
	workload := p.seen.workload
	if workload == nil {
		var err error
		if workload, err = p.enqueue(ctx); err != nil {
			return nil, err
		}
	}
	if wait := workload.Wait(); wait != nil {
		return nil, wait
	}
	placed, err := workload.Place(func(name string) (*kueue.Flavor, error) {
		flavor := &kueue.Flavor{}
		return flavor, awaited(p.live.Get(ctx, client.ObjectKey{Name: name}, flavor))
	})
	if err != nil {
		return nil, err
	}
	plan := p.kind.PlanAdmitted(&p.options.Settings, p.job, p.resource, dialect.AttemptOf(p.job, p.stored.Record.Newest()), placed)
	if plan.Objects == nil {
		return nil, &lifecycle.Refusal{Reason: lifecycle.ReasonInvalidSpec, Problem: plan.Policy.Invalid, Remedy: "it may conflict with what Kueue adds"}
	}
	return &plan, nil
}

// enqueue creates the attempt's Workload, or finds that it has one.
func (p *pass) enqueue(ctx context.Context) (*kueue.Workload, error) {
	workload, _ := p.plan.Objects.Workload.DeepCopyObject().(*kueue.Workload)
	if reference := workload.Spec.PriorityClassRef; reference != nil {
		class := &kueue.PriorityClass{}
		if err := p.live.Get(ctx, client.ObjectKey{Name: reference.Name}, class); err != nil {
			return nil, awaited(err)
		}
		workload.Spec.Priority = &class.Value
	}
	return workload, create(ctx, p.live, p.job, workload)
}

// reportStart tells Kueue that the job runs.
func (p *pass) reportStart(ctx context.Context) error {
	if p.seen.workload == nil || p.stored.Record.Phase != commonv1.PhaseRunning {
		return nil
	}
	started := p.seen.workload.Started(p.stored.Record.Newest().RunningTime.Time)
	if started == nil {
		return nil
	}
	patch, err := json.Marshal(started)
	if err == nil {
		err = p.live.Status().Patch(ctx, started, client.RawPatch(types.ApplyPatchType, patch), client.ForceOwnership)
	}
	if client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("telling Kueue that the job runs: %w", err)
	}
	return nil
}
