package flink

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/finding"
)

// Endpoint says how a JobManager's REST API is reached at its pod.
type Endpoint struct {
	// Port is zero on the host's network, where Flink picks one and writes it into its Service.
	Port int32
	// Trust is nil without TLS, and Identity unless the JobManager asks its clients for a certificate.
	Trust, Identity *KeyStore
}

// KeyStore is a Java key store in a Secret.
type KeyStore struct {
	Secret, Key           string
	Password, KeyPassword string
}

// RESTService returns the name of a cluster's Service for its REST API.
func RESTService(cluster string) string { return cluster + "-rest" }

func (b *builder) hasTLS() bool {
	return b.flag("security.ssl.rest.enabled", b.flag("security.ssl.enabled", false))
}

func (b *builder) cluster() Cluster {
	cluster := Cluster{Endpoint: Endpoint{Port: b.port(b.restBindPort())}, TaskManagers: b.taskManagerReplicas(), Resizes: b.resizes()}
	if b.flag(keyHostNetwork, false) && !b.isStandalone() {
		cluster.Endpoint.Port = 0
	}
	manager := b.podOf(jobManager, nil)
	if b.hasTLS() {
		cluster.Endpoint.Trust = b.keyStore("truststore", manager)
		if b.flag("security.ssl.rest.authentication-enabled", false) {
			cluster.Endpoint.Identity = b.keyStore("keystore", manager)
		}
	}

	managers, worker := b.positive(keyJobManagers, 1), b.podOf(taskManager, nil).container.Resources.Limits
	cluster.ManagersCPU = float64(int64(managers)*manager.container.Resources.Limits.Cpu().MilliValue()) / 1000
	cluster.ManagersMemory = int64(managers) * manager.container.Resources.Limits.Memory().Value()
	cluster.TaskManagerCPU, cluster.TaskManagerMemory = float64(worker.Cpu().MilliValue())/1000, worker.Memory().Value()
	return cluster
}

// awaitTLS keeps a cluster from starting that Stoker could not talk to. It is a warning, since the fault is not the manifest's.
func (p *Plan) awaitTLS() {
	var held finding.List
	held.Warn(cmp.Or(p.conf["security.ssl.rest.enabled"].field, p.conf["security.ssl.enabled"].field),
		"the cluster is not started while this install may not read the Secret with its certificate", "ask an administrator to set flink.restTLS")
	p.Findings.Add(held...)
	p.Invalid = held.Summary(finding.Warning)
}

// keyStore follows the path of a key store to the Secret that is mounted there.
func (b *builder) keyStore(name string, manager *draft) *KeyStore {
	option := func(name string) setting {
		return b.conf[map[bool]string{true: "security.ssl.rest.", false: "security.ssl."}[b.conf.has("security.ssl.rest."+name)]+name]
	}
	store := &KeyStore{Password: option(name + "-password").text, KeyPassword: option("key-password").text}
	file := path.Clean(option(name).text)
	for _, mount := range manager.container.VolumeMounts {
		within, isWithin := strings.CutPrefix(file+"/", path.Clean(mount.MountPath)+"/")
		for _, volume := range manager.spec.Volumes {
			if isWithin && volume.Name == mount.Name && volume.Secret != nil {
				store.Secret, store.Key = volume.Secret.SecretName, keyAt(volume.Secret, path.Join(mount.SubPath, within))
			}
		}
	}
	if store.Secret == "" {
		b.findings.Refuse(cmp.Or(option(name).field, "spec.flinkConfiguration"), "Stoker needs the "+name+" to talk to the JobManager, and finds it in no Secret",
			"set security.ssl.rest."+name+" to a file of a Secret that is mounted by kubernetes.secrets or the pod template")
	}
	return store
}

func keyAt(secret *corev1.SecretVolumeSource, file string) string {
	for _, item := range secret.Items {
		if path.Clean(item.Path) == file {
			return item.Key
		}
	}
	return file
}
