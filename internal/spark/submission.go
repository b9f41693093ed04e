package spark

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/gang"
)

// Delegation says that a submitter builds the driver's objects.
type Delegation struct {
	// Master is the API server's URL, as the submitter reaches it.
	Master string
	// LoadDefaults has the submitter read its own spark-defaults.conf too.
	LoadDefaults bool
}

// Submission is a job as a submitter takes it: what Spark has no property for travels in the two templates.
type Submission struct {
	Args             []string
	Driver, Executor corev1.PodTemplateSpec
}

// submission goes over the job once more, and leaves out what spark-submit does by itself. Built is the driver
// as Stoker would have made it.
func (b *builder) submission(built *corev1.Pod) *Submission {
	s := newBuilder(b.job, b.findings)
	s.addJobProperties()
	maps.DeleteFunc(s.conf, func(key string, _ Setting) bool { return overriddenKeys[key] != "" })
	s.write("spark.kubernetes.submission.waitAppCompletion", "false")

	driver := newDraft(Driver, &b.job.Driver, DriverContainer)
	s.imageOf(driver)
	s.addDriverAccount(driver)
	s.raiseOverheadToLimit(driver)
	driver.container.Env = append(driver.container.Env, driver.Env...)
	driver.meta.Labels = merged(driver.meta.Labels, b.job.Labels)
	driver.meta.Annotations = merged(driver.meta.Annotations,
		map[string]string{commonv1.AnnotationSparkContainer: driver.container.Name, commonv1.AnnotationSparkVersion: b.job.Version.Text})
	if groups, has := built.Annotations[gang.AnnotationTaskGroups]; has {
		driver.meta.Annotations[gang.AnnotationTaskGroups] = groups
	}
	if b.job.Owner != nil {
		driver.meta.OwnerReferences = []metav1.OwnerReference{*b.job.Owner}
	}
	// The account is confined to the application's id, which spark-submit makes up. The driver waits for that.
	if s.hasOwnAccount() && len(s.driverCalls()) > 0 {
		driver.spec.SchedulingGates = append(driver.spec.SchedulingGates, corev1.PodSchedulingGate{Name: commonv1.GateAccount})
	}

	executor := newDraft(Executor, &b.job.Executor, ExecutorContainer)
	if !s.makesNoPods() {
		executor = s.executorTemplate()
	}
	mainFile := s.mainFile()
	s.locateDependencies(noMainFile)
	s.respellSizes()
	return &Submission{Args: s.submitArgs(mainFile), Driver: driver.template(), Executor: executor.template()}
}

// template has the Spark container first, which is the one that spark-submit takes if no property names another.
func (d *draft) template() corev1.PodTemplateSpec {
	pod := d.pod()
	return corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
}

func (b *builder) submitArgs(mainFile string) []string {
	args := []string{"--master", "k8s://" + b.job.Delegation.Master, "--deploy-mode", "cluster", "--name", b.conf.Get(keyAppName)}
	if class := b.job.MainClass.Value; class != "" && b.language == JVM {
		args = append(args, "--class", class)
	}
	if b.job.Delegation.LoadDefaults {
		args = append(args, "--load-spark-defaults")
	}
	for _, key := range b.conf.sortedKeys() {
		args = append(args, "--conf", fmt.Sprintf("%s=%s", key, b.conf[key].Value))
	}
	if user := b.job.ProxyUser.Value; user != "" {
		args = append(args, "--proxy-user", user)
	}
	return slices.Concat(args, []string{mainFile}, b.job.Arguments)
}
