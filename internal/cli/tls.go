package cli

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// tlsFlags narrow what a server offers.
type tlsFlags struct {
	version uint16
	ciphers []uint16
}

func (t *tlsFlags) add(flags *pflag.FlagSet, prefix string) {
	t.version = tls.VersionTLS12
	flags.Func(prefix+"tls-min-version", "the oldest `version` of TLS to serve: VersionTLS12 (the default) or VersionTLS13", func(text string) error {
		if t.version = map[string]uint16{"VersionTLS12": tls.VersionTLS12, "VersionTLS13": tls.VersionTLS13}[text]; t.version == 0 {
			return errors.New("write VersionTLS12 or VersionTLS13")
		}
		return nil
	})
	flags.Func(prefix+"tls-cipher-suites", "the cipher `suites` of TLS 1.2 to serve, with commas between them; by default Go's", func(text string) error {
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
			known := slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites())
			at := slices.IndexFunc(known, func(suite *tls.CipherSuite) bool { return suite.Name == name || suite.Name == name+"_SHA256" })
			if at < 0 {
				return fmt.Errorf("%s is not a cipher suite; write it like TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", name)
			}
			t.ciphers = append(t.ciphers, known[at].ID)
		}
		return nil
	})
}

func (t *tlsFlags) apply(config *tls.Config) {
	config.MinVersion, config.CipherSuites = t.version, t.ciphers
}

func readAuthorities(flag, file string) (*x509.CertPool, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s: %s holds no certificate; give one in PEM", flag, file)
	}
	return pool, nil
}
