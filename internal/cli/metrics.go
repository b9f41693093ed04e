package cli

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

// metricsFlags say where a process serves its metrics.
type metricsFlags struct {
	address, route string
	secure         bool
	tls            tlsFlags
}

const usualRoute = "/metrics"

func (m *metricsFlags) add(flags *pflag.FlagSet, address string) {
	flags.StringVar(&m.address, "metrics-bind-address", address, "where to serve the metrics; 0 for nowhere")
	flags.StringVar(&m.route, "metrics-endpoint", usualRoute, "a path at which to serve them besides "+usualRoute)
	flags.BoolVar(&m.secure, "secure-metrics", false, "serve them over TLS, with a certificate that signs itself")
	m.tls.add(flags, "metric-")
}

func (m *metricsFlags) server() (metricsserver.Options, error) {
	options := metricsserver.Options{BindAddress: m.address, SecureServing: m.secure, TLSOpts: []func(*tls.Config){m.tls.apply}}
	switch {
	case m.route == "", m.route == usualRoute:
	case !regexp.MustCompile(`^(/[\w.~-]+)*/?$`).MatchString(m.route):
		return options, fmt.Errorf("--metrics-endpoint: %q is not a path; write it like %s", m.route, usualRoute)
	default:
		options.ExtraHandlers = map[string]http.Handler{m.route: promhttp.HandlerFor(ctrlmetrics.Registry, promhttp.HandlerOpts{})}
	}
	return options, nil
}
