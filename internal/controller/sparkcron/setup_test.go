package sparkcron

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kinds"
)

func TestOnlyAChangeOfStateQueuesTheSchedule(t *testing.T) {
	run := func(uid types.UID, state string) *kinds.Object {
		status := fmt.Appendf(nil, `{"applicationState": {"state": %q}}`, state)
		return &kinds.Object{ObjectMeta: metav1.ObjectMeta{UID: uid}, Status: status}
	}
	running := run("1", "RUNNING")
	for name, c := range map[string]struct {
		before, after *kinds.Object
		want          framework.Priority
	}{
		"a run appears":              {nil, running, framework.Immediate},
		"a run keeps running":        {running, run("1", "RUNNING"), framework.Skipped},
		"a run completes":            {running, run("1", "COMPLETED"), framework.Immediate},
		"a run is deleted":           {running, nil, framework.Immediate},
		"another run takes its name": {running, run("2", "RUNNING"), framework.Immediate},
	} {
		if got := runPriority(c.before, c.after); got != c.want {
			t.Errorf("%s: got the priority %d, want %d", name, got, c.want)
		}
	}
}
