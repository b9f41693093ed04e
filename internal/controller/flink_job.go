package controller

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/upgrade"
	"stoker.dev/stoker/internal/jobmanager"
)

// flinkJob is a FlinkDeployment or a FlinkSessionJob, with its specs and its status read.
type flinkJob struct {
	object *dialect.Object
	upgrade.Input
}

var errForeignStatus = errors.New("its status is neither Stoker's nor the Apache operator's, so there is no telling where its state is")

func readFlinkJob(object *dialect.Object, read func(json.RawMessage) *flink.Plan) (*flinkJob, error) {
	job := &flinkJob{object: object, Input: upgrade.Input{
		Name: object.Name, UID: object.UID, Generation: object.Generation, Created: object.CreationTimestamp.Time, Written: read(object.Spec),
	}}
	if object.DeletionTimestamp != nil {
		job.Deleted = object.DeletionTimestamp.Time
	}
	// One that cannot be read only makes the job start as its spec says.
	_ = json.Unmarshal([]byte(object.Annotations[commonv1.AnnotationParallelism]), &job.Parallelism)
	if len(object.Status) > 0 && json.Unmarshal(object.Status, &job.Status) != nil {
		return nil, errForeignStatus
	}
	specs := &job.Status.ReconciliationStatus
	if raw := flink.RecordedSpec(specs.LastReconciledSpec); raw != nil {
		job.Recorded = read(raw)
	}
	// Reading specs is most of a pass, and of a job that runs well these two are the same.
	if raw := flink.RecordedSpec(specs.LastStableSpec); job.Recorded != nil && bytes.Equal(raw, job.Recorded.Spec) {
		job.Stable = job.Recorded
	} else if raw != nil {
		job.Stable = read(raw)
	}
	isOurs := job.Status.Lifecycle != nil && job.Status.Lifecycle.Phase != v1beta1.PhaseNew
	if (isOurs || specs.LastReconciledSpec != "") && job.Recorded == nil {
		return nil, errForeignStatus
	} else if isOurs {
		job.Written.CheckEdit(job.Recorded, &job.Status.Status)
	}
	return job, nil
}

func (j *flinkJob) attempt() int32 {
	if attempts := j.Status.Attempts; len(attempts) > 0 {
		return attempts[len(attempts)-1].Number
	} else if j.IsForeign() {
		return max(j.ForeignAttempt, 1)
	}
	return 0
}

// read returns a job and the deployment that it runs on: itself, a session cluster, or nil if that is not there.
func (f *flinkKinds) read(ctx context.Context, k *flinkKind, object *dialect.Object, closely bool) (job, host *flinkJob, err error) {
	settings := &k.options.Settings
	if k == f.deployments {
		job, err = readFlinkJob(object, func(spec json.RawMessage) *flink.Plan { return flink.ReadDeployment(settings, object, spec) })
		return job, job, err
	}
	var cluster *flink.Plan
	read := func(spec json.RawMessage) *flink.Plan { return flink.ReadSessionJob(settings, object, spec, cluster) }
	if job, err = readFlinkJob(object, read); err != nil {
		return nil, nil, err
	}
	// An edit that names another cluster is refused, and the job is still on the first.
	name := job.Written.Session
	if job.Recorded != nil && job.attempt() > 0 {
		name = job.Recorded.Session
	}
	if name == "" {
		return job, nil, nil
	}
	found, err := f.deployments.get(ctx, client.ObjectKey{Namespace: object.Namespace, Name: name}, closely)
	if found == nil {
		return job, nil, err
	}
	switch host, _, err = f.read(ctx, f.deployments, found, closely); {
	case err != nil && job.IsForeign():
		return nil, nil, err
	case err != nil:
		return job, nil, nil //nolint:nilerr // A cluster that is another operator's is none to run on.
	// It is about to be taken over.
	case host.IsForeign():
		return nil, nil, errStale
	}
	cluster = host.Deployed()
	job, err = readFlinkJob(object, read)
	return job, host, err
}

// flinkPass is one look at one deployment or session job.
type flinkPass struct {
	*flinkKind
	*flinkJob
	all  *flinkKinds
	host *flinkJob
	// seen holds the objects of a deployment, and manager is nil if no JobManager can be asked.
	seen    clusterObjects
	manager *jobmanager.Client
	trace   *metav1.PartialObjectMetadata
	// hasHistory says that the autoscaler's ConfigMap has been read.
	hasHistory bool
}

