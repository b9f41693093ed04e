package settings

import (
	"slices"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/sizing"
)

// JobSettings returns the table of the settings that decide whether a job is valid and which objects it gets. The
// operator, the webhook and the commands that render manifests all take them.
func JobSettings() Table {
	return Table{Template: "stoker.jobSettingsArgs", Settings: newFlags().table()}
}

// table returns the rows, in the order in which the chart passes their flags.
func (f *Flags) table() []Setting {
	return slices.Concat(f.serviceAccountSettings(), []Setting{f.disruptionBudgetSetting()}, f.flinkSettings(),
		f.cleanupSettings(), []Setting{f.maxMemorySetting()}, f.gatedSettings(), f.batchSchedulerSettings(),
		f.placeholderSettings(), f.ingressSettings(), []Setting{f.kueueSetting()}, f.stackableSettings(),
		f.scheduleSettings(), f.historySettings())
}

func (f *Flags) serviceAccountSettings() []Setting {
	serviceAccounts := &f.ServiceAccounts
	generation := []Setting{
		{
			Flag:  "generate-job-accounts",
			Usage: "give a job that names no ServiceAccount its own; if false, the job uses its namespace's default one",
			Bind:  Bool(&serviceAccounts.Generate),
			Value: "generateJobAccounts",
			Doc: "Gives a job that names no ServiceAccount its own. " +
				"If false, the job runs under its namespace's default ServiceAccount.",
			Default:  "true",
			Schema:   BooleanSchema,
			Argument: AsPlain,
			Feature:  rbac.GeneratedServiceAccounts,
		},
		{
			Flag: "restricted-by-default",
			Usage: "treat a namespace without the label pod-security.kubernetes.io/enforce as restricted, and so fill in " +
				"the security context of its jobs' pods",
			Bind:  Bool(&f.IsRestricted),
			Value: "restrictedByDefault",
			Doc: "Set this if the API server enforces the Pod Security level restricted in namespaces that have no label " +
				"pod-security.kubernetes.io/enforce. Stoker then fills in the security context of jobs' pods there too.",
			Default:  "false",
			Schema:   BooleanSchema,
			Argument: AsPlain,
		},
		{
			Flag:     "openshift",
			Usage:    "leave the user and the fsGroup of jobs' pods to OpenShift, whose default policy refuses fixed ones",
			Bind:     Bool(&f.OpenShift),
			Argument: `- --FLAG={{ .Capabilities.APIVersions.Has "security.openshift.io/v1" }}`,
		},
		{
			Flag:  "default-service-account",
			Usage: "the ServiceAccount of a Spark job that names none, in place of a generated one",
			Bind:  String(&serviceAccounts.Default),
		},
		{
			Flag:     "job-role-prefix",
			Usage:    "the prefix of the names of the roles to which generated ServiceAccounts are bound",
			Bind:     String(&serviceAccounts.RolePrefix),
			Argument: `- {{ print "--FLAG=" (include "stoker.jobRolePrefix" .) | quote }}`,
		},
	}
	annotations := Setting{
		Flag: "allowed-account-annotations",
		Usage: "the annotations that a job may put on its generated ServiceAccount, as KEY or KEY=VALUE; " +
			"* stands for anything, and {namespace} for the job's namespace",
		Bind:  List(&serviceAccounts.AllowedAnnotations),
		Value: "allowedAccountAnnotations",
		Doc: "The annotations that a job may put in spec.serviceAccountAnnotations, as KEY or KEY=VALUE. " +
			"* stands for anything, and {namespace} for the job's namespace.",
		Default:  "[eks.amazonaws.com/*, iam.gke.io/*, azure.workload.identity/*]",
		Schema:   listSchema,
		Argument: AsList,
	}
	return slices.Concat(generation, NamedServiceAccountSettings(serviceAccounts), []Setting{annotations})
}

