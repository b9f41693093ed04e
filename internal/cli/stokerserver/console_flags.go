package stokerserver

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/cli/console/shared"
	"stoker.dev/stoker/internal/cli/console/signin"
)

const (
	// signInSecretVariable is no flag, because it holds a secret.
	signInSecretVariable = "STOKER_SIGN_IN_SECRET"
	minProxySecretLength = 16
)

// consoleFlags are the flags of `stoker server start` for the shared console.
type consoleFlags struct {
	shared.Options
	address, url, method string
}

func (f *consoleFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.address, "console-bind-address", ":8090", "where to serve the console and the jobs' UIs")
	flags.StringVar(&f.url, "console-url", "http://localhost:8090", "the address at which browsers reach the console")
	flags.StringVar(&f.UIDomain, "ui-domain", "",
		"the domain under which each job's UI gets a host; by default the console's own host")
	flags.StringVar(&f.Cluster, "cluster-name", "", "the name that the console shows for this cluster")

	options := &f.SignIn
	flags.StringVar(&f.method, "sign-in", string(signin.ByToken), "how viewers sign in: token, oidc or proxy")
	flags.DurationVar(&options.Lifetime, "session-lifetime", 8*time.Hour, "how long a sign-in lasts")
	flags.StringVar(&options.UsernamePrefix, "username-prefix", "sso:",
		"what goes before a user name from OIDC or from a proxy")
	flags.StringVar(&options.GroupsPrefix, "groups-prefix", "sso:", "what goes before each group from OIDC or a proxy")
	flags.StringVar(&options.OIDC.Issuer, "oidc-issuer", "", "the URL of the identity provider")
	flags.StringVar(&options.OIDC.ClientID, "oidc-client-id", "", "the console's ID at the identity provider")
	flags.StringSliceVar(&options.OIDC.Scopes, "oidc-scopes", []string{"email", "profile"},
		"the scopes to request in addition to openid")
	flags.StringVar(&options.OIDC.UsernameClaim, "oidc-username-claim", "email", "the claim with the user's name")
	flags.StringVar(&options.OIDC.GroupsClaim, "oidc-groups-claim", "groups", "the claim with the user's groups")
	flags.StringVar(&options.Proxy.UserHeader, "proxy-user-header", "X-Forwarded-Email",
		"the header in which the proxy names the user")
	flags.StringVar(&options.Proxy.GroupsHeader, "proxy-groups-header", "",
		"the header in which the proxy lists the user's groups, with commas between them; by default none is read")
}

// resolve validates the flags, and completes the options from them.
func (f *consoleFlags) resolve() (err error) {
	options := &f.SignIn
	if options.URL, err = parseConsoleURL(f.url); err != nil {
		return fmt.Errorf("--console-url: %w; write it like https://stoker.example.com", err)
	}
	domain := strings.ToLower(strings.TrimSpace(f.UIDomain))
	f.UIDomain = cmp.Or(strings.TrimLeft(domain, "*."), options.URL.Hostname())
	_, addressErr := netip.ParseAddr(f.UIDomain)
	if addressErr == nil && domain == "" {
		return errors.New("--console-url: each job's UI needs a subdomain, which an IP address cannot have; " +
			"use a host name such as localhost, or set --ui-domain")
	}
	if addressErr == nil || validation.IsDNS1123Subdomain(f.UIDomain) != nil {
		return fmt.Errorf("--ui-domain: %q is not a domain; write it like ui.stoker.example.com", f.UIDomain)
	}
	if options.Lifetime < time.Minute {
		return errors.New("--session-lifetime: write a time of at least a minute, such as 8h")
	}

	options.Method, options.Secret = signin.Method(f.method), strings.TrimSpace(os.Getenv(signInSecretVariable))
	switch options.Method {
	case signin.ByToken:
		return nil
	case signin.ByOIDC:
		return checkOIDC(&options.OIDC)
	case signin.ByProxy:
		if len(options.Secret) < minProxySecretLength {
			return fmt.Errorf("%s: a proxy needs a secret of at least %d characters, which it sends in the header %s",
				signInSecretVariable, minProxySecretLength, signin.ProxySecretHeader)
		}
		return nil
	default:
		return fmt.Errorf("--sign-in: there is no method %q; write token, oidc or proxy", f.method)
	}
}

// parseConsoleURL returns the origin that a URL names, in the form in which browsers send it.
func parseConsoleURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	switch {
	case err != nil || parsed.Hostname() == "":
		return nil, fmt.Errorf("%q is not a URL", text)
	case strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "":
		return nil, errors.New("the console needs a host of its own, and cannot be served under a path")
	case !isSecure(parsed):
		return nil, errors.New("browsers keep a session only for https, or for localhost")
	}
	defaultPort := ":443"
	if parsed.Scheme == "http" {
		defaultPort = ":80"
	}
	return &url.URL{Scheme: parsed.Scheme, Host: strings.TrimSuffix(parsed.Host, defaultPort)}, nil
}

// isSecure reports whether what is sent to a URL is encrypted, or stays on the sender's machine.
func isSecure(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname())
	isLocal := ip.IsLoopback() || strings.HasSuffix("."+address.Hostname(), ".localhost")
	return address.Scheme == "https" || address.Scheme == "http" && isLocal
}

func checkOIDC(options *signin.OIDCOptions) error {
	options.Issuer = strings.TrimSpace(options.Issuer)
	if issuer, err := url.Parse(options.Issuer); err != nil || !isSecure(issuer) {
		return errors.New("--oidc-issuer: write the provider's issuer, such as https://accounts.example.com")
	}
	if options.ClientID == "" {
		return errors.New("--oidc-client-id: write the ID under which the console is registered at the provider")
	}
	return nil
}
