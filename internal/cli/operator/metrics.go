package operator

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"regexp"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/spf13/pflag"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

const defaultMetricsPath = "/metrics"

var urlPathPattern = regexp.MustCompile(`^(/[\w.~-]+)*/?$`)

// metricsFlags say where a process serves its metrics.
type metricsFlags struct {
	address string
	// extraPath is served besides defaultMetricsPath.
	extraPath string
	useTLS    bool
	tls       tlsFlags
}

func (m *metricsFlags) add(flags *pflag.FlagSet, defaultAddress string) {
	flags.StringVar(&m.address, "metrics-bind-address", defaultAddress, "where to serve the metrics; 0 for nowhere")
	flags.StringVar(&m.extraPath, "metrics-endpoint", defaultMetricsPath,
		"a path at which to serve the metrics besides "+defaultMetricsPath)
	flags.BoolVar(&m.useTLS, "secure-metrics", false, "serve the metrics over TLS, with a self-signed certificate")
	m.tls.add(flags, "metric-")
}

// serverOptions validates the flags, and returns the options of controller-runtime's metrics server.
func (m *metricsFlags) serverOptions() (metricsserver.Options, error) {
	options := metricsserver.Options{
		BindAddress:   m.address,
		SecureServing: m.useTLS,
		TLSOpts:       []func(*tls.Config){m.tls.apply},
	}
	if m.extraPath == "" || m.extraPath == defaultMetricsPath {
		return options, nil
	}

	if !urlPathPattern.MatchString(m.extraPath) {
		return options, fmt.Errorf("--metrics-endpoint: %q is not a path; write it like /metrics", m.extraPath)
	}
	handler := promhttp.HandlerFor(ctrlmetrics.Registry, promhttp.HandlerOpts{})
	options.ExtraHandlers = map[string]http.Handler{m.extraPath: handler}
	return options, nil
}
