package kinds

import "stoker.dev/stoker/internal/manifest/finding"

// LabelQueue is the label by which a resource asks for a place in one of Kueue's queues.
const LabelQueue = "kueue.x-k8s.io/queue-name"

// WarnOfIgnoredQueue adds a warning if the labels name a queue. Call it for kinds that Kueue cannot admit.
func WarnOfIgnoredQueue(labels map[string]string, findings *finding.List) {
	if labels[LabelQueue] != "" {
		findings.AddWarning(`metadata.labels["`+LabelQueue+`"]`,
			"Kueue does not admit this kind, so it runs outside the queue",
			"remove the label; to queue each pod by itself, put the label in the pod templates")
	}
}
