package shared

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/internal/cli/console/signin"
	h "stoker.dev/stoker/test/harness"
)

var fillPattern = strings.NewReplacer("{kind}", "sparkapplication.sparkoperator.k8s.io", "{namespace}", "north",
	"{name}", "etl", "{id}", "run-uid", "{$}", "")

func TestEveryRouteChecksItsViewer(t *testing.T) {
	f := newFixture(t)
	public, needingViewer := f.RouteTable()
	h.Expect(t, "the routes that anyone may call", fmt.Sprint(slices.Sorted(maps.Keys(public))),
		"[GET /assets/ GET /sign-in POST /sign-in POST /sign-out]")

	nobody, forger, badToken := f.newBrowser(), f.newBrowser(), f.newBrowser()
	forger.headers.Set("Cookie", signin.CookiePrefix+"session=made-up")
	badToken.headers.Set("Authorization", "Bearer made-up")
	signedOut := f.signIn("owners-token")
	replayer := signedOut.withCookies(origin)
	signedOut.send(http.MethodPost, "/sign-out", nil)
	owner, stranger := f.signIn("owners-token"), f.signIn("strangers-token")

	// These show the owner nothing with the private word.
	plain := []string{
		"GET /", "GET /runs/{namespace}/{id}/log/download", "GET /runs/{namespace}/{id}/ui",
		"GET /jobs/{kind}/{namespace}/{name}/permissions", "GET /runs/{namespace}/{id}/log",
		"GET /jobs/{kind}/{namespace}/{name}/advice", "GET /runs/{namespace}/{id}/advice",
	}
	for pattern := range needingViewer {
		f.clock.Step(time.Second)
		method, path, _ := strings.Cut(fillPattern.Replace(pattern), " ")
		path += map[string]string{"GET /": "absent", "GET /usage": "?by=job"}[pattern]

		nobody.expect(nobody.send(method, path, nil), http.StatusUnauthorized, "Sign in")
		for _, b := range []*browser{forger, badToken, replayer} {
			b.expect(b.send(method, path, nil), http.StatusUnauthorized, "You are not signed in")
			f.expectLogged("Refused a sign-in")
		}

		got := stranger.send(method, path, nil)
		isAboutOneJob := strings.Contains(pattern, "{namespace}")
		if strings.Contains(got.body, private) || isAboutOneJob && !slices.Contains([]int{403, 404}, got.status) {
			t.Errorf("%s gives a user without rights %s", pattern, got)
		}
		// Without this, the checks above would pass on a console that shows nothing to anyone.
		if got := owner.send(method, path, nil); !strings.Contains(got.body, private) && !slices.Contains(plain, pattern) {
			t.Errorf("%s gives the owner only %s", pattern, got)
		}
	}
}

func TestLogsAndUIsNeedTheirOwnPermission(t *testing.T) {
	f := newFixture(t)
	f.rbac.withheld = "pods/log"
	b := f.signIn("owners-token")
	b.expect(b.get(jobPage), http.StatusOK, "etl-driver")
	log := b.get(jobPage + "/log")
	b.expect(log, http.StatusOK, "cannot get pods/log")
	h.Expect(t, "the log is shown", strings.Contains(log.body, private), false)
	for _, path := range []string{
		jobPage + "/log/download", jobPage + "/ui", "/runs/north/run-uid/ui", "/runs/north/run-uid/log/download",
	} {
		b.expect(b.get(path), http.StatusForbidden, "cannot get pods/log")
	}
}

const uiOrigin = "https://job-uid.ui.example.com"

func TestARevokedPermissionEndsWithinAMinute(t *testing.T) {
	for name, pause := range map[string]time.Duration{"an open page": 2 * time.Second, "an idle page": 50 * time.Second} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			b := f.signIn("owners-token")
			b.expect(b.get(jobPage+"/ui"), http.StatusOK, private)
			b.expect(b.get("/rows"), http.StatusOK, private)

			f.rbac.change(func() { delete(f.rbac.namespaces, "owner") })
			var rows answer
			for range 50 * time.Second / pause {
				f.clock.Step(pause)
				rows = b.get("/rows")
			}
			b.expect(rows, http.StatusOK, "no jobs that owner may list")
			b.expect(b.get(jobPage+"/overview"), http.StatusForbidden)
			b.expect(b.get(uiOrigin+"/jobs/"), http.StatusForbidden)
		})
	}
}

