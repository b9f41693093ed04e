package webhook

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/keyutil"
)

const (
	lifetime    = 365 * 24 * time.Hour
	renewBefore = lifetime / 3
	// keyTrusted holds what the API server is to trust: the certificate, and the one before it, which another replica
	// may still be serving.
	keyTrusted = "ca.crt"
)

// secretData is what the webhook's Secret holds.
type secretData map[string][]byte

func (d secretData) certificate() (tls.Certificate, error) {
	return tls.X509KeyPair(d[corev1.TLSCertKey], d[corev1.TLSPrivateKeyKey])
}

func (d secretData) isDue(host string, now time.Time) bool {
	pair, err := d.certificate()
	return err != nil || len(d[keyTrusted]) == 0 || pair.Leaf.VerifyHostname(host) != nil || pair.Leaf.NotAfter.Sub(now) < renewBefore
}

// renewed returns the data with a new certificate. That signs itself, so no key exists that could sign another.
func (d secretData) renewed(host string, now time.Time) (secretData, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "stoker-webhook"}, DNSNames: []string{host},
		// The API server's clock may be behind.
		NotBefore: now.Add(-time.Hour), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("making a certificate for %s: %w", host, err)
	}
	next := secretData{corev1.TLSCertKey: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})}
	next[keyTrusted] = slices.Concat(next[corev1.TLSCertKey], d[corev1.TLSCertKey])
	next[corev1.TLSPrivateKeyKey], err = keyutil.MarshalPrivateKeyToPEM(key)
	return next, err
}
