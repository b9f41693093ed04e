package fetch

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

// S3 says how to reach a store. With no keys it is asked anonymously, and never under the operator's own identity.
type S3 struct {
	// Endpoint is empty for Amazon's.
	Endpoint, Region     string
	PathStyle            bool
	AccessKey, SecretKey string
}

// IsS3 reports whether a scheme is one of those that Flink has for such stores.
func IsS3(scheme string) bool { return slices.Contains([]string{"s3", "s3a", "s3p"}, scheme) }

var regionPattern = regexp.MustCompile(`^[a-z0-9-]+$`)

// OpenS3 streams the object at an address such as s3://bucket/key. The guard applies to the endpoint too.
func (g Guard) OpenS3(ctx context.Context, address *url.URL, store S3) (io.ReadCloser, error) {
	if err := g.checkScheme(&url.URL{Scheme: "s3"}); err != nil {
		return nil, err
	}
	g.Schemes = append(slices.DeleteFunc(slices.Clone(g.Schemes), func(scheme string) bool { return scheme != "http" }), "https")
	body, err := g.getObject(ctx, address, store)
	// Amazon names a bucket's region when it is asked in another.
	if refused, isRefused := errors.AsType[*refusal](err); isRefused && store.Region == "" {
		if store.Region = refused.header.Get("X-Amz-Bucket-Region"); store.Region != "" {
			return g.getObject(ctx, address, store)
		}
	}
	return body, err
}

func (g Guard) getObject(ctx context.Context, address *url.URL, store S3) (io.ReadCloser, error) {
	region := cmp.Or(store.Region, "us-east-1")
	endpoint := cmp.Or(store.Endpoint, "s3."+region+".amazonaws.com")
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	target, err := url.Parse(endpoint)
	if err != nil || target.Host == "" || !regionPattern.MatchString(region) {
		return nil, errors.New("s3.endpoint is not a host or a URL, or the region is not the name of one")
	}
	// No certificate covers the name of a bucket that has a dot in it.
	if target.Path = strings.TrimSuffix(target.Path, "/"); store.PathStyle || strings.Contains(address.Host, ".") {
		target.Path += "/" + address.Host
	} else {
		target.Host = address.Host + "." + target.Host
	}
	target.Path += address.Path
	target.RawPath = httpbinding.EscapePath(target.Path, false)

	request := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}
	if store.AccessKey != "" {
		const unsigned = "UNSIGNED-PAYLOAD"
		request.Header.Set("X-Amz-Content-Sha256", unsigned)
		keys := aws.Credentials{AccessKeyID: store.AccessKey, SecretAccessKey: store.SecretKey}
		sign := signer.NewSigner(func(o *signer.SignerOptions) { o.DisableURIPathEscaping = true })
		if err := sign.SignHTTP(ctx, keys, request, unsigned, "s3", region, time.Now()); err != nil {
			return nil, err
		}
	}
	headers := map[string]string{}
	for name := range request.Header {
		headers[name] = request.Header.Get(name)
	}
	return g.Open(ctx, target.String(), headers)
}
