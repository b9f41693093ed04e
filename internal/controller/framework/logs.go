package framework

import (
	"context"

	"stoker.dev/stoker/internal/diagnose/joblog"
	"stoker.dev/stoker/internal/kube/podlog"
)

// ReadLog returns as much of the end of a container's log as the classifier reads. It sets the limits of the tail. It
// returns "" if the administrator has turned the reading of logs off.
func (c *KindClient) ReadLog(ctx context.Context, namespace string, tail podlog.Tail) (string, error) {
	if !c.Config.LogTails {
		return "", nil
	}
	tail.MaxLines, tail.MaxBytes = joblog.MaxLines, joblog.MaxBytes
	return tail.Read(ctx, c.logs.Pods(namespace))
}
