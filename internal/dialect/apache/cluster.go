package apache

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

var (
	autoscalerKind = autoscalingv2.SchemeGroupVersion.WithKind("HorizontalPodAutoscaler")
	budgetKind     = policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget")
)

// SparkCluster is the kind of that name.
var SparkCluster = &dialect.Kind{
	GroupVersionKind: apachev1.GroupVersion.WithKind("SparkCluster"),
	OlderVersions:    []string{apachev1.OlderVersion},
	API:              API,
	Plural:           "sparkclusters",
	AccountWord:      "cluster",
	Predecessor:      dialect.Predecessor{Finalizer: "sparkclusters.spark.apache.org/finalizer"},
	Makes:            []schema.GroupVersionKind{serviceKind, autoscalerKind, budgetKind, policyKind},
	OpenFleet:        func(_ *dialect.Settings, object *dialect.Object) dialect.Fleet { return &cluster{object: object} },
}

// cluster is one SparkCluster. The rest is the state of a call of Plan.
type cluster struct {
	object *dialect.Object

	spec     apachev1.SparkClusterSpec
	conf     spark.Conf
	findings *finding.List
}

const countsField = "spec.clusterTolerations.instanceConfig"

func (c *cluster) Plan() *fleet.Plan {
	plan := &fleet.Plan{KeepsLegacy: true}
	spec, decoded := dialect.Decode[apachev1.SparkClusterSpec](c.object.Spec, "spec", &plan.Findings)
	if !decoded || isSentinel(c.object) {
		return plan
	}
	plan.Suspend, spec.Suspend = spec.Suspend, false
	c.spec, c.findings, c.conf = spec, &plan.Findings, confOf(spec.SparkConf, spec.RuntimeVersions, &plan.Findings)
	c.check()
	c.conf.SetDefault("spark.shuffle.service.enabled", "true")
	// A worker would otherwise hold on to the address of a master's pod that has gone.
	c.conf.SetDefault("spark.worker.preferConfiguredMasterAddress", "true")
	c.conf.Set("spark.kubernetes.namespace", c.object.Namespace, "")

	master, worker := c.master(), c.worker()
	plan.Objects = slices.Concat(master.objects(), worker.objects(), c.guards(worker))
	plan.Fingerprint = dialect.FingerprintOf(spec)
	plan.Identity = spark.Identity{OwnAnnotations: spec.ServiceAccountAnnotations, AnnotationsField: "spec.serviceAccountAnnotations"}
	plan.Fields = map[string]string{master.name(): master.field + ".statefulSetSpec.template", worker.name(): worker.field + ".statefulSetSpec.template"}
	return plan
}

func (c *cluster) check() {
	switch counts := c.spec.ClusterTolerations.InstanceConfig; {
	case min(counts.MinWorkers, counts.InitWorkers, counts.MaxWorkers) < 0:
		c.findings.Refuse(countsField, "a number of workers is below 0", "write 0 or more")
	case counts.MinWorkers > counts.MaxWorkers:
		c.findings.Refuse(countsField+".minWorkers", fmt.Sprintf("%d is above maxWorkers", counts.MinWorkers), "lower it or raise maxWorkers")
	case counts.MinWorkers == 0 && counts.MaxWorkers > 0:
		c.findings.Warn(countsField+".minWorkers", "an autoscaler keeps at least one worker", "write 1")
	}
	if version := c.spec.RuntimeVersions.SparkVersion; version == "" || len(validation.IsValidLabelValue(version)) > 0 {
		c.findings.Refuse(versionField, fmt.Sprintf("%.80q is not a version", version), "write the version of Spark in the image, as in 4.1.2")
	}
	if request := kueue.RequestIn(c.object.Labels); request != nil {
		c.findings.Warn(request.Field, "a cluster does not wait for Kueue", "remove it")
	}
}

func (c *cluster) meta(suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: c.object.Name + suffix, Labels: map[string]string{
		apachev1.LabelOperator: apachev1.OperatorName, apachev1.LabelClusterName: c.object.Name, labelVersion: c.spec.RuntimeVersions.SparkVersion,
	}}
}

// guards returns the workers' network policy, and their disruption budget and autoscaler if they get those.
func (c *cluster) guards(worker *daemon) []spark.Object {
	// A driver fetches large results from its executors.
	drivers := &metav1.LabelSelector{MatchLabels: map[string]string{spark.LabelRole: string(spark.Driver)}}
	own := &metav1.LabelSelector{MatchLabels: map[string]string{apachev1.LabelClusterName: c.object.Name}}
	objects := []spark.Object{
		&networkingv1.NetworkPolicy{TypeMeta: typeOf(policyKind), ObjectMeta: c.meta("-worker"), Spec: admitting(worker.selector(), own, drivers)},
	}
	counts := c.spec.ClusterTolerations.InstanceConfig
	if counts.MinWorkers >= 1 {
		objects = append(objects, &policyv1.PodDisruptionBudget{
			TypeMeta: typeOf(budgetKind), ObjectMeta: c.meta("-worker-pdb"),
			Spec: policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: worker.selector()}},
		})
	}
	const field = "spec.workerSpec.horizontalPodAutoscalerSpec"
	given := c.spec.WorkerSpec.HorizontalPodAutoscalerSpec
	if counts.MinWorkers >= counts.MaxWorkers {
		if given != nil {
			c.findings.Warn(field, "the number of workers is fixed, so this has no effect", "raise maxWorkers above minWorkers")
		}
		return objects
	}
	spec := dialect.DecodeField[autoscalingv2.HorizontalPodAutoscalerSpec](given, field, c.findings)
	if given == nil {
		spec = usualScaling(worker.role)
	}
	spec.MinReplicas, spec.MaxReplicas = new(max(counts.MinWorkers, 1)), counts.MaxWorkers
	spec.ScaleTargetRef = autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: worker.name()}
	return append(objects, &autoscalingv2.HorizontalPodAutoscaler{TypeMeta: typeOf(autoscalerKind), ObjectMeta: c.meta("-worker-hpa"), Spec: spec})
}

func usualScaling(container string) autoscalingv2.HorizontalPodAutoscalerSpec {
	onePodEvery := func(seconds int32) *autoscalingv2.HPAScalingRules {
		return &autoscalingv2.HPAScalingRules{Policies: []autoscalingv2.HPAScalingPolicy{{Type: autoscalingv2.PodsScalingPolicy, Value: 1, PeriodSeconds: seconds}}}
	}
	return autoscalingv2.HorizontalPodAutoscalerSpec{
		Metrics: []autoscalingv2.MetricSpec{{Type: autoscalingv2.ContainerResourceMetricSourceType, ContainerResource: &autoscalingv2.ContainerResourceMetricSource{
			Name: corev1.ResourceCPU, Container: container,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(int32(30))},
		}}},
		Behavior: &autoscalingv2.HorizontalPodAutoscalerBehavior{ScaleUp: onePodEvery(60), ScaleDown: onePodEvery(600)},
	}
}

func (c *cluster) Stored() (commonv1.ServerStatus, error) {
	if isSentinel(c.object) {
		return commonv1.ServerStatus{}, errSentinel
	}
	status, err := dialect.DecodeStatus[apachev1.SparkClusterStatus](c.object.Status)
	return status.ServerStatus, err
}

var clusterStates = map[string]apachev1.State{
	fleet.ReasonReady: apachev1.StateRunningHealthy, lifecycle.ReasonSuspended: apachev1.StateSuspended,
	lifecycle.ReasonInvalidSpec: apachev1.StateFailed, lifecycle.ReasonAdmissionDenied: apachev1.StateSchedulingFailure,
}

func (*cluster) Status(next commonv1.ServerStatus, moment dialect.Moment) (json.RawMessage, error) {
	status, err := dialect.DecodeStatus[apachev1.SparkClusterStatus](moment.Stored)
	if err != nil {
		return nil, err
	}
	h, ready := history{&status.History, moment.Now}, meta.FindStatusCondition(next.Conditions, commonv1.ConditionReady)
	if h.CurrentState.CurrentStateSummary == "" {
		h.enter(apachev1.StateSubmitted, "the cluster has been accepted")
	}
	h.enter(cmp.Or(clusterStates[ready.Reason], apachev1.StateSubmitted), ready.Message)
	status.ServerStatus, h.CurrentAttemptSummary = next, cmp.Or(h.CurrentAttemptSummary, &apachev1.AttemptSummary{})
	return json.Marshal(status)
}
