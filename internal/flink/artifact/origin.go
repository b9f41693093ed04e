package artifact

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const (
	schemeHTTP  = "http"
	schemeHTTPS = "https"
	schemeFile  = "file"
	schemeS3    = "s3"
)

var (
	defaultPorts = map[string]string{schemeHTTP: "80", schemeHTTPS: "443"}
	hostPattern  = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
)

// Origin identifies a server by scheme, host and port. Two spellings of one server give equal values.
type Origin struct {
	Scheme, Host, Port string
}

// ParseOrigin reads text such as https://repo.example.com or http://jars.build.svc:8080.
// Its error does not quote the text.
func ParseOrigin(text string) (Origin, error) {
	address, err := url.Parse(text)
	if err != nil || defaultPorts[address.Scheme] == "" {
		return Origin{}, errors.New("is not an http or https URL")
	}
	hasPath := strings.Trim(address.Path, "/") != ""
	if address.User != nil || hasPath || address.RawQuery != "" || address.Fragment != "" {
		return Origin{}, errors.New("has more than a scheme, a host and a port")
	}

	origin := originOf(address)
	if _, err := netip.ParseAddr(origin.Host); err != nil && !hostPattern.MatchString(origin.Host) {
		return Origin{}, errors.New("does not name exactly one host")
	}
	if _, err := strconv.ParseUint(origin.Port, 10, 16); err != nil {
		return Origin{}, errors.New("has a port above 65535")
	}
	return origin, nil
}

// originOf returns the origin of a URL, with the host in lower case and the scheme's default port filled in.
func originOf(address *url.URL) Origin {
	// Only ASCII is folded. Unicode's case rules would make a different host equal to a listed one.
	host := strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, address.Hostname())
	return Origin{
		Scheme: address.Scheme,
		Host:   strings.TrimSuffix(host, "."),
		Port:   cmp.Or(address.Port(), defaultPorts[address.Scheme]),
	}
}

// String returns the origin as an administrator writes it.
func (o Origin) String() string {
	return o.Scheme + "://" + strings.TrimSuffix(o.hostPort(), ":"+defaultPorts[o.Scheme])
}

func (o Origin) hostPort() string { return net.JoinHostPort(o.Host, o.Port) }

// withPort combines an IP address of the origin's host with the origin's port.
func (o Origin) withPort(address netip.Addr) netip.AddrPort {
	// A port that is out of range fails when it is dialed.
	port, _ := strconv.ParseUint(o.Port, 10, 16)
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}

// isClusterLocalName reports whether the host is a name that only the cluster's own DNS, or the pod itself, resolves.
func (o Origin) isClusterLocalName() bool {
	if _, err := netip.ParseAddr(o.Host); err == nil {
		return false
	}
	isSingleLabel := !strings.Contains(o.Host, ".")
	return isSingleLabel || o.isWithin("svc") || o.isWithin("cluster.local") || o.isWithin("localhost")
}

// isWithin reports whether the host is the domain itself or one of its subdomains.
func (o Origin) isWithin(domain string) bool {
	return o.Host == domain || strings.HasSuffix(o.Host, "."+domain)
}
