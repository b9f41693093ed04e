package resources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const generatedServiceAccountField = "spec.generatedServiceAccount"

// Identity describes the ServiceAccount that is generated for a job whose manifest names none.
type Identity struct {
	rbac.ServiceAccounts

	// ServiceAccountName is the name of the generated ServiceAccount.
	ServiceAccountName string
	// BindingPrefix starts the names of its RoleBindings.
	BindingPrefix string
	// ServiceAccountAnnotations go on the generated ServiceAccount.
	ServiceAccountAnnotations map[string]string
	// AnnotationsField is the manifest field that those annotations come from.
	AnnotationsField string
	// Options is the job's spec.generatedServiceAccount.
	Options commonv1.GeneratedServiceAccount
	// Schedule is set for a run of a schedule. All runs share one ServiceAccount, which the schedule owns if this
	// reference has a UID.
	Schedule *metav1.OwnerReference
	// AllowedServiceAccounts are generated ServiceAccounts that the job may name, because the client of a submitter
	// service may have created them for this job.
	AllowedServiceAccounts []string
}

// NewIdentity returns the identity for a job's spec.serviceAccountAnnotations and spec.generatedServiceAccount.
func NewIdentity(annotations map[string]string, options commonv1.GeneratedServiceAccount) Identity {
	return Identity{
		ServiceAccountAnnotations: annotations,
		AnnotationsField:          "spec.serviceAccountAnnotations",
		Options:                   options,
	}
}

// SetServiceAccountName sets the names of the generated ServiceAccount and its RoleBindings. kindInfix is the part of
// these names that identifies the job's kind.
func (i *Identity) SetServiceAccountName(kindInfix, jobName string) {
	i.BindingPrefix = rbac.FullServiceAccountName(kindInfix, jobName)
	switch {
	case i.Options.Name != "":
		i.ServiceAccountName = rbac.SharedServiceAccountPrefix + i.Options.Name
	case i.Schedule != nil:
		i.ServiceAccountName = rbac.ScheduleServiceAccountName(kindInfix, i.Schedule.Name)
	default:
		i.ServiceAccountName = rbac.ServiceAccountName(kindInfix, jobName)
	}
}

// explicitServiceAccount validates and returns the ServiceAccount that the manifest names for a role, or for the
// driver the administrator's default. It returns "" if there is none.
func (b *builder) explicitServiceAccount(role sparkconf.Role, spec *sparkpod.RoleSpec) string {
	identity := &b.job.Identity
	name := b.conf.Get(role.ServiceAccountKey())
	field := b.conf[role.ServiceAccountKey()].Field
	if name == "" {
		name = cmp.Or(spec.Template.Spec.ServiceAccountName, spec.Template.Spec.DeprecatedServiceAccount)
		field = spec.TemplatePath() + ".spec.serviceAccountName"
	}
	if name == "" && role == sparkconf.Driver {
		name = identity.Default
		field = "--default-service-account"
	}
	if name == "" {
		return ""
	}

	b.validateObjectName(field, name, "service account")
	if !slices.Contains(identity.AllowedServiceAccounts, name) {
		identity.CheckName(b.findings, field, b.job.Namespace, name)
	}
	return name
}

func (b *builder) usesGeneratedServiceAccount() bool {
	return b.job.Identity.Generate && b.explicitServiceAccount(sparkconf.Driver, &b.job.Driver) == ""
}

func (b *builder) driverServiceAccount() string {
	if b.usesGeneratedServiceAccount() {
		return b.job.Identity.ServiceAccountName
	}
	return b.explicitServiceAccount(sparkconf.Driver, &b.job.Driver)
}

// disableTokenAutomount keeps the ServiceAccount's token out of a pod, unless the template decides otherwise or an
// injected sidecar needs the token.
func (b *builder) disableTokenAutomount(pod *sparkpod.Builder) {
	annotations := objectmeta.MergeMaps(pod.Meta.Annotations, b.roleAnnotations(pod.Role))
	if !rbac.InjectorNeedsToken(annotations) && pod.Spec.AutomountServiceAccountToken == nil {
		pod.Spec.AutomountServiceAccountToken = new(false)
	}
}

func (b *builder) setDriverServiceAccount(driver *sparkpod.Builder) {
	driver.SetServiceAccount(b.driverServiceAccount())
	if b.usesGeneratedServiceAccount() && len(b.driverFeatures()) == 0 {
		b.disableTokenAutomount(driver)
	}
}

func (b *builder) setExecutorServiceAccount(template *sparkpod.Builder) {
	if name := b.explicitServiceAccount(sparkconf.Executor, template.RoleSpec); name != "" {
		template.SetServiceAccount(name)
		return
	}
	if !b.job.Identity.Generate {
		return
	}

	// Spark passes the driver's ServiceAccount on only if a property names it, and otherwise uses "default".
	template.SetServiceAccount(b.driverServiceAccount())
	if b.usesGeneratedServiceAccount() {
		b.disableTokenAutomount(template)
	}
}

