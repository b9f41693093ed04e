package clusterstate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

const reasonOOMKilled = "OOMKilled"

// classifyReplicaFailure interprets the message with which a Deployment says that it cannot create a pod.
func classifyReplicaFailure(message string) diagnose.Problem {
	reason := diagnose.ReplicaFailureReason(message)
	return diagnose.Problem{Reason: reason, Message: "the JobManager's pod cannot be created: " + message}
}

// classifyExit says why a JobManager's container has exited.
func classifyExit(exit *corev1.ContainerStateTerminated) diagnose.Problem {
	if exit.Reason == reasonOOMKilled {
		return diagnose.Problem{
			Reason:  reasons.OutOfMemory,
			Message: "the JobManager ran out of memory; raise spec.jobManager.resource.memory",
		}
	}
	return diagnose.Problem{
		Reason:  reasons.JobManagerLost,
		Message: fmt.Sprintf("the JobManager exited with %d; its log says why", exit.ExitCode),
	}
}

// classifyDisruption says why a JobManager's pod has failed or is being deleted.
func classifyDisruption(pod *corev1.Pod) diagnose.Problem {
	return diagnose.Disruption(diagnose.StoppedPod{Pod: pod, Role: "JobManager", StoppedByDeletion: true}).Problem
}
