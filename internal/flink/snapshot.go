package flink

import (
	"fmt"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

const (
	formatCanonical = "CANONICAL"
	formatNative    = "NATIVE"
)

// ReadSnapshot reads the spec of a FlinkStateSnapshot.
func ReadSnapshot(object *dialect.Object) (v1beta1.FlinkStateSnapshotSpec, finding.List) {
	var findings finding.List
	spec, decoded := dialect.Decode[v1beta1.FlinkStateSnapshotSpec](object.Spec, "spec", &findings)
	if !decoded {
		return v1beta1.FlinkStateSnapshotSpec{}, findings
	}
	r, savepoint, job := reader{findings: &findings}, spec.Savepoint, spec.JobReference
	if (savepoint == nil) == (spec.Checkpoint == nil) {
		findings.Refuse("spec", "a snapshot is either a savepoint or a checkpoint", "write savepoint: {} or checkpoint: {}")
	}
	exists := savepoint != nil && savepoint.AlreadyExists
	if exists && savepoint.Path == "" {
		findings.Refuse("spec.savepoint.path", "a savepoint that exists has a path", "give it, or remove alreadyExists")
	}
	if savepoint != nil && !exists {
		r.checkChoice("spec.savepoint.formatType", savepoint.FormatType, formatCanonical, formatNative)
	}
	switch {
	case job == nil && exists:
	case job == nil || job.Name == "" || job.Kind == "":
		findings.Refuse("spec.jobReference", "no job is named", "write it like {kind: FlinkDeployment, name: my-job}")
	default:
		r.checkChoice("spec.jobReference.kind", job.Kind, Deployment.Kind, SessionJob.Kind)
	}
	if limit := spec.BackoffLimit; limit != nil && *limit < -1 {
		findings.Refuse("spec.backoffLimit", fmt.Sprint(*limit, " is not a number of tries"), "write 0 or more, or -1 for no end")
	}
	return spec, findings
}
