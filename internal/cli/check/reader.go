package check

import (
	"context"
	"net"
	"net/netip"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/cli/jobclient"
	"stoker.dev/stoker/internal/kinds"
)

// namespaceReader implements kinds.NamespaceReader with the user's permissions.
type namespaceReader struct {
	cachingResolver
	cluster   *jobclient.Client
	namespace string
}

// Resource implements kinds.NamespaceReader.
func (r *namespaceReader) Resource(ctx context.Context, kind *kinds.Descriptor, name string) (*kinds.Object, error) {
	job, err := r.cluster.Get(ctx, kind, r.namespace, name)
	if err != nil {
		return nil, err
	}
	return job.Object, nil
}

// ConfigMapData implements kinds.NamespaceReader.
func (r *namespaceReader) ConfigMapData(ctx context.Context, name string) (map[string]string, error) {
	configMap, err := r.cluster.Core.CoreV1().ConfigMaps(r.namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return configMap.Data, nil
}

const dnsTimeout = 5 * time.Second

// cachingResolver looks each host up only once, because most session jobs share a few hosts.
type cachingResolver map[string]lookupResult

type lookupResult struct {
	addresses []netip.Addr
	err       error
}

// LookupNetIP implements kinds.NamespaceReader.
func (r cachingResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	result, isCached := r[host]
	if !isCached {
		ctx, cancel := context.WithTimeout(ctx, dnsTimeout)
		defer cancel()
		result.addresses, result.err = net.DefaultResolver.LookupNetIP(ctx, network, host)
		r[host] = result
	}
	return result.addresses, result.err
}
