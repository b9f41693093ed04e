//go:build integration && schedulers

package schedulers_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// startProgram runs another project's program as the administrator, until the test ends.
func startProgram(t *testing.T, program string, args ...string) {
	var logged h.Output
	command := exec.CommandContext(context.Background(), h.ToolPath("bin", program), args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = t.TempDir(), []string{
		"KUBECONFIG=" + testenv.Cluster.Kubeconfig,
		"NAMESPACE=default",
	}, &logged, &logged
	h.Check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		if t.Failed() {
			log := logged.String()
			t.Logf("the log of %s ends:\n%s", program, log[max(0, len(log)-6000):])
		}
	})
}

// kueueManifests returns the objects of Kueue's chart that matter without a pod, with its webhooks at a port of
// loopback.
func kueueManifests(port uint16) string {
	rendered := h.Must(
		testenv.Cluster.Helm("template", "kueue", h.ToolPath("kueue", "charts", "kueue"), "--namespace", "default"),
	)
	var kept strings.Builder
	for _, document := range h.Must(manifest.Read(strings.NewReader(rendered))) {
		if document.Kind == "CustomResourceDefinition" || document.Kind == "Secret" ||
			strings.HasSuffix(document.Kind, "WebhookConfiguration") {
			const service = `"name":"kueue-webhook-service"`
			kept.WriteString(strings.ReplaceAll(string(document.JSON), service, fmt.Sprintf(`%s,"port":%d`, service, port)))
		}
	}
	return kept.String() + h.JSON(
		"{apiVersion: v1, kind: Service, metadata: {name: kueue-webhook-service}, "+
			"spec: {type: ExternalName, externalName: localhost}}",
	)
}

// startKueue runs Kueue with those further lines in its configuration.
func startKueue(t *testing.T, configuration string) {
	folder, port := t.TempDir(), netip.MustParseAddrPort(h.FreeAddress(t)).Port()
	h.Must(testenv.Cluster.Kubectl(kueueManifests(port), "apply", "--server-side", "--force-conflicts", "--filename=-"))
	t.Cleanup(func() {
		h.Must(
			testenv.Cluster.Kubectl(
				"", "delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations",
				"--selector=app.kubernetes.io/name=kueue",
			),
		)
	})
	h.Must(testenv.Cluster.Kubectl("", "wait", "--for=condition=Established", "crd", "--all"))
	h.Must(testenv.Cluster.Kubectl("", "label", "--overwrite", "node", h.NodeName, "pool=batch"))
	file := filepath.Join(folder, "config.yaml")
	h.Check(t, os.WriteFile(file, fmt.Appendf(nil, `
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
namespace: default
webhook: {host: 127.0.0.1, port: %d, certDir: %s}
health: {healthProbeBindAddress: "0"}
metrics: {bindAddress: "0"}
leaderElection: {leaderElect: false}
featureGates: {SparkApplicationIntegration: true, VisibilityOnDemand: false}
integrations: {frameworks: [sparkoperator.k8s.io/sparkapplication, pod]}
%s`, port, folder, configuration), 0o600))
	startProgram(t, "kueue", "--config", file)

	// Kueue puts its certificate into a Secret, and waits for a kubelet to mount that.
	certificate := testenv.AwaitObject(
		&testenv.Env{T: t, Namespace: "default"}, "kueue-webhook-server-cert", "filled",
		func(s *corev1.Secret) bool { return len(s.Data) > 0 },
	)
	for _, name := range []string{"tls.key", "tls.crt"} {
		h.Check(t, os.WriteFile(filepath.Join(folder, name), certificate.Data[name], 0o600))
	}
	h.Eventually(t, func() error {
		for _, object := range []string{
			"{kind: ResourceFlavor, metadata: {name: batch}, spec: {nodeLabels: {pool: batch}}}",
			"{kind: WorkloadPriorityClass, metadata: {name: high}, value: 100}",
		} {
			if err := testenv.Cluster.Create(t.Context(), kueueObject(object)); client.IgnoreAlreadyExists(err) != nil {
				return err
			}
		}
		return nil
	})
}

