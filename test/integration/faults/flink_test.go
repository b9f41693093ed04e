//go:build integration

package faults_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/integration/testenv"
)

// flinkSteps is the number of steps in all Flink scenarios. It keeps a scenario from being dropped unnoticed.
const flinkSteps = 364

func TestEveryFlinkScenarioEndsTheSameUnderEveryFault(t *testing.T) {
	t.Parallel()
	const sampleEvery = 47

	totalSteps := 0
	for index, s := range flinkScenarios {
		totalSteps += s.steps
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			var steps []string
			t.Run("no fault", func(t *testing.T) { steps = runFlinkScenario(t, s, fault{}, "").steps })
			slices.Sort(steps)
			h.Expect(t, "the number of the steps\n"+strings.Join(steps, "\n"), len(steps), s.steps)

			// Each scenario starts counting elsewhere, so that one sample takes different steps of each.
			points := 5 * index
			for number, step := range steps {
				// The first scenario, the upgrade with a savepoint, meets every fault.
				for _, f := range faultsAt(step, index == 0, index+number) {
					points++
					if sampler.Includes(points, sampleEvery) && !t.Failed() {
						t.Run(f.name+" at "+step, func(t *testing.T) {
							t.Parallel()
							runFlinkScenario(t, s, f, step)
						})
					}
				}
			}
		})
	}
	h.Expect(t, "steps", totalSteps, flinkSteps)
}

// faultsAt returns the faults to inject at a step. A read changes nothing, so it can only fail. A write meets either
// all faults, or a stop of the operator and one other fault, which rotates with turn.
func faultsAt(step string, all bool, turn int) []fault {
	switch {
	case strings.HasPrefix(step, "GET "):
		return []fault{writeFails}
	case all:
		return faults
	}
	others := faults[1:]
	return []fault{operatorStops, others[turn%len(others)]}
}

func TestHADataOutlivesAStaleCache(t *testing.T) {
	t.Parallel()
	run := runFlinkScenario(
		t, flinkScenarioNamed("last state from HA"), staleObjects, "storing 1 as Clearing while 1 is Deployed",
	)
	h.Expect(t, "source", run.Count.Read().Status.Lifecycle.Restore.From, v1beta1.FromHA)
}

func TestOneEditTakesOneSavepointUnderAStaleCache(t *testing.T) {
	t.Parallel()
	runFlinkScenario(t, flinkScenarioNamed("savepoint"), staleJob, "storing 1 as Stopping while 1 is Deployed")
}

// flinkRun is one run of a Flink scenario, with a fault at one step. Steps are known by name and not by number,
// because the operator also writes a status for whatever it sees Flink do meanwhile.
type flinkRun struct {
	*faultRun
	*testenv.FlinkEnv
	// Env is in both of the above. Embedding it here too makes its methods unambiguous.
	*testenv.Env

	scenario flinkScenario
	// faultStep names the step at which the fault is injected. It is empty in a run without a fault.
	faultStep string
	// firstAttempt is the first attempt whose steps count.
	firstAttempt int32

	// faultRun.mutex guards the remaining fields.

	// job is the resource whose steps count. It is nil until the run is armed.
	job   *h.Flink
	stage stage
	// steps holds the names of the steps so far.
	steps []string
}

