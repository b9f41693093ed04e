{{/* A flag whose value is the user's text, in which Kubernetes would otherwise expand $(NAME). Takes a list of the name and the value. */}}
{{- define "stoker.flag" -}}
- {{ print "--" (first .) "=" (last .) | replace "$(" "$$(" | quote }}
{{- end }}

{{- define "stoker.namedAccountArgs" -}}
{{- $reserved := list }}
{{- range include "stoker.ownAccounts" . | fromJsonArray }}{{ $reserved = append $reserved (print $.Release.Namespace "/" .) }}{{ end -}}
- {{ print "--allowed-job-accounts=" (join "," .Values.allowedJobAccounts) | quote }}
- --reserved-accounts={{ join "," $reserved }}
{{- end }}

{{/* The flags that a verdict on a job depends on, which the operator and the webhook must share. */}}
{{- define "stoker.settingsArgs" -}}
- --apis={{ include "stoker.apis" . }}
- --generate-job-accounts={{ .Values.generateJobAccounts }}
- {{ print "--job-role-prefix=" (include "stoker.jobRolePrefix" .) | quote }}
{{ include "stoker.namedAccountArgs" . }}
- {{ print "--allowed-account-annotations=" (join "," .Values.allowedAccountAnnotations) | quote }}
- --enable-driver-pdb={{ .Values.driverDisruptionBudgets }}
- --flink-rest-tls={{ .Values.flink.restTLS }}
{{- range $key, $value := .Values.flink.defaultConfiguration }}
{{ include "stoker.flag" (list "flink-default" (print $key "=" (ternary (toJson $value) $value (kindIs "float64" $value)))) }}
{{- end }}
- --cleanup-after-succeeded={{ .Values.cleanup.afterSucceeded }}
- --cleanup-after-failed={{ .Values.cleanup.afterFailed }}
- --cleanup-at-latest={{ .Values.cleanup.atLatest }}
{{- range $gate, $on := .Values.featureGates }}
{{- if $on }}
- --feature-gates={{ $gate }}=true
{{- end }}
{{- end }}
{{- with .Values.defaultTimeToLiveSeconds }}
- --default-time-to-live-seconds={{ int64 . }}
{{- end }}
{{- with .Values.batchScheduler }}
{{- if .enabled }}
- --enable-batch-scheduler
{{ include "stoker.flag" (list "kube-scheduler-names" (join "," .kubeSchedulerNames)) }}
{{ include "stoker.flag" (list "default-batch-scheduler" .default) }}
{{- end }}
{{- end }}
{{- with .Values.uiIngress }}
{{- range $flag, $value := dict "ingress-url-format" .urlFormat "ingress-class-name" .className "ingress-tls" .tls "ingress-annotations" .annotations }}
{{- with $value }}
{{ include "stoker.flag" (list $flag (ternary . (toJson .) (kindIs "string" .))) }}
{{- end }}
{{- end }}
{{- end }}
{{- if .Values.kueue.enabled }}
- --enable-kueue
{{- end }}
{{- if .Values.apis.stackable }}
{{ include "stoker.flag" (list "stackable-version" .Values.stackable.version) }}
- --find-secrets-by-label={{ .Values.stackable.findSecretsByLabel }}
{{- end }}
{{- if .Values.apis.kubeflow }}
- --scheduled-spark-application-timestamp-precision={{ .Values.schedules.timestampPrecision }}
- --max-active-runs-per-schedule={{ int64 .Values.schedules.maxActiveRuns }}
{{- end }}
{{- end }}

{{/* Those of the two servers, which have the file too. */}}
{{- define "stoker.serverArgs" -}}
{{- if .Values.sparkDefaults -}}
- --spark-defaults-file=/etc/stoker/spark/spark-defaults.conf
{{ end -}}
{{ include "stoker.logArgs" . }}
{{- end }}

{{- define "stoker.logArgs" -}}
- --zap-log-level={{ .Values.logLevel }}
- --zap-encoder={{ .Values.logEncoder }}
{{- end }}

{{/* The flags that the operator's permissions depend on. */}}
{{- define "stoker.installArgs" -}}
{{ include "stoker.settingsArgs" . }}
{{- with include "stoker.watched" . | fromJsonArray }}
- --namespaces={{ join "," . }}
{{- end }}
{{- with include "stoker.selectorText" . }}
- {{ print "--namespace-selector=" . | quote }}
{{- end }}
{{- with include "stoker.terms" (dict "root" . "key" "jobSelector") }}
- {{ print "--job-selector=" . | quote }}
{{- end }}
- --leader-election
- --leader-election-lock-name={{ .Release.Name }}-lock
- --log-tails={{ .Values.logTails }}
- --preflight={{ .Values.preflight }}
{{- end }}

{{/* The flags that the webhook's permissions depend on. */}}
{{- define "stoker.webhookAccessArgs" -}}
- --enable-cert-manager={{ .Values.webhook.certManager.enabled }}
- --enable-resource-quota-enforcement={{ .Values.webhook.resourceQuotaEnforcement }}
- --webhook-secret-name={{ .Release.Name }}-webhook
- --validating-webhook-name={{ include "stoker.wideName" . }}
{{- end }}

{{/* The flags by which the operator reaches a submitter. */}}
{{- define "stoker.delegateArgs" -}}
{{- $client := .Values.restSubmitter }}
{{- if not (or $client.url .Values.submitter.enabled) }}
{{- fail "featureGates.RestSubmitter needs a submitter; set restSubmitter.url, or submitter.enabled for the chart's own" }}
{{- end }}
{{- if and (not $client.url) (not $client.tlsSecret) (not .Values.submitter.allowUnauthenticated) }}
{{- fail "restSubmitter.tlsSecret: the chart's submitter demands a client certificate; name a Secret with tls.crt, tls.key and ca.crt" }}
{{- end }}
{{- $own := printf "%s://%s-submitter.%s.svc:8080/api/v1/spark-submit" (ternary "http" "https" (empty .Values.submitter.tlsSecret)) .Release.Name .Release.Namespace -}}
{{ include "stoker.flag" (list "submitter-service-url" ($client.url | default $own)) }}
- --submitter-startup-timeout={{ int64 $client.startupTimeoutSeconds }}s
- --submitter-request-timeout={{ $client.requestTimeout }}
- --submitter-max-retries={{ int64 $client.maxRetries }}
- --submitter-initial-backoff={{ $client.initialBackoff }}
{{- if $client.tlsSecret }}
- --submitter-tls-enabled
- --submitter-tls-cert-file=/etc/stoker/tls/tls.crt
- --submitter-tls-key-file=/etc/stoker/tls/tls.key
- --submitter-tls-ca-file=/etc/stoker/tls/ca.crt
{{- end }}
{{- end }}
