//go:build integration

package commands_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/flink/descriptors"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/cron"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/dialect/stackable"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// userWhoMay returns a user who has only those verbs on those resources. The least-privilege check ignores this user's
// requests.
func userWhoMay(env *testenv.Env, verbs, resources string) *h.User {
	user, name := env.User(), fmt.Sprint("user-", len(verbs+resources))
	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta(name)})
	h.Must(
		testenv.Cluster.Kubectl(
			"", "create", "role", name, "--namespace", env.Namespace, "--verb", verbs, "--resource", resources,
		),
	)
	h.Must(
		testenv.Cluster.Kubectl(
			"", "create", "rolebinding", name, "--namespace", env.Namespace, "--role", name, "--serviceaccount",
			env.Namespace+":"+name,
		),
	)
	h.Eventually(env.T, func() error {
		_, err := testenv.Cluster.Kubectl(
			"", "auth", "can-i", strings.Split(verbs, ",")[0], resources, "-n", env.Namespace, "--as",
			"system:serviceaccount:"+env.Namespace+":"+name,
		)
		return err
	})
	user.Kubeconfig = filepath.Join(env.T.TempDir(), "kubeconfig")
	h.Check(env.T, h.WriteKubeconfig(testenv.Cluster.ConfigFor(env.Namespace, name), user.Kubeconfig))
	return user
}

func manifestOf(object *unstructured.Unstructured) string {
	return string(h.Must(object.MarshalJSON()))
}

func TestWhyNamesWhatTheControlPlaneHoldsBack(t *testing.T) {
	env := testenv.New(t)
	user := env.User()
	env.CreateJob("huge", "{driver: {cores: 20000}}")
	env.CreateJob(
		"claim",
		"{volumes: [{name: data, persistentVolumeClaim: {claimName: lake}}], "+
			"driver: {volumeMounts: [{name: data, mountPath: /data}]}}",
	)
	env.CreateJob("wrong", "{driver: {memory: plenty}}")
	user.AwaitCause("huge", "Unschedulable", "The driver fits on no node, for lack of cpu.",
		"huge-driver asks for cpu 20k")
	user.AwaitCause("claim", "Unschedulable", "the PersistentVolumeClaim lake, which does not exist")
	user.AwaitCause("wrong", "InvalidSpec", "spec.driver.memory", "stoker lint")
	env.ExpectArgoCDHealth(kubeflow.SparkApplication.Descriptor, "huge", "Progressing")
	env.ExpectArgoCDHealth(kubeflow.SparkApplication.Descriptor, "wrong", "Degraded")

	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta("bare")})
	env.RunJob("denied", "{driver: {serviceAccount: bare}}")
	user.AwaitCause("denied", "AccountLacksPermissions", "The ServiceAccount bare lacks permissions", "kind: Role\n")
	h.Must(testenv.Cluster.Kubectl(user.Succeeds("why denied --manifest"), "apply", "--filename", "-"))
	env.StartOperator()
	user.AwaitCause("denied", "Healthy", "No problem is reported")
	env.ExpectArgoCDHealth(kubeflow.SparkApplication.Descriptor, "denied", "Healthy")

	env.CreateQuota(corev1.ResourceList{"pods": resource.MustParse("1")})
	env.CreateJob("late", "{}")
	user.AwaitCause("late", "QuotaExceeded", "the ResourceQuota quota has no room")
	// The status alone says as much.
	userWhoMay(env, "get", testenv.SparkApplicationCRD).
		AwaitCause("claim", "Unschedulable", "not seen", "pods is forbidden")
}

func TestWhySaysThatNoOperatorReconcilesTheJob(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	env.CreateJob("pi", "{}")
	env.CreateJob("remote", "{managedBy: kueue.x-k8s.io/multikueue}")
	// The chart's own operator is never ready, since no kubelet runs its pod.
	env.User().AwaitCause("pi", "OperatorDown", "has no pod that is ready", "stoker/stoker")
	env.User().AwaitCause("remote", "LeftAlone", "multikueue")
	userWhoMay(env, "get", testenv.SparkApplicationCRD).AwaitCause("pi", "NamespaceNotWatched", "most likely")
	env.ExpectArgoCDHealth(kubeflow.SparkApplication.Descriptor, "pi", "Progressing")
}

