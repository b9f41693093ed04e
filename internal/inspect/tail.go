package inspect

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/view"
)

// tail reads one container's log, over as many connections as it takes, and gives each line once.
type tail struct {
	pods    corev1client.PodInterface
	pod     *view.Pod
	options corev1.PodLogOptions
	emit    Emit
	// A log can be asked for only from a whole second, and a container's two outputs can be a little out of order.
	// So given counts each line of the newest second, with its time.
	second time.Time
	given  map[string]int
	// start keeps a later connection from going further back than TailLines has.
	start time.Time
}

func (c *Cluster) newTail(pod *view.Pod, q *LogQuery, emit Emit) *tail {
	return &tail{pods: c.Core.CoreV1().Pods(pod.Object.Namespace), pod: pod, emit: emit, given: map[string]int{}, options: corev1.PodLogOptions{
		Container: q.Container, Previous: q.Previous, TailLines: q.Tail, Timestamps: true,
	}}
}

func hasLog(status corev1.ContainerStatus) bool {
	return status.State.Running != nil || status.State.Terminated != nil || status.LastTerminationState.Terminated != nil
}

// read gives the lines that are new.
func (t *tail) read(ctx context.Context, follow bool) error {
	options := t.options
	options.Follow, options.Container = follow, cmp.Or(options.Container, t.pod.Container)
	if since := cmp.Or(t.second, t.start); !since.IsZero() {
		options.SinceTime, options.TailLines = new(metav1.NewTime(since)), nil
	} else if options.TailLines != nil && *options.TailLines == 0 {
		t.start = time.Now()
	}
	stream, err := t.pods.GetLogs(t.pod.Name, &options).Stream(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	return t.copy(bufio.NewReader(stream))
}

func (t *tail) copy(lines *bufio.Reader) error {
	resumeAt, start, toSkip := t.second, t.start, maps.Clone(t.given)
	for {
		line, err := lines.ReadString('\n')
		// A line that a broken connection has cut short comes again whole.
		if err != nil && (!errors.Is(err, io.EOF) || line == "") {
			return ignoreEOF(err)
		}
		line = strings.TrimSuffix(line, "\n")
		stamp, text, _ := strings.Cut(line, " ")
		at, err := time.Parse(time.RFC3339Nano, stamp)
		if err != nil {
			text = line
		}
		if toSkip[line] > 0 {
			toSkip[line]--
		} else if !at.Before(resumeAt) && !at.Before(start) {
			t.note(line, at)
			t.emit(t.pod.Name, text)
		}
	}
}

func (t *tail) note(line string, at time.Time) {
	if t.start.IsZero() && t.options.TailLines != nil {
		t.start = at
	}
	if second := at.Truncate(time.Second); second.After(t.second) {
		t.second = second
		clear(t.given)
	}
	t.given[line]++
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// ErrCut says that a log could not be read to its end.
var ErrCut = errors.New("the end of the log may be missing")

const lastTries = 5

// follow returns when the container has ended for good or the pod has gone. Once winding is done, it reads one last time.
func (t *tail) follow(ctx, winding context.Context) error {
	for tries := 0; ; {
		isLast := winding.Err() != nil
		pod, err := t.pods.Get(ctx, t.pod.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) || err == nil && pod.UID != t.pod.Object.UID {
			return client.IgnoreNotFound(err)
		}
		isOver := false
		if err == nil {
			isOver, err = t.readOn(ctx, winding, pod)
		}
		if isLast {
			tries++
		}
		switch {
		case err == nil && (isOver || isLast):
			return nil //nolint:nilerr // The case has just ruled an error out.
		case apierrors.IsForbidden(err), errors.Is(err, errNoContainer):
			return err
		case tries == lastTries:
			return fmt.Errorf("%w: %s", ErrCut, err.Error())
		case !pause(ctx):
			return context.Cause(ctx)
		}
	}
}

var errNoContainer = errors.New("the pod has no such container")

// readOn reports whether the container had ended before it was read, and so has no more to say.
func (t *tail) readOn(ctx, winding context.Context, pod *corev1.Pod) (isOver bool, err error) {
	t.pod.Refresh(pod)
	isAsked := func(c corev1.Container) bool { return c.Name == cmp.Or(t.options.Container, t.pod.Container) }
	if !slices.ContainsFunc(slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers), isAsked) {
		return true, fmt.Errorf("--container: %w; `kubectl describe pod %s` lists them", errNoContainer, pod.Name)
	}
	all := slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses)
	at := slices.IndexFunc(all, func(s corev1.ContainerStatus) bool { return s.Name == cmp.Or(t.options.Container, t.pod.Container) })
	hasEnded := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	switch {
	case at < 0 || !hasLog(all[at]):
		return hasEnded, nil
	case all[at].State.Running != nil && winding.Err() == nil:
		return false, t.read(winding, true)
	}
	return all[at].State.Terminated != nil && (hasEnded || pod.Spec.RestartPolicy == corev1.RestartPolicyNever), t.read(ctx, false)
}
