package stateful

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/resources"
)

// finishedPlan returns the finished plan for one StatefulSet.
func finishedPlan(name, serviceAccount, fingerprint string) *Plan {
	set := &appsv1.StatefulSet{TypeMeta: metav1.TypeMeta{Kind: "StatefulSet"}, ObjectMeta: metav1.ObjectMeta{Name: name}}
	set.Spec.Template.Spec.ServiceAccountName = serviceAccount
	plan := &Plan{Objects: []resources.Object{set}, Fingerprint: fingerprint}
	plan.Identity.ServiceAccounts = rbac.DefaultServiceAccounts()
	plan.Identity.Generate = true
	plan.Identity.ServiceAccountName = "generated"
	plan.Complete(&resources.Job{Namespace: "jobs", Labels: map[string]string{"owner": "cluster"}})
	return plan
}

func objectNames[T metav1.Object](objects []T) string {
	var names []string
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	return strings.Join(names, " ")
}

func TestFinishedPlanHasItsObjects(t *testing.T) {
	for name, c := range map[string]struct{ setName, serviceAccount, want string }{
		"a ServiceAccount is generated": {"workers", "", "generated workers"},
		"the pod names its own":         {"workers", "own", "workers"},
		"the name is too long":          {strings.Repeat("a", maxStatefulSetNameLength+1), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := objectNames(finishedPlan(c.setName, c.serviceAccount, "v1").Objects); got != c.want {
				t.Errorf("got the objects %q, want %q", got, c.want)
			}
		})
	}
}

func TestDiffWithExistingObjects(t *testing.T) {
	var existing []*metav1.PartialObjectMetadata
	for _, object := range finishedPlan("workers", "", "v1").Objects {
		existing = append(existing, &metav1.PartialObjectMetadata{
			TypeMeta:   metav1.TypeMeta{Kind: object.GetObjectKind().GroupVersionKind().Kind},
			ObjectMeta: metav1.ObjectMeta{Name: object.GetName(), Annotations: object.GetAnnotations()},
		})
	}
	suspended := finishedPlan("workers", "", "v1")
	suspended.Suspend = true

	for name, c := range map[string]struct {
		plan                  *Plan
		wantApply, wantDelete string
	}{
		"unchanged":                {finishedPlan("workers", "", "v1"), "", ""},
		"edited":                   {finishedPlan("workers", "", "v2"), "workers", ""},
		"an object is not desired": {finishedPlan("workers", "own", "v2"), "workers", "generated"},
		"suspended":                {suspended, "", "generated workers"},
	} {
		t.Run(name, func(t *testing.T) {
			toApply, toDelete := c.plan.Diff(existing)
			if objectNames(toApply) != c.wantApply || objectNames(toDelete) != c.wantDelete {
				t.Errorf("got %q to apply and %q to delete, want %q and %q",
					objectNames(toApply), objectNames(toDelete), c.wantApply, c.wantDelete)
			}
		})
	}
}

func TestAutoscaledReplicasAreKeptUnlessZero(t *testing.T) {
	for existing, want := range map[int32]int32{5: 5, 0: 2} {
		desired := &appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{Replicas: new(int32(2))}}
		KeepAutoscaledReplicas(desired, &appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{Replicas: &existing}})
		if got := *desired.Spec.Replicas; got != want {
			t.Errorf("with %d existing replicas, got %d, want %d", existing, got, want)
		}
	}
}
