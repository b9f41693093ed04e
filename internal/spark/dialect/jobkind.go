package dialect

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	resourcehelper "k8s.io/component-helpers/resource"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/timers"
)

// JobKind is a kind whose resources run as a driver pod: a Spark application or a Connect server.
type JobKind struct {
	*kinds.Descriptor
	// Open decodes one resource. An error in the spec comes out of the resource's Job method, as a finding.
	Open func(*kinds.Settings, *kinds.Object) Resource
	// Cleanup applies if neither the job nor the operator's settings give a retention time.
	Cleanup timers.Retention
	// OptionalKinds lists the kinds of object that only some jobs own. Their CRDs need not be installed.
	OptionalKinds []schema.GroupVersionKind
	// SupportsKueue says that Kueue can admit the kind's resources.
	SupportsKueue bool
	// SupportsGangs says that a job can ask a batch scheduler for a PodGroup.
	SupportsGangs bool
	// SizeFields is nil for a kind whose resources get no advice about their sizes.
	SizeFields func(sparkconf.Role) SizeFields
}

// NewJobKind makes the kind the Behavior of its descriptor, and returns the kind.
func NewJobKind(kind *JobKind) *JobKind {
	kind.Behavior = kind
	kind.Permissions = append(kind.Permissions, rbac.AllowHoldingDeletion(kind.CRDName()))
	return kind
}

// Validate implements kinds.Behavior.
func (k *JobKind) Validate(settings *kinds.Settings, object, _ *kinds.Object) finding.List {
	return k.Preview(settings, object).Findings
}

// Render implements kinds.Behavior.
func (k *JobKind) Render(settings *kinds.Settings, object *kinds.Object, resolver kinds.Resolver) kinds.Rendering {
	plan := k.PreviewWithResolver(settings, object, resolver)
	return plan.Rendering(object.Name)
}

// Rendering lists the plan's objects in the order of their creation, for the job of that name.
func (p *Plan) Rendering(jobName string) kinds.Rendering {
	rendering := kinds.Rendering{Findings: p.Findings, Classifier: p.Policy.Classifier}
	if p.Confidential != nil {
		rendering.Confidential = p.Confidential()
	}
	objects := p.Objects
	if objects == nil {
		return rendering
	}
	if objects.Workload != nil {
		kinds.AddObjects(&rendering, objects.Workload)
	}
	kinds.AddObjects(&rendering, objects.Dependents()...)
	if objects.AuthSecret != nil {
		kinds.AddObjects(&rendering, objects.AuthSecret)
	}
	kinds.AddObjects(&rendering, objects.Pod)
	kinds.AddObjects(&rendering, p.AttemptObjects()...)
	kinds.AddObjects(&rendering, p.PersistentServices...)
	if executor := objects.Executor; executor != nil {
		rendering.Workers = &kinds.PodRequests{
			Count:    objects.GangMembers[len(objects.GangMembers)-1].Count,
			Requests: resourcehelper.PodRequests(executor, resourcehelper.PodResourcesOptions{}),
		}
	}
	rendering.APIFeatures = objects.DriverFeatures
	rendering.RoleName = jobName + "-driver"
	if objects.ServiceAccount == nil {
		rendering.NamedServiceAccount = objects.Pod.Spec.ServiceAccountName
	} else {
		rendering.GeneratedServiceAccount = objects.ServiceAccount.Name
	}
	return rendering
}

// JobKindOf returns the JobKind that a descriptor describes, or nil for any other kind.
func JobKindOf(descriptor *kinds.Descriptor) *JobKind {
	kind, _ := descriptor.Behavior.(*JobKind)
	return kind
}

// IsJobKind reports whether a descriptor describes a JobKind.
func IsJobKind(descriptor *kinds.Descriptor) bool { return JobKindOf(descriptor) != nil }
