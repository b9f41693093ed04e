package stackable

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

var (
	s3Version      = schema.GroupVersion{Group: "s3.stackable.tech", Version: "v1alpha1"}
	connectionKind = dialect.Referent{GroupVersionKind: s3Version.WithKind("S3Connection"), Plural: "s3connections"}
	bucketKind     = dialect.Referent{GroupVersionKind: s3Version.WithKind("S3Bucket"), Plural: "s3buckets"}
	classKind      = dialect.Referent{
		GroupVersionKind: schema.GroupVersionKind{Group: "secrets.stackable.tech", Version: "v1alpha1", Kind: "SecretClass"}, Plural: "secretclasses",
	}
)

// storage is what a resource's connections come to.
type storage struct {
	// library is nil where references are not judged.
	library  dialect.Library
	settings *dialect.Settings
	findings finding.List

	conf         spark.Conf
	logDirectory spark.Setting
	// classes has each once, however many connections use it.
	classes []*secretClass
}

// secretClass is a source of keys or of a certificate.
type secretClass struct {
	name string
	// secret is empty where Stackable's secret operator provides the files.
	secret         string
	scope          *v1alpha1.SecretScope
	hasKeys, hasCA bool
	// stem starts the names of the variables that hold its keys.
	stem string
}

func newStorage(library dialect.Library, settings *dialect.Settings) *storage {
	return &storage{library: library, settings: settings, conf: spark.Conf{}}
}

// refuse waits where the fault lies in another object, since no edit of this one would follow its correction.
func (s *storage) refuse(field, problem, remedy string) {
	if strings.Contains(field, ".reference.") {
		s.findings.Await(field, problem, remedy)
	} else {
		s.findings.Refuse(field, problem, remedy)
	}
}

// either returns the inline value of a field, or that of the object that it names, or nil.
func either[Spec any](s *storage, kind dialect.Referent, field string, inline *Spec, reference string) (*Spec, string) {
	switch {
	case (inline == nil) == (reference == ""):
		s.refuse(field, "this takes either inline or reference", "give one of them")
	case inline != nil:
		return inline, field + ".inline"
	case len(validation.IsDNS1123Subdomain(reference)) > 0:
		s.refuse(field+".reference", fmt.Sprintf("%.80q is not a valid name for an %s", reference, kind.Kind), "name one in this namespace")
	case s.library != nil:
		if object, spec := fetch[Spec](s.library, kind, reference, field+".reference", &s.findings); object != nil {
			return &spec, field + ".reference"
		}
	}
	return nil, field
}

var (
	bucketName = regexp.MustCompile(`^[A-Za-z0-9][-._A-Za-z0-9]*$`)
	hostName   = regexp.MustCompile(`^[A-Za-z0-9]([-._A-Za-z0-9]*[A-Za-z0-9])?\.?$`)
)

// addBucket returns the bucket's name, if that is known.
func (s *storage) addBucket(field string, given *v1alpha1.S3BucketOrReference) string {
	bucket, field := either(s, bucketKind, field, given.Inline, given.Reference)
	if bucket == nil {
		return ""
	}
	if !bucketName.MatchString(bucket.BucketName) {
		s.refuse(field+".bucketName", fmt.Sprintf("%.80q is not the name of a bucket", bucket.BucketName), "give it with no scheme and no path")
	}
	s.addConnection(field+".connection", &bucket.Connection, "bucket."+bucket.BucketName+".")
	return bucket.BucketName
}

func (s *storage) addLogDirectory(field string, given *v1alpha1.LogFileDirectory) {
	switch {
	case given == nil:
	case (given.S3 == nil) == (given.CustomLogDirectory == ""):
		s.refuse(field, "this takes either s3 or customLogDirectory", "give one of them")
	case given.S3 == nil:
		s.logDirectory = spark.Setting{Value: given.CustomLogDirectory, Field: field + ".customLogDirectory"}
	default:
		bucket := s.addBucket(field+".s3.bucket", &given.S3.Bucket)
		s.logDirectory = spark.Setting{Value: "s3a://" + bucket + "/" + strings.TrimPrefix(given.S3.Prefix, "/"), Field: field + ".s3"}
	}
}

