package stackable

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/stateful"
)

const (
	historyContainer = "spark-history"
	historyPort      = 18080

	roleGroupsField = "spec.nodes.roleGroups"
)

// historyServer is one decoded SparkHistoryServer. It implements dialect.StatefulResource and kinds.Referrer.
type historyServer struct {
	settings       *kinds.Settings
	object         *kinds.Object
	spec           v1alpha1.SparkHistoryServerSpec
	isDecoded      bool
	decodeFindings finding.List
	storage        *storageConfig
}

// openHistoryServer decodes a SparkHistoryServer.
func openHistoryServer(settings *kinds.Settings, object *kinds.Object) dialect.StatefulResource {
	h := &historyServer{settings: settings, object: object}
	h.spec, h.isDecoded = decode.JSON[v1alpha1.SparkHistoryServerSpec](object.Spec, "spec", &h.decodeFindings)
	h.Resolve(nil)
	return h
}

// Resolve implements kinds.Referrer.
func (h *historyServer) Resolve(resolver kinds.Resolver) {
	h.storage = newStorageConfig(resolver, h.settings)
	if h.isDecoded {
		h.storage.addEventLogDir("spec.logFileDirectory", &h.spec.LogFileDirectory)
	}
}

// roleName returns the name of the objects that all role groups share. The only role of this kind is called node.
func (h *historyServer) roleName() string { return h.object.Name + "-node" }

// roleGroupName returns the name of a role group's StatefulSet and ConfigMap.
func (h *historyServer) roleGroupName(group string) string { return h.roleName() + "-" + group }

// Plan implements dialect.StatefulResource.
func (h *historyServer) Plan() *stateful.Plan {
	plan := &stateful.Plan{
		Findings:       slices.Concat(h.decodeFindings, h.storage.findings),
		TemplateFields: map[string]string{},
	}
	if !h.isDecoded {
		return plan
	}
	findings := &plan.Findings
	image := resolveImage(&h.spec.Image, "spec.image", h.settings, findings)
	labels := recommendedLabels(h.object, historyContainer, "history", image)
	labels[v1alpha1.LabelComponent] = "node"
	inputs := &podInputs{findings: findings, settings: h.settings, image: image, storage: h.storage, labels: labels}
	h.addRoleGroups(plan, inputs)

	roleConfig := &h.spec.Nodes.RoleConfig
	port := corev1.ServicePort{Name: "http", Port: historyPort, TargetPort: intstr.FromString("http")}
	service := newService(h.roleName(), labels, []corev1.ServicePort{port})
	service.Spec.Type = serviceTypeOfListener(roleConfig.Listener, "spec.nodes.roleConfig", findings)
	plan.Objects = append(plan.Objects, service)
	if ptr.Deref(roleConfig.PodDisruptionBudget.Enabled, true) {
		plan.Objects = append(plan.Objects, h.disruptionBudget(labels))
	}
	applyObjectOverrides(plan.Objects, h.spec.ObjectOverrides, findings)
	warnOfVectorAggregator(h.spec.VectorAggregatorConfigMapName, findings)

	plan.Identity = resources.Identity{
		ServiceAccountAnnotations: h.spec.ServiceAccountAnnotations,
		AnnotationsField:          "spec.serviceAccountAnnotations",
	}
	plan.HasReferences = h.spec.LogFileDirectory.S3 != nil
	plan.Fingerprint = fingerprint.OfValue(h.spec) + " " + stateful.Digest(h.storage.fingerprintInputs())
	return plan
}

// addRoleGroups adds a ConfigMap and a StatefulSet to the plan for each role group. A group inherits the role's fields.
func (h *historyServer) addRoleGroups(plan *stateful.Plan, inputs *podInputs) {
	nodes := &h.spec.Nodes
	findings := inputs.findings
	if len(nodes.RoleGroups) == 0 {
		findings.AddError(roleGroupsField, "there is no group", "add one, as in {default: {replicas: 1}}")
	}

	var cleanerPods int32
	for _, group := range slices.Sorted(maps.Keys(nodes.RoleGroups)) {
		field := fieldpath.Child(roleGroupsField, group)
		if len(validation.IsDNS1123Label(group)) > 0 {
			findings.AddError(field, "this is not a valid name for a group", "use lower-case letters, digits and '-'")
		}
		merged := mergeJSON(field, encode(nodes.HistoryRole), encode(nodes.RoleGroups[group]), findings)
		spec, _ := decode.JSON[v1alpha1.HistoryGroup](merged, field, findings)

		if ptr.Deref(spec.Config.Cleaner, false) {
			cleanerPods += ptr.Deref(spec.Replicas, 1)
			if cleanerPods > 1 {
				findings.AddError(field+".config.cleaner", "more than one pod would delete old logs",
					"make one group with one replica the cleaner")
			}
		}
		plan.Objects = append(plan.Objects, h.roleGroupObjects(inputs, group, field, &spec)...)
		plan.TemplateFields[h.roleGroupName(group)] = field + ".podOverrides"
	}
}

