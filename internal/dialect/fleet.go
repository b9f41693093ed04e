package dialect

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// Fleet is one resource that stands for StatefulSets, as its dialect reads it.
type Fleet interface {
	// Plan translates the spec. Its objects have neither owner nor Stoker's labels.
	Plan() *fleet.Plan
	// Stored reads the status. It fails for a resource that is to be left alone.
	Stored() (commonv1.ServerStatus, error)
	Status(commonv1.ServerStatus, Moment) (json.RawMessage, error)
}

// PlanFleet is Plan for such a kind. With a nil library, what depends on other objects is not judged.
func (k *Kind) PlanFleet(settings *Settings, object *Object, resource Fleet, library Library) *fleet.Plan {
	if referrer, refers := resource.(Referrer); refers && library != nil {
		referrer.Resolve(library)
	}
	plan, marks := resource.Plan(), k.Meta(object, 0)
	delete(marks.Labels, commonv1.LabelAttempt)
	owner := &spark.Job{Name: object.Name, Namespace: object.Namespace, Labels: marks.Labels, Owner: metav1.GetControllerOf(&marks)}
	plan.Identity.Accounts, plan.Identity.OwnAccount = settings.Accounts, access.AccountName(k.AccountWord, object.Name)
	plan.Finish(owner)
	return plan
}

// FleetEvents returns what to announce once after has been stored in place of before.
func FleetEvents(before, after commonv1.ServerStatus) (events []Event) {
	for _, is := range after.Conditions {
		was := meta.FindStatusCondition(before.Conditions, is.Type)
		isNews := was == nil || was.Reason != is.Reason || is.Type == commonv1.ConditionSpecWarnings && was.Message != is.Message
		// Reconciling tells the same as a Ready that is false, and more.
		if isNews && (is.Type != commonv1.ConditionReady || is.Status == metav1.ConditionTrue || is.Reason == lifecycle.ReasonSuspended) {
			usual := []string{fleet.ReasonReady, fleet.ReasonRollingOut, fleet.ReasonNotReady, lifecycle.ReasonSuspended}
			events = append(events, Event{Warning: !slices.Contains(usual, is.Reason), Reason: is.Reason, Message: is.Message})
		}
	}
	return events
}
