package gang

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// taskGroup is one entry of AnnotationTaskGroups.
type taskGroup struct {
	Name                      string                            `json:"name"`
	MinMember                 int32                             `json:"minMember"`
	MinResource               corev1.ResourceList               `json:"minResource"`
	Labels                    map[string]string                 `json:"labels,omitempty"`
	NodeSelector              map[string]string                 `json:"nodeSelector,omitempty"`
	Tolerations               []corev1.Toleration               `json:"tolerations,omitempty"`
	Affinity                  *corev1.Affinity                  `json:"affinity,omitempty"`
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// TaskGroups returns the value of AnnotationTaskGroups, from which YuniKorn creates a placeholder for each pod.
func TaskGroups(members []Member) (string, error) {
	var groups []taskGroup
	for _, member := range members {
		if member.Count <= 0 {
			continue
		}
		groups = append(groups, taskGroup{
			Name:                      member.Role,
			MinMember:                 member.Count,
			MinResource:               podRequests(member.Pod),
			Labels:                    member.Labels,
			NodeSelector:              member.Pod.NodeSelector,
			Tolerations:               member.Pod.Tolerations,
			Affinity:                  member.Pod.Affinity,
			TopologySpreadConstraints: member.Pod.TopologySpreadConstraints,
		})
	}
	text, err := json.Marshal(groups)
	return string(text), err
}

// WithHardStyle adds gangSchedulingStyle=Hard to a value of AnnotationSchedulingPolicy that sets no style. YuniKorn
// then fails a gang that does not fit in time; by default it would start a part of the gang.
func WithHardStyle(settings string) string {
	if strings.Contains(settings, "gangSchedulingStyle=") {
		return settings
	}
	return strings.TrimSpace(settings + " gangSchedulingStyle=Hard")
}
