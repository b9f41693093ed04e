package apache_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/stateful"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func planCluster(name string, patches ...string) *stateful.Plan {
	settings, obj := kinds.DefaultSettings(), plans.NewObject(apache.SparkCluster.Descriptor, patches...)
	obj.Name = name
	return apache.SparkCluster.Plan(settings, obj, apache.SparkCluster.Open(settings, obj), nil)
}

func workers(minWorkers, maxWorkers int) string {
	return fmt.Sprintf(
		"{clusterTolerations: {instanceConfig: {initWorkers: %d, minWorkers: %[1]d, maxWorkers: %d}}}",
		minWorkers,
		maxWorkers,
	)
}

func TestWorkerCountsDecideDisruptionBudgetAndAutoscaler(t *testing.T) {
	const always = "[ServiceAccount/stoker-job-cluster-a Service/a-master-svc StatefulSet/a-master " +
		"Service/a-worker-svc StatefulSet/a-worker NetworkPolicy/a-worker"
	for patch, more := range map[string]string{
		workers(0, 0): "",
		workers(2, 2): " PodDisruptionBudget/a-worker-pdb",
		workers(0, 2): " HorizontalPodAutoscaler/a-worker-hpa",
	} {
		h.Expect(t, patch, fmt.Sprint(plans.KindsAndNames(planCluster("a", patch).Objects)), always+more+"]")
	}
	h.Expect(t, "workers to scale from", *planCluster("a", workers(0, 3)).StatefulSets()[1].Spec.Replicas, 1)
	scaler := plans.Find[*autoscalingv2.HorizontalPodAutoscaler](t, planCluster("a", workers(0, 3)).Objects,
		"a-worker-hpa")
	h.ExpectPhrases(t, plans.ToJSON(scaler.Spec), `"name":"a-worker"`, `"minReplicas":1,"maxReplicas":3`,
		`"averageUtilization":30`, `"periodSeconds":600`)
}

func TestDaemonsGetTheirConfigurationAsTextAndKeepTheirSidecars(t *testing.T) {
	plan := planCluster("a", `{sparkConf: {spark.title: 'a "b" \ $(HOME)', spark.master.ui.port: "9090"},
 masterSpec: {statefulSetSpec: {template: {spec: {terminationGracePeriodSeconds: 9, containers: [{name: s,
     image: i}, {name: master, workingDir: /w}]}}}}}`)
	pod := plans.Find[*appsv1.StatefulSet](t, plan.Objects, "a-master").Spec.Template.Spec
	master := pod.Containers[1]
	h.Expect(
		t,
		"pod",
		fmt.Sprintln(*pod.TerminationGracePeriodSeconds, *pod.AutomountServiceAccountToken, master.WorkingDir, master.Image,
			master.ReadinessProbe.TCPSocket.Port.IntVal),
		"9 false /w apache/spark:4.1.2 9090\n",
	)
	h.ExpectPhrases(t, master.Env[0].Value, `-Dspark.title="a \"b\" \\ $$(HOME)"`,
		`-Dspark.shuffle.service.enabled="true"`)
	h.ExpectPhrases(t, plans.ToJSON(plans.Find[*corev1.Service](t, plan.Objects, "a-master-svc").Spec),
		`"clusterIP":"None"`, `"port":9090`, `"port":7077`, `"port":6066`)
}

func TestClustersAreIsolatedAndDriversCanReachWorkers(t *testing.T) {
	a, b := planCluster("a", workers(1, 2)), planCluster("b", workers(1, 2))
	for _, role := range []string{"master", "worker"} {
		set, service := plans.Find[*appsv1.StatefulSet](t, a.Objects, "a-"+role), plans.Find[*corev1.Service](t,
			a.Objects, "a-"+role+"-svc")
		for _, other := range append(a.StatefulSets(), b.StatefulSets()...) {
			for _, selector := range []map[string]string{set.Spec.Selector.MatchLabels, service.Spec.Selector} {
				h.Expect(
					t,
					set.Name+" selects "+other.Name,
					labels.SelectorFromSet(selector).Matches(labels.Set(other.Spec.Template.Labels)),
					other == set,
				)
			}
		}
	}
	admits := func(pod map[string]string) (isAdmitted bool) {
		for _, peer := range plans.Find[*networkingv1.NetworkPolicy](t, a.Objects, "a-worker").Spec.Ingress[0].From {
			isAdmitted = isAdmitted || h.Must(metav1.LabelSelectorAsSelector(peer.PodSelector)).Matches(labels.Set(pod))
		}
		return isAdmitted
	}
	h.Expect(
		t,
		"a driver, its own master and another's",
		fmt.Sprint(admits(mustPlan(t).Driver.Labels), admits(a.StatefulSets()[0].Spec.Template.Labels),
			admits(b.StatefulSets()[0].Spec.Template.Labels)),
		"true true false",
	)
}

func TestBadClusterIsRefusedByName(t *testing.T) {
	const serviceAccountField = "spec.workerSpec.statefulSetSpec.template.spec.serviceAccountName"
	for patch, field := range map[string]string{
		workers(3, 2):  "spec.clusterTolerations.instanceConfig.minWorkers",
		workers(-1, 2): "spec.clusterTolerations.instanceConfig",

		"{serviceAccountAnnotations: {other: x}}":        `spec.serviceAccountAnnotations["other"]`,
		"{masterSpec: {serviceSpec: {type: NodePort}}}":  "spec.masterSpec.serviceSpec.type",
		"{workerSpec: {statefulSetSpec: {template: 1}}}": "spec.workerSpec.statefulSetSpec.template",

		"{workerSpec: {statefulSetSpec: {template: {spec: {serviceAccountName: stoker-job-x}}}}}": serviceAccountField,
	} {
		plan := planCluster("a", patch)
		plans.ExpectFinding(t, plan.Findings, finding.Error, field)
		h.Expect(t, "objects", len(plan.Objects), 0)
	}
	for _, name := range []string{"1a", "a.b", strings.Repeat("a", 46)} {
		plans.ExpectFinding(t, planCluster(name).Findings, finding.Error, "metadata.name")
	}
}
