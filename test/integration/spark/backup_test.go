//go:build integration

package spark_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func awaitAdopted(env *testenv.Env, name string) {
	env.T.Helper()
	h.Eventually(env.T, func() error {
		if left := env.OwnerlessObjects(name); len(left) > 0 {
			return fmt.Errorf("%v have no owner", left)
		}
		return nil
	})
}

// backUpAndDestroy stops the operator, backs up a resource and its objects, and deletes them all. The resource is the
// last item of the backup.
func backUpAndDestroy(env *testenv.Env, resource *unstructured.Unstructured) []unstructured.Unstructured {
	env.T.Helper()
	env.Operator.Stop()
	h.Check(env.T, testenv.Cluster.Get(env.T.Context(), client.ObjectKeyFromObject(resource), resource))
	backup := append(env.BackUp(resource.GetName()), *resource.DeepCopy())
	env.DeleteAndAwait(resource, metav1.DeletePropagationBackground)
	for _, object := range backup {
		if object.GetKind() == "Pod" {
			h.Check(env.T, client.IgnoreNotFound(testenv.Cluster.Patch(env.T.Context(), object.DeepCopy(),
				h.MergePatch(`{"metadata":{"finalizers":null}}`))))
		}
	}
	for _, object := range backup {
		env.AwaitGone(&object)
	}
	return backup
}

func restoreStatus(env *testenv.Env, saved unstructured.Unstructured) {
	env.T.Helper()
	patch := h.Must(json.Marshal(map[string]any{"status": saved.Object["status"]}))
	h.Check(
		env.T,
		testenv.Cluster.Status().Patch(env.T.Context(), saved.DeepCopy(), client.RawPatch(types.MergePatchType, patch)),
	)
}

func driverNames(env *testenv.Env) (names []string) {
	var pods corev1.PodList
	env.List(&pods, client.MatchingLabels{"spark-role": "driver"})
	for _, pod := range pods.Items {
		names = append(names, pod.Name)
	}
	return names
}

func TestRestoredJobAdoptsEveryKindOfObject(t *testing.T) {
	t.Parallel()
	for _, withStatus := range []bool{false, true} {
		env := testenv.NewIdle(t)
		env.DefaultOption = withIngresses
		env.StartOperator()
		env.CreateExecutor(
			env.RunJob("pi", "{driverPodDisruptionBudget: true, sparkConf: {spark.authenticate: 'true'}, "+furtherPort+"}"),
			1,
		)
		env.CreateJob("claims", "{sparkConf: "+onDemandClaim("driver")+"}")
		env.AwaitDriver("claims", 1)
		for _, name := range []string{"pi", "claims"} {
			backup := backUpAndDestroy(env, h.RawJob(env.Namespace, name))
			env.Restore(backup)
			if withStatus {
				restoreStatus(env, backup[len(backup)-1])
			}
		}
		env.StartOperator()
		awaitAdopted(env, "pi")
		awaitAdopted(env, "claims")
		driver := testenv.AwaitObject(
			env, "pi-driver", "given the finalizer", func(pod *corev1.Pod) bool { return len(pod.Finalizers) == 1 },
		)
		env.ExitPod(driver, 0)
		ended := env.AwaitState("pi", "COMPLETED")
		h.Expect(t, "attempts and executions", fmt.Sprint(len(ended.Status.Attempts), ended.Status.ExecutionAttempts), "1 1")
		h.Expect(t, "drivers that were created after the restore", env.Operator.PodsCreated(), 0)
		env.AwaitEvent("pi", "SparkApplicationRecovered", "attempt 1")
		env.Delete(ended)
		env.AwaitObjectCount("pi", 1)
	}
}

const retriedByApache = "{applicationTolerations: {resourceRetainPolicy: Always, " +
	"restartConfig: {restartPolicy: OnFailure, restartBackoffMillis: 0}}}"

// Apache's drivers have a name for each attempt, so no name stands in the way of a second one.
func TestApachesJobInItsSecondAttemptGetsNoSecondDriver(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*testenv.Env, testenv.Resource){
		"restore without status": func(env *testenv.Env, job testenv.Resource) {
			env.Restore(backUpAndDestroy(env, job.Unstructured))
		},
		"restore with status": func(env *testenv.Env, job testenv.Resource) {
			backup := backUpAndDestroy(env, job.Unstructured)
			env.Restore(backup)
			restoreStatus(env, backup[len(backup)-1])
		},
		"orphaning deletion": func(env *testenv.Env, job testenv.Resource) {
			env.DeleteAndAwait(job.Unstructured, metav1.DeletePropagationOrphan)
			env.CreateResource(apache.SparkApplication.Descriptor, "pi", retriedByApache)
		},
		"lost status": func(env *testenv.Env, job testenv.Resource) { env.RemoveStatus(job.Unstructured) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := testenv.NewIdle(t)
			env.DefaultOption = testenv.WithAPI(apache.API.Name)
			env.StartOperator()
			job := env.CreateResource(apache.SparkApplication.Descriptor, "pi", retriedByApache)
			env.ExitPod(job.AwaitLaunch(1), 1)
			env.RunPod(job.AwaitLaunch(2))
			job.AwaitStatus("running", func(s commonv1.JobStatus) bool { return s.Lifecycle.Phase == commonv1.PhaseRunning })
			lose(env, job)
			env.StartOperator()
			driver := testenv.AwaitObject(env, "pi-1-driver", "there", testenv.Exists[*corev1.Pod])
			job.AwaitStatus("following that driver", func(s commonv1.JobStatus) bool {
				return len(s.Attempts) > 0 && s.Attempts[len(s.Attempts)-1].DriverUID == driver.UID
			})
			awaitAdopted(env, "pi")
			env.ExitPod(driver, 0)
			job.AwaitCondition("Complete", "Succeeded")
			h.Expect(t, "drivers", fmt.Sprint(driverNames(env), env.Operator.PodsCreated()), "[pi-1-driver] 0")
		})
	}
}

