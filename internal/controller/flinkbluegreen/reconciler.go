package flinkbluegreen

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/bluegreen"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// reconciler implements framework.Reconciler.
type reconciler struct {
	kind                   *flinkclient.Kind
	deployments, snapshots *framework.LiveClient
	// writeFailures holds, by key, the diagnose.Problem of each resource whose last actions were refused.
	writeFailures sync.Map
}

// reconciliation is one reconciliation of one FlinkBlueGreenDeployment.
type reconciliation struct {
	*reconciler
	flinkclient.SeriesUpdate
	resource *framework.Resource
	input    bluegreen.Input
	outcome  bluegreen.Outcome
}

// Observe implements framework.Reconciler.
func (r *reconciler) Observe(ctx context.Context, resource *framework.Resource) (framework.Reconciliation, error) {
	seriesUpdate, err := r.kind.Begin(ctx, resource)
	if err != nil {
		return nil, err
	}
	run := &reconciliation{
		reconciler:   r,
		resource:     resource,
		input:        r.decode(resource.Object),
		SeriesUpdate: seriesUpdate,
	}
	for _, color := range []v1beta1.Color{v1beta1.Blue, v1beta1.Green} {
		if err := run.observeColor(ctx, color); err != nil {
			return nil, err
		}
	}
	if err := run.observeSnapshot(ctx); err != nil {
		return nil, err
	}
	failure, _ := r.writeFailures.Load(resource.Key())
	run.input.WriteFailure, _ = failure.(diagnose.Problem)
	run.input.Now = r.kind.Config.Clock.Now()
	return run, nil
}

// Release implements framework.Releaser.
func (r *reconciler) Release(
	ctx context.Context, writer *framework.Writer, released framework.Released,
) (requeueAfter time.Duration, err error) {
	r.writeFailures.Delete(released.Key)
	// Stoker puts no finalizer on this kind, and the framework removes that of the previous operator.
	if released.Reason == framework.BeingDeleted {
		r.kind.UpdateSeries(ctx, released.Key)
		return 0, nil
	}
	return 0, r.kind.Release(ctx, writer, released)
}

// decode returns the input of a decision, without the facts.
func (r *reconciler) decode(object *kinds.Object) bluegreen.Input {
	readSpec := func(spec json.RawMessage) *flinkplan.BlueGreenPlan {
		plan := flinkplan.ReadBlueGreen(r.kind.Config.Settings, object, spec)
		plan.Labels = objectmeta.MergeMaps(plan.Labels, r.kind.Config.Scope.SelectorLabels(object))
		return plan
	}
	input := bluegreen.Input{
		Object:       object,
		Desired:      readSpec(object.Spec),
		Children:     map[v1beta1.Color]*bluegreen.Child{},
		StateRecords: map[v1beta1.Color]*staterecord.Record{},
	}
	// The CRD's schema admits no status that this would fail on.
	_ = json.Unmarshal(object.Status, &input.Status)
	if recorded := flinkplan.DecodeRecordedSpec(
		input.Status.LastReconciledSpec,
	); recorded != nil &&
		input.Desired.Invalid != "" {
		input.LastReconciled = readSpec(recorded)
	}
	return input
}

// observeColor reads the FlinkDeployment of a color, and its state record if that FlinkDeployment is gone or going.
func (r *reconciliation) observeColor(ctx context.Context, color v1beta1.Color) error {
	parent := r.resource.Object
	key := client.ObjectKey{Namespace: parent.Namespace, Name: color.DeploymentName(parent.Name)}
	child, err := r.deployments.GetLive(ctx, key)
	if err != nil {
		return err
	}
	if child != nil && ownership.IsOwnedBy(child, parent.UID) {
		r.input.Children[color] = bluegreen.DecodeChild(r.kind.Config.Settings, color, child)
	}
	// The state record of an existing FlinkDeployment belongs to that FlinkDeployment, whoever its owner is.
	if child != nil && child.DeletionTimestamp == nil {
		return nil
	}

	record, _, err := flinkclient.GetStateRecord(ctx, r.deployments.Live, flinkkinds.Deployment, key)
	if record != nil {
		r.input.StateRecords[color] = record
	}
	return err
}

// observeSnapshot reads the FlinkStateSnapshot that the switch waits for, if there is one.
func (r *reconciliation) observeSnapshot(ctx context.Context) error {
	name := r.input.Status.SavepointTriggerID
	if name == "" || r.input.Status.Lifecycle == nil {
		return nil
	}
	object, err := r.snapshots.GetLive(ctx, client.ObjectKey{Namespace: r.resource.Object.Namespace, Name: name})
	if object != nil {
		decoded, _ := flinkclient.DecodeSnapshot(object)
		r.input.Snapshot = &decoded.Status
	}
	return err
}

