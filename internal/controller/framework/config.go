package framework

import (
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"stoker.dev/stoker/internal/kinds"
)

// Config holds the operator's options that apply to the reconcilers of all kinds.
type Config struct {
	Scope Scope
	// Instance is the name of this install. It tells this install's finalizers from those of another install.
	Instance string
	Settings *kinds.Settings
	// Workers is how many resources of one kind are reconciled at once.
	Workers int
	Retries Retries
	// CacheSyncTimeout is how long a kind's caches may take to fill before the kind is started again.
	// Zero means two minutes.
	CacheSyncTimeout time.Duration
	// Preflight turns on the check of the permissions of a ServiceAccount that a manifest names.
	Preflight bool
	// LogTails lets the operator read the logs of drivers and JobManagers, and save the end of a failed driver's log.
	LogTails bool
	// Clock tells the time that decisions are made by.
	Clock clock.PassiveClock
}

// Retries sets the backoff after a failed reconciliation. By default the failures of one resource delay no other.
type Retries struct {
	// PerSecond and Burst limit the retries of all resources of a kind together, unless PerSecond is zero.
	PerSecond, Burst int
	// MaxDelay caps each delay, unless it is zero.
	MaxDelay time.Duration
}

func (r Retries) rateLimiter() workqueue.TypedRateLimiter[reconcile.Request] {
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, time.Minute)
	if r.PerSecond > 0 {
		bucket := rate.NewLimiter(rate.Limit(r.PerSecond), max(r.Burst, 1))
		limiter = workqueue.NewTypedMaxOfRateLimiter(limiter,
			&workqueue.TypedBucketRateLimiter[reconcile.Request]{Limiter: bucket})
	}
	if r.MaxDelay > 0 {
		limiter = workqueue.NewTypedWithMaxWaitRateLimiter(limiter, r.MaxDelay)
	}
	return limiter
}
