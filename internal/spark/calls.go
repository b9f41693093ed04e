package spark

import (
	"slices"

	"stoker.dev/stoker/internal/access"
)

const keyAllocator = "spark.kubernetes.allocation.pods.allocator"

// allocator returns how the driver makes its executors.
func (b *builder) allocator() access.Feature {
	switch name := b.text(keyAllocator, "direct"); {
	case name == "statefulset" && b.job.Version.AtLeast(3, 3):
		return access.StatefulSets
	case name == "deployment":
		return access.Deployments
	}
	return access.CreateExecutors
}

// driverCalls returns what the driver is going to ask of the API server, as far as its configuration says.
func (b *builder) driverCalls() []access.Feature {
	version := b.job.Version
	isOn := func(key string, byDefault bool) bool { return b.flag(key) || byDefault && !b.conf.Has(key) }
	marksItself := b.job.Master == "" && version.AtLeast(4, 1) && isOn(Driver.KubernetesKey("annotateExitException"), false)
	calls := map[access.Feature]bool{access.MarkPods: marksItself}

	if !b.makesNoPods() {
		direct := b.allocator() == access.CreateExecutors
		deletes := isOn(Executor.KubernetesKey("deleteOnTermination"), true)
		hasConfig := version.AtLeast(3, 1) && (!version.AtLeast(3, 2) || !isOn(Executor.KubernetesKey("disableConfigMap"), false))
		// Both came with 3.2, and are on by default since 3.4.
		ownsClaims := isOn(Driver.KubernetesKey("ownPersistentVolumeClaim"), version.AtLeast(3, 4))
		reusesClaims := isOn(Driver.KubernetesKey("reusePersistentVolumeClaim"), version.AtLeast(3, 4))
		calls = map[access.Feature]bool{
			access.RunExecutors:         true,
			b.allocator():               true,
			access.DeleteExecutors:      deletes,
			access.MarkPods:             marksItself || !deletes || !direct || b.conf.Has(Executor.KubernetesKey("decommissionLabel")),
			access.CreateExecutorConfig: hasConfig,
			access.DeleteExecutorConfig: hasConfig && deletes,
			access.DeleteService:        isOn(Driver.KubernetesKey("service.deleteOnTermination"), true),
			access.CreateClaims:         direct && slices.ContainsFunc(b.conf.volumesOf(Executor), b.createsClaim),
			access.ReuseClaims:          direct && ownsClaims && reusesClaims,
			access.DeleteSingly:         !version.AtLeast(3, 4),
			// Before 3.4 the driver tries this whoever owns them.
			access.DeleteClaims: ownsClaims || !version.AtLeast(3, 4),
		}
	}
	return slices.DeleteFunc(access.JobFeatures(access.Spark), func(feature access.Feature) bool { return !calls[feature] })
}
