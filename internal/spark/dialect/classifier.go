package dialect

import (
	"cmp"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// newClassifier returns the classifier for the plan's job, which is nil if the spec cannot be decoded.
func (p *Plan) newClassifier(settings *kinds.Settings, job *resources.Job) diagnose.Classifier {
	classifier := diagnose.Classifier{Engine: diagnose.Spark, ExtraRules: settings.FailureRules}
	if job == nil {
		return classifier
	}

	driver, executor := p.Policy.DriverFields, p.Policy.ExecutorFields
	classifier.Confidential = job.ConfidentialValues
	classifier.DroppedMounts = job.DroppedMounts
	classifier.Setting = func(role diagnose.Role, key string) diagnose.Setting {
		if role == diagnose.Worker {
			return lookUpSetting(job, sparkconf.Executor, executor, key)
		}
		return lookUpSetting(job, sparkconf.Driver, driver, key)
	}
	return classifier
}

// lookUpSetting returns the present value of a setting for one role, and the field that changes it.
func lookUpSetting(job *resources.Job, role sparkconf.Role, fields lifecycle.RoleFields, key string) diagnose.Setting {
	// A field that the manifest uses already wins over the API's usual field.
	property := func(property, usualField, fallback string) diagnose.Setting {
		setting := job.Conf[property]
		return diagnose.Setting{Field: cmp.Or(setting.Field, usualField, property), Value: cmp.Or(setting.Value, fallback)}
	}

	switch key {
	case diagnose.KeyImage:
		return property(job.Conf.FirstSetKey(role.ImageKey(), sparkconf.KeyImage), job.ImageField, "")
	case diagnose.KeyMainClass:
		return diagnose.Setting{Field: job.MainClass.Field}
	case diagnose.KeyMainFile:
		return diagnose.Setting{Field: job.MainFile.Field}
	case diagnose.KeyMemory:
		return property(role.Key("memory"), fields.Heap, "1g")
	case diagnose.KeyMemoryOverhead:
		return property(role.Key("memoryOverhead"), fields.Overhead, job.MemoryOverhead(role))
	case diagnose.KeyCPULimit:
		return property(role.KubernetesKey("limit.cores"), fields.CPULimit, "")
	case diagnose.KeySecurityContext:
		return diagnose.Setting{Field: fields.SecurityContext}
	default:
		return property(key, "", "")
	}
}
