package apache

import (
	"fmt"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/stateful"
)

const instanceConfigField = "spec.clusterTolerations.instanceConfig"

// cluster is one SparkCluster, which is a Spark standalone cluster. It implements dialect.StatefulResource.
type cluster struct {
	object *kinds.Object
}

// openCluster returns a SparkCluster. Its spec is decoded only by Plan.
func openCluster(_ *kinds.Settings, object *kinds.Object) dialect.StatefulResource {
	return &cluster{object: object}
}

// clusterBuilder translates the spec of a SparkCluster into objects.
type clusterBuilder struct {
	clusterName string
	spec        apachev1.SparkClusterSpec
	conf        sparkconf.Conf
	findings    *finding.List
}

// Plan implements dialect.StatefulResource.
func (c *cluster) Plan() *stateful.Plan {
	plan := &stateful.Plan{KeepsPreviousOperatorObjects: true}
	spec, isDecoded := decode.JSON[apachev1.SparkClusterSpec](c.object.Spec, "spec", &plan.Findings)
	if !isDecoded || isSentinel(c.object) {
		return plan
	}
	// Suspending a cluster must not change its fingerprint.
	plan.Suspend = spec.Suspend
	spec.Suspend = false

	b := &clusterBuilder{clusterName: c.object.Name, spec: spec, findings: &plan.Findings}
	b.conf = readSparkConf(spec.SparkConf, spec.RuntimeVersions, &plan.Findings)
	b.validate(c.object.Labels)
	b.conf.SetDefault("spark.shuffle.service.enabled", "true")
	// Without this property, a worker keeps using the address of a master pod that has been replaced.
	b.conf.SetDefault("spark.worker.preferConfiguredMasterAddress", "true")
	b.conf.Set("spark.kubernetes.namespace", c.object.Namespace, "")

	master, worker := b.master(), b.worker()
	plan.Objects = []resources.Object{
		master.service(), master.statefulSet(),
		worker.service(), worker.statefulSet(), b.workerNetworkPolicy(worker),
	}
	if spec.ClusterTolerations.InstanceConfig.MinWorkers >= 1 {
		plan.Objects = append(plan.Objects, b.workerDisruptionBudget(worker))
	}
	if autoscaler := b.workerAutoscaler(worker); autoscaler != nil {
		plan.Objects = append(plan.Objects, autoscaler)
	}

	plan.Fingerprint = fingerprint.OfValue(spec)
	plan.Identity = resources.Identity{
		ServiceAccountAnnotations: spec.ServiceAccountAnnotations,
		AnnotationsField:          "spec.serviceAccountAnnotations",
	}
	plan.TemplateFields = map[string]string{
		master.statefulSetName(): master.templateField(),
		worker.statefulSetName(): worker.templateField(),
	}
	return plan
}

func (b *clusterBuilder) validate(clusterLabels map[string]string) {
	counts := b.spec.ClusterTolerations.InstanceConfig
	switch {
	case min(counts.MinWorkers, counts.InitWorkers, counts.MaxWorkers) < 0:
		b.findings.AddError(instanceConfigField, "a number of workers is below 0", "write 0 or more")
	case counts.MinWorkers > counts.MaxWorkers:
		b.findings.AddError(instanceConfigField+".minWorkers", fmt.Sprintf("%d is above maxWorkers", counts.MinWorkers),
			"lower it or raise maxWorkers")
	case counts.MinWorkers == 0 && counts.MaxWorkers > 0:
		b.findings.AddWarning(instanceConfigField+".minWorkers", "an autoscaler keeps at least one worker", "write 1")
	}

	version := b.spec.RuntimeVersions.SparkVersion
	if version == "" || len(validation.IsValidLabelValue(version)) > 0 {
		b.findings.AddError(versionField, fmt.Sprintf("%.80q is not a version", version),
			"write the version of Spark in the image, as in 4.1.2")
	}
	if request := kueue.RequestFromLabels(clusterLabels); request != nil {
		b.findings.AddWarning(request.Field, "a cluster does not wait for Kueue", "remove it")
	}
}

