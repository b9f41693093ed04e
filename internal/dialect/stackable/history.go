package stackable

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/spark"
)

// SparkHistoryServer is the kind of that name.
var SparkHistoryServer = &dialect.Kind{
	GroupVersionKind: v1alpha1.GroupVersion.WithKind("SparkHistoryServer"),
	API:              API,
	Plural:           "sparkhistoryservers",
	AccountWord:      "history",
	Makes: []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("Service"), corev1.SchemeGroupVersion.WithKind("ConfigMap"), policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
	},
	OpenFleet: openHistory,
}

const (
	historyContainer = "spark-history"
	historyPort      = 18080
)

// history is one SparkHistoryServer.
type history struct {
	settings *dialect.Settings
	object   *dialect.Object
	spec     v1alpha1.SparkHistoryServerSpec
	decoded  bool
	findings finding.List
	storage  *storage
}

func openHistory(settings *dialect.Settings, object *dialect.Object) dialect.Fleet {
	h := &history{settings: settings, object: object}
	h.spec, h.decoded = dialect.Decode[v1alpha1.SparkHistoryServerSpec](object.Spec, "spec", &h.findings)
	h.Resolve(nil)
	return h
}

// Resolve implements dialect.Referrer.
func (h *history) Resolve(library dialect.Library) {
	if h.storage = newStorage(library, h.settings); h.decoded {
		h.storage.addLogDirectory("spec.logFileDirectory", &h.spec.LogFileDirectory)
	}
}

func (h *history) Plan() *fleet.Plan {
	plan := &fleet.Plan{Findings: slices.Concat(h.findings, h.storage.findings), Fields: map[string]string{}}
	if !h.decoded {
		return plan
	}
	c := &common{findings: &plan.Findings, storage: h.storage, image: imageOf(&h.spec.Image, "spec.image", h.settings, &plan.Findings)}
	c.labels = fleet.Merged(labelsOf(h.object, historyContainer, "history", c.image), map[string]string{v1alpha1.LabelComponent: "node"})
	nodes, name := &h.spec.Nodes, h.object.Name+"-node"
	if len(nodes.RoleGroups) == 0 {
		plan.Findings.Refuse("spec.nodes.roleGroups", "there is no group", "add one, as in {default: {replicas: 1}}")
	}
	cleaners := int32(0)
	for _, group := range slices.Sorted(maps.Keys(nodes.RoleGroups)) {
		field := dialect.Member("spec.nodes.roleGroups", group)
		if len(validation.IsDNS1123Label(group)) > 0 {
			plan.Findings.Refuse(field, "this is not a valid name for a group", "use lower-case letters, digits and '-'")
		}
		merged, _ := dialect.Decode[v1alpha1.HistoryGroup](merge(field, encode(nodes.HistoryRole), encode(nodes.RoleGroups[group]), c.findings), field, c.findings)
		if ptr.Deref(merged.Config.Cleaner, false) {
			if cleaners += ptr.Deref(merged.Replicas, 1); cleaners > 1 {
				plan.Findings.Refuse(field+".config.cleaner", "more than one pod would delete old logs", "make one group with one replica the cleaner")
			}
		}
		plan.Objects = append(plan.Objects, h.group(c, group, field, &merged)...)
		plan.Fields[name+"-"+group] = field + ".podOverrides"
	}

	service := newService(name, c.labels, []corev1.ServicePort{{Name: "http", Port: historyPort, TargetPort: intstr.FromString("http")}})
	service.Spec.Type = serviceType(nodes.RoleConfig.Listener, "spec.nodes.roleConfig", c.findings)
	if plan.Objects = append(plan.Objects, service); ptr.Deref(nodes.RoleConfig.PodDisruptionBudget.Enabled, true) {
		plan.Objects = append(plan.Objects, &policyv1.PodDisruptionBudget{
			TypeMeta: metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"}, ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(c.labels)},
			Spec: policyv1.PodDisruptionBudgetSpec{
				MaxUnavailable: new(intstr.FromInt32(ptr.Deref(nodes.RoleConfig.PodDisruptionBudget.MaxUnavailable, 1))),
				Selector:       &metav1.LabelSelector{MatchLabels: selectorOf(c.labels)},
			},
		})
	}
	override(plan.Objects, h.spec.ObjectOverrides, c.findings)
	warnOfVector(h.spec.VectorAggregatorConfigMapName, c.findings)
	plan.Identity = spark.Identity{OwnAnnotations: h.spec.ServiceAccountAnnotations, AnnotationsField: "spec.serviceAccountAnnotations"}
	plan.Refers = h.spec.LogFileDirectory.S3 != nil
	plan.Fingerprint = dialect.FingerprintOf(h.spec) + " " + fleet.Digest(h.storage.identity())
	return plan
}

func (h *history) group(c *common, group, field string, given *v1alpha1.HistoryGroup) []spark.Object {
	p, name := c.newPod(historyContainer, field, &given.Config.RoleConfig, &given.Overrides, "250m", "512Mi"), h.object.Name+"-node-"+group
	p.template.Labels[v1alpha1.LabelRoleGroup] = group
	p.spread()
	labels, conf := maps.Clone(p.template.Labels), maps.Clone(h.storage.conf)
	conf["spark.history.fs.logDirectory"] = h.storage.logDirectory
	if ptr.Deref(given.Config.Cleaner, false) {
		conf.Set("spark.history.fs.cleaner.enabled", "true", field+".config.cleaner")
	}
	p.addMetrics(conf)
	dialect.AddMap(conf, "", "spec.sparkConf", h.spec.SparkConf)
	p.addDefaults(conf)
	p.files[spark.DefaultsFile] = conf.Text()

	port, total := conf.Port("spark.history.ui.port", historyPort, c.findings), p.memoryMiB()
	if total < leastOverhead {
		c.findings.Refuse(field+".config.resources.memory.limit", "this is too little for the server to start", "give it at least 512Mi")
	}
	fleet.RunClass(&p.container, "org.apache.spark.deploy.history.HistoryServer", "--properties-file", configDir+"/"+spark.DefaultsFile)
	p.container.Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: port}}
	p.container.ReadinessProbe = fleet.Listens(port)
	p.setEnv(
		corev1.EnvVar{Name: "SPARK_HISTORY_OPTS", Value: p.configure(name)}, corev1.EnvVar{Name: "SPARK_DAEMON_CLASSPATH", Value: extraJars},
		corev1.EnvVar{Name: "SPARK_DAEMON_MEMORY", Value: fmt.Sprintf("%dm", max(heapOf(total, jvmFactor), total/2))},
	)
	fleet.RollOn(&p.template, p.files)
	return []spark.Object{
		&corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Data: p.files},
		&appsv1.StatefulSet{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}, ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(labels)},
			Spec: appsv1.StatefulSetSpec{
				Replicas: new(ptr.Deref(given.Replicas, 1)), Selector: &metav1.LabelSelector{MatchLabels: selectorOf(labels)}, Template: p.finish(),
				ServiceName: h.object.Name + "-node", PodManagementPolicy: appsv1.ParallelPodManagement,
			},
		},
	}
}

func (h *history) Stored() (commonv1.ServerStatus, error) {
	return dialect.DecodeStatus[commonv1.ServerStatus](h.object.Status)
}

func (*history) Status(status commonv1.ServerStatus, _ dialect.Moment) (json.RawMessage, error) {
	return json.Marshal(status)
}
