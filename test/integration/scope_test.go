//go:build integration

package integration

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/controller"
	h "stoker.dev/stoker/test/harness"
)

// selecting has an operator serve the listed namespaces, and those whose label "team" has the name of the world's.
// It runs as a release of that name, since the default roles do not cover a selector.
func (w *world) selecting(release string, listed ...string) func(*operator) {
	install(w.t, release, "watchNamespaceSelector=none")
	return func(o *operator) {
		o.config = plane.As(release, release)
		o.options.Settings.Accounts.RolePrefix = release + "-job-"
		o.options.Scope = controller.Scope{Namespaces: listed, Selector: labels.SelectorFromSet(labels.Set{"team": w.namespace})}
	}
}

func TestSelectorIsFollowedAsNamespacesComeAndGo(t *testing.T) {
	t.Parallel()
	w, listed, others := newIdleWorld(t), newIdleWorld(t), newIdleWorld(t)
	others.start()
	theirs := others.running("theirs", "{}")
	w.start(oneWorker, w.selecting("selecting", listed.namespace))
	w.apply("pi", "{}")
	listed.running("pi", "{}")
	w.ExpectStates("pi")

	h.Must(plane.Kubectl("", "label", "namespace", w.namespace, "team="+w.namespace))
	driver := w.driver("pi", 1)
	h.Must(plane.Kubectl("", "label", "namespace", w.namespace, "team-"))
	w.awaitReleased(driver)
	expect(t, "finalizers that another install holds", len(others.driver("theirs", 1).Finalizers), len(theirs.Finalizers))
}

// To a cache that lags, a new job looks just like one that is gone.
func TestDriverOutOfScopeStaysHeldThoughItsJobIsNotSeen(t *testing.T) {
	others := newWorld(t)
	others.running("pi", "{}")
	others.operator.stop()
	theirs := h.RawJob(others.namespace, "pi")
	others.delete(theirs, client.PropagationPolicy(metav1.DeletePropagationOrphan))
	others.awaitGone(theirs)

	w := newIdleWorld(t)
	w.start(oneWorker, w.selecting("bystander", w.namespace))
	if writes := w.drain(); len(writes) > 0 {
		t.Errorf("the operator wrote %v", writes)
	}
}

func TestReleasesSplitAClusterAndHandOverANamespace(t *testing.T) {
	t.Parallel()
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io"`
	worlds := map[string]*world{"listing": newIdleWorld(t), "east": newIdleWorld(t), "west": newIdleWorld(t)}
	operators := map[string]*process{}
	for name, w := range worlds {
		scope := "watchNamespaces={" + w.namespace + "}"
		if name != "listing" {
			scope = "watchNamespaceSelector=shard=" + name
			h.Must(plane.Kubectl("", "label", "namespace", w.namespace, "shard="+name))
		}
		operators[name] = install(t, name, scope).startOperator()
	}
	for name, w := range worlds {
		w.running("pi", "{}")
		h.AwaitPage(t, operators[name].metrics, "/metrics", "stoker_kind_served"+kind+"} 1", "stoker_launches_total"+kind+"} 1")
	}

	moved := worlds["east"]
	driver := moved.driver("pi", 1)
	h.Must(plane.Kubectl("", "label", "--overwrite", "namespace", moved.namespace, "shard=west"))
	h.AwaitPage(t, operators["east"].metrics, "/metrics", "stoker_jobs"+kind+`,state="Running"} 0`)
	h.AwaitPage(t, operators["west"].metrics, "/metrics", "stoker_jobs"+kind+`,state="Running"} 2`)
	moved.exit(driver, 0)
	moved.AwaitState("pi", "COMPLETED")
	moved.ExpectStates("pi", "SUBMITTED", "RUNNING", "COMPLETED")
	h.AwaitPage(t, operators["west"].metrics, "/metrics", "stoker_launches_total"+kind+"} 1", `outcome="Succeeded"} 1`)
}
