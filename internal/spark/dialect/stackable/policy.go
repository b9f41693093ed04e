package stackable

import (
	"cmp"

	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

// inheritedFields returns the lifecycle fields that the application's templates set.
func (a *application) inheritedFields() v1alpha1.Inherited {
	_, inherited := a.appliedTemplates()
	return ptr.Deref(inherited, v1alpha1.Inherited{})
}

// CommonSpec implements dialect.Resource. Each field of the application wins over the same field of its templates.
func (a *application) CommonSpec() *commonv1.JobSpec {
	if !a.hasLifecycleFields {
		return nil
	}

	own := a.spec.JobSpec
	inherited := a.inheritedFields().JobSpec
	ownCleanup := ptr.Deref(own.Cleanup, commonv1.Cleanup{})
	inheritedCleanup := ptr.Deref(inherited.Cleanup, commonv1.Cleanup{})
	return &commonv1.JobSpec{
		Cleanup: &commonv1.Cleanup{
			AfterSucceeded: cmp.Or(ownCleanup.AfterSucceeded, inheritedCleanup.AfterSucceeded),
			AfterFailed:    cmp.Or(ownCleanup.AfterFailed, inheritedCleanup.AfterFailed),
		},
		FailurePolicy:             cmp.Or(own.FailurePolicy, inherited.FailurePolicy),
		StartDeadlineSeconds:      cmp.Or(own.StartDeadlineSeconds, inherited.StartDeadlineSeconds),
		ActiveDeadlineSeconds:     cmp.Or(own.ActiveDeadlineSeconds, inherited.ActiveDeadlineSeconds),
		SidecarGracePeriodSeconds: cmp.Or(own.SidecarGracePeriodSeconds, inherited.SidecarGracePeriodSeconds),
	}
}

// Policy implements dialect.Resource.
func (a *application) Policy() lifecycle.Policy {
	retryCount := cmp.Or(a.spec.Job.Config.RetryOnFailureCount, a.inheritedFields().RetryOnFailureCount)
	retry := lifecycle.RetryPolicy{MaxRetries: ptr.Deref(retryCount, 0), Interval: dialect.RetryInterval}

	hashedSpec := a.spec
	hashedSpec.JobSpec = commonv1.JobSpec{}
	return lifecycle.Policy{
		Fingerprint:             a.fingerprint(),
		EmptyObjectsFingerprint: fingerprint.OfEmptyObjects(&hashedSpec),
		DefersSpecChanges:       dialect.DefersSpecChanges(a.object),
		RestartAfterDisruption:  retry.MaxRetries > 0,
		OnFailure:               retry,
		OnSubmissionFailure:     retry,
		// The previous operator's spark-submit Job may still exist, and may start another driver by itself.
		NoRetryAfterTakeover: true,
		DriverFields:         roleFields("spec.driver"),
		ExecutorFields:       roleFields("spec.executor"),
	}
}

// roleFields returns the fields of a role. Its memory limit covers both the heap and the overhead.
func roleFields(roleField string) lifecycle.RoleFields {
	field := roleField + ".config.resources.memory.limit"
	return lifecycle.RoleFields{
		Heap:            field,
		Overhead:        field,
		CPULimit:        roleField + ".config.resources.cpu.max",
		SecurityContext: roleField + ".podOverrides",
	}
}

// fingerprint hashes the application's own spec without its lifecycle fields, and the names of its templates. The
// content of the templates is left out, so that editing a template reruns no job.
func (a *application) fingerprint() string {
	if !a.isDecoded {
		return fingerprint.OfJSON(a.object.Spec)
	}

	type hashedSpec struct {
		v1alpha1.SparkApplicationSpec `json:",inline"`

		Templates []string `json:"templates"`
	}
	hashed := hashedSpec{SparkApplicationSpec: a.spec}
	hashed.JobSpec = commonv1.JobSpec{}
	hashed.Job.Config.RetryOnFailureCount = nil
	for _, template := range a.templates {
		hashed.Templates = append(hashed.Templates, template.name)
	}
	// Mark an invalid annotation, so that correcting the annotation changes the fingerprint.
	if len(a.decodeFindings.Errors()) > 0 {
		hashed.Templates = append(hashed.Templates, "?")
	}
	return fingerprint.OfValue(hashed)
}
