package metrics

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/descriptors"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/jobmetrics"
)

type scrapeFixture struct {
	*Recorder
	t        *testing.T
	now      *clocktesting.FakeClock
	registry *prometheus.Registry
	version  int
}

var (
	midnight = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	countKey = types.NamespacedName{Namespace: "team-a", Name: "count"}
)

// The labels of the job "count" in Stoker's series, and those of its namespace in the Apache operator's.
const (
	ofCount     = `{job_name="count",job_namespace="team-a",kind="flinkdeployment.flink.apache.org"`
	ofOperator  = `host="pod_1",name="flink_kubernetes_operator",namespace="stoker_system"`
	ofNamespace = ofOperator + `,resourcens="team_a",resourcetype=`

	isRunning = `{lifecycleState: STABLE, jobManagerDeploymentStatus: READY, lifecycle: {phase: Deployed,
	  reason: Running}, autoscaler: {},
  clusterInfo: {flink-version: 1.20.1, total-cpu: "2.5", total-memory: "2048"},
    conditions: [{type: Running, status: "True"}],
  attempts: [{number: 1, runningTime: "2026-01-01T00:00:00Z"}]}`
	isStalled = `{lifecycleState: FAILED, jobManagerDeploymentStatus: ERROR, lifecycle: {phase: Stopped,
	  reason: StateUnknown},
  conditions: [{type: Running, status: "False", lastTransitionTime: "2026-01-01T00:00:00Z"},
    {type: Stalled, status: "True", reason: StateUnknown, lastTransitionTime: "2026-01-01T00:01:00Z"}],
  attempts: [{number: 1, outcome: Failed, reason: Evicted}]}`
)

func newScrapeFixture(t *testing.T) *scrapeFixture {
	s := &scrapeFixture{t: t, now: clocktesting.NewFakeClock(midnight), registry: prometheus.NewRegistry()}
	shared, err := jobmetrics.Register(s.registry)
	if err != nil {
		t.Fatal(err)
	}
	served := []*kinds.Descriptor{
		descriptors.Deployment,
		descriptors.SessionJob,
		descriptors.Snapshot,
		descriptors.BlueGreen,
	}
	if s.Recorder, err = NewRecorder(s.registry, shared, s.now, served); err != nil {
		t.Fatal(err)
	}
	s.host = "pod-1"
	s.SetOperatorNamespace("stoker-system")
	return s
}

func (s *scrapeFixture) store(kind *kinds.Type, name, status string) {
	s.t.Helper()
	raw, err := yaml.YAMLToJSON([]byte(status))
	if err != nil {
		s.t.Fatal(err)
	}
	s.version++
	s.Observe(kind, &kinds.Object{Spec: []byte(`{"savepoint": {}}`), Status: raw, ObjectMeta: metav1.ObjectMeta{
		Namespace:         countKey.Namespace,
		Name:              name,
		ResourceVersion:   fmt.Sprint(s.version),
		CreationTimestamp: metav1.NewTime(midnight),
	}})
}

// expect wants each line on the page, and nothing that contains the rest of a line which begins with "no ".
func (s *scrapeFixture) expect(lines ...string) {
	s.t.Helper()
	page := httptest.NewRecorder()
	promhttp.HandlerFor(
		s.registry,
		promhttp.HandlerOpts{},
	).ServeHTTP(
		page,
		httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, "/", nil),
	)
	for _, line := range lines {
		unwanted, isUnwanted := strings.CutPrefix(line, "no ")
		if page.Code != http.StatusOK || isUnwanted && strings.Contains(page.Body.String(), unwanted) ||
			!isUnwanted && !strings.Contains(page.Body.String(), "\n"+line+"\n") {
			s.t.Fatalf("want %s in\n%s", line, page.Body)
		}
	}
}

func TestStalledJobIsNamedAndCountedOnce(t *testing.T) {
	const kind = `{kind="flinkdeployment.flink.apache.org",`
	gauges := []string{
		"stoker_jobs" + kind + `state="Stalled"} 1`, "stoker_job_state_longest_seconds" + kind + `state="Stalled"} 540`,
		"stoker_flink_job_stalled" + ofCount + `,reason="StateUnknown",state="Stalled"} 1`,
		"stoker_flink_job_down_seconds" + ofCount + `,reason="StateUnknown",state="Stalled"} 600`,
		"flink_k8soperator_namespace_JmDeploymentStatus_ERROR_Count{" + ofNamespace + `"FlinkDeployment"} 1`,
		"flink_k8soperator_namespace_Lifecycle_State_FAILED_Count{" + ofNamespace + `"FlinkDeployment"} 1`,
	}
	s := newScrapeFixture(t)
	s.store(flinkkinds.Deployment, "count", isRunning)
	s.expect("no stoker_flink_job_stalled", "no stoker_flink_job_down_seconds")
	s.now.Step(10 * time.Minute)
	s.store(flinkkinds.Deployment, "count", isStalled)
	s.store(flinkkinds.Deployment, "count", isStalled)
	s.expect(
		append(
			gauges,
			"stoker_failures_total"+kind+`reason="Evicted"} 1`,
			"stoker_failures_total"+kind+`reason="StateUnknown"} 1`,
		)...)

	restarted := newScrapeFixture(t)
	restarted.now.Step(10 * time.Minute)
	restarted.store(flinkkinds.Deployment, "count", isStalled)
	restarted.expect(append(gauges, "stoker_failures_total"+kind+`reason="StateUnknown"} 0`)...)

	s.Forget(flinkkinds.Deployment, countKey)
	s.expect(`no job_name="count"`, "no team_a", "stoker_jobs"+kind+`state="Stalled"} 0`)
}

