// Package flinkplan reads the manifests of flink.apache.org into plans. A plan is what a spec means once it has been
// validated and merged with the administrator's defaults, in the form that the lifecycle decides from.
//
// The package does no I/O.
package flinkplan

import (
	"cmp"
	"encoding/json"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/timers"
)

// Plan is what the spec of a FlinkDeployment or a FlinkSessionJob means. A spec with errors has a Plan too, because a
// job that is already running under that spec must still be managed.
type Plan struct {
	// Findings holds all errors and warnings. An error in the cleanup or the deadlines does not make the spec invalid.
	Findings finding.List
	// Invalid says why nothing can be started from this spec. It is empty for a valid spec.
	Invalid string
	// Spec is the spec as it was written.
	Spec json.RawMessage
	// Fingerprint covers the parts of the spec whose change causes an upgrade.
	Fingerprint string

	// Job is nil for a session cluster.
	Job *v1beta1.JobSpec
	// SessionCluster is the name of the FlinkDeployment that a session job runs on. It is empty for a deployment.
	SessionCluster string
	RestartNonce   *int64
	// Mode is native or standalone. It is empty for a session job.
	Mode string
	// Version is the cluster's spec.flinkVersion. It is empty for a session job that was read without its cluster.
	Version string

	// HA is the type of high availability that the cluster would get if it started now.
	HA v1beta1.HighAvailability
	// HAByDefault is true if Stoker chose that type. The cluster then gets HA only if HAServiceAccounts have the
	// necessary permissions.
	HAByDefault       bool
	HAServiceAccounts resources.HAServiceAccounts
	// NoHAReason says why a stateful job or a session cluster gets no HA, and how to get it.
	NoHAReason string
	// ZooKeeper is nil unless the HA data is in a ZooKeeper that Stoker may connect to.
	ZooKeeper *ZooKeeper

	// StartsEmpty is true if the spec's savepointRedeployNonce is meant to start the job without state.
	StartsEmpty  bool
	SavepointDir string
	// CanRescaleInPlace is true if the scheduler can change the job's parallelism while the job runs.
	CanRescaleInPlace bool
	Options           operatorconfig.Options
	// Policy holds only the cleanup and the deadlines.
	Policy kinds.CommonPolicy
	// Confidential holds the values that must not be quoted in a status.
	Confidential []string

	// Cluster is zero for a session job.
	Cluster resources.ClusterInfo
	// Preview holds the objects of a deployment's first start. It is nil if the spec has errors.
	Preview *resources.Objects

	// specConfig holds the options of spec.flinkConfiguration alone, and config holds the merged options.
	specConfig, config flinkconfig.Config
	// inheritedOptions holds the options that the cluster had from the previous operator's defaults at a takeover.
	inheritedOptions    map[string]string
	taskManagerCapacity operatorconfig.TaskManagerCapacity
	failureRules        diagnose.Rules
	// hashedSpec is what the fingerprint covers besides the options.
	hashedSpec json.RawMessage
}

// IsStateful reports whether the job's state has to survive an upgrade.
func (p *Plan) IsStateful() bool { return p.UpgradeMode() != v1beta1.UpgradeStateless }

// UpgradeMode returns the job's upgrade mode. It is stateless by default, and for a session cluster.
func (p *Plan) UpgradeMode() string {
	if p.Job == nil || p.Job.UpgradeMode == "" {
		return v1beta1.UpgradeStateless
	}
	return p.Job.UpgradeMode
}

// FixedJobID returns the job ID that the spec's configuration sets, or "" if it sets none.
func (p *Plan) FixedJobID() string { return p.specConfig.Get(flinkconfig.KeyJobID) }

// IsSuspended reports whether the spec asks for the job to be suspended.
func (p *Plan) IsSuspended() bool { return p.Job != nil && p.Job.State == v1beta1.JobSuspended }

// Nonces returns the nonces of the spec. A user changes a nonce to ask for an action once.
func (p *Plan) Nonces() v1beta1.Nonces {
	nonces := v1beta1.Nonces{Restart: p.RestartNonce}
	if p.Job != nil {
		nonces.Redeploy = p.Job.SavepointRedeployNonce
		nonces.Savepoint = p.Job.SavepointTriggerNonce
		nonces.Checkpoint = p.Job.CheckpointTriggerNonce
	}
	return nonces
}

// IsNewNonce reports whether a nonce differs from the last one that was handled. Removing a nonce asks for nothing.
func IsNewNonce(nonce, handled *int64) bool {
	return nonce != nil && (handled == nil || *nonce != *handled)
}

// Warnings summarizes the findings that do not keep the spec from running.
func (p *Plan) Warnings() string {
	if p.Invalid != "" {
		return p.Findings.Summary(finding.Warning)
	}
	return strings.TrimSpace(p.Findings.Summary(finding.Error) + " " + p.Findings.Summary(finding.Warning))
}