func TestASessionEndsWithItsLifetimeAndItsToken(t *testing.T) {
	f := newFixture(t)
	expiring, revoked := f.signIn("owners-token"), f.signIn(" \"Bearer strangers-\r\ntoken\"\n")
	delete(f.tokens, "strangers-token")
	f.clock.Step(21 * time.Second)
	revoked.expect(revoked.get("/"), http.StatusUnauthorized, "does not accept the token")
	expiring.expect(expiring.get("/"), http.StatusOK)
	f.clock.Step(time.Hour)
	expiring.expect(expiring.get("/"), http.StatusUnauthorized, "the session has expired")

	b := f.newBrowser()
	for _, token := range []string{"", "made-up", "nameless-token"} {
		b.expect(b.send(http.MethodPost, "/sign-in", url.Values{"token": {token}}), http.StatusUnauthorized)
		f.expectLogged("does not accept the token")
	}
}

func TestAJobsUIHasItsOwnOriginAndGetsNoCredentials(t *testing.T) {
	f := newFixture(t)
	b := f.signIn("owners-token")
	b.headers.Set("X-Auth-Request-Access-Token", "secret")
	page := b.get(jobPage + "/ui")
	b.expect(page, http.StatusOK, "UI at job-uid.ui.example.com/jobs/ got map[Accept-Encoding:[gzip]]")
	ticket := b.visited[len(b.visited)-3]
	h.Expect(t, "the page's address", b.visited[len(b.visited)-1], uiOrigin+"/jobs/")
	for _, header := range []string{"Set-Cookie", "Clear-Site-Data", "Access-Control-Allow-Origin"} {
		h.Expect(t, header, page.header.Get(header), "")
	}
	b.expect(b.get(uiOrigin+"/jobs/job/kill/?id=1"), http.StatusForbidden)
	b.expect(b.send(http.MethodPost, uiOrigin+"/jars/upload", nil), http.StatusForbidden)

	other := f.newBrowser()
	other.expect(other.get(ticket), http.StatusUnauthorized, "the ticket is unknown, used or expired")
	other.expect(other.get(uiOrigin+"/jobs/"), http.StatusUnauthorized)

	// The UI's cookie opens neither the console nor another UI.
	b.get("/runs/north/run-uid/ui")
	thief := b.withCookies(uiOrigin)
	thief.expect(thief.get(uiOrigin+"/jobs/"), http.StatusOK)
	thief.expect(thief.get("/"), http.StatusUnauthorized)
	thief.headers.Set("Cookie", strings.Replace(thief.headers.Get("Cookie"), "job-uid", "run-run-uid", 1))
	thief.expect(thief.get("https://run-run-uid.ui.example.com/"), http.StatusUnauthorized, "the cookie is not valid")

	// A link to a page of the UI works for those who may see the job.
	colleague, stranger := f.signIn("owners-token"), f.signIn("strangers-token")
	colleague.headers.Set("Sec-Fetch-Mode", "navigate")
	stranger.headers.Set("Sec-Fetch-Mode", "navigate")
	colleague.expect(colleague.get(uiOrigin+"/stages/?id=3"), http.StatusOK, "/stages/?id=3")
	stranger.expect(stranger.get(uiOrigin+"/stages/?id=3"), http.StatusForbidden)

	b.send(http.MethodPost, "/sign-out", nil)
	b.expect(b.get(uiOrigin+"/jobs/"), http.StatusUnauthorized)
}

