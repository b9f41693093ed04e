package ttlcache

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/clock"
	clocktesting "k8s.io/utils/clock/testing"
)

func TestErrorExpiresSoonerThanAValue(t *testing.T) {
	now := clocktesting.NewFakeClock(time.Now())
	numbers := New[int](time.Minute, now)
	loads := 0
	load := func() (int, error) {
		loads++
		if loads == 1 {
			return 0, errors.New("unavailable")
		}
		return loads, nil
	}
	for _, step := range []struct {
		later time.Duration
		want  int
	}{{0, 0}, {0, 0}, {errorTTL, 2}, {time.Minute - time.Second, 2}, {time.Second, 3}} {
		now.Step(step.later)
		got, err := numbers.Get("key", load)
		_, isCached := numbers.Peek("key")
		if got != step.want || (err != nil) != (step.want == 0) || isCached != (err == nil) {
			t.Fatalf("%+v: got %d and %v", step, got, err)
		}
	}
}

func TestConcurrentCallersShareOneLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		numbers := New[int32](time.Minute, clock.RealClock{})
		var loads atomic.Int32
		answer := make(chan struct{})
		var callers sync.WaitGroup
		for range 10 {
			callers.Go(func() {
				if got, _ := numbers.Get("key", func() (int32, error) { <-answer; return loads.Add(1), nil }); got != 1 {
					t.Errorf("got the result of load %d", got)
				}
			})
		}
		synctest.Wait()
		close(answer)
		callers.Wait()
	})
}
