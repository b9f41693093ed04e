package stackable

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

const (
	jobsDir         = "/stackable/spark/jobs"
	requirementsDir = "/stackable/spark/requirements"
)

// translation is the state of one call of Job.
type translation struct {
	common
	spec *v1alpha1.SparkApplicationSpec
}

func (a *application) Job(attempt spark.Attempt, _ spark.Conf) (*spark.Job, finding.List) {
	findings := slices.Concat(a.findings, a.awaited)
	r := a.resolved
	if r == nil {
		return nil, findings
	}
	findings.Add(slices.Concat(r.findings, r.storage.findings)...)
	spec := r.spec.DeepCopy()
	t := &translation{spec: spec, common: common{findings: &findings, storage: r.storage}}
	t.image = imageOf(&spec.SparkImage, "spec.sparkImage", a.settings, &findings)
	t.labels = labelsOf(a.object, "spark-k8s", "sparkapplication", t.image)

	job := t.newJob(a.object.Name, a.object.Namespace, attempt, spec.ServiceAccountAnnotations)
	job.MainFile = spark.Setting{Value: spec.MainApplicationFile, Field: "spec.mainApplicationFile"}
	job.MainClass = spark.Setting{Value: spec.MainClass, Field: "spec.mainClass"}
	job.Arguments = commandLine(wordsOf(spec.Args, "spec.args", &findings))
	t.addProperties(job.Conf)

	factor := scriptFactor
	if spark.LanguageOf(spec.MainApplicationFile) == spark.JVM {
		factor = jvmFactor
	}
	driver, executor := t.pod(spark.Driver, &spec.Driver, r.labels), t.pod(spark.Executor, &spec.Executor.DriverSpec, r.labels)
	driver.template.Labels["prometheus.io/scrape"] = "true"
	driverHeap, executorHeap := heapOf(driver.memoryMiB(), factor), heapOf(executor.memoryMiB(), factor)
	job.Driver, job.Executor = driver.role(job, spark.Driver, driverHeap, extraJars), executor.role(job, spark.Executor, executorHeap, extraJars)
	driver.addDefaults(job.Conf)
	executor.addDefaults(job.Conf)
	dialect.AddMap(job.Conf, "", "spec.sparkConf", spec.SparkConf)
	driver.checkHeap(job, spark.Driver, driverHeap)
	executor.checkHeap(job, spark.Executor, executorHeap)
	t.check()
	return job, findings
}

func (t *translation) addProperties(conf spark.Conf) {
	deps := &t.spec.Deps
	conf.SetGiven(spark.KeyExecutorInstances, dialect.Number(t.spec.Executor.Replicas), "spec.executor.replicas")
	conf.SetGiven(spark.KeyPackages, strings.Join(deps.Packages, ","), "spec.deps.packages")
	conf.SetGiven("spark.jars.excludes", strings.Join(deps.ExcludePackages, ","), "spec.deps.excludePackages")
	conf.SetGiven("spark.jars.repositories", strings.Join(deps.Repositories, ","), "spec.deps.repositories")
	if logs := t.storage.logDirectory; logs.Value != "" {
		conf.Set("spark.eventLog.enabled", "true", logs.Field)
		conf["spark.eventLog.dir"] = logs
	}
}

func (t *translation) pod(name spark.RoleName, given *v1alpha1.DriverSpec, labels map[string]string) *pod {
	field := "spec." + string(name)
	p := t.newPod(sparkContainer, field, &given.Config.RoleConfig, &given.Overrides, "250m", "1Gi")
	p.label(sparkContainer)
	for key, value := range dialect.Inheritable(labels) {
		if _, isOwn := p.template.Labels[key]; !isOwn {
			p.template.Labels[key] = value
		}
	}
	if t.spec.Image != "" {
		p.addInit("job", t.spec.Image, []string{"cp", "-R", "/jobs/.", jobsDir}, p.mount(scratch(jobsVolume), jobsDir))
	}
	p.setEnv(t.spec.Env...)
	if requirements := wordsOf(t.spec.Deps.Requirements, "spec.deps.requirements", new(finding.List)); len(requirements) > 0 {
		t.addRequirements(p, commandLine(requirements))
	}
	for _, volume := range decodeAll[corev1.Volume](t.spec.Volumes, "spec.volumes", t.findings) {
		p.addVolume(volume)
	}
	for _, mount := range decodeAll[corev1.VolumeMount](given.Config.VolumeMounts, field+".config.volumeMounts", t.findings) {
		others := slices.DeleteFunc(p.container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == mount.MountPath })
		p.container.VolumeMounts = slices.Concat(others, []corev1.VolumeMount{mount})
	}
	return p
}

// addRequirements gives pip the job's variables, which may name a proxy or an index.
func (t *translation) addRequirements(p *pod, requirements []string) {
	install := []string{"python3", "-m", "pip", "install", "--no-cache-dir", "--target", requirementsDir}
	p.addInit("requirements", t.image.name, append(install, requirements...), p.mount(scratch(requirementsVolume), requirementsDir))
	p.template.Spec.InitContainers[len(p.template.Spec.InitContainers)-1].Env = slices.Clone(t.spec.Env)
	path := requirementsDir
	if at := slices.IndexFunc(p.container.Env, func(v corev1.EnvVar) bool { return v.Name == "PYTHONPATH" && v.Value != "" }); at >= 0 {
		path += ":" + p.container.Env[at].Value
	}
	p.setEnv(corev1.EnvVar{Name: "PYTHONPATH", Value: path})
}

// check reports the fields that would otherwise do nothing in silence.
func (t *translation) check() {
	dialect.CheckMode(t.spec.Mode, t.findings)
	warnOfVector(t.spec.VectorAggregatorConfigMapName, t.findings)
	if _, _, err := split(strings.Join(t.spec.Deps.Requirements, " ")); err != nil {
		t.findings.Refuse("spec.deps.requirements", err.Error(), "close it, or write a backslash before it")
	}
	submitter := t.spec.Job
	if retries := submitter.Config.RetryOnFailureCount; retries != nil && *retries < 0 {
		t.findings.Refuse("spec.job.config.retryOnFailureCount", fmt.Sprint(*retries, " is below 0"), "write 0 or more")
	}
	if submitter.Config.RetryOnFailureCount = nil; !equality.Semantic.DeepEqual(submitter, v1alpha1.SubmitterSpec{}) {
		t.findings.Warn("spec.job", "there is no pod for submission, so only config.retryOnFailureCount has an effect",
			"remove the rest, and give the driver what that pod alone had")
	}
	for _, key := range slices.Sorted(maps.Keys(t.spec.SparkConf)) {
		if forAShell.MatchString(t.spec.SparkConf[key]) {
			t.findings.Warn(dialect.Member("spec.sparkConf", key), "no shell reads this, so nothing in it is expanded",
				"write ${env.NAME} for a variable in a Hadoop key, and ${env:NAME} in one of Spark's")
		}
	}
}
