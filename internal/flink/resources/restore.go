package resources

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
)

// StartsEmpty reports whether `stoker restore --empty` set the job's savepointRedeployNonce.
func StartsEmpty(object *kinds.Object, job *v1beta1.JobSpec) bool {
	if job == nil || job.SavepointRedeployNonce == nil {
		return false
	}
	return object.Annotations[commonv1.AnnotationStartEmpty] == strconv.FormatInt(*job.SavepointRedeployNonce, 10)
}

// ResolveInitialSavepointPath sets the job's initialSavepointPath to the restore path in the configuration, if there is
// one. It adds a finding if both are set and differ.
func ResolveInitialSavepointPath(read flinkconfig.Reader, object *kinds.Object, job *v1beta1.JobSpec) {
	configured := read.Config.Get(flinkconfig.KeyRestorePath)
	if configured == "" || configured == job.InitialSavepointPath || StartsEmpty(object, job) {
		return
	}
	if job.InitialSavepointPath == "" {
		job.InitialSavepointPath = configured
		return
	}

	// The nonce asks for initialSavepointPath explicitly.
	isRedeploy := job.SavepointRedeployNonce != nil
	// A blue/green deployment passes the savepoint of a switch in initialSavepointPath.
	isBlueGreenChild := object.Labels[v1beta1.LabelColor] != ""
	// Such a job is past its first start, and an error would only keep the job from recovering.
	hasBeenDeployed := bytes.Contains(object.Status, []byte(`"lastReconciledSpec"`))

	field := read.Config.Lookup(flinkconfig.KeyRestorePath).Field
	if isRedeploy || isBlueGreenChild || hasBeenDeployed {
		read.Findings.AddWarning(field, "spec.job.initialSavepointPath takes the place of this path", "remove this option")
		return
	}
	read.Findings.AddError(field, "this restore path differs from spec.job.initialSavepointPath", "remove one of the two")
}

// replayBlocker is neither an existing path nor a valid job ID. Flink quotes it in the error with which Flink refuses
// to start the job.
const replayBlocker = "STOKER_DOES_NOT_RESTART_A_JOB_WITHOUT_HA"

// BlockReplay returns a cluster's configuration files, changed so that no JobManager can start the job from them.
//
// Without HA, a replacement JobManager would run the job again from the state that the cluster started with, and repeat
// all output since. The running JobManager has read its configuration already, and TaskManagers ignore these options.
func BlockReplay(files map[string]string, isStandalone bool) map[string]string {
	keys := []string{flinkconfig.KeyRestorePath, flinkconfig.NewerName(flinkconfig.KeyRestorePath)}
	// A standalone JobManager takes its restore path from its command line, but its job ID from the configuration.
	// With an invalid ID, the JobManager stays up and runs no job.
	if isStandalone {
		keys = append(keys, flinkconfig.KeyJobID)
	}

	blocked := maps.Clone(files)
	for _, name := range []string{flinkconfig.FlatFile, flinkconfig.YAMLFile} {
		if content, exists := files[name]; exists {
			blocked[name] = overwriteOptions(content, keys, replayBlocker)
		}
	}
	return blocked
}

// overwriteOptions sets the keys to one value in a configuration file of either format.
func overwriteOptions(content string, keys []string, value string) string {
	var text strings.Builder
	for line := range strings.Lines(content) {
		// The same flat key twice would be an error. A nested key of config.yaml may stay, since the last value wins.
		key, _, _ := strings.Cut(line, ":")
		if !slices.Contains(keys, strings.Trim(key, `"'`)) {
			fmt.Fprintln(&text, strings.TrimSuffix(line, "\n"))
		}
	}
	for _, key := range keys {
		fmt.Fprintf(&text, "%s: %s\n", key, value)
	}
	return text.String()
}
