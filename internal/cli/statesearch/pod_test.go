package statesearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	restfake "k8s.io/client-go/rest/fake"

	"stoker.dev/stoker/internal/cli/helperpod"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
)

// localPods runs a pod's command on this machine, in place of a kubelet.
type localPods struct {
	typedcorev1.PodInterface
	pod     *corev1.Pod
	output  []byte
	deleted bool
	// onCreate may interrupt the command, or lose the API server's answer.
	onCreate func() error
}

func (p *localPods) Create(ctx context.Context, pod *corev1.Pod, _ metav1.CreateOptions) (*corev1.Pod, error) {
	p.pod = pod
	if p.onCreate != nil {
		return pod, p.onCreate()
	}
	container := pod.Spec.Containers[0]
	arguments := slices.Clone(container.Command[1:])
	for _, argument := range container.Args {
		arguments = append(arguments, strings.ReplaceAll(argument, "$$", "$"))
	}
	command := exec.CommandContext(ctx, container.Command[0], arguments...)
	p.output, _ = command.CombinedOutput()
	ended := &corev1.ContainerStateTerminated{ExitCode: int32(command.ProcessState.ExitCode())}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: container.Name, State: corev1.ContainerState{Terminated: ended}},
	}
	return pod, nil
}

func (p *localPods) Get(context.Context, string, metav1.GetOptions) (*corev1.Pod, error) {
	return p.pod, nil
}

func (p *localPods) GetLogs(string, *corev1.PodLogOptions) *rest.Request {
	response := &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(p.output)))}
	return (&restfake.RESTClient{Resp: response, NegotiatedSerializer: scheme.Codecs.WithoutConversion()}).Request()
}

func (p *localPods) Delete(ctx context.Context, name string, _ metav1.DeleteOptions) error {
	p.deleted = ctx.Err() == nil && name == p.pod.Name
	return nil
}

func newPodLister(t *testing.T) (*PodLister, *localPods) {
	t.Helper()
	plan := flinkplan.ReadDeployment(
		kinds.DefaultSettings(),
		&kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "orders"}},
		json.RawMessage(`{
		"flinkVersion": "v1_20", "image": "orders:1", "serviceAccount": "flink", "job": {"jarURI": "local:///orders.jar"},
		"jobManager": {"resource": {"memory": "1g"}}, "taskManager": {"resource": {"memory": "1g"}},
		"podTemplate": {"metadata": {"labels": {"team": "data"}}, "spec": {
			"securityContext": {"runAsUser": 9999}, "nodeSelector": {"disk": "state"},
			"tolerations": [{"key": "flink", "operator": "Exists"}],
			"volumes": [{"name": "state", "hostPath": {"path": "/mnt"}}, {"name": "shipping", "secret": {"secretName": "logs"}}],
			"initContainers": [{"name": "prepare", "image": "tool"}],
			"containers": [{"name": "shipper", "image": "tool", "volumeMounts": [{"name": "shipping", "mountPath": "/keys"}]},
				{"name": "flink-main-container", "securityContext": {"runAsNonRoot": true},
					"volumeMounts": [{"name": "state", "mountPath": "/state"}]}]}}}`),
	)
	if plan.Preview == nil {
		t.Fatal(plan.Invalid)
	}
	pods := &localPods{}
	return &PodLister{Runner: helperpod.Runner{Pods: pods, Report: func(string) {}}, Cluster: plan.Preview}, pods
}

func TestPodListsOnlyCompleteSnapshotsWhateverTheDirectoryIsCalled(t *testing.T) {
	for _, name := range []string{"job", "a b", `it's "$(echo x)" $$ * ; #`, "100%25"} {
		directory := filepath.Join(t.TempDir(), name)
		for file, content := range map[string]string{
			"chk-9/_metadata": "x", "chk-10/_metadata": "x", "chk-11/part": "x",
			"chk-12/_metadata": "", "chk-13": "x", "shared/_metadata": "x",
		} {
			file = filepath.Join(directory, file)
			if err := errors.Join(
				os.MkdirAll(filepath.Dir(file), 0o755),
				os.WriteFile(file, []byte(content), 0o644),
			); err != nil {
				t.Fatal(err)
			}
		}
		lister, pods := newPodLister(t)
		found, err := lister.List(t.Context(), "file:"+directory, checkpointPrefix)
		if err != nil || len(found) != 2 || found[0].Name != "chk-10" || found[1].Name != "chk-9" ||
			found[0].Completed.Unix() <= 0 ||
			!pods.deleted {
			t.Errorf("in %q: found %v (%v), pod deleted: %t", name, found, err, pods.deleted)
		}
	}
}

func TestEmptyDirectoryDiffersFromAFailedListing(t *testing.T) {
	lister, _ := newPodLister(t)
	if found, err := lister.List(t.Context(), t.TempDir(), checkpointPrefix); err != nil || len(found) > 0 {
		t.Errorf("an empty directory gave %v (%v)", found, err)
	}
	_, err := lister.List(t.Context(), filepath.Join(t.TempDir(), "absent"), checkpointPrefix)
	expectText(t, "a missing directory", fmt.Sprint(err), "absent")
	_, err = parseListing("complete 2026-01-01 12:00:00.5 +0000|chk-1\n")
	expectText(t, "a log that is cut short", fmt.Sprint(err), "ends before")
}

func TestListingKeepsFractionsOfASecond(t *testing.T) {
	found, err := parseListing(
		"complete 2026-01-01 12:00:00.100000000 +0000|savepoint-1\n" +
			"complete 2026-01-01 12:00:00.200000000|chk-2\n" + endOfListing,
	)
	if err != nil || len(found) != 2 || !found[1].Completed.After(found[0].Completed) {
		t.Errorf("found %v (%v)", found, err)
	}
}

func TestPodIsDeletedAfterAnInterruptOrALostResponse(t *testing.T) {
	for _, answer := range []error{nil, io.ErrUnexpectedEOF} {
		ctx, interrupt := context.WithCancel(t.Context())
		lister, pods := newPodLister(t)
		pods.onCreate = func() error { interrupt(); return answer }
		if _, err := lister.List(ctx, "/state", checkpointPrefix); err == nil || !pods.deleted {
			t.Errorf("after the answer %v: error %v, pod deleted: %t", answer, err, pods.deleted)
		}
	}
}

func TestPodHasTheJobManagersViewOfTheFilesAndNothingElse(t *testing.T) {
	lister, _ := newPodLister(t)
	encoded, err := json.Marshal(lister.newPod("/state/job", checkpointPrefix))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"image":"orders:1"`, `"runAsUser":9999`, `"runAsNonRoot":true`, `"disk":"state"`,
		`"key":"flink"`, `"hostPath":{"path":"/mnt"}`,
		`"readOnly":true,"mountPath":"/state"`, `"serviceAccountName":"flink"`,
		`"automountServiceAccountToken":false`, `"args":["/state/job","chk-"]`,
	} {
		expectText(t, "the pod", string(encoded), want)
	}
	for _, unwanted := range []string{
		`"app"`, `"component"`, `"team"`, "stoker.dev/", "flink-config-orders", "pod-template-orders",
		"shipp", "prepare",
	} {
		if strings.Contains(string(encoded), unwanted) {
			t.Errorf("the pod has %s: %s", unwanted, encoded)
		}
	}
}
