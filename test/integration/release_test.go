//go:build integration

package integration

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/manifest"
	h "stoker.dev/stoker/test/harness"
)

var binaryFolder string

var binary = sync.OnceValue(func() string {
	file := filepath.Join(binaryFolder, "stoker")
	h.Must(h.Run(context.Background(), nil, "", "go", "build", "-o", file, h.Path("cmd", "stoker")))
	return file
})

// release is an install of the chart. No kubelet runs its pods, so it runs their commands itself, each with the
// arguments and under the account that the chart gives it.
type release struct {
	t    *testing.T
	name string
	// webhook is where the API server looks for the release's webhook.
	webhook string
	// env is added to each command's.
	env []string
}

func install(t *testing.T, name string, values ...string) *release {
	t.Helper()
	h.Check(t, plane.InstallChart(name, "--set", "webhook.enabled=true,crds.install=false,"+strings.Join(values, ",")))
	t.Cleanup(func() { _, _ = plane.Helm("uninstall", name, "--namespace", name, "--no-hooks") })
	r := &release{t: t, name: name, webhook: h.FreeAddress(t)}
	r.routeWebhook()
	return r
}

// routeWebhook has the API server find the webhook at a port of this machine, under its Service's name.
func (r *release) routeWebhook() {
	ctx, configuration := r.t.Context(), &admissionregistrationv1.ValidatingWebhookConfiguration{}
	err := plane.Get(ctx, client.ObjectKey{Name: r.name + "." + r.name}, configuration)
	if h.Check(r.t, client.IgnoreNotFound(err)); err != nil {
		return
	}
	for i := range configuration.Webhooks {
		configuration.Webhooks[i].ClientConfig.Service.Port = new(int32(netip.MustParseAddrPort(r.webhook).Port()))
	}
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: r.name, Name: r.name + "-webhook"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: "localhost"},
	}
	h.Check(r.t, errors.Join(plane.Update(ctx, service), plane.Update(ctx, configuration)))
}

// documents returns the release's "manifest" or its "hooks".
func (r *release) documents(part string) []manifest.Document {
	return h.Must(manifest.Read(strings.NewReader(h.Must(plane.Helm("get", part, r.name, "--namespace", r.name)))))
}

func decode[T any](document manifest.Document) *T {
	var object T
	if err := json.Unmarshal(document.JSON, &object); err != nil {
		panic(err)
	}
	return &object
}

// podOf returns a pod, or the pod of a Deployment or Job.
func podOf(document manifest.Document) *corev1.Pod {
	if document.Kind == "Pod" {
		return decode[corev1.Pod](document)
	}
	workload := decode[appsv1.Deployment](document)
	pod := &corev1.Pod{ObjectMeta: workload.Spec.Template.ObjectMeta, Spec: workload.Spec.Template.Spec}
	pod.Name, pod.Namespace = workload.Name, workload.Namespace
	return pod
}

func (r *release) pod(part, kind, name string) *corev1.Pod {
	r.t.Helper()
	for _, document := range r.documents(part) {
		if document.Kind == kind && podOf(document).Name == name {
			return podOf(document)
		}
	}
	r.t.Fatalf("the release has no %s %s", kind, name)
	return nil
}

// args returns the pod's arguments, with a kubeconfig that stands in for its token and its namespace.
func (r *release) args(pod *corev1.Pod, more ...string) []string {
	file := filepath.Join(r.t.TempDir(), "kubeconfig")
	h.Check(r.t, h.WriteKubeconfig(plane.As(pod.Namespace, pod.Spec.ServiceAccountName), file))
	config := h.Must(clientcmd.LoadFromFile(file))
	config.Contexts[config.CurrentContext].Namespace = pod.Namespace
	h.Check(r.t, clientcmd.WriteToFile(*config, file))
	return slices.Concat(r.mount(pod), []string{"--kubeconfig", file}, more)
}

