// Package webhook validates jobs as they are applied. It changes nothing, and the operator works without it.
package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"stoker.dev/stoker/internal/dialect"
)

// Options configures the webhook.
type Options struct {
	Kinds        []*dialect.Kind
	Settings     *dialect.Settings
	Certificates Certificates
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
func Handler(log logr.Logger, kinds []*dialect.Kind, settings *dialect.Settings) http.Handler {
	routes := map[string]http.Handler{}
	for _, kind := range kinds {
		routes[Route(kind)] = &admission.Webhook{
			Handler:        &validator{kind, settings},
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
	log := logr.FromContextOrDiscard(ctx)
	group, ctx := errgroup.WithContext(ctx)
	serve := func(address string, handler http.Handler, secure *tls.Config) error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
		if err != nil {
			return err
		}
		if secure != nil {
			listener = tls.NewListener(listener, secure)
		}
		server := &http.Server{
			Handler: handler, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
			ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(log), slog.LevelInfo),
		}
		group.Go(func() error {
			<-ctx.Done()
			return server.Shutdown(context.WithoutCancel(ctx))
		})
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}

	group.Go(func() error { return options.Certificates.Start(ctx) })
	group.Go(func() error {
		secure := &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: options.Certificates.GetCertificate}
		return serve(options.Address, Handler(log, options.Kinds, options.Settings), secure)
	})
	if options.ProbeAddress != "0" {
		group.Go(func() error { return serve(options.ProbeAddress, probes(options.Certificates), nil) })
	}
	return group.Wait()
}

func probes(certificates Certificates) http.Handler {
	mux := http.NewServeMux()
	ok := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok")) }
	mux.HandleFunc("/healthz", ok)
	mux.HandleFunc("/readyz", func(w http.ResponseWriter, request *http.Request) {
		if _, err := certificates.GetCertificate(nil); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		ok(w, request)
	})
	return mux
}
