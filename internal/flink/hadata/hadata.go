// Package hadata interprets the high availability (HA) data of a Flink cluster, from which a new JobManager recovers
// the cluster's jobs and their newest checkpoints.
package hadata

import (
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Entry is one of the ConfigMaps in which Flink keeps HA data, or the same part of that data in ZooKeeper.
type Entry struct {
	Name string
	// JobID is empty for the cluster's own entry, which holds the leaders and the job graphs.
	JobID string
	// CheckpointID is the highest ID of a checkpoint in the entry, or zero.
	CheckpointID int64
}

// ConfigMapLabels returns the labels of a cluster's HA ConfigMaps. Flink uses those of native mode in both modes.
func ConfigMapLabels(clusterName string) map[string]string {
	return map[string]string{"app": clusterName, "type": "flink-native-kubernetes"}
}

var configMapSuffix = regexp.MustCompile(`^(?:cluster|([0-9a-f]{32}))-config-map$`)

// FromConfigMap returns the entry in a ConfigMap, and false if the ConfigMap is not HA data of that cluster or is
// being deleted. The exact name decides, because these ConfigMaps have no owner.
func FromConfigMap(clusterName string, configMap *corev1.ConfigMap) (Entry, bool) {
	suffix, hasClusterName := strings.CutPrefix(configMap.Name, clusterName+"-")
	match := configMapSuffix.FindStringSubmatch(suffix)
	if !hasClusterName || match == nil || configMap.DeletionTimestamp != nil {
		return Entry{}, false
	}

	entry := Entry{Name: configMap.Name, JobID: match[1]}
	for key := range configMap.Data {
		if digits, isCheckpoint := strings.CutPrefix(key, "checkpointID-"); isCheckpoint {
			id, _ := strconv.ParseInt(digits, 10, 64)
			entry.CheckpointID = max(entry.CheckpointID, id)
		}
	}
	return entry, true
}

// FindJob returns the entry of a job, or nil.
func FindJob(entries []Entry, jobID string) *Entry {
	for i := range entries {
		if jobID != "" && entries[i].JobID == jobID {
			return &entries[i]
		}
	}
	return nil
}
