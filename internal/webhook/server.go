// Package webhook validates jobs as they are applied. It changes nothing, and the operator works without it.
package webhook

import (
	"context"
	"crypto/tls"
	"net/http"
	"strings"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/serving"
)

// Options configures the webhook.
type Options struct {
	Kinds    []*dialect.Kind
	Settings *dialect.Settings
	// Quotas is nil unless a job that does not fit its namespace's quotas is refused.
	Quotas       client.Reader
	Certificates Certificates
	// Secure may narrow the versions and ciphers of TLS.
	Secure  func(*tls.Config)
	Metrics metricsserver.Options
	// ProbeAddress is "0" to serve no probes.
	Address, ProbeAddress string
}

// Certificates has a current certificate for each new connection, for as long as Start runs.
type Certificates interface {
	Start(context.Context) error
	GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error)
}

// Route returns the path at which a kind is validated.
func Route(kind *dialect.Kind) string {
	return "/validate-" + strings.ReplaceAll(kind.Group, ".", "-") + "-" + kind.Version + "-" + strings.ToLower(kind.Kind)
}

// Handler serves each kind's route. Any other request is an error, and never a verdict: one that a leftover
// configuration sends here must not pass for having been checked.
func Handler(log logr.Logger, options *Options) http.Handler {
	routes := map[string]http.Handler{}
	for _, kind := range options.Kinds {
		routes[Route(kind)] = &admission.Webhook{
			Handler:        &validator{kind, options.Settings, options.Quotas},
			LogConstructor: func(logr.Logger, *admission.Request) logr.Logger { return log },
			// A recovered panic would refuse the job. A broken connection lets it through to the operator.
			RecoverPanic: new(false),
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		route, status := routes[request.URL.Path], http.StatusNotFound
		if route != nil && request.Method == http.MethodPost {
			route.ServeHTTP(w, request)
			return
		}
		if route != nil {
			status = http.StatusMethodNotAllowed
		}
		log.Info("Refusing a request that is not for a validation route", "method", request.Method, "path", request.URL.Path)
		http.Error(w, "this webhook takes only a POST to one of its validation routes", status)
	})
}

// Run serves until the context ends. It logs to the context's logger.
func Run(ctx context.Context, options Options) error {
	group, ctx := errgroup.WithContext(ctx)
	// It is nil for the address "0".
	if metrics, err := metricsserver.NewServer(options.Metrics, nil, nil); err != nil {
		return err
	} else if metrics != nil {
		group.Go(func() error { return metrics.Start(ctx) })
	}
	group.Go(func() error { return options.Certificates.Start(ctx) })
	group.Go(func() error {
		secure := &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: options.Certificates.GetCertificate}
		if options.Secure != nil {
			options.Secure(secure)
		}
		return serving.Serve(ctx, options.Address, Handler(logr.FromContextOrDiscard(ctx), &options), secure)
	})
	group.Go(func() error {
		return serving.Probes(ctx, options.ProbeAddress, func() error {
			_, err := options.Certificates.GetCertificate(nil)
			return err
		})
	})
	return group.Wait()
}
