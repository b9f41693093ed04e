package progress

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/jobview"
	h "stoker.dev/stoker/test/harness"
)

// The end-to-end tests ask real Spark and Flink. These cases cover what those jobs do not do.

var now = time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)

// serve answers each request whose path and query are among the responses, and any other with 404.
func serve(t *testing.T, responses map[string]string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response, isKnown := responses[r.URL.RequestURI()]
		if !isKnown {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(response))
	}))
	t.Cleanup(server.Close)
	return server
}

func TestSparkProgress(t *testing.T) {
	const (
		application = "/api/v1/applications/spark-1"
		active      = `[{"stageId": 7, "attemptId": 1, "numTasks": 900, "numCompleteTasks": 350, "numActiveTasks": 4,
			"numFailedTasks": 2, "submissionTime": "2027-01-01T11:50:00.000GMT"}]`
		newestTasks = application + "/stages/7/1/taskList?status=success&offset=250&length=100"
		completed   = `[{"completionTime": "2027-01-01T11:40:00.000GMT"}, {"completionTime": "2027-01-01T11:30:00.000GMT"}]`
	)
	for name, c := range map[string]struct{ stages, tasks, want, wantIdleSince string }{
		"a long stage": {
			active,
			`[{"launchTime": "2027-01-01T11:55:00.000GMT", "duration": 240000},
				{"launchTime": "2027-01-01T11:57:00.000GMT", "duration": 1000}]`,
			"[{Stage 7 began 10m0s ago; 350 of 900 tasks finished, 4 running, 2 failed} " +
				"{Last task ended 1m0s ago}]",
			"11:59:00",
		},
		"a straggler beside stages that have ended since": {
			active, `[{"launchTime": "2027-01-01T11:00:00.000GMT", "duration": 1000}]`,
			"[{Stage 7 began 10m0s ago; 350 of 900 tasks finished, 4 running, 2 failed} " +
				"{Last task ended 20m0s ago}]",
			"11:50:00",
		},
		"between stages": {"[]", "", "[{Stage none is running} {Last task ended 20m0s ago}]", "00:00:00"},
	} {
		server := serve(t, map[string]string{
			"/api/v1/applications":                  `[{"id": "spark-1"}]`,
			application + "/stages?status=active":   c.stages,
			application + "/stages?status=complete": completed,
			newestTasks:                             c.tasks,
		})
		spark := h.Must(ReadSpark(t.Context(), server.Client(), server.URL, now))
		h.Expect(t, name, fmt.Sprint((&jobview.Progress{Spark: spark}).Fields(now)), c.want)
		h.Expect(t, name+": idle since", spark.IdleSince().Format(time.TimeOnly), c.wantIdleSince)
	}
}

func TestCountersKeepWhatTheDriverHasForgotten(t *testing.T) {
	const (
		application = "/api/v1/applications/spark-1"
		executor    = `{"id": "%d", "maxTasks": 1, "totalDuration": %d000, "totalGCTime": 1000,
			"addTime": "2027-01-01T11:59:00.000GMT"}`
		stage = `{"stageId": %d, "attemptId": %d, "diskBytesSpilled": %d}`
	)
	var sampler SparkSampler
	for _, c := range []struct{ executors, stages, want string }{
		{fmt.Sprintf(executor+","+executor, 1, 40, 2, 10), fmt.Sprintf(stage, 0, 0, 500), "{50 2 500 120}"},
		{fmt.Sprintf(executor+","+executor, 2, 15, 3, 1), fmt.Sprintf(stage, 0, 1, 20), "{56 3 520 180}"},
		{fmt.Sprintf(executor, 3, 2), "unreadable", "{57 3 NaN 180}"},
		{fmt.Sprintf(executor, 3, 2), fmt.Sprintf(stage+","+stage, 0, 1, 30, 1, 0, 1), "{57 3 531 180}"},
	} {
		server := serve(t, map[string]string{
			"/api/v1/applications":        `[{"id": "spark-1"}]`,
			application + "/allexecutors": "[" + c.executors + "]",
			application + "/stages":       "[" + c.stages + "]",
		})
		sample := h.Must(sampler.Sample(t.Context(), server.Client(), server.URL, now))
		h.Expect(t, "the counters", fmt.Sprint(sample.Counters), c.want)
		h.Expect(t, "whether the stages are missing", sample.LacksStages, c.stages == "unreadable")
	}
}

func TestSkewCountsATaskThatStillRuns(t *testing.T) {
	const application = "/api/v1/applications/spark-1"
	server := serve(t, map[string]string{
		"/api/v1/applications":        `[{"id": "spark-1"}]`,
		application + "/allexecutors": "[]",
		application + "/stages": `[{"stageId": 2, "status": "ACTIVE", "numTasks": 9, "numCompleteTasks": 8},
			{"stageId": 1, "status": "COMPLETE", "numTasks": 30, "numCompleteTasks": 30, "resultSize": 700}]`,
		application + "/stages/1/0/taskSummary?quantiles=0.5,1.0":    `{"executorRunTime": [1000, 9000]}`,
		application + "/stages/2/0/taskSummary?quantiles=0.5,1.0":    `{"executorRunTime": [2000, 3000]}`,
		application + "/stages/2/0/taskList?status=running&length=1": `[{"launchTime": "2027-01-01T11:59:00.000GMT"}]`,
	})
	sample := h.Must(new(SparkSampler).Sample(t.Context(), server.Client(), server.URL, now))
	h.Expect(t, "the work", fmt.Sprint(sample.Spark), "{30 700 0 0 {2 2 60}}")
}

func TestDriverWithoutASparkContextIsAnError(t *testing.T) {
	for response, want := range map[string]string{
		"[]": "has not started its SparkContext", "<html>": "invalid character",
	} {
		server := serve(t, map[string]string{"/api/v1/applications": response})
		_, err := ReadSpark(t.Context(), server.Client(), server.URL, now)
		h.ExpectPhrases(t, fmt.Sprint(err), want)
	}
}

func TestFlinkProgressShowsTheLagOfASource(t *testing.T) {
	const (
		source  = "bc764cd8ddf7a0cff126f51c16239658"
		metrics = "/jobs/a/vertices/" + source + "/subtasks/metrics"
	)
	server := serve(t, map[string]string{
		"/jobs/a/exceptions?maxExceptions=16": `{"exceptionHistory": {"entries": []}}`,
		"/jobs/a/metrics?get=numRestarts":     `[{"id": "numRestarts", "value": "2"}]`,
		"/jobs/a/checkpoints": fmt.Sprintf(`{"counts": {"failed": 1}, "latest": {"completed": {"id": 9,
			"latest_ack_timestamp": %d}}}`, now.Add(-time.Minute).UnixMilli()),
		"/jobs/a": `{"vertices": [{"id": "` + source + `", "parallelism": 2}]}`,
		metrics:   `[{"id": "Source__orders.pendingRecords"}, {"id": "Source__orders.numRecordsIn"}]`,
		metrics + "?get=Source__orders.pendingRecords": `[{"id": "Source__orders.pendingRecords", "sum": 1200.0}]`,
	})
	client := jobmanager.NewWithHTTPClient(server.Client(), server.URL, time.Minute)
	flink := h.Must(ReadFlink(t.Context(), client, "a", false))
	h.Expect(t, "the lines", fmt.Sprint((&jobview.Progress{Flink: flink}).Fields(now)),
		"[{Restarts 2} {Last checkpoint 9, 1m0s ago; 1 have failed since the JobManager's start} "+
			"{Backpressure not reported yet} {Lag 1200 records}]")
}