// addConnection sets Hadoop's properties under a prefix, which is empty for all buckets.
func (s *storage) addConnection(field string, given *v1alpha1.S3ConnectionOrReference, prefix string) {
	if given == nil {
		return
	}
	connection, field := either(s, connectionKind, field, given.Inline, given.Reference)
	if connection == nil {
		return
	}
	set := func(key, value string) { s.conf.Set("spark.hadoop.fs.s3a."+prefix+key, value, field) }
	set("endpoint", s.endpoint(field, connection))
	set("path.style.access", strconv.FormatBool(connection.AccessStyle == "Path"))
	set("endpoint.region", cmp.Or(connection.Region.Name, "us-east-1"))
	if connection.Credentials == nil {
		set("aws.credentials.provider", "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider")
		return
	}
	class := s.class(field+".credentials.secretClass", connection.Credentials.SecretClass)
	class.hasKeys, class.scope = true, cmp.Or(connection.Credentials.Scope, class.scope)
	if connection.Credentials.Scope != nil && class.secret != "" && s.library != nil {
		s.findings.Warn(field+".credentials.scope", "only Stackable's secret operator knows scopes, and it is not installed", "remove it")
	}
	set("aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider")
	// Hadoop fills these in as it reads them, inside the pod.
	set("access.key", "${env."+class.stem+"ACCESS_KEY}")
	set("secret.key", "${env."+class.stem+"SECRET_KEY}")
}

func (s *storage) endpoint(field string, connection *v1alpha1.S3Connection) string {
	host, scheme := connection.Host, "http"
	if !hostName.MatchString(host) && net.ParseIP(host) == nil {
		// Not quoted: a URL may hold a password.
		s.refuse(field+".host", "this is not the name of a host", "give it with no scheme, port or path, as in s3.example.com")
	}
	switch tls := connection.TLS; {
	case tls != nil:
		scheme = "https"
		s.addTrust(field+".tls.verification", tls.Verification)
	case connection.Port != nil && *connection.Port == 443:
		s.findings.Warn(field+".port", "without tls the endpoint is http, even on port 443", "add tls: {verification: {server: {caCert: {webPki: {}}}}}")
	}
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := connection.Port; port != nil {
		if len(validation.IsValidPortNum(int(*port))) > 0 {
			s.refuse(field+".port", fmt.Sprintf("%d is not a valid port", *port), "use one from 1 to 65535")
		}
		host += ":" + dialect.Number(port)
	}
	return scheme + "://" + host
}

func (s *storage) addTrust(field string, verification v1alpha1.TLSVerification) {
	switch server := verification.Server; {
	case verification.None != nil:
		s.refuse(field+".none", "Hadoop always checks the certificate", "name its authority in server.caCert.secretClass")
	case server == nil || (server.CACert.WebPKI == nil) == (server.CACert.SecretClass == ""):
		s.refuse(field+".server.caCert", "this takes either webPki or secretClass", "give one of them")
	case server.CACert.SecretClass != "":
		s.class(field+".server.caCert.secretClass", server.CACert.SecretClass).hasCA = true
	}
}

func (s *storage) class(field, name string) *secretClass {
	if at := slices.IndexFunc(s.classes, func(c *secretClass) bool { return c.name == name }); at >= 0 {
		return s.classes[at]
	}
	class := &secretClass{name: name, secret: name, stem: fmt.Sprintf("STOKER_S3_%d_", len(s.classes))}
	s.classes = append(s.classes, class)
	if len(validation.IsDNS1123Subdomain(name)) > 0 || len(name) > validation.LabelValueMaxLength {
		s.refuse(field, fmt.Sprintf("%.80q is not a valid name for a class", name), "use at most 63 lower-case letters, digits, '-' and '.'")
		return class
	}
	if s.library == nil {
		return class
	}
	hasOperator, err := s.library.Serves(classKind)
	if hasOperator {
		class.secret = ""
	} else if err == nil && s.settings.SecretsByLabel {
		class.secret, err = s.library.Secret(v1alpha1.LabelSecretClass, name)
	}
	if err != nil {
		s.findings.Await(field, fmt.Sprintf("the Secret of the class %q cannot be found: %v", name, err),
			"label one in this namespace "+v1alpha1.LabelSecretClass+"="+name)
	}
	return class
}

// identity returns all that a change of a referenced object could change.
func (s *storage) identity() map[string]string {
	all := map[string]string{"logs": s.logDirectory.Value}
	for key, setting := range s.conf {
		all[key] = setting.Value
	}
	for _, class := range s.classes {
		all[class.name] = fmt.Sprint(class.secret, class.hasCA, string(encode(class.scope)))
	}
	return all
}