func TestStatusShowsAllKindsAndBadNamesGetOneLine(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	user := env.User()
	driver := env.RunJob("pi", "{"+testenv.RetryOnce+", cleanup: {afterSucceeded: 5h}}")
	env.CrashPod(driver, "starting\nValueError: \x1b[31mred\n")
	driver = env.AwaitDriver("pi", 2)
	env.RunPod(driver)
	env.RunPod(env.CreateExecutor(driver, 1))
	env.Await(
		"pi", "with an executor",
		func(j *v1beta2.SparkApplication) bool { return j.Status.ExecutorCounts.Running == 1 },
	)
	env.Create(h.RawSchedule(env.Namespace, "nightly", "{schedule: '@yearly'}"))
	env.CreateResource(apache.SparkApplication.Descriptor, "twin")
	env.CreateResource(stackable.SparkApplication.Descriptor, "twin")
	env.FlinkResource("FlinkDeployment", "count").Apply(testenv.SpecCluster)
	user.AwaitCause("nightly", "Healthy")
	env.ExpectArgoCDHealth(cron.Kind, "nightly", "Healthy")

	var list struct{ Items []jobview.Job }
	h.Check(t, json.Unmarshal([]byte(user.Succeeds("status -o json")), &list))
	var rows []string
	for _, item := range list.Items {
		rows = append(rows, fmt.Sprint(item.Name, " ", item.API, " ", item.State))
	}
	h.Expect(
		t, "the list", strings.Join(rows, ", "),
		"count flink New, nightly kubeflow Scheduled, pi kubeflow Running, twin apache New, twin stackable New",
	)
	user.Succeeds("status", "SparkApplication (apache)", "ScheduledSparkApplication")
	text := user.Succeeds("status sparkapp/pi", "ApplicationFailed", "pi-exec-1", "1 running")
	if strings.Contains(text, "\x1b") {
		t.Errorf("there is an escape sequence in a pipe: %q", text)
	}
	h.Expect(t, "the saved log", user.Succeeds("logs pi --attempt 1 --tail 1"), "ValueError: \x1b[31mred\n")
	user.Succeeds("status apache/twin", "(apache)")
	user.Namespace = ""
	user.Succeeds("__complete why -n "+env.Namespace+" s", "sparkapplication.spark.apache.org/twin\t")

	user = env.User()
	user.Fails(
		"why twin", "2 jobs",
		"write sparkapplication.spark.apache.org/twin or sparkapplication.spark.stackable.tech/twin",
	)
	user.Fails("status nihgtly", "there is no job nihgtly", "write nightly")
	user.Fails("logs pod/pi", `no kind of job named "pod"`)
	user.Fails("logs pi --attempt 9", "no record of an attempt 9")
	user.Fails("savepoint pi", "is not a Flink job")
	user.Fails("suspend stackable/twin", "no field that suspends it")
	user.Fails(
		"status --token wrong --server "+testenv.Cluster.Config.Host+" --insecure-skip-tls-verify --kubeconfig /dev/null",
		"does not accept your credentials",
	)
	stranger := userWhoMay(env, "get", "configmaps")
	for _, line := range []string{"status", "why pi", "console"} {
		stranger.Fails(line, "is forbidden", "ask an administrator")
	}

	env.ExitPod(driver, 0)
	env.AwaitState("pi", "COMPLETED")
	user.Succeeds("status pi", "Succeeded", "Cleanup", "in 4h59m")
}

// tcpProxy carries a user's connections to the API server, and can cut them.
type tcpProxy struct {
	mutex  sync.Mutex
	isCut  bool
	opened []net.Conn
}

// setCut closes all open connections. While isCut is true, new connections are closed too.
func (l *tcpProxy) setCut(isCut bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, connection := range l.opened {
		_ = connection.Close()
	}
	l.isCut, l.opened = isCut, nil
}

