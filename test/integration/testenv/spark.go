package testenv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1alpha1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/test/consumers"
	h "stoker.dev/stoker/test/harness"
)

// SparkApplicationCRD is the name of the CRD of Kubeflow's SparkApplication.
const SparkApplicationCRD = "sparkapplications.sparkoperator.k8s.io"

// GeneratedServiceAccount is the ServiceAccount that Stoker generates for the SparkApplication "pi".
const GeneratedServiceAccount = "stoker-job-kubeflow-pi"

// SecretValue is a configuration value that must never appear in a status, an event or a log.
const SecretValue = "hunter2-hunter2"

// RetryOnce is the part of a spec that allows one retry, after one second.
const RetryOnce = "restartPolicy: {type: OnFailure, onFailureRetries: 1, onFailureRetryInterval: 1}"

// ObjectsAtLaunch is how many objects a plain job has once it is launched: a ServiceAccount, two RoleBindings, a
// ConfigMap, a Service and the driver pod.
const ObjectsAtLaunch = 6

// ObjectsAfterEnd is how many objects are left once the driver has ended, and the RoleBindings are gone.
const ObjectsAfterEnd = ObjectsAtLaunch - 2

// ObjectsWhileSuspended counts the ServiceAccount, which lasts across attempts.
const ObjectsWhileSuspended = 1

// CreateJob creates a small SparkApplication of Kubeflow's API, with a merge patch in YAML applied to its spec.
func (env *Env) CreateJob(name, spec string) {
	env.T.Helper()
	h.Check(env.T, env.TryCreateJob(name, spec))
}

// TryCreateJob is CreateJob for a job that the API server may refuse.
func (env *Env) TryCreateJob(name, spec string) error {
	return Cluster.Create(env.T.Context(), h.RawJob(env.Namespace, name, spec))
}

// EditJob patches a SparkApplication's spec, and waits until the history has the edit.
func (env *Env) EditJob(name, spec string) {
	env.T.Helper()
	edited := h.RawJob(env.Namespace, name, "{}")
	patch := h.MergePatch(`{"spec":` + h.JSON(spec) + `}`)
	h.Check(env.T, Cluster.Patch(env.T.Context(), edited, patch))

	h.Eventually(env.T, func() error {
		versions := env.Versions(name)
		if len(versions) == 0 || versions[len(versions)-1].Generation < edited.GetGeneration() {
			return fmt.Errorf("the edit of %s has not been seen", name)
		}
		return nil
	})
}

// RunJob creates a SparkApplication, brings it to RUNNING, and returns its driver.
func (env *Env) RunJob(name, spec string) *corev1.Pod {
	env.T.Helper()
	env.CreateJob(name, spec)
	driver := env.AwaitDriver(name, 1)
	env.RunPod(driver)
	env.AwaitState(name, v1beta2.StateRunning)
	return driver
}

// AwaitDriver waits until an attempt of a SparkApplication has its driver, and returns the pod.
func (env *Env) AwaitDriver(name string, attempt int32) *corev1.Pod {
	env.T.Helper()
	launched := env.Await(name, fmt.Sprint("at attempt ", attempt), func(j *v1beta2.SparkApplication) bool {
		return consumers.NewestAttempt(j).Number == attempt && consumers.NewestAttempt(j).DriverUID != ""
	})
	pod := &corev1.Pod{}
	env.Get(consumers.NewestAttempt(launched).DriverPod, pod)
	return pod
}

// AwaitReason waits until a SparkApplication's status has the reason.
func (env *Env) AwaitReason(name, reason string) *v1beta2.SparkApplication {
	env.T.Helper()
	return env.Await(name, reason, func(j *v1beta2.SparkApplication) bool { return j.Status.Lifecycle.Reason == reason })
}

// AwaitNoFinalizers waits until a driver pod has no finalizers.
func (env *Env) AwaitNoFinalizers(driver *corev1.Pod) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		current := &corev1.Pod{}
		err := Cluster.Get(env.T.Context(), client.ObjectKeyFromObject(driver), current)
		if err != nil || len(current.Finalizers) == 0 {
			return err
		}
		return errors.New("the driver still has a finalizer")
	})
}

// DriverConfigMap waits for the ConfigMap that holds a driver's configuration.
func (env *Env) DriverConfigMap(driver *corev1.Pod) *corev1.ConfigMap {
	env.T.Helper()
	configMap := &corev1.ConfigMap{}
	h.Eventually(env.T, func() error { return Cluster.Get(env.T.Context(), h.DriverConfigMapKey(driver), configMap) })
	return configMap
}

