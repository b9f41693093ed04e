package diagnose

import (
	"cmp"

	"stoker.dev/stoker/internal/status/messages"
)

// Engine is the engine that runs a job.
type Engine string

// The engines.
const (
	Spark Engine = "spark"
	Flink Engine = "flink"
)

// Role is the role of a pod in its job.
type Role int

// The roles.
const (
	// Main is the role of a driver or a JobManager.
	Main Role = iota
	// Worker is the role of an executor or a TaskManager.
	Worker
)

// Classifier finds the causes of one job's failures, and words its advice for that job's manifest. The zero value is
// for a Spark job about which nothing is known.
type Classifier struct {
	Engine Engine
	// Setting looks up one of the keys below, or an option of the engine that settingDefaults lists.
	Setting func(role Role, key string) Setting
	// Confidential returns the values from the spec that no message may quote.
	Confidential func() []string
	// QuotesNothing is for a job whose confidential values are not known.
	QuotesNothing bool
	// DroppedMounts are the volume mounts of the spec that the pods do not get.
	DroppedMounts []DroppedMount
	// ExtraRules are the administrator's rules, which come before Stoker's own.
	ExtraRules Rules
}

// Setting is a value, and the field of the manifest that changes it. Each is empty if it is not known or not set.
type Setting struct{ Field, Value string }

// DroppedMount is a volume mount that Stoker leaves out, because the spec has no volume of that name.
type DroppedMount struct{ Field, Volume, Path string }

// The keys of the settings whose field depends on the job's API. Those that begin with "pod." depend on the role too.
const (
	KeyImage           = "image"
	KeyMainClass       = "mainClass"
	KeyMainFile        = "mainFile"
	KeyMemory          = "pod.memory"
	KeyMemoryOverhead  = "pod.memoryOverhead"
	KeyCPULimit        = "pod.cpuLimit"
	KeySecurityContext = "pod.securityContext"
)

const notSet = "not set"

// settingDefaults holds every setting that a rule may name, with what to say if the job does not tell. None of these
// settings holds a secret. The default field of an engine's option is the option's key.
var settingDefaults = map[string]Setting{
	KeyImage:           {Field: "the image", Value: "that the job runs in"},
	KeyMainClass:       {Field: "the main class"},
	KeyMainFile:        {Field: "the path of the main file"},
	KeyMemory:          {Field: "its memory", Value: "the default"},
	KeyMemoryOverhead:  {Field: "its memory overhead", Value: "the default"},
	KeyCPULimit:        {Field: "its CPU limit", Value: notSet},
	KeySecurityContext: {Field: "the securityContext of its container"},

	"spark.driver.maxResultSize":           {Value: "1g"},
	"spark.executor.pyspark.memory":        {Value: notSet},
	"spark.jars.packages":                  {},
	"spark.kryoserializer.buffer.max":      {Value: "64m"},
	"spark.rpc.message.maxSize":            {Value: "128"},
	"spark.sql.autoBroadcastJoinThreshold": {Value: "10m"},
	"spark.sql.broadcastTimeout":           {Value: "300"},
	"spark.sql.shuffle.partitions":         {Value: "200"},

	"execution.checkpointing.timeout":       {Value: "10 min"},
	"taskmanager.memory.network.fraction":   {Value: "0.1"},
	"taskmanager.memory.task.off-heap.size": {Value: "0"},
	"taskmanager.numberOfTaskSlots":         {Value: "1"},
}

// setting returns a setting of the job, with the defaults filled in.
func (c *Classifier) setting(role Role, key string) Setting {
	fallback := settingDefaults[key]
	if c.Setting == nil && key == KeyImage {
		return fallback
	}
	if c.Setting == nil {
		return Setting{Field: cmp.Or(fallback.Field, key), Value: "not known"}
	}
	setting := c.Setting(role, key)
	return Setting{Field: cmp.Or(setting.Field, fallback.Field, key), Value: cmp.Or(setting.Value, fallback.Value)}
}

func (c *Classifier) confidential() []string {
	if c.Confidential == nil {
		return nil
	}
	return c.Confidential()
}

// Quote prepares a line from outside Stoker for the job's status.
func (c *Classifier) Quote(line string) string {
	if c.QuotesNothing {
		return messages.Redacted
	}
	return messages.Quote(line, c.confidential())
}

// podTitle returns what the job's engine calls a pod of that role.
func (c *Classifier) podTitle(role Role) string {
	switch {
	case c.Engine == Flink && role == Main:
		return "JobManager"
	case c.Engine == Flink:
		return "TaskManager"
	case role == Main:
		return "driver"
	default:
		return "executor"
	}
}

// podSubject returns the words that begin a sentence about a pod of that role.
func (c *Classifier) podSubject(role Role) string {
	switch {
	case role == Main:
		return "The " + c.podTitle(role)
	case c.Engine == Flink:
		return "A TaskManager"
	default:
		return "An executor"
	}
}
