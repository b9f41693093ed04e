package flink

import (
	"cmp"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

func (b *builder) jobManagerPod(files map[string]string) *draft {
	d := b.podOf(jobManager, files, restPort, rpcPort, blobPort)
	if b.isStandalone() {
		b.addStandaloneCommand(d)
	} else {
		// Flink's client ends the command with a space too.
		d.container.Args = []string{"bash", "-c", "kubernetes-jobmanager.sh " + b.target() + " " + b.conf.get(jobManager.kubernetesKey("entrypoint.args"))}
	}
	if !b.isStandalone() && b.version >= v1_19 {
		b.addArtifactFolder(d)
	}
	if d.container.StartupProbe == nil && b.flag(keyStartupProbe, true) && !d.spec.HostNetwork {
		d.container.StartupProbe = b.startupProbe()
	}
	b.warnOfPassingStorage(d)
	return d
}

// addArtifactFolder gives the JobManager somewhere to download a job's jar to, unless the template does.
func (b *builder) addArtifactFolder(d *draft) {
	folder := cmp.Or(b.conf.get("user.artifacts.base-dir"), "/opt/flink/artifacts")
	if !slices.ContainsFunc(d.container.VolumeMounts, func(m corev1.VolumeMount) bool { return path.Clean(m.MountPath) == path.Clean(folder) }) {
		d.mount(corev1.Volume{Name: "user-artifacts-volume", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}, folder)
	}
}

// startupProbe never gives up. It is there so that a JobManager that has never started can be told from one that has.
func (b *builder) startupProbe() *corev1.Probe {
	probe, target := &corev1.Probe{PeriodSeconds: 1, FailureThreshold: math.MaxInt32}, intstr.FromInt32(b.port(b.restBindPort()))
	// The kubelet has no client certificate to show.
	if b.hasTLS() {
		probe.TCPSocket = &corev1.TCPSocketAction{Port: target}
	} else {
		probe.HTTPGet = &corev1.HTTPGetAction{Path: "/config", Port: target}
	}
	return probe
}

func (b *builder) addStandaloneCommand(d *draft) {
	args, job := []string{"jobmanager"}, b.Spec.Job
	if job != nil {
		args = []string{"standalone-job"}
		if job.EntryClass != "" {
			args = append(args, "--job-classname", job.EntryClass)
		}
		if ptr.Deref(job.AllowNonRestoredState, false) {
			args = append(args, "--allowNonRestoredState")
		}
		if b.RestorePath != "" {
			args = append(args, "--fromSavepoint", b.RestorePath)
		}
	}
	// Under HA each JobManager must publish an address of its own, and not the Service's.
	if b.hasHA() {
		args = append(args, "-D", "jobmanager.rpc.address=$("+podAddress+")")
	}
	if job != nil {
		args = append(args, job.Args...)
	}
	d.container.Args = args
}

// warnOfPassingStorage warns of state that would be written to a pod's own disk, and so go with it.
func (b *builder) warnOfPassingStorage(d *draft) {
	for _, key := range []string{keyCheckpointDir, keySavepointDir, "high-availability.storageDir"} {
		folder := strings.TrimPrefix(b.conf.get(key), "file:")
		if !path.IsAbs(folder) {
			continue
		}
		if !slices.ContainsFunc(d.container.VolumeMounts, func(mount corev1.VolumeMount) bool {
			lasts := slices.ContainsFunc(d.spec.Volumes, func(v corev1.Volume) bool {
				return v.Name == mount.Name && v.EmptyDir == nil && v.Ephemeral == nil && v.VolumeSource != corev1.VolumeSource{}
			})
			return lasts && strings.HasPrefix(path.Clean(folder)+"/", path.Clean(mount.MountPath)+"/")
		}) {
			b.findings.Warn(b.conf.lookUp(key).field, "no lasting volume is mounted there, so the state goes with the pod",
				"mount one that all pods share, or use an object store")
		}
	}
}

func (b *builder) taskManagerPod(files map[string]string) *draft {
	d := b.podOf(taskManager, files, taskManagerPort)
	d.container.Args = []string{"taskmanager"}
	return d
}

// taskManagerReplicas returns how many a standalone cluster needs for its widest vertex.
func (b *builder) taskManagerReplicas() int32 {
	if replicas := b.Spec.TaskManager.Replicas; replicas != nil || b.Spec.Job == nil {
		return ptr.Deref(replicas, 1)
	}
	widest := b.positive(keyParallelism, 1)
	for _, text := range b.mapping(keyOverrides) {
		parallelism, err := strconv.ParseInt(text, 10, 16)
		if widest = max(widest, int32(parallelism)); err != nil {
			b.findings.Refuse(b.conf[keyOverrides].field, quoted(text)+" is not a parallelism", "write a whole number up to 32767")
		}
	}
	return (widest-1)/b.positive(keySlots, 1) + 1
}

// TaskManagerTemplateFile is where a native JobManager looks for the pod to make its TaskManagers from.
const TaskManagerTemplateFile = "taskmanager-pod-template.yaml"

// shareTaskManagerTemplate mounts that pod in the JobManager's, and returns its ConfigMap. With nothing to say, it returns nil.
func (b *builder) shareTaskManagerTemplate(manager *draft) *corev1.ConfigMap {
	d := b.draftOf(taskManager)
	b.withholdToken(taskManager, d)
	if b.Spec.PodTemplate == nil && b.Spec.TaskManager.PodTemplate == nil && d.container.Resources.Size() == 0 && d.spec.AutomountServiceAccountToken == nil {
		return nil
	}
	template := d.pod()
	if d.container.Size() == (&corev1.Container{Name: MainContainer}).Size() {
		// The JobManager adds its container itself.
		template.Spec.Containers = d.spec.Containers
	}
	text, err := json.Marshal(corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: template.ObjectMeta, Spec: template.Spec})
	if err != nil {
		b.findings.Refuse("spec.taskManager.podTemplate", "the template cannot be written: "+err.Error(), "correct that value")
	}
	files := map[string]string{TaskManagerTemplateFile: string(text)}
	manager.mountFiles("pod-template-volume", "pod-template-"+b.Name, files, "/opt/flink/pod-template")
	return b.configMap("pod-template-"+b.Name, files)
}
