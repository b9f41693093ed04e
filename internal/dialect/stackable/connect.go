package stackable

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// SparkConnectServer is the kind of that name. To the engine it is a job that always runs again.
var SparkConnectServer = &dialect.Kind{
	GroupVersionKind: v1alpha1.GroupVersion.WithKind("SparkConnectServer"),
	API:              API,
	Plural:           "sparkconnectservers",
	AccountWord:      "connectserver",
	Predecessor:      dialect.Predecessor{JobLabel: v1alpha1.LabelInstance, Selector: v1alpha1.LabelManagedBy + "=" + managedPrefix + "connect"},
	Open:             openServer,
}

// connectJars has where Stackable's images keep the server for Spark 3.
const connectJars = extraJars + ":/stackable/spark/connect/*"

// server is one SparkConnectServer.
type server struct {
	settings *dialect.Settings
	object   *dialect.Object
	spec     v1alpha1.SparkConnectServerSpec
	decoded  bool
	findings finding.List
	storage  *storage
}

func openServer(settings *dialect.Settings, object *dialect.Object) dialect.Resource {
	s := &server{settings: settings, object: object}
	if s.spec, s.decoded = dialect.Decode[v1alpha1.SparkConnectServerSpec](object.Spec, "spec", &s.findings); !s.decoded {
		kept, _ := dialect.Decode[struct {
			Operation v1alpha1.ClusterOperation `json:"clusterOperation"`
		}](object.Spec, "spec", new(finding.List))
		s.spec = v1alpha1.SparkConnectServerSpec{ClusterOperation: kept.Operation}
	}
	s.Resolve(nil)
	return s
}

// Resolve implements dialect.Referrer.
func (s *server) Resolve(library dialect.Library) {
	s.storage = newStorage(library, s.settings)
	s.storage.addConnection("spec.connectors.s3connection", s.spec.Connectors.S3Connection, "")
	for i := range s.spec.Connectors.S3Buckets {
		s.storage.addBucket(dialect.Index("spec.connectors.s3buckets", i), &s.spec.Connectors.S3Buckets[i])
	}
}

func (s *server) Policy() lifecycle.Policy {
	spec := s.spec
	spec.StartDeadlineSeconds, spec.ClusterOperation = nil, v1alpha1.ClusterOperation{}
	// Services that cannot work keep the server from starting, so their correction must count as an edit.
	var ofServices finding.List
	if s.services(spark.ConnectPorts{Connect: 1}, &ofServices); len(ofServices.Errors()) == 0 {
		spec.ObjectOverrides, spec.Server.RoleConfig = nil, v1alpha1.Listener{}
	}
	policy := dialect.ServerPolicy(dialect.FingerprintOf(spec))
	if !s.decoded {
		policy.Fingerprint = dialect.Fingerprint(s.object.Spec)
	}
	policy.Suspend, policy.Defers = s.spec.ClusterOperation.Stopped, s.spec.ClusterOperation.ReconciliationPaused
	// Stackable's operator may have left one running, which the first attempt would replace.
	if stored, err := s.Stored(); policy.Defers && err == nil && len(stored.Record.Attempts) == 0 {
		policy.Suspend = true
	}
	policy.DriverMemory, policy.ExecutorMemory = memoryFields("spec.server"), memoryFields("spec.executor")
	policy.ExecutorMemory.Overhead = "spark.executor.memoryOverhead"
	return policy
}

func (s *server) Controls() *commonv1.JobSpec {
	return &commonv1.JobSpec{StartDeadlineSeconds: s.spec.StartDeadlineSeconds}
}

func (s *server) labels() map[string]string {
	return labelsOf(s.object, "spark-connect", "connect", imageOf(&s.spec.Image, "", s.settings, new(finding.List)))
}

func (s *server) Job(attempt spark.Attempt, _ spark.Conf) (*spark.Job, finding.List) {
	findings := slices.Concat(s.findings, s.storage.findings)
	if !s.decoded {
		return nil, findings
	}
	spec := s.spec.DeepCopy()
	c := &common{findings: &findings, storage: s.storage, image: imageOf(&spec.Image, "spec.image", s.settings, &findings), labels: s.labels()}
	job := c.newJob(s.object.Name, s.object.Namespace, attempt, spec.ServiceAccountAnnotations)
	job.Conf.Set(spark.KeyDriverPodName, s.object.Name+"-server", "metadata.name")

	driver := c.newPod(sparkContainer, "spec.server", &spec.Server.Config, &spec.Server.Overrides, "250m", "1Gi")
	executor := c.newPod(sparkContainer, "spec.executor", &spec.Executor.Config, &spec.Executor.Overrides, "1", "1024M")
	driver.label("server")
	executor.label("executor")
	executor.spread()
	// In this kind an executor's limit is all heap.
	driverHeap, executorHeap := heapOf(driver.memoryMiB(), jvmFactor), executor.memoryMiB()
	job.Driver, job.Executor = driver.role(job, spark.Driver, driverHeap, connectJars), executor.role(job, spark.Executor, executorHeap, connectJars)
	driver.addDefaults(job.Conf)
	executor.addDefaults(job.Conf)
	if rest := job.ReadOptions(texts(wordsOf(spec.Args, "spec.args", &findings)), "spec.args", &findings); len(rest) > 0 || job.MainClass.Value != "" {
		findings.Refuse("spec.args", "this names something to run, and the server is what runs", "give only options, such as --packages or --conf")
	}
	driver.checkHeap(job, spark.Driver, driverHeap)
	executor.checkHeap(job, spark.Executor, executorHeap)

	job.ServeConnect(&findings)
	s.services(job.ConnectPorts(), &findings)
	warnOfVector(spec.VectorAggregatorConfigMapName, &findings)
	return job, findings
}

