package artifact

import (
	"context"
	"errors"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Grant lets the session jobs of one namespace read part of one bucket under the operator's cloud identity.
type Grant struct {
	Namespace, Bucket string
	// Prefix is a folder or an object, without a slash at either end. It is empty for the whole bucket.
	Prefix string
}

// Identity is the operator's cloud identity.
type Identity struct {
	Credentials aws.Credentials
	// Region is the region in which a bucket is tried first.
	Region string
}

// IdentityLoader finds the operator's cloud identity. It uses the proxy for any request to AWS.
type IdentityLoader func(ctx context.Context, proxy Proxy) (Identity, error)

var (
	bucketPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
	// amazonRegionPattern is strict because a region becomes part of a host name, and some names under amazonaws.com
	// are other people's buckets.
	amazonRegionPattern = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d+$`)
)

// ParseGrant reads text such as team-a=s3://jars/team-a.
func ParseGrant(text string) (Grant, error) {
	namespace, location, _ := strings.Cut(text, "=")
	scheme, location, _ := strings.Cut(strings.TrimSpace(location), "://")
	bucket, prefix, _ := strings.Cut(location, "/")
	grant := Grant{Namespace: strings.TrimSpace(namespace), Bucket: bucket, Prefix: strings.TrimSuffix(prefix, "/")}
	switch {
	case len(validation.IsDNS1123Label(grant.Namespace)) > 0:
		return Grant{}, errors.New("does not begin with the name of one namespace")
	case !IsS3(scheme) || !bucketPattern.MatchString(bucket):
		return Grant{}, errors.New("does not name one S3 bucket")
	case prefix != "" && (!isUnambiguousKey(grant.Prefix) || strings.Contains(prefix, "*")):
		return Grant{}, errors.New("has a prefix that is not a plain path")
	}
	return grant, nil
}

// covers reports whether the grant lets a namespace read an object. It compares whole path segments, so the prefix
// team-a does not cover team-ab.
func (g Grant) covers(namespace string, address *url.URL) bool {
	key := strings.TrimPrefix(address.Path, "/")
	if g.Namespace != namespace || g.Bucket != address.Host || !isUnambiguousKey(key) {
		return false
	}
	return g.Prefix == "" || strings.HasPrefix(key+"/", g.Prefix+"/")
}

// isUnambiguousKey reports whether a decoded key means the same to every server. Amazon takes a key literally, but
// other stores and the proxies in front of them may resolve dot segments, merge slashes, or decode the key again.
func isUnambiguousKey(key string) bool {
	if !utf8.ValidString(key) || strings.ContainsAny(key, `%\`) || strings.ContainsFunc(key, unicode.IsControl) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(key, "/"), func(segment string) bool {
		return segment == "" || segment == "." || strings.HasPrefix(segment, "..")
	})
}

// openGranted reads an object under the operator's identity. Only the key comes from the manifest: the bucket is a
// grant's, and the endpoint and region are the administrator's. No redirect is followed.
func (g Guard) openGranted(
	ctx context.Context, address *url.URL, endpoint string, load IdentityLoader,
) (io.ReadCloser, error) {
	identity, err := load(ctx, g.Proxy)
	if err != nil {
		return nil, err
	}
	// The endpoint is the administrator's choice, and may be private, as a VPC endpoint is.
	g.Schemes = []string{schemeHTTP, schemeHTTPS}
	g.RefusesAddress = nil

	store := S3{Endpoint: endpoint, Region: identity.Region, PathStyle: endpoint != ""}
	body, err := g.getObject(ctx, address, store, identity.Credentials, followNoRedirect)
	if region := bucketRegionFrom(err); region != store.Region && amazonRegionPattern.MatchString(region) {
		store.Region = region
		return g.getObject(ctx, address, store, identity.Credentials, followNoRedirect)
	}
	return body, err
}
