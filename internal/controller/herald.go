package controller

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	eventsv1client "k8s.io/client-go/kubernetes/typed/events/v1"
	recordutil "k8s.io/client-go/tools/record/util"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
)

const (
	// maxNote and maxInstance are the most that the events API takes.
	maxNote, maxInstance = 1024, 128
	// eventBacklog is the room for warnings, and again for other events. It holds those of a burst of several thousand jobs.
	eventBacklog = 20_000
	eventSenders = 8
	eventTimeout = 30 * time.Second
)

// herald sends events beside the passes, warnings first, and drops what it has no room for. The recorder of client-go starts
// a goroutine for each event and keeps it for six minutes, which among thousands of jobs takes more memory than the jobs do.
type herald struct {
	send    func(context.Context, *eventsv1.Event) error
	retries wait.Backoff
	log     logr.Logger
	// instance names this process in its events.
	instance         string
	warnings, others chan *notice
}

// notice is an event that waits, in a fraction of the room that the API's type takes.
type notice struct {
	dialect.Event
	job *corev1.ObjectReference
	at  time.Time
}

func newHerald(mgr manager.Manager) (*herald, error) {
	api, err := eventsv1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("creating the client for events: %w", err)
	}
	host, _ := os.Hostname()
	return &herald{
		// The typed client would decode the answer, which nobody reads.
		send: func(ctx context.Context, event *eventsv1.Event) error {
			return api.RESTClient().Post().UseProtobufAsDefault().Namespace(event.Namespace).Resource("events").Body(event).Timeout(eventTimeout).Do(ctx).Error()
		},
		retries: wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.5, Steps: 7},
		log:     mgr.GetLogger(), instance: lifecycle.Shorten("stoker-"+host, maxInstance),
		warnings: make(chan *notice, eventBacklog), others: make(chan *notice, eventBacklog),
	}, nil
}

// announce never waits.
func (h *herald) announce(job *corev1.ObjectReference, events []dialect.Event) {
	now := time.Now()
	for i, event := range events {
		backlog := h.others
		if event.Warning {
			backlog = h.warnings
		}
		event.Message = lifecycle.Shorten(event.Message, maxNote)
		select {
		// The time gives an event its name, and its place among those of the same write.
		case backlog <- &notice{event, job, now.Add(time.Duration(i) * time.Microsecond)}:
		default:
			droppedEvents.Inc()
		}
	}
}

// Start implements manager.Runnable.
func (h *herald) Start(ctx context.Context) error {
	var senders sync.WaitGroup
	for range eventSenders {
		senders.Go(func() {
			for next := h.next(ctx); next != nil; next = h.next(ctx) {
				h.deliver(ctx, next)
			}
		})
	}
	senders.Wait()
	return nil
}

// next returns nil once the context has ended.
func (h *herald) next(ctx context.Context) (next *notice) {
	if ctx.Err() != nil {
		return nil
	}
	select {
	case next = <-h.warnings:
		return next
	default:
	}
	select {
	case next = <-h.warnings:
	case next = <-h.others:
	case <-ctx.Done():
	}
	return next
}

// deliver outlasts a restart of the API server. The name is fixed, so a request that is repeated makes no second event.
func (h *herald) deliver(ctx context.Context, n *notice) {
	event := h.eventOf(n)
	var err error
	_ = wait.ExponentialBackoffWithContext(ctx, h.retries, func(ctx context.Context) (bool, error) {
		err = h.send(ctx, event)
		return err == nil || apierrors.IsAlreadyExists(err) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsInvalid(err), nil
	})
	namespaceIsGoing := apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) || apierrors.IsNotFound(err)
	if err != nil && !apierrors.IsAlreadyExists(err) && !namespaceIsGoing && ctx.Err() == nil {
		droppedEvents.Inc()
		h.log.Error(err, "Cannot create an event", "namespace", n.job.Namespace, "name", n.job.Name, "reason", n.Reason)
	}
}

func (h *herald) eventOf(n *notice) *eventsv1.Event {
	event := &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: n.job.Namespace, Name: recordutil.GenerateEventName(n.job.Name, n.at.UnixNano())},
		EventTime:  metav1.NewMicroTime(n.at), ReportingController: "stoker", ReportingInstance: h.instance, Action: "Reconcile",
		Type: corev1.EventTypeNormal, Reason: n.Reason, Note: n.Message, Regarding: *n.job,
	}
	if n.Warning {
		event.Type = corev1.EventTypeWarning
	}
	if n.Pod != "" {
		event.Related = &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: n.job.Namespace, Name: n.Pod}
	}
	return event
}
