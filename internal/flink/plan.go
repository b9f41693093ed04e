package flink

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/uuid"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// Plan is what the spec of a FlinkDeployment or a FlinkSessionJob means. A spec with errors still has one, since a
// job that runs under it must be looked after.
type Plan struct {
	// Findings may hold errors in the controls of a spec that is sound.
	Findings finding.List
	// Invalid says why nothing can be started from this spec, or is empty.
	Invalid string
	// Spec is as it was written, and Fingerprint covers what a change upgrades.
	Spec        json.RawMessage
	Fingerprint string

	// Job is nil for a session cluster. Session is the cluster of a session job, and empty for a deployment.
	Job          *v1beta1.JobSpec
	Session      string
	RestartNonce *int64
	Mode         string
	Version      string

	// HA is that of a cluster which starts now.
	HA v1beta1.HighAvailability
	// ZooKeeper is nil unless that is in one which Stoker may talk to.
	ZooKeeper    *ZooKeeper
	SavepointDir string
	// IsAdaptive says that the job's scheduler can change its parallelism as it runs.
	IsAdaptive bool
	Options    Options
	// Policy holds only the cleanup and the deadlines.
	Policy lifecycle.Policy
	// Confidential holds the values that must not be quoted in a status.
	Confidential []string

	// Cluster is zero for a session job.
	Cluster Cluster
	// Preview is the first start of a deployment. It is nil if that cannot work.
	Preview *Objects

	conf    conf
	own     conf
	workers workers
	// essence is what the fingerprint covers beside the options.
	essence json.RawMessage
}

// Cluster is what is known of a cluster without asking it.
type Cluster struct {
	Endpoint Endpoint
	// TaskManagers is how many the spec takes. If Resizes, a change to that upgrades nothing.
	TaskManagers int32
	Resizes      bool
	// The CPU and the bytes of all JobManagers, and of one TaskManager.
	ManagersCPU, TaskManagerCPU       float64
	ManagersMemory, TaskManagerMemory int64
}

// IsStateful reports whether the job's state has to outlive an upgrade.
func (p *Plan) IsStateful() bool { return p.UpgradeMode() != v1beta1.UpgradeStateless }

// UpgradeMode returns the job's. A session cluster's is stateless.
func (p *Plan) UpgradeMode() string {
	if p.Job == nil {
		return v1beta1.UpgradeStateless
	}
	return cmp.Or(p.Job.UpgradeMode, v1beta1.UpgradeStateless)
}

// FixedJobID returns the id that the spec gives its job, if it does.
func (p *Plan) FixedJobID() string { return p.own.get(keyJobID) }

// IsSuspended reports whether the spec asks for that.
func (p *Plan) IsSuspended() bool { return p.Job != nil && p.Job.State == v1beta1.JobSuspended }

// Nonces returns the spec's.
func (p *Plan) Nonces() v1beta1.Nonces {
	nonces := v1beta1.Nonces{Restart: p.RestartNonce}
	if job := p.Job; job != nil {
		nonces.Redeploy, nonces.Savepoint, nonces.Checkpoint = job.SavepointRedeployNonce, job.SavepointTriggerNonce, job.CheckpointTriggerNonce
	}
	return nonces
}

// IsNew reports whether a nonce asks for something. Taking one away does not.
func IsNew(nonce, served *int64) bool { return nonce != nil && (served == nil || *nonce != *served) }

// Warnings returns what is wrong with the spec and does not keep it from running.
func (p *Plan) Warnings() string {
	if p.Invalid != "" {
		return p.Findings.Summary(finding.Warning)
	}
	return strings.TrimSpace(p.Findings.Summary(finding.Error) + " " + p.Findings.Summary(finding.Warning))
}

