package controller

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/review"
)

const (
	// reviewLifetime is short, so that a job applied just after its role was changed is judged by the new one.
	// A burst still asks once for each account, and not once for each job.
	reviewLifetime = 5 * time.Second
	reviewAgain    = 30 * time.Second
)

// missingPermissions says what the account that a job names lacks. That holds no launch back: the job may never
// come to need it. The answer is renewed while the attempt is live, and then stays to explain how it ended.
func (p *pass) missingPermissions(ctx context.Context, record *lifecycle.Record) string {
	var known string
	if condition := meta.FindStatusCondition(p.stored.Conditions, commonv1.ConditionPermissionsMissing); condition != nil {
		known = condition.Message
	}
	objects := p.plan.Objects
	switch {
	case !p.options.Preflight:
		return ""
	case objects == nil, record.Phase != commonv1.PhaseLaunching && (known == "" || !record.HasDriver()):
		return known
	case objects.Account != nil:
		return ""
	}
	missing := p.lacks(ctx, p.job.Namespace, objects.Pod.Spec.ServiceAccountName, objects.Calls, known)
	if missing != "" {
		p.wakeIn(reviewAgain)
	}
	return missing
}

// lacks says what an account lacks for those calls, or what is known if that cannot be asked.
func (s *site) lacks(ctx context.Context, namespace, account string, calls []access.Feature, known string) string {
	account = cmp.Or(account, "default")
	missing, err := s.reviews.get(fmt.Sprint(namespace, "/", account, calls), s.options.Clock, func() ([]access.Need, error) {
		return review.Account(s.live, namespace, account).Missing(ctx, access.Needs(namespace, access.OfJob(calls)))
	})
	if err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot check the job's account")
		return known
	}
	if len(missing) == 0 {
		return ""
	}
	var lacks []string
	for _, need := range missing {
		lacks = append(lacks, fmt.Sprintf("%s (%s)", need.Action, need.Without))
	}
	return fmt.Sprintf("The account %s may not %s. `stoker rbac -f` prints the Role that the job needs.", account, strings.Join(lacks, "; "))
}

// selfCheck logs each permission that the operator lacks. It runs on standby replicas too.
type selfCheck struct {
	api   client.Writer
	needs []access.Need
	log   logr.Logger
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*selfCheck) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable. It asks again until nothing is missing.
func (s *selfCheck) Start(ctx context.Context) error {
	// The error says only that the operator is stopping.
	_ = wait.PollUntilContextCancel(ctx, reviewAgain, true, func(ctx context.Context) (bool, error) {
		missing, err := review.Self(s.api).Missing(ctx, s.needs)
		if err != nil {
			s.log.Error(err, "Cannot check the operator's permissions")
			return false, nil
		}
		lacking.Set(float64(len(missing)))
		for _, need := range missing {
			s.log.Error(nil, "The operator lacks a permission", "permission", need.String(), "namespace", cmp.Or(need.Namespace, "all"),
				"consequence", need.Without, "remedy", "apply the roles that `stoker rbac` prints for the same flags")
		}
		if s.needs = missing; len(missing) == 0 {
			s.log.Info("The operator has every permission that it needs")
		}
		return len(missing) == 0, nil
	})
	return nil
}
