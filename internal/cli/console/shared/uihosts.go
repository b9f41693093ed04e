package shared

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/gorilla/securecookie"

	"stoker.dev/stoker/internal/cli/console"
	"stoker.dev/stoker/internal/cli/console/signin"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/rbac"
)

const (
	// enterPath is the only path of a UI's host that the job does not serve.
	enterPath = "/.stoker/enter"
	uiCookie  = signin.CookiePrefix + "ui-"
	// ticketLifetime is how long a browser may take to follow the redirect to a UI's host.
	ticketLifetime = 30 * time.Second
	maxOpenUIs     = 2000
	keyBytes       = 32
)

// uiHosts serves each job's UI on a host of its own, whose first label has the job's UID.
//
// The console's cookie never reaches those hosts. The console redirects a viewer there with a ticket that works once.
// The host exchanges the ticket for a cookie that is worth nothing on any other host, and that ends with the session.
type uiHosts struct {
	server *Server
	// hostSuffix is what follows the label: a dot, the domain and any port.
	hostSuffix string
	// byLabel holds the UIs that someone has opened from the console.
	byLabel *boundedMap[*jobUI]
	tickets *boundedMap[ticket]
	cookies *securecookie.SecureCookie
}

type jobUI struct {
	job   *jobview.Job
	proxy http.Handler
}

type ticket struct {
	label, session, next string
	issued               time.Time
}

func newUIHosts(server *Server) *uiHosts {
	suffix := "." + server.UIDomain
	if port := server.SignIn.URL.Port(); port != "" {
		suffix += ":" + port
	}
	return &uiHosts{
		server:     server,
		hostSuffix: suffix,
		byLabel:    newBoundedMap[*jobUI](maxOpenUIs),
		tickets:    newBoundedMap[ticket](maxTrackedClients),
		cookies:    securecookie.New(securecookie.GenerateRandomKey(keyBytes), securecookie.GenerateRandomKey(keyBytes)),
	}
}

// authorize returns an error unless the viewer may see a job's UI. A UI shows as much as the job's pods and logs do.
func (u *uiHosts) authorize(ctx context.Context, job *jobview.Job) error {
	return requireAll(ctx, u.server.Authorizer, uiActions(job)...)
}

func uiActions(job *jobview.Job) []rbac.Action {
	getJob := rbac.Action{
		Namespace: job.Namespace, Verb: "get", Group: job.Descriptor.Group, Resource: job.Descriptor.Plural, Name: job.Name,
	}
	return []rbac.Action{
		getJob,
		{Namespace: job.Namespace, Verb: "list", Resource: "pods"},
		{Namespace: job.Namespace, Verb: "get", Resource: "pods/log"},
	}
}

// open redirects the browser from the console to a job's UI.
func (u *uiHosts) open(w http.ResponseWriter, r *http.Request, job *jobview.Job) {
	next, err := signin.NextPath(r)
	if err != nil {
		u.server.refuse(w, r, http.StatusBadRequest, err)
		return
	}
	label, err := u.register(r.Context(), job)
	if err != nil {
		u.server.pages.RenderError(w, r, console.StatusOf(err), err.Error())
		return
	}

	target := u.server.SignIn.URL.Scheme + "://" + label + u.hostSuffix
	if session := signin.FromContext(r.Context()).Session; session != "" {
		id := rand.Text()
		u.tickets.getOrAdd(id, func() ticket { return ticket{label, session, next, u.server.SignIn.Clock.Now()} })
		next = enterPath + "?ticket=" + id
	}
	http.Redirect(w, r, target+next, http.StatusSeeOther) //nolint:gosec // NextPath has checked the path.
}

// register makes a job's UI available under a label, if the viewer may see the UI.
func (u *uiHosts) register(ctx context.Context, job *jobview.Job) (label string, err error) {
	if job, err = ownerOfPods(ctx, u.server.Source, job); err != nil {
		return "", err
	}
	if err := u.authorize(ctx, job); err != nil {
		return "", err
	}
	proxy, err := u.server.pages.NewUIProxy(job)
	if err != nil {
		return "", err
	}
	label = string(job.Object.UID)
	if job.IsFromHistory() {
		label = "run-" + label
	}
	u.byLabel.getOrAdd(label, func() *jobUI { return &jobUI{job, proxy} })
	return label, nil
}

// serve handles a request to the host with that label.
func (u *uiHosts) serve(w http.ResponseWriter, r *http.Request, label string) {
	if r.URL.Path == enterPath {
		u.enter(w, r, label)
		return
	}
	ui, isOpen := u.byLabel.get(label)
	viewer, err := u.identify(r, label)
	if err != nil || !isOpen {
		u.redirectOrRefuse(w, r, ui, err)
		return
	}
	u.server.serveViewer(w, r, viewer, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := u.authorize(r.Context(), ui.job); err != nil {
			u.server.refuse(w, r, console.StatusOf(err), err)
			return
		}
		ui.proxy.ServeHTTP(w, r)
	}))
}

// enter exchanges a ticket for the host's cookie.
func (u *uiHosts) enter(w http.ResponseWriter, r *http.Request, label string) {
	given, isKnown := u.tickets.take(r.URL.Query().Get("ticket"))
	// The cookie's name is part of what is signed, so the value is worth nothing on the host of another job.
	value, err := u.cookies.Encode(uiCookie+label, given.session)
	if err != nil || !isKnown || given.label != label || u.server.SignIn.Clock.Since(given.issued) > ticketLifetime {
		u.server.refuse(w, r, http.StatusUnauthorized, errors.New("the ticket is unknown, used or expired"))
		return
	}
	http.SetCookie(w, signin.NewCookie(uiCookie+label, value, u.server.SignIn.Lifetime))
	http.Redirect(w, r, given.next, http.StatusSeeOther)
}

func (u *uiHosts) identify(r *http.Request, label string) (*signin.Viewer, error) {
	if u.server.SignIn.Method == signin.ByProxy {
		return u.server.signIn.Identify(r)
	}
	cookie, err := r.Cookie(uiCookie + label)
	if err != nil {
		return nil, signin.ErrNoCredentials
	}
	var session string
	if u.cookies.Decode(cookie.Name, cookie.Value, &session) != nil {
		return nil, errors.New("the cookie is not valid")
	}
	return u.server.signIn.ViewerOfSession(r.Context(), session)
}

// redirectOrRefuse responds to a request without a viewer, or for a UI that nobody has opened. A link to a page of an
// open UI leads through the console's sign-in, and back to the same page.
func (u *uiHosts) redirectOrRefuse(w http.ResponseWriter, r *http.Request, ui *jobUI, err error) {
	isLink := r.Header.Get("Sec-Fetch-Mode") == "navigate"
	switch {
	case !u.server.allowAnonymous(w, r):
	case ui != nil && isLink && u.server.SignIn.Method != signin.ByProxy:
		if !errors.Is(err, signin.ErrNoCredentials) {
			u.server.SignIn.Log.Info("Refused a request", "because", err.Error(), "host", r.Host)
		}
		query := url.Values{"next": {r.URL.RequestURI()}}.Encode()
		//nolint:gosec // The target is the console, and only its query comes from the request.
		http.Redirect(w, r, u.server.SignIn.URL.String()+"/"+console.JobPath(ui.job)+"/ui?"+query, http.StatusSeeOther)
	default:
		advice := errors.New("open the UI from the job's page at " + u.server.SignIn.URL.String())
		u.server.refuse(w, r, http.StatusUnauthorized, errors.Join(err, advice))
	}
}
