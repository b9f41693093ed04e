package consumers

import (
	"cmp"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
)

// CheckHistory returns an error that lists what the tools would get wrong about a job, given the job's versions in
// order.
func CheckHistory(versions []*v1beta2.SparkApplication) error {
	var errs []error
	before := &v1beta2.SparkApplication{}
	for i, job := range versions {
		if !hasStatus(job) {
			continue
		}
		err := errors.Join(checkVerdicts(job), checkDetails(job), checkConditions(job), checkTransition(before, job))
		if err != nil {
			errs = append(errs, fmt.Errorf("version %d, %q: %w", i, job.Status.AppState.State, err))
		}
		before = job
	}
	return errors.Join(errs...)
}

// NewestAttempt returns a job's last attempt, or the zero value if the job has none.
func NewestAttempt(job *v1beta2.SparkApplication) commonv1.Attempt {
	if n := len(job.Status.Attempts); n > 0 {
		return job.Status.Attempts[n-1]
	}
	return commonv1.Attempt{}
}

// checkVerdicts compares each tool's verdict with the attempts and conditions, which say what really happened.
func checkVerdicts(job *v1beta2.SparkApplication) error {
	attempt, conditions := NewestAttempt(job), job.Status.Conditions
	failed := meta.IsStatusConditionTrue(conditions, commonv1.ConditionFailed)
	complete := meta.IsStatusConditionTrue(conditions, commonv1.ConditionComplete)
	health, err := ArgoCD(job)
	switch {
	case err != nil:
		return fmt.Errorf("in Argo CD, %w", err)
	case complete && attempt.Outcome != commonv1.OutcomeSucceeded:
		return errors.New("the job is complete though its last attempt did not succeed")
	case (AirflowSensor(job) == Failed) != failed, (AirflowSensor(job) == Succeeded) != complete:
		return fmt.Errorf("to Airflow's sensor the job is %s", AirflowSensor(job))
	case (Kueue(job) == Failed) != failed,
		(Kueue(job) == Succeeded) != complete,
		Kueue(job) == Running && attempt.Outcome != "":
		return fmt.Errorf("to Kueue the job is %s", Kueue(job))
	case Flyte(job) == Failed && !failed && attempt.Outcome != commonv1.OutcomeNotSubmitted:
		return errors.New("Flyte gives up on a job that nothing has refused")
	case health == "Degraded" && !failed && attempt.Outcome != commonv1.OutcomeFailed &&
		attempt.Outcome != commonv1.OutcomeNotSubmitted:
		return errors.New("to Argo CD the job is degraded, though nothing has failed")
	}
	return nil
}

// checkDetails checks the other fields that a tool reads once it has its verdict.
func checkDetails(job *v1beta2.SparkApplication) error {
	status := &job.Status
	health, _ := ArgoCD(job)
	pod := cmp.Or(job.Spec.Driver.PodName, job.Spec.SparkConf["spark.kubernetes.driver.pod.name"], job.Name+"-driver")
	edited := status.ObservedGeneration != job.Generation ||
		meta.IsStatusConditionTrue(status.Conditions, commonv1.ConditionStalled)
	switch {
	case health == "Degraded" && status.AppState.ErrorMessage == "":
		return errors.New("a failure has no errorMessage")
	case (AirflowSensor(job) != Waiting) && status.TerminationTime == nil:
		return errors.New("an ended job has no terminationTime")
	case Kueue(job) != Running && Kueue(job) != Succeeded:
		return nil
	case status.DriverInfo.PodName == "", status.DriverInfo.PodName != pod && !edited:
		return fmt.Errorf("the logs would be sought in the pod %q, not %q", status.DriverInfo.PodName, pod)
	case status.SparkApplicationID == "" || status.SubmissionID == "":
		return errors.New("a job that has run lacks its ids")
	}
	return nil
}

// checkTransition checks what a tool concludes from the change between two versions of a job.
func checkTransition(before, after *v1beta2.SparkApplication) error {
	// Airflow does not suspend or edit, and a refused submission ends its wait upstream too.
	attempt := NewestAttempt(after)
	undisturbed := after.Generation == 1 && (after.Spec.Suspend == nil || !*after.Spec.Suspend) &&
		attempt.Outcome != commonv1.OutcomeNotSubmitted
	if AirflowOperator(before) == Waiting && AirflowOperator(after) == Running && undisturbed && attempt.DriverUID == "" {
		//nolint:staticcheck // Airflow is a name.
		return errors.New("Airflow's operator goes on to follow a driver pod that was never created")
	}
	if verdict := AirflowSensor(before); verdict != Waiting && AirflowSensor(after) != verdict &&
		after.Status.ObservedGeneration == before.Status.ObservedGeneration {
		return fmt.Errorf("the job had %s for good, and nobody edited it", verdict)
	}
	return nil
}

// checkConditions reads the conditions with kstatus, as Flux and Helm do.
func checkConditions(job *v1beta2.SparkApplication) error {
	if job.Status.ObservedGeneration != job.Generation || job.DeletionTimestamp != nil {
		return nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(
		&v1beta2.SparkApplication{ObjectMeta: job.ObjectMeta, Status: job.Status},
	)
	if err != nil {
		return err
	}
	result, err := kstatus.Compute(&unstructured.Unstructured{Object: content})
	if err != nil {
		return err
	}
	want := map[Verdict]kstatus.Status{
		Waiting: kstatus.InProgressStatus, Running: kstatus.CurrentStatus, Succeeded: kstatus.CurrentStatus,
		Failed: kstatus.FailedStatus,
	}[Kueue(job)]
	stalled := meta.FindStatusCondition(job.Status.Conditions, commonv1.ConditionStalled)
	if stalled != nil && stalled.Reason == "InvalidEdit" {
		want = kstatus.FailedStatus
	}
	if result.Status != want {
		return fmt.Errorf("to kstatus the job is %s, want %s", result.Status, want)
	}
	return nil
}
