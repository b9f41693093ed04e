// Package volumes builds the volumes of pods, and valid names for them.
package volumes

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// ConfigMapVolume returns a volume with the contents of a ConfigMap.
func ConfigMapVolume(volumeName, configMapName string) corev1.Volume {
	source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: configMapName}}
	return corev1.Volume{Name: volumeName, VolumeSource: corev1.VolumeSource{ConfigMap: source}}
}

// VolumeName returns name followed by suffix. If that is too long for a volume or name contains a dot, VolumeName
// replaces the dots, shortens the name, and adds a hash that keeps different names apart.
func VolumeName(name, suffix string) string {
	if len(name+suffix) <= validation.DNS1123LabelMaxLength && !strings.Contains(name, ".") {
		return name + suffix
	}
	sum := sha256.Sum256([]byte(name))
	hash := "-" + hex.EncodeToString(sum[:4])
	prefix := strings.ReplaceAll(name, ".", "-")
	prefix = prefix[:min(len(prefix), validation.DNS1123LabelMaxLength-len(hash+suffix))]
	return strings.TrimRight(prefix, "-") + hash + suffix
}
