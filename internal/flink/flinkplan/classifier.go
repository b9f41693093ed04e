package flinkplan

import (
	"cmp"

	"stoker.dev/stoker/internal/diagnose"
)

// Classifier returns the classifier for the failures of a job with this spec.
func (p *Plan) Classifier() *diagnose.Classifier {
	return &diagnose.Classifier{
		Engine:       diagnose.Flink,
		Setting:      p.lookUpSetting,
		Confidential: func() []string { return p.Confidential },
		ExtraRules:   p.failureRules,
	}
}

// lookUpSetting returns the present value of a setting for one role, and the field that changes it.
func (p *Plan) lookUpSetting(role diagnose.Role, key string) diagnose.Setting {
	roleField, optionPrefix := "spec.jobManager", "jobmanager"
	if role == diagnose.Worker {
		roleField, optionPrefix = "spec.taskManager", "taskmanager"
	}
	// option returns an option of the cluster. A field that the manifest uses already wins over the usual field.
	option := func(name, usualField string) diagnose.Setting {
		value, field := p.config.Lookup(name), cmp.Or(usualField, name)
		if value.IsFromSpec() {
			field = value.Field
		}
		if p.SessionCluster != "" && usualField != "" {
			field += " of the FlinkDeployment " + p.SessionCluster
		}
		return diagnose.Setting{Field: field, Value: value.Text}
	}

	switch key {
	case diagnose.KeyImage:
		return option("kubernetes.container.image.ref", "spec.image")
	case diagnose.KeyMainClass:
		return diagnose.Setting{Field: "spec.job.entryClass"}
	case diagnose.KeyMainFile:
		return diagnose.Setting{Field: "spec.job.jarURI"}
	case diagnose.KeyMemory, diagnose.KeyMemoryOverhead:
		return option(optionPrefix+".memory.process.size", roleField+".resource.memory")
	case diagnose.KeyCPULimit:
		return option("kubernetes."+optionPrefix+".cpu.amount", roleField+".resource.cpu")
	case diagnose.KeySecurityContext:
		return diagnose.Setting{Field: "the securityContext of flink-main-container in spec.podTemplate"}
	default:
		return option(key, "")
	}
}
