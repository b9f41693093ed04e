package sparkjob

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/cron"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
)

// collectGarbage goes on after an error, so that one object that cannot be deleted keeps no other.
func (r *reconciliation) collectGarbage(
	ctx context.Context,
	writer *framework.Writer,
	garbage *decision.Garbage,
) error {
	var errs []error
	for _, pod := range garbage.RemoveFinalizer {
		errs = append(errs, writer.RemoveFinalizer(ctx, pod, commonv1.FinalizerOutcome))
	}
	for _, deletion := range garbage.Delete {
		// By default, a Job leaves its pods behind.
		options := &client.DeleteOptions{
			GracePeriodSeconds: deletion.GracePeriodSeconds, PropagationPolicy: new(metav1.DeletePropagationBackground),
		}
		errs = append(errs, writer.Delete(ctx, deletion.Object, options))
	}
	for _, object := range garbage.Adopt {
		errs = append(errs, writer.Adopt(ctx, object, r.client.ControllerReference(r.input.Job)))
	}
	return errors.Join(errs...)
}

// deleteExpiredJob deletes a job whose time to live is over, unless the job has been edited since it was read.
func (r *reconciliation) deleteExpiredJob(ctx context.Context, writer *framework.Writer) error {
	isPending, err := r.isPendingRunOfSchedule(ctx)
	if err != nil || isPending {
		r.requeue(time.Second)
		return err
	}
	if err := writer.DeleteResource(ctx); err != nil {
		return err
	}
	log.FromContext(ctx).Info("Deleted the job, because its time to live is over")
	return nil
}

// isPendingRunOfSchedule reports whether the job is a run whose creation its schedule has not recorded yet.
// If such a run were deleted, the schedule would create it again.
func (r *reconciliation) isPendingRunOfSchedule(ctx context.Context) (bool, error) {
	job := r.input.Job
	owner := cron.OwnerOf(job)
	if owner == nil {
		return false, nil
	}
	schedule, err := r.schedules.GetLive(ctx, client.ObjectKey{Namespace: job.Namespace, Name: owner.Name})
	if schedule == nil {
		return false, err
	}
	status, err := cron.ReadStatus(schedule)
	return err == nil && status.Record != nil && status.Record.Pending != nil &&
		status.Record.Pending.Name == job.Name, nil
}

// stopDriver has the kubelet stop a driver pod, by giving the pod a deadline that has passed.
func (r *reconciliation) stopDriver(ctx context.Context, writer *framework.Writer, driver *corev1.Pod) error {
	deadline := fmt.Sprintf(`{"activeDeadlineSeconds":%d}`, lifecycle.StopDeadlineSeconds)
	err := writer.Patch(ctx, driver.DeepCopy(), framework.SpecPatch(types.MergePatchType, driver.UID, deadline))
	if err := framework.IgnoreChanged(err, "stopping the driver pod"); err != nil {
		return err
	}
	if !lifecycle.RunsSpark(driver) {
		r.client.RecordEvents(r.input.Job, kinds.Event{
			Warning: true,
			Reason:  "SidecarStopped",
			Message: "Spark has ended, so Stoker stops the sidecars that still run in the driver pod; " +
				"spec.sidecarGracePeriodSeconds gives them more time",
		})
	}
	return nil
}

// maintain does what a job needs between its launch and its end.
func (r *reconciliation) maintain(
	ctx context.Context,
	writer *framework.Writer,
	maintenance *decision.Maintenance,
) error {
	createPlaceholders(ctx, writer, maintenance)
	err := errors.Join(
		addDriverMetadata(ctx, writer, maintenance),
		r.declareInjected(ctx, writer, maintenance),
		r.maintainWorkload(ctx, writer, maintenance),
	)
	if err != nil || !maintenance.CreateMissingDependents && maintenance.OutdatedExecutorTemplate == nil {
		return err
	}

	plan, err := r.fullPlan(ctx, writer)
	if _, mustWait := errors.AsType[*diagnose.ClassifiedError](err); mustWait {
		r.requeue(decision.PollInterval)
		return nil
	}
	if err == nil && maintenance.CreateMissingDependents {
		err = r.createMissingDependents(ctx, writer, plan.Objects)
	}
	if err == nil && maintenance.RemoveSchedulingGate {
		err = removeSchedulingGates(ctx, writer, maintenance.Driver, commonv1.SchedulingGateServiceAccount)
	}
	if err == nil && maintenance.OutdatedExecutorTemplate != nil {
		err = updateExecutorTemplate(ctx, writer, maintenance.OutdatedExecutorTemplate.UID, plan.Objects.ConfigMap)
	}
	return err
}

// createPlaceholders only logs an error, because the job starts without placeholder pods too.
func createPlaceholders(ctx context.Context, writer *framework.Writer, maintenance *decision.Maintenance) {
	if maintenance.Placeholders == nil {
		return
	}
	err := client.IgnoreAlreadyExists(writer.Create(ctx, maintenance.Placeholders))
	if err != nil && !errors.Is(err, framework.ErrStale) {
		log.FromContext(ctx).Error(err, "Cannot create the placeholder pods for the executors")
	}
}

func addDriverMetadata(ctx context.Context, writer *framework.Writer, maintenance *decision.Maintenance) error {
	if maintenance.DriverMetadata == nil {
		return nil
	}
	patch := framework.MetadataPatch(types.StrategicMergePatchType, *maintenance.DriverMetadata)
	return framework.IgnoreChanged(writer.Patch(ctx, maintenance.Driver.DeepCopy(), patch), "labelling the driver")
}

func removeSchedulingGates(ctx context.Context, writer *framework.Writer, pod *corev1.Pod, gates ...string) error {
	var removals []string
	for _, gate := range gates {
		removals = append(removals, fmt.Sprintf(`{"$patch":"delete","name":%q}`, gate))
	}
	spec := `{"schedulingGates":[` + strings.Join(removals, ",") + `]}`
	err := writer.Patch(ctx, pod.DeepCopy(), framework.SpecPatch(types.StrategicMergePatchType, pod.UID, spec))
	return framework.IgnoreChanged(err, "removing the scheduling gates of "+pod.Name)
}

// updateExecutorTemplate changes only that one file of the driver's ConfigMap. The kubelet brings the mounted file up
// to date, and the driver reads the file again for each executor.
func updateExecutorTemplate(
	ctx context.Context,
	writer *framework.Writer,
	uid types.UID,
	wanted *corev1.ConfigMap,
) error {
	patch, err := json.Marshal(corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{UID: uid, Annotations: wanted.Annotations},
		Data:       map[string]string{resources.ExecutorTemplateFile: wanted.Data[resources.ExecutorTemplateFile]},
	})
	if err == nil {
		err = writer.Patch(ctx, wanted.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("updating the executors' template: %w", err)
	}
	return nil
}
