package signin

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
)

// ProxySecretHeader carries the secret that a proxy shares with the console. Without a secret, any pod that reaches the
// console could claim any name.
const ProxySecretHeader = "Stoker-Proxy-Secret"

// ProxyOptions names the headers in which a proxy passes on who has signed in.
type ProxyOptions struct{ UserHeader, GroupsHeader string }

func (a *Authenticator) identifyByProxy(r *http.Request) (*Viewer, error) {
	if a.Secret == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get(ProxySecretHeader)), []byte(a.Secret)) != 1 {
		return nil, errors.New("the request has not come through the sign-in proxy")
	}
	// A proxy that appends to the browser's headers would otherwise let the browser choose the name.
	if len(r.Header.Values(a.Proxy.UserHeader)) > 1 {
		return nil, errors.New("the request has several user names")
	}
	groups := strings.Split(strings.Join(r.Header.Values(a.Proxy.GroupsHeader), ","), ",")
	user, err := a.externalUser(r.Header.Get(a.Proxy.UserHeader), groups)
	if err != nil {
		return nil, err
	}
	return &Viewer{User: user}, nil
}