// NamedServiceAccountSettings returns the rows that limit which ServiceAccounts a job may name. The submitter takes
// them too.
func NamedServiceAccountSettings(serviceAccounts *rbac.ServiceAccounts) []Setting {
	return []Setting{
		{
			Flag:  "allowed-job-accounts",
			Usage: "the ServiceAccounts that a job may name, as NAME or NAMESPACE/NAME; * stands for anything",
			Bind:  List(&serviceAccounts.Allowed),
			Value: "allowedJobAccounts",
			Doc: "The ServiceAccounts that a job may name, as NAME or NAMESPACE/NAME. " +
				"* stands for anything, and {namespace} for the job's namespace. Stoker's own are always refused.",
			Default: `["*"]`,
			Schema:  listSchema,
			// This template passes --reserved-accounts too.
			Argument: `{{ include "stoker.namedServiceAccountArgs" . }}`,
		},
		{
			Flag:  "reserved-accounts",
			Usage: "Stoker's own ServiceAccounts, which no job may name, as NAMESPACE/NAME",
			Bind:  List(&serviceAccounts.Reserved),
		},
	}
}

func (f *Flags) disruptionBudgetSetting() Setting {
	return Setting{
		Flag:     "enable-driver-pdb",
		Usage:    "let a job ask for a PodDisruptionBudget for its driver",
		Bind:     Bool(&f.DisruptionBudgets),
		Value:    "driverDisruptionBudgets",
		Doc:      "Lets a job ask for a PodDisruptionBudget, which blocks a node's drain for as long as the driver runs.",
		Default:  "true",
		Schema:   BooleanSchema,
		Argument: AsPlain,
		Feature:  rbac.DisruptionBudgets,
	}
}

func (f *Flags) flinkSettings() []Setting {
	return []Setting{
		{
			Flag:  "flink-rest-tls",
			Usage: "serve Flink clusters whose REST API has TLS, which needs permission to read their Secrets",
			Bind:  Bool(&f.FlinkTLS),
			Value: "flink.restTLS",
			Doc: "Serves clusters whose REST API has TLS. " +
				"The operator may then read any Secret in the watched namespaces by its name.",
			Default:  "false",
			Schema:   BooleanSchema,
			Argument: AsPlain,
			Feature:  kinds.FeatureFlinkTLS,
		},
		{
			Flag:  "failure-rules",
			Usage: "rules that give the failures of jobs their causes, in `YAML` or JSON; they come before Stoker's own",
			Bind: Func(func(text string) (err error) {
				f.FailureRules, err = diagnose.ParseRules(text)
				return err
			}),
			Value: "failureRules",
			Doc: "Your own rules for the causes of failures, each with pattern, cause, summary and remedy. " +
				"See docs/operations/failure-rules.md.",
			Default: "[]",
			Schema: `{"type": "array", "items": {"type": "object", "additionalProperties": false,
				"required": ["cause", "summary", "remedy"], "properties": {
				"engine": {"enum": ["spark", "flink"]},
				"pattern": {"type": "string"},
				"stackPattern": {"type": "string"},
				"logPattern": {"type": "string"},
				"exitCodes": {"type": "array", "items": {"type": "integer"}},
				"cause": {"type": "string", "pattern": "^[A-Z][A-Za-z0-9]{0,62}$"},
				"workerCause": {"type": "string", "pattern": "^[A-Z][A-Za-z0-9]{0,62}$"},
				"memory": {"enum": ["heap", "overhead", "python"]},
				"summary": {"type": "string", "minLength": 1},
				"remedy": {"type": "string", "minLength": 1}}}}`,
			Argument: AsJSON,
			OnlyIf:   "failureRules",
		},
		{
			Flag:  "flink-default",
			Usage: "a default `KEY=VALUE` for every Flink resource's flinkConfiguration; may be repeated",
			Bind:  Func(f.setFlinkDefault),
			Value: "flink.defaultConfiguration",
			Doc: "Defaults for every resource's flinkConfiguration, and the operator's own keys, each as KEY: VALUE. " +
				"See docs/reference/flink-options.md.",
			Default:  "{}",
			Schema:   `{"type": "object", "additionalProperties": {"type": ["string", "number", "boolean"]}}`,
			Argument: AsPairs,
		},
		{
			Flag: "flink-log-file",
			Usage: "the `NAME=TEXT` of a logging file for each Flink cluster without a logConfiguration; " +
				"may be repeated",
			Bind:  Func(f.setFlinkLogFile),
			Value: "flink.logConfiguration",
			Doc: "The text of log4j-console.properties and logback-console.xml, by file name, " +
				"for each cluster without a spec.logConfiguration.",
			Default: "{}",
			Schema: `{"type": "object", "additionalProperties": false, "properties": {
				"log4j-console.properties": {"type": "string", "pattern": "\\S"},
				"logback-console.xml": {"type": "string", "pattern": "\\S"}}}`,
			Argument: AsPairs,
		},
		{
			Value: "flink.createFlinkAccount",
			Doc: "Also creates the ServiceAccount flink, which the Apache operator's examples name, while " +
				"flinkServiceAccount.name is empty. Helm leaves a ServiceAccount of that name alone if it exists and " +
				"belongs to someone else. Argo CD and `helm template` cannot check for one, so set this to false " +
				"there if it exists.",
			Default: "true",
			Schema:  BooleanSchema,
		},
	}
}

