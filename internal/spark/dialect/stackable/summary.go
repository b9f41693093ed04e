package stackable

import (
	"fmt"

	"stoker.dev/stoker/internal/kinds"
)

var _ kinds.Suspender = (*connectServer)(nil)

// SuspendPatch implements kinds.Suspender.
func (*connectServer) SuspendPatch(_ *kinds.Object, suspend bool) ([]byte, error) {
	return fmt.Appendf(nil, `{"spec":{"clusterOperation":{"stopped":%t}}}`, suspend), nil
}

// Summarize implements kinds.Summarizer.
func (templateBehavior) Summarize(object *kinds.Object) kinds.ResourceSummary {
	return kinds.SummarizeConditions(object)
}
