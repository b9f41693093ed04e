//go:build integration

package integration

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
	"stoker.dev/stoker/internal/dialect/apache"
)

func withImage(image string) func(*appsv1.StatefulSet) bool {
	return func(set *appsv1.StatefulSet) bool { return set.Spec.Template.Spec.Containers[0].Image == image }
}

// Fault 2.
func TestClusterIsHealthyOnceReadyAndRollsOutEdits(t *testing.T) {
	w := newWorld(t, serving(apache.API))
	cluster := w.put(apache.SparkCluster, "a", "{clusterTolerations: {instanceConfig: {maxWorkers: 3}}}")
	w.bringUp("a-master", exists)
	expectPhrases(t, cluster.holds("Ready", "PodsNotReady"), "StatefulSet a-")
	cluster.awaitHistory("Submitted")
	workers := w.bringUp("a-worker", exists)
	cluster.awaitHistory("Submitted RunningHealthy")
	w.awaitEvent("a", "Ready")

	w.patch(workers, "{spec: {replicas: 2}}")
	cluster.change("{sparkConf: {spark.kubernetes.container.image: newer}}")
	w.bringUp("a-master", withImage("newer"))
	rolled := w.bringUp("a-worker", withImage("newer"))
	expect(t, "the same workers, as many as the autoscaler made", fmt.Sprint(rolled.UID, *rolled.Spec.Replicas), fmt.Sprint(workers.UID, 2))
	cluster.holds("Ready", "Ready")

	expectPhrases(t, cluster.change("{workerSpec: {statefulSetSpec: {minReadySeconds: -1}}}").holds("Stalled", "InvalidSpec"), "minReadySeconds")
	expect(t, "workers after an edit that the API server refuses", w.bringUp("a-worker", exists).UID, workers.UID)

	cluster.change("{serviceAccountAnnotations: {iam.gke.io/role: r}, clusterTolerations: {instanceConfig: {initWorkers: 0, minWorkers: 0, maxWorkers: 0}}," +
		"workerSpec: {statefulSetSpec: {minReadySeconds: null, volumeClaimTemplates: [{metadata: {name: data}, " +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}}")
	w.awaitGone(workers)
	w.awaitGone(&autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: w.meta("a-worker-hpa")})
	w.awaitGone(&policyv1.PodDisruptionBudget{ObjectMeta: w.meta("a-worker-pdb")})
	awaitObject(w, "stoker-job-cluster-a", "annotated", func(a *corev1.ServiceAccount) bool { return a.Annotations["iam.gke.io/role"] == "r" })
	w.bringUp("a-master", exists)
	cluster.holds("Ready", "Ready")

	// Invariants 4 and 9.
	w.start(serving(apache.API), oneWorker, func(o *operator) { o.options.Settings.Accounts.Allowed = nil })
	w.awaitLog("Starting workers")
	w.put(apache.SparkCluster, "last", "{suspend: true}").awaitHistory("Submitted Suspended")
	writes := slices.DeleteFunc(w.operator.written(), func(write string) bool { return write == "PUT sparkclusters/last/status" })
	expect(t, "writes of another operator", fmt.Sprint(writes), "[]")

	cluster.change("{suspend: true}").holds("Ready", "Suspended")
	w.awaitObjects("a", 0)
	cluster.change("{suspend: false}")
	w.bringUp("a-master", exists)
	cluster.holds("Ready", "Ready")
}

func TestApachesClusterKeepsItsPodsUntilAnEdit(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	cluster := w.put(apache.SparkCluster, "a").leave(apachesStatus(0, "Submitted RunningHealthy"))
	w.patch(cluster.Unstructured, "{metadata: {finalizers: [sparkclusters.spark.apache.org/finalizer]}}")
	var sets []*appsv1.StatefulSet
	for _, role := range []string{"master", "worker"} {
		sets = append(sets, w.bringUp(cluster.addLegacySet(role).Name, exists))
	}
	others := w.add("{apiVersion: v1, kind: Service, metadata: {name: a-worker-svc}, spec: {ports: [{port: 1}]}}")

	w.start(serving(apache.API))
	expectPhrases(t, cluster.holds("Reconciling", "NameTaken"), "a-worker-svc")
	w.delete(others)
	w.patch(cluster.Unstructured, "{metadata: {annotations: {woken: x}}}")
	cluster.until("healthy", func(s commonv1.JobStatus) bool {
		return len(s.Conditions) == 1 && s.Conditions[0].Status == metav1.ConditionTrue
	})
	for _, set := range sets {
		now := w.bringUp(set.Name, withImage("old"))
		expect(t, set.Name, fmt.Sprint(now.UID, now.Generation), fmt.Sprint(set.UID, set.Generation))
	}

	cluster.change("{sparkConf: {spark.kubernetes.container.image: newer}}")
	expect(t, "selector", w.bringUp("a-worker", withImage("newer")).Spec.Selector.MatchLabels["spark.operator/spark-cluster-name"], "a")
	w.delete(cluster.Unstructured)
	w.awaitGone(cluster.Unstructured)
}
