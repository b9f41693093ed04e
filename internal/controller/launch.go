package controller

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

// launch creates the objects of the stored attempt, and stores how that went.
func (p *pass) launch(ctx context.Context) error {
	if err := p.confirmJob(ctx); err != nil {
		return err
	}
	pod := p.plan.Objects.Pod.DeepCopy()
	pod.Name = p.stored.Record.Newest().DriverPod
	if p.options.DriverFinalizer {
		pod.Finalizers = append(pod.Finalizers, commonv1.FinalizerOutcome)
		pod.Annotations[commonv1.AnnotationHolder] = p.options.Instance
	}
	err := p.createDependents(ctx)
	if err == nil {
		err = create(ctx, p.live, p.job, pod)
	}
	if err == nil {
		return p.store(ctx, lifecycle.Launched(p.stored.Record, pod.UID))
	}

	record := lifecycle.NotLaunched(p.plan.Policy, p.stored.Record, err, p.now)
	if record.Reason == lifecycle.ReasonAPIUnavailable {
		log.FromContext(ctx).Error(err, "Cannot launch; trying again")
	}
	return p.store(ctx, record)
}

// confirmJob makes sure that the job is not stale. A stale one may show an attempt as still to be launched
// whose driver has long since run and gone.
func (p *pass) confirmJob(ctx context.Context) error {
	if p.confirmed {
		return nil
	}
	current := &dialect.Object{}
	err := p.live.Get(ctx, client.ObjectKeyFromObject(p.job), current)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading the job: %w", err)
	}
	if current.ResourceVersion != p.job.ResourceVersion {
		return errStale
	}
	p.confirmed = true
	return nil
}

// createDependents creates what the driver pod needs, but for what is known to exist.
func (p *pass) createDependents(ctx context.Context) error {
	for _, object := range p.plan.Objects.Dependents() {
		if p.isCached(object) {
			continue
		}
		if err := create(ctx, p.live, p.job, copyOf(object)); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) isCached(object client.Object) bool {
	return slices.ContainsFunc(p.seen.dependents, func(seen *metav1.PartialObjectMetadata) bool {
		return seen.Kind == kindOf(object) && seen.Name == object.GetName() && isOfAttempt(seen, p.job, attemptLabel(object))
	})
}

const uiRetry = 30 * time.Second

// exposeUI makes sure of the UI's Service, and says where it is or why there is none. It is no cause to hold
// back a status.
func (p *pass) exposeUI(ctx context.Context) (ui dialect.UI, trouble string) {
	if !p.options.UIService || p.plan.UIService == nil {
		return p.stored.UI, ""
	}
	service := p.plan.UIService.DeepCopy()
	if p.stored.UI.Service == service.Name && p.isCached(service) {
		return p.stored.UI, ""
	}
	if err := create(ctx, p.live, p.job, service); err != nil {
		p.wakeIn(uiRetry)
		return dialect.UI{}, fmt.Sprintf("The UI has no Service yet: %v.", err)
	}
	port := p.plan.UIService.Spec.Ports[0].Port
	return dialect.UI{Service: service.Name, Port: port, Address: net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(port)))}, ""
}
