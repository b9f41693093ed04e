//go:build integration

package integration

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/standin"
)

// upgradePath is a story that must end the same whatever happens to the operator.
type upgradePath struct {
	name string
	// steps is how many writes and requests to Flink it takes, once it has armed the trial.
	steps int
	play  func(*flinkTrial)
	// starts and savepoints are what Flink has done by its end.
	starts     string
	savepoints int
}

// upgradeOf is the story of an edit.
func upgradeOf(patches ...string) func(*flinkTrial) {
	return func(t *flinkTrial) {
		t.runCount(append(patches, secretOption)...)
		t.arm(t.count)
		t.count.Edit(second)
		t.needs(t.count, "the second attempt", h.Runs(2))
	}
}

const secretOption = "flinkConfiguration: {db.password: " + confidential + "}"

var upgradePaths = []upgradePath{
	{name: "savepoint", steps: 25, starts: "first empty, second", savepoints: 1, play: upgradeOf()},
	{name: "last state from HA", steps: 18, starts: "first empty, second", play: upgradeOf(withHA, lastState)},
	{name: "last state by cancelling", steps: 23, starts: "first empty, second", play: upgradeOf(lastState)},
	{name: "stateless", steps: 18, starts: "first empty, second empty", play: upgradeOf(withHA, stateless)},
	{name: "first start", steps: 16, starts: "first empty", play: func(t *flinkTrial) {
		t.arm(t.count)
		t.count.Apply(sessionCluster, application, "{serviceAccount: null, ingress: {template: count.example.com}}")
		t.needs(t.count, "the first attempt", h.Runs(1))
	}},
	{name: "suspend and resume", steps: 19, starts: "first empty, first", play: func(t *flinkTrial) {
		t.runCount(withHA, lastState)
		t.arm(t.count)
		t.count.Edit(suspend)
		t.needs(t.count, "the suspension", isIn(v1beta1.StateSuspended))
		t.count.Edit(resume)
		t.needs(t.count, "the second attempt", h.Runs(2))
	}},
	{name: "rollback", steps: 23, starts: "first empty, first", play: func(t *flinkTrial) {
		t.runCount(withHA, lastState, option("deployment.rollback.enabled", "true"))
		t.from = 2
		t.arm(t.count)
		t.count.Edit("job: {args: [second, " + standin.Throws + "]}")
		t.needs(t.count, "the rollback", h.Runs(3))
	}},
	{name: "redeploy", steps: 16, starts: "first empty, first", play: func(t *flinkTrial) {
		// It takes no more checkpoints, so this one stays the newest.
		status := t.runCount(withHA)
		t.manager().End("FAILED", "")
		t.count.Await("failed", has("Failed"))
		t.arm(t.count)
		t.count.Edit(fmt.Sprintf("job: {savepointRedeployNonce: 1, initialSavepointPath: %q}", status.Lifecycle.Checkpoint.Path))
		t.needs(t.count, "the second attempt", h.Runs(2))
	}},
	{name: "restart of a failed job", steps: 19, starts: "first empty, first", play: func(t *flinkTrial) {
		t.runCount(option("job.restart.failed", "true"), secretOption)
		t.manager().Checkpoint()
		t.arm(t.count)
		t.manager().End("FAILED", "IllegalStateException: wrong login "+confidential)
		t.needs(t.count, "the second attempt", h.Runs(2))
	}},
	{name: "recovery", steps: 13, starts: "first empty, first", play: func(t *flinkTrial) {
		t.runCount(withHA)
		t.operator.stop()
		t.delete(t.deployment())
		t.awaitThat("the pod to go", func() bool { return len(t.managerPods()) == 0 })
		t.arm(t.count)
		t.start(t.armed)
		t.needs(t.count, "the second attempt", h.Runs(2))
	}},
	{name: "deletion with a savepoint", steps: 19, starts: "first empty", savepoints: 1, play: func(t *flinkTrial) {
		t.runCount(withHA, option("job.savepoint-on-deletion", "true"))
		t.arm(t.count)
		t.count.Remove()
		t.need("the deletion", func() bool { return t.outage.Load() == nil && t.count.Read().UID == "" })
		t.awaitEvent("count", "Cleanup", "s3://savepoints/savepoint-")
	}},
	{name: "session job", steps: 16, starts: "first empty, second", savepoints: 1, play: func(t *flinkTrial) {
		job := t.sessionJob("jar")
		job.AwaitRunning(1)
		t.checkpointed(job)
		t.arm(job)
		job.Edit(second)
		t.needs(job, "the second attempt", h.Runs(2))
	}},
}

