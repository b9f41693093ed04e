package controller

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// crew gives each object that is due a goroutine of its own, and lets only so many work at once. One that waits for
// Flink is not counted, so no number of JobManagers that hang can hold up the others.
type crew struct{ places chan struct{} }

func newCrew(size int) crew { return crew{make(chan struct{}, size)} }

// away gives up the caller's place for as long as it waits.
func (c crew) away(wait func()) {
	<-c.places
	defer func() { c.places <- struct{}{} }()
	wait()
}

// work serves a queue until the context ends. A pass returns when the next is due, or zero.
func (c crew) work(ctx context.Context, queue workQueue, pass func(context.Context, client.ObjectKey) (time.Duration, error)) {
	var passes sync.WaitGroup
	defer passes.Wait()
	defer context.AfterFunc(ctx, queue.ShutDown)()
	for {
		request, closed := queue.Get()
		if closed || ctx.Err() != nil {
			return
		}
		c.places <- struct{}{}
		passes.Go(func() {
			defer queue.Done(request)
			defer func() { <-c.places }()
			log := logr.FromContextOrDiscard(ctx).WithValues("namespace", request.Namespace, "name", request.Name)
			switch wake, err := survive(logr.NewContext(ctx, log), request.NamespacedName, pass); {
			case errors.Is(err, errStale):
				queue.AddAfter(request, staleRetry)
			case err != nil && ctx.Err() == nil:
				log.Error(err, "Cannot go on; trying again")
				queue.AddRateLimited(request)
			default:
				if queue.Forget(request); wake > 0 {
					queue.AddAfter(request, wake)
				}
			}
		})
	}
}

// survive keeps one object's trouble its own.
func survive(ctx context.Context, key client.ObjectKey, pass func(context.Context, client.ObjectKey) (time.Duration, error)) (_ time.Duration, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return pass(ctx, key)
}
