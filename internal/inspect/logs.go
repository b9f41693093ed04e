package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/view"
)

// LogQuery says which logs of a job are wanted. Zero means the driver's, or the JobManager's, of the newest attempt.
type LogQuery struct {
	// Workers means all executors or TaskManagers, and Pod the one of that name or number.
	Workers bool
	Pod     string
	// Previous means the attempt before the newest, or the process before a JobManager's restart.
	Attempt  int32
	Previous bool

	Container string
	// Tail is how many lines to start with, unless it is nil.
	Tail *int64
}

// Emit takes one line, without its end. It is never called twice at once.
type Emit func(pod, line string)

func (q *LogQuery) selects(pod *view.Pod) bool {
	if q.Pod != "" {
		return pod.Name == q.Pod || !pod.Leads() && strings.HasSuffix(pod.Name, "-"+q.Pod)
	}
	return pod.Leads() != q.Workers
}

func (c *Cluster) selected(ctx context.Context, job *view.Job, q *LogQuery) ([]view.Pod, error) {
	var narrower string
	if !q.Workers && q.Pod == "" {
		// This is asked again and again, and a job may have thousands of workers.
		narrower = ",spark-role notin (executor,worker),component!=taskmanager"
	}
	pods, err := c.podsOf(ctx, job, narrower)
	return slices.DeleteFunc(job.PodsOf(pods, nil, time.Now()), func(pod view.Pod) bool { return !q.selects(&pod) }), err
}

// Logs reads what there is now. The note says if that is only the saved end of a log.
func (c *Cluster) Logs(ctx context.Context, job *view.Job, q LogQuery, emit Emit) (note string, err error) {
	attempt, err := attemptOf(job, &q)
	if err != nil {
		return "", err
	}
	pods, err := c.selected(ctx, job, &q)
	if attempt.Number != job.Newest().Number {
		pods = nil
	} else if err != nil {
		return "", err
	}
	pods = slices.DeleteFunc(pods, func(pod view.Pod) bool { return !hasLog(pod.Status()) && q.Container == "" })
	if len(pods) == 0 {
		return c.logsWithoutPod(ctx, job, attempt, &q, emit)
	}
	for i := range pods {
		if err := c.newTail(&pods[i], &q, emit).read(ctx, false); err != nil {
			return "", err
		}
	}
	return "", nil
}

// attemptOf leaves Previous set only where it means a container's last process.
func attemptOf(job *view.Job, q *LogQuery) (*commonv1.Attempt, error) {
	number := cmp.Or(q.Attempt, job.Newest().Number)
	if q.Previous && job.Type.IsSpark() {
		number, q.Previous = number-1, false
	}
	if at := slices.IndexFunc(job.Attempts, func(a commonv1.Attempt) bool { return a.Number == number }); at >= 0 {
		return &job.Attempts[at], nil
	} else if number == job.Newest().Number {
		return job.Newest(), nil
	}
	return nil, fmt.Errorf("%s has no record of an attempt %d; `stoker status %[1]s` lists those that it has", job.Name, number)
}

func (c *Cluster) logsWithoutPod(ctx context.Context, job *view.Job, attempt *commonv1.Attempt, q *LogQuery, emit Emit) (string, error) {
	switch isLead := !q.Workers && q.Pod == ""; {
	case isLead && attempt.LogSecret != "":
		text, err := c.savedLog(ctx, job, attempt)
		lines := slices.Collect(strings.Lines(text))
		if q.Tail != nil {
			lines = lines[max(0, len(lines)-int(*q.Tail)):]
		}
		for _, line := range lines {
			emit(attempt.DriverPod, strings.TrimSuffix(line, "\n"))
		}
		return fmt.Sprintf("the pod of attempt %d has gone, so this is the end of its log as Stoker saved it", attempt.Number), err
	case q.Pod != "":
		return "", fmt.Errorf("%s has no pod %s with a log; `stoker status %[1]s` lists its pods", job.Name, q.Pod)
	case attempt.Outcome != "":
		return "", fmt.Errorf("those pods of attempt %d have gone with their logs; only a failed Spark driver's is saved, until cleanup", attempt.Number)
	}
	return "", fmt.Errorf("no such pod of %s has started; `stoker why %[1]s` says why, and --follow waits for it", job.Name)
}

// savedLog returns nothing for an attempt that has none.
func (c *Cluster) savedLog(ctx context.Context, job *view.Job, attempt *commonv1.Attempt) (string, error) {
	if attempt.LogSecret == "" {
		return "", nil
	}
	secret, err := c.Core.CoreV1().Secrets(job.Namespace).Get(ctx, attempt.LogSecret, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return string(secret.Data["log"]), nil
}

// isSpent tells a pod of an attempt that was over, and about to be replaced, before anyone began to follow the job.
func isSpent(job *view.Job, pod *view.Pod) bool {
	newest := job.Newest()
	return job.Type.IsSpark() && !job.HasEnded() && pod.Attempt > 0 && (pod.Attempt < newest.Number || pod.Attempt == newest.Number && newest.Outcome != "")
}

// lastWords is how long a log that is still open may go on once its job has ended.
const lastWords = 3 * time.Second

// FollowLogs streams the logs of the pods that there are and that come, until ended is closed and they have had their say.
func (c *Cluster) FollowLogs(ctx context.Context, job *view.Job, q LogQuery, ended <-chan struct{}, emit Emit) error {
	var (
		tails sync.WaitGroup
		mutex sync.Mutex
		cut   error
	)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	winding, windUp := context.WithCancel(ctx)
	defer windUp()
	for followed, isLast := map[types.UID]bool{}, false; !isLast; {
		select {
		case <-ended:
			isLast = true
		default:
		}
		pods, err := c.selected(ctx, job, &q)
		if apierrors.IsForbidden(err) {
			stop(err)
		} else if isLast && err != nil {
			cut = fmt.Errorf("%w: %s", ErrCut, err.Error())
		}
		for _, pod := range slices.DeleteFunc(pods, func(pod view.Pod) bool { return followed[pod.Object.UID] || isSpent(job, &pod) }) {
			followed[pod.Object.UID] = true
			t := c.newTail(&pod, &q, func(pod, line string) {
				mutex.Lock()
				defer mutex.Unlock()
				emit(pod, line)
			})
			tails.Go(func() {
				if err := t.follow(ctx, winding); err != nil {
					stop(err)
				}
			})
		}
		// A pod that comes later is read from its start.
		q.Tail, isLast = nil, isLast || !pause(ctx)
	}
	defer time.AfterFunc(lastWords, windUp).Stop()
	// A node that is gone keeps the API server waiting.
	defer time.AfterFunc(time.Minute, func() { stop(ErrCut) }).Stop()
	tails.Wait()
	return cmp.Or(context.Cause(ctx), cut)
}
