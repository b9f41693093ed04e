package spark

import (
	"fmt"

	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/kueue"
)

// workload returns what asks Kueue for the attempt's room, if the job is in a queue.
func (b *builder) workload(members []gang.Member) *kueue.Workload {
	if b.job.Queue == nil {
		return nil
	}
	if !b.makesNoPods() && b.flag(KeyDynamicAllocation) {
		b.findings.Refuse(b.conf[KeyDynamicAllocation].Field, "Kueue admits a fixed number of pods", "set spark.executor.instances in its place, or leave the queue")
	}
	// A job's UID keeps this apart from the Workload of a deleted job of the same name.
	return b.job.Queue.Workload(b.objectMeta(fmt.Sprintf("%s-%d-%.5s", b.job.Name, b.job.Attempt.Number, b.job.Attempt.digits())), members)
}

// Place adds to the roles' templates what their queue has settled.
func (j *Job) Place(placed kueue.Placements) {
	for name, role := range map[RoleName]*Role{Driver: &j.Driver, Executor: &j.Executor} {
		for _, p := range placed[name.taskGroup()] {
			template := &role.Template
			template.Labels, template.Annotations = merged(template.Labels, p.Labels), merged(template.Annotations, p.Annotations)
			template.Spec.NodeSelector = merged(template.Spec.NodeSelector, p.NodeSelector)
			template.Spec.Tolerations = append(template.Spec.Tolerations, p.Tolerations...)
		}
	}
}
