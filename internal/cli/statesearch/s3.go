package statesearch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"syscall"
	"time"

	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"stoker.dev/stoker/internal/flink/artifact"
)

// S3Lister lists s3:, s3a: and s3p: directories.
type S3Lister struct {
	// Job holds the job's s3.* options.
	Job artifact.S3
}

// maxS3ResponseBytes limits how much of one response is read.
const maxS3ResponseBytes = 16 << 20

// objectPage is a response to ListObjectsV2.
type objectPage struct {
	XMLName               xml.Name `xml:"ListBucketResult"`
	IsTruncated           bool
	NextContinuationToken string
	Contents              []struct {
		Key          string
		Size         int64
		LastModified time.Time
	}
}

// List implements Lister.
func (l *S3Lister) List(ctx context.Context, directory, prefix string) ([]Snapshot, error) {
	access, err := chooseS3Access(ctx, l.Job)
	if err != nil {
		return nil, err
	}
	parsed, _ := parseLocation(directory)
	bucket := parsed.host
	directoryKey := strings.TrimPrefix(strings.TrimSuffix(parsed.path, "/")+"/", "/")
	query := url.Values{"list-type": {"2"}, "prefix": {directoryKey + prefix}}

	var snapshots []Snapshot
	for {
		page, err := access.listPage(ctx, bucket, query)
		if err != nil {
			return nil, fmt.Errorf("%w (the request was made %s)", err, access.credentialsNote)
		}
		for _, object := range page.Contents {
			name, file, _ := strings.Cut(strings.TrimPrefix(object.Key, directoryKey), "/")
			if file == metadataFile && object.Size > 0 {
				snapshots = append(snapshots, Snapshot{Name: name, Completed: object.LastModified})
			}
		}
		if !page.IsTruncated {
			return snapshots, nil
		}
		if page.NextContinuationToken == "" || page.NextContinuationToken == query.Get("continuation-token") {
			return nil, errors.New("the store returned only a part of the listing, and no way to ask for the rest")
		}
		query.Set("continuation-token", page.NextContinuationToken)
	}
}

// listPage requests one page of a listing. If the bucket is in another region, listPage retries there once.
func (a *s3Access) listPage(ctx context.Context, bucket string, query url.Values) (*objectPage, error) {
	response, err := a.sendListRequest(ctx, bucket, query)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	// Amazon S3 names a bucket's region when the request goes to another region.
	bucketRegion := response.Header.Get("X-Amz-Bucket-Region")
	isWrongRegion := response.StatusCode != http.StatusOK && bucketRegion != "" && bucketRegion != a.region
	if isWrongRegion && !a.hasChangedRegion {
		a.region = bucketRegion
		a.hasChangedRegion = true
		return a.listPage(ctx, bucket, query)
	}

	body := xml.NewDecoder(io.LimitReader(response.Body, maxS3ResponseBytes))
	if response.StatusCode != http.StatusOK {
		// Only the code is quoted, because the rest of the response may repeat the access key.
		var s3Error struct{ Code string }
		_ = body.Decode(&s3Error)
		status := strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", s3Error.Code))
		return nil, fmt.Errorf("the store answered %s", status)
	}
	page := &objectPage{}
	if err := body.Decode(page); err != nil {
		return nil, fmt.Errorf("the answer is not an S3 listing: %w", err)
	}
	return page, nil
}

var (
	bucketPattern = regexp.MustCompile(`^[\w][\w.-]*$`)
	regionPattern = regexp.MustCompile(`^[a-z0-9-]+$`)
)

// bucketURL returns the URL of a bucket, with the bucket's name in the host or in the path.
func (a *s3Access) bucketURL(bucket string) (*url.URL, error) {
	if !bucketPattern.MatchString(bucket) || !regionPattern.MatchString(a.region) {
		return nil, errors.New("the name of the bucket or of its region is not valid")
	}
	endpoint := a.endpoint
	if endpoint == "" {
		endpoint = "s3." + a.region + ".amazonaws.com"
	}
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	target, err := url.Parse(endpoint)
	if err != nil || target.Host == "" {
		return nil, errors.New("s3.endpoint is neither a host name nor a URL")
	}

	// No certificate covers a bucket name that has a dot, and an IP address has no subdomains.
	if a.pathStyle || strings.Contains(bucket, ".") || net.ParseIP(target.Hostname()) != nil {
		target.Path = strings.TrimSuffix(target.Path, "/") + "/" + bucket
	} else {
		target.Host = bucket + "." + target.Host
		target.Path = cmp.Or(target.Path, "/")
	}
	return target, nil
}

// sendListRequest sends a ListObjectsV2 request, which is signed if there are credentials.
func (a *s3Access) sendListRequest(ctx context.Context, bucket string, query url.Values) (*http.Response, error) {
	target, err := a.bucketURL(bucket)
	if err != nil {
		return nil, err
	}
	// Signature Version 4 requires %20 for a space.
	target.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	request := (&http.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}).WithContext(ctx)
	if a.credentials.HasKeys() {
		emptyBodyHash := sha256.Sum256(nil)
		digest := hex.EncodeToString(emptyBodyHash[:])
		request.Header.Set("X-Amz-Content-Sha256", digest)
		requestSigner := signer.NewSigner(func(o *signer.SignerOptions) { o.DisableURIPathEscaping = true })
		if err := requestSigner.SignHTTP(ctx, a.credentials, request, digest, "s3", a.region, time.Now()); err != nil {
			return nil, err
		}
	}

	response, err := newS3Client().Do(request)
	// The url.Error is unwrapped, because the command would report it as a failure to reach the Kubernetes API server.
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s does not answer this machine: %w", target.Host, urlErr.Err)
	}
	return response, err
}

// newS3Client returns a client that follows no redirect, so that credentials reach only the chosen endpoint.
func newS3Client() *http.Client {
	dialer := &net.Dialer{
		Control: func(_, address string, _ syscall.RawConn) error { return checkS3Address(address) },
	}
	return &http.Client{
		Timeout: time.Minute,
		Transport: &http.Transport{
			Proxy:             http.ProxyFromEnvironment,
			DialContext:       dialer.DialContext,
			DisableKeepAlives: true,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// checkS3Address allows private addresses, where many stores are, but not the link-local ones of metadata services.
func checkS3Address(address string) error {
	if target, err := netip.ParseAddrPort(address); err != nil || target.Addr().Unmap().IsLinkLocalUnicast() {
		return errors.New("the endpoint has a link-local address")
	}
	return nil
}