func TestForeignTargetsAndCrossSiteRequestsAreRefused(t *testing.T) {
	f := newFixture(t)
	b := f.signIn("owners-token")
	for _, target := range []string{"https://evil.example", "//evil.example", `/\evil.example`, "/\t/evil.example", "x"} {
		query := "?next=" + url.QueryEscape(target)
		b.expect(b.send(http.MethodPost, "/sign-in"+query, url.Values{"token": {"owners-token"}}), http.StatusUnauthorized)
		f.expectLogged("leads away from the console")
		b.expect(b.get(jobPage+"/ui"+query), http.StatusBadRequest)
	}

	for _, c := range []struct {
		method, address, site, mode, destination string
		want                                     int
	}{
		{"GET", "/", "cross-site", "navigate", "document", http.StatusOK},
		{"GET", "/rows", "same-origin", "cors", "empty", http.StatusOK},
		{"GET", "/rows", "same-site", "cors", "empty", http.StatusForbidden},
		{"GET", "/", "same-site", "navigate", "iframe", http.StatusForbidden},
		{"GET", uiOrigin + "/jobs/", "same-site", "no-cors", "script", http.StatusForbidden},
		{"POST", "/sign-out", "same-site", "navigate", "document", http.StatusForbidden},
		{"POST", "/sign-in", "cross-site", "navigate", "document", http.StatusForbidden},
	} {
		b.headers = http.Header{"Sec-Fetch-Site": {c.site}, "Sec-Fetch-Mode": {c.mode}, "Sec-Fetch-Dest": {c.destination}}
		b.expect(b.send(c.method, c.address, nil), c.want)
		if c.want != http.StatusOK {
			f.expectLogged("comes from another site")
		}
	}
}

func TestRequestsHaveLimits(t *testing.T) {
	f := newFixture(t)
	b, nobody := f.signIn("owners-token"), f.newBrowser()
	b.expect(b.get("https://other.example.com/"), http.StatusMisdirectedRequest, origin)
	b.expect(b.get("/?q="+strings.Repeat("x", maxURLBytes)), http.StatusRequestURITooLong)
	large := url.Values{"token": {strings.Repeat("x", maxBodyBytes)}}
	b.expect(b.send(http.MethodPost, "/sign-in", large), http.StatusRequestEntityTooLarge)

	for range anonymousBurst {
		nobody.get("/sign-in")
	}
	nobody.expect(nobody.get("/sign-in"), http.StatusTooManyRequests)
	f.clock.Step(time.Minute)
	for range anonymousBurst {
		nobody.get("/rows")
	}
	nobody.expect(nobody.get("/"), http.StatusTooManyRequests)
	f.signIn("strangers-token")
	nobody.expect(nobody.get("https://pod.example.com/healthz"), http.StatusOK)
	b.expect(b.get("/absent"), http.StatusNotFound)
	for range viewerBurst {
		b.get("/absent")
	}
	b.expect(b.get("/"), http.StatusTooManyRequests)
	f.clock.Step(time.Second)
	b.expect(b.get("/"), http.StatusOK)
}

func TestOnlyTheTrustedProxyNamesAViewer(t *testing.T) {
	const secret = "the proxy's long secret"
	f := newFixture(t, func(o *signin.Options) {
		o.Method, o.Secret, o.Proxy = signin.ByProxy, secret, signin.ProxyOptions{UserHeader: "User", GroupsHeader: "Groups"}
	})
	b := f.newBrowser()
	for _, c := range []struct{ secret, user, groups, want string }{
		{"", "ada", "data", "has not come through the sign-in proxy"},
		{"a guess", "ada", "data", "has not come through the sign-in proxy"},
		{secret, " ", "data", "has no user name"},
		{secret, "system:admin", "data", "Kubernetes reserves"},
		{secret, "ada", "data, system:masters", "Kubernetes reserves"},
	} {
		b.headers = http.Header{signin.ProxySecretHeader: {c.secret}, "User": {c.user}, "Groups": {c.groups}}
		b.expect(b.get("/"), http.StatusUnauthorized, c.want)
		f.expectLogged(c.want)
	}

	b.headers = http.Header{signin.ProxySecretHeader: {secret}, "User": {"ada"}, "Groups": {"other, data"}}
	b.expect(b.get("/"), http.StatusOK, "sso:ada", private)
	b.expect(b.get(jobPage+"/ui"), http.StatusOK, "got map[Accept-Encoding:[gzip]]")
	// The prefix keeps a name from the proxy apart from the cluster's own user of that name.
	b.headers = http.Header{signin.ProxySecretHeader: {secret}, "User": {"owner"}}
	b.expect(b.get(uiOrigin+"/jobs/"), http.StatusForbidden)
}