// services returns first the one for clients.
func (s *server) services(ports spark.ConnectPorts, findings *finding.List) []*corev1.Service {
	labels := fleet.Merged(s.labels(), map[string]string{v1alpha1.LabelComponent: "server"})
	both := []corev1.ServicePort{portOf("grpc", ports.Connect), portOf("http", ports.UI)}
	if ports.UI == 0 {
		both = both[:1]
	}
	name := func(suffix string) string { return dialect.ServiceName(s.object.Name, suffix) }
	listener, headless := newService(name("server"), labels, both), newService(name("server-headless"), labels, both)
	listener.Spec.Type = serviceType(s.spec.Server.RoleConfig, "spec.server.roleConfig", findings)
	headless.Spec.ClusterIP, headless.Spec.PublishNotReadyAddresses = corev1.ClusterIPNone, true
	services := []*corev1.Service{listener, headless}
	if ports.UI != 0 {
		metrics := newService(name("server-metrics"), labels, []corev1.ServicePort{portOf("metrics", ports.UI)})
		metrics.Spec.ClusterIP, metrics.Labels["prometheus.io/scrape"] = corev1.ClusterIPNone, "true"
		metrics.Annotations = map[string]string{
			"prometheus.io/scrape": "true", "prometheus.io/scheme": "http", "prometheus.io/path": "/metrics/prometheus", "prometheus.io/port": fmt.Sprint(ports.UI),
		}
		services = append(services, metrics)
	}
	override(services, s.spec.ObjectOverrides, findings)
	return services
}

func (s *server) Exposure(job *spark.Job) dialect.Exposure {
	return dialect.Exposure{
		Standing: s.services(job.ConnectPorts(), new(finding.List)),
		Supersedes: []spark.Object{&metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{APIVersion: appsv1.SchemeGroupVersion.String(), Kind: "StatefulSet"},
			ObjectMeta: metav1.ObjectMeta{Namespace: job.Namespace, Name: job.Name + "-server"},
		}},
	}
}

var ownConditions = []string{
	v1alpha1.ConditionAvailable, v1alpha1.ConditionProgressing, v1alpha1.ConditionDegraded, v1alpha1.ConditionPaused, v1alpha1.ConditionStopped,
}

func (s *server) Stored() (dialect.Report, error) {
	status, err := dialect.DecodeStatus[v1alpha1.SparkConnectServerStatus](s.object.Status)
	report := dialect.ReportOf(&status.JobStatus, status.ExecutorState)
	report.Conditions = slices.DeleteFunc(report.Conditions, func(c metav1.Condition) bool { return slices.Contains(ownConditions, c.Type) })
	report.Server = dialect.Server{Service: status.ServiceName, PodIP: status.PodIP}
	return report, err
}

func (s *server) Status(report dialect.Report, moment dialect.Moment) (json.RawMessage, error) {
	// One that cannot be read only loses the times of these conditions.
	stored, _ := dialect.DecodeStatus[v1alpha1.SparkConnectServerStatus](moment.Stored)
	status := v1alpha1.SparkConnectServerStatus{ServiceName: report.Server.Service, PodIP: report.Server.PodIP}
	status.JobStatus, status.ExecutorState = dialect.StatusOf[string](&report)

	conditions := lifecycle.ConditionList{
		Previous: stored.Conditions, Items: slices.Clone(report.Conditions), Generation: report.ObservedGeneration, Now: moment.Now,
	}
	ready, phase := cmp.Or(meta.FindStatusCondition(report.Conditions, commonv1.ConditionReady), &metav1.Condition{}), report.Record.Phase
	holds := func(kind string) bool { return meta.IsStatusConditionTrue(report.Conditions, kind) }
	for i, isTrue := range []bool{
		holds(commonv1.ConditionReady), holds(commonv1.ConditionReconciling),
		holds(commonv1.ConditionStalled) || holds(commonv1.ConditionExecutorsDegraded) || phase == commonv1.PhaseBackingOff,
		s.spec.ClusterOperation.ReconciliationPaused, phase == commonv1.PhaseSuspended && s.spec.ClusterOperation.Stopped,
	} {
		value := metav1.ConditionFalse
		if isTrue {
			value = metav1.ConditionTrue
		}
		conditions.Add(ownConditions[i], value, ready.Reason, ready.Message)
	}
	status.Conditions = conditions.Items
	return json.Marshal(status)
}

func (*server) Events(before, after dialect.Report) []dialect.Event {
	return dialect.ServerEvents(before, after)
}