// userBehindProxy returns a user whose connections pass through a proxy that the test can cut.
func userBehindProxy(env *testenv.Env) (*h.User, *tcpProxy) {
	user, l, listener := env.User(), &tcpProxy{}, h.Must(
		new(net.ListenConfig).Listen(env.T.Context(), "tcp", "127.0.0.1:0"),
	)
	env.T.Cleanup(func() { _ = listener.Close(); l.setCut(true) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far := h.Must(new(net.Dialer).Dial("tcp", h.Must(url.Parse(testenv.Cluster.Config.Host)).Host))
			l.mutex.Lock()
			l.opened = append(l.opened, near, far)
			if l.isCut {
				_ = near.Close()
			}
			l.mutex.Unlock()
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
	}()
	config := h.Must(clientcmd.LoadFromFile(testenv.Cluster.Kubeconfig))
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + listener.Addr().String()
	}
	user.Kubeconfig = filepath.Join(env.T.TempDir(), "kubeconfig")
	h.Check(env.T, clientcmd.WriteToFile(*config, user.Kubeconfig))
	return user, l
}

func TestRunFollowsAJobThroughAnOutageAndExitsWithItsResult(t *testing.T) {
	env := testenv.New(t)
	user, proxy := userBehindProxy(env)
	files := `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scripts"}}`
	run := user.Start(manifestOf(h.RawJob(env.Namespace, "pi", "{"+testenv.RetryOnce+"}"))+files, "run -f -")
	driver := env.AwaitDriver("pi", 1)
	testenv.SetLog(driver, "one\n")
	env.RunPod(driver)
	run.Await("applied configmap/scripts", "the driver is running", "one\n")

	proxy.setCut(true)
	run.Await("trying again")
	testenv.SetLog(driver, "one\ntwo\n")
	proxy.setCut(false)
	run.Await("two\n")
	env.ExitPod(driver, 1)
	driver = env.AwaitDriver("pi", 2)
	proxy.setCut(true)
	testenv.SetLog(driver, "KeyError: 'day'\n")
	env.ExitPod(driver, 7)
	env.AwaitState("pi", "FAILED")
	proxy.setCut(false)
	run.ExpectExit(7, "The job failed with KeyError: 'day'. (ApplicationFailed)", "(attempt 2)")
	h.Expect(t, "the logs", run.Out.String(), "one\ntwo\nKeyError: 'day'\n")

	// An old result must not pass for a new one.
	again := manifestOf(h.RawJob(env.Namespace, "pi", "{"+testenv.RetryOnce+"}"))
	user.Start(again, "run -f -").ExpectExit(1, "had ended before (Failed)", "--rerun")
	user.Start(manifestOf(h.RawJob(env.Namespace, "pi", "{imgae: a}")), "run -f - --rerun").ExpectExit(1, "imgae")
	user.Succeeds("logs pi", "KeyError")
	run = user.Start(
		manifestOf(h.RawJob(env.Namespace, "pi", "{timeToLiveSeconds: 0}")), "run -f - --rerun -o json",
	).Await("the driver waits to start")
	env.ExitPod(env.AwaitDriver("pi", 1), 0)
	var result struct{ Job jobview.Job }
	h.Check(t, json.Unmarshal([]byte(run.ExpectExit(0).Out.String()), &result))
	h.Expect(t, "the state of a job that is deleted as it ends", result.Job.State, kinds.StateSucceeded)
}

