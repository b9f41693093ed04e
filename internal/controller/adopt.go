package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

func isMarked(object client.Object) bool { return object.GetLabels()[commonv1.LabelKind] != "" }

// adopt stands in a record for a job that another operator has begun. The pass goes on from that, and stores it.
func (p *pass) adopt(ctx context.Context) error {
	if record := &p.stored.Record; record.Phase != commonv1.PhaseNew && (record.Phase != commonv1.PhaseLaunching || record.Newest().Number > 1) {
		return nil
	}
	legacy, pod, err := p.findLegacy(ctx)
	if err != nil || legacy == nil || pod == nil && legacy.Phase == commonv1.PhaseNew {
		return err
	}

	// A job that Stoker has run before may still have objects, whose numbers must not come again.
	number := int32(1)
	for _, object := range p.seen.dependents {
		if attempt := attemptLabel(object); attempt != noAttempt {
			number = max(number, attempt+1)
		}
	}
	var driver *lifecycle.LegacyDriver
	if pod != nil {
		driver = &lifecycle.LegacyDriver{
			UID: pod.UID, Name: pod.Name, SubmissionID: pod.Labels[p.kind.Predecessor.AttemptLabel], ApplicationID: pod.Labels[spark.LabelAppID],
			Created: pod.CreationTimestamp.Time, Deleted: pod.DeletionTimestamp != nil,
		}
		if attemptLabel(pod) != noAttempt {
			number = attemptLabel(pod)
		}
		p.seen.pods = append(slices.DeleteFunc(p.seen.pods, func(seen *corev1.Pod) bool { return seen.UID == pod.UID }), pod)
	}
	p.stored.Record, p.stored.Legacy = lifecycle.Adopt(p.plan.Policy, *legacy, driver, number, p.now), legacy
	p.isAdopting = true
	p.planFor(&p.stored.Record)
	return nil
}

// errSubmitting ends a pass that can tell neither that a job has a driver nor that it will get none.
var errSubmitting = errors.New("the former operator's Job may yet create the driver")

// findLegacy returns where another operator has left the job, and its driver. Either may be nil.
func (p *pass) findLegacy(ctx context.Context) (*lifecycle.Legacy, *corev1.Pod, error) {
	legacy, isSubmitting := p.stored.Legacy, false
	if p.kind.Predecessor.Submits && p.stored.Record.Phase == commonv1.PhaseNew && (legacy == nil || legacy.Outcome == "") {
		// This is read before the pods: once it has ended, its driver is among them.
		submitter := &batchv1.Job{}
		if err := p.live.Get(ctx, p.key(), submitter); client.IgnoreNotFound(err) != nil {
			return nil, nil, fmt.Errorf("looking for the former operator's Job: %w", err)
		} else if err == nil && isOwned(submitter, p.job) {
			legacy = cmp.Or(legacy, &lifecycle.Legacy{Phase: commonv1.PhaseStarting, Submissions: 1, Executions: 1, Started: submitter.CreationTimestamp.Time})
			isSubmitting = !slices.ContainsFunc(submitter.Status.Conditions, func(c batchv1.JobCondition) bool {
				return c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed)
			})
		}
	}
	// That operator may have stopped between creating a driver and saying so, or its submission may have landed since.
	if legacy == nil && slices.ContainsFunc(p.seen.pods, func(pod *corev1.Pod) bool { return isLegacy(pod, p.job) }) {
		legacy = &lifecycle.Legacy{}
	}
	if legacy == nil {
		return nil, nil, nil
	}
	pod, err := p.legacyDriver(ctx, legacy)
	if err == nil && pod == nil && isSubmitting {
		log.FromContext(ctx).Info("Not adopting the job yet", "because", errSubmitting.Error())
		err = errSubmitting
	}
	return legacy, pod, err
}

// claimedDriver returns the newest pod that the kind takes for the job's driver, or nil.
func (p *pass) claimedDriver(ctx context.Context) (newest *corev1.Pod, err error) {
	var pods corev1.PodList
	if err := p.live.List(ctx, &pods, client.InNamespace(p.job.Namespace), client.MatchingLabels{p.kind.Predecessor.JobLabel: p.job.Name}); err != nil {
		return nil, fmt.Errorf("looking for the driver: %w", err)
	}
	for i := range pods.Items {
		pod := &pods.Items[i]
		isFree := metav1.GetControllerOf(pod) == nil || isOwned(pod, p.job)
		if isFree && p.kind.Predecessor.Claims(p.job, pod) && (newest == nil || newest.CreationTimestamp.Before(&pod.CreationTimestamp)) {
			spark.NoteContainer(pod)
			newest = pod
		}
	}
	return newest, nil
}

