package sparkjob

import (
	"context"
	"errors"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
)

// observePreviousOperator builds a record for a job that the previous operator has started.
func (r *reconciliation) observePreviousOperator(ctx context.Context) error {
	in := &r.input
	if !in.MayNeedTakeover() {
		return nil
	}
	// The batch Job is read before the driver: once that Job has ended, its driver exists.
	submitJob, err := r.getSubmitJob(ctx)
	if err != nil {
		return err
	}
	previous, isSubmitting := in.PreviousState(submitJob)
	if previous == nil {
		return nil
	}
	driver, err := r.findPreviousDriver(ctx, previous)
	switch {
	case err != nil:
		return err
	case driver == nil && isSubmitting:
		return errSubmitJobRunning
	}
	in.TakeOver(previous, driver)
	return nil
}

// getSubmitJob returns the batch Job by which the previous operator may have submitted the job, or nil.
func (r *reconciliation) getSubmitJob(ctx context.Context) (*batchv1.Job, error) {
	if !r.input.MayHaveSubmitJob() {
		return nil, nil
	}
	submitJob := &batchv1.Job{}
	switch err := r.client.Live.Get(ctx, r.resource.Key(), submitJob); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("looking for the previous operator's Job: %w", err)
	}
	return submitJob, nil
}

// findPreviousDriver returns the driver pod that the previous operator created, or nil.
func (r *reconciliation) findPreviousDriver(
	ctx context.Context,
	previous *lifecycle.PreviousState,
) (*corev1.Pod, error) {
	in := &r.input
	if operator := r.kind.PreviousOperator; operator.IsDriverOf != nil {
		pods, err := r.listLivePods(ctx, client.MatchingLabels{operator.JobLabel: in.Job.Name})
		return in.NewestPreviousDriver(pods), err
	}
	for _, name := range in.PreviousDriverNames(previous) {
		pod, err := r.getLivePod(ctx, name)
		if err != nil || pod != nil && in.IsPreviousDriver(pod, previous) {
			return pod, err
		}
	}
	return nil, nil
}

// deleteFromPreviousOperator deletes the previous operator's objects that have the same kinds and names as the given.
func (r *reconciliation) deleteFromPreviousOperator(
	ctx context.Context, writer *framework.Writer, objects []resources.Object,
) (errs error) {
	for _, object := range objects {
		stored := gvk.Metadata(object.GetObjectKind().GroupVersionKind())
		err := r.client.Live.Get(ctx, client.ObjectKeyFromObject(object), stored)
		if err == nil && ownership.IsFromPreviousOperator(stored, r.input.Job) {
			err = writer.Delete(ctx, stored)
		}
		if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			errs = errors.Join(errs, err)
		}
	}
	return errs
}
