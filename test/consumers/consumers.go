// Package consumers reads a SparkApplication as the tools that are built on its status do, and checks that none of
// them would be misled. These are our own renderings of their rules.
package consumers

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
)

// Verdict is what a tool concludes from one version of a job.
type Verdict string

// The verdicts.
const (
	Waiting   Verdict = "waiting"
	Running   Verdict = "running"
	Succeeded Verdict = "succeeded"
	Failed    Verdict = "failed"
)

// Read decodes as much of a job as it can, because a tool that reads JSON by path accepts a spec that Go refuses.
func Read(object *kinds.Object) *v1beta2.SparkApplication {
	job := &v1beta2.SparkApplication{TypeMeta: object.TypeMeta, ObjectMeta: object.ObjectMeta}
	_ = json.Unmarshal(object.Spec, &job.Spec)
	_ = json.Unmarshal(object.Status, &job.Status)
	return job
}

func hasStatus(job *v1beta2.SparkApplication) bool {
	return job.Status.AppState.State != "" || job.Status.Lifecycle != nil || job.Status.ObservedGeneration != 0 ||
		len(job.Status.Conditions) > 0
}

// AirflowOperator returns the verdict of Airflow's operator, which waits while the job is submitted. In any other
// state but FAILED, it goes on to follow the driver pod.
func AirflowOperator(job *v1beta2.SparkApplication) Verdict {
	state := job.Status.AppState.State
	switch {
	case !hasStatus(job), state == "SUBMITTED":
		return Waiting
	case state == "FAILED":
		return Failed
	}
	return Running
}

// AirflowSensor returns the verdict of Airflow's sensor, which waits until the job has ended.
func AirflowSensor(job *v1beta2.SparkApplication) Verdict {
	switch job.Status.AppState.State {
	case "COMPLETED":
		return Succeeded
	case "FAILED", "UNKNOWN":
		return Failed
	default:
		return Waiting
	}
}

// Flyte returns the verdict of Flyte, which also gives up on a failed submission.
func Flyte(job *v1beta2.SparkApplication) Verdict {
	switch job.Status.AppState.State {
	case "", "SUBMITTED", "PENDING_SUBMISSION":
		return Waiting
	case "COMPLETED":
		return Succeeded
	case "FAILED", "SUBMISSION_FAILED":
		return Failed
	default:
		return Running
	}
}

// Kueue returns the verdict of Kueue, which counts a job as active only while it runs, and frees its quota when it
// has ended.
func Kueue(job *v1beta2.SparkApplication) Verdict {
	switch job.Status.AppState.State {
	case "RUNNING":
		return Running
	case "COMPLETED":
		return Succeeded
	case "FAILED":
		return Failed
	default:
		return Waiting
	}
}

// KueuePodsReady reports whether Kueue sees all the pods that it admitted.
func KueuePodsReady(job *v1beta2.SparkApplication) bool {
	want := ptr.Deref(job.Spec.Executor.Instances, 0)
	if dynamic := job.Spec.DynamicAllocation; dynamic != nil && dynamic.Enabled {
		want = ptr.Deref(dynamic.MinExecutors, 0)
	}
	return Kueue(job) == Running && executors(job, "RUNNING")+executors(job, "COMPLETED") >= want
}

// ArgoCD returns the health that Argo CD's built-in check gives a job.
func ArgoCD(job *v1beta2.SparkApplication) (string, error) {
	switch job.Status.AppState.State {
	case "":
		if hasStatus(job) {
			return "", errors.New("the health script fails on a status without a state")
		}
	case "COMPLETED":
		return "Healthy", nil
	case "FAILED", "FAILING", "SUBMISSION_FAILED":
		return "Degraded", nil
	case "INVALIDATING":
		return "Missing", nil
	case "RUNNING":
		minimum, maximum := executorRange(job)
		running := executors(job, "RUNNING")
		if len(job.Status.ExecutorState) > 0 && running >= minimum && running <= maximum {
			return "Healthy", nil
		}
	default:
	}
	return "Progressing", nil
}

// executorRange returns the numbers of executors that Argo CD takes for healthy. The range is empty for a job that
// gives no number of executors.
func executorRange(job *v1beta2.SparkApplication) (minimum, maximum int32) {
	if dynamic := job.Spec.DynamicAllocation; dynamic != nil && dynamic.Enabled {
		return ptr.Deref(dynamic.MinExecutors, 0), ptr.Deref(dynamic.MaxExecutors, math.MaxInt32)
	}
	for _, prefix := range []string{"spark.dynamicAllocation.", "spark.streaming.dynamicAllocation."} {
		number := func(key string, fallback int32) int32 {
			if n, err := strconv.ParseInt(job.Spec.SparkConf[prefix+key], 10, 32); err == nil {
				return int32(n)
			}
			return fallback
		}
		if job.Spec.SparkConf[prefix+"enabled"] == "true" {
			return number("minExecutors", 0), number("maxExecutors", math.MaxInt32)
		}
	}
	return ptr.Deref(job.Spec.Executor.Instances, 1), ptr.Deref(job.Spec.Executor.Instances, 0)
}

// executors counts the job's executors in a state.
func executors(job *v1beta2.SparkApplication, state v1beta2.ExecutorState) (count int32) {
	for _, s := range job.Status.ExecutorState {
		if s == state {
			count++
		}
	}
	return count
}
