// Package controller is where Stoker touches a cluster. It observes, asks the pure packages, stores, and acts.
package controller

import (
	"context"
	"fmt"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/access"
)

// Run runs the operator until the context ends or the lease is lost. It logs to the context's logger.
func Run(ctx context.Context, config *rest.Config, options Options) error {
	election := options.Election
	lock, err := election.lock(config)
	if err != nil {
		return err
	}
	mgr, err := manager.New(config, manager.Options{
		Logger:                              logr.FromContextOrDiscard(ctx),
		Metrics:                             options.Metrics,
		PprofBindAddress:                    options.ProfileAddress,
		HealthProbeBindAddress:              options.ProbeAddress,
		LeaderElection:                      election.Enabled,
		LeaderElectionID:                    election.Name,
		LeaderElectionResourceLockInterface: lock,
		LeaderElectionReleaseOnCancel:       true,
		LeaseDuration:                       &election.LeaseDuration,
		RenewDeadline:                       &election.RenewDeadline,
		RetryPeriod:                         &election.RetryPeriod,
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
	install := options.Install()
	if err := mgr.Add(&selfCheck{api: mgr.GetClient(), needs: install.Needs(access.Operator), log: mgr.GetLogger()}); err != nil {
		return fmt.Errorf("adding the check of permissions: %w", err)
	}
	if options.herald, err = newHerald(mgr); err != nil {
		return err
	}
	if err := mgr.Add(options.herald); err != nil {
		return fmt.Errorf("adding the sender of events: %w", err)
	}
	for _, s := range supervisors(mgr, options) {
		if err := mgr.Add(s); err != nil {
			return fmt.Errorf("adding %s: %w", s.kinds[0].CRD(), err)
		}
	}
	return mgr.Start(ctx)
}
