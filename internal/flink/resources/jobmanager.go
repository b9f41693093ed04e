package resources

import (
	"cmp"
	"math"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"stoker.dev/stoker/internal/flink/flinkconfig"
)

func (b *builder) jobManagerPod(configFiles map[string]string) *flinkPod {
	pod := b.basePod(jobManager, configFiles, restPort, rpcPort, blobPort)
	if b.isStandalone() {
		pod.container.Args = b.standaloneJobManagerArgs()
		b.addUserLibDirectory(pod)
	} else {
		// Without entrypoint arguments the command ends in a space, as it does with Flink's client.
		entrypointArgs := b.config.Get(jobManager.kubernetesKey("entrypoint.args"))
		pod.container.Args = []string{"bash", "-c", "kubernetes-jobmanager.sh " + b.executionTarget() + " " + entrypointArgs}
		if b.version >= flinkconfig.V1_19 {
			b.addArtifactDirectory(pod)
		}
	}

	if pod.container.StartupProbe == nil && b.read.Bool(flinkconfig.KeyStartupProbe, true) && !pod.spec.HostNetwork {
		pod.container.StartupProbe = b.startupProbe()
	}
	b.warnOfEphemeralState(pod)
	b.checkMounts(jobManager, pod, podTemplateVolume)
	return pod
}

// addArtifactDirectory mounts a volume into which the JobManager can download a job's jar, unless the template does.
func (b *builder) addArtifactDirectory(pod *flinkPod) {
	directory := cmp.Or(b.config.Get("user.artifacts.base-dir"), "/opt/flink/artifacts")
	isMounted := slices.ContainsFunc(pod.container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return path.Clean(mount.MountPath) == path.Clean(directory)
	})
	if !isMounted {
		pod.mountEmptyDir("user-artifacts-volume", directory)
	}
}

// startupProbe returns a probe that never gives up. Its only purpose is to show in the pod's status whether the
// JobManager has ever started.
func (b *builder) startupProbe() *corev1.Probe {
	probe := &corev1.Probe{PeriodSeconds: 1, FailureThreshold: math.MaxInt32}
	target := intstr.FromInt32(b.port(b.restBindPort()))
	if usesTLS, _ := UsesRESTTLS(b.read); usesTLS {
		// The kubelet has no client certificate, so it cannot make an HTTPS request.
		probe.TCPSocket = &corev1.TCPSocketAction{Port: target}
	} else {
		probe.HTTPGet = &corev1.HTTPGetAction{Path: "/config", Port: target}
	}
	return probe
}

// warnOfEphemeralState warns of state that would be written to the pod's own disk, and so be lost with the pod.
func (b *builder) warnOfEphemeralState(pod *flinkPod) {
	for _, key := range []string{flinkconfig.KeyCheckpointDir, flinkconfig.KeySavepointDir, flinkconfig.KeyHAStorageDir} {
		if pod.isOnEphemeralStorage(b.config.Get(key)) {
			b.findings.AddWarning(b.config.Lookup(key).Field,
				"no persistent volume is mounted there, so the state is lost with the pod",
				"mount one that all pods share, or use an object store")
		}
	}
}
