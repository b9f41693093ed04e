{{/*
One argument whose value is the user's text. It escapes $(NAME) and $$, which Kubernetes would otherwise expand.
Takes a list of the flag's name and its value.
*/}}
{{- define "stoker.flag" -}}
- {{ regexReplaceAll `(\$+)(\()|(\$\$+)` (print "--" (first .) "=" (last .)) "${1}${1}${2}${3}${3}" | quote }}
{{- end }}

{{/* The flags that limit which ServiceAccounts a job may name. */}}
{{- define "stoker.namedServiceAccountArgs" -}}
{{- $reserved := list }}
{{- range include "stoker.ownServiceAccounts" . | fromJsonArray }}
{{- $reserved = append $reserved (print $.Release.Namespace "/" .) }}
{{- end -}}
{{ include "stoker.flag" (list "allowed-job-accounts" (join "," .Values.allowedJobAccounts)) }}
- --reserved-accounts={{ join "," $reserved }}
{{- end }}

{{/* The flags that decide whether a job is valid. The operator and the webhook must get the same. */}}
{{- define "stoker.settingsArgs" -}}
- --apis={{ include "stoker.enabledAPIs" . }}
{{ include "stoker.jobSettingsArgs" . }}
{{- end }}

{{/* Further flags of the operator and the webhook, whose pods mount spark-defaults.conf. */}}
{{- define "stoker.serverArgs" -}}
{{- if .Values.placeholders.enabled -}}
- --placeholder-priority-class={{ include "stoker.placeholderPriorityClass" . }}
{{ end -}}
{{- if .Values.sparkDefaults -}}
- --spark-defaults-file=/etc/stoker/spark/spark-defaults.conf
{{ end -}}
{{ include "stoker.logArgs" . }}
{{- end }}

{{/* The logging flags of every server. */}}
{{- define "stoker.logArgs" -}}
- --zap-log-level={{ .Values.logLevel }}
- --zap-encoder={{ .Values.logEncoder }}
{{- end }}

{{/* The flags that say which resources the release serves. */}}
{{- define "stoker.scopeArgs" -}}
{{- with include "stoker.watchedNamespaces" . | fromJsonArray }}
- --namespaces={{ join "," . }}
{{- end }}
{{- with include "stoker.namespaceSelectorString" . }}
- {{ print "--namespace-selector=" . | quote }}
{{- end }}
{{- with include "stoker.selectorString" (dict "root" . "key" "jobSelector") }}
- {{ print "--job-selector=" . | quote }}
{{- end }}
{{- end }}

{{/* The flags that the operator's permissions depend on. */}}
{{- define "stoker.installArgs" -}}
{{ include "stoker.settingsArgs" . }}
{{- include "stoker.scopeArgs" . }}
- --leader-election
- --leader-election-lock-name={{ .Release.Name }}-lock
{{ include "stoker.permissionSettingsArgs" . }}
{{- end }}

{{/* The flags that the webhook's permissions depend on. */}}
{{- define "stoker.webhookPermissionArgs" -}}
- --enable-cert-manager={{ .Values.webhook.certManager.enabled }}
- --enable-resource-quota-enforcement={{ .Values.webhook.resourceQuotaEnforcement }}
- --webhook-secret-name={{ .Release.Name }}-webhook
- --validating-webhook-name={{ include "stoker.qualifiedName" . }}
{{- end }}

{{/* The flags by which the operator reaches a submitter. */}}
{{- define "stoker.remoteSubmitArgs" -}}
{{- $client := .Values.restSubmitter }}
{{- if not (or $client.url .Values.submitter.enabled) }}
{{- fail "featureGates.RestSubmitter needs a submitter; set restSubmitter.url, or submitter.enabled for the chart's own" }}
{{- end }}
{{- if and (not $client.url) (not $client.tlsSecret) (not .Values.submitter.allowUnauthenticated) }}
{{- fail "restSubmitter.tlsSecret: the chart's submitter demands a client certificate; name a Secret with tls.crt, tls.key and ca.crt" }}
{{- end }}
{{- $scheme := ternary "http" "https" (empty .Values.submitter.tlsSecret) }}
{{- $chartURL := printf "%s://%s-submitter.%s.svc:8080/api/v1/spark-submit" $scheme .Release.Name .Release.Namespace -}}
{{ include "stoker.flag" (list "submitter-service-url" ($client.url | default $chartURL)) }}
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
