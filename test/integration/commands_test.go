//go:build integration

package integration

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

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/flink"
	schedules "stoker.dev/stoker/internal/schedule"
	"stoker.dev/stoker/internal/view"
	h "stoker.dev/stoker/test/harness"
)

func (w *world) user() *h.User {
	return &h.User{T: w.t, Binary: binary(), Kubeconfig: plane.Kubeconfig, Namespace: w.namespace}
}

// userWith may do only that, in kubectl's words. Its requests are no part of the audit gate's.
func (w *world) userWith(verb, resources string) *h.User {
	u, name := w.user(), fmt.Sprint("user-", len(verb+resources))
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta(name)})
	h.Must(plane.Kubectl("", "create", "role", name, "--namespace", w.namespace, "--verb", verb, "--resource", resources))
	h.Must(plane.Kubectl("", "create", "rolebinding", name, "--namespace", w.namespace, "--role", name, "--serviceaccount", w.namespace+":"+name))
	h.Eventually(w.t, func() error {
		_, err := plane.Kubectl("", "auth", "can-i", verb, resources, "-n", w.namespace, "--as", "system:serviceaccount:"+w.namespace+":"+name)
		return err
	})
	u.Kubeconfig = filepath.Join(w.t.TempDir(), "kubeconfig")
	h.Check(w.t, h.WriteKubeconfig(plane.As(w.namespace, name), u.Kubeconfig))
	return u
}

func manifestOf(object *unstructured.Unstructured) string {
	return string(h.Must(object.MarshalJSON()))
}

func (w *world) expectHealth(kind *dialect.Kind, name, want string) {
	w.t.Helper()
	status, message := h.Health(kind, []byte(h.Must(plane.Kubectl("", "get", kind.CRD(), name, "--namespace", w.namespace, "--output", "json"))))
	expect(w.t, "Argo CD's verdict on "+name+", which says "+message, status, want)
}

func TestWhyNamesWhatTheControlPlaneHoldsBack(t *testing.T) {
	w := newWorld(t)
	u := w.user()
	w.apply("huge", "{driver: {cores: 20000}}")
	w.apply("claim", "{volumes: [{name: data, persistentVolumeClaim: {claimName: lake}}], driver: {volumeMounts: [{name: data, mountPath: /data}]}}")
	w.apply("wrong", "{driver: {memory: plenty}}")
	u.Why("huge", "Unschedulable", "The driver fits on no node, for lack of cpu.", "huge-driver asks for cpu 20k")
	u.Why("claim", "MissingClaim", "the PersistentVolumeClaim lake, which does not exist")
	u.Why("wrong", "InvalidSpec", "spec.driver.memory", "stoker lint")
	w.expectHealth(kubeflow.SparkApplication, "huge", "Progressing")
	w.expectHealth(kubeflow.SparkApplication, "wrong", "Degraded")

	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("bare")})
	w.running("denied", "{driver: {serviceAccount: bare}}")
	u.Why("denied", "MissingPermission", "The account bare lacks permissions", "kind: Role\n")
	h.Must(plane.Kubectl(u.Does("why denied --manifest"), "apply", "--filename", "-"))
	w.start()
	u.Why("denied", "Healthy", "Nothing is wrong")
	w.expectHealth(kubeflow.SparkApplication, "denied", "Healthy")

	w.limit(corev1.ResourceList{"pods": resource.MustParse("1")})
	w.apply("late", "{}")
	u.Why("late", "QuotaExceeded", "the ResourceQuota quota has no room")
	// The status alone says as much.
	w.userWith("get", crdName).Why("claim", "MissingClaim", "not seen", "pods is forbidden")
}

func TestWhySaysThatNoOperatorLooks(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	w.apply("pi", "{}")
	w.apply("remote", "{managedBy: kueue.x-k8s.io/multikueue}")
	// The chart's own has no kubelet here.
	w.user().Why("pi", "OperatorDown", "has no pod that is ready", "stoker/stoker")
	w.user().Why("remote", "LeftAlone", "multikueue")
	w.userWith("get", crdName).Why("pi", "NamespaceNotWatched", "most likely")
	w.expectHealth(kubeflow.SparkApplication, "pi", "Progressing")
}

