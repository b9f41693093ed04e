package controller

import (
	"context"
	"errors"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
)

// supervisor serves one kind for as long as its CRD is Stoker's own. Under another operator's CRD it would
// fight that operator, and the API server would prune its record from every status.
type supervisor struct {
	manager manager.Manager
	kind    *dialect.Kind
	options Options
}

var (
	errMissingCRD = errors.New("its CRD is not installed")
	errForeignCRD = errors.New("its CRD belongs to another operator")
)

func isNotOurs(err error) bool { return errors.Is(err, errMissingCRD) || errors.Is(err, errForeignCRD) }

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
		if _, err := Release(ctx, s.manager.GetAPIReader(), s.manager.GetClient(), s.kind, s.options.Namespaces); err != nil {
			reported = ""
			log.Error(err, "Cannot release the drivers")
		}
	}, s.options.CRDCheckInterval)
	return nil
}

func (s *supervisor) serveWhileOurs(ctx context.Context) error {
	served.WithLabelValues(s.kind.Label()).Set(1)
	defer served.WithLabelValues(s.kind.Label()).Set(0)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stopped := make(chan error, 1)
	go func() { stopped <- serve(ctx, s.manager, s.kind, s.options) }()

	ticker := time.NewTicker(s.options.CRDCheckInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-stopped:
			return err
		case <-ticker.C:
			// An API server that does not answer has not changed the CRD.
			if err := s.checkCRD(ctx); isNotOurs(err) {
				stop()
				<-stopped
				return err
			}
		}
	}
}

func (s *supervisor) checkCRD(ctx context.Context) error {
	crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
	switch err := s.manager.GetAPIReader().Get(ctx, client.ObjectKey{Name: s.kind.CRD()}, crd); {
	case apierrors.IsNotFound(err):
		return errMissingCRD
	case err != nil:
		return err
	case crd.Annotations[commonv1.AnnotationServed] != s.kind.API:
		return errForeignCRD
	}
	return nil
}
