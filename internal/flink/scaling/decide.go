package scaling

import (
	"maps"
	"slices"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/timers"
)

// The reasons of events, which are those of the previous operator.
const (
	// EventScaling announces a request to Flink's adaptive scheduler.
	EventScaling       = "Scaling"
	eventScalingReport = "ScalingReport"
	eventSpecChanged   = "SpecChanged"
	eventSuspended     = "Suspended"
)

// Limits on what the status keeps.
const (
	maxDecisions        = 10
	maxChanges          = 20
	maxVertexNameLength = 60
	maxMessageLength    = 2048
)

// Observation is what a JobManager has reported about a job's parallelism.
type Observation struct {
	// Graph is nil if Flink has returned none.
	Graph *autoscaler.Graph
	// Error says why the graph, the requested parallelism or a sample that was due is missing.
	Error string
	// Requested is the parallelism that the job's scheduler aims for. It is nil unless the job can rescale in place.
	Requested map[string]int32
	// Sample is nil unless one was due. History holds the samples before it.
	Sample  *autoscaler.Sample
	History autoscaler.History
}

// IsSampleDue reports whether it is time for another sample. The tolerance keeps a poll that comes a little early from
// delaying the sample by a whole period.
func IsSampleDue(last, now time.Time, period time.Duration) bool {
	return now.Sub(last).Abs() >= period*9/10
}

// Input is all that a decision about a running job depends on.
type Input struct {
	Plan     *flinkplan.Plan
	Observed *Observation
	// Checkpoints is nil if the JobManager cannot tell yet.
	Checkpoints *restapi.CheckpointStatistics
	// Confidential holds the values that the status must not quote.
	Confidential []string
	Now          time.Time
}

// Outcome is what to do once the status is stored.
type Outcome struct {
	// Request is the parallelism to ask of the job's scheduler, or nil.
	Request map[string]int32
	// History is the history to store, with one more sample, or nil.
	History *autoscaler.History
	Events  []kinds.Event
}

type decision struct {
	Input
	status  *v1beta1.Autoscaler
	outcome Outcome
}

// Decide updates the autoscaler's status for a job that runs and is not about to be stopped.
func Decide(status *v1beta1.Autoscaler, in Input) Outcome {
	d := &decision{Input: in, status: status}
	observed := in.Observed
	if observed.Error != "" && status.Reason != autoscaler.ReasonMetricsMissing {
		d.setReason(autoscaler.ReasonMetricsMissing,
			"nothing is decided while no metrics can be collected: "+observed.Error)
	}
	if observed.Graph == nil {
		return d.outcome
	}

	d.measureRestart()
	if observed.Sample != nil {
		d.evaluateSample()
	}
	// The request is repeated for as long as Flink aims for another parallelism, so that neither a lost request nor a
	// new JobManager undoes a decision.
	method, _ := d.chooseMethod()
	if method == v1beta1.ScaleInPlace && !status.AwaitsRestart && Differs(status.Overrides, observed.Requested) {
		d.outcome.Request = status.Overrides
	}
	return d.outcome
}

// ReportNotRunning updates the autoscaler's status for a job that does not run, and returns the events to record.
// A job that is only restarting keeps the reason Rescaling.
func ReportNotRunning(status *v1beta1.Autoscaler, staysStopped bool) []kinds.Event {
	d := &decision{status: status}
	if status.Reason != autoscaler.ReasonRescaling || staysStopped {
		d.setReason(autoscaler.ReasonNotRunning, "nothing is decided until the job runs")
	}
	return d.outcome.Events
}

// ReportRefusal sets the overrides back to the parallelism that runs, after Flink has refused a request, and returns
// the events to record. The refused decision stays in the status, so that the next one waits for a whole window.
func ReportRefusal(status *v1beta1.Autoscaler, observed *Observation, why string) []kinds.Event {
	if status == nil || observed == nil || observed.Graph == nil {
		return nil
	}
	d := &decision{status: status}
	status.Overrides = observed.Graph.Parallelism()
	d.setReason(autoscaler.ReasonRefused, "Flink has refused the new parallelism: "+why)
	return d.outcome.Events
}

