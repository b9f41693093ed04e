package statesearch

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"stoker.dev/stoker/internal/flink/artifact"
)

const (
	defaultS3Region = "us-east-1"
	awsCLITimeout   = 30 * time.Second
)

// s3Access says where a listing is requested, and with which credentials.
type s3Access struct {
	// endpoint is empty for Amazon S3.
	endpoint  string
	region    string
	pathStyle bool
	// credentials has no keys for an anonymous request.
	credentials aws.Credentials
	// credentialsNote completes the sentence "the request was made ..." in errors.
	credentialsNote string
	// hasChangedRegion limits a listing to one change of region.
	hasChangedRegion bool
}

// amazonEndpoint matches the public endpoints of Amazon S3. The group is the region.
var amazonEndpoint = regexp.MustCompile(`^(?:https://)?s3(?:[.-]([a-z]{2}(?:-[a-z]+)+-\d))?\.amazonaws\.com/?$`)

// chooseS3Access chooses the endpoint and the credentials for a job's bucket. It prefers the job's own keys. The user's
// credentials go only to Amazon S3 or to the endpoint in the user's own environment, because the author of the manifest
// must not receive them.
func chooseS3Access(ctx context.Context, job artifact.S3) (*s3Access, error) {
	access := &s3Access{endpoint: job.Endpoint, region: job.Region, pathStyle: job.PathStyle}
	if match := amazonEndpoint.FindStringSubmatch(job.Endpoint); match != nil {
		access.endpoint = ""
		access.region = cmp.Or(job.Region, match[1])
	}

	userEndpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	isEndpointTrusted := access.endpoint == "" || isSameEndpoint(access.endpoint, userEndpoint)
	switch {
	case job.AccessKey != "":
		access.credentials = aws.Credentials{AccessKeyID: job.AccessKey, SecretAccessKey: job.SecretKey}
		access.credentialsNote = "with the job's s3.access-key"
	case !isEndpointTrusted:
		access.credentialsNote = "without credentials, because your own are never sent to an endpoint from a " +
			"manifest; if you trust the job's s3.endpoint, set AWS_ENDPOINT_URL_S3 to that endpoint"
	default:
		if job.Endpoint == "" {
			access.endpoint = userEndpoint
		}
		access.region = cmp.Or(access.region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
		access.credentials = userCredentials(ctx)
		access.credentialsNote = "with your AWS credentials"
		if !access.credentials.HasKeys() {
			access.credentialsNote = "without credentials; " +
				"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in with the AWS CLI"
		}
	}

	if access.region == "" {
		access.region = defaultS3Region
	}
	return access, ctx.Err()
}

// isSameEndpoint compares two endpoints. An endpoint without a scheme uses HTTPS.
func isSameEndpoint(a, b string) bool {
	normalize := func(endpoint string) string {
		return strings.TrimSuffix(strings.TrimPrefix(endpoint, "https://"), "/")
	}
	return normalize(a) == normalize(b)
}

// userCredentials reads the user's credentials from the environment, or else from the AWS CLI, which knows profiles,
// single sign-on and roles. The result has no keys if neither source has credentials.
func userCredentials(ctx context.Context) aws.Credentials {
	fromEnvironment := aws.Credentials{
		AccessKeyID:     os.Getenv("AWS_ACCESS_KEY_ID"),
		SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"),
		SessionToken:    os.Getenv("AWS_SESSION_TOKEN"),
	}
	if fromEnvironment.HasKeys() {
		return fromEnvironment
	}

	ctx, cancel := context.WithTimeout(ctx, awsCLITimeout)
	defer cancel()
	output, err := exec.CommandContext(ctx, "aws", "configure", "export-credentials", "--format", "process").Output()
	var exported struct{ AccessKeyID, SecretAccessKey, SessionToken string }
	if err != nil || json.Unmarshal(output, &exported) != nil {
		return aws.Credentials{}
	}
	return aws.Credentials{
		AccessKeyID:     exported.AccessKeyID,
		SecretAccessKey: exported.SecretAccessKey,
		SessionToken:    exported.SessionToken,
	}
}