// ReadDeployment reads a spec of a FlinkDeployment: its present one, or a recorded one. The same spec always gives the same preview.
func ReadDeployment(settings *dialect.Settings, object *dialect.Object, raw json.RawMessage) *Plan {
	plan := &Plan{Spec: raw}
	if IsCanary(object) {
		plan.Findings.Warn("metadata.labels", "a canary has no cluster", "remove the label "+v1beta1.LabelCanary+" to get one")
		return plan
	}
	id := uuid.NewSHA1(uuid.NameSpaceURL, []byte("stoker.dev/preview/"+object.Namespace+"/"+object.Name)).String()
	start := Start{Attempt: 1, ID: id, JobID: strings.ReplaceAll(id, "-", "")}
	b, decoded := newBuilder(settings, object, raw, start, &plan.Findings)
	if !decoded {
		plan.finish(reader{conf: conf{}, findings: &plan.Findings}, settings, nil)
		return plan
	}
	if plan.Job = b.Spec.Job; plan.Job != nil {
		b.RestorePath = plan.Job.InitialSavepointPath
	}
	plan.Preview, plan.own = b.build(), b.own
	plan.RestartNonce, plan.Mode, plan.Version = b.Spec.RestartNonce, cmp.Or(b.Spec.Mode, v1beta1.ModeNative), b.Spec.FlinkVersion
	plan.Cluster, plan.workers, plan.IsAdaptive = b.cluster(), b.workers(), b.isAdaptive()
	plan.essence = b.essence()
	plan.Fingerprint, plan.Confidential = fingerprintOf(plan.essence, b.own), b.confidential()
	plan.finish(b.reader, settings, &b.Spec.Controls)
	if plan.Invalid == "" && b.hasTLS() && !settings.FlinkTLS {
		plan.awaitTLS()
	}
	return plan
}

// finish reads what both kinds have.
func (p *Plan) finish(r reader, settings *dialect.Settings, controls *v1beta1.Controls) {
	p.conf, p.HA, p.SavepointDir = r.conf, r.highAvailability(), r.conf.get(keySavepointDir)
	p.Options = readOptions(r, settings, p.workers)
	p.checkScaling(r)
	if p.Session == "" {
		p.ZooKeeper = r.zooKeeper(p.Options.Pace.ZooKeepers, p.UpgradeMode() == v1beta1.UpgradeLastState)
	}
	if p.Invalid = p.Findings.Summary(finding.Error); p.Invalid != "" {
		p.Preview = nil
	}
	if controls == nil {
		return
	}
	keep := &p.Options.ShutdownTTL
	policy, findings := dialect.Controls(settings, lifecycle.Cleanup{AfterSucceeded: keep, AfterFailed: keep}, &commonv1.JobSpec{
		Cleanup: controls.Cleanup, StartDeadlineSeconds: controls.StartDeadlineSeconds, ActiveDeadlineSeconds: controls.ActiveDeadlineSeconds,
	})
	p.Policy = policy
	p.Findings.Add(findings...)
	if p.Job == nil && *controls != (v1beta1.Controls{}) {
		p.Findings.Warn("spec", "cleanup and the deadlines have no effect on a session cluster, which never ends", "put them on its jobs")
	}
	if p.Session != "" && controls.Cleanup != nil {
		p.Findings.Warn("spec.cleanup", "a session job has no objects of its own to remove", "remove it")
	}
}

// CheckEdit refuses what cannot change once there has been an attempt.
func (p *Plan) CheckEdit(recorded *Plan, status *v1beta1.Status) {
	if p.Invalid != "" || status.Lifecycle.Phase == v1beta1.PhaseNew {
		return
	}
	var findings finding.List
	const anew = "undo that, or create another resource"
	if p.Job != nil && IsNew(p.Job.SavepointRedeployNonce, status.Lifecycle.Nonces.Redeploy) && p.Job.InitialSavepointPath == "" {
		findings.Refuse("spec.job.savepointRedeployNonce", "there is no savepoint to redeploy from",
			"set spec.job.initialSavepointPath; to start empty, set upgradeMode to stateless")
	}
	switch {
	case len(status.Attempts) == 0:
	case (p.Job == nil) != (recorded.Job == nil):
		findings.Refuse("spec.job", "a session cluster cannot become an application, nor the reverse", anew)
	case p.Session != recorded.Session:
		findings.Refuse("spec.deploymentName", fmt.Sprintf("the job cannot move from the cluster %s", recorded.Session), anew)
	case p.Session == "" && p.Mode != recorded.Mode:
		findings.Refuse("spec.mode", fmt.Sprintf("the cluster cannot change from %s mode", recorded.Mode), anew)
	}
	p.Findings.Add(findings...)
	p.Invalid = findings.Summary(finding.Error)
}
