// Package fetch reads from an address that a manifest gives. Nothing else in Stoker does.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"syscall"
	"time"
)

// Guard is what an administrator allows.
type Guard struct {
	Schemes []string
	// Restricts says which addresses are refused. If it is nil, none are.
	Restricts func(netip.AddrPort) bool
	MaxSize   int64
}

// special holds the ranges that lead to no public host, beside those that package netip knows. Several of IPv6's wrap an IPv4 address.
var special = []string{
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
	"::/96", "64:ff9b:1::/48", "2001::/32", "2002::/16", "fec0::/10",
}

var nat64 = netip.MustParsePrefix("64:ff9b::/96")

// IsRestricted reports whether an address is anything but a public host's.
func IsRestricted(target netip.AddrPort) bool {
	address := target.Addr().WithZone("").Unmap()
	if nat64.Contains(address) {
		address, _ = netip.AddrFromSlice(address.AsSlice()[12:])
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() ||
		slices.ContainsFunc(special, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// Open streams what is at an address, for as long as the context lasts. No error quotes the address, which may hold a password.
func (g Guard) Open(ctx context.Context, address string, headers map[string]string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, errors.New("its address is not a URL")
	}
	if err := g.checkScheme(request.URL); err != nil {
		return nil, err
	}
	if request.URL.Scheme == "file" {
		file, err := os.Open(request.URL.Path)
		if err != nil {
			return nil, err
		}
		return &limited{file, g.MaxSize, g.tooLarge()}, nil
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := g.client(headers).Do(request)
	if failed := (*url.Error)(nil); errors.As(err, &failed) {
		return nil, failed.Err
	} else if err != nil {
		return nil, err
	}
	switch {
	case response.StatusCode != http.StatusOK:
		err = &refusal{response.StatusCode, response.Header}
	case response.ContentLength > g.MaxSize:
		err = g.tooLarge()
	default:
		return &limited{response.Body, g.MaxSize, g.tooLarge()}, nil
	}
	return nil, errors.Join(err, response.Body.Close())
}

// refusal is an answer that is not the file.
type refusal struct {
	code   int
	header http.Header
}

func (r *refusal) Error() string {
	return fmt.Sprintf("its server answers %d %s", r.code, http.StatusText(r.code))
}

func (g Guard) checkScheme(address *url.URL) error {
	if !slices.Contains(g.Schemes, address.Scheme) {
		return fmt.Errorf("nothing may come by %q; an administrator can add it to kubernetes.operator.user.artifacts.allowed-schemes", address.Scheme)
	}
	return nil
}

func (g Guard) tooLarge() error {
	return fmt.Errorf("it has more than the %d bytes of kubernetes.operator.user.artifacts.max-size", g.MaxSize)
}

// client uses no proxy, behind which the guard would be blind.
func (g Guard) client(headers map[string]string) *http.Client {
	const patience, mostRedirects = 30 * time.Second, 10
	// Judged as it is dialled, a name cannot resolve to one address for the check and to another for the request.
	dialer := &net.Dialer{Timeout: patience, Control: func(_, address string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(address); g.Restricts != nil && (err != nil || g.Restricts(target)) {
			return errors.New("that is no public address; an administrator can set kubernetes.operator.user.artifacts.disallow-restricted-hosts to false")
		}
		return nil
	}}
	return &http.Client{
		Transport: &http.Transport{DialContext: dialer.DialContext, TLSHandshakeTimeout: patience, ResponseHeaderTimeout: patience, DisableKeepAlives: true},
		CheckRedirect: func(next *http.Request, before []*http.Request) error {
			if len(before) > mostRedirects {
				return errors.New("its server redirects without end")
			}
			// The headers are credentials for the first server alone.
			if first := before[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
				for name := range headers {
					next.Header.Del(name)
				}
			}
			next.Header.Del("Referer")
			return g.checkScheme(next.URL)
		},
	}
}

// limited fails past a size, where an io.LimitedReader would pass for a whole file.
type limited struct {
	io.ReadCloser
	left int64
	over error
}

func (l *limited) Read(buffer []byte) (int, error) {
	count, err := l.ReadCloser.Read(buffer)
	if l.left -= int64(count); l.left < 0 {
		return 0, l.over
	}
	return count, err
}
