package framework

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/log"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
)

var (
	launches = promauto.With(ctrlmetrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_launches_total",
		Help: "Driver pods created, and attempts at Flink jobs begun.",
	}, []string{"kind"})
	endedAttempts = promauto.With(ctrlmetrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_attempts_ended_total",
		Help: "Attempts that have ended, by outcome.",
	}, []string{"kind", "outcome"})
)

// InitAttemptMetrics sets a kind's series of launches and ended attempts to zero, so that a rate over the first
// attempt is right.
func InitAttemptMetrics(kind *kinds.Type) {
	launches.WithLabelValues(kind.Label())
	for _, outcome := range []commonv1.Outcome{
		commonv1.OutcomeSucceeded, commonv1.OutcomeFailed, commonv1.OutcomeNotSubmitted,
		commonv1.OutcomeReplaced, commonv1.OutcomeSuspended,
	} {
		endedAttempts.WithLabelValues(kind.Label(), string(outcome))
	}
}

// CountLaunch counts a launched attempt. Call it from StatusUpdate.OnStored, so that nothing is counted twice.
func CountLaunch(kind *kinds.Type) { launches.WithLabelValues(kind.Label()).Inc() }

// CountEndedAttempt counts an attempt's outcome. Call it from StatusUpdate.OnStored, so that nothing is counted twice.
func CountEndedAttempt(kind *kinds.Type, outcome commonv1.Outcome) {
	endedAttempts.WithLabelValues(kind.Label(), string(outcome)).Inc()
}

// LogTransition logs that the stored phase or reason of a resource has changed.
func LogTransition(ctx context.Context, phase, reason string, attempt int32) {
	log.FromContext(ctx).Info("Status changed", "phase", phase, "reason", reason, "attempt", attempt)
}
