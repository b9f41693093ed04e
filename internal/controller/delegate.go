package controller

import (
	"context"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/submitter"
)

// flights are the requests to a submitter. They run beside the workers, so one that hangs keeps no status waiting.
// Losing them costs a repeat under the same id.
type flights struct {
	// start runs a request in the background, until the kind is no longer served.
	start  func(func(context.Context))
	places chan struct{}
	// landed has a job looked at again.
	landed func(client.ObjectKey)

	mutex sync.Mutex
	byJob map[client.ObjectKey]*flight
}

type flight struct {
	id            string
	dropped, done chan struct{}
	// These may be read once done is closed.
	refusal *lifecycle.Refusal
	ended   time.Time
}

func (f *flights) of(job client.ObjectKey, id string) *flight {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if found := f.byJob[job]; found != nil && found.id == id {
		return found
	}
	return nil
}

// replace drops the job's request, if it has one. Next may be nil.
func (f *flights) replace(job client.ObjectKey, next *flight) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if last := f.byJob[job]; last != nil {
		close(last.dropped)
		delete(f.byJob, job)
	}
	if next != nil {
		f.byJob[job] = next
	}
}

func (p *pass) attemptID() string { return dialect.AttemptOf(p.job, p.stored.Record.Newest()).ID() }

// submit asks the submitter for the stored attempt's driver. A later pass finds the pod, or the error.
func (p *pass) submit(plan *dialect.Plan) {
	submission, job, options, all := plan.Objects.Submission, p.key(), &p.options, &p.flights
	request := &submitter.Request{SubmissionID: p.attemptID(), Args: submission.Args, Driver: *submission.Driver.DeepCopy(), Executor: submission.Executor}
	p.hold(&request.Driver.ObjectMeta)
	f, confidential := &flight{id: request.SubmissionID, dropped: make(chan struct{}), done: make(chan struct{})}, plan.Confidential
	all.replace(job, f)
	all.start(func(ctx context.Context) {
		select {
		case all.places <- struct{}{}:
			defer func() { <-all.places }()
		case <-f.dropped:
			return
		case <-ctx.Done():
			return
		}
		if all.of(job, f.id) != f {
			return
		}
		if err := options.Submitter.Submit(ctx, request, f.dropped); err != nil {
			f.refusal = submitter.Meaning(err, confidential())
		}
		f.ended = options.Clock.Now()
		close(f.done)
		all.landed(job)
	})
}

// follow stores what has come of a request whose pod has not been found.
func (p *pass) follow(ctx context.Context, f *flight) error {
	select {
	case <-f.done:
	default:
		return nil
	}
	refusal, patience := f.refusal, time.Duration(0)
	if refusal == nil {
		patience = p.options.DriverGrace
		refusal = &lifecycle.Refusal{
			Reason: lifecycle.ReasonSubmissionFailed, Problem: "the submitter reported success, and the job has no driver pod",
			Remedy: "it must keep the name, the labels and the owner that it is sent",
		}
	}
	// Even after an error there may be a pod, so only a look that began after the answer counts.
	if left := f.ended.Add(patience).Sub(p.now); left >= 0 {
		p.wakeIn(max(left, time.Millisecond))
		return nil
	}
	p.flights.replace(p.key(), nil)
	return p.notLaunched(ctx, refusal)
}
