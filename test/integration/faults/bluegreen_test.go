//go:build integration

package faults_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// blueGreenScenario is a sequence of events in a blue/green deployment's life that must end the same under every fault.
type blueGreenScenario struct {
	name string
	// steps is how many writes the operator makes for the blue/green deployment once play has armed the run.
	steps int
	play  func(*blueGreenRun)
	// serving is the color that must serve in the end.
	serving v1beta1.Color
	// starts and savepoints are what the fake JobManagers' history must show in the end.
	starts     string
	savepoints int
}

var blueGreenScenarios = []blueGreenScenario{
	{
		name:    "first start",
		steps:   4,
		serving: v1beta1.Blue,
		starts:  "first empty",
		play: func(run *blueGreenRun) {
			run.isArmed.Store(true)
			run.BlueGreen().Apply(testenv.BlueGreenSpec())
			run.requireStatus("blue", h.IsServedBy(v1beta1.Blue))
		},
	},
	{
		name:       "switch",
		steps:      8,
		serving:    v1beta1.Green,
		starts:     "first empty, second",
		savepoints: 1,
		play: func(run *blueGreenRun) {
			run.runBlueAndArm().EditTemplate(testenv.SpecSecondJob)
			run.requireStatus("green", h.IsServedBy(v1beta1.Green))
		},
	},
	{
		name:       "abort, and another switch",
		steps:      16,
		serving:    v1beta1.Green,
		starts:     "first empty, third",
		savepoints: 2,
		play: func(run *blueGreenRun) {
			blueGreen := run.runBlueAndArm()
			blueGreen.EditTemplate(testenv.SpecBrokenJob)
			run.requireStatus("the abort", func(s *v1beta1.BlueGreenStatus) bool {
				return h.IsAborted(s) &&
					blueGreen.Color(v1beta1.Green).StatusMatches(testenv.InLifecycleState(v1beta1.StateSuspended))
			})
			blueGreen.EditTemplate("job: {args: [third]}")
			run.requireStatus("green", h.IsServedBy(v1beta1.Green))
		},
	},
}

// blueGreenRun is one run of a blue/green scenario, with a fault at one of the writes that the blue/green reconciler
// makes. The Flink scenarios cover the writes for the FlinkDeployment of each color.
type blueGreenRun struct {
	*faultRun
	*testenv.FlinkEnv
	// Env is in both of the above. Embedding it here too makes its methods unambiguous.
	*testenv.Env

	// faultStep names the step at which the fault is injected. It is empty in a run without a fault.
	faultStep string
	// isArmed is set once the steps count.
	isArmed atomic.Bool

	// faultRun.mutex guards the remaining fields.

	// stage is the number of the start and the phase in the stored status, with a space between them.
	stage string
	// steps holds the names of the steps so far.
	steps []string
}

func (run *blueGreenRun) runBlueAndArm() *h.BlueGreen {
	blueGreen := run.RunBlueGreen()
	run.AwaitIngressBackend("count-blue-rest")
	run.isArmed.Store(true)
	return blueGreen
}

func (run *blueGreenRun) requireStatus(what string, check func(*v1beta1.BlueGreenStatus) bool) {
	run.T.Helper()
	run.require(what, func() bool {
		status, isCurrent := run.BlueGreen().ReadStatus()
		return !run.inOutage() && isCurrent && check(status)
	})
}

// switchWritePattern matches the blue/green reconciler's writes, other than its status updates and its patches.
var switchWritePattern = regexp.MustCompile(
	`^(POST (flinkdeployments|flinkstatesnapshots|ingresses)|PUT ingresses/count|` +
		`DELETE (flinkdeployments/.*|configmaps/stoker-state-.*))$`,
)

// recordStep records a write as a step and returns the step's name, and for a status update also the stage that the
// update stores. The name is empty for a write that is no step, such as a status that stays in its stage.
func (run *blueGreenRun) recordStep(request *http.Request) (step, stage string) {
	var sent struct {
		Spec   json.RawMessage
		Status v1beta1.BlueGreenStatus
	}
	_ = json.Unmarshal([]byte(bodyOf(request)), &sent)
	run.mutex.Lock()
	defer run.mutex.Unlock()

	write := testenv.DescribeRequest(request)
	switch {
	case write == "PUT flinkbluegreendeployments/count/status":
		stage = fmt.Sprint(sent.Status.Lifecycle.StartNumber, " ", sent.Status.Lifecycle.Phase)
		if stage != run.stage {
			step = "storing " + stage
		}
	case switchWritePattern.MatchString(write), strings.HasPrefix(write, "PATCH flinkdeployments/") && sent.Spec != nil:
		number, _, _ := strings.Cut(run.stage, " ")
		step = write + " for start " + number
	}
	if step == "" || !run.isArmed.Load() {
		return "", stage
	}
	if !slices.Contains(run.steps, step) {
		run.steps = append(run.steps, step)
	}
	return step, stage
}

// injectAtStep is the operator option that records the steps, and injects the fault at one.
func (run *blueGreenRun) injectAtStep(operator *testenv.Operator) {
	isJobRead := func(description string) bool { return description == "GET flinkbluegreendeployments" }
	run.interceptRequests(
		operator,
		isJobRead,
		func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			step, stored := run.recordStep(request)
			isFaultPoint := step != "" && step == run.faultStep && !run.reachedFaultPoint.Swap(true)
			return run.send(request, next, isFaultPoint, func() {
				if stored != "" {
					run.stage = stored
				}
			})
		},
	)
}

// runBlueGreenScenario plays a scenario with a fault at the named step, and checks how it ends.
func runBlueGreenScenario(t *testing.T, s blueGreenScenario, f fault, faultStep string) *blueGreenRun {
	env := testenv.NewIdleFlink(t)
	run := &blueGreenRun{faultRun: newFaultRun(env.Env, f), FlinkEnv: env, Env: env.Env, faultStep: faultStep}
	run.startFirstOperator(run.injectAtStep)
	s.play(run)

	if faultStep != "" {
		run.requireFaultToBeOver()
	}
	run.requireStatus("the end", h.IsServedBy(s.serving))
	env.AwaitIngressBackend(s.serving.DeploymentName("count") + "-rest")
	run.BlueGreen().Color(s.serving).AwaitRunning(1)
	run.BlueGreen().Color(s.serving.Other()).AwaitGone()
	env.ExpectOverlappingStarts(s.starts, s.savepoints)
	return run
}

func TestEverySwitchEndsTheSameUnderEveryFault(t *testing.T) {
	t.Parallel()
	const sampleEvery = 59

	for index, s := range blueGreenScenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			var steps []string
			t.Run("no fault", func(t *testing.T) { steps = runBlueGreenScenario(t, s, fault{}, "").steps })
			slices.Sort(steps)
			h.Expect(t, "the number of the steps\n"+strings.Join(steps, "\n"), len(steps), s.steps)

			// Each scenario starts counting elsewhere, so that one sample takes different steps of each.
			points := 7 * index
			for number, step := range steps {
				// The plain switch meets every fault.
				for _, f := range faultsAt(step, s.name == "switch", index+number) {
					points++
					if sampler.Includes(points, sampleEvery) && !t.Failed() {
						t.Run(f.name+" at "+step, func(t *testing.T) {
							t.Parallel()
							runBlueGreenScenario(t, s, f, step)
						})
					}
				}
			}
		})
	}
}
