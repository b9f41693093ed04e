package kubeflow

import (
	"encoding/json"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

// Kueue has its own integration for this kind, so Stoker creates no Workload. Kueue computes the job's quota from the
// typed fields of the spec, writes the pods' placement into those fields, and sets spec.suspend.

func (a *application) hasQueueLabel() bool {
	return kueue.RequestFromLabels(a.object.Labels) != nil
}

// isManagedByKueue reports whether Kueue suspends and resumes the job. A job without a queue label is recognized by the
// driver pod template that Kueue adds when it admits the job.
func (a *application) isManagedByKueue() bool {
	if !a.isDecoded || a.spec.Suspend == nil {
		return false
	}
	if a.hasQueueLabel() {
		return true
	}
	template := a.spec.Driver.Template
	return template != nil && withoutSchedulingGates(template, sparkpod.DriverContainer) == nil
}

// withoutKueueFields clears the fields that Kueue sets when it admits a job and resets when it evicts the job.
func withoutKueueFields(spec v1beta2.SparkApplicationSpec) v1beta2.SparkApplicationSpec {
	clearRole := func(role *v1beta2.RoleSpec, containerName string) {
		role.Labels = nil
		role.Annotations = nil
		role.NodeSelector = nil
		role.Tolerations = nil
		role.Template = withoutSchedulingGates(role.Template, containerName)
	}
	clearRole(&spec.Driver.RoleSpec, sparkpod.DriverContainer)
	clearRole(&spec.Executor.RoleSpec, sparkpod.ExecutorContainer)

	spec.NodeSelector = nil
	spec.Executor.Instances = executorInstances(&spec.Executor)
	return spec
}

// withoutSchedulingGates returns a pod template without its scheduling gates. It returns nil if all that remains is one
// container that has only its name, because that is the template that Kueue adds to a role without one.
func withoutSchedulingGates(raw *runtime.RawExtension, containerName string) *runtime.RawExtension {
	if raw == nil {
		return nil
	}
	template := decode.PodTemplate(raw.Raw, "", new(finding.List))
	template.Spec.SchedulingGates = nil
	text, err := json.Marshal(template)
	if err != nil {
		return raw
	}

	emptyTemplate := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: containerName}}}}
	if fingerprint.OfJSON(text) == fingerprint.OfValue(emptyTemplate) {
		return nil
	}
	return &runtime.RawExtension{Raw: text}
}

// executorInstances returns spec.executor.instances, or nil if it is 0. Kueue writes 0 to a job that sets no number.
func executorInstances(executor *v1beta2.ExecutorSpec) *int32 {
	if ptr.Deref(executor.Instances, 0) == 0 {
		return nil
	}
	return executor.Instances
}

// CheckObjects implements dialect.ObjectChecker. It reports where Kueue's quota for the job differs from what the pods
// request. For a job that Kueue does not manage, it refuses 0 executors.
func (a *application) CheckObjects(objects *resources.Objects) finding.List {
	var findings finding.List
	if !a.hasQueueLabel() {
		if ptr.Deref(a.spec.Executor.Instances, 1) == 0 && !a.isManagedByKueue() {
			findings.AddError(instancesField, "0 executors can do no work", "write 1 or more, or leave it out")
		}
		return findings
	}

	checkKueueQuota("spec.driver", &a.spec.Driver.RoleSpec, objects.Pod, &findings)
	if objects.Executor == nil {
		return findings
	}

	hasDynamicAllocation := objects.ExecutorDemand.Initial > 0
	if hasDynamicAllocation {
		findings.AddError(instancesField,
			"Kueue admits a fixed number of executors, and the job has dynamic allocation on",
			"turn that off, or leave the queue")
	} else if executorInstances(&a.spec.Executor) == nil {
		findings.AddError(instancesField, "Kueue counts only this field, so it would reserve nothing for the executors",
			fmt.Sprintf("set it to %d", objects.ExecutorDemand.Min))
	}
	checkKueueQuota("spec.executor", &a.spec.Executor.RoleSpec, objects.Executor, &findings)

	hasRoleNodeSelector := len(a.spec.Driver.NodeSelector) > 0 || len(a.spec.Executor.NodeSelector) > 0
	if len(a.spec.NodeSelector) > 0 && hasRoleNodeSelector {
		findings.AddWarning("spec.nodeSelector", "Kueue replaces each role's nodeSelector with this one",
			"move these labels into each role's nodeSelector")
	}
	return findings
}

// checkKueueQuota warns about the resources that a role's pod requests and that Kueue does not count.
func checkKueueQuota(field string, role *v1beta2.RoleSpec, pod *corev1.Pod, findings *finding.List) {
	requests := pod.Spec.Containers[0].Resources.Requests
	if role.CoreRequest == "" {
		findings.AddWarning(field+".coreRequest",
			fmt.Sprintf("Kueue counts this field and not cores, and the pod requests %s CPU", requests.Cpu()),
			"set it to "+strconv.Quote(requests.Cpu().String()))
	}

	requestedMiB := sparkconf.Size(requests.Memory().Value()).MiB()
	// Kueue reads a number without a unit as bytes.
	counted, err := sparkconf.ParseSize(role.Memory, sparkconf.Byte)
	if err != nil || counted < sparkconf.MiB {
		findings.AddWarning(field+".memory",
			fmt.Sprintf("Kueue counts next to no memory, and the pod requests %dMi", requestedMiB),
			"set it, with a unit, as in 2g")
	} else {
		findings.AddWarning(field+".memory",
			fmt.Sprintf("Kueue counts %dMi, and the pod requests %dMi with its overhead", counted.MiB(), requestedMiB),
			"leave room for the difference in the ClusterQueue's quota")
	}

	countedContainers := 1 + len(role.Sidecars) + len(role.InitContainers)
	if len(pod.Spec.Containers)+len(pod.Spec.InitContainers) > countedContainers {
		findings.AddWarning(field+".template", "Kueue does not count the containers of a template",
			"move them to sidecars and initContainers")
	}
}
