package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
)

// tidy lets go of the drivers whose outcome is stored, and deletes what the stored record has no more use for.
// A record only ever clears more, so a stale one deletes too little and never too much.
func (p *pass) tidy(ctx context.Context) error {
	record := &p.stored.Record
	var errs []error
	for _, pod := range p.seen.pods {
		owned, attempt := p.owns(pod), p.attemptOf(pod)
		// An attempt that the record does not know yet means that the record is stale.
		if owned && (record.IsLive(attempt) || attempt > record.Newest().Number) {
			continue
		}
		// Let go, a pod that was deleted by force would vanish, and pass for stopped.
		if driver := p.seen.facts.Driver; driver == nil || driver.UID != pod.UID || driver.Reason != lifecycle.ReasonNodeUnreachable {
			errs = append(errs, release(ctx, p.live, pod))
		}
		if owned && record.IsCleared(attempt) {
			errs = append(errs, remove(ctx, p.live, pod, p.grace(pod)...))
		}
	}
	for _, object := range p.seen.dependents {
		if p.isSpent(object) {
			errs = append(errs, remove(ctx, p.live, object))
		}
	}
	return errors.Join(errs...)
}

func (p *pass) grace(pod *corev1.Pod) []client.DeleteOption {
	most := int64(p.plan.Policy.MostGrace / time.Second)
	if most == 0 || ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0) <= most {
		return nil
	}
	return []client.DeleteOption{client.GracePeriodSeconds(most)}
}

func (p *pass) isSpent(object *metav1.PartialObjectMetadata) bool {
	record, attempt := &p.stored.Record, attemptLabel(object)
	switch {
	case object.Labels[commonv1.LabelLogTail] != "":
		return !record.KeepsLogOf(attempt)
	case object.Labels[commonv1.LabelStanding] != "":
		standing := p.plan.Standing
		return len(standing) > 0 && p.stored.Server.Service == standing[0].Name &&
			!slices.ContainsFunc(standing, func(service *corev1.Service) bool { return service.Name == object.Name })
	case object.Kind == kueue.WorkloadKind.Kind:
		return attempt <= record.Newest().Number && !record.IsLive(attempt) && !p.takesRoom(attempt)
	case object.Labels[commonv1.LabelUI] != "", object.Kind == budgetKind.Kind, object.Kind == gang.Kind:
		return attempt <= record.Newest().Number && !record.IsLive(attempt)
	case object.Kind == accountKind.Kind, object.Kind == bindingKind.Kind:
		// A driver that is told to stop still has its executors to delete.
		return record.IsCleared(attempt) && !p.hasDriverOf(attempt)
	}
	return record.IsCleared(attempt)
}

// takesRoom keeps a Workload, whose quota is given to others as soon as it goes. No event says that a node has fallen silent.
func (p *pass) takesRoom(attempt int32) bool {
	takes := slices.ContainsFunc(p.seen.pods, func(pod *corev1.Pod) bool { return attemptLabel(pod) == attempt && lifecycle.TakesRoom(pod, p.now) })
	if takes {
		p.wakeIn(askAgain)
	}
	return takes
}

func (p *pass) hasDriverOf(attempt int32) bool {
	return slices.ContainsFunc(p.seen.pods, func(pod *corev1.Pod) bool { return p.owns(pod) && p.attemptOf(pod) == attempt })
}

// expire deletes a job whose time to live is over, unless it has been edited meanwhile.
func (p *pass) expire(ctx context.Context) error {
	if awaited, err := p.isAwaited(ctx); err != nil || awaited {
		p.wakeIn(time.Second)
		return err
	}
	unchanged := client.Preconditions{UID: &p.job.UID, ResourceVersion: &p.job.ResourceVersion}
	switch err := p.live.Delete(ctx, p.job.DeepCopy(), unchanged, client.PropagationPolicy(metav1.DeletePropagationBackground)); {
	case apierrors.IsConflict(err):
		return errStale
	case client.IgnoreNotFound(err) != nil:
		return fmt.Errorf("deleting the expired job: %w", err)
	}
	log.FromContext(ctx).Info("Deleted the job, since its time to live is over")
	return nil
}
