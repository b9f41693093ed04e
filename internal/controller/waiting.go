package controller

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
)

// askAgain is how long the kubelet's warnings and a quota's answer are taken to hold.
const askAgain = 15 * time.Second

// kubeletWarnings returns the last warning about each pod of the namespace, if any of the job's pods is silent.
// Events are too many to cache, and the API server reads all of a namespace's to find one pod's.
func (s *site) kubeletWarnings(ctx context.Context, namespace string, pods []*corev1.Pod, now time.Time) map[types.UID]string {
	if !slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return lifecycle.IsSilent(pod, now) }) {
		return nil
	}
	warnings, err := s.warnings.get(namespace, s.options.Clock, func() (map[types.UID]string, error) {
		var events corev1.EventList
		err := s.live.List(ctx, &events, client.InNamespace(namespace),
			client.MatchingFields{"type": corev1.EventTypeWarning, "involvedObject.kind": "Pod", "source": "kubelet"})
		slices.SortStableFunc(events.Items, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
		last := map[types.UID]string{}
		for _, event := range events.Items {
			last[event.InvolvedObject.UID] = event.Message
		}
		return last, err
	})
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot read why pods are pending")
	}
	return warnings
}

// executorTrouble says what keeps a running job from its executors.
func (p *pass) executorTrouble(ctx context.Context, record *lifecycle.Record, executors lifecycle.Executors) lifecycle.Trouble {
	if record.Phase != commonv1.PhaseRunning {
		return lifecycle.Trouble{}
	}
	var last lifecycle.Trouble
	if condition := meta.FindStatusCondition(p.stored.Conditions, commonv1.ConditionExecutorsDegraded); condition != nil {
		last = lifecycle.Trouble{Reason: condition.Reason, Message: condition.Message}
	}
	trouble, recheck := lifecycle.ExecutorTrouble(last, executors, p.executorsOf(record.Newest()), p.seen.sighting)
	if recheck > 0 {
		// Among thousands of executors one is always about to be due.
		p.wakeIn(max(recheck, batchDelay))
	}
	live := executors.Pending + executors.Running
	if objects := p.plan.Objects; trouble.Reason == "" && objects != nil && !objects.Demand.IsMet(live, live+executors.Completed+executors.Failed) {
		return p.quotaTrouble(ctx)
	}
	return trouble
}

// quotaTrouble has the API server try an executor without creating it. One that a quota refuses leaves no trace but
// in the driver's log.
func (p *pass) quotaTrouble(ctx context.Context) lifecycle.Trouble {
	quotas := quotaKind.list()
	if err := p.cache.List(ctx, quotas, client.InNamespace(p.job.Namespace)); err != nil || len(quotas.Items) == 0 {
		return lifecycle.Trouble{}
	}
	p.wakeIn(askAgain)
	_, err := p.trials.get(string(p.job.UID), p.options.Clock, func() (struct{}, error) {
		return struct{}{}, p.live.Create(ctx, p.plan.Objects.Executor.DeepCopy(), client.DryRunAll)
	})
	if err == nil {
		return lifecycle.Trouble{}
	}
	_, words, _ := strings.Cut(err.Error(), " is forbidden: ")
	if !strings.HasPrefix(words, "exceeded quota") && !strings.HasPrefix(words, "failed quota") {
		return lifecycle.Trouble{}
	}
	return lifecycle.Trouble{Reason: lifecycle.ReasonQuotaExceeded, Message: "the driver cannot create all its executors: " + words}
}
