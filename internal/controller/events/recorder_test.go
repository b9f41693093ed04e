package events

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"

	"stoker.dev/stoker/internal/kinds"
)

var pi = &corev1.ObjectReference{Namespace: "jobs", Name: "pi"}

func recorderWithBacklog(size int) *Recorder {
	return &Recorder{
		retries:  wait.Backoff{Steps: 3},
		warnings: make(chan *pendingEvent, size),
		normal:   make(chan *pendingEvent, size),
	}
}

func TestFullBacklogNeitherBlocksNorDropsAWarning(t *testing.T) {
	recorder, before := recorderWithBacklog(2), testutil.ToFloat64(droppedEvents)
	recorder.Record(pi, []kinds.Event{{Reason: "A"}, {Reason: "B"}, {Reason: "C"}, {Reason: "Failed", Warning: true}})
	var sent []string
	for len(recorder.warnings)+len(recorder.normal) > 0 {
		sent = append(sent, recorder.next(t.Context(), 0).Reason)
	}
	want, dropped := []string{"Failed", "A", "B"}, testutil.ToFloat64(droppedEvents)-before
	if !slices.Equal(sent, want) || dropped != 1 {
		t.Errorf("sent %v and dropped %v, want %v and 1", sent, dropped, want)
	}
}

func TestEventsOfOneWriteHaveDistinctValidNamesAndKeepTheirOrder(t *testing.T) {
	for _, name := range []string{"pi", strings.Repeat("p", 253)} {
		recorder := recorderWithBacklog(2)
		recorder.Record(&corev1.ObjectReference{Name: name},
			[]kinds.Event{{Reason: "A"}, {Reason: "A", Message: strings.Repeat("é", MaxNoteLength)}})
		first := recorder.toAPIEvent(recorder.next(t.Context(), 0))
		second := recorder.toAPIEvent(recorder.next(t.Context(), 0))
		if first.Name == second.Name || validation.IsDNS1123Subdomain(first.Name) != nil ||
			!first.EventTime.Before(&second.EventTime) || len(second.Note) > MaxNoteLength {
			t.Errorf("got %v and %v", first, second)
		}
	}
}

func TestEventIsRetriedOnlyIfThatCanHelp(t *testing.T) {
	down, resource := errors.New("connection refused"), schema.GroupResource{Resource: "events"}
	for name, c := range map[string]struct {
		responses []error
		dropped   float64
	}{
		"the API server comes back": {responses: []error{down, apierrors.NewServiceUnavailable(""), nil}},
		"the response was lost":     {responses: []error{down, apierrors.NewAlreadyExists(resource, "")}},
		"the namespace is gone":     {responses: []error{apierrors.NewNotFound(resource, "")}},
		"the API server stays down": {responses: []error{down, down, down}, dropped: 1},
		"the operator may not":      {responses: []error{apierrors.NewForbidden(resource, "", down)}, dropped: 1},
	} {
		recorder, before := recorderWithBacklog(1), testutil.ToFloat64(droppedEvents)
		var names []string
		recorder.create = func(_ context.Context, sent *eventsv1.Event) error {
			names = append(names, sent.Name)
			return c.responses[min(len(names), len(c.responses))-1]
		}
		recorder.Record(pi, []kinds.Event{{Reason: "A"}})
		recorder.send(t.Context(), recorder.next(t.Context(), 0))
		dropped := testutil.ToFloat64(droppedEvents) - before
		if len(names) != len(c.responses) || len(slices.Compact(slices.Clone(names))) != 1 || dropped != c.dropped {
			t.Errorf("%s: sent %v and dropped %v, want one name %d times and %v", name, names, dropped, len(c.responses),
				c.dropped)
		}
	}
}
