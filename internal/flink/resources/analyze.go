package resources

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/manifest/finding"
)

// Analysis is what the first start of a FlinkDeployment shows about its spec.
type Analysis struct {
	// Spec is the decoded spec. A restore path in its configuration has become the job's initialSavepointPath.
	Spec *v1beta1.FlinkDeploymentSpec
	// SpecConfig holds the options of spec.flinkConfiguration alone, and Config holds all of the cluster's options.
	SpecConfig, Config flinkconfig.Config
	// Objects is only usable if there are no errors among the findings.
	Objects *Objects

	// HAByDefault is true if Stoker, and not the configuration, has turned Kubernetes HA on.
	HAByDefault       bool
	HAServiceAccounts HAServiceAccounts
	// NoHAReason says why a cluster that needs HA gets none, and how to get it. It is empty for any other cluster.
	NoHAReason string

	Cluster             ClusterInfo
	TaskManagerCapacity operatorconfig.TaskManagerCapacity
	// CanRescaleInPlace is true if the scheduler can change a job's parallelism while the job runs.
	CanRescaleInPlace bool
	// Env holds the environment variables that the pod templates set.
	Env []corev1.EnvVar
}

// ClusterInfo is what is known about a cluster from its spec alone.
type ClusterInfo struct {
	Endpoint restapi.Endpoint
	// TaskManagers is how many TaskManagers the spec needs.
	TaskManagers int32
	// IsResizable is true if the number of TaskManagers can change without an upgrade.
	IsResizable bool

	// JobManagersCPU is the CPU limit of all JobManagers together.
	JobManagersCPU float64
	// JobManagersMemory is the memory limit in bytes of all JobManagers together.
	JobManagersMemory int64
	// TaskManagerCPU and TaskManagerMemory are the limits of one TaskManager.
	TaskManagerCPU    float64
	TaskManagerMemory int64
}

// Analyze validates a spec by building the cluster's first start. The same input always gives the same objects.
// Analyze returns nil if the spec cannot be decoded.
func Analyze(input Input, findings *finding.List) *Analysis {
	seed := "stoker.dev/preview/" + input.Object.Namespace + "/" + input.Object.Name
	id := uuid.NewSHA1(uuid.NameSpaceURL, []byte(seed)).String()
	b, decoded := newBuilder(input, Start{Attempt: 1, ID: id, JobID: strings.ReplaceAll(id, "-", "")}, findings)
	if !decoded {
		return nil
	}

	b.isFirstStart = true
	objects := b.build()
	return &Analysis{
		Spec:                b.spec,
		SpecConfig:          b.specConfig,
		Config:              b.config,
		Objects:             objects,
		HAByDefault:         b.haByDefault,
		HAServiceAccounts:   b.haServiceAccounts(),
		NoHAReason:          b.noHAReason,
		Cluster:             b.clusterInfo(),
		TaskManagerCapacity: b.taskManagerCapacity(),
		CanRescaleInPlace:   b.canRescaleInPlace(),
		Env:                 b.templateEnv(),
	}
}

func (b *builder) clusterInfo() ClusterInfo {
	info := ClusterInfo{
		Endpoint:     restapi.Endpoint{Port: b.port(b.restBindPort())},
		TaskManagers: b.taskManagerReplicas(),
		IsResizable:  b.isStandalone() && (!b.isApplication() || b.specConfig.IsReactive()),
	}
	if b.usesHostNetwork() && !b.isStandalone() {
		info.Endpoint.Port = 0
	}

	jobManagerPod := b.basePod(jobManager, nil)
	b.addKeyStores(&info.Endpoint, jobManagerPod)

	jobManagers := int64(b.jobManagerReplicas())
	jobManagerLimits := jobManagerPod.container.Resources.Limits
	info.JobManagersCPU = float64(jobManagers*jobManagerLimits.Cpu().MilliValue()) / 1000
	info.JobManagersMemory = jobManagers * jobManagerLimits.Memory().Value()

	taskManagerLimits := b.basePod(taskManager, nil).container.Resources.Limits
	info.TaskManagerCPU = float64(taskManagerLimits.Cpu().MilliValue()) / 1000
	info.TaskManagerMemory = taskManagerLimits.Memory().Value()
	return info
}

func (b *builder) taskManagerCapacity() operatorconfig.TaskManagerCapacity {
	requests := b.basePod(taskManager, nil).container.Resources.Requests
	capacity := operatorconfig.TaskManagerCapacity{
		Slots:       b.taskSlots(),
		CPU:         float64(requests.Cpu().MilliValue()) / 1000,
		MemoryBytes: float64(requests.Memory().Value()),
	}
	if b.isApplication() {
		capacity.Tunable = b.taskManagerSpec()
	}
	if b.isStandalone() && (b.spec.TaskManager.Replicas != nil || !b.isApplication()) {
		capacity.FixedReplicas = b.taskManagerReplicas()
	}
	return capacity
}

// canRescaleInPlace reports whether the cluster has the adaptive scheduler of Flink 1.18 or later. It is false for a
// standalone application, whose number of TaskManagers does not follow what the job asks for.
func (b *builder) canRescaleInPlace() bool {
	if b.isStandalone() && b.isApplication() {
		return false
	}
	return b.version >= flinkconfig.V1_18 && strings.EqualFold(b.config.Get("jobmanager.scheduler"), "adaptive")
}

func (b *builder) templateEnv() []corev1.EnvVar {
	var env []corev1.EnvVar
	for _, c := range components {
		pod := b.podFromTemplates(c).template().Spec
		for _, container := range slices.Concat(pod.Containers, pod.InitContainers) {
			env = append(env, container.Env...)
		}
	}
	return env
}
