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

	"stoker.dev/stoker/internal/view"
)

// A door leads to one job's own UI. Those pages are the job's code, so each has a port, and thus an origin, of its own,
// and a key that opens nothing else.
type door struct {
	address, key string
	proxy        http.Handler
}

type doors struct {
	mutex sync.Mutex
	open  map[types.UID]*door
}

const keyParameter = "stoker-key"

// serveDoor takes the console's context, since the door outlives the request.
func (c *Console) serveDoor(ctx context.Context, w http.ResponseWriter, r *http.Request, job *view.Job) {
	c.doors.mutex.Lock()
	defer c.doors.mutex.Unlock()
	d := c.doors.open[job.Object.UID]
	if d == nil {
		listener, err := listen(ctx, 0)
		if err != nil {
			c.fail(w, r, http.StatusInternalServerError, err.Error())
			return
		}
		if d = (&door{listener.Addr().String(), rand.Text(), c.proxyTo(job)}); c.doors.open == nil {
			c.doors.open = map[types.UID]*door{}
		}
		c.doors.open[job.Object.UID] = d
		go func() { _ = serve(ctx, listener, d) }()
	}
	http.Redirect(w, r, "http://"+d.address+"/?"+keyParameter+"="+d.key, http.StatusSeeOther)
}

// stops matches where Spark and Flink end work on a GET.
var stops = regexp.MustCompile(`(?i)/(kill\w*|yarn-cancel|yarn-stop)([/;]|$)`)

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A browser keeps cookies by host, and not by port.
	name := keyParameter + "-" + d.address[strings.LastIndex(d.address, ":")+1:]
	switch cookie, err := r.Cookie(name); {
	case isSame(r.URL.Query().Get(keyParameter), d.key):
		http.SetCookie(w, &http.Cookie{Name: name, Value: d.key, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode}) //nolint:gosec // Loopback has no TLS.
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case err != nil || !isSame(cookie.Value, d.key):
		http.Error(w, "Open this from the job's page in the console.", http.StatusForbidden)
	// A service worker would outlive the door, and answer for whatever gets its port next.
	case stops.MatchString(r.URL.Path), r.Header.Get("Service-Worker") != "", r.Header.Get("Upgrade") != "":
		http.Error(w, readOnly, http.StatusForbidden)
	default:
		d.proxy.ServeHTTP(w, r)
	}
}

// proxyTo finds the pod for each connection, so it follows a job through its restarts.
func (c *Console) proxyTo(job *view.Job) http.Handler {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		lead := c.source.Detail(ctx, job).Lead()
		if lead == nil || lead.UIPort() == 0 {
			return nil, errors.New("it has no pod that runs")
		}
		return c.source.Dial(job.Namespace, lead.Name, lead.UIPort())
	}
	return &httputil.ReverseProxy{
		Transport: &http.Transport{DialContext: dial, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: 6},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", r.In.Host
			r.Out.Header.Del("Cookie")
			r.Out.Header.Del("Authorization")
		},
		ModifyResponse: func(response *http.Response) error {
			response.Header.Del("Set-Cookie")
			// What is cached would outlive the door too.
			response.Header.Set("Cache-Control", "no-store")
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, "The job's UI does not answer: "+c.source.Explain(err).Error(), http.StatusBadGateway)
		},
	}
}
