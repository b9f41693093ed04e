package console

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

const readOnlyMessage = "The console changes nothing."

// securityHeaders go on every response of the console.
var securityHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; " +
		"img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	// A referrer would reveal the token in the URL.
	"Referrer-Policy":              "no-referrer",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Cache-Control":                "no-store",
}

func listenOnLoopback(ctx context.Context, port uint16) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
}

// serveReadOnly serves GET and HEAD requests until the context ends. A request's Host must be the listener's own
// address, which defeats DNS rebinding: a site that points its name at the loopback address gets nothing.
func serveReadOnly(ctx context.Context, listener net.Listener, handler http.Handler) error {
	checkRequest := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host != listener.Addr().String():
			http.Error(w, "Open the address that stoker console has printed.", http.StatusMisdirectedRequest)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			http.Error(w, readOnlyMessage, http.StatusMethodNotAllowed)
		default:
			handler.ServeHTTP(w, r)
		}
	}
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(checkRequest)}
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// requireToken sets the security headers, and rejects a request whose path does not start with the console's token.
func (c *Console) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		token, _, hasPath := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if !hasPath || !equalsSecret(token, c.token) {
			http.Error(w, "Open the whole address that stoker console has printed. It is new each time.",
				http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// equalsSecret compares in constant time.
func equalsSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
