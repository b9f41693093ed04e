package controller

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/schedule"
)

var (
	served = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "stoker_kind_served", Help: "1 while this process serves the kind: it leads, and the CRD is Stoker's.",
	}, []string{"kind"})
	lacking = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
		Name: "stoker_permissions_missing", Help: "Permissions that the operator has lacked since its start.",
	})
	droppedEvents = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "stoker_events_dropped_total", Help: "Events that found the backlog full, or that the API server did not take.",
	})
	launches = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_launches_total", Help: "Driver pods created, and attempts at Flink jobs begun.",
	}, []string{"kind"})
	endedAttempts = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_attempts_ended_total", Help: "Attempts that have ended, by outcome.",
	}, []string{"kind", "outcome"})
	endedSnapshots = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_flink_snapshots_ended_total", Help: "FlinkStateSnapshots that have ended, by state.",
	}, []string{"state"})
	ticks = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "stoker_schedule_ticks_total", Help: "Runs that schedules have created, and the times that they have skipped one or more ticks.",
	}, []string{"outcome"})
)

// startMetrics puts every series at zero, so that a rate over the first event is right.
func startMetrics(kind *dialect.Kind) {
	served.WithLabelValues(kind.Label())
	if kind.OpenFleet != nil || kind == flink.BlueGreen {
		return
	}
	if kind == schedule.Kind {
		for _, outcome := range tickOutcomes {
			ticks.WithLabelValues(outcome)
		}
		return
	}
	if kind == flink.Snapshot {
		for _, state := range []v1beta1.SnapshotState{v1beta1.SnapshotCompleted, v1beta1.SnapshotFailed, v1beta1.SnapshotAbandoned} {
			endedSnapshots.WithLabelValues(string(state))
		}
		return
	}
	launches.WithLabelValues(kind.Label())
	for _, outcome := range []commonv1.Outcome{
		commonv1.OutcomeSucceeded, commonv1.OutcomeFailed, commonv1.OutcomeNotSubmitted, commonv1.OutcomeReplaced, commonv1.OutcomeSuspended,
	} {
		endedAttempts.WithLabelValues(kind.Label(), string(outcome))
	}
}

// count is called after a write has succeeded, so neither a conflict nor a restart counts anything twice.
func count(kind *dialect.Kind, before, after *lifecycle.Record) {
	was, is := before.Newest(), after.Newest()
	if is.DriverUID != "" && is.DriverUID != was.DriverUID {
		launches.WithLabelValues(kind.Label()).Inc()
	}
	if before.IsLive(is.Number) && is.Outcome != "" {
		endedAttempts.WithLabelValues(kind.Label(), string(is.Outcome)).Inc()
	}
}

// countAttempts is count for Flink, where one write can end an attempt and begin the next.
func countAttempts(kind *dialect.Kind, before, after []commonv1.Attempt) {
	var was commonv1.Attempt
	if len(before) > 0 {
		was = before[len(before)-1]
	}
	for _, is := range after {
		if is.Number > was.Number {
			launches.WithLabelValues(kind.Label()).Inc()
		}
		if is.Outcome != "" && (is.Number > was.Number || is.Number == was.Number && was.Outcome == "") {
			endedAttempts.WithLabelValues(kind.Label(), string(is.Outcome)).Inc()
		}
	}
}

var tickOutcomes = map[string]string{schedule.EventRunCreated: "Started", schedule.EventTickSkipped: "Skipped"}

func countTicks(events []dialect.Event) {
	for _, event := range events {
		if outcome, counts := tickOutcomes[event.Reason]; counts {
			ticks.WithLabelValues(outcome).Inc()
		}
	}
}
