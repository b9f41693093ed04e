package documented

import (
	"slices"
	"testing"
)

func TestFieldsJoinsTheGroupsInOrder(t *testing.T) {
	groups := FieldGroups{{Fields: []string{"spec.b", "spec.a"}}, {Fields: []string{"spec.c"}}}
	if got, want := groups.Fields(), []string{"spec.b", "spec.a", "spec.c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
