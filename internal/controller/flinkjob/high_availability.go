package flinkjob

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/hadata"
	"stoker.dev/stoker/internal/flink/lifecycle"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/zookeeper"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/rbac"
)

// observeHAData reads a FlinkDeployment's HA data. A ZooKeeper that does not respond is a fact, and not an error.
func (r *reconciliation) observeHAData(ctx context.Context, live *lifecycle.LiveFacts) error {
	if location, clusterID := r.job.ZooKeeperLocation(); location != nil {
		timeout := r.job.Desired.Options.Install.RequestTimeout
		r.cluster.zooKeeper = &zookeeper.Cluster{ZooKeeper: location, ID: clusterID, Timeout: timeout}
		live.ZooKeeper = location.String()

		var err error
		r.resource.YieldWorkerWhile(func() { live.HAData, err = r.cluster.zooKeeper.Read(ctx) })
		if err != nil {
			live.ZooKeeperError = err.Error()
		}
		return nil
	}

	var list corev1.ConfigMapList
	selector := client.MatchingLabels(hadata.ConfigMapLabels(r.job.Name))
	if err := r.kind.Live.List(ctx, &list, client.InNamespace(r.job.Object.Namespace), selector); err != nil {
		return fmt.Errorf("listing the HA data: %w", err)
	}
	for _, configMap := range list.Items {
		if entry, isHAData := hadata.FromConfigMap(r.job.Name, &configMap); isHAData {
			live.HAData = append(live.HAData, entry)
			r.cluster.haConfigMaps = append(r.cluster.haConfigMaps, configMap)
		}
	}
	return nil
}

// deleteHAData deletes the obsolete HA data. It requeues the job, because no watch reports changes to that data.
func (r *reconciliation) deleteHAData(ctx context.Context, writer *framework.Writer) (err error) {
	obsolete := r.outcome.Actions.DeleteHAData
	if len(obsolete) == 0 {
		return nil
	}
	if r.cluster.zooKeeper != nil {
		r.resource.YieldWorkerWhile(func() { err = r.cluster.zooKeeper.Remove(ctx, obsolete) })
		if err != nil {
			return fmt.Errorf("removing the HA data from ZooKeeper: %w", err)
		}
	}
	for _, configMap := range r.cluster.haConfigMaps {
		if slices.Contains(obsolete, configMap.Name) {
			err = errors.Join(err, writer.Delete(ctx, &configMap))
		}
	}
	r.requeueNow()
	return err
}

// reviewDefaultHA asks whether the ServiceAccounts of the next start may use the Kubernetes HA that Stoker would turn
// on. A review that fails is an error, so that no job loses its HA to a brief outage of the API server.
func (r *reconciliation) reviewDefaultHA(ctx context.Context, live *lifecycle.LiveFacts) error {
	live.DefaultHADenials = map[string]string{}
	for _, plan := range []*flinkplan.Plan{r.job.Effective(), r.job.LastStable} {
		if plan == nil || !plan.HAByDefault || r.job.IsDeleted() {
			continue
		}
		denial, err := r.defaultHADenial(ctx, plan)
		if err != nil {
			return fmt.Errorf("checking whether the ServiceAccount may use Kubernetes HA: %w", err)
		}
		live.DefaultHADenials[plan.Fingerprint] = denial
	}
	return nil
}

// defaultHADenial says why the ServiceAccounts of a spec cannot be relied on for HA, or returns "" if they can.
func (r *reconciliation) defaultHADenial(ctx context.Context, plan *flinkplan.Plan) (string, error) {
	const unchecked = "high availability (HA) is off, because this install may not check the permissions of a named " +
		"ServiceAccount; set high-availability.type to kubernetes, and high-availability.storageDir"
	if plan.HAServiceAccounts != (resources.HAServiceAccounts{}) && !r.kind.Config.Preflight {
		return unchecked, nil
	}

	namespace := r.job.Object.Namespace
	denial, err := plan.HAServiceAccounts.MissingPermissionsMessage(
		namespace,
		func(serviceAccount string, needs []rbac.Need) ([]rbac.Need, error) {
			purpose := fmt.Sprint("HA/", len(needs))
			return r.kind.MissingPermissions(ctx, namespace, serviceAccount, purpose, func() []rbac.Need { return needs })
		},
	)
	if apierrors.IsForbidden(err) {
		return unchecked, nil
	}
	if denial != "" {
		denial += ", and change spec.restartNonce"
	}
	return denial, err
}

// blockReplay changes the cluster's ConfigMap so that a replacement JobManager cannot start the job.
func (r *reconciliation) blockReplay(ctx context.Context, writer *framework.Writer) error {
	configMap := &corev1.ConfigMap{}
	// Without the ConfigMap, no JobManager starts at all.
	if err := r.kind.Live.Get(ctx, r.keyOf(resources.ConfigMapName(r.job.Name)), configMap); err != nil {
		return client.IgnoreNotFound(err)
	}

	r.cluster.RestoreOwner(r.job, configMap)
	// The previous operator makes the JobManagers' Deployment the owner.
	hasOwnerInCluster := slices.ContainsFunc(r.cluster.owned, func(owner client.Object) bool {
		return ownership.IsOwnedBy(configMap, owner.GetUID())
	})
	if !hasOwnerInCluster && !ownership.IsOfAttempt(configMap, r.job.Object, r.job.AttemptNumber()) {
		return fmt.Errorf("the ConfigMap %s does not belong to the cluster, "+
			"so Stoker cannot keep a replacement JobManager from replaying the job", configMap.Name)
	}

	blocked := configMap.DeepCopy()
	blocked.Data = resources.BlockReplay(configMap.Data, r.outcome.Deployed.Mode == v1beta1.ModeStandalone)
	if maps.Equal(blocked.Data, configMap.Data) {
		return nil
	}
	if err := writer.PatchIfUnchanged(ctx, configMap, blocked); err != nil {
		return fmt.Errorf("keeping a replacement JobManager from replaying the job: %w", err)
	}
	return nil
}
