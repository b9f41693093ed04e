package apache

import (
	"cmp"
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/meta"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/status/reasons"
)

// clusterStateByReason holds a cluster's state for each reason of its condition Ready. All other reasons give the state
// Submitted.
var clusterStateByReason = map[string]apachev1.State{
	reasons.Ready:           apachev1.StateRunningHealthy,
	reasons.Suspended:       apachev1.StateSuspended,
	reasons.InvalidSpec:     apachev1.StateFailed,
	reasons.AdmissionDenied: apachev1.StateSchedulingFailure,
}

// ReadStatus implements dialect.StatefulResource.
func (c *cluster) ReadStatus() (commonv1.ServerStatus, error) {
	if isSentinel(c.object) {
		return commonv1.ServerStatus{}, errSentinel
	}
	stored, err := dialect.DecodeStatus[apachev1.SparkClusterStatus](c.object.Status)
	return stored.ServerStatus, err
}

// EncodeStatus implements dialect.StatefulResource. It appends the cluster's state to the stored history.
func (*cluster) EncodeStatus(status commonv1.ServerStatus, inputs dialect.StatusContext) (json.RawMessage, error) {
	next, err := dialect.DecodeStatus[apachev1.SparkClusterStatus](inputs.Stored)
	if err != nil {
		return nil, err
	}
	next.ServerStatus = status
	if next.CurrentAttemptSummary == nil {
		next.CurrentAttemptSummary = &apachev1.AttemptSummary{}
	}

	history := historyWriter{History: &next.History, now: inputs.Now}
	if next.CurrentState.CurrentStateSummary == "" {
		history.enter(apachev1.StateSubmitted, "the cluster has been accepted")
	}
	ready := meta.FindStatusCondition(status.Conditions, commonv1.ConditionReady)
	history.enter(cmp.Or(clusterStateByReason[ready.Reason], apachev1.StateSubmitted), ready.Message)
	return json.Marshal(next)
}