func (f *flinkKinds) jobPassOf(k *flinkKind) func(context.Context, client.ObjectKey) (time.Duration, error) {
	return func(ctx context.Context, key client.ObjectKey) (time.Duration, error) {
		object, exists, err := k.take(ctx, key)
		if err == nil && !exists {
			return k.expireTrace(ctx, key)
		} else if object == nil {
			return 0, err
		}
		p := &flinkPass{flinkKind: k, all: f}
		wake, err := p.run(ctx, object)
		if !errors.Is(err, errForeignStatus) {
			return wake, err
		}
		log.FromContext(ctx).Info("Leaving the job alone", "because", err.Error())
		_, err = k.unhold(ctx, object)
		return 0, err
	}
}

// run observes, decides, stores and acts. Nothing starts, stops or goes on a cache's word.
func (p *flinkPass) run(ctx context.Context, object *dialect.Object) (time.Duration, error) {
	if err := p.observe(ctx, object, false); err != nil {
		return 0, err
	}
	outcome := upgrade.Decide(p.Input)
	if !outcome.Calm {
		if err := p.observe(ctx, object, true); err != nil {
			return 0, err
		}
		// Last, so that nothing that has been seen can belong to a later attempt.
		if err := p.confirm(ctx, object); err != nil {
			return 0, err
		}
		outcome = upgrade.Decide(p.Input)
	}

	labels := map[string]string{}
	if outcome.Deployed != nil && outcome.Deployed.Session != "" {
		labels[v1beta1.LabelSession] = outcome.Deployed.Session
	}
	var err error
	if p.object, err = p.hold(ctx, object, outcome.Deployed != nil || !p.Deleted.IsZero(), !outcome.Calm, labels); err != nil {
		return 0, err
	}
	if err := p.store(ctx, outcome); err != nil {
		return 0, err
	}
	refusal, err := p.act(ctx, outcome)
	if refusal != nil {
		// The specs are read anew, since the decision may have recorded another.
		facts := p.Facts
		if p.flinkJob, _, err = p.all.read(ctx, p.flinkKind, p.object, false); err != nil {
			return 0, err
		}
		p.Facts, p.Now = facts, p.options.Clock.Now()
		outcome = upgrade.Refused(p.Input, *refusal)
		err = p.store(ctx, outcome)
	}
	return outcome.Wake, err
}

// store announces only what has been stored.
func (p *flinkPass) store(ctx context.Context, outcome upgrade.Outcome) (err error) {
	before, after, wasForeign := p.Status, outcome.Status, p.IsForeign()
	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	if p.object, err = storeStatus(ctx, p.flinkKind, p.object, after); err != nil {
		return err
	}
	p.Status = after
	if record := after.Lifecycle; before.Lifecycle == nil || record.Phase != before.Lifecycle.Phase || record.Reason != before.Lifecycle.Reason {
		log.FromContext(ctx).Info("Job moved on", "phase", record.Phase, "reason", record.Reason, "attempt", p.attempt())
	}
	if !wasForeign {
		countAttempts(p.kind, before.Attempts, after.Attempts)
	}
	p.announce(p.object, outcome.Events)
	return nil
}

// missingPermissions checks the account that a deployment names as it starts, and for as long as that lacks something.
func (p *flinkPass) missingPermissions(ctx context.Context) string {
	var known string
	if condition := meta.FindStatusCondition(p.Status.Conditions, commonv1.ConditionPermissionsMissing); condition != nil {
		known = condition.Message
	}
	plan := p.Deployed()
	if !p.options.Preflight || plan == nil || plan.Preview == nil || plan.Preview.Account != nil {
		return ""
	}
	if known == "" && !p.IsForeign() && p.Status.Lifecycle.Phase != v1beta1.PhaseLaunching {
		return ""
	}
	return p.lacks(ctx, p.object.Namespace, plan.Preview.JobManager.Spec.Template.Spec.ServiceAccountName, plan.Preview.Calls, known)
}

// again has the job looked at as soon as this pass is over.
func (p *flinkPass) again() {
	p.queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(p.object)})
}
