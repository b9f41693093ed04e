package flink

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fetch"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

const maxJobName = 200

// ReadSessionJob reads a spec of a FlinkSessionJob. Without the plan of its cluster, what depends on that is not checked.
func ReadSessionJob(settings *dialect.Settings, object *dialect.Object, raw json.RawMessage, cluster *Plan) *Plan {
	plan := &Plan{Spec: raw, own: conf{}}
	if IsCanary(object) {
		plan.Findings.Warn("metadata.labels", "a canary has no job", "remove the label "+v1beta1.LabelCanary+" to get one")
		return plan
	}
	spec, decoded := dialect.Decode[v1beta1.FlinkSessionJobSpec](raw, "spec", &plan.Findings)
	plan.own.flatten("", "spec.flinkConfiguration", rawOf(spec.FlinkConfiguration), &plan.Findings)
	r := reader{conf: plan.own.over(defaultsOf(settings, object.Namespace, 0)), findings: &plan.Findings}
	if cluster != nil {
		r.conf, plan.Version, plan.workers, plan.IsAdaptive = plan.own.over(cluster.inherited()), cluster.Version, cluster.workers, cluster.IsAdaptive
	}
	if plan.Session, plan.Job, plan.RestartNonce = spec.DeploymentName, spec.Job, spec.RestartNonce; plan.Job == nil {
		plan.Job = &v1beta1.JobSpec{}
	}
	if !decoded {
		plan.finish(r, settings, nil)
		return plan
	}

	if len(object.Name) > maxJobName {
		r.findings.Refuse("metadata.name", "this leaves no room in the names of the job's snapshots", fmt.Sprintf("use at most %d characters", maxJobName))
	}
	plan.checkSessionJob(r, &spec, cluster)
	plan.checkJar(PaceOf(settings).JarSchemes)
	plan.essence, _ = json.Marshal(essenceOf(spec.Job)) //nolint:errchkjson // It has just been parsed.
	plan.Fingerprint, plan.Confidential = fingerprintOf(plan.essence, plan.own), confidentialOf(plan.own, spec.Job)
	if cluster != nil {
		plan.Confidential = append(plan.Confidential, cluster.Confidential...)
	}
	plan.finish(r, settings, &spec.Controls)
	return plan
}

// inherited returns a session cluster's options as its jobs see them. A finding about one belongs to the cluster.
func (p *Plan) inherited() conf {
	inherited := conf{}
	for key, value := range p.conf {
		if key != keyHeaders {
			value.field = "the session cluster's " + key
		}
		inherited[key] = value
	}
	return inherited
}

func (p *Plan) checkSessionJob(r reader, spec *v1beta1.FlinkSessionJobSpec, cluster *Plan) {
	r.checkName("spec.deploymentName", spec.DeploymentName)
	if spec.Job == nil {
		r.findings.Refuse("spec.job", "there is no job", "describe it, with a jarURI")
	}
	r.checkSteering(p.Job)
	if p.Job.Parallelism < 0 {
		r.findings.Refuse("spec.job.parallelism", fmt.Sprint(p.Job.Parallelism, " is below 1"), "write at least 1")
	}
	if p.own.has(keyRestorePath) {
		r.findings.Warn(p.own.lookUp(keyRestorePath).field, "this is ignored", "use spec.job.initialSavepointPath")
	}
	if p.own.has(keyJobID) {
		r.findings.Refuse(p.own[keyJobID].field, "a session cluster runs no id twice, so the job could never be upgraded", "remove it")
	}
	if cluster == nil {
		return
	}
	if cluster.Job != nil {
		r.findings.Refuse("spec.deploymentName", spec.DeploymentName+" has a job of its own", "name a FlinkDeployment that has none")
	}
	r.checkStorage(p.Job)
	if v, _ := versionOf(cluster.Version); v < v1_17 && slices.ContainsFunc(p.own.keys(), isFlinks) {
		r.findings.Warn("spec.flinkConfiguration", "Flink before 1.17 takes no options for a session job", "put them on the cluster")
	}
}

