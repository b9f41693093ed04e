package flink

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/api/flink/v1beta1"
)

const (
	fromOperatorsDisk = "the file would be read from the operator's disk"
	ownCluster        = "a deployment cannot choose the cluster or the namespace that it runs in"
)

var refusedKeys = map[string][2]string{
	"kubernetes.namespace":                      {ownCluster, "remove it"},
	"kubernetes.context":                        {ownCluster, "remove it"},
	"kubernetes.config.file":                    {ownCluster, "remove it"},
	"kubernetes.cluster-id":                     {"the id is always the resource's name", "remove it"},
	"high-availability.cluster-id":              {"the id is always the resource's name", "remove it"},
	"kubernetes.pod-template-file":              {fromOperatorsDisk, "use spec.podTemplate"},
	"kubernetes.pod-template-file.default":      {fromOperatorsDisk, "use spec.podTemplate"},
	"kubernetes.pod-template-file.jobmanager":   {fromOperatorsDisk, "use spec.jobManager.podTemplate"},
	"kubernetes.pod-template-file.taskmanager":  {fromOperatorsDisk, "use spec.taskManager.podTemplate"},
	"kubernetes.artifacts.local-upload-enabled": {fromOperatorsDisk, "put the jar in the image, or at a URL"},
}

// guardKeys refuses or drops the options that must not reach Flink.
func (b *builder) guardKeys() {
	for _, key := range b.conf.keys() {
		field := b.conf[key].field
		if refusal, refused := refusedKeys[key]; refused && b.conf.get(key) != "false" {
			b.findings.Refuse(field, refusal[0], refusal[1])
		}
		// A copy of the distribution's own file sets these to localhost.
		if slices.Contains([]string{"rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host", "taskmanager.host"}, key) {
			b.findings.Warn(field, "this is ignored: a pod listens on all its addresses", "remove it")
			delete(b.conf, key)
		}
	}
	const shipsKerberos = "kubernetes.decorator.kerberos-mount.enabled"
	for _, key := range []string{"security.kerberos.login.keytab", "security.kerberos.krb5-conf.path"} {
		if b.conf.has(key) && b.flag(shipsKerberos, true) {
			b.findings.Refuse(b.conf[key].field, fromOperatorsDisk, "mount it in the pod template, and set "+shipsKerberos+" to false")
		}
	}
}

// maxName leaves room for what Flink adds to it in the names of pods.
const maxName = 45

func (r reader) checkName(field, name string) {
	if len(name) > maxName || len(validation.IsDNS1035Label(name)) > 0 {
		r.findings.Refuse(field, fmt.Sprintf("%q cannot be the id of a Flink cluster", name),
			"use at most 45 lower-case letters, digits and '-', with a letter first")
	}
}

func (b *builder) checkSpec() {
	spec := b.Spec
	b.checkName("metadata.name", b.Name)
	b.checkChoice("spec.mode", spec.Mode, v1beta1.ModeNative, v1beta1.ModeStandalone)
	b.checkChoice(b.conf[keyPullPolicy].field, b.conf.get(keyPullPolicy), "Always", "IfNotPresent", "Never")
	for _, name := range slices.Sorted(maps.Keys(spec.LogConfiguration)) {
		if name != log4jFile && name != logbackFile {
			b.findings.Refuse("spec.logConfiguration", fmt.Sprintf("Flink reads no file %s", name), "name it "+log4jFile+" or "+logbackFile)
		}
	}
	if replicas := spec.TaskManager.Replicas; replicas != nil && *replicas < 1 {
		b.findings.Refuse("spec.taskManager.replicas", fmt.Sprint(*replicas, " TaskManagers run nothing"), "write at least 1")
	}

	const needsHA = "set high-availability.type to kubernetes, and high-availability.storageDir"
	if b.positive(keyJobManagers, 1) > 1 && !b.hasHA() {
		b.findings.Refuse(b.conf[keyJobManagers].field, "without HA, several JobManagers would each run the job", needsHA)
	}
	if b.hasHA() && !b.conf.has("high-availability.storageDir") {
		b.findings.Refuse(b.conf.lookUp(keyHA).field, "HA has nowhere to store the job", "set high-availability.storageDir")
	}
	if spec.Job != nil {
		b.checkJob(spec.Job)
	}
}

func (r reader) checkChoice(field, value string, choices ...string) {
	if value != "" && !slices.Contains(choices, value) {
		r.findings.Refuse(field, fmt.Sprintf("%q is not one of its values", value), "write one of "+strings.Join(choices, ", "))
	}
}

func (b *builder) checkJob(job *v1beta1.JobSpec) {
	b.checkSteering(job)
	b.checkStorage(job)
	isPython := job.EntryClass == "org.apache.flink.client.python.PythonDriver"
	switch jars := b.list("pipeline.jars"); {
	case b.isStandalone() || isPython:
	case len(jars) != 1:
		b.findings.Refuse("spec.job.jarURI", "an application has exactly one jar", "name it, as in local:///opt/flink/usrlib/job.jar")
	case b.version < v1_19 && !strings.HasPrefix(jars[0], "local://"):
		b.findings.Refuse("spec.job.jarURI", "Flink before 1.19 fetches no jar", "put it in the image or on a mount, and write local:// before its path")
	}
	if id := b.conf.get(keyJobID); id != "" && !jobID.MatchString(id) {
		b.refuseValue(keyJobID, "the id of a job", "write 32 hexadecimal digits in lower case, or remove it")
	}
}

var jobID = regexp.MustCompile(`^[0-9a-f]{32}$`)

func (r reader) checkSteering(job *v1beta1.JobSpec) {
	r.checkChoice("spec.job.state", job.State, v1beta1.JobRunning, v1beta1.JobSuspended)
	r.checkChoice("spec.job.upgradeMode", job.UpgradeMode, v1beta1.UpgradeStateless, v1beta1.UpgradeSavepoint, v1beta1.UpgradeLastState)
}

func (r reader) checkStorage(job *v1beta1.JobSpec) {
	need := func(field, what, key string) {
		if !r.conf.has(key) {
			r.findings.Refuse(field, what+" has nowhere to be written", "set "+key+" in flinkConfiguration")
		}
	}
	if job.UpgradeMode == v1beta1.UpgradeSavepoint || job.UpgradeMode == v1beta1.UpgradeLastState {
		need("spec.job.upgradeMode", "the job's checkpoint", keyCheckpointDir)
	}
	if job.UpgradeMode == v1beta1.UpgradeSavepoint {
		need("spec.job.upgradeMode", "an upgrade's savepoint", keySavepointDir)
	}
	if job.SavepointTriggerNonce != nil {
		need("spec.job.savepointTriggerNonce", "the savepoint", keySavepointDir)
	}
	if key := operatorPrefix + "job.savepoint-on-deletion"; r.flag(key, false) && isFromSpec(r.conf[key].field) {
		need(r.conf[key].field, "that savepoint", keySavepointDir)
	}
	for _, key := range []string{"periodic.savepoint.interval", "job.upgrade.last-state.max.allowed.checkpoint.age"} {
		if r.conf.has(operatorPrefix + key) {
			need(r.conf[operatorPrefix+key].field, "the savepoint that this can take", keySavepointDir)
		}
	}
}
