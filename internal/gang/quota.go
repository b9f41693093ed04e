package gang

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/finding"
)

// usage returns what the pods count for, under each name that a quota has for it.
func usage(members []Member) corev1.ResourceList {
	used, pods := corev1.ResourceList{}, int64(0)
	for name, amount := range Sum(members, Requests) {
		used[name], used["requests."+name] = amount, amount
	}
	for name, amount := range Sum(members, Limits) {
		used["limits."+name] = amount
	}
	for _, member := range members {
		pods += int64(member.Count)
	}
	used[corev1.ResourcePods] = *resource.NewQuantity(pods, resource.DecimalSI)
	used["count/pods"] = used[corev1.ResourcePods]
	return used
}

// CheckQuotas refuses pods that take more than a quota has left, beyond what those in had take. A quota with
// scopes is left to the API server.
func CheckQuotas(quotas []corev1.ResourceQuota, members, had []Member) (findings finding.List) {
	wanted, held := usage(members), usage(had)
	for _, quota := range quotas {
		if len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
			more, left, hard := wanted[name].DeepCopy(), quota.Spec.Hard[name].DeepCopy(), quota.Spec.Hard[name]
			more.Sub(held[name])
			if left.Sub(quota.Status.Used[name]); more.Sign() > 0 && more.Cmp(left) > 0 {
				findings.Refuse("spec",
					fmt.Sprintf("the driver and its first executors need %s more of %s, and the quota %s has %s of %s left", &more, name, quota.Name, &left, &hard),
					"ask for less, wait for other jobs to end, or have the quota raised")
			}
		}
	}
	return findings
}
