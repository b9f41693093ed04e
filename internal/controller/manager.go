// Package controller is where Stoker touches a cluster. It observes, asks the pure packages, stores, and acts.
package controller

import (
	"context"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"stoker.dev/stoker/internal/dialect"
)

// Options configures the operator.
type Options struct {
	Kinds []*dialect.Kind
	// Namespaces limits the operator to these; none means all.
	Namespaces []string
	Workers    int
	// DriverFinalizer holds each driver pod until its outcome is stored.
	DriverFinalizer bool
	UIService       bool
	Election        Election
	// MetricsAddress and ProbeAddress are "0" to serve nothing.
	MetricsAddress string
	ProbeAddress   string
	// CRDCheckInterval is how often a kind's CRD is looked at, to see whether it is Stoker's.
	CRDCheckInterval time.Duration
	// Clock tells the time that decisions are made by.
	Clock clock.PassiveClock
}

// Election configures leader election.
type Election struct {
	Enabled                                   bool
	Name, Namespace                           string
	LeaseDuration, RenewDeadline, RetryPeriod time.Duration
}

// Run runs the operator until the context ends or the lease is lost. It logs to the context's logger.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	election := options.Election
	mgr, err := manager.New(config, manager.Options{
		Logger:                        logr.FromContextOrDiscard(ctx),
		Metrics:                       metricsserver.Options{BindAddress: options.MetricsAddress},
		HealthProbeBindAddress:        options.ProbeAddress,
		LeaderElection:                election.Enabled,
		LeaderElectionID:              election.Name,
		LeaderElectionNamespace:       election.Namespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 &election.LeaseDuration,
		RenewDeadline:                 &election.RenewDeadline,
		RetryPeriod:                   &election.RetryPeriod,
	})
	if err != nil {
		return fmt.Errorf("setting up the operator: %w", err)
	}
	// A standby replica is ready too, or no rolling update could finish.
	if err := mgr.AddReadyzCheck("ping", healthz.Ping); err != nil {
		return fmt.Errorf("adding the readiness probe: %w", err)
	}
	if err := mgr.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return fmt.Errorf("adding the liveness probe: %w", err)
	}
	for _, kind := range options.Kinds {
		startMetrics(kind)
		if err := mgr.Add(&supervisor{manager: mgr, kind: kind, options: options}); err != nil {
			return fmt.Errorf("adding %s: %w", kind.CRD(), err)
		}
	}
	return mgr.Start(ctx)
}
