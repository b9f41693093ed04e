//go:build integration

package integration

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
	h "stoker.dev/stoker/test/harness"
)

// startShard starts an operator for the jobs of one shard, beside those that run.
func (w *world) startShard(name string, changes ...func(*operator)) *operator {
	w.operator = nil
	return w.start(append(changes, func(o *operator) {
		o.options.Instance, o.options.Scope.Jobs = name, labels.SelectorFromSet(labels.Set{"shard": name})
	})...)
}

func (w *world) moveTo(shard string, resource client.Object) {
	w.t.Helper()
	w.patch(resource, "metadata: {labels: {shard: "+shard+"}}")
}

func heldBy(object client.Object, release, finalizer string) error {
	if holder := object.GetAnnotations()[commonv1.AnnotationHolder]; !strings.Contains(holder, release) || !slices.Contains(object.GetFinalizers(), finalizer) {
		return fmt.Errorf("%s has the holder %q and the finalizers %v, want %s to hold it", object.GetName(), holder, object.GetFinalizers(), release)
	}
	return nil
}

func TestReleasesShareANamespaceAndHandOverAJob(t *testing.T) {
	t.Parallel()
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io"`
	w := newIdleWorld(t)
	here := "watchNamespaces={" + w.namespace + "}"
	north, south := install(t, "north", here, "jobSelector=shard=north").startOperator(), install(t, "south", here, "jobSelector=shard=south").startOperator()
	for _, name := range []string{"nobody", "north", "south"} {
		w.apply(name, "{}")
		w.moveTo(name, h.RawJob(w.namespace, name))
	}
	for name, operator := range map[string]*process{"north": north, "south": south} {
		w.run(w.driver(name, 1))
		h.AwaitPage(t, operator.metrics, "/metrics", "stoker_launches_total"+kind+"} 1", "stoker_jobs"+kind+`,state="Running"} 1`)
	}

	w.moveTo("south", h.RawJob(w.namespace, "north"))
	h.AwaitPage(t, north.metrics, "/metrics", "stoker_jobs"+kind+`,state="Running"} 0`)
	h.AwaitPage(t, south.metrics, "/metrics", "stoker_jobs"+kind+`,state="Running"} 2`)
	h.Eventually(t, func() error { return heldBy(w.driver("north", 1), "south", commonv1.FinalizerOutcome) })
	w.exit(w.driver("north", 1), 0)
	w.AwaitState("north", "COMPLETED")
	w.ExpectStates("north", "SUBMITTED", "RUNNING", "COMPLETED")
	w.ExpectStates("nobody")
	h.AwaitPage(t, south.metrics, "/metrics", "stoker_launches_total"+kind+"} 1", `outcome="Succeeded"} 1`)
}

func TestDriverOfAnotherShardStaysHeldUntilItsJobIsGone(t *testing.T) {
	t.Parallel()
	var (
		jobs  gate
		looks atomic.Int32
	)
	w := newIdleWorld(t)
	lagging := w.startShard("south", jobs.on("sparkapplications"), func(o *operator) {
		gated := o.intercept
		o.intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if describe(request) == "GET sparkapplications/pi" {
				defer looks.Add(1)
			}
			return gated(request, next)
		}
	})
	w.awaitLog("Starting workers")
	jobs.Lock()
	resume := sync.OnceFunc(jobs.Unlock)
	defer resume()
	looksBeyond := func(count int32) {
		h.Eventually(t, func() error {
			if looks.Load() <= count {
				return errors.New("it has not asked for the job")
			}
			return nil
		})
	}

	owner := w.startShard("north")
	w.apply("pi", "{}")
	w.moveTo("north", h.RawJob(w.namespace, "pi"))
	driver := w.driver("pi", 1)
	looksBeyond(0)
	before := looks.Load()
	w.run(driver)
	looksBeyond(before)
	expect(t, "the other's writes", strings.Join(lagging.written(), ", "), "")

	owner.stop()
	resume()
	w.delete(h.RawJob(w.namespace, "pi"))
	w.awaitReleased(driver)
}

func TestWhatAShardCreatesStaysWithIt(t *testing.T) {
	t.Parallel()
	w := newIdleFlinkWorld(t)
	w.startShard("north")
	pair := w.pair()
	pair.Apply(pairSpec())
	w.moveTo("north", pair.Object())
	pair.AwaitServing(blue)

	w.startShard("south")
	w.moveTo("south", pair.Object())
	w.awaitThat("blue to follow", func() bool { return pair.Colour(blue).Read().Labels["shard"] == "south" })
	h.Eventually(t, func() error { return heldBy(pair.Colour(blue).Read(), "south", commonv1.FinalizerState) })
	pair.EditTemplate(string(h.Merge(second, option("periodic.savepoint.interval", "1 s"))))
	pair.AwaitServing(green)
	w.awaitThat("the switch's savepoint and a periodic one", func() bool { return w.storage.History().Savepoints >= 2 })
	for _, snapshot := range w.snapshots() {
		expect(t, "the shard of "+snapshot.Name, snapshot.Labels["shard"], "south")
	}
	expect(t, "starts", strings.Join(w.storage.History().Starts, ", "), "first empty, second")
}

func TestWebhookSelectsTheOperatorsJobs(t *testing.T) {
	t.Parallel()
	const want = "shard in (a)"
	seen := map[string]string{}
	for _, document := range h.Must(renderChart("jobSelector.matchLabels.shard=a")) {
		switch document.Kind {
		case "ValidatingWebhookConfiguration":
			for _, hook := range decode[admissionregistrationv1.ValidatingWebhookConfiguration](document).Webhooks {
				seen["webhook"] = metav1.FormatLabelSelector(hook.ObjectSelector)
				expect(t, hook.Name, seen["webhook"], want)
			}
		case "Deployment":
			for _, arg := range podOf(document).Spec.Containers[0].Args {
				if selector, is := strings.CutPrefix(arg, "--job-selector="); is {
					seen["operator"] = selector
				}
			}
		}
	}
	expect(t, "selectors", seen["webhook"]+"; "+seen["operator"], want+"; "+want)
}
