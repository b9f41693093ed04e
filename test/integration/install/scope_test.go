//go:build integration

package install_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/controller"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// withNamespaceSelector makes an operator serve the listed namespaces, and those whose label "team" is the name of
// the test's namespace. The operator runs as a new release, since the default roles do not cover a selector.
func withNamespaceSelector(env *testenv.Env, release string, listed ...string) testenv.OperatorOption {
	testenv.Install(env.T, release, "watchNamespaceSelector=none")
	return func(o *testenv.Operator) {
		o.Config = testenv.Cluster.ConfigFor(release, release)
		o.Options.Settings.ServiceAccounts.RolePrefix = release + "-job-"
		o.Options.Scope = controller.Scope{
			Namespaces:        listed,
			NamespaceSelector: labels.SelectorFromSet(labels.Set{"team": env.Namespace}),
		}
	}
}

func TestSelectorIsFollowedAsNamespacesComeAndGo(t *testing.T) {
	t.Parallel()
	env, listed, others := testenv.NewIdle(t), testenv.NewIdle(t), testenv.NewIdle(t)
	others.StartOperator()
	theirs := others.RunJob("theirs", "{}")
	env.StartOperator(testenv.WithOneWorker, withNamespaceSelector(env, "selecting", listed.Namespace))
	env.CreateJob("pi", "{}")
	listed.RunJob("pi", "{}")
	env.ExpectStates("pi")

	h.Must(testenv.Cluster.Kubectl("", "label", "namespace", env.Namespace, "team="+env.Namespace))
	driver := env.AwaitDriver("pi", 1)
	h.Must(testenv.Cluster.Kubectl("", "label", "namespace", env.Namespace, "team-"))
	env.AwaitNoFinalizers(driver)
	h.Expect(
		t, "finalizers that another install holds", len(others.AwaitDriver("theirs", 1).Finalizers),
		len(theirs.Finalizers),
	)
}

// To a cache that lags, a new job looks just like one that is gone.
func TestDriverOutOfScopeKeepsItsFinalizerThoughItsJobIsNotSeen(t *testing.T) {
	others := testenv.New(t)
	others.RunJob("pi", "{}")
	others.Operator.Stop()
	theirs := h.RawJob(others.Namespace, "pi")
	others.Delete(theirs, client.PropagationPolicy(metav1.DeletePropagationOrphan))
	others.AwaitGone(theirs)

	env := testenv.NewIdle(t)
	env.StartOperator(testenv.WithOneWorker, withNamespaceSelector(env, "bystander", env.Namespace))
	if writes := env.DrainQueue(); len(writes) > 0 {
		t.Errorf("the operator wrote %v", writes)
	}
}

func TestReleasesSplitAClusterAndHandOverANamespace(t *testing.T) {
	t.Parallel()
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io"`
	envs := map[string]*testenv.Env{"listing": testenv.NewIdle(t), "east": testenv.NewIdle(t), "west": testenv.NewIdle(t)}
	operators := map[string]*testenv.Process{}
	for name, env := range envs {
		scope := "watchNamespaces={" + env.Namespace + "}"
		if name != "listing" {
			scope = "watchNamespaceSelector=shard=" + name
			h.Must(testenv.Cluster.Kubectl("", "label", "namespace", env.Namespace, "shard="+name))
		}
		operators[name] = testenv.Install(t, name, scope).StartOperator()
	}
	for name, env := range envs {
		env.RunJob("pi", "{}")
		h.AwaitPage(
			t, operators[name].MetricsAddress, "/metrics", "stoker_kind_served"+kind+"} 1",
			"stoker_launches_total"+kind+"} 1",
		)
	}

	moved := envs["east"]
	driver := moved.AwaitDriver("pi", 1)
	h.Must(testenv.Cluster.Kubectl("", "label", "--overwrite", "namespace", moved.Namespace, "shard=west"))
	h.AwaitPage(t, operators["east"].MetricsAddress, "/metrics", "stoker_jobs"+kind+`,state="Running"} 0`)
	h.AwaitPage(t, operators["west"].MetricsAddress, "/metrics", "stoker_jobs"+kind+`,state="Running"} 2`)
	moved.ExitPod(driver, 0)
	moved.AwaitState("pi", "COMPLETED")
	moved.ExpectStates("pi", "SUBMITTED", "RUNNING", "COMPLETED")
	h.AwaitPage(
		t, operators["west"].MetricsAddress, "/metrics", "stoker_launches_total"+kind+"} 1", `outcome="Succeeded"} 1`,
	)
}