// objectMeta returns the name and the labels for one of the cluster's objects.
func (b *clusterBuilder) objectMeta(nameSuffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: b.clusterName + nameSuffix,
		Labels: map[string]string{
			apachev1.LabelOperator:    apachev1.OperatorName,
			apachev1.LabelClusterName: b.clusterName,
			labelSparkVersion:         b.spec.RuntimeVersions.SparkVersion,
		},
	}
}

// workerNetworkPolicy lets only the cluster's own pods and driver pods connect to the workers. A driver must connect,
// because it fetches large task results from its executors.
func (b *clusterBuilder) workerNetworkPolicy(worker *daemon) *networkingv1.NetworkPolicy {
	clusterPods := map[string]string{apachev1.LabelClusterName: b.clusterName}
	driverPods := map[string]string{resources.LabelRole: string(sparkconf.Driver)}
	return newNetworkPolicy(b.objectMeta("-worker"), worker.selector(), clusterPods, driverPods)
}

func (b *clusterBuilder) workerDisruptionBudget(worker *daemon) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   typeMeta(disruptionBudgetKind),
		ObjectMeta: b.objectMeta("-worker-pdb"),
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(1)),
			Selector:     &metav1.LabelSelector{MatchLabels: worker.selector()},
		},
	}
}

// workerAutoscaler returns the workers' HorizontalPodAutoscaler, or nil if the number of workers is fixed.
func (b *clusterBuilder) workerAutoscaler(worker *daemon) *autoscalingv2.HorizontalPodAutoscaler {
	const field = "spec.workerSpec.horizontalPodAutoscalerSpec"
	raw := b.spec.WorkerSpec.HorizontalPodAutoscalerSpec
	counts := b.spec.ClusterTolerations.InstanceConfig
	if counts.MinWorkers >= counts.MaxWorkers {
		if raw != nil {
			b.findings.AddWarning(field, "the number of workers is fixed, so this has no effect",
				"raise maxWorkers above minWorkers")
		}
		return nil
	}

	spec := defaultAutoscalerSpec(worker.role)
	if raw != nil {
		spec = decode.Optional[autoscalingv2.HorizontalPodAutoscalerSpec](raw, field, b.findings)
	}
	spec.MinReplicas = new(max(counts.MinWorkers, 1))
	spec.MaxReplicas = counts.MaxWorkers
	spec.ScaleTargetRef = autoscalingv2.CrossVersionObjectReference{
		APIVersion: "apps/v1",
		Kind:       "StatefulSet",
		Name:       worker.statefulSetName(),
	}
	return &autoscalingv2.HorizontalPodAutoscaler{
		TypeMeta:   typeMeta(autoscalerKind),
		ObjectMeta: b.objectMeta("-worker-hpa"),
		Spec:       spec,
	}
}

// defaultAutoscalerSpec aims at 30% CPU use. It adds at most one pod a minute, and removes at most one in ten minutes.
func defaultAutoscalerSpec(containerName string) autoscalingv2.HorizontalPodAutoscalerSpec {
	onePodEvery := func(seconds int32) *autoscalingv2.HPAScalingRules {
		policy := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PodsScalingPolicy, Value: 1, PeriodSeconds: seconds}
		return &autoscalingv2.HPAScalingRules{Policies: []autoscalingv2.HPAScalingPolicy{policy}}
	}

	return autoscalingv2.HorizontalPodAutoscalerSpec{
		Metrics: []autoscalingv2.MetricSpec{{
			Type: autoscalingv2.ContainerResourceMetricSourceType,
			ContainerResource: &autoscalingv2.ContainerResourceMetricSource{
				Name:      corev1.ResourceCPU,
				Container: containerName,
				Target: autoscalingv2.MetricTarget{
					Type:               autoscalingv2.UtilizationMetricType,
					AverageUtilization: new(int32(30)),
				},
			},
		}},
		Behavior: &autoscalingv2.HorizontalPodAutoscalerBehavior{ScaleUp: onePodEvery(60), ScaleDown: onePodEvery(600)},
	}
}
