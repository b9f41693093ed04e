//go:build e2e

// Package e2e runs real Spark and Flink jobs through the installed chart. hack/test runs it in a new sandbox.
//
// Every test can run alone: RUN=TestUpgrade hack/test e2e. A top-level test states the chart values that it needs with
// ensureChart. All tests share one release, so only subtests that leave its values alone may be parallel.
package e2e

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
)

const (
	// namespace is where the tests run their jobs.
	namespace = "jobs"
	// jobs includes the API group, since three APIs have a kind of that name.
	jobs = "sparkapplications.sparkoperator.k8s.io"
)

var cluster *h.Cluster

type job = v1beta2.SparkApplication

func TestMain(m *testing.M) {
	// On two cores of a busy host, a Flink cluster has taken over five minutes to start beside another.
	h.WaitTimeout = 10 * time.Minute
	cluster = h.Connect(os.Getenv("KUBECONFIG"))
	if err := prepareSandbox(); err != nil {
		fmt.Println("FAIL:", err)
		os.Exit(1)
	}

	code := m.Run()
	fmt.Print(h.TableOfTargets())
	if err := checkAuditLog(); err != nil {
		fmt.Printf("FAIL: the check of the audit log:\n%v\n", err)
		os.Exit(1)
	}
	os.Exit(code)
}

// prepareSandbox checks that the cluster is the sandbox, and creates the namespaces of the jobs and of the operator.
func prepareSandbox() error {
	// The tests install and delete freely, so they must never meet a cluster that someone cares about.
	if err := cluster.Get(context.Background(), client.ObjectKey{Name: "sandbox"}, &corev1.Node{}); err != nil {
		return fmt.Errorf("this is not the sandbox (%w); run `make test TIERS=e2e`", err)
	}

	for _, args := range [][]string{
		{"create", "namespace", namespace},
		{"create", "namespace", "stoker"},
		{"label", "namespace", "stoker", "pod-security.kubernetes.io/enforce=restricted"},
	} {
		if _, err := cluster.Kubectl("", args...); err != nil {
			return err
		}
	}
	return nil
}

// TestSpark runs Spark jobs and servers of each API. Each subtest has resources of its own.
func TestSpark(t *testing.T) {
	ensureChart(t)

	parallel := func(name string, test func(*testing.T)) {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t) })
	}
	for i, version := range h.SparkVersions {
		if h.Full || i == 0 {
			parallel("python-"+version, func(t *testing.T) { testPython(t, version) })
		}
		if h.Full || i > 0 {
			parallel("jvm-"+version, func(t *testing.T) { testJVM(t, version) })
		}
	}
	parallel("retry", testRetry)
	parallel("dynamic-allocation", testDynamicAllocation)
	parallel("surplus-executors-and-claims", testSurplusExecutorsAndVolumes)
	parallel("kept-objects", testKeptObjects)
	parallel("statefulset", testStatefulSet)
	parallel("evictions", testEvictions)
	parallel("injector-and-edit-role", testInjectorAndEditRole)
	parallel("apache", testApache)
	parallel("stackable", testStackable)
	if h.Full {
		for _, version := range h.SparkVersions {
			parallel("submit-"+version, func(t *testing.T) { testSubmitWithOddNames(t, version) })
		}
		parallel("examples", testExamples)
		parallel("run", testRun)
		parallel("why-it-waits", testWhyItWaits)
		parallel("why-it-fails", testWhyItFails)
		parallel("why-it-lacks-memory", testWhyItLacksMemory)
		parallel("why-it-is-denied", testWhyItIsDenied)
		parallel("why-it-has-no-executors", testWhyItHasNoExecutors)
		parallel("why-blames-the-end", testWhyBlamesWhatEndedTheJob)
		parallel("why-progress", testProgress)
		parallel("local", testLocal)
		parallel("cleanup", testCleanup)
		parallel("deadlines", testDeadlines)
		parallel("schedule", testSchedule)
		parallel("connect", testConnect)
		parallel("apache-cluster", testApacheCluster)
		parallel("stackable-connect", testStackableConnect)
	}
}

// TestFlink runs Flink jobs and clusters. Each subtest has resources and a data folder of its own.
func TestFlink(t *testing.T) {
	ensureChart(t)

	parallel := func(name, version string, test func(*counterJob)) {
		t.Run(name+"-"+version, func(t *testing.T) { t.Parallel(); test(newCounterJob(t, name, version)) })
	}
	older, newer := h.FlinkVersions[0], h.FlinkVersions[1]
	parallel("upgrades", newer, testUpgrades)
	parallel("session", older, testSession)
	parallel("unattended", newer, testEvictionAndRecreation)
	parallel("session-upgrade", older, testSessionClusterUpgrade)
	if h.Full {
		parallel("unattended", older, testEvictionAndRecreation)
		parallel("session-upgrade", newer, testSessionClusterUpgrade)
		parallel("standalone-no-ha", newer, testStandaloneWithoutHA)
		parallel("upgrades", older, testUpgrades)
		parallel("session", newer, testSession)
		parallel("standalone", older, testStandalone)
		parallel("standalone", newer, testStandalone)
		parallel("tls", newer, testTLS)
		parallel("no-ha", older, testWithoutHA)
		parallel("commands", newer, testFlinkCommands)
		parallel("health", older, testFlinkHealth)
		parallel("health", newer, testFlinkHealth)
		parallel("blue-green", newer, testBlueGreen)
		parallel("takeover", older, testFlinkTakeover)
		parallel("s3", newer, testJarFromS3)
		parallel("by-restart", older, testScalingByRestart)
		parallel("ignored", newer, testIgnoredOverrides)
		for _, version := range h.FlinkVersions {
			parallel("in-place", version, testScalingInPlace)
			parallel("memory-tuning", version, testMemoryTuning)
			parallel("zookeeper", version, testZooKeeper)
			t.Run("batch-sql-"+version, func(t *testing.T) { t.Parallel(); testFlinkBatchSQL(t, version) })
		}
	}
}
