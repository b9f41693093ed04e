//go:build integration

package flink_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

const (
	deletionGuard = "stoker-deletion-guard-count"
	deletionProbe = "stoker-deletion-probe-count"
)

// awaitGarbageCollector waits until the collector has dealt with the deleted resource's dependents.
func awaitGarbageCollector(env *testenv.FlinkEnv) {
	env.AwaitThat("the garbage collector", func() bool { return len(env.Count.Read().Finalizers) == 1 })
}

func awaitDeletionGuard(env *testenv.FlinkEnv) {
	env.AwaitThat("the deletion guard", env.HasDeletionGuard)
}

func expectNothingLeft(env *testenv.FlinkEnv) {
	env.T.Helper()
	env.Count.AwaitGone()
	env.AwaitObjectCount("count", 0)
	env.AwaitGone(&corev1.ConfigMap{ObjectMeta: env.Meta(deletionProbe)})
}

func TestSavepointOnDeletionOutlastsAForegroundDeletion(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testenv.FlinkEnv){
		"set from the start": func(env *testenv.FlinkEnv) {
			env.RunApplication("{serviceAccount: null}", testenv.SpecSavepointOnDeletion)
		},
		"set while the job runs": func(env *testenv.FlinkEnv) {
			env.RunApplication("{serviceAccount: null}")
			env.Count.Edit(testenv.SpecSavepointOnDeletion)
		},
		"on an adopted job": func(env *testenv.FlinkEnv) {
			spec := env.RunUnderPreviousOperator(testenv.SpecSavepointOnDeletion)
			env.Count.HandOverToStoker(h.ApacheStatus(h.ApacheFirstRecord(spec...), testenv.PreviousOperatorJobID))
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.NewFlink(t)
			start(env)
			awaitDeletionGuard(env)
			env.Operator.Stop()
			env.DeleteFlinkDeployment(metav1.DeletePropagationForeground)
			awaitGarbageCollector(env)
			env.StartOperator()
			expectNothingLeft(env)
			env.AwaitEvent("count", "Cleanup", "s3://savepoints/savepoint-")
			env.ExpectStarts("first empty", 1)
		})
	}
}

func TestSessionClusterWithAJobOutlastsAForegroundDeletion(t *testing.T) {
	env := testenv.NewFlink(t)
	job := env.CreateSessionJob("jar")
	job.AwaitRunning(1)
	env.DeleteFlinkDeployment(metav1.DeletePropagationForeground)
	awaitGarbageCollector(env)
	env.Count.AwaitReason("SessionInUse")
	env.AwaitPolls()
	job.Edit(testenv.SpecSecondJob)
	job.AwaitRunning(2)
	job.Remove()
	expectNothingLeft(env)
	env.ExpectStarts("first empty, second", 1)
}

func TestOrphaningDeletionLeavesTheClusterRunning(t *testing.T) {
	t.Parallel()
	for name, spec := range map[string]string{"without a guard": "{}", "with a guard": testenv.SpecSavepointOnDeletion} {
		for stoker, isDown := range map[string]bool{"while Stoker runs": false, "while Stoker is down": true} {
			t.Run(name+" "+stoker, func(t *testing.T) {
				env := testenv.NewFlink(t)
				env.RunApplication(spec)
				if isDown {
					env.Operator.Stop()
				}
				env.DeleteFlinkDeployment(metav1.DeletePropagationOrphan)
				if isDown {
					awaitGarbageCollector(env)
					env.StartOperator()
				}
				env.Count.AwaitGone()
				env.AwaitEvent("count", "Cleanup", "keeps running")
				env.AwaitGone(&corev1.ConfigMap{ObjectMeta: env.Meta(deletionGuard)})
				h.Expect(
					t, "the Deployment's owners and replicas",
					len(env.JobManagerDeployment().OwnerReferences)+int(*env.JobManagerDeployment().Spec.Replicas), 1,
				)

				// A new resource does not start a second job beside it.
				env.Count.Apply(testenv.SpecCluster, testenv.SpecApplication, testenv.SpecCheckpoints).AwaitReason("StateUnknown")
				env.ExpectStarts("first empty", 0)
			})
		}
	}
}

func TestGuardedClusterGoesWithAResourceWhoseFinalizerWasRemoved(t *testing.T) {
	t.Parallel()
	for name, release := range map[string]func(*testenv.FlinkEnv){
		"by hand": func(env *testenv.FlinkEnv) {
			h.Check(env.T, testenv.Cluster.Patch(env.T.Context(), env.Count.Object(),
				h.MergePatch(`{"metadata":{"finalizers":null}}`)))
			env.Count.Remove()
			env.AwaitGone(&corev1.ConfigMap{ObjectMeta: env.Meta(deletionProbe)})
			env.StartOperator()
		},
		"before an uninstall": func(env *testenv.FlinkEnv) {
			administrator := env.User()
			administrator.Namespace = ""
			administrator.Succeeds("release --apis=flink --namespaces="+env.Namespace, "Flink resources released: 1")
			env.AwaitGone(&corev1.ConfigMap{ObjectMeta: env.Meta(deletionGuard)})
			h.Expect(env.T, "the Deployment's owners", len(env.JobManagerDeployment().OwnerReferences), 1)
			env.Count.Remove()
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.NewFlink(t)
			env.Count.Apply(testenv.SpecCluster).AwaitRunning(1)
			awaitDeletionGuard(env)
			env.Operator.Stop()
			release(env)
			expectNothingLeft(env)
		})
	}
}

func TestCleanupTimeoutDoesNotCutASavepointShort(t *testing.T) {
	env := testenv.NewFlink(t, testenv.WithFlinkDefault(testenv.OperatorKeyPrefix+"resource.cleanup.timeout", "60 s"))
	env.RunApplication(testenv.SpecSavepointOnDeletion)
	var isSlow atomic.Bool
	env.InterceptJobManagers(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if isSlow.Load() && strings.Contains(r.URL.Path, "/savepoints/") {
			_, _ = out.Write([]byte(`{"status":{"id":"IN_PROGRESS"}}`))
			return
		}
		if strings.HasSuffix(r.URL.Path, "/stop") {
			isSlow.Store(true)
		}
		next.ServeHTTP(out, r)
	})
	env.Count.Remove()
	env.AwaitThat("the savepoint to be asked for", isSlow.Load)
	env.Operator.ClockOffset.Store(int64(time.Hour))
	h.Expect(t, "reason", env.Count.Await("stalled", testenv.HasCondition("Stalled")).Lifecycle.Reason, "Savepointing")
	isSlow.Store(false)
	expectNothingLeft(env)
	env.AwaitEvent("count", "Cleanup", "s3://savepoints/savepoint-")
}
