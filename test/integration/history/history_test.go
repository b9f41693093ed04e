//go:build integration

// Package history_test tests the Stoker server as an aggregated API of a real API server.
package history_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// The package has a control plane of its own, because an aggregated API that is down affects the whole cluster.
func TestMain(m *testing.M) { os.Exit(testenv.Main(m)) }

const failure = "first words\nException in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n" +
	"\tat a.B.c(B.java:1)\n"

func withHistory(o *testenv.Operator) {
	o.Options.Settings.History = kinds.HistorySettings{Enabled: true, EventLogDirectory: "file:///events"}
}

// failAndDelete deletes a job the moment that it has failed.
func failAndDelete(env *testenv.Env, name, spec string) {
	driver := env.RunJob(name, spec)
	env.CrashPod(driver, failure)
	job := env.AwaitState(name, v1beta2.StateFailed)
	env.Delete(job)
	env.AwaitGone(job)
	env.AwaitGone(driver)
}

func TestHistory(t *testing.T) {
	env := testenv.NewIdle(t)
	env.StartOperator(withHistory)
	user := env.User()

	// Without the server, the commands show the events that remain.
	failAndDelete(env, "early", "{}")
	env.AwaitEvent("early", "SparkApplicationFailed")
	for _, command := range []string{"why early", "status early", "logs early", "history"} {
		user.Start("", command).ExpectExit(1, "SparkApplicationFailed", "history.enabled turns it on")
	}

	// While the server is down, jobs run as before, and the server catches up later.
	h.Must(testenv.Cluster.Kubectl("", "label", "namespace", env.Namespace, "history=yes"))
	release := testenv.Install(t, "keeper", "history.enabled=true,webhook.enabled=false,watchNamespaceSelector=history",
		"apis.apache=true,apis.stackable=true,history.prices.coreHour=1000000",
		"history.links[0].name=Loki,history.links[0].url=https://logs.example.com/?job={job}")
	env.CrashPod(env.RunJob("waiting", "{}"), failure)
	env.AwaitState("waiting", v1beta2.StateFailed)
	user.Start("", "history").ExpectExit(1, "does not answer")
	server := release.StartHistory()
	user.AwaitOutput("history --state failed --cause OutOfMemory", "waiting")

	failAndDelete(env, "etl", "{}")
	failAndDelete(env, "secret", "sparkConf: {spark.db.password: "+testenv.SecretValue+"}")
	server.Stop()
	// A server lists where the API server cannot stream a list.
	release.ExtraEnv = []string{"KUBE_FEATURE_WatchListClient=false"}
	server = release.StartHistory()
	h.Expect(t, "the log", user.Succeeds("logs etl"), failure)
	h.Expect(t, "the last line", user.Succeeds("logs etl --tail 1"), "\tat a.B.c(B.java:1)\n")
	user.Succeeds("why etl", "(OutOfMemory)", "Java heap space", "the job was deleted")
	user.Succeeds("status etl", "Failed", "Deleted", "etl-driver", "https://logs.example.com/?job=etl")
	user.Succeeds("usage -o csv", env.Namespace+",etl,", ",USD")
	user.Succeeds("advise etl", "No advice for etl", "it did not succeed", "A run ran out of driver heap")
	user.Succeeds("advise -A", "Jobs without advice")
	user.Fails("advise etl -o patch", "advice needs 3 measured runs")
	user.Fails("advise absent", "no advice for absent")
	user.Start("", "check").Await("stores runs and logs")

	t.Run("permissions", func(t *testing.T) {
		viewer, stranger := *user, *user
		viewer.T, viewer.Kubeconfig = t, testenv.Cluster.KubeconfigForRole(t, env.Namespace, "stoker.stoker.view")
		stranger.T, stranger.Kubeconfig = t, testenv.Cluster.KubeconfigForRole(t, testenv.Cluster.NewNamespace(t), "admin")
		viewer.Succeeds("history -A", "etl")
		viewer.Fails("logs etl", "cannot get pods/log")
		stranger.Fails("advise etl", "cannot get jobs of any kind")
		stranger.Fails("history", "cannot get jobs of any kind")
		stranger.Fails("logs etl --run 0", "cannot get jobs of any kind")
		h.Expect(t, "what a stranger lists", stranger.Succeeds("history -A"), "")
		h.Expect(t, "the lines of a stranger's usage", strings.Count(stranger.Succeeds("usage -A -o csv"), "\n"), 1)
	})

	user.Fails("rerun secret", `lacks spec.sparkConf["spark.db.password"]`, "--manifest")
	if manifest := user.Succeeds(
		"history secret --manifest",
		"[redacted]",
	); strings.Contains(
		manifest,
		testenv.SecretValue,
	) {
		t.Errorf("the history has kept the secret:\n%s", manifest)
	}
	earlier := strings.Fields(user.Succeeds("history etl"))[10]
	rerun := user.Start("", "rerun etl --logs=false")
	driver := testenv.AwaitObject(env, "etl-driver", "created", testenv.Exists[*corev1.Pod])
	testenv.SetLog(driver, "second run\n")
	env.ExitPod(driver, 0)
	rerun.ExpectExit(0, "Succeeded")
	user.AwaitOutput("history etl", "Succeeded", "Failed")
	user.Succeeds("status etl --run "+earlier, "`stoker why etl -n "+env.Namespace+" --run "+earlier+"`")
	h.Expect(t, "the earlier run's log", user.Succeeds("logs etl --run "+earlier), failure)

	h.AwaitPage(t, server.MetricsAddress, "/metrics", `stoker_history_store_failing{store="database"} 0`)
	_, err := release.HelmTest()
	h.Check(t, err)

	// A server that stays down does not keep a namespace from being deleted, and registers itself again.
	env.Operator.Stop()
	operator := release.StartOperator()
	server.Stop()
	h.Must(testenv.Cluster.Kubectl("", "wait", "apiservice", history.APIService, "--for=delete", "--timeout=3m"))
	h.Must(testenv.Cluster.Kubectl("", "delete", "namespace", testenv.Cluster.NewNamespace(t), "--timeout=3m"))
	user.Start("", "history").ExpectExit(1, "reports a server that is down")
	server = release.StartHistory()
	h.Expect(t, "the log after the outage", user.Succeeds("logs etl --run "+earlier), failure)

	// The APIService that the server has created goes with the release.
	server.Stop()
	operator.Stop()
	h.Must(testenv.Cluster.Helm("uninstall", "keeper", "--namespace", "keeper", "--no-hooks"))
	h.Expect(t, "the APIService after the uninstall",
		h.Must(testenv.Cluster.Kubectl("", "get", "apiservice", history.APIService, "--ignore-not-found")), "")
}

