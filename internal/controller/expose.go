package controller

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

const exposeAgain = 30 * time.Second

func (p *pass) exposureOf(plan *dialect.Plan) *dialect.Exposure {
	if !p.options.UIService {
		return &dialect.Exposure{Ports: plan.Ports}
	}
	return &plan.Exposure
}

// isExposed reports whether nothing is left to do for a running driver.
func (p *pass) isExposed() bool {
	if record := &p.stored.Record; record.Newest().Adopted {
		// What the former operator made is in no cache.
		return record.Phase == commonv1.PhaseRunning
	}
	wanted, ui := p.exposureOf(&p.plan), p.stored.UI
	return (wanted.UIService == nil || ui.Service != "") && (wanted.UIIngress == nil || ui.Ingress != "") &&
		!slices.ContainsFunc(wanted.WhileRunning(), func(object spark.Object) bool { return !p.isCached(object) })
}

// expose makes sure of the Services and Ingresses of a running driver, and says where its UI is and what is missing.
// That is no cause to hold back a status.
func (p *pass) expose(ctx context.Context) (ui dialect.UI, trouble string) {
	if p.isExposed() {
		return p.stored.UI, ""
	}
	plan, err := p.fullPlan(ctx)
	if err != nil {
		plan = &p.plan
	}
	wanted := p.exposureOf(plan)
	for _, object := range wanted.WhileRunning() {
		if p.isCached(object) && object != wanted.UIService && object != wanted.UIIngress {
			continue
		}
		stored, err := p.create(ctx, object)
		switch service, isService := stored.(*corev1.Service); {
		case err != nil:
			p.wakeIn(exposeAgain)
			trouble += fmt.Sprintf(" There is no %s %s yet: %v.", kindOf(object), object.GetName(), err)
		case isService && object == wanted.UIService:
			port := wanted.UIService.Spec.Ports[0].Port
			ui.Service, ui.Port, ui.Address = service.Name, port, net.JoinHostPort(service.Spec.ClusterIP, strconv.Itoa(int(port)))
		case object == wanted.UIIngress:
			ui.Ingress, ui.IngressAddress = object.GetName(), wanted.UIAddress
		}
	}
	return ui, trouble
}

// exposeServer makes sure of a server's Service, and returns its name or what is wrong.
func (p *pass) exposeServer(ctx context.Context) (name, trouble string) {
	wanted := p.plan.Standing
	if wanted == nil {
		return p.stored.Server.Service, ""
	}
	if err := p.writeStanding(ctx, wanted); err != nil {
		p.wakeIn(exposeAgain)
		return p.stored.Server.Service, fmt.Sprintf(" The Service %s is not as the spec says yet: %v.", wanted.Name, err)
	}
	return wanted.Name, ""
}

// writeStanding changes a Service in place, so that its addresses stay.
func (p *pass) writeStanding(ctx context.Context, wanted *corev1.Service) error {
	isCurrent := func(object *metav1.ObjectMeta) bool {
		return object.Name == wanted.Name && object.Annotations[commonv1.AnnotationFingerprint] == wanted.Annotations[commonv1.AnnotationFingerprint]
	}
	if slices.ContainsFunc(p.seen.dependents, func(seen *metav1.PartialObjectMetadata) bool { return isCurrent(&seen.ObjectMeta) }) {
		return nil
	}
	service := &corev1.Service{}
	switch err := p.live.Get(ctx, client.ObjectKeyFromObject(wanted), service); {
	case apierrors.IsNotFound(err):
		return p.live.Create(ctx, wanted.DeepCopy())
	case err != nil:
		return err
	case !metav1.IsControlledBy(service, p.job):
		return apierrors.NewAlreadyExists(corev1.Resource("services"), wanted.Name)
	case isCurrent(&service.ObjectMeta):
		return nil
	}
	// The API server keeps what it has allocated. What a load balancer's controller has noted is kept here.
	others := service.Annotations
	service.Labels, service.Annotations, service.Spec = wanted.Labels, map[string]string{}, wanted.Spec
	maps.Copy(service.Annotations, others)
	maps.Copy(service.Annotations, wanted.Annotations)
	return p.live.Update(ctx, service.DeepCopy())
}
