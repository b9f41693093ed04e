package controller

import (
	"slices"
	"testing"

	"stoker.dev/stoker/internal/dialect"
)

func TestEventsOfOneWriteAreNeverTakenForRepeats(t *testing.T) {
	got := joinAlike([]dialect.Event{{Reason: "A", Message: "1"}, {Reason: "B"}, {Reason: "A", Message: "2"}, {Reason: "A", Pod: "p"}})
	if want := []dialect.Event{{Reason: "A", Message: "1; 2"}, {Reason: "B"}, {Reason: "A", Pod: "p"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
