package operatorconfig

import (
	"fmt"
	"strings"

	"stoker.dev/stoker/internal/flink/artifact"
	"stoker.dev/stoker/internal/flink/flinkconfig"
)

// JarPolicy says where the jars of session jobs may come from. Only an administrator sets it.
// The fields become those of an artifact.Guard and an artifact.Source, which describe them.
type JarPolicy struct {
	Schemes []string
	// RestrictHosts refuses the hosts that have no public address.
	RestrictHosts    bool
	MaxSize          int64
	AllowedHosts     []artifact.Origin
	HostHeaders      artifact.HostHeaders
	Proxy            artifact.Proxy
	Grants           []artifact.Grant
	IdentityEndpoint string
}

func (r reader) jarPolicy() JarPolicy {
	policy := JarPolicy{
		Schemes:       r.lowerCaseList(r.key(artifact.KeySchemes)),
		RestrictHosts: r.Bool(r.key(artifact.KeyRestrictHosts), true),
		MaxSize:       r.Size(r.key(artifact.KeyMaxSize), 1<<30),
	}
	if len(policy.Schemes) == 0 {
		policy.Schemes = []string{"https"}
	}

	hostsKey := r.key(artifact.KeyAllowedHosts)
	policy.AllowedHosts = parseEntries(r, hostsKey, r.lowerCaseList(hostsKey), artifact.ParseOrigin,
		"https://repo.example.com;http://jars.build.svc:8080")

	headersKey := r.key(artifact.KeyHostHeaders)
	policy.HostHeaders = parseEntries(r, headersKey, r.List(headersKey), artifact.ParseHostHeader,
		"https://repo.example.com=Authorization:Bearer TOKEN")

	policy.Proxy = artifact.Proxy{
		URL:     parseValue(r, r.key(artifact.KeyProxy), artifact.ParseProxyURL, "http://proxy.example.com:3128"),
		NoProxy: r.lowerCaseList(r.key(artifact.KeyNoProxy)),
	}

	grantsKey := r.key(artifact.KeyIdentityGrants)
	policy.Grants = parseEntries(r, grantsKey, r.List(grantsKey), artifact.ParseGrant,
		"team-a=s3://jars/team-a;team-b=s3://team-b-jars")

	endpoint := parseValue(r, r.key(artifact.KeyIdentityEndpoint), artifact.ParseOrigin, "https://s3.example.com")
	if endpoint.Host != "" {
		policy.IdentityEndpoint = endpoint.String()
	}
	return policy
}

// parseEntries parses each entry of a list. An error identifies an invalid entry by its position and does not quote
// the entry, which may hold a password.
func parseEntries[T any](r reader, key string, entries []string, parse func(string) (T, error), example string) []T {
	var values []T
	for i, entry := range entries {
		value, err := parse(entry)
		if err == nil {
			values = append(values, value)
		} else if entry != "" {
			problem := fmt.Sprintf("entry %d %v", i+1, err)
			r.Findings.AddError(r.Config.Lookup(key).Field, problem, "write the list like "+example)
		}
	}
	return values
}

// parseValue parses an option. It returns the zero value if the option is unset or invalid.
func parseValue[T any](r reader, key string, parse func(string) (T, error), example string) T {
	if !r.Config.Has(key) {
		var zero T
		return zero
	}
	value, err := parse(r.Config.Get(key))
	if err != nil {
		r.Findings.AddError(r.Config.Lookup(key).Field, "this "+err.Error(), "write it like "+example)
	}
	return value
}

// SourceFor returns the jar at an address, for a session job with the given namespace and configuration.
func (p JarPolicy) SourceFor(namespace, address string, config flinkconfig.Config) artifact.Source {
	guard := artifact.Guard{
		Schemes:      p.Schemes,
		MaxSize:      p.MaxSize,
		AllowedHosts: p.AllowedHosts,
		HostHeaders:  p.HostHeaders,
		Proxy:        p.Proxy,
	}
	if p.RestrictHosts {
		guard.RefusesAddress = artifact.IsRestricted
	}
	return artifact.Source{
		Namespace:        namespace,
		Address:          address,
		Store:            s3Store(config),
		Guard:            guard,
		Grants:           p.Grants,
		IdentityEndpoint: p.IdentityEndpoint,
	}
}

// s3Store returns the S3 store as the job's Flink would reach it. Each of Flink's S3 file systems has its own names for
// the options.
func s3Store(config flinkconfig.Config) artifact.S3 {
	firstOf := func(names ...string) string {
		for _, name := range names {
			for _, prefix := range []string{"s3.", "fs.s3a.", "presto.s3."} {
				if value := config.Get(prefix + name); value != "" {
					return value
				}
			}
		}
		return ""
	}
	return artifact.S3{
		Endpoint:  firstOf("endpoint"),
		Region:    firstOf("endpoint.region", "region"),
		PathStyle: strings.EqualFold(firstOf("path.style.access", "path-style-access"), "true"),
		AccessKey: firstOf("access-key", "access.key"),
		SecretKey: firstOf("secret-key", "secret.key"),
	}
}