// runFlinkScenario plays a scenario with a fault at the named step, and checks how it ends.
func runFlinkScenario(t *testing.T, s flinkScenario, f fault, faultStep string) *flinkRun {
	env := testenv.NewIdleFlink(t)
	run := &flinkRun{faultRun: newFaultRun(env.Env, f), FlinkEnv: env, Env: env.Env, scenario: s, faultStep: faultStep}

	// These look like the job's own in all but their owner and their exact name. The operator must leave them alone.
	bystanders := []*corev1.ConfigMap{
		{ObjectMeta: env.Meta("bystander")},
		{ObjectMeta: env.Meta("count-other-config-map")},
	}
	for _, bystander := range bystanders {
		bystander.Labels = map[string]string{
			"stoker.dev/kind": "flinkdeployment.flink.apache.org", "stoker.dev/job": "count", "stoker.dev/attempt": "1",
			"app": "count", "type": "flink-native-kubernetes",
		}
		env.Create(bystander)
	}
	env.InterceptJobManagers(run.interceptJobManager)
	first := run.startFirstOperator(run.injectAtStep)
	s.play(run)

	// The last steps come after the status that the play has waited for.
	if faultStep != "" {
		run.requireFaultToBeOver()
	}
	run.AwaitThat("the upgrade's savepoint to be listed", func() bool {
		listed := env.Snapshots()
		lacksPath := func(snapshot v1beta1.FlinkStateSnapshot) bool { return snapshot.Status.Path == "" }
		return len(listed) == s.savepoints && !slices.ContainsFunc(listed, lacksPath)
	})
	if run.job.Read().UID != "" {
		env.AwaitPolls()
		run.job.Await("settled", func(s *h.FlinkStatus) bool {
			return s.Lifecycle.Reason == "Running" && len(s.Lifecycle.PendingSnapshots) == 0
		})
		run.expectNoFurtherWrites()
	}
	env.ExpectStarts(s.starts, s.savepoints)
	run.expectNoSecret(run.job.Describe(), first)
	for _, bystander := range bystanders {
		h.Expect(t, "the UID of "+bystander.Name, env.ConfigMap(bystander.Name).UID, bystander.UID)
	}
	return run
}

// expectNoFurtherWrites expects an operator with other settings to find nothing to do.
func (run *flinkRun) expectNoFurtherWrites() {
	run.InterceptJobManagers(nil)
	last := run.StartOperator(
		testenv.WithFlinkDefault("taskmanager.numberOfTaskSlots", "1"),
		testenv.WithFlinkDefault("pipeline.max-parallelism", "64"),
	)
	run.AwaitLog("Starting workers")
	run.AwaitPolls()
	run.expectNoWritesAfterEnd(last.Writes())
}

// stage is the attempt and the phase in the stored status. It is part of a step's name.
type stage struct {
	attempt int32
	phase   v1beta1.Phase
}

func stageOf(status *h.FlinkStatus) (s stage) {
	if len(status.Attempts) > 0 {
		s = stage{status.Attempts[len(status.Attempts)-1].Number, status.Lifecycle.Phase}
	}
	// Whether a back-off outlasts the clearing is a matter of timing.
	if s.attempt > 0 && status.Lifecycle.Reason == "BackingOff" {
		s.phase = v1beta1.PhaseClearing
	}
	return s
}

// arm starts counting the steps that the operator takes for a resource.
func (run *flinkRun) arm(job *h.Flink) {
	run.mutex.Lock()
	defer run.mutex.Unlock()
	run.job = job
	run.stage = stageOf(&job.Read().Status)
}

func (run *flinkRun) requireStatus(job *h.Flink, what string, check func(*h.FlinkStatus) bool) {
	run.T.Helper()
	run.require(what, func() bool { return !run.inOutage() && job.StatusMatches(check) })
}

// recordStep records a step at the current stage, and reports whether the fault is to be injected at it.
func (run *flinkRun) recordStep(action string) (isFaultPoint bool) {
	run.mutex.Lock()
	defer run.mutex.Unlock()
	if run.job == nil || run.stage.attempt < run.firstAttempt {
		return false
	}

	step := fmt.Sprintf("%s while %d is %s", action, run.stage.attempt, run.stage.phase)
	if !slices.Contains(run.steps, step) {
		run.steps = append(run.steps, step)
	}
	return step == run.faultStep && !run.reachedFaultPoint.Swap(true)
}

var (
	// idPattern matches what differs from run to run: job and trigger IDs, names of uploaded jars, and timestamps.
	idPattern = regexp.MustCompile(`[0-9a-f]{32}|0x\w+_job.jar|\d{13}`)
	// namePattern matches the name of an object that belongs to the cluster "count" or the session job "guest".
	namePattern = regexp.MustCompile(`(?:[a-z]+-)*(?:count|guest)[a-z:-]*`)
	// deletionTimePattern matches a patch that sets the deletion time in a state record.
	deletionTimePattern = regexp.MustCompile(`"stoker\.dev/deleted":"\d`)
)