// measureRestart notes how long the last rescale took, once the job runs with the new parallelism.
func (d *decision) measureRestart() {
	last := d.lastDecision()
	if last == nil || last.Method == v1beta1.ScaleAdvice || last.RestartSeconds != 0 {
		return
	}
	if !Differs(d.status.Overrides, d.Observed.Graph.Parallelism()) {
		elapsed := min(max(d.Now.Sub(last.Time.Time), time.Second), 24*time.Hour)
		last.RestartSeconds = int32(elapsed.Seconds())
	}
}

func (d *decision) lastDecision() *v1beta1.ScalingDecision {
	if len(d.status.Decisions) == 0 {
		return nil
	}
	return &d.status.Decisions[len(d.status.Decisions)-1]
}

// setReason sets the autoscaler's reason, and warns once about a reason that holds the autoscaler back.
func (d *decision) setReason(reason, message string) {
	if d.status.Reason != reason && autoscaler.IsBlockingReason(reason) {
		d.outcome.Events = append(d.outcome.Events, kinds.Event{Warning: true, Reason: reason, Message: message})
	}
	d.status.Reason = reason
	d.status.Message = messages.Shorten(message, maxMessageLength)
}

func (d *decision) addEvent(reason, message string) {
	d.outcome.Events = append(d.outcome.Events, kinds.Event{Reason: reason, Message: message})
}

// chooseMethod returns how the job can be rescaled with its state. If it cannot, the method is ScaleAdvice, and the
// advice says why.
func (d *decision) chooseMethod() (v1beta1.ScalingMethod, autoscaler.Advice) {
	isAdaptive := d.Observed.Requested != nil
	// Also in place, Flink restarts the job from its last checkpoint.
	takesCheckpoints := d.Checkpoints != nil && d.Checkpoints.Enabled
	hasCheckpoint := takesCheckpoints && d.Checkpoints.Newest != nil
	needsNoState := d.Plan.Options.Autoscaler.AllowStateLoss && !d.Plan.IsStateful()

	switch {
	case isAdaptive && (hasCheckpoint || needsNoState):
		return v1beta1.ScaleInPlace, autoscaler.Advice{}
	case isAdaptive && takesCheckpoints:
		return v1beta1.ScaleAdvice, autoscaler.Advice{
			Reason:  autoscaler.ReasonStateAtRisk,
			Message: "a rescale waits for the job's first checkpoint",
		}
	case !mayRestart(d.Plan):
		return v1beta1.ScaleAdvice, autoscaler.Advice{
			Reason: autoscaler.ReasonStateAtRisk,
			Message: "a rescale would drop the job's state; set upgradeMode to last-state, " +
				"or take checkpoints under jobmanager.scheduler: adaptive, or set " + operatorconfig.KeyAllowStateLoss,
		}
	// The last restart did not apply the overrides, so another would not either.
	case Differs(d.status.Overrides, d.Observed.Graph.Parallelism()):
		return v1beta1.ScaleAdvice, autoscaler.Advice{
			Reason:  autoscaler.ReasonIgnored,
			Message: "Flink has started the job without the autoscaler's parallelism; set jobmanager.scheduler to adaptive",
		}
	}
	return v1beta1.ScaleRestart, autoscaler.Advice{}
}

// advise adds the new sample to the history, and returns the autoscaler's advice.
func (d *decision) advise() autoscaler.Advice {
	history := d.Observed.History
	if nonce := d.status.ResetNonce; nonce != nil && *nonce != history.ResetNonce {
		history = autoscaler.History{ResetNonce: *nonce}
	}

	graph := *d.Observed.Graph
	graph.Vertices = slices.Clone(graph.Vertices)
	for i := range graph.Vertices {
		// The name of a vertex may be a whole SQL statement.
		name := messages.Quote(graph.Vertices[i].Name, d.Confidential)
		graph.Vertices[i].Name = messages.Shorten(name, maxVertexNameLength)
	}

	history, advice := autoscaler.Advise(&d.Plan.Options.Autoscaler, history, d.status.Decisions, &graph,
		*d.Observed.Sample)
	d.outcome.History = &history
	return advice
}

