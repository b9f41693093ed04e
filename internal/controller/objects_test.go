package controller

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type deletions struct {
	client.Writer
	count int
}

func (d *deletions) Delete(context.Context, client.Object, ...client.DeleteOption) error {
	d.count++
	return nil
}

func TestDeletionIsRepeatedOnlyIfItWasCutShort(t *testing.T) {
	now := new(metav1.Now())
	for name, c := range map[string]struct {
		meta metav1.ObjectMeta
		want int
	}{
		"not deleted":      {metav1.ObjectMeta{}, 1},
		"within its grace": {metav1.ObjectMeta{DeletionTimestamp: now, DeletionGracePeriodSeconds: new(int64(30))}, 0},
		"held":             {metav1.ObjectMeta{DeletionTimestamp: now, DeletionGracePeriodSeconds: new(int64(0)), Finalizers: []string{"example.com/hold"}}, 0},
		"cut short":        {metav1.ObjectMeta{DeletionTimestamp: now, DeletionGracePeriodSeconds: new(int64(0))}, 1},
	} {
		api := &deletions{}
		if err := remove(t.Context(), api, &corev1.Pod{ObjectMeta: c.meta}); err != nil || api.count != c.want {
			t.Errorf("%s: %d deletions and the error %v, want %d", name, api.count, err, c.want)
		}
	}
}
