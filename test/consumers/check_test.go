package consumers

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
)

type job = v1beta2.SparkApplication

func version(state v1beta2.State, attempt commonv1.Attempt, trueConditions ...string) *job {
	j := &job{ObjectMeta: metav1.ObjectMeta{Name: "pi", Generation: 1}}
	j.Status = v1beta2.SparkApplicationStatus{
		AppState:           v1beta2.ApplicationState{State: state, ErrorMessage: "why"},
		SparkApplicationID: "spark-1", SubmissionID: "1", TerminationTime: &metav1.Time{},
		DriverInfo: v1beta2.DriverInfo{PodName: "pi-driver"},
		JobStatus:  commonv1.JobStatus{ObservedGeneration: 1, Attempts: []commonv1.Attempt{attempt}},
	}
	for _, kind := range trueConditions {
		j.Status.Conditions = append(j.Status.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionTrue})
	}
	return j
}

func TestCheckCatchesWhatWouldMisleadATool(t *testing.T) {
	var (
		launching = commonv1.Attempt{Number: 1}
		live      = commonv1.Attempt{Number: 1, DriverUID: "pod"}
		succeeded = commonv1.Attempt{Number: 1, DriverUID: "pod", Outcome: commonv1.OutcomeSucceeded}
		submitted = version("SUBMITTED", launching, "Reconciling")
		running   = version("RUNNING", live, "Ready")
		completed = version("COMPLETED", succeeded, "Ready", "Complete")
		misnamed  = version("RUNNING", live, "Ready")
		silent    = version("FAILED", launching, "Failed", "Stalled")
	)
	misnamed.Status.DriverInfo.PodName = "pi-1-driver"
	silent.Status.AppState.ErrorMessage = ""

	if err := CheckHistory([]*job{{}, submitted, running, completed}); err != nil {
		t.Errorf("a sound history was faulted: %v", err)
	}
	for want, versions := range map[string][]*job{
		"Argo CD, the health script": {version("", launching, "Reconciling")},
		"Airflow's sensor":           {running, version("UNKNOWN", live, "Reconciling")},
		"Airflow's operator":         {submitted, version("PENDING_RERUN", launching, "Reconciling")},
		"Flyte gives up":             {version("SUBMISSION_FAILED", launching, "Reconciling")},
		"to Kueue":                   {version("RUNNING", succeeded, "Ready")},
		"degraded":                   {version("FAILING", live, "Reconciling")},
		"nobody edited":              {completed, submitted},
		"logs would be sought":       {misnamed},
		"no errorMessage":            {silent},
		"kstatus":                    {version("SUBMITTED", launching, "Ready")},
	} {
		if err := CheckHistory(versions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a fault that says %q", err, want)
		}
	}
}
