package resources

import (
	"cmp"
	"maps"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Keys of the Spark properties that several files of this package use.
const (
	keyAppName               = "spark.app.name"
	keyNamespace             = "spark.kubernetes.namespace"
	keyExecutorPodNamePrefix = "spark.kubernetes.executor.podNamePrefix"
)

// Build returns the objects that launch the job, and the job's validation findings. If any finding is an error, the
// objects are nil.
func Build(job *Job) (*Objects, finding.List) {
	var findings finding.List
	b := newBuilder(job, &findings)
	b.validateNames()
	b.sizes.ValidateExecutorCounts()
	b.setJobProperties()
	b.setSparkSubmitProperties()
	b.setAllocationDefaults()

	objects := &Objects{
		DriverFeatures:   b.driverFeatures(),
		ExecutorDemand:   b.sizes.ExecutorDemand(),
		DisruptionBudget: b.buildPodDisruptionBudget(),
		AuthSecret:       b.buildAuthSecret(),
	}

	driver, pvcs := b.buildDriver()
	objects.PersistentVolumeClaims = pvcs
	objects.Service = b.buildService()
	files, executor := b.addExecutorTemplate(driver)
	objects.Executor = executor
	objects.ServiceAccount, objects.RoleBindings = b.buildServiceAccountAndBindings(executor)
	objects.ConfigMap = b.buildConfigMap(driver, files)
	objects.Pod = b.finishDriver(driver)
	objects.ExtraConfigMaps = ownedCopies(job, job.ExtraConfigMaps)
	objects.ExtraObjects = ownedCopies(job, job.ExtraObjects)

	objects.GangMembers = b.gangMembers(objects.Pod, executor)
	objects.Workload = b.buildWorkload(objects.GangMembers)
	b.addGangScheduling(objects)
	if job.RemoteSubmit != nil {
		objects.Submission = b.buildSubmission(objects.Pod)
	}

	if len(findings.Errors()) > 0 {
		return nil, findings
	}
	return objects, findings
}

// builder holds the state of one call of Build.
type builder struct {
	job *Job
	// conf starts as a copy of the job's configuration, and becomes the driver's spark.properties.
	conf sparkconf.Conf
	// read parses values from conf, and adds its errors to findings.
	read     sparkconf.Reader
	sizes    *sizing.Calculator
	findings *finding.List
	names    objectNames
	language Language
	// authSecretName is the name of the Secret for spark.authenticate, or empty if the job gets none.
	authSecretName string
}

func newBuilder(job *Job, findings *finding.List) *builder {
	conf := sparkconf.Conf{}
	maps.Copy(conf, job.Conf)

	b := &builder{
		job:      job,
		conf:     conf,
		read:     sparkconf.NewReader(conf, findings),
		findings: findings,
		names:    newObjectNames(conf.GetOr(keyAppName, job.Name), job.Attempt),
		language: LanguageOf(job.MainFile.Value),
	}
	if job.NamedByAppID {
		b.names.deriveFromAppID()
	}
	b.sizes = sizing.NewCalculator(sizing.Job{
		Version:         job.Version,
		IsPython:        b.language == Python,
		HasExecutorPods: b.hasExecutorPods(),
	}, conf, findings)

	b.filterProperties()
	return b
}

// setSparkSubmitProperties sets the properties that spark-submit itself would add.
func (b *builder) setSparkSubmitProperties() {
	b.conf.SetValue(sparkconf.KeyMaster, cmp.Or(b.job.Master, "k8s://https://kubernetes.default.svc"))
	b.conf.SetValue("spark.submit.deployMode", "cluster")
	b.conf.SetValue(sparkconf.KeyAppID, b.names.appID)
	b.conf.SetValue("spark.app.submitTime", strconv.FormatInt(b.job.Attempt.StartTime.UnixMilli(), 10))
	b.conf.SetValue("spark.kubernetes.submitInDriver", "true")
	b.conf.SetValue("spark.kubernetes.resource.type", string(b.language))
	b.conf.SetValue("spark.driver.host", b.names.service+"."+b.job.Namespace+".svc")
}

// setJobProperties sets the properties that a caller would have to pass to spark-submit.
func (b *builder) setJobProperties() {
	b.setGangProperties()
	b.pinExecutorPodNamePrefix()
	b.conf.SetValue(keyNamespace, b.job.Namespace)
	b.setDefaultProperty(sparkconf.KeyDriverPodName, b.job.DriverPodName())
	b.setDefaultProperty(keyAppName, b.job.Name)

	// Executors get the larger overhead factor of Python and R jobs only through this property.
	if b.language == JVM {
		b.setDefaultProperty(sparkconf.KeyOverheadFactor, "0.1")
	} else {
		b.setDefaultProperty(sparkconf.KeyOverheadFactor, "0.4")
	}

	for key, value := range b.job.Labels {
		b.conf.SetValue(sparkconf.Executor.KubernetesKey("label."+key), value)
	}
}

// setDefaultProperty sets a property that is unset or empty.
func (b *builder) setDefaultProperty(key, value string) {
	if b.conf.Get(key) == "" {
		b.conf.SetValue(key, value)
	}
}

// objectMeta returns metadata with the given name and the job's namespace, labels and owner.
func (b *builder) objectMeta(name string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name}
	b.job.SetOwnership(&meta)
	return meta
}

// ownedCopies returns copies of the objects that have the job's namespace, labels and owner.
func ownedCopies[T Object](job *Job, objects []T) []T {
	var copies []T
	for _, object := range objects {
		copied, _ := object.DeepCopyObject().(T)
		job.SetObjectOwnership(copied)
		copies = append(copies, copied)
	}
	return copies
}
