package flinkplan

import (
	"fmt"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
)

// ReadSnapshot decodes and validates the spec of a FlinkStateSnapshot.
func ReadSnapshot(object *kinds.Object) (v1beta1.FlinkStateSnapshotSpec, finding.List) {
	var findings finding.List
	spec, decoded := decode.JSON[v1beta1.FlinkStateSnapshotSpec](object.Spec, "spec", &findings)
	if !decoded {
		return v1beta1.FlinkStateSnapshotSpec{}, findings
	}

	isSavepoint := spec.Savepoint != nil
	isCheckpoint := spec.Checkpoint != nil
	if isSavepoint == isCheckpoint {
		findings.AddError("spec", "a snapshot is either a savepoint or a checkpoint", "write savepoint: {} or checkpoint: {}")
	}

	alreadyExists := isSavepoint && spec.Savepoint.AlreadyExists
	if alreadyExists && spec.Savepoint.Path == "" {
		findings.AddError("spec.savepoint.path", "a savepoint that exists has a path", "give it, or remove alreadyExists")
	}
	if isSavepoint && !alreadyExists {
		flinkconfig.CheckEnum(&findings, "spec.savepoint.formatType", spec.Savepoint.FormatType,
			restapi.FormatCanonical, restapi.FormatNative)
	}

	job := spec.JobReference
	switch {
	case job == nil && alreadyExists:
		// An existing savepoint needs no job.
	case job == nil || job.Name == "" || job.Kind == "":
		findings.AddError("spec.jobReference", "no job is named", "write it like {kind: FlinkDeployment, name: my-job}")
	default:
		flinkconfig.CheckEnum(&findings, "spec.jobReference.kind", job.Kind,
			flinkkinds.Deployment.Kind, flinkkinds.SessionJob.Kind)
	}

	if limit := spec.BackoffLimit; limit != nil && *limit < -1 {
		findings.AddError("spec.backoffLimit", fmt.Sprint(*limit, " is not a number of tries"),
			"write 0 or more, or -1 for no end")
	}
	return spec, findings
}
