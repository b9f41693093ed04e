package autoscaler

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

// The values of Advice.Reason. Scripts match them, so they never change. Some are also reasons of the Apache operator's
// events.
const (
	ReasonNotRunning     = "JobNotRunning"
	ReasonStabilizing    = "Stabilizing"
	ReasonCollecting     = "CollectingMetrics"
	ReasonMetricsMissing = "MetricsMissing"
	ReasonSteady         = "Steady"
	ReasonDelayed        = "ScaleDownDelayed"
	ReasonLimited        = "ScalingLimited"
	ReasonIneffective    = "IneffectiveScaling"
	ReasonQuota          = "ResourceQuotaReached"
	ReasonMemoryPressure = "MemoryPressure"
	ReasonExcluded       = "ExcludedPeriod"
	ReasonAdviceOnly     = "AdviceOnly"
	ReasonRescaling      = "Rescaling"
	ReasonStateAtRisk    = "StateAtRisk"
	ReasonIgnored        = "OverridesIgnored"
	ReasonRefused        = "ScalingRefused"
)

// IsBlockingReason reports whether a reason keeps a job from the parallelism that it needs, so that a person
// may have to act.
func IsBlockingReason(reason string) bool {
	switch reason {
	case ReasonMetricsMissing, ReasonLimited, ReasonIneffective, ReasonQuota, ReasonMemoryPressure,
		ReasonStateAtRisk, ReasonIgnored, ReasonRefused:
		return true
	}
	return false
}

// Advice is the result of one sample.
type Advice struct {
	Reason string
	// Message holds no figure that changes from one sample to the next, so that it can be stored in a status.
	Message string
	// Parallelism is nil unless a change is advised, and then holds every vertex. The caller makes the change only if
	// Reason is ReasonRescaling.
	Parallelism map[string]int32
	// Memory is the memory that each TaskManager needs with that parallelism, or nil without memory tuning.
	Memory *v1beta1.TaskManagerMemory
	// Changes holds the vertices whose parallelism changes, the largest change first.
	Changes []v1beta1.VertexChange
	// Explanation says why each change is advised.
	Explanation string
}

// rescaleAdvice returns the advice to give each vertex its recommended parallelism.
func rescaleAdvice(sizings []*vertexSizing) Advice {
	advice := Advice{Reason: ReasonRescaling, Message: "the job is being rescaled", Parallelism: map[string]int32{}}
	for _, s := range sizings {
		advice.Parallelism[s.ID] = s.recommended
		if s.recommended != s.Parallelism {
			advice.Changes = append(advice.Changes, v1beta1.VertexChange{
				ID:               s.ID,
				Name:             s.Name,
				From:             s.Parallelism,
				To:               s.recommended,
				Capacity:         roundForStatus(s.capacity),
				RequiredCapacity: roundForStatus(s.neededCapacity),
			})
		}
	}

	magnitude := func(c v1beta1.VertexChange) int32 { return max(c.To-c.From, c.From-c.To) }
	slices.SortStableFunc(advice.Changes, func(a, b v1beta1.VertexChange) int {
		return cmp.Compare(magnitude(b), magnitude(a))
	})

	var explanations []string
	for _, change := range advice.Changes {
		explanations = append(explanations, explainChange(change))
	}
	advice.Explanation = strings.Join(explanations, "; ")
	return advice
}

// noChangeAdvice returns the advice for a job in which nothing needs to change, as far as its metrics show.
func noChangeAdvice(sizings []*vertexSizing) Advice {
	for _, s := range sizings {
		if math.IsNaN(s.capacity) && !s.IsFinished {
			message := "nothing is decided for " + s.Name + ", whose busy time is NaN or which takes no records"
			return Advice{Reason: ReasonMetricsMissing, Message: message}
		}
	}
	return Advice{Reason: ReasonSteady, Message: "no vertex needs another parallelism"}
}

// roundForStatus keeps four significant digits. It returns zero for NaN and infinity, which JSON cannot hold.
func roundForStatus(value float64) float64 {
	if !isMeasured(value) {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
	return rounded
}

func explainChange(c v1beta1.VertexChange) string {
	if c.Capacity == 0 {
		return fmt.Sprintf("%s from %d to %d, since it is idle", c.Name, c.From, c.To)
	}
	format := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	return fmt.Sprintf("%s from %d to %d, since it can take %s records a second and needs room for %s",
		c.Name, c.From, c.To, format(c.Capacity), format(c.RequiredCapacity))
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }
