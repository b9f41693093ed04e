package lease

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
	clocktesting "k8s.io/utils/clock/testing"
)

// slowLock advances the clock by latency during each renewal.
type slowLock struct {
	resourcelock.Interface
	clock   *clocktesting.FakeClock
	latency time.Duration
}

func (l *slowLock) Update(context.Context, resourcelock.LeaderElectionRecord) error {
	l.clock.Step(l.latency)
	return nil
}

func TestFenceBlocksPermanentlyWhenARenewalIsOverdue(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	clock := clocktesting.NewFakeClock(time.Now())
	expiries := 0
	fence := &Fence{
		Interface: &slowLock{clock: clock, latency: 4 * time.Second},
		ValidFor:  10 * time.Second,
		Clock:     clock,
		OnExpiry:  func(error) { expiries++ },
	}
	conn, err := Dial(NewContext(t.Context(), fence), "tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	write := func() error { _, err := conn.Write([]byte("G")); return err }
	renew := func() error { return fence.Update(t.Context(), resourcelock.LeaderElectionRecord{}) }
	for _, step := range []struct {
		name   string
		wait   time.Duration
		action func() error
		want   error
	}{
		{"a standby writes", time.Hour, write, nil},
		{"it takes the Lease", 0, renew, nil},
		{"the leader writes", 6 * time.Second, write, nil},
		{"the time counts from the start of the renewal", time.Millisecond, write, ErrExpired},
		{"it does not take the Lease again", 0, renew, ErrExpired},
	} {
		clock.Step(step.wait)
		if err := step.action(); !errors.Is(err, step.want) {
			t.Errorf("%s: got %v, want %v", step.name, err, step.want)
		}
	}
	if expiries != 2 {
		t.Errorf("OnExpiry was called %d times, want 2", expiries)
	}
}
