package restapi

// Endpoint says how to reach the REST API at a JobManager's pod.
type Endpoint struct {
	// Port is zero on the host network, where Flink picks a port and writes it into the REST Service.
	Port int32
	// TrustStore holds the certificates that verify the JobManager. It is nil without TLS.
	TrustStore *KeyStore
	// ClientKeyStore holds the client certificate. It is nil unless the JobManager requires one.
	ClientKeyStore *KeyStore
}

// KeyStore locates a Java key store in a Secret.
type KeyStore struct {
	// Secret is the name of the Secret, and Key is the entry of the Secret that holds the store.
	Secret, Key           string
	Password, KeyPassword string
}

// ServiceTarget says where to send a request for a cluster's REST Service.
type ServiceTarget struct {
	// Name is the Service's DNS name, by which a service mesh routes the request.
	Name string
	// Address and Port are dialed. Name is never resolved, so a request reaches the very Service that was checked.
	Address string
	Port    int32
}
