package sparkpod

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
)

// Validate reports the common errors in a pod without calling the API server. The API server validates the driver
// fully at launch, but its rejection of an executor would appear only in the driver's log.
func (p *Builder) Validate(findings *finding.List) {
	objectmeta.CheckMetadata(findings, p.TemplatePath(), p.Template.Labels, p.Template.Annotations)
	objectmeta.CheckMetadata(findings, p.Field+".nodeSelector", p.Template.Spec.NodeSelector, nil)
	if len(p.Template.Finalizers) > 0 || len(p.Template.OwnerReferences) > 0 {
		findings.AddWarning(p.TemplatePath()+".metadata", "only labels and annotations reach the pod",
			"remove its finalizers and owners")
	}

	volumeNames := sets.New[string]()
	for _, volume := range p.Spec.Volumes {
		validateUniqueName(findings, p.Field, "volume", volume.Name, volumeNames)
	}

	containerNames := sets.New[string]()
	for i, container := range p.AllContainers() {
		validateUniqueName(findings, p.Field, "container", container.Name, containerNames)
		validateMounts(findings, p.Field, &container, volumeNames)
		validatePorts(findings, p.Field, &container)

		// The image of the Spark container comes from a property, and is checked with that.
		isSparkContainer := i == 0
		if !isSparkContainer && container.Image == "" {
			findings.AddError(p.Field, fmt.Sprintf("the container %q has no image", container.Name), "name one")
		}
	}
}

// validateUniqueName checks that the name of a volume or container is valid and not in seen, and adds it to seen.
func validateUniqueName(findings *finding.List, field, kind, name string, seen sets.Set[string]) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		findings.AddError(field, fmt.Sprintf("%q is not a valid name for a %s", name, kind),
			"use at most 63 lower-case letters, digits and '-'")
	}
	if seen.Has(name) {
		findings.AddError(field, fmt.Sprintf("the pod would have two %ss named %q", kind, name),
			"rename or remove one")
	}
	seen.Insert(name)
}

func validateMounts(findings *finding.List, field string, container *corev1.Container, volumeNames sets.Set[string]) {
	volumeByPath := map[string]string{}
	for _, mount := range container.VolumeMounts {
		if !volumeNames.Has(mount.Name) {
			findings.AddError(field,
				fmt.Sprintf("the container %q mounts %q, and there is no such volume", container.Name, mount.Name),
				"declare the volume or remove the mount")
		}
		if strings.TrimSpace(mount.MountPath) == "" {
			findings.AddError(field, fmt.Sprintf("the mount of %q has no path", mount.Name), "give it one")
			continue
		}

		mountPath := path.Clean(mount.MountPath)
		if other, taken := volumeByPath[mountPath]; taken {
			findings.AddError(field,
				fmt.Sprintf("the volumes %q and %q are both mounted at %q", other, mount.Name, mountPath),
				"move one of them")
		}
		volumeByPath[mountPath] = mount.Name
	}
}

var validProtocols = []corev1.Protocol{"", corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP}

func validatePorts(findings *finding.List, field string, container *corev1.Container) {
	for _, port := range container.Ports {
		if port.Name != "" && len(validation.IsValidPortName(port.Name)) > 0 {
			findings.AddError(field, fmt.Sprintf("%q is not a valid name for a port", port.Name),
				"use at most 15 lower-case letters, digits and '-'")
		}
		if len(validation.IsValidPortNum(int(port.ContainerPort))) > 0 {
			findings.AddError(field, fmt.Sprintf("%d is not a valid port", port.ContainerPort),
				"use one from 1 to 65535")
		}
		if !slices.Contains(validProtocols, port.Protocol) {
			findings.AddError(field, fmt.Sprintf("%q is not a protocol", port.Protocol), "write TCP, UDP or SCTP")
		}
	}
}
