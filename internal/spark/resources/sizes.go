package resources

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// calculator returns the calculator that Build would use.
func (j *Job) calculator() *sizing.Calculator {
	b := newBuilder(j, new(finding.List))
	b.setJobProperties()
	b.setSparkSubmitProperties()
	return b.sizes
}

// MemoryOverhead returns the memory that a pod of that role gets besides its heap, such as 384m.
func (j *Job) MemoryOverhead(role sparkconf.Role) string {
	return sizing.FormatForSpark(j.calculator().OverheadMiB(role))
}

// Sizes returns the sizes of the pods among the objects that Build has returned for the job.
func (j *Job) Sizes(objects *Objects) sizing.Sizes {
	calculator := j.calculator()
	sizes := sizing.Sizes{Driver: calculator.PodSize(sparkconf.Driver, objects.Pod)}
	if objects.Executor != nil {
		sizes.Executor = calculator.PodSize(sparkconf.Executor, objects.Executor)
		sizes.UsesDynamicAllocation = calculator.UsesDynamicAllocation()
	}
	return sizes
}

// Resize changes the job's memory and tasks from its present sizes to others.
func (j *Job) Resize(from, to sizing.Sizes) {
	if to.Driver.Total() != from.Driver.Total() {
		to.Driver.SetMemory(j.Conf, sparkconf.Driver)
		j.Driver.DeclaredMemory.Value = ""
		j.Driver.MemoryLimit.Value = sizing.FormatForSpark(to.Driver.Total() - to.Driver.Sidecars)
	}
	if to.Executor.Total() != from.Executor.Total() {
		to.Executor.SetMemory(j.Conf, sparkconf.Executor)
		// An executor's overhead already includes what its limit adds.
		j.Executor.DeclaredMemory.Value, j.Executor.MemoryLimit.Value = "", ""
	}
	if to.Executor.Tasks != from.Executor.Tasks {
		to.Executor.SetTasks(j.Conf)
	}

	// A gang is otherwise sized from its pods.
	if j.Gang != nil && !j.Gang.Resources.Memory().IsZero() {
		added := to.Driver.Request() - from.Driver.Request() +
			(to.Executor.Request()-from.Executor.Request())*to.Executor.Count
		j.Gang.Resources = j.Gang.Resources.DeepCopy()
		j.Gang.Resources[corev1.ResourceMemory] = *resource.NewQuantity(
			j.Gang.Resources.Memory().Value()+added*int64(sparkconf.MiB), resource.BinarySI)
	}
}
