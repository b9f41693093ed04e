// Package shared serves the console in the cluster, to everyone who signs in. The server reads with its own
// ServiceAccount, after asking the API server whether the viewer may read the same.
package shared

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"time"

	"stoker.dev/stoker/internal/cli/console"
	"stoker.dev/stoker/internal/cli/console/signin"
	"stoker.dev/stoker/internal/kube/accessreview"
)

// Options configures the shared console.
type Options struct {
	SignIn signin.Options
	// Cluster is the name that the pages show for the cluster.
	Cluster string
	// UIDomain has a subdomain for the UI of each job. It has no port, because the UIs have the console's.
	UIDomain string

	// Jobs holds all jobs. Source must read with the permissions of the viewer in each call's context.
	Jobs       *console.JobStore
	Source     console.Source
	Authorizer *accessreview.Authorizer
}

// Server is the shared console.
type Server struct {
	Options
	pages  *console.Console
	signIn *signin.Authenticator
	uis    *uiHosts
	limits *limits
	routes *http.ServeMux
}

// New returns the shared console.
func New(options Options) *Server {
	now := options.SignIn.Clock
	s := &Server{Options: options, limits: newLimits(now), routes: http.NewServeMux()}
	s.uis = newUIHosts(s)
	s.pages = &console.Console{
		Jobs:    options.Jobs,
		Source:  func() console.Source { return options.Source },
		Viewers: newViewers(options.Authorizer, now),
		OpenUI:  s.uis.open,
		Cluster: options.Cluster,
		Root:    "/",
		Now:     now.Now,
	}
	s.signIn = signin.New(options.SignIn, s.pages)

	public, private := s.RouteTable()
	for pattern, handler := range public {
		s.routes.Handle(pattern, s.limitAnonymous(handler))
	}
	for pattern, handler := range private {
		s.routes.Handle(pattern, s.requireViewer(s.limits.limitPages(handler)))
	}
	return s
}

// RouteTable returns the routes of the console's own host: those that anyone may call, and those that need a viewer.
func (s *Server) RouteTable() (public, private map[string]http.HandlerFunc) {
	private = s.pages.Routes()
	public = map[string]http.HandlerFunc{console.AssetsRoute: private[console.AssetsRoute]}
	delete(private, console.AssetsRoute)
	maps.Copy(public, s.signIn.Routes())
	private["GET /"] = func(w http.ResponseWriter, r *http.Request) {
		s.pages.RenderError(w, r, http.StatusNotFound, "The console has no such page.")
	}
	return public, private
}

// ServeHTTP serves the console's own host, and the hosts of the jobs' UIs.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status, err := checkRequest(r); err != nil {
		s.refuse(w, r, status, err)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)

	host := strings.ToLower(r.Host)
	switch label, isUI := strings.CutSuffix(host, s.uis.hostSuffix); {
	case host == s.SignIn.URL.Host:
		// The redirects after the sign-in form may end at a UI.
		console.SetSecurityHeaders(w.Header(), s.SignIn.URL.Scheme+"://*"+s.uis.hostSuffix)
		s.routes.ServeHTTP(w, r)
	case isUI:
		s.uis.serve(w, r, label)
	case r.URL.Path == "/healthz":
		// A load balancer checks the serving port, and names the pod's address as the host.
		w.WriteHeader(http.StatusOK)
	default:
		s.refuse(w, r, http.StatusMisdirectedRequest, errors.New("the console's address is "+s.SignIn.URL.String()))
	}
}

// refuse logs why a request is refused, and responds with that reason.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, status int, reason error) {
	if s.limits.mayLog() {
		const maxLogged = 200
		s.SignIn.Log.Info("Refused a request", "because", reason.Error(), "remoteAddress", r.RemoteAddr,
			"host", r.Host[:min(len(r.Host), maxLogged)], "path", r.URL.Path[:min(len(r.URL.Path), maxLogged)])
	}
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	http.Error(w, "Refused: "+reason.Error()+".", status)
}

// limitAnonymous limits the rate of the requests that need no viewer.
func (s *Server) limitAnonymous(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The assets are in memory, and every page of a signed-in viewer needs them.
		if r.Pattern == console.AssetsRoute || s.allowAnonymous(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) allowAnonymous(w http.ResponseWriter, r *http.Request) bool {
	isAllowed := s.limits.allowAnonymous(r)
	if !isAllowed {
		s.refuse(w, r, http.StatusTooManyRequests, errTooManyRequests)
	}
	return isAllowed
}

// requireViewer passes on only the requests of a viewer who has signed in.
func (s *Server) requireViewer(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Each unknown bearer token costs the API server a review.
		if r.Header.Get("Authorization") != "" && s.SignIn.Method == signin.ByToken && s.limits.isAnonymousAtLimit(r) {
			s.refuse(w, r, http.StatusTooManyRequests, errTooManyRequests)
			return
		}
		viewer, err := s.signIn.Identify(r)
		if err == nil {
			s.serveViewer(w, r, viewer, next)
		} else if s.allowAnonymous(w, r) {
			s.signIn.AskToSignIn(w, r, err)
		}
	})
}

// requestTimeout ends a download, or a response of a UI, that never finishes.
const requestTimeout = 5 * time.Minute

// serveViewer passes on a request with its viewer in the context, within the viewer's limits.
func (s *Server) serveViewer(w http.ResponseWriter, r *http.Request, viewer *signin.Viewer, next http.Handler) {
	release, isAllowed := s.limits.admitViewer(viewer.Name)
	if !isAllowed {
		s.refuse(w, r, http.StatusTooManyRequests, errTooManyRequests)
		return
	}
	defer release()
	// Only a test's recorder cannot set a deadline.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(requestTimeout))
	ctx, cancel := context.WithTimeout(signin.NewContext(r.Context(), viewer), requestTimeout)
	defer cancel()
	next.ServeHTTP(w, r.WithContext(ctx))
}
