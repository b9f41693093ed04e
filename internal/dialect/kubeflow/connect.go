package kubeflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// SparkConnect is the kind of that name. To the engine it is a job that always runs again.
var SparkConnect = &dialect.Kind{
	GroupVersionKind: v1alpha1.GroupVersion.WithKind("SparkConnect"),
	API:              API,
	Plural:           "sparkconnects",
	AccountWord:      "connect",
	Predecessor:      dialect.Predecessor{JobLabel: v1alpha1.LabelConnectName},
	Open:             openServer,
}

const serverRole = "connect-server"

// server is one SparkConnect.
type server struct {
	object   *dialect.Object
	spec     v1alpha1.SparkConnectSpec
	decoded  bool
	findings finding.List
}

func openServer(_ *dialect.Settings, object *dialect.Object) dialect.Resource {
	s := &server{object: object}
	s.spec, s.decoded = dialect.Decode[v1alpha1.SparkConnectSpec](object.Spec, "spec", &s.findings)
	return s
}

func (s *server) Policy() lifecycle.Policy {
	spec := s.spec
	spec.StartDeadlineSeconds = nil
	// A Service that cannot work keeps the server from starting, so its correction must count as an edit.
	ofService := &properties{}
	if s.checkService(ofService); len(ofService.findings.Errors()) == 0 {
		spec.Server.Service = nil
	}
	raw, err := json.Marshal(spec)
	if err != nil || !s.decoded {
		raw = s.object.Spec
	}
	policy := dialect.ServerPolicy(dialect.Fingerprint(raw))
	policy.DriverMemory = lifecycle.MemoryFields{Heap: "spec.server.memory", Overhead: "the memory limit in spec.server.template, or spark.driver.memoryOverhead"}
	policy.ExecutorMemory = lifecycle.MemoryFields{Heap: "spec.executor.memory", Overhead: "spark.executor.memoryOverhead"}
	return policy
}

func (s *server) Controls() *commonv1.JobSpec {
	return &commonv1.JobSpec{StartDeadlineSeconds: s.spec.StartDeadlineSeconds}
}

func (s *server) Job(attempt spark.Attempt, _ spark.Conf) (*spark.Job, finding.List) {
	p := &properties{conf: spark.Conf{}, findings: slices.Clone(s.findings)}
	if !s.decoded {
		return nil, p.findings
	}
	p.conf.SetGiven(spark.KeyImage, s.spec.Image, "spec.image")
	p.conf.SetGiven(spark.KeyDriverPodName, s.object.Name+"-server", "metadata.name")
	dialect.AddMap(p.conf, "", "spec.sparkConf", s.spec.SparkConf)
	for _, key := range slices.Sorted(maps.Keys(s.spec.HadoopConf)) {
		p.conf.Set("spark.hadoop."+strings.TrimPrefix(key, "spark.hadoop."), s.spec.HadoopConf[key], dialect.Member("spec.hadoopConf", key))
	}
	p.conf.SetGiven(spark.KeyExecutorInstances, dialect.Number(s.spec.Executor.Instances), "spec.executor.instances")
	p.addDependencies(&s.spec.Deps)
	p.addDynamicAllocation(s.spec.DynamicAllocation)

	job := &spark.Job{
		Name: s.object.Name, Namespace: s.object.Namespace, Attempt: attempt, Conf: p.conf, DriverRole: serverRole,
		Version:  dialect.Version(s.spec.SparkVersion, "spec.sparkVersion", &p.findings),
		Driver:   s.role(p, spark.Driver, "spec.server", &s.spec.Server.RoleSpec),
		Executor: s.role(p, spark.Executor, "spec.executor", &s.spec.Executor.RoleSpec),
		Identity: spark.Identity{OwnAnnotations: s.spec.ServiceAccountAnnotations, AnnotationsField: "spec.serviceAccountAnnotations"},
	}
	job.Driver.KeepsResources = true
	job.ServeConnect(&p.findings)
	s.checkService(p)
	return job, p.findings
}

func (s *server) role(p *properties, name spark.RoleName, field string, spec *v1alpha1.RoleSpec) spark.Role {
	role, container := p.newRole(name, field, spec.Template)
	p.conf.SetGiven(name.Key("cores"), dialect.Number(spec.Cores), field+".cores")
	p.conf.SetGiven(name.Key("memory"), spec.Memory, field+".memory")
	p.addCPU(name, field, spec, &container.Resources)
	p.addGPU(name, field+".gpu", spec.GPU)
	p.conf.SetGiven(name.ImageKey(), container.Image, field+".template")
	// Spark has one policy for both roles.
	if !p.conf.Has(spark.KeyImagePullPolicy) {
		p.conf.SetGiven(spark.KeyImagePullPolicy, string(container.ImagePullPolicy), field+".template")
	}
	dialect.InheritLabels(p.conf, name, s.object.Labels)
	p.conf.SetGiven(name.KubernetesKey("label."+v1alpha1.LabelConnectName), s.object.Name, "metadata.name")
	p.conf.SetGiven(name.KubernetesKey("label."+v1beta2.LabelLaunchedBy), "true", "")
	return *role
}

