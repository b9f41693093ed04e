package flinkjob

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/lifecycle"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/upgradecheck"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// observeUpgrade reads the resource's pull pods, and finds out whether the pods of a new spec would be admitted.
func (r *reconciliation) observeUpgrade(ctx context.Context, live *lifecycle.LiveFacts) error {
	object, facts := r.resource.Object, &live.UpgradeCheck
	if state := r.job.Status.Lifecycle; state != nil && state.PullTime != nil {
		pods, err := r.listLivePods(ctx, upgradecheck.PullPodLabels(object))
		if err != nil {
			return err
		}
		*facts = upgradecheck.ClassifyPullPods(object, pods)
	}
	if !r.job.NeedsUpgradeCheck() {
		return nil
	}

	settings, err := r.kind.SettingsFor(ctx, object.Namespace)
	if err != nil {
		return err
	}
	upgrade := &upgradecheck.Upgrade{
		Resource: object,
		Deployed: r.job.Deployed().Build(settings, object, resources.Start{}),
		Next:     r.job.Desired.Build(settings, object, resources.Start{}),
	}
	facts.Refusal = r.findRefusal(ctx, upgrade)
	if facts.Refusal != "" || len(facts.Pods) > 0 || !upgrade.HasNewImages() {
		return nil
	}

	clusterPods, err := r.listLivePods(ctx, map[string]string{"app": object.Name})
	if err != nil {
		return err
	}
	facts.MissingPods = upgrade.PullPods(clusterPods)
	if err := r.kind.DryRunCreate(ctx, facts.MissingPods[0].DeepCopy()); err != nil {
		if reason, _ := diagnose.ClassifyAPIError(err); reason != reasons.APIUnavailable {
			facts.MissingPods, facts.PullPodRefusal = nil, err.Error()
		}
	}
	return nil
}

// findRefusal returns why the API server would refuse a pod of the new spec, or "". A refusal that also applies to the
// deployed spec does not count, because a policy may refuse from the operator what it admits from the ReplicaSet
// controller or from a JobManager.
func (r *reconciliation) findRefusal(ctx context.Context, upgrade *upgradecheck.Upgrade) string {
	for _, component := range upgrade.Components() {
		err := r.kind.DryRunCreate(ctx, upgradecheck.SamplePod(upgrade.Next, component))
		if upgradecheck.IsRefusal(err) &&
			!upgradecheck.IsRefusal(r.kind.DryRunCreate(ctx, upgradecheck.SamplePod(upgrade.Deployed, component))) {
			return "the cluster would refuse a pod of the new spec: " + messages.Quote(err.Error(), r.job.Desired.Confidential)
		}
	}
	return ""
}

func (r *reconciliation) listLivePods(ctx context.Context, labels client.MatchingLabels) ([]corev1.Pod, error) {
	var pods corev1.PodList
	if err := r.kind.Live.List(ctx, &pods, client.InNamespace(r.resource.Object.Namespace), labels); err != nil {
		return nil, fmt.Errorf("listing the pods for the check of an upgrade: %w", err)
	}
	return pods.Items, nil
}

// updatePullPods stops creating pods at the first error, as when a quota is full. The pods so far check the image.
func (r *reconciliation) updatePullPods(ctx context.Context, writer *framework.Writer) (err error) {
	for _, pod := range r.outcome.Actions.DeletePullPods {
		err = errors.Join(err, writer.Delete(ctx, pod))
	}
	for _, pod := range r.outcome.Actions.CreatePullPods {
		if createErr := writer.Create(ctx, pod); client.IgnoreAlreadyExists(createErr) != nil {
			return errors.Join(err, fmt.Errorf("creating a pod that pulls the new image: %w", createErr))
		}
	}
	return err
}
