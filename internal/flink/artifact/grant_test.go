package artifact

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
)

func TestWhatAGrantCovers(t *testing.T) {
	source := Source{Namespace: "team-a"}
	for _, grant := range []string{
		"team-a=s3://jars/team-a/", "team-a=s3://own", "team-a=s3://one/job.jar", "team-b=s3://jars/team-b",
	} {
		source.Grants = append(source.Grants, must(ParseGrant(grant)))
	}
	for want, addresses := range map[bool]string{
		true: "s3://jars/team-a/a.jar s3a://jars/team-a/v1/a%20b+c..jar s3://own/a.jar s3://one/job.jar",
		false: "s3://jars/team-b/a.jar s3://jars/team-ab/a.jar s3://jars/a.jar s3://one/job.jar2 s3://own " +
			"s3://own/ s3://own2/a.jar s3://own:80/a.jar " +
			"s3://own@other/a.jar s3://own.other/a.jar s3://own/../jars/a.jar s3://jars//team-a/a.jar " +
			"s3://jars/team-a//a.jar s3://jars/team-a/./a.jar " +
			"s3://jars/team-a/../team-b/a.jar s3://jars/team-a/%2e%2e/team-b/a.jar s3://jars/team-a/..%2Fteam-b/a." +
			"jar s3://jars/team-a/%252e%252e/a.jar " +
			"s3://jars/team-a/x%5C..%5C..%5Ca.jar s3://jars/team-a/..;/a.jar s3://jars/team-a/a%00.jar " +
			"s3://jars/team-a/%c0%ae%c0%ae/a.jar",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if source.isGranted(must(url.Parse(address))) != want {
				t.Errorf("%s: want granted to be %t", address, want)
			}
		}
	}
}

func TestTheIdentityGoesOnlyToTheAdministratorsEndpoint(t *testing.T) {
	chosen := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), "operator") {
			t.Errorf("the manifest's endpoint got %v", r.Header)
		}
		w.WriteHeader(http.StatusForbidden)
	})
	store := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, scope, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
		parts := strings.Split(scope, "/")
		switch region, isElsewhere := strings.CutPrefix(r.URL.Path, "/jars/a/in-"); {
		case strings.HasSuffix(r.URL.Path, "moved"):
			http.Redirect(w, r, chosen.URL, http.StatusTemporaryRedirect)
		case isElsewhere && parts[2] != region:
			w.Header().Set("X-Amz-Bucket-Region", region)
			w.WriteHeader(http.StatusMovedPermanently)
		default:
			_, _ = fmt.Fprint(w, r.RequestURI, " as ", parts[0], " in ", parts[2], " with ",
				r.Header.Get("X-Amz-Security-Token"), r.Header.Get("X-Job"), ".")
		}
	})
	load := func(context.Context, Proxy) (Identity, error) {
		return Identity{
			Region:      "eu-west-1",
			Credentials: aws.Credentials{AccessKeyID: "operator", SecretAccessKey: "x", SessionToken: "operator-token"},
		}, nil
	}
	for _, c := range []struct{ namespace, scheme, address, want string }{
		{"team-a", "https", "s3://jars/a/b.jar?acl", "/jars/a/b.jar as operator in eu-west-1 with operator-token."},
		{"team-a", "s3", "s3://jars/a/in-us-gov-west-1", "as operator in us-gov-west-1"},
		{"team-a", "s3", "s3://jars/a/in-external-1", "answers 301"},
		{"team-a", "s3", "s3://jars/a/moved", "answers 307"},
		{"team-a", "s3", "s3://jars/a/../b/b.jar", "answers 403"},
		{
			"team-b", "s3", "s3://jars/a/b.jar",
			`anonymous request; set s3.access-key and s3.secret-key, or ask an administrator to add "team-b=s3://jars/a"`,
		},
		{
			"team-b", "https", "s3://jars/a/b.jar",
			`add "team-b=s3://jars/a" to kubernetes.operator.user.artifacts.s3.identity-grants`,
		},
	} {
		source := Source{
			Namespace:        c.namespace,
			Address:          c.address,
			Headers:          map[string]string{"X-Job": "x"},
			Store:            S3{Endpoint: chosen.URL, Region: "chosen"},
			Guard:            guardAllowing(chosen.URL),
			Grants:           []Grant{must(ParseGrant("team-a=s3://jars/a"))},
			IdentityEndpoint: store.URL,
		}
		source.Guard.Schemes = []string{c.scheme}
		if got := contentOrError(source.Open(t.Context(), load)); !strings.Contains(got, c.want) {
			t.Errorf("%s in %s: got %q, want %q", c.address, c.namespace, got, c.want)
		}
	}
}
