package apache

import (
	"stoker.dev/stoker/internal/kinds"
)

var (
	_ kinds.Suspender = (*application)(nil)
	_ kinds.Suspender = (*cluster)(nil)
)

// SuspendPatch implements kinds.Suspender.
func (*application) SuspendPatch(_ *kinds.Object, suspend bool) ([]byte, error) {
	return kinds.SpecSuspendPatch(suspend), nil
}

// SuspendPatch implements kinds.Suspender.
func (*cluster) SuspendPatch(_ *kinds.Object, suspend bool) ([]byte, error) {
	return kinds.SpecSuspendPatch(suspend), nil
}
