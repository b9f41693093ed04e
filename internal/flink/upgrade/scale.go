package upgrade

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/autoscale"
	"stoker.dev/stoker/internal/lifecycle"
)

// Scaling is what has been asked for the autoscaler's sake, of a job that runs.
type Scaling struct {
	// Graph is nil if Flink has given none. Trouble then says why, as it does for a sample that was due.
	Graph   *autoscale.Graph
	Trouble string
	// Requested is nil unless the job's scheduler can rescale it in place.
	Requested map[string]int32
	// Sample is nil between two that are due. History comes with it.
	Sample  *autoscale.Sample
	History autoscale.History
}

// The most that a status keeps.
const (
	mostDecisions = 10
	mostChanges   = 20
	longestName   = 60
)

func (s *step) overrides() map[string]int32 {
	return cmp.Or(s.Status.Autoscaler, &v1beta1.Autoscaler{}).Overrides
}

func (s *step) awaitsRescale() bool {
	return s.Status.Autoscaler != nil && s.Status.Autoscaler.AwaitsRestart
}

// mayRestart reports whether a restart keeps the job's state, or need not.
func (s *step) mayRestart() bool {
	return s.Wanted().IsStateful() || s.Wanted().Options.Scaling.MayDropState
}

// differs ignores the vertices that only one of them has.
func differs(wanted, found map[string]int32) bool {
	for id, parallelism := range found {
		if cmp.Or(wanted[id], parallelism) != parallelism {
			return true
		}
	}
	return false
}

// followScaling takes in the autoscaler's switch and its nonce. Without its overrides a job returns to its spec: at
// once if that keeps its state, and else at its next start.
func (s *step) followScaling() {
	plan, before := s.Wanted(), s.Status.Autoscaler
	if plan.Job == nil || plan.Invalid != "" {
		return
	}
	isOn, nonce := plan.Options.Scaling.Enabled, plan.Job.AutoscalerResetNonce
	if before == nil || !isOn || flink.IsNew(nonce, before.ResetNonce) {
		s.Status.Autoscaler = &v1beta1.Autoscaler{AwaitsRestart: (s.awaitsRescale() || len(s.overrides()) > 0) && !s.isIdle() && s.FinishTime == nil}
	}
	a := s.Status.Autoscaler
	if a.ResetNonce = nonce; a.AwaitsRestart && !s.mayRestart() {
		a.AwaitsRestart, a.Overrides = false, nil
	}
	switch {
	case a.AwaitsRestart && len(a.Overrides) == 0:
		a.Reason, a.Message = autoscale.ReasonRescaling, "the job is being restarted with the parallelism of its spec"
	case !isOn:
		s.Status.Autoscaler = nil
	}
}

// scale follows a job that runs and has nothing else ahead of it.
func (s *step) scale() {
	a := s.Status.Autoscaler
	if a == nil || a.AwaitsRestart || s.Wanted().Invalid != "" {
		return
	}
	if s.Phase != v1beta1.PhaseDeployed || !s.isUp() || s.Answer == nil || s.Answer.Scaling == nil || s.cause() != "" {
		if a.Reason != autoscale.ReasonRescaling || s.Suspended || s.FinishTime != nil {
			s.advise(autoscale.ReasonNotRunning, "nothing is decided until the job runs")
		}
		return
	}
	seen := s.Answer.Scaling
	if seen.Trouble != "" && a.Reason != autoscale.ReasonMetricsMissing {
		s.advise(autoscale.ReasonMetricsMissing, "nothing is decided while no metrics can be collected: "+seen.Trouble)
	}
	if seen.Graph == nil {
		return
	}
	running := seen.Graph.Parallelism()
	if last := s.lastDecision(); last != nil && last.Method != v1beta1.ScaleAdvice && last.RestartSeconds == 0 && !differs(a.Overrides, running) {
		last.RestartSeconds = int32(min(max(s.Now.Sub(last.Time.Time), time.Second), 24*time.Hour).Seconds())
	}
	if seen.Sample != nil {
		s.decideScale(seen)
	}
	// Asked for as long as Flink has another wish, so that neither a lost request nor a new JobManager undoes a decision.
	if method, _ := s.scalingMethod(seen); method == v1beta1.ScaleInPlace && !a.AwaitsRestart && differs(a.Overrides, seen.Requested) {
		s.rescale = a.Overrides
	}
}

func (s *step) lastDecision() *v1beta1.ScalingDecision {
	if all := s.Status.Autoscaler.Decisions; len(all) > 0 {
		return &all[len(all)-1]
	}
	return nil
}

// advise announces what holds the autoscaler back, once.
func (s *step) advise(reason, message string) {
	a := s.Status.Autoscaler
	if a.Reason != reason && autoscale.IsHindrance(reason) {
		s.warn(reason, message)
	}
	a.Reason, a.Message = reason, lifecycle.Shorten(message, maxMessage)
}