func TestRunStopsWaitingWhenItShould(t *testing.T) {
	env := testenv.New(t)
	user := env.User()
	user.Start(
		manifestOf(h.RawJob(env.Namespace, "held", "{suspend: true}")),
		"run -f -",
	).ExpectExit(
		1,
		"suspended by its spec",
	)
	h.Must(
		testenv.Cluster.Kubectl(
			manifestOf(h.RawJob(env.Namespace, "pi", "{suspend: true, arguments: [old]}")), "apply", "--filename", "-",
		),
	)
	pi := manifestOf(h.RawJob(env.Namespace, "pi"))
	run := user.Start(pi, "run -f - --until-running")
	driver := env.AwaitDriver("pi", 1)
	h.Expect(
		t, "what kubectl had applied is still there",
		strings.Contains(fmt.Sprint(driver.Spec.Containers[0].Args), "old"), false,
	)
	env.RunPod(driver)
	run.ExpectExit(0)

	user.Start(pi, "run -f - --timeout 3s").ExpectExit(1, "--timeout have passed")
	run = user.Start(pi, "run -f -").Await("the driver is running")
	h.Check(t, run.Process.Signal(os.Interrupt))
	run.ExpectExit(130, "the work in the cluster continues")
	user.Start(manifestOf(h.RawJob(env.Namespace, "pi", "{driver: {memory: plenty}}")), "run -f -").ExpectExit(
		1, "(InvalidEdit)", "spec.driver.memory",
	)
	user.Start(
		manifestOf(h.RawJob(env.Namespace, "pi", "{imgae: a}")),
		"run -f -",
	).ExpectExit(1, "standard input:1", "imgae")

	run = user.Start(pi, "run -f -").Await("the driver is running")
	env.Delete(h.RawJob(env.Namespace, "pi"))
	run.ExpectExit(1, "pi was deleted while it was")
}

func TestRunFromAScheduleAndSuspension(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	user := env.User()
	user.Start(manifestOf(h.RawSchedule(env.Namespace, "nightly", "{schedule: '@yearly'}")), "run -f -").ExpectExit(
		0, "Scheduled",
	)
	user.Succeeds("suspend nightly", "Suspended")
	env.ExpectArgoCDHealth(cron.Kind, "nightly", "Suspended")
	run := user.Start("", "run --from nightly").Await("started nightly-")
	name := env.AwaitNextRun("nightly", "")
	env.RunPod(env.AwaitDriver(name, 1))
	run.Await("the driver is running")

	user.Succeeds("suspend "+name, "Suspended")
	env.ExpectArgoCDHealth(kubeflow.SparkApplication.Descriptor, name, "Suspended")
	resumed := user.Start("", "resume "+name)
	driver := env.AwaitDriver(name, 2)
	testenv.SetLog(driver, "sum=10\n")
	env.RunPod(driver)
	resumed.ExpectExit(0, "Running")
	following := user.Start("", "logs nightly -f -o json").Await("sum=10")
	env.ExitPod(driver, 0)
	run.ExpectExit(0, "sum=10", "Succeeded")
	h.Expect(t, "the log in JSON", following.ExpectExit(0).Out.String(), `{"pod":"`+driver.Name+`","line":"sum=10"}`+"\n")
	rerun := "`stoker rerun " + name + " -n " + env.Namespace + "`"
	user.Fails("suspend "+name, "has ended", rerun)
	user.Fails("run --from "+name, "not a schedule", "`stoker run --from nightly -n "+env.Namespace+"`", rerun)
}

func TestCommandsOnApachesKinds(t *testing.T) {
	env := testenv.New(t, testenv.WithAPI(apache.API.Name))
	user := env.User()
	pi := env.CreateResource(apache.SparkApplication.Descriptor, "pi")
	env.RunPod(pi.AwaitLaunch(1))
	pi.AwaitCondition("Ready", "DriverRunning")
	env.ExpectArgoCDHealth(apache.SparkApplication.Descriptor, "pi", "Healthy")
	edited := h.Raw(apache.SparkApplication.Descriptor, env.Namespace, "pi", "{driverArgs: [new]}")
	user.Start(manifestOf(edited), "run -f - --until-running").ExpectExit(1, "does not run with this spec")
	user.Fails("logs pi -f -c sprak", "no such container")
	user.Fails("suspend pi", "is not stopped", "stoker.dev/apply-edits=now")

	env.CreateResource(
		apache.SparkCluster.Descriptor, "pool",
		"{workerSpec: {statefulSetSpec: {template: {spec: {nodeSelector: {pool: none}}}}}}",
	)
	user.AwaitCause("pool", "Unschedulable", "A pod fits on no node, since none matches its node selector")
	user.Succeeds("status pool", "pool-master-0", "worker")
	env.ExpectArgoCDHealth(apache.SparkCluster.Descriptor, "pool", "Progressing")
	user.Succeeds("suspend pool", "Suspended")
	env.ExpectArgoCDHealth(apache.SparkCluster.Descriptor, "pool", "Suspended")
}

