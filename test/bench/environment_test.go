//go:build bench

package bench

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

const (
	// clients is how many requests a benchmark has in flight, which is also the operator's number of workers.
	clients          = 32
	spec             = "{driver: {serviceAccount: spark, memory: 512m}, executor: {instances: 1, memory: 512m}}"
	noServiceAccount = "{driver: {serviceAccount: null}}"
)

// environment is a new control plane for one measurement, so that no measurement is slowed by the objects of
// another.
type environment struct {
	*h.ControlPlane
	testing.TB
	// ctx ends before the control plane does.
	ctx       context.Context
	namespace string
	// running counts what must have ended by then too.
	running sync.WaitGroup
}

// withEnvironment starts a control plane with the chart, calls run, and stops the control plane.
func withEnvironment(tb testing.TB, run func(*environment), options ...func(*h.ControlPlane)) {
	plane := h.Must(h.StartWithChart(options...))
	ctx, stop := context.WithCancel(tb.Context())
	s := &environment{ControlPlane: plane, TB: tb, ctx: ctx}
	defer func() {
		stop()
		s.running.Wait()
		h.Check(tb, plane.Stop())
	}()
	s.namespace = s.newNamespace()
	run(s)
}

// newNamespace creates a namespace whose ServiceAccount "spark" may do what a driver does. Otherwise each job
// would get a warning, and be checked again and again.
func (s *environment) newNamespace() string {
	namespace := s.NewNamespace(s, "spark")
	h.Must(
		s.Kubectl("", "create", "rolebinding", "spark", "--namespace", namespace, "--clusterrole=edit",
			"--serviceaccount="+namespace+":spark"),
	)
	return namespace
}

func jobName(number int) string { return fmt.Sprint("job-", number) }

// forEach calls do with each number below count, with at most atOnce calls at a time.
func (s *environment) forEach(count, atOnce int, do func(number int) error) {
	s.Helper()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for number := range count {
		group.Go(func() error { return do(number) })
	}
	h.Check(s, group.Wait())
}

// await polls until a condition holds. The interval should be long, since polling uses the cores that are
// measured.
func (s *environment) await(what string, every time.Duration, holds func() bool) {
	s.Helper()
	if wait.PollUntilContextTimeout(s.ctx, every, h.WaitTimeout, true,
		func(context.Context) (bool, error) { return holds(), nil }) != nil {
		s.Fatal("gave up waiting for " + what)
	}
}

// repeatEvery calls do at that pace, until it returns false or the context ends.
func repeatEvery(ctx context.Context, pace time.Duration, do func() bool) {
	_ = wait.PollUntilContextCancel(ctx, pace, false, func(context.Context) (bool, error) { return !do(), nil })
}

// watchObjects calls see with each version of the objects of a kind, from those that there are now.
func watchObjects[T client.Object](s *environment, list client.ObjectList, see func(T), options ...client.ListOption) {
	with := func(raw metav1.ListOptions) []client.ListOption {
		return append(
			[]client.ListOption{&client.ListOptions{Raw: &raw, Limit: raw.Limit, Continue: raw.Continue}},
			options...)
	}
	var kind T
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: kind,
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, raw metav1.ListOptions) (runtime.Object, error) {
				found := list.DeepCopyObject().(client.ObjectList)
				return found, s.List(ctx, found, with(raw)...)
			},
			WatchFuncWithContext: func(ctx context.Context, raw metav1.ListOptions) (watch.Interface, error) {
				return s.Watch(ctx, list, with(raw)...)
			},
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(o any) { see(o.(T)) },
			UpdateFunc: func(_, o any) { see(o.(T)) },
		},
	})
	s.running.Go(func() { informer.RunWithContext(s.ctx) })
	s.await("a watch", 50*time.Millisecond, informer.HasSynced)
}

// stopwatch times many things at once, each from its start to the first news of its end.
type stopwatch struct {
	mutex        sync.Mutex
	starts, ends map[string]time.Time
}

func newStopwatch() *stopwatch {
	return &stopwatch{starts: map[string]time.Time{}, ends: map[string]time.Time{}}
}

func (w *stopwatch) note(times map[string]time.Time, name string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if times[name].IsZero() {
		times[name] = time.Now()
	}
}

func (w *stopwatch) start(name string) { w.note(w.starts, name) }
func (w *stopwatch) stop(name string)  { w.note(w.ends, name) }

func (w *stopwatch) started() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.starts)
}

// seconds waits until all that has started has ended.
func (w *stopwatch) seconds(s *environment) (all []float64) {
	s.await("all that is timed", 10*time.Millisecond, func() bool {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		all = nil
		for name, start := range w.starts {
			if end, has := w.ends[name]; has {
				all = append(all, end.Sub(start).Seconds())
			}
		}
		return len(all) == len(w.starts)
	})
	return all
}
