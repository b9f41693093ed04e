package growth

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"stoker.dev/stoker/internal/spark/sizing"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Limits holds the objects that limit the pods of a namespace.
type Limits struct {
	LimitRanges []corev1.LimitRange
	Quotas      []corev1.ResourceQuota
}

// ceiling is the most memory that a pod may have, and a clause that says why.
type ceiling struct {
	mebibytes int64
	obstacle  string
}

func (c *ceiling) lowerTo(mebibytes int64, obstacle string) {
	if mebibytes < c.mebibytes {
		c.mebibytes, c.obstacle = mebibytes, obstacle
	}
}

// ceiling returns the lowest limit on a role's pods, while the other role keeps its size.
//
// A quota counts in full, because other jobs give their share back. A quota with scopes is left to the API server.
func (p *Policy) ceiling(role sparkconf.Role, sizes sizing.Sizes, limits *Limits) ceiling {
	source := "failurePolicy.onOutOfMemory.maxMemory"
	if p.IsDefault {
		source = "the administrator's default for " + source
	}
	lowest := ceiling{p.MaxMiB, source + " is " + sizing.FormatMiB(p.MaxMiB)}
	if p.IsAdmittedAtSpec {
		lowest.lowerTo(p.Spec.Pod(role).Total(), "Kueue admits the job at the size in its spec")
	}

	pod := sizes.Pod(role)
	for _, limitRange := range limits.LimitRanges {
		for _, item := range limitRange.Spec.Limits {
			limit, isSet := item.Max[corev1.ResourceMemory]
			obstacle := fmt.Sprintf("the LimitRange %s allows %s", limitRange.Name, &limit)
			switch {
			case isSet && item.Type == corev1.LimitTypePod:
				lowest.lowerTo(toMiB(limit), obstacle)
			case isSet && item.Type == corev1.LimitTypeContainer:
				lowest.lowerTo(toMiB(limit)+pod.Sidecars, obstacle)
			}
		}
	}

	executors := max(sizes.Executor.Count, 1)
	count, otherRole := executors, sizes.Driver.Total()
	if role == sparkconf.Driver {
		count, otherRole = 1, sizes.Executor.Total()*executors
	}
	for _, quota := range limits.Quotas {
		for _, name := range memoryQuotas {
			if hard, isSet := quota.Spec.Hard[name]; isSet && len(quota.Spec.Scopes) == 0 && quota.Spec.ScopeSelector == nil {
				lowest.lowerTo((toMiB(hard)-otherRole)/count,
					fmt.Sprintf("the ResourceQuota %s allows %s for all pods", quota.Name, &hard))
			}
		}
	}
	return lowest
}

var memoryQuotas = []corev1.ResourceName{
	corev1.ResourceMemory, corev1.ResourceRequestsMemory, corev1.ResourceLimitsMemory,
}

func toMiB(quantity resource.Quantity) int64 {
	return sparkconf.Size(min(quantity.AsApproximateFloat64(), float64(sparkconf.MaxSize))).MiB()
}