// Decide implements framework.Reconciliation.
func (r *reconciliation) Decide() { r.outcome = bluegreen.Decide(r.input) }

// Status implements framework.Reconciliation.
func (r *reconciliation) Status() (*framework.StatusUpdate, error) {
	update, err := framework.NewStatusUpdate(r.input.Status, r.outcome.Status)
	if update == nil {
		return nil, err
	}
	update.Events = r.outcome.Events
	update.OnStored = func(ctx context.Context) {
		before, after := r.input.Status.Lifecycle, r.outcome.Status.Lifecycle
		if before == nil || before.Phase != after.Phase || before.Reason != after.Reason {
			log.FromContext(ctx).Info("Status changed",
				"phase", after.Phase, "reason", after.Reason, "active", after.ActiveColor)
		}
	}
	return update, nil
}

// Act implements framework.Reconciliation. An error with the Ingress does not hold up the switch.
func (r *reconciliation) Act(ctx context.Context, writer *framework.Writer) (framework.Result, error) {
	err := errors.Join(r.updateIngress(ctx, writer), r.updateChildren(ctx, writer))
	if err == nil {
		r.writeFailures.Delete(r.resource.Key())
		return framework.Result{RequeueAfter: r.outcome.RequeueAfter}, nil
	}

	reason, remedy := diagnose.ClassifyAPIError(err)
	if reason == reasons.APIUnavailable {
		return framework.Result{}, err
	}
	// A refused write is retried at the usual interval, and not with a backoff, so that the switch's deadline holds.
	message := messages.Quote(err.Error(), r.input.Desired.Template.Confidential) + "; " + remedy
	r.writeFailures.Store(r.resource.Key(), diagnose.Problem{Reason: reason, Message: message})
	return framework.Result{RequeueAfter: r.input.Desired.ReconcileInterval}, nil
}

func (r *reconciliation) updateIngress(ctx context.Context, writer *framework.Writer) error {
	cached := gvk.Metadata(gvk.Ingress)
	exists := r.kind.Cache.Get(ctx, r.resource.Key(), cached) == nil && ownership.IsOwnedBy(cached, r.resource.Object.UID)
	cached.TypeMeta = gvk.TypeMeta(gvk.Ingress)

	switch wanted := r.outcome.Actions.Ingress; {
	case wanted != nil && (!exists || !objectmeta.HasSameFingerprint(cached, wanted)):
		return writer.CreateOrUpdate(ctx, wanted, framework.UpdatePolicy{})
	case wanted == nil && exists && !r.outcome.Actions.KeepIngress:
		return writer.Delete(ctx, cached)
	}
	return nil
}

func (r *reconciliation) updateChildren(ctx context.Context, writer *framework.Writer) (err error) {
	actions, childWriter := &r.outcome.Actions, writer.ForKind(r.deployments)
	if actions.DeleteChild != nil {
		err = childWriter.Delete(ctx, actions.DeleteChild)
	}
	if actions.DeleteStateRecordOf != "" {
		err = errors.Join(err, r.deleteStateRecord(ctx, writer, actions.DeleteStateRecordOf))
	}
	if actions.CreateSnapshot != nil {
		snapshotWriter := writer.ForKind(r.snapshots)
		err = errors.Join(err, r.kind.CreateSnapshot(ctx, snapshotWriter, r.resource.Object, actions.CreateSnapshot))
	}
	if actions.CreateChild != nil {
		err = errors.Join(err, childWriter.Create(ctx, actions.CreateChild))
	}
	for _, edit := range actions.EditChildren {
		patchErr := childWriter.PatchIfUnchanged(ctx, edit.Before, edit.After)
		if apierrors.IsConflict(patchErr) || apierrors.IsNotFound(patchErr) {
			patchErr = framework.ErrStale
		}
		err = errors.Join(err, patchErr)
	}
	return err
}

func (r *reconciliation) deleteStateRecord(ctx context.Context, writer *framework.Writer, childName string) error {
	key := client.ObjectKey{Namespace: r.resource.Object.Namespace, Name: childName}
	_, configMap, err := flinkclient.GetStateRecord(ctx, r.deployments.Live, flinkkinds.Deployment, key)
	if configMap == nil {
		return err
	}
	return writer.Delete(ctx, configMap)
}