func TestDriverThatIsRestoredLateIsDeleted(t *testing.T) {
	env := testenv.New(t)
	env.RunJob("pi", "{}")
	backup := env.BackUp("pi")
	driver := env.AwaitDriver("pi", 1)
	env.ExitPod(driver, 0)
	env.AwaitState("pi", "COMPLETED")
	env.Delete(driver)
	env.AwaitGone(driver)

	env.Restore(
		slices.DeleteFunc(backup, func(object unstructured.Unstructured) bool { return object.GetKind() != "Pod" }),
	)
	env.AwaitGone(&corev1.Pod{ObjectMeta: env.Meta("pi-driver")})
	env.ExpectStates("pi", "SUBMITTED", "RUNNING", "COMPLETED")
}

func TestOrphanedJobThatHasSucceededRunsAgainOnlyIfItIsEdited(t *testing.T) {
	env := testenv.New(t)
	env.ExitPod(env.RunJob("pi", "{}"), 0)
	env.DeleteAndAwait(env.AwaitState("pi", "COMPLETED"), metav1.DeletePropagationOrphan)
	env.CreateJob("pi", "{}")
	env.AwaitEvent("pi", "SparkApplicationRecovered")
	awaitAdopted(env, "pi")
	h.Expect(t, "drivers", env.Operator.PodsCreated(), 1)

	env.DeleteAndAwait(env.AwaitState("pi", "COMPLETED"), metav1.DeletePropagationOrphan)
	env.CreateJob("pi", "{arguments: [other]}")
	h.ExpectPhrases(t, fmt.Sprint(env.AwaitDriver("pi", 2).Spec.Containers[0].Args), "other")
}

func TestRestoredObjectsWithoutTheirDriverMakeWayForANewAttempt(t *testing.T) {
	env := testenv.New(t)
	env.RunJob("pi", "{}")
	env.Restore(
		slices.DeleteFunc(
			backUpAndDestroy(env, h.RawJob(env.Namespace, "pi")),
			func(object unstructured.Unstructured) bool { return object.GetKind() == "Pod" },
		),
	)
	env.StartOperator()
	driver := env.AwaitDriver("pi", 2)
	env.AwaitObjectCount("pi", testenv.ObjectsAtLaunch)
	awaitAdopted(env, "pi")
	actor := env.NewDriverClient(driver)
	h.Eventually(t, func() error { return actor.DryRunCreate(actor.Executor("{}")) })
}

func TestRestoredScheduleWaitsForItsActiveRun(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	schedule := h.RawSchedule(env.Namespace, "nightly", "{schedule: '@every 1s', concurrencyPolicy: Forbid}")
	env.Create(schedule.DeepCopy())
	h.Eventually(t, func() error {
		if len(env.Names()) == 0 {
			return errors.New("the schedule has no run")
		}
		return nil
	})
	run := env.Names()[0]
	account := env.AwaitDriver(run, 1).Spec.ServiceAccountName
	h.Expect(t, "the runs' ServiceAccount", account, "stoker-job-kubeflow-nightly-runs")
	env.DeleteAndAwait(schedule.DeepCopy(), metav1.DeletePropagationOrphan)
	env.Create(schedule)
	env.Await(run, "adopted", func(j *v1beta2.SparkApplication) bool {
		return len(j.OwnerReferences) == 1 && j.OwnerReferences[0].UID == schedule.GetUID()
	})
	h.Eventually(t, func() error {
		env.Get("nightly", schedule)
		if !strings.Contains(fmt.Sprint(schedule.Object["status"]), "RunIsActive") {
			return fmt.Errorf("the schedule does not wait: %v", schedule.Object["status"])
		}
		return nil
	})
	h.Expect(t, "runs", len(env.Names()), 1)

	env.ExitPod(env.AwaitDriver(run, 1), 0)
	testenv.AwaitObject(env, account, "the new schedule's", func(a *corev1.ServiceAccount) bool {
		return len(a.OwnerReferences) == 1 && a.OwnerReferences[0].UID == schedule.GetUID()
	})
	h.Expect(t, "the next run's ServiceAccount", env.AwaitDriver(env.Names()[1], 1).Spec.ServiceAccountName, account)
}

func TestOrphanedServersAreAdopted(t *testing.T) {
	t.Parallel()
	for kind, spec := range map[*kinds.Descriptor]string{
		apache.SparkCluster.Descriptor:          "{clusterTolerations: {instanceConfig: {maxWorkers: 3}}}",
		stackable.SparkHistoryServer.Descriptor: "{}",
	} {
		env := testenv.NewIdle(t)
		env.StartOperator(testenv.WithAPI(kind.API.Name))
		server := env.CreateResource(kind, "server", spec)
		server.AwaitStatus("seen", func(commonv1.JobStatus) bool { return true })
		sets := slices.DeleteFunc(
			env.BackUp("server"),
			func(object unstructured.Unstructured) bool { return object.GetKind() != "StatefulSet" },
		)
		env.DeleteAndAwait(server.Unstructured, metav1.DeletePropagationOrphan)
		server = env.CreateResource(kind, "server", spec)
		awaitAdopted(env, "server")
		for _, set := range sets {
			testenv.AwaitObject(env, set.GetName(), "the same", func(now *appsv1.StatefulSet) bool {
				return now.UID == set.GetUID() && metav1.IsControlledBy(now, server)
			})
		}
		h.Expect(t, "has StatefulSets", len(sets) > 0, true)
	}
}