func TestStatusShowsAllKindsAndBadNamesGetOneLine(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow)
	u := w.user()
	driver := w.running("pi", "{"+retriedOnce+", cleanup: {afterSucceeded: 5h}}")
	w.crash(driver, "starting\nValueError: \x1b[31mred\n")
	driver = w.driver("pi", 2)
	w.run(driver)
	w.run(w.addExecutor(driver, 1))
	w.Await("pi", "with an executor", func(j *job) bool { return j.Status.ExecutorCounts.Running == 1 })
	w.create(h.RawSchedule(w.namespace, "nightly", "{schedule: '@yearly'}"))
	w.put(apache.SparkApplication, "twin")
	w.put(stackable.SparkApplication, "twin")
	w.resource("FlinkDeployment", "count").Apply(sessionCluster)
	u.Why("nightly", "Healthy")
	w.expectHealth(schedules.Kind, "nightly", "Healthy")

	var list struct{ Items []view.Job }
	h.Check(t, json.Unmarshal([]byte(u.Does("status -o json")), &list))
	var rows []string
	for _, item := range list.Items {
		rows = append(rows, fmt.Sprint(item.Name, " ", item.API, " ", item.State))
	}
	expect(t, "the list", strings.Join(rows, ", "), "count flink New, nightly kubeflow Scheduled, pi kubeflow Running, twin apache New, twin stackable New")
	u.Does("status", "SparkApplication (apache)", "ScheduledSparkApplication")
	if text := u.Does("status sparkapp/pi", "ApplicationFailed", "pi-exec-1", "1 running"); strings.Contains(text, "\x1b") {
		t.Errorf("there is an escape sequence in a pipe: %q", text)
	}
	expect(t, "the saved log", u.Does("logs pi --attempt 1 --tail 1"), "ValueError: \x1b[31mred\n")
	u.Does("status apache/twin", "(apache)")
	u.Namespace = ""
	u.Does("__complete why -n "+w.namespace+" s", "sparkapplication.spark.apache.org/twin\t")

	u = w.user()
	u.Fails("why twin", "2 jobs", "write sparkapplication.spark.apache.org/twin or sparkapplication.spark.stackable.tech/twin")
	u.Fails("status nihgtly", "there is no job nihgtly", "write nightly")
	u.Fails("logs pod/pi", `no kind of job named "pod"`)
	u.Fails("logs pi --attempt 9", "no record of an attempt 9")
	u.Fails("savepoint pi", "no Flink job")
	u.Fails("suspend stackable/twin", "no field that suspends it")
	u.Fails("status --token wrong --server "+plane.Config.Host+" --insecure-skip-tls-verify --kubeconfig /dev/null", "does not accept your credentials")
	stranger := w.userWith("get", "configmaps")
	for _, line := range []string{"status", "why pi", "console"} {
		stranger.Fails(line, "is forbidden", "ask an administrator")
	}

	w.exit(driver, 0)
	w.AwaitState("pi", "COMPLETED")
	u.Does("status pi", "Succeeded", "Cleanup", "in 4h59m")
}

// line carries a user's connections to the API server, until it is cut.
type line struct {
	mutex  sync.Mutex
	isCut  bool
	opened []net.Conn
}

func (l *line) cut(isCut bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, connection := range l.opened {
		_ = connection.Close()
	}
	l.isCut, l.opened = isCut, nil
}

