package lifecycle

import (
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Launched returns the record of a job whose driver pod has just been created.
func Launched(policy Policy, record Record, driver types.UID, now time.Time) Record {
	s := &step{Record: record.clone(), policy: policy, now: now}
	s.adopt(driver)
	return s.Record
}

// NotLaunched returns the record of a job whose objects the API server did not all take.
// What can mend the error decides: an edit, a retry under the restart policy, or waiting.
func NotLaunched(policy Policy, record Record, err error, now time.Time) Record {
	s := &step{Record: record.clone(), policy: policy, now: now}
	switch reason, remedy := Classify(err); reason {
	case ReasonInvalidSpec:
		s.rejectSpec(err.Error() + "; " + remedy)
	case ReasonAdmissionDenied, ReasonSubmissionFailed:
		s.refuse(reason, err.Error()+"; "+remedy)
	case ReasonAPIUnavailable, ReasonSubmitterUnavailable:
		// The text of such errors varies from try to try, and each change would be a write. The log has it.
		s.enter(commonv1.PhaseLaunching, reason, remedy)
	default:
		s.enter(commonv1.PhaseLaunching, reason, err.Error()+"; "+remedy)
	}
	s.cleanUp()
	return s.Record
}

// Refusal is an error of a launch whose meaning is already known.
type Refusal struct{ Reason, Problem, Remedy string }

func (r *Refusal) Error() string { return r.Problem }

// Classify says what a refused create means. It goes by the text where it must: the API server answers Forbidden for several unrelated things.
func Classify(err error) (reason, remedy string) {
	text := err.Error()
	says := func(phrase string) bool { return strings.Contains(text, phrase) }
	if refusal, isOwn := errors.AsType[*Refusal](err); isOwn {
		return refusal.Reason, refusal.Remedy
	}
	switch {
	case meta.IsNoMatchError(err):
		return ReasonMissingReference, "waiting for that kind's CRD to be installed"
	case says("denied the request"), says("denied request"):
		return ReasonAdmissionDenied, "change the job so that the cluster's policy admits it"
	case apierrors.IsAlreadyExists(err):
		return ReasonNameTaken, "waiting for that object, which is not this attempt's, to go"
	case apierrors.IsInvalid(err) && namesFields(err), apierrors.IsRequestEntityTooLargeError(err):
		return ReasonInvalidSpec, "correct the field of the job that this comes from"
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err):
		return ReasonAdmissionDenied, "change the job so that the cluster admits it"
	// For some seconds after a CRD is installed, the check of owner references has no mapping for its kind.
	case !apierrors.IsForbidden(err), apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause), says("cannot find RESTMapping"):
		return ReasonAPIUnavailable, "the API server did not take the job's objects; trying again"
	case says("exceeded quota"), says("status unknown for quota"):
		return ReasonQuotaExceeded, "waiting for room in the quota"
	case says("error looking up service account"), says("no PriorityClass with name"), says("RuntimeClass") && says("not found"):
		return ReasonMissingReference, "waiting for it to be created"
	case says("cannot create resource"), says("cannot set blockOwnerDeletion"), says("cannot set an ownerRef"), says("attempting to grant RBAC"):
		return ReasonOperatorDenied, "waiting for the operator to be given that permission"
	}
	return ReasonAdmissionDenied, "change the job so that the cluster's policy admits it"
}

func namesFields(err error) bool {
	var status apierrors.APIStatus
	if !errors.As(err, &status) || status.Status().Details == nil {
		return false
	}
	for _, cause := range status.Status().Details.Causes {
		if cause.Field != "" {
			return true
		}
	}
	return false
}
