package rbac

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// DeclarationsOf returns the sorted declarations for everything that a pod uses outside itself, except its
// ServiceAccount.
func DeclarationsOf(pod *corev1.PodSpec) []string {
	declarations := podReferences(pod)
	slices.Sort(declarations)
	return slices.Compact(declarations)
}

// InjectedDeclarations returns the declarations for what mutating webhooks have added to a pod, given the pod before
// and after admission. A privilege is declared only for the container that got it.
func InjectedDeclarations(sent, admitted *corev1.Pod) []string {
	known := sets.New(podReferences(&sent.Spec)...)
	// The API server adds its CA certificate to every pod that has a token.
	known.Insert("configmap/kube-root-ca.crt")

	var declarations []string
	privileges := sets.New[string]()
	for _, container := range allContainers(&admitted.Spec) {
		for _, privilege := range containerPrivileges(&admitted.Spec, &container) {
			privileges.Insert(privilege)
			if !known.Has(privilege) {
				declarations = append(declarations, privilege+"@"+container.Name)
			}
		}
	}
	for _, declaration := range DeclarationsOf(&admitted.Spec) {
		if !known.Has(declaration) && !privileges.Has(declaration) {
			// A webhook may name an object after the pod, and each pod of the job has another name.
			declarations = append(declarations, strings.ReplaceAll(declaration, admitted.Name, "{pod}"))
		}
	}
	for _, finalizer := range admitted.Finalizers {
		declarations = append(declarations, "finalizer/"+finalizer)
	}
	if admitted.Spec.ServiceAccountName != sent.Spec.ServiceAccountName {
		declarations = append(declarations, "account/"+admitted.Spec.ServiceAccountName)
	}
	return declarations
}

func allContainers(pod *corev1.PodSpec) []corev1.Container {
	return slices.Concat(pod.InitContainers, pod.Containers)
}

// podReferences returns one declaration for each reference that a pod makes, repeats included.
func podReferences(pod *corev1.PodSpec) []string {
	var references []string
	if pod.HostNetwork {
		references = append(references, "host/network")
	}
	if pod.HostPID {
		references = append(references, "host/pid")
	}
	if pod.HostIPC {
		references = append(references, "host/ipc")
	}
	for i := range pod.Volumes {
		references = append(references, volumeReferences(&pod.Volumes[i])...)
	}
	for _, container := range allContainers(pod) {
		references = append(references, envReferences(&container)...)
		references = append(references, containerPrivileges(pod, &container)...)
	}
	return references
}

func volumeReferences(volume *corev1.Volume) []string {
	// A volume with no source is an emptyDir.
	isEmptyDir := volume.EmptyDir != nil || volume.VolumeSource == corev1.VolumeSource{}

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
		return projectedReferences(volume.Projected)
	case isEmptyDir, volume.DownwardAPI != nil, volume.Image != nil:
		return nil
	default:
		return []string{"volumes/other"}
	}
}

func projectedReferences(volume *corev1.ProjectedVolumeSource) []string {
	var references []string
	for _, source := range volume.Sources {
		if source.Secret != nil {
			references = append(references, "secret/"+source.Secret.Name)
		}
		if source.ConfigMap != nil {
			references = append(references, "configmap/"+source.ConfigMap.Name)
		}
	}
	return references
}

func envReferences(container *corev1.Container) []string {
	var references []string
	for _, variable := range container.Env {
		source := variable.ValueFrom
		if source == nil {
			continue
		}
		if source.SecretKeyRef != nil {
			references = append(references, "secret/"+source.SecretKeyRef.Name)
		} else if source.ConfigMapKeyRef != nil {
			references = append(references, "configmap/"+source.ConfigMapKeyRef.Name)
		}
	}
	for _, source := range container.EnvFrom {
		if source.SecretRef != nil {
			references = append(references, "secret/"+source.SecretRef.Name)
		} else if source.ConfigMapRef != nil {
			references = append(references, "configmap/"+source.ConfigMapRef.Name)
		}
	}
	return references
}

// containerPrivileges returns the declarations for a container's host ports, privileged mode and capabilities.
func containerPrivileges(pod *corev1.PodSpec, container *corev1.Container) []string {
	var privileges []string
	hasHostPort := slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool {
		return port.HostPort != 0
	})
	// On the host's network every port is a host port, and host/network covers them.
	if hasHostPort && !pod.HostNetwork {
		privileges = append(privileges, "host/ports")
	}

	security := container.SecurityContext
	if security == nil {
		return privileges
	}
	if security.Privileged != nil && *security.Privileged {
		privileges = append(privileges, "host/privileged")
	}
	if security.Capabilities != nil {
		for _, capability := range security.Capabilities.Add {
			privileges = append(privileges, "capability/"+string(capability))
		}
	}
	return privileges
}
