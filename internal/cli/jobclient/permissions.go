package jobclient

import (
	"context"
	"slices"

	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/rbac"
)

// JobPermission is a permission that a job needs, and whether the job's ServiceAccount lacks it.
type JobPermission struct {
	rbac.Need
	IsMissing bool
}

// Grants checks each permission that the job needs against the job's ServiceAccount. If the access reviews fail, it
// returns the error together with the permissions, of which none is marked as missing.
func (c *Client) Grants(ctx context.Context, facts *why.Facts) ([]JobPermission, error) {
	needs := rbac.Needs(facts.Namespace, rbac.JobPermissions(facts.Preview.APIFeatures))
	missing, err := accessreview.ForServiceAccount(c.API, facts.Namespace, facts.ServiceAccount()).Missing(ctx, needs)

	var permissions []JobPermission
	for _, need := range needs {
		permissions = append(permissions, JobPermission{Need: need, IsMissing: slices.Contains(missing, need)})
	}
	return permissions, err
}
