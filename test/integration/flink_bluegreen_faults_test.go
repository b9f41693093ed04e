//go:build integration

package integration

import (
	"cmp"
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
)

// switchPath is a story of a blue/green deployment that must end the same whatever happens to the operator.
type switchPath struct {
	name       string
	steps      int
	play       func(*switchTrial)
	serving    v1beta1.Colour
	starts     string
	savepoints int
}

var switchPaths = []switchPath{
	{name: "first start", steps: 4, serving: blue, starts: "first empty", play: func(t *switchTrial) {
		t.isArmed.Store(true)
		t.pair().Apply(pairSpec())
		t.needs("blue", h.Serves(blue))
	}},
	{name: "switch", steps: 8, serving: green, starts: "first empty, second", savepoints: 1, play: func(t *switchTrial) {
		t.begin().EditTemplate(second)
		t.needs("green", h.Serves(green))
	}},
	{name: "abort, and another switch", steps: 16, serving: green, starts: "first empty, third", savepoints: 2, play: func(t *switchTrial) {
		pair := t.begin()
		pair.EditTemplate(broken)
		t.needs("the abort", func(s *switchStatus) bool {
			return h.IsAborted(s) && pair.Colour(green).Is(isIn(v1beta1.StateSuspended))
		})
		pair.EditTemplate("job: {args: [third]}")
		t.needs("green", h.Serves(green))
	}},
}

// switchTrial is one such story with one fault at one of the writes that are the switch's own.
type switchTrial struct {
	*trial
	*flinkWorld
	// Both of those have it.
	*world
	at      string
	isArmed atomic.Bool
	// The trial's mutex guards these.
	stage string
	steps []string
}

func (t *switchTrial) begin() *h.BlueGreen {
	pair := t.runBlue()
	t.awaitBackend("count-blue-rest")
	t.isArmed.Store(true)
	return pair
}

func (t *switchTrial) needs(what string, check func(*switchStatus) bool) {
	t.t.Helper()
	t.need(what, func() bool {
		status, isCurrent := t.pair().ReadStatus()
		return t.outage.Load() == nil && isCurrent && check(status)
	})
}

var ofSwitch = regexp.MustCompile(`^(POST (flinkdeployments|flinkstatesnapshots|ingresses)|PUT ingresses/count|` +
	`DELETE (flinkdeployments/.*|configmaps/stoker-state-.*))$`)

// stepOf names a write, and for a status returns where that stands. One that stays in its phase has no name.
func (t *switchTrial) stepOf(request *http.Request) (step, stage string) {
	var sent struct {
		Spec   json.RawMessage
		Status switchStatus
	}
	_ = json.Unmarshal([]byte(bodyOf(request)), &sent)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch write := describe(request); {
	case write == "PUT flinkbluegreendeployments/count/status":
		if stage = fmt.Sprint(sent.Status.Lifecycle.Number, " ", sent.Status.Lifecycle.Phase); stage != t.stage {
			step = "storing " + stage
		}
	case ofSwitch.MatchString(write), strings.HasPrefix(write, "PATCH flinkdeployments/") && sent.Spec != nil:
		number, _, _ := strings.Cut(t.stage, " ")
		step = write + " for start " + number
	}
	if step == "" || !t.isArmed.Load() {
		return "", stage
	}
	if !slices.Contains(t.steps, step) {
		t.steps = append(t.steps, step)
	}
	return step, stage
}

func (t *switchTrial) armed(o *operator) {
	isOfJob := func(read string) bool { return read == "GET flinkbluegreendeployments" }
	t.gateReads(o, isOfJob, func(request *http.Request, transport http.RoundTripper) (*http.Response, error) {
		step, stage := t.stepOf(request)
		return t.send(request, transport, step != "" && step == t.at && !t.struck.Swap(true), func() { t.stage = cmp.Or(stage, t.stage) })
	})
}

func holdSwitchTrial(test *testing.T, path switchPath, f fault, at string) *switchTrial {
	w := newIdleFlinkWorld(test)
	t := &switchTrial{trial: &trial{world: w.world, fault: f}, flinkWorld: w, world: w.world, at: at}
	w.start(t.armed)
	test.Cleanup(func() {
		if frozen := t.outage.Swap(nil); frozen != nil && !t.cutOff.Load() {
			frozen.mend()
		}
	})
	path.play(t)
	t.need("the fault", func() bool { return t.outage.Load() == nil && (at == "" || t.struck.Load()) })
	t.needs("the end", h.Serves(path.serving))
	w.awaitBackend(path.serving.Of("count") + "-rest")
	t.pair().Colour(path.serving).AwaitRunning(1)
	t.pair().Colour(path.serving.Other()).AwaitGone()
	w.expectColours(path.starts, path.savepoints)
	return t
}

func TestEverySwitchEndsTheSameUnderEveryFault(t *testing.T) {
	t.Parallel()
	const sample = 59
	for p, path := range switchPaths {
		t.Run(path.name, func(t *testing.T) {
			t.Parallel()
			var found []string
			t.Run("no fault", func(t *testing.T) { found = holdSwitchTrial(t, path, fault{}, "").steps })
			slices.Sort(found)
			expect(t, "the number of the steps\n"+strings.Join(found, "\n"), len(found), path.steps)
			points := 7 * p
			for number, step := range found {
				// The plain switch meets every fault at every step.
				for _, f := range faultsAt(p-1, number+len(faults), step) {
					if points++; (h.Full || points%sample == 0) && !t.Failed() {
						t.Run(f.name+" at "+step, func(t *testing.T) { t.Parallel(); holdSwitchTrial(t, path, f, step) })
					}
				}
			}
		})
	}
}