// addCPU has the typed fields win over a template, which gives the one of them that is left out.
func (p *properties) addCPU(role spark.RoleName, field string, spec *v1alpha1.RoleSpec, ofTemplate *corev1.ResourceRequirements) {
	if spec.CoreRequest == nil && spec.CoreLimit == nil {
		return
	}
	add := func(key, name string, typed *resource.Quantity, others corev1.ResourceList) {
		if other, has := others[corev1.ResourceCPU]; typed == nil && has {
			typed, name = &other, ".template"
		}
		if delete(others, corev1.ResourceCPU); typed != nil {
			p.conf.SetGiven(role.KubernetesKey(key), typed.String(), field+name)
		}
	}
	add("request.cores", ".coreRequest", spec.CoreRequest, ofTemplate.Requests)
	add("limit.cores", ".coreLimit", spec.CoreLimit, ofTemplate.Limits)
}

func (p *properties) addGPU(role spark.RoleName, field string, gpu *v1beta2.GPUSpec) {
	if gpu == nil {
		return
	}
	vendor, isGPU := strings.CutSuffix(gpu.Name, "/gpu")
	if !isGPU || len(validation.IsDNS1123Subdomain(vendor)) > 0 {
		p.findings.Refuse(field+".name", fmt.Sprintf("%q is not a vendor's GPU", gpu.Name), "write it like nvidia.com/gpu")
		return
	}
	p.conf.SetGiven(role.Key("resource.gpu.vendor"), vendor, field+".name")
	p.conf.SetGiven(role.Key("resource.gpu.amount"), dialect.Number(&gpu.Quantity), field+".quantity")
}

func (s *server) checkService(p *properties) {
	const field = "spec.server.service"
	service := s.spec.Server.Service
	if service == nil {
		return
	}
	if service.Name != "" && len(validation.IsDNS1035Label(service.Name)) > 0 {
		p.findings.Refuse(field+".metadata.name", fmt.Sprintf("%q is not a valid name for a Service", service.Name), "use lower-case letters, digits and '-'")
	}
	if service.Namespace != "" && service.Namespace != s.object.Namespace {
		p.findings.Warn(field+".metadata.namespace", "the Service is always in the server's own namespace", "remove it")
	}
	if len(service.Finalizers) > 0 {
		p.findings.Warn(field+".metadata.finalizers", "this is ignored", "remove it")
	}
	spark.CheckMetadata(&p.findings, field+".metadata", service.Labels, service.Annotations)
	dialect.CheckService(&service.Spec, field+".spec", &p.findings)
	p.checkServiceType(field+".spec.type", service.Spec.Type)
	for i, port := range service.Spec.Ports {
		if !slices.ContainsFunc(serverPorts(spark.ConnectPorts{}), func(own corev1.ServicePort) bool { return own.Name == port.Name }) {
			p.findings.Warn(dialect.Index(field+".spec.ports", i), "this is ignored: the Service has the server's own ports",
				"to give one of them a nodePort, name it driver-rpc, blockmanager, web-ui or spark-connect-server")
		}
	}
}

func serverPorts(ports spark.ConnectPorts) []corev1.ServicePort {
	port := func(name string, number int32, protocol string) corev1.ServicePort {
		return corev1.ServicePort{Name: name, Port: number, TargetPort: intstr.FromInt32(number), Protocol: corev1.ProtocolTCP, AppProtocol: &protocol}
	}
	return []corev1.ServicePort{
		port("driver-rpc", ports.RPC, "tcp"), port("blockmanager", ports.BlockManager, "tcp"),
		port("web-ui", ports.UI, "http"), port("spark-connect-server", ports.Connect, "grpc"),
	}
}

func (s *server) Exposure(job *spark.Job) dialect.Exposure {
	given := cmp.Or(s.spec.Server.Service, &corev1.Service{}).DeepCopy()
	service := &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Name: cmp.Or(given.Name, dialect.ServiceName(job.Name, "server")), Labels: map[string]string{}, Annotations: given.Annotations},
		Spec:       given.Spec,
	}
	own := map[string]string{v1alpha1.LabelConnectName: job.Name, v1beta2.LabelLaunchedBy: "true", spark.LabelRole: serverRole}
	maps.Copy(service.Labels, given.Labels)
	maps.Copy(service.Labels, own)
	service.Labels[v1beta2.LabelCreatedBy] = "true"
	service.Spec.Selector = map[string]string{}
	maps.Copy(service.Spec.Selector, given.Spec.Selector)
	maps.Copy(service.Spec.Selector, own)

	service.Spec.Ports = slices.DeleteFunc(serverPorts(job.ConnectPorts()), func(port corev1.ServicePort) bool { return port.Port == 0 })
	for i, port := range service.Spec.Ports {
		if at := slices.IndexFunc(given.Spec.Ports, func(p corev1.ServicePort) bool { return p.Name == port.Name }); at >= 0 {
			service.Spec.Ports[i].NodePort = given.Spec.Ports[at].NodePort
		}
	}
	return dialect.Exposure{Standing: []*corev1.Service{service}}
}
