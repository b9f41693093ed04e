package signin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/kube/ttlcache"
)

const (
	// tokenTTL is how long a revoked token can still work.
	tokenTTL = 20 * time.Second
	// requestTimeout limits a request to the API server or to the identity provider.
	requestTimeout = 10 * time.Second
)

// TokenReviewer asks the API server whose token a token is.
type TokenReviewer func(ctx context.Context, token string) (authenticationv1.TokenReviewStatus, error)

// NewTokenReviewer returns a TokenReviewer whose client may create TokenReviews.
func NewTokenReviewer(api client.Writer) TokenReviewer {
	return func(ctx context.Context, token string) (authenticationv1.TokenReviewStatus, error) {
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
		err := api.Create(ctx, review)
		return review.Status, err
	}
}

var errBadToken = errors.New("the cluster does not accept the token")

type tokenCache struct {
	reviewer TokenReviewer
	users    *ttlcache.Cache[accessreview.User]
}

func newTokenCache(reviewer TokenReviewer, now clock.PassiveClock) *tokenCache {
	return &tokenCache{reviewer: reviewer, users: ttlcache.New[accessreview.User](tokenTTL, now)}
}

func (c *tokenCache) review(ctx context.Context, token string) (accessreview.User, error) {
	if token == "" {
		return accessreview.User{}, errBadToken
	}
	hash := sha256.Sum256([]byte(token))
	return c.users.Get(string(hash[:]), func() (accessreview.User, error) {
		// Other requests may wait for the same review, so the review outlasts this request.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
		defer cancel()
		status, err := c.reviewer(ctx, token)
		switch name := status.User.Username; {
		case err != nil:
			return accessreview.User{}, fmt.Errorf("the cluster %w: %w", ErrUnavailable, err)
		case !status.Authenticated, name == "", name == user.Anonymous:
			return accessreview.User{}, errBadToken
		}

		owner := accessreview.User{
			Name: status.User.Username, UID: status.User.UID, Groups: status.User.Groups, Extra: map[string][]string{},
		}
		for key, values := range status.User.Extra {
			owner.Extra[key] = values
		}
		return owner, nil
	})
}

func (a *Authenticator) signInWithToken(w http.ResponseWriter, r *http.Request) {
	next, err := NextPath(r)
	if err != nil {
		a.refuse(w, r, next, err)
		return
	}
	// People paste a token with quotes, with the word Bearer, and with the line breaks of their terminal.
	pasted := strings.TrimPrefix(strings.Trim(strings.TrimSpace(r.PostFormValue("token")), `"'`), "Bearer ")
	token := strings.Join(strings.Fields(pasted), "")
	owner, err := a.tokens.review(r.Context(), token)
	if err != nil {
		a.refuse(w, r, next, err)
		return
	}
	a.startSession(w, r, session{User: owner, KubernetesToken: token}, next)
}
