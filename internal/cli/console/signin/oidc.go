package signin

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/gorilla/securecookie"
	"golang.org/x/oauth2"

	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/kube/ttlcache"
)

// OIDCOptions describes the console as a client of an identity provider.
type OIDCOptions struct {
	Issuer, ClientID string
	// Scopes are requested in addition to openid.
	Scopes                     []string
	UsernameClaim, GroupsClaim string
}

const (
	// flowLifetime is how long a viewer may take at the identity provider.
	flowLifetime = 10 * time.Minute
	// discoveryTTL is short, so that a provider that is down gives the console's own page and not the browser's error.
	discoveryTTL = 10 * time.Second
	keyBytes     = 32
	flowCookie   = CookiePrefix + "flow-"
)

// flow is one sign-in in progress. The browser keeps it in an encrypted cookie, so that nobody who has not signed in
// uses the server's memory. The cookie's name has the state, so that several tabs can sign in at once.
type flow struct {
	Nonce, Verifier, Next string
	Started               time.Time
}

// provider is the identity provider.
type provider struct {
	options   *Options
	client    *http.Client
	discovery *ttlcache.Cache[*oidc.Provider]
	cookies   *securecookie.SecureCookie
}

func newProvider(options *Options) *provider {
	cookies := securecookie.New(securecookie.GenerateRandomKey(keyBytes), securecookie.GenerateRandomKey(keyBytes))
	return &provider{
		options:   options,
		client:    &http.Client{Timeout: requestTimeout},
		discovery: ttlcache.New[*oidc.Provider](discoveryTTL, options.Clock),
		cookies:   cookies.SetSerializer(securecookie.JSONEncoder{}),
	}
}

func (p *provider) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	discovered, err := p.discovery.Get("", func() (*oidc.Provider, error) {
		return oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), p.client), p.options.OIDC.Issuer)
	})
	if err != nil {
		return nil, nil, providerUnavailable(err)
	}
	return discovered, &oauth2.Config{
		ClientID:     p.options.OIDC.ClientID,
		ClientSecret: p.options.Secret,
		Endpoint:     discovered.Endpoint(),
		RedirectURL:  p.options.URL.JoinPath(pathCallback).String(),
		Scopes:       slices.Compact(slices.Concat([]string{oidc.ScopeOpenID}, p.options.OIDC.Scopes)),
	}, nil
}

func providerUnavailable(err error) error {
	return fmt.Errorf("the identity provider %w; try again in a moment: %w", ErrUnavailable, err)
}

func (a *Authenticator) startOIDC(w http.ResponseWriter, r *http.Request) {
	next, targetErr := NextPath(r)
	if targetErr != nil {
		a.refuse(w, r, next, targetErr)
		return
	}
	_, config, err := a.provider.discover(r.Context())
	if err != nil {
		a.refuse(w, r, next, err)
		return
	}

	state := rand.Text()
	started := flow{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next, Started: a.Clock.Now()}
	encoded, err := a.provider.cookies.Encode(flowCookie+state, started)
	if err != nil {
		a.refuse(w, r, "/", fmt.Errorf("the link is too long: %w", err))
		return
	}
	http.SetCookie(w, NewCookie(flowCookie+state, encoded, flowLifetime))
	target := config.AuthCodeURL(state, oidc.Nonce(started.Nonce), oauth2.S256ChallengeOption(started.Verifier))
	http.Redirect(w, r, target, http.StatusSeeOther)
}

func (a *Authenticator) finishOIDC(w http.ResponseWriter, r *http.Request) {
	var started flow
	name := flowCookie + r.FormValue("state")
	cookie, err := r.Cookie(name)
	if err != nil || a.provider.cookies.Decode(name, cookie.Value, &started) != nil ||
		a.Clock.Since(started.Started) > flowLifetime {
		a.refuse(w, r, "/", errors.New("the sign-in took too long, or did not start in this browser"))
		return
	}
	http.SetCookie(w, NewCookie(name, "", -time.Second))

	user, err := a.provider.redeem(r.Context(), r.URL.Query(), &started)
	if err != nil {
		a.refuse(w, r, started.Next, err)
		return
	}
	a.startSession(w, r, session{User: user}, started.Next)
}

// redeem exchanges the code in the provider's answer for an ID token, and returns the user that the token names.
func (p *provider) redeem(ctx context.Context, answer url.Values, started *flow) (user accessreview.User, err error) {
	if answer.Has("error") {
		return user, fmt.Errorf("the identity provider has refused with %.60q: %.500s",
			answer.Get("error"), answer.Get("error_description"))
	}
	discovered, config, err := p.discover(ctx)
	if err != nil {
		return user, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	token, err := config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(started.Verifier))
	if refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err); isRefusal &&
		refusal.Response.StatusCode < http.StatusInternalServerError {
		return user, fmt.Errorf("the identity provider does not accept the code or the client: %s", refusal.ErrorCode)
	}
	if err != nil {
		return user, providerUnavailable(err)
	}

	rawIDToken, _ := token.Extra("id_token").(string)
	verifier := discovered.Verifier(&oidc.Config{ClientID: config.ClientID, Now: p.options.Clock.Now})
	idToken, err := verifier.Verify(ctx, rawIDToken)
	if err == nil && idToken.Nonce != started.Nonce {
		err = errors.New("its nonce is that of another sign-in")
	}
	var claims map[string]json.RawMessage
	if err == nil {
		err = idToken.Claims(&claims)
	}
	if err != nil {
		return user, fmt.Errorf("the identity provider's token is not valid: %w", err)
	}
	return p.options.userOfClaims(claims)
}

// userOfClaims reads the claims of an ID token.
func (o *Options) userOfClaims(claims map[string]json.RawMessage) (accessreview.User, error) {
	var name string
	if json.Unmarshal(claims[o.OIDC.UsernameClaim], &name) != nil {
		return accessreview.User{}, fmt.Errorf("the identity provider's token lacks the claim %s", o.OIDC.UsernameClaim)
	}
	// Some providers write the value as a string.
	verified, hasVerdict := claims["email_verified"]
	if o.OIDC.UsernameClaim == "email" && hasVerdict && string(verified) != "true" && string(verified) != `"true"` {
		return accessreview.User{}, errors.New("the identity provider has not verified the email address")
	}

	var elsewhere map[string]string
	if json.Unmarshal(claims["_claim_names"], &elsewhere) == nil && elsewhere[o.OIDC.GroupsClaim] != "" {
		return accessreview.User{}, errors.New("you have more groups than the identity provider puts in a token; " +
			"an administrator can limit the claim to the groups that are assigned to the console")
	}

	var groups []string
	if claim, hasGroups := claims[o.OIDC.GroupsClaim]; hasGroups && json.Unmarshal(claim, &groups) != nil {
		groups = []string{""}
		if json.Unmarshal(claim, &groups[0]) != nil {
			return accessreview.User{}, fmt.Errorf("the claim %s is not a name or a list of names", o.OIDC.GroupsClaim)
		}
	}
	return o.externalUser(name, groups)
}
