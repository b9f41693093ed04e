package artifact

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go/encoding/httpbinding"
)

// DefaultRegion is the region in which a bucket is tried first if no region is configured.
const DefaultRegion = "us-east-1"

// S3 says how a job reaches an S3-compatible store. Without an access key, requests are anonymous.
type S3 struct {
	// Endpoint is empty for Amazon S3.
	Endpoint, Region     string
	PathStyle            bool
	AccessKey, SecretKey string
}

// IsS3 reports whether a scheme is one of Flink's schemes for S3.
func IsS3(scheme string) bool { return slices.Contains([]string{schemeS3, "s3a", "s3p"}, scheme) }

var regionPattern = regexp.MustCompile(`^[a-z0-9-]+$`)

// openS3 streams the object at an address such as s3://bucket/key, with the job's own credentials.
// The guard applies to the store's endpoint too.
func (g Guard) openS3(ctx context.Context, address *url.URL, store S3) (io.ReadCloser, error) {
	g = g.forS3Endpoint()
	credentials := aws.Credentials{AccessKeyID: store.AccessKey, SecretAccessKey: store.SecretKey}
	body, err := g.getObject(ctx, address, store, credentials, followRedirects)
	if region := bucketRegionFrom(err); region != "" && store.Region == "" {
		store.Region = region
		return g.getObject(ctx, address, store, credentials, followRedirects)
	}
	return body, err
}

// bucketRegionFrom returns the region that Amazon names when a bucket is requested in the wrong region, or "".
func bucketRegionFrom(err error) string {
	if response, isResponse := errors.AsType[*statusError](err); isResponse {
		return response.header.Get("X-Amz-Bucket-Region")
	}
	return ""
}

// forS3Endpoint returns the guard for a store's endpoint. Allowing s3 allows https to the endpoint. Plain http needs
// its own permission, and no other scheme is allowed.
func (g Guard) forS3Endpoint() Guard {
	isNotHTTP := func(scheme string) bool { return scheme != schemeHTTP }
	g.Schemes = append(slices.DeleteFunc(slices.Clone(g.Schemes), isNotHTTP), schemeHTTPS)
	return g
}

// objectURL returns the http or https address of an object.
func (g Guard) objectURL(address *url.URL, store S3) (*url.URL, error) {
	region := cmp.Or(store.Region, DefaultRegion)
	endpoint := cmp.Or(store.Endpoint, amazonEndpoint(region))
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	target, err := url.Parse(endpoint)
	if err != nil || target.Host == "" || !regionPattern.MatchString(region) {
		return nil, errors.New("s3.endpoint is not a host or a URL, or the region is not the name of one")
	}

	origin := originOf(target)
	// No wildcard certificate covers a bucket that has a dot in its name.
	isDottedBucket := strings.Contains(address.Host, ".")
	// An administrator allows an endpoint, and not a host for each bucket.
	isJudgedByEndpoint := g.isAllowedHost(origin) || g.isPrivateWithoutDNS(origin)

	target.Path = strings.TrimSuffix(target.Path, "/")
	if store.PathStyle || isDottedBucket || isJudgedByEndpoint {
		target.Path += "/" + address.Host
	} else {
		target.Host = address.Host + "." + target.Host
	}
	target.Path += address.Path
	target.RawPath = httpbinding.EscapePath(target.Path, false)
	return target, nil
}

func amazonEndpoint(region string) string {
	if strings.HasPrefix(region, "cn-") {
		return "s3." + region + ".amazonaws.com.cn"
	}
	return "s3." + region + ".amazonaws.com"
}

// getObject streams an object. The request is signed unless the credentials are empty.
func (g Guard) getObject(
	ctx context.Context, address *url.URL, store S3, credentials aws.Credentials, redirects redirectPolicy,
) (io.ReadCloser, error) {
	target, err := g.objectURL(address, store)
	if err != nil {
		return nil, err
	}
	if credentials.AccessKeyID == "" {
		return g.get(ctx, target, nil, redirects)
	}
	headers, err := signatureHeaders(ctx, target, cmp.Or(store.Region, DefaultRegion), credentials)
	if err != nil {
		return nil, err
	}
	return g.get(ctx, target, headers, redirects)
}

// signatureHeaders returns the headers that sign a GET request with AWS Signature Version 4.
func signatureHeaders(
	ctx context.Context, target *url.URL, region string, credentials aws.Credentials,
) (map[string]string, error) {
	const unsignedPayload = "UNSIGNED-PAYLOAD"
	request := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}
	request.Header.Set("X-Amz-Content-Sha256", unsignedPayload)
	v4 := signer.NewSigner(func(o *signer.SignerOptions) { o.DisableURIPathEscaping = true })
	if err := v4.SignHTTP(ctx, credentials, request, unsignedPayload, schemeS3, region, time.Now()); err != nil {
		return nil, err
	}

	headers := map[string]string{}
	for name := range request.Header {
		headers[name] = request.Header.Get(name)
	}
	return headers, nil
}
