package dialect

import (
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Plan holds the objects, the lifecycle policy and the validation findings for one attempt of a job.
type Plan struct {
	// Objects is nil, and Exposure is empty, if the job is invalid or waits for an object that it refers to.
	Objects *resources.Objects
	Exposure
	// Job is what Objects was built from.
	Job *resources.Job `json:"-"`
	// DefaultsFrom names a ConfigMap that may hold a spark-defaults.conf for PlanWithDefaults.
	DefaultsFrom string
	// DefaultKeys lists the properties in that spark-defaults.conf, once the file has been read.
	DefaultKeys string `json:",omitempty"`
	// Findings may hold errors even if the job can run. The webhook refuses an error in the fields that all kinds
	// share, but such an error does not stop a job that is already stored.
	Findings finding.List
	Policy   lifecycle.Policy
	// Confidential returns the values from the spec that no message may quote. It is nil if the spec cannot be decoded.
	Confidential func() []string `json:"-"`
}

// Warnings summarizes the findings that do not keep the job from running.
func (p *Plan) Warnings() string {
	if p.Objects == nil {
		return p.Findings.Summary(finding.Warning)
	}
	return strings.TrimSpace(p.Findings.Summary(finding.Error) + " " + p.Findings.Summary(finding.Warning))
}

// Preview plans the first attempt of a job that need not exist yet. The same job always gives the same plan, and
// two jobs get different names. Fields that refer to other objects are not checked.
func (k *JobKind) Preview(settings *kinds.Settings, object *kinds.Object) Plan {
	return k.PreviewWithResolver(settings, object, nil)
}

// PreviewWithResolver is Preview with a resolver for the objects that the job refers to.
func (k *JobKind) PreviewWithResolver(settings *kinds.Settings, object *kinds.Object, resolver kinds.Resolver) Plan {
	resource := k.Open(settings, object)
	if referrer, ok := resource.(kinds.Referrer); ok && resolver != nil {
		referrer.Resolve(resolver)
	}

	uid := object.UID
	if uid == "" {
		uid = types.UID(object.Namespace + "/" + object.Name)
	}
	return k.Plan(settings, object, resource, resources.Attempt{JobUID: uid, Number: 1, StartTime: time.Unix(0, 0)})
}

// Plan validates a job and builds the objects of one attempt. The controller, the webhook and the commands all use
// Plan, so they agree on whether a job is valid.
func (k *JobKind) Plan(
	settings *kinds.Settings,
	object *kinds.Object,
	resource Resource,
	attempt resources.Attempt,
) Plan {
	return k.plan(settings, object, resource, attempt, nil, nil)
}

// PlanAdmitted is Plan for an attempt that Kueue has admitted. The pods get the placements that Kueue chose.
func (k *JobKind) PlanAdmitted(
	settings *kinds.Settings,
	object *kinds.Object,
	resource Resource,
	attempt resources.Attempt,
	placements kueue.Placements,
) Plan {
	return k.plan(settings, object, resource, attempt, nil, placements)
}

func (k *JobKind) plan(
	settings *kinds.Settings,
	object *kinds.Object,
	resource Resource,
	attempt resources.Attempt,
	defaults sparkconf.Conf,
	placements kueue.Placements,
) Plan {
	if provider, ok := resource.(AppIDProvider); ok && attempt.SparkAppID == "" {
		attempt.SparkAppID = provider.AppID(max(attempt.Number, 1))
	}

	job, findings := resource.Job(attempt, defaults)
	plan := Plan{Policy: resource.Policy(), Findings: findings}
	usesSharedEventLog := false
	if job != nil {
		job.ApplyPlacements(placements)
		k.applySettings(settings, object, job, &plan)
		usesSharedEventLog = applyHistoryDefaults(settings, job)
		plan.buildObjects(resource, job)
		plan.nameNextAttempt(resource, job, attempt.Number+1)
	}
	plan.Policy.Classifier = plan.newClassifier(settings, job)
	plan.Policy.MaxTrackedExecutors = settings.MaxTrackedExecutors

	// Invalid is set first, so that an error in the common fields does not stop a job that is already stored.
	plan.Policy.SpecError = plan.Findings.Summary(finding.Error)
	k.applyCommonPolicy(settings, resource.CommonSpec(), &plan)
	planGrowth(settings, object, resource.CommonSpec(), job, &plan)

	if plan.Objects == nil || plan.Policy.SpecError != "" || plan.Findings.Summary(finding.Missing) != "" {
		plan.Objects = nil
		return plan
	}
	plan.resizeObjects(job)
	if usesSharedEventLog {
		metav1.SetMetaDataAnnotation(&plan.Objects.Pod.ObjectMeta, commonv1.AnnotationEventLog, attempt.AppID())
	}
	plan.Exposure = resource.Exposure(job)
	plan.setOwner(job)
	return plan
}

// applySettings gives the job its owner, its labels and the operator's settings. It adds a finding to the plan for
// each feature that the job asks for and cannot get.
func (k *JobKind) applySettings(settings *kinds.Settings, object *kinds.Object, job *resources.Job, plan *Plan) {
	childMeta := k.ChildMeta(object, job.Attempt.Number)
	job.Labels = childMeta.Labels
	job.Owner = metav1.GetControllerOf(&childMeta)
	job.CanCreateAuthSecret = job.RemoteSubmit == nil
	job.Driver.SecurityDefaults = settings.PodSecurityDefaults(k.API.ImageUserID)
	job.Executor.SecurityDefaults = job.Driver.SecurityDefaults
	job.Identity.ServiceAccounts = settings.ServiceAccounts
	job.Identity.SetServiceAccountName(k.ServiceAccountInfix, object.Name)
	plan.Policy.HasWorkload = job.Queue != nil && settings.Kueue

	if !k.SupportsKueue {
		kinds.WarnOfIgnoredQueue(object.Labels, &plan.Findings)
	}
	if job.DisruptionBudgetField != "" && !settings.DisruptionBudgets {
		plan.Findings.AddWarning(job.DisruptionBudgetField, "this install creates no disruption budgets",
			"ask an administrator to set driverDisruptionBudgets")
		job.DisruptionBudgetField = ""
	}
	if job.Queue != nil && !settings.Kueue {
		plan.Findings.AddMissing(job.Queue.Field, "this install makes no Workloads for Kueue",
			"remove the label, or ask an administrator to set kueue.enabled")
	}
}

// buildObjects builds the job's objects, and lets the dialect check them.
func (p *Plan) buildObjects(resource Resource, job *resources.Job) {
	objects, findings := resources.Build(job)
	p.Objects, p.Job = objects, job
	p.DefaultsFrom = job.DefaultsConfigMap
	p.Confidential = job.ConfidentialValues
	p.Findings.Add(findings...)

	if checker, ok := resource.(ObjectChecker); ok && objects != nil {
		p.Findings.Add(checker.CheckObjects(objects)...)
	}
}

// nameNextAttempt puts the driver pod's name and the application ID for the job's next attempt in the policy.
func (p *Plan) nameNextAttempt(resource Resource, job *resources.Job, number int32) {
	next := *job
	if provider, ok := resource.(AppIDProvider); ok {
		next.Attempt.SparkAppID = provider.AppID(number)
		p.Policy.AppID = next.Attempt.SparkAppID
	}
	p.Policy.DriverPod = next.DriverPodName()
}
