package operator

import (
	"stoker.dev/stoker/internal/cli/settings"
	"stoker.dev/stoker/internal/controller"
	"stoker.dev/stoker/internal/rbac"
)

// SettingsTables returns every table of settings. The chart's values, schema and arguments are generated from them.
func SettingsTables() []settings.Table {
	options := defaultOptions()
	return []settings.Table{
		settings.JobSettings(),
		{Template: "stoker.permissionSettingsArgs", Settings: permissionSettings(&options)},
		{Template: "stoker.controllerSettingsArgs", Settings: controllerSettings(&options)},
	}
}

// defaultOptions returns the defaults of the settings in this file.
func defaultOptions() controller.Options {
	return controller.Options{LogTails: true, Preflight: true, DriverFinalizer: true, UIService: true}
}

// permissionSettings returns the operator's own settings that change its permissions. `stoker rbac` takes them too.
func permissionSettings(options *controller.Options) []settings.Setting {
	return []settings.Setting{
		{
			Flag:     "log-tails",
			Usage:    "read logs for the causes of failures, and keep the end of a failed driver's log until cleanup",
			Bind:     settings.Bool(&options.LogTails),
			Value:    "logTails",
			Doc:      "Reads logs for the causes of failures, and keeps the end of a failed driver's log until cleanup.",
			Default:  "true",
			Schema:   settings.BooleanSchema,
			Argument: settings.AsPlain,
			Feature:  rbac.LogTails,
		},
		{
			Flag:     "preflight",
			Usage:    "check the ServiceAccount that a job names, and report the permissions that it lacks",
			Bind:     settings.Bool(&options.Preflight),
			Value:    "preflight",
			Doc:      "Checks the ServiceAccount that a job names, and reports missing permissions in the job's status.",
			Default:  "true",
			Schema:   settings.BooleanSchema,
			Argument: settings.AsPlain,
			Feature:  rbac.Preflight,
		},
	}
}

// controllerSettings returns the settings that only `stoker controller start` takes.
func controllerSettings(options *controller.Options) []settings.Setting {
	return []settings.Setting{
		{
			Flag:  "driver-finalizer",
			Usage: "keep a finalizer on each driver pod until its outcome is stored",
			Bind:  settings.Bool(&options.DriverFinalizer),
			Value: "driverFinalizer",
			Doc: "Keeps a finalizer on each driver pod until its outcome is stored, " +
				"so that deleting the pod cannot lose the outcome.",
			Default:  "true",
			Schema:   settings.BooleanSchema,
			Argument: settings.AsPlain,
		},
		{
			Flag:     "enable-ui-service",
			Usage:    "give each running job a Service for its UI",
			Bind:     settings.Bool(&options.UIService),
			Value:    "uiService",
			Doc:      "Gives each running job a Service for its UI.",
			Default:  "true",
			Schema:   settings.BooleanSchema,
			Argument: settings.AsPlain,
		},
	}
}
