package dialect

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/placeholder"
	"stoker.dev/stoker/internal/kube/volumes"
	"stoker.dev/stoker/internal/spark/gang"
)

// PlaceholderRoles returns the driver and the executors that the job starts with, in that order, or nothing if the job
// gets no placeholder pods. A batch scheduler or Kueue decides by itself when a job may take room.
func (p *Plan) PlaceholderRoles(settings *kinds.Settings) []gang.Member {
	if !settings.Placeholders.Enabled || p.Objects == nil || p.Job.Gang != nil || p.Job.Queue != nil ||
		p.Policy.Queue != "" {
		return nil
	}
	for _, role := range p.Objects.GangMembers {
		hasOtherScheduler := role.Pod.SchedulerName != "" && role.Pod.SchedulerName != corev1.DefaultSchedulerName
		if hasOtherScheduler || role.Labels[kinds.LabelQueue] != "" {
			return nil
		}
	}
	return p.Objects.GangMembers
}

// NewPlaceholders returns the Job with the placeholder pods for one of the PlaceholderRoles. The Job's name begins with
// the name in the metadata.
func (p *Plan) NewPlaceholders(
	settings *kinds.Settings, meta metav1.ObjectMeta, role gang.Member, lifetime time.Duration,
) *batchv1.Job {
	pod := *role.Pod
	// A schedule's next run has no ServiceAccount yet. The default one has the pull secrets that a generated one inherits.
	if generated := p.Objects.ServiceAccount; generated != nil && pod.ServiceAccountName == generated.Name {
		pod.ServiceAccountName = ""
	}
	// The name with a pod's index must fit a host name. VolumeName has that limit, so the suffix reserves the room.
	const roomForIndex = "-999"
	name := volumes.VolumeName(meta.Name, "-"+role.Role+"-placeholder"+roomForIndex)
	meta.Name = name[:len(name)-len(roomForIndex)]
	return placeholder.NewJob(meta, placeholder.Request{
		Pod: &pod, Count: role.Count, PriorityClass: settings.Placeholders.PriorityClass, Lifetime: lifetime,
	})
}
