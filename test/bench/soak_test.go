//go:build bench

package bench

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	h "stoker.dev/stoker/test/harness"
)

var seed = flag.Uint64("seed", 1, "the seed of the soak's scenarios and restarts")

const (
	// A process that keeps being restarted shows no leak, so the soak ends with a phase without restarts.
	restartPhase, steadyPhase = 12 * time.Minute, 8 * time.Minute
	// maxHeapGrowth is how much the live heap may grow in that phase, once its first quarter has filled the pools.
	maxHeapGrowth = 0.1
)

// TestSoak proves that, under random restarts of the operator and the API server, no job is lost, no attempt
// runs twice, and neither objects nor memory leak.
func TestSoak(t *testing.T) {
	withEnvironment(t, func(s *environment) {
		c, o := newWorkload(s), s.startOperator()
		before := s.listObjects()
		stop := c.start(*seed)

		restarts := o.restartAtRandom(rand.New(rand.NewPCG(*seed, 0)), restartPhase/time.Duration(*shrink))
		s.observeFor(steadyPhase / 4)
		early := o.liveHeap(steadyPhase / 4)
		s.observeFor(steadyPhase / 4)
		late := o.liveHeap(steadyPhase / 4)
		o.profile("heap?gc=1")

		t.Logf("stories: %v", stop())
		t.Logf("restarts: %v", restarts)
		t.Logf("live heap: %.1f MiB, then %.1f MiB", early, late)
		if late > early*(1+maxHeapGrowth) {
			t.Errorf("the live heap has grown by more than %.0f%%", 100*maxHeapGrowth)
		}
		s.expectOnly(before)
		o.await("the operator to forget every job", time.Second, func() bool {
			return o.sumMetric("stoker_jobs{") == 0 && o.sumMetric("go_goroutines") > 0
		})
	}, h.Restartable)
}

// restartAtRandom restarts the operator and the API server at random, and returns how often, once both work again.
func (o *operator) restartAtRandom(random *rand.Rand, long time.Duration) map[string]int {
	ctx, cancel := context.WithTimeout(o.ctx, long)
	defer cancel()
	restarts := map[string]int{}
	// Each round has the three kinds of restart in a random order, so that none is rare.
	var round []int
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-o.ended:
			// It has lost its lease while the API server was away, or has found none at its start.
			restarts["operator, by itself"]++
			o.start()
		case <-time.After(time.Duration(20+random.IntN(40)) * time.Second):
			if len(round) == 0 {
				round = random.Perm(3)
			}
			signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, 0}[round[0]]
			round = round[1:]
			if signal != 0 {
				restarts["operator, "+signal.String()]++
				o.stop(signal)
				o.start()
			} else {
				restarts["API server"]++
				h.Check(o, o.RestartAPIServer())
			}
		}
	}
	o.restart()
	return restarts
}

// liveHeap is the median, in MiB, of what a collection leaves over that time.
func (o *operator) liveHeap(long time.Duration) float64 {
	const samples = 9
	var sizes []float64
	for range samples {
		o.observeFor(long / samples)
		sizes = append(sizes,
			numberAfter("# HeapAlloc =", fetch(o.ctx, o.profiler, "/debug/pprof/heap?gc=1&debug=1"))/(1<<20))
	}
	return h.Median(sizes)
}

func (s *environment) listObjects() []string {
	const kinds = "pods,services,configmaps,secrets,serviceaccounts,rolebindings,deployments," +
		"poddisruptionbudgets,sparkapp,flinkdeployments,flinkstatesnapshots"
	return strings.Fields(h.Must(s.Kubectl("", "get", kinds, "--namespace", s.namespace, "--output=name")))
}

// expectOnly gives the garbage collector time, and names what is still there.
func (s *environment) expectOnly(wanted []string) {
	ctx, cancel := context.WithTimeout(s.ctx, 3*time.Minute)
	defer cancel()
	var left []string
	repeatEvery(ctx, 5*time.Second, func() bool {
		left = slices.DeleteFunc(s.listObjects(), func(name string) bool { return slices.Contains(wanted, name) })
		return len(left) > 0
	})
	if len(left) > 0 {
		s.Errorf("leaked: %v", left)
	}
}
