package resources

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/rbac"
)

// namedServiceAccount returns the ServiceAccount that the configuration or the pod template gives a component, in
// Flink's order of precedence, and the field that names it. The name is empty if there is none.
func (b *builder) namedServiceAccount(c component) (name, field string) {
	for _, key := range []string{c.serviceAccountKey(), flinkconfig.KeyServiceAccount} {
		if b.config.Has(key) {
			return b.config.Get(key), b.config[key].Field
		}
	}
	pod := b.podFromTemplates(c).spec
	name = cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount)
	return name, c.field() + ".podTemplate.spec.serviceAccountName"
}

// chooseServiceAccounts generates a ServiceAccount for a JobManager that names none, if the install allows that.
// TaskManagers that name none get the JobManager's.
func (b *builder) chooseServiceAccounts() {
	policy := &b.settings.ServiceAccounts

	jobManagerName, field := b.namedServiceAccount(jobManager)
	if jobManagerName != "" {
		policy.CheckName(b.findings, field, b.owner.Namespace, jobManagerName)
	} else if policy.Generate {
		jobManagerName = rbac.ServiceAccountName(flinkkinds.Deployment.ServiceAccountInfix, b.owner.Name)
		b.generatedServiceAccount = jobManagerName
		b.config.Set(jobManager.serviceAccountKey(), jobManagerName, "")
	}

	if name, field := b.namedServiceAccount(taskManager); name != "" {
		policy.CheckName(b.findings, field, b.owner.Namespace, name)
	} else {
		b.config.Set(taskManager.serviceAccountKey(), jobManagerName, "")
	}
}

// rbacFeatures returns what the cluster does with the Kubernetes API.
func (b *builder) rbacFeatures() []rbac.Feature {
	var features []rbac.Feature
	if !b.isStandalone() {
		features = append(features, rbac.RunTaskManagers)
		if b.usesHostNetwork() {
			features = append(features, rbac.PublishHostPorts)
		}
	}
	if b.config.HasKubernetesHA() {
		features = append(features, rbac.StoreHAData)
	}
	return features
}

// disableUnusedToken keeps the token of the generated ServiceAccount from a pod that has no use for the token, unless
// the pod's template sets automountServiceAccountToken itself.
func (b *builder) disableUnusedToken(c component, pod *flinkPod) {
	isNativeJobManager := c == jobManager && !b.isStandalone()
	if isNativeJobManager || b.config.HasKubernetesHA() {
		return
	}
	if rbac.InjectorNeedsToken(mergeMaps(pod.meta.Annotations, b.componentAnnotations(c))) {
		return
	}
	usesGenerated := b.generatedServiceAccount != "" && b.config.Get(c.serviceAccountKey()) == b.generatedServiceAccount
	if usesGenerated && pod.spec.AutomountServiceAccountToken == nil {
		pod.spec.AutomountServiceAccountToken = new(false)
	}
}

// addServiceAccount adds the generated ServiceAccount and its RoleBindings. The bindings record what the TaskManagers'
// pod declares, and the admission policy holds the pods that the JobManager creates to that record.
func (b *builder) addServiceAccount(objects *Objects, taskManagerPod *corev1.PodTemplateSpec) {
	const field = "spec.serviceAccountAnnotations"
	objects.RBACFeatures = b.rbacFeatures()
	name := b.generatedServiceAccount
	annotations := b.spec.ServiceAccountAnnotations
	if name == "" {
		if len(annotations) > 0 {
			b.findings.AddWarning(field, "the cluster gets no generated ServiceAccount, so this has no effect",
				"annotate the ServiceAccount that it runs under")
		}
		return
	}

	policy := &b.settings.ServiceAccounts
	objectmeta.CheckMetadata(b.findings, field, nil, annotations)
	policy.CheckAnnotations(b.findings, field, b.owner.Namespace, annotations)
	objects.ServiceAccount = &corev1.ServiceAccount{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
		ObjectMeta: metav1.ObjectMeta{Namespace: b.owner.Namespace, Name: name, Annotations: annotations},
	}

	rbac.CheckDeclarationLimits(b.findings, taskManager.field(), &taskManagerPod.Spec)
	declared := rbac.DeclarationsOf(&taskManagerPod.Spec)
	if other := taskManagerPod.Spec.ServiceAccountName; other != name {
		declared = append(declared, "account/"+other)
	}
	objects.Bindings = policy.Bindings(rbac.Grant{
		Namespace:      b.owner.Namespace,
		ServiceAccount: name,
		BindingPrefix:  name,
		Features:       objects.RBACFeatures,
		Declarations:   append(declared, "owner/"+b.owner.Name),
	})

	if !b.isStandalone() {
		pod := taskManagerPod.DeepCopy()
		pod.Namespace = b.owner.Namespace
		pod.Name = b.owner.Name + "-taskmanager-0-0"
		objects.SampleTaskManagerPod = &corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
	}
}
