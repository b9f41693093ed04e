package kubeflow

import (
	"fmt"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
)

var (
	_ kinds.Suspender                   = (*application)(nil)
	_ kinds.KueueSuspender              = (*application)(nil)
	_ dialect.DefaultServiceAccountUser = (*application)(nil)
	_ dialect.DefaultServiceAccountUser = (*connectServer)(nil)
)

// SuspendPatch implements kinds.Suspender. It refuses a job in a queue, because Kueue sets that job's spec.suspend.
func (*application) SuspendPatch(object *kinds.Object, suspend bool) ([]byte, error) {
	if object.Labels[kinds.LabelQueue] != "" {
		return nil, fmt.Errorf("Kueue controls the suspension of %s; "+ //nolint:staticcheck // Kueue is a name.
			"use `kueuectl stop workload` or `kueuectl resume workload`", object.Name)
	}
	return kinds.SpecSuspendPatch(suspend), nil
}

// IsSuspensionManagedByKueue implements kinds.KueueSuspender. Kueue has an integration for this kind.
func (*application) IsSuspensionManagedByKueue(*kinds.Object) bool { return true }

// UsedDefaultServiceAccount implements dialect.DefaultServiceAccountUser.
func (*application) UsedDefaultServiceAccount() {}

// UsedDefaultServiceAccount implements dialect.DefaultServiceAccountUser.
func (*connectServer) UsedDefaultServiceAccount() {}
