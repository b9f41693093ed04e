//go:build bench

package bench

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/history/store"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/pastruns"
)

var (
	historyRate   = h.NewTarget("Rate of a burst of 1,000 with the history on, against off", h.AtLeast, 90, "%.0f%%")
	historyPage   = h.NewTarget("The slowest filtered page of 1,000,000 runs", h.Under, 100, "%.0f ms")
	historyUsage  = h.NewTarget("A month's usage of those runs, by namespace", h.Under, 1000, "%.0f ms")
	historyMemory = h.NewTarget("Peak memory of the Stoker server while it follows 1,000 drivers", h.Under, 300,
		"%.0f MiB")
)

// startStokerServer turns the history on, and runs the real server with the chart's arguments and ServiceAccount. It
// returns the server as an operator, for the metrics and the memory, and the server's database.
func (s *environment) startStokerServer(moreValues string, moreFlags ...string) (*operator, string) {
	h.Check(s, s.InstallChart("stoker", "--set", "history.enabled=true,"+moreValues))
	deployment, folder, address := &appsv1.Deployment{}, s.TempDir(), h.FreeAddress(s)
	h.Check(s, s.Get(s.ctx, client.ObjectKey{Namespace: "stoker", Name: "stoker-server"}, deployment))
	pod, kubeconfig := deployment.Spec.Template.Spec, filepath.Join(folder, "kubeconfig")
	h.Check(s, h.WriteKubeconfig(s.ConfigFor("stoker", pod.ServiceAccountName), kubeconfig))
	h.Must(s.Kubectl("", "config", "set-context", "--current", "--namespace=stoker", "--kubeconfig", kubeconfig))

	server := &operator{environment: s, metrics: h.FreeAddress(s)}
	server.args = slices.Concat(pod.Containers[0].Args, []string{
		"--kubeconfig", kubeconfig, "--data-dir", folder, "--bind-address", address,
		"--metrics-bind-address", server.metrics, "--health-probe-bind-address=0",
	}, moreFlags)
	server.start()
	h.Check(s, s.RouteHistory("stoker", address))
	h.Eventually(s, func() error {
		_, err := s.Kubectl("", "get", "--raw", history.APIPath+"/"+history.ResourceRuns)
		return err
	})
	return server, filepath.Join(folder, "history.db")
}

// BenchmarkHistoryBurst compares the launch rate with and without the history, and checks that no run is missing.
func BenchmarkHistoryBurst(b *testing.B) {
	off := measureBurst(b, "Stoker, history off", scaled(1000), launchWithStoker(spec))
	on := measureBurst(b, "Stoker, history on", scaled(1000), func(r *burst) {
		_, database := r.startStokerServer("")
		launchWithStoker(spec)(r)
		db := h.Must(sql.Open("sqlite", database))
		defer db.Close()
		r.await("every run to be stored", time.Second, func() bool {
			var count int
			err := db.QueryRowContext(r.ctx, `SELECT COUNT(*) FROM runs WHERE name <> 'warm-up'`).Scan(&count)
			return err == nil && count == r.launches
		})
	})
	historyRate.Record(b, 100*on.perMinute()/off.perMinute())
}

// serveChattyLogs serves each log as a kubelet does for a driver that prints ten lines of 150 bytes every second.
func (s *environment) serveChattyLogs() (port int32) {
	kubelet := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for r.FormValue("follow") == "true" && s.ctx.Err() == nil && r.Context().Err() == nil {
			for range 10 {
				fmt.Fprintln(w, time.Now().UTC().Format(time.RFC3339Nano), strings.Repeat("INFO Finished task ", 8))
			}
			w.(http.Flusher).Flush()
			<-ticker.C
		}
	}))
	s.running.Go(func() {
		<-s.ctx.Done()
		kubelet.Close()
	})
	return int32(kubelet.Listener.Addr().(*net.TCPAddr).Port)
}

// BenchmarkHistoryMemory measures the server while it copies the logs of 1,000 running drivers.
func BenchmarkHistoryMemory(b *testing.B) {
	withEnvironment(b, func(s *environment) {
		server, _ := s.startStokerServer("")
		jobs := scaled(1000)
		s.startOperator().populateWith(&fakeKubelet{logPort: s.serveChattyLogs()}, jobs)
		server.awaitMetric("stoker_history_active_log_copies", jobs)
		s.observeFor(time.Minute)
		historyMemory.Record(b, server.peakMemory())
	})
}

