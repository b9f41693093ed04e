//go:build integration

package install_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// startShard starts an operator for the jobs of one shard, beside those that run.
func startShard(env *testenv.Env, name string, options ...testenv.OperatorOption) *testenv.Operator {
	env.Operator = nil
	return env.StartOperator(append(options, func(o *testenv.Operator) {
		o.Options.Instance, o.Options.Scope.JobSelector = name, labels.SelectorFromSet(labels.Set{"shard": name})
	})...)
}

func moveToShard(env *testenv.Env, shard string, resource client.Object) {
	env.T.Helper()
	env.Patch(resource, "metadata: {labels: {shard: "+shard+"}}")
}

func checkFinalizerHolder(object client.Object, release, finalizer string) error {
	if holder := object.GetAnnotations()[commonv1.AnnotationFinalizerOwner]; !strings.Contains(holder, release) ||
		!slices.Contains(object.GetFinalizers(), finalizer) {
		return fmt.Errorf(
			"%s has the holder %q and the finalizers %v, want %s to hold it", object.GetName(), holder,
			object.GetFinalizers(), release,
		)
	}
	return nil
}

func TestReleasesShareANamespaceAndHandOverAJob(t *testing.T) {
	t.Parallel()
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io"`
	env := testenv.NewIdle(t)
	here := "watchNamespaces={" + env.Namespace + "}"
	north, south := testenv.Install(t, "north", here, "jobSelector=shard=north").StartOperator(), testenv.Install(
		t, "south", here, "jobSelector=shard=south",
	).StartOperator()
	for _, name := range []string{"nobody", "north", "south"} {
		env.CreateJob(name, "{}")
		moveToShard(env, name, h.RawJob(env.Namespace, name))
	}
	for name, operator := range map[string]*testenv.Process{"north": north, "south": south} {
		env.RunPod(env.AwaitDriver(name, 1))
		h.AwaitPage(
			t, operator.MetricsAddress, "/metrics", "stoker_launches_total"+kind+"} 1",
			"stoker_jobs"+kind+`,state="Running"} 1`,
		)
	}

	moveToShard(env, "south", h.RawJob(env.Namespace, "north"))
	h.AwaitPage(t, north.MetricsAddress, "/metrics", "stoker_jobs"+kind+`,state="Running"} 0`)
	h.AwaitPage(t, south.MetricsAddress, "/metrics", "stoker_jobs"+kind+`,state="Running"} 2`)
	h.Eventually(t, func() error {
		return checkFinalizerHolder(env.AwaitDriver("north", 1), "south", commonv1.FinalizerOutcome)
	})
	env.ExitPod(env.AwaitDriver("north", 1), 0)
	env.AwaitState("north", "COMPLETED")
	env.ExpectStates("north", "SUBMITTED", "RUNNING", "COMPLETED")
	env.ExpectStates("nobody")
	h.AwaitPage(t, south.MetricsAddress, "/metrics", "stoker_launches_total"+kind+"} 1", `outcome="Succeeded"} 1`)
}

func TestDriverOfAnotherShardKeepsItsFinalizerUntilItsJobIsGone(t *testing.T) {
	t.Parallel()
	var (
		jobs  testenv.WatchGate
		reads atomic.Int32
	)
	env := testenv.NewIdle(t)
	lagging := startShard(env, "south", jobs.On("sparkapplications"), func(o *testenv.Operator) {
		gated := o.Intercept
		o.Intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if testenv.DescribeRequest(request) == "GET sparkapplications/pi" {
				defer reads.Add(1)
			}
			return gated(request, next)
		}
	})
	env.AwaitLog("Starting workers")
	jobs.Lock()
	resume := sync.OnceFunc(jobs.Unlock)
	defer resume()
	awaitMoreReadsThan := func(count int32) {
		h.Eventually(t, func() error {
			if reads.Load() <= count {
				return errors.New("it has not asked for the job")
			}
			return nil
		})
	}

	owner := startShard(env, "north")
	env.CreateJob("pi", "{}")
	moveToShard(env, "north", h.RawJob(env.Namespace, "pi"))
	driver := env.AwaitDriver("pi", 1)
	awaitMoreReadsThan(0)
	before := reads.Load()
	env.RunPod(driver)
	awaitMoreReadsThan(before)
	h.Expect(t, "the other's writes", strings.Join(lagging.Writes(), ", "), "")

	owner.Stop()
	resume()
	env.Delete(h.RawJob(env.Namespace, "pi"))
	env.AwaitNoFinalizers(driver)
}

func TestWhatAShardCreatesStaysWithIt(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdleFlink(t)
	startShard(env.Env, "north")
	blueGreen := env.BlueGreen()
	blueGreen.Apply(testenv.BlueGreenSpec())
	moveToShard(env.Env, "north", blueGreen.Object())
	blueGreen.AwaitServing(v1beta1.Blue)

	startShard(env.Env, "south")
	moveToShard(env.Env, "south", blueGreen.Object())
	env.AwaitThat(
		"blue to follow", func() bool { return blueGreen.Color(v1beta1.Blue).Read().Labels["shard"] == "south" },
	)
	h.Eventually(t, func() error {
		return checkFinalizerHolder(blueGreen.Color(v1beta1.Blue).Read(), "south", commonv1.FinalizerState)
	})
	blueGreen.EditTemplate(
		string(h.Merge(testenv.SpecSecondJob, testenv.SpecOperatorOption("periodic.savepoint.interval", "1 s"))),
	)
	blueGreen.AwaitServing(v1beta1.Green)
	env.AwaitThat(
		"the switch's savepoint and a periodic one", func() bool { return env.Storage.History().Savepoints >= 2 },
	)
	for _, snapshot := range env.Snapshots() {
		h.Expect(t, "the shard of "+snapshot.Name, snapshot.Labels["shard"], "south")
	}
	h.Expect(t, "starts", strings.Join(env.Storage.History().Starts, ", "), "first empty, second")
}

func TestWebhookSelectsTheOperatorsJobs(t *testing.T) {
	t.Parallel()
	const want = "shard in (a)"
	seen := map[string]string{}
	for _, document := range h.Must(renderChart("jobSelector.matchLabels.shard=a")) {
		switch document.Kind {
		case "ValidatingWebhookConfiguration":
			for _, hook := range testenv.Decode[admissionregistrationv1.ValidatingWebhookConfiguration](document).Webhooks {
				seen["webhook"] = metav1.FormatLabelSelector(hook.ObjectSelector)
				h.Expect(t, hook.Name, seen["webhook"], want)
			}
		case "Deployment":
			for _, arg := range testenv.PodOf(document).Spec.Containers[0].Args {
				if selector, is := strings.CutPrefix(arg, "--job-selector="); is {
					seen["operator"] = selector
				}
			}
		}
	}
	h.Expect(t, "selectors", seen["webhook"]+"; "+seen["operator"], want+"; "+want)
}
