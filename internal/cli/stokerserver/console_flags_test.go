package stokerserver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	h "stoker.dev/stoker/test/harness"
)

func TestConsoleFlags(t *testing.T) {
	for args, want := range map[string]string{
		"": "http://localhost:8090 localhost",
		"--console-url=https://Stoker.Example.com:443/":                  "https://stoker.example.com stoker.example.com",
		"--console-url=https://a.example.com --ui-domain=*.example.net":  "https://a.example.com example.net",
		"--console-url=http://stoker.example.com":                        "--console-url: browsers keep a session only",
		"--console-url=https://example.com/stoker":                       "cannot be served under a path",
		"--console-url=stoker.example.com":                               "is not a URL",
		"--console-url=https://192.0.2.1":                                "--console-url",
		"--session-lifetime=0":                                           "--session-lifetime",
		"--sign-in=none":                                                 "write token, oidc or proxy",
		"--sign-in=proxy":                                                "a proxy needs a secret",
		"--sign-in=oidc --oidc-issuer=http://example.com":                "--oidc-issuer",
		"--sign-in=oidc --oidc-issuer=https://accounts.example.com/main": "--oidc-client-id",
	} {
		f, flags := &consoleFlags{}, pflag.NewFlagSet("", pflag.ContinueOnError)
		f.add(flags)
		h.Check(t, flags.Parse(strings.Fields(args)))
		if err := f.resolve(); err != nil {
			h.ExpectPhrases(t, err.Error(), want)
		} else {
			h.Expect(t, args, fmt.Sprint(f.SignIn.URL, " ", f.UIDomain), want)
		}
	}
}
