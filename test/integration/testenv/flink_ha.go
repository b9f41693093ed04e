package testenv

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/flink/hadata"
	h "stoker.dev/stoker/test/harness"
)

// HAConfigMaps keeps a fake JobManager's HA data in ConfigMaps, under the names that Flink uses. It implements
// fakejobmanager.HA.
type HAConfigMaps struct{ Namespace, ClusterName string }

// Read returns the ConfigMap of an owner, which is "cluster" or a job ID. It has no UID if it does not exist.
func (m HAConfigMaps) Read(owner string) *corev1.ConfigMap {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: m.Namespace,
		Name:      m.ClusterName + "-" + owner + "-config-map",
		Labels:    hadata.ConfigMapLabels(m.ClusterName),
	}}
	_ = Cluster.Get(context.Background(), client.ObjectKeyFromObject(configMap), configMap)
	return configMap
}

func (m HAConfigMaps) write(owner string, data map[string]string) {
	configMap := m.Read(owner)
	configMap.Data = data
	if configMap.UID == "" {
		_ = Cluster.Create(context.Background(), configMap)
	} else {
		_ = Cluster.Update(context.Background(), configMap)
	}
}

// Recover returns the arguments in a job's stored graph, and the job's newest checkpoint.
func (m HAConfigMaps) Recover(job string) (args []string, checkpoint int64, path string) {
	if graph := m.Read("cluster").Data["jobGraph-"+job]; graph != "" {
		args = strings.Fields(graph)
	}
	for key, value := range m.Read(job).Data {
		checkpoint = h.Must(strconv.ParseInt(strings.TrimPrefix(key, "checkpointID-"), 10, 64))
		path = value
	}
	return args, checkpoint, path
}

// Jobs returns the IDs of the jobs that have a stored graph.
func (m HAConfigMaps) Jobs() (ids []string) {
	for key := range m.Read("cluster").Data {
		ids = append(ids, strings.TrimPrefix(key, "jobGraph-"))
	}
	return ids
}

// Submit stores a job's graph.
func (m HAConfigMaps) Submit(job string, args []string) {
	m.write("cluster", map[string]string{"jobGraph-" + job: strings.Join(args, " ")})
	m.write(job, m.Read(job).Data)
}

// Record stores a job's newest checkpoint.
func (m HAConfigMaps) Record(job string, checkpoint int64, path string) {
	m.write(job, map[string]string{fmt.Sprintf("checkpointID-%019d", checkpoint): path})
}

// Forget removes a job's HA data.
func (m HAConfigMaps) Forget(job string) {
	m.write("cluster", nil)
	_ = Cluster.Delete(context.Background(), m.Read(job))
}