// fillRuns writes a million runs in 200 namespaces over 30 days, in the rows that Save would write. One run in twenty
// has failed, half are of 2,000 schedules, and each has a team, an environment and a label of its own.
const fillRuns = `
	CREATE TEMP TABLE source AS
	WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {runs})
	SELECT printf('%08x-0000-4000-8000-%012x', n * 2654435761 % 4294967296, n) AS id,
		'team-' || (n * 7 % 200) AS namespace,
		'job-' || n AS name, iif(n % 2, '', 'schedule-' || (n % 4000)) AS schedule,
		json_object('team', 't' || (n % 51), 'env', 'prod', 'run', 'r' || n) AS labels,
		iif(n % 19, 'Succeeded', 'Failed') AS state, iif(n % 19, '', 'Cause' || (n % 23)) AS cause,
		{end} - ({runs} - n) * 2592000 / {runs} AS created
	FROM numbers;
	INSERT INTO runs SELECT id, '{kind}', namespace, name, schedule, labels, state, cause, created, created + 60,
		TRUE, 5000, CAST('{summary}' AS BLOB) FROM source;
	INSERT INTO run_labels SELECT source.id, label.key || '=' || label.value, created
		FROM source, json_each(labels) AS label;
	INSERT INTO run_usage SELECT id, date(created, 'unixepoch'), '{kind}', namespace, name, schedule, labels,
		1, 1, 4, 1, 0.5 FROM source;
	INSERT INTO namespace_usage SELECT day, kind, namespace, SUM(runs), SUM(core_hours), SUM(gib_hours),
		SUM(measured_core_hours), SUM(busy_core_hours) FROM run_usage GROUP BY 1, 2, 3;`

// BenchmarkHistoryQueries times the store's queries on SQLite.
func BenchmarkHistoryQueries(b *testing.B) {
	file, now, kind := filepath.Join(b.TempDir(), "history.db"), pastruns.At(0), pastruns.Kind.Label()
	runs := pastruns.OpenStore(b, file)
	summary := h.Must(json.Marshal(pastruns.Run("id", "team", "job", kinds.StateFailed, now).Summary))
	db := h.Must(sql.Open("sqlite", file+"?_pragma=synchronous(OFF)&_pragma=cache_size(-1000000)"))
	h.Must(db.ExecContext(b.Context(), strings.NewReplacer("{runs}", fmt.Sprint(scaled(1_000_000)),
		"{end}", fmt.Sprint(now.Unix()), "{kind}", kind, "{summary}", string(summary)).Replace(fillRuns)))
	h.Check(b, db.Close())
	h.Check(b, runs.UpdateStatistics(b.Context()))

	millis := func(what string, query func()) float64 {
		var times []float64
		for range 3 {
			began := time.Now()
			query()
			times = append(times, time.Since(began).Seconds()*1000)
		}
		fmt.Fprintf(os.Stderr, "%8.1f ms  %s\n", h.Median(times), what)
		return h.Median(times)
	}
	everything := store.Access{kind: {""}, "flinkdeployment.flink.apache.org": {""}}
	weekAgo := now.AddDate(0, 0, -7)
	var slowest float64
	for _, filter := range []history.Filter{
		{},
		{Namespace: "team-7"},
		{Namespace: "team-7", Name: "job-1"},
		{Namespace: "team-14", Schedule: "schedule-2"},
		{State: kinds.StateFailed},
		{State: kinds.StateDeleted},
		{Namespace: "team-7", State: kinds.StateFailed},
		{Cause: "Cause3"},
		{Namespace: "team-7", Cause: "Cause3"},
		{Until: weekAgo},
		{Selector: "run=r5"},
		{Selector: "team=t3", State: kinds.StateFailed, Until: weekAgo},
		{Namespace: "team-7", Selector: "team=t3"},
		{Selector: "env=prod,run=r5"},
		{Namespace: "team-7", Selector: "env=prod"},
		{Selector: "team in (t1,t2)"},
		{Selector: "run in (r1,r2)"},
		{Namespace: "empty", Selector: "env=prod"},
		{Selector: "env=prod", Cause: "Unseen"},
	} {
		filter.Limit = 50
		slowest = max(slowest, millis(filter.Namespace+" "+filter.Query().Encode(), func() {
			h.Must(runs.List(b.Context(), everything, &filter))
		}))
	}
	for _, namespaces := range [][]string{{"team-7", "team-8"}, {"empty", "unused"}} {
		slowest = max(slowest, millis(fmt.Sprint("all that a user of ", namespaces, " may see"), func() {
			h.Must(runs.List(b.Context(), store.Access{kind: namespaces}, &history.Filter{Limit: 50}))
		}))
	}
	historyPage.Record(b, slowest)

	usage := func(namespace string, by history.UsageGrouping) float64 {
		return millis("usage by "+string(by)+" "+namespace, func() {
			h.Must(runs.Usage(b.Context(), everything, &history.Filter{Namespace: namespace}, by, now))
		})
	}
	historyUsage.Record(b, usage("", history.ByNamespace))
	usage("team-7", history.ByJob)
	usage("", "label=team")
}
