package decision

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// Actions is all that follows from a stored record. Garbage always applies. Besides that, at most one of Launch,
// DeleteJob, StopDriver and Maintenance is set.
type Actions struct {
	Garbage Garbage
	// Launch asks for the objects of the newest attempt.
	Launch bool
	// DeleteJob asks for the job itself to be deleted, because its time to live is over.
	DeleteJob bool
	// StopDriver, unless it is nil, is a driver pod that has outlived its attempt, and that the kubelet should stop.
	// Unlike a deletion, that keeps the pod's logs.
	StopDriver  *corev1.Pod
	Maintenance Maintenance
}

// Maintenance is what a job needs between its launch and its end.
type Maintenance struct {
	// Driver is the newest attempt's driver pod, or nil.
	Driver *corev1.Pod
	// DriverMetadata, unless it is nil, holds the labels, owner and finalizer to add to Driver.
	DriverMetadata *metav1.ObjectMeta
	// PodDeclarationsBinding, unless it is nil, is the RoleBinding that lists what the job's executors may use. What the
	// executor's dry run has shown to be injected belongs in that list, as after a webhook was installed.
	PodDeclarationsBinding *metav1.PartialObjectMetadata
	Workload               WorkloadActions
	// CreateMissingDependents asks for whatever the pending driver pod mounts and lacks.
	CreateMissingDependents bool
	// RemoveSchedulingGate asks, after CreateMissingDependents, for Stoker's scheduling gate to be removed from Driver.
	RemoveSchedulingGate bool
	// OutdatedExecutorTemplate, unless it is nil, is the driver's ConfigMap, whose template for executors lacks an edit.
	OutdatedExecutorTemplate *metav1.PartialObjectMetadata
	// Placeholders, unless it is nil, is the Job to create, whose pods hold room for the executors.
	Placeholders *batchv1.Job
}

func (d *decider) decideActions(requested lifecycle.Actions) {
	actions := &d.outcome.Actions
	actions.Garbage = d.garbage(requested)
	switch {
	case requested.Launch:
		actions.Launch = true
	case requested.DeleteJob:
		actions.DeleteJob = true
	case requested.StopDriver:
		actions.StopDriver = d.before.DriverPod()
	default:
		actions.Maintenance = d.maintenance(requested)
	}
}

func (d *decider) maintenance(requested lifecycle.Actions) Maintenance {
	in := d.after
	maintenance := Maintenance{
		Driver:         in.DriverPod(),
		DriverMetadata: in.missingDriverMetadata(),
		Workload:       d.workloadActions(),
		Placeholders:   d.missingPlaceholders(),
	}
	if d.outcome.draft.areExecutorsAsPlanned {
		maintenance.PodDeclarationsBinding = in.podDeclarationsBinding()
	}
	if in.Plan.Objects != nil {
		maintenance.CreateMissingDependents = requested.CreateMissingDependents
		maintenance.RemoveSchedulingGate = requested.RemoveSchedulingGate
		maintenance.OutdatedExecutorTemplate = in.outdatedExecutorTemplate()
	}
	return maintenance
}

// missingDriverMetadata returns the labels, owner and finalizer for a live driver that Stoker did not create, that has
// lost its owner, or whose finalizer another install has removed. It returns nil for any other driver.
func (in *Input) missingDriverMetadata() *metav1.ObjectMeta {
	pod, record := in.DriverPod(), in.Record()
	if pod == nil || !record.IsStartingOrRunning() {
		return nil
	}
	wantsFinalizer := in.Options.DriverFinalizer && pod.DeletionTimestamp == nil
	// A finalizer that someone has removed stays off, unless another operator or install has had the job since.
	holder, hasHolder := pod.Annotations[commonv1.AnnotationFinalizerOwner]
	wasElsewhere := in.IsTakingOver || hasHolder && holder != in.Options.Instance
	lacksFinalizer := wasElsewhere && wantsFinalizer && !HasOutcomeFinalizer(pod)
	lacksLabelsOrOwner := record.LatestAttempt().TakenOver && !ownership.HasKindLabel(pod) || ownership.IsOwnerless(pod)
	if !lacksFinalizer && !lacksLabelsOrOwner {
		return nil
	}

	metadata := in.Kind.ChildMeta(in.Job, record.LatestAttempt().Number)
	metadata.UID = pod.UID
	metadata.Annotations = map[string]string{
		commonv1.AnnotationSparkContainer: pod.Annotations[commonv1.AnnotationSparkContainer],
	}
	if wantsFinalizer {
		in.addOutcomeFinalizer(&metadata)
	}
	return &metadata
}

func (in *Input) addOutcomeFinalizer(driver *metav1.ObjectMeta) {
	driver.Finalizers = append(driver.Finalizers, commonv1.FinalizerOutcome)
	metav1.SetMetaDataAnnotation(driver, commonv1.AnnotationFinalizerOwner, in.Options.Instance)
}

// podDeclarationsBinding returns the live attempt's RoleBinding that lists what its executors may use, or nil.
func (in *Input) podDeclarationsBinding() *metav1.PartialObjectMetadata {
	for _, object := range in.Dependents {
		isDeclarations := object.Kind == gvk.RoleBinding.Kind && rbac.IsDeclarationsBinding(object.Name)
		if isDeclarations && in.Record().IsAttemptLive(ownership.Attempt(object)) {
			return object
		}
	}
	return nil
}

// outdatedExecutorTemplate returns the driver's ConfigMap if the running job has accepted an edit since the ConfigMap
// was written, or nil.
func (in *Input) outdatedExecutorTemplate() *metav1.PartialObjectMetadata {
	record, planned := in.Record(), in.Plan.Objects.ConfigMap
	if !record.IsStartingOrRunning() || planned.Annotations[commonv1.AnnotationFingerprint] != record.Fingerprint {
		return nil
	}
	cached := in.Dependent(planned)
	if cached == nil {
		return nil
	}
	if written := cached.Annotations[commonv1.AnnotationFingerprint]; written == "" || written == record.Fingerprint {
		return nil
	}
	return cached
}
