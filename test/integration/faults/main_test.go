//go:build integration

// Package faults_test injects a fault at each write that the operator makes in a scenario, and expects the scenario to
// end the same. The quick run takes a sample of the fault points; see harness.FaultSampler.
package faults_test

import (
	"fmt"
	"os"
	"testing"

	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// sampler chooses the fault points of this run.
var sampler = h.Must(h.NewFaultSampler())

func TestMain(m *testing.M) {
	fmt.Println(sampler)
	os.Exit(testenv.Main(m))
}
