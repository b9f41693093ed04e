package stackable

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// allBuckets is the key prefix with which a connection's Hadoop properties apply to every bucket.
const allBuckets = ""

// The kinds of Stackable's other operators that a resource can refer to.
var (
	s3GroupVersion      = schema.GroupVersion{Group: "s3.stackable.tech", Version: "v1alpha1"}
	secretsGroupVersion = schema.GroupVersion{Group: "secrets.stackable.tech", Version: "v1alpha1"}

	s3ConnectionKind = kinds.ReferencedKind{
		GroupVersionKind: s3GroupVersion.WithKind("S3Connection"),
		Plural:           "s3connections",
	}
	s3BucketKind = kinds.ReferencedKind{
		GroupVersionKind: s3GroupVersion.WithKind("S3Bucket"),
		Plural:           "s3buckets",
	}
	secretClassKind = kinds.ReferencedKind{
		GroupVersionKind: secretsGroupVersion.WithKind("SecretClass"),
		Plural:           "secretclasses",
	}
)

var (
	bucketNamePattern = regexp.MustCompile(`^[A-Za-z0-9][-._A-Za-z0-9]*$`)
	hostNamePattern   = regexp.MustCompile(`^[A-Za-z0-9]([-._A-Za-z0-9]*[A-Za-z0-9])?\.?$`)
)

// storageConfig collects the properties and the Secrets that a resource's S3 connections and event log need.
type storageConfig struct {
	// resolver is nil if references to other objects are not checked.
	resolver kinds.Resolver
	settings *kinds.Settings
	findings finding.List

	conf        sparkconf.Conf
	eventLogDir sparkconf.Setting
	// secretClasses lists each SecretClass once, however many connections use it.
	secretClasses []*secretClass
}

// secretClass is a SecretClass that provides S3 credentials, a CA certificate, or both.
type secretClass struct {
	name string
	// secretName names the Secret that stands for the class. It is empty if Stackable's secret operator is installed,
	// and so provides the files itself.
	secretName       string
	scope            *v1alpha1.SecretScope
	hasCredentials   bool
	hasCACertificate bool
	// envPrefix starts the names of the environment variables that hold the credentials.
	envPrefix string
}

func newStorageConfig(resolver kinds.Resolver, settings *kinds.Settings) *storageConfig {
	return &storageConfig{resolver: resolver, settings: settings, conf: sparkconf.Conf{}}
}

// reportInvalid adds an error for an invalid field. If the field is in a referenced object, the finding makes the
// resource wait instead. A failed resource is retried only after an edit, and correcting the other object is not one.
func (s *storageConfig) reportInvalid(field, problem, remedy string) {
	if strings.Contains(field, ".reference.") {
		s.findings.AddMissing(field, problem, remedy)
	} else {
		s.findings.AddError(field, problem, remedy)
	}
}

// resolveInlineOrReference returns the spec that a field holds inline or refers to, and the path to use in findings
// about that spec. The spec is nil if the field is invalid or the referenced object has not been read.
func resolveInlineOrReference[Spec any](
	s *storageConfig, kind kinds.ReferencedKind, field string, inline *Spec, reference string,
) (*Spec, string) {
	hasInline, hasReference := inline != nil, reference != ""
	referenceField := field + ".reference"
	switch {
	case hasInline == hasReference:
		s.reportInvalid(field, "this takes either inline or reference", "give one of them")
	case hasInline:
		return inline, field + ".inline"
	case len(validation.IsDNS1123Subdomain(reference)) > 0:
		s.reportInvalid(referenceField, fmt.Sprintf("%.80q is not a valid name for an %s", reference, kind.Kind),
			"name one in this namespace")
	case s.resolver != nil:
		if object, spec := getReferenced[Spec](s.resolver, kind, reference, referenceField, &s.findings); object != nil {
			return &spec, referenceField
		}
	}
	return nil, field
}

// addEventLogDir sets the directory of Spark's event logs, and adds the directory's bucket if it is in S3.
func (s *storageConfig) addEventLogDir(field string, spec *v1alpha1.LogFileDirectory) {
	if spec == nil {
		return
	}

	hasS3, hasCustom := spec.S3 != nil, spec.CustomLogDirectory != ""
	switch {
	case hasS3 == hasCustom:
		s.reportInvalid(field, "this takes either s3 or customLogDirectory", "give one of them")
	case hasCustom:
		s.eventLogDir = sparkconf.Setting{Value: spec.CustomLogDirectory, Field: field + ".customLogDirectory"}
	default:
		bucketName := s.addBucket(field+".s3.bucket", &spec.S3.Bucket)
		uri := "s3a://" + bucketName + "/" + strings.TrimPrefix(spec.S3.Prefix, "/")
		s.eventLogDir = sparkconf.Setting{Value: uri, Field: field + ".s3"}
	}
}

// addBucket adds the connection for one bucket. It returns the bucket's name, or an empty string if that is not known.
func (s *storageConfig) addBucket(field string, spec *v1alpha1.S3BucketOrReference) string {
	bucket, field := resolveInlineOrReference(s, s3BucketKind, field, spec.Inline, spec.Reference)
	if bucket == nil {
		return ""
	}

	if !bucketNamePattern.MatchString(bucket.BucketName) {
		s.reportInvalid(field+".bucketName", fmt.Sprintf("%.80q is not the name of a bucket", bucket.BucketName),
			"give it with no scheme and no path")
	}
	s.addConnection(field+".connection", &bucket.Connection, "bucket."+bucket.BucketName+".")
	return bucket.BucketName
}

