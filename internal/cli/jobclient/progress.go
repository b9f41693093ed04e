package jobclient

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"

	"stoker.dev/stoker/internal/flink/jobmanager"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/progress"
	"stoker.dev/stoker/internal/status/messages"
)

const (
	// progressTimeout keeps a driver that hangs from holding up the command that should explain the hang.
	progressTimeout = 3 * time.Second
	// forwardedURL is never resolved. The transport connects every request to the pod.
	forwardedURL = "http://localhost"
)

// ReadProgress asks the job's driver or JobManager for the job's progress, through port forwarding, and sets
// detail.Progress. It does nothing for a resource that has no running job.
func (c *Client) ReadProgress(ctx context.Context, detail *jobview.Detail) {
	pod := detail.MainPod()
	isSparkJob := detail.Executors != nil && detail.IsUp()
	isFlinkJob := detail.Flink != nil && detail.Flink.JobID != "" && detail.Flink.Lifecycle.Seen.JobListed
	if pod == nil || pod.UIPort() == 0 || !isSparkJob && !isFlinkJob {
		return
	}

	ctx, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	client := c.newUIClient(detail.Job, pod)
	defer client.CloseIdleConnections()

	var err error
	result := &jobview.Progress{}
	if isSparkJob {
		result.Spark, err = progress.ReadSpark(ctx, client, forwardedURL, time.Now())
	} else {
		jobManager := jobmanager.NewWithHTTPClient(client, forwardedURL, progressTimeout)
		result.Flink, err = progress.ReadFlink(ctx, jobManager, detail.Flink.JobID, detail.HasEnded())
	}
	if err != nil {
		if urlError, hasURL := errors.AsType[*url.Error](err); hasURL {
			err = urlError.Err
		}
		result = &jobview.Progress{Error: messages.Quote("the web UI of "+pod.Name+" does not answer: "+err.Error(), nil)}
	}
	if err == nil || !detail.HasEnded() {
		detail.Progress = result
	}
	if result.Spark != nil {
		detail.FirstTask = result.Spark.FirstTask
	}
}

// ReadStages asks the driver of a Spark job for its running stages, through port forwarding.
func (c *Client) ReadStages(ctx context.Context, job *jobview.Job) ([]jobview.Stage, error) {
	ctx, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	pods, err := c.selectPods(ctx, job, &LogQuery{})
	driver := (&jobview.Detail{Pods: pods}).MainPod()
	if driver == nil || driver.UIPort() == 0 {
		return nil, err
	}

	client := c.newUIClient(job, driver)
	defer client.CloseIdleConnections()
	return progress.ReadStages(ctx, client, forwardedURL)
}

// newUIClient returns a client that sends every request to the web UI of a pod.
func (c *Client) newUIClient(job *jobview.Job, pod *jobview.Pod) *http.Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return c.DialUI(ctx, job, pod) }
	return &http.Client{
		Transport:     &http.Transport{DialContext: dial},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