func TestOnlyAJobThatShouldRunIsDown(t *testing.T) {
	for status, want := range map[string]string{
		"{}":                                             "Launching down",
		"lifecycle: {phase: Deployed}":                   "Starting down",
		"lifecycle: {phase: Clearing}":                   "Replacing down",
		"lifecycle: {phase: Stopped}":                    "BackingOff down",
		"lifecycleState: SUSPENDED":                      "Suspended",
		"lifecycleState: DELETING":                       "Deleting",
		"lifecycle: {phase: Clearing, suspended: true}":  "Suspending",
		"conditions: [{type: Complete, status: 'True'}]": "Succeeded",
		"conditions: [{type: Failed, status: 'True'}]":   "Failed down",
		"{lifecycle: {phase: Stopping}, conditions: [{type: Running, status: 'True'}]}":     "Replacing",
		"{lifecycle: {phase: Deployed}, attempts: [{runningTime: '2026-01-01T00:00:00Z'}]}": "Restarting down",
	} {
		s := newScrapeFixture(t)
		s.store(flinkkinds.Deployment, "count", status)
		state, isDown := strings.CutSuffix(want, " down")
		labels := ofCount + fmt.Sprintf(`,reason="",state=%q}`, state)
		downSeries := "stoker_flink_job_down_seconds" + labels + " 0"
		if !isDown {
			downSeries = "no " + downSeries
		}
		s.expect("stoker_flink_job_state"+labels+" 1", downSeries)
	}
}

func TestResumedJobIsDownOnlySinceItWasResumed(t *testing.T) {
	s := newScrapeFixture(t)
	s.now.Step(time.Hour)
	s.store(
		flinkkinds.Deployment,
		"count",
		`conditions: [{type: Running, status: "False", lastTransitionTime: "2026-01-01T00:00:00Z"},
  {type: Reconciling, status: "True", lastTransitionTime: "2026-01-01T00:59:00Z"}]`,
	)
	s.expect("stoker_flink_job_down_seconds" + ofCount + `,reason="",state="Launching"} 60`)
}

func TestCheckpointAgeExistsOnlyForPeriodicCheckpoints(t *testing.T) {
	s := newScrapeFixture(t)
	s.store(flinkkinds.Deployment, "count", isRunning)
	s.now.Step(time.Minute)
	poll := &Poll{
		Restarts:           3,
		Checkpoints:        restapi.CheckpointStatistics{Enabled: true, Failed: 2},
		CheckpointInterval: new(time.Duration(0)),
	}
	s.RecordPoll(flinkkinds.Deployment, countKey, poll)
	s.expect(
		"stoker_flink_job_restarts_total"+ofCount+"} 3",
		"stoker_flink_job_failed_checkpoints_total"+ofCount+"} 2",
		"no checkpoint_age",
	)

	poll.CheckpointInterval = new(10 * time.Second)
	s.RecordPoll(flinkkinds.Deployment, countKey, poll)
	s.expect(
		"stoker_flink_job_checkpoint_age_seconds"+ofCount+"} 60",
		"stoker_flink_job_checkpoint_interval_seconds"+ofCount+"} 10",
	)

	poll.Checkpoints.Newest = &v1beta1.Checkpoint{Time: metav1.NewTime(s.now.Now())}
	s.RecordPoll(flinkkinds.Deployment, countKey, poll)
	s.now.Step(5 * time.Second)
	s.RecordPoll(flinkkinds.Deployment, countKey, &Poll{Restarts: 4})
	s.expect(
		"stoker_flink_job_checkpoint_age_seconds"+ofCount+"} 5",
		"stoker_flink_job_failed_checkpoints_total"+ofCount+"} 2",
	)

	s.store(flinkkinds.Deployment, "count", "{lifecycleState: SUSPENDED, attempts: [{number: 1, outcome: Suspended}]}")
	s.expect("no checkpoint_age", "no restarts_total")
}

