package controller

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/fetch"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/jobmanager"
	"stoker.dev/stoker/internal/lifecycle"
)

// act does what the stored status calls for. A refusal is for the status to show.
func (p *flinkPass) act(ctx context.Context, outcome upgrade.Outcome) (*upgrade.Refusal, error) {
	a := &outcome.Actions
	// No evidence goes, and nothing starts, before the restore point is recorded outside the status too.
	if err := p.writeTrace(ctx, a.Trace); err != nil && p.Deleted.IsZero() {
		if p.Status.Lifecycle.Phase == v1beta1.PhaseLaunching && a.Submit == nil {
			return refusalOf(ctx, err), nil
		}
		return nil, err
	}
	// Trouble with these holds up no job.
	aside := errors.Join(p.tendSnapshots(ctx, a), p.writeHistory(ctx, a.History),
		p.removeWhere(ctx, func(o client.Object) bool { return attemptLabel(o) < p.attempt() }))

	if a.Create != nil {
		if err := p.createCluster(ctx, outcome.Deployed, *a.Create); err != nil && p.Status.Lifecycle.Phase == v1beta1.PhaseLaunching {
			return refusalOf(ctx, err), nil
		} else if err != nil {
			aside = errors.Join(aside, err)
		}
	}
	if refusal := p.tellFlink(ctx, outcome); refusal != nil {
		return refusal, nil
	}
	err := p.changeCluster(ctx, a)
	if a.Farewell != "" && err == nil {
		return nil, p.bidFarewell(ctx, a.Farewell)
	}
	return nil, errors.Join(aside, err)
}

func refusalOf(ctx context.Context, err error) *upgrade.Refusal {
	reason, remedy := lifecycle.Classify(err)
	if reason == lifecycle.ReasonAPIUnavailable {
		// The text of such errors varies from try to try, and each change would be a write.
		log.FromContext(ctx).Error(err, "Cannot launch; trying again")
		return &upgrade.Refusal{Reason: reason, Message: remedy}
	}
	return &upgrade.Refusal{Reason: reason, Message: err.Error() + "; " + remedy}
}

func (p *flinkPass) tendSnapshots(ctx context.Context, a *upgrade.Actions) (err error) {
	snapshots := p.all.snapshots.live
	for _, owed := range a.Snapshots {
		err = errors.Join(err, p.createSnapshot(ctx, snapshots, p.object, owed))
	}
	for _, expired := range a.Expired {
		object := &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: p.object.Namespace, Name: expired.Name, UID: expired.UID}}
		err = errors.Join(err, remove(ctx, snapshots, object))
	}
	return err
}

// createSnapshot puts it in the namespace and the hands of the resource that asks for it.
func (s *site) createSnapshot(ctx context.Context, snapshots client.Writer, asker *dialect.Object, snapshot *v1beta1.FlinkStateSnapshot) error {
	object, err := dialect.Raw(snapshot.ObjectMeta, snapshot.Spec)
	if err != nil {
		return err
	}
	object.Namespace, object.Labels = asker.Namespace, fleet.Merged(object.Labels, s.options.Scope.passedOn(asker))
	return client.IgnoreAlreadyExists(snapshots.Create(ctx, object))
}

