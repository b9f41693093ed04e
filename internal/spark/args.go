package spark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/finding"
)

// optionKeys are the options of spark-submit that stand for a property, and win over it.
var optionKeys = map[string]string{
	"--name": keyAppName, "--jars": KeyJars, "--files": KeyFiles, "--py-files": KeyPyFiles, "--archives": KeyArchives,
	"--packages": KeyPackages, "--exclude-packages": "spark.jars.excludes", "--repositories": "spark.jars.repositories",
	"--driver-memory": "spark.driver.memory", "--driver-cores": "spark.driver.cores", "--driver-java-options": "spark.driver.extraJavaOptions",
	"--driver-class-path": "spark.driver.extraClassPath", "--driver-library-path": "spark.driver.extraLibraryPath",
	"--executor-memory": "spark.executor.memory", "--executor-cores": "spark.executor.cores", "--num-executors": KeyExecutorInstances,
	"--principal": "spark.kerberos.principal", "--keytab": "spark.kerberos.keytab",
}

const argsField = "spark_submit_args"

// Job reads a submission as spark-submit would. The job still lacks its attempt, its version and its identity.
func (s *Submission) Job() (*Job, finding.List) {
	var findings finding.List
	job := &Job{Conf: Conf{}}
	args := job.ReadOptions(s.Args, argsField, &findings)
	if job.MainFile.Field = argsField; len(args) > 0 {
		job.MainFile.Value, job.Arguments = args[0], args[1:]
	}

	job.Namespace = cmp.Or(job.Conf.Get(keyNamespace), corev1.NamespaceDefault)
	job.Name = cmp.Or(strings.Trim(cut(dashed(job.Conf.Get(keyAppName)), 63), "-"), "spark")
	job.MainClass.Field = "--class"
	job.Driver = job.roleFrom(Driver, &s.Driver, DriverContainer)
	job.Executor = job.roleFrom(Executor, &s.Executor, ExecutorContainer)
	return job, findings
}

// ReadOptions reads the options of spark-submit at the start of the arguments in a field, and returns what follows them.
func (j *Job) ReadOptions(args []string, field string, findings *finding.List) []string {
	options := Conf{}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option, value, joined := strings.Cut(args[0], "=")
		switch args = args[1:]; {
		case slices.Contains([]string{"--load-spark-defaults", "--verbose", "-v"}, option):
			continue
		case !joined && len(args) == 0:
			findings.Refuse(field, option+" has no value", "give it one")
			continue
		case !joined:
			value, args = args[0], args[1:]
		}
		j.readOption(option, value, field, options, findings)
	}
	maps.Copy(j.Conf, options)
	return args
}

func (j *Job) readOption(option, value, field string, options Conf, findings *finding.List) {
	switch option {
	case "--conf", "-c":
		j.readProperty(value, field, findings)
	case "--class":
		j.MainClass.Value = value
	case "--proxy-user":
		j.ProxyUser = Setting{Value: value, Field: option}
	case "--master":
		// Whatever the URL, the driver runs on the cluster that its objects are created in.
		if !strings.HasPrefix(value, "k8s://") {
			findings.Refuse(option, "only Kubernetes is served", "start it with k8s://")
		}
	case "--deploy-mode":
		if value != "cluster" {
			findings.Refuse(option, fmt.Sprintf("%q would run the driver in the submitter", value), "write cluster")
		}
	case "--properties-file":
		findings.Refuse(option, "the file would be read from the submitter's disk", "pass each of its properties with --conf")
	default:
		if key, known := optionKeys[option]; known {
			options.Set(key, value, option)
		} else {
			findings.Refuse(field, fmt.Sprintf("%.40q is not an option of spark-submit on Kubernetes", option), "remove it")
		}
	}
}

func (j *Job) readProperty(pair, field string, findings *finding.List) {
	switch key, value, isPair := strings.Cut(pair, "="); {
	case !isPair:
		findings.Refuse(field, "a --conf has no =", "write it like --conf spark.executor.cores=2")
	// The Kubeflow controller names the job's namespace, and then passes on whatever the job's author wrote.
	case key == keyNamespace && j.Conf.Has(key) && j.Conf.Get(key) != value:
		findings.Refuse("--conf "+key, "two namespaces are named", "remove it from the job's sparkConf")
	default:
		j.Conf.Set(key, value, "--conf "+key)
	}
}

// roleFrom takes only labels and annotations of the template's metadata. Owners and finalizers are for the caller to set.
func (j *Job) roleFrom(name RoleName, template *corev1.PodTemplateSpec, usual string) Role {
	role := Role{Field: string(name) + "_pod_template", Template: corev1.PodTemplateSpec{Spec: *template.Spec.DeepCopy()}}
	role.Template.Labels, role.Template.Annotations = template.Labels, template.Annotations
	container := role.ChooseContainer(usual, j.Conf.Get(name.KubernetesKey("podTemplateContainerName")))
	// Spark's own value would hide a folder of configuration files that the template mounts.
	if at := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == "SPARK_CONF_DIR" }); at >= 0 && name == Driver {
		role.Env = []corev1.EnvVar{container.Env[at]}
		container.Env = slices.Delete(container.Env, at, at+1)
	}
	return role
}
