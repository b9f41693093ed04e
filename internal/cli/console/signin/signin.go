// Package signin finds out who a viewer of the shared console is: by OpenID Connect, by a Kubernetes token, or by the
// headers of a trusted proxy. It decides nothing about what the viewer may see.
package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/go-logr/logr"
	"k8s.io/utils/clock"

	"stoker.dev/stoker/internal/cli/console"
	"stoker.dev/stoker/internal/kube/accessreview"
)

// Method is a way to sign in.
type Method string

// The methods.
const (
	ByToken Method = "token"
	ByOIDC  Method = "oidc"
	ByProxy Method = "proxy"
)

// The paths of the routes.
const (
	pathSignIn   = "/sign-in"
	pathStart    = "/sign-in/start"
	pathCallback = "/sign-in/callback"
	pathSignOut  = "/sign-out"
)

// Options configures the sign-in.
type Options struct {
	Method Method
	// URL is the address at which browsers reach the console.
	URL *url.URL
	// Lifetime is how long a session lasts.
	Lifetime time.Duration
	// UsernamePrefix and GroupsPrefix go before the names that come from an identity provider or a proxy, so that those
	// names cannot be mistaken for the cluster's own.
	UsernamePrefix, GroupsPrefix string
	// Secret is the OIDC client's secret, or the secret by which a proxy proves that a request has passed it.
	Secret string
	OIDC   OIDCOptions
	Proxy  ProxyOptions

	ReviewToken TokenReviewer
	Clock       clock.PassiveClock
	Log         logr.Logger
}

// Viewer is someone who has signed in.
type Viewer struct {
	accessreview.User
	// Session is the secret token of the viewer's session. It is empty if each request identifies the viewer anew.
	Session string
}

type viewerKey struct{}

// NewContext returns a context that carries a viewer.
func NewContext(ctx context.Context, viewer *Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

// FromContext returns the viewer that a context carries, or nil.
func FromContext(ctx context.Context) *Viewer {
	viewer, _ := ctx.Value(viewerKey{}).(*Viewer)
	return viewer
}

var (
	// ErrNoCredentials means that a request does not even try to identify a viewer.
	ErrNoCredentials = errors.New("the request has no credentials")
	// ErrUnavailable is wrapped by the error for a service that does not answer, and so has not judged the credentials.
	ErrUnavailable = errors.New("does not answer")
)

// Authenticator signs viewers in, and recognizes their requests.
type Authenticator struct {
	Options
	pages    *console.Console
	sessions *sessions
	tokens   *tokenCache
	provider *provider
}

// New returns an Authenticator that shows its pages through a console.
func New(options Options, pages *console.Console) *Authenticator {
	return &Authenticator{
		Options:  options,
		pages:    pages,
		sessions: newSessions(options.Lifetime, options.Clock),
		tokens:   newTokenCache(options.ReviewToken, options.Clock),
		provider: newProvider(&options),
	}
}

// Routes returns the handlers by their patterns. None needs a viewer, and none shows anything of the cluster.
func (a *Authenticator) Routes() map[string]http.HandlerFunc {
	if a.Method == ByProxy {
		return nil
	}
	routes := map[string]http.HandlerFunc{
		"GET " + pathSignIn:   func(w http.ResponseWriter, r *http.Request) { a.showPage(w, r, http.StatusOK, "/", "") },
		"POST " + pathSignOut: a.signOut,
	}
	if a.Method == ByToken {
		routes["POST "+pathSignIn] = a.signInWithToken
	} else {
		routes["GET "+pathStart], routes["GET "+pathCallback] = a.startOIDC, a.finishOIDC
	}
	return routes
}

// Identify returns the viewer who has sent a request.
func (a *Authenticator) Identify(r *http.Request) (*Viewer, error) {
	if a.Method == ByProxy {
		return a.identifyByProxy(r)
	}
	if token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); isBearer && a.Method == ByToken {
		user, err := a.tokens.review(r.Context(), token)
		if err != nil {
			return nil, err
		}
		return &Viewer{User: user}, nil
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return nil, ErrNoCredentials
	}
	return a.ViewerOfSession(r.Context(), cookie.Value)
}

