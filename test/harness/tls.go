package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// MutualTLS returns the data of a server's Secret and of a client's, both signed by a new CA. The server's
// certificate is valid for that host and for loopback.
func MutualTLS(host string) (server, client map[string][]byte) {
	newKey := func() *ecdsa.PrivateKey { return Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }
	caKey := newKey()
	caCertificate := Must(
		cert.NewSelfSignedCACert(cert.Config{CommonName: "test", NotBefore: time.Now().Add(-time.Hour)}, caKey),
	)
	issue := func(usage x509.ExtKeyUsage) map[string][]byte {
		key := newKey()
		signed := Must(x509.CreateCertificate(rand.Reader, &x509.Certificate{
			Subject: pkix.Name{CommonName: host}, DNSNames: []string{host}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
			NotBefore: caCertificate.NotBefore, NotAfter: caCertificate.NotAfter, ExtKeyUsage: []x509.ExtKeyUsage{usage},
		}, caCertificate, key.Public(), caKey))
		return map[string][]byte{
			"ca.crt": Must(cert.EncodeCertificates(caCertificate)), "tls.key": Must(keyutil.MarshalPrivateKeyToPEM(key)),
			"tls.crt": pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: signed}),
		}
	}
	return issue(x509.ExtKeyUsageServerAuth), issue(x509.ExtKeyUsageClientAuth)
}
