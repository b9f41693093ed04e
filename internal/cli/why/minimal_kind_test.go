package why_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/cli/why"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// minimalBehavior has none of the optional abilities of package kinds.
type minimalBehavior struct {
	// The embedded interface is nil. It stands in for the required methods that the commands do not call.
	kinds.Behavior
}

func (minimalBehavior) Render(*kinds.Settings, *kinds.Object, kinds.Resolver) kinds.Rendering {
	return kinds.Rendering{}
}

func (minimalBehavior) Summarize(object *kinds.Object) kinds.ResourceSummary {
	return kinds.SummarizeConditions(object)
}

func TestKindWithOnlyTheRequiredMethodsIsShownAndDiagnosed(t *testing.T) {
	kind := &kinds.Descriptor{
		Type:     &kinds.Type{GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}},
		API:      &kinds.API{Name: "example"},
		Behavior: minimalBehavior{},
	}
	facts := factsOf(kind, nil, statusWith("Stalled", "Unschedulable", "Insufficient cpu"))

	h.Expect(t, "the state", facts.State, kinds.StateStalled)
	h.Expect(t, "the kind is listed", kind.IsJob(), true)
	h.Expect(t, "CanFinish", facts.CanFinish(), false)
	h.ExpectPhrases(t, fmt.Sprint(facts.Summary(facts.Now)), "Status Insufficient cpu")
	h.ExpectPhrases(t, diagnosisText(why.Explain(facts)), "A pod fits on no node, for lack of cpu.")

	_, err := facts.SuspendPatch(true)
	h.ExpectPhrases(t, fmt.Sprint(err), "a Widget has no field that suspends it")

	unreconciled := factsOf(kind, nil, "")
	unreconciled.Installation = &why.Installation{HasStokerCRD: true, IsKnown: true}
	h.Expect(t, "the cause without an operator", why.Explain(unreconciled).Cause, why.OperatorDown)
}