// buildServiceAccountAndBindings returns the generated ServiceAccount and its RoleBindings, or nil if the job gets
// none. executor is nil for a job without executor pods.
func (b *builder) buildServiceAccountAndBindings(executor *corev1.Pod) (*corev1.ServiceAccount, []*rbacv1.RoleBinding) {
	if !b.usesGeneratedServiceAccount() {
		b.warnAboutUnusedIdentity()
		return nil, nil
	}
	b.validateIdentity()
	serviceAccount := b.buildServiceAccount()

	declared := []string{"app/" + b.names.appID, "owner/" + b.job.DriverPodName()}
	declared = append(declared, b.declaredExecutorAccess(executor)...)
	if !rbac.ServiceAccountNamesJob(serviceAccount.Name, b.job.Name) {
		declared = append(declared, "job/"+b.job.Name)
	}

	// The RoleBindings contain the application ID, so they must wait until the submitter service has chosen one.
	if b.job.RemoteSubmit != nil && b.job.Attempt.SparkAppID == "" {
		return serviceAccount, nil
	}

	bindings := b.job.Identity.Bindings(rbac.Grant{
		Namespace:      b.job.Namespace,
		ServiceAccount: serviceAccount.Name,
		BindingPrefix:  b.job.Identity.BindingPrefix,
		Features:       b.driverFeatures(),
		Declarations:   declared,
	})
	for _, binding := range bindings {
		b.job.SetOwnership(&binding.ObjectMeta)
	}
	return serviceAccount, bindings
}

// buildServiceAccount returns the generated ServiceAccount. The job owns it, unless other jobs share it.
func (b *builder) buildServiceAccount() *corev1.ServiceAccount {
	identity := &b.job.Identity
	serviceAccount := &corev1.ServiceAccount{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
		ObjectMeta: b.objectMeta(identity.ServiceAccountName),
	}
	serviceAccount.Annotations = identity.ServiceAccountAnnotations

	isSharedByName := identity.Options.Name != ""
	if !isSharedByName && identity.Schedule == nil {
		return serviceAccount
	}
	serviceAccount.Labels = map[string]string{commonv1.LabelSharedServiceAccount: "true"}
	serviceAccount.OwnerReferences = nil
	if !isSharedByName && identity.Schedule.UID != "" {
		serviceAccount.OwnerReferences = []metav1.OwnerReference{*identity.Schedule}
	}
	return serviceAccount
}

// warnAboutUnusedIdentity warns about settings for a generated ServiceAccount in a job that gets none.
func (b *builder) warnAboutUnusedIdentity() {
	const problem = "the job gets no generated ServiceAccount, so this has no effect"
	identity := &b.job.Identity
	if len(identity.ServiceAccountAnnotations) > 0 {
		b.findings.AddWarning(identity.AnnotationsField, problem, "annotate the ServiceAccount that the job runs under")
	}
	if identity.Options.Name != "" || len(identity.Options.ExecutorAccess) > 0 {
		b.findings.AddWarning(generatedServiceAccountField, problem, "remove it, or name no ServiceAccount")
	}
}

// validateIdentity checks the settings for the generated ServiceAccount, and warns about Spark features that its
// permissions do not cover.
func (b *builder) validateIdentity() {
	identity := &b.job.Identity
	objectmeta.CheckMetadata(b.findings, identity.AnnotationsField, nil, identity.ServiceAccountAnnotations)
	identity.CheckAnnotations(b.findings, identity.AnnotationsField, b.job.Namespace, identity.ServiceAccountAnnotations)

	if !slices.Contains([]string{"direct", "statefulset", "deployment"}, b.conf.GetOr(keyAllocator, "direct")) {
		b.findings.AddWarning(b.conf[keyAllocator].Field,
			"a generated ServiceAccount may do only what Spark's direct allocator does",
			"name a ServiceAccount if this allocator does more")
	}
	if strings.Contains(b.conf.Get("spark.plugins"), ".ExecutorResizePlugin") {
		b.findings.AddWarning(b.conf["spark.plugins"].Field,
			"a generated ServiceAccount may neither read pod metrics nor resize pods, as ExecutorResizePlugin does",
			"name a ServiceAccount that may")
	}

	if name := identity.Options.Name; name != "" && len(validation.IsDNS1123Label(identity.ServiceAccountName)) > 0 {
		maxLength := validation.DNS1123LabelMaxLength - len(rbac.SharedServiceAccountPrefix)
		b.findings.AddError(generatedServiceAccountField+".name",
			fmt.Sprintf("%.80q cannot end the name of a ServiceAccount", name),
			fmt.Sprintf("use at most %d lower-case letters, digits and '-'", maxLength))
	}
	for i, entry := range identity.Options.ExecutorAccess {
		if !rbac.IsValidDeclaration(entry) {
			b.findings.AddError(fmt.Sprintf("%s.executorAccess[%d]", generatedServiceAccountField, i),
				fmt.Sprintf("%.80q names nothing that an executor can reach", entry),
				"write it like secret/db, configmap/tables, claim/data or hostpath:/mnt/data")
		}
	}
}
