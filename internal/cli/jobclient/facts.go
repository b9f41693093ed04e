package jobclient

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/cli/jobview"
	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/status/reasons"
)

// Limits on reading the log for a diagnosis.
const (
	failureLogLines = 300
	failureLogBytes = 1 << 20
	// failureLogTimeout is needed because the API server waits for a long time if the pod's node is unreachable.
	failureLogTimeout = 5 * time.Second
)

// Facts reads everything that why.Explain needs to diagnose a job.
func (c *Client) Facts(ctx context.Context, job *jobview.Job) *why.Facts {
	facts := &why.Facts{
		Detail:  c.Detail(ctx, job),
		Preview: c.Render(ctx, permissiveSettings(), job),
		Now:     time.Now(),
	}

	var err error
	facts.Log, err = c.readFailureLog(ctx, facts.Detail)
	facts.AddReadError("its log", err)

	if why.IsStatusStale(facts.Detail, facts.Now) {
		facts.Installation = c.installationFor(ctx, job)
	}
	if job.IsSuspendedByKueue() {
		facts.WorkloadStatus, err = c.readWorkloadStatus(ctx, job)
		facts.HasNoWorkload = err == nil && facts.WorkloadStatus == ""
		facts.AddReadError("its Workload", err)
	}
	return facts
}

// Render renders a job, and resolves its references against the live objects of its namespace.
func (c *Client) Render(ctx context.Context, settings *kinds.Settings, job *jobview.Job) kinds.Rendering {
	return job.Descriptor.Render(settings, job.Object, &liveResolver{client: c, ctx: ctx, namespace: job.Namespace})
}

// permissiveSettings returns settings under which few specs are refused. They serve to read the parts of a plan that
// are the same in every installation.
func permissiveSettings() *kinds.Settings {
	settings := kinds.DefaultSettings()
	settings.Kueue = true
	settings.FlinkTLS = true
	settings.ServiceAccounts.AllowedAnnotations = []string{"*"}
	return settings
}

// readFailureLog returns the end of the log of the driver or JobManager that failed. It returns "" if nothing has
// failed, or if the log no longer exists.
func (c *Client) readFailureLog(ctx context.Context, detail *jobview.Detail) (string, error) {
	pod := detail.MainPod()

	if detail.Flink != nil {
		mayHaveFailed := len(detail.Problems()) > 0 || detail.Reason == reasons.JobPending
		// The log of a session cluster is also about other jobs.
		if !mayHaveFailed || pod == nil || detail.PodSet.IsShared {
			return "", nil
		}
		wasRestarted := detail.Reason == reasons.JobManagerLost && pod.Restarts > 0 && pod.IsRunning()
		return c.readLogTail(ctx, detail.Namespace, pod, wasRestarted)
	}

	failed := detail.LastFailedAttempt()
	switch {
	case failed == nil:
		return "", nil
	case pod != nil && pod.Object.UID == failed.DriverUID:
		return c.readLogTail(ctx, detail.Namespace, pod, false)
	default:
		text, err := c.readSavedLog(ctx, detail.Job, failed)
		return text, client.IgnoreNotFound(err)
	}
}

// readLogTail returns the last lines of a pod's log. With previous, they are from before the container's last restart.
func (c *Client) readLogTail(ctx context.Context, namespace string, pod *jobview.Pod, previous bool) (string, error) {
	if !hasLog(pod.ContainerStatus()) {
		return "", nil
	}

	ctx, cancel := context.WithTimeout(ctx, failureLogTimeout)
	defer cancel()
	text, err := c.Core.CoreV1().Pods(namespace).GetLogs(pod.Name, &corev1.PodLogOptions{
		Container:  pod.Container,
		Previous:   previous,
		TailLines:  new(int64(failureLogLines)),
		LimitBytes: new(int64(failureLogBytes)),
	}).Do(ctx).Raw()
	if err != nil {
		return "", client.IgnoreNotFound(err)
	}
	return string(text), nil
}

// readWorkloadStatus returns what Kueue says about the Workload that Kueue created for a job, or "" if there is none.
func (c *Client) readWorkloadStatus(ctx context.Context, job *jobview.Job) (string, error) {
	body, err := c.restClient().Get().
		AbsPath("/apis", kueue.WorkloadKind.GroupVersion().String()).
		Namespace(job.Namespace).
		Resource("workloads").
		Param("labelSelector", kueue.LabelJobUID+"="+string(job.Object.UID)).
		DoRaw(ctx)
	if err != nil {
		return "", err
	}

	var list struct {
		Items []kueue.Workload `json:"items"`
	}
	if err := json.Unmarshal(body, &list); err != nil || len(list.Items) == 0 {
		return "", err
	}
	return list.Items[0].DescribeAdmission(), nil
}