func (w *world) userOnALine() (*h.User, *line) {
	u, l, listener := w.user(), &line{}, h.Must(new(net.ListenConfig).Listen(w.t.Context(), "tcp", "127.0.0.1:0"))
	w.t.Cleanup(func() { _ = listener.Close(); l.cut(true) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far := h.Must(new(net.Dialer).Dial("tcp", h.Must(url.Parse(plane.Config.Host)).Host))
			l.mutex.Lock()
			if l.opened = append(l.opened, near, far); l.isCut {
				_ = near.Close()
			}
			l.mutex.Unlock()
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(far, near) }()
		}
	}()
	config := h.Must(clientcmd.LoadFromFile(plane.Kubeconfig))
	for _, cluster := range config.Clusters {
		cluster.Server = "https://" + listener.Addr().String()
	}
	u.Kubeconfig = filepath.Join(w.t.TempDir(), "kubeconfig")
	h.Check(w.t, clientcmd.WriteToFile(*config, u.Kubeconfig))
	return u, l
}

func TestRunFollowsAJobThroughAnOutageAndExitsWithItsResult(t *testing.T) {
	w := newWorld(t)
	u, line := w.userOnALine()
	files := `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scripts"}}`
	run := u.Start(manifestOf(h.RawJob(w.namespace, "pi", "{"+retriedOnce+"}"))+files, "run -f -")
	driver := w.driver("pi", 1)
	logs.Store(logPath(driver, driver.Spec.Containers[0].Name), "one\n")
	w.run(driver)
	run.Await("applied configmap/scripts", "the driver is running", "one\n")

	line.cut(true)
	run.Await("trying again")
	logs.Store(logPath(driver, driver.Spec.Containers[0].Name), "one\ntwo\n")
	line.cut(false)
	run.Await("two\n")
	w.exit(driver, 1)
	driver = w.driver("pi", 2)
	line.cut(true)
	logs.Store(logPath(driver, driver.Spec.Containers[0].Name), "KeyError: 'day'\n")
	w.exit(driver, 7)
	w.AwaitState("pi", "FAILED")
	line.cut(false)
	run.Ends(7, "The job failed with KeyError: 'day'. (UserException)", "(attempt 2)")
	expect(t, "the logs", run.Out.String(), "one\ntwo\nKeyError: 'day'\n")

	// An old result must not pass for a new one.
	again := manifestOf(h.RawJob(w.namespace, "pi", "{"+retriedOnce+"}"))
	u.Start(again, "run -f -").Ends(1, "had ended before (Failed)", "--rerun")
	u.Start(manifestOf(h.RawJob(w.namespace, "pi", "{imgae: a}")), "run -f - --rerun").Ends(1, "imgae")
	u.Does("logs pi", "KeyError")
	run = u.Start(manifestOf(h.RawJob(w.namespace, "pi", "{timeToLiveSeconds: 0}")), "run -f - --rerun -o json").Await("the driver waits to start")
	w.exit(w.driver("pi", 1), 0)
	var result struct{ Job view.Job }
	h.Check(t, json.Unmarshal([]byte(run.Ends(0).Out.String()), &result))
	expect(t, "the state of a job that is deleted as it ends", result.Job.State, view.Succeeded)
}

func TestRunStopsWaitingWhenItShould(t *testing.T) {
	w := newWorld(t)
	u := w.user()
	u.Start(manifestOf(h.RawJob(w.namespace, "held", "{suspend: true}")), "run -f -").Ends(1, "suspended by its spec")
	h.Must(plane.Kubectl(manifestOf(h.RawJob(w.namespace, "pi", "{suspend: true, arguments: [old]}")), "apply", "--filename", "-"))
	pi := manifestOf(h.RawJob(w.namespace, "pi"))
	run := u.Start(pi, "run -f - --until-running")
	driver := w.driver("pi", 1)
	expect(t, "what kubectl had applied is still there", strings.Contains(fmt.Sprint(driver.Spec.Containers[0].Args), "old"), false)
	w.run(driver)
	run.Ends(0)

	u.Start(pi, "run -f - --timeout 3s").Ends(1, "--timeout have passed")
	run = u.Start(pi, "run -f -").Await("the driver is running")
	h.Check(t, run.Process.Signal(os.Interrupt))
	run.Ends(130, "goes on")
	u.Start(manifestOf(h.RawJob(w.namespace, "pi", "{driver: {memory: plenty}}")), "run -f -").Ends(1, "(InvalidEdit)", "spec.driver.memory")
	u.Start(manifestOf(h.RawJob(w.namespace, "pi", "{imgae: a}")), "run -f -").Ends(1, "standard input:1", "imgae")

	run = u.Start(pi, "run -f -").Await("the driver is running")
	w.delete(h.RawJob(w.namespace, "pi"))
	run.Ends(1, "pi was deleted while it was")
}

