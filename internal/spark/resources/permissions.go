package resources

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const keyAllocator = "spark.kubernetes.allocation.pods.allocator"

// allocatorFeature returns how the driver creates its executors: as pods, a StatefulSet or a Deployment.
func (b *builder) allocatorFeature() rbac.Feature {
	allocator := b.conf.Get(keyAllocator)
	switch {
	case allocator == "statefulset" && b.job.Version.AtLeast(3, 3):
		return rbac.ExecutorStatefulSets
	case allocator == "deployment":
		return rbac.ExecutorDeployments
	default:
		return rbac.CreateExecutors
	}
}

// driverFeatures returns what the driver will do through the Kubernetes API, as far as its configuration shows. The
// generated ServiceAccount gets one RoleBinding for each feature.
func (b *builder) driverFeatures() []rbac.Feature {
	annotatesOwnPod := b.job.Master == "" && b.job.Version.AtLeast(4, 1) &&
		b.read.Bool(sparkconf.Driver.KubernetesKey("annotateExitException"))

	needed := map[rbac.Feature]bool{}
	if b.hasExecutorPods() {
		needed = b.executorManagementFeatures()
	}
	if annotatesOwnPod {
		needed[rbac.PatchPodMetadata] = true
	}
	return slices.DeleteFunc(rbac.JobFeatures(rbac.Spark), func(feature rbac.Feature) bool { return !needed[feature] })
}

// executorManagementFeatures returns which features a driver with executor pods needs.
func (b *builder) executorManagementFeatures() map[rbac.Feature]bool {
	driverKey := sparkconf.Driver.KubernetesKey
	executorKey := sparkconf.Executor.KubernetesKey
	since34 := b.job.Version.AtLeast(3, 4)

	allocator := b.allocatorFeature()
	createsPods := allocator == rbac.CreateExecutors
	deletesPods := b.read.BoolOr(executorKey("deleteOnTermination"), true)
	// Spark 3.0 creates no ConfigMap. But an image is often newer than its manifest says, and a driver crashes
	// without this permission.
	createsConfigMap := !b.job.Version.AtLeast(3, 2) || !b.read.Bool(executorKey("disableConfigMap"))
	// Both properties came with Spark 3.2, and are on by default since 3.4.
	ownsPVCs := b.read.BoolOr(driverKey("ownPersistentVolumeClaim"), since34)
	reusesPVCs := b.read.BoolOr(driverKey("reusePersistentVolumeClaim"), since34)

	return map[rbac.Feature]bool{
		rbac.RunExecutors:         true,
		allocator:                 true,
		rbac.DeleteExecutors:      deletesPods,
		rbac.PatchPodMetadata:     !deletesPods || !createsPods || b.conf.Has(executorKey("decommissionLabel")),
		rbac.CreateExecutorConfig: createsConfigMap,
		rbac.DeleteExecutorConfig: createsConfigMap && deletesPods,
		rbac.DeleteService:        b.read.BoolOr(driverKey("service.deleteOnTermination"), true),
		rbac.CreatePVCs:           createsPods && b.createsExecutorPVCs(),
		rbac.ReusePVCs:            createsPods && ownsPVCs && reusesPVCs,
		rbac.ResizePVCs:           strings.Contains(b.conf.Get("spark.plugins"), "ExecutorPVCResizePlugin"),
		rbac.DeleteIndividually:   !since34,
		// Before 3.4 the driver tries to delete PersistentVolumeClaims whether or not it owns them.
		rbac.DeletePVCs: ownsPVCs || !since34,
	}
}

var digitsPattern = regexp.MustCompile(`[0-9]+`)

// declaredExecutorAccess lists the Secrets, ConfigMaps, volumes and ServiceAccount that the job declares for its
// executors. The admission policy lets the driver give its executors only these.
func (b *builder) declaredExecutorAccess(executor *corev1.Pod) []string {
	if executor == nil {
		return nil
	}
	rbac.CheckDeclarationLimits(b.findings, b.job.Executor.Field, &executor.Spec)
	access := append(rbac.DeclarationsOf(&executor.Spec), b.job.Identity.Options.ExecutorAccess...)

	// Each executor's PersistentVolumeClaim has a name of its own. The admission policy generalizes such names in
	// the same two ways: to the prefix before -exec-, and to the name without digits.
	for i, entry := range access {
		pvcName, isPVC := strings.CutPrefix(entry, "claim/")
		if !isPVC {
			continue
		}
		switch {
		case onDemandPVCPattern.MatchString(pvcName):
			access[i] = "claims/of/" + pvcName[:strings.LastIndex(pvcName, "-exec-")]
		case strings.Contains(pvcName, "SPARK_EXECUTOR_ID"):
			withoutID := strings.ReplaceAll(pvcName, "SPARK_EXECUTOR_ID", "")
			access = append(access, "claims/like/"+digitsPattern.ReplaceAllString(withoutID, ""))
		case pvcName == onDemand:
			access[i] = "claims/of/" + b.executorPodNamePrefix()
		}
	}

	if configMap := b.conf.Get(keyExecutorHadoopConfigMap); configMap != "" {
		access = append(access, "configmap/"+configMap)
	}
	if serviceAccount := executor.Spec.ServiceAccountName; serviceAccount != b.job.Identity.ServiceAccountName {
		access = append(access, "account/"+serviceAccount)
	}
	slices.Sort(access)
	return slices.Compact(access)
}

// pinExecutorPodNamePrefix sets the executors' name prefix for a job with on-demand PersistentVolumeClaims. The
// admission policy tells one job's PersistentVolumeClaims from another's by that prefix, and Spark would derive it
// from the application's name, which the job's code can change.
func (b *builder) pinExecutorPodNamePrefix() {
	hasOnDemandPVCs := slices.ContainsFunc(b.conf.Volumes(sparkconf.Executor), b.isOnDemand) ||
		slices.Contains(b.job.Identity.Options.ExecutorAccess, "claim/"+onDemand)
	if hasOnDemandPVCs && b.usesGeneratedServiceAccount() {
		b.setDefaultProperty(keyExecutorPodNamePrefix, b.names.shortPrefix())
	}
}

func (b *builder) executorPodNamePrefix() string {
	return b.conf.GetOr(keyExecutorPodNamePrefix, b.names.prefix)
}
