package sparkstateful

import (
	"errors"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/spark/stateful"
)

func TestRequeue(t *testing.T) {
	unavailable := apierrors.NewServiceUnavailable("restarting")
	invalid := apierrors.NewInvalid(schema.GroupKind{Kind: "Service"}, "master", nil)
	for name, c := range map[string]struct {
		hasReferences bool
		fromStatus    time.Duration
		writeErr      error
		want          time.Duration
		wantErr       error
	}{
		"settled":                                 {},
		"references are polled":                   {hasReferences: true, want: referencePollInterval},
		"the status sets the delay":               {hasReferences: true, fromStatus: time.Second, want: time.Second},
		"a rejection is not retried with backoff": {writeErr: invalid, fromStatus: time.Second, want: time.Second},
		"an outage is retried with backoff":       {writeErr: unavailable, wantErr: unavailable},
	} {
		run := &reconciliation{plan: &stateful.Plan{HasReferences: c.hasReferences}, requeueAfter: c.fromStatus}
		run.facts.ApplyError = c.writeErr
		if got, err := run.Act(t.Context(), nil); got.RequeueAfter != c.want || !errors.Is(err, c.wantErr) {
			t.Errorf("%s: got %s and %v, want %s and %v", name, got.RequeueAfter, err, c.want, c.wantErr)
		}
	}
}
