package sparkjob

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/controller/sparkpods"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/ttlcache"
	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	sparkmetrics "stoker.dev/stoker/internal/spark/metrics"
)

// reconciler implements framework.Reconciler for one kind. All that it keeps in memory may be lost at any time.
type reconciler struct {
	kind    *dialect.JobKind
	options Options
	client  *framework.KindClient
	// schedules reads ScheduledSparkApplications.
	schedules *framework.LiveClient
	// dependentKinds lists what an attempt can have besides pods.
	dependentKinds []schema.GroupVersionKind

	// previousPods holds the previous operator's drivers, and the executors of those drivers.
	pods, previousPods sparkpods.Index
	failedExecutors    failedExecutorTracker
	submissions        *pendingSubmissions

	// dryRunsByDriver and dryRunsByMetadata hold dry runs of executors: of a running job, and of jobs whose executors
	// have the same namespace, labels and annotations.
	dryRunsByDriver, dryRunsByMetadata *ttlcache.Cache[framework.PodDryRun]
	// kueueQueuesPods says, by job, whether Kueue would queue the job's pods one by one.
	kueueQueuesPods *ttlcache.Cache[bool]
	sparkDefaults   *ttlcache.Cache[string]
	// executorRefusals holds, by the UID of a driver, the refusal that its log last showed.
	executorRefusals *ttlcache.Cache[diagnose.Problem]
	workloads        *ttlcache.Cache[*kueue.Workload]
}

// reconciliation implements framework.Reconciliation for one job.
type reconciliation struct {
	*reconciler
	resource *framework.Resource
	input    decision.Input
	// observeErr is set if the observation failed for a permission that the operator lacks. The status then says so,
	// and no action is taken.
	observeErr error

	outcome  *decision.Outcome
	prepared decision.Prepared
	// injected is what webhooks add to the executors of the running job, if this reconciliation has asked.
	injected []string
	// launchEvents are recorded with the status that follows a launch.
	launchEvents []kinds.Event
	// requeueAfter gathers the delays that follow from the results of I/O.
	requeueAfter time.Duration
}

// Decide implements framework.Reconciliation.
func (r *reconciliation) Decide() {
	if r.observeErr != nil {
		r.outcome = decision.AfterError(&r.input, r.observeErr)
	} else {
		r.outcome = decision.Decide(&r.input)
	}
	r.input.Plan = r.outcome.Plan
}

// Status implements framework.Reconciliation.
func (r *reconciliation) Status() (*framework.StatusUpdate, error) {
	status, requeueAfter := r.outcome.Status(&r.input, &r.prepared)
	r.requeue(requeueAfter)
	encoded, err := r.input.EncodeStatus(&status)
	if encoded == nil || err != nil {
		return nil, err
	}
	return &framework.StatusUpdate{
		Status:   encoded,
		Events:   append(r.input.Events(&status), r.launchEvents...),
		OnStored: func(ctx context.Context) { r.onStored(ctx, &status) },
	}, nil
}

func (r *reconciliation) onStored(ctx context.Context, status *dialect.JobStatus) {
	before := r.input.Stored
	r.input.Job, r.input.Stored, r.input.IsRecovering = r.resource.Object, *status, false

	record := &status.Record
	was, is := before.Record.LatestAttempt(), record.LatestAttempt()
	if record.Phase != before.Record.Phase || record.Reason != before.Record.Reason {
		framework.LogTransition(ctx, string(record.Phase), record.Reason, is.Number)
	}
	if is.DriverUID != "" && is.DriverUID != was.DriverUID {
		framework.CountLaunch(r.kind.Type)
	}
	if before.Record.IsAttemptLive(is.Number) && is.Outcome != "" {
		framework.CountEndedAttempt(r.kind.Type, is.Outcome)
	}
	r.options.Metrics.RecordTransition(r.jobForMetrics(), &before)
}

// Act implements framework.Reconciliation.
func (r *reconciliation) Act(ctx context.Context, writer *framework.Writer) (framework.Result, error) {
	if r.observeErr != nil {
		return framework.Result{}, r.observeErr
	}
	r.failedExecutors.forget(r.resource.Key(), r.input.FailedExecutors)
	decided, actions := r.outcome, &r.outcome.Actions
	if !actions.Launch {
		r.submissions.cancel(r.resource.Key())
	}

	err := r.collectGarbage(ctx, writer, &actions.Garbage)
	switch {
	case actions.Launch:
		// An earlier attempt's object that cannot be deleted must not keep the new attempt from its errors and timers.
		err = errors.Join(err, r.launch(ctx, writer, err))
	case err != nil:
		if denied := decision.AfterError(&r.input, err); denied != nil {
			r.outcome = denied
		}
	case actions.DeleteJob:
		err = r.deleteExpiredJob(ctx, writer)
	case actions.StopDriver != nil:
		err = r.stopDriver(ctx, writer, actions.StopDriver)
	default:
		err = r.maintain(ctx, writer, &actions.Maintenance)
	}
	return framework.Result{
		RequeueAfter: decision.Sooner(r.outcome.RequeueAfter, r.requeueAfter),
		StoreAgain:   r.outcome != decided,
	}, err
}

// Finish implements framework.Finisher.
func (r *reconciliation) Finish() { r.options.Metrics.UpdateGauges(r.jobForMetrics()) }

func (r *reconciliation) requeue(after time.Duration) {
	r.requeueAfter = decision.Sooner(r.requeueAfter, after)
}

func (r *reconciliation) jobForMetrics() *sparkmetrics.Job {
	in := &r.input
	job := &sparkmetrics.Job{Object: in.Job, Kind: r.kind.Type, JobStatus: &in.Stored, ExecutorLabels: in.Job.Labels}
	if objects := in.Plan.Objects; objects != nil && objects.Executor != nil {
		job.ExecutorLabels = objects.GangMembers[len(objects.GangMembers)-1].Labels
	}
	return job
}