// scalingMethod returns how the job can be rescaled with its state, or else the advice that says why it cannot.
func (s *step) scalingMethod(seen *Scaling) (v1beta1.ScalingMethod, autoscale.Advice) {
	checkpoints := s.Answer.Checkpoints
	// In place too, Flink starts the job anew from its last checkpoint.
	isCheckpointing := seen.Requested != nil && checkpoints != nil && checkpoints.Enabled
	switch {
	case isCheckpointing && checkpoints.Newest != nil, seen.Requested != nil && s.Wanted().Options.Scaling.MayDropState && !s.Wanted().IsStateful():
		return v1beta1.ScaleInPlace, autoscale.Advice{}
	case isCheckpointing:
		return v1beta1.ScaleAdvice, autoscale.Advice{Reason: autoscale.ReasonStateAtRisk, Message: "a rescale waits for the job's first checkpoint"}
	case !s.mayRestart():
		return v1beta1.ScaleAdvice, autoscale.Advice{Reason: autoscale.ReasonStateAtRisk, Message: "a rescale would drop the job's state; " +
			"set upgradeMode to last-state, or take checkpoints under jobmanager.scheduler: adaptive, or set " + flink.KeyMayDropState}
	// Another restart would change nothing either.
	case differs(s.overrides(), seen.Graph.Parallelism()):
		return v1beta1.ScaleAdvice, autoscale.Advice{
			Reason: autoscale.ReasonIgnored, Message: "Flink has started the job without the autoscaler's parallelism; set jobmanager.scheduler to adaptive",
		}
	}
	return v1beta1.ScaleRestart, autoscale.Advice{}
}

func (s *step) decideScale(seen *Scaling) {
	a, history, graph := s.Status.Autoscaler, seen.History, *seen.Graph
	if nonce := ptr.Deref(a.ResetNonce, history.ResetNonce); nonce != history.ResetNonce {
		history = autoscale.History{ResetNonce: nonce}
	}
	graph.Vertices = slices.Clone(graph.Vertices)
	for i := range graph.Vertices {
		// The name of a vertex may be a whole SQL statement.
		graph.Vertices[i].Name = lifecycle.Shorten(lifecycle.Quote(graph.Vertices[i].Name, s.Deployed().Confidential), longestName)
	}
	history, advice := autoscale.Advise(&s.Wanted().Options.Scaling, history, a.Decisions, &graph, *seen.Sample)
	s.history = &history

	method, obstacle := s.scalingMethod(seen)
	lacksSlots := method == v1beta1.ScaleInPlace && differs(a.Overrides, graph.Parallelism())
	switch {
	case lacksSlots && (advice.Reason == autoscale.ReasonSteady || advice.Reason == autoscale.ReasonDelayed):
		a.Overrides, s.astir = graph.Parallelism(), true
		s.tell(eventScaling, "the job no longer needs the slots that it has been waiting for")
	case lacksSlots && (advice.Reason != autoscale.ReasonRescaling || maps.Equal(advice.Parallelism, a.Overrides)):
		advice.Reason, advice.Message = autoscale.ReasonRescaling, "waiting for Flink to rescale the job, which takes free slots"
	case advice.Parallelism == nil:
	case advice.Reason != autoscale.ReasonRescaling:
		s.record(v1beta1.ScaleAdvice, &advice)
	case method == v1beta1.ScaleAdvice:
		s.record(method, &advice)
		advice = obstacle
	default:
		s.record(method, &advice)
		a.Overrides, a.AwaitsRestart = advice.Parallelism, method == v1beta1.ScaleRestart
	}
	s.advise(advice.Reason, advice.Message)
}

// record keeps only the newest of a run of advice, and repeats the same advice only now and then.
func (s *step) record(method v1beta1.ScalingMethod, advice *autoscale.Advice) {
	words := map[v1beta1.ScalingMethod]string{
		v1beta1.ScaleInPlace: "scaling in place: ", v1beta1.ScaleRestart: "scaling by a restart: ", v1beta1.ScaleAdvice: "advised and not carried out: ",
	}
	a, last := s.Status.Autoscaler, s.lastDecision()
	made := v1beta1.ScalingDecision{
		Time: *s.stamp(), Method: method, Message: lifecycle.Shorten(words[method]+advice.Grounds, maxMessage/2),
		Changes: advice.Changes[:min(len(advice.Changes), mostChanges)],
	}
	if last != nil && last.Method == v1beta1.ScaleAdvice {
		isSame := slices.EqualFunc(last.Changes, made.Changes, func(a, b v1beta1.VertexChange) bool { return a.ID == b.ID && a.To == b.To })
		if method == v1beta1.ScaleAdvice && isSame && s.Now.Sub(last.Time.Time) < s.Wanted().Options.Scaling.EventInterval {
			return
		}
		a.Decisions = a.Decisions[:len(a.Decisions)-1]
	}
	a.Decisions, s.astir = append(a.Decisions[max(len(a.Decisions)+1-mostDecisions, 0):], made), true
	s.tell(eventScaling, made.Message)
}

// refuseScale goes back to what runs. The decision stays, so that the next takes a whole window.
func (s *step) refuseScale(why string) {
	if s.Answer != nil && s.Answer.Scaling != nil && s.Answer.Scaling.Graph != nil && s.Status.Autoscaler != nil {
		s.Status.Autoscaler.Overrides = s.Answer.Scaling.Graph.Parallelism()
		s.advise(autoscale.ReasonRefused, "Flink has refused the new parallelism: "+why)
	}
}
