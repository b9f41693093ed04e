package rbac

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// This file recognizes what other controllers and webhooks attach to a ServiceAccount or to its pods: pull secrets,
// cloud identities and sidecars.

// OpenShift gives each ServiceAccount its own pull secret for the internal registry, soon after the ServiceAccount is
// created. The secret's name has the ServiceAccount's name, shortened if it is long, before this infix.
const (
	openShiftPullSecretInfix = "-dockercfg-"
	// unshortenedNameLength is how much of the ServiceAccount's name is compared.
	unshortenedNameLength = 32
)

// isOwnPullSecret reports whether OpenShift created the pull secret for this ServiceAccount.
func isOwnPullSecret(serviceAccount *corev1.ServiceAccount, secret corev1.LocalObjectReference) bool {
	ownerName, _, isFromOpenShift := strings.Cut(secret.Name, openShiftPullSecretInfix)
	return isFromOpenShift && strings.HasPrefix(serviceAccount.Name, truncate(ownerName, unshortenedNameLength))
}

func hasOwnPullSecret(serviceAccount *corev1.ServiceAccount) bool {
	return slices.ContainsFunc(serviceAccount.ImagePullSecrets, func(secret corev1.LocalObjectReference) bool {
		return isOwnPullSecret(serviceAccount, secret)
	})
}

// InheritedPullSecrets returns the pull secrets that a generated ServiceAccount copies from the namespace's default
// ServiceAccount.
func InheritedPullSecrets(namespaceDefault *corev1.ServiceAccount) []corev1.LocalObjectReference {
	secrets := slices.Clone(namespaceDefault.ImagePullSecrets)
	return slices.DeleteFunc(secrets, func(secret corev1.LocalObjectReference) bool {
		return isOwnPullSecret(namespaceDefault, secret)
	})
}

// LacksOwnPullSecret reports whether a ServiceAccount still waits for its own pull secret. It does if the namespace's
// default ServiceAccount has got one, and this ServiceAccount has not.
func LacksOwnPullSecret(serviceAccount, namespaceDefault *corev1.ServiceAccount) bool {
	return hasOwnPullSecret(namespaceDefault) && !hasOwnPullSecret(serviceAccount)
}

// cloudIdentityAnnotations holds patterns of the annotations that give a ServiceAccount a cloud role.
var cloudIdentityAnnotations = []string{"eks.amazonaws.com/*", "iam.gke.io/*", "azure.workload.identity/*"}

// CloudIdentity returns the cloud role that a cloud provider's webhook will put into the environment of a pod with
// this ServiceAccount and these labels. It returns "" if there is none.
func CloudIdentity(serviceAccount *corev1.ServiceAccount, podLabels map[string]string) string {
	if podLabels["azure.workload.identity/use"] == "true" {
		return serviceAccount.Annotations["azure.workload.identity/client-id"]
	}
	return serviceAccount.Annotations["eks.amazonaws.com/role-arn"]
}

// HasCloudIdentity reports whether a webhook has put the cloud role into an environment variable of the pod.
func HasCloudIdentity(pod *corev1.Pod, identity string) bool {
	for _, container := range pod.Spec.Containers {
		for _, variable := range container.Env {
			if variable.Value == identity {
				return true
			}
		}
	}
	return false
}

// CloudIdentityAnnotation returns the key of an annotation that gives the ServiceAccount a cloud role, or "" if it has
// none.
func CloudIdentityAnnotation(serviceAccount *corev1.ServiceAccount) string {
	for _, key := range slices.Sorted(maps.Keys(serviceAccount.Annotations)) {
		if matchesAny(cloudIdentityAnnotations, key) {
			return key
		}
	}
	return ""
}

// tokenInjectorAnnotations turn on sidecar injectors that refuse a pod without a ServiceAccount token.
var tokenInjectorAnnotations = []string{
	"vault.hashicorp.com/agent-inject",
	"vault.security.banzaicloud.io/vault-role",
	"consul.hashicorp.com/connect-inject",
	"openbao.org/agent-inject",
}

// InjectorNeedsToken reports whether a pod with these annotations must mount its ServiceAccount's token.
func InjectorNeedsToken(annotations map[string]string) bool {
	return slices.ContainsFunc(tokenInjectorAnnotations, func(key string) bool {
		return annotations[key] != "" && annotations[key] != "false"
	})
}
