package flink

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/spark"
)

// namedAccount returns the account that the spec gives a role, in Flink's order, and the field that does.
func (b *builder) namedAccount(r role) (account, field string) {
	for _, key := range []string{r.kubernetesKey("service-account"), keyAccount} {
		if b.conf.has(key) {
			return b.conf.get(key), b.conf[key].field
		}
	}
	pod := &b.draftOf(r).spec
	return cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount), r.field() + ".podTemplate.spec.serviceAccountName"
}

// chooseAccounts gives a cluster that names no account its own, and TaskManagers that name none the JobManager's.
func (b *builder) chooseAccounts() {
	accounts := &b.settings.Accounts
	var managers string
	for _, r := range []role{jobManager, taskManager} {
		account, field := b.namedAccount(r)
		switch {
		case account != "":
			accounts.CheckName(b.findings, field, b.Namespace, account)
		case r == jobManager && accounts.Generate:
			b.ownAccount = access.AccountName(Deployment.AccountWord, b.Name)
			account = b.ownAccount
			fallthrough
		default:
			b.conf.set(r.kubernetesKey("service-account"), cmp.Or(account, managers), "")
		}
		managers = account
	}
}

// calls returns what the cluster does with the API.
func (b *builder) calls() (features []access.Feature) {
	if !b.isStandalone() {
		features = append(features, access.RunTaskManagers)
		if b.flag(keyHostNetwork, false) {
			features = append(features, access.PublishPorts)
		}
	}
	if b.hasHAMaps() {
		features = append(features, access.KeepHAData)
	}
	return features
}

// withholdToken keeps the cluster's own account from a role that has no use for it, unless its template asks.
func (b *builder) withholdToken(r role, d *draft) {
	idle := !b.hasHAMaps() && (r == taskManager || b.isStandalone())
	if idle && b.ownAccount != "" && b.conf.get(r.kubernetesKey("service-account")) == b.ownAccount && d.spec.AutomountServiceAccountToken == nil {
		d.spec.AutomountServiceAccountToken = new(false)
	}
}

// addIdentity adds the cluster's own account, held to what the spec declares of its TaskManagers.
func (b *builder) addIdentity(objects *Objects, taskManagers *corev1.PodSpec) {
	const field = "spec.serviceAccountAnnotations"
	annotations, accounts := b.Spec.ServiceAccountAnnotations, &b.settings.Accounts
	if objects.Calls = b.calls(); b.ownAccount == "" {
		if len(annotations) > 0 {
			b.findings.Warn(field, "the cluster gets no account of its own, so this has no effect", "annotate the account that it runs under")
		}
		return
	}
	spark.CheckMetadata(b.findings, field, nil, annotations)
	accounts.CheckAnnotations(b.findings, field, b.Namespace, annotations)
	objects.Account = &corev1.ServiceAccount{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
		ObjectMeta: metav1.ObjectMeta{Namespace: b.Namespace, Name: b.ownAccount, Annotations: annotations},
	}

	declared := access.Reach(taskManagers)
	if len(declared) > access.MostDeclarations {
		b.findings.Warn(taskManager.field(),
			fmt.Sprintf("the TaskManagers use %d Secrets, ConfigMaps, claims and the like, so the JobManager is not held to them", len(declared)),
			fmt.Sprintf("use at most %d, which is what an admission policy can check", access.MostDeclarations))
		declared = []string{access.Anything}
	}
	if account := taskManagers.ServiceAccountName; account != b.ownAccount {
		declared = append(declared, "account/"+account)
	}
	objects.Bindings = accounts.Bindings(b.Namespace, b.ownAccount, objects.Calls, append(declared, "owner/"+b.Name))
}

// confidential returns the values that must not be quoted in a status.
func (b *builder) confidential() []string {
	values := confidentialOf(b.own, b.Spec.Job)
	for _, r := range []role{jobManager, taskManager} {
		pod := b.draftOf(r).pod().Spec
		for _, container := range slices.Concat(pod.Containers, pod.InitContainers) {
			for _, variable := range container.Env {
				values.Add(variable.Name, variable.Value)
			}
		}
	}
	return values
}