func (p *Plan) checkJar(schemes []string) {
	const field = "spec.job.jarURI"
	// The address is not quoted, since it may hold a password.
	switch address, err := url.Parse(p.Job.JarURI); {
	case p.Job.JarURI == "" && p.Job.EntryClass == "":
		p.Findings.Refuse(field, "there is neither a jar nor a class", "name a jar, or in entryClass a class that the cluster's image has")
	case p.Job.JarURI == "":
	case err != nil, address.Scheme == "":
		p.Findings.Refuse(field, "this is not a URL", "write it like https://repo.example.com/job.jar")
	case fetch.IsS3(address.Scheme) && (address.Host == "" || len(address.Path) < 2):
		p.Findings.Refuse(field, "this names no object in a bucket", "write it like s3://bucket/jobs/job.jar")
	case fetch.IsS3(address.Scheme):
		if !slices.Contains(schemes, "s3") {
			p.Findings.Refuse(field, "jars may not come by s3", askForScheme(schemes))
		}
	case !slices.Contains([]string{"https", "http", "file"}, address.Scheme):
		p.Findings.Refuse(field, fmt.Sprintf("Stoker fetches no jar by %s", address.Scheme),
			"serve it over https or from S3, or put it in the cluster's image and name only its entryClass")
	case !slices.Contains(schemes, address.Scheme):
		problem := map[bool]string{true: "this would be read from the operator's disk", false: "jars may not come by " + address.Scheme}[address.Scheme == "file"]
		p.Findings.Refuse(field, problem, askForScheme(schemes))
	}
}

func askForScheme(allowed []string) string {
	return "use " + strings.Join(allowed, " or ") + ", or ask an administrator to set " + operatorPrefix + "user.artifacts.allowed-schemes"
}

// S3 returns the store as the job's Flink would reach it, under any of the names that its file systems take.
func (p *Plan) S3() fetch.S3 {
	option := func(names ...string) string {
		for _, name := range names {
			for _, prefix := range []string{"s3.", "fs.s3a.", "presto.s3."} {
				if value := p.conf.get(prefix + name); value != "" {
					return value
				}
			}
		}
		return ""
	}
	return fetch.S3{
		Endpoint: option("endpoint"), Region: option("endpoint.region", "region"),
		PathStyle: strings.EqualFold(option("path.style.access", "path-style-access"), "true"),
		AccessKey: option("access-key", "access.key"), SecretKey: option("secret-key", "secret.key"),
	}
}

// Run is the request that starts a session job from an uploaded jar.
type Run struct {
	JobID                 string            `json:"jobId"`
	EntryClass            string            `json:"entryClass,omitempty"`
	Args                  []string          `json:"programArgsList,omitempty"`
	Parallelism           int32             `json:"parallelism,omitempty"`
	SavepointPath         string            `json:"savepointPath,omitempty"`
	AllowNonRestoredState *bool             `json:"allowNonRestoredState,omitempty"`
	Options               map[string]string `json:"flinkConfiguration,omitempty"`
}

// Run returns the request for one attempt at a session job.
func (p *Plan) Run(name string, start Start) Run {
	job := p.Job
	run := Run{
		JobID: start.JobID, EntryClass: job.EntryClass, Args: job.Args, Parallelism: job.Parallelism,
		SavepointPath: start.RestorePath, AllowNonRestoredState: job.AllowNonRestoredState,
	}
	if v, _ := versionOf(p.Version); v < v1_17 {
		return run
	}
	// The JobManager lays these over its own.
	options := p.own.over(conf{})
	options.remove(keyRestorePath)
	reader{options, new(finding.List)}.override(start.Overrides)
	for key, value := range jobDefaults(name, job) {
		if !p.conf.has(key) {
			options.setDefault(key, value)
		}
	}
	run.Options = map[string]string{}
	for key, value := range options {
		if isFlinks(key) {
			run.Options[key] = value.text
		}
	}
	return run
}

func confidentialOf(own conf, job *v1beta1.JobSpec) (values spark.Secrets) {
	for key, value := range own {
		// Those shape the pods, which anyone who reads a status can see. And a status has to name paths.
		isFolder := strings.HasSuffix(strings.ToLower(key), "dir")
		if !isFolder && (!strings.HasPrefix(key, "kubernetes.") || key == keyHeaders) {
			values.Add(key, value.text)
			values.AddWords(strings.Fields(value.text))
		}
	}
	if job != nil {
		values.AddWords(job.Args)
	}
	return values
}
