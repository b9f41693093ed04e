package view

import (
	"fmt"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/dialect/stackable"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/schedule"
)

// Suspension returns the merge patch that suspends the job or lifts that, in its kind's own field.
func (j *Job) Suspension(suspend bool) ([]byte, error) {
	state := map[bool]string{true: v1beta1.JobSuspended, false: v1beta1.JobRunning}[suspend]
	switch kind := j.Type; {
	case j.HasEnded():
		return nil, fmt.Errorf("%s has ended, so there is nothing to suspend or resume; `stoker run --rerun` runs it again", j.Name)
	case kind == kubeflow.SparkApplication && kueue.RequestIn(j.Object.Labels) != nil:
		return nil, fmt.Errorf("the suspension of %s is Kueue's to decide; use `kueuectl stop workload` or `kueuectl resume workload`", j.Name)
	case kind == kubeflow.SparkApplication, kind == schedule.Kind, kind == apache.SparkApplication, kind == apache.SparkCluster:
		return fmt.Appendf(nil, `{"spec":{"suspend":%t}}`, suspend), nil
	case kind == stackable.SparkConnectServer:
		return fmt.Appendf(nil, `{"spec":{"clusterOperation":{"stopped":%t}}}`, suspend), nil
	case j.BlueGreen != nil:
		return fmt.Appendf(nil, `{"spec":{"template":{"spec":{"job":{"state":%q}}}}}`, state), nil
	case j.Flink != nil && j.Flink.HasJob:
		return fmt.Appendf(nil, `{"spec":{"job":{"state":%q}}}`, state), nil
	case j.Flink != nil:
		return nil, fmt.Errorf("%s is a session cluster, which has no job to suspend; name one of its FlinkSessionJobs", j.Name)
	}
	return nil, fmt.Errorf("a %s has no field that suspends it; delete %s, and apply it again when it is wanted", j.KindName(), j.Name)
}
