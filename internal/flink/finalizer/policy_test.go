package finalizer

import (
	"fmt"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
)

const (
	stokers  = commonv1.FinalizerState
	previous = "previous"
)

var policy = Policy{Instance: "this", PreviousFinalizer: previous}

func resource(holder string, finalizers ...string) *kinds.Object {
	annotations := map[string]string{commonv1.AnnotationFinalizerOwner: holder}
	return &kinds.Object{ObjectMeta: metav1.ObjectMeta{Finalizers: finalizers, Annotations: annotations}}
}

func deleted(object *kinds.Object) *kinds.Object {
	object.DeletionTimestamp = &metav1.Time{}
	return object
}

func TestEnsure(t *testing.T) {
	needed := Situation{IsNeeded: true}
	for name, c := range map[string]struct {
		situation    Situation
		before, want *kinds.Object
	}{
		"not needed":                     {Situation{HasWork: true}, resource(""), resource("")},
		"first seen":                     {needed, resource(""), resource("this", stokers)},
		"from the previous operator":     {needed, resource("", previous, "other"), resource("this", "other", stokers)},
		"from another install":           {needed, resource("that", stokers), resource("this", stokers)},
		"removed while there is no work": {Situation{IsNeeded: true, WasPresent: true}, resource("this"), resource("this")},
		"removed, and there is work": {
			Situation{IsNeeded: true, WasPresent: true, HasWork: true}, resource("this"), resource("this", stokers),
		},
		"being deleted": {needed, deleted(resource("", previous)), deleted(resource("", previous))},
	} {
		policy.Ensure(c.before, c.situation)
		if diff := gocmp.Diff(c.want.ObjectMeta, c.before.ObjectMeta); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestShouldRelease(t *testing.T) {
	for name, c := range map[string]struct {
		resource        *kinds.Object
		isInScope, want bool
	}{
		"this install's finalizer":              {resource("this", stokers), false, true},
		"another install's finalizer":           {resource("that", stokers), false, false},
		"no finalizer":                          {resource("this"), false, false},
		"the previous operator's":               {resource("", previous), true, false},
		"the previous operator's, deleted":      {deleted(resource("", previous)), true, true},
		"the previous operator's, out of scope": {deleted(resource("", previous)), false, false},
	} {
		if got := policy.ShouldRelease(c.resource, c.isInScope); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestRemoveDropsThePreviousFinalizerOnlyFromADeletedResource(t *testing.T) {
	for want, object := range map[string]*kinds.Object{
		"[previous other]": resource("this", previous, stokers, "other"),
		"[other]":          deleted(resource("this", previous, stokers, "other")),
	} {
		policy.Remove(object)
		if got := fmt.Sprint(object.Finalizers); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