func TestRunFromAScheduleAndSuspension(t *testing.T) {
	w := newWorld(t, withAllOfKubeflow)
	u := w.user()
	u.Start(manifestOf(h.RawSchedule(w.namespace, "nightly", "{schedule: '@yearly'}")), "run -f -").Ends(0, "Scheduled")
	u.Does("suspend nightly", "Suspended")
	w.expectHealth(schedules.Kind, "nightly", "Suspended")
	run := u.Start("", "run --from nightly").Await("started nightly-")
	name := w.nextRun("nightly", "")
	w.run(w.driver(name, 1))
	run.Await("the driver is running")

	u.Does("suspend "+name, "Suspended")
	w.expectHealth(kubeflow.SparkApplication, name, "Suspended")
	resumed := u.Start("", "resume "+name)
	driver := w.driver(name, 2)
	logs.Store(logPath(driver, driver.Spec.Containers[0].Name), "sum=10\n")
	w.run(driver)
	resumed.Ends(0, "Running")
	following := u.Start("", "logs nightly -f -o json").Await("sum=10")
	w.exit(driver, 0)
	run.Ends(0, "sum=10", "Succeeded")
	expect(t, "the log in JSON", following.Ends(0).Out.String(), `{"pod":"`+driver.Name+`","line":"sum=10"}`+"\n")
	u.Fails("suspend "+name, "has ended")
}

func TestCommandsOnApachesKinds(t *testing.T) {
	w := newWorld(t, serving(apache.API))
	u := w.user()
	pi := w.put(apache.SparkApplication, "pi")
	w.run(pi.launched(1))
	pi.holds("Ready", "DriverRunning")
	w.expectHealth(apache.SparkApplication, "pi", "Healthy")
	edited := h.Raw(apache.SparkApplication, w.namespace, "pi", "{driverArgs: [new]}")
	u.Start(manifestOf(edited), "run -f - --until-running").Ends(1, "does not run by this spec")
	u.Fails("logs pi -f -c sprak", "no such container")
	u.Fails("suspend pi", "is not stopped", "stoker.dev/apply-edits=now")

	w.put(apache.SparkCluster, "pool", "{workerSpec: {statefulSetSpec: {template: {spec: {nodeSelector: {pool: none}}}}}}")
	u.Why("pool", "Unschedulable", "A pod fits on no node, since none matches its node selector")
	u.Does("status pool", "pool-master-0", "worker")
	w.expectHealth(apache.SparkCluster, "pool", "Progressing")
	u.Does("suspend pool", "Suspended")
	w.expectHealth(apache.SparkCluster, "pool", "Suspended")
}

func TestCommandsOnFlink(t *testing.T) {
	w := newFlinkWorld(t)
	u := w.user()
	w.runCount()
	w.expectHealth(flink.Deployment, "count", "Healthy")
	path := strings.TrimSpace(u.Does("savepoint count"))
	expectPhrases(t, path, "s3://savepoints/savepoint-")
	expect(t, "its files go with its record", *w.snapshots()[0].Spec.Savepoint.DisposeOnDelete, false)
	w.expectHealth(flink.Snapshot, w.snapshots()[0].Name, "Healthy")
	u.Does("status count", path, "manual", "jobmanager")

	u.Does("suspend count", "Suspended")
	w.expectHealth(flink.Deployment, "count", "Suspended")
	u.Fails("savepoint count", "count is Suspended")
	u.Does("resume count", "Running")
	w.expectStarts("first empty, first", 2)
	w.count.Edit("{flinkVersion: v1_13}")
	u.Start("", "suspend count").Ends(1, "(InvalidEdit)")
}
