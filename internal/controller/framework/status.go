package framework

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/kinds"
)

// acceptOnlyMetadata asks for a response that is cheap to encode and to decode. An error comes as JSON.
const acceptOnlyMetadata = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," +
	runtime.ContentTypeJSON

// newStatusClient returns the client for writeStatus. client-go's metadata client has no Update, and every other
// client would decode the whole resource from each response.
func newStatusClient(mgr manager.Manager, kind *kinds.Type) (rest.Interface, error) {
	config := metadata.ConfigFor(mgr.GetConfig())
	config.APIPath = "/apis"
	config.GroupVersion = new(kind.GroupVersion())
	api, err := rest.RESTClientForConfigAndClient(config, mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("creating the client for statuses: %w", err)
	}
	return api, nil
}

// writeStatus replaces the status of exactly this version of a resource, and returns the new version.
func (c *KindClient) writeStatus(
	ctx context.Context, object *kinds.Object, status json.RawMessage,
) (*kinds.Object, error) {
	// The status subresource ignores all other fields, so the spec is not sent.
	update := &kinds.Object{Status: status, ObjectMeta: metav1.ObjectMeta{
		Namespace: object.Namespace, Name: object.Name, UID: object.UID, ResourceVersion: object.ResourceVersion,
	}}
	update.SetGroupVersionKind(c.Kind.GroupVersionKind)
	body, err := json.Marshal(update)
	if err != nil {
		return nil, fmt.Errorf("encoding the status: %w", err)
	}

	var response metav1.PartialObjectMetadata
	err = c.statusClient.Put().
		Namespace(object.Namespace).Resource(c.Kind.Plural).Name(object.Name).SubResource("status").
		Param("fieldManager", fieldOwner).
		SetHeader("Content-Type", runtime.ContentTypeJSON).SetHeader("Accept", acceptOnlyMetadata).
		Body(body).Do(ctx).Into(&response)
	if err != nil {
		return nil, err
	}
	// The resource version was a precondition, so nothing else has changed.
	written := *object
	written.Status, written.ResourceVersion = status, response.ResourceVersion
	return &written, nil
}

// ownWrites holds each resource as this process last wrote it, until the cache has caught up.
// That only avoids conflicts: a reconciliation of a stale resource is harmless anyway.
type ownWrites struct {
	mutex     sync.Mutex
	resources map[client.ObjectKey]*kinds.Object
}

func (w *ownWrites) remember(written *kinds.Object) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.resources == nil {
		w.resources = map[client.ObjectKey]*kinds.Object{}
	}
	w.resources[client.ObjectKeyFromObject(written)] = written
}

// newest returns the written version if it is newer than the cached one. cached is nil for a resource that is gone.
func (w *ownWrites) newest(key client.ObjectKey, cached *kinds.Object) *kinds.Object {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	written := w.resources[key]
	if written != nil && cached != nil && written.UID == cached.UID && isNewer(written, cached) {
		return written
	}
	delete(w.resources, key)
	return cached
}

// forgetIfCached drops the written version of a resource once the cache has that version or a later one.
func (w *ownWrites) forgetIfCached(cached *kinds.Object) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	key := client.ObjectKeyFromObject(cached)
	if written := w.resources[key]; written != nil && !isNewer(written, cached) {
		delete(w.resources, key)
	}
}

func isNewer(a, b *kinds.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion)
	return err == nil && order > 0
}
