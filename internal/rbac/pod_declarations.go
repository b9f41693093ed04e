package rbac

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/manifest/finding"
)

// A declaration names one thing that the pods of a job may use, such as secret/db or host/network. The chart's
// admission policies refuse an executor or a TaskManager that uses something which its job has not declared.
//
// An admission policy cannot read objects, but it can ask the authorizer about any ServiceAccount, even one that does
// not exist. So each declaration is recorded as a made-up ServiceAccount in a RoleBinding, whose role grants nothing
// real. The chart's confinement.yaml derives the same declarations from a pod as podaccess.go does, and asks the
// authorizer about each.

// declarationsRule is the only rule of that role. The resource that it names does not exist.
var declarationsRule = rbacv1.PolicyRule{
	APIGroups: []string{"stoker.dev"},
	Resources: []string{"declarations"},
	Verbs:     []string{"use"},
}

const (
	// DeclarationsPerPolicy is how many declarations one admission policy checks in a pod. Each question to the
	// authorizer costs 350,000 of a policy's CEL cost limit of 10 million, and some declarations take two questions.
	DeclarationsPerPolicy = 20
	// MaxDeclarations is how many declarations the chart's policies check together. They refuse a pod that needs more.
	MaxDeclarations = 6 * DeclarationsPerPolicy
	// MaxReferences limits a pod's references, repeats included, because the policies compare each with the others.
	MaxReferences = 512
)

// IsDeclarationsBinding reports whether the RoleBinding of that name records a job's declarations.
func IsDeclarationsBinding(bindingName string) bool {
	return strings.HasSuffix(bindingName, ":"+declarationsRole)
}

// Declare adds declarations to the RoleBinding that records them for a job under that ServiceAccount.
func Declare(binding *rbacv1.RoleBinding, serviceAccount string, declarations []string) {
	for _, declaration := range declarations {
		name := serviceAccount + "." + hex.EncodeToString([]byte(declaration))
		subject := serviceAccountSubject(binding.Namespace, truncate(name, validation.DNS1123SubdomainMaxLength))
		binding.Subjects = append(binding.Subjects, subject)
	}

	// The annotation repeats the declarations in readable form.
	declared := binding.Annotations[commonv1.AnnotationDeclaredAccess] + " " + strings.Join(declarations, " ")
	metav1.SetMetaDataAnnotation(&binding.ObjectMeta, commonv1.AnnotationDeclaredAccess, strings.TrimSpace(declared))
}

// Undeclared returns those of the declarations that the RoleBinding does not record yet.
func Undeclared(binding metav1.Object, declarations []string) []string {
	declared := " " + binding.GetAnnotations()[commonv1.AnnotationDeclaredAccess] + " "
	return slices.DeleteFunc(slices.Clone(declarations), func(declaration string) bool {
		return strings.Contains(declared, " "+declaration+" ")
	})
}

var declarationPattern = regexp.MustCompile(`^(?:` +
	`(?:secret|configmap|claim|csi|capability)/[-.\w]+|` +
	`hostpath:/.*|` +
	`nfs:.+:.+|` +
	`volumes/(?:ephemeral|other)|` +
	`host/(?:network|pid|ipc|ports|privileged)` +
	`)$`)

// IsValidDeclaration reports whether a text is a declaration that a manifest may make.
func IsValidDeclaration(text string) bool { return declarationPattern.MatchString(text) }

// CheckDeclarationLimits adds an error to the findings if a pod uses more than the admission policies can check.
func CheckDeclarationLimits(findings *finding.List, field string, pod *corev1.PodSpec) {
	declarations := len(DeclarationsOf(pod))
	references := len(podReferences(pod))

	switch {
	case declarations > MaxDeclarations:
		findings.AddError(field,
			fmt.Sprintf("the pods use %d Secrets, ConfigMaps, PersistentVolumeClaims and the like, "+
				"and a generated ServiceAccount allows %d", declarations, MaxDeclarations),
			"combine some of them, or name a ServiceAccount, which is not confined")
	case references > MaxReferences:
		findings.AddError(field,
			fmt.Sprintf("the pods refer to Secrets and ConfigMaps %d times, and a generated ServiceAccount allows %d",
				references, MaxReferences),
			"use envFrom, or name a ServiceAccount, which is not confined")
	}
}
