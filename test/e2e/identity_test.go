//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	h "stoker.dev/stoker/test/harness"
)

const waitingScript = "local:///scripts/hold.py"

// testSurplusExecutorsAndVolumes proves that a driver can delete a pending executor, and its
// PersistentVolumeClaims at the end. There is one PersistentVolume, so the second executor stays pending until
// the driver gives it up.
func testSurplusExecutorsAndVolumes(t *testing.T) {
	h.Must(
		cluster.Kubectl(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: only}, spec: {storageClassName: scarce,
		capacity: {storage: 1Mi}, accessModes: [ReadWriteOnce], hostPath: {path: `+t.TempDir()+`}}}`+"\n---",
			"apply", "--filename", "-"),
	)
	history := startJob(t, "surplus", h.SparkVersions[0], strings.ReplaceAll(`
mainApplicationFile: `+waitingScript+`
dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
sparkConf:
  spark.dynamicAllocation.executorIdleTimeout: 5s
  VOLUME.mount.path: /data
  VOLUME.options.claimName: OnDemand
  VOLUME.options.storageClass: scarce
  VOLUME.options.sizeLimit: 1Mi`, "VOLUME", "spark.kubernetes.executor.volumes.persistentVolumeClaim.data"))
	awaitExecutors(history, "surplus", 1, 1)
	signalJob(t, "surplus", "rest")
	resting := awaitExecutors(history, "surplus", 1, 0)
	awaitRemainingObjects(t, resting, "Pod", "Pod", "Service", "ConfigMap", "PersistentVolumeClaim",
		"PersistentVolumeClaim", "service/surplus-ui-svc")
	signalJob(t, "surplus", "finish")
	awaitCompletedAndCleanedUp(t, history, "surplus", "sum=10")
}

// testKeptObjects proves that executors and the driver's Service stay if deleteOnTermination is false.
func testKeptObjects(t *testing.T) {
	history := startJob(t, "keeps", h.SparkVersions[1], `
mainApplicationFile: `+piScript+`
executor: {instances: 1, deleteOnTermination: false}
sparkConf: {spark.kubernetes.driver.service.deleteOnTermination: "false"}`)
	awaitRemainingObjects(t, awaitCompleted(t, history, "keeps", "Pi is roughly"), "Pod", "Pod", "Service", "ConfigMap")
}

// testStatefulSet proves that a job works with Spark's StatefulSet allocator.
func testStatefulSet(t *testing.T) {
	history := startJob(t, "set", h.SparkVersions[0], `
mainApplicationFile: `+waitingScript+`
dynamicAllocation: {enabled: true, minExecutors: 1, maxExecutors: 2}
sparkConf: {spark.kubernetes.allocation.pods.allocator: statefulset}`)
	awaitExecutors(history, "set", 2, 0)
	signalJob(t, "set", "rest")
	signalJob(t, "set", "finish")
	awaitRemainingObjects(t, awaitCompleted(t, history, "set", "sum=10"), "Pod")
}

// testLocal proves that a driver with a local master makes no request to the API server.
func testLocal(t *testing.T) {
	history := startJob(t, "local", h.SparkVersions[1],
		"{mainApplicationFile: '"+piScript+"', driver: {kubernetesMaster: 'local[1]'}}")
	awaitCompleted(t, history, "local", "Pi is roughly")
	if slices.ContainsFunc(readAuditLog(),
		func(r h.AuditRequest) bool { return r.ServiceAccount == "stoker-job-kubeflow-local" }) {
		t.Error("the local driver used the API")
	}
}

// testInjectorAndEditRole proves that a user with the role "edit" can run a job whose pods another webhook
// changes, as a service mesh does.
func testInjectorAndEditRole(t *testing.T) {
	cluster.AddPodWebhook(t, namespace, func(pod *corev1.Pod) int32 {
		if pod.Labels["stoker.dev/job"] != "injected" {
			return 0
		}
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{
			Name: "mesh-init", Image: "sandbox.invalid/spark:" + h.SparkVersions[0], Command: []string{"cat", "/mesh/password"},
			VolumeMounts:    []corev1.VolumeMount{{Name: "mesh", MountPath: "/mesh"}},
			SecurityContext: &corev1.SecurityContext{Capabilities: &corev1.Capabilities{Add: []corev1.Capability{"NET_ADMIN"}}},
		})
		pod.Spec.Volumes = append(
			pod.Spec.Volumes,
			corev1.Volume{
				Name:         "mesh",
				VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "dotted.keys"}},
			},
		)
		return 0
	})
	editor := newUser(t)
	editor.Kubeconfig = cluster.KubeconfigForRole(t, namespace, "edit")
	startStokerRun(
		editor,
		"injected",
		"{mainApplicationFile: '"+piScript+"', executor: {instances: 1, deleteOnTermination: false}}",
	).ExpectExit(0, "Pi is roughly")
	if log := editor.Succeeds("logs injected", "Pi is roughly"); strings.Contains(log, "has not declared") {
		t.Errorf("an executor was refused:\n%s", log)
	}
	executors := kubectl(t, "get", "pods", "--selector=stoker.dev/job=injected,spark-role=executor",
		"--output=jsonpath={.items[*].spec.serviceAccountName} {.items[*].spec.initContainers[*].name}")
	h.Expect(t, "the executor", executors, "stoker-job-kubeflow-injected mesh-init")
}
