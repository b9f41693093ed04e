package apache

import (
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
)

var errSentinel = errors.New("it is a sentinel, which exists only for a health check of Apache's operator")

func (a *application) Stored() (dialect.Report, error) {
	if isSentinel(a.object) {
		return dialect.Report{}, errSentinel
	}
	status, err := dialect.DecodeStatus[apachev1.SparkApplicationStatus](a.object.Status)
	if err != nil {
		return dialect.Report{}, err
	}
	report := dialect.ReportOf(&status.JobStatus, status.ExecutorState)
	if status.Lifecycle == nil && status.CurrentState.CurrentStateSummary != "" {
		report.Legacy, err = a.legacy(&status.History)
	}
	return report, err
}

// Status appends what the record has passed and the stored history lacks. So it is the same however many passes saw that.
func (a *application) Status(report dialect.Report, moment dialect.Moment) (json.RawMessage, error) {
	status, err := dialect.DecodeStatus[apachev1.SparkApplicationStatus](moment.Stored)
	if err != nil {
		return nil, err
	}
	record, h := &report.Record, history{&status.History, moment.Now}
	stored, id := idOf(h.History), int64(max(record.Newest().Number-1, 0))
	steps := passed(record)
	switch final := steps[len(steps)-1]; {
	case stored > id && record.IsFinished():
		// The attempt that was announced has never come.
		steps = []step{{apachev1.StateFailed, stopping, record.Message}, final}
	case stored > id:
		steps = []step{final}
	case stored < id:
		h.restart(steps[0].message)
	case !record.IsFinished() && final.rank < over && rankOf(h.CurrentState.CurrentStateSummary) == over:
		// An edit has mended a spec that never got an attempt.
		h.enter(steps[0].state, steps[0].message)
	}
	if err := h.follow(steps, moment.Driver); err != nil {
		return nil, err
	}

	if record.Newest().Outcome != "" && !record.IsFinished() {
		id++
	}
	counts := record.RestartCounts
	h.CurrentAttemptSummary = &apachev1.AttemptSummary{AttemptInfo: apachev1.AttemptInfo{
		ID: max(id, stored), RestartCounter: counts.Restarts, FailureRestartCounter: counts.Failures, SchedulingFailureRestartCounter: counts.NotSubmitted,
	}}
	status.JobStatus, status.ExecutorState = dialect.StatusOf[string](&report)
	return json.Marshal(status)
}

func idOf(h *apachev1.History) int64 {
	if h.CurrentAttemptSummary == nil {
		return 0
	}
	return h.CurrentAttemptSummary.AttemptInfo.ID
}

// follow enters the steps that come after the current state. The last stands in place of one of its own rank.
func (h history) follow(steps []step, driver *corev1.PodStatus) error {
	current, isNew := rankOf(h.CurrentState.CurrentStateSummary), h.CurrentState.CurrentStateSummary == ""
	for i, s := range steps {
		switch {
		case !isNew && (s.rank < current || s.rank == current && i < len(steps)-1):
		case s.state == apachev1.StateScheduledToRestart && !isNew:
			h.restart(s.message)
		default:
			h.enter(s.state, s.message)
			if s.rank == stopping && driver != nil {
				if err := h.noteDriver(driver); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// noteDriver leaves out what the containers have said, which may quote their configuration.
func (h history) noteDriver(driver *corev1.PodStatus) error {
	driver = driver.DeepCopy()
	for _, container := range slices.Concat(driver.InitContainerStatuses, driver.ContainerStatuses) {
		for _, ended := range []*corev1.ContainerStateTerminated{container.State.Terminated, container.LastTerminationState.Terminated} {
			if ended != nil {
				ended.Message = ""
			}
		}
	}
	raw, err := json.Marshal(driver)
	h.CurrentState.LastObservedDriverStatus = &runtime.RawExtension{Raw: raw}
	h.enter(h.CurrentState.CurrentStateSummary, h.CurrentState.Message)
	return err
}

// Events has one for each state, under its name.
func (*application) Events(before, after dialect.Report) []dialect.Event {
	events := dialect.NoteEvents(before, after)
	was, is := &before.Record, &after.Record
	var known []step
	if was.Newest().Number == is.Newest().Number && was.Phase != commonv1.PhaseNew {
		known = passed(was)
	}
	for _, s := range passed(is) {
		isKnown := slices.ContainsFunc(known, func(k step) bool { return k.state == s.state && k.rank == s.rank })
		if !isKnown && (s.rank != initializing || was.Phase == commonv1.PhaseNew) {
			events = append(events, dialect.Event{Warning: isTrouble(s.state), Reason: string(s.state), Message: s.message})
		}
	}
	return events
}

func isTrouble(state apachev1.State) bool {
	return rankOf(state) == stopping && state != apachev1.StateSucceeded || state == apachev1.StateRunningBelowThreshold || state == apachev1.StateRetained
}
