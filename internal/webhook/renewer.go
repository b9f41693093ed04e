package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Renewer keeps a certificate in a Secret that all replicas share, and has the API server trust it.
//
// It reads its two objects by name and on a timer. The libraries for this watch them, which takes the right to list Secrets.
type Renewer struct {
	API           client.Client
	Secret        client.ObjectKey
	Configuration string
	Host          string
	Interval      time.Duration
	Clock         clock.PassiveClock

	current atomic.Pointer[tls.Certificate]
}

// GetCertificate implements Certificates.
func (r *Renewer) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := r.current.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errors.New("there is no certificate yet")
}

// Start implements Certificates.
func (r *Renewer) Start(ctx context.Context) error {
	for {
		wait := r.Interval
		if err := r.refresh(ctx); err != nil && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot keep the certificate current; trying again")
			wait = min(wait, 2*time.Second)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
	}
}

func (r *Renewer) refresh(ctx context.Context) error {
	secret := &corev1.Secret{}
	if err := r.API.Get(ctx, r.Secret, secret); err != nil {
		return fmt.Errorf("reading the Secret %s, which must exist and may be empty: %w", r.Secret, err)
	}
	data := secretData(secret.Data)
	if now := r.Clock.Now(); data.isDue(r.Host, now) {
		var err error
		if data, err = data.renewed(r.Host, now); err != nil {
			return err
		}
		// Of two replicas, the second gets a conflict and then reads the first one's.
		secret.Data = data
		if err := r.API.Update(ctx, secret); err != nil {
			return fmt.Errorf("storing the certificate: %w", err)
		}
		logr.FromContextOrDiscard(ctx).Info("Made a new certificate", "host", r.Host)
	}

	wasTrusted, err := r.publish(ctx, data[keyTrusted])
	if err != nil {
		return err
	}
	// An old certificate serves for one more interval, in which every API server learns of the new one.
	if wasTrusted || r.current.Load() == nil {
		certificate, err := data.certificate()
		if err != nil {
			return fmt.Errorf("reading the certificate: %w", err)
		}
		r.current.Store(&certificate)
	}
	return nil
}

// publish makes the configuration trust a bundle, and reports whether it did already.
func (r *Renewer) publish(ctx context.Context, bundle []byte) (bool, error) {
	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	if err := r.API.Get(ctx, client.ObjectKey{Name: r.Configuration}, configuration); err != nil {
		return false, fmt.Errorf("reading the webhook's configuration: %w", err)
	}
	trusted := true
	for i := range configuration.Webhooks {
		config := &configuration.Webhooks[i].ClientConfig
		trusted = trusted && bytes.Equal(config.CABundle, bundle)
		config.CABundle = bundle
	}
	if trusted {
		return true, nil
	}
	if err := r.API.Update(ctx, configuration); err != nil {
		return false, fmt.Errorf("having the API server trust the certificate: %w", err)
	}
	return false, nil
}
