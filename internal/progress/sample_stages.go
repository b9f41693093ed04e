package progress

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"time"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/jobview"
)

type sparkStageID struct{ StageID, AttemptID int }

// sampledStage is what the driver's REST API says about one attempt of a stage.
type sampledStage struct {
	sparkStageID
	Status                     string
	NumTasks, NumCompleteTasks int64
	DiskBytesSpilled           float64
	ResultSize                 float64
	FirstTaskLaunchedTime      jobview.SparkTime
	RunMillis                  float64 `json:"executorRunTime"`
}

// addStages adds what the list of stages shows. The spill is NaN if that list is too long to read, and the rest of the
// sample is then of use without it.
func (s *SparkSampler) addStages(
	ctx context.Context, client *http.Client, applicationURL string, now time.Time, sample *history.Sample,
) {
	stages, err := get[[]sampledStage](ctx, client, applicationURL+"/stages")
	if err != nil {
		sample.Counters.SpilledBytes, sample.LacksStages = math.NaN(), true
		return
	}

	var activeTasks int64
	byStage := map[sparkStageID]history.Counters{}
	for _, stage := range stages {
		if stage.DiskBytesSpilled > 0 {
			byStage[stage.sparkStageID] = history.Counters{SpilledBytes: stage.DiskBytesSpilled}
		}
		if stage.sparkStageID == (sparkStageID{}) {
			sample.FirstTask = stage.FirstTaskLaunchedTime.Time
		}
		if stage.Status == "ACTIVE" {
			activeTasks += stage.NumTasks
		}
		sample.Spark = sample.Spark.Max(
			history.SparkWork{MaxTasks: max(stage.NumTasks, activeTasks), ResultBytes: toAmount(stage.ResultSize)})
	}
	sample.Counters.SpilledBytes = s.stages.update(byStage).SpilledBytes

	for _, stage := range s.stagesToCompare(stages) {
		sample.Spark = sample.Spark.Max(history.SparkWork{Skew: measureSkew(ctx, client, applicationURL, stage, now)})
	}
}

// stagesToCompare returns at most two stages, because the driver reads all tasks of a stage to find the median: the
// active stage with the most task time, and the same among the stages that have completed since the last sample.
func (s *SparkSampler) stagesToCompare(stages []sampledStage) map[string]*sampledStage {
	const minCompleteTasks = 2
	byStatus, completed := map[string]*sampledStage{}, map[sparkStageID]bool{}
	for i := range stages {
		stage := &stages[i]
		completed[stage.sparkStageID] = stage.Status == "COMPLETE"
		isCandidate := stage.Status == "ACTIVE" || stage.Status == "COMPLETE" && !s.completed[stage.sparkStageID]
		if longest := byStatus[stage.Status]; isCandidate && stage.NumCompleteTasks >= minCompleteTasks &&
			(longest == nil || stage.RunMillis > longest.RunMillis) {
			byStatus[stage.Status] = stage
		}
	}
	s.completed = completed
	return byStatus
}

// measureSkew returns the zero value if the driver does not answer. A task that still runs counts too, because a job
// often ends with its longest task.
func measureSkew(
	ctx context.Context, client *http.Client, applicationURL string, stage *sampledStage, now time.Time,
) history.Skew {
	const maxSeconds = 1e9
	stageURL := fmt.Sprintf("%s/stages/%d/%d", applicationURL, stage.StageID, stage.AttemptID)
	quantiles, err := get[struct{ ExecutorRunTime [2]float64 }](ctx, client, stageURL+"/taskSummary?quantiles=0.5,1.0")
	skew := history.Skew{
		Stage:          stage.StageID,
		MedianSeconds:  quantiles.ExecutorRunTime[0] / millisPerSecond,
		LongestSeconds: quantiles.ExecutorRunTime[1] / millisPerSecond,
	}
	if stage.Status == "ACTIVE" {
		type task struct{ LaunchTime jobview.SparkTime }
		oldest, _ := get[[]task](ctx, client, stageURL+"/taskList?status=running&length=1")
		if len(oldest) > 0 && !oldest[0].LaunchTime.IsZero() {
			skew.LongestSeconds = max(skew.LongestSeconds, now.Sub(oldest[0].LaunchTime.Time).Seconds())
		}
	}
	if err != nil || skew.MedianSeconds < 0 || skew.LongestSeconds > maxSeconds {
		return history.Skew{}
	}
	return skew
}
