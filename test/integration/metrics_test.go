//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	h "stoker.dev/stoker/test/harness"
)

// series returns the lines that spark_NAME VALUE stands for, for jobs of that app_type.
func series(appType string, pairs ...string) (lines []string) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, " ")
		lines = append(lines, fmt.Sprintf("\nspark_%s{app_type=%q} %s\n", name, appType, value))
	}
	return lines
}

// Fault 30.
func TestMetricsStartAtZeroAndCountNothingAgainAfterARestart(t *testing.T) {
	t.Parallel()
	w := newIdleWorld(t)
	r := install(t, "counting", "watchNamespaces={"+w.namespace+"}", "webhook.enabled=false,metrics.shortControllerNames=true")
	const kind = `{kind="sparkapplication.sparkoperator.k8s.io",`
	zero := series("Unknown", "application_count 0", "application_submit_count 0", "application_failed_submission_count 0",
		"application_success_count 0", "application_failure_count 0", "application_success_execution_time_seconds_count 0",
		"application_failure_execution_time_seconds_count 0", "application_submit_latency_seconds_count 0",
		"application_submit_latency_seconds_histogram_count 0", "application_start_latency_seconds_count 0",
		"application_start_latency_seconds_histogram_count 0", "executor_success_count 0", "executor_failure_count 0")
	operator := r.startOperator()
	awaitLines := func(lines ...string) { t.Helper(); h.AwaitPage(t, operator.metrics, "/metrics", lines...) }
	awaitLines(zero...)
	awaitLines(series("Unknown", "application_running_count 0", "executor_running_count 0")...)
	awaitLines("stoker_jobs"+kind+`state="Running"} 0`, "stoker_failures_total"+kind+`reason="OutOfMemory"} 0`,
		`controller_runtime_max_concurrent_reconciles{controller="sparkapplication"}`, `{controller="scheduledsparkapplication"}`, `{controller="sparkconnect"}`)

	w.exit(w.running("succeeds", "{}"), 0)
	w.exit(w.running("fails", "{"+retriedOnce+"}"), 1)
	w.exit(w.driver("fails", 2), 1)
	w.apply("invalid", "{driver: {memory: plenty}}")
	w.apply("waits", "{driver: {serviceAccount: absent}}")
	labelled := h.RawJob(w.namespace, "runs", "{executor: {instances: 3}}")
	labelled.SetLabels(map[string]string{"app-type": "etl"})
	w.create(labelled)
	driver := w.driver("runs", 1)
	executors := []*corev1.Pod{w.addExecutor(driver, 1), w.addExecutor(driver, 2), w.addExecutor(driver, 3)}
	for _, pod := range append(executors, driver) {
		w.run(pod)
	}
	w.exit(executors[0], 0)
	w.exit(executors[1], 52)
	awaitLines(series("Unknown", "application_count 4", "application_submit_count 3", "application_failed_submission_count 1",
		"application_success_count 1", "application_failure_count 2", "application_success_execution_time_seconds_count 1",
		"application_failure_execution_time_seconds_count 1", "application_submit_latency_seconds_histogram_count 2",
		"application_start_latency_seconds_count 2", "application_running_count 0")...)
	awaitLines(series("etl", "application_count 1", "executor_success_count 1", "executor_failure_count 1")...)
	awaitLines("stoker_failures_total"+kind+`reason="ApplicationFailed"} 2`, "stoker_failures_total"+kind+`reason="InvalidSpec"} 1`)
	gauges := append(series("etl", "application_running_count 1", "executor_running_count 1"), "stoker_jobs"+kind+`state="Running"} 1`,
		"stoker_jobs"+kind+`state="Launching"} 1`, "stoker_jobs"+kind+`state="Succeeded"} 1`, "stoker_jobs"+kind+`state="Failed"} 2`)
	awaitLines(gauges...)

	operator.stop()
	operator = r.startOperator()
	awaitLines(append(gauges, zero...)...)
	w.delete(labelled)
	awaitLines(series("etl", "application_running_count 0", "executor_running_count 0")...)
}

// monitoring is what the chart has for Prometheus and Grafana.
type monitoring struct {
	rules   json.RawMessage
	queries []string
	port    string
}

func renderMonitoring() (m monitoring) {
	for _, document := range h.Must(renderChart("metrics.alerts.enabled=true", "metrics.dashboard.enabled=true", "metrics.podMonitor.enabled=true")) {
		switch document.Kind {
		case "PrometheusRule":
			m.rules = decode[struct{ Spec json.RawMessage }](document).Spec
		case "PodMonitor":
			m.port = decode[struct {
				Spec struct{ PodMetricsEndpoints []struct{ Port string } }
			}](document).Spec.PodMetricsEndpoints[0].Port
		case "ConfigMap":
			var dashboard struct {
				Panels []struct{ Targets []struct{ Expr string } }
			}
			if err := json.Unmarshal([]byte(decode[corev1.ConfigMap](document).Data["stoker.json"]), &dashboard); err != nil {
				panic(err)
			}
			for _, panel := range dashboard.Panels {
				for _, target := range panel.Targets {
					m.queries = append(m.queries, target.Expr)
				}
			}
		}
	}
	return m
}

func TestRealPrometheusAnswersEveryAlertAndPanel(t *testing.T) {
	t.Parallel()
	w, m := newIdleWorld(t), renderMonitoring()
	r := install(t, "watched", "watchNamespaces={"+w.namespace+"}", "webhook.enabled=false")
	expect(t, "the port that is scraped", m.port, r.pod("manifest", "Deployment", r.name).Spec.Containers[0].Ports[0].Name)
	operator, folder, address := r.startOperator(), t.TempDir(), h.FreeAddress(t)
	h.Check(t, os.WriteFile(filepath.Join(folder, "rules.json"), m.rules, 0o600))
	h.Check(t, os.WriteFile(filepath.Join(folder, "prometheus.yaml"), []byte(`{global: {scrape_interval: 1s, evaluation_interval: 1s}, rule_files: [rules.json],
  scrape_configs: [{job_name: stoker, honor_labels: true, static_configs: [{targets: ['`+operator.metrics+`'], labels: {namespace: default}}]}]}`), 0o600))
	(&process{}).start(t, nil, h.Cached("bin", "prometheus"),
		"--config.file="+filepath.Join(folder, "prometheus.yaml"), "--storage.tsdb.path="+filepath.Join(folder, "data"), "--web.listen-address="+address)
	answers := func(query string) {
		t.Helper()
		h.AwaitPage(t, address, "/api/v1/query?query="+url.QueryEscape(query), `"result":[{"metric"`)
	}
	answers("rate(stoker_failures_total[1m])")
	w.running("runs", "{}")
	w.exit(w.running("fails", "{}"), 1)

	selectors := regexp.MustCompile(`\w+\{namespace[^}]*}`).FindAllString(strings.ReplaceAll(string(m.rules), `\"`, `"`), -1)
	expect(t, "there are panels, and a selector in each alert", len(m.queries) > 0 && len(selectors) == strings.Count(string(m.rules), `"alert"`), true)
	for _, query := range append(m.queries, selectors...) {
		answers(strings.NewReplacer("$job", "stoker", "$__rate_interval", "1m", "$__interval", "1m").Replace(query))
	}
	answers("absent(ALERTS)")
	operator.stop()
	answers(`ALERTS{alertname="StokerServesNothing"}`)
}
