package controller

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/gang"
	"stoker.dev/stoker/internal/kueue"
)

const fieldOwner = "stoker"

// site is one kind's access to the cluster.
type site struct {
	kind    *dialect.Kind
	options Options
	// live talks to the API server. What cache returns is shared, and must not be changed.
	live     client.Client
	statuses rest.Interface
	cache    cache.Cache
	written  ownWrites

	reviews  memo[[]access.Need]
	warnings memo[map[types.UID]string]
	tls      memo[*tls.Config]

	discovery discoverer
	resources memo[*metav1.APIResource]
	referents memo[*dialect.Object]
}

// newSite caches a kind's resources, and those of the labelled kinds that are made for them.
func newSite(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options, labelled []client.Object) (*site, error) {
	live, err := newClient(mgr, kind)
	if err != nil {
		return nil, err
	}
	statuses, err := newStatusClient(mgr, kind)
	if err != nil {
		return nil, err
	}
	cached, err := newCache(ctx, mgr, kind, &options, labelled)
	s := &site{kind: kind, options: options, live: live, statuses: statuses, cache: cached}
	s.reviews.lifetime, s.warnings.lifetime, s.tls.lifetime = reviewLifetime, askAgain, tlsLifetime
	s.discovery, s.resources.lifetime, s.referents.lifetime = discoverer{mgr}, reviewLifetime, askAgain
	return s, err
}

// schemes holds one for each kind, since Object can stand for only one in each.
var schemes sync.Map

func schemeOf(kind *dialect.Kind) *runtime.Scheme {
	known, _ := schemes.Load(kind)
	scheme, isKnown := known.(*runtime.Scheme)
	if !isKnown {
		scheme = runtime.NewScheme()
		kind.AddToScheme(scheme)
		gang.AddToScheme(scheme)
		kueue.AddToScheme(scheme)
		utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), gatewayv1.Install(scheme)))
		schemes.Store(kind, scheme)
	}
	return scheme
}

func newClient(mgr manager.Manager, kind *dialect.Kind) (client.Client, error) {
	live, err := client.New(mgr.GetConfig(), client.Options{
		Scheme: schemeOf(kind), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), FieldOwner: fieldOwner,
	})
	if err != nil {
		return nil, fmt.Errorf("creating the client: %w", err)
	}
	return live, nil
}

// newest returns a resource as the cache has it or as it was last written, or nil if it is gone.
func (s *site) newest(ctx context.Context, key client.ObjectKey) (*dialect.Object, error) {
	object := &dialect.Object{}
	if err := s.cache.Get(ctx, key, object); apierrors.IsNotFound(err) {
		object = nil
	} else if err != nil {
		return nil, fmt.Errorf("reading from the cache: %w", err)
	}
	return s.written.newest(key, object), nil
}

// confirm fails with errStale unless the API server has that very version of a resource.
func (s *site) confirm(ctx context.Context, object *dialect.Object) error {
	current := &dialect.Object{}
	if err := s.live.Get(ctx, client.ObjectKeyFromObject(object), current); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading the resource: %w", err)
	}
	if current.ResourceVersion != object.ResourceVersion {
		return errStale
	}
	return nil
}

// wrote takes the result of a write to a resource.
func (s *site) wrote(object *dialect.Object, err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return errStale
	} else if err != nil {
		return fmt.Errorf("writing the %s: %w", s.kind.Kind, err)
	}
	s.written.remember(object)
	return nil
}

func (s *site) reference(job *dialect.Object) *corev1.ObjectReference {
	return &corev1.ObjectReference{
		APIVersion: s.kind.GroupVersion().String(), Kind: s.kind.Kind,
		Namespace: job.Namespace, Name: job.Name, UID: job.UID, ResourceVersion: job.ResourceVersion,
	}
}

func (s *site) announce(job *dialect.Object, events []dialect.Event) {
	s.options.herald.announce(s.reference(job), events)
}
