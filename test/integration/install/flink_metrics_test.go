//go:build integration

package install_test

import (
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"stoker.dev/stoker/api/flink/v1beta1"
	flinkmetrics "stoker.dev/stoker/internal/flink/metrics"
	"stoker.dev/stoker/internal/status/jobmetrics"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// newMonitoredFlinkEnv returns an environment whose operator a real Prometheus scrapes, and a function that waits
// until a query has a result.
func newMonitoredFlinkEnv(t *testing.T) (env *testenv.FlinkEnv, m monitoring, awaitResult func(query string)) {
	registry := prometheus.NewRegistry()
	env = testenv.NewFlink(t, func(o *testenv.Operator) {
		o.Options.FlinkMetrics = h.Must(
			flinkmetrics.NewRecorder(registry, h.Must(jobmetrics.Register(registry)), o, o.Options.Kinds),
		)
	})
	server := httptest.NewServer(
		promhttp.HandlerFor(prometheus.Gatherers{registry, ctrlmetrics.Registry}, promhttp.HandlerOpts{}),
	)
	t.Cleanup(server.Close)
	m = renderMonitoring()
	return env, m, m.startPrometheus(t, server.Listener.Addr().String())
}

func TestRealPrometheusAlertsOnFlinkJobsByName(t *testing.T) {
	env, m, awaitResult := newMonitoredFlinkEnv(t)
	alerts := func(alert, job, labels string) {
		t.Helper()
		awaitResult(fmt.Sprintf(`ALERTS{alertname=%q, job_namespace=%q, job_name=%q, %s}`, alert, env.Namespace, job, labels))
	}
	env.RunApplication()
	awaitResult(
		`stoker_flink_job_restarts_total{job_name="count"} == 0 and stoker_flink_job_checkpoint_interval_seconds == 1`,
	)
	awaitResult(`absent(ALERTS{alertname=~"StokerFlink.*"})`)
	env.JobManager().Restart(20)
	alerts("StokerFlinkJobRestartsOften", "count", "")

	env.Count.Edit("job: {parallelism: -1}")
	alerts("StokerFlinkJobNeedsAttention", "count", `reason="InvalidEdit"`)
	invalid := env.FlinkResource("FlinkDeployment", "invalid").Apply(
		testenv.SpecCluster, testenv.SpecApplication, "jobManager: {resource: {memory: plenty}}",
	)
	alerts("StokerFlinkJobIsStalled", "invalid", `reason="InvalidSpec"`)
	awaitResult(`stoker_failures_total{kind="flinkdeployment.flink.apache.org", reason="InvalidSpec"} == 1`)
	awaitResult(`flink_k8soperator_namespace_Lifecycle_State_FAILED_Count{resourcetype="FlinkDeployment"} == 1`)
	env.CreateSnapshot("mine", "savepoint: {}").AwaitSnapshot(v1beta1.SnapshotCompleted)
	awaitResult(`flink_k8soperator_namespace_Savepoint_State_COMPLETED_Count == 1`)

	// The long stall timeout keeps the job down without being Stalled, which has its own alert.
	env.FlinkResource("FlinkSessionJob", "homeless").Apply(
		`{deploymentName: absent, job: {jarURI: "http://127.0.0.1/count.jar"}}`,
		testenv.SpecOperatorOption("job.stall-timeout", "1 h"),
	)
	awaitResult(`stoker_flink_job_down_seconds{job_name="homeless", reason="MissingReference"}`)
	for _, query := range m.expressions(t, true) {
		awaitResult(query)
	}
	env.Operator.ClockOffset.Store(int64(11 * time.Minute))
	alerts("StokerFlinkJobIsDown", "homeless", `reason="MissingReference"`)
	alerts("StokerFlinkCheckpointIsOld", "count", "")

	invalid.Remove()
	awaitResult(`absent({job_name="invalid"})`)
}

func TestAutoscalerHasTheApacheOperatorsSeries(t *testing.T) {
	env, _, awaitResult := newMonitoredFlinkEnv(t)
	env.RunApplication(testenv.SpecAutoscaler, testenv.SpecAdaptiveScheduler)
	env.Storage.SetLoad(3)
	env.AwaitParallelism(env.Count, 1, 4)
	const prefix = "flink_k8soperator_namespace_resource_AutoScaler_"
	awaitResult(prefix + `scalings{resourcename="count"} > 0`)
	awaitResult(prefix + `jobVertexID_PARALLELISM_Current{jobVertexID!=""} == 4`)
	awaitResult(prefix + "jobVertexID_LOAD_Average == 0.75")
}

func TestBlueGreenHasTheApacheOperatorsSeries(t *testing.T) {
	env, _, awaitResult := newMonitoredFlinkEnv(t)
	env.RunBlueGreen()
	awaitResult("flink_k8soperator_namespace_BlueGreenState_ACTIVE_BLUE_Count == 1")
	awaitResult("flink_k8soperator_FlinkBlueGreenDeployment_Lifecycle_Transition_InitialDeployment_TimeSeconds_count == 1")
}
