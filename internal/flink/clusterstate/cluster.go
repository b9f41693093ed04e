// Package clusterstate sums up what the Kubernetes objects of a Flink cluster say about that cluster. It does no I/O.
package clusterstate

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
)

// Cluster is the state of the newest attempt's cluster, or of the session cluster that a session job runs on.
//
// A process is one run of a JobManager's container. Its ID is the pod's UID and the container's restart count.
type Cluster struct {
	Exists bool
	// Paused says that the JobManagers' Deployment has created no pod yet.
	Paused bool
	// HasStarted says that a JobManager has passed its startup probe.
	HasStarted bool

	// Processes holds the ID of each JobManager that runs.
	Processes []string
	// LostProcesses says, by ID, what became of some of the JobManagers that no longer run.
	LostProcesses map[string]diagnose.Problem
	// Address is the IP address of the pod to send requests to, or empty. Process is the JobManager in that pod.
	Address, Process string
	// Startup holds the steps of the start that this pod shows.
	Startup commonv1.Startup
	// Problem says why a JobManager does not run, if that is known.
	Problem diagnose.Problem

	// HasCrashed says that a JobManager's container has exited, and does not run now.
	HasCrashed bool
	// LastCrash is the last exit of that container with an error, even if the container runs again. It may be nil.
	LastCrash *Crash
	// Exits counts the exits of that container, and LastRun is how long the container ran before its last exit.
	Exits   int32
	LastRun time.Duration
	// HasReplacedPod says that an earlier pod of this attempt was ready before the present pod was created.
	HasReplacedPod bool

	// RemainingJobManager describes a JobManager's pod, of any attempt, that may still run. It is empty if none may.
	RemainingJobManager string
	// RemainingObjects describes the cluster's other objects, of any attempt. It is empty if there are none.
	RemainingObjects string
	// ObjectAttempts holds the attempt of each of the cluster's objects, by the object's UID.
	ObjectAttempts map[types.UID]int32
	// IsIncomplete says that an object of the newest attempt is missing.
	IsIncomplete bool
	// TaskManagers is the number of TaskManagers that a standalone cluster asks for.
	TaskManagers int32

	// IsGuarded says that the deletion guard owns all the objects.
	IsGuarded bool
	// NeedsAdoption says that a Deployment from the previous operator has no owner yet.
	NeedsAdoption bool
	// IsOrphaned says that the resource is being deleted with the propagation policy Orphan, so the cluster stays.
	IsOrphaned bool

	// Session is set only for a session job.
	Session Session
}

// Crash is an exit of a JobManager with an error.
type Crash struct {
	Pod, Process string
	ExitCode     int32
	// IsOOMKilled says that the kernel has killed the container for its memory use, of which the log knows nothing.
	IsOOMKilled bool
	// HasRestarted says that the container runs again, so that the log of the crash is its previous log.
	HasRestarted bool
}

// Session is what a session job learns from the status of its session cluster.
type Session struct {
	// IsMissing says that no FlinkDeployment has the name that the session job gives.
	IsMissing bool
	HA        v1beta1.HighAvailability
	// IsStoppingJobs says that the session cluster is about to be replaced.
	IsStoppingJobs bool
	// ChangesVersion says that the replacement has another version of Flink.
	ChangesVersion bool
}

// IsRemoved reports whether no pod and no other object of any attempt remains.
func (c *Cluster) IsRemoved() bool { return c.RemainingJobManager == "" && c.RemainingObjects == "" }

// ObjectsBefore returns the UIDs of the objects that belong to attempts before the given one.
func (c *Cluster) ObjectsBefore(attempt int32) (obsolete []types.UID) {
	for uid, objectAttempt := range c.ObjectAttempts {
		if objectAttempt < attempt {
			obsolete = append(obsolete, uid)
		}
	}
	slices.Sort(obsolete)
	return obsolete
}
