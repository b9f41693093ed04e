package artifact

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

// stepTimeout limits each step before the body of a response: connecting, the TLS handshake, and the wait for headers.
const stepTimeout = 30 * time.Second

// guardedTransport applies the guard to every request, and so to every redirect.
type guardedTransport struct {
	guard Guard
	// headers are the caller's credentials. They are sent only to headersOrigin.
	headers       map[string]string
	headersOrigin Origin
}

// RoundTrip implements http.RoundTripper.
func (t *guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	origin := originOf(request.URL)
	if refused := t.guard.checkOrigin(origin); refused != nil {
		return nil, refused
	}

	// The headers are added to a copy, so that the client cannot carry them over to a redirect.
	request = request.Clone(request.Context())
	request.Header.Del("Referer")
	if err := t.addHeaders(request, origin); err != nil {
		return nil, err
	}
	return t.guard.transportFor(request.URL).RoundTrip(request)
}

// addHeaders adds either the caller's headers or the administrator's. A request that has credentials from a manifest
// never gets the administrator's headers, whose meaning those credentials could change.
func (t *guardedTransport) addHeaders(request *http.Request, origin Origin) error {
	if origin == t.headersOrigin && len(t.headers) > 0 {
		for name, value := range t.headers {
			request.Header.Set(name, value)
		}
		return nil
	}
	if request.URL.User != nil {
		return nil
	}
	return t.guard.HostHeaders.addTo(request.Header, origin)
}

// transportFor returns a transport for a single request, which connects only to addresses that the guard permits.
func (g Guard) transportFor(target *url.URL) *http.Transport {
	origin := originOf(target)
	transport := &http.Transport{
		TLSHandshakeTimeout:   stepTimeout,
		ResponseHeaderTimeout: stepTimeout,
		DisableKeepAlives:     true,
	}
	proxy := g.Proxy.For(target)
	switch {
	case proxy == nil:
		transport.DialContext = g.dialer(origin).DialContext
	case g.trustsName(origin):
		transport.Proxy = http.ProxyURL(proxy)
		transport.DialContext = (&net.Dialer{Timeout: stepTimeout}).DialContext
	default:
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return g.dialThroughProxy(ctx, origin)
		}
	}
	return transport
}

// trustsName reports whether an origin is allowed by name, so that a proxy may resolve its host.
func (g Guard) trustsName(origin Origin) bool {
	return g.RefusesAddress == nil || g.isAllowedHost(origin)
}

// dialer returns a dialer that checks each address as it is dialed. So a name cannot resolve to one address for the
// check and to another address for the request.
func (g Guard) dialer(origin Origin) *net.Dialer {
	return &net.Dialer{Timeout: stepTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.checkAddress(origin, target)
	}}
}
