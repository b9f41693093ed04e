package why

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/cli/jobview"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

// These patterns match messages of the kubelet, the scheduler and the API server.
var (
	missingObjectPattern = regexp.MustCompile(`(?i)\b(secret|configmap|persistentvolumeclaim)s? "([^"]+)" not found`)
	missingKeyPattern    = regexp.MustCompile(`couldn't find key (\S+) in (Secret|ConfigMap) \S+/(\S+)`)
	insufficientPattern  = regexp.MustCompile(`Insufficient ([\w./-]*\w)`)
)

// missingObjects maps a kind in lower case to its proper name and to the cause for a missing object of that kind.
var missingObjects = map[string]struct{ kind, cause string }{
	"secret":                {"Secret", MissingSecret},
	"configmap":             {"ConfigMap", MissingConfigMap},
	"persistentvolumeclaim": {"PersistentVolumeClaim", MissingPersistentVolumeClaim},
}

// diagnoseMissingObject recognizes a pod that needs a Secret, a ConfigMap, a key in one of them, or a
// PersistentVolumeClaim that does not exist.
func (f *Facts) diagnoseMissingObject(s symptom) *Diagnosis {
	waits := []string{reasons.ContainerNotCreated, reasons.Unschedulable, reasons.MissingReference}
	if !slices.ContainsFunc(waits, s.isWaitFor) {
		return nil
	}

	if match := missingKeyPattern.FindStringSubmatch(s.Message); match != nil {
		key, kind, name := match[1], match[2], match[3]
		return &Diagnosis{
			Cause:   missingObjects[strings.ToLower(kind)].cause,
			Summary: fmt.Sprintf("%s needs the key %s, which the %s %s lacks.", f.subject(s), key, kind, name),
			Next:    "Add that key, or correct its name in the job. " + f.stepAfterFix(),
		}
	}
	if match := missingObjectPattern.FindStringSubmatch(s.Message); match != nil {
		missing := missingObjects[strings.ToLower(match[1])]
		return &Diagnosis{
			Cause:   missing.cause,
			Summary: fmt.Sprintf("%s needs the %s %s, which does not exist.", f.subject(s), missing.kind, match[2]),
			Next:    "Create it in the namespace " + f.Namespace + ", or correct its name in the job. " + f.stepAfterFix(),
		}
	}
	return nil
}

// diagnoseQueued recognizes a job that Kueue keeps suspended.
func (f *Facts) diagnoseQueued(s symptom) *Diagnosis {
	switch {
	case s.Reason != reasons.Queued:
		return nil
	case f.HasNoWorkload:
		return &Diagnosis{
			Cause:   s.Reason,
			Summary: "Kueue keeps the job suspended, and has made no Workload for it.",
			Next: "Ask an administrator to check that Kueue's SparkApplication integration is on, " +
				"and that Kueue may update sparkapplications/finalizers.",
		}
	case f.WorkloadStatus != "":
		return &Diagnosis{Cause: s.Reason, Summary: toSentence(f.WorkloadStatus), Next: nextSteps[s.Reason]}
	default:
		return nil
	}
}

// isWaitingForBatchScheduler reports whether the job's main pod waits for a scheduler other than the default one,
// which has not yet said anything about the pod.
func (f *Facts) isWaitingForBatchScheduler() bool {
	pod := f.MainPod()
	if pod == nil || !pod.IsPending() || pod.Reason != "" || pod.Node != "" || f.HasEnded() {
		return false
	}
	scheduler := pod.Object.Spec.SchedulerName
	return scheduler != "" && scheduler != corev1.DefaultSchedulerName && f.State != kinds.StateSuspended
}

