package dialect

import (
	"cmp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// Plan is what one attempt at a job consists of.
type Plan struct {
	// Objects is nil, and Exposure is empty, if the job cannot run, or not yet.
	Objects *spark.Objects
	Exposure
	// DefaultsFrom names a ConfigMap that may hold a file for PlanOver.
	DefaultsFrom string
	// Findings may hold errors of a job that can run: a fault in its controls is refused at apply time, but
	// stops no job that is stored with it.
	Findings finding.List
	Policy   lifecycle.Policy
	// Confidential returns the values that must not be quoted. It is nil if the spec cannot be read.
	Confidential func() []string `json:"-"`
}

// Warnings returns what is wrong with the job and does not keep it from running.
func (p *Plan) Warnings() string {
	if p.Objects == nil {
		return p.Findings.Summary(finding.Warning)
	}
	return strings.TrimSpace(p.Findings.Summary(finding.Error) + " " + p.Findings.Summary(finding.Warning))
}

// Preview plans the first attempt at a job that may not exist yet. The same job always gives the same plan, and
// two jobs get different names. What depends on other objects is not judged.
func (k *Kind) Preview(settings *Settings, object *Object) Plan {
	return k.PreviewAmong(settings, object, nil)
}

// PreviewAmong is Preview for a job among other objects.
func (k *Kind) PreviewAmong(settings *Settings, object *Object, library Library) Plan {
	uid, resource := cmp.Or(object.UID, types.UID(object.Namespace+"/"+object.Name)), k.Open(settings, object)
	if referrer, refers := resource.(Referrer); refers && library != nil {
		referrer.Resolve(library)
	}
	return k.Plan(settings, object, resource, spark.Attempt{JobUID: uid, Number: 1, StartTime: time.Unix(0, 0)})
}

// Findings returns what is wrong with an object of any kind, as far as it shows alone. Before is what it was edited from, or nil.
func (k *Kind) Findings(settings *Settings, object, before *Object) finding.List {
	switch {
	case k.IsSpark():
		return k.Preview(settings, object).Findings
	case k.OpenFleet != nil:
		return k.PlanFleet(settings, object, k.OpenFleet(settings, object), nil).Findings
	}
	return k.Check(settings, object, before)
}

// Plan translates and builds one attempt. The controller, the webhook and the commands all get their verdict here.
func (k *Kind) Plan(settings *Settings, object *Object, resource Resource, attempt spark.Attempt) Plan {
	return k.plan(settings, object, resource, attempt, nil, nil)
}

// PlanAdmitted is Plan for an attempt whose pods a queue has placed.
func (k *Kind) PlanAdmitted(settings *Settings, object *Object, resource Resource, attempt spark.Attempt, placed kueue.Placements) Plan {
	return k.plan(settings, object, resource, attempt, nil, placed)
}

func (k *Kind) plan(settings *Settings, object *Object, resource Resource, attempt spark.Attempt, defaults spark.Conf, placed kueue.Placements) Plan {
	namer, names := resource.(Namer)
	if names && attempt.SparkID == "" {
		attempt.SparkID = namer.AppID(max(attempt.Number, 1))
	}
	job, findings := resource.Job(attempt, defaults)
	plan := Plan{Policy: resource.Policy(), Findings: findings}
	if job != nil {
		job.Place(placed)
		k.build(settings, object, job, &plan)
		next := *job
		if names {
			next.Attempt.SparkID = namer.AppID(attempt.Number + 1)
			plan.Policy.AppID = next.Attempt.SparkID
		}
		plan.Policy.DriverPod = next.DriverPodName()
	}
	plan.Policy.Invalid, plan.Policy.KeptExecutors = plan.Findings.Summary(finding.Error), settings.KeptExecutors
	shared := controls{settings: settings}
	shared.apply(resource.Controls(), k.Cleanup, &plan.Policy)
	plan.Findings.Add(shared.findings...)
	if plan.Objects == nil || plan.Policy.Invalid != "" || plan.Findings.Summary(finding.Missing) != "" {
		plan.Objects = nil
		return plan
	}
	if plan.Objects.Executor == nil {
		plan.Policy.ExecutorMemory = plan.Policy.DriverMemory
	}
	plan.Exposure = resource.Exposure(job)
	plan.claim(job)
	return plan
}

// build adds to the job what its install has settled, and to the plan the job's objects.
func (k *Kind) build(settings *Settings, object *Object, job *spark.Job, plan *Plan) {
	meta := k.Meta(object, job.Attempt.Number)
	job.Labels, job.Owner, plan.Confidential = meta.Labels, metav1.GetControllerOf(&meta), job.Confidential
	job.Identity.Accounts, job.Identity.OwnAccount = settings.Accounts, access.AccountName(k.AccountWord, object.Name)
	if job.BudgetField != "" && !settings.DisruptionBudgets {
		plan.Findings.Warn(job.BudgetField, "this install creates no disruption budgets", "ask an administrator to set driverDisruptionBudgets")
		job.BudgetField = ""
	}
	if job.Queue != nil && !settings.Kueue {
		plan.Findings.Await(job.Queue.Field, "this install makes no Workloads for Kueue", "remove the label, or ask an administrator to set kueue.enabled")
	}
	objects, findings := spark.Build(job)
	plan.Objects, plan.DefaultsFrom = objects, job.DefaultsFrom
	plan.Findings.Add(findings...)
}
