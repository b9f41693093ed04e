// Package decision is the decide step of a Spark job's reconciliation. From the observed objects it computes the next
// status and all actions: what to launch, adopt, repair and garbage-collect. It does no I/O.
//
// Package lifecycle holds the state machine, which knows nothing of objects. This package feeds that state machine,
// and turns its record into actions on the objects that exist.
package decision

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/growth"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
)

// Options holds the operator's options that decisions depend on.
type Options struct {
	// Instance is the name of this install.
	Instance string
	// DriverFinalizer keeps each driver pod until its outcome is stored.
	DriverFinalizer bool
	// Preflight checks the permissions of a ServiceAccount that a job names.
	Preflight bool
	// UIService gives each running driver a Service for its UI.
	UIService bool
}

// Input is all that is known about one job in one reconciliation.
type Input struct {
	Options  Options
	Settings *kinds.Settings
	Kind     *dialect.JobKind
	Now      time.Time

	Job *kinds.Object
	// Resource is Job as its dialect reads it.
	Resource dialect.Resource
	// Stored is the job's status, and Plan is the plan for the newest attempt in that status.
	Stored dialect.JobStatus
	Plan   dialect.Plan
	// HasUnreadReferences says that the objects that the job refers to were not read, because the job has finished.
	HasUnreadReferences bool

	// Pods holds the pods with the job's label, whoever owns them.
	Pods []*corev1.Pod
	// IsDriverUncached says that the newest driver is among Pods only thanks to a live read.
	IsDriverUncached bool
	// FailedExecutors holds, by name, the executors that were seen to fail since the last status. Spark may already
	// have deleted them.
	FailedExecutors map[string]*corev1.Pod
	// PendingPodEvents holds the last event about each pod that is stuck without a reason in its status.
	PendingPodEvents map[types.UID]string
	// DriverLog is the end of a failed driver's log. It is read only if NeededDriverLog asks for it.
	DriverLog string

	// Dependents holds the metadata of the other objects that belong to the job.
	Dependents []*metav1.PartialObjectMetadata
	// Workload is the job's current Kueue Workload, if the cache shows one.
	Workload *kueue.Workload
	// IsWorkloadDeleted says that a live read has shown that the Workload of a running job is gone.
	IsWorkloadDeleted bool
	// HasResourceQuota says that the job's namespace has a ResourceQuota.
	HasResourceQuota bool
	// Remembered and Limits are read only if NeedsRememberedSizes and NeedsLimits ask for them.
	Remembered *growth.Remembered
	Limits     growth.Limits

	// IsTakingOver says that Stored was made by TakeOver from the status of the previous operator.
	IsTakingOver bool
	// IsRecovering says that Stored was changed by Recover, and has not been stored since.
	IsRecovering bool
}

// Record returns the stored record.
func (in *Input) Record() *lifecycle.Record { return &in.Stored.Record }

// Attempt returns what the names and ids of the newest stored attempt derive from.
func (in *Input) Attempt() resources.Attempt {
	return dialect.AttemptOf(in.Job, in.Record().LatestAttempt())
}

// Replan sets Plan to the plan for the newest stored attempt.
func (in *Input) Replan() { in.Plan = in.Kind.Plan(in.Settings, in.Job, in.Resource, in.Attempt()) }

// Dependent returns the cached metadata of a planned object of the same attempt, or nil if the cache has none that can
// be used.
func (in *Input) Dependent(planned resources.Object) *metav1.PartialObjectMetadata {
	for _, cached := range in.Dependents {
		isSame := cached.GroupVersionKind() == planned.GetObjectKind().GroupVersionKind() &&
			cached.Name == planned.GetName() && ownership.Attempt(cached) == ownership.Attempt(planned)
		if isSame && cached.DeletionTimestamp == nil {
			return cached
		}
	}
	return nil
}

// facts reduces the observed objects to what package lifecycle decides from.
func (in *Input) facts() lifecycle.Facts {
	record := in.Record()
	facts := lifecycle.Facts{Remembered: in.Remembered, Limits: in.Limits, ExecutorWait: in.executorWait()}
	for _, pod := range in.Pods {
		switch {
		case in.IsNewestDriver(pod):
			facts.Driver = lifecycle.ObserveDriver(pod, in.podContext())
			if id := pod.Labels[resources.LabelAppID]; facts.Driver.HasSchedulingGate || id != in.Attempt().AppID() {
				facts.Driver.AppID = id
			}
		case in.owns(pod) && record.IsAttemptObsolete(in.attemptOf(pod)):
			facts.ObsoleteDriverPod = pod.Name
		}
	}

	// Executors can be thousands, so they are looked at only if the job's policy asks about them.
	if in.Plan.Policy.Health != nil {
		facts.ReadyExecutors = lifecycle.CountReadyExecutors(in.executorPods())
	}
	if objects := in.Plan.Objects; objects != nil && record.RecordsStartup() {
		wanted := max(objects.ExecutorDemand.Initial, objects.ExecutorDemand.Min)
		facts.ExecutorStartup = lifecycle.ObserveExecutorStartup(in.executorPods(), wanted)
	}
	if in.Plan.Policy.WaitsForExecutorDeletion && !record.IsAttemptLive(record.LatestAttempt().Number) &&
		!record.IsFinished() {
		for _, pod := range in.executorPods() {
			if lifecycle.IsNodeReachable(pod, in.Now) {
				facts.ObsoleteExecutorPod = pod.Name
			}
		}
	}

	switch {
	case in.Workload != nil:
		facts.WorkloadEviction = in.Workload.Eviction()
	case in.IsWorkloadDeleted:
		// Kueue no longer counts the job's pods, so the job has to stop and be queued again.
		facts.WorkloadEviction = lifecycle.WorkloadEviction{Message: "the job's Workload was deleted"}
	}
	return facts
}

func (in *Input) podContext() diagnose.PodContext {
	return diagnose.PodContext{
		Now:         in.Now,
		WasStopping: in.Record().LatestAttempt().StoppingTime != nil,
		Warnings:    in.PendingPodEvents,
	}
}

// storedCondition returns the stored condition of that type, or an empty condition.
func (in *Input) storedCondition(conditionType string) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(in.Stored.Conditions, conditionType), metav1.Condition{})
}
