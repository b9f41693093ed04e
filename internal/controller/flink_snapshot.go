package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/jobmanager"
	"stoker.dev/stoker/internal/lifecycle"
)

func readSnapshot(object *dialect.Object) (typed *v1beta1.FlinkStateSnapshot, invalid string) {
	spec, findings := flink.ReadSnapshot(object)
	typed = &v1beta1.FlinkStateSnapshot{ObjectMeta: object.ObjectMeta, Spec: spec}
	// The schema admits no status that this would fail on.
	_ = json.Unmarshal(object.Status, &typed.Status)
	return typed, findings.Summary(finding.Error)
}

// snapshotPass is one look at one snapshot.
type snapshotPass struct {
	*flinkKind
	snapshot.Input
	all    *flinkKinds
	object *dialect.Object
	// manager is nil if the job has no JobManager to ask.
	manager *jobmanager.Client
}

func (f *flinkKinds) snapshotPass(ctx context.Context, key client.ObjectKey) (time.Duration, error) {
	object, _, err := f.snapshots.take(ctx, key)
	if object == nil {
		return 0, err
	}
	p := &snapshotPass{flinkKind: f.snapshots, all: f, object: object}
	p.Snapshot, p.Invalid = readSnapshot(object)
	isBusy := !snapshot.Summarise(p.Snapshot).IsOver() || object.DeletionTimestamp != nil
	if p.Pace = flink.PaceOf(&p.options.Settings); isBusy {
		if err := p.observe(ctx); err != nil {
			return 0, err
		}
	}
	p.Now = p.options.Clock.Now()
	outcome := snapshot.Decide(p.Input)
	if err := p.store(ctx, outcome, isBusy); err != nil {
		return 0, err
	}
	if outcome.Release {
		_, err := p.unhold(ctx, p.object)
		return 0, err
	}
	return p.act(ctx, outcome)
}

// observe asks the API server and no cache, since a snapshot is given up or disposed of by what it finds.
func (p *snapshotPass) observe(ctx context.Context) error {
	if err := p.confirm(ctx, p.object); err != nil {
		return err
	}
	if err := p.observeJob(ctx); err != nil {
		return err
	}
	if p.manager != nil {
		p.all.crew.away(func() { p.Operation = p.result(ctx) })
	}
	if !p.MayAskToDispose() {
		return nil
	}
	return errors.Join(p.findNeedAmong(ctx, p.all.deployments), p.findNeedAmong(ctx, p.all.sessionJobs))
}

// jobsPerPage bounds the memory of many passes that each read all the jobs of a namespace.
const jobsPerPage = 100

func (p *snapshotPass) findNeedAmong(ctx context.Context, k *flinkKind) error {
	for next := ""; ; {
		var jobs dialect.ObjectList
		if err := k.live.List(ctx, &jobs, client.InNamespace(p.object.Namespace), client.Limit(jobsPerPage), client.Continue(next)); err != nil {
			return fmt.Errorf("listing the jobs that may need the savepoint: %w", err)
		}
		for i := range jobs.Items {
			if snapshot.IsNeededBy(p.Snapshot.Status.Path, &jobs.Items[i]) {
				p.NeededBy = "the " + k.kind.Kind + " " + jobs.Items[i].Name
			}
		}
		if next = jobs.Continue; next == "" {
			return nil
		}
	}
}

