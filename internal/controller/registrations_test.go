package controller

import (
	"testing"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
)

func TestEveryKindHasExactlyOneReconciler(t *testing.T) {
	reconcilers := map[*kinds.Descriptor]int{}
	for _, registration := range registrations(&Options{Kinds: registry.All()}) {
		for _, kind := range registration.Kinds {
			reconcilers[kind]++
		}
	}
	for _, kind := range registry.All() {
		want := 1
		if kind.IsReferenceOnly {
			want = 0
		}
		if reconcilers[kind] != want {
			t.Errorf("%s has %d reconcilers in registrations.go, want %d", kind.CRDName(), reconcilers[kind], want)
		}
	}
}

func TestKindsThatAreNotServedHaveNoReconciler(t *testing.T) {
	if got := registrations(&Options{}); len(got) > 0 {
		t.Errorf("got %d registrations, the first for %s", len(got), got[0].Kinds[0].CRDName())
	}
}
