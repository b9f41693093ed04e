package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/internal/submitter"
)

// delegateFlags say how the operator reaches a submitter.
type delegateFlags struct {
	client                  submitter.Client
	startup, timeout        time.Duration
	mutual                  bool
	certificate, key, roots string
}

func (d *delegateFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&d.client.URL, "submitter-service-url", "", "where to submit jobs, under the gate "+gateSubmitter)
	flags.DurationVar(&d.startup, "submitter-startup-timeout", 5*time.Minute, "how long to wait for the submitter's first answer before giving up")
	flags.DurationVar(&d.timeout, "submitter-request-timeout", 2*time.Minute, "how long one request to it may take")
	flags.IntVar(&d.client.Tries, "submitter-max-retries", 3, "how many requests a submission gets in all")
	flags.DurationVar(&d.client.Backoff, "submitter-initial-backoff", 2*time.Second, "the wait before the second of them; it then doubles")
	flags.BoolVar(&d.mutual, "submitter-tls-enabled", false, "use mutual TLS, with the three files that follow")
	flags.StringVar(&d.certificate, "submitter-tls-cert-file", "", "the operator's certificate")
	flags.StringVar(&d.key, "submitter-tls-key-file", "", "its key")
	flags.StringVar(&d.roots, "submitter-tls-ca-file", "", "the authorities that may sign the submitter's certificate, in place of the system's")
}

func (d *delegateFlags) resolve() (*submitter.Client, error) {
	address, err := url.Parse(d.client.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("--submitter-service-url: the gate %s needs a URL; write it like https://stoker-submitter:8080%s", gateSubmitter, submitter.Route)
	case d.client.Tries < 1:
		return nil, fmt.Errorf("--submitter-max-retries: %d would submit nothing; give at least 1", d.client.Tries)
	case d.timeout <= 0:
		return nil, errors.New("--submitter-request-timeout: that leaves no time at all; give a duration such as 2m")
	case d.mutual && address.Scheme != "https":
		return nil, errors.New("--submitter-service-url: --submitter-tls-enabled would have no effect; start the URL with https://")
	case d.mutual && (d.certificate == "" || d.key == "" || d.roots == ""):
		return nil, errors.New("--submitter-tls-enabled: give --submitter-tls-cert-file, --submitter-tls-key-file and --submitter-tls-ca-file too")
	}
	secure := &tls.Config{MinVersion: tls.VersionTLS12}
	if d.mutual {
		// Read for each connection, so that a renewal takes no restart.
		secure.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(d.certificate, d.key)
			return &pair, err
		}
		if _, err := secure.GetClientCertificate(nil); err != nil {
			return nil, fmt.Errorf("--submitter-tls-cert-file and --submitter-tls-key-file: %w", err)
		}
		if secure.RootCAs, err = readAuthorities("--submitter-tls-ca-file", d.roots); err != nil {
			return nil, err
		}
	}
	d.client.HTTP, d.client.Clock = submitter.NewHTTPClient(secure, d.timeout), clock.RealClock{}
	return &d.client, nil
}

// await fails unless the submitter answers in time. Being told to stop meanwhile is no failure.
func (d *delegateFlags) await(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, d.startup)
	defer cancel()
	if err := d.client.Await(limited); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the submitter has not answered within --submitter-startup-timeout; check --submitter-service-url and its certificates: %w", err)
	}
	return nil
}
