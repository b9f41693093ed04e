package controller

import (
	"context"
	"crypto/tls"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

// site is one kind's access to the cluster.
type site struct {
	kind    *dialect.Kind
	options Options
	// live talks to the API server. What cache returns is shared, and must not be changed.
	live    client.Client
	cache   cache.Cache
	written ownWrites
	events  events.EventRecorder

	reviews  memo[[]access.Need]
	warnings memo[map[types.UID]string]
	tls      memo[*tls.Config]
}

// newSite caches a kind's resources, and those of the labelled kinds that are made for them.
func newSite(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, options Options, labelled []client.Object) (*site, error) {
	scheme := runtime.NewScheme()
	kind.AddToScheme(scheme)
	if err := clientgoscheme.AddToScheme(scheme); err != nil {
		return nil, fmt.Errorf("building the scheme: %w", err)
	}
	live, err := client.New(mgr.GetConfig(), client.Options{
		Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), FieldOwner: "stoker",
	})
	if err != nil {
		return nil, fmt.Errorf("creating the client: %w", err)
	}
	cached, err := newCache(ctx, mgr, scheme, kind, &options, labelled)
	s := &site{kind: kind, options: options, live: live, cache: cached, events: mgr.GetEventRecorder("stoker")}
	s.reviews.lifetime, s.warnings.lifetime, s.tls.lifetime = reviewLifetime, askAgain, tlsLifetime
	return s, err
}

// maxNote is the most that the events API takes.
const maxNote = 1024

func (s *site) reference(job *dialect.Object) *corev1.ObjectReference {
	return &corev1.ObjectReference{
		APIVersion: s.kind.GroupVersion().String(), Kind: s.kind.Kind,
		Namespace: job.Namespace, Name: job.Name, UID: job.UID, ResourceVersion: job.ResourceVersion,
	}
}

// joinAlike makes one of the events that differ only in their message. The recorder would take the second for a repeat
// of the first: it would drop its message, and patch the first, which the operator may not.
func joinAlike(all []dialect.Event) (joined []dialect.Event) {
	for _, event := range all {
		at := slices.IndexFunc(joined, func(e dialect.Event) bool {
			return e.Reason == event.Reason && e.Warning == event.Warning && e.Pod == event.Pod
		})
		if at < 0 {
			joined = append(joined, event)
		} else {
			joined[at].Message += "; " + event.Message
		}
	}
	return joined
}

func (s *site) announce(job *dialect.Object, all []dialect.Event) {
	for _, event := range joinAlike(all) {
		severity := corev1.EventTypeNormal
		if event.Warning {
			severity = corev1.EventTypeWarning
		}
		var related runtime.Object
		if event.Pod != "" {
			related = &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: job.Namespace, Name: event.Pod}
		}
		s.events.Eventf(s.reference(job), related, severity, event.Reason, "Reconcile", "%s", lifecycle.Shorten(event.Message, maxNote))
	}
}
