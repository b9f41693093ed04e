// Package preview says what Stoker would make of a resource of any kind, by the plans that the controller goes by.
package preview

import (
	"k8s.io/apimachinery/pkg/runtime"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/bluegreen"
	"stoker.dev/stoker/internal/schedule"
)

// Preview is a resource's first start.
type Preview struct {
	Objects  []runtime.Object
	Findings finding.List
	// Calls is what the job does with the API, in the role of that name. Role is empty if it has no pod that could.
	Calls []access.Feature
	Role  string
	// Account is the one that it names, and OwnAccount the one that is generated in its place.
	Account, OwnAccount string
	// Confidential holds the values that must not be quoted.
	Confidential []string
}

// Of previews one. With a nil library, what depends on other objects is not judged.
func Of(settings *dialect.Settings, kind *dialect.Kind, object *dialect.Object, library dialect.Library) (p Preview) {
	switch {
	case kind.IsSpark():
		p.fillSpark(object, kind.PreviewAmong(settings, object, library))
	case kind.OpenFleet != nil:
		plan := kind.PlanFleet(settings, object, kind.OpenFleet(settings, object), library)
		p.Findings = plan.Findings
		addAll(&p, plan.Objects)
	case kind == schedule.Kind:
		plan := schedule.Read(settings, object)
		plan.Preview.Findings = plan.Findings
		p.fillSpark(object, plan.Preview)
	case kind == flink.Deployment:
		p.fillFlink(object, flink.ReadDeployment(settings, object, object.Spec))
	case kind == flink.BlueGreen:
		p.fillBlueGreen(settings, object)
	case kind == flink.SessionJob:
		plan := flink.ReadSessionJob(settings, object, object.Spec, nil)
		p.Findings, p.Confidential = plan.Findings, plan.Confidential
	default:
		p.Findings = kind.Findings(settings, object, nil)
	}
	return p
}

func addAll[T runtime.Object](p *Preview, objects []T) {
	for _, object := range objects {
		p.Objects = append(p.Objects, object)
	}
}

func (p *Preview) fillSpark(object *dialect.Object, plan dialect.Plan) {
	if p.Findings = plan.Findings; plan.Confidential != nil {
		p.Confidential = plan.Confidential()
	}
	driver := plan.Objects
	if driver == nil {
		return
	}
	if driver.Workload != nil {
		p.Objects = append(p.Objects, driver.Workload)
	}
	addAll(p, driver.Dependents())
	p.Objects = append(p.Objects, driver.Pod)
	addAll(p, plan.WhileRunning())
	addAll(p, plan.Standing)
	if p.Calls, p.Role = driver.Calls, object.Name+"-driver"; driver.Account == nil {
		p.Account = driver.Pod.Spec.ServiceAccountName
	} else {
		p.OwnAccount = driver.Account.Name
	}
}

func (p *Preview) fillFlink(object *dialect.Object, plan *flink.Plan) {
	p.Findings, p.Confidential = plan.Findings, plan.Confidential
	cluster := plan.Preview
	if cluster == nil {
		return
	}
	addAll(p, cluster.All())
	if p.Calls, p.Role = cluster.Calls, object.Name+"-jobmanager"; cluster.Account == nil {
		p.Account = cluster.JobManager.Spec.Template.Spec.ServiceAccountName
	} else {
		p.OwnAccount = cluster.Account.Name
	}
}

// fillBlueGreen shows the first colour, and what that makes in turn.
func (p *Preview) fillBlueGreen(settings *dialect.Settings, object *dialect.Object) {
	pair := flink.ReadBlueGreen(settings, object, object.Spec)
	if pair.Invalid == "" {
		blue := bluegreen.Deployment(object, pair)
		p.Objects = append(p.Objects, blue)
		p.fillFlink(blue, pair.Colours[v1beta1.Blue])
		if ingress := pair.Ingresses[v1beta1.Blue]; ingress != nil {
			p.Objects = append(p.Objects, ingress)
		}
	}
	p.Findings, p.Confidential = pair.Findings, pair.Template.Confidential
}
