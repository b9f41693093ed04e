package controller

import (
	"cmp"
	"context"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/rbac"
)

const permissionCheckInterval = 30 * time.Second

var missingPermissions = promauto.With(ctrlmetrics.Registry).NewGauge(prometheus.GaugeOpts{
	Name: "stoker_permissions_missing",
	Help: "Permissions that the operator has lacked since its start.",
})

// permissionCheck logs each permission that the operator lacks.
type permissionCheck struct {
	api   client.Writer
	needs []rbac.Need
	log   logr.Logger
}

// NeedLeaderElection implements manager.LeaderElectionRunnable. The check runs on standby replicas too.
func (*permissionCheck) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable. It repeats the check until no permission is missing.
func (c *permissionCheck) Start(ctx context.Context) error {
	// The error says only that the operator is stopping.
	_ = wait.PollUntilContextCancel(ctx, permissionCheckInterval, true, func(ctx context.Context) (bool, error) {
		return c.hasAllPermissions(ctx), nil
	})
	return nil
}

func (c *permissionCheck) hasAllPermissions(ctx context.Context) bool {
	missing, err := accessreview.ForSelf(c.api).Missing(ctx, c.needs)
	if err != nil {
		c.log.Error(err, "Cannot check the operator's permissions")
		return false
	}
	c.needs = missing
	missingPermissions.Set(float64(len(missing)))
	for _, need := range missing {
		c.log.Error(nil, "The operator lacks a permission",
			"permission", need.String(),
			"namespace", cmp.Or(need.Namespace, "all"),
			"consequence", need.IfMissing,
			"remedy", "apply the roles that `stoker rbac` prints for the same flags")
	}
	if len(missing) == 0 {
		c.log.Info("The operator has every permission that it needs")
	}
	return len(missing) == 0
}
