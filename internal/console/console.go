// Package console serves read-only pages about jobs, on loopback, with the permissions of whoever has started it.
package console

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/inspect"
	"stoker.dev/stoker/internal/view"
	"stoker.dev/stoker/internal/why"
)

// Source is what the console asks of a cluster about one job. Nothing in it writes.
type Source interface {
	Get(ctx context.Context, kind *dialect.Kind, namespace, name string) (*view.Job, error)
	Detail(ctx context.Context, job *view.Job) *view.Detail
	Facts(ctx context.Context, job *view.Job) *why.Facts
	Grants(ctx context.Context, facts *why.Facts) ([]inspect.Grant, error)
	Logs(ctx context.Context, job *view.Job, query inspect.LogQuery, emit inspect.Emit) (note string, err error)
	Dial(namespace, pod string, port int32) (net.Conn, error)
	Explain(err error) error
}

// Console is one server.
type Console struct {
	*Board
	source Source
	// cluster and namespace say what it shows. An empty namespace means all.
	cluster, namespace string
	listener           net.Listener
	// token starts every path. A cookie would be sent to every other port of the host too, and so to each job's own UI.
	token string
	doors doors
	now   func() time.Time
}

//go:embed assets pages
var files embed.FS

// Listen takes a port of loopback, or with zero any.
func Listen(ctx context.Context, source Source, cluster, namespace string, port uint16) (*Console, error) {
	listener, err := listen(ctx, port)
	return &Console{Board: newBoard(), source: source, cluster: cluster, namespace: namespace, listener: listener, token: rand.Text(), now: time.Now}, err
}

func listen(ctx context.Context, port uint16) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
}

// URL returns the address to open. Whoever has it sees what the user may.
func (c *Console) URL() string { return "http://" + c.listener.Addr().String() + c.root() }

func (c *Console) root() string { return "/" + c.token + "/" }

// Serve serves until the context ends.
func (c *Console) Serve(ctx context.Context) error {
	const job = "GET /jobs/{kind}/{namespace}/{name}"
	routes := http.NewServeMux()
	routes.Handle("GET /assets/", http.FileServerFS(files))
	routes.HandleFunc("GET /{$}", c.serveList("list"))
	routes.HandleFunc("GET /rows", c.serveList("rows"))
	routes.HandleFunc(job, c.withJob(c.serveJob("job")))
	routes.HandleFunc(job+"/story", c.withJob(c.serveJob("story")))
	routes.HandleFunc(job+"/log", c.withJob(c.serveLog))
	routes.HandleFunc(job+"/permissions", c.withJob(c.servePermissions))
	routes.HandleFunc(job+"/ui", c.withJob(func(w http.ResponseWriter, r *http.Request, job *view.Job) { c.serveDoor(ctx, w, r, job) }))
	return serve(ctx, c.listener, c.guard(http.StripPrefix("/"+c.token, routes)))
}

// serve answers only to the listener's own address, so a site whose name has been pointed at loopback gets nothing.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host != listener.Addr().String():
			http.Error(w, "Open the address that stoker console has printed.", http.StatusMisdirectedRequest)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			http.Error(w, readOnly, http.StatusMethodNotAllowed)
		default:
			handler.ServeHTTP(w, r)
		}
	})}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

const readOnly = "The console changes nothing."

func isSame(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	// The address holds the token.
	"Referrer-Policy":              "no-referrer",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"Cache-Control":                "no-store",
}

func (c *Console) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		if token, _, hasPath := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); !hasPath || !isSame(token, c.token) {
			http.Error(w, "Open the whole address that stoker console has printed. It is new each time.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