func (f *Flags) cleanupSettings() []Setting {
	const forms = ": a `duration` such as 10m or 15d2h, or never"
	return []Setting{
		{
			Flag:  "cleanup-after-succeeded",
			Usage: "spec.cleanup.afterSucceeded for a job that has none" + forms,
			Bind:  retention(&f.Cleanup.AfterSucceeded),
			Value: "cleanup.afterSucceeded",
			Doc: "How long the driver, logs and other objects of a succeeded job are kept, unless its spec.cleanup " +
				"says: 10m, 1d, 15d2h, 0 or never. Empty means the API's own default, which is never for Kubeflow's " +
				"and a day for Flink's.",
			Default:  `""`,
			Schema:   retentionSchema,
			Argument: AsPlain,
		},
		{
			Flag:     "cleanup-after-failed",
			Usage:    "spec.cleanup.afterFailed for a job that has none" + forms,
			Bind:     retention(&f.Cleanup.AfterFailed),
			Value:    "cleanup.afterFailed",
			Doc:      "The same for a failed job.",
			Default:  `""`,
			Schema:   retentionSchema,
			Argument: AsPlain,
		},
		{
			Flag:     "cleanup-at-latest",
			Usage:    "the longest that any finished job's objects are kept" + forms,
			Bind:     retention(&f.MaxRetention),
			Value:    "cleanup.atLatest",
			Doc:      "The longest that any finished job's objects are kept, whatever its spec says.",
			Default:  `""`,
			Schema:   retentionSchema,
			Argument: AsPlain,
		},
		{
			Flag:  "sidecar-grace-period",
			Usage: "the `duration` that a driver's sidecars may outlive Spark by, for a job that sets none",
			Bind:  Func(f.setSidecarGrace),
			Value: "sidecarGracePeriodSeconds",
			Doc: "Stops a driver's sidecars this many seconds after Spark has ended, unless the job says otherwise. " +
				"By default a sidecar that the manifest declares may finish, and one that a webhook has added is " +
				"stopped after two minutes.",
			Default: "null",
			Schema:  `{"type": ["integer", "null"], "minimum": 0}`,
			// OnlyIf would also leave out 0.
			Argument: `{{- if not (kindIs "invalid" VALUE) }}
- --FLAG={{ int64 VALUE }}s
{{- end }}`,
		},
	}
}

func (f *Flags) maxMemorySetting() Setting {
	return Setting{
		Flag:  "on-out-of-memory-max-memory",
		Usage: "spec.failurePolicy.onOutOfMemory.maxMemory for a Spark job that has none: a `size` such as 16g",
		Bind: Func(func(text string) (err error) {
			f.MaxMemoryMiB, err = sizing.ParseMaxMemory(text)
			return err
		}),
		Value: "onOutOfMemory.maxMemory",
		Doc: "Gives the retry of a Spark job that ran out of memory more memory, up to this size for one pod, " +
			"such as 16g. A job's own spec.failurePolicy.onOutOfMemory wins. Empty turns the default off.",
		Default:  `""`,
		Schema:   `{"type": "string", "pattern": "^(([0-9]+[.]?[0-9]*|[.][0-9]+) ?[kmgtpKMGTP][iI]?[bB]?)?$"}`,
		Argument: AsText,
		OnlyIf:   "onOutOfMemory.maxMemory",
	}
}

