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
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

const (
	users    = 16
	schedule = "often"
	tick     = 10 * time.Second
	// storyPatience is far more than any restart takes. A job that makes a user wait that long is lost.
	storyPatience = 5 * time.Minute
)

// churn is a crowd of users who each play one story after another.
type churn struct {
	*stage
	kubelet *node
	mutex   sync.Mutex
	// started is the kubelet's own record: for each Spark job, the attempt of each driver that it has started.
	started  map[string][]string
	storages map[string]*standin.Storage
	played   map[string]int
}

func newChurn(s *stage) *churn {
	c := &churn{stage: s, started: map[string][]string{}, storages: map[string]*standin.Storage{}, played: map[string]int{}}
	c.kubelet = &node{onStart: c.onStart, flinkOf: func(cluster string) (*standin.Storage, standin.Front) {
		return c.storage(cluster), func(w http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(w, r) }
	}}
	c.kubelet.start(s)
	return c
}

func (c *churn) storage(cluster string) *standin.Storage {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.storages[cluster] == nil {
		c.storages[cluster] = standin.NewStorage()
	}
	return c.storages[cluster]
}

func (c *churn) onStart(pod *corev1.Pod) {
	if job := pod.Labels[commonv1.LabelJob]; pod.Labels[spark.LabelRole] == string(spark.Driver) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.started[job] = append(c.started[job], pod.Labels[commonv1.LabelAttempt])
	}
}

// start returns the function that lets the stories end, and counts them.
func (c *churn) start(seed uint64) func() map[string]int {
	ctx, stop := context.WithCancel(c.ctx)
	var playing sync.WaitGroup
	names := slices.Sorted(maps.Keys(stories))
	for user := range uint64(users) {
		playing.Go(func() {
			random := rand.New(rand.NewPCG(seed, user+1))
			for number := 0; ctx.Err() == nil; number++ {
				c.play(names[random.IntN(len(names))], fmt.Sprintf("job-%d-%d", user, number))
			}
		})
	}
	playing.Go(func() {
		every(ctx, 5*time.Second, func() bool { c.kubelet.eachManager((*standin.Process).Checkpoint); return true })
	})
	timetable := h.RawSchedule(c.namespace, schedule, fmt.Sprintf(`{schedule: "@every %v", concurrencyPolicy: Replace}`, tick), spec)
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
		c.played["scheduled run"] = len(ticks)
		return c.played
	}
}

// checkTicks allows for ticks that are missed while something restarts, since those get no run of their own.
func (c *churn) checkTicks(began time.Time, ticks []time.Time, ended time.Time) {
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

func (c *churn) play(name, job string) {
	s := &story{churn: c, name: job}
	stories[name](s)
	if s.err != nil {
		c.Errorf("%s, %s: %v", name, job, s.err)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.played[name]++
}

// story is about one job. After a step that fails, the others do nothing.
type story struct {
	*churn
	name string
	err  error
}

// step repeats until it works, since the API server may be away. So a step must be safe to repeat.
func (s *story) step(what string, try func() error) {
	if s.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.ctx, storyPatience)
	defer cancel()
	err := errors.New("not tried")
	every(ctx, time.Second, func() bool { err = try(); return err != nil })
	if err != nil {
		s.err = fmt.Errorf("%s: %w", what, err)
	}
}

func (s *story) expect(what, got, want string) {
	if s.err == nil && got != want {
		s.err = fmt.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (s *story) key() client.ObjectKey { return client.ObjectKey{Namespace: s.namespace, Name: s.name} }

func (s *story) edit(object client.Object, spec string) {
	s.step("editing", func() error {
		return client.IgnoreNotFound(s.Patch(s.ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+h.JSON(spec)+`}`))))
	})
}

func (s *story) remove(object client.Object) {
	s.step("deleting", func() error { return client.IgnoreNotFound(s.Delete(s.ctx, object)) })
}

func (s *story) awaitGone(object client.Object) {
	s.step("waiting for it to go", func() error {
		if err := s.Get(s.ctx, s.key(), object); err != nil {
			return client.IgnoreNotFound(err)
		}
		return errors.New("it is still there")
	})
}
