package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/access"
)

// Identity is what a job's accounts follow from, besides those that it names.
type Identity struct {
	access.Accounts
	// OwnAccount is the name that the job's generated account has, if it gets one.
	OwnAccount       string
	OwnAnnotations   map[string]string
	AnnotationsField string
	// GivenAccount is the generated one that a submitter's client has made for this job, which it may therefore name.
	GivenAccount string
}

// namedAccount returns the account that the manifest names for a role, if any.
func (b *builder) namedAccount(name RoleName, role *Role) string {
	account, field := b.conf.Get(name.ServiceAccountKey()), b.conf[name.ServiceAccountKey()].Field
	if account == "" {
		account = cmp.Or(role.Template.Spec.ServiceAccountName, role.Template.Spec.DeprecatedServiceAccount)
		field = role.templateField() + ".spec.serviceAccountName"
	}
	if account == "" && name == Driver {
		account, field = b.job.Identity.Default, "--default-service-account"
	}
	if account != "" {
		b.checkReference(field, account, "service account")
	}
	if identity := &b.job.Identity; account != "" && account != identity.GivenAccount {
		identity.CheckName(b.findings, field, b.job.Namespace, account)
	}
	return account
}

func (b *builder) hasOwnAccount() bool {
	return b.job.Identity.Generate && b.namedAccount(Driver, &b.job.Driver) == ""
}

func (b *builder) driverAccount() string {
	if b.hasOwnAccount() {
		return b.job.Identity.OwnAccount
	}
	return b.namedAccount(Driver, &b.job.Driver)
}

// runAs sets the deprecated field too: Spark replaces an executor's account unless it stands there.
func (d *draft) runAs(account string) {
	d.spec.ServiceAccountName, d.spec.DeprecatedServiceAccount = account, account
}

func (d *draft) withholdToken() {
	d.spec.AutomountServiceAccountToken = cmp.Or(d.spec.AutomountServiceAccountToken, new(false))
}

func (b *builder) addDriverAccount(d *draft) {
	d.runAs(b.driverAccount())
	if b.hasOwnAccount() && len(b.driverCalls()) == 0 {
		d.withholdToken()
	}
}

func (b *builder) addExecutorAccount(t *draft) {
	switch account := b.namedAccount(Executor, t.Role); {
	case account != "":
		t.runAs(account)
	case b.job.Identity.Generate:
		// Spark would pass on only an account that a property names, and else fall back to the default one.
		t.runAs(b.driverAccount())
		if b.hasOwnAccount() {
			t.withholdToken()
		}
	}
}

// identity returns the job's own account and its bindings, if it gets them. The executor is nil for a job without any.
// The bindings of a job that goes through a submitter follow once its id is known.
func (b *builder) identity(executor *corev1.Pod) (*corev1.ServiceAccount, []*rbacv1.RoleBinding) {
	identity := &b.job.Identity
	if !b.hasOwnAccount() {
		if len(identity.OwnAnnotations) > 0 {
			b.findings.Warn(identity.AnnotationsField, "the job gets no account of its own, so this has no effect", "annotate the account that it runs under")
		}
		return nil, nil
	}
	CheckMetadata(b.findings, identity.AnnotationsField, nil, identity.OwnAnnotations)
	identity.CheckAnnotations(b.findings, identity.AnnotationsField, b.job.Namespace, identity.OwnAnnotations)
	if !slices.Contains([]string{"direct", "statefulset", "deployment"}, b.text(keyAllocator, "direct")) {
		b.findings.Warn(b.conf[keyAllocator].Field, "the job's own account may do only what Spark's direct allocator does",
			"name an account if this one does more")
	}

	account := &corev1.ServiceAccount{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"}, ObjectMeta: b.objectMeta(identity.OwnAccount)}
	account.Annotations = identity.OwnAnnotations
	if b.job.Delegation != nil && b.job.Attempt.SparkID == "" {
		return account, nil
	}
	declared := append([]string{"app/" + b.names.appID, "owner/" + b.job.DriverPodName()}, b.executorReach(executor)...)
	bindings := identity.Bindings(b.job.Namespace, account.Name, b.driverCalls(), declared)
	for _, binding := range bindings {
		b.job.Claim(&binding.ObjectMeta)
	}
	return account, bindings
}

// executorReach returns what the job has declared of its executors, and so what its driver may give them.
func (b *builder) executorReach(executor *corev1.Pod) []string {
	if executor == nil {
		return nil
	}
	reach := access.Reach(&executor.Spec)
	for i, thing := range reach {
		switch {
		case !strings.HasPrefix(thing, "claim/"):
		case strings.Contains(thing, "SPARK_EXECUTOR_ID"):
			reach = append(reach, access.AnyClaim)
		case onDemandClaim.MatchString(thing):
			// Their names start with the application's, which its code may change.
			reach[i] = access.OnDemandClaims
		}
	}
	if hadoop := b.conf.Get(keyExecutorHadoopConf); hadoop != "" {
		reach = append(reach, "configmap/"+hadoop)
	}
	slices.Sort(reach)
	if reach = slices.Compact(reach); len(reach) > access.MostDeclarations {
		b.findings.Warn(b.job.Executor.Field,
			fmt.Sprintf("the executors use %d Secrets, ConfigMaps, claims and the like, so the driver is not held to them", len(reach)),
			fmt.Sprintf("use at most %d, which is what an admission policy can check", access.MostDeclarations))
		reach = []string{access.Anything}
	}
	if account := executor.Spec.ServiceAccountName; account != b.job.Identity.OwnAccount {
		reach = append(reach, "account/"+account)
	}
	return reach
}
