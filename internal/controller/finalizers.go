package controller

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/controller/sparkjob"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
)

// RemoveFinalizers removes Stoker's finalizers from all that belongs to a kind, and returns how many objects had one.
// Those objects are the drivers of a Spark kind, and the resources themselves of a Flink kind.
func RemoveFinalizers(
	ctx context.Context,
	reader client.Reader,
	writer client.Client,
	kind *kinds.Type,
	scope FinalizerScope,
) (int, error) {
	isKind := func(descriptor *kinds.Descriptor) bool { return descriptor.Type == kind }
	for _, registration := range registrations(&Options{Kinds: registry.All()}) {
		if registration.RemoveFinalizers != nil && slices.ContainsFunc(registration.Kinds, isKind) {
			return registration.RemoveFinalizers(ctx, framework.NewUnconfirmedWriter(reader, writer), kind, scope)
		}
	}
	return 0, nil
}

// RemoveUnlabelledFinalizers removes Stoker's finalizer from the pods that lack Stoker's labels, and returns how many
// had it.
func RemoveUnlabelledFinalizers(
	ctx context.Context,
	reader client.Reader,
	writer client.Client,
	scope FinalizerScope,
) (int, error) {
	return sparkjob.RemoveUnlabelledFinalizers(ctx, framework.NewUnconfirmedWriter(reader, writer), scope)
}
