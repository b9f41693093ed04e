package framework

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DeleteByName deletes whichever object has that name, for an object that has not been read. An object that is gone is
// no error. Prefer Delete, which never deletes a later object of the same name.
func (w *Writer) DeleteByName(ctx context.Context, object client.Object) error {
	if err := w.Confirm(ctx); err != nil {
		return err
	}
	return client.IgnoreNotFound(w.writer.Delete(ctx, object))
}
