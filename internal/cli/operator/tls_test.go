package operator

import (
	"crypto/tls"
	"slices"
	"testing"

	"github.com/spf13/pflag"
)

func TestTLSFlags(t *testing.T) {
	const aes128 = tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
	const chacha20 = tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
	for arg, want := range map[string]*tlsFlags{
		"--tls-min-version=VersionTLS13": {minVersion: tls.VersionTLS13},
		"--tls-min-version=VersionTLS11": nil,
		"--tls-cipher-suites=":           {minVersion: tls.VersionTLS12},
		"--tls-cipher-suites=ROT13":      nil,
		"--tls-cipher-suites=TLS_ECDHE_RSA_WITH_AES_128_GCM, TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256": {
			minVersion: tls.VersionTLS12, cipherSuites: []uint16{aes128, chacha20},
		},
	} {
		var got tlsFlags
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		got.add(flags, "")
		err := flags.Parse([]string{arg})

		if wantsError := want == nil; wantsError != (err != nil) {
			t.Errorf("%s: got the error %v", arg, err)
		} else if want != nil && (got.minVersion != want.minVersion || !slices.Equal(got.cipherSuites, want.cipherSuites)) {
			t.Errorf("%s: got %+v, want %+v", arg, got, *want)
		}
	}
}