// flinkTrial is one such story with one fault at one step. Steps are known by name and not by number, because a status
// is also written for what Flink is seen to do meanwhile.
type flinkTrial struct {
	*trial
	*flinkWorld
	// Both of those have it.
	*world
	path upgradePath
	at   string

	// from is the first attempt whose steps count. The rest is guarded by the trial's mutex.
	from  int32
	job   *h.Flink
	stage stage
	steps []string
}

// stage is where the stored status stands.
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

func (t *flinkTrial) arm(job *h.Flink) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.job, t.stage = job, stageOf(&job.Read().Status)
}

func (t *flinkTrial) needs(job *h.Flink, what string, check func(*h.FlinkStatus) bool) {
	t.t.Helper()
	t.need(what, func() bool { return t.outage.Load() == nil && job.Is(check) })
}

// isPoint notes a step, and reports whether the fault strikes at it.
func (t *flinkTrial) isPoint(step string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if step = fmt.Sprintf("%s while %d is %s", step, t.stage.attempt, t.stage.phase); t.job == nil || t.stage.attempt < t.from {
		return false
	}
	if !slices.Contains(t.steps, step) {
		t.steps = append(t.steps, step)
	}
	return step == t.at && !t.struck.Swap(true)
}

var ids = regexp.MustCompile(`[0-9a-f]{32}|0x\w+_job.jar|\d{13}`)

// stepOf names a write. One that comes and goes with the timing has no name: a status that stays in its phase, and the record of a checkpoint.
func (t *flinkTrial) stepOf(request *http.Request) (step string, next *stage) {
	var sent struct {
		Metadata struct{ Name string }
		Status   h.FlinkStatus
	}
	write := ids.ReplaceAllString(describe(request), "ID")
	_ = json.Unmarshal([]byte(bodyOf(request)), &sent)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case t.job == nil, strings.Contains(write, " flinkstatesnapshots/"), t.job.Kind == "FlinkSessionJob" && strings.Contains(write, "flinkdeployments"):
		return "", nil
	case strings.HasPrefix(write, "PATCH configmaps/stoker-state-") && t.stage.phase == v1beta1.PhaseDeployed:
		return "", nil
	case strings.HasSuffix(write, "/status"):
		if next = new(stageOf(&sent.Status)); *next == t.stage {
			return "", nil
		}
		return fmt.Sprintf("storing %d as %s", next.attempt, next.phase), next
	case request.Method == http.MethodPost:
		// Kubernetes' own kinds travel as protocol buffers, in which the name is the first to hold the job's.
		return write + " " + ids.ReplaceAllString(namePattern.FindString(bodyOf(request)), "ID"), nil
	}
	return write, nil
}

var namePattern = regexp.MustCompile(`(?:[a-z]+-)*(?:count|guest)[a-z:-]*`)

func (t *flinkTrial) armed(o *operator) {
	isOfJob := func(read string) bool { return strings.Contains(read, " flink") }
	t.gateReads(o, isOfJob, func(request *http.Request, transport http.RoundTripper) (*http.Response, error) {
		step, next := t.stepOf(request)
		return t.send(request, transport, step != "" && t.isPoint(step), func() { t.stage = *cmp.Or(next, &t.stage) })
	})
}

// answer has the fault strike at a request to Flink. Whether a JobManager is asked on its way up or down is a matter of timing.
func (t *flinkTrial) answer(w http.ResponseWriter, r *http.Request, next http.Handler) {
	t.mutex.Lock()
	phase, attempt := t.stage.phase, t.stage.attempt
	t.mutex.Unlock()
	if t.cutOff.Load() && t.outage.Load() != nil {
		panic(http.ErrAbortHandler)
	}
	isPassing := r.Method == http.MethodGet && (phase == v1beta1.PhaseClearing || phase == v1beta1.PhaseLaunching || r.URL.Path == "/overview" ||
		strings.HasSuffix(r.URL.Path, "/config") && (phase != v1beta1.PhaseDeployed || attempt > 1 || t.count.Read().Generation == 1))
	if isPassing || !t.isPoint(r.Method+" "+ids.ReplaceAllString(r.URL.Path, "ID")) {
		next.ServeHTTP(w, r)
		return
	}
	late := replayable(r)
	response, err := t.fault.strike(t.trial, func() (_ *http.Response, err error) {
		defer func() {
			if recover() != nil {
				err = errCut
			}
		}()
		recorder := httptest.NewRecorder()
		next.ServeHTTP(recorder, late)
		return recorder.Result(), nil
	})
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer response.Body.Close()
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body)
}

