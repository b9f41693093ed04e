package sparkjob

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/status/reasons"
)

// ensureServiceAccount creates or updates the job's generated ServiceAccount. It returns a diagnose.Error while the
// driver should wait for other controllers to complete the ServiceAccount.
func (r *reconciliation) ensureServiceAccount(
	ctx context.Context,
	writer *framework.Writer,
	objects *resources.Objects,
) error {
	in := &r.input
	wanted := objects.ServiceAccount.DeepCopy()
	if err := r.client.InheritPullSecrets(ctx, wanted); err != nil {
		return err
	}
	decision.SetServiceAccountFingerprint(wanted)
	if in.IsServiceAccountReady(wanted) {
		return nil
	}

	stored, err := r.writeServiceAccount(ctx, writer, wanted)
	if err != nil || in.Record().IsStartingOrRunning() {
		return err
	}
	waited := min(in.AttemptAge(), in.Now.Sub(stored.CreationTimestamp.Time))
	return r.checkServiceAccountComplete(ctx, stored, objects.Pod, waited)
}

// writeServiceAccount creates or updates a ServiceAccount, and returns the stored object.
func (r *reconciliation) writeServiceAccount(
	ctx context.Context, writer *framework.Writer, wanted *corev1.ServiceAccount,
) (*corev1.ServiceAccount, error) {
	created := wanted.DeepCopy()
	createErr := writer.Create(ctx, created)
	if !apierrors.IsAlreadyExists(createErr) {
		return created, createErr
	}

	stored := &corev1.ServiceAccount{}
	switch err := r.client.Live.Get(ctx, client.ObjectKeyFromObject(wanted), stored); {
	case apierrors.IsNotFound(err):
		return nil, createErr
	case err != nil:
		return nil, fmt.Errorf("reading the ServiceAccount %s: %w", wanted.Name, err)
	case !r.input.MayUseServiceAccount(stored, wanted):
		return nil, createErr
	case objectmeta.HasSameFingerprint(stored, wanted):
		return stored, nil
	}

	updated := decision.UpdateServiceAccount(stored, wanted)
	if err := writer.PatchIfUnchanged(ctx, stored, updated); err != nil {
		return nil, fmt.Errorf("updating the ServiceAccount %s: %w", wanted.Name, err)
	}
	return updated, nil
}

// checkServiceAccountComplete returns a diagnose.Error while the driver would miss an image pull secret or a cloud
// identity that is on its way.
func (r *reconciliation) checkServiceAccountComplete(
	ctx context.Context, serviceAccount *corev1.ServiceAccount, driver *corev1.Pod, waited time.Duration,
) error {
	defaultServiceAccount, err := r.client.DefaultServiceAccount(ctx, serviceAccount.Namespace)
	if err != nil {
		return err
	}
	waitFor := func(missing string) error {
		return &diagnose.ClassifiedError{
			Reason:  reasons.ServiceAccountPending,
			Problem: "the ServiceAccount " + serviceAccount.Name + " has no " + missing + " yet",
			Remedy:  "waiting for the cluster to add it",
		}
	}
	if waited < decision.PullSecretTimeout && rbac.LacksOwnPullSecret(serviceAccount, defaultServiceAccount) {
		return waitFor("pull secret")
	}

	identity := rbac.CloudIdentity(serviceAccount, driver.Labels)
	if identity == "" || waited >= decision.CloudIdentityTimeout {
		return nil
	}
	// If the dry run is rejected, so is the real request, which then reports why.
	admitted := driver.DeepCopy()
	isAdmitted := r.client.DryRunCreate(ctx, admitted) == nil
	if isAdmitted && !rbac.HasCloudIdentity(admitted, identity) {
		return waitFor("cloud identity")
	}
	return nil
}

// withInjectedDeclared adds what webhooks inject into executors to the RoleBinding that lists what the job's executors
// may use. It returns any other object unchanged.
func (r *reconciliation) withInjectedDeclared(
	ctx context.Context,
	object resources.Object,
	objects *resources.Objects,
) client.Object {
	binding, isBinding := object.(*rbacv1.RoleBinding)
	if !isBinding || !rbac.IsDeclarationsBinding(binding.Name) || objects.Executor == nil {
		return object
	}
	binding = binding.DeepCopy()
	rbac.Declare(binding, objects.ServiceAccount.Name, rbac.Undeclared(binding, r.injectedIntoExecutors(ctx, objects)))
	return binding
}

// injectedIntoExecutors returns what webhooks add to the job's executors. In a burst of similar jobs to which nothing
// is added, only the first job makes a dry run. If that answer is wrong for a job, declareInjected corrects it later.
func (r *reconciliation) injectedIntoExecutors(ctx context.Context, objects *resources.Objects) []string {
	executor, attempt := objects.Executor, r.input.Attempt()
	withoutJobIDs := strings.NewReplacer(attempt.AppID(), "", attempt.ID(), "", r.input.Job.Name, "")
	metadata := fmt.Sprint(executor.Labels, executor.Annotations, objects.ServiceAccount.Annotations)

	isOwnDryRun := false
	similar, _ := r.dryRunsByMetadata.Get(executor.Namespace+"/"+withoutJobIDs.Replace(metadata),
		func() (framework.PodDryRun, error) {
			isOwnDryRun = true
			return r.client.DryRunPod(ctx, executor), nil
		})
	if isOwnDryRun || len(similar.Injected) == 0 && similar.Err == nil {
		return similar.Injected
	}
	return r.client.DryRunPod(ctx, executor).Injected
}

// declareInjected adds what this reconciliation's dry run of an executor has shown to the job's declarations.
func (r *reconciliation) declareInjected(
	ctx context.Context,
	writer *framework.Writer,
	maintenance *decision.Maintenance,
) error {
	cached := maintenance.PodDeclarationsBinding
	if cached == nil || len(rbac.Undeclared(cached, r.injected)) == 0 {
		return nil
	}
	stored := &rbacv1.RoleBinding{}
	if err := r.client.Live.Get(ctx, client.ObjectKeyFromObject(cached), stored); err != nil || stored.UID != cached.UID {
		return client.IgnoreNotFound(err)
	}
	undeclared := rbac.Undeclared(stored, r.injected)
	if len(undeclared) == 0 {
		return nil
	}

	updated := stored.DeepCopy()
	rbac.Declare(updated, maintenance.Driver.Spec.ServiceAccountName, undeclared)
	if err := writer.PatchIfUnchanged(ctx, stored, updated); err != nil {
		return fmt.Errorf("declaring what webhooks add to the executors: %w", err)
	}
	return nil
}
