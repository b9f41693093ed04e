package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"stoker.dev/stoker/internal/controller/events"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/rbac"
)

var servedKinds = promauto.With(ctrlmetrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "stoker_kind_served",
	Help: "1 while this process serves the kind: it leads, and the CRD is Stoker's.",
}, []string{"kind"})

// supervisor runs the reconcilers of one registration for as long as its CRDs are Stoker's. Under another operator's
// CRD, Stoker would fight that operator, and the API server would prune Stoker's fields from every status.
type supervisor struct {
	framework.Registration
	manager   manager.Manager
	options   *Options
	events    *events.Recorder
	discovery *framework.Discovery
	// mayReadCRDs is nil until the API server has been asked.
	mayReadCRDs *bool
}

// Start implements manager.Runnable. It runs only on the leader.
func (s *supervisor) Start(ctx context.Context) error {
	logger := s.manager.GetLogger().WithValues("kind", s.Kinds[0].CRDName())
	// An error is logged once for as long as it stays the same.
	var loggedError string
	wait.UntilWithContext(logr.NewContext(ctx, logger), func(ctx context.Context) {
		err := s.checkCRDs(ctx)
		if err == nil {
			loggedError = ""
			logger.Info("Serving")
			err = s.serve(ctx)
		}
		if err == nil || ctx.Err() != nil || err.Error() == loggedError {
			return
		}
		loggedError = err.Error()
		if !isCRDUnusable(err) {
			logger.Error(err, "Cannot serve; trying again")
			return
		}

		logger.Info("Not serving", "because", loggedError, "remedy",
			"stoker crds --apis "+s.Kinds[0].API.Name+" | kubectl apply --server-side --force-conflicts -f -")
		if err := s.removeFinalizers(ctx); err != nil {
			loggedError = ""
			logger.Error(err, "Cannot remove Stoker's finalizers")
		}
	}, s.options.CRDCheckInterval)
	return nil
}

// removeFinalizers removes this install's finalizers, since no reconciler is left to do so.
func (s *supervisor) removeFinalizers(ctx context.Context) (errs error) {
	if s.RemoveFinalizers == nil {
		return nil
	}
	writer := framework.NewUnconfirmedWriter(s.manager.GetAPIReader(), s.manager.GetClient())
	for _, kind := range s.Kinds {
		_, err := s.RemoveFinalizers(ctx, writer, kind.Type, s.options.ownFinalizers())
		errs = errors.Join(errs, err)
	}
	return errs
}

// serve runs the reconcilers until the context ends or a CRD is no longer Stoker's. It returns nil also when the
// reconcilers have to be restarted, because a namespace or an optional kind has become available.
func (s *supervisor) serve(ctx context.Context) error {
	config := s.options.frameworkConfig()
	forbidden, err := s.dropForbiddenNamespaces(ctx, &config.Scope)
	if err != nil {
		return err
	}
	optionalKinds, err := s.availableOptionalKinds(ctx, config.Scope, nil)
	if err != nil {
		return err
	}
	for _, kind := range s.Kinds {
		servedKinds.WithLabelValues(kind.Label()).Set(1)
		defer servedKinds.WithLabelValues(kind.Label()).Set(0)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group := &framework.Group{Manager: s.manager, Config: &config, Events: s.events, OptionalKinds: optionalKinds}
	stopped := make(chan error, 1)
	go func() { stopped <- group.Run(ctx, s.Setup) }()

	ticker := time.NewTicker(s.options.CRDCheckInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-stopped:
			return err
		case <-ticker.C:
		}
		// Other errors are ignored: an API server that does not answer has changed neither a CRD nor a Role.
		if err := s.checkCRDs(ctx); isCRDUnusable(err) {
			stop()
			<-stopped
			return err
		}
		if s.needsRestart(ctx, group, forbidden) {
			stop()
			return <-stopped
		}
	}
}

// needsRestart reports whether a forbidden namespace has become available, or the optional kinds have changed.
func (s *supervisor) needsRestart(ctx context.Context, group *framework.Group, forbidden []string) bool {
	optionalKinds, err := s.availableOptionalKinds(ctx, group.Config.Scope, group.OptionalKinds)
	if err == nil && !slices.Equal(optionalKinds, group.OptionalKinds) {
		return true
	}
	stillForbidden, err := s.forbiddenNamespaces(ctx, s.Kinds[0].Group, s.Kinds[0].Plural, forbidden)
	return err == nil && len(stillForbidden) < len(forbidden)
}

// dropForbiddenNamespaces removes from a scope the namespaces in which the operator may not watch the kind, and
// returns them. That happens when a namespace is deleted with its Role. A cache that waited for such a namespace would
// never start, and so serve none of the other namespaces.
func (s *supervisor) dropForbiddenNamespaces(ctx context.Context, scope *Scope) ([]string, error) {
	forbidden, err := s.forbiddenNamespaces(ctx, s.Kinds[0].Group, s.Kinds[0].Plural, scope.Watched())
	if err != nil || len(forbidden) == 0 {
		return nil, err
	}
	scope.Namespaces = slices.DeleteFunc(slices.Clone(scope.Namespaces), func(namespace string) bool {
		return slices.Contains(forbidden, namespace)
	})
	if len(scope.Namespaces) == 0 {
		return nil, fmt.Errorf("the operator has no role in any of its namespaces, %v", forbidden)
	}
	logr.FromContextOrDiscard(ctx).Info("Leaving out the namespaces in which the operator has no role",
		"namespaces", forbidden)
	return forbidden, nil
}

// forbiddenNamespaces returns those of the namespaces in which the operator may not watch an API resource.
func (s *supervisor) forbiddenNamespaces(
	ctx context.Context, apiGroup, resource string, namespaces []string,
) (forbidden []string, err error) {
	var needs []rbac.Need
	for _, namespace := range namespaces {
		watch := rbac.Action{Namespace: namespace, Verb: "watch", Group: apiGroup, Resource: resource}
		needs = append(needs, rbac.Need{Action: watch})
	}
	missing, err := accessreview.ForSelf(s.manager.GetClient()).Missing(ctx, needs)
	for _, need := range missing {
		forbidden = append(forbidden, need.Namespace)
	}
	return forbidden, err
}

// availableOptionalKinds returns the optional kinds that are installed, and that the operator may watch. A cache that
// waited for any other kind would never start. The permission is not checked again for the kinds in alreadyAllowed.
func (s *supervisor) availableOptionalKinds(
	ctx context.Context, scope Scope, alreadyAllowed []schema.GroupVersionKind,
) (available []schema.GroupVersionKind, err error) {
	namespaces := scope.Watched()
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, kind := range s.OptionalKinds {
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		// Every cluster serves Ingresses and NetworkPolicies.
		if kind.Group != networkingv1.GroupName {
			served, err := s.discovery.FindResource(ctx, kind.GroupVersion(), resource.Resource)
			if err != nil {
				return nil, err
			}
			if served == nil {
				continue
			}
		}
		if !slices.Contains(alreadyAllowed, kind) {
			forbidden, err := s.forbiddenNamespaces(ctx, kind.Group, resource.Resource, namespaces)
			if err != nil {
				return nil, err
			}
			if len(forbidden) > 0 {
				continue
			}
		}
		available = append(available, kind)
	}
	return available, nil
}
