//go:build integration

package spark_test

import (
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func withImage(image string) func(*appsv1.StatefulSet) bool {
	return func(set *appsv1.StatefulSet) bool { return set.Spec.Template.Spec.Containers[0].Image == image }
}

func TestClusterIsHealthyOnceReadyAndRollsOutEdits(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(apache.API.Name))
	cluster := env.CreateResource(
		apache.SparkCluster.Descriptor, "a", "{clusterTolerations: {instanceConfig: {maxWorkers: 3}}}",
	)
	env.RunStatefulSet("a-master", testenv.Exists)
	h.ExpectPhrases(t, cluster.AwaitCondition("Ready", "PodsNotReady"), "StatefulSet a-")
	awaitStateHistory(cluster, "Submitted")
	workers := env.RunStatefulSet("a-worker", testenv.Exists)
	awaitStateHistory(cluster, "Submitted RunningHealthy")
	env.AwaitEvent("a", "Ready")

	env.Patch(workers, "{spec: {replicas: 2}}")
	cluster.EditSpec("{sparkConf: {spark.kubernetes.container.image: newer}}")
	env.RunStatefulSet("a-master", withImage("newer"))
	rolled := env.RunStatefulSet("a-worker", withImage("newer"))
	h.Expect(
		t, "the same workers, as many as the autoscaler made", fmt.Sprint(rolled.UID, *rolled.Spec.Replicas),
		fmt.Sprint(workers.UID, 2),
	)
	cluster.AwaitCondition("Ready", "Ready")

	h.ExpectPhrases(
		t,
		cluster.EditSpec("{workerSpec: {statefulSetSpec: {minReadySeconds: -1}}}").AwaitCondition("Stalled", "InvalidSpec"),
		"minReadySeconds",
	)
	h.Expect(
		t, "workers after an edit that the API server refuses", env.RunStatefulSet("a-worker", testenv.Exists).UID,
		workers.UID,
	)

	cluster.EditSpec(
		"{serviceAccountAnnotations: {iam.gke.io/role: r}, " +
			"clusterTolerations: {instanceConfig: {initWorkers: 0, minWorkers: 0, maxWorkers: 0}}," +
			"workerSpec: {statefulSetSpec: {minReadySeconds: null, volumeClaimTemplates: [{metadata: {name: data}, " +
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}}",
	)
	env.AwaitGone(workers)
	env.AwaitGone(&autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: env.Meta("a-worker-hpa")})
	env.AwaitGone(&policyv1.PodDisruptionBudget{ObjectMeta: env.Meta("a-worker-pdb")})
	testenv.AwaitObject(
		env, "stoker-job-cluster-a", "annotated",
		func(a *corev1.ServiceAccount) bool { return a.Annotations["iam.gke.io/role"] == "r" },
	)
	env.RunStatefulSet("a-master", testenv.Exists)
	cluster.AwaitCondition("Ready", "Ready")

	// An operator with other settings writes nothing for a settled cluster.
	env.StartOperator(
		testenv.WithAPI(apache.API.Name), testenv.WithOneWorker,
		func(o *testenv.Operator) { o.Options.Settings.ServiceAccounts.Allowed = nil },
	)
	env.AwaitLog("Starting workers")
	awaitStateHistory(env.CreateResource(apache.SparkCluster.Descriptor, "last", "{suspend: true}"), "Submitted Suspended")
	writes := slices.DeleteFunc(
		env.Operator.Writes(), func(write string) bool { return write == "PUT sparkclusters/last/status" },
	)
	h.Expect(t, "writes of another operator", fmt.Sprint(writes), "[]")

	cluster.EditSpec("{suspend: true}").AwaitCondition("Ready", "Suspended")
	env.AwaitObjectCount("a", 0)
	cluster.EditSpec("{suspend: false}")
	env.RunStatefulSet("a-master", testenv.Exists)
	cluster.AwaitCondition("Ready", "Ready")
}

func TestApachesClusterKeepsItsPodsUntilAnEdit(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	cluster := env.CreateResource(apache.SparkCluster.Descriptor, "a").SetStatus(
		apacheStatus(0, "Submitted RunningHealthy"),
	)
	env.Patch(cluster.Unstructured, "{metadata: {finalizers: [sparkclusters.spark.apache.org/finalizer]}}")
	var sets []*appsv1.StatefulSet
	for _, role := range []string{"master", "worker"} {
		sets = append(sets, env.RunStatefulSet(cluster.CreatePreviousStatefulSet(role).Name, testenv.Exists))
	}
	others := env.CreateFromYAML(
		"{apiVersion: v1, kind: Service, metadata: {name: a-worker-svc}, spec: {ports: [{port: 1}]}}",
	)

	env.StartOperator(testenv.WithAPI(apache.API.Name))
	h.ExpectPhrases(t, cluster.AwaitCondition("Reconciling", "NameTaken"), "a-worker-svc")
	env.Delete(others)
	env.Patch(cluster.Unstructured, "{metadata: {annotations: {woken: x}}}")
	cluster.AwaitStatus("healthy", func(s commonv1.JobStatus) bool {
		return len(s.Conditions) == 1 && s.Conditions[0].Status == metav1.ConditionTrue
	})
	for _, set := range sets {
		now := env.RunStatefulSet(set.Name, withImage("old"))
		h.Expect(t, set.Name, fmt.Sprint(now.UID, now.Generation), fmt.Sprint(set.UID, set.Generation))
	}

	cluster.EditSpec("{sparkConf: {spark.kubernetes.container.image: newer}}")
	h.Expect(
		t, "selector",
		env.RunStatefulSet("a-worker", withImage("newer")).Spec.Selector.MatchLabels["spark.operator/spark-cluster-name"],
		"a",
	)
	env.Delete(cluster.Unstructured)
	env.AwaitGone(cluster.Unstructured)
}
