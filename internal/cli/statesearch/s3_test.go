package statesearch

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stoker.dev/stoker/internal/flink/artifact"
)

// isolateAWS hides this machine's AWS settings and its AWS CLI, which could ask a metadata service.
func isolateAWS(t *testing.T) (binDirectory string) {
	t.Helper()
	const names = "ACCESS_KEY_ID SECRET_ACCESS_KEY SESSION_TOKEN REGION DEFAULT_REGION ENDPOINT_URL ENDPOINT_URL_S3"
	for name := range strings.FieldsSeq(names) {
		t.Setenv("AWS_"+name, "")
	}
	binDirectory = t.TempDir()
	t.Setenv("PATH", binDirectory)
	return binDirectory
}

func serveS3(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestS3ListingReadsEveryPageInTheBucketsRegion(t *testing.T) {
	isolateAWS(t)
	object := func(key string, size int) string {
		return fmt.Sprintf(
			"<Contents><Key>my c/job/%s</Key><Size>%d</Size><LastModified>2026-01-01T12:00:00.000Z</LastModified></Contents>",
			key,
			size,
		)
	}
	endpoint := serveS3(t, func(w http.ResponseWriter, r *http.Request) {
		expectText(t, "the request", r.URL.Path+" "+r.FormValue("prefix"), "/state my c/job/chk-")
		page := object("chk-9/_metadata", 5) + object("chk-90/part", 5)
		switch {
		case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/s3/"):
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
			w.WriteHeader(http.StatusMovedPermanently)
		case r.FormValue("continuation-token") == "":
			page = object("chk-10/_metadata", 5) + object("chk-11/_metadata", 0) + object("chk-12/deeper/_metadata", 5) +
				"<IsTruncated>true</IsTruncated><NextContinuationToken>a+b=</NextContinuationToken>"
		default:
			expectText(t, "the token", r.FormValue("continuation-token"), "a+b=")
		}
		fmt.Fprint(w, `<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">`+page+"</ListBucketResult>")
	})
	lister := &S3Lister{Job: artifact.S3{Endpoint: endpoint, AccessKey: "job", SecretKey: "secret"}}
	found, err := Storage{S3: lister}.List(t.Context(), "s3p://state/my c/job/", checkpointPrefix)
	if err != nil || len(found) != 2 || found[0].Name != "chk-10" || found[1].Name != "chk-9" ||
		found[0].Completed.Year() != 2026 {
		t.Errorf("found %v (%v)", found, err)
	}
}

func TestIncompleteS3ListingIsAnError(t *testing.T) {
	isolateAWS(t)
	for want, c := range map[string]struct {
		status int
		body   string
	}{
		"403 AccessDenied":  {http.StatusForbidden, "<Error><Code>AccessDenied</Code></Error>"},
		"answered 307":      {http.StatusTemporaryRedirect, ""},
		"not an S3 listing": {http.StatusOK, "<html>Sign in</html>"},
		"unexpected EOF":    {http.StatusOK, "<ListBucketResult><Contents>"},
		"only a part":       {http.StatusOK, "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>"},
	} {
		endpoint := serveS3(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := (&S3Lister{Job: artifact.S3{Endpoint: endpoint}}).List(t.Context(), "s3://state/job", checkpointPrefix)
		expectText(t, "the error", fmt.Sprint(err), want)
	}
}

func TestUserCredentialsNeverGoToAnEndpointFromTheManifest(t *testing.T) {
	isolateAWS(t)
	t.Setenv("AWS_ACCESS_KEY_ID", "user")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	for _, c := range []struct {
		job                artifact.S3
		userEndpoint, want string
	}{
		{artifact.S3{}, "", "user at https://state.s3.us-east-1.amazonaws.com/"},
		{artifact.S3{Endpoint: "s3.eu-west-1.amazonaws.com"}, "", "user at https://state.s3.eu-west-1.amazonaws.com/"},
		{artifact.S3{Endpoint: "http://s3.amazonaws.com"}, "", "nobody at"},
		{artifact.S3{Endpoint: "s3.amazonaws.com.store.test"}, "", "nobody at"},
		{artifact.S3{Endpoint: "store.test"}, "https://mine.test", "nobody at https://state.store.test/"},
		{artifact.S3{Endpoint: "http://store.test"}, "https://store.test", "nobody at"},
		{artifact.S3{Endpoint: "store.test", PathStyle: true}, "https://store.test/", "user at https://store.test/state"},
		{artifact.S3{}, "https://mine.test", "user at https://state.mine.test/"},
		{artifact.S3{Endpoint: "store.test", AccessKey: "job", SecretKey: "secret"}, "", "job at https://state.store.test/"},
		{artifact.S3{Region: "store.test/"}, "", "not valid"},
	} {
		// No request is made: only the choice is checked.
		t.Setenv("AWS_ENDPOINT_URL_S3", c.userEndpoint)
		access, _ := chooseS3Access(t.Context(), c.job)
		who := access.credentials.AccessKeyID
		if who == "" {
			who = "nobody"
		}
		target, err := access.bucketURL("state")
		expectText(t, fmt.Sprintf("%+v", c), fmt.Sprint(who, " at ", target, " ", err), c.want)
	}
}

func TestUserCredentialsComeFromTheAWSCLIIfTheEnvironmentHasNone(t *testing.T) {
	script := `#!/bin/sh
echo '{"Version": 1, "AccessKeyId": "profile", "SecretAccessKey": "secret", "SessionToken": "token"}'
`
	if err := os.WriteFile(filepath.Join(isolateAWS(t), "aws"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	found := userCredentials(t.Context())
	expectText(t, "the credentials", found.AccessKeyID+" "+found.SessionToken, "profile token")
}