// ViewerOfSession returns the viewer of a session that is still valid.
func (a *Authenticator) ViewerOfSession(ctx context.Context, id string) (*Viewer, error) {
	found, err := a.sessions.find(ctx, id)
	if err == nil && found.KubernetesToken != "" {
		// The session ends when the token expires or is revoked.
		found.User, err = a.tokens.review(ctx, found.KubernetesToken)
	}
	if err != nil {
		return nil, err
	}
	return &Viewer{User: found.User, Session: id}, nil
}

// AskToSignIn responds to a request for which Identify has returned an error.
func (a *Authenticator) AskToSignIn(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, ErrNoCredentials) && a.Method != ByProxy {
		a.showPage(w, r, http.StatusUnauthorized, r.URL.RequestURI(), "")
		return
	}
	a.refuse(w, r, r.URL.RequestURI(), err)
}

// refuse logs why credentials are refused, and shows the sign-in page with that reason.
func (a *Authenticator) refuse(w http.ResponseWriter, r *http.Request, next string, err error) {
	a.Log.Info("Refused a sign-in", "because", err.Error(), "path", r.URL.Path, "remoteAddress", r.RemoteAddr)
	status := http.StatusUnauthorized
	if errors.Is(err, ErrUnavailable) {
		status = http.StatusServiceUnavailable
	}
	// What follows a colon is for the log, because it may name an address inside the cluster.
	reason, _, _ := strings.Cut(err.Error(), ": ")
	a.showPage(w, r, status, next, "You are not signed in, because "+reason+".")
}

func (a *Authenticator) showPage(w http.ResponseWriter, r *http.Request, status int, next, problem string) {
	view := console.SignInView{Problem: problem, AsksForToken: a.Method == ByToken}
	query := "?" + url.Values{"next": {next}}.Encode()
	switch a.Method {
	case ByToken:
		view.Action = pathSignIn + query
	case ByOIDC:
		view.Action = pathStart + query
	default:
	}
	a.pages.RenderSignIn(w, r, status, view)
}

// startSession signs a viewer in, and sends the browser on to a path of the console.
func (a *Authenticator) startSession(w http.ResponseWriter, r *http.Request, started session, next string) {
	a.endSession(r)
	id, err := a.sessions.start(r.Context(), started)
	if err != nil {
		a.refuse(w, r, next, err)
		return
	}
	a.Log.Info("Signed in", "user", started.User.Name, "groups", len(started.User.Groups))
	http.SetCookie(w, NewCookie(sessionCookie, id, a.Lifetime))
	http.Redirect(w, r, next, http.StatusSeeOther) //nolint:gosec // NextPath has checked the path.
}

func (a *Authenticator) endSession(r *http.Request) {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		a.sessions.end(r.Context(), cookie.Value)
	}
}

func (a *Authenticator) signOut(w http.ResponseWriter, r *http.Request) {
	a.endSession(r)
	http.SetCookie(w, NewCookie(sessionCookie, "", -time.Second))
	http.Redirect(w, r, pathSignIn, http.StatusSeeOther)
}

// ErrForeignTarget refuses a redirect to another site.
var ErrForeignTarget = errors.New("the link leads away from the console")

// NextPath returns the URL parameter next, which must be a path of the same origin. By default it is the root.
func NextPath(r *http.Request) (string, error) {
	next := r.URL.Query().Get("next")
	if next == "" {
		return "/", nil
	}
	// Browsers read a backslash as a slash, and drop tabs and line breaks.
	isSuspect := func(c rune) bool { return c == '\\' || unicode.IsControl(c) }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, isSuspect) {
		return "/", ErrForeignTarget
	}
	return next, nil
}

// systemPrefix starts the names that Kubernetes reserves, such as system:masters.
const systemPrefix = "system:"

// externalUser returns the user for names that come from an identity provider or a proxy.
func (o *Options) externalUser(name string, groups []string) (accessreview.User, error) {
	if strings.TrimSpace(name) == "" {
		return accessreview.User{}, errors.New("the identity has no user name")
	}
	user := accessreview.User{Name: o.UsernamePrefix + name}
	names := []string{name, user.Name}
	for _, group := range groups {
		if group = strings.TrimSpace(group); group != "" {
			user.Groups = append(user.Groups, o.GroupsPrefix+group)
			names = append(names, group, o.GroupsPrefix+group)
		}
	}
	for _, name := range names {
		if strings.HasPrefix(strings.TrimSpace(name), systemPrefix) {
			return accessreview.User{}, fmt.Errorf("the identity has a name that Kubernetes reserves: %q", name)
		}
	}
	return user, nil
}
