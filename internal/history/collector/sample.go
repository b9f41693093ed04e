package collector

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"

	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/progress"
)

const (
	// A job is asked after a tenth of its age, within these bounds. What happens after the last answer is not measured.
	minSampleInterval = 5 * time.Second
	maxSampleInterval = time.Minute
	agePerSample      = 10

	sampleTimeout        = 5 * time.Second
	maxConcurrentSamples = 16
	// A NetworkPolicy may drop the packets to many jobs. Those jobs must not use up the time for asking the others.
	dialTimeout      = time.Second
	unreachablePause = 5 * time.Minute
)

// sampler asks the REST API of a main pod for a sample. Only one goroutine at a time asks a pod.
type sampler func(ctx context.Context, target sampleTarget, now time.Time) (history.Sample, error)

// jobClient uses no proxy and keeps no connections. A job controls the answer, and must not send the server elsewhere.
var jobClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// samplerOf returns nil for a kind whose main pod reports no use, such as a standalone Spark cluster.
func samplerOf(job *jobview.Job) sampler {
	switch {
	case job.PodSet.HasPodPerAttempt:
		return func(ctx context.Context, target sampleTarget, now time.Time) (history.Sample, error) {
			return target.pod.sparkSampler.Sample(ctx, jobClient, target.baseURL, now)
		}
	case job.Flink != nil:
		return func(ctx context.Context, target sampleTarget, _ time.Time) (history.Sample, error) {
			return progress.SampleFlink(ctx, jobmanager.NewWithHTTPClient(jobClient, target.baseURL, sampleTimeout))
		}
	}
	return nil
}

// sampleTarget is a main pod that is due to be asked.
type sampleTarget struct {
	pod     *trackedPod
	sampler sampler
	baseURL string
}

// sampleJobs asks the drivers and JobManagers that are due for their use.
func (c *Collector) sampleJobs(ctx context.Context) {
	var samples errgroup.Group
	samples.SetLimit(maxConcurrentSamples)
	for _, target := range c.dueTargets() {
		samples.Go(func() error {
			c.sample(ctx, target)
			return nil
		})
	}
	_ = samples.Wait() // No sample returns an error.
}

func (c *Collector) dueTargets() (targets []sampleTarget) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := c.Clock.Now()
	// With standby JobManagers, all of which answer alike, only one is asked.
	oldestByRun := map[*trackedRun]*trackedPod{}
	for _, pod := range c.pods {
		oldest := oldestByRun[pod.run]
		isOldest := oldest == nil || cmp.Or(pod.started.Compare(oldest.started), cmp.Compare(pod.uid, oldest.uid)) < 0
		if pod.address != "" && pod.uiPort != 0 && pod.run.sampler != nil && isOldest {
			oldestByRun[pod.run] = pod
		}
	}
	for run, pod := range oldestByRun {
		interval := min(now.Sub(pod.started)/agePerSample, maxSampleInterval)
		if now.Sub(pod.lastSample) >= interval {
			pod.lastSample = now
			baseURL := "http://" + net.JoinHostPort(pod.address, strconv.Itoa(int(pod.uiPort)))
			targets = append(targets, sampleTarget{pod, run.sampler, baseURL})
		}
	}
	return targets
}

func (c *Collector) sample(ctx context.Context, target sampleTarget) {
	ctx, cancel := context.WithTimeout(ctx, sampleTimeout)
	defer cancel()
	sample, err := target.sampler(ctx, target, c.Clock.Now())

	c.mutex.Lock()
	defer c.mutex.Unlock()
	run := target.pod.run
	switch {
	case err != nil:
		if dialErr, isDial := errors.AsType[*net.OpError](err); isDial && dialErr.Timeout() {
			target.pod.lastSample = c.Clock.Now().Add(unreachablePause)
		}
		logr.FromContextOrDiscard(ctx).V(1).Info("A job does not report its use",
			"namespace", run.Namespace, "name", run.Name, "because", err.Error())
	// The address of a pod that has ended may be another pod's by now.
	case !target.pod.isGone && target.pod.uiPort != 0:
		run.ObserveSample(target.pod.uid, sample, c.Clock.Now())
		c.markChanged(run, false)
	}
}
