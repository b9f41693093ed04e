package controller

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
)

func TestOwnWriteIsKeptOnlyUntilTheCacheHasIt(t *testing.T) {
	at := func(version string) *dialect.Object {
		return &dialect.Object{ObjectMeta: metav1.ObjectMeta{Name: "pi", UID: "1", ResourceVersion: version}}
	}
	var written ownWrites
	written.remember(at("10"))
	written.forget(at("9"))
	if got := written.newest(client.ObjectKey{Name: "pi"}, at("9")).ResourceVersion; got != "10" {
		t.Errorf("beside an older cache the job has the version %s, want 10", got)
	}
	if written.forget(at("10")); len(written.jobs) > 0 {
		t.Errorf("kept %v beside a cache that has it", written.jobs)
	}
}
