package statesearch

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"stoker.dev/stoker/internal/cli/helperpod"
	"stoker.dev/stoker/internal/flink/resources"
)

const (
	listContainer = "list"
	// endOfListing is the script's last line, which shows that the pod's log is complete.
	endOfListing = "end of listing"
)

// listScript takes the directory and the prefix as arguments. It prints the time and the name of each complete
// snapshot. A directory that cannot be read ends the script, because that directory may hold the newest checkpoint.
const listScript = `set -e
cd -- "$1"
ls . >/dev/null
for entry in "$2"*; do
  [ -d "$entry" ] || continue
  ls -- "$entry/." >/dev/null
  [ -s "$entry/_metadata" ] || continue
  modified=$(TZ=UTC0 stat -L -c %y -- "$entry/_metadata")
  printf 'complete %s|%s\n' "$modified" "$entry"
done
echo ` + endOfListing

// newPod returns a pod that sees the files as the JobManager does. The pod has none of the cluster's labels, so that no
// Service sends requests to the pod, and neither Flink nor Stoker mistakes the pod for a part of the cluster.
func (l *PodLister) newPod(directory, prefix string) *corev1.Pod {
	jobManager := l.Cluster.JobManager.Spec.Template.Spec.DeepCopy()
	isFlink := func(c corev1.Container) bool { return c.Name == resources.MainContainer }
	flinkContainer := jobManager.Containers[slices.IndexFunc(jobManager.Containers, isFlink)]
	volumes, mounts := l.mountedVolumes(jobManager.Volumes, flinkContainer.VolumeMounts)

	spec := corev1.PodSpec{
		Containers:                    []corev1.Container{newListContainer(&flinkContainer, mounts, directory, prefix)},
		Volumes:                       volumes,
		RestartPolicy:                 corev1.RestartPolicyNever,
		ActiveDeadlineSeconds:         new(int64(helperpod.Timeout / time.Second)),
		TerminationGracePeriodSeconds: new(int64(1)),
		AutomountServiceAccountToken:  new(false),
		ImagePullSecrets:              jobManager.ImagePullSecrets,
		SecurityContext:               jobManager.SecurityContext,
		HostUsers:                     jobManager.HostUsers,
		RuntimeClassName:              jobManager.RuntimeClassName,
		PriorityClassName:             jobManager.PriorityClassName,
		NodeName:                      jobManager.NodeName,
		NodeSelector:                  jobManager.NodeSelector,
		Tolerations:                   jobManager.Tolerations,
	}
	// Pod affinity is left out, because the rules often refer to the cluster's own pods, which are gone.
	if jobManager.Affinity != nil && jobManager.Affinity.NodeAffinity != nil {
		spec.Affinity = &corev1.Affinity{NodeAffinity: jobManager.Affinity.NodeAffinity}
	}
	// Only the user's own ServiceAccount is used, because a generated one is deleted with the cluster.
	if l.Cluster.ServiceAccount == nil {
		spec.ServiceAccountName = jobManager.ServiceAccountName
	}

	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:            "stoker-restore-" + rand.String(8),
			Labels:          map[string]string{"app.kubernetes.io/name": "stoker-restore"},
			OwnerReferences: []metav1.OwnerReference{l.Owner},
		},
		Spec: spec,
	}
}

// newListContainer returns a container that runs listScript with the image and the user of Flink's container.
func newListContainer(
	flinkContainer *corev1.Container, mounts []corev1.VolumeMount, directory, prefix string,
) corev1.Container {
	// The kubelet expands $(NAME) in arguments, and turns $$ into $.
	escape := strings.NewReplacer("$", "$$").Replace
	size := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("100m"),
		corev1.ResourceMemory: resource.MustParse("128Mi"),
	}
	container := corev1.Container{
		Name:            listContainer,
		Image:           flinkContainer.Image,
		ImagePullPolicy: flinkContainer.ImagePullPolicy,
		SecurityContext: flinkContainer.SecurityContext,
		Command:         []string{"sh", "-c", listScript, "list-snapshots"},
		Args:            []string{escape(directory), escape(prefix)},
		Resources:       corev1.ResourceRequirements{Requests: size, Limits: size},
		VolumeMounts:    mounts,
	}
	// A subPathExpr refers to the container's environment variables.
	if slices.ContainsFunc(mounts, func(mount corev1.VolumeMount) bool { return mount.SubPathExpr != "" }) {
		container.Env = flinkContainer.Env
		container.EnvFrom = flinkContainer.EnvFrom
	}
	return container
}

// mountedVolumes returns the volumes that Flink's container mounts, with read-only mounts. The cluster's own ConfigMaps
// are left out, because they are deleted with the cluster.
func (l *PodLister) mountedVolumes(
	volumes []corev1.Volume, mounts []corev1.VolumeMount,
) (keptVolumes []corev1.Volume, keptMounts []corev1.VolumeMount) {
	for _, volume := range volumes {
		if volume.ConfigMap != nil && l.isClusterConfigMap(volume.ConfigMap.Name) {
			continue
		}
		isMounted := false
		for _, mount := range mounts {
			if mount.Name == volume.Name {
				mount.ReadOnly = true
				keptMounts = append(keptMounts, mount)
				isMounted = true
			}
		}
		if isMounted {
			keptVolumes = append(keptVolumes, volume)
		}
	}
	return keptVolumes, keptMounts
}

func (l *PodLister) isClusterConfigMap(name string) bool {
	return slices.ContainsFunc(l.Cluster.ConfigMaps, func(c *corev1.ConfigMap) bool { return c.Name == name })
}
