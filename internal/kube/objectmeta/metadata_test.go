package objectmeta

import (
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/manifest/finding"
)

func TestUpdateDropsOwnAnnotationsAndKeepsOthers(t *testing.T) {
	existing := &metav1.ObjectMeta{
		Name: "a", UID: "1", ResourceVersion: "7", Finalizers: []string{"example.com/keep"},
		Annotations: map[string]string{"dropped": "x"},
	}
	SetFingerprint(existing, "old")
	existing.Annotations["added-by-another"] = "y"
	desired := &metav1.ObjectMeta{Name: "a"}
	SetFingerprint(desired, "new")
	if HasSameFingerprint(existing, desired) {
		t.Error("the fingerprints old and new count as the same")
	}

	PrepareUpdate(desired, existing)
	want := &metav1.ObjectMeta{
		Name: "a", UID: "1", ResourceVersion: "7", Finalizers: []string{"example.com/keep"},
		Annotations: map[string]string{"added-by-another": "y", commonv1.AnnotationFingerprint: "new"},
	}
	if !reflect.DeepEqual(desired, want) {
		t.Errorf("got %+v, want %+v", desired, want)
	}
}

func TestTakeOverMakesAnObjectUpToDate(t *testing.T) {
	existing := &metav1.ObjectMeta{Name: "a", Labels: map[string]string{"old": "x"}}
	desired := &metav1.ObjectMeta{
		Name: "a", Labels: map[string]string{"new": "y"}, OwnerReferences: []metav1.OwnerReference{{Name: "job"}},
	}
	SetFingerprint(desired, "new")
	TakeOver(existing, desired)
	if !HasSameFingerprint(existing, desired) || len(existing.Labels) != 2 || len(existing.OwnerReferences) != 1 {
		t.Errorf("got %+v", existing)
	}
}

func TestCheckMetadata(t *testing.T) {
	for name, c := range map[string]struct {
		labels, annotations map[string]string
		wantErrors          int
	}{
		"valid":                     {map[string]string{"a.io/b": "c"}, map[string]string{"A.io/b": "any text"}, 0},
		"an invalid key and value":  {map[string]string{"a b": "c d"}, nil, 2},
		"an invalid annotation key": {nil, map[string]string{"a/b/c": ""}, 1},
	} {
		var findings finding.List
		CheckMetadata(&findings, "metadata", c.labels, c.annotations)
		if len(findings.Errors()) != c.wantErrors {
			t.Errorf("%s: got %v, want %d errors", name, findings, c.wantErrors)
		}
	}
}
