{{/* Generated from the tables of settings in internal/cli by `make generate`. */}}

{{- define "stoker.jobSettingsArgs" -}}
- --generate-job-accounts={{ .Values.generateJobAccounts }}
- --restricted-by-default={{ .Values.restrictedByDefault }}
- --openshift={{ .Capabilities.APIVersions.Has "security.openshift.io/v1" }}
- {{ print "--job-role-prefix=" (include "stoker.jobRolePrefix" .) | quote }}
{{ include "stoker.namedServiceAccountArgs" . }}
{{ include "stoker.flag" (list "allowed-account-annotations" (join "," .Values.allowedAccountAnnotations)) }}
- --enable-driver-pdb={{ .Values.driverDisruptionBudgets }}
- --flink-rest-tls={{ .Values.flink.restTLS }}
{{- if .Values.failureRules }}
{{ include "stoker.flag" (list "failure-rules" (toJson .Values.failureRules)) }}
{{- end }}
{{- range $key, $value := .Values.flink.defaultConfiguration }}
{{ include "stoker.flag" (list "flink-default" (print $key "=" (ternary (toJson $value) $value (kindIs "float64" $value)))) }}
{{- end }}
{{- range $key, $value := .Values.flink.logConfiguration }}
{{ include "stoker.flag" (list "flink-log-file" (print $key "=" (ternary (toJson $value) $value (kindIs "float64" $value)))) }}
{{- end }}
- --cleanup-after-succeeded={{ .Values.cleanup.afterSucceeded }}
- --cleanup-after-failed={{ .Values.cleanup.afterFailed }}
- --cleanup-at-latest={{ .Values.cleanup.atLatest }}
{{- if not (kindIs "invalid" .Values.sidecarGracePeriodSeconds) }}
- --sidecar-grace-period={{ int64 .Values.sidecarGracePeriodSeconds }}s
{{- end }}
{{- if .Values.onOutOfMemory.maxMemory }}
{{ include "stoker.flag" (list "on-out-of-memory-max-memory" .Values.onOutOfMemory.maxMemory) }}
{{- end }}
{{- range $gate, $isOn := .Values.featureGates }}
{{- if $isOn }}
- --feature-gates={{ $gate }}=true
{{- end }}
{{- end }}
{{- if .Values.defaultTimeToLiveSeconds }}
- --default-time-to-live-seconds={{ int64 .Values.defaultTimeToLiveSeconds }}
{{- end }}
{{- if .Values.batchScheduler.enabled }}
- --enable-batch-scheduler
{{- end }}
{{- if .Values.batchScheduler.enabled }}
{{ include "stoker.flag" (list "kube-scheduler-names" (join "," .Values.batchScheduler.kubeSchedulerNames)) }}
{{- end }}
{{- if .Values.batchScheduler.enabled }}
{{ include "stoker.flag" (list "default-batch-scheduler" .Values.batchScheduler.default) }}
{{- end }}
{{- if .Values.placeholders.enabled }}
- --enable-placeholders
{{- end }}
{{- if .Values.uiIngress.annotations }}
{{ include "stoker.flag" (list "ingress-annotations" (toJson .Values.uiIngress.annotations)) }}
{{- end }}
{{- if .Values.uiIngress.className }}
{{ include "stoker.flag" (list "ingress-class-name" .Values.uiIngress.className) }}
{{- end }}
{{- if .Values.uiIngress.tls }}
{{ include "stoker.flag" (list "ingress-tls" (toJson .Values.uiIngress.tls)) }}
{{- end }}
{{- if .Values.uiIngress.urlFormat }}
{{ include "stoker.flag" (list "ingress-url-format" .Values.uiIngress.urlFormat) }}
{{- end }}
{{- if .Values.kueue.enabled }}
- --enable-kueue
{{- end }}
{{- if .Values.apis.stackable }}
{{ include "stoker.flag" (list "stackable-version" .Values.stackable.version) }}
{{- end }}
{{- if .Values.apis.stackable }}
- --find-secrets-by-label={{ .Values.stackable.findSecretsByLabel }}
{{- end }}
{{- if .Values.apis.kubeflow }}
- --scheduled-spark-application-timestamp-precision={{ .Values.schedules.timestampPrecision }}
{{- end }}
{{- if .Values.apis.kubeflow }}
- --max-active-runs-per-schedule={{ int64 .Values.schedules.maxActiveRuns }}
{{- end }}
{{- if .Values.history.enabled }}
- --history
{{- end }}
{{- if .Values.history.sparkUI.eventLogDir }}
{{ include "stoker.flag" (list "event-log-dir" .Values.history.sparkUI.eventLogDir) }}
{{- end }}
{{- if .Values.history.sparkUI.jobProperties }}
{{ include "stoker.flag" (list "event-log-properties" (toJson .Values.history.sparkUI.jobProperties)) }}
{{- end }}
{{- end }}

{{- define "stoker.permissionSettingsArgs" -}}
- --log-tails={{ .Values.logTails }}
- --preflight={{ .Values.preflight }}
{{- end }}

{{- define "stoker.controllerSettingsArgs" -}}
- --driver-finalizer={{ .Values.driverFinalizer }}
- --enable-ui-service={{ .Values.uiService }}
{{- end }}

{{- define "stoker.settingsFeatures" -}}
generated-accounts: {{ not (empty .Values.generateJobAccounts) }}
disruption-budgets: {{ not (empty .Values.driverDisruptionBudgets) }}
flink-rest-tls: {{ not (empty .Values.flink.restTLS) }}
batch-scheduling: {{ not (empty .Values.batchScheduler.enabled) }}
placeholders: {{ not (empty .Values.placeholders.enabled) }}
kueue: {{ not (empty .Values.kueue.enabled) }}
secrets-by-label: {{ not (empty .Values.stackable.findSecretsByLabel) }}
log-tails: {{ not (empty .Values.logTails) }}
preflight: {{ not (empty .Values.preflight) }}
{{- end }}
