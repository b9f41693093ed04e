package gang

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/manifest/finding"
)

// CheckQuotas returns an error for each ResourceQuota that has too little left for the members. previous are the
// members of the job before an edit, which the quotas already count. A quota with scopes is left to the API server.
func CheckQuotas(quotas []corev1.ResourceQuota, members, previous []Member) finding.List {
	var findings finding.List
	usage := quotaUsage(members)
	previousUsage := quotaUsage(previous)

	for _, quota := range quotas {
		if len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
			hard := quota.Spec.Hard[name]
			available := difference(hard, quota.Status.Used[name])
			needed := difference(usage[name], previousUsage[name])
			if needed.Sign() <= 0 || needed.Cmp(available) <= 0 {
				continue
			}
			findings.AddError("spec",
				fmt.Sprintf("the driver and its first executors need %s more of %s, and the quota %s has %s of %s left",
					&needed, name, quota.Name, &available, &hard),
				"ask for less, wait for other jobs to end, or have the quota raised")
		}
	}
	return findings
}

// quotaUsage returns what the members' pods count for, under each name that a ResourceQuota can have for it.
func quotaUsage(members []Member) corev1.ResourceList {
	usage := corev1.ResourceList{}
	for name, amount := range sumOverPods(members, podRequests) {
		usage[name] = amount
		usage["requests."+name] = amount
	}
	for name, amount := range sumOverPods(members, podLimits) {
		usage["limits."+name] = amount
	}

	var pods int64
	for _, member := range members {
		pods += int64(member.Count)
	}
	usage[corev1.ResourcePods] = *resource.NewQuantity(pods, resource.DecimalSI)
	usage["count/pods"] = usage[corev1.ResourcePods]
	return usage
}

func difference(a, b resource.Quantity) resource.Quantity {
	result := a.DeepCopy()
	result.Sub(b)
	return result
}
