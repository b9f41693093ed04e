// Package scaling applies the autoscaler's advice to a Flink job: it chooses between rescaling in place, a restart and
// mere advice, and keeps status.autoscaler. Package autoscaler computes the advice. Neither does I/O.
package scaling

import (
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
)

// Overrides returns the parallelism that the autoscaler has given the job's vertices. The status may be nil.
func Overrides(status *v1beta1.Autoscaler) map[string]int32 {
	if status == nil {
		return nil
	}
	return status.Overrides
}

// AwaitsRestart reports whether the job needs a restart to get its parallelism. The status may be nil.
func AwaitsRestart(status *v1beta1.Autoscaler) bool { return status != nil && status.AwaitsRestart }

// Differs reports whether a vertex has another parallelism than the wanted one.
// It ignores the vertices that only one of the maps has.
func Differs(wanted, actual map[string]int32) bool {
	for id, parallelism := range actual {
		if wanted[id] != 0 && wanted[id] != parallelism {
			return true
		}
	}
	return false
}

// mayRestart reports whether a restart keeps the job's state, or the user allows the state to be dropped.
func mayRestart(plan *flinkplan.Plan) bool {
	return plan.IsStateful() || plan.Options.Autoscaler.AllowStateLoss
}

// ApplySpec returns the autoscaler's status after the spec has turned the autoscaler on or off, or has reset it.
// It may change its argument. A job that loses its overrides returns to the parallelism of its spec: at once if the
// job is active and a restart keeps its state, and otherwise at its next start.
func ApplySpec(status *v1beta1.Autoscaler, plan *flinkplan.Plan, isJobActive bool) *v1beta1.Autoscaler {
	if plan.Job == nil || plan.Invalid != "" {
		return status
	}
	isEnabled, nonce := plan.Options.Autoscaler.Enabled, plan.Job.AutoscalerResetNonce
	needsReset := status == nil || !isEnabled || flinkplan.IsNewNonce(nonce, status.ResetNonce)
	// A nonce that is removed from the spec stays in the status, so that putting it back resets nothing.
	if nonce == nil && status != nil {
		nonce = status.ResetNonce
	}
	if needsReset {
		wasScaled := AwaitsRestart(status) || len(Overrides(status)) > 0
		status = &v1beta1.Autoscaler{AwaitsRestart: wasScaled && isJobActive}
	}
	status.ResetNonce = nonce
	if status.Memory != nil && !plan.Options.Autoscaler.Memory.Enabled {
		status.Memory = nil
		status.AwaitsRestart = status.AwaitsRestart || isJobActive && mayRestart(plan)
	}
	if status.AwaitsRestart && !mayRestart(plan) {
		status.AwaitsRestart = false
		status.Overrides = nil
	}

	switch {
	case status.AwaitsRestart && len(status.Overrides) == 0:
		status.Reason = autoscaler.ReasonRescaling
		status.Message = "the job is being restarted with the parallelism of its spec"
	case !isEnabled:
		return nil
	}
	return status
}
