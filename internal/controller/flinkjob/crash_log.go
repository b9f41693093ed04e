package flinkjob

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kube/podlog"
)

// crashLogTimeout is short, because the node of a JobManager that has crashed may be gone.
const crashLogTimeout = 2 * time.Second

// readCrashLog sets Facts.CrashLog, if the decision needs that log and the log can be read.
func (r *reconciliation) readCrashLog(ctx context.Context) {
	if !r.job.NeedsCrashLog() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, crashLogTimeout)
	defer cancel()

	crash := r.job.Cluster.LastCrash
	tail := podlog.Tail{Pod: crash.Pod, Container: resources.MainContainer, Previous: crash.HasRestarted}
	var err error
	r.resource.YieldWorkerWhile(func() { r.job.CrashLog, err = r.kind.ReadLog(ctx, r.job.Namespace, tail) })
	if err != nil {
		log.FromContext(ctx).Info("Cannot read the log of the JobManager that has crashed", "because", err.Error())
	}
}
