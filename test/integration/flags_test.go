//go:build integration

package integration

import (
	"crypto/tls"
	"testing"

	corev1 "k8s.io/api/core/v1"

	h "stoker.dev/stoker/test/harness"
)

func TestKubeflowsFlagsHaveTheirMeaning(t *testing.T) {
	t.Parallel()
	w, profiles := newIdleWorld(t), h.FreeAddress(t)
	w.create(&corev1.ServiceAccount{ObjectMeta: w.meta("shared")})
	r := install(t, "flags", "watchNamespaces={"+w.namespace+"}")
	operator := r.startOperator("--metrics-endpoint=/other", "--metrics-prefix=my-", "--metrics-labels=namespace", "--pprof-bind-address", profiles,
		"--metrics-job-submit-latency-buckets=7777", "--max-tracked-executor-per-app=1", "--default-service-account=shared", "--controller-threads=3",
		"--ingress-url-format={{$appName}}.example.com", "--workqueue-ratelimiter-bucket-qps=50", "--workqueue-ratelimiter-max-delay=6h")
	driver := w.running("pi", "{}")
	expect(t, "account", driver.Spec.ServiceAccountName, "shared")
	expect(t, "the UI's address", w.AwaitState("pi", "RUNNING").Status.DriverInfo.WebUIIngressAddress, "http://pi.example.com")
	w.exit(w.addExecutor(driver, 1), 0)
	w.exit(w.addExecutor(driver, 2), 0)
	w.run(w.addExecutor(driver, 3))
	w.Await("pi", "listing the live executor and one that has ended", func(j *job) bool {
		return j.Status.ExecutorState["pi-exec-3"] == "RUNNING" && len(j.Status.ExecutorState) == 2
	})
	h.AwaitPage(t, operator.metrics, "/other", `controller="sparkapplication.sparkoperator.k8s.io"} 3`,
		`my_spark_application_submit_latency_seconds_histogram_bucket{app_type="Unknown",namespace="`+w.namespace+`",le="7777"} 1`)
	h.AwaitPage(t, profiles, "/debug/pprof/", "goroutine")

	operator.stop()
	operator = r.startOperator("--secure-metrics", "--metric-tls-min-version=VersionTLS13")
	awaitCertificate(t, operator.metrics, 1, 400)
	outdated := &tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true, MaxVersion: tls.VersionTLS12}}
	if _, err := outdated.DialContext(t.Context(), "tcp", operator.metrics); err == nil {
		t.Error("the metrics are served over TLS 1.2")
	}

	webhook := r.startWebhook("--leader-election", "--mutating-webhook-name=old")
	webhook.stopAfter(t, "--leader-election has no meaning here", "--mutating-webhook-name has no meaning here")
}
