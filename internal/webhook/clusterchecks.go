package webhook

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
)

// QuotaChecker is implemented by the kinds.Behavior of a kind whose pods can be checked against ResourceQuotas.
type QuotaChecker interface {
	// CheckQuotas returns an error for each quota that the resource's first pods do not fit. previous is nil unless the
	// resource is being edited. CheckQuotas calls listQuotas only if it has pods to check, and returns its error.
	CheckQuotas(
		settings *kinds.Settings, object, previous *kinds.Object, listQuotas func() ([]corev1.ResourceQuota, error),
	) (finding.List, error)
}

// PermissionChecker is implemented by the kinds.Behavior of a kind that runs differently if its ServiceAccount lacks
// permissions.
type PermissionChecker interface {
	// CheckPermissions returns a warning for the user, or "". findMissing returns the needed permissions that a
	// ServiceAccount in the resource's namespace lacks. CheckPermissions may return both a warning and an error.
	CheckPermissions(
		settings *kinds.Settings,
		object *kinds.Object,
		findMissing func(serviceAccount string, needs []rbac.Need) ([]rbac.Need, error),
	) (warning string, err error)
}

// checkQuotas runs the kind's QuotaChecker, if the kind has one and the check is turned on.
func (v *validator) checkQuotas(ctx context.Context, object, previous *kinds.Object) (finding.List, error) {
	checker, ok := v.kind.Behavior.(QuotaChecker)
	if !ok || v.quotaReader == nil {
		return nil, nil
	}
	return checker.CheckQuotas(v.settings, object, previous, func() ([]corev1.ResourceQuota, error) {
		var quotas corev1.ResourceQuotaList
		err := v.quotaReader.List(ctx, &quotas, client.InNamespace(object.Namespace))
		return quotas.Items, err
	})
}

// checkPermissions runs the kind's PermissionChecker, if the kind has one and the check is turned on.
func (v *validator) checkPermissions(ctx context.Context, object *kinds.Object) (warnings []string) {
	checker, ok := v.kind.Behavior.(PermissionChecker)
	if !ok || v.accessReviews == nil {
		return nil
	}
	findMissing := func(serviceAccount string, needs []rbac.Need) ([]rbac.Need, error) {
		return accessreview.ForServiceAccount(v.accessReviews, object.Namespace, serviceAccount).Missing(ctx, needs)
	}
	warning, err := checker.CheckPermissions(v.settings, object, findMissing)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot check the permissions of the ServiceAccount")
	}
	if warning == "" {
		return nil
	}
	return []string{warning}
}
