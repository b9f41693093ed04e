package lifecycle

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
)

// ExecutorStartup holds the steps of a start that an attempt's executor pods show. Each is nil until it has happened.
type ExecutorStartup struct {
	FirstCreated, AllRunning *metav1.Time
}

// ObserveExecutorStartup looks at the executors of a job that starts with the wanted number of them.
func ObserveExecutorStartup(pods []*corev1.Pod, wanted int32) (startup ExecutorStartup) {
	var startTimes []*metav1.Time
	for _, pod := range pods {
		if startup.FirstCreated == nil || pod.CreationTimestamp.Before(startup.FirstCreated) {
			startup.FirstCreated = &pod.CreationTimestamp
		}
		if started := diagnose.ContainerStartTime(diagnose.SparkContainerState(pod)); started != nil {
			startTimes = append(startTimes, started)
		}
	}
	if wanted > 0 && len(startTimes) >= int(wanted) {
		slices.SortFunc(startTimes, func(a, b *metav1.Time) int { return a.Compare(b.Time) })
		startup.AllRunning = startTimes[wanted-1]
	}
	return startup
}

// RecordsStartup reports whether the latest attempt's Startup can still change.
func (r *Record) RecordsStartup() bool {
	startup := r.LatestAttempt().Startup
	return r.Phase == commonv1.PhaseStarting ||
		r.Phase == commonv1.PhaseRunning && startup != nil && startup.ExecutorsReady == nil
}

// recordStartup adds times only where the status changes anyway: as the driver leaves the state pending, and as the
// number of executors changes. So it causes no write of its own, and leaves a job that was already running alone.
func (d *decision) recordStartup(driver *Driver) {
	if !d.RecordsStartup() || driver.State == DriverPending {
		return
	}
	attempt := d.LatestAttempt()
	startup := *cmp.Or(attempt.Startup, &driver.Startup)
	startup.JVMStarted = cmp.Or(startup.JVMStarted, d.facts.ExecutorStartup.FirstCreated)
	startup.ExecutorsReady = d.facts.ExecutorStartup.AllRunning
	if startup != (commonv1.Startup{}) {
		attempt.Startup = &startup
	}
}