// BuildExecutor returns the executor pod that a driver would create, without creating the pod.
func (env *Env) BuildExecutor(driver *corev1.Pod, number int) *corev1.Pod {
	env.T.Helper()
	return h.ExecutorOf(driver, env.DriverConfigMap(driver), number)
}

// CreateExecutor creates an executor pod as the driver would.
func (env *Env) CreateExecutor(driver *corev1.Pod, number int) *corev1.Pod {
	env.T.Helper()
	executor := env.BuildExecutor(driver, number)
	env.Create(executor)
	return executor
}

// jobObjectKinds lists, by API version, the kinds of object that a job can have.
var jobObjectKinds = map[string][]string{
	"v1":                           {"Pod", "ConfigMap", "Service", "PersistentVolumeClaim", "ServiceAccount", "Secret"},
	"rbac.authorization.k8s.io/v1": {"RoleBinding"},
	"policy/v1":                    {"PodDisruptionBudget"},
}

// JobObjects returns "Kind/name" for every object that carries the named job's label.
func (env *Env) JobObjects(name string) (found []string) {
	env.T.Helper()
	for version, kinds := range jobObjectKinds {
		for _, kind := range kinds {
			list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "List"}}
			env.List(list, client.MatchingLabels{"stoker.dev/job": name})
			for _, item := range list.Items {
				found = append(found, kind+"/"+item.Name)
			}
		}
	}
	return found
}

// AwaitObjectCount waits until JobObjects finds exactly that many objects.
func (env *Env) AwaitObjectCount(name string, want int) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		if found := env.JobObjects(name); len(found) != want {
			return fmt.Errorf("%s has %v, want %d objects", name, found, want)
		}
		return nil
	})
}

// MissingPermissions returns the message of a job's PermissionsMissing condition, or "" if there is none.
func MissingPermissions(j *v1beta2.SparkApplication) string {
	if condition := meta.FindStatusCondition(j.Status.Conditions, "PermissionsMissing"); condition != nil {
		return condition.Message
	}
	return ""
}

// SummarizeStatus returns a job's state, the reason of each attempt and the job's counters, in one line.
func SummarizeStatus(j *v1beta2.SparkApplication) string {
	if j.Status.Lifecycle == nil {
		return "no status"
	}
	var attempts []string
	for _, attempt := range j.Status.Attempts {
		summary := attempt.Reason
		if attempt.LogSecret != "" {
			summary += " with its log"
		}
		attempts = append(attempts, summary)
	}
	return fmt.Sprintf("%s %s; %d failures, %d disruptions", j.Status.AppState.State, strings.Join(attempts, ", "),
		j.Status.Lifecycle.Failures, j.Status.Lifecycle.Disruptions)
}

// AwaitSchedule waits until a condition of the ScheduledSparkApplication has the reason.
func (env *Env) AwaitSchedule(name, reason string) *v1beta2.ScheduledSparkApplication {
	env.T.Helper()
	return AwaitObject(env, name, reason, func(s *v1beta2.ScheduledSparkApplication) bool {
		return s.Status.ObservedGeneration == s.Generation &&
			slices.ContainsFunc(s.Status.Conditions, func(c metav1.Condition) bool { return c.Reason == reason })
	})
}

// AwaitNextRun waits until a schedule's last run is another than the one named before, and returns its name.
func (env *Env) AwaitNextRun(name, before string) string {
	env.T.Helper()
	return AwaitObject(
		env, name, "past the run "+before,
		func(s *v1beta2.ScheduledSparkApplication) bool { return s.Status.LastRunName != before },
	).Status.LastRunName
}

// AwaitConnectServer waits until a SparkConnect has the state and the reason. An empty reason matches any.
func (env *Env) AwaitConnectServer(name string, state v1alpha1.State, reason string) *v1alpha1.SparkConnect {
	env.T.Helper()
	return AwaitObject(env, name, fmt.Sprint(state, " ", reason), func(s *v1alpha1.SparkConnect) bool {
		return s.Status.Lifecycle != nil && s.Status.ObservedGeneration == s.Generation && s.Status.State == state &&
			(reason == "" || s.Status.Lifecycle.Reason == reason)
	})
}
