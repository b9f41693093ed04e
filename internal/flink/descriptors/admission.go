package descriptors

import (
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
)

// findMissingPermissions returns the needed permissions that a ServiceAccount lacks.
type findMissingPermissions = func(serviceAccount string, needs []rbac.Need) ([]rbac.Need, error)

// CheckPermissions implements webhook.PermissionChecker.
func (deploymentBehavior) CheckPermissions(
	settings *kinds.Settings, object *kinds.Object, findMissing findMissingPermissions,
) (string, error) {
	return checkDefaultHAPermissions(
		flinkplan.ReadDeployment(settings, object, object.Spec),
		object.Namespace,
		findMissing,
	)
}

// CheckPermissions implements webhook.PermissionChecker.
func (blueGreenBehavior) CheckPermissions(
	settings *kinds.Settings, object *kinds.Object, findMissing findMissingPermissions,
) (string, error) {
	template := flinkplan.ReadBlueGreen(settings, object, object.Spec).Template
	return checkDefaultHAPermissions(template, object.Namespace, findMissing)
}

// checkDefaultHAPermissions returns a warning for a cluster that would get Kubernetes high availability by default, but
// whose ServiceAccount lacks the permissions for it.
func checkDefaultHAPermissions(
	plan *flinkplan.Plan,
	namespace string,
	findMissing findMissingPermissions,
) (string, error) {
	if plan == nil || !plan.HAByDefault {
		return "", nil
	}
	denial, err := plan.HAServiceAccounts.MissingPermissionsMessage(namespace, findMissing)
	if denial == "" {
		return "", err
	}
	isSessionCluster := plan.Job == nil
	return denial + ". " + resources.NoHAConsequence(isSessionCluster), err
}
