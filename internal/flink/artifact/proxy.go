package artifact

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Proxy is the administrator's HTTP proxy. The zero value is no proxy.
// The variables HTTP_PROXY and HTTPS_PROXY are not read.
type Proxy struct {
	URL *url.URL
	// NoProxy holds the hosts, and the domains of hosts, that are reached directly.
	NoProxy []string
}

// ParseProxyURL reads the address of a proxy, which may hold a user and a password.
// Its error does not quote the text.
func ParseProxyURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil {
		return nil, errors.New("is not a URL")
	}
	anonymous := *address
	anonymous.User = nil
	if _, err := ParseOrigin(anonymous.String()); err != nil {
		return nil, err
	}
	return address, nil
}

// For returns the proxy to use for an address, or nil. Names inside the cluster are always reached directly.
func (p Proxy) For(address *url.URL) *url.URL {
	origin := originOf(address)
	isExcepted := func(domain string) bool { return origin.isWithin(strings.TrimLeft(domain, "*.")) }
	if origin.isClusterLocalName() || slices.ContainsFunc(p.NoProxy, isExcepted) {
		return nil
	}
	return p.URL
}

// dialThroughProxy resolves the host itself, and asks the proxy for a tunnel to a permitted address. If the proxy were
// given the name, the proxy would resolve the name again and could reach an address that the guard never saw.
func (g Guard) dialThroughProxy(ctx context.Context, origin Origin) (net.Conn, error) {
	targets, err := g.resolve(ctx, origin)
	if _, isRefused := errors.AsType[*PolicyError](err); isRefused {
		return nil, err
	}
	for _, target := range targets {
		var connection net.Conn
		if connection, err = g.Proxy.tunnel(ctx, target); err == nil {
			return connection, nil
		}
	}
	return nil, fmt.Errorf("%w; to have the proxy resolve the name, %s", err, allowHostRemedy(origin))
}

// tunnel returns a connection to the target through the proxy.
func (p Proxy) tunnel(ctx context.Context, target netip.AddrPort) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()

	dial := new(net.Dialer).DialContext
	if p.URL.Scheme == schemeHTTPS {
		dial = new(tls.Dialer).DialContext
	}
	connection, err := dial(ctx, "tcp", originOf(p.URL).hostPort())
	if err != nil {
		return nil, fmt.Errorf("the proxy cannot be reached: %w", err)
	}

	// The connection is closed when the context ends, unless the tunnel has been set up by then.
	stopClosing := context.AfterFunc(ctx, func() { _ = connection.Close() })
	if err := p.connect(connection, target); err != nil {
		return nil, err
	}
	if !stopClosing() {
		return nil, ctx.Err()
	}
	return connection, nil
}

// connect sends CONNECT and reads the proxy's response. In HTTP and TLS the client speaks first, so the buffered
// reader cannot consume any of the target's bytes.
func (p Proxy) connect(connection net.Conn, target netip.AddrPort) error {
	const maxHeaderBytes = 1 << 16
	request := &http.Request{
		Method: http.MethodConnect,
		URL:    &url.URL{Opaque: target.String()},
		Host:   target.String(),
		Header: http.Header{},
	}
	if user := p.URL.User; user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	if err := request.Write(connection); err != nil {
		return fmt.Errorf("writing to the proxy: %w", err)
	}

	reader := bufio.NewReader(io.LimitReader(connection, maxHeaderBytes))
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return fmt.Errorf("reading the proxy's answer: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}
