package framework

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Discovery asks the API server about kinds that may or may not be installed. It caches nothing.
type Discovery struct{ api rest.Interface }

// NewDiscovery returns a Discovery that shares the manager's connections.
func NewDiscovery(mgr manager.Manager) (*Discovery, error) {
	api, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("creating the discovery client: %w", err)
	}
	return &Discovery{api.RESTClient()}, nil
}

// FindResource returns the API resource with that plural name, or nil if the API server does not serve it.
func (d *Discovery) FindResource(
	ctx context.Context, version schema.GroupVersion, plural string,
) (*metav1.APIResource, error) {
	served, err := getJSON[metav1.APIResourceList](ctx, d.api, version)
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	for i := range served.APIResources {
		if served.APIResources[i].Name == plural {
			return &served.APIResources[i], nil
		}
	}
	return nil, nil
}

// getJSON decodes what the API server serves at a path below an API group's version.
func getJSON[T any](ctx context.Context, api rest.Interface, version schema.GroupVersion, path ...string) (*T, error) {
	body, err := api.Get().AbsPath(slices.Concat([]string{"/apis", version.String()}, path)...).DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	value := new(T)
	return value, json.Unmarshal(body, value)
}