// addConnection sets Hadoop's S3A properties for a connection. keyPrefix is allBuckets, or limits the properties to one
// bucket.
func (s *storageConfig) addConnection(field string, spec *v1alpha1.S3ConnectionOrReference, keyPrefix string) {
	if spec == nil {
		return
	}
	connection, field := resolveInlineOrReference(s, s3ConnectionKind, field, spec.Inline, spec.Reference)
	if connection == nil {
		return
	}

	set := func(key, value string) { s.conf.Set("spark.hadoop.fs.s3a."+keyPrefix+key, value, field) }
	set("endpoint", s.addEndpoint(field, connection))
	set("path.style.access", strconv.FormatBool(connection.AccessStyle == "Path"))
	set("endpoint.region", cmp.Or(connection.Region.Name, "us-east-1"))

	credentials := connection.Credentials
	if credentials == nil {
		set("aws.credentials.provider", "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider")
		return
	}
	class := s.ensureSecretClass(field+".credentials.secretClass", credentials.SecretClass)
	class.hasCredentials = true
	if credentials.Scope != nil {
		class.scope = credentials.Scope
		if s.resolver != nil && !class.usesSecretOperator() {
			s.findings.AddWarning(field+".credentials.scope",
				"only Stackable's secret operator knows scopes, and it is not installed", "remove it")
		}
	}

	// Hadoop expands these variables inside the pod, so the credentials appear in no ConfigMap.
	set("aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider")
	set("access.key", "${env."+class.envPrefix+accessKeyEnvSuffix+"}")
	set("secret.key", "${env."+class.envPrefix+secretKeyEnvSuffix+"}")
}

// addEndpoint validates a connection's address, adds its CA certificate if it has one, and returns its URL.
func (s *storageConfig) addEndpoint(field string, connection *v1alpha1.S3Connection) string {
	host := connection.Host
	if !hostNamePattern.MatchString(host) && net.ParseIP(host) == nil {
		// The message does not quote the value, because a URL may hold a password.
		s.reportInvalid(field+".host", "this is not the name of a host",
			"give it with no scheme, port or path, as in s3.example.com")
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}

	scheme := "http"
	if connection.TLS != nil {
		scheme = "https"
		s.addTLSVerification(field+".tls.verification", connection.TLS.Verification)
	} else if ptr.Deref(connection.Port, 0) == 443 {
		s.findings.AddWarning(field+".port", "without tls the endpoint is http, even on port 443",
			"add tls: {verification: {server: {caCert: {webPki: {}}}}}")
	}

	if port := connection.Port; port != nil {
		if len(validation.IsValidPortNum(int(*port))) > 0 {
			s.reportInvalid(field+".port", fmt.Sprintf("%d is not a valid port", *port), "use one from 1 to 65535")
		}
		host += ":" + dialect.FormatInt(port)
	}
	return scheme + "://" + host
}

// addTLSVerification adds the SecretClass with a connection's CA certificate. A connection that uses the web PKI needs
// none, because the JDK trusts those certificates already.
func (s *storageConfig) addTLSVerification(field string, verification v1alpha1.TLSVerification) {
	if verification.None != nil {
		s.reportInvalid(field+".none", "Hadoop always checks the certificate",
			"name the SecretClass of its CA certificate in server.caCert.secretClass")
		return
	}

	server := verification.Server
	usesWebPKI := server != nil && server.CACert.WebPKI != nil
	usesSecretClass := server != nil && server.CACert.SecretClass != ""
	switch {
	case usesWebPKI == usesSecretClass:
		s.reportInvalid(field+".server.caCert", "this takes either webPki or secretClass", "give one of them")
	case usesSecretClass:
		class := s.ensureSecretClass(field+".server.caCert.secretClass", server.CACert.SecretClass)
		class.hasCACertificate = true
	}
}

// ensureSecretClass returns the entry of secretClasses with that name, and adds one if there is none.
func (s *storageConfig) ensureSecretClass(field, name string) *secretClass {
	for _, class := range s.secretClasses {
		if class.name == name {
			return class
		}
	}

	class := &secretClass{name: name, secretName: name, envPrefix: fmt.Sprintf("STOKER_S3_%d_", len(s.secretClasses))}
	s.secretClasses = append(s.secretClasses, class)
	if len(validation.IsDNS1123Subdomain(name)) > 0 || len(name) > validation.LabelValueMaxLength {
		s.reportInvalid(field, fmt.Sprintf("%.80q is not a valid name for a SecretClass", name),
			"use at most 63 lower-case letters, digits, '-' and '.'")
	} else if s.resolver != nil {
		s.resolveSecret(field, class)
	}
	return class
}

// resolveSecret decides where the files of a SecretClass come from: from Stackable's secret operator if it is
// installed, or else from the Secret that has the class's label or the class's name.
func (s *storageConfig) resolveSecret(field string, class *secretClass) {
	hasSecretOperator, err := s.resolver.Serves(secretClassKind)
	if hasSecretOperator {
		class.secretName = ""
	} else if err == nil && s.settings.SecretsByLabel {
		class.secretName, err = s.resolver.Secret(v1alpha1.LabelSecretClass, class.name)
	}

	if err != nil {
		s.findings.AddMissing(field, fmt.Sprintf("the Secret of the class %q cannot be found: %v", class.name, err),
			"label one in this namespace "+v1alpha1.LabelSecretClass+"="+class.name)
	}
}

// fingerprintInputs returns every value that an edit of a referenced object can change. The result is hashed into a
// stored fingerprint, so its keys and formats must stay the same.
func (s *storageConfig) fingerprintInputs() map[string]string {
	inputs := map[string]string{"logs": s.eventLogDir.Value}
	for key, setting := range s.conf {
		inputs[key] = setting.Value
	}
	for _, class := range s.secretClasses {
		inputs[class.name] = fmt.Sprint(class.secretName, class.hasCACertificate, string(encode(class.scope)))
	}
	return inputs
}
