//go:build integration

package integration

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
)

var errCut = errors.New("the connection was cut")

// gate holds back what the operator's watches of some resources deliver.
type gate struct{ sync.RWMutex }

func (g *gate) on(resources ...string) func(*operator) {
	return func(o *operator) {
		o.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if slices.Contains(resources, path.Base(request.URL.Path)) {
				return g.pass(request, next)
			}
			return next.RoundTrip(request)
		}
	}
}

func (g *gate) pass(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	response, err := next.RoundTrip(request)
	if err == nil && request.URL.Query().Get("watch") == "true" {
		response.Body = gatedBody{response.Body, g}
	}
	return response, err
}

type gatedBody struct {
	io.ReadCloser
	gate *gate
}

func (b gatedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.gate.RLock()
	defer b.gate.RUnlock()
	return n, err
}

func TestDriverThatTheCacheLacksIsNotLost(t *testing.T) {
	var pods gate
	w := newWorld(t, pods.on("pods"))
	w.awaitLog("Starting workers")
	pods.Lock()
	defer pods.Unlock()

	w.apply("pi", "{}")
	driver := w.driver("pi", 1)
	w.exit(driver, 0)
	w.edit("pi", "{timeToLiveSeconds: 3600}")
	w.AwaitState("pi", "COMPLETED")
	w.ExpectStates("pi", "SUBMITTED", "COMPLETED")
}

func TestLaunchThatWasCutShortGoesOnWithAStaleCache(t *testing.T) {
	var dependents gate
	w := newWorld(t, dependents.on("serviceaccounts", "rolebindings", "configmaps", "services", "persistentvolumeclaims", "poddisruptionbudgets"))
	w.awaitLog("Starting workers")
	dependents.Lock()
	resume := sync.OnceFunc(dependents.Unlock)
	defer resume()

	w.apply("pi", "{driver: {priorityClassName: "+w.namespace+"}, driverPodDisruptionBudget: true, sparkConf: "+onDemandClaim("driver")+"}")
	w.awaitReason("pi", "MissingReference")
	w.create(&schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}})
	w.driver("pi", 1)
	w.awaitObjects("pi", ofALaunch+2)

	resume()
	w.edit("pi", "{suspend: true}")
	w.awaitObjects("pi", 0)
}

func TestStaleJobIsNotLaunchedTwice(t *testing.T) {
	var jobs gate
	w := newWorld(t)
	w.apply("pi", "{driver: {serviceAccount: late}}")
	w.awaitReason("pi", "MissingReference")

	// This operator's cache stops while the attempt is still to be launched, and it can create no pod for now.
	var cut atomic.Bool
	var checks atomic.Int32
	cut.Store(true)
	stale := w.start(jobs.on("sparkapplications"), func(o *operator) {
		gated := o.intercept
		o.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if cut.Load() && request.URL.Query().Get("watch") != "true" && strings.Contains(request.URL.Path, "/namespaces/") {
				return nil, errCut
			}
			if describe(request) == "GET sparkapplications/pi" {
				checks.Add(1)
			}
			return gated(request, next)
		}
	})
	w.awaitLog("Starting workers")
	jobs.Lock()
	defer jobs.Unlock()

	// Meanwhile another runs the job to its end, and the driver is deleted.
	w.operator = nil
	w.start()
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("late")})
	driver := w.driver("pi", 1)
	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	w.delete(driver, client.GracePeriodSeconds(0))
	w.awaitGone(driver)

	cut.Store(false)
	h.Eventually(t, func() error {
		if checks.Load() < 2 && stale.podsCreated() == 0 {
			return errors.New("the stale operator has not come to the launch")
		}
		return nil
	})
	expect(t, "drivers that the stale operator created", stale.podsCreated(), 0)
}

func TestPassingTroubleShowsAsSubmitted(t *testing.T) {
	var failures atomic.Int32
	w := newWorld(t, func(o *operator) {
		o.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if describe(request) == "POST pods" && failures.Add(1) <= 2 {
				return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody, Request: request}, nil
			}
			return next.RoundTrip(request)
		}
	})
	w.apply("pi", "{}")
	w.driver("pi", 1)
	w.ExpectStates("pi", "SUBMITTED")
	w.awaitEvent("pi", "SparkDriverPending", "trying again")
}

// Invariant 8: a burst in one namespace does not go before another namespace's single job.
func TestBurstDoesNotStarveAnotherNamespace(t *testing.T) {
	t.Parallel()
	crowd, single := newIdleWorld(t), newIdleWorld(t)
	const burst = 30
	for i := range burst {
		crowd.apply(fmt.Sprint("crowd-", i), "{suspend: true}")
	}
	single.apply("single", "{suspend: true}")

	crowd.start(oneWorker, func(o *operator) { o.options.Scope.Namespaces = []string{crowd.namespace, single.namespace} })
	single.AwaitState("single", "SUSPENDED")
	crowd.drain()
	if first := crowd.operator.written()[:2]; missing(strings.Join(first, " "), []string{"/single/"}) != "" {
		t.Errorf("the single job was not among the first two to be served: %v", crowd.operator.written())
	}
}
