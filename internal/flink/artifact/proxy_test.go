package artifact

import (
	"bufio"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// fakeProxy connects to nothing. It answers in each server's place, with what it was asked for.
func fakeProxy(t *testing.T) Proxy {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6aHVudGVyMg==" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		} else if r.Method != http.MethodConnect {
			_, _ = fmt.Fprint(w, "by name ", r.URL, " ", r.Header.Get("X-Key"))
			return
		}
		connection, _, _ := http.NewResponseController(w).Hijack()
		defer connection.Close()
		_, _ = fmt.Fprint(connection, "HTTP/1.1 200 OK\r\n\r\n")
		inner, err := http.ReadRequest(bufio.NewReader(connection))
		switch {
		case err != nil:
		case inner.URL.Query().Has("to"):
			_, _ = fmt.Fprintf(connection, "HTTP/1.1 302 Found\r\nLocation: %s\r\n\r\n", inner.URL.Query().Get("to"))
		default:
			_, _ = fmt.Fprintf(connection, "HTTP/1.1 200 OK\r\n\r\ntunnel to %s for %s%s.", r.Host, inner.Host,
				inner.Header.Get("Proxy-Authorization"))
		}
	})
	return Proxy{URL: must(ParseProxyURL(strings.Replace(server.URL, "://", "://me:hunter2@", 1)))}
}

func TestGuardAppliesBehindAProxy(t *testing.T) {
	guard := guardAllowing("http://listed.example")
	guard.Schemes, guard.Proxy = []string{"http"}, fakeProxy(t)
	guard.HostHeaders = HostHeaders{must(ParseHostHeader("http://listed.example=X-Key:key"))}
	for address, want := range map[string]string{
		"http://public.example/a":                         "tunnel to 203.0.113.7:80 for public.example.",
		"http://mixed.example:81/a":                       "tunnel to 203.0.113.8:81 for mixed.example:81.",
		"http://changing.example/a":                       "tunnel to 203.0.113.9:80 for changing.example.",
		"http://listed.example/a":                         "by name http://listed.example/a key",
		"http://private.example/a":                        "no public address",
		"http://10.0.0.1/a":                               "no public address",
		"http://changing.example/?to=/again":              "no public address",
		"http://public.example?to=http://private.example": "no public address",
		"http://public.example?to=http://jars.build.svc":  "no public address",
		"http://absent.example/a": `to have the proxy resolve the name, ` +
			`ask an administrator to add "http://absent.example"`,
	} {
		guard.resolver = fakeDNS{
			"public.example": {"203.0.113.7"}, "private.example": {"10.0.0.1"}, "10.0.0.1": {"10.0.0.1"},
			"mixed.example": {"10.0.0.1 203.0.113.8"}, "changing.example": {"203.0.113.9", "10.0.0.1"},
		}
		if got := contentOrError(guard.Open(t.Context(), address, nil)); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}

	guard.Proxy.URL.User = url.UserPassword("me", "wrong-password")
	if got := contentOrError(
		guard.Open(t.Context(), "http://public.example", nil),
	); !strings.Contains(got, "proxy answers 407") ||
		strings.Contains(got, "wrong-") {
		t.Errorf("with a wrong password: got %q", got)
	}
}

func TestWhichHostsBypassTheProxy(t *testing.T) {
	proxy := Proxy{URL: &url.URL{}, NoProxy: []string{"corp.example", ".lab.example", "10.1.2.3"}}
	for host, want := range map[string]bool{
		"jars.build.svc": true, "jars": true, "corp.example": true, "a.corp.example:8443": true, "a.lab.example": true,
		"10.1.2.3":        true,
		"notcorp.example": false, "corp.example.org": false, "10.1.2.30": false,
	} {
		if got := proxy.For(&url.URL{Scheme: "https", Host: host}) == nil; got != want {
			t.Errorf("%s: direct is %t", host, got)
		}
	}
}