// gatedSettings returns the feature gates, and the settings that apply only under a gate.
func (f *Flags) gatedSettings() []Setting {
	return []Setting{
		f.featureGatesSetting(),
		{
			Flag:     "default-time-to-live-seconds",
			Usage:    "timeToLiveSeconds for a job that has none, under the gate DefaultTimeToLive",
			Bind:     Int(&f.timeToLiveSeconds),
			Value:    "defaultTimeToLiveSeconds",
			Doc:      "timeToLiveSeconds for a SparkApplication that has none. It needs featureGates.DefaultTimeToLive.",
			Default:  "0",
			Schema:   CountSchema,
			Argument: AsInteger,
			OnlyIf:   "defaultTimeToLiveSeconds",
		},
		// This row has no Argument, because only a pod that mounts the file may get the flag. See stoker.serverArgs.
		{
			Flag: "spark-defaults-file",
			Usage: "a file of default properties for every job's sparkConf, under the gate LoadSparkDefaults; " +
				"by default spark-defaults.conf where Spark would look for it",
			Bind:    String(&f.sparkDefaultsFile),
			Value:   "sparkDefaults",
			Doc:     "The text of a spark-defaults.conf for every SparkApplication, under the gate LoadSparkDefaults.",
			Default: `""`,
			Schema:  StringSchema,
		},
	}
}

func (f *Flags) batchSchedulerSettings() []Setting {
	return []Setting{
		{
			Flag:  "enable-batch-scheduler",
			Usage: "start a job that names a batch scheduler as a gang",
			Bind:  Bool(&f.Batch.Enabled),
			Value: "batchScheduler.enabled",
			Doc: "Starts a job that names a batch scheduler as a gang: " +
				"volcano, yunikorn, or a scheduler with the coscheduling plugin.",
			Default:  "false",
			Schema:   BooleanSchema,
			Argument: AsSwitch,
			Feature:  kinds.FeatureBatchScheduling,
		},
		{
			Flag:     "kube-scheduler-names",
			Usage:    "the schedulers that have the coscheduling plugin",
			Bind:     List(&f.Batch.Coscheduling),
			Value:    "batchScheduler.kubeSchedulerNames",
			Doc:      "The schedulers that have the coscheduling plugin.",
			Default:  "[kube-scheduler, scheduler-plugins-scheduler]",
			Schema:   listSchema,
			Argument: AsList,
			OnlyIf:   "batchScheduler.enabled",
		},
		{
			Flag:     "default-batch-scheduler",
			Usage:    "the batch scheduler of a job that names no scheduler",
			Bind:     String(&f.Batch.Default),
			Value:    "batchScheduler.default",
			Doc:      "The batch scheduler of a job that names no scheduler.",
			Default:  `""`,
			Schema:   StringSchema,
			Argument: AsText,
			OnlyIf:   "batchScheduler.enabled",
		},
	}
}

func (f *Flags) ingressSettings() []Setting {
	return []Setting{
		{
			Flag:     "ingress-annotations",
			Usage:    "the annotations of an Ingress whose job gives none, in `JSON`",
			Bind:     jsonValue(&f.Ingress.Annotations, `{"example.com/key": "value"}`),
			Value:    "uiIngress.annotations",
			Doc:      "The annotations of an Ingress whose job gives none, for the UI and for driverIngressOptions.",
			Default:  "{}",
			Schema:   `{"$ref": "#/definitions/strings"}`,
			Argument: AsJSON,
			OnlyIf:   "uiIngress.annotations",
		},
		{
			Flag:     "ingress-class-name",
			Usage:    "the class of the Ingresses of Spark jobs",
			Bind:     String(&f.Ingress.ClassName),
			Value:    "uiIngress.className",
			Doc:      "The class of each Ingress, for the UI and for driverIngressOptions.",
			Default:  `""`,
			Schema:   StringSchema,
			Argument: AsText,
			OnlyIf:   "uiIngress.className",
		},
		{
			Flag:     "ingress-tls",
			Usage:    "the certificates of an Ingress whose job names none, in `JSON`",
			Bind:     jsonValue(&f.Ingress.TLS, `[{"hosts": ["*.example.com"], "secretName": "tls"}]`),
			Value:    "uiIngress.tls",
			Doc:      "The certificates of an Ingress whose job names none, for the UI and for driverIngressOptions.",
			Default:  "[]",
			Schema:   `{"$ref": "#/definitions/objects"}`,
			Argument: AsJSON,
			OnlyIf:   "uiIngress.tls",
		},
		{
			Flag:  "ingress-url-format",
			Usage: "give each job's UI an Ingress at this `URL`, such as {{$appName}}.spark.example.com",
			Bind:  Func(f.setIngressURLFormat),
			Value: "uiIngress.urlFormat",
			Doc: `Gives each job's UI an Ingress, at a URL such as "{{$appName}}.spark.example.com" or ` +
				`"spark.example.com/{{$appNamespace}}/{{$appName}}". This needs uiService.`,
			Default:  `""`,
			Schema:   StringSchema,
			Argument: AsText,
			OnlyIf:   "uiIngress.urlFormat",
		},
	}
}

