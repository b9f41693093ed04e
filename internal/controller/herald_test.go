package controller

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

	"stoker.dev/stoker/internal/dialect"
)

var pi = &corev1.ObjectReference{Namespace: "jobs", Name: "pi"}

func heraldWithRoom(room int) *herald {
	return &herald{retries: wait.Backoff{Steps: 3}, warnings: make(chan *notice, room), others: make(chan *notice, room)}
}

func TestFloodOfEventsNeitherWaitsNorCostsAWarning(t *testing.T) {
	h, before := heraldWithRoom(2), testutil.ToFloat64(droppedEvents)
	h.announce(pi, []dialect.Event{{Reason: "A"}, {Reason: "B"}, {Reason: "C"}, {Reason: "Failed", Warning: true}})

	var sent []string
	for len(h.warnings)+len(h.others) > 0 {
		sent = append(sent, h.next(t.Context()).Reason)
	}
	if want, dropped := []string{"Failed", "A", "B"}, testutil.ToFloat64(droppedEvents)-before; !slices.Equal(sent, want) || dropped != 1 {
		t.Errorf("sent %v and dropped %v, want %v and 1", sent, dropped, want)
	}
}

func TestEventsOfOneWriteHaveValidNamesOfTheirOwnAndKeepTheirOrder(t *testing.T) {
	for _, name := range []string{"pi", strings.Repeat("p", 253)} {
		h := heraldWithRoom(2)
		h.announce(&corev1.ObjectReference{Name: name}, []dialect.Event{{Reason: "A"}, {Reason: "A", Message: strings.Repeat("é", maxNote)}})
		first, second := h.eventOf(h.next(t.Context())), h.eventOf(h.next(t.Context()))
		if first.Name == second.Name || validation.IsDNS1123Subdomain(first.Name) != nil || !first.EventTime.Before(&second.EventTime) || len(second.Note) > maxNote {
			t.Errorf("got %v and %v", first, second)
		}
	}
}

func TestEventIsSentAgainOnlyIfThatCanHelp(t *testing.T) {
	away, events := errors.New("connection refused"), schema.GroupResource{Resource: "events"}
	for name, c := range map[string]struct {
		answers []error
		dropped float64
	}{
		"the API server comes back": {answers: []error{away, apierrors.NewServiceUnavailable(""), nil}},
		"the answer was lost":       {answers: []error{away, apierrors.NewAlreadyExists(events, "")}},
		"the namespace is gone":     {answers: []error{apierrors.NewNotFound(events, "")}},
		"it stays away":             {answers: []error{away, away, away}, dropped: 1},
		"the operator may not":      {answers: []error{apierrors.NewForbidden(events, "", away)}, dropped: 1},
	} {
		h, before := heraldWithRoom(1), testutil.ToFloat64(droppedEvents)
		var names []string
		h.send = func(_ context.Context, event *eventsv1.Event) error {
			names = append(names, event.Name)
			return c.answers[min(len(names), len(c.answers))-1]
		}
		h.announce(pi, []dialect.Event{{Reason: "A"}})
		h.deliver(t.Context(), h.next(t.Context()))
		dropped := testutil.ToFloat64(droppedEvents) - before
		if len(names) != len(c.answers) || len(slices.Compact(slices.Clone(names))) != 1 || dropped != c.dropped {
			t.Errorf("%s: sent %v and dropped %v, want one name %d times and %v", name, names, dropped, len(c.answers), c.dropped)
		}
	}
}
