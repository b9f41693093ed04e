package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

// contentOrError returns what was fetched, or the error.
func contentOrError(body io.ReadCloser, err error) string {
	if err != nil {
		return err.Error()
	}
	defer body.Close()
	text, _ := io.ReadAll(body)
	return string(text)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// guardAllowing returns the default guard, with some allowed hosts.
func guardAllowing(origins ...string) Guard {
	guard := Guard{Schemes: []string{"https"}, RefusesAddress: IsRestricted, MaxSize: 1000}
	for _, origin := range origins {
		guard.AllowedHosts = append(guard.AllowedHosts, must(ParseOrigin(origin)))
	}
	return guard
}

// fakeDNS gives a name's answers in turn, and then repeats the last. An answer is a list of addresses.
type fakeDNS map[string][]string

func (d fakeDNS) LookupNetIP(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
	answers := d[host]
	if len(answers) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	} else if len(answers) > 1 {
		d[host] = answers[1:]
	}
	for address := range strings.FieldsSeq(answers[0]) {
		addresses = append(addresses, netip.MustParseAddr(address))
	}
	return addresses, nil
}

// Nothing is dialed here.
func TestOneChangeByTheAdministratorLiftsARefusal(t *testing.T) {
	for address, entry := range map[string]string{
		"http://jars.build.svc:8080/a.jar?token=hunter2": "http://jars.build.svc:8080",
		"https://me:hunter2@jars.build.svc/a.jar":        "https://jars.build.svc",
		"https://JARS.build.svc.cluster.local.:443/a":    "https://jars.build.svc.cluster.local",
		"https://jars/a.jar":                             "https://jars",
		"https://2130706433/a.jar":                       "https://2130706433",
		"https://app.localhost/a.jar":                    "https://app.localhost",
		"https://10.1.2.3:8443/a.jar":                    "https://10.1.2.3:8443",
		"https://[fd12::1]/a.jar":                        "https://[fd12::1]",
		"http://repo.example.com/a.jar":                  "http://repo.example.com",
	} {
		refused := Source{Address: address, Guard: guardAllowing()}.CheckOffline()
		want := fmt.Sprintf(
			"add %q to kubernetes.operator.user.artifacts.allowed-hosts in the chart value flink.defaultConfiguration",
			entry,
		)
		if refused == nil || !strings.Contains(refused.Remedy, want) || strings.Contains(refused.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", address, refused, want)
		}
		if refused := (Source{Address: address, Guard: guardAllowing(entry)}).CheckOffline(); refused != nil {
			t.Errorf("%s is still refused: %v", address, refused)
		}
	}
}

// Nothing is dialed here.
func TestAnAllowedHostAllowsNoOther(t *testing.T) {
	for _, address := range []string{
		"https://jars.kit.svc:8080", "http://jars.kit.svc", "http://jars.kit.svc:8081", "http://x.jars.kit.svc:8080",
		"http://jars.kit.svc:8080@other.kit.svc:8080", "http://jars.kit.svc.other.svc:8080", "http://jars.\u212ait.svc:8080",
	} {
		if (Source{Address: address, Guard: guardAllowing("http://jars.kit.svc:8080")}).CheckOffline() == nil {
			t.Errorf("%s is allowed", address)
		}
	}
}

// Nothing is dialed here.
func TestCheckResolvesTheHost(t *testing.T) {
	dns := fakeDNS{
		"public.example": {"203.0.113.7"}, "private.example": {"10.0.0.1 fd12::1"}, "mixed.example": {"10.0.0.1 203.0.113.7"},
		"jars.s3.us-east-1.amazonaws.com": {"10.0.0.2"},
	}
	guard := guardAllowing("https://listed.example")
	guard.Schemes = append(guard.Schemes, "s3")
	for address, want := range map[string]string{
		"": "allowed", "https://public.example/a": "allowed", "https://mixed.example/a": "allowed",
		"https://listed.example/a":  "allowed",
		"https://private.example/a": "refused", "http://public.example/a": "refused", "file:///a": "refused",
		"s3://jars/a":              "refused",
		"https://absent.example/a": "unknown",
	} {
		err, got := Source{Address: address, Guard: guard}.Check(t.Context(), dns), "allowed"
		if _, isRefused := errors.AsType[*PolicyError](err); isRefused {
			got = "refused"
		} else if err != nil {
			got = "unknown"
		}
		if got != want {
			t.Errorf("%q is %s (%v), want %s", address, got, err, want)
		}
	}
}

// Nothing is dialed here.
func TestAnAllowedNameCannotLeadToCloudMetadata(t *testing.T) {
	guard := guardAllowing("http://jars.team.svc")
	for address, want := range map[string]bool{
		"10.0.0.1": true, "fd12::1": true,
		"169.254.169.254": false, "::ffff:169.254.170.23": false, "64:ff9b::a9fe:a9fe": false, "fd00:ec2::254": false,
		"100.100.100.200": false,
	} {
		origin := guard.AllowedHosts[0]
		if err := guard.checkAddress(origin, origin.withPort(netip.MustParseAddr(address))); (err == nil) != want {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestHeadersAreSentOnlyToTheirOwnHost(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		if target := r.URL.Query().Get("to"); target != "" {
			http.Redirect(w, r, target, http.StatusFound)
			return
		}
		_, _ = fmt.Fprint(w, r.Header.Values("X-Key"), r.Header.Values("X-Job"), r.Referer())
	}
	a, b, bare := serve(t, echo).URL, serve(t, echo).URL, serve(t, echo).URL
	closed := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a host that is not allowed was asked") }).URL
	via := func(first, next string) string { return first + "?to=" + url.QueryEscape(next) }
	t.Setenv("JAR_TOKEN", "b\n")
	guard := guardAllowing(a, b, bare)
	guard.HostHeaders = HostHeaders{
		must(ParseHostHeader(a + "=X-Key:a=1")),
		must(ParseHostHeader(b + "=X-Key: ${env:JAR_TOKEN}")),
	}
	own := map[string]string{"X-Job": "${env:JAR_TOKEN}"}
	for _, c := range []struct {
		address string
		headers map[string]string
		want    string
	}{
		{a, nil, "[a=1] []"},
		{via(a, a), nil, "[a=1] []"},
		{via(a, b), nil, "[b] []"},
		{via(a, bare), nil, "[] []"},
		{via(a, via(bare, a)), nil, "[a=1] []"},
		{a, own, "[] [${env:JAR_TOKEN}]"},
		{via(bare, a), own, "[a=1] []"},
		{via(a, closed), nil, guard.checkOrigin(must(ParseOrigin(closed))).Error()},
	} {
		if got := contentOrError(guard.Open(t.Context(), c.address, c.headers)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.address, got, c.want)
		}
	}
	t.Setenv("JAR_TOKEN", "")
	if got := contentOrError(
		guard.Open(t.Context(), b, nil),
	); !strings.Contains(
		got,
		"JAR_TOKEN, which the operator does not have",
	) {
		t.Errorf("without the variable: got %q", got)
	}
}

func TestAddressIsCheckedAsItIsDialed(t *testing.T) {
	closed := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a private address was asked") })
	origin := Origin{Scheme: "https", Host: "was-public.example", Port: "443"}
	_, err := guardAllowing().dialer(origin).DialContext(t.Context(), "tcp", closed.Listener.Addr().String())
	if _, isRefused := errors.AsType[*PolicyError](err); !isRefused {
		t.Errorf("got %v", err)
	}
}
