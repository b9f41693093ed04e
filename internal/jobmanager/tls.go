package jobmanager

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"software.sslmate.com/src/go-pkcs12"

	"stoker.dev/stoker/internal/flink"
)

// TLS returns the settings for an endpoint, from the key stores that its JobManager has too.
func TLS(endpoint flink.Endpoint, read func(*flink.KeyStore) ([]byte, error)) (*tls.Config, error) {
	open := func(store *flink.KeyStore) (*contents, error) {
		file, err := read(store)
		if err != nil {
			return nil, err
		}
		found, err := decodeStore(file, store)
		if err != nil {
			return nil, fmt.Errorf("%s in the Secret %s is no JKS or PKCS12 store with the configured password: %w", store.Key, store.Secret, err)
		}
		return found, nil
	}
	trusted, err := open(endpoint.Trust)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	for _, certificate := range trusted.certificates {
		roots.AddCert(certificate)
	}
	// The chain is checked and the name is not, as Flink's own client does: a pod's address is in no certificate.
	config := &tls.Config{InsecureSkipVerify: true, VerifyConnection: verifyChain(roots)} //nolint:gosec // VerifyConnection does it.
	// This is the only one that Flink 1.20 and 2.1 offer by default, and Go does not.
	config.CipherSuites = []uint16{tls.TLS_RSA_WITH_AES_128_CBC_SHA}
	for _, suite := range tls.CipherSuites() {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	if endpoint.Identity == nil {
		return config, nil
	}
	own, err := open(endpoint.Identity)
	if err == nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &own.identity, nil }
	}
	return config, err
}

func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		if len(state.PeerCertificates) == 0 {
			return errors.New("the JobManager has shown no certificate")
		}
		between := x509.NewCertPool()
		for _, certificate := range state.PeerCertificates[1:] {
			between.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: between})
		return err
	}
}

// contents is what a key store holds. Java trusts the certificate of a key in a trust store too.
type contents struct {
	certificates []*x509.Certificate
	identity     tls.Certificate
}

var jksMagic = []byte{0xfe, 0xed, 0xfe, 0xed}

func decodeStore(file []byte, store *flink.KeyStore) (*contents, error) {
	if bytes.HasPrefix(file, jksMagic) {
		return decodeJKS(file, store)
	}
	if certificates, err := pkcs12.DecodeTrustStore(file, store.Password); err == nil {
		return &contents{certificates: certificates}, nil
	}
	key, own, chain, err := pkcs12.DecodeChain(file, store.Password)
	if err != nil {
		return nil, err
	}
	found := &contents{certificates: append([]*x509.Certificate{own}, chain...), identity: tls.Certificate{PrivateKey: key}}
	for _, certificate := range found.certificates {
		found.identity.Certificate = append(found.identity.Certificate, certificate.Raw)
	}
	return found, nil
}

func decodeJKS(file []byte, store *flink.KeyStore) (*contents, error) {
	loaded, found := keystore.New(keystore.WithOrderedAliases()), &contents{}
	if err := loaded.Load(bytes.NewReader(file), []byte(store.Password)); err != nil {
		return nil, err
	}
	for _, alias := range loaded.Aliases() {
		chain, _ := loaded.GetPrivateKeyEntryCertificateChain(alias)
		if entry, err := loaded.GetTrustedCertificateEntry(alias); err == nil {
			chain = []keystore.Certificate{entry.Certificate}
		}
		var raw [][]byte
		for _, link := range chain {
			certificate, err := x509.ParseCertificate(link.Content)
			if err != nil {
				return nil, err
			}
			found.certificates, raw = append(found.certificates, certificate), append(raw, link.Content)
		}
		if entry, err := loaded.GetPrivateKeyEntry(alias, []byte(cmp.Or(store.KeyPassword, store.Password))); err == nil {
			key, err := x509.ParsePKCS8PrivateKey(entry.PrivateKey)
			if err != nil {
				return nil, err
			}
			found.identity = tls.Certificate{Certificate: raw, PrivateKey: key}
		}
	}
	return found, nil
}
