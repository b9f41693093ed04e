package spark

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
)

// checkPod refuses the common faults of a pod without asking a server. The API server judges a driver in full
// at launch, but its verdict on an executor would reach only the driver's log.
func (b *builder) checkPod(d *draft) {
	CheckMetadata(b.findings, d.templateField(), d.Template.Labels, d.Template.Annotations)
	CheckMetadata(b.findings, d.Field+".nodeSelector", d.Template.Spec.NodeSelector, nil)
	if len(d.Template.Finalizers) > 0 || len(d.Template.OwnerReferences) > 0 {
		b.findings.Warn(d.templateField()+".metadata", "only labels and annotations reach the pod", "remove its finalizers and owners")
	}

	volumes := sets.New[string]()
	for _, volume := range d.spec.Volumes {
		b.checkUniqueName(d, "volume", volume.Name, volumes)
	}
	containers := sets.New[string]()
	for i, container := range slices.Concat([]corev1.Container{d.container}, d.spec.Containers, d.spec.InitContainers) {
		b.checkUniqueName(d, "container", container.Name, containers)
		b.checkMounts(d, &container, volumes)
		b.checkPorts(d, &container)
		if i > 0 && container.Image == "" {
			b.findings.Refuse(d.Field, fmt.Sprintf("the container %q has no image", container.Name), "name one")
		}
	}
}

func (b *builder) checkUniqueName(d *draft, kind, name string, seen sets.Set[string]) {
	if len(validation.IsDNS1123Label(name)) > 0 {
		b.findings.Refuse(d.Field, fmt.Sprintf("%q is not a valid name for a %s", name, kind), "use at most 63 lower-case letters, digits and '-'")
	}
	if seen.Has(name) {
		b.findings.Refuse(d.Field, fmt.Sprintf("the pod would have two %ss named %q", kind, name), "rename or remove one")
	}
	seen.Insert(name)
}

func (b *builder) checkMounts(d *draft, container *corev1.Container, volumes sets.Set[string]) {
	folders := map[string]string{}
	for _, mount := range container.VolumeMounts {
		if !volumes.Has(mount.Name) {
			b.findings.Refuse(d.Field, fmt.Sprintf("the container %q mounts %q, and there is no such volume", container.Name, mount.Name),
				"declare the volume or remove the mount")
		}
		if strings.TrimSpace(mount.MountPath) == "" {
			b.findings.Refuse(d.Field, fmt.Sprintf("the mount of %q has no path", mount.Name), "give it one")
			continue
		}
		folder := path.Clean(mount.MountPath)
		if other, taken := folders[folder]; taken {
			b.findings.Refuse(d.Field, fmt.Sprintf("the volumes %q and %q are both mounted at %q", other, mount.Name, folder), "move one of them")
		}
		folders[folder] = mount.Name
	}
}

func (b *builder) checkPorts(d *draft, container *corev1.Container) {
	for _, port := range container.Ports {
		if port.Name != "" && len(validation.IsValidPortName(port.Name)) > 0 {
			b.findings.Refuse(d.Field, fmt.Sprintf("%q is not a valid name for a port", port.Name), "use at most 15 lower-case letters, digits and '-'")
		}
		if len(validation.IsValidPortNum(int(port.ContainerPort))) > 0 {
			b.findings.Refuse(d.Field, fmt.Sprintf("%d is not a valid port", port.ContainerPort), "use one from 1 to 65535")
		}
		if !slices.Contains([]corev1.Protocol{"", corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP}, port.Protocol) {
			b.findings.Refuse(d.Field, fmt.Sprintf("%q is not a protocol", port.Protocol), "write TCP, UDP or SCTP")
		}
	}
}