// legacyDriver returns the job's driver pod, or nil. One without an owner proves itself by the random id in the status.
func (p *pass) legacyDriver(ctx context.Context, legacy *lifecycle.Legacy) (*corev1.Pod, error) {
	if p.kind.Predecessor.Claims != nil {
		return p.claimedDriver(ctx)
	}
	names := []string{cmp.Or(legacy.DriverPod, p.stored.Record.Newest().DriverPod, p.plan.Policy.DriverPod)}
	// The spec may not tell its name, as after an edit that that operator has passed over.
	for _, pod := range p.seen.pods {
		if isDriver(pod) && isLegacy(pod, p.job) && pod.DeletionTimestamp == nil && pod.Name != names[0] {
			names = append(names, pod.Name)
		}
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		pod, err := p.readPod(ctx, name)
		if err != nil {
			return nil, err
		}
		hasID := pod != nil && legacy.SubmissionID != "" && pod.Labels[p.kind.Predecessor.AttemptLabel] == legacy.SubmissionID
		if pod != nil && isOwned(pod, p.job) || hasID && metav1.GetControllerOf(pod) == nil {
			return pod, nil
		}
	}
	return nil, nil
}

// mark makes a live driver that was adopted, or that another install has let go, like one of its own: labelled, owned and held.
func (p *pass) mark(ctx context.Context) error {
	at := slices.IndexFunc(p.seen.pods, p.isNewestDriver)
	if at < 0 || !p.stored.Record.HasDriver() {
		return nil
	}
	pod := p.seen.pods[at]
	wantsHold := p.options.DriverFinalizer && pod.DeletionTimestamp == nil
	// A finalizer that has been taken off a marked pod stays off, unless the job has been in other hands since.
	holder, wasHeld := pod.Annotations[commonv1.AnnotationHolder]
	wasAway := p.isAdopting || wasHeld && holder != p.options.Instance
	if lacksMarks := p.stored.Record.Newest().Adopted && !isMarked(pod); !lacksMarks && (!wasAway || !wantsHold || isHeld(pod)) {
		return nil
	}
	marks := p.kind.Meta(p.job, p.stored.Record.Newest().Number)
	marks.UID, marks.Annotations = pod.UID, map[string]string{commonv1.AnnotationSparkContainer: pod.Annotations[commonv1.AnnotationSparkContainer]}
	if wantsHold {
		marks.Finalizers, marks.Annotations[commonv1.AnnotationHolder] = []string{commonv1.FinalizerOutcome}, p.options.Instance
	}
	patch, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: marks})
	if err != nil {
		return err
	}
	target := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name}}
	if err := p.live.Patch(ctx, target, client.RawPatch(types.StrategicMergePatchType, patch)); client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("marking the driver: %w", err)
	}
	return nil
}

// clearLegacy removes what that operator made for the time that an attempt runs. No cache shows those objects,
// so this is done once, as the attempt ends; one that is missed goes when its name is needed, or with the job.
func (p *pass) clearLegacy(ctx context.Context) {
	objects := p.plan.WhileRunning()
	if built := p.plan.Objects; built != nil && built.Budget != nil {
		objects = append(objects, built.Budget)
	}
	if built := p.plan.Objects; built != nil && built.Group != nil {
		objects = append(objects, built.Group)
	}
	if err := p.removeLegacy(ctx, objects); err != nil {
		log.FromContext(ctx).Error(err, "Cannot remove an object that the former operator made")
	}
}

// removeLegacy removes those that that operator has made under the kinds and names of these.
func (p *pass) removeLegacy(ctx context.Context, objects []spark.Object) (errs error) {
	for _, object := range objects {
		stored := builtin(object.GetObjectKind().GroupVersionKind()).metadata()
		err := p.live.Get(ctx, client.ObjectKeyFromObject(object), stored)
		if err == nil && isLegacy(stored, p.job) {
			err = remove(ctx, p.live, stored)
		}
		if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			errs = errors.Join(errs, err)
		}
	}
	return errs
}

// letGo takes the former operator's finalizer off a resource that is being deleted. Its objects go with it by their owner.
func (s *site) letGo(ctx context.Context, resource *dialect.Object) error {
	finalizer := s.kind.Predecessor.Finalizer
	if resource == nil || finalizer == "" || !slices.Contains(resource.Finalizers, finalizer) {
		return nil
	}
	if covered, err := s.options.Scope.covers(ctx, s.cache, resource); !covered {
		return err
	}
	return removeFinalizer(ctx, s.live, resource.DeepCopy(), finalizer)
}