func TestApacheSeriesHaveTheNamesAndLabelsOfFlinksReporter(t *testing.T) {
	const prefix = "flink_k8soperator_namespace_"
	s := newScrapeFixture(t)
	s.store(flinkkinds.Deployment, "count", isRunning)
	s.store(flinkkinds.SessionJob, "guest", "{}")
	s.store(flinkkinds.Snapshot, "nightly", "state: COMPLETED")
	for range 3 {
		s.store(flinkkinds.BlueGreen, "pair", "{blueGreenState: ACTIVE_BLUE, jobStatus: {state: RUNNING}}")
		s.store(flinkkinds.BlueGreen, "pair", "{blueGreenState: ACTIVE_BLUE, jobStatus: {state: FAILING}}")
		s.store(flinkkinds.BlueGreen, "pair", "{blueGreenState: ACTIVE_BLUE, jobStatus: {state: FAILING}}")
	}
	s.RecordPoll(flinkkinds.Deployment, countKey, &Poll{
		Checkpoints: restapi.CheckpointStatistics{Enabled: true, StateSize: 99},
		Evaluation: &autoscaler.Evaluation{
			Rescaled: true,
			Vertices: []autoscaler.VertexEvaluation{{ID: "abc", Capacity: 500}},
		},
	})
	const ofResource = `resourcename="count",resourcens="team_a",resourcetype="FlinkDeployment"}`
	s.expect(
		prefix+"Count{"+ofNamespace+`"FlinkSessionJob"} 1`,
		prefix+"Lifecycle_State_CREATED_Count{"+ofNamespace+`"FlinkSessionJob"} 1`,
		prefix+"JmDeploymentStatus_ERROR_Count{"+ofNamespace+`"FlinkDeployment"} 0`,
		prefix+`FlinkVersion_Count{FlinkVersion="1_20_1",`+ofNamespace+`"FlinkDeployment"} 1`,
		prefix+`FlinkMinorVersion_Count{FlinkMinorVersion="1_20",`+ofNamespace+`"FlinkDeployment"} 1`,
		prefix+"ResourceUsage_Cpu{"+ofNamespace+`"FlinkDeployment"} 2.5`,
		prefix+"ResourceUsage_StateSize{"+ofNamespace+`"FlinkDeployment"} 99`,
		prefix+"Savepoint_State_COMPLETED_Count{"+ofNamespace+`"FlinkStateSnapshot"} 1`,
		prefix+"Checkpoint_Count{"+ofNamespace+`"FlinkStateSnapshot"} 0`,
		prefix+"BlueGreenState_ACTIVE_BLUE_Count{"+ofNamespace+`"FlinkBlueGreenDeployment"} 1`,
		prefix+"JobStatus_FAILING_Count{"+ofNamespace+`"FlinkBlueGreenDeployment"} 1`,
		prefix+"Failures{"+ofNamespace+`"FlinkBlueGreenDeployment"} 3`,
		prefix+"resource_AutoScaler_scalings{"+ofOperator+","+ofResource+" 1",
		prefix+`resource_AutoScaler_jobVertexID_TRUE_PROCESSING_RATE_Average{host="pod_1",jobVertexID="abc",`+
			`name="flink_kubernetes_operator",namespace="stoker_system",`+ofResource+" 500",
	)
	s.ForgetKind(flinkkinds.BlueGreen)
	s.expect("no FlinkBlueGreenDeployment")
}

func TestJobsWhoseApacheLabelsCoincideDoNotFailTheScrape(t *testing.T) {
	s := newScrapeFixture(t)
	s.store(flinkkinds.SessionJob, "a.b", isRunning)
	s.store(flinkkinds.SessionJob, "a-b", isRunning)
	s.expect("flink_k8soperator_namespace_Count{" + ofNamespace + `"FlinkSessionJob"} 2`)
}

func TestLifecycleIsTimed(t *testing.T) {
	s := newScrapeFixture(t)
	for i, state := range []string{"STABLE", "UPGRADING", "DEPLOYED", "STABLE"} {
		s.now.Step(time.Duration(i) * 10 * time.Second)
		s.store(flinkkinds.Deployment, "count", "lifecycleState: "+state)
	}
	for name, seconds := range map[string]int{
		"State_UPGRADING": 20, "Transition_Upgrade": 50, "Transition_Submission": 20, "Transition_Stabilization": 30,
	} {
		s.expect(
			fmt.Sprintf(
				`flink_k8soperator_FlinkDeployment_Lifecycle_%s_TimeSeconds{%s,quantile="0.5"} %d`,
				name,
				ofOperator,
				seconds,
			),
			fmt.Sprintf(`flink_k8soperator_namespace_Lifecycle_%s_TimeSeconds_count{%s"FlinkDeployment"} 1`, name, ofNamespace),
		)
	}
	s.expect("no Transition_Resume")
}
