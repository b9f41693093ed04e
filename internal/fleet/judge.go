package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// The reasons that only these kinds give. The others are package lifecycle's.
const (
	ReasonReady      = "Ready"
	ReasonRollingOut = "RollingOut"
	ReasonNotReady   = "PodsNotReady"
)

// Facts is what the cluster shows of one resource.
type Facts struct {
	// Sets are those that it owns. Pods only carry its label.
	Sets     []*appsv1.StatefulSet
	Pods     []*corev1.Pod
	Sighting lifecycle.Sighting
	// Refusal is why an object could not be written, or nil.
	Refusal error
}

// recheck is the timer behind a wait that an event normally ends.
const recheck = 30 * time.Second

// Judge returns the next status, and how soon to look again, or zero.
func Judge(plan *Plan, facts *Facts, stored commonv1.ServerStatus, generation int64) (commonv1.ServerStatus, time.Duration) {
	conditions := lifecycle.ConditionList{Previous: stored.Conditions, Generation: generation, Now: facts.Sighting.Now}
	add := func(kind string, status metav1.ConditionStatus, t lifecycle.Trouble) {
		// The kubelet's words change with each back-off, and each change would be a write.
		isRepeat := t.Reason == lifecycle.ReasonImagePullFailed || t.Reason == lifecycle.ReasonContainerFailed
		if last := meta.FindStatusCondition(stored.Conditions, kind); isRepeat && last != nil && last.Reason == t.Reason && last.ObservedGeneration == generation {
			t.Message = last.Message
		}
		conditions.Add(kind, status, t.Reason, t.Message)
	}
	obstacle, isFinal := plan.obstacle(facts)
	health := plan.health(facts)
	if len(facts.Sets) == 0 && !plan.Suspend {
		health = cmp.Or(obstacle, health)
	}
	if health.Reason == ReasonReady {
		add(commonv1.ConditionReady, metav1.ConditionTrue, health)
	} else {
		add(commonv1.ConditionReady, metav1.ConditionFalse, health)
	}
	var wake time.Duration
	switch {
	case isFinal:
		add(commonv1.ConditionStalled, metav1.ConditionTrue, obstacle)
	case obstacle.Reason != "", health.Reason != ReasonReady && health.Reason != lifecycle.ReasonSuspended:
		add(commonv1.ConditionReconciling, metav1.ConditionTrue, cmp.Or(obstacle, health))
		wake = recheck
	}
	if warnings := plan.Findings.Summary(finding.Warning); warnings != "" {
		conditions.Add(commonv1.ConditionSpecWarnings, metav1.ConditionTrue, lifecycle.ReasonSpecWarnings, warnings)
	}
	return commonv1.ServerStatus{ObservedGeneration: generation, Conditions: conditions.Items}, wake
}

// obstacle says why the objects are not as the spec says, and whether only an edit can help.
func (p *Plan) obstacle(facts *Facts) (lifecycle.Trouble, bool) {
	if invalid := p.Findings.Summary(finding.Error); invalid != "" {
		return lifecycle.Trouble{Reason: lifecycle.ReasonInvalidSpec, Message: invalid}, true
	}
	if missing := p.Findings.Summary(finding.Missing); missing != "" {
		return lifecycle.Trouble{Reason: lifecycle.ReasonMissingReference, Message: missing}, false
	}
	if facts.Refusal == nil {
		return lifecycle.Trouble{}, false
	}
	reason, remedy := lifecycle.Classify(facts.Refusal)
	if reason != lifecycle.ReasonAPIUnavailable {
		remedy = facts.Refusal.Error() + "; " + remedy
	}
	return lifecycle.Trouble{Reason: reason, Message: remedy}, reason == lifecycle.ReasonInvalidSpec
}

// health goes by the StatefulSets that exist where there is no plan, since those run on.
func (p *Plan) health(facts *Facts) lifecycle.Trouble {
	if p.Suspend {
		return lifecycle.Trouble{Reason: lifecycle.ReasonSuspended, Message: "it is suspended"}
	}
	wanted := p.Sets()
	if p.Objects == nil {
		wanted = facts.Sets
	}
	for _, want := range wanted {
		at := slices.IndexFunc(facts.Sets, func(set *appsv1.StatefulSet) bool { return IsCurrent(set, want) && set.DeletionTimestamp == nil })
		if at < 0 {
			return lifecycle.Trouble{Reason: ReasonRollingOut, Message: "the StatefulSet " + want.Name + " is not as the spec says yet"}
		}
		if trouble := p.healthOf(facts.Sets[at], facts); trouble.Reason != "" {
			return trouble
		}
	}
	return lifecycle.Trouble{Reason: ReasonReady, Message: "its pods are ready"}
}

func (p *Plan) healthOf(set *appsv1.StatefulSet, facts *Facts) lifecycle.Trouble {
	replicas, strategy := ptr.Deref(set.Spec.Replicas, 1), set.Spec.UpdateStrategy
	needed, updated := replicas, replicas
	// A pod that an autoscaler has just added is no loss of health.
	if scaler := p.Autoscaler(set.Name); scaler != nil {
		needed = min(needed, ptr.Deref(scaler.Spec.MinReplicas, 1))
	}
	if strategy.Type == appsv1.OnDeleteStatefulSetStrategyType || set.Status.CurrentRevision == set.Status.UpdateRevision {
		updated = 0
	} else if strategy.RollingUpdate != nil {
		updated -= ptr.Deref(strategy.RollingUpdate.Partition, 0)
	}
	isRolling := set.Status.ObservedGeneration < set.Generation || set.Status.UpdatedReplicas < updated
	if !isRolling && set.Status.ReadyReplicas >= needed {
		return lifecycle.Trouble{}
	}
	for _, pod := range slices.SortedFunc(slices.Values(facts.Pods), func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) }) {
		if reason, message := lifecycle.WhyPending(pod, facts.Sighting); reason != "" && metav1.IsControlledBy(pod, set) {
			return lifecycle.Trouble{Reason: reason, Message: "the pod " + pod.Name + " " + message}
		}
	}
	if isRolling {
		return lifecycle.Trouble{Reason: ReasonRollingOut, Message: "the pods of the StatefulSet " + set.Name + " are being brought up to date"}
	}
	message := fmt.Sprintf("the StatefulSet %s has %d of %d pods ready", set.Name, set.Status.ReadyReplicas, replicas)
	if set.Status.Replicas < replicas {
		message += "; its events say why, if it cannot create the others"
	}
	return lifecycle.Trouble{Reason: ReasonNotReady, Message: message}
}