func kueueObject(text string) *unstructured.Unstructured {
	object := testenv.ParseObject(text)
	object.SetAPIVersion("kueue.x-k8s.io/v1beta2")
	return object
}

// queueEnv has a ClusterQueue with room for one job of a driver and an executor.
type queueEnv struct {
	*testenv.Env
	queue        string
	clusterQueue *unstructured.Unstructured
}

func newQueueEnv(t *testing.T, queue string, always testenv.OperatorOption) *queueEnv {
	t.Parallel()
	env := &queueEnv{Env: testenv.NewIdle(t), queue: queue}
	env.clusterQueue = kueueObject(
		`{kind: ClusterQueue, metadata: {name: ` + env.Namespace + `},
		spec: {namespaceSelector: {}, queueingStrategy: StrictFIFO,
		preemption: {withinClusterQueue: LowerPriority}, resourceGroups: [{coveredResources: [cpu, memory],
		flavors: [{name: batch, resources: [{name: cpu, nominalQuota: 2}, {name: memory, nominalQuota: 100Gi}]}]}]}}`,
	)
	env.Create(env.clusterQueue)
	env.Create(
		kueueObject(
			"{kind: LocalQueue, metadata: {namespace: " + env.Namespace + ", name: " + queue + "}, " +
				"spec: {clusterQueue: " + env.Namespace + "}}",
		),
	)
	env.DefaultOption = always
	env.StartOperator()
	return env
}

func (env *queueEnv) enqueue(job *unstructured.Unstructured, labels ...string) testenv.Resource {
	env.T.Helper()
	all := map[string]string{kueue.LabelQueue: env.queue}
	for pair := range slices.Chunk(labels, 2) {
		all[pair[0]] = pair[1]
	}
	job.SetLabels(all)
	return env.ResourceOf(job).Submit()
}

func (env *queueEnv) kubeflowJob(name, spec string, labels ...string) testenv.Resource {
	const sizes = "{type: null, driver: {coreRequest: '1', memory: 512m}, " +
		"executor: {instances: 1, coreRequest: '1', memory: 512m}}"
	return env.enqueue(h.RawJob(env.Namespace, name, sizes, spec), labels...)
}

func (env *queueEnv) apacheJob(name, spec string, labels ...string) testenv.Resource {
	const sizes = "{sparkConf: {spark.executor.instances: '1'}, " +
		"applicationTolerations: {resourceRetainPolicy: Always, restartConfig: {restartBackoffMillis: 0}}}"
	return env.enqueue(h.Raw(apache.SparkApplication.Descriptor, env.Namespace, name, sizes, spec), labels...)
}

func (env *queueEnv) workloads() []unstructured.Unstructured {
	list := &unstructured.UnstructuredList{Object: kueueObject("{kind: WorkloadList}").Object}
	env.List(list)
	return list.Items
}

func (env *queueEnv) awaitUsage(cpu string) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		usage, err := testenv.Cluster.Kubectl(
			"", "get", "clusterqueue", env.Namespace,
			"--output=jsonpath={.status.flavorsReservation[0].resources[0].total}",
		)
		if err != nil || usage != cpu {
			return errors.Join(err, fmt.Errorf("Kueue counts %q CPU, want %s", usage, cpu))
		}
		return nil
	})
}

func awaitReason(r testenv.Resource, reason string) commonv1.JobStatus {
	r.T.Helper()
	return r.AwaitStatus(
		reason, func(s commonv1.JobStatus) bool { return s.Lifecycle != nil && s.Lifecycle.Reason == reason },
	)
}