func (f *Flags) placeholderSettings() []Setting {
	return []Setting{
		{
			Flag:  "enable-placeholders",
			Usage: "have the nodes and the image of a Spark job's executors made ready while its driver starts",
			Bind:  Bool(&f.Placeholders.Enabled),
			Value: "placeholders.enabled",
			Doc: "For a cluster that autoscales. Placeholder pods make the nodes and the image of a Spark job's executors " +
				"ready while its driver starts, and those of a schedule's run two minutes before the run is due.",
			Default:  "false",
			Schema:   BooleanSchema,
			Argument: AsSwitch,
			Feature:  rbac.Placeholders,
		},
		{
			Flag:  "placeholder-priority-class",
			Usage: "the PriorityClass of placeholder pods, with a lower priority than any real pod; the chart sets it",
			Bind:  String(&f.Placeholders.PriorityClass),
			Value: "placeholders.priorityClassName",
			Doc: "The PriorityClass of placeholder pods, which must have a lower priority than any real pod. " +
				"If this is empty, the chart creates one with the priority -5.",
			Default: `""`,
			Schema:  `{"type": "string"}`,
		},
	}
}

func (f *Flags) kueueSetting() Setting {
	return Setting{
		Flag:  "enable-kueue",
		Usage: "let Kueue admit each spark.apache.org job that has the label of a queue",
		Bind:  Bool(&f.Kueue),
		Value: "kueue.enabled",
		Doc: "Lets Kueue admit each spark.apache.org job that has the label of a queue. " +
			"Kueue manages Kubeflow's jobs by itself, without this value.",
		Default:  "false",
		Schema:   BooleanSchema,
		Argument: AsSwitch,
		Feature:  kinds.FeatureKueue,
	}
}

func (f *Flags) stackableSettings() []Setting {
	return []Setting{
		{
			Flag:     "stackable-version",
			Usage:    "the Stackable release whose image a resource gets if it names none",
			Bind:     String(&f.StackableVersion),
			Value:    "stackable.version",
			Doc:      "The Stackable release whose image a resource gets if it names none.",
			Default:  "26.3.0",
			Schema:   `{"type": "string", "pattern": "^[-.0-9A-Za-z]+$"}`,
			Argument: AsText,
			OnlyIf:   "apis.stackable",
		},
		{
			Flag: "find-secrets-by-label",
			Usage: "find the Secret of a Stackable secretClass by its label, which needs permission to list Secrets; " +
				"if false, the Secret has the name of the class",
			Bind:  Bool(&f.SecretsByLabel),
			Value: "stackable.findSecretsByLabel",
			Doc: "Without Stackable's secret operator, a secretClass stands for the Secret of that name. This finds " +
				"a Secret by the class's label too, and lets the operator list the Secrets of the watched namespaces.",
			Default:  "false",
			Schema:   BooleanSchema,
			Argument: AsPlain,
			OnlyIf:   "apis.stackable",
			Feature:  kinds.FeatureSecretsByLabel,
		},
	}
}

func (f *Flags) scheduleSettings() []Setting {
	return []Setting{
		{
			Flag:     "scheduled-spark-application-timestamp-precision",
			Usage:    "the `unit` of the timestamp in a run's name: nanos (the default), micros, millis, seconds or minutes",
			Bind:     Func(f.setRunNameUnit),
			Value:    "schedules.timestampPrecision",
			Doc:      "The unit of the timestamp in a run's name: nanos, micros, millis, seconds or minutes.",
			Default:  "nanos",
			Schema:   `{"enum": ["nanos", "micros", "millis", "seconds", "minutes"]}`,
			Argument: AsPlain,
			OnlyIf:   "apis.kubeflow",
		},
		{
			Flag:     "max-active-runs-per-schedule",
			Usage:    "the maximum number of runs that a schedule may have active at once; 0 for no limit",
			Bind:     Int(&f.MaxActiveRuns),
			Value:    "schedules.maxActiveRuns",
			Doc:      "The maximum number of runs that one schedule may have active; 0 for no limit.",
			Default:  "0",
			Schema:   CountSchema,
			Argument: AsInteger,
			OnlyIf:   "apis.kubeflow",
		},
	}
}