// diagnoseQuota recognizes a pod that a ResourceQuota does not admit.
func (f *Facts) diagnoseQuota(s symptom) *Diagnosis {
	if !s.isWaitFor(reasons.QuotaExceeded) {
		return nil
	}

	quota := "a ResourceQuota"
	if name := diagnose.QuotaName(s.Message); name != "" {
		quota = "the ResourceQuota " + name
	}
	return &Diagnosis{
		Cause:   reasons.QuotaExceeded,
		Summary: fmt.Sprintf("%s cannot be created, since %s has no room for it.", f.subject(s), quota),
		Next: "Wait for other jobs to end, ask for less, or have the quota raised. " +
			"`kubectl describe quota -n " + f.Namespace + "` shows what is used.",
	}
}

// diagnoseImagePull recognizes a pod whose image cannot be pulled.
func (f *Facts) diagnoseImagePull(s symptom) *Diagnosis {
	if !s.isWaitFor(reasons.ImagePullFailed) {
		return nil
	}

	image := "its image"
	if name := s.unpullableImage(); name != "" {
		image = "the image " + name
	}
	return &Diagnosis{
		Cause:   reasons.ImagePullFailed,
		Summary: fmt.Sprintf("%s cannot start, since %s cannot be pulled.", f.subject(s), image),
		Next:    "Check the image's name and tag. For a private registry, give the job a pull secret.",
	}
}

// diagnoseUnschedulable recognizes a pod that fits on no node.
func (f *Facts) diagnoseUnschedulable(s symptom) *Diagnosis {
	if !s.isWaitFor(reasons.Unschedulable) {
		return nil
	}

	explanation, nextStep := explainSchedulerMessage(s.Message)
	return &Diagnosis{
		Cause:    reasons.Unschedulable,
		Summary:  f.subject(s) + " fits on no node" + explanation + ".",
		Evidence: f.requestEvidence(),
		Next:     nextStep,
	}
}

// explainSchedulerMessage returns a clause that says why the scheduler found no node, and the next step.
func explainSchedulerMessage(message string) (explanation, nextStep string) {
	// The part about preemption repeats some of the same words.
	message, _, _ = strings.Cut(message, "preemption:")
	resource := firstSubmatch(insufficientPattern, message)

	switch {
	case strings.Contains(message, "unbound") && strings.Contains(message, "PersistentVolumeClaim"):
		return ", since one of its PersistentVolumeClaims has no volume",
			"`kubectl describe pvc -n {namespace}` says why that is not bound. Check its StorageClass and its size."
	case resource != "":
		return ", for lack of " + resource,
			"Ask for less " + resource + ", wait for other pods to end, or add a node."
	case strings.Contains(message, "affinity/selector"):
		return ", since none matches its node selector or affinity",
			"Correct the selector, or add such a node. `kubectl get nodes --show-labels` lists them."
	case strings.Contains(message, "taint"):
		return ", since it does not tolerate their taints", "Give the job a toleration, or select other nodes."
	default:
		return "", "Change what the job asks of a node, or add one that has it."
	}
}

// requestEvidence lists what the first unschedulable pod requires of a node.
func (f *Facts) requestEvidence() []Evidence {
	for i := range f.Pods {
		pod := &f.Pods[i]
		if pod.Reason != reasons.Unschedulable {
			continue
		}
		if requirements := nodeRequirements(pod); len(requirements) > 0 {
			return []Evidence{{"pod", pod.Name + " asks for " + strings.Join(requirements, ", ")}}
		}
	}
	return nil
}

// nodeRequirements returns the pod's resource requests and node selector, without the CPU and memory of its sidecars.
func nodeRequirements(pod *jobview.Pod) []string {
	var requirements []string
	for _, container := range pod.Object.Spec.Containers {
		for resource, quantity := range container.Resources.Requests {
			isCPUOrMemory := resource == corev1.ResourceCPU || resource == corev1.ResourceMemory
			if container.Name == pod.Container || !isCPUOrMemory {
				requirements = append(requirements, fmt.Sprintf("%s %s", resource, quantity.String()))
			}
		}
	}
	for key, value := range pod.Object.Spec.NodeSelector {
		requirements = append(requirements, "the label "+key+"="+value)
	}

	slices.Sort(requirements)
	return requirements
}
