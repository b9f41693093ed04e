package flinkjob

import (
	"context"
	"fmt"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	flinkmetrics "stoker.dev/stoker/internal/flink/metrics"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
)

// countAttempts counts the launches and outcomes in a status write, which can end one attempt and begin the next.
func countAttempts(kind *kinds.Type, before, after []commonv1.Attempt) {
	var previous commonv1.Attempt
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	for _, attempt := range after {
		isNew := attempt.Number > previous.Number
		wasOpen := attempt.Number == previous.Number && previous.Outcome == ""
		if isNew {
			framework.CountLaunch(kind)
		}
		if attempt.Outcome != "" && (isNew || wasOpen) {
			framework.CountEndedAttempt(kind, attempt.Outcome)
		}
	}
}

func (r *reconciliation) checkpointIntervalKey() string {
	return fmt.Sprint(r.job.UID, "/", r.job.AttemptNumber(), "/", r.job.Status.JobStatus.JobID)
}

// pollCheckpointInterval caches the job's checkpoint interval for the metrics. It asks only about a running job,
// because the adaptive scheduler reports no interval while it waits for slots.
func (r *reconciliation) pollCheckpointInterval(ctx context.Context, job *restapi.JobSummary) {
	if r.kind.Series == nil || job.State != v1beta1.FlinkRunning {
		return
	}
	r.resource.YieldWorkerWhile(func() {
		// After an error the series keeps its value, and the next reconciliation asks again.
		_, _ = r.checkpointIntervals.Get(r.checkpointIntervalKey(), func() (time.Duration, error) {
			return r.jobManager.CheckpointInterval(ctx, job.ID)
		})
	})
}

// recordPollMetrics records what the JobManager has reported and the status does not hold.
// It is called once the status is stored, whether or not the status has changed.
func (r *reconciliation) recordPollMetrics() {
	series, result := r.kind.Series, r.job.JobManager
	if series == nil || r.activeJob() == nil || result.Checkpoints == nil {
		return
	}
	polled := flinkmetrics.Poll{
		Restarts:         result.Restarts,
		Checkpoints:      *result.Checkpoints,
		AutoscalerFailed: result.Scaling != nil && result.Scaling.Error != "",
	}
	if interval, isKnown := r.checkpointIntervals.Peek(r.checkpointIntervalKey()); isKnown {
		polled.CheckpointInterval = &interval
	}
	if history := r.outcome.Actions.AutoscalerHistory; history != nil {
		polled.Evaluation = &history.Evaluation
	}
	series.Observe(r.kind.Kind, r.resource.Object)
	series.RecordPoll(r.kind.Kind, r.resource.Key(), &polled)
}