// evaluateSample follows the advice for a new sample, as far as the job's state allows.
func (d *decision) evaluateSample() {
	advice := d.advise()
	method, obstacle := d.chooseMethod()
	running := d.Observed.Graph.Parallelism()
	awaitsSlots := method == v1beta1.ScaleInPlace && Differs(d.status.Overrides, running)
	advisesRescale := advice.Reason == autoscaler.ReasonRescaling

	switch {
	case awaitsSlots && (advice.Reason == autoscaler.ReasonSteady || advice.Reason == autoscaler.ReasonDelayed):
		d.status.Overrides = running
		d.addEvent(eventScalingReport, "the job no longer needs the slots that it has been waiting for")
	case awaitsSlots && (!advisesRescale || maps.Equal(advice.Parallelism, d.status.Overrides)):
		advice.Reason = autoscaler.ReasonRescaling
		advice.Message = "waiting for Flink to rescale the job, which needs free slots"
	case advice.Parallelism == nil:
	case !advisesRescale:
		d.recordDecision(v1beta1.ScaleAdvice, &advice)
	case method == v1beta1.ScaleAdvice:
		d.recordDecision(method, &advice)
		advice = obstacle
	default:
		if d.tuneMemory(advice.Memory) {
			method = v1beta1.ScaleRestart
		}
		d.recordDecision(method, &advice)
		d.rescale(method, advice.Parallelism)
	}
	d.setReason(advice.Reason, advice.Message)
}

// rescale sets the new parallelism, with the events that follow a ScalingReport under the previous operator.
// For a restart, the event SpecChanged follows when the job stops.
func (d *decision) rescale(method v1beta1.ScalingMethod, parallelism map[string]int32) {
	d.status.Overrides = parallelism
	d.status.AwaitsRestart = method == v1beta1.ScaleRestart
	d.outcome.History.Evaluation.Rescaled = true
	if method == v1beta1.ScaleRestart {
		d.addEvent(eventSuspended, "stopping the job to start it with the autoscaler's parallelism")
		return
	}
	d.addEvent(eventSpecChanged, "the autoscaler gives some vertices another parallelism")
	d.addEvent(EventScaling, "asking Flink's adaptive scheduler for the new parallelism")
}

var decisionPrefixes = map[v1beta1.ScalingMethod]string{
	v1beta1.ScaleInPlace: "scaling in place: ",
	v1beta1.ScaleRestart: "scaling by a restart: ",
	v1beta1.ScaleAdvice:  "recommended but not applied: ",
}

// recordDecision adds a decision to the status. A decision replaces the one before if that was mere advice, and the
// same advice is repeated only after the event interval.
func (d *decision) recordDecision(method v1beta1.ScalingMethod, advice *autoscaler.Advice) {
	next := v1beta1.ScalingDecision{
		Time:    *timers.Timestamp(d.Now),
		Method:  method,
		Message: messages.Shorten(decisionPrefixes[method]+advice.Explanation, maxMessageLength/2),
		Changes: advice.Changes[:min(len(advice.Changes), maxChanges)],
	}

	decisions := d.status.Decisions
	if last := d.lastDecision(); last != nil && last.Method == v1beta1.ScaleAdvice {
		isSame := slices.EqualFunc(last.Changes, next.Changes, func(a, b v1beta1.VertexChange) bool {
			return a.ID == b.ID && a.To == b.To
		})
		isRecent := d.Now.Sub(last.Time.Time) < d.Plan.Options.Autoscaler.EventInterval
		if method == v1beta1.ScaleAdvice && isSame && isRecent {
			return
		}
		decisions = decisions[:len(decisions)-1]
	}
	decisions = append(decisions, next)
	d.status.Decisions = decisions[max(len(decisions)-maxDecisions, 0):]
	d.addEvent(eventScalingReport, next.Message)
}
