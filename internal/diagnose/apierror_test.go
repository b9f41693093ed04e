package diagnose

import (
	"errors"
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"stoker.dev/stoker/internal/status/reasons"
)

func TestReasonOfEachAPIError(t *testing.T) {
	pods := schema.GroupResource{Resource: "pods"}
	forbidden := func(text string) error { return apierrors.NewForbidden(pods, "a", errors.New(text)) }
	invalid := func(causes ...*field.Error) error {
		return apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "a", causes)
	}
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"already classified": {fmt.Errorf("a: %w", &ClassifiedError{Reason: reasons.Queued}), reasons.Queued},
		"a missing CRD":      {&meta.NoKindMatchError{}, reasons.MissingReference},
		"a network error":    {errors.New("connection refused"), reasons.APIUnavailable},
		"a busy webhook": {
			apierrors.NewTooManyRequests(`webhook "a" denied the request`, 1), reasons.APIUnavailable,
		},
		"a webhook's denial":    {forbidden(`webhook "a" denied the request`), reasons.AdmissionDenied},
		"a name in use":         {apierrors.NewAlreadyExists(pods, "a"), reasons.NameTaken},
		"an invalid field":      {invalid(field.Required(field.NewPath("spec"), "")), reasons.InvalidSpec},
		"invalid with no field": {invalid(), reasons.AdmissionDenied},
		"a new owner kind": {
			forbidden("cannot set blockOwnerDeletion: cannot find RESTMapping"), reasons.APIUnavailable,
		},
		"a full quota":             {forbidden("exceeded quota: team"), reasons.QuotaExceeded},
		"a limit that is required": {forbidden("failed quota: team: must specify limits.cpu"), reasons.AdmissionDenied},
		"a missing ServiceAccount": {forbidden("error looking up service account a/b"), reasons.MissingReference},
		"an RBAC denial":           {forbidden(`User "a" cannot patch resource "pods"`), reasons.OperatorDenied},
		"Pod Security":             {forbidden("violates PodSecurity"), reasons.AdmissionDenied},
	} {
		if got, _ := ClassifyAPIError(c.err); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestReplicaFailureReason(t *testing.T) {
	for message, want := range map[string]string{
		`pods "a" is forbidden: exceeded quota: team`:                          reasons.QuotaExceeded,
		`pods "a" is forbidden: failed quota: team: must specify limits.cpu`:   reasons.AdmissionDenied,
		`pods "a" is forbidden: insufficient quota to match these scopes`:      reasons.QuotaExceeded,
		`pods "a" is forbidden: error looking up service account quota/absent`: reasons.MissingReference,
		`pods "a" is forbidden: violates PodSecurity`:                          reasons.AdmissionDenied,
	} {
		if got := ReplicaFailureReason(message); got != want {
			t.Errorf("%s: got %s, want %s", message, got, want)
		}
	}
}

func TestQuotaDetailsAreFoundInALog(t *testing.T) {
	const excerpt = "exceeded quota: team, requested: cpu=2, used: cpu=7, limited: cpu=8"
	const log = `Failure executing: POST at: https://k/api/v1/namespaces/a/pods. Message: pods "b" is forbidden: ` +
		excerpt + ". Received status: 403"
	if got := QuotaName(log); got != "team" {
		t.Errorf("got the name %q, want team", got)
	}
	if got := new(Classifier).FindPodRefusal(log); got != (Problem{Reason: reasons.QuotaExceeded, Message: excerpt}) {
		t.Errorf("got %+v, want %q", got, excerpt)
	}
}
