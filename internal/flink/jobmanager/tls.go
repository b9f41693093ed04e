package jobmanager

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"software.sslmate.com/src/go-pkcs12"

	"stoker.dev/stoker/internal/flink/restapi"
)

// NewTLSConfig returns the TLS settings for a JobManager's endpoint, from the same key stores that the JobManager uses.
// readStore returns the content of a key store's file.
func NewTLSConfig(endpoint restapi.Endpoint, readStore func(*restapi.KeyStore) ([]byte, error)) (*tls.Config, error) {
	load := func(store *restapi.KeyStore) (*keyStoreEntries, error) {
		file, err := readStore(store)
		if err != nil {
			return nil, err
		}
		entries, err := decodeKeyStore(file, store)
		if err != nil {
			return nil, fmt.Errorf("%s in the Secret %s is no JKS or PKCS12 store with the configured password: %w",
				store.Key, store.Secret, err)
		}
		return entries, nil
	}

	trusted, err := load(endpoint.TrustStore)
	if err != nil {
		return nil, err
	}
	// Like Flink's own client, this verifies the chain but not the host name: a pod's address is in no certificate.
	config := &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection verifies the chain.
		VerifyConnection:   verifyChain(newCertPool(trusted.certificates)),
		CipherSuites:       cipherSuites(),
	}
	if endpoint.ClientKeyStore == nil {
		return config, nil
	}

	client, err := load(endpoint.ClientKeyStore)
	if err != nil {
		return nil, err
	}
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		return &client.keyPair, nil
	}
	return config, nil
}

// cipherSuites returns Go's default suites, and the only suite that Flink 1.20 and 2.1 offer by default.
func cipherSuites() []uint16 {
	suites := []uint16{tls.TLS_RSA_WITH_AES_128_CBC_SHA}
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return suites
}

func newCertPool(certificates []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool
}

func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		chain := state.PeerCertificates
		if len(chain) == 0 {
			return errors.New("the JobManager has shown no certificate")
		}
		_, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: newCertPool(chain[1:])})
		return err
	}
}

// keyStoreEntries is the content of a Java key store.
type keyStoreEntries struct {
	// certificates includes the chain of each private key, because Java trusts those too if they are in a trust store.
	certificates []*x509.Certificate
	keyPair      tls.Certificate
}

var jksMagicNumber = []byte{0xfe, 0xed, 0xfe, 0xed}

func decodeKeyStore(file []byte, store *restapi.KeyStore) (*keyStoreEntries, error) {
	if bytes.HasPrefix(file, jksMagicNumber) {
		return decodeJKS(file, store)
	}
	return decodePKCS12(file, store.Password)
}

func decodePKCS12(file []byte, password string) (*keyStoreEntries, error) {
	if certificates, err := pkcs12.DecodeTrustStore(file, password); err == nil {
		return &keyStoreEntries{certificates: certificates}, nil
	}
	privateKey, leaf, caCertificates, err := pkcs12.DecodeChain(file, password)
	if err != nil {
		return nil, err
	}

	entries := &keyStoreEntries{
		certificates: append([]*x509.Certificate{leaf}, caCertificates...),
		keyPair:      tls.Certificate{PrivateKey: privateKey},
	}
	for _, certificate := range entries.certificates {
		entries.keyPair.Certificate = append(entries.keyPair.Certificate, certificate.Raw)
	}
	return entries, nil
}

func decodeJKS(file []byte, store *restapi.KeyStore) (*keyStoreEntries, error) {
	jks := keystore.New(keystore.WithOrderedAliases())
	if err := jks.Load(bytes.NewReader(file), []byte(store.Password)); err != nil {
		return nil, err
	}

	entries := &keyStoreEntries{}
	keyPassword := []byte(cmp.Or(store.KeyPassword, store.Password))
	for _, alias := range jks.Aliases() {
		// An alias names either a private key with its chain, or a trusted certificate.
		chain, _ := jks.GetPrivateKeyEntryCertificateChain(alias)
		if trusted, err := jks.GetTrustedCertificateEntry(alias); err == nil {
			chain = []keystore.Certificate{trusted.Certificate}
		}
		var rawChain [][]byte
		for _, link := range chain {
			certificate, err := x509.ParseCertificate(link.Content)
			if err != nil {
				return nil, err
			}
			entries.certificates = append(entries.certificates, certificate)
			rawChain = append(rawChain, link.Content)
		}

		if keyEntry, err := jks.GetPrivateKeyEntry(alias, slices.Clone(keyPassword)); err == nil {
			privateKey, err := x509.ParsePKCS8PrivateKey(keyEntry.PrivateKey)
			if err != nil {
				return nil, err
			}
			entries.keyPair = tls.Certificate{Certificate: rawChain, PrivateKey: privateKey}
		}
	}
	return entries, nil
}
