// Package webhook is the validating admission webhook for Stoker's kinds. It mutates nothing, and the operator works
// without it.
package webhook

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/httpserver"
)

// requestTimeout is the longest that the API server can be configured to wait for a webhook.
const requestTimeout = 30 * time.Second

// Options configures the webhook.
type Options struct {
	Kinds    []*kinds.Descriptor
	Settings *kinds.Settings
	// QuotaReader lists ResourceQuotas. If it is set, the webhook rejects a job that does not fit its namespace's quotas.
	QuotaReader client.Reader
	// AccessReviews creates access reviews. If it is set, the webhook warns of a ServiceAccount that lacks permissions.
	AccessReviews client.Writer
	Certificates  CertificateSource
	// ConfigureTLS may restrict the TLS versions and cipher suites. It is optional.
	ConfigureTLS func(*tls.Config)
	Metrics      metricsserver.Options
	// Address is the host and port of the webhook.
	Address string
	// ProbeAddress is the host and port of the health probes, or "0" to serve none.
	ProbeAddress string
}

// CertificateSource provides the serving certificate, and keeps it current for as long as Start runs.
type CertificateSource interface {
	Start(context.Context) error
	GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error)
}

// Run serves the webhook, its probes and its metrics until the context ends. It logs to the context's logger.
func Run(ctx context.Context, options Options) error {
	webhookServer, err := newServer(logr.FromContextOrDiscard(ctx), &options)
	if err != nil {
		return err
	}
	metricsServer, err := metricsserver.NewServer(options.Metrics, nil, nil)
	if err != nil {
		return err
	}
	hasCertificate := func() error {
		_, err := options.Certificates.GetCertificate(nil)
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	// There is no metrics server for the address "0".
	if metricsServer != nil {
		group.Go(func() error { return metricsServer.Start(ctx) })
	}
	group.Go(func() error { return options.Certificates.Start(ctx) })
	group.Go(func() error { return webhookServer.Start(ctx) })
	group.Go(func() error { return httpserver.ServeProbes(ctx, options.ProbeAddress, hasCertificate) })
	return group.Wait()
}

func newServer(log logr.Logger, options *Options) (ctrlwebhook.Server, error) {
	host, portText, err := net.SplitHostPort(options.Address)
	if err != nil {
		return nil, err
	}
	// For a port below 1, controller-runtime would silently use another port or serve nothing.
	port, err := strconv.Atoi(portText)
	if err != nil || port < 1 {
		return nil, fmt.Errorf("--webhook-port: %s is not a port; give a number from 1 to 65535", portText)
	}

	configureTLS := func(config *tls.Config) {
		config.MinVersion = tls.VersionTLS12
		config.GetCertificate = options.Certificates.GetCertificate
		// HTTP/2 stays off, so that its restrictions on cipher suites and its stream resets do not apply.
		config.NextProtos = nil
		if options.ConfigureTLS != nil {
			options.ConfigureTLS(config)
		}
	}
	mux := http.NewServeMux()
	mux.Handle("/", withRequestTimeout(Handler(log, options)))
	return ctrlwebhook.NewServer(ctrlwebhook.Options{
		Host:       host,
		Port:       port,
		TLSOpts:    []func(*tls.Config){configureTLS},
		WebhookMux: mux,
	}), nil
}

// withRequestTimeout limits each request by time rather than by the server's context. controller-runtime cancels that
// context as soon as a shutdown starts, which would make the requests in progress skip the quota check.
func withRequestTimeout(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// This fails only if the connection is already closed.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(requestTimeout))
		ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), requestTimeout)
		defer cancel()
		next.ServeHTTP(w, request.WithContext(ctx))
	})
}