func (p *flinkPass) createCluster(ctx context.Context, plan *flink.Plan, start flink.Start) error {
	objects := plan.Build(&p.options.Settings, p.object, start)
	objects.JobManager.Spec.Paused = true
	for _, object := range objects.All() {
		if p.current(object) == nil {
			if err := create(ctx, p.live, p.object, object); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *flinkPass) changeCluster(ctx context.Context, a *upgrade.Actions) (err error) {
	for _, object := range p.seen.owned {
		deployment, isDeployment := object.(*appsv1.Deployment)
		switch isManagers := object.GetName() == p.Name; {
		case !isDeployment:
		case isManagers && a.Unpause:
			err = errors.Join(err, p.patchSpec(ctx, deployment, `{"paused":false}`))
		case isManagers && a.Remove && *deployment.Spec.Replicas > 0 && p.Cluster.Lingering != "":
			err = errors.Join(err, p.patchSpec(ctx, deployment, `{"replicas":0}`))
		case !isManagers && a.Resize > 0:
			err = errors.Join(err, p.patchSpec(ctx, deployment, fmt.Sprintf(`{"replicas":%d}`, a.Resize)))
		}
	}
	if a.Remove && p.Cluster.Lingering == "" {
		err = errors.Join(err, p.removeWhere(ctx, func(client.Object) bool { return true }))
	}
	return errors.Join(err, p.removeHA(ctx, a.SpentHA))
}

// patchSpec fails on a successor of the Deployment, since a UID cannot change.
func (p *flinkPass) patchSpec(ctx context.Context, deployment *appsv1.Deployment, spec string) error {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"uid":%q},"spec":%s}`, deployment.UID, spec))
	if err := p.live.Patch(ctx, deployment.DeepCopy(), patch); client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("changing the Deployment %s: %w", deployment.Name, err)
	}
	return nil
}

// removeWhere has a Deployment stay until its pods have gone, a native cluster's TaskManagers too.
func (p *flinkPass) removeWhere(ctx context.Context, isSpent func(client.Object) bool) (err error) {
	for _, object := range p.seen.owned {
		if _, isDeployment := object.(*appsv1.Deployment); isSpent(object) && isDeployment {
			err = errors.Join(err, remove(ctx, p.live, object, client.PropagationPolicy(metav1.DeletePropagationForeground)))
		} else if isSpent(object) {
			err = errors.Join(err, remove(ctx, p.live, object))
		}
	}
	return err
}

// tellFlink leaves it to the next look to see what has come of a request.
func (p *flinkPass) tellFlink(ctx context.Context, outcome upgrade.Outcome) (refusal *upgrade.Refusal) {
	a := &outcome.Actions
	if a.Submit == nil && a.Savepoint == nil && a.Rescale == nil && len(a.Cancel) == 0 {
		return nil
	}
	p.all.crew.away(func() {
		for _, job := range a.Cancel {
			if err := p.manager.Cancel(ctx, job); err != nil {
				log.FromContext(ctx).Info("Cannot cancel; trying again", "job", job, "because", lifecycle.RootCause(err.Error(), p.Written.Confidential))
			}
		}
		if a.Savepoint != nil {
			if err := p.manager.Savepoint(ctx, a.Savepoint); err != nil {
				refusal = &upgrade.Refusal{Message: err.Error(), Definite: jobmanager.IsDefinite(err)}
			}
		}
		if a.Rescale != nil {
			if err := p.manager.Request(ctx, p.Status.JobStatus.JobID, a.Rescale); err != nil {
				log.FromContext(ctx).Info("Cannot rescale", "because", lifecycle.RootCause(err.Error(), p.Written.Confidential))
				refusal = &upgrade.Refusal{Message: err.Error(), Definite: jobmanager.IsDefinite(err)}
			}
		}
		if a.Submit != nil {
			refusal = p.submit(ctx, outcome.Deployed, a.Submit)
		}
	})
	return refusal
}

func openJar(ctx context.Context, plan *flink.Plan) (io.ReadCloser, error) {
	if plan.Job.JarURI == "" {
		return io.NopCloser(jobmanager.EmptyJar()), nil
	}
	pace := plan.Options.Pace
	guard := fetch.Guard{Schemes: pace.JarSchemes, MaxSize: pace.MaxJarSize}
	if pace.RestrictHosts {
		guard.Restricts = fetch.IsRestricted
	}
	if address, err := url.Parse(plan.Job.JarURI); err == nil && fetch.IsS3(address.Scheme) {
		return guard.OpenS3(ctx, address, plan.S3())
	}
	return guard.Open(ctx, plan.Job.JarURI, plan.Options.Headers)
}

func (p *flinkPass) submit(ctx context.Context, plan *flink.Plan, run *flink.Run) *upgrade.Refusal {
	ctx, cancel := context.WithTimeout(ctx, plan.Options.Pace.SubmissionTimeout)
	defer cancel()
	jar, err := openJar(ctx, plan)
	if err != nil {
		return &upgrade.Refusal{Message: "spec.job.jarURI cannot be fetched: " + err.Error(), Definite: true}
	}
	defer jar.Close()
	id, err := p.manager.Upload(ctx, jar)
	if err != nil {
		return &upgrade.Refusal{Message: "spec.job.jarURI cannot be brought to the JobManager: " + err.Error(), Definite: true}
	}
	err = p.manager.Run(ctx, id, run)
	// A main method that still runs reads from it. What is left goes with the JobManager's pod.
	if err == nil || jobmanager.IsDefinite(err) {
		_ = p.manager.DeleteJar(ctx, id)
	}
	if err != nil {
		return &upgrade.Refusal{Message: err.Error(), Definite: jobmanager.IsDefinite(err)}
	}
	p.again()
	return nil
}
