package placeholder_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/kube/placeholder"
	h "stoker.dev/stoker/test/harness"
)

func TestPlaceholderHasTheRoomAndPlacementAndNothingElseOfTheJob(t *testing.T) {
	var pod corev1.PodSpec
	h.Check(t, yaml.UnmarshalStrict([]byte(`
nodeSelector: {pool: spot}
priorityClassName: urgent
hostNetwork: true
affinity: {nodeAffinity: {}, podAntiAffinity: {}}
volumes: [{name: keys, secret: {secretName: keys}}]
initContainers:
- {name: fetch, image: fetch}
- {name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 1}}}
containers:
- {name: spark, image: spark, args: [executor], env: [{name: A, value: b}], resources: {limits: {nvidia.com/gpu: 1}}}
`), &pod))
	job := placeholder.NewJob(metav1.ObjectMeta{},
		placeholder.Request{Pod: &pod, Count: 100_000, PriorityClass: "low", Lifetime: time.Minute})

	h.Expect(t, "the pod", h.JSON(string(h.Must(yaml.Marshal(job.Spec.Template.Spec)))), h.JSON(`
nodeSelector: {pool: spot}
priorityClassName: low
affinity: {nodeAffinity: {}}
automountServiceAccountToken: false
enableServiceLinks: false
restartPolicy: Never
terminationGracePeriodSeconds: 0
containers:
- {name: image-0, image: proxy, command: [sleep, "60"], resources: {requests: {cpu: "1"}}}
- {name: image-1, image: spark, command: [sleep, "60"], resources: {limits: {nvidia.com/gpu: "1"}}}
`))
	h.Expect(t, "the limits", fmt.Sprint(*job.Spec.Parallelism, *job.Spec.ActiveDeadlineSeconds), "500 60")
}
