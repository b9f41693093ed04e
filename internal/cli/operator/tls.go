package operator

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	cliflag "k8s.io/component-base/cli/flag"
)

// tlsFlags limit the TLS versions and the cipher suites that a server offers.
type tlsFlags struct {
	minVersion   uint16
	cipherSuites []uint16
}

// add adds the flags, with a prefix before their names.
func (t *tlsFlags) add(flags *pflag.FlagSet, prefix string) {
	t.minVersion = cliflag.DefaultTLSVersion()
	flags.Func(prefix+"tls-min-version",
		"the oldest `version` of TLS to serve: VersionTLS12 (the default) or VersionTLS13", t.setMinVersion)
	flags.Func(prefix+"tls-cipher-suites",
		"the cipher `suites` of TLS 1.2 to serve, with commas between them; by default Go's", t.addCipherSuites)
}

func (t *tlsFlags) setMinVersion(name string) error {
	version, err := cliflag.TLSVersion(name)
	if err != nil || version < tls.VersionTLS12 {
		return errors.New("write VersionTLS12 or VersionTLS13")
	}
	t.minVersion = version
	return nil
}

// addCipherSuites parses names that are separated by commas or spaces. A name may leave out the suffix _SHA256.
func (t *tlsFlags) addCipherSuites(names string) error {
	for name := range strings.FieldsSeq(strings.ReplaceAll(names, ",", " ")) {
		ids, err := cliflag.TLSCipherSuites([]string{name})
		if err != nil {
			ids, err = cliflag.TLSCipherSuites([]string{name + "_SHA256"})
		}
		if err != nil {
			return fmt.Errorf("%s is not a cipher suite; write it like TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", name)
		}
		t.cipherSuites = append(t.cipherSuites, ids...)
	}
	return nil
}

func (t *tlsFlags) apply(config *tls.Config) {
	config.MinVersion = t.minVersion
	config.CipherSuites = t.cipherSuites
}

// readCACertificates reads a PEM file of CA certificates. Its errors name the flag that gave the file.
func readCACertificates(flag, file string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s: %s holds no certificate; give one in PEM", flag, file)
	}
	return pool, nil
}