func (p *snapshotPass) observeJob(ctx context.Context) error {
	reference := p.Snapshot.Spec.JobReference
	if reference == nil || p.Invalid != "" {
		return nil
	}
	k := map[bool]*flinkKind{true: p.all.sessionJobs, false: p.all.deployments}[reference.Kind == flink.SessionJob.Kind]
	object, err := k.get(ctx, client.ObjectKey{Namespace: p.object.Namespace, Name: reference.Name}, true)
	if object == nil {
		return err
	}
	job, host, err := p.all.read(ctx, k, object, true)
	if p.Job = (&snapshot.Job{}); errors.Is(err, errForeignStatus) || err == nil && (job.Recorded == nil || host == nil || host.Recorded == nil) {
		return nil
	} else if err != nil {
		return err
	} else if job.IsForeign() {
		return errStale
	}
	// The Apache operator does not note which job it has asked.
	if status := &p.Snapshot.Status; status.State == v1beta1.SnapshotInProgress {
		status.JobID = cmp.Or(status.JobID, job.Status.JobStatus.JobID)
	}
	p.Job = &snapshot.Job{
		ID: job.Status.JobStatus.JobID, State: job.Status.JobStatus.State, IsDeployed: job.Status.Lifecycle.Phase == v1beta1.PhaseDeployed,
		HasCluster:   host.Status.JobManagerDeploymentStatus != v1beta1.ManagerMissing,
		SavepointDir: cmp.Or(job.Written.SavepointDir, job.Recorded.SavepointDir), Confidential: job.Deployed().Confidential,
	}
	cluster, _, err := p.all.deployments.observeManagers(ctx, host, false)
	if err == nil && cluster.Address != "" {
		if manager, err := p.all.deployments.connect(ctx, host, cluster.Address); err == nil {
			p.manager = manager
		}
	}
	return err
}

// result returns nil if there is no request to ask about, or no answer.
func (p *snapshotPass) result(ctx context.Context) *flink.Operation {
	var (
		operation flink.Operation
		err       error
	)
	switch status := &p.Snapshot.Status; {
	case status.State == v1beta1.SnapshotInProgress && p.Snapshot.Spec.Savepoint == nil:
		operation, err = p.manager.CheckpointResult(ctx, status.JobID, status.TriggerID)
	case status.State == v1beta1.SnapshotInProgress:
		operation, err = p.manager.SavepointResult(ctx, status.JobID, status.TriggerID)
	case status.DisposalID != "":
		operation, err = p.manager.DisposalResult(ctx, status.DisposalID)
	default:
		return nil
	}
	if err != nil {
		return nil
	}
	return &operation
}

func (p *snapshotPass) store(ctx context.Context, outcome snapshot.Outcome, isBusy bool) (err error) {
	before := p.Snapshot.Status
	p.Snapshot.Status = outcome.Status
	// The finalizer goes on before there is anything to dispose of.
	if p.object, err = p.hold(ctx, p.object, snapshot.MayDispose(&p.Snapshot.Spec), isBusy, snapshot.Labels(p.Snapshot)); err != nil {
		return err
	}
	if !equality.Semantic.DeepEqual(before, outcome.Status) {
		if p.object, err = storeStatus(ctx, p.flinkKind, p.object, outcome.Status); err != nil {
			return err
		}
		if state := outcome.Status.State; state != before.State && snapshot.Summarise(p.Snapshot).IsOver() {
			endedSnapshots.WithLabelValues(string(state)).Inc()
		}
	}
	p.announce(p.object, outcome.Events)
	return nil
}

func (p *snapshotPass) act(ctx context.Context, outcome snapshot.Outcome) (time.Duration, error) {
	request := outcome.Request
	if p.manager == nil || request == nil && !outcome.Dispose {
		return outcome.Wake, nil
	}
	var err error
	p.all.crew.away(func() {
		switch {
		case outcome.Dispose:
			outcome.Status.DisposalID, err = p.manager.Dispose(ctx, outcome.Status.Path)
		case p.Snapshot.Spec.Savepoint == nil:
			err = p.manager.Checkpoint(ctx, request.JobID, request.TriggerID)
		default:
			err = p.manager.Savepoint(ctx, request)
		}
	})
	switch outcome.Events = nil; {
	case jobmanager.IsDefinite(err) && !outcome.Dispose:
		outcome = snapshot.Refused(p.Input, err.Error())
	case err != nil:
		log.FromContext(ctx).Info("The JobManager does not answer; trying again", "because", lifecycle.RootCause(err.Error(), p.Job.Confidential))
		return outcome.Wake, nil //nolint:nilerr // It is asked again at the usual pace.
	}
	return outcome.Wake, p.store(ctx, outcome, true)
}
