package decision

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/stateful"
	"stoker.dev/stoker/internal/status/reasons"
)

// How long a driver waits for other controllers to complete its generated ServiceAccount. A pod never gets later what
// its ServiceAccount lacked when the pod was created.
const (
	// PullSecretTimeout is for the image pull secret that OpenShift adds.
	PullSecretTimeout = 30 * time.Second
	// CloudIdentityTimeout is for the webhook of a cloud identity, whose cache may not have the ServiceAccount yet.
	CloudIdentityTimeout = 5 * time.Second
)

// SetServiceAccountFingerprint records on a generated ServiceAccount a digest of the fields that Stoker sets.
func SetServiceAccountFingerprint(wanted *corev1.ServiceAccount) {
	objectmeta.SetFingerprint(wanted, fingerprint.OfValue(corev1.ServiceAccount{
		ObjectMeta:       metav1.ObjectMeta{Annotations: wanted.Annotations, OwnerReferences: wanted.OwnerReferences},
		ImagePullSecrets: wanted.ImagePullSecrets,
	}))
}

// AttemptAge returns how long ago the newest stored attempt began.
func (in *Input) AttemptAge() time.Duration {
	return in.Now.Sub(in.Record().LatestAttempt().StartTime.Time)
}

// IsServiceAccountReady reports whether the cache shows the wanted ServiceAccount, and the driver has no reason to wait
// for other controllers to add to it.
func (in *Input) IsServiceAccountReady(wanted *corev1.ServiceAccount) bool {
	record := in.Record()
	isPastWaiting := in.AttemptAge() > PullSecretTimeout || record.IsStartingOrRunning()
	return isPastWaiting && record.Reason != reasons.ServiceAccountPending && stateful.IsUpToDate(in.Dependents, wanted)
}

// MayUseServiceAccount reports whether an existing ServiceAccount of the wanted name is the job's, or is one that jobs
// share.
func (in *Input) MayUseServiceAccount(stored, wanted *corev1.ServiceAccount) bool {
	isShared := wanted.Labels[commonv1.LabelSharedServiceAccount] != "" &&
		stored.Labels[commonv1.LabelSharedServiceAccount] != ""
	isOwn := in.belongsToJob(stored) &&
		(lastsAcrossAttempts(stored) || ownership.Attempt(stored) == ownership.Attempt(wanted))
	return (isShared || isOwn) && stored.DeletionTimestamp == nil
}

// UpdateServiceAccount returns a stored ServiceAccount with the wanted fields, and with all that other controllers have
// added to it.
func UpdateServiceAccount(stored, wanted *corev1.ServiceAccount) *corev1.ServiceAccount {
	wanted = wanted.DeepCopy()
	objectmeta.PrepareUpdate(wanted, stored)

	updated := stored.DeepCopy()
	updated.Annotations = wanted.Annotations
	if len(wanted.OwnerReferences) > 0 {
		updated.OwnerReferences = wanted.OwnerReferences
	}
	for _, secret := range wanted.ImagePullSecrets {
		if !slices.Contains(updated.ImagePullSecrets, secret) {
			updated.ImagePullSecrets = append(updated.ImagePullSecrets, secret)
		}
	}
	return updated
}

// lastsAcrossAttempts is false for a ServiceAccount that release 0.1.0 created for one attempt. Such a ServiceAccount
// does not record which of its annotations are the job's.
func lastsAcrossAttempts(serviceAccount metav1.Object) bool {
	return serviceAccount.GetAnnotations()[commonv1.AnnotationFingerprint] != ""
}

// isServiceAccountObsolete reports whether the job has no more use for a generated ServiceAccount of its own.
func (in *Input) isServiceAccountObsolete(serviceAccount *metav1.PartialObjectMetadata) bool {
	record, planned := in.Record(), in.Plan.Objects
	// A driver that has been told to stop still needs its ServiceAccount, to delete its executors.
	isInUse := slices.ContainsFunc(in.Pods, func(pod *corev1.Pod) bool {
		return in.owns(pod) && pod.Spec.ServiceAccountName == serviceAccount.Name
	})
	switch {
	case isInUse:
		return false
	case !lastsAcrossAttempts(serviceAccount):
		return record.IsAttemptObsolete(ownership.Attempt(serviceAccount))
	case record.IsFinished():
		return record.IsAttemptObsolete(record.LatestAttempt().Number)
	case planned == nil || record.IsStartingOrRunning():
		return false
	}
	return planned.ServiceAccount == nil || planned.ServiceAccount.Name != serviceAccount.Name
}
