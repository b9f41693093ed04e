// Package lease stops a leader from sending requests once it may have lost its Lease.
//
// Leader election notices a lost Lease only after renewals have failed for some seconds. A process that was paused, for
// example on a frozen node, would use those seconds to repeat what the next leader has already done.
package lease

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/utils/clock"
)

// ErrExpired says that another replica may have become the leader.
var ErrExpired = errors.New("the leader's Lease was not renewed in time")

// Fence wraps the lock of a leader election and records each renewal. Once a renewal is overdue, every write on the
// connections from Dial fails, permanently.
type Fence struct {
	resourcelock.Interface
	// ValidFor is how long after the start of a renewal no other replica can become the leader.
	ValidFor time.Duration
	Clock    clock.PassiveClock
	// OnExpiry is called each time that the fence blocks a write or a renewal.
	OnExpiry func(error)

	// validUntil is nil until this replica has acquired the Lease.
	validUntil atomic.Pointer[time.Time]
	hasExpired atomic.Bool
}

// checkNotExpired returns ErrExpired if a renewal is overdue, or ever has been.
func (f *Fence) checkNotExpired() error {
	if f.isRenewalOverdue() {
		f.hasExpired.Store(true)
	}
	if !f.hasExpired.Load() {
		return nil
	}
	f.OnExpiry(ErrExpired)
	return ErrExpired
}

func (f *Fence) isRenewalOverdue() bool {
	validUntil := f.validUntil.Load()
	if validUntil == nil {
		return false
	}
	// The monotonic clock stands still while a machine is suspended, so the wall clock is checked too.
	// Round(0) strips the monotonic reading.
	now := f.Clock.Now()
	return now.After(*validUntil) || now.Round(0).After(validUntil.Round(0))
}

// Create implements resourcelock.Interface.
func (f *Fence) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return f.renew(func() error { return f.Interface.Create(ctx, record) })
}

// Update implements resourcelock.Interface.
func (f *Fence) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return f.renew(func() error { return f.Interface.Update(ctx, record) })
}

// renew writes the Lease and extends the fence's validity. It never reacquires an expired Lease, because work that
// started before the expiry would then continue.
func (f *Fence) renew(writeLease func() error) error {
	start := f.Clock.Now()
	if err := f.checkNotExpired(); err != nil {
		return err
	}
	if err := writeLease(); err != nil {
		return err
	}
	f.validUntil.Store(new(start.Add(f.ValidFor)))
	return nil
}
