package ownership

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

func TestOwnership(t *testing.T) {
	job := &metav1.ObjectMeta{Name: "pi", UID: "1"}
	labelled := func(kind, job, attempt string) map[string]string {
		return map[string]string{commonv1.LabelKind: kind, commonv1.LabelJob: job, commonv1.LabelAttempt: attempt}
	}
	ours := labelled("spark", "pi", "2")
	controller := []metav1.OwnerReference{{UID: "1", Controller: new(true)}}
	type answers struct{ belongs, ofAttempt, needsAdoption, fromPreviousOperator bool }

	for name, c := range map[string]struct {
		object metav1.ObjectMeta
		want   answers
	}{
		"controlled": {
			metav1.ObjectMeta{Labels: ours, OwnerReferences: controller},
			answers{belongs: true, ofAttempt: true},
		},
		"controlled, with an unreadable attempt": {
			metav1.ObjectMeta{Labels: labelled("spark", "pi", "two"), OwnerReferences: controller},
			answers{belongs: true},
		},
		"controlled by an earlier job of the same name": {
			metav1.ObjectMeta{Labels: ours, OwnerReferences: []metav1.OwnerReference{{UID: "0", Controller: new(true)}}},
			answers{},
		},
		"ownerless": {metav1.ObjectMeta{Labels: ours}, answers{belongs: true, needsAdoption: true}},
		"ownerless and being deleted": {
			metav1.ObjectMeta{Labels: ours, DeletionTimestamp: new(metav1.Now())},
			answers{belongs: true},
		},
		"ownerless, of another kind": {metav1.ObjectMeta{Labels: labelled("flink", "pi", "2")}, answers{needsAdoption: true}},
		"ownerless, of another job":  {metav1.ObjectMeta{Labels: labelled("spark", "e", "2")}, answers{needsAdoption: true}},
		"created by the previous operator": {
			metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{UID: "1"}}},
			answers{fromPreviousOperator: true},
		},
		"unrelated": {},
	} {
		object := &c.object
		got := answers{
			BelongsTo(object, job, "spark"), IsOfAttempt(object, job, 2),
			NeedsAdoption(object), IsFromPreviousOperator(object, job),
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
