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
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/review"
	"stoker.dev/stoker/internal/schedule"
)

// supervisor serves some kinds for as long as each CRD is Stoker's own. Under another operator's CRD it would
// fight that operator, and the API server would prune its record from every status.
type supervisor struct {
	manager manager.Manager
	kinds   []*dialect.Kind
	// relies lists further kinds whose CRDs must be Stoker's, and optional those that are watched if they can be.
	relies   []*dialect.Kind
	optional []builtin
	serve    func(context.Context, Options) error
	options  Options
	// mayReadCRD is nil until the API server has been asked.
	mayReadCRD *bool
}

// supervisors returns one for the three of Flink's kinds that refer to each other, and one for each other kind.
func supervisors(mgr manager.Manager, options Options) (all []*supervisor) {
	ofFlink := &supervisor{manager: mgr, options: options, serve: func(ctx context.Context, o Options) error { return serveFlink(ctx, mgr, o) }}
	for _, kind := range options.Kinds {
		// Whoever has installed its CRD, and with whichever scope, such a kind is only read.
		if kind.IsData {
			continue
		}
		startMetrics(kind)
		s := &supervisor{manager: mgr, options: options, kinds: []*dialect.Kind{kind}}
		switch {
		case kind == schedule.Kind:
			s.relies = []*dialect.Kind{kubeflow.SparkApplication}
			s.serve = func(ctx context.Context, o Options) error { return serveSchedules(ctx, mgr, o) }
		case kind == flink.BlueGreen:
			s.relies = []*dialect.Kind{flink.Deployment, flink.SessionJob, flink.Snapshot}
			s.serve = func(ctx context.Context, o Options) error { return serveBlueGreen(ctx, mgr, o) }
		case kind.IsSpark():
			s.optional = builtins(kind.Makes)
			s.serve = func(ctx context.Context, o Options) error { return serveSpark(ctx, mgr, kind, o) }
		case kind.OpenFleet != nil:
			s.serve = func(ctx context.Context, o Options) error { return serveFleet(ctx, mgr, kind, o) }
		default:
			ofFlink.kinds = append(ofFlink.kinds, kind)
			continue
		}
		if kind == kubeflow.SparkApplication && options.Settings.Batch.Enabled {
			s.optional = append(s.optional, builtin(gang.VolcanoGroup), builtin(gang.CoschedulingGroup))
		}
		all = append(all, s)
	}
	if len(ofFlink.kinds) > 0 {
		all = append(all, ofFlink)
	}
	return all
}

// Start implements manager.Runnable. It runs only on the leader.
func (s *supervisor) Start(ctx context.Context) error {
	log := s.manager.GetLogger().WithValues("kind", s.kinds[0].CRD())
	ctx = logr.NewContext(ctx, log)
	// Reported once for as long as it stays the same.
	var reported string
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		err := s.checkCRDs(ctx)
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
		log.Info("Not serving", "because", reported, "remedy", "stoker crds --apis "+s.kinds[0].API+" | kubectl apply --server-side --force-conflicts -f -")
		// Nobody is left to take the finalizers off, so nothing may be held.
		held := Held{Namespaces: s.options.Scope.Watched(), Holder: s.options.Instance, SkipForbidden: true}
		for _, kind := range s.kinds {
			if _, err := Release(ctx, s.manager.GetAPIReader(), s.manager.GetClient(), kind, held); err != nil {
				reported = ""
				log.Error(err, "Cannot release what Stoker holds")
			}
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
	if options.optionalKinds, err = s.optionalKinds(ctx, options.Scope, nil); err != nil {
		return err
	}
	for _, kind := range s.kinds {
		served.WithLabelValues(kind.Label()).Set(1)
		defer served.WithLabelValues(kind.Label()).Set(0)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- s.serve(ctx, options) }()

	ticker := time.NewTicker(s.options.CRDCheckInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-stopped:
			return err
		case <-ticker.C:
			// An API server that does not answer has changed neither the CRD nor a role.
			if err := s.checkCRDs(ctx); isNotOurs(err) {
				stop()
				<-stopped
				return err
			}
			optional, _ := s.optionalKinds(ctx, options.Scope, options.optionalKinds)
			if still, err := s.shutNamespaces(ctx, shut); err == nil && len(still) < len(shut) || !slices.Equal(optional, options.optionalKinds) {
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
	kind := s.kinds[0]
	for _, namespace := range namespaces {
		needs = append(needs, access.Need{Action: access.Action{Namespace: namespace, Verb: "watch", Group: kind.Group, Resource: kind.Plural}})
	}
	missing, err := review.Self(s.manager.GetClient()).Missing(ctx, needs)
	for _, need := range missing {
		shut = append(shut, need.Namespace)
	}
	return shut, err
}
