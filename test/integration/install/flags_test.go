//go:build integration

package install_test

import (
	"crypto/tls"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

func TestKubeflowsFlagsHaveTheirMeaning(t *testing.T) {
	t.Parallel()
	env, profiles := testenv.NewIdle(t), h.FreeAddress(t)
	env.Create(&corev1.ServiceAccount{ObjectMeta: env.Meta("shared")})
	release := testenv.Install(t, "flags", "watchNamespaces={"+env.Namespace+"}")
	operator := release.StartOperator(
		"--metrics-endpoint=/other", "--metrics-prefix=my-", "--metrics-labels=namespace", "--pprof-bind-address",
		profiles, "--metrics-job-submit-latency-buckets=7777", "--max-tracked-executor-per-app=1",
		"--default-service-account=shared", "--controller-threads=3", "--ingress-url-format={{$appName}}.example.com",
		"--workqueue-ratelimiter-bucket-qps=50", "--workqueue-ratelimiter-max-delay=6h",
	)
	driver := env.RunJob("pi", "{}")
	h.Expect(t, "account", driver.Spec.ServiceAccountName, "shared")
	h.Expect(
		t, "the UI's address", env.AwaitState("pi", "RUNNING").Status.DriverInfo.WebUIIngressAddress,
		"http://pi.example.com",
	)
	env.ExitPod(env.CreateExecutor(driver, 1), 0)
	env.ExitPod(env.CreateExecutor(driver, 2), 0)
	env.RunPod(env.CreateExecutor(driver, 3))
	env.Await("pi", "listing the live executor and one that has ended", func(j *v1beta2.SparkApplication) bool {
		return j.Status.ExecutorState["pi-exec-3"] == "RUNNING" && len(j.Status.ExecutorState) == 2
	})
	h.AwaitPage(
		t,
		operator.MetricsAddress,
		"/other",
		`controller="sparkapplication.sparkoperator.k8s.io"} 3`,
		`my_spark_application_submit_latency_seconds_histogram_bucket`+
			`{app_type="Unknown",namespace="`+env.Namespace+`",le="7777"} 1`,
	)
	h.AwaitPage(t, profiles, "/debug/pprof/", "goroutine")

	operator.Stop()
	operator = release.StartOperator("--secure-metrics", "--metric-tls-min-version=VersionTLS13")
	awaitCertificate(t, operator.MetricsAddress, 1, 400)
	outdated := &tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true, MaxVersion: tls.VersionTLS12}}
	if _, err := outdated.DialContext(t.Context(), "tcp", operator.MetricsAddress); err == nil {
		t.Error("the metrics are served over TLS 1.2")
	}

	webhook := release.StartWebhook("--leader-election", "--mutating-webhook-name=old")
	webhook.StopAfterLog(t, "--leader-election has no meaning here", "--mutating-webhook-name has no meaning here")
}