// mount writes the pod's Secrets and ConfigMaps to folders, and returns its arguments with those in place of their mounts.
func (r *release) mount(pod *corev1.Pod) []string {
	args := slices.Clone(pod.Spec.Containers[0].Args)
	for _, mount := range pod.Spec.Containers[0].VolumeMounts {
		if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "="+mount.MountPath+"/") }) {
			continue
		}
		volume := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		folder, secret, configMap := r.t.TempDir(), &corev1.Secret{}, &corev1.ConfigMap{}
		if volume.Secret != nil {
			h.Check(r.t, plane.Get(r.t.Context(), client.ObjectKey{Namespace: pod.Namespace, Name: volume.Secret.SecretName}, secret))
		} else {
			h.Check(r.t, plane.Get(r.t.Context(), client.ObjectKey{Namespace: pod.Namespace, Name: volume.ConfigMap.Name}, configMap))
		}
		for name, data := range secret.Data {
			h.Check(r.t, os.WriteFile(filepath.Join(folder, name), data, 0o600))
		}
		for name, text := range configMap.Data {
			h.Check(r.t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		for i := range args {
			args[i] = strings.Replace(args[i], "="+mount.MountPath+"/", "="+folder+"/", 1)
		}
	}
	return args
}

func (r *release) run(pod *corev1.Pod) (string, error) {
	return h.Run(r.t.Context(), r.env, "", binary(), r.args(pod)...)
}

func (r *release) runHook(hook string) (string, error) {
	return r.run(r.pod("hooks", "Job", r.name+"-"+hook))
}

// test does what `helm test` would, and returns how many pods that takes.
func (r *release) test() (pods int, err error) {
	var setUp bytes.Buffer
	var tests []*corev1.Pod
	for _, document := range r.documents("hooks") {
		if document.Kind == "Pod" {
			tests = append(tests, podOf(document))
		} else if document.Kind != "Job" {
			setUp.Write(document.JSON)
		}
	}
	if setUp.Len() > 0 {
		h.Must(plane.Kubectl(setUp.String(), "apply", "--filename", "-"))
	}
	for _, pod := range tests {
		if _, failure := r.run(pod); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", pod.Name, failure))
		}
	}
	return len(tests), err
}

// process is a real binary, running as a server.
type process struct {
	metrics, probes string
	log             h.Output
	stop            func()
}

// stopAfter waits until it has logged the phrases. The effect of a step can show before the step is logged.
func (p *process) stopAfter(t *testing.T, phrases ...string) {
	t.Helper()
	h.Eventually(t, func() error {
		if phrase := missing(p.log.String(), phrases); phrase != "" {
			return errors.New("the log does not say " + phrase)
		}
		return nil
	})
	p.stop()
}

func (r *release) serve(p *process, pod *corev1.Pod, more ...string) *process {
	p.probes = h.FreeAddress(r.t)
	p.start(r.t, r.env, binary(), r.args(pod, append(more, "--health-probe-bind-address", p.probes)...)...)
	h.AwaitPage(r.t, p.probes, "/healthz", "ok")
	return p
}

// start runs a program until stop is called or the test ends.
func (p *process) start(t *testing.T, env []string, program string, args ...string) {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Stderr, command.Env = &p.log, append(os.Environ(), env...)
	h.Check(t, command.Start())
	p.stop = sync.OnceFunc(func() {
		if err := errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait()); err != nil || t.Failed() {
			t.Errorf("%s %s ended with %v, and logged:\n%s", filepath.Base(program), args[0], err, &p.log)
		}
	})
	t.Cleanup(p.stop)
}

func (r *release) startOperator(more ...string) *process {
	p := &process{metrics: h.FreeAddress(r.t)}
	return r.serve(p, r.pod("manifest", "Deployment", r.name), append(more, "--metrics-bind-address", p.metrics)...)
}

// may asks as an administrator whether an account may do something, given as "verb resource" and further flags of kubectl's.
func may(namespace, account, action string) bool {
	answer, _ := plane.Kubectl("", slices.Concat([]string{"auth", "can-i", "--as", "system:serviceaccount:" + namespace + ":" + account},
		strings.Fields(action))...)
	return strings.TrimSpace(answer) == "yes"
}
