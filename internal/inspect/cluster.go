// Package inspect reads and steers jobs for the commands and the console, with the permissions of whoever runs them.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/view"
)

// Cluster is one user's connection.
type Cluster struct {
	// API reads and writes Kubernetes' own kinds.
	API  client.Client
	Core kubernetes.Interface

	config   *rest.Config
	readArgs func([]string) (view.Config, error)

	mutex  sync.Mutex
	served []*Served
}

// Connect asks nothing of the cluster yet. readArgs says what the arguments after `controller start` mean.
func Connect(config *rest.Config, readArgs func([]string) (view.Config, error)) (c *Cluster, err error) {
	c = &Cluster{config: config, readArgs: readArgs}
	if c.Core, err = kubernetes.NewForConfig(config); err == nil {
		c.API, err = client.New(config, client.Options{})
	}
	return c, err
}

// Host returns the API server's address.
func (c *Cluster) Host() string { return c.config.Host }

// Explain adds the remedy to the errors that any command can meet.
func (c *Cluster) Explain(err error) error {
	switch failed, isOfTransport := errors.AsType[*url.Error](err); {
	case isOfTransport:
		return fmt.Errorf("the cluster at %s does not answer: %w; check --context and --kubeconfig", c.Host(), failed.Err)
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s does not accept your credentials; log in again, or check --context", c.Host())
	case apierrors.IsForbidden(err):
		return fmt.Errorf("%w; check --namespace, or ask an administrator for that permission", err)
	}
	return err
}

// Served is one of Stoker's kinds that the cluster has a CRD of.
type Served struct {
	*dialect.Kind
	// IsOurs is false for another operator's CRD.
	IsOurs     bool
	shortNames []string
	api        client.WithWatch
}

// Kinds returns them all.
func (c *Cluster) Kinds(ctx context.Context) ([]*Served, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.served != nil {
		return c.served, nil
	}
	found := make([]*Served, len(apis.All()))
	group, ctx := errgroup.WithContext(ctx)
	for i, kind := range apis.All() {
		group.Go(func() (err error) {
			found[i], err = c.discover(ctx, kind)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c.served = slices.DeleteFunc(found, func(s *Served) bool { return s == nil })
	return c.served, nil
}

// Kind returns nil for a kind that the cluster has no CRD of.
func (c *Cluster) Kind(ctx context.Context, kind *dialect.Kind) (*Served, error) {
	all, err := c.Kinds(ctx)
	if at := slices.IndexFunc(all, func(s *Served) bool { return s.Kind == kind }); at >= 0 {
		return all[at], nil
	}
	return nil, err
}

// resource returns nil for one that the API server does not serve.
func (c *Cluster) resource(ctx context.Context, version schema.GroupVersion, plural string) (*metav1.APIResource, error) {
	var list metav1.APIResourceList
	if err := c.Core.Discovery().RESTClient().Get().AbsPath("/apis", version.String()).Do(ctx).Into(&list); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	if at := slices.IndexFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == plural }); at >= 0 {
		return &list.APIResources[at], nil
	}
	return nil, nil
}

// discover tries the older versions too, which are all that another operator's CRD may have.
func (c *Cluster) discover(ctx context.Context, kind *dialect.Kind) (*Served, error) {
	as := *kind
	for _, as.Version = range slices.Concat([]string{kind.Version}, kind.OlderVersions) {
		resource, err := c.resource(ctx, as.GroupVersion(), kind.Plural)
		if err != nil {
			return nil, err
		} else if resource == nil {
			continue
		}
		scheme, mapper, scope := runtime.NewScheme(), meta.NewDefaultRESTMapper(nil), meta.RESTScopeNamespace
		if as.AddToScheme(scheme); !resource.Namespaced {
			scope = meta.RESTScopeRoot
		}
		mapper.AddSpecific(as.GroupVersionKind, as.GroupVersion().WithResource(kind.Plural), as.GroupVersion().WithResource(resource.SingularName), scope)
		api, err := client.NewWithWatch(c.config, client.Options{Scheme: scheme, Mapper: mapper})
		return &Served{Kind: kind, IsOurs: slices.Contains(resource.Categories, commonv1.CategoryServed), shortNames: resource.ShortNames, api: api}, err
	}
	return nil, nil
}
