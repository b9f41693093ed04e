// Package podlog reads the end of a container's log in bounded memory.
package podlog

import (
	"context"
	"errors"
	"io"
	"strings"

	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

const (
	// maxResponseBytes is far more than is kept, because the kubelet cuts a log at its end and not at its start.
	maxResponseBytes = 4 << 20
	// fewerLinesFactor is by how much the number of lines shrinks after a response that was cut.
	fewerLinesFactor = 20
)

// ErrUnavailable means that the kubelet no longer has the log, or that the log's last line alone is too long.
var ErrUnavailable = errors.New("the end of the log is not available")

// Tail describes the end of one container's log.
type Tail struct {
	Pod, Container string
	// Previous asks for the log from before the container's last restart.
	Previous bool
	// MaxLines and MaxBytes both limit the result.
	MaxLines, MaxBytes int
}

// Read returns the end of the log.
func (t Tail) Read(ctx context.Context, pods corev1client.PodInterface) (string, error) {
	for lines := t.MaxLines; lines > 0; lines /= fewerLinesFactor {
		text, err := t.readLines(ctx, pods, lines)
		switch {
		case err != nil:
			return "", err
		// For a log that is gone, the kubelet sends this sentence in place of the log.
		case strings.HasPrefix(text, "unable to retrieve container logs"):
			return "", ErrUnavailable
		case len(text) < maxResponseBytes:
			return strings.Clone(text[max(0, len(text)-t.MaxBytes):]), nil
		}
	}
	return "", ErrUnavailable
}

func (t Tail) readLines(ctx context.Context, pods corev1client.PodInterface, lines int) (string, error) {
	stream, err := pods.GetLogs(t.Pod, &corev1.PodLogOptions{
		Container:  t.Container,
		Previous:   t.Previous,
		TailLines:  new(int64(lines)),
		LimitBytes: new(int64(maxResponseBytes)),
	}).Stream(ctx)
	if err != nil {
		return "", err
	}
	defer stream.Close()

	text, err := io.ReadAll(io.LimitReader(stream, maxResponseBytes))
	return string(text), err
}
