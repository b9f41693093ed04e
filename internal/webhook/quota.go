package webhook

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/gang"
)

// checkQuotas refuses a job whose first pods do not all fit now. One that is suspended is for a queue to admit.
func (v *validator) checkQuotas(ctx context.Context, job, before *dialect.Object) (finding.List, error) {
	plan := v.kind.Preview(v.settings, job)
	if plan.Objects == nil || plan.Policy.Suspend {
		return nil, nil
	}
	// An edit is judged by what it adds: the job's own pods may be among what is used.
	var had []gang.Member
	if before != nil {
		if old := v.kind.Preview(v.settings, before).Objects; old != nil {
			had = old.Members
		}
	}
	var quotas corev1.ResourceQuotaList
	if err := v.quotas.List(ctx, &quotas, client.InNamespace(job.Namespace)); err != nil {
		return nil, err
	}
	return gang.CheckQuotas(quotas.Items, plan.Objects.Members, had), nil
}