func TestRealKueue(t *testing.T) {
	startKueue(t, "")
	t.Run("Kubeflow's job is preempted at no cost, and keeps its count of retries", func(t *testing.T) {
		env := newQueueEnv(t, "batch", nil)
		low := env.kubeflowJob("low", "{"+testenv.RetryOnce+"}")
		h.Expect(t, "the flavor's label", low.AwaitLaunch(1).Spec.NodeSelector["pool"], "batch")
		env.awaitUsage("2")
		env.ExitPod(low.AwaitLaunch(1), 1)
		env.RunPod(low.AwaitLaunch(2))

		high := env.kubeflowJob("high", "{}", kueue.LabelPriorityClass, "high")
		driver := high.AwaitLaunch(1)
		awaitReason(low, "Queued")
		env.User().AwaitCause("low", "Queued", "insufficient unused quota", "place 1 of 1 in the LocalQueue")
		env.ExitPod(driver, 0)
		env.ExitPod(low.AwaitLaunch(3), 1)
		h.Expect(t, "failures", awaitReason(low, "ApplicationFailed").Lifecycle.Failures, 2)
		env.AwaitState("low", "FAILED")
		env.awaitUsage("0")
	})
	t.Run("a success that coincides with an eviction stays one", func(t *testing.T) {
		env := newQueueEnv(t, "batch", nil)
		pi := env.kubeflowJob("pi", "{}")
		driver := pi.AwaitLaunch(1)
		env.RunPod(driver)
		env.AwaitState("pi", "RUNNING")
		env.Operator.Stop()
		env.ExitPod(driver, 0)
		env.Patch(env.clusterQueue, "{spec: {stopPolicy: HoldAndDrain}}")
		testenv.AwaitObject(
			env.Env, "pi", "suspended by Kueue",
			func(j *v1beta2.SparkApplication) bool { return *j.Spec.Suspend && len(j.Spec.Driver.NodeSelector) == 0 },
		)
		env.StartOperator(testenv.WithOneWorker)
		env.AwaitState("pi", "COMPLETED")
		env.Patch(env.clusterQueue, "{spec: {stopPolicy: None}}")
		env.kubeflowJob("next", "{}").AwaitLaunch(1)
		env.ExpectStates("pi", "SUSPENDED", "RESUMING", "SUBMITTED", "RUNNING", "COMPLETED")
	})
	t.Run("a driver that is queued as a pod is preempted at no cost", func(t *testing.T) {
		env := newQueueEnv(t, "batch", nil)
		env.RunJob("pi", "{restartPolicy: {type: OnFailure, onFailureRetries: 0, onFailureRetryInterval: 1}, "+
			"driver: {cores: 2, labels: {"+kueue.LabelQueue+": batch}}}")
		env.kubeflowJob("high", "{}", kueue.LabelPriorityClass, "high").AwaitLaunch(1)
		preempted := env.Await(
			"pi", "at its second attempt",
			func(j *v1beta2.SparkApplication) bool { return consumers.NewestAttempt(j).Number == 2 },
		)
		h.Expect(t, "the first attempt", preempted.Status.Attempts[0].Reason, "Preempted")
	})
	t.Run("Apache's job is counted once beside a default queue", func(t *testing.T) {
		env := newQueueEnv(t, "default", testenv.WithAPI(apache.API.Name))
		driver := env.apacheJob("pi", "{}").AwaitLaunch(1)
		env.RunPod(driver)
		actor := env.NewDriverClient(driver)
		executor := actor.Executor("{}")
		h.Check(t, actor.Create(t.Context(), executor))
		env.RunPod(executor)
		h.Eventually(t, func() error {
			if all := env.workloads(); len(all) != 1 ||
				!strings.Contains(fmt.Sprint(all[0].Object["status"]), "status:True type:PodsReady") {
				return fmt.Errorf("the Workloads are %v", all)
			}
			return nil
		})
		env.awaitUsage("2")
	})
	t.Run("Apache's job keeps its place when it is preempted", func(t *testing.T) {
		env := newQueueEnv(t, "batch", testenv.WithAPI(apache.API.Name))
		first := env.apacheJob("first", "{}")
		env.RunPod(first.AwaitLaunch(1))
		// Kueue orders Workloads by their creation, in whole seconds.
		h.Eventually(t, func() error {
			if time.Since(env.workloads()[0].GetCreationTimestamp().Time) < time.Second {
				return errors.New("it is still the same second")
			}
			return nil
		})
		second := env.apacheJob("second", "{}")
		awaitReason(second, "Queued")
		env.ExitPod(env.apacheJob("high", "{}", kueue.LabelPriorityClass, "high").AwaitLaunch(1), 0)
		driver := first.AwaitLaunch(2)
		h.Expect(
			t,
			"attempts of the second job that had a driver",
			awaitReason(second, "Queued").Lifecycle.DriversSinceEdit,
			0,
		)
		env.ExitPod(driver, 0)
		second.AwaitLaunch(1)
	})
	t.Run("Apache's job never runs uncounted", func(t *testing.T) {
		env := newQueueEnv(t, "batch", testenv.WithAPI(apache.API.Name))
		pi := env.apacheJob("pi", "{sparkConf: {spark.kubernetes.driver.annotation."+testenv.SlowToStop+": x}}")
		driver := pi.AwaitLaunch(1)
		env.RunPod(driver)
		env.Delete(&env.workloads()[0])
		testenv.AwaitObject(
			env.Env, driver.Name, "deleted", func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil },
		)
		h.Check(t, testenv.Cluster.StopPod(t.Context(), driver))
		driver = pi.AwaitLaunch(2)
		env.RunPod(driver)
		env.awaitUsage("2")
		h.Eventually(t, func() error {
			if owners := env.workloads()[0].GetOwnerReferences(); len(owners) != 2 {
				return fmt.Errorf("the Workload's owners are %v", owners)
			}
			return nil
		})

		next := env.apacheJob("next", "{}")
		env.DeleteAndAwait(pi.Unstructured, metav1.DeletePropagationBackground)
		testenv.AwaitObject(
			env.Env, driver.Name, "deleted", func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil },
		)
		h.Eventually(t, func() error {
			if all := env.workloads(); len(all) != 2 || len(all[1].GetOwnerReferences()) != 1 {
				return fmt.Errorf("the Workloads are %v", all)
			}
			return nil
		})
		env.awaitUsage("2")
		h.Expect(t, "drivers of the next job", awaitReason(next, "Queued").Lifecycle.DriversSinceEdit, 0)
		h.Check(t, testenv.Cluster.StopPod(t.Context(), driver))
		next.AwaitLaunch(1)
	})
	t.Run("Apache's job stops at its maximum execution time", func(t *testing.T) {
		env := newQueueEnv(t, "batch", testenv.WithAPI(apache.API.Name))
		h.ExpectPhrases(
			t,
			env.apacheJob("pi", "{}", kueue.Prefix+"max-exec-time-seconds", "2").AwaitCondition("Failed", "Deactivated"),
			"maximum execution time",
		)
		env.awaitUsage("0")
	})
}

func TestRealKueueGivesUpOnAJobWhoseExecutorsNeverStart(t *testing.T) {
	startKueue(
		t,
		"waitForPodsReady: {timeout: 5s, blockAdmission: false, "+
			"requeuingStrategy: {backoffLimitCount: 1, backoffBaseSeconds: 1}}",
	)
	t.Run("Apache's job", func(t *testing.T) {
		env := newQueueEnv(t, "batch", testenv.WithAPI(apache.API.Name))
		pi := env.apacheJob("pi", "{}")
		env.RunPod(pi.AwaitLaunch(1))
		h.Expect(t, "drivers", awaitReason(pi, "Deactivated").Lifecycle.DriversSinceEdit, 2)
	})
}
