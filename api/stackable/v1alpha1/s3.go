package v1alpha1

// S3ConnectionOrReference has one of its two fields.
type S3ConnectionOrReference struct {
	// The connection itself.
	Inline *S3Connection `json:"inline,omitempty"`
	// The name of an S3Connection in this namespace.
	Reference string `json:"reference,omitempty"`
}

// S3Connection says how to reach an S3 endpoint. It is also the spec of the kind of that name.
type S3Connection struct {
	// The endpoint's host, with no scheme and no port.
	Host string `json:"host"`
	// Its port. The default is that of the scheme.
	Port *int32 `json:"port,omitempty"`
	// VirtualHosted, which is the default, or Path.
	// +kubebuilder:validation:Enum=Path;VirtualHosted
	AccessStyle string `json:"accessStyle,omitempty"`
	// Its region.
	// +optional
	Region S3Region `json:"region,omitzero"`
	// Where the keys accessKey and secretKey come from. Without this, access is anonymous.
	Credentials *Credentials `json:"credentials,omitempty"`
	// With this the scheme is https, and without it http, whatever the port.
	TLS *TLS `json:"tls,omitempty"`
}

// S3Region names a region.
type S3Region struct {
	// The default is us-east-1.
	Name string `json:"name,omitempty"`
}

// Credentials names a class of secrets.
type Credentials struct {
	// A class of Stackable's secret operator, or else the value of secrets.stackable.tech/class on a Secret in this namespace.
	SecretClass string `json:"secretClass"`
	// What that operator finds the secret by.
	Scope *SecretScope `json:"scope,omitempty"`
}

// SecretScope says what a secret is for.
type SecretScope struct {
	// The pod.
	Pod bool `json:"pod,omitempty"`
	// Its node.
	Node bool `json:"node,omitempty"`
	// These Services.
	// +listType=atomic
	Services []string `json:"services,omitempty"`
	// The listeners of these volumes.
	// +listType=atomic
	ListenerVolumes []string `json:"listenerVolumes,omitempty"`
}

// TLS says how an endpoint's certificate is checked.
type TLS struct {
	// Has one of its two fields.
	Verification TLSVerification `json:"verification"`
}

// TLSVerification has one of its two fields.
type TLSVerification struct {
	// It is refused: Hadoop always checks the certificate.
	None *Empty `json:"none,omitempty"`
	// Checks it.
	Server *ServerVerification `json:"server,omitempty"`
}

// ServerVerification says whom to trust.
type ServerVerification struct {
	// Has one of its two fields.
	CACert CACert `json:"caCert"`
}

// CACert has one of its two fields.
type CACert struct {
	// The authorities that the image trusts.
	WebPKI *Empty `json:"webPki,omitempty"`
	// Those, and the one in the key ca.crt of this class of secrets.
	SecretClass string `json:"secretClass,omitempty"`
}

// S3BucketOrReference has one of its two fields.
type S3BucketOrReference struct {
	// The bucket itself.
	Inline *S3Bucket `json:"inline,omitempty"`
	// The name of an S3Bucket in this namespace.
	Reference string `json:"reference,omitempty"`
}

// S3Bucket says how to reach a bucket. It is also the spec of the kind of that name.
type S3Bucket struct {
	// Its name.
	BucketName string `json:"bucketName"`
	// Its endpoint.
	Connection S3ConnectionOrReference `json:"connection"`
}

// LogFileDirectory says where event logs are. It has one of its two fields.
type LogFileDirectory struct {
	// A folder in a bucket.
	S3 *S3Folder `json:"s3,omitempty"`
	// Any URL that Hadoop can open, such as file:///logs on a volume.
	CustomLogDirectory string `json:"customLogDirectory,omitempty"`
}

// S3Folder is a folder in a bucket.
type S3Folder struct {
	// Its path, such as eventlogs/.
	Prefix string `json:"prefix"`
	// The bucket.
	Bucket S3BucketOrReference `json:"bucket"`
}
