package dialect

import (
	"fmt"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sizing"
)

const fieldOnOutOfMemory = "spec.failurePolicy.onOutOfMemory"

// planGrowth sets the policy for the job's growth, from the objects that its spec gives. A Connect server has no
// failurePolicy, and a job that is larger than the administrator's default is left as it is.
func planGrowth(
	settings *kinds.Settings, object *kinds.Object, spec *commonv1.JobSpec, job *resources.Job, plan *Plan,
) {
	policy := &growth.Policy{MaxMiB: settings.MaxMemoryMiB, IsDefault: true}
	if spec != nil && spec.FailurePolicy != nil && spec.FailurePolicy.OnOutOfMemory != nil {
		maxMiB, err := sizing.ParseMaxMemory(spec.FailurePolicy.OnOutOfMemory.MaxMemory)
		if err != nil {
			plan.Findings.AddError(fieldOnOutOfMemory+".maxMemory", err.Error(), "write it like 16g or 16Gi")
		}
		policy = &growth.Policy{MaxMiB: maxMiB}
	}
	if policy.MaxMiB == 0 || plan.Objects == nil || plan.Policy.IsServer {
		return
	}

	policy.Spec = job.Sizes(plan.Objects)
	policy.Fingerprint = fingerprintOfSizes(policy.Spec, plan.Objects)
	policy.RecurringJob = RecurringJob(object.Labels, plan.Objects.Pod.Labels)
	policy.IsAdmittedAtSpec = plan.Policy.Queue != "" || plan.Policy.QueueFingerprint != ""
	policy.IsAdmittedAsGang = job.Gang != nil || plan.Policy.HasWorkload
	if !policy.IsDefault {
		plan.Findings.Add(checkGrowth(policy, &plan.Policy)...)
	}
	if max(policy.Spec.Driver.Total(), policy.Spec.Executor.Total()) <= policy.MaxMiB {
		plan.Policy.Growth = policy
	}
}

// checkGrowth validates a job's own onOutOfMemory.
func checkGrowth(policy *growth.Policy, job *lifecycle.Policy) (findings finding.List) {
	for _, role := range sizing.Roles {
		if total := policy.Spec.Pod(role).Total(); total > policy.MaxMiB {
			findings.AddError(fieldOnOutOfMemory+".maxMemory",
				fmt.Sprintf("%s is below the %s that the %s's pod already has with its overhead",
					sizing.FormatMiB(policy.MaxMiB), sizing.FormatMiB(total), role),
				"raise it, or lower the "+string(role)+"'s memory")
		}
	}
	if !job.RetriesFailures() {
		findings.AddWarning(fieldOnOutOfMemory, "the job is never retried, so no attempt gets more memory",
			"allow a few retries after a failure")
	}
	if policy.IsAdmittedAtSpec {
		findings.AddWarning(fieldOnOutOfMemory,
			"Kueue admits this kind at the size in its spec, so a retry can only run fewer tasks at once",
			"raise the memory in the spec if that is not enough")
	}
	return findings
}

// fingerprintOfSizes hashes what a job's need for memory is compared under: its images and its sizes.
func fingerprintOfSizes(sizes sizing.Sizes, objects *resources.Objects) string {
	images := []string{objects.Pod.Spec.Containers[0].Image}
	if objects.Executor != nil {
		images = append(images, objects.Executor.Spec.Containers[0].Image)
	}
	return fingerprint.OfValue(struct {
		Images []string     `json:"images"`
		Sizes  sizing.Sizes `json:"sizes"`
	}{images, sizes})
}

// RecurringJob returns what a job has in common with its other runs, such as schedule/nightly, or "" if nothing says
// that the job recurs. It reads the labels of the job, and then those of its driver.
func RecurringJob(labelSets ...map[string]string) string {
	for _, labels := range labelSets {
		if name := labels[commonv1.LabelRecurringJob]; name != "" {
			return "label/" + name
		}
	}
	for _, labels := range labelSets {
		switch {
		case labels[v1beta2.LabelSchedule] != "":
			return "schedule/" + labels[v1beta2.LabelSchedule]
		case HasAirflowLabels(labels):
			return "airflow/" + labels["dag_id"] + "/" + labels["task_id"]
		}
	}
	return ""
}

// HasAirflowLabels reports whether the labels include those by which an Airflow task finds its driver pod.
func HasAirflowLabels(labels map[string]string) bool {
	return labels["dag_id"] != "" && labels["task_id"] != ""
}

// resizeObjects builds the plan's objects again if the attempt has other sizes than the spec. The findings stay those
// of the spec.
func (p *Plan) resizeObjects(job *resources.Job) {
	if len(growth.Grown(job.Attempt.Sizes)) == 0 {
		return
	}
	spec := job.Sizes(p.Objects)
	job.Resize(spec, spec.With(job.Attempt.Sizes))
	if resized, _ := resources.Build(job); resized != nil {
		p.Objects = resized
	}
}
