package inspect

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/preview"
	"stoker.dev/stoker/internal/view"
)

// fieldManager is kubectl's, so that either of the two can remove a field that the other has applied.
const fieldManager = "kubectl"

// Patch applies a merge patch to that very job.
func (c *Cluster) Patch(ctx context.Context, job *view.Job, patch []byte) (*view.Job, error) {
	served, err := c.require(ctx, job.Type)
	if err != nil {
		return nil, err
	}
	object := &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: job.Namespace, Name: job.Name}}
	err = served.api.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch))
	return view.Of(job.Type, object), err
}

// Create creates a resource of one of Stoker's kinds.
func (c *Cluster) Create(ctx context.Context, kind *dialect.Kind, object *dialect.Object, options ...client.CreateOption) (*view.Job, error) {
	served, err := c.require(ctx, kind)
	if err != nil {
		return nil, err
	}
	err = served.api.Create(ctx, object, options...)
	return view.Of(kind, object), err
}

// Remove deletes that very job, and waits until it has gone with all that it owns.
func (c *Cluster) Remove(ctx context.Context, job *view.Job) error {
	served, err := c.require(ctx, job.Type)
	if err != nil {
		return err
	}
	err = served.api.Delete(ctx, job.Object, client.Preconditions{UID: &job.Object.UID}, client.PropagationPolicy(metav1.DeletePropagationForeground))
	for current := job; err == nil && current.Object.UID == job.Object.UID; current, err = c.Get(ctx, job.Type, job.Namespace, job.Name) {
		if !pause(ctx) {
			return context.Cause(ctx)
		}
	}
	return client.IgnoreNotFound(err)
}

// Apply does to a document of any kind what `kubectl apply --server-side --force-conflicts` would. One with a
// generateName is created.
func (c *Cluster) Apply(ctx context.Context, in *preview.Input, isDryRun bool) (*dialect.Object, error) {
	kind := in.Document.GroupVersionKind()
	mapping, err := c.API.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("this cluster has no kind %s in %s; install its CRD", kind.Kind, kind.GroupVersion())
	} else if err != nil {
		return nil, err
	}
	root, api := "/apis", c.Core.Discovery().RESTClient()
	if kind.Group == "" {
		root = "/api"
	}
	send := func(request *rest.Request) (*dialect.Object, error) {
		if isDryRun {
			request.Param("dryRun", metav1.DryRunAll)
		}
		result := request.AbsPath(root, kind.GroupVersion().String()).Resource(mapping.Resource.Resource).
			NamespaceIfScoped(in.Object.Namespace, mapping.Scope.Name() == meta.RESTScopeNameNamespace).Do(ctx)
		text, err := result.Raw()
		if err != nil {
			return nil, result.Error()
		}
		object := &dialect.Object{}
		return object, json.Unmarshal(text, object)
	}
	write := func(request *rest.Request) (*dialect.Object, error) {
		return send(request.Param("fieldManager", fieldManager).Param("fieldValidation", metav1.FieldValidationStrict).Body([]byte(in.Document.JSON)))
	}
	if in.IsGenerated {
		return write(api.Post().SetHeader("Content-Type", "application/json"))
	}
	// The fields of a plain `kubectl apply` are taken over, or those that the file no longer has would stay.
	stored, err := send(api.Get().Name(in.Object.Name))
	if err == nil {
		var patch []byte
		if patch, err = csaupgrade.UpgradeManagedFieldsPatch(stored, sets.New("kubectl-client-side-apply"), fieldManager); patch != nil {
			_, err = send(api.Patch(types.JSONPatchType).Name(in.Object.Name).Body(patch))
		}
	}
	if apierrors.IsConflict(err) {
		return c.Apply(ctx, in, isDryRun)
	} else if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	return write(api.Patch(types.ApplyPatchType).Name(in.Object.Name).Param("force", "true"))
}
