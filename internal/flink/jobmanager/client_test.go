package jobmanager

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	certutil "k8s.io/client-go/util/cert"
	"software.sslmate.com/src/go-pkcs12"

	"stoker.dev/stoker/internal/flink/restapi"
	h "stoker.dev/stoker/test/harness"
)

func clientOf(server *httptest.Server, config *tls.Config) *Client {
	address := netip.MustParseAddrPort(server.Listener.Addr().String())
	return New(address.Addr().String(), int32(address.Port()), config, time.Minute)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }),
	)
	defer elsewhere.Close()
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusFound))
	defer server.Close()
	if _, err := clientOf(server, nil).Jobs(t.Context()); err == nil {
		t.Error("a redirect passes for an answer")
	}
}

func TestOnlyTheSavepointThatStopsAJobComesBeforeItsCheckpoint(t *testing.T) {
	for kind, want := range map[string]string{"SAVEPOINT": "checkpoint", "SYNC_SAVEPOINT": "savepoint"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"latest": {"completed": {"id": 1, "external_path": "checkpoint"},
				"savepoint": {"id": 2, "external_path": "savepoint", "checkpoint_type": %q}}}`, kind)
		}))
		if got := h.Must(clientOf(server, nil).Checkpoints(t.Context(), "job")).Newest.Path; got != want {
			t.Errorf("%s: got %s, want %s", kind, got, want)
		}
		server.Close()
	}
}

func TestTLSFromKeyStores(t *testing.T) {
	const password = "changeit"
	newIdentity := func() tls.Certificate {
		certificate, key, err := certutil.GenerateSelfSignedCertKey("some-other-name", nil, nil)
		h.Check(t, err)
		return h.Must(tls.X509KeyPair(certificate, key))
	}
	own, stranger := newIdentity(), newIdentity()
	jks := func(identity tls.Certificate) []byte {
		var file bytes.Buffer
		store, chain := keystore.New(), []keystore.Certificate{{Type: "X509", Content: identity.Certificate[0]}}
		entry := keystore.PrivateKeyEntry{
			PrivateKey:       h.Must(x509.MarshalPKCS8PrivateKey(identity.PrivateKey)),
			CertificateChain: chain,
		}
		h.Check(t, store.SetPrivateKeyEntry("flink", entry, []byte(password)))
		h.Check(t, store.Store(&file, []byte(password)))
		return file.Bytes()
	}
	files := map[string][]byte{
		"own.jks":      jks(own),
		"stranger.jks": jks(stranger),
		"own.p12":      h.Must(pkcs12.Modern.Encode(own.PrivateKey, own.Leaf, nil, password)),
		"trust.p12": h.Must(
			pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{own.Leaf}, password),
		),
		"text": []byte("no store"),
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"flink-version": "with %d certificates"}`, len(r.TLS.PeerCertificates))
	}))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{own}, ClientAuth: tls.RequestClientCert}
	// As Flink by default.
	server.TLS.MaxVersion, server.TLS.CipherSuites = tls.VersionTLS12, []uint16{tls.TLS_RSA_WITH_AES_128_CBC_SHA}
	server.StartTLS()
	defer server.Close()

	for stores, want := range map[[2]string]string{
		{"own.jks"}: "with 0", {"trust.p12", "own.jks"}: "with 1", {"own.p12", "own.p12"}: "with 1",
		{"stranger.jks"}: "unknown authority", {"text"}: "is no JKS or PKCS12 store",
	} {
		endpoint := restapi.Endpoint{TrustStore: &restapi.KeyStore{Key: stores[0], Password: password}}
		if stores[1] != "" {
			endpoint.ClientKeyStore = &restapi.KeyStore{Key: stores[1], Password: password}
		}
		var overview Overview
		config, err := NewTLSConfig(endpoint, func(store *restapi.KeyStore) ([]byte, error) { return files[store.Key], nil })
		if err == nil {
			overview, err = clientOf(server, config).Overview(t.Context())
		}
		if got := fmt.Sprint(overview.Version, err); !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", stores, got, want)
		}
	}
}

func serviceClientOf(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address := netip.MustParseAddrPort(server.Listener.Addr().String())
	return NewForService(
		restapi.ServiceTarget{Name: "a-rest.jobs.svc", Address: address.Addr().String(), Port: int32(address.Port())},
		nil,
		time.Minute,
	)
}

func TestAJarIsRunOnTheJobManagerThatHasIt(t *testing.T) {
	const missing = "Jar file /tmp/flink-web-upload/1_job.jar does not exist"
	for _, c := range []struct {
		refusal         string
		refusals, tries int32
	}{{missing, 0, 1}, {missing, 5, 6}, {missing, 100, maxJarTries}, {"the table orders does not exist", 100, 1}} {
		var tries atomic.Int32
		client := serviceClientOf(t, func(w http.ResponseWriter, r *http.Request) {
			if body := string(
				h.Must(io.ReadAll(r.Body)),
			); body != `{"jobId":"id"}` || !r.Close ||
				!strings.HasPrefix(r.Host, "a-rest.jobs.svc:") {
				t.Errorf("got %s for %s, closing: %t", body, r.Host, r.Close)
			}
			if tries.Add(1) <= c.refusals {
				http.Error(w, fmt.Sprintf(`{"errors": [%q]}`, c.refusal), http.StatusBadRequest)
			}
		})
		err := client.RunJar(t.Context(), "1_job.jar", &restapi.RunJarRequest{JobID: "id"})
		if tries.Load() != c.tries || HadNoEffect(err) != (c.refusals >= c.tries) {
			t.Errorf("%+v: got %v after %d tries", c, err, tries.Load())
		}
	}
}

func TestResponseOfAServiceMeshIsNotAnAPIError(t *testing.T) {
	for _, code := range []int{http.StatusNotFound, http.StatusForbidden, http.StatusServiceUnavailable} {
		client := serviceClientOf(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no route", code) })
		if _, err := client.Jobs(t.Context()); err == nil || hasStatusCode(err, code) || HadNoEffect(err) {
			t.Errorf("%d: got %v", code, err)
		}
	}
}
