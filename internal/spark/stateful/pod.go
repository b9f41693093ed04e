package stateful

import (
	"crypto/sha256"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// RestartPodsOnChange adds a digest of the entries to an annotation of the pod template, so that the pods are replaced
// whenever the entries change.
func RestartPodsOnChange(template *corev1.PodTemplateSpec, entries map[string]string) {
	if len(entries) == 0 {
		return
	}
	digests := strings.TrimSpace(template.Annotations[commonv1.AnnotationConfigurationHash] + " " + Digest(entries))
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, commonv1.AnnotationConfigurationHash, digests)
}

// Digest returns a short hash of a map.
func Digest(entries map[string]string) string {
	sum := sha256.Sum256([]byte(sparkconf.FormatProperties(entries)))
	return fmt.Sprintf("%x", sum[:8])
}

// SetSparkClassCommand sets a container's command to run one of Spark's daemons in the foreground, from the image's
// SPARK_HOME.
func SetSparkClassCommand(container *corev1.Container, class string, args ...string) {
	container.Command = []string{"bash", "-c", `exec "${SPARK_HOME:-/opt/spark}/bin/spark-class" "$@"`, "spark-class"}
	container.Args = append([]string{class}, args...)
}

// TCPProbe returns a probe that succeeds while a port accepts connections.
func TCPProbe(port int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}},
		PeriodSeconds: 3,
	}
}