// nameWrite returns a name for a write, and for a status update also the stage that the update stores. The name is
// empty for a write that is no step because it comes and goes with the timing, such as a status that stays in its
// stage, or the state record's update after a checkpoint.
func (run *flinkRun) nameWrite(request *http.Request) (action string, next *stage) {
	var sent struct{ Status h.FlinkStatus }
	_ = json.Unmarshal([]byte(bodyOf(request)), &sent)
	write := idPattern.ReplaceAllString(testenv.DescribeRequest(request), "ID")
	isStatusUpdate := strings.HasSuffix(write, "/status")
	// The status of a session cluster may name the session job, so the path alone tells whose status is updated.
	isForSessionJob := strings.Contains(write, "guest") || !isStatusUpdate && strings.Contains(bodyOf(request), "guest")

	run.mutex.Lock()
	defer run.mutex.Unlock()
	switch {
	case run.job == nil, strings.Contains(write, " flinkstatesnapshots/"), strings.Contains(write, "subjectaccessreviews"):
		return "", nil
	case isForSessionJob != (run.job.Kind == "FlinkSessionJob"):
		// The steps are those of the armed resource, and not of its session cluster or of its session job.
		return "", nil
	case strings.HasPrefix(write, "PATCH configmaps/stoker-state-") && run.stage.phase == v1beta1.PhaseDeployed:
		return "", nil
	case run.stage.attempt == 0 && deletionTimePattern.MatchString(bodyOf(request)):
		// With a stale cache, the operator tries again to record the deletion of an earlier resource of the same name.
		// The API server refuses that patch as a conflict.
		return "", nil
	case strings.HasPrefix(write, "DELETE pods/count-pull-"):
		// That happens in whichever stage follows the check of the upgrade.
		return "", nil
	case isStatusUpdate:
		stored := stageOf(&sent.Status)
		if stored == run.stage {
			return "", nil
		}
		return fmt.Sprintf("storing %d as %s", stored.attempt, stored.phase), &stored
	case request.Method == http.MethodPost:
		// Built-in kinds travel as protocol buffers, in which the object's name is the first text with the job's name.
		return write + " " + idPattern.ReplaceAllString(namePattern.FindString(bodyOf(request)), "ID"), nil
	}
	return write, nil
}

// injectAtStep is the operator option that records the operator's writes as steps, and injects the fault at one.
func (run *flinkRun) injectAtStep(operator *testenv.Operator) {
	isJobRead := func(description string) bool { return strings.Contains(description, " flink") }
	run.interceptRequests(
		operator,
		isJobRead,
		func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			action, stored := run.nameWrite(request)
			isFaultPoint := action != "" && run.recordStep(action)
			return run.send(request, next, isFaultPoint, func() {
				if stored != nil {
					run.stage = *stored
				}
			})
		},
	)
}

// dependsOnTiming reports whether a request to Flink is a read that the operator makes in some runs and not in others,
// such as one to a JobManager that is starting or stopping. Such a read is no step.
func (run *flinkRun) dependsOnTiming(r *http.Request, at stage) bool {
	switch {
	case r.Method != http.MethodGet:
		return false
	case at.phase == v1beta1.PhaseClearing, at.phase == v1beta1.PhaseLaunching, r.URL.Path == "/overview":
		return true
	case strings.HasSuffix(r.URL.Path, "/config"):
		// The checkpoint configuration is read for certain only to prepare the first attempt's upgrade.
		return at.phase != v1beta1.PhaseDeployed || at.attempt > 1 || run.Count.Read().Generation == 1
	}
	return false
}

// interceptJobManager records the operator's requests to Flink as steps, and injects the fault at one.
func (run *flinkRun) interceptJobManager(w http.ResponseWriter, r *http.Request, next http.Handler) {
	run.mutex.Lock()
	current := run.stage
	run.mutex.Unlock()
	if run.cutOff.Load() && run.inOutage() {
		panic(http.ErrAbortHandler)
	}

	// In this scenario the cluster is armed, and the requests to Flink are those for its session job.
	isForOtherResource := run.scenario.name == "session cluster's upgrade"
	isStep := !run.dependsOnTiming(r, current) && !isForOtherResource
	if !isStep || !run.recordStep(r.Method+" "+idPattern.ReplaceAllString(r.URL.Path, "ID")) {
		next.ServeHTTP(w, r)
		return
	}

	detached := testenv.ReplayableRequest(r)
	response, err := run.inject(func() (_ *http.Response, err error) {
		defer func() {
			if recover() != nil {
				err = testenv.ErrConnectionCut
			}
		}()
		recorder := httptest.NewRecorder()
		next.ServeHTTP(recorder, detached)
		return recorder.Result(), nil
	})
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer response.Body.Close()
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body)
}
