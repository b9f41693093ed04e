package controller

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/review"
)

// supervisor serves one kind for as long as its CRD is Stoker's own. Under another operator's CRD it would
// fight that operator, and the API server would prune its record from every status.
type supervisor struct {
	manager manager.Manager
	kind    *dialect.Kind
	options Options
	// mayReadCRD is nil until the API server has been asked.
	mayReadCRD *bool
}

// Start implements manager.Runnable. It runs only on the leader.
func (s *supervisor) Start(ctx context.Context) error {
	log := s.manager.GetLogger().WithValues("kind", s.kind.CRD())
	ctx = logr.NewContext(ctx, log)
	// Reported once for as long as it stays the same.
	var reported string
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		err := s.checkCRD(ctx)
		if err == nil {
			reported = ""
			log.Info("Serving")
			err = s.serveWhileOurs(ctx)
		}
		if err == nil || ctx.Err() != nil || err.Error() == reported {
			return
		}
		reported = err.Error()
		if !isNotOurs(err) {
			log.Error(err, "Cannot serve; trying again")
			return
		}
		log.Info("Not serving", "because", reported, "remedy", "stoker crds --apis "+s.kind.API+" | kubectl apply --server-side --force-conflicts -f -")
		// Nobody is left to store these drivers' outcomes, so nothing may hold them.
		held := Held{Namespaces: s.options.Scope.Watched(), Holder: s.options.Instance, SkipForbidden: true}
		if _, err := Release(ctx, s.manager.GetAPIReader(), s.manager.GetClient(), s.kind, held); err != nil {
			reported = ""
			log.Error(err, "Cannot release the drivers")
		}
	}, s.options.CRDCheckInterval)
	return nil
}

func (s *supervisor) serveWhileOurs(ctx context.Context) error {
	options := s.options
	shut, err := s.shutNamespaces(ctx, options.Scope.Watched())
	if err != nil {
		return err
	}
	if len(shut) > 0 {
		options.Scope.Namespaces = slices.DeleteFunc(slices.Clone(options.Scope.Namespaces), func(n string) bool { return slices.Contains(shut, n) })
		if len(options.Scope.Namespaces) == 0 {
			return fmt.Errorf("the operator has no role in any of its namespaces, %v", shut)
		}
		logr.FromContextOrDiscard(ctx).Info("Leaving out the namespaces in which the operator has no role", "namespaces", shut)
	}
	served.WithLabelValues(s.kind.Label()).Set(1)
	defer served.WithLabelValues(s.kind.Label()).Set(0)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- serve(ctx, s.manager, s.kind, options) }()

	ticker := time.NewTicker(s.options.CRDCheckInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-stopped:
			return err
		case <-ticker.C:
			// An API server that does not answer has changed neither the CRD nor a role.
			if err := s.checkCRD(ctx); isNotOurs(err) {
				stop()
				<-stopped
				return err
			}
			if still, err := s.shutNamespaces(ctx, shut); err == nil && len(still) < len(shut) {
				stop()
				return <-stopped
			}
		}
	}
}

// shutNamespaces returns those in which the operator may not watch jobs, as after one is deleted with its Role.
// A cache that waited for such a namespace would never start, and so serve none of the others.
func (s *supervisor) shutNamespaces(ctx context.Context, namespaces []string) (shut []string, err error) {
	var needs []access.Need
	for _, namespace := range namespaces {
		needs = append(needs, access.Need{Action: access.Action{Namespace: namespace, Verb: "watch", Group: s.kind.Group, Resource: s.kind.Plural}})
	}
	missing, err := review.Self(s.manager.GetClient()).Missing(ctx, needs)
	for _, need := range missing {
		shut = append(shut, need.Namespace)
	}
	return shut, err
}
