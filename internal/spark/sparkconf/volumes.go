package sparkconf

import (
	"strings"
)

// Volume is a volume that is defined by the properties spark.kubernetes.<role>.volumes.<type>.<name>.*.
type Volume struct {
	// Type is hostPath, emptyDir, nfs or persistentVolumeClaim. It has not been validated.
	Type string
	Name string
	// Field is the manifest field that the volume's first property came from.
	Field string

	prefix string
}

// Key returns the key of one of the volume's properties, such as mount.path.
func (v Volume) Key(name string) string {
	return v.prefix + name
}

// Volumes returns the volumes that the properties define for a role, sorted by type and name.
func (c Conf) Volumes(role Role) []Volume {
	var found []Volume
	root := role.KubernetesKey("volumes.")
	for _, entry := range c.WithPrefix(root) {
		volumeType, rest, _ := strings.Cut(entry.Name, ".")
		name, _, _ := strings.Cut(rest, ".")
		prefix := root + volumeType + "." + name + "."

		// The entries are sorted, so the properties of one volume are adjacent.
		if len(found) == 0 || found[len(found)-1].prefix != prefix {
			found = append(found, Volume{Type: volumeType, Name: name, Field: entry.Field, prefix: prefix})
		}
	}
	return found
}

// VolumeMounts returns the mount path of each volume that the properties define for a role, by volume name.
func (c Conf) VolumeMounts(role Role) map[string]string {
	mountPaths := map[string]string{}
	for _, volume := range c.Volumes(role) {
		mountPaths[volume.Name] = c.Get(volume.Key("mount.path"))
	}
	return mountPaths
}
