package framework

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/rbac"
)

// IdentityKinds returns the kinds of object that make up a generated ServiceAccount, or nil if this install generates
// none. Without that feature the operator may not even watch those kinds.
func (c *Config) IdentityKinds() []schema.GroupVersionKind {
	if !c.Settings.ServiceAccounts.Generate {
		return nil
	}
	return []schema.GroupVersionKind{gvk.RoleBinding, gvk.ServiceAccount}
}

// DefaultServiceAccount returns a namespace's default ServiceAccount, or an empty one if that does not exist yet.
// The result is shared, and must not be changed.
func (c *KindClient) DefaultServiceAccount(ctx context.Context, namespace string) (*corev1.ServiceAccount, error) {
	return c.defaultServiceAccounts.Get(namespace, func() (*corev1.ServiceAccount, error) {
		serviceAccount := &corev1.ServiceAccount{}
		err := c.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "default"}, serviceAccount)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading the default ServiceAccount: %w", err)
		}
		return serviceAccount, nil
	})
}

// InheritPullSecrets gives a generated ServiceAccount the image pull secrets that its pods would have had under the
// default ServiceAccount.
func (c *KindClient) InheritPullSecrets(ctx context.Context, generated *corev1.ServiceAccount) error {
	defaultServiceAccount, err := c.DefaultServiceAccount(ctx, generated.Namespace)
	if err != nil {
		return err
	}
	generated.ImagePullSecrets = rbac.InheritedPullSecrets(defaultServiceAccount)
	return nil
}

// MissingPermissions returns those of the needed permissions that a ServiceAccount lacks.
// The result is reused for ShortTTL, under a purpose that must tell different lists of needs apart.
func (c *KindClient) MissingPermissions(
	ctx context.Context, namespace, serviceAccount, purpose string, needs func() []rbac.Need,
) ([]rbac.Need, error) {
	return c.accessReviews.Get(namespace+"/"+serviceAccount+"/"+purpose, func() ([]rbac.Need, error) {
		return accessreview.ForServiceAccount(c.api, namespace, serviceAccount).Missing(ctx, needs())
	})
}

// DescribeMissingPermissions returns the message of the condition PermissionsMissing for a job that uses those API
// features, or "" if the ServiceAccount lacks nothing. If the review fails, it returns the previous message.
func (c *KindClient) DescribeMissingPermissions(
	ctx context.Context, namespace, serviceAccount string, features []rbac.Feature, previousMessage string,
) string {
	serviceAccount = cmp.Or(serviceAccount, "default")
	missing, err := c.MissingPermissions(ctx, namespace, serviceAccount, fmt.Sprint(features), func() []rbac.Need {
		return rbac.Needs(namespace, rbac.JobPermissions(features))
	})
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot check the permissions of the job's ServiceAccount")
		return previousMessage
	}
	if len(missing) == 0 {
		return ""
	}
	var actions []string
	for _, need := range missing {
		actions = append(actions, fmt.Sprintf("%s (%s)", need.Action, need.IfMissing))
	}
	return fmt.Sprintf("The ServiceAccount %s may not %s. `stoker rbac -f` prints the Role that the job needs.",
		serviceAccount, strings.Join(actions, "; "))
}
