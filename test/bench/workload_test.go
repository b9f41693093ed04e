//go:build bench

package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
)

const (
	users    = 16
	schedule = "often"
	tick     = 10 * time.Second
	// stepTimeout is far more than any restart takes. A job that makes a user wait that long is lost.
	stepTimeout = 5 * time.Minute
)

// workload simulates several users, each of whom runs one scenario after another.
type workload struct {
	*environment
	kubelet *fakeKubelet
	mutex   sync.Mutex
	// started is the kubelet's own record: for each Spark job, the attempt of each driver that it has started.
	started        map[string][]string
	storages       map[string]*fakejobmanager.Storage
	scenarioCounts map[string]int
}

func newWorkload(s *environment) *workload {
	c := &workload{
		environment:    s,
		started:        map[string][]string{},
		storages:       map[string]*fakejobmanager.Storage{},
		scenarioCounts: map[string]int{},
	}
	c.kubelet = &fakeKubelet{
		onStart: c.onStart,
		flinkOf: func(cluster string) (*fakejobmanager.Storage, fakejobmanager.Middleware) {
			return c.storage(cluster), func(w http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(w, r) }
		},
	}
	c.kubelet.start(s)
	return c
}

func (c *workload) storage(cluster string) *fakejobmanager.Storage {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.storages[cluster] == nil {
		c.storages[cluster] = fakejobmanager.NewStorage()
	}
	return c.storages[cluster]
}

func (c *workload) onStart(pod *corev1.Pod) {
	job := pod.Labels[commonv1.LabelJob]
	if pod.Labels[resources.LabelRole] == string(sparkconf.Driver) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.started[job] = append(c.started[job], pod.Labels[commonv1.LabelAttempt])
	}
}

// start starts the users. It returns a function that lets their scenarios end, and returns how often each ran.
func (c *workload) start(seed uint64) func() map[string]int {
	ctx, stop := context.WithCancel(c.ctx)
	var playing sync.WaitGroup
	names := slices.Sorted(maps.Keys(scenarios))
	for user := range uint64(users) {
		playing.Go(func() {
			random := rand.New(rand.NewPCG(seed, user+1))
			for number := 0; ctx.Err() == nil; number++ {
				c.runScenario(names[random.IntN(len(names))], fmt.Sprintf("job-%d-%d", user, number))
			}
		})
	}
	playing.Go(func() {
		repeatEvery(
			ctx,
			5*time.Second,
			func() bool { c.kubelet.forEachJobManager((*fakejobmanager.Process).Checkpoint); return true },
		)
	})
	timetable := h.RawSchedule(c.namespace, schedule,
		fmt.Sprintf(`{schedule: "@every %v", concurrencyPolicy: Replace}`, tick), spec)
	began := time.Now()
	h.Check(c, c.Create(c.ctx, timetable))

	return func() map[string]int {
		h.Check(c, c.Delete(c.ctx, timetable))
		ended := time.Now()
		stop()
		playing.Wait()
		c.mutex.Lock()
		defer c.mutex.Unlock()
		var ticks []time.Time
		for job, attempts := range c.started {
			if nanoseconds, isRun := strings.CutPrefix(job, schedule+"-"); isRun {
				ticks = append(ticks, time.Unix(0, h.Must(strconv.ParseInt(nanoseconds, 10, 64))))
			}
			if len(slices.Compact(slices.Sorted(slices.Values(attempts)))) != len(attempts) {
				c.Errorf("%s has run an attempt twice: %v", job, attempts)
			}
		}
		c.checkTicks(began, ticks, ended)
		c.scenarioCounts["scheduled run"] = len(ticks)
		return c.scenarioCounts
	}
}

// checkTicks allows for ticks that are missed while something restarts, since those get no run of their own.
func (c *workload) checkTicks(began time.Time, ticks []time.Time, ended time.Time) {
	const longestOutage = 2 * time.Minute
	slices.SortFunc(ticks, time.Time.Compare)
	times := slices.Concat([]time.Time{began}, ticks, []time.Time{ended})
	for i := 1; i < len(times); i++ {
		isBetweenRuns := i > 1 && i < len(times)-1
		if gap := times[i].Sub(times[i-1]); gap > longestOutage || isBetweenRuns && gap < tick {
			c.Errorf("the schedule has a gap of %v after %v, want one run every %v", gap, times[i-1], tick)
		}
	}
}

func (c *workload) runScenario(name, job string) {
	s := &scenario{workload: c, name: job}
	scenarios[name](s)
	if s.err != nil {
		c.Errorf("%s, %s: %v", name, job, s.err)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.scenarioCounts[name]++
}

// scenario is what one user does with one job. After a step that fails, the other steps do nothing.
type scenario struct {
	*workload
	name string
	err  error
}

// step repeats until it works, since the API server may be away. So a step must be safe to repeat.
func (s *scenario) step(what string, try func() error) {
	if s.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.ctx, stepTimeout)
	defer cancel()
	err := errors.New("not tried")
	repeatEvery(ctx, time.Second, func() bool { err = try(); return err != nil })
	if err != nil {
		s.err = fmt.Errorf("%s: %w", what, err)
	}
}

func (s *scenario) expect(what, got, want string) {
	if s.err == nil && got != want {
		s.err = fmt.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (s *scenario) key() client.ObjectKey {
	return client.ObjectKey{Namespace: s.namespace, Name: s.name}
}

func (s *scenario) edit(object client.Object, spec string) {
	s.step("editing", func() error {
		return client.IgnoreNotFound(
			s.Patch(s.ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+h.JSON(spec)+`}`))))
	})
}

func (s *scenario) remove(object client.Object) {
	s.step("deleting", func() error { return client.IgnoreNotFound(s.Delete(s.ctx, object)) })
}

func (s *scenario) awaitGone(object client.Object) {
	s.step("waiting for it to go", func() error {
		if err := s.Get(s.ctx, s.key(), object); err != nil {
			return client.IgnoreNotFound(err)
		}
		return errors.New("it is still there")
	})
}