// CheckpointDirectory returns the directory in which the job with that ID writes its chk-N directories, or "" if the
// directory is not known.
func (p *Plan) CheckpointDirectory(jobID string) string {
	root := strings.TrimSuffix(p.config.Get(flinkconfig.KeyCheckpointDir), "/")
	createsSubdirectory := cmp.Or(
		p.config.Get("execution.checkpointing.create-subdir"),
		p.config.Get("state.checkpoints.create-subdir"),
	)
	switch {
	case root == "" || strings.EqualFold(createsSubdirectory, "false"):
		return root
	case jobID == "":
		return ""
	}
	return root + "/" + jobID
}

// reader returns a reader of the merged options that adds to the plan's findings.
func (p *Plan) reader() flinkconfig.Reader { return p.config.Reader(&p.Findings) }

// readOptions fills in what both kinds derive from the merged options, and then decides whether the spec is invalid.
func (p *Plan) readOptions(settings *kinds.Settings) {
	p.failureRules = settings.FailureRules
	p.HA = p.config.HighAvailability()
	p.SavepointDir = p.config.Get(flinkconfig.KeySavepointDir)
	p.Options = operatorconfig.Read(p.reader(), settings, p.taskManagerCapacity)
	p.checkAutoscaler()
	if p.SessionCluster == "" {
		p.ZooKeeper = p.readZooKeeper()
	}

	p.Invalid = p.Findings.Summary(finding.Error)
	if p.Invalid != "" {
		p.Preview = nil
	}
}

// readPolicy reads the cleanup and the deadlines. It runs after readOptions, so its errors leave the spec valid.
func (p *Plan) readPolicy(settings *kinds.Settings, controls *v1beta1.CommonSpec) {
	spec := &commonv1.JobSpec{
		Cleanup:               controls.Cleanup,
		StartDeadlineSeconds:  controls.StartDeadlineSeconds,
		ActiveDeadlineSeconds: controls.ActiveDeadlineSeconds,
	}
	retention := timers.Retention{AfterSucceeded: &p.Options.ShutdownTTL, AfterFailed: &p.Options.ShutdownTTL}
	policy, findings := kinds.ReadCommonPolicy(settings, spec, kinds.CleanupDefaults{OfKind: retention})
	p.Policy = policy
	p.Findings.Add(findings...)

	if p.Job == nil && *controls != (v1beta1.CommonSpec{}) {
		p.Findings.AddWarning("spec", "cleanup and the deadlines have no effect on a session cluster, which never ends",
			"put them on its jobs")
	}
	if p.SessionCluster != "" && controls.Cleanup != nil {
		p.Findings.AddWarning("spec.cleanup", "a session job has no objects of its own to remove", "remove it")
	}
}

// CheckEdit makes the plan invalid if the change from the recorded plan is not allowed: a redeploy without a
// savepoint, or a change to something that is fixed once there has been an attempt.
func (p *Plan) CheckEdit(recorded *Plan, status *v1beta1.Status) {
	if p.Invalid != "" || status.Lifecycle.Phase == v1beta1.PhaseNew {
		return
	}

	var findings finding.List
	isRedeploy := p.Job != nil && IsNewNonce(p.Job.SavepointRedeployNonce, status.Lifecycle.Nonces.Redeploy)
	if isRedeploy && p.Job.InitialSavepointPath == "" && !p.StartsEmpty {
		findings.AddError("spec.job.savepointRedeployNonce", "there is no savepoint to redeploy from",
			"set spec.job.initialSavepointPath; to start with no state, run `stoker restore --empty`")
	}

	const remedy = "undo that, or create another resource"
	switch {
	case len(status.Attempts) == 0:
	case (p.Job == nil) != (recorded.Job == nil):
		findings.AddError("spec.job", "a session cluster cannot become an application, nor the reverse", remedy)
	case p.SessionCluster != recorded.SessionCluster:
		findings.AddError("spec.deploymentName", "the job cannot move from the cluster "+recorded.SessionCluster, remedy)
	case p.SessionCluster == "" && p.Mode != recorded.Mode:
		findings.AddError("spec.mode", "the cluster cannot change from "+recorded.Mode+" mode", remedy)
	}
	p.Findings.Add(findings...)
	p.Invalid = findings.Summary(finding.Error)
}

// confidentialValues returns the option values and job arguments that must not be quoted in a status.
func confidentialValues(specConfig flinkconfig.Config, job *v1beta1.JobSpec) messages.Confidential {
	var values messages.Confidential
	for key, value := range specConfig {
		// A status has to name paths.
		isPath := strings.HasSuffix(strings.ToLower(key), "dir") ||
			flinkconfig.OriginalName(key) == flinkconfig.KeyRestorePath
		// These options shape the pods, which anyone who may read a status can see anyway.
		isVisibleInPods := strings.HasPrefix(key, "kubernetes.") && key != flinkconfig.KeyArtifactHeaders
		if !isPath && !isVisibleInPods {
			values.Add(key, value.Text)
			values.AddFromArgs(strings.Fields(value.Text))
		}
	}
	if job != nil {
		values.AddFromArgs(job.Args)
	}
	return values
}
