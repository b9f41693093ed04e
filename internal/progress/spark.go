// Package progress asks a running Spark driver or JobManager how far its job has got, and what the job has used.
package progress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/manifest/limits"
)

const (
	maxStages = 3
	// maxTasks is how many of a stage's newest tasks are searched for the last one to end.
	maxTasks = 100
)

// ReadSpark asks the web UI of a driver at a base URL.
func ReadSpark(
	ctx context.Context, client *http.Client, baseURL string, now time.Time,
) (*jobview.SparkProgress, error) {
	stages, baseURL, err := readActiveStages(ctx, client, baseURL)
	if err != nil {
		return nil, err
	}
	progress := &jobview.SparkProgress{
		Stages:      stages[:min(len(stages), maxStages)],
		OtherStages: max(len(stages)-maxStages, 0),
	}
	type firstStage struct{ FirstTaskLaunchedTime jobview.SparkTime }
	first, _ := get[firstStage](ctx, client, baseURL+"/stages/0/0?details=false")
	progress.FirstTask = first.FirstTaskLaunchedTime.Time
	for _, stage := range progress.Stages {
		end, err := lastTaskEnd(ctx, client, baseURL, stage)
		if err != nil {
			return nil, err
		}
		progress.LastTaskEnd = later(progress.LastTaskEnd, end)
	}
	// The list of completed stages can be megabytes long, so it is read only if it may change the picture.
	if now.Sub(progress.LastTaskEnd) <= time.Minute {
		return progress, nil
	}
	end, err := lastStageEnd(ctx, client, baseURL)
	progress.LastTaskEnd = later(progress.LastTaskEnd, end)
	return progress, err
}

// ReadStages returns the first few of the stages that a driver is running. It costs the driver less than ReadSpark.
func ReadStages(ctx context.Context, client *http.Client, baseURL string) ([]jobview.Stage, error) {
	stages, _, err := readActiveStages(ctx, client, baseURL)
	return stages[:min(len(stages), maxStages)], err
}

// readActiveStages also returns the URL of the application in the driver's REST API.
func readActiveStages(
	ctx context.Context, client *http.Client, baseURL string,
) (stages []jobview.Stage, applicationURL string, err error) {
	if applicationURL, err = findApplication(ctx, client, baseURL); err != nil {
		return nil, "", err
	}
	stages, err = get[[]jobview.Stage](ctx, client, applicationURL+"/stages?status=active")
	return stages, applicationURL, err
}

// findApplication returns the URL of the application in the driver's REST API.
func findApplication(ctx context.Context, client *http.Client, baseURL string) (string, error) {
	type application struct{ ID string }
	applications, err := get[[]application](ctx, client, baseURL+"/api/v1/applications")
	if err != nil {
		return "", err
	}
	if len(applications) == 0 {
		return "", errors.New("the driver has not started its SparkContext")
	}
	return baseURL + "/api/v1/applications/" + url.PathEscape(applications[0].ID), nil
}

// lastTaskEnd looks among the tasks of a stage that were launched last. Spark cannot sort tasks by their end.
func lastTaskEnd(
	ctx context.Context, client *http.Client, baseURL string, stage jobview.Stage,
) (last time.Time, err error) {
	type task struct {
		LaunchTime     jobview.SparkTime
		DurationMillis int64 `json:"duration"`
	}
	tasks, err := get[[]task](ctx, client, fmt.Sprintf("%s/stages/%d/%d/taskList?status=success&offset=%d&length=%d",
		baseURL, stage.ID, stage.Attempt, max(0, stage.CompletedTasks-maxTasks), maxTasks))
	for _, finished := range tasks {
		last = later(last, finished.LaunchTime.Add(time.Duration(finished.DurationMillis)*time.Millisecond))
	}
	return last, err
}

func lastStageEnd(ctx context.Context, client *http.Client, baseURL string) (last time.Time, err error) {
	type completedStage struct{ CompletionTime jobview.SparkTime }
	stages, err := get[[]completedStage](ctx, client, baseURL+"/stages?status=complete")
	for _, stage := range stages {
		last = later(last, stage.CompletionTime.Time)
	}
	return last, err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func get[T any](ctx context.Context, client *http.Client, address string) (result T, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return result, err
	}
	response, err := client.Do(request)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return result, fmt.Errorf("the driver's web UI answers %d", response.StatusCode)
	}
	body, err := limits.ReadResponse(response.Body)
	if err == nil {
		err = json.Unmarshal(body, &result)
	}
	return result, err
}