func TestCommandsOnFlink(t *testing.T) {
	env := testenv.NewFlink(t)
	user := env.User()
	env.RunApplication()
	env.ExpectArgoCDHealth(descriptors.Deployment, "count", "Healthy")
	path := strings.TrimSpace(user.Succeeds("savepoint count"))
	h.ExpectPhrases(t, path, "s3://savepoints/savepoint-")
	h.Expect(t, "its files go with its record", *env.Snapshots()[0].Spec.Savepoint.DisposeOnDelete, false)
	env.ExpectArgoCDHealth(descriptors.Snapshot, env.Snapshots()[0].Name, "Healthy")
	user.Succeeds("status count", path, "manual", "jobmanager")

	user.Succeeds("suspend count", "Suspended")
	env.ExpectArgoCDHealth(descriptors.Deployment, "count", "Suspended")
	user.Fails("savepoint count", "count is Suspended")
	user.Succeeds("resume count", "Running")
	env.ExpectStarts("first empty, first", 2)
	env.Count.Edit("{flinkVersion: v1_13}")
	user.Start("", "suspend count").ExpectExit(1, "(InvalidEdit)")
}

func TestCommandsWorkUnderTheBuiltInRoles(t *testing.T) {
	env := testenv.New(t, testenv.WithAllKubeflowKinds)
	viewer, editor := env.User(), env.User()
	viewer.Kubeconfig, editor.Kubeconfig = testenv.Cluster.KubeconfigForRole(
		t, env.Namespace, "view",
	), testenv.Cluster.KubeconfigForRole(t, env.Namespace, "edit")
	file := manifestOf(h.RawJob(env.Namespace, "pi"))
	viewer.Start(file, "run -f -").ExpectExit(1, "forbidden", "ask an administrator")

	run := editor.Start(file, "run -f -")
	env.RunPod(env.AwaitDriver("pi", 1))
	editor.Succeeds("suspend pi")
	editor.Succeeds("resume pi --wait=false")
	env.CrashPod(env.AwaitDriver("pi", 2), "ValueError: no table\n")
	run.ExpectExit(1)
	env.AwaitState("pi", "FAILED")
	for _, user := range []*h.User{viewer, editor} {
		for line, phrase := range map[string]string{
			"status": "pi", "status pi": "Failed", "logs pi": "ValueError: no table",
		} {
			if said := user.Start("", line).ExpectExit(0, phrase).Err.String(); strings.Contains(said, "forbidden") ||
				strings.Contains(said, "may not") {
				t.Errorf("`stoker %s` complains: %s", line, said)
			}
		}
		user.AwaitCause("pi", "ApplicationFailed", "ValueError: no table")
	}
	env.Create(h.RawSchedule(env.Namespace, "nightly", "{schedule: '@yearly'}"))
	editor.Start("", "run --from nightly").Await("started nightly-")
}

func TestRerunDeletesOnlyForAReplacementThatIsAccepted(t *testing.T) {
	env := testenv.New(t)
	env.ExitPod(env.RunJob("pi", "{}"), 1)
	failed := env.AwaitState("pi", "FAILED")
	exported := h.Must(
		testenv.Cluster.Kubectl(
			"", "get", testenv.SparkApplicationCRD, "pi", "--namespace", env.Namespace, "--output=yaml",
			"--show-managed-fields",
		),
	)
	const badConfigMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: Bad_Name}}\n---\n"
	for input, phrase := range map[string]string{
		badConfigMap + exported: "Bad_Name",
		strings.Replace(exported, "\nspec:\n", "\nspec:\n  imagePulPolicy: Always\n", 1): "imagePulPolicy",
	} {
		env.User().Start(input, "run -f - --rerun").ExpectExit(1, phrase)
		h.Expect(t, "the job", env.AwaitState("pi", "FAILED").UID, failed.UID)
	}

	rerun := env.User().Start(exported, "run -f - --rerun")
	env.Await("pi", "new", func(j *v1beta2.SparkApplication) bool { return j.UID != failed.UID })
	env.ExitPod(env.AwaitDriver("pi", 1), 0)
	rerun.ExpectExit(0)
}
