package sparkjob

import (
	"context"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/spark/decision"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/submitter"
)

// submitRemotely asks the submitter for the stored attempt's driver, in the background. A later reconciliation finds
// the pod, or the submitter's response.
func (r *reconciliation) submitRemotely(plan *dialect.Plan) {
	planned := plan.Objects.Submission
	request := &submitter.Request{
		SubmissionID: r.input.Attempt().ID(),
		Args:         planned.Args,
		Driver:       *planned.Driver.DeepCopy(),
		Executor:     planned.Executor,
	}
	r.input.MarkNewDriver(&request.Driver.ObjectMeta)

	// The request outlives this reconciliation, and must not keep it in memory.
	remote, now, confidential := r.options.Submitter, r.client.Config.Clock, plan.Confidential
	r.submissions.start(r.resource.Key(), request.SubmissionID,
		func(ctx context.Context, canceled <-chan struct{}) (result decision.Submission) {
			if err := remote.Submit(ctx, request, canceled); err != nil {
				result.Err = submitter.ClassifyError(err, confidential())
			}
			result.EndTime = now.Now()
			return result
		})
}

// checkSubmission fails the launch if the submitter has responded and the driver pod has still not appeared.
func (r *reconciliation) checkSubmission(ctx context.Context, submission *pendingSubmission) {
	select {
	case <-submission.done:
	default:
		return
	}
	timeLeft, err := submission.result.Verdict(r.options.DriverGrace, r.input.Now)
	if err == nil {
		r.requeue(timeLeft)
		return
	}
	r.submissions.cancel(r.resource.Key())
	r.failLaunch(ctx, err)
}

// pendingSubmissions runs the requests to a submitter apart from the workers, so that a request that hangs delays no
// status. If they are lost in a restart, each request is repeated under the same submission id.
type pendingSubmissions struct {
	// ctx ends when the kind is no longer served.
	ctx     context.Context
	running sync.WaitGroup
	// slots limits the number of concurrent requests.
	slots chan struct{}
	// onDone has a job reconciled.
	onDone func(job client.ObjectKey)

	mutex sync.Mutex
	byJob map[client.ObjectKey]*pendingSubmission
}

type pendingSubmission struct {
	id             string
	canceled, done chan struct{}
	// result may be read once done is closed.
	result decision.Submission
}

func newPendingSubmissions(ctx context.Context, limit int, onDone func(client.ObjectKey)) *pendingSubmissions {
	return &pendingSubmissions{
		ctx:    ctx,
		slots:  make(chan struct{}, limit),
		onDone: onDone,
		byJob:  map[client.ObjectKey]*pendingSubmission{},
	}
}

// find returns the job's submission if it has that id, or nil.
func (p *pendingSubmissions) find(job client.ObjectKey, id string) *pendingSubmission {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if submission := p.byJob[job]; submission != nil && submission.id == id {
		return submission
	}
	return nil
}

// cancel drops the job's submission, if it has one.
func (p *pendingSubmissions) cancel(job client.ObjectKey) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if submission := p.byJob[job]; submission != nil {
		close(submission.canceled)
		delete(p.byJob, job)
	}
}

// start replaces the job's submission by one that calls submit as soon as a slot is free.
func (p *pendingSubmissions) start(
	job client.ObjectKey, id string, submit func(ctx context.Context, canceled <-chan struct{}) decision.Submission,
) {
	p.cancel(job)
	submission := &pendingSubmission{id: id, canceled: make(chan struct{}), done: make(chan struct{})}
	p.mutex.Lock()
	p.byJob[job] = submission
	p.mutex.Unlock()

	p.running.Go(func() {
		select {
		case p.slots <- struct{}{}:
			defer func() { <-p.slots }()
		case <-submission.canceled:
			return
		case <-p.ctx.Done():
			return
		}
		// A select picks at random if the slot came free just as the submission was canceled.
		if p.find(job, id) != submission {
			return
		}
		submission.result = submit(p.ctx, submission.canceled)
		close(submission.done)
		p.onDone(job)
	})
}
