//go:build integration

package spark_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestDriverThatTheCacheLacksIsNotLost(t *testing.T) {
	var pods testenv.WatchGate
	env := testenv.New(t, pods.On("pods"))
	env.AwaitLog("Starting workers")
	pods.Lock()
	defer pods.Unlock()

	env.CreateJob("pi", "{}")
	driver := env.AwaitDriver("pi", 1)
	env.ExitPod(driver, 0)
	env.EditJob("pi", "{timeToLiveSeconds: 3600}")
	env.AwaitState("pi", "COMPLETED")
	env.ExpectStates("pi", "SUBMITTED", "COMPLETED")
}

func TestLaunchThatWasCutShortGoesOnWithAStaleCache(t *testing.T) {
	var dependents testenv.WatchGate
	env := testenv.New(
		t,
		dependents.On(
			"serviceaccounts", "rolebindings", "configmaps", "services", "persistentvolumeclaims",
			"poddisruptionbudgets",
		),
	)
	env.AwaitLog("Starting workers")
	dependents.Lock()
	resume := sync.OnceFunc(dependents.Unlock)
	defer resume()

	env.CreateJob(
		"pi",
		"{driver: {priorityClassName: "+env.Namespace+"}, driverPodDisruptionBudget: true, sparkConf: "+onDemandClaim(
			"driver",
		)+"}",
	)
	env.AwaitReason("pi", "MissingReference")
	env.Create(&schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: env.Namespace}})
	env.AwaitDriver("pi", 1)
	env.AwaitObjectCount("pi", testenv.ObjectsAtLaunch+2)

	resume()
	env.EditJob("pi", "{suspend: true}")
	env.AwaitObjectCount("pi", testenv.ObjectsWhileSuspended)
}

func TestStaleJobIsNotLaunchedTwice(t *testing.T) {
	var jobs testenv.WatchGate
	env := testenv.New(t)
	env.CreateJob("pi", "{driver: {serviceAccount: late}}")
	env.AwaitReason("pi", "MissingReference")

	// This operator's cache stops while the attempt is still to be launched, and it can create no pod for now.
	var cut atomic.Bool
	var checks atomic.Int32
	cut.Store(true)
	stale := env.StartOperator(jobs.On("sparkapplications"), func(o *testenv.Operator) {
		gated := o.Intercept
		o.Intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			// A cache fills by a paged list if the API server cannot stream one through a watch.
			isForCache := request.URL.Query().Has("watch") || request.URL.Query().Has("limit")
			if cut.Load() && !isForCache && strings.Contains(request.URL.Path, "/namespaces/") {
				return nil, testenv.ErrConnectionCut
			}
			if testenv.DescribeRequest(request) == "GET sparkapplications/pi" {
				checks.Add(1)
			}
			return gated(request, next)
		}
	})
	env.AwaitLog("Starting workers")
	jobs.Lock()
	defer jobs.Unlock()

	// Meanwhile another runs the job to its end, and the driver is deleted.
	env.Operator = nil
	env.StartOperator()
	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta("late")})
	driver := env.AwaitDriver("pi", 1)
	env.ExitPod(driver, 0)
	env.AwaitState("pi", "COMPLETED")
	env.Delete(driver, client.GracePeriodSeconds(0))
	env.AwaitGone(driver)

	cut.Store(false)
	h.Eventually(t, func() error {
		if checks.Load() < 2 && stale.PodsCreated() == 0 {
			return errors.New("the stale operator has not come to the launch")
		}
		return nil
	})
	h.Expect(t, "drivers that the stale operator created", stale.PodsCreated(), 0)
}

func TestTransientAPIErrorShowsAsSubmitted(t *testing.T) {
	var failures atomic.Int32
	env := testenv.New(t, func(o *testenv.Operator) {
		o.Intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if testenv.DescribeRequest(request) == "POST pods" && failures.Add(1) <= 2 {
				return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody, Request: request}, nil
			}
			return next.RoundTrip(request)
		}
	})
	env.CreateJob("pi", "{}")
	env.AwaitDriver("pi", 1)
	env.ExpectStates("pi", "SUBMITTED")
	env.AwaitEvent("pi", "SparkDriverPending", "trying again")
}

// A burst in one namespace does not go before another namespace's single job.
func TestBurstDoesNotStarveAnotherNamespace(t *testing.T) {
	t.Parallel()
	crowd, single := testenv.NewIdle(t), testenv.NewIdle(t)
	const burst = 30
	for i := range burst {
		crowd.CreateJob(fmt.Sprint("crowd-", i), "{suspend: true}")
	}
	single.CreateJob("single", "{suspend: true}")

	crowd.StartOperator(
		testenv.WithOneWorker,
		func(o *testenv.Operator) { o.Options.Scope.Namespaces = []string{crowd.Namespace, single.Namespace} },
	)
	single.AwaitState("single", "SUSPENDED")
	crowd.DrainQueue()
	if first := crowd.Operator.Writes()[:2]; testenv.MissingPhrase(strings.Join(first, " "), []string{"/single/"}) != "" {
		t.Errorf("the single job was not among the first two to be served: %v", crowd.Operator.Writes())
	}
}
