//go:build integration

package faults_test

import (
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/rest"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// leaderProxy stands between an operator's process and the API server, and stops that process after one of its writes.
type leaderProxy struct {
	next    http.Handler
	process atomic.Pointer[os.Process]
	// writesLeft counts down to the write after which the process stops.
	writesLeft atomic.Int32
	isStopped  atomic.Bool
	// isResumed is set when the process is let continue. Its writes from then on go into lateWrites.
	isResumed  atomic.Bool
	lateWrites h.Output
}

func (p *leaderProxy) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	write := testenv.DescribeRequest(request)
	if request.Method == http.MethodGet || testenv.IsIncidentalWrite(write) || strings.Contains(write, " leases") {
		p.next.ServeHTTP(w, request)
		return
	}
	if p.isResumed.Load() {
		fmt.Fprintln(&p.lateWrites, write)
	}
	answer := httptest.NewRecorder()
	p.next.ServeHTTP(answer, request)
	if p.writesLeft.Add(-1) == 0 && p.process.Load().Signal(syscall.SIGSTOP) == nil {
		p.isStopped.Store(true)
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w)
}

var shortLease = []string{
	"--leader-election-lease-duration=6s", "--leader-election-renew-deadline=4s", "--leader-election-retry-period=500ms",
}

// handOverLease stops a real leader after one of its writes for a job, has a real standby finish the job, and then
// lets the old leader continue, which must write nothing and exit.
func handOverLease(release *testenv.Release, t *testing.T, point int32, apply, finish func()) {
	pod := release.Pod("manifest", "Deployment", release.Name)
	config := testenv.Cluster.ConfigFor(pod.Namespace, pod.Spec.ServiceAccountName)
	target := h.Must(url.Parse(config.Host))
	proxy := &leaderProxy{next: &httputil.ReverseProxy{
		Rewrite:   func(request *httputil.ProxyRequest) { request.SetURL(target) },
		Transport: h.Must(rest.TransportFor(config)),
		ErrorLog:  log.New(io.Discard, "", 0),
	}}
	proxy.writesLeft.Store(point)
	server := httptest.NewServer(proxy)
	defer server.Close()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	h.Check(t, h.WriteKubeconfig(&rest.Config{Host: server.URL}, kubeconfig))

	var logged h.Output
	leader := exec.CommandContext(
		t.Context(),
		testenv.Binary(),
		slices.Concat(release.MountVolumes(pod), shortLease, []string{
			"--kubeconfig",
			kubeconfig,
			"--leader-election-lock-namespace",
			release.Name,
			"--metrics-bind-address=0",
			"--health-probe-bind-address=0",
		})...)
	leader.Stderr = &logged
	h.Check(t, leader.Start())
	defer func() { _ = leader.Process.Kill() }()
	proxy.process.Store(leader.Process)
	await := func(what string, holds func() bool) {
		h.Eventually(t, func() error {
			if !holds() {
				return fmt.Errorf("waiting for %s; the leader has logged:\n%s", what, &logged)
			}
			return nil
		})
	}
	await("the leader to work", func() bool { return strings.Contains(logged.String(), " workers") })
	apply()
	await("the leader to stop", proxy.isStopped.Load)

	// The standby keeps the usual lease, and so cannot lose it on a busy machine. It goes by the duration that the
	// leader has recorded.
	standby := release.StartOperator("--leader-election-retry-period=500ms")
	defer standby.Stop()
	finish()
	proxy.isResumed.Store(true)
	h.Check(t, leader.Process.Signal(syscall.SIGCONT))
	if leader.Wait() == nil || !strings.Contains(logged.String(), "lease") {
		t.Errorf("the old leader did not end for its lost lease:\n%s", &logged)
	}
	h.Expect(t, "the old leader's writes", proxy.lateWrites.String(), "")
}

// handoverPoints returns each of a launch's writes, or in the quick run the one before its last.
func handoverPoints(writes int32) (points []int32) {
	for point := int32(1); point <= writes; point++ {
		if h.Full || point == writes-1 {
			points = append(points, point)
		}
	}
	return points
}

func TestSparkLeaderThatHasLostItsLeaseCreatesNothing(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(
		t, "spark-lease", "watchNamespaces={"+env.Namespace+"}", "webhook.enabled=false", "apis.flink=false",
	)
	for _, point := range handoverPoints(1 + testenv.ObjectsAtLaunch) {
		name := fmt.Sprint("job-", point)
		handOverLease(release, t, point, func() { env.CreateJob(name, "{cleanup: {afterSucceeded: 0s}}") }, func() {
			env.ExitPod(env.AwaitDriver(name, 1), 0)
			env.AwaitState(name, "COMPLETED")
			env.AwaitObjectCount(name, 0)
		})
		h.Expect(t, "objects of the job that has ended", fmt.Sprint(env.JobObjects(name)), "[]")
	}
}

func TestFlinkLeaderThatHasLostItsLeaseCreatesNothing(t *testing.T) {
	t.Parallel()
	env := testenv.NewIdle(t)
	release := testenv.Install(
		t, "flink-lease", "watchNamespaces={"+env.Namespace+"}", "webhook.enabled=false", "apis.kubeflow=false",
	)
	for _, point := range handoverPoints(8) {
		cluster := env.FlinkResource("FlinkDeployment", fmt.Sprint("cluster-", point))
		handOverLease(
			release,
			t,
			point,
			func() { cluster.Apply(testenv.SpecCluster, testenv.SpecApplication, testenv.SpecStateless) },
			func() {
				testenv.AwaitObject(env, cluster.Name, "started", func(d *appsv1.Deployment) bool { return !d.Spec.Paused })
				cluster.Remove()
				env.AwaitObjectCount(cluster.Name, 0)
			},
		)
		h.Expect(t, "objects of the deleted cluster", fmt.Sprint(env.JobObjects(cluster.Name)), "[]")
	}
}
