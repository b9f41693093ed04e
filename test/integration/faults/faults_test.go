//go:build integration

package faults_test

import (
	"net/http"

	"stoker.dev/stoker/test/integration/testenv"
)

// writeFunc sends the request at which a fault is injected.
type writeFunc func() (*http.Response, error)

// fault is something that goes wrong at one of the operator's requests.
type fault struct {
	name string
	// inject decides whether and when the request is sent, and returns the response that the operator gets.
	inject func(run *faultRun, write writeFunc) (*http.Response, error)
}

var (
	operatorStops = fault{"the operator stops", stopOperatorAfterWrite}
	writeFails    = fault{"the write fails", failWrite}
	writeTimesOut = fault{"the write succeeds and times out", timeOutWrite}
	staleJob      = fault{"the job is read stale", freezeJobCache}
	staleObjects  = fault{"its objects are read stale", freezeObjectCaches}
	leaderChanges = fault{"the leader changes", delayWriteUntilNextLeader}

	faults = []fault{operatorStops, writeFails, writeTimesOut, staleJob, staleObjects, leaderChanges}
)

// outage is a period in which the operator is down or its caches stand still. It lasts for as long as the scenario
// can go on without the operator; see faultRun.require.
type outage struct {
	// pollsLeft is how many more times the scenario polls in vain before it ends the outage.
	pollsLeft int
	// end ends the outage.
	end func()
	// afterwards, if set, is called once the scenario has got what it ended the outage for.
	afterwards func()
}

// stopOperatorAfterWrite lets the write succeed, and cuts the operator off before it gets the response.
func stopOperatorAfterWrite(run *faultRun, write writeFunc) (*http.Response, error) {
	defer run.outage.Store(&outage{end: run.replaceOperator})
	run.cutOff.Store(true)
	return nil, sendAndDropResponse(write)
}

func failWrite(*faultRun, writeFunc) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody}, nil
}

func timeOutWrite(_ *faultRun, write writeFunc) (*http.Response, error) {
	return nil, sendAndDropResponse(write)
}

func freezeJobCache(run *faultRun, write writeFunc) (*http.Response, error) {
	run.freeze(&run.jobGate)
	return write()
}

func freezeObjectCaches(run *faultRun, write writeFunc) (*http.Response, error) {
	run.freeze(&run.objectGate)
	return write()
}

// delayWriteUntilNextLeader imitates a leader that loses its lease with a write under way. The write arrives once the
// next leader has got further.
func delayWriteUntilNextLeader(run *faultRun, write writeFunc) (*http.Response, error) {
	run.cutOff.Store(true)
	run.outage.Store(&outage{end: run.replaceOperator, afterwards: func() { _ = sendAndDropResponse(write) }})
	return nil, testenv.ErrConnectionCut
}

// sendAndDropResponse sends a request, and returns a connection error whatever the result.
func sendAndDropResponse(write writeFunc) error {
	if response, err := write(); err == nil {
		_ = response.Body.Close()
	}
	return testenv.ErrConnectionCut
}
