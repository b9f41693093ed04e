package controller

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fleet"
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

// exposeServer makes sure of a server's Services, and returns the name of the one for clients, and what is wrong.
func (p *pass) exposeServer(ctx context.Context) (name, trouble string) {
	name = p.stored.Server.Service
	// While edits wait, so do those of the Services.
	if p.plan.Policy.Defers {
		return name, ""
	}
	for i, wanted := range p.plan.Standing {
		var err error
		if !fleet.HasCurrent(p.seen.dependents, wanted) {
			err = p.writeLasting(ctx, p.job, wanted, nil)
		}
		if err != nil {
			p.wakeIn(exposeAgain)
			trouble += fmt.Sprintf(" The Service %s is not as the spec says yet: %v.", wanted.Name, err)
		} else if i == 0 {
			name = wanted.Name
		}
	}
	return name, trouble
}
