package flinksnapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/kinds"
)

// jobsPerPage limits the memory of many reconciliations that each read all the jobs of a namespace.
const jobsPerPage = 100

// observeLive reads the facts from the API server, because they decide whether a snapshot is abandoned or disposed of.
func (r *reconciliation) observeLive(ctx context.Context) error {
	if err := r.resource.Confirm(ctx); err != nil {
		return err
	}
	if err := r.observeJob(ctx); err != nil {
		return err
	}
	if r.jobManager != nil {
		r.resource.YieldWorkerWhile(func() { r.input.Operation = r.pollOperation(ctx) })
	}
	if !r.input.MayRequestDisposal() {
		return nil
	}
	return errors.Join(r.findJobInNeed(ctx, r.clients.Deployments), r.findJobInNeed(ctx, r.clients.SessionJobs))
}

// observeJob sets Input.Job if the snapshot's job exists, and connects to that job's JobManager if possible.
func (r *reconciliation) observeJob(ctx context.Context) error {
	reference := r.input.Snapshot.Spec.JobReference
	if reference == nil || r.input.Invalid != "" {
		return nil
	}
	kind := r.clients.Deployments
	if reference.Kind == flinkkinds.SessionJob.Kind {
		kind = r.clients.SessionJobs
	}
	object, err := kind.GetLive(ctx, client.ObjectKey{Namespace: r.resource.Object.Namespace, Name: reference.Name})
	if object == nil {
		return err
	}

	r.input.Job = &snapshot.Job{}
	job, host, err := r.clients.ReadJob(ctx, flinkclient.Live, kind, object)
	switch {
	case errors.Is(err, flinkclient.ErrUnreadableStatus):
		return nil
	case err != nil:
		return err
	case job.LastReconciled == nil, host == nil, host.LastReconciled == nil:
		return nil
	// The job is about to be taken over.
	case job.NeedsTakeover():
		return framework.ErrStale
	}

	// The previous operator does not record which job it has asked.
	if status := &r.input.Snapshot.Status; status.State == v1beta1.SnapshotInProgress && status.JobID == "" {
		status.JobID = job.Status.JobStatus.JobID
	}
	r.input.Job = &snapshot.Job{
		ID:           job.Status.JobStatus.JobID,
		State:        job.Status.JobStatus.State,
		IsDeployed:   job.Status.Lifecycle.Phase == v1beta1.PhaseDeployed,
		HasCluster:   snapshot.HasCluster(&host.Status),
		SavepointDir: cmp.Or(job.Desired.SavepointDir, job.LastReconciled.SavepointDir),
		Confidential: job.Deployed().Confidential,
	}

	workloads, err := r.clients.ObserveWorkloads(ctx, flinkclient.Cached, host)
	if err != nil || workloads.Cluster.Address == "" {
		return err
	}
	if jobManager, err := r.clients.Connect(ctx, host, workloads.Cluster.Address); err == nil {
		r.jobManager = jobManager
	}
	return nil
}

// pollOperation returns the state of the stored request, or nil if there is no such request or no response.
func (r *reconciliation) pollOperation(ctx context.Context) *restapi.Operation {
	var operation restapi.Operation
	var err error
	switch status := &r.input.Snapshot.Status; r.input.PendingOperation() {
	case snapshot.CheckpointOperation:
		operation, err = r.jobManager.CheckpointResult(ctx, status.JobID, status.TriggerID)
	case snapshot.SavepointOperation:
		operation, err = r.jobManager.SavepointResult(ctx, status.JobID, status.TriggerID)
	case snapshot.DisposalOperation:
		operation, err = r.jobManager.DisposalResult(ctx, status.DisposalID)
	case snapshot.NoOperation:
		return nil
	}
	if err != nil {
		return nil
	}
	return &operation
}

// findJobInNeed sets Input.NeededBy if a job of that kind in the snapshot's namespace needs the savepoint.
func (r *reconciliation) findJobInNeed(ctx context.Context, kind *flinkclient.Kind) error {
	inNamespace := client.InNamespace(r.resource.Object.Namespace)
	for continueToken := ""; ; {
		var page kinds.ObjectList
		err := kind.Live.List(ctx, &page, inNamespace, client.Limit(jobsPerPage), client.Continue(continueToken))
		if err != nil {
			return fmt.Errorf("listing the jobs that may need the savepoint: %w", err)
		}
		for i := range page.Items {
			if snapshot.IsNeededBy(r.input.Snapshot.Status.Path, &page.Items[i]) {
				r.input.NeededBy = "the " + kind.Kind.Kind + " " + page.Items[i].Name
			}
		}
		continueToken = page.Continue
		if continueToken == "" {
			return nil
		}
	}
}
