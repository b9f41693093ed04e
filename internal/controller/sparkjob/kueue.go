package sparkjob

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/status/reasons"
)

// observeWorkload reads the job's Workload whenever the cache, which has only its metadata, shows a new version.
func (r *reconciliation) observeWorkload(ctx context.Context) error {
	cached := r.input.CachedWorkload()
	if cached == nil {
		return r.observeMissingWorkload(ctx)
	}
	workload, err := r.workloads.Get(string(cached.UID)+cached.ResourceVersion, func() (*kueue.Workload, error) {
		workload := &kueue.Workload{}
		return workload, r.client.Live.Get(ctx, client.ObjectKeyFromObject(cached), workload)
	})
	switch {
	case err == nil:
		r.input.Workload = workload
	case !apierrors.IsNotFound(err):
		return fmt.Errorf("reading the Workload: %w", err)
	}
	return nil
}

// observeMissingWorkload asks the API server for the Workload of a running job, if the cache lacks that Workload.
func (r *reconciliation) observeMissingWorkload(ctx context.Context) error {
	in := &r.input
	if !in.ExpectsWorkload() {
		return nil
	}
	workloads := gvk.MetadataList(kueue.WorkloadKind)
	selector := client.MatchingLabels(r.kind.ChildMeta(in.Job, in.Record().WorkloadAttempt).Labels)
	switch err := r.client.Live.List(ctx, workloads, client.InNamespace(in.Job.Namespace), selector); {
	case meta.IsNoMatchError(err), apierrors.IsNotFound(err), apierrors.IsForbidden(err):
		// Kueue has been uninstalled, or the operator may no longer ask. Neither is a reason to stop the job.
	case err != nil:
		return fmt.Errorf("looking for the Workload: %w", err)
	default:
		in.IsWorkloadDeleted = len(workloads.Items) == 0
	}
	return nil
}

// admittedPlan returns the plan with the placement that Kueue has admitted. It creates the Workload if there is none,
// and returns a diagnose.Error for as long as the Workload waits in its queue.
func (r *reconciliation) admittedPlan(ctx context.Context, writer *framework.Writer) (plan *dialect.Plan, err error) {
	in := &r.input
	workload := in.Workload
	if workload == nil {
		workload, err = r.createWorkload(ctx, writer)
		if err != nil {
			return nil, err
		}
	}
	if reasonToWait := workload.AdmissionError(); reasonToWait != nil {
		return nil, reasonToWait
	}

	placements, err := workload.Placements(func(name string) (*kueue.ResourceFlavor, error) {
		flavor := &kueue.ResourceFlavor{}
		return flavor, asReasonToWait(r.client.Live.Get(ctx, client.ObjectKey{Name: name}, flavor))
	})
	if err != nil {
		return nil, err
	}
	if r.wouldKueueQueuePods(ctx) {
		placements.ExemptFromPodIntegration(workload, r.kind.CRDName())
	}
	plan = new(r.kind.PlanAdmitted(in.Settings, in.Job, in.Resource, in.Attempt(), placements))
	if plan.Objects == nil {
		return nil, &diagnose.ClassifiedError{
			Reason: reasons.InvalidSpec, Problem: plan.Policy.SpecError, Remedy: "it may conflict with what Kueue adds",
		}
	}
	return plan, nil
}

// wouldKueueQueuePods reports whether Kueue's pod integration would count the job's pods a second time.
func (r *reconciliation) wouldKueueQueuePods(ctx context.Context) bool {
	wouldQueue, _ := r.kueueQueuesPods.Get(string(r.input.Job.UID), func() (bool, error) {
		driver := r.input.Plan.Objects.Pod.DeepCopy()
		// An earlier driver may still have the name, and the job's ServiceAccount may not exist yet.
		driver.GenerateName, driver.Name = driver.Name, ""
		driver.Spec.ServiceAccountName, driver.Spec.DeprecatedServiceAccount = "", ""
		return r.client.DryRunCreate(ctx, driver) == nil && kueue.IsManagedPod(driver), nil
	})
	return wouldQueue
}

// createWorkload creates the attempt's Workload, or finds that the attempt already has one.
func (r *reconciliation) createWorkload(ctx context.Context, writer *framework.Writer) (*kueue.Workload, error) {
	workload, _ := r.input.Plan.Objects.Workload.DeepCopyObject().(*kueue.Workload)
	workload.Labels[commonv1.LabelAttempt] = strconv.Itoa(int(r.input.Record().CurrentWorkload()))
	if reference := workload.Spec.PriorityClassRef; reference != nil {
		class := &kueue.WorkloadPriorityClass{}
		if err := r.client.Live.Get(ctx, client.ObjectKey{Name: reference.Name}, class); err != nil {
			return nil, asReasonToWait(err)
		}
		workload.Spec.Priority = &class.Value
	}
	return workload, writer.CreateForAttempt(ctx, workload)
}

func (r *reconciliation) maintainWorkload(
	ctx context.Context,
	writer *framework.Writer,
	maintenance *decision.Maintenance,
) error {
	actions, workload := &maintenance.Workload, r.input.Workload
	var errs error
	for _, pod := range actions.UngatePods {
		errs = errors.Join(errs, removeSchedulingGates(ctx, writer, pod, kueue.SchedulingGatesOf(pod)...))
	}

	switch {
	case errs != nil:
		return errs
	case actions.AddDriverAsOwner:
		driver, updated := maintenance.Driver, framework.Copy(workload)
		updated.OwnerReferences = append(updated.OwnerReferences,
			metav1.OwnerReference{APIVersion: "v1", Kind: gvk.Pod.Kind, Name: driver.Name, UID: driver.UID})
		err := writer.PatchIfUnchanged(ctx, workload, updated)
		return framework.IgnoreChanged(err, "making the driver an owner of the Workload")
	case actions.StatusPatch != nil:
		patch, err := json.Marshal(actions.StatusPatch)
		if err == nil {
			err = writer.PatchDependentStatus(ctx, workload, client.RawPatch(types.MergePatchType, patch))
		}
		return framework.IgnoreChanged(err, "updating the status of the Workload")
	}
	return nil
}
