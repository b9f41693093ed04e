package access

import (
	"encoding/hex"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// An admission policy can look nothing up, but it can ask the authorizer about any account, even one that does not
// exist. So each thing that a job declares, such as secret/db, is recorded as a stand-in account in a binding to a
// role that grants nothing real. The chart's confinement.yaml derives the same things from a pod, and asks about each.

var declaredRule = rbacv1.PolicyRule{APIGroups: []string{"stoker.dev"}, Resources: []string{"declarations"}, Verbs: []string{"use"}}

// MostDeclarations is how many things the policy can check in a pod. Each question to the authorizer costs 350,000
// of a policy's 10 million, and it has others to ask.
const MostDeclarations = 22

// What a job declares where no name can be known beforehand.
const (
	OnDemandClaims = "claims/on-demand"
	AnyClaim       = "claims/any"
	Anything       = "anything"
)

func standIns(account string, declared []string) (names []string) {
	for _, thing := range declared {
		name := account + "." + hex.EncodeToString([]byte(thing))
		names = append(names, name[:min(len(name), validation.DNS1123SubdomainMaxLength)])
	}
	return names
}

// Reach returns all that a pod reaches outside itself, sorted. Its account is left to the caller.
func Reach(pod *corev1.PodSpec) []string {
	var things []string
	for thing, reached := range map[string]bool{"host/network": pod.HostNetwork, "host/pid": pod.HostPID, "host/ipc": pod.HostIPC} {
		if reached {
			things = append(things, thing)
		}
	}
	for i := range pod.Volumes {
		things = append(things, volumeReach(&pod.Volumes[i])...)
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		things = append(things, envReach(&container)...)
		things = append(things, privileges(&container)...)
		// On the host's network every port is a host port.
		if !pod.HostNetwork && slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 }) {
			things = append(things, "host/ports")
		}
	}
	slices.Sort(things)
	return slices.Compact(things)
}

func volumeReach(volume *corev1.Volume) (things []string) {
	switch {
	case volume.Secret != nil:
		return []string{"secret/" + volume.Secret.SecretName}
	case volume.ConfigMap != nil:
		return []string{"configmap/" + volume.ConfigMap.Name}
	case volume.PersistentVolumeClaim != nil:
		return []string{"claim/" + volume.PersistentVolumeClaim.ClaimName}
	case volume.HostPath != nil:
		return []string{"hostpath:" + volume.HostPath.Path}
	case volume.NFS != nil:
		return []string{"nfs:" + volume.NFS.Server + ":" + volume.NFS.Path}
	case volume.CSI != nil:
		return []string{"csi/" + volume.CSI.Driver}
	case volume.Ephemeral != nil:
		return []string{"volumes/ephemeral"}
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if source.Secret != nil {
				things = append(things, "secret/"+source.Secret.Name)
			}
			if source.ConfigMap != nil {
				things = append(things, "configmap/"+source.ConfigMap.Name)
			}
		}
		return things
	// A volume with no source is an emptyDir.
	case volume.EmptyDir != nil, volume.DownwardAPI != nil, volume.Image != nil, volume.VolumeSource == corev1.VolumeSource{}:
		return nil
	}
	return []string{"volumes/other"}
}

func envReach(container *corev1.Container) (things []string) {
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			things = append(things, "secret/"+from.SecretKeyRef.Name)
		} else if from != nil && from.ConfigMapKeyRef != nil {
			things = append(things, "configmap/"+from.ConfigMapKeyRef.Name)
		}
	}
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			things = append(things, "secret/"+from.SecretRef.Name)
		} else if from.ConfigMapRef != nil {
			things = append(things, "configmap/"+from.ConfigMapRef.Name)
		}
	}
	return things
}

func privileges(container *corev1.Container) (things []string) {
	context := container.SecurityContext
	if context == nil {
		return nil
	}
	if context.Privileged != nil && *context.Privileged {
		things = append(things, "host/privileged")
	}
	if context.Capabilities != nil {
		for _, capability := range context.Capabilities.Add {
			things = append(things, "capability/"+string(capability))
		}
	}
	return things
}