// roleGroupObjects returns the ConfigMap and the StatefulSet of one role group.
func (h *historyServer) roleGroupObjects(
	inputs *podInputs, group, field string, spec *v1alpha1.HistoryGroup,
) []resources.Object {
	name := h.roleGroupName(group)
	defaults := defaultResources{cpuRequest: "250m", memory: "512Mi"}
	p := inputs.newPodBuilder(historyContainer, field, &spec.Config.RoleConfig, &spec.Overrides, defaults)
	p.template.Labels[v1alpha1.LabelRoleGroup] = group
	p.addDefaultAntiAffinity()
	labels := maps.Clone(p.template.Labels)

	conf := maps.Clone(h.storage.conf)
	conf["spark.history.fs.logDirectory"] = h.storage.eventLogDir
	if ptr.Deref(spec.Config.Cleaner, false) {
		conf.Set("spark.history.fs.cleaner.enabled", "true", field+".config.cleaner")
	}
	p.addMetricsProperties(conf)
	dialect.SetProperties(conf, "", "spec.sparkConf", h.spec.SparkConf)
	p.addSparkDefaults(conf)
	p.runHistoryServer(name, conf)

	configMap := &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Data:       p.configFiles,
	}
	statefulSet := &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: maps.Clone(labels)},
		Spec: appsv1.StatefulSetSpec{
			Replicas:            new(ptr.Deref(spec.Replicas, 1)),
			Selector:            &metav1.LabelSelector{MatchLabels: selectorLabels(labels)},
			Template:            p.buildTemplate(),
			ServiceName:         h.roleName(),
			PodManagementPolicy: appsv1.ParallelPodManagement,
		},
	}
	return []resources.Object{configMap, statefulSet}
}

// runHistoryServer makes the pod's container run Spark's history server with the given properties.
func (p *podBuilder) runHistoryServer(configMapName string, conf sparkconf.Conf) {
	p.configFiles[sparkconf.DefaultsFile] = conf.Text()
	port := conf.Port("spark.history.ui.port", historyPort, p.findings)
	limit := p.memoryLimitMiB()
	if limit < minOverheadMiB {
		p.findings.AddError(p.memoryLimitField(), "this is too little for the server to start", "give it at least 512Mi")
	}

	stateful.SetSparkClassCommand(&p.container, "org.apache.spark.deploy.history.HistoryServer",
		"--properties-file", configDir+"/"+sparkconf.DefaultsFile)
	p.container.Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: port}}
	p.container.ReadinessProbe = stateful.TCPProbe(port)
	p.addConfigFiles(configMapName)

	jvmOptions := slices.Concat(p.jvmOptions, p.overrides.JVMArgumentOverrides.Add)
	heap := max(heapMiB(limit, jvmOverheadFactor), limit/2)
	p.setEnv(
		corev1.EnvVar{Name: "SPARK_HISTORY_OPTS", Value: strings.Join(jvmOptions, " ")},
		corev1.EnvVar{Name: "SPARK_DAEMON_CLASSPATH", Value: extraJars},
		corev1.EnvVar{Name: "SPARK_DAEMON_MEMORY", Value: formatMiB(heap)},
	)
	stateful.RestartPodsOnChange(&p.template, p.configFiles)
}

func (h *historyServer) disruptionBudget(labels map[string]string) *policyv1.PodDisruptionBudget {
	maxUnavailable := ptr.Deref(h.spec.Nodes.RoleConfig.PodDisruptionBudget.MaxUnavailable, 1)
	return &policyv1.PodDisruptionBudget{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
		ObjectMeta: metav1.ObjectMeta{Name: h.roleName(), Labels: maps.Clone(labels)},
		Spec: policyv1.PodDisruptionBudgetSpec{
			MaxUnavailable: new(intstr.FromInt32(maxUnavailable)),
			Selector:       &metav1.LabelSelector{MatchLabels: selectorLabels(labels)},
		},
	}
}

// ReadStatus implements dialect.StatefulResource.
func (h *historyServer) ReadStatus() (commonv1.ServerStatus, error) {
	return dialect.DecodeStatus[commonv1.ServerStatus](h.object.Status)
}

// EncodeStatus implements dialect.StatefulResource.
func (*historyServer) EncodeStatus(status commonv1.ServerStatus, _ dialect.StatusContext) (json.RawMessage, error) {
	return json.Marshal(status)
}
