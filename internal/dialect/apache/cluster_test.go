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

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/fleet"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func clusterOf(name string, patches ...string) *fleet.Plan {
	settings, o := dialect.DefaultSettings(), plans.Object(apache.SparkCluster, patches...)
	o.Name = name
	return apache.SparkCluster.PlanFleet(settings, o, apache.SparkCluster.OpenFleet(settings, o), nil)
}

func workers(least, most int) string {
	return fmt.Sprintf("{clusterTolerations: {instanceConfig: {initWorkers: %d, minWorkers: %[1]d, maxWorkers: %d}}}", least, most)
}

func TestClusterHasABudgetAndAnAutoscalerByItsNumbers(t *testing.T) {
	const always = "[ServiceAccount/stoker-job-cluster-a Service/a-master-svc StatefulSet/a-master " +
		"Service/a-worker-svc StatefulSet/a-worker NetworkPolicy/a-worker"
	for patch, more := range map[string]string{
		workers(0, 0): "", workers(2, 2): " PodDisruptionBudget/a-worker-pdb", workers(0, 2): " HorizontalPodAutoscaler/a-worker-hpa",
	} {
		h.Expect(t, patch, fmt.Sprint(plans.Listed(clusterOf("a", patch).Objects)), always+more+"]")
	}
	h.Expect(t, "workers to scale from", *clusterOf("a", workers(0, 3)).Sets()[1].Spec.Replicas, 1)
	scaler := plans.Find[*autoscalingv2.HorizontalPodAutoscaler](t, clusterOf("a", workers(0, 3)).Objects, "a-worker-hpa")
	h.ExpectPhrases(t, plans.Text(scaler.Spec), `"name":"a-worker"`, `"minReplicas":1,"maxReplicas":3`, `"averageUtilization":30`, `"periodSeconds":600`)
}

func TestDaemonsGetTheirConfigurationAsTextAndKeepTheirSidecars(t *testing.T) {
	plan := clusterOf("a", `{sparkConf: {spark.title: 'a "b" \ $(HOME)', spark.master.ui.port: "9090"},
 masterSpec: {statefulSetSpec: {template: {spec: {terminationGracePeriodSeconds: 9, containers: [{name: s, image: i}, {name: master, workingDir: /w}]}}}}}`)
	pod := plans.Find[*appsv1.StatefulSet](t, plan.Objects, "a-master").Spec.Template.Spec
	master := pod.Containers[1]
	h.Expect(t, "pod", fmt.Sprintln(*pod.TerminationGracePeriodSeconds, *pod.AutomountServiceAccountToken, master.WorkingDir, master.Image,
		master.ReadinessProbe.TCPSocket.Port.IntVal),
		"9 false /w apache/spark:4.1.2 9090\n")
	h.ExpectPhrases(t, master.Env[0].Value, `-Dspark.title="a \"b\" \\ $$(HOME)"`, `-Dspark.shuffle.service.enabled="true"`)
	h.ExpectPhrases(t, plans.Text(plans.Find[*corev1.Service](t, plan.Objects, "a-master-svc").Spec),
		`"clusterIP":"None"`, `"port":9090`, `"port":7077`, `"port":6066`)
}

// Faults 5 and 6.
func TestTwoClustersStayApartAndWorkersAdmitDrivers(t *testing.T) {
	a, b := clusterOf("a", workers(1, 2)), clusterOf("b", workers(1, 2))
	for _, role := range []string{"master", "worker"} {
		set, service := plans.Find[*appsv1.StatefulSet](t, a.Objects, "a-"+role), plans.Find[*corev1.Service](t, a.Objects, "a-"+role+"-svc")
		for _, other := range append(a.Sets(), b.Sets()...) {
			for _, selector := range []map[string]string{set.Spec.Selector.MatchLabels, service.Spec.Selector} {
				h.Expect(t, set.Name+" selects "+other.Name, labels.SelectorFromSet(selector).Matches(labels.Set(other.Spec.Template.Labels)), other == set)
			}
		}
	}
	admits := func(pod map[string]string) (is bool) {
		for _, peer := range plans.Find[*networkingv1.NetworkPolicy](t, a.Objects, "a-worker").Spec.Ingress[0].From {
			is = is || h.Must(metav1.LabelSelectorAsSelector(peer.PodSelector)).Matches(labels.Set(pod))
		}
		return is
	}
	h.Expect(t, "a driver, its own master and another's", fmt.Sprint(admits(launchOf(t).Driver.Labels), admits(a.Sets()[0].Spec.Template.Labels),
		admits(b.Sets()[0].Spec.Template.Labels)), "true true false")
}

func TestBadClusterIsRefusedByName(t *testing.T) {
	const account = "spec.workerSpec.statefulSetSpec.template.spec.serviceAccountName"
	for patch, field := range map[string]string{
		workers(3, 2): "spec.clusterTolerations.instanceConfig.minWorkers", workers(-1, 2): "spec.clusterTolerations.instanceConfig",

		"{masterSpec: {serviceSpec: {type: NodePort}}}":                                           "spec.masterSpec.serviceSpec.type",
		"{workerSpec: {statefulSetSpec: {template: 1}}}":                                          "spec.workerSpec.statefulSetSpec.template",
		"{workerSpec: {statefulSetSpec: {template: {spec: {serviceAccountName: stoker-job-x}}}}}": account,
		"{serviceAccountAnnotations: {other: x}}":                                                 `spec.serviceAccountAnnotations["other"]`,
	} {
		plan := clusterOf("a", patch)
		plans.ExpectFinding(t, plan.Findings, finding.Error, field)
		h.Expect(t, "objects", len(plan.Objects), 0)
	}
	for _, name := range []string{"1a", "a.b", strings.Repeat("a", 46)} {
		plans.ExpectFinding(t, clusterOf(name).Findings, finding.Error, "metadata.name")
	}
}
