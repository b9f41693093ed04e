package flinkplan

import (
	"encoding/json"
	"fmt"
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
)

// maxSessionJobNameLength leaves room for what is appended to a job's name in the names of its snapshots.
const maxSessionJobNameLength = 200

// ReadSessionJob reads a spec of a FlinkSessionJob. cluster is the plan of the job's session cluster. If cluster is
// nil, the checks that depend on the cluster are skipped.
func ReadSessionJob(settings *kinds.Settings, object *kinds.Object, raw json.RawMessage, cluster *Plan) *Plan {
	plan := &Plan{Spec: raw, specConfig: flinkconfig.Config{}}
	if flinkkinds.IsCanary(object) {
		plan.Findings.AddWarning("metadata.labels", "a canary has no job",
			"remove the label "+v1beta1.LabelCanary+" to get one")
		return plan
	}
	kinds.WarnOfIgnoredQueue(object.Labels, &plan.Findings)

	spec, decoded := decode.JSON[v1beta1.FlinkSessionJobSpec](raw, "spec", &plan.Findings)
	plan.SessionCluster = spec.DeploymentName
	plan.RestartNonce = spec.RestartNonce
	plan.Job = spec.Job
	if plan.Job == nil {
		plan.Job = &v1beta1.JobSpec{}
	}

	plan.specConfig = resources.SpecConfig(spec.FlinkConfiguration, &plan.Findings)
	if cluster == nil {
		plan.config = plan.specOverDefaults(settings, object.Namespace)
	} else {
		plan.config = plan.specConfig.MergedOver(cluster.configForSessionJobs())
		plan.Version = cluster.Version
		plan.CanRescaleInPlace = cluster.CanRescaleInPlace
		plan.taskManagerCapacity = cluster.taskManagerCapacity
	}
	if !decoded {
		plan.readOptions(settings)
		return plan
	}

	plan.checkSessionJob(object, &spec)
	if cluster != nil {
		plan.checkSessionCluster(cluster)
	}
	resources.ResolveInitialSavepointPath(plan.reader(), object, plan.Job)
	plan.StartsEmpty = resources.StartsEmpty(object, plan.Job)
	plan.checkJar(settings, object.Namespace)

	plan.hashedSpec, _ = json.Marshal(hashedJobSpec(spec.Job)) //nolint:errchkjson // The spec was decoded from JSON.
	plan.Fingerprint = computeFingerprint(plan.hashedSpec, plan.specConfig)
	plan.Confidential = confidentialValues(plan.specConfig, spec.Job)
	if cluster != nil {
		plan.Confidential = append(plan.Confidential, cluster.Confidential...)
	}

	plan.readOptions(settings)
	plan.readPolicy(settings, &spec.CommonSpec)
	return plan
}

// specOverDefaults returns a session job's options as far as they are known without its cluster.
func (p *Plan) specOverDefaults(settings *kinds.Settings, namespace string) flinkconfig.Config {
	return p.specConfig.MergedOver(flinkconfig.Defaults(settings, namespace, flinkconfig.UnknownVersion))
}

// configForSessionJobs returns a session cluster's options as its jobs inherit them. A finding about an inherited
// option names the cluster.
func (p *Plan) configForSessionJobs() flinkconfig.Config {
	inherited := flinkconfig.Config{}
	for key, value := range p.config {
		// The headers keep their field, because headers are only used if they come from a spec.
		if key != flinkconfig.KeyArtifactHeaders {
			value.Field = "the session cluster's " + key
		}
		inherited[key] = value
	}
	return inherited
}

func (p *Plan) checkSessionJob(object *kinds.Object, spec *v1beta1.FlinkSessionJobSpec) {
	if len(object.Name) > maxSessionJobNameLength {
		p.Findings.AddError("metadata.name", "this leaves no room in the names of the job's snapshots",
			fmt.Sprintf("use at most %d characters", maxSessionJobNameLength))
	}
	resources.CheckClusterName(&p.Findings, "spec.deploymentName", spec.DeploymentName)
	if spec.Job == nil {
		p.Findings.AddError("spec.job", "there is no job", "describe it, with a jarURI")
	}
	resources.CheckJobEnums(&p.Findings, p.Job)
	if p.Job.Parallelism < 0 {
		p.Findings.AddError("spec.job.parallelism", fmt.Sprint(p.Job.Parallelism, " is below 1"), "write at least 1")
	}
	if p.specConfig.Has(flinkconfig.KeyJobID) {
		p.Findings.AddError(p.specConfig[flinkconfig.KeyJobID].Field,
			"a session cluster runs no id twice, so the job could never be upgraded", "remove it")
	}
}

// checkSessionCluster checks that a session job can run on its cluster.
func (p *Plan) checkSessionCluster(cluster *Plan) {
	if cluster.Job != nil {
		p.Findings.AddError("spec.deploymentName", p.SessionCluster+" has a job of its own",
			"name a FlinkDeployment that has none")
	}
	resources.CheckStateDirectories(p.reader(), p.Job)
	if !p.clusterAcceptsJobOptions() && slices.ContainsFunc(p.specConfig.Keys(), flinkconfig.IsFlinkOption) {
		p.Findings.AddWarning("spec.flinkConfiguration", "Flink before 1.17 takes no options for a session job",
			"put them on the cluster")
	}
}

func (p *Plan) clusterAcceptsJobOptions() bool {
	version, _ := flinkconfig.ParseVersion(p.Version)
	return version >= flinkconfig.V1_17
}

// RunJarRequest returns the request that starts one attempt of the session job with the given name.
func (p *Plan) RunJarRequest(name string, start resources.Start) restapi.RunJarRequest {
	request := restapi.RunJarRequest{
		JobID:                 start.JobID,
		EntryClass:            p.Job.EntryClass,
		Args:                  p.Job.Args,
		Parallelism:           p.Job.Parallelism,
		SavepointPath:         start.RestorePath,
		AllowNonRestoredState: p.Job.AllowNonRestoredState,
	}
	if p.clusterAcceptsJobOptions() {
		request.Options = p.sessionJobOptions(name, start.ParallelismOverrides)
	}
	return request
}

// sessionJobOptions returns the job's own Flink options. The JobManager merges them over the cluster's.
func (p *Plan) sessionJobOptions(name string, overrides map[string]int32) map[string]string {
	config := p.specConfig.MergedOver(flinkconfig.Config{})
	config.Remove(flinkconfig.KeyRestorePath)
	config.SilentReader().MergeParallelismOverrides(overrides)
	for key, text := range resources.JobDefaults(name, p.Job) {
		if !p.config.Has(key) {
			config.SetDefault(key, text)
		}
	}

	options := map[string]string{}
	for key, value := range config {
		if flinkconfig.IsFlinkOption(key) {
			options[key] = value.Text
		}
	}
	return options
}
