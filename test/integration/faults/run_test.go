//go:build integration

package faults_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// faultRun is one run of a scenario, with at most one fault. It holds what the runs of all engines have in common.
type faultRun struct {
	*testenv.Env
	fault fault

	// jobGate holds back the operator's watches of the resource under test, and objectGate all other watches.
	jobGate, objectGate testenv.WatchGate
	// cutOff makes every request of the first operator fail.
	cutOff atomic.Bool
	// reachedFaultPoint is set when the operator makes the request at which the fault is injected.
	reachedFaultPoint atomic.Bool
	// injected is set after that, once the request is over and the fault's outage, if it has one, has begun.
	injected atomic.Bool
	// outage is nil unless the fault has caused an outage that has not ended.
	outage atomic.Pointer[outage]
	// replacementOptions are the options of an operator that is started to end an outage.
	replacementOptions []testenv.OperatorOption

	// mutex guards the record of the operator's writes, in the type that embeds faultRun.
	mutex sync.Mutex
}

// newFaultRun returns a run with that fault, or with no fault if the fault is zero.
func newFaultRun(env *testenv.Env, f fault) *faultRun {
	if f.inject != nil {
		// Which fault points run depends on the commit.
		env.ExcludeFromPermissionUsage()
	}
	return &faultRun{Env: env, fault: f}
}

// startFirstOperator starts the operator that meets the fault.
func (run *faultRun) startFirstOperator(options ...testenv.OperatorOption) *testenv.Operator {
	operator := run.StartOperator(options...)
	// An operator cannot stop while its watches are held back. This cleanup runs before the one that stops it.
	run.T.Cleanup(func() {
		if frozen := run.outage.Swap(nil); frozen != nil && !run.cutOff.Load() {
			frozen.end()
		}
	})
	return operator
}

// inject sends a request through the run's fault.
func (run *faultRun) inject(write writeFunc) (*http.Response, error) {
	defer run.injected.Store(true)
	return run.fault.inject(run, write)
}

// requireFaultToBeOver waits until the fault has been injected, and ends its outage.
func (run *faultRun) requireFaultToBeOver() {
	run.T.Helper()
	run.require("the fault", func() bool { return run.injected.Load() && !run.inOutage() })
}

func (run *faultRun) replaceOperator() { run.StartOperator(run.replacementOptions...) }

// freeze starts an outage in which the caches behind a gate stand still while the operator works on.
func (run *faultRun) freeze(gate *testenv.WatchGate) {
	gate.Lock()
	// The polls give the operator time to do harm. A correct operator passes with any number of them.
	run.outage.Store(&outage{pollsLeft: 10, end: gate.Unlock})
}

func (run *faultRun) inOutage() bool { return run.outage.Load() != nil }

// awaitUnlessOutage waits for something that the operator will do, but not during an outage. So every run is the same
// up to its fault, and after the fault the cluster moves on while the operator does not see it.
func (run *faultRun) awaitUnlessOutage(what string, done func() bool) {
	run.T.Helper()
	run.await(what, func() bool { return run.inOutage() || done() })
}

// require waits for something that the scenario cannot go on without, and ends an outage if that is needed.
func (run *faultRun) require(what string, done func() bool) {
	run.T.Helper()
	var ended *outage
	run.await(what, func() bool {
		if done() {
			return true
		}
		if current := run.outage.Load(); current != nil {
			current.pollsLeft--
			if current.pollsLeft < 0 {
				ended = run.outage.Swap(nil)
				ended.end()
			}
		}
		return false
	})

	if ended != nil && ended.afterwards != nil {
		ended.afterwards()
		// The operator may have to undo the delayed write.
		run.await(what, done)
	}
}

func (run *faultRun) await(what string, done func() bool) {
	run.T.Helper()
	h.Eventually(run.T, func() error {
		if done() {
			return nil
		}
		return fmt.Errorf("waiting for %s, after %v", what, run.Operator.Writes())
	})
}

// interceptRequests passes an operator's reads through the run's gates, and gives its writes, except for the incidental
// ones, to onWrite. isJobRead tells the reads of the resource under test by their description.
func (run *faultRun) interceptRequests(
	operator *testenv.Operator,
	isJobRead func(description string) bool,
	onWrite func(*http.Request, http.RoundTripper) (*http.Response, error),
) {
	operator.Intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
		description := testenv.DescribeRequest(request)
		switch {
		case run.cutOff.Load():
			return nil, testenv.ErrConnectionCut
		case request.Method == http.MethodGet && isJobRead(description):
			return run.jobGate.RoundTrip(request, next)
		case request.Method == http.MethodGet:
			return run.objectGate.RoundTrip(request, next)
		case testenv.IsIncidentalWrite(description):
			return nil, nil
		}
		return onWrite(request, next)
	}
}

// send sends a write, through the fault if isFaultPoint is set. If the write succeeds, send calls onSuccess under the
// run's mutex.
func (run *faultRun) send(
	request *http.Request, next http.RoundTripper, isFaultPoint bool, onSuccess func(),
) (*http.Response, error) {
	detached := detachRequest(request)
	write := func() (*http.Response, error) {
		response, err := next.RoundTrip(detached)
		if err == nil && response.StatusCode < 300 {
			run.mutex.Lock()
			defer run.mutex.Unlock()
			onSuccess()
		}
		return response, err
	}

	if isFaultPoint {
		return run.inject(write)
	}
	return write()
}

// expectNoSecret expects that a status and the logs of the first and the current operator lack testenv.SecretValue.
func (run *faultRun) expectNoSecret(status string, first *testenv.Operator) {
	run.T.Helper()
	if output := status + first.Log() + run.Operator.Log(); strings.Contains(output, testenv.SecretValue) {
		run.T.Errorf("a configuration value got out: %s", output)
	}
}

// expectNoWritesAfterEnd takes the writes of an operator that was started after the scenario had ended.
func (run *faultRun) expectNoWritesAfterEnd(writes []string) {
	run.T.Helper()
	if len(writes) > 0 {
		run.T.Errorf("after the end, an operator wrote %v\n%s", writes, run.Operator.Log())
	}
}

func bodyOf(request *http.Request) string {
	return string(h.Must(io.ReadAll(h.Must(request.GetBody()))))
}

// detachRequest returns a copy of a request that can be sent after its operator has stopped.
func detachRequest(request *http.Request) *http.Request {
	detached := request.Clone(context.WithoutCancel(request.Context()))
	detached.Body = io.NopCloser(strings.NewReader(bodyOf(request)))
	return detached
}