// replayable returns a request that can be served once its sender has gone.
func replayable(r *http.Request) *http.Request {
	kept := r.Clone(context.WithoutCancel(r.Context()))
	kept.Body = io.NopCloser(bytes.NewReader(h.Must(io.ReadAll(r.Body))))
	return kept
}

func holdFlinkTrial(test *testing.T, path upgradePath, f fault, at string) *flinkTrial {
	w := newIdleFlinkWorld(test)
	t := &flinkTrial{trial: &trial{world: w.world, fault: f}, flinkWorld: w, world: w.world, path: path, at: at}
	// Invariant 7: these look like the job's own in all but their owner and their exact name.
	bystanders := []*corev1.ConfigMap{{ObjectMeta: w.meta("bystander")}, {ObjectMeta: w.meta("count-other-config-map")}}
	for _, bystander := range bystanders {
		bystander.Labels = map[string]string{
			"stoker.dev/kind": "flinkdeployment.flink.apache.org", "stoker.dev/job": "count", "stoker.dev/attempt": "1",
			"app": "count", "type": "flink-native-kubernetes",
		}
		w.create(bystander)
	}
	w.answerWith(t.answer)
	first := w.start(t.armed)
	test.Cleanup(func() {
		if frozen := t.outage.Swap(nil); frozen != nil && !t.cutOff.Load() {
			frozen.mend()
		}
	})
	path.play(t)
	// The last steps follow the status that the story ends with.
	t.need("the fault", func() bool { return t.outage.Load() == nil && (at == "" || t.struck.Load()) })
	t.awaitThat("the upgrade's savepoint to be listed", func() bool {
		listed := w.snapshots()
		return len(listed) == path.savepoints && !slices.ContainsFunc(listed, func(s v1beta1.FlinkStateSnapshot) bool { return s.Status.Path == "" })
	})
	if t.job.Read().UID != "" {
		w.awaitPolls()
		t.job.Await("settled", func(s *h.FlinkStatus) bool {
			return s.Lifecycle.Reason == "Running" && len(s.Lifecycle.OwedSnapshots) == 0
		})
		t.expectRest()
	}
	w.expectStarts(path.starts, path.savepoints)
	if told := t.job.Describe() + first.logged() + w.operator.logged(); strings.Contains(told, confidential) {
		test.Errorf("a configuration value got out: %s", told)
	}
	for _, bystander := range bystanders {
		expect(test, "the UID of "+bystander.Name, w.configMap(bystander.Name).UID, bystander.UID)
	}
	return t
}

// expectRest holds to invariants 4 and 9: another operator, set up otherwise, finds nothing to do.
func (t *flinkTrial) expectRest() {
	t.intercept.Store(nil)
	last := t.start(withDefault("taskmanager.numberOfTaskSlots", "1"), withDefault("pipeline.max-parallelism", "64"))
	t.awaitLog("Starting Flink's workers")
	t.awaitPolls()
	if writes := last.written(); len(writes) > 0 {
		t.t.Errorf("after the end, an operator wrote %v\n%s", writes, last.logged())
	}
}

// faultsAt returns those that strike at a step. The first path meets all of them everywhere; the others meet a stop
// of the operator and one more, in turn. A read changes nothing, so it can only fail.
func faultsAt(path, number int, step string) []fault {
	switch {
	case strings.HasPrefix(step, "GET "):
		return faults[1:2]
	case path == 0:
		return faults
	}
	return []fault{faults[0], faults[1+(path+number)%(len(faults)-1)]}
}

func TestEveryUpgradePathEndsTheSameUnderEveryFault(t *testing.T) {
	t.Parallel()
	const sample = 47
	steps := 0
	for p, path := range upgradePaths {
		steps += path.steps
		t.Run(path.name, func(t *testing.T) {
			t.Parallel()
			var found []string
			t.Run("no fault", func(t *testing.T) { found = holdFlinkTrial(t, path, fault{}, "").steps })
			slices.Sort(found)
			expect(t, "the number of the steps\n"+strings.Join(found, "\n"), len(found), path.steps)
			points := 5 * p
			for number, step := range found {
				for _, f := range faultsAt(p, number, step) {
					if points++; (h.Full || points%sample == 0) && !t.Failed() {
						t.Run(f.name+" at "+step, func(t *testing.T) { t.Parallel(); holdFlinkTrial(t, path, f, step) })
					}
				}
			}
		})
	}
	if docs := string(h.Must(os.ReadFile(h.Path("docs", "architecture.md")))); !strings.Contains(docs, fmt.Sprintf(" %d steps", steps)) {
		t.Errorf("docs/architecture.md does not say that there are %d steps", steps)
	}
}
