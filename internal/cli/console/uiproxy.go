package console

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/cli/jobview"
)

// keyParameter is the URL parameter that carries a proxy's key on the first request. Later requests use a cookie.
const keyParameter = "stoker-key"

// uiProxy is a read-only reverse proxy to the Spark UI or Flink UI of one job. The job's own code controls those pages,
// so each proxy has its own port, and therefore its own browser origin, and a key that grants access to nothing else.
type uiProxy struct {
	address  string
	key      string
	upstream http.Handler
}

// uiProxies holds the proxies that have been started.
type uiProxies struct {
	mutex sync.Mutex
	byJob map[types.UID]*uiProxy
}

// redirectToUI returns a handler that redirects the browser to the job's proxy. The proxies run until serverCtx ends.
func (c *Console) redirectToUI(serverCtx context.Context) jobHandler {
	return func(w http.ResponseWriter, r *http.Request, job *jobview.Job) {
		proxy, err := c.ensureUIProxy(serverCtx, job)
		if err != nil {
			c.renderError(w, r, http.StatusInternalServerError, err.Error())
			return
		}
		http.Redirect(w, r, "http://"+proxy.address+"/?"+keyParameter+"="+proxy.key, http.StatusSeeOther)
	}
}

// ensureUIProxy returns the job's proxy, and starts the proxy on first use.
func (c *Console) ensureUIProxy(ctx context.Context, job *jobview.Job) (*uiProxy, error) {
	c.uiProxies.mutex.Lock()
	defer c.uiProxies.mutex.Unlock()
	if proxy := c.uiProxies.byJob[job.Object.UID]; proxy != nil {
		return proxy, nil
	}

	listener, err := listenOnLoopback(ctx, 0)
	if err != nil {
		return nil, err
	}
	proxy := &uiProxy{address: listener.Addr().String(), key: rand.Text(), upstream: c.newReverseProxy(job)}
	c.uiProxies.byJob[job.Object.UID] = proxy
	go func() { _ = serveReadOnly(ctx, listener, proxy) }()
	return proxy, nil
}

// destructivePath matches the URLs at which Spark and Flink kill work on a mere GET request.
var destructivePath = regexp.MustCompile(`(?i)/(kill\w*|yarn-cancel|yarn-stop)([/;]|$)`)

// ServeHTTP exchanges the key for a cookie, and forwards the requests that carry the cookie and change nothing.
func (p *uiProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Browsers share cookies between the ports of a host, so the cookie's name includes the port.
	port := p.address[strings.LastIndex(p.address, ":")+1:]
	cookieName := keyParameter + "-" + port

	if equalsSecret(r.URL.Query().Get(keyParameter), p.key) {
		http.SetCookie(w, &http.Cookie{ //nolint:gosec // The cookie cannot be Secure, because loopback has no TLS.
			Name: cookieName, Value: p.key, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
		})
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	if cookie, err := r.Cookie(cookieName); err != nil || !equalsSecret(cookie.Value, p.key) {
		http.Error(w, "Open this from the job's page in the console.", http.StatusForbidden)
		return
	}

	// A service worker would outlive the proxy, and intercept the requests to whichever server gets the port next.
	installsServiceWorker := r.Header.Get("Service-Worker") != ""
	upgradesProtocol := r.Header.Get("Upgrade") != ""
	if destructivePath.MatchString(r.URL.Path) || installsServiceWorker || upgradesProtocol {
		http.Error(w, readOnlyMessage, http.StatusForbidden)
		return
	}
	p.upstream.ServeHTTP(w, r)
}

// newReverseProxy returns a proxy to the job's UI that passes no credentials in either direction. It looks up the pod
// for each new connection, so it keeps working after the job restarts.
func (c *Console) newReverseProxy(job *jobview.Job) http.Handler {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		mainPod := c.source().Detail(ctx, job).MainPod()
		if mainPod == nil || mainPod.UIPort() == 0 {
			return nil, errors.New("the job has no running pod")
		}
		return c.source().Dial(job.Namespace, mainPod.Name, mainPod.UIPort())
	}
	return &httputil.ReverseProxy{
		Transport: &http.Transport{DialContext: dial, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 6},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = r.In.Host
			r.Out.Header.Del("Cookie")
			r.Out.Header.Del("Authorization")
		},
		ModifyResponse: func(response *http.Response) error {
			response.Header.Del("Set-Cookie")
			// Like a service worker, a cached page would outlive the proxy.
			response.Header.Set("Cache-Control", "no-store")
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, "The job's UI does not answer: "+c.source().Explain(err).Error(), http.StatusBadGateway)
		},
	}
}
