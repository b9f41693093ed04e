package why

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/lifecycle"
)

// The words of the kubelet, the scheduler and the API server.
var (
	absentObject = regexp.MustCompile(`(?i)\b(secret|configmap|persistentvolumeclaim)s? "([^"]+)" not found`)
	absentKey    = regexp.MustCompile(`couldn't find key (\S+) in (Secret|ConfigMap) \S+/(\S+)`)
	absentImage  = regexp.MustCompile(`needs the image (\S+), which cannot be pulled`)
	fullQuota    = regexp.MustCompile(`(?:exceeded|failed) quota: ([^\s,:]+)`)
	quotaRefusal = regexp.MustCompile(`exceeded quota: [-.\w]+(, \w+: [-./\w=,]*\w)*`)
	shortage     = regexp.MustCompile(`Insufficient ([\w./-]*\w)`)
)

// waits reports whether a clue is of that reason, or is a deadline that ran out while its message says the same.
func (c clue) waits(reason, phrase string) bool {
	isTimeout := c.Reason == lifecycle.ReasonStartDeadlineExceeded || c.Reason == lifecycle.ReasonDeadlineExceeded
	return c.Reason == reason || isTimeout && strings.Contains(c.Message, phrase)
}

func (f *Facts) missingObject(c clue) Diagnosis {
	if !c.waits(lifecycle.ReasonContainerFailed, "cannot start") && !c.waits(lifecycle.ReasonUnschedulable, "waits for a node") &&
		!c.waits(lifecycle.ReasonMissingReference, "not found") {
		return Diagnosis{}
	}
	if match := absentKey.FindStringSubmatch(c.Message); match != nil {
		return Diagnosis{
			Cause: "Missing" + match[2], Summary: fmt.Sprintf("%s needs the key %s, which the %s %s lacks.", f.subject(c), match[1], match[2], match[3]),
			Next: "Add that key, or correct its name in the job. " + f.thenGoesOn(),
		}
	}
	if match := absentObject.FindStringSubmatch(c.Message); match != nil {
		object := map[string]struct{ cause, kind string }{
			"secret": {MissingSecret, "Secret"}, "configmap": {MissingConfigMap, "ConfigMap"}, "persistentvolumeclaim": {MissingClaim, "PersistentVolumeClaim"},
		}[strings.ToLower(match[1])]
		return Diagnosis{
			Cause: object.cause, Summary: fmt.Sprintf("%s needs the %s %s, which does not exist.", f.subject(c), object.kind, match[2]),
			Next: fmt.Sprintf("Create it in the namespace %s, or correct its name in the job. %s", f.Namespace, f.thenGoesOn()),
		}
	}
	return Diagnosis{}
}

func (f *Facts) thenGoesOn() string {
	if f.HasEnded() {
		return "Then run the job again."
	}
	return "The job then goes on by itself."
}

func (f *Facts) waiting(c clue) Diagnosis {
	switch who := f.subject(c); {
	case c.waits(lifecycle.ReasonUnschedulable, "waits for a node"):
		because, next := noRoom(c.Message)
		return Diagnosis{Cause: lifecycle.ReasonUnschedulable, Summary: who + " fits on no node" + because + ".", Evidence: f.demands(), Next: next}
	case c.waits(lifecycle.ReasonQuotaExceeded, "quota"):
		quota := "a ResourceQuota"
		if match := fullQuota.FindStringSubmatch(c.Message); match != nil {
			quota = "the ResourceQuota " + match[1]
		}
		return Diagnosis{
			Cause: lifecycle.ReasonQuotaExceeded, Summary: fmt.Sprintf("%s cannot be created, since %s has no room for it.", who, quota),
			Next: "Wait for other jobs to end, ask for less, or have the quota raised. `kubectl describe quota -n " + f.Namespace + "` shows what is used.",
		}
	case c.waits(lifecycle.ReasonImagePullFailed, "cannot be pulled"):
		image := "its image"
		if match := absentImage.FindStringSubmatch(c.Message); match != nil {
			image = "the image " + match[1]
		}
		return Diagnosis{
			Cause: lifecycle.ReasonImagePullFailed, Summary: fmt.Sprintf("%s cannot start, since %s cannot be pulled.", who, image),
			Next: "Check the image's name and tag. For a private registry, give the job a pull secret.",
		}
	}
	return Diagnosis{}
}

// noRoom reads the scheduler's message. It stops at the part on preemption, which repeats some of its words.
func noRoom(message string) (because, next string) {
	message, _, _ = strings.Cut(message, "preemption:")
	switch short := shortage.FindStringSubmatch(message); {
	case strings.Contains(message, "unbound") && strings.Contains(message, "PersistentVolumeClaim"):
		return ", since a claim of its has no volume", "`kubectl describe pvc` says why the claim is not bound. Check its storage class and its size."
	case short != nil:
		return ", for lack of " + short[1], "Ask for less " + short[1] + ", wait for other pods to end, or add a node."
	case strings.Contains(message, "affinity/selector"):
		return ", since none matches its node selector or affinity", "Correct the selector, or add such a node. `kubectl get nodes --show-labels` lists them."
	case strings.Contains(message, "taint"):
		return ", since it does not tolerate their taints", "Give the job a toleration, or select other nodes."
	}
	return "", "Change what the job asks of a node, or add one that has it."
}

// demands says what the first pod without a node asks for.
func (f *Facts) demands() []Evidence {
	for _, pod := range f.Pods {
		if pod.Reason != lifecycle.ReasonUnschedulable {
			continue
		}
		var asked []string
		for _, container := range pod.Object.Spec.Containers {
			for name, amount := range container.Resources.Requests {
				if container.Name == pod.Container || name != corev1.ResourceCPU && name != corev1.ResourceMemory {
					asked = append(asked, fmt.Sprint(name, " ", amount.String()))
				}
			}
		}
		for key, value := range pod.Object.Spec.NodeSelector {
			asked = append(asked, "the label "+key+"="+value)
		}
		if slices.Sort(asked); len(asked) > 0 {
			return []Evidence{{"pod", pod.Name + " asks for " + strings.Join(asked, ", ")}}
		}
	}
	return nil
}
