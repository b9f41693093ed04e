package inspect

import (
	"context"
	"slices"

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/review"
	"stoker.dev/stoker/internal/why"
)

// Grant is something that a job needs of the API server, and whether it may.
type Grant struct {
	access.Need
	IsMissing bool
}

// Grants asks about the job's account. With an error they are only what it needs.
func (c *Cluster) Grants(ctx context.Context, f *why.Facts) (grants []Grant, err error) {
	needs := access.Needs(f.Namespace, access.OfJob(f.Preview.Calls))
	missing, err := review.Account(c.API, f.Namespace, f.Account()).Missing(ctx, needs)
	for _, need := range needs {
		grants = append(grants, Grant{need, slices.Contains(missing, need)})
	}
	return grants, err
}
