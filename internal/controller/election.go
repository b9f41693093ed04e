package controller

import (
	"fmt"
	"os"
	"time"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1client "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// Election configures leader election.
type Election struct {
	Enabled bool
	// Name and Namespace are those of the Lease.
	Name, Namespace                           string
	LeaseDuration, RenewDeadline, RetryPeriod time.Duration
}

// newLock returns the manager's usual lock without its events, which would need a permission and say no more than the
// Lease does.
func (e *Election) newLock(config *rest.Config) (resourcelock.Interface, error) {
	config = rest.CopyConfig(config)
	// One request that hangs must not use up the whole deadline.
	config.Timeout = max(e.RenewDeadline/2, time.Second)
	leases, err := coordinationv1client.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("creating the client for the lease: %w", err)
	}
	host, _ := os.Hostname()
	return &resourcelock.LeaseLock{
		LeaseMeta:  metav1.ObjectMeta{Namespace: e.Namespace, Name: e.Name},
		Client:     leases,
		LockConfig: resourcelock.ResourceLockConfig{Identity: host + "_" + uuid.NewString()},
	}, nil
}
