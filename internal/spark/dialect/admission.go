package dialect

import (
	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/gang"
)

// CheckQuotas implements webhook.QuotaChecker. It rejects a job whose first pods do not all fit the quotas now.
// A suspended job is not checked, because a queue decides when such a job starts.
func (k *JobKind) CheckQuotas(
	settings *kinds.Settings, object, previous *kinds.Object, listQuotas func() ([]corev1.ResourceQuota, error),
) (finding.List, error) {
	plan := k.Preview(settings, object)
	if plan.Objects == nil || plan.Policy.Suspend {
		return nil, nil
	}
	// An edit is checked only for what it adds, because the quota's usage may already include the job's own pods.
	var previousMembers []gang.Member
	if previous != nil {
		if previousObjects := k.Preview(settings, previous).Objects; previousObjects != nil {
			previousMembers = previousObjects.GangMembers
		}
	}
	quotas, err := listQuotas()
	if err != nil {
		return nil, err
	}
	return gang.CheckQuotas(quotas, plan.Objects.GangMembers, previousMembers), nil
}
