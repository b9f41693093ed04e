package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Source is a session job's jar, with the rules under which it is fetched.
type Source struct {
	// These come from the manifest. Address is empty for a job that needs no jar.
	Namespace, Address string
	Headers            map[string]string
	Store              S3

	// These come from the administrator. IdentityEndpoint is empty for Amazon S3.
	Guard            Guard
	Grants           []Grant
	IdentityEndpoint string
}

// Open streams the jar, for as long as the context lasts. It calls load only for an object that a grant covers.
func (s Source) Open(ctx context.Context, load IdentityLoader) (io.ReadCloser, error) {
	address, err := url.Parse(s.Address)
	if err != nil {
		return nil, errNotURL
	}
	if _, err := s.locate(); err != nil {
		return nil, err
	}

	switch {
	case !IsS3(address.Scheme):
		return s.Guard.Open(ctx, s.Address, s.Headers)
	case s.isGranted(address):
		return s.Guard.openGranted(ctx, address, s.IdentityEndpoint, load)
	}

	body, err := s.Guard.openS3(ctx, address, s.Store)
	response, isResponse := errors.AsType[*statusError](err)
	if isResponse && response.code == http.StatusForbidden && s.Store.AccessKey == "" {
		return nil, fmt.Errorf("%w to an anonymous request; set s3.access-key and s3.secret-key, or %s",
			err, askAdministrator(s.describeAddGrant(address)))
	}
	return body, err
}

// CheckOffline returns the refusal that can be known without DNS, or nil. It does no I/O.
func (s Source) CheckOffline() *PolicyError {
	_, err := s.locate()
	refused, _ := errors.AsType[*PolicyError](err)
	return refused
}

// Check resolves the jar's host and returns a *PolicyError if the guard would refuse the host. Any other error means
// that the answer is unknown. Check sends no request, so it sees no redirect. A nil resolver means the system's.
func (s Source) Check(ctx context.Context, resolver Resolver) error {
	target, err := s.locate()
	if target == nil || err != nil || s.Guard.trustsName(originOf(target)) {
		return err
	}
	s.Guard.resolver = resolver
	_, err = s.Guard.resolve(ctx, originOf(target))
	return err
}

// locate returns the http or https address that the manifest leads to, after the checks that need no DNS. The address
// is nil if the manifest chooses no server: for no jar, a file, or an object that a grant covers.
func (s Source) locate() (*url.URL, error) {
	target, err := url.Parse(s.Address)
	switch {
	case err != nil:
		return nil, errNotURL
	case s.Address == "", IsS3(target.Scheme) && s.isGranted(target):
		return nil, nil
	case target.Scheme == schemeFile:
		if refused := s.Guard.checkFile(); refused != nil {
			return nil, refused
		}
		return nil, nil
	case IsS3(target.Scheme):
		return s.locateObject(target)
	}
	if refused := s.Guard.checkOrigin(originOf(target)); refused != nil {
		return nil, refused
	}
	return target, nil
}

// locateObject is locate for an S3 object that no grant covers.
func (s Source) locateObject(address *url.URL) (*url.URL, error) {
	if !slices.Contains(s.Guard.Schemes, schemeS3) {
		return nil, s.s3NotAllowedError(address)
	}
	guard := s.Guard.forS3Endpoint()
	target, err := guard.objectURL(address, s.Store)
	if err != nil {
		return nil, err
	}
	if refused := guard.checkOrigin(originOf(target)); refused != nil {
		return nil, &PolicyError{
			Problem:     "s3.endpoint is refused: " + refused.Problem,
			Remedy:      refused.Remedy,
			IsAboutHost: true,
		}
	}
	return target, nil
}

func (s Source) isGranted(address *url.URL) bool {
	return slices.ContainsFunc(s.Grants, func(grant Grant) bool { return grant.covers(s.Namespace, address) })
}

// s3NotAllowedError refuses the scheme s3. Its remedy names every change that the job needs, so that the job's author
// has to ask the administrator only once.
func (s Source) s3NotAllowedError(address *url.URL) *PolicyError {
	change := s.Guard.describeAddScheme(schemeS3)
	guard := s.Guard.forS3Endpoint()
	if target, err := guard.objectURL(address, s.Store); err == nil && guard.checkOrigin(originOf(target)) != nil {
		change += " and " + describeAddEntry(KeyAllowedHosts, originOf(target).String())
	}
	if s.Store.AccessKey == "" && isUnambiguousKey(strings.TrimPrefix(address.Path, "/")) {
		change = s.describeAddGrant(address) + " (to use the operator's cloud identity), or to " +
			change + " (to use the job's own keys),"
	}
	return &PolicyError{Problem: "s3 is not among the install's allowed-schemes", Remedy: askAdministrator(change)}
}

// describeAddGrant describes the change that lets the job's namespace read the directory of an object.
func (s Source) describeAddGrant(address *url.URL) string {
	directory := strings.TrimSuffix(path.Dir(address.Path), "/")
	return describeAddEntry(KeyIdentityGrants, s.Namespace+"=s3://"+address.Host+directory)
}
