package spark

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// budget returns what keeps a drain from evicting the driver, if the job asks for that.
func (b *builder) budget() *policyv1.PodDisruptionBudget {
	if b.job.BudgetField == "" {
		return nil
	}
	budget := &policyv1.PodDisruptionBudget{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"},
		ObjectMeta: b.objectMeta(b.job.DriverPodName()),
		Spec: policyv1.PodDisruptionBudgetSpec{
			// The one form that works for a pod whose owner has no scale.
			MinAvailable: new(intstr.FromInt32(1)),
			Selector:     &metav1.LabelSelector{MatchLabels: map[string]string{LabelAppID: b.names.appID, LabelRole: string(Driver)}},
		},
	}
	budget.Labels = merged(b.roleLabels(Driver), budget.Labels)
	return budget
}
