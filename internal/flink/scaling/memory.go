package scaling

import (
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

// eventMemoryTuning reports a change of the TaskManagers' memory.
const eventMemoryTuning = "MemoryTuning"

// TunedMemory returns the memory that the autoscaler has given the TaskManagers, or nil. The status may be nil.
func TunedMemory(status *v1beta1.Autoscaler) *v1beta1.TaskManagerMemory {
	if status == nil || status.Memory == nil {
		return nil
	}
	return &status.Memory.TaskManagerMemory
}

// tuneMemory stores the memory that goes with a rescale, and reports whether that changes the TaskManagers. Only a
// restart can apply such a change.
func (d *decision) tuneMemory(tuned *v1beta1.TaskManagerMemory) (hasChanged bool) {
	present := TunedMemory(d.status)
	if present == nil {
		present = &d.Plan.Options.Autoscaler.Memory.TaskManager.Memory
	}
	hasFailed := d.status.MemoryFailedFor == d.Plan.Fingerprint
	if tuned == nil || *tuned == *present || hasFailed || !mayRestart(d.Plan) {
		return false
	}
	d.addEvent(eventMemoryTuning,
		"each TaskManager gets "+autoscaler.DescribeMemory(tuned)+" in place of "+autoscaler.DescribeMemory(present))
	d.status.Memory = &v1beta1.TunedMemory{TaskManagerMemory: *tuned, Fingerprint: d.Plan.Fingerprint}
	return true
}

// DropOutdatedMemory makes an attempt that starts with another spec use the memory of that spec. Another job may need
// what tuning has taken away, such as managed memory.
func DropOutdatedMemory(status *v1beta1.Autoscaler, plan *flinkplan.Plan) {
	if status != nil && status.Memory != nil && status.Memory.Fingerprint != plan.Fingerprint {
		status.Memory = nil
	}
}

// UndoFailedTuning restarts a job with the memory of its spec once a tuned TaskManager has run out of memory. Such a
// job would never run long enough to be measured again. failure is the cause of the job's last exception, or nil.
func UndoFailedTuning(status *v1beta1.Autoscaler, failure *commonv1.Diagnosis) []kinds.Event {
	// While a restart is pending, the exception is that of the TaskManagers from before the tuning.
	if TunedMemory(status) == nil || status.AwaitsRestart || failure == nil ||
		failure.Cause != reasons.ExecutorOutOfMemory {
		return nil
	}
	status.MemoryFailedFor, status.Memory, status.AwaitsRestart = status.Memory.Fingerprint, nil, true
	return []kinds.Event{{
		Warning: true,
		Reason:  eventMemoryTuning,
		Message: "a tuned TaskManager ran out of memory, so the job has the memory of its spec until the spec is edited",
	}}
}
