package kubeflow

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// serverRole is the value of the label spark-role on a Connect server's pod.
const serverRole = "connect-server"

// connectServer is one decoded SparkConnect. It implements dialect.Resource.
type connectServer struct {
	object         *kinds.Object
	spec           v1alpha1.SparkConnectSpec
	isDecoded      bool
	decodeFindings finding.List
}

// openConnectServer decodes a SparkConnect.
func openConnectServer(_ *kinds.Settings, object *kinds.Object) dialect.Resource {
	s := &connectServer{object: object}
	s.spec, s.isDecoded = decode.JSON[v1alpha1.SparkConnectSpec](object.Spec, "spec", &s.decodeFindings)
	return s
}

// Policy implements dialect.Resource.
func (s *connectServer) Policy() lifecycle.Policy {
	hashedSpec := s.spec
	hashedSpec.StartDeadlineSeconds = nil
	// An edit of the Service does not restart the server. But an invalid Service keeps the server from starting, so
	// correcting the Service must change the fingerprint.
	var serviceFindings finding.List
	s.checkService(&serviceFindings)
	if len(serviceFindings.Errors()) == 0 {
		hashedSpec.Server.Service = nil
	}

	raw, err := json.Marshal(hashedSpec)
	if err != nil || !s.isDecoded {
		raw = s.object.Spec
	}
	policy := dialect.ServerPolicy(fingerprint.OfJSON(raw))
	policy.EmptyObjectsFingerprint = fingerprint.OfEmptyObjects(&hashedSpec)
	policy.DriverFields = lifecycle.RoleFields{
		Heap:     "spec.server.memory",
		Overhead: "the memory limit in spec.server.template, or spark.driver.memoryOverhead",
	}
	policy.ExecutorFields = lifecycle.RoleFields{
		Heap:     "spec.executor.memory",
		Overhead: "spark.executor.memoryOverhead",
	}
	return policy
}

// CommonSpec implements dialect.Resource.
func (s *connectServer) CommonSpec() *commonv1.JobSpec {
	return &commonv1.JobSpec{StartDeadlineSeconds: s.spec.StartDeadlineSeconds}
}

// Job implements dialect.Resource.
func (s *connectServer) Job(attempt resources.Attempt, _ sparkconf.Conf) (*resources.Job, finding.List) {
	b := newConfBuilder(s.decodeFindings)
	if !s.isDecoded {
		return nil, b.findings
	}

	b.conf.SetIfNotEmpty(sparkconf.KeyImage, s.spec.Image, "spec.image")
	b.conf.SetIfNotEmpty(sparkconf.KeyDriverPodName, s.object.Name+"-server", "metadata.name")
	dialect.SetProperties(b.conf, "", "spec.sparkConf", s.spec.SparkConf)
	// In this kind, a key of hadoopConf may be written with or without the prefix.
	for _, key := range slices.Sorted(maps.Keys(s.spec.HadoopConf)) {
		property := hadoopPrefix + strings.TrimPrefix(key, hadoopPrefix)
		b.conf.Set(property, s.spec.HadoopConf[key], fieldpath.Child("spec.hadoopConf", key))
	}
	b.conf.SetIfNotEmpty(sparkconf.KeyExecutorInstances, dialect.FormatInt(s.spec.Executor.Instances), instancesField)
	b.addDependencies(&s.spec.Deps)
	b.addDynamicAllocation(s.spec.DynamicAllocation)

	job := &resources.Job{
		Name:               s.object.Name,
		Namespace:          s.object.Namespace,
		Attempt:            attempt,
		Conf:               b.conf,
		DriverRoleLabel:    serverRole,
		KeepsImageDefaults: true,
		Version:            dialect.ReadVersion(s.spec.SparkVersion, "spec.sparkVersion", &b.findings),
		Driver:             s.buildRole(&b, sparkconf.Driver, "spec.server", &s.spec.Server.RoleSpec),
		Executor:           s.buildRole(&b, sparkconf.Executor, "spec.executor", &s.spec.Executor.RoleSpec),
		Identity:           resources.NewIdentity(s.spec.ServiceAccountAnnotations, s.spec.GeneratedServiceAccount),
	}
	job.Driver.KeepsTemplateResources = true
	job.ConfigureConnectServer(&b.findings)
	s.checkService(&b.findings)
	return job, b.findings
}

// buildRole sets the properties of the server or of its executors, and returns the role with its pod template.
func (s *connectServer) buildRole(
	b *confBuilder, name sparkconf.Role, field string, spec *v1alpha1.RoleSpec,
) sparkpod.RoleSpec {
	role, container := b.newRole(name, field, spec.Template)
	b.conf.SetIfNotEmpty(name.Key("cores"), dialect.FormatInt(spec.Cores), field+".cores")
	b.conf.SetIfNotEmpty(name.Key("memory"), spec.Memory, field+".memory")
	b.addCPUProperties(name, field, spec, &container.Resources)
	b.addGPUProperties(name, field+".gpu", spec.GPU)

	b.conf.SetIfNotEmpty(name.ImageKey(), container.Image, field+".template")
	// Spark has one image pull policy for both roles, so the first role that sets a policy wins.
	if !b.conf.Has(sparkconf.KeyImagePullPolicy) {
		b.conf.SetIfNotEmpty(sparkconf.KeyImagePullPolicy, string(container.ImagePullPolicy), field+".template")
	}

	dialect.InheritLabels(b.conf, name, s.object.Labels)
	b.conf.SetIfNotEmpty(name.KubernetesKey("label."+v1alpha1.LabelConnectName), s.object.Name, "metadata.name")
	b.conf.SetIfNotEmpty(name.KubernetesKey("label."+v1beta2.LabelLaunchedBy), "true", "")
	return *role
}

// addCPUProperties lets coreRequest and coreLimit replace the CPU in the pod template. If only one of the two fields is
// set, the template supplies the other value.
func (b *confBuilder) addCPUProperties(
	role sparkconf.Role, field string, spec *v1alpha1.RoleSpec, template *corev1.ResourceRequirements,
) {
	if spec.CoreRequest == nil && spec.CoreLimit == nil {
		return
	}

	moveToProperty := func(key, fieldName string, fromField *resource.Quantity, fromTemplate corev1.ResourceList) {
		if fromField != nil {
			b.conf.SetIfNotEmpty(role.KubernetesKey(key), fromField.String(), field+"."+fieldName)
		} else if cpu, isSet := fromTemplate[corev1.ResourceCPU]; isSet {
			b.conf.SetIfNotEmpty(role.KubernetesKey(key), cpu.String(), field+".template")
		}
		delete(fromTemplate, corev1.ResourceCPU)
	}
	moveToProperty("request.cores", "coreRequest", spec.CoreRequest, template.Requests)
	moveToProperty("limit.cores", "coreLimit", spec.CoreLimit, template.Limits)
}

func (b *confBuilder) addGPUProperties(role sparkconf.Role, field string, gpu *v1beta2.GPUSpec) {
	if gpu == nil {
		return
	}
	vendor, isGPU := strings.CutSuffix(gpu.Name, "/gpu")
	if !isGPU || len(validation.IsDNS1123Subdomain(vendor)) > 0 {
		b.findings.AddError(field+".name", fmt.Sprintf("%q is not a vendor's GPU", gpu.Name),
			"write it like nvidia.com/gpu")
		return
	}

	b.conf.SetIfNotEmpty(role.Key("resource.gpu.vendor"), vendor, field+".name")
	b.conf.SetIfNotEmpty(role.Key("resource.gpu.amount"), dialect.FormatInt(&gpu.Quantity), field+".quantity")
}
