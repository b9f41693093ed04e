package controller

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"stoker.dev/stoker/internal/dialect"
)

// onlyMetadata asks for an answer that is cheap to encode and to decode. The last type is that of an error.
const onlyMetadata = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + runtime.ContentTypeJSON

// newStatusClient returns what writeStatus needs: the client for metadata has no update, and any other would decode the whole resource.
func newStatusClient(mgr manager.Manager, kind *dialect.Kind) (rest.Interface, error) {
	config := metadata.ConfigFor(mgr.GetConfig())
	config.APIPath, config.GroupVersion = "/apis", new(kind.GroupVersion())
	api, err := rest.RESTClientForConfigAndClient(config, mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("creating the client for statuses: %w", err)
	}
	return api, nil
}

// writeStatus returns the resource with its new status, or fails with errStale if it has changed.
func (s *site) writeStatus(ctx context.Context, object *dialect.Object, status json.RawMessage) (*dialect.Object, error) {
	// The status subresource ignores all else, so the spec need not travel.
	update := &dialect.Object{Status: status, ObjectMeta: metav1.ObjectMeta{
		Namespace: object.Namespace, Name: object.Name, UID: object.UID, ResourceVersion: object.ResourceVersion,
	}}
	update.SetGroupVersionKind(s.kind.GroupVersionKind)
	body, err := json.Marshal(update)
	if err != nil {
		return object, fmt.Errorf("encoding the status: %w", err)
	}
	var answer metav1.PartialObjectMetadata
	err = s.statuses.Put().Namespace(object.Namespace).Resource(s.kind.Plural).Name(object.Name).SubResource("status").Param("fieldManager", fieldOwner).
		SetHeader("Content-Type", runtime.ContentTypeJSON).SetHeader("Accept", onlyMetadata).Body(body).Do(ctx).Into(&answer)

	// The version was the lock, so nothing else has changed.
	written := *object
	written.Status, written.ResourceVersion = status, answer.ResourceVersion
	if err := s.wrote(&written, err); err != nil {
		return object, err
	}
	return &written, nil
}