func TestADeletionWaitsOnlyBriefly(t *testing.T) {
	env := testenv.New(t, withHistory, testenv.WithAllKubeflowKinds)
	driver := env.RunJob("held", "{}")
	env.ExitPod(driver, 0)
	env.AwaitState("held", v1beta2.StateCompleted)
	env.Await("held", "released", func(job *v1beta2.SparkApplication) bool { return len(job.Finalizers) == 0 })

	finalizersByState := map[v1beta2.State]string{}
	for _, version := range slices.Backward(env.Versions("held")) {
		finalizersByState[version.Status.AppState.State] = strings.Join(version.Finalizers, ",")
	}
	h.Expect(t, "the finalizers once the job runs", finalizersByState[v1beta2.StateRunning], "")
	h.Expect(
		t,
		"the finalizers once the job has ended",
		finalizersByState[v1beta2.StateCompleted],
		commonv1.FinalizerLogCopy,
	)
	expectRelease(env, h.RawConnectServer(env.Namespace, "connect", "{}"))
}

// expectRelease checks that the operator removes the finalizer from a resource that it has never seen end.
func expectRelease(env *testenv.Env, resource client.Object) {
	resource.SetFinalizers([]string{commonv1.FinalizerLogCopy})
	env.Create(resource)
	env.DeleteAndAwait(resource, metav1.DeletePropagationBackground)
}

func TestJobsOfTheOtherAPIsWriteEventLogsWithUniqueIDs(t *testing.T) {
	for _, kind := range []*kinds.Descriptor{apache.SparkApplication.Descriptor, stackable.SparkApplication.Descriptor} {
		t.Run(kind.API.Name, func(t *testing.T) {
			env := testenv.New(t, testenv.WithAPI(kind.API.Name), withHistory)
			applications := sets.New[string]()
			for range 2 {
				job := env.CreateResource(kind, "pi")
				driver := job.AwaitLaunch(1)
				application := driver.Annotations[commonv1.AnnotationEventLog]
				applications.Insert(application)
				h.ExpectPhrases(t, env.DriverConfigMap(driver).Data["spark.properties"], "spark.app.id="+application+"\n",
					"spark.eventLog.enabled=true", "spark.executor.processTreeMetrics.enabled=true")
				env.RunPod(driver)
				env.ExitPod(driver, 0)
				ended := job.AwaitStatus(
					"finished",
					func(status commonv1.JobStatus) bool { return status.Lifecycle.FinishTime != nil },
				).Lifecycle
				if kind.API == apache.API {
					h.Expect(t, "the time until the driver is deleted", ended.CleanupTime.Sub(ended.FinishTime.Time), 5*time.Second)
				}
				env.DeleteAndAwait(job.Unstructured, metav1.DeletePropagationForeground)
			}
			h.Expect(t, "the different IDs", applications.Len(), 2)
			if kind.API == stackable.API {
				expectRelease(env, h.Raw(stackable.SparkConnectServer.Descriptor, env.Namespace, "connect"))
			}
		})
	}
}
