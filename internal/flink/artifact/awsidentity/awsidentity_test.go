package awsidentity

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/artifact"
)

const expiry = "2999-01-01T00:00:00Z"

// fakeAWS plays STS, behind a proxy, and the EKS Pod Identity agent.
func fakeAWS(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.IsAbs() && r.FormValue("Action") == "AssumeRoleWithWebIdentity" &&
		r.FormValue("WebIdentityToken") == "projected":
		_, _ = fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>irsa</AccessKeyId><SecretAccessKey>x</SecretAccessKey><SessionToken>y</SessionToken>`+
			`<Expiration>%s</Expiration>
</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, expiry)
	case r.URL.Path == "/agent" && r.Header.Get("Authorization") == "projected":
		_, _ = fmt.Fprintf(
			w,
			`{"AccessKeyId": "pod-identity", "SecretAccessKey": "x", "Token": "y", "Expiration": %q}`,
			expiry,
		)
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

func TestLoad(t *testing.T) {
	aws := httptest.NewServer(http.HandlerFunc(fakeAWS))
	defer aws.Close()
	metadata := httptest.NewServer(
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the node's role was asked for") }),
	)
	defer metadata.Close()
	// The mock is the proxy too, so that a request for any other host also stays on loopback.
	proxy := &url.URL{Scheme: "http", Host: aws.Listener.Addr().String()}
	folder := t.TempDir()
	token, absent := filepath.Join(folder, "token"), filepath.Join(folder, "absent")
	if err := os.WriteFile(token, []byte("projected"), 0o600); err != nil {
		t.Fatal(err)
	}
	// Nothing of this machine's own is used, and every endpoint is on loopback.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"AWS_CONFIG_FILE": absent, "AWS_SHARED_CREDENTIALS_FILE": absent, "AWS_ENDPOINT_URL_STS": aws.URL,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_EC2_METADATA_SERVICE_ENDPOINT": metadata.URL,
	} {
		t.Setenv(name, value)
	}

	for want, variables := range map[string]map[string]string{
		"irsa in eu-west-1": {
			"AWS_ROLE_ARN": "arn:aws:iam::123456789012:role/stoker", "AWS_WEB_IDENTITY_TOKEN_FILE": token,
			"AWS_REGION": "eu-west-1",
		},
		"pod-identity in us-east-1": {
			"AWS_CONTAINER_CREDENTIALS_FULL_URI": aws.URL + "/agent", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": token,
		},
		"has no AWS credentials": {},
	} {
		t.Run(want, func(t *testing.T) {
			for name, value := range variables {
				t.Setenv(name, value)
			}
			identity, err := Load(t.Context(), artifact.Proxy{URL: proxy})
			if got := fmt.Sprint(identity.Credentials.AccessKeyID, " in ", identity.Region, " ", err); !strings.Contains(
				got,
				want,
			) {
				t.Errorf("got %s", got)
			}
		})
	}
}
