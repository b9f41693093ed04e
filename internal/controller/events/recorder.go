// Package events sends Kubernetes events in the background, from a bounded backlog.
//
// It replaces the recorder of client-go, which starts a goroutine for each event and keeps that goroutine for six
// minutes. With thousands of jobs, those goroutines take more memory than the jobs do.
package events

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	eventsv1client "k8s.io/client-go/kubernetes/typed/events/v1"
	recordutil "k8s.io/client-go/tools/record/util"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/messages"
)

const (
	// MaxNoteLength is the longest message that the events API accepts.
	MaxNoteLength = 1024
	// maxInstanceLength is the longest reportingInstance that the events API accepts.
	maxInstanceLength = 128
	// backlogSize applies to warnings, and again to normal events. It holds the events of several thousand new jobs.
	backlogSize = 20_000
	senders     = 8
	sendTimeout = 30 * time.Second
	// A send that takes longer than slowSend shows that the API server is busy, as with a burst of launches. The sender
	// then holds normal events back for pauseFactor times as long, up to maxPause.
	slowSend    = 50 * time.Millisecond
	pauseFactor = 10
	maxPause    = 3 * time.Second
)

var droppedEvents = promauto.With(ctrlmetrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "stoker_events_dropped_total",
	Help: "Events that were dropped because the backlog was full or the API server rejected them.",
})

// Recorder sends events, warnings first. It drops and counts the events that do not fit into its backlog.
type Recorder struct {
	create  func(context.Context, *eventsv1.Event) error
	retries wait.Backoff
	log     logr.Logger
	// instance names this process in its events.
	instance         string
	warnings, normal chan *pendingEvent
}

// pendingEvent is an event in the backlog. It takes a fraction of the memory of an eventsv1.Event.
type pendingEvent struct {
	kinds.Event
	regarding *corev1.ObjectReference
	time      time.Time
}

// NewRecorder returns a recorder, which sends nothing until it is started.
func NewRecorder(mgr manager.Manager) (*Recorder, error) {
	api, err := eventsv1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("creating the client for events: %w", err)
	}
	host, _ := os.Hostname()
	return &Recorder{
		// The typed client would decode the response, which nobody reads.
		create: func(ctx context.Context, event *eventsv1.Event) error {
			return api.RESTClient().Post().UseProtobufAsDefault().
				Namespace(event.Namespace).Resource("events").Body(event).
				Timeout(sendTimeout).Do(ctx).Error()
		},
		retries:  wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.5, Steps: 7},
		log:      mgr.GetLogger(),
		instance: messages.Shorten("stoker-"+host, maxInstanceLength),
		warnings: make(chan *pendingEvent, backlogSize),
		normal:   make(chan *pendingEvent, backlogSize),
	}, nil
}

// Record adds events about a resource to the backlog. It never blocks.
func (r *Recorder) Record(regarding *corev1.ObjectReference, events []kinds.Event) {
	now := time.Now()
	for i, event := range events {
		backlog := r.normal
		if event.Warning {
			backlog = r.warnings
		}
		event.Message = messages.Shorten(event.Message, MaxNoteLength)
		// The time makes the event's name unique, and keeps the order of the events of one call.
		pending := &pendingEvent{event, regarding, now.Add(time.Duration(i) * time.Microsecond)}
		select {
		case backlog <- pending:
		default:
			droppedEvents.Inc()
		}
	}
}

// Start implements manager.Runnable. It sends events until the context ends.
func (r *Recorder) Start(ctx context.Context) error {
	var running sync.WaitGroup
	for range senders {
		running.Go(func() {
			var pause time.Duration
			for pending := r.next(ctx, pause); pending != nil; pending = r.next(ctx, pause) {
				start := time.Now()
				r.send(ctx, pending)
				pause = pauseAfter(time.Since(start))
			}
		})
	}
	running.Wait()
	return nil
}

func pauseAfter(latency time.Duration) time.Duration {
	if latency < slowSend {
		return 0
	}
	return min(pauseFactor*latency, maxPause)
}

// next waits for the next event. It prefers a warning, and takes only a warning until the pause is over. It returns nil
// once the context has ended.
func (r *Recorder) next(ctx context.Context, pause time.Duration) *pendingEvent {
	if ctx.Err() != nil {
		return nil
	}
	select {
	case pending := <-r.warnings:
		return pending
	default:
	}
	select {
	case pending := <-r.warnings:
		return pending
	case <-time.After(pause):
	case <-ctx.Done():
	}
	select {
	case pending := <-r.warnings:
		return pending
	case pending := <-r.normal:
		return pending
	case <-ctx.Done():
		return nil
	}
}

// send creates an event, and retries for long enough to outlast a restart of the API server.
// The event's name is fixed, so a retry creates no duplicate.
func (r *Recorder) send(ctx context.Context, pending *pendingEvent) {
	event := r.toAPIEvent(pending)
	var err error
	_ = wait.ExponentialBackoffWithContext(ctx, r.retries, func(ctx context.Context) (bool, error) {
		err = client.IgnoreAlreadyExists(r.create(ctx, event))
		return err == nil || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsInvalid(err), nil
	})
	isNamespaceDeleted := apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) || apierrors.IsNotFound(err)
	if err != nil && !isNamespaceDeleted && ctx.Err() == nil {
		droppedEvents.Inc()
		r.log.Error(err, "Cannot create an event",
			"namespace", pending.regarding.Namespace, "name", pending.regarding.Name, "reason", pending.Reason)
	}
}

func (r *Recorder) toAPIEvent(pending *pendingEvent) *eventsv1.Event {
	namespace := pending.regarding.Namespace
	event := &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace,
			Name:      recordutil.GenerateEventName(pending.regarding.Name, pending.time.UnixNano()),
		},
		EventTime:           metav1.NewMicroTime(pending.time),
		ReportingController: "stoker",
		ReportingInstance:   r.instance,
		Action:              "Reconcile",
		Type:                corev1.EventTypeNormal,
		Reason:              pending.Reason,
		Note:                pending.Message,
		Regarding:           *pending.regarding,
	}
	if pending.Warning {
		event.Type = corev1.EventTypeWarning
	}
	if pending.Pod != "" {
		event.Related = &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: pending.Pod}
	}
	return event
}
